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
    ac_sweeps sweeps;
    const uint8_t *src;
    uint8_t *dst;
    ptrdiff_t steps_left;
} ac_sweep_cursor;

AC_INLINE ac_sweep_cursor ac_first_step(const ac_sweeps *sweeps, const uint8_t *src, uint8_t *dst)
{
    ac_sweep_cursor at = {*sweeps, src, NULL, sweeps->steps};
    at.dst = dst;
    /* From the end of one sweep to the start of the next. */
    at.sweeps.sweep.src -= sweeps->steps * sweeps->step.src;
    at.sweeps.sweep.dst -= sweeps->steps * sweeps->step.dst;
    return at;
}

/* Moves on; false after the last step that has these constants. */
AC_INLINE bool ac_next_step(ac_sweep_cursor *at)
{
    at->src += at->sweeps.step.src;
    at->dst += at->sweeps.step.dst;
    if (__builtin_expect(--at->steps_left != 0, 1))
        return true;
    at->src += at->sweeps.sweep.src;
    at->dst += at->sweeps.sweep.dst;
    at->steps_left = at->sweeps.steps;
    return --at->sweeps.count != 0 && at->sweeps.spacing == AC_SAME_CONSTANTS;
}

AC_INLINE bool ac_next_constants(ac_sweep_cursor *at)
{
    at->sweeps.constants += at->sweeps.spacing;
    return at->sweeps.count != 0;
}

/* The three words of the constants, for each lane of a step. */
typedef struct ac_lane_words {
    uint32x4_t of[3][AC_QUARTERS];
} ac_lane_words;

AC_INLINE ac_lane_words ac_load_lane_words(const ac_sweep_cursor *at)
{
    const uint32_t *words = (const uint32_t *)at->sweeps.constants;
    ac_lane_words lanes;
    if (at->sweeps.spacing == AC_CONSTANTS_BY_LANE) {
        AC_UNROLL
        for (int q = 0; q < AC_QUARTERS; q++) {
            const uint32x4x3_t four = vld3q_u32(words + 12 * q);
            AC_UNROLL
            for (int word = 0; word < 3; word++)
                lanes.of[word][q] = four.val[word];
        }
    } else {
        AC_UNROLL
        for (int i = 0; i < 3 * AC_QUARTERS; i++)
            lanes.of[i % 3][i / 3] = vld1q_dup_u32(words + i % 3);
    }
    return lanes;
}

#endif
