/* What one thread of the row engine works with. */
#ifndef AC_CPU_KERNELS_ROWS_WORKER_H
#define AC_CPU_KERNELS_ROWS_WORKER_H

#include "cpu/kernels/rows/plan.h"

/* One pass over a tile's rows: an ac_row_sweep, or one of these. */
typedef unsigned ac_row_phase;
enum { AC_CAREFUL_MOMENTS = AC_ROW_SWEEPS, AC_NORMALIZE };

typedef struct ac_row_worker {
    const ac_rows_plan_body *plan;
    const void *const *inputs;
    uint8_t *scratch;
    const ac_scheduler *scheduler; /* NULL unless threads share each row's segments. */
    ac_map_worker load, store;     /* Each is of use only if the plan has that map. */

    /* The tile: where its rows start, and what the kernels see of them. */
    const uint8_t *src;
    uint8_t *dst;
    ptrdiff_t index;
    ptrdiff_t repeated_rows; /* Its first rows, which the tile before has made too. */
    ac_row_tile tile;
    bool has_careful_rows; /* See careful.c. */

    /* These and the tile's statistics start the scratch. */
    double *sums; /* [rows][AC_ROW_TOTALS] */
    double *careful_means, *careful_scales;
} ac_row_worker;

/* chunks.c: for a plan that `holds_rows`, points the tile at them and loads them. */
void ac_hold_rows(ac_row_worker *worker);

/* Runs a phase on the columns from `begin`, which starts a block, up to `end`. It gives
 * their totals in `sums`. With a store, normalizing must take them all. */
void ac_run_row_phase(ac_row_worker *worker, ac_row_phase phase, ptrdiff_t begin, ptrdiff_t end,
                      double *sums);

/* Ends a tile whose rows are held. */
void ac_normalize_held_rows(ac_row_worker *worker);

/* The higher, or NaN if either is. */
static inline double ac_higher_total(double a, double b)
{
    return a >= b || a != a ? a : b;
}

/* careful.c: the same three steps as the kernels', for the rows whose scale is 0. */
void ac_sweep_carefully(const ac_row_worker *worker, double *sums);
void ac_finish_carefully(const ac_row_worker *worker);
void ac_normalize_carefully(const ac_row_worker *worker);

#endif
