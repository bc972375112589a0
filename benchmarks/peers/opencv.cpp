// OpenCV's core and imgproc modules. Its Mats are made beforehand, and so cost nothing.
#include "peers/image_view.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace
{

using cv::Mat;

// A pitch of 0 stands for dense rows. Data that is only moved gets the type with the most kernels.
Mat mat(const ImageView &view, int rows, int columns, int channels, uint8_t *data, int pitch)
{
    const std::map<int, int> moved{{1, CV_8U}, {2, CV_16U}, {4, CV_32F}, {8, CV_64F}};
    const std::map<ac_type, int> averaged{
        {AC_TYPE_U8, CV_8U}, {AC_TYPE_F32, CV_32F}, {AC_TYPE_F64, CV_64F}};
    const int depth =
        view.is_mean() ? supported(averaged, view.pipeline.type) : supported(moved, view.width);
    return {rows, columns, CV_MAKETYPE(depth, channels), data, static_cast<size_t>(pitch)};
}

Calls convert_colour(ImageView view)
{
    const int width = view.width;
    const auto channels = view.take_if([=](Axis axis) { return axis.dst == width; });
    if (!channels || channels->extent != 3 || std::abs(channels->src) != width || width == 8)
        return {};
    const bool swaps = channels->src < 0;
    const auto pixels = view.take_if([=](Axis axis) {
        return axis.dst == 3 * width && (axis.src == 4 * width || axis.src == 3 * width);
    });
    if (!pixels)
        return {};
    const int given = pixels->src / width;
    const int code = given == 3 ? cv::COLOR_BGR2RGB
                     : swaps    ? cv::COLOR_BGRA2RGB
                                : cv::COLOR_BGRA2BGR;
    const Axis rows = view.take_rows();
    return view.at_corners([&](Corner at) {
        uint8_t *const src = at.src - (swaps ? 2 * width : 0);
        const Mat from = mat(view, rows.extent, pixels->extent, given, src, rows.src);
        const Mat to = mat(view, rows.extent, pixels->extent, 3, at.dst, rows.dst);
        return [=] { cv::cvtColor(from, to, code); };
    });
}

Calls split(ImageView view)
{
    const auto form = take_split(view);
    if (!form)
        return {};
    const Axis rows = form->rows;
    const int columns = form->pixels.extent;
    const auto spare = allocate(static_cast<size_t>(rows.extent * rows.dst + columns * view.width));
    return view.at_corners([&](Corner at) {
        uint8_t *src;
        std::vector<Mat> to;
        for (uint8_t *plane : split_planes(*form, at, static_cast<uint8_t *>(spare.get()), &src))
            to.push_back(mat(view, rows.extent, columns, 1, plane, rows.dst));
        const Mat from = mat(view, rows.extent, columns, form->channels, src, rows.src);
        return [from, to, spare]() mutable { cv::split(from, to.data()); };
    });
}

Calls merge(ImageView view)
{
    const auto form = take_merge(view);
    if (!form)
        return {};
    const Axis rows = form->rows;
    const int columns = form->pixels.extent;
    return view.at_corners([&](Corner at) {
        std::vector<Mat> from;
        for (int p = 0; p < form->channels; p++, at.src += form->planes.src)
            from.push_back(mat(view, rows.extent, columns, 1, at.src, rows.src));
        const Mat to = mat(view, rows.extent, columns, form->channels, at.dst, rows.dst);
        return [=] { cv::merge(from.data(), from.size(), to); };
    });
}

Calls mirror(ImageView view)
{
    const int channels = view.take_channels(), pixel = channels * view.width;
    const auto pixels = view.take(-pixel, pixel);
    if (!pixels || channels > CV_CN_MAX)
        return {};
    const Axis rows = view.take_rows();
    return view.at_corners([&](Corner at) {
        uint8_t *const src = at.src - (pixels->extent - 1) * pixel;
        const Mat from = mat(view, rows.extent, pixels->extent, channels, src, rows.src);
        const Mat to = mat(view, rows.extent, pixels->extent, channels, at.dst, rows.dst);
        return [=] { cv::flip(from, to, 1); };
    });
}

Calls transpose(ImageView view)
{
    const int channels = view.take_channels(), pixel = channels * view.width;
    const auto across = view.take_if([=](Axis axis) { return axis.src == pixel; });
    const auto down = view.take_if([=](Axis axis) { return axis.dst == pixel && axis.src > 0; });
    if (!across || !down || channels > 4)
        return {};
    return view.at_corners([&](Corner at) {
        const Mat from = mat(view, down->extent, across->extent, channels, at.src, down->src);
        const Mat to = mat(view, across->extent, down->extent, channels, at.dst, across->dst);
        return [=] { cv::transpose(from, to); };
    });
}

// Every second, third or fourth pixel, by nearest-neighbour resizing.
Calls subsample(ImageView view)
{
    const int channels = view.take_channels(), pixel = channels * view.width;
    const auto pixels = view.take_if([=](Axis axis) {
        return axis.dst == pixel && axis.src > 0 && axis.src <= 4 * pixel && axis.src % pixel == 0;
    });
    if (!pixels || channels > 4)
        return {};
    const Axis rows = view.take_rows();
    return view.at_corners([&](Corner at) {
        const int columns = pixels->extent * pixels->src / pixel;
        const Mat from = mat(view, rows.extent, columns, channels, at.src, rows.src);
        const Mat to = mat(view, rows.extent, pixels->extent, channels, at.dst, rows.dst);
        return [=] { cv::resize(from, to, to.size(), 0, 0, cv::INTER_NEAREST); };
    });
}

Calls copy(ImageView view)
{
    const int columns = view.take_channels();
    if (columns == 1)
        return {};
    const Axis rows = view.take_rows();
    return view.at_corners([&](Corner at) {
        const Mat from = mat(view, rows.extent, columns, 1, at.src, rows.src);
        const Mat to = mat(view, rows.extent, columns, 1, at.dst, rows.dst);
        return [=] { from.copyTo(to); };
    });
}

// What turns a mean of the stored values into the output's stored value.
struct Requantization {
    double gain = 1, bias = 0;

    explicit Requantization(const Pipeline &pipeline)
    {
        if (!pipeline.quantized())
            return;
        gain = static_cast<double>(pipeline.before_mean.scale / pipeline.after_mean.scale);
        bias = pipeline.after_mean.zero_point - gain * pipeline.before_mean.zero_point;
    }
};

std::optional<Axis> take_reduced(ImageView &view)
{
    return view.take_if([](Axis axis) { return axis.dst == 0 && axis.src > 0; });
}

// The mean of each pixel's 2 or 3 channels. This beats both cv::transform and cv::reduce.
Calls blend_channels(ImageView view)
{
    const auto channels = view.take(view.width, 0);
    if (!channels || channels->extent > 3)
        return {};
    const int count = channels->extent;
    const auto pixels = view.take(count * view.width, view.width);
    if (!pixels)
        return {};
    const Axis rows = view.take_rows();
    const Requantization out(view.pipeline);
    return view.at_corners([&](Corner at) {
        const Mat from = mat(view, rows.extent, pixels->extent, count, at.src, rows.src);
        const Mat to = mat(view, rows.extent, pixels->extent, 1, at.dst, rows.dst);
        return [=, planes = std::vector<Mat>(static_cast<size_t>(count))]() mutable {
            cv::split(from, planes.data());
            if (count == 3)
                cv::addWeighted(planes[0], 0.5, planes[1], 0.5, 0, planes[0]);
            const double share = out.gain / count;
            cv::addWeighted(planes[0], out.gain - share, planes.back(), share, out.bias, to);
        };
    });
}

// The mean of all the pixels of an image, for each of up to four channels.
Calls mean_colour(ImageView view)
{
    const int channels = view.take_channels();
    const auto pixels = view.take(channels * view.width, 0);
    const Axis rows = take_reduced(view).value_or(Axis{});
    if (!pixels || channels > 4 || pixels->extent * rows.extent < 4096)
        return {};
    const Requantization out(view.pipeline);
    return view.at_corners([&](Corner at) {
        const Mat from = mat(view, rows.extent, pixels->extent, channels, at.src, rows.src);
        const Mat to = mat(view, 1, channels, 1, at.dst, 0);
        return [=] {
            cv::Scalar means = cv::mean(from);
            Mat(1, channels, CV_64F, means.val).convertTo(to, to.type(), out.gain, out.bias);
        };
    });
}

// The means of a matrix's rows, or of its columns.
Calls reduce(ImageView view)
{
    const auto reduced = take_reduced(view);
    if (!reduced)
        return {};
    const int width = view.width;
    const bool of_rows = reduced->src == width;
    const Axis kept =
        view.take_if([=](Axis axis) {
                return axis.dst == width && (of_rows ? axis.src > 0 : axis.src == width);
            })
            .value_or(Axis{});
    const Axis rows = of_rows ? kept : *reduced, columns = of_rows ? *reduced : kept;
    const Requantization out(view.pipeline);
    return view.at_corners([&](Corner at) -> Call {
        const Mat from = mat(view, rows.extent, columns.extent, 1, at.src, rows.src);
        const Mat to =
            mat(view, 1, kept.extent, 1, at.dst, 0).reshape(1, of_rows ? kept.extent : 1);
        if (!view.pipeline.quantized())
            return [=] { cv::reduce(from, to, of_rows, cv::REDUCE_AVG); };
        return [=, sums = Mat()]() mutable {
            cv::reduce(from, sums, of_rows, cv::REDUCE_SUM, CV_32S);
            sums.convertTo(to, to.type(), out.gain / reduced->extent, out.bias);
        };
    });
}

} // namespace

Calls opencv(const Pipeline &pipeline)
{
    const ImageView view(pipeline);
    return view.is_mean() ? first_form(view, {blend_channels, mean_colour, reduce})
                          : first_form(view, {convert_colour, split, merge, mirror, transpose,
                                              subsample, copy});
}

Calls opencv_convert(const Plane &plane)
{
    const std::map<ac_type, int> depths{
        {AC_TYPE_U8, CV_8U},   {AC_TYPE_I8, CV_8S},   {AC_TYPE_U16, CV_16U}, {AC_TYPE_I16, CV_16S},
        {AC_TYPE_I32, CV_32S}, {AC_TYPE_F16, CV_16F}, {AC_TYPE_F32, CV_32F}, {AC_TYPE_F64, CV_64F}};
    const Mat from(1, static_cast<int>(plane.count), supported(depths, plane.from), plane.input);
    const Mat to(1, static_cast<int>(plane.count), supported(depths, plane.to), plane.output);
    const double gain = plane.terms.scale,
                 bias = plane.terms.zero_point - plane.terms.offset * gain;
    return {[=] { from.convertTo(to, to.type(), gain, bias); }};
}
