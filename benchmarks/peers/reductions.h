// A case that is one reduction or one pooling, as the peers take it. A mean with no windows before
// it is a Pipeline.
#ifndef BENCH_PEERS_REDUCTIONS_H
#define BENCH_PEERS_REDUCTIONS_H

#include "peers/passes.h"

#include <variant>

// Along axis 1, which the output keeps with extent 1. There is a third axis unless its extent would
// be 1, which would keep XNNPACK from its kernels for rows.
struct Reduction {
    ac_reduction kind;
    Operand input, output;

    int64_t outer() const
    {
        return input.dims[0];
    }
    int64_t length() const
    {
        return input.dims[1];
    }
    int64_t inner() const
    {
        return input.dims.size() > 2 ? input.dims[2] : 1;
    }
};

// Of images: planes, height, width, channels.
struct Pooling {
    ac_reduction kind;
    Operand input, output;
    Dims window, step; // Down, then across.
};

bool has_reduction(const workload &work);

// A pooling may be spelled with windows, or with a reshape that gives them axes of their own.
// Throws Unsupported for any other chain.
std::variant<Reduction, Pooling> reduction_of(const workload &work);

#endif
