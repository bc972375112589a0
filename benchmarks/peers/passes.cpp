#include "peers/passes.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <numeric>

namespace
{

Dims dims_of(const ac_shape &shape)
{
    return Dims(shape.extents, shape.extents + shape.rank);
}

Dims dense_strides(const Dims &extents)
{
    Dims strides(extents.size(), 1);
    for (size_t axis = extents.size(); axis-- > 1;)
        strides[axis - 1] = strides[axis] * extents[axis];
    return strides;
}

// The place of `axis` in the pass's list, or the list's length.
size_t place_of(const Pass &pass, size_t axis)
{
    const auto found = std::find(pass.axes.begin(), pass.axes.end(), static_cast<int64_t>(axis));
    return static_cast<size_t>(found - pass.axes.begin());
}

bool is_listed(const Pass &pass, size_t axis)
{
    return place_of(pass, axis) < pass.axes.size();
}

bool joins_previous(const Pass &pass, size_t axis)
{
    if (pass.kind == AC_LAYER_TRANSPOSE)
        return place_of(pass, axis) == place_of(pass, axis - 1) + 1;
    if (pass.kind == AC_LAYER_MEAN || pass.kind == AC_LAYER_REDUCE)
        return is_listed(pass, axis) == is_listed(pass, axis - 1);
    return pass.out[axis] == pass.in[axis] && pass.stride[axis] == 1 && pass.stride[axis - 1] == 1;
}

void erase(Dims &dims, size_t index)
{
    dims.erase(dims.begin() + static_cast<ptrdiff_t>(index));
}

void fold_into_previous(Dims &extents, size_t axis)
{
    extents[axis - 1] *= extents[axis];
    erase(extents, axis);
}

} // namespace

Operand operand_of(const ac_tensor_info &info, const void *data)
{
    return {info.type, dims_of(info.shape), const_cast<void *>(data)};
}

Dims as_images(const Dims &dims, size_t height_axis)
{
    return {product(dims, 0, height_axis), dims[height_axis], dims[height_axis + 1],
            product(dims, height_axis + 2, dims.size())};
}

Images images_of(const Dims &from, const Dims &to)
{
    if (from.size() < 2)
        throw Unsupported();
    const auto first = static_cast<size_t>(
        std::mismatch(from.begin(), from.end(), to.begin()).first - from.begin());
    const size_t axis = std::min(first, from.size() - 2);
    if (!std::equal(from.data() + axis + 2, from.data() + from.size(), to.data() + axis + 2))
        throw Unsupported();
    return {axis, as_images(from, axis), as_images(to, axis)};
}

bool has_stage(const workload &work, ac_layer_type kind)
{
    return std::any_of(work.stages, work.stages + work.source->steps.count,
                       [=](const stage &s) { return s.kind == kind; });
}

Pass pass_of(const stage &s)
{
    Pass pass{};
    pass.kind = s.kind;
    pass.in = dims_of(s.input_shape);
    pass.out = dims_of(s.output_shape);
    pass.axes.assign(s.axes.at, s.axes.at + s.axes.count);
    for (int axis = 0; s.kind == AC_LAYER_STRIDED_SLICE && axis < s.input_shape.rank; axis++) {
        pass.start.push_back(s.bounds[axis].start);
        pass.stride.push_back(s.bounds[axis].stride);
    }
    return pass;
}

std::vector<size_t> working_steps(const workload &work)
{
    const step_list &steps = work.source->steps;
    std::vector<size_t> indices;
    tensor_ref from = steps.result;
    for (; from.kind == REF_STEP; from = steps.at[from.index].sources[0])
        if (work.stages[from.index].kind != AC_LAYER_RESHAPE)
            indices.insert(indices.begin(), from.index);
    if (indices.empty() || from.index != 0)
        throw Unsupported();
    return indices;
}

Pipeline pipeline_of(ac_type type, const std::vector<Pass> &passes, void *input, void *output)
{
    Pipeline pipeline{type, {}, {}, passes, {}};
    for (Pass &pass : pipeline.passes) {
        const size_t bytes = static_cast<size_t>(product(pass.out)) * ac_type_size(type);
        const bool is_last = &pass == &pipeline.passes.back();
        pass.input = input;
        pass.output = input =
            is_last ? output : pipeline.buffers.emplace_back(allocate(bytes)).get();
    }
    return pipeline;
}

Pipeline pipeline_of(const workload &work)
{
    std::vector<Pass> passes;
    for (const size_t index : working_steps(work))
        passes.push_back(pass_of(work.stages[index]));
    Pipeline pipeline = pipeline_of(work.input_info.type, passes, work.input, work.output);
    pipeline.before_mean = work.input_info.quantization;
    pipeline.after_mean = work.after_mean;
    return pipeline;
}

Dims offsets_of(const Dims &extents, const Dims &strides, int64_t first)
{
    Dims offsets{first};
    for (size_t axis = extents.size(); axis-- > 0;) {
        const size_t inner = offsets.size();
        for (size_t i = 0; i < inner * static_cast<size_t>(extents[axis] - 1); i++)
            offsets.push_back(offsets[i] + strides[axis]);
    }
    return offsets;
}

Dims sources_of(const Pass &pass)
{
    const Dims dense = dense_strides(pass.in);
    Dims strides(dense.size());
    int64_t first = 0;
    for (size_t axis = 0; axis < dense.size(); axis++) {
        if (pass.kind == AC_LAYER_TRANSPOSE) {
            strides[axis] = dense[static_cast<size_t>(pass.axes[axis])];
        } else {
            strides[axis] = dense[axis] * pass.stride[axis];
            first += dense[axis] * pass.start[axis];
        }
    }
    return offsets_of(pass.out, strides, first);
}

Dims targets_of(const Pass &mean)
{
    Dims strides = dense_strides(mean.out);
    for (const int64_t axis : mean.axes)
        strides[static_cast<size_t>(axis)] = 0;
    return offsets_of(mean.in, strides);
}

Pass with_merged_axes(Pass pass)
{
    for (size_t axis = pass.in.size(); axis-- > 1;) {
        if (!joins_previous(pass, axis))
            continue;
        if (pass.kind == AC_LAYER_STRIDED_SLICE) {
            pass.start[axis - 1] *= pass.in[axis];
            erase(pass.start, axis);
            erase(pass.stride, axis);
        }
        fold_into_previous(pass.in, axis);
        fold_into_previous(pass.out, pass.kind == AC_LAYER_TRANSPOSE ? place_of(pass, axis) : axis);
        if (is_listed(pass, axis))
            erase(pass.axes, place_of(pass, axis));
        for (int64_t &listed : pass.axes)
            listed -= listed > static_cast<int64_t>(axis);
    }
    return pass;
}

int64_t product(const Dims &dims)
{
    return std::accumulate(dims.begin(), dims.end(), int64_t{1}, std::multiplies<>());
}

int64_t product(const Dims &dims, size_t first, size_t end)
{
    return product(Dims(dims.data() + first, dims.data() + end));
}

std::shared_ptr<void> allocate(size_t bytes)
{
    void *memory = tensor_allocate(bytes);
    if (!memory)
        throw std::bad_alloc();
    return {memory, std::free};
}
