/* What a resize may give, by this library's promises and with none of its code. */
#ifndef BENCH_RESIZING_H
#define BENCH_RESIZING_H

#include "harness/conversion.h"
#include "harness/workload.h"

/* Fills in the result of such a step. False if memory runs out. */
bool resize_elements(const workload *work, size_t index, leeway allowed, const bounds *input,
                     bounds *output);

#endif
