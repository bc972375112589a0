/* The loops of a convert kernel, and the constants of a sweep as vectors. */
#ifndef AC_CPU_NEON_CONVERT_SWEEPS_H
#define AC_CPU_NEON_CONVERT_SWEEPS_H

#include "cpu/convert_kernels.h"
#include "cpu/neon/vector.h"

enum { AC_QUARTERS = 4 }; /* The vectors of 32-bit lanes in a step. */

/* Where a kernel stands in its sweeps. It is a copy, which no store can be taken to change.
 *
 *     do {
 *         load the constants
 *         do
 *             convert at.src to at.dst
 *         while (ac_next_step(&at));
 *     } while (ac_next_constants(&at)); */
typedef struct ac_sweep_cursor {
    const uint8_t *src;
    uint8_t *dst;
    ptrdiff_t steps, steps_left, sweeps_left;
    ac_pair step, gap; /* The second is from the end of one sweep to the start of the next. */
    bool share_constants;
    const ac_sweeps *sweeps;
} ac_sweep_cursor;

AC_INLINE ac_sweep_cursor ac_first_step(const ac_sweeps *sweeps, const uint8_t *src, uint8_t *dst)
{
    const ptrdiff_t steps = sweeps->steps;
    const ac_pair step = sweeps->step;
    const ac_pair gap = {sweeps->sweep.src - steps * step.src,
                         sweeps->sweep.dst - steps * step.dst};
    ac_sweep_cursor at = {
        src, NULL, steps, steps, sweeps->count, step, gap, sweeps->share_constants, sweeps};
    at.dst = dst;
    return at;
}

/* Moves on within a sweep that has more than `count` steps left. */
AC_INLINE void ac_skip_steps(ac_sweep_cursor *at, ptrdiff_t count)
{
    at->src += count * at->step.src;
    at->dst += count * at->step.dst;
    at->steps_left -= count;
}

/* Runs the next statement for each group of `count` steps that still leaves the sweep a step. */
#define AC_FOR_EACH_GROUP(at, count) for (; (at)->steps_left > (count); ac_skip_steps(at, count))

/* Comes between those groups and a single step, or GCC would share their first loads. */
AC_INLINE void ac_end_groups(ac_sweep_cursor *at)
{
    AC_OPAQUE(at->src);
}

/* Moves on; false after the last step that has these constants. */
AC_INLINE bool ac_next_step(ac_sweep_cursor *at)
{
    ac_skip_steps(at, 1);
    if (__builtin_expect(at->steps_left != 0, 1))
        return true;
    at->src += at->gap.src;
    at->dst += at->gap.dst;
    at->steps_left = at->steps;
    return --at->sweeps_left != 0 && at->share_constants;
}

AC_INLINE bool ac_next_constants(const ac_sweep_cursor *at)
{
    return at->sweeps_left != 0;
}

/* One of the sweep's constants, for each lane of a step. */
AC_INLINE void ac_load_constant(const ac_sweep_cursor *at, int index, uint32x4_t *lanes)
{
    const ac_sweep_constant constant = at->sweeps->constants[index];
    const uint32_t *values = (const uint32_t *)constant.values +
                             (at->sweeps->count - at->sweeps_left) * constant.spacing;
    AC_OPAQUE(values); /* Or GCC would find it anew on each path. */
    if (__builtin_expect(constant.spacing == AC_OP_LANES, 0)) {
        AC_UNROLL
        for (int q = 0; q < AC_QUARTERS; q++)
            lanes[q] = vld1q_u32(values + 4 * q);
    } else {
        lanes[0] = lanes[1] = lanes[2] = lanes[3] = vld1q_dup_u32(values);
    }
}

#endif
