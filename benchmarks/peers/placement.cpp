#include "peers/placement.h"

#include <algorithm>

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
    return {product(tensor.dims, 0, axis), product(tensor.dims, axis, tensor.dims.size())};
}
