// A case that is one concat, pad, nearest resize or gather, as the peers take it.
#ifndef BENCH_PEERS_PLACEMENT_H
#define BENCH_PEERS_PLACEMENT_H

#include "peers/passes.h"

// Around one axis, a tensor is rows of `inner` elements.
struct Placement {
    ac_layer_desc desc;
    size_t axis; // A concat's or a gather's.
    std::vector<Operand> inputs;
    Operand output;
};

bool has_placement(const workload &work);

// Throws Unsupported unless that step is the only one, and reads inputs alone.
Placement placement_of(const workload &work);

// A tensor as rows: its axes before `axis`, and the others.
Dims rows_and_columns(const Operand &tensor, size_t axis);

inline Images images_of(const Placement &placement)
{
    return images_of(placement.inputs[0].dims, placement.output.dims);
}

#endif
