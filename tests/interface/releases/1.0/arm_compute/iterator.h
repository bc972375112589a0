/** @file
 *  An iterator: a position in a tensor that moves in the steps of a window.
 *
 *  Axes must be in 0 to `rank - 1` of the window that the iterator was made from. */
#ifndef AC_ITERATOR_H
#define AC_ITERATOR_H

#include <arm_compute/window.h>

/** Its fields are private. All zeros make an empty iterator, whose pointer is NULL. */
typedef struct ac_iterator {
    /** @cond */
    /* Unsigned, so that a step that is never taken may be of any size. */
    uintptr_t origin;
    uintptr_t address;
    uintptr_t steps[AC_MAX_RANK];
    uintptr_t moved[AC_MAX_RANK];
    /** @endcond */
} ac_iterator;

/** An iterator at the start of `window`, over the memory whose element [0, ..., 0] is at `data`
 *  and which has a byte stride for each axis of the window. */
AC_INLINE ac_iterator ac_iterator_from_strides(const ptrdiff_t *strides, const void *data,
                                               const ac_window *window)
{
    ac_iterator iterator = {(uintptr_t)data, (uintptr_t)data, {0}, {0}};
    for (int axis = 0; axis < window->rank; axis++) {
        iterator.address += (uintptr_t)strides[axis] * (uintptr_t)window->ranges[axis].start;
        iterator.steps[axis] = (uintptr_t)strides[axis] * (uintptr_t)window->ranges[axis].step;
    }
    return iterator;
}

/** An iterator at the start of `window`, over a tensor of the same rank.
 *
 *  The window need not be the one that a loop runs on: only its starts and steps count, which is
 *  how a kernel reads with a stride. To broadcast a tensor, see ac_broadcast_view(). */
AC_INLINE ac_iterator ac_iterator_make(const ac_tensor_info *info, const void *data,
                                       const ac_window *window)
{
    return ac_iterator_from_strides(info->strides, data, window);
}

/** Returns `axis`, and the axes inside it, to their start. */
AC_INLINE void ac_iterator_reset(ac_iterator *iterator, int axis)
{
    for (; axis < AC_MAX_RANK; axis++) {
        iterator->address -= iterator->moved[axis];
        iterator->moved[axis] = 0;
    }
}

/** Takes one step on `axis`, and returns the axes inside it to their start. */
AC_INLINE void ac_iterator_increment(ac_iterator *iterator, int axis)
{
    ac_iterator_reset(iterator, axis + 1);
    iterator->address += iterator->steps[axis];
    iterator->moved[axis] += iterator->steps[axis];
}

/** The bytes from the tensor's first element to the current one. */
AC_INLINE ptrdiff_t ac_iterator_offset(const ac_iterator *iterator)
{
    return (ptrdiff_t)(iterator->address - iterator->origin);
}

/** The current element. As with `strchr`, it may be written only if the tensor may. */
AC_INLINE void *ac_iterator_ptr(const ac_iterator *iterator)
{
    return (void *)iterator->address; // NOLINT(performance-no-int-to-ptr)
}

#endif
