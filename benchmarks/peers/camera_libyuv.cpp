// libyuv on YUV frames. Its only wide filter is a box of whole pixels, which is the area at a whole
// ratio. At any other the harness finds that it did other work.
#include "peers/camera.h"
#include "peers/mats.h"

#include <libyuv.h>
#include <libyuv/scale_rgb.h>
#include <libyuv/scale_uv.h>

namespace
{

using namespace libyuv;
using cv::Mat;

int pitch(const Mat &image)
{
    return static_cast<int>(image.step);
}

template <auto function> void scale(const Mat &from, const Mat &to, FilterMode mode)
{
    function(from.data, pitch(from), from.cols, from.rows, to.data, pitch(to), to.cols, to.rows,
             mode);
}

Calls filter(const Filtering &f)
{
    const std::map<int64_t, void (*)(const Mat &, const Mat &, FilterMode)> by_channels{
        {1, scale<ScalePlane>}, {2, scale<UVScale>}, {3, scale<RGBScale>}, {4, scale<ARGBScale>}};
    const std::map<ac_interpolation, FilterMode> modes{{AC_INTERPOLATION_BILINEAR, kFilterBilinear},
                                                       {AC_INTERPOLATION_AREA, kFilterBox}};
    require(f.input.type == AC_TYPE_U8 && !f.desc.antialias);
    return each_plane(f.input.dims[0], stacked(f.input, f.input.dims),
                      stacked(f.output, f.output.dims),
                      [call = supported(by_channels, f.input.dims[3]),
                       mode = supported(modes, f.desc.interpolation)](
                          const Mat &from, const Mat &to) { call(from, to, mode); });
}

// Its "RGB24" is B, G, R in memory. These give R, G, B, if U and V change places too.
const YuvConstants *swapped_constants(const ac_yuv_desc &desc)
{
    const YuvConstants *const constants[][2] = {{&kYvuI601Constants, &kYvuJPEGConstants},
                                                {&kYvuH709Constants, &kYvuF709Constants},
                                                {&kYvu2020Constants, &kYvuV2020Constants}};
    return constants[desc.matrix][desc.full_range];
}

Mat turned(const Mat &plane, Calls &calls)
{
    Mat to(plane.cols, plane.rows, CV_8U);
    calls.emplace_back([=] {
        RotatePlane(plane.data, pitch(plane), to.data, pitch(to), plane.cols, plane.rows,
                    kRotate90);
    });
    return to;
}

// Gives the two channels as planes.
std::pair<Mat, Mat> split(const Mat &both, bool turns, Calls &calls)
{
    const cv::Size size = turns ? cv::Size(both.rows, both.cols) : both.size();
    const Mat a(size, CV_8U), b(size, CV_8U);
    calls.emplace_back([=] {
        SplitRotateUV(both.data, pitch(both), a.data, pitch(a), b.data, pitch(b), both.cols,
                      both.rows, turns ? kRotate90 : kRotate0);
    });
    return {a, b};
}

// It turns the planes, which are fewer bytes than the result.
Calls convert(const Frame &frame)
{
    const YuvConstants *const constants = swapped_constants(frame.desc);
    const Mat rgb = stacked(frame.output, frame.output.dims);
    Mat y = stacked(frame.y, frame.y.dims), u = stacked(frame.u, frame.u.dims),
        v = stacked(frame.v, frame.v.dims);
    const bool starts_with_u = u.data < v.data;
    const Mat both = starts_with_u ? u : v;
    if (frame.is_interleaved() && frame.is_subsampled() && !frame.turns)
        return {[=, call = starts_with_u ? NV21ToRGB24Matrix : NV12ToRGB24Matrix] {
            call(y.data, pitch(y), both.data, pitch(both), rgb.data, pitch(rgb), constants, y.cols,
                 y.rows);
        }};

    Calls calls;
    if (frame.turns)
        y = turned(y, calls);
    if (frame.is_interleaved())
        (starts_with_u ? std::tie(u, v) : std::tie(v, u)) = split(both, frame.turns, calls);
    else if (frame.turns)
        u = turned(u, calls), v = turned(v, calls);
    calls.emplace_back([=, call = frame.is_subsampled() ? I420ToRGB24Matrix : I444ToRGB24Matrix] {
        call(y.data, pitch(y), v.data, pitch(v), u.data, pitch(u), rgb.data, pitch(rgb), constants,
             y.cols, y.rows);
    });
    return calls;
}

} // namespace

const ImageLibrary libyuv_images{filter, convert};
