/* A mix: several copies whose outputs are the channels of the same packed pixels, made in one pass.
 * One after the other, each would store a few bytes at a time, into every line of the output. */
#ifndef AC_CPU_KERNELS_PLACE_MIX_H
#define AC_CPU_KERNELS_PLACE_MIX_H

#include "cpu/kernels/plan_head.h"
#include "cpu/place_kernels.h"

#include <arm_compute/window.h>

enum {
    AC_MAX_MIX_SOURCES = AC_MAX_MIX_VECTORS,
    AC_MIX_AXES = 4, /* The most that its pixels may have, so that a mix fits in a plan. */
};

typedef struct ac_mix {
    ac_mix_kernel *kernel;
    ac_backend backend;
    ac_window pixels; /* The kernel takes the innermost axis. */
    /* For each source, and then for the output: its first pixel, and its strides. */
    ptrdiff_t offsets[AC_MAX_MIX_SOURCES + 1];
    ptrdiff_t strides[AC_MAX_MIX_SOURCES + 1][AC_MIX_AXES];
    ac_mix_args args;
} ac_mix;

/* Plans `count` copies into one output, which share no element, and uses their spaces up. False if
 * they make no mix, or are better off alone. */
bool ac_plan_mix(ac_space *copies, size_t count, uint32_t features, ac_mix *mix);

void ac_run_mix(const ac_mix *mix, const void *const *inputs, uint8_t *output,
                const ac_scheduler *scheduler);

void ac_describe_mix(const ac_mix *mix, ac_text *text);

/* Finds the pattern, step, loads and indices for rows of `pixels`, from the rest of the arguments.
 * False if there are none. */
bool ac_plan_mix_step(ac_mix_args *args, ptrdiff_t pixels);

#endif
