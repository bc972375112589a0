#include "peers/reductions.h"

#include <algorithm>

namespace
{

Pooling pooling_of_windows(const workload &work, size_t index, const Pass &reduce, Pooling pool)
{
    const ac_sliding_windows_desc &desc = work.chain.descs[index].sliding_windows;
    const Pass windows = pass_of(work.stages[index]);
    const auto rank = static_cast<int64_t>(windows.in.size());
    const int64_t axis = desc.axes.at[0];
    if (desc.axes.count != 2 || axis < 0 || desc.axes.at[1] != axis + 1 ||
        std::max(desc.dilations[0], desc.dilations[1]) > 1 || reduce.in != windows.out ||
        reduce.axes != Dims{rank, rank + 1})
        throw Unsupported();
    pool.input.dims = as_images(windows.in, static_cast<size_t>(axis));
    pool.output.dims = as_images(reduce.out, static_cast<size_t>(axis));
    pool.window = {desc.sizes[0], desc.sizes[1]};
    pool.step = {std::max(desc.steps[0], int64_t{1}), std::max(desc.steps[1], int64_t{1})};
    return pool;
}

// Its axes are rows, a window's height, columns, a window's width and perhaps channels.
Pooling pooling_of_blocks(Dims blocks, Pooling pool)
{
    blocks.resize(5, 1);
    pool.input.dims = {1, blocks[0] * blocks[1], blocks[2] * blocks[3], blocks[4]};
    pool.output.dims = {1, blocks[0], blocks[2], blocks[4]};
    pool.window = pool.step = {blocks[1], blocks[3]};
    return pool;
}

} // namespace

bool has_reduction(const workload &work)
{
    return has_stage(work, AC_LAYER_REDUCE) || has_stage(work, AC_LAYER_SLIDING_WINDOWS);
}

std::variant<Reduction, Pooling> reduction_of(const workload &work)
{
    const std::vector<size_t> steps = working_steps(work);
    const ac_layer_desc &last = work.source->steps.at[steps.back()].desc;
    const bool has_windows =
        steps.size() == 2 && work.stages[steps[0]].kind == AC_LAYER_SLIDING_WINDOWS;
    if (last.type != AC_LAYER_REDUCE || (steps.size() > 1 && !has_windows) ||
        last.reduce.unbiased || last.reduce.last_index || work.after_mean.scale != 0)
        throw Unsupported();

    Pooling pool{last.reduce.reduction,
                 operand_of(work.input_info, work.input),
                 operand_of(work.output_info, work.output),
                 {},
                 {}};
    const Pass given = pass_of(work.stages[steps.back()]);
    if (has_windows)
        return pooling_of_windows(work, steps[0], given, pool);
    const Pass merged = with_merged_axes(given);
    if (merged.axes == Dims{1, 3})
        return pooling_of_blocks(merged.in, pool);
    if (merged.axes.size() != 1)
        throw Unsupported();
    const auto reduced = merged.in.begin() + merged.axes[0];
    const int64_t outer = product(Dims(merged.in.begin(), reduced));
    const int64_t inner = product(Dims(reduced + 1, merged.in.end()));
    pool.input.dims = inner > 1 ? Dims{outer, *reduced, inner} : Dims{outer, *reduced};
    pool.output.dims = inner > 1 ? Dims{outer, 1, inner} : Dims{outer, 1};
    return Reduction{pool.kind, pool.input, pool.output};
}
