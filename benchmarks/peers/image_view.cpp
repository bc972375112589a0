#include "peers/image_view.h"

#include <algorithm>
#include <climits>
#include <cstdlib>

namespace
{

// Finds the axes along which `src` and `dst` both step evenly. The innermost lasts for as long as
// the first step repeats, and the next one is found likewise among the starts of such runs.
std::vector<Axis> axes_of(const Dims &src, const Dims &dst, int width)
{
    std::vector<Axis> axes;
    for (size_t inner = 1; inner < src.size();) {
        const int64_t src_step = src[inner] - src[0], dst_step = dst[inner] - dst[0];
        size_t end = inner;
        while (end < src.size() && src[end] - src[end - inner] == src_step &&
               dst[end] - dst[end - inner] == dst_step)
            end++;
        if (end < 2 * inner)
            throw Unsupported();
        axes.push_back({static_cast<int>(end / inner), static_cast<int>(src_step) * width,
                        static_cast<int>(dst_step) * width});
        inner *= end / inner;
    }
    return axes;
}

} // namespace

// Following each element through the passes sees through reshapes that no edit of strides could.
ImageView::ImageView(const Pipeline &source)
    : pipeline(source), width(static_cast<int>(ac_type_size(source.type)))
{
    const int64_t inputs = product(pipeline.passes.front().in);
    if (inputs * width > INT_MAX)
        throw Unsupported();
    Dims src = offsets_of({inputs}, {1}), dst;
    for (const Pass &pass : pipeline.passes) {
        if (!dst.empty()) // A pass after the mean.
            throw Unsupported();
        if (pass.kind == AC_LAYER_MEAN) {
            dst = targets_of(pass);
            continue;
        }
        Dims chosen = sources_of(pass);
        for (int64_t &index : chosen)
            index = src[static_cast<size_t>(index)];
        src = std::move(chosen);
    }
    if (dst.empty())
        dst = offsets_of({static_cast<int64_t>(src.size())}, {1});
    axes = axes_of(src, dst, width);
    first = {static_cast<uint8_t *>(pipeline.passes.front().input) + src[0] * width,
             static_cast<uint8_t *>(pipeline.passes.back().output)};
}

bool ImageView::is_mean() const
{
    return pipeline.passes.back().kind == AC_LAYER_MEAN;
}

std::optional<Axis> ImageView::take_if(const std::function<bool(Axis)> &wanted)
{
    auto longest = axes.end();
    for (auto axis = axes.begin(); axis != axes.end(); ++axis)
        if (wanted(*axis) && (longest == axes.end() || axis->extent > longest->extent))
            longest = axis;
    if (longest == axes.end())
        return {};
    const Axis taken = *longest;
    axes.erase(longest);
    return taken;
}

std::optional<Axis> ImageView::take(int src, int dst)
{
    return take_if([=](Axis axis) { return axis.src == src && axis.dst == dst; });
}

int ImageView::take_channels()
{
    return take(width, width).value_or(Axis{}).extent;
}

Axis ImageView::take_rows()
{
    return take_if([](Axis axis) { return axis.src > 0 && axis.dst > 0; }).value_or(Axis{});
}

Calls ImageView::at_corners(const std::function<Call(Corner)> &at) const
{
    std::vector<Corner> corners{first};
    for (const Axis &axis : axes) {
        if (axis.dst == 0) // The calls would have to add up.
            return {};
        const size_t inner = corners.size();
        for (size_t i = 0; i < inner * static_cast<size_t>(axis.extent - 1); i++)
            corners.push_back({corners[i].src + axis.src, corners[i].dst + axis.dst});
    }
    Calls calls(corners.size());
    std::transform(corners.begin(), corners.end(), calls.begin(), at);
    return calls;
}

Calls first_form(const ImageView &view, std::initializer_list<Form *> forms)
{
    for (Form *form : forms)
        if (Calls calls = form(view); !calls.empty())
            return calls;
    throw Unsupported();
}

std::optional<Planar> take_split(ImageView &view)
{
    const int width = view.width;
    const auto pixels = view.take_if(
        [=](Axis axis) { return axis.dst == width && axis.src > width && axis.src <= 4 * width; });
    if (!pixels)
        return {};
    const int channels = pixels->src / width;
    const auto planes = view.take_if(
        [=](Axis axis) { return std::abs(axis.src) == width && axis.extent <= channels; });
    return Planar{channels, planes.value_or(Axis{}), *pixels, view.take_rows()};
}

std::optional<Planar> take_merge(ImageView &view)
{
    const int width = view.width;
    const auto planes = view.take_if([=](Axis axis) { return axis.dst == width; });
    if (!planes || planes->extent > 4)
        return {};
    const auto pixels = view.take(width, planes->extent * width);
    if (!pixels)
        return {};
    return Planar{planes->extent, *planes, *pixels, view.take_rows()};
}

std::vector<uint8_t *> split_planes(const Planar &split, Corner corner, uint8_t *spare,
                                    uint8_t **src)
{
    const Axis planes = split.planes;
    std::vector<uint8_t *> to(static_cast<size_t>(split.channels), spare);
    for (int p = 0; p < planes.extent; p++)
        to[static_cast<size_t>(planes.src < 0 ? planes.extent - 1 - p : p)] =
            corner.dst + p * planes.dst;
    *src = corner.src + std::min(0, (planes.extent - 1) * planes.src);
    return to;
}
