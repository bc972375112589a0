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

#endif
