#include "peers/placement.h"

#include <algorithm>

namespace
{

Operand operand_of(const ac_tensor_info &info, const void *data)
{
    return {info.type, Dims(info.shape.extents, info.shape.extents + info.shape.rank),
            const_cast<void *>(data)};
}

int64_t product_of(const Dims &dims, size_t first, size_t end)
{
    return product(Dims(dims.data() + first, dims.data() + end));
}

Dims as_images(const Dims &dims, size_t height_axis)
{
    return {product_of(dims, 0, height_axis), dims[height_axis], dims[height_axis + 1],
            product_of(dims, height_axis + 2, dims.size())};
}

} // namespace

bool has_placement(const workload &work)
{
    return std::any_of(work.stages, work.stages + work.source->steps.count, [](const stage &s) {
        return s.kind >= AC_LAYER_CONCAT && s.kind <= AC_LAYER_GATHER;
    });
}

Placement placement_of(const workload &work)
{
    const step_list &steps = work.source->steps;
    const ac_layer_desc &desc = work.chain.descs[0];
    if (steps.count != 1 || desc.type == AC_LAYER_BROADCAST ||
        (desc.type == AC_LAYER_TILE && !desc.tile.each_element))
        throw Unsupported();
    Placement placement{desc, 0, {}, operand_of(work.output_info, work.output)};
    for (size_t k = 0; k < steps.at->source_count; k++) {
        const size_t number = chain_number(&work.chain, steps.at->sources[k]);
        placement.inputs.push_back(operand_of(work.chain.infos[number], work.inputs[number]));
    }
    const int rank = static_cast<int>(placement.inputs[0].dims.size());
    if (desc.type == AC_LAYER_CONCAT || desc.type == AC_LAYER_GATHER)
        placement.axis = static_cast<size_t>(ac_wrap_around(
            desc.type == AC_LAYER_CONCAT ? desc.concat.axis : desc.gather.axis, rank));
    return placement;
}

Dims rows_and_columns(const Operand &tensor, size_t axis)
{
    return {product_of(tensor.dims, 0, axis), product_of(tensor.dims, axis, tensor.dims.size())};
}

Images images_of(const Placement &placement)
{
    const Dims &from = placement.inputs[0].dims, &to = placement.output.dims;
    if (from.size() < 2)
        throw Unsupported();
    const auto first = static_cast<size_t>(
        std::mismatch(from.begin(), from.end(), to.begin()).first - from.begin());
    const size_t axis = std::min(first, from.size() - 2);
    if (!std::equal(from.data() + axis + 2, from.data() + from.size(), to.data() + axis + 2))
        throw Unsupported();
    return {axis, as_images(from, axis), as_images(to, axis)};
}
