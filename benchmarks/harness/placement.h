/* Where each element of a concat, a pad, a broadcast, a tile or a gather comes from, by naive loops
 * that use no code of the library. */
#ifndef BENCH_PLACEMENT_H
#define BENCH_PLACEMENT_H

#include "common/chain.h"
#include "harness/conversion.h"

/* Fills in the result of such a step from `tensors`, which has those before it by their numbers. */
void place_elements(const chain *c, size_t index, bounds *const *tensors, bounds *output);

#endif
