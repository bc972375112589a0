/* What each copy kernel costs: about its instructions for 16 bytes of output, in GCC's NEON code.
 *
 * The figures only decide between kernels, so they need be no more than roughly right. `batch` is
 * the number of matrices in one call, among which the call's own cost is shared. */
#ifndef AC_CPU_KERNELS_COPY_COSTS_H
#define AC_CPU_KERNELS_COPY_COSTS_H

#include "cpu/kernels/copy/nested.h"

/* No need to ask what these two would cost, beside a kernel that is cheaper than they ever are. */
#define AC_LEAST_LOOKUP_COST 6.0F
#define AC_LEAST_NESTED_COST 7.5F

/* Of a whole space. Only the input's strides count: it takes the output to be dense. */
float ac_lookup_cost(const ac_space *space);

/* Of lines of `rows` elements, each of which is written `repeats` times. */
float ac_upsample_cost(ptrdiff_t width, ptrdiff_t rows, ptrdiff_t repeats, ptrdiff_t batch);

float ac_repeat_cost(ptrdiff_t row_bytes, ptrdiff_t rows, ptrdiff_t batch);

float ac_shuffle_cost(const ac_shuffle *shuffle, const ac_axis *rows, ptrdiff_t batch);

/* To interleave or deinterleave `planes` of the `channels` of a line of pixels. */
float ac_pixels_cost(ptrdiff_t width, ptrdiff_t pixels, ptrdiff_t channels, ptrdiff_t planes,
                     ptrdiff_t batch);

float ac_transpose_cost(ptrdiff_t width, ptrdiff_t rows, ptrdiff_t columns, ptrdiff_t batch);

float ac_nested_transpose_cost(ptrdiff_t width, const ac_nested_transpose *nested, ptrdiff_t batch);

/* Of runs of `width` bytes, in so many sweeps of `length`. */
float ac_short_runs_cost(ptrdiff_t width, ptrdiff_t sweeps, ptrdiff_t length, ptrdiff_t batch);

#endif
