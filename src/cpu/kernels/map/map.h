/* A map: a planned way from some views to another, through an op list. Each tile takes these
 * stages, of which those in brackets are left out where a view has long enough runs:
 *
 *     [load each source] -> ops -> [store]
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

/* The ops see a tile as loops around a matrix. These are its *levels*: the columns, the rows, and
 * then each loop. */
enum { AC_COLUMN_LEVEL, AC_ROW_LEVEL, AC_FIRST_LOOP, AC_LEVELS = AC_FIRST_LOOP + AC_INNER_LOOPS };

/* How the ops find a tile of one view. */
typedef struct ac_map_side {
    ac_link move; /* Its load or its store, if it goes through a slot. */
    int16_t slot;
    /* On each level, in the view or else in the slot. For the channels, in values of a plane. */
    ptrdiff_t strides[AC_LEVELS];
} ac_map_side;

typedef struct ac_map_operand {
    ac_map_side side;
    int width, input; /* These and `first` are as in ac_operand. */
    ptrdiff_t first;
    ptrdiff_t by_digit[AC_MAX_RANK]; /* Its stride on each digit of the index. */
} ac_map_operand;

/* The record of a map's operands. */
typedef struct ac_map_operands {
    int digits;
    ptrdiff_t units[AC_MAX_RANK]; /* From the lowest digit up. */
    ac_map_operand at[];
} ac_map_operands;

/* What becomes of one axis of a map within a tile. */
typedef struct ac_inner_axis {
    int16_t level;
    uint16_t inside; /* The elements of the tile's axes inside this one. */
} ac_inner_axis;

typedef struct ac_map_worker ac_map_worker;

/* Runs all of a map that has ops. `index` is added to each element's. */
typedef void ac_map_runner(ac_map_worker *worker, const uint8_t *src, uint8_t *dst,
                           ptrdiff_t index);

typedef struct AC_MAY_ALIAS ac_planned_map {
    ac_link ops, operands;
    ac_map_side dst; /* Without ops it is only this side's move, and its record ends there. */
    ac_map_side src;
    ac_map_runner *run;

    int16_t op_count, operand_count;
    int16_t rank;               /* Of `axes`. */
    int16_t volume;             /* The elements that the ops take for one tile. */
    int16_t level_count;        /* Any further level has an extent of 1. */
    int16_t extents[AC_LEVELS]; /* Of a whole tile. */
    uint8_t widths[AC_SIDES];
    bool slides;        /* Whether any side has a move, so that the last tiles are whole too. */
    bool skips_overlap; /* Whether, in place, the ops leave out what a last tile has slid over. */

    int8_t channel_place;                  /* The channels' axis among `axes`, or -1. */
    int16_t repeat;                        /* The neighbouring columns that have one channel. */
    ac_planes planes;                      /* Their length is 0 if no op has any. */
    ptrdiff_t channel_step, channel_count; /* In a whole tile. */

    ac_pair offset; /* With `first_index`, where the first tile lies. */
    ptrdiff_t first_index;
    ac_inner_axis inner[AC_MAX_RANK];
    ac_tiled_axis axes[AC_MAX_RANK]; /* The axes that have several tiles. */
} ac_planned_map;

/* plan.c */

/* The scratch in which a map can run at all, with any strides. 0 if `ops` is NULL. */
ptrdiff_t ac_least_map_scratch(const ac_op_list *ops);

/* The scratch with which a map can take `elements` at a time, with a slot for its narrower side if
 * it `moves`. It is at least ac_least_map_scratch(). */
ptrdiff_t ac_map_scratch(const ac_op_list *ops, bool moves, ptrdiff_t elements);

/* The most bytes that a map with so many operands adds to a plan, beside its ops. */
size_t ac_map_bytes(int operand_count);

/* Ends a plan with the records of a map. It uses the space up, and takes what it needs of the
 * scratch, which must have ac_least_map_scratch() left. With NULL for `ops`, the space must suit a
 * move. A list must not be empty. */
void ac_add_map(ac_plan_head *head, ac_link *link, ac_space *space, const ac_op_list *ops,
                uint32_t features, ac_scratch *scratch);

/* About the instructions that a map takes for each element; 0 if there is no map. A map with no ops
 * costs a move of `width` bytes, or nothing if `width` is 0. */
float ac_map_cost(const ac_link *link, ptrdiff_t width);

/* About the instructions of a pass of its own for some `ops`, and for a copy if it `moves`, with a
 * tensor of the `stored` type between it and a core. 0 if it would do nothing. */
float ac_own_pass_cost(const ac_op_list *ops, ac_type stored, ptrdiff_t elements, bool moves);

/* The instructions for each of a pass's `elements` that a map's ops take beyond a pass of their own
 * with the same moves. 0 with no ops. */
float ac_map_waste(const ac_link *link, ptrdiff_t elements);

/* Appends each stage, if the link leads to a map. With no ops, `role` names its move. */
void ac_describe_map(const char *role, const ac_link *link, ac_text *text);

/* run.c */

/* A map on one thread. */
struct ac_map_worker {
    const ac_planned_map *map;
    uint8_t *scratch;
    const void *const *inputs;
    ptrdiff_t first_channel, channel_count; /* The channels whose planes are loaded. */
    /* For the map driver: 1 more than the number of the source that is also the output, or 0. */
    int overwritten;
    unsigned loaded; /* A bit for each operand whose slot holds the tile at its `held`. */
    const uint8_t *held[AC_MAX_OPERANDS];
};

static inline void ac_begin_map_worker(ac_map_worker *worker, const ac_link *map, uint8_t *scratch,
                                       const void *const *inputs)
{
    worker->map = ac_follow(map);
    worker->scratch = scratch;
    worker->inputs = inputs;
    worker->first_channel = worker->channel_count = 0;
    worker->overwritten = 0;
    worker->loaded = 0;
}

/* Runs the tiles of `window` of a map that has ops. */
void ac_run_map_tiles(ac_map_worker *worker, const ac_window *window, const uint8_t *src,
                      uint8_t *dst, ptrdiff_t index);

/* The simplest runner that suits a map which is otherwise planned. */
ac_map_runner *ac_runner_of(const ac_planned_map *map);

/* Runs only a map's ops, on `count` contiguous elements: at most its `volume`, and just one if it
 * has operands. */
void ac_run_ops_of_map(ac_map_worker *worker, const void *src, void *dst, ptrdiff_t count,
                       ptrdiff_t index);

/* Runs all of any map. */
static inline void ac_run_map(ac_map_worker *worker, const uint8_t *src, uint8_t *dst,
                              ptrdiff_t index)
{
    if (ac_is_linked(&worker->map->ops))
        worker->map->run(worker, src, dst, index);
    else
        ac_run_move(ac_follow(&worker->map->dst.move), src, dst);
}

#endif
