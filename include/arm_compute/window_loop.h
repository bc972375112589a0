/** @file
 *  The loop over a window, as a `for`-style macro and as a function with a callback.
 *
 *  Both visit the window with the last axis fastest, and move an array of iterators along. A loop
 *  that runs to its end leaves the iterators where it found them. The body may move an iterator if
 *  it puts it back: there, the loop's current step is the start that ac_iterator_reset() returns
 *  to. The window must be valid, and must not change while the loop runs. */
#ifndef AC_WINDOW_LOOP_H
#define AC_WINDOW_LOOP_H

#include <arm_compute/iterator.h>

/** Where a loop stands. */
typedef struct ac_loop {
    ac_coordinates id; /**< The absolute coordinates of this step. Read only. */
    /** @cond */
    const ac_window *window;
    ac_iterator *iterators;
    size_t count;
    int axis;        /* The innermost axis with more than one step. A run is one sweep of it. */
    ptrdiff_t step;  /* On that axis. */
    ptrdiff_t steps; /* In a run. */
    ptrdiff_t left;  /* In this run. */
    /** @endcond */
} ac_loop;

/** The number of elements that this step covers on `axis`: the step, or fewer at the end. */
AC_INLINE ptrdiff_t ac_loop_extent(const ac_loop *loop, int axis)
{
    const ac_range *range = &loop->window->ranges[axis];
    const ptrdiff_t rest = range->end - loop->id.at[axis];
    return rest < range->step ? rest : range->step;
}

/** @cond */
/* Unrolled, the loops over axes leave values that take the body's registers, and a long set-up. */
#if defined(__clang__)
#define AC_PRIVATE_ROLLED _Pragma("clang loop unroll(disable)")
#elif defined(__GNUC__) && __GNUC__ >= 8
#define AC_PRIVATE_ROLLED _Pragma("GCC unroll 1")
#else
#define AC_PRIVATE_ROLLED
#endif

AC_INLINE ac_loop ac_private_loop_begin(const ac_window *window, ac_iterator *iterators,
                                        size_t count)
{
    ac_loop loop = {{window->rank, {0}}, window, iterators, count, 0, 0, 1, 0};
    bool empty = false;
    for (int axis = 0; axis < window->rank; axis++) {
        const ptrdiff_t steps = ac_window_steps(window, axis);
        loop.id.at[axis] = window->ranges[axis].start;
        empty = empty || steps == 0;
        if (steps > 1) {
            loop.axis = axis;
            loop.step = window->ranges[axis].step;
            loop.steps = steps;
        }
    }
    loop.left = empty ? 0 : loop.steps;
    return loop;
}

AC_INLINE void ac_private_loop_move(ac_loop *loop, int axis, ptrdiff_t steps)
{
    for (size_t i = 0; i < loop->count; i++)
        loop->iterators[i].address += loop->iterators[i].steps[axis] * (uintptr_t)steps;
}

AC_INLINE void ac_private_loop_step(ac_loop *loop)
{
    loop->left--;
    loop->id.at[loop->axis] = (ptrdiff_t)((size_t)loop->id.at[loop->axis] + (size_t)loop->step);
    ac_private_loop_move(loop, loop->axis, 1);
}

AC_INLINE void ac_private_loop_carry(ac_loop *loop)
{
    if (loop->left > 0) { /* The body said `break`. */
        loop->left = 0;
        return;
    }
    ac_private_loop_move(loop, loop->axis, -loop->steps);
    AC_PRIVATE_ROLLED
    for (int axis = loop->axis - 1; axis >= 0; axis--) {
        const ac_range *range = &loop->window->ranges[axis];
        loop->id.at[axis + 1] = range[1].start;
        if (range->end - loop->id.at[axis] > range->step) {
            loop->id.at[axis] += range->step;
            ac_private_loop_move(loop, axis, 1);
            loop->left = loop->steps;
            return;
        }
        ac_private_loop_move(loop, axis, 1 - ac_window_steps(loop->window, axis));
    }
}
/** @endcond */

/** Runs the statement that follows once for each step of a window. `break` and `continue` work as
 *  in any loop, and each argument is evaluated once.
 *  @param loop      The name of the #ac_loop that the body sees.
 *  @param window    A pointer to the window.
 *  @param iterators An array of iterators that move with the loop; NULL for none.
 *  @param count     Their number. */
#define AC_EXECUTE_WINDOW_LOOP(loop, window, iterators, count)                                     \
    for (ac_loop loop = ac_private_loop_begin(window, iterators, count); (loop).left > 0;          \
         ac_private_loop_carry(&(loop)))                                                           \
        for (; (loop).left > 0; ac_private_loop_step(&(loop)))

/** The body of ac_execute_window_loop(). */
typedef void ac_loop_body(void *context, const ac_loop *loop, const ac_iterator *iterators);

/** Calls `body` once for each step of `window`, with `count` iterators moved to that step. */
AC_INLINE void ac_execute_window_loop(const ac_window *window, ac_iterator *iterators, size_t count,
                                      ac_loop_body *body, void *context)
{
    AC_EXECUTE_WINDOW_LOOP (loop, window, iterators, count)
        body(context, &loop, iterators);
}

#endif
