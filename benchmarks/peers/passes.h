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

inline void require(bool condition)
{
    if (!condition)
        throw Unsupported();
}

struct Operand {
    ac_type type;
    Dims dims;
    void *data;
};

Operand operand_of(const ac_tensor_info &info, const void *data);

// A change of two neighbouring axes, as that of images: planes, height, width, channels.
struct Images {
    size_t height_axis;
    Dims from, to;
};

// Throws Unsupported if other axes change.
Images images_of(const Dims &from, const Dims &to);

Dims as_images(const Dims &dims, size_t height_axis);

// As a `stage`. Axes are outermost first.
struct Pass {
    ac_layer_type kind;
    Dims in, out;
    Dims axes;          // A permute's order; a reduction's axes.
    Dims start, stride; // A slice's.
    void *input, *output;

    // Where a slice stops on an axis: negative if it runs backward through index 0.
    int64_t stop(size_t axis) const
    {
        return start[axis] + out[axis] * stride[axis];
    }
};

// Permutes, slices and a mean, of one type.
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

bool has_stage(const workload &work, ac_layer_type kind);

// The indices of the steps that lead to the result and that touch memory, in their order. Throws
// Unsupported unless they start from the first input.
std::vector<size_t> working_steps(const workload &work);

// Its tensors are not set.
Pass pass_of(const stage &s);

// Runs passes from `input` to `output`, with buffers of its own between them.
Pipeline pipeline_of(ac_type type, const std::vector<Pass> &passes, void *input, void *output);

// Of a workload with no conversion.
Pipeline pipeline_of(const workload &work);

// For each output of a permute or a slice, the index of its input.
Dims sources_of(const Pass &pass);

// For each input of a mean, the index of its output.
Dims targets_of(const Pass &mean);

// Those of a strided view's elements, in row-major order.
Dims offsets_of(const Dims &extents, const Dims &strides, int64_t first = 0);

// The same work with neighbouring axes merged, as a careful caller would pass it.
Pass with_merged_axes(Pass pass);

int64_t product(const Dims &dims);
int64_t product(const Dims &dims, size_t first, size_t end);

std::shared_ptr<void> allocate(size_t bytes);

#endif
