/* The expected result of a workload, from naive loops that use no kernel of the library. */
#ifndef BENCH_REFERENCE_H
#define BENCH_REFERENCE_H

#include "harness/conversion.h"
#include "harness/workload.h"

/* How close arithmetic must come. Data movement is always exact. */
typedef enum accuracy {
    ACCURACY_PROMISED, /* As this library documents it. */
    ACCURACY_ROUGH,    /* Enough to show that another library did the same work. */
} accuracy;

/* What this library promises of each element of the output. Needs free(). NULL if memory runs out.
 */
bounds *reference_compute(const workload *work, leeway allowed);

/* Of the elements of the workload's output from their bounds, in the output's units. */
typedef struct distances {
    double most, mean;
} distances;

distances reference_distances(const workload *work, const bounds *expected);

/* Compares the workload's output with `expected`, and names the first element that differs. */
bool reference_check(const workload *work, const bounds *expected, accuracy required,
                     ac_error *error);

#endif
