// A case that starts with a linear resize on the half-pixel grid, as the peers take it.
#ifndef BENCH_PEERS_RESIZING_H
#define BENCH_PEERS_RESIZING_H

#include "peers/passes.h"

// Of images: planes, height, width, channels.
struct Resizing {
    Operand input, output;
    std::shared_ptr<void> buffer; // Holds the output, if other steps follow.
};

// Throws Unsupported for another mode or grid, or for axes that are not neighbours.
Resizing resizing_of(const workload &work);

#endif
