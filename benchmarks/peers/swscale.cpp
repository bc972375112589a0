// FFmpeg's swscale, on grey images. It always widens a kernel that shrinks.
#include "peers/camera.h"
#include "peers/mats.h"

extern "C" {
#include <libswscale/swscale.h>
}

namespace
{

using cv::Mat;

Call scale(const ac_resize_desc &desc, const Mat &from, const Mat &to)
{
    const std::map<ac_interpolation, int> flags{{AC_INTERPOLATION_BILINEAR, SWS_BILINEAR},
                                                {AC_INTERPOLATION_CUBIC, SWS_BICUBIC},
                                                {AC_INTERPOLATION_AREA, SWS_AREA}};
    // Mitchell and Netravali's B and C, of which Keys' kernel has 0 and -a.
    const double cubic[] = {0, desc.cubic_a != 0 ? -desc.cubic_a : desc.antialias ? 0.5 : 0.75};
    const std::shared_ptr<SwsContext> context(
        sws_getContext(from.cols, from.rows, AV_PIX_FMT_GRAY8, to.cols, to.rows, AV_PIX_FMT_GRAY8,
                       supported(flags, desc.interpolation), nullptr, nullptr, cubic),
        sws_freeContext);
    require(context != nullptr);
    return [=] {
        uint8_t *const sources[4] = {from.data}, *const targets[4] = {to.data};
        const int source_pitches[4] = {from.cols}, target_pitches[4] = {to.cols};
        sws_scale(context.get(), sources, source_pitches, 0, from.rows, targets, target_pitches);
    };
}

Calls filter_planes(const Filtering &f)
{
    require(f.input.type == AC_TYPE_U8 && f.input.dims[3] == 1 && !f.aliases());
    Calls calls;
    for (int64_t i = 0; i < f.input.dims[0]; i++)
        calls.push_back(scale(f.desc, image_at(f.input, i), image_at(f.output, i)));
    return calls;
}

// A plane for each channel of one image.
Operand planes_for(const Operand &image, Calls &owner, std::vector<Mat> &mats)
{
    const auto memory = allocate(static_cast<size_t>(product(image.dims)));
    owner.emplace_back([memory] {});
    const Operand planes{
        image.type, {image.dims[3], image.dims[1], image.dims[2], 1}, memory.get()};
    for (int64_t i = 0; i < planes.dims[0]; i++)
        mats.push_back(image_at(planes, i));
    return planes;
}

Calls filter_pixels(const Filtering &f)
{
    require(f.input.dims[0] == 1 && f.input.dims[3] > 1);
    Calls calls;
    std::vector<Mat> before, after;
    Filtering apart = f;
    apart.input = planes_for(f.input, calls, before);
    apart.output = planes_for(f.output, calls, after);
    calls.emplace_back(
        [before, from = image_at(f.input, 0)]() mutable { cv::split(from, before.data()); });
    for (const Call &call : filter_planes(apart))
        calls.push_back(call);
    calls.emplace_back(
        [after, to = image_at(f.output, 0)] { cv::merge(after.data(), after.size(), to); });
    return calls;
}

} // namespace

const ImageLibrary swscale_images{filter_planes};
const ImageLibrary swscale_opencv_images{filter_pixels};
