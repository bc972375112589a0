/* Estimates whether a partition runs in fewer instructions here than in ONNX Runtime.
 *
 * The arithmetic that both must do cancels out. What is left is a price, which follows from the
 * compiled passes, and a saving for each node that ONNX Runtime need not run: see leads.h. */
#ifndef EP_GAIN_H
#define EP_GAIN_H

#include "partition.h"

/* Instructions in one run. Both figures err on ONNX Runtime's side. */
typedef struct gain_estimate {
    double price, saving;
} gain_estimate;

/* For the shapes that the partition was last compiled for. `compiles` is how often a run is
 * expected to compile it: from 0 to 1. */
gain_estimate estimate_gain(const partition *part, const compiled_partition *compiled,
                            double compiles);

#endif
