/* What a reduction may give, by this library's promises and with none of its code. */
#ifndef BENCH_REDUCTION_H
#define BENCH_REDUCTION_H

#include "harness/conversion.h"
#include "harness/workload.h"

/* Fills in the result of a step that is a mean or another reduction. False if memory runs out. */
bool reduce_elements(const workload *work, size_t index, const bounds *input, bounds *output);

#endif
