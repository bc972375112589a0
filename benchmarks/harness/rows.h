/* What softmax, the norms and top-k may give, by this library's promises and with none of its code.
 */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "harness/conversion.h"
#include "harness/workload.h"

/* Computes the step of this index. False if memory runs out. */
bool compute_rows(const workload *work, size_t index, const bounds *input, bounds *output);

#endif
