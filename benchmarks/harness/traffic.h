/* The bytes that any implementation of a workload must move. */
#ifndef BENCH_TRAFFIC_H
#define BENCH_TRAFFIC_H

#include "harness/workload.h"

/* Those of the output, and of the elements of each input that it is made from. Where a step takes
 * only some of a concat or a pad, it is held to take from all their parts alike. */
bool count_least_bytes(const workload *work, size_t *bytes, ac_error *error);

#endif
