// A case that is one concat, pad, nearest resize or gather, as the peers take it.
#ifndef BENCH_PEERS_PLACEMENT_H
#define BENCH_PEERS_PLACEMENT_H

#include "peers/passes.h"

struct Operand {
    ac_type type;
    Dims dims;
    void *data;
};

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

// A pad or a resize of two neighbouring axes, as that of images: planes, height, width, channels.
struct Images {
    size_t height_axis;
    Dims from, to;
};

// Throws Unsupported if other axes change.
Images images_of(const Placement &placement);

#endif
