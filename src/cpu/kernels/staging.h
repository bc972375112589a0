/* The staging tile: a few KiB of stack through which an engine reads or writes any view.
 *
 *     view -- gather --> tile --> a kernel for contiguous data --> tile -- scatter --> view
 *
 * The copy kernels know widths and strides, and never types. The arithmetic kernels know types, and
 * only simple strides. A tile in the first-level cache joins any one to any other, so kernels add
 * up where they would otherwise multiply.
 *
 * A tile holds a box of the view, with the same extents every time: the last box along an axis
 * slides back over the one before. So a gather or a scatter is planned once, as a move. */
#ifndef AC_CPU_KERNELS_STAGING_H
#define AC_CPU_KERNELS_STAGING_H

#include "cpu/kernels/copy/choose.h"
#include "cpu/kernels/records.h"

enum {
    AC_BOX_AXES = 5,  /* The most that are longer than 1. Two moves must fit in a plan. */
    AC_BOX_LOOPS = 3, /* The most that a kernel leaves of them. */
};

/* Loops over the axes of a box that a kernel leaves, the innermost first. */
typedef struct ac_box_loops {
    ac_axis axes[AC_BOX_LOOPS];
} ac_box_loops;

/* The loops over all axes of `space`. */
ac_box_loops ac_box_loops_of(ac_space *space);

typedef struct ac_box_cursor {
    ac_pair offset;
    ptrdiff_t done[AC_BOX_LOOPS];
} ac_box_cursor;

/* Steps a cursor that started at zero; false after the last step. A tile takes only a few thousand
 * instructions, which would not repay the set-up of a Window's loop. */
static inline bool ac_box_next(const ac_box_loops *loops, ac_box_cursor *at)
{
    for (int a = 0; a < AC_BOX_LOOPS && loops->axes[a].extent > 1; a++) {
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

/* A planned copy of one box. */
typedef struct ac_move {
    ac_copy_kernel *kernel; /* NULL if there is nothing to move. */
    uint8_t pattern, backend;
    uint16_t extents[AC_BLOCK_AXES];
    ac_pair offset;
    ac_box_loops loops;
    ac_copy_args args;
} ac_move;

/* Plans the move of a box of fewer than 65,536 elements. It uses the space up. */
void ac_plan_move(ac_space *box, uint32_t features, ac_move *move);

/* The same, into a record that has only the arguments which its kernel takes. */
void ac_add_move(ac_plan_head *head, ac_link *link, ac_space *box, uint32_t features);

void ac_run_move(const ac_move *move, const uint8_t *src, uint8_t *dst);

/* Appends the kernel and its backend: "transpose (neon)". */
void ac_describe_move(const ac_move *move, ac_text *text);

#endif
