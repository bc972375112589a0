/* The plan of a softmax or a norm. It sees a tensor as a matrix: the *inner* axes, in their logical
 * order, number the columns of a row, and the *outer* axes number the rows. A tile is some rows,
 * and takes these stages, of which those in brackets are left out where they can be:
 *
 *     [load] -> [widen] -> sweep, finish, normalize -> [narrow] -> [store]
 *
 * The load and the store are maps, for ops and for strides that a kernel cannot take. They and the
 * 16-bit types go through one slot of f32 in the scratch. If a tile's rows do not fit there, they
 * come in *chunks* of columns, and each sweep loads them anew. Where the kernels write the output
 * themselves, the tile of the output can serve as the slot. */
#ifndef AC_CPU_KERNELS_ROWS_PLAN_H
#define AC_CPU_KERNELS_ROWS_PLAN_H

#include "cpu/kernels/engines.h"
#include "cpu/kernels/map/map.h"
#include "cpu/row_kernels.h"

enum {
    AC_F32_BYTES = 4,
    AC_HALF_BYTES = 2,
    /* A long row is cut into at most so many *segments* of whole blocks, whose totals are added in
     * their order. Its length alone decides the cuts, so threads can share it. */
    AC_MAX_SEGMENTS = 16,
    AC_LEAST_SEGMENT = 8 * AC_BLOCK_COLUMNS,
    /* The arrays that start a scratch, each with a value for every row. See worker.h. */
    AC_FLOATS_PER_ROW = AC_ROW_TOTALS + 3,
    AC_DOUBLES_PER_ROW = AC_ROW_TOTALS + 2,
};

typedef struct AC_MAY_ALIAS ac_rows_plan_body {
    ac_plan_head head;
    const ac_row_kernels *kernels;
    ac_backend backend;
    ac_rowwise_function function;
    ac_type type; /* Of what the function takes and gives. */
    ac_row_layout layout;
    ac_norm norm;
    float lowest_pivot; /* -inf, unless a softmax is safe. */
    int weight, bias;   /* As in ac_row_function. */

    ptrdiff_t all_rows;
    ptrdiff_t length, segment; /* In columns. */
    ptrdiff_t rows, columns;   /* Of a whole tile or chunk. */
    ptrdiff_t bytes;           /* Of work, as the threads count it. */
    ptrdiff_t first_index;
    ac_pair pitch;       /* In bytes, of each tensor that has no map. */
    ac_link load, store; /* To maps. */
    bool holds_rows;     /* Whether rows are one chunk and one segment, so loaded once. */
    bool has_slot;       /* Else the kernels write the output, and any load does so before them. */
    /* Whether a softmax's exponentials can wait for their scale where the results go. */
    bool keeps_exps;
    /* Offsets in the scratch. `segment_sums` is there only for several segments, `open_block` for
     * several chunks, and `spare` for a store that may run in place. */
    int16_t segment_sums, open_block, slot, spare;
    int16_t scratch_bytes;

    int outer_rank, rank;                /* Each kind has at least one axis. */
    ac_tiled_axis axes[AC_MAX_RANK + 1]; /* The outer ones first. Records overlay the unused. */
} ac_rows_plan_body;

/* What the tiles are planned from, beside the axes. */
typedef struct ac_row_problem {
    const ac_op_list *ops[AC_SIDES]; /* NULL where there are none. */
    ptrdiff_t scratch_bytes;
    uint32_t features; /* The CPU features that the moves may use. */
    int tile_axes;     /* The most axes on which a tile takes more than one element. */
} ac_row_problem;

/* The length of each array that has a value for every row. */
static inline ptrdiff_t ac_padded_rows(const ac_rows_plan_body *plan)
{
    return (plan->rows + 3) & -4;
}

/* The bytes from one row of the slot to the next, or if column-major from one column. */
static inline ptrdiff_t ac_slot_pitch(const ac_rows_plan_body *plan, ptrdiff_t width)
{
    return (plan->layout == AC_ROW_MAJOR ? plan->columns : plan->rows) * width;
}

/* tiles.c: given the axes, chooses the layout and the tiles, and plans the maps. */
void ac_plan_row_tiles(const ac_row_problem *problem, ac_rows_plan_body *plan);

/* The same for the two axes of an ac_row_matrix, which need no map. */
void ac_plan_matrix_tiles(ac_rows_plan_body *plan);

/* run.c. The second is for a plan of one tile and one segment. */
ac_plan_runner ac_run_rows, ac_run_one_row_tile;

#endif
