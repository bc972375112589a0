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
    if (pass.kind == AC_LAYER_MEAN)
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

Pipeline pipeline_of(const workload &work)
{
    if (work.stage_count == 0)
        throw Unsupported();
    Pipeline pipeline{
        work.input_info.type, work.input_info.quantization, work.output_info.quantization, {}, {}};
    void *data = work.input;
    for (size_t i = 0; i < work.stage_count; i++) {
        Pass pass = pass_of(work.stages[i]);
        pass.input = data;
        data = work.output;
        if (i + 1 < work.stage_count) {
            const size_t bytes =
                static_cast<size_t>(product(pass.out)) * ac_type_size(pipeline.type);
            data = pipeline.buffers.emplace_back(allocate(bytes)).get();
        }
        pass.output = data;
        pipeline.passes.push_back(pass);
    }
    return pipeline;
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

std::shared_ptr<void> allocate(size_t bytes)
{
    void *memory = tensor_allocate(bytes);
    if (!memory)
        throw std::bad_alloc();
    return {memory, std::free};
}
