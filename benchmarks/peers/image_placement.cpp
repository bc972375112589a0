// Concats, pads and nearest resizes by the two image libraries.
#include "harness/elements.h"
#include "peers/mats.h"

#include <libyuv.h>
#include <opencv2/imgproc.hpp>

namespace
{

using cv::Mat;

// Its merge is on vectors only for single channels, so the others are split first.
Calls merge_channels(const Placement &placement, int64_t pixels, int64_t channels)
{
    Calls calls;
    std::vector<Mat> planes;
    for (const Operand &input : placement.inputs) {
        const Mat packed = mat(input, 1, pixels, product(input.dims) / pixels);
        std::vector<Mat> own{packed};
        if (packed.channels() > 1) {
            own.clear();
            cv::split(packed, own);
            calls.emplace_back([=]() mutable { cv::split(packed, own.data()); });
        }
        planes.insert(planes.end(), own.begin(), own.end());
    }
    const Mat merged = mat(placement.output, 1, pixels, channels);
    calls.emplace_back([=] { cv::merge(planes.data(), planes.size(), merged); });
    return calls;
}

Calls concatenate(const Placement &placement)
{
    const Dims whole = rows_and_columns(placement.output, placement.axis);
    if (whole[1] <= 4)
        return merge_channels(placement, whole[0], whole[1]);
    std::vector<Mat> matrices;
    for (const Operand &input : placement.inputs)
        matrices.push_back(mat(input, whole[0], product(input.dims) / whole[0], 1));
    const Mat joined = mat(placement.output, whole[0], whole[1], 1);
    return {[=] { cv::hconcat(matrices.data(), matrices.size(), joined); }};
}

Calls pad(const Placement &placement)
{
    const std::map<ac_pad_mode, int> borders{{AC_PAD_CONSTANT, cv::BORDER_CONSTANT},
                                             {AC_PAD_EDGE, cv::BORDER_REPLICATE},
                                             {AC_PAD_REFLECT, cv::BORDER_REFLECT_101},
                                             {AC_PAD_SYMMETRIC, cv::BORDER_REFLECT},
                                             {AC_PAD_WRAP, cv::BORDER_WRAP}};
    const ac_pad_desc &desc = placement.desc.pad;
    const int border = supported(borders, desc.mode) | cv::BORDER_ISOLATED;
    const ac_type type = placement.output.type;
    const auto value = cv::Scalar::all(element_at(type, ac_element_member(&desc.value, type), 0));
    const Images images = images_of(placement);
    const size_t h = images.height_axis;
    const cv::Vec4i widths(static_cast<int>(desc.before[h]), static_cast<int>(desc.after[h]),
                           static_cast<int>(desc.before[h + 1]),
                           static_cast<int>(desc.after[h + 1]));
    const Mat from = stacked(placement.inputs[0], images.from),
              to = stacked(placement.output, images.to);
    return each_plane(images.from[0], from, to, [=](const Mat &inside, const Mat &padded) {
        cv::copyMakeBorder(inside, padded, widths[0], widths[1], widths[2], widths[3], border,
                           value);
    });
}

// libyuv has no call for RGB and alpha, but one to part RGB and one to join four planes.
Call add_alpha(const Placement &placement)
{
    const auto pixels = static_cast<int>(product(placement.inputs[1].dims));
    const auto spare = allocate(static_cast<size_t>(pixels) * 3);
    const auto *rgb = static_cast<const uint8_t *>(placement.inputs[0].data);
    const auto *alpha = static_cast<const uint8_t *>(placement.inputs[1].data);
    auto *rgba = static_cast<uint8_t *>(placement.output.data);
    return [=] {
        uint8_t *const r = static_cast<uint8_t *>(spare.get()), *const g = r + pixels,
                       *const b = g + pixels;
        libyuv::SplitRGBPlane(rgb, 0, r, 0, g, 0, b, 0, pixels, 1);
        libyuv::MergeARGBPlane(b, 0, g, 0, r, 0, alpha, 0, rgba, 0, pixels, 1);
    };
}

} // namespace

Calls opencv_place(const Placement &placement)
{
    if (placement.desc.type == AC_LAYER_CONCAT)
        return concatenate(placement);
    if (placement.desc.type == AC_LAYER_PAD)
        return pad(placement);
    if (placement.desc.type != AC_LAYER_TILE)
        throw Unsupported();
    const Images images = images_of(placement);
    const Mat from = stacked(placement.inputs[0], images.from),
              to = stacked(placement.output, images.to);
    return {[=] { cv::resize(from, to, to.size(), 0, 0, cv::INTER_NEAREST); }};
}

Calls yuv_place(const Placement &placement)
{
    if (placement.desc.type == AC_LAYER_CONCAT && placement.inputs.size() == 2 &&
        ac_type_size(placement.output.type) == 1 &&
        rows_and_columns(placement.inputs[0], placement.axis)[1] == 3 &&
        rows_and_columns(placement.inputs[1], placement.axis)[1] == 1)
        return {add_alpha(placement)};
    if (placement.desc.type != AC_LAYER_TILE)
        throw Unsupported();
    const Images images = images_of(placement);
    const Mat from = stacked(placement.inputs[0], images.from),
              to = stacked(placement.output, images.to);
    const std::map<size_t, decltype(&libyuv::ScalePlane)> by_pixel_bytes{
        {1, libyuv::ScalePlane}, {2, libyuv::UVScale}, {4, libyuv::ARGBScale}};
    const auto scale = supported(by_pixel_bytes, from.elemSize());
    return {[=] {
        scale(from.data, static_cast<int>(from.step), from.cols, from.rows, to.data,
              static_cast<int>(to.step), to.cols, to.rows, libyuv::kFilterNone);
    }};
}
