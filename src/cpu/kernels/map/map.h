/* A map: a planned way from one view to another, through an op list. Each tile takes these stages,
 * of which those in brackets are left out where a side has long enough contiguous runs:
 *
 *     [load] -> ops -> [store]
 *
 * So a change of layout falls to a copy kernel, and on the narrower type: pixels are split into
 * planes and then widened, and floats are quantized and then transposed as bytes.
 *
 * A pass with no core is one map. A core has two, each of one of its own tiles: from the input to
 * its scratch, and from there to the output. A map with no ops is just a move. */
#ifndef AC_CPU_KERNELS_MAP_MAP_H
#define AC_CPU_KERNELS_MAP_MAP_H

#include "cpu/kernels/move.h"
#include "cpu/kernels/ops/list.h"
#include "cpu/kernels/tiling.h"

/* A tile as the ops see it: loops around a matrix whose rows are contiguous. The strides are those
 * of the tensor or of the slot, wherever that side lies. `channel` counts values of a plane. */
typedef struct ac_matrices {
    ac_axis columns, rows;
    ac_inner_loops loops;
} ac_matrices;

/* What becomes of one axis of a map within a tile. */
typedef struct ac_inner_axis {
    int16_t level;   /* In ac_matrices: the columns, the rows, and then each loop. */
    uint16_t inside; /* The elements of the tile's axes inside this one. */
} ac_inner_axis;

typedef struct ac_map_worker ac_map_worker;

/* Runs all of a map that has ops. `channel` is added to each element's. */
typedef void ac_map_runner(ac_map_worker *worker, const uint8_t *src, uint8_t *dst,
                           ptrdiff_t channel);

typedef struct AC_MAY_ALIAS ac_map {
    ac_link ops, load, store; /* Without ops it is only a store, and its record ends here. */

    int16_t input_slot, output_slot; /* In the scratch, for the load and for the store. */
    int16_t rank;                    /* Of `axes`. */
    int16_t volume;                  /* The elements that the ops take for one tile. */
    int16_t repeat;                  /* The neighbouring columns that have one channel. */
    ac_map_runner *run;
    ac_planes planes;        /* Their length is 0 if no op has any. */
    ac_channel_run channels; /* Those of the first tile. */
    ac_pair offset;          /* Of the first tile. */
    ac_matrices matrices;    /* Of a whole tile. */
    ac_inner_axis inner[AC_MAX_RANK];
    /* Those that have several tiles. Planes are dear to load, so the channels' is the first. */
    ac_tiled_axis axes[AC_MAX_RANK];
} ac_map;

static inline ac_axis *ac_level_of(ac_matrices *matrices, int level)
{
    return level == 0   ? &matrices->columns
           : level == 1 ? &matrices->rows
                        : &matrices->loops.axes[level - 2];
}

/* plan.c */

enum { AC_LEAST_MAP_SCRATCH = 1344 }; /* In which any op list can run, if slowly. */

/* The scratch with which a map can take `elements` at a time, if it `moves` its narrower side and
 * otherwise none. With any strides, it is enough to take a few. 0 if `ops` is NULL. */
ptrdiff_t ac_map_scratch(const ac_op_list *ops, bool moves, ptrdiff_t elements);

/* Ends a plan with the records of a map. It uses the space up, and takes what it needs of the
 * scratch, which must have some ac_map_scratch() left. With NULL for `ops`, the space must suit
 * a move. A list must not be empty. */
void ac_add_map(ac_plan_head *head, ac_link *link, ac_space *space, const ac_op_list *ops,
                uint32_t features, ac_scratch *scratch);

/* About the instructions for each of a pass's `elements` that a map's ops and moves take beyond a
 * pass of the same ops on dense tensors. `moves_anyway` says that a move is no loss. 0 with no ops.
 */
float ac_map_waste(const ac_link *link, bool moves_anyway, ptrdiff_t elements);

/* Appends each stage, if the link leads to a map. With no ops, `role` names its move. */
void ac_describe_map(const char *role, const ac_link *link, ac_text *text);

/* run.c */

/* A map on one thread. */
struct ac_map_worker {
    const ac_map *map;
    uint8_t *scratch;
    const void *const *inputs;
    ptrdiff_t first_channel, channel_count; /* Those whose planes the scratch holds. */
};

static inline ac_map_worker ac_map_worker_of(const ac_link *map, uint8_t *scratch,
                                             const void *const *inputs)
{
    return (ac_map_worker){ac_follow(map), scratch, inputs, 0, 0};
}

/* Runs the tiles of `window` of a map that has ops. */
void ac_run_map_tiles(ac_map_worker *worker, const ac_window *window, const uint8_t *src,
                      uint8_t *dst, ptrdiff_t channel);

/* The simplest that suits a map which is otherwise planned. */
ac_map_runner *ac_runner_of(const ac_map *map);

/* Runs only its ops, on `count` contiguous elements of one channel: at most its `volume`. */
void ac_run_ops_of_map(ac_map_worker *worker, const void *src, void *dst, ptrdiff_t count,
                       ptrdiff_t channel);

/* Runs all of any map. */
static inline void ac_run_map(ac_map_worker *worker, const uint8_t *src, uint8_t *dst,
                              ptrdiff_t channel)
{
    if (ac_is_linked(&worker->map->ops))
        worker->map->run(worker, src, dst, channel);
    else
        ac_run_move(ac_follow(&worker->map->store), src, dst);
}

#endif
