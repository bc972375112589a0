/* What arithmetic may give, by this library's promises and with none of its code. */
#ifndef BENCH_ARITHMETIC_H
#define BENCH_ARITHMETIC_H

#include "common/chain.h"
#include "harness/conversion.h"

/* For a unary step, a binary one or a select. `tensors` has those before it, by their numbers. */
void compute_elements(const chain *c, size_t index, bounds *const *tensors, bounds *output);

/* The bounds, once they are rounded to nearest and saturated to `type`. */
bounds rounded_to(ac_type type, bounds x);

#endif
