/* What YUV to RGB and a warp may give, by this library's promises and with none of its code. */
#ifndef BENCH_IMAGES_H
#define BENCH_IMAGES_H

#include "common/chain.h"
#include "harness/conversion.h"

/* Each fills in the result of such a step. `tensors` holds those before it, by their numbers. */
void convert_yuv(const chain *c, size_t index, leeway allowed, bounds *const *tensors,
                 bounds *output);
void warp_elements(const chain *c, size_t index, leeway allowed, bounds *const *tensors,
                   bounds *output);

#endif
