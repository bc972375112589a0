/** @file
 *  A window: the positions that a kernel visits, as a range on each axis.
 *
 *  ac_window_validate() checks a window. The other functions take valid windows and axes in 0 to
 *  `rank - 1`, and their results must fit in `ptrdiff_t`. */
#ifndef AC_WINDOW_H
#define AC_WINDOW_H

#include <arm_compute/tensor.h>

/** The positions `start`, `start + step`, ... below `end`. The last step may be partial. */
typedef struct ac_range {
    ptrdiff_t start; /**< The first position. */
    ptrdiff_t end;   /**< Excluded; at least `start`. */
    ptrdiff_t step;  /**< At least 1. */
} ac_range;

/** A range for each axis. A window of rank 0 has one step; one with an empty range has none. */
typedef struct ac_window {
    int rank;                     /**< 0 to #AC_MAX_RANK. */
    ac_range ranges[AC_MAX_RANK]; /**< Outermost first. All zeros if the rank is 0. */
} ac_window;

/** The window over all of `shape`.
 *  @param shape  The extents to cover.
 *  @param steps  A step for each axis, where 0 stands for 1; NULL for all 1.
 *  @param border Left out around the last two axes; NULL for none. */
AC_API ac_window ac_window_from_shape(const ac_shape *shape, const ptrdiff_t *steps,
                                      const ac_border *border);

/** As ac_window_from_shape(), over a region such as ac_valid_region() gives. */
AC_API ac_window ac_window_from_region(const ac_region *region, const ptrdiff_t *steps,
                                       const ac_border *border);

/** Checks the rank, that no step is below 1 and no end below its start, and that the steps can be
 *  counted without overflow. An empty window is valid. */
AC_API ac_status ac_window_validate(const ac_window *window, ac_error *error);

/** The number of steps on one axis, a partial last one included. */
AC_INLINE ptrdiff_t ac_window_steps(const ac_window *window, int axis)
{
    const ac_range *range = &window->ranges[axis];
    const ptrdiff_t length = range->end - range->start;
    return length <= range->step ? length > 0 : (length - 1) / range->step + 1;
}

/** The number of steps in the whole window. */
AC_API ptrdiff_t ac_window_total_steps(const ac_window *window);

/** Part `index` of `count` along `axis`. The parts hold whole steps, the first ones one more than
 *  the rest, and some may be empty. `index` must be in 0 to `count - 1`. */
AC_API ac_window ac_window_split(const ac_window *window, int axis, ptrdiff_t index,
                                 ptrdiff_t count);

/** Merges the axes `first` to `last` into one, in the window and in each of `count` tensors, if
 *  the window visits every position of those axes in every tensor and their strides allow it.
 *  As with an edited #ac_view, the tensors then have no layout and are wholly valid.
 *  @return Whether it did. If not, nothing has changed. */
AC_API bool ac_window_collapse(ac_window *window, int first, int last, ac_tensor_info *infos,
                               size_t count);

/** Moves both ends of an axis by `distance`. */
AC_API void ac_window_shift(ac_window *window, int axis, ptrdiff_t distance);

/** Moves the start and the end of an axis by separate distances. An end that would fall below the
 *  start leaves the range empty. */
AC_API void ac_window_adjust(ac_window *window, int axis, ptrdiff_t start_distance,
                             ptrdiff_t end_distance);

/** Scales an axis by `numerator / denominator`, both positive, exactly: the start rounds down, the
 *  end up, and the step down to at least 1. An empty range stays empty. */
AC_API void ac_window_scale(ac_window *window, int axis, ptrdiff_t numerator,
                            ptrdiff_t denominator);

/** The first slice of `window` that spans its last `axes` axes and one step of each other axis. */
AC_API ac_window ac_window_first_slice(const ac_window *window, int axes);

/** Moves `slice` on to the next slice of `window`.
 *  @return False if it was the last. */
AC_API bool ac_window_next_slice(const ac_window *window, int axes, ac_window *slice);

#endif
