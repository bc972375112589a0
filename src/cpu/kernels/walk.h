/* A walk: the axes of an operator reduced to what memory sees of them.
 *
 * Simplifying turns an RGB mirror into a reversal of 3-byte elements, and NCHW to NHWC into a batch
 * of 2-D transposes. Kernels are chosen from the result and from nothing else. */
#ifndef AC_CPU_KERNELS_WALK_H
#define AC_CPU_KERNELS_WALK_H

#include "core/text.h"

#include <arm_compute/tensor.h>

typedef struct ac_axis {
    ptrdiff_t extent;
    ptrdiff_t src, dst; /* Byte strides. A reduced axis has `dst` 0. */
} ac_axis;

typedef struct ac_walk {
    int rank;
    ac_axis axes[AC_MAX_RANK];        /* Outermost first. */
    ptrdiff_t width;                  /* Of an element, in bytes. */
    ptrdiff_t src_offset, dst_offset; /* From each tensor's first element to the walk's. */
} ac_walk;

/* Whose order in memory a simplified walk follows. */
typedef enum ac_walk_order { AC_FOLLOW_INPUT, AC_FOLLOW_OUTPUT } ac_walk_order;

/* Starts the walk from an input to an output of the same rank, without the axes of extent 1. An
 * axis that is 1 in the output alone is reduced. Returns the input's number of elements; if that is
 * 0, the walk is of no further use. */
ptrdiff_t ac_walk_begin(ac_walk *walk, const ac_tensor_info *input, const ac_tensor_info *output);

/* Merges the neighbours that are contiguous on both sides. It keeps the order of the elements. */
void ac_walk_merge(ac_walk *walk);

/* Makes the strides of one side ascend through memory, the largest first, then merges. An axis that
 * stands still on that side goes outermost. */
void ac_walk_simplify(ac_walk *walk, ac_walk_order order);

/* Folds an innermost axis that is contiguous on both sides into a wider element, unless that would
 * be `limit` bytes or more. */
void ac_walk_widen(ac_walk *walk, ptrdiff_t limit);

/* Runs an axis backwards. */
void ac_walk_flip(ac_walk *walk, ac_axis *axis);

/* Removes and returns the innermost axis, or if there is none one of extent 1. */
static inline ac_axis ac_walk_pop(ac_walk *walk)
{
    return walk->rank > 0 ? walk->axes[--walk->rank] : (ac_axis){1, 0, 0};
}

/* Removes and returns any axis. */
static inline ac_axis ac_walk_take(ac_walk *walk, int index)
{
    ac_axis axis = ac_walk_pop(walk);
    for (int a = walk->rank - 1; a >= index; a--) {
        const ac_axis outer = walk->axes[a];
        walk->axes[a] = axis;
        axis = outer;
    }
    return axis;
}

void ac_walk_describe(const ac_walk *walk, ac_text *text);

#endif
