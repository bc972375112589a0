/* A nest: the Window that an engine loops over, and the strides of its Iterators. */
#ifndef AC_CPU_KERNELS_NEST_H
#define AC_CPU_KERNELS_NEST_H

#include "cpu/kernels/space.h"

#include <arm_compute/window_loop.h>

typedef struct ac_nest {
    ac_window window;
    ptrdiff_t src_strides[AC_MAX_RANK];
    ptrdiff_t dst_strides[AC_MAX_RANK];
} ac_nest;

enum { AC_SRC, AC_DST, AC_SIDES }; /* Indices into an engine's iterators. */

/* Adds an innermost axis, of which each step of the loop covers `step` elements. */
static inline void ac_nest_append(ac_nest *nest, ac_axis axis, ptrdiff_t step)
{
    const int a = nest->window.rank++;
    nest->window.ranges[a] = (ac_range){0, axis.extent, step};
    nest->src_strides[a] = axis.src;
    nest->dst_strides[a] = axis.dst;
}

/* Starts a nest with the axes of `space`, one element to a step. */
static inline void ac_nest_begin(ac_nest *nest, const ac_space *space)
{
    nest->window.rank = 0;
    for (int a = 0; a < space->rank; a++)
        ac_nest_append(nest, space->axes[a], 1);
}

/* The elements that the loop's step takes on `axis`. If they are fewer than `least`, the step
 * slides back over the one before until they are as many, and moves `offset` along. Of 10 elements
 * in steps of 4, and at least 3, the last step takes 7, 8 and 9. */
static inline ptrdiff_t ac_slid_extent(const ac_nest *nest, const ac_loop *loop, int axis,
                                       ptrdiff_t least, ac_pair *offset)
{
    const ptrdiff_t extent = ac_loop_extent(loop, axis);
    if (extent >= least)
        return extent;
    offset->src -= (least - extent) * nest->src_strides[axis];
    offset->dst -= (least - extent) * nest->dst_strides[axis];
    return least;
}

#endif
