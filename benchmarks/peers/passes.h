// A workload as the peers take it: a pass over memory for each stage, with dense tensors between.
#ifndef BENCH_PEERS_PASSES_H
#define BENCH_PEERS_PASSES_H

#include "harness/workload.h"

#include <memory>
#include <stdexcept>
#include <vector>

using Dims = std::vector<int64_t>;

// A peer's refusal.
struct Unsupported : std::runtime_error {
    Unsupported() : std::runtime_error("unsupported")
    {
    }
};

// As a `stage`. Axes are outermost first.
struct Pass {
    ac_layer_type kind;
    Dims in, out;
    Dims axes;          // A permute's order; a mean's axes.
    Dims start, stride; // A slice's.
    void *input, *output;

    // Where a slice stops on an axis: negative if it runs backward through index 0.
    int64_t stop(size_t axis) const
    {
        return start[axis] + out[axis] * stride[axis];
    }
};

struct Pipeline {
    ac_type type;
    ac_quantization before_mean, after_mean;
    std::vector<Pass> passes;
    std::vector<std::shared_ptr<void>> buffers;

    bool quantized() const
    {
        return before_mean.scale != 0;
    }
};

Pipeline pipeline_of(const workload &work);

// The same work with neighbouring axes merged, as a careful caller would pass it.
Pass with_merged_axes(Pass pass);

int64_t product(const Dims &dims);

std::shared_ptr<void> allocate(size_t bytes);

#endif
