/* A move: the planned copy of one tile, as a *load* from a view into the scratch, or as a *store*
 * from there to a view.
 *
 *     view -- load --> scratch --> a kernel for contiguous data --> scratch -- store --> view
 *
 * The copy kernels know widths and strides, and never types. The other kernels know types, and only
 * simple strides. A tile in the first-level cache joins any one to any other, so m patterns of
 * strides and n types need m + n kernels, and not m x n. */
#ifndef AC_CPU_KERNELS_MOVE_H
#define AC_CPU_KERNELS_MOVE_H

#include "cpu/kernels/copy/choose.h"
#include "cpu/kernels/records.h"

enum {
    AC_INNER_LOOPS = 3, /* The most that a kernel leaves of the AC_TILE_AXES. */
    AC_MOVE_ELEMENTS = UINT16_MAX,
};

/* Loops over the axes of a tile that a kernel leaves, the innermost first. */
typedef struct ac_inner_loops {
    ac_axis axes[AC_INNER_LOOPS];
} ac_inner_loops;

/* The loops over all axes of `space`. */
ac_inner_loops ac_inner_loops_of(ac_space *space);

typedef struct ac_inner_cursor {
    ac_pair offset;
    ptrdiff_t done[AC_INNER_LOOPS];
} ac_inner_cursor;

/* Steps a cursor that started at zero; false after the last step. A tile takes only a few thousand
 * instructions, which would not repay the set-up of a Window's loop. */
static inline bool ac_inner_step(const ac_inner_loops *loops, ac_inner_cursor *at)
{
    for (int a = 0; a < AC_INNER_LOOPS && loops->axes[a].extent > 1; a++) {
        const ac_axis *axis = &loops->axes[a];
        const ptrdiff_t steps = ++at->done[a] < axis->extent ? 1 : 1 - axis->extent;
        at->offset.src += steps * axis->src;
        at->offset.dst += steps * axis->dst;
        if (steps == 1)
            return true;
        at->done[a] = 0;
    }
    return false;
}

typedef struct ac_move {
    ac_copy_kernel *kernel;
    uint8_t pattern, backend;
    uint16_t extents[AC_BLOCK_AXES];
    ac_pair offset;
    ac_inner_loops loops;
    ac_copy_args args; /* A record keeps only those that its kernel takes. */
} ac_move;

/* Plans the move of a tile of at most AC_MOVE_ELEMENTS. It uses the space up. */
void ac_plan_move(ac_space *tile, uint32_t features, ac_move *move);

/* The same, into a record. The plan must have room for a whole ac_move. */
void ac_add_move(ac_plan_head *head, ac_link *link, ac_space *tile, uint32_t features);

void ac_run_move(const ac_move *move, const uint8_t *src, uint8_t *dst);

/* Appends ", load transpose (neon)", if the link leads to a move. */
void ac_describe_move(const char *role, const ac_link *link, ac_text *text);

#endif
