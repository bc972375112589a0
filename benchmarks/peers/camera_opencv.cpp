// OpenCV on YUV frames, wide filters and warps. It has no antialiased filter but the area.
#include "peers/camera.h"
#include "peers/mats.h"

#include <opencv2/imgproc.hpp>

#include <cmath>

namespace
{

using cv::Mat;

int flag_of(ac_interpolation interpolation)
{
    const std::map<ac_interpolation, int> flags{{AC_INTERPOLATION_NEAREST, cv::INTER_NEAREST},
                                                {AC_INTERPOLATION_BILINEAR, cv::INTER_LINEAR},
                                                {AC_INTERPOLATION_AREA, cv::INTER_AREA},
                                                {AC_INTERPOLATION_CUBIC, cv::INTER_CUBIC}};
    return supported(flags, interpolation);
}

Calls each_image(const Operand &input, const Operand &output,
                 const std::function<void(const Mat &, const Mat &)> &call)
{
    require(input.type == AC_TYPE_U8 || input.type == AC_TYPE_F32);
    return each_plane(input.dims[0], stacked(input, input.dims), stacked(output, output.dims),
                      call);
}

Calls filter(const Filtering &f)
{
    require(!f.desc.antialias);
    return each_image(f.input, f.output,
                      [flag = flag_of(f.desc.interpolation)](const Mat &from, const Mat &to) {
                          cv::resize(from, to, to.size(), 0, 0, flag);
                      });
}

// Its I420 is one block, into which the planes are copied beforehand, at no cost.
Call convert_planes(const Mat &y, const Mat &u, const Mat &v, const Mat &rgb)
{
    Mat block;
    cv::hconcat(std::vector<Mat>{y.reshape(1, 1), u.reshape(1, 1), v.reshape(1, 1)}, block);
    return [=, frame = block.reshape(1, y.rows * 3 / 2)] {
        cv::cvtColor(frame, rgb, cv::COLOR_YUV2RGB_I420);
    };
}

Calls convert(const Frame &frame)
{
    const Mat y = stacked(frame.y, frame.y.dims), u = stacked(frame.u, frame.u.dims),
              v = stacked(frame.v, frame.v.dims), output = stacked(frame.output, frame.output.dims);
    require(frame.is_subsampled() && y.rows % 2 == 0 && y.cols % 2 == 0 &&
            frame.desc.matrix == AC_YUV_BT601 && !frame.desc.full_range);
    const Mat rgb = frame.turns ? Mat(y.size(), CV_8UC3) : output;
    Calls calls;
    if (!frame.is_interleaved())
        calls.push_back(convert_planes(y, u, v, rgb));
    else if (u.data < v.data)
        calls.emplace_back([=] { cv::cvtColorTwoPlane(y, u, rgb, cv::COLOR_YUV2RGB_NV12); });
    else
        calls.emplace_back([=] { cv::cvtColorTwoPlane(y, v, rgb, cv::COLOR_YUV2RGB_NV21); });
    if (frame.turns)
        calls.emplace_back([=] { cv::rotate(rgb, output, cv::ROTATE_90_CLOCKWISE); });
    return calls;
}

Calls warp(const Warping &w)
{
    const cv::Matx23d matrix = cv::Matx23f(&w.desc.matrix.at[0][0]);
    const int flags = flag_of(w.desc.interpolation) | cv::WARP_INVERSE_MAP;
    const int border = w.desc.repeats_edge ? cv::BORDER_REPLICATE : cv::BORDER_CONSTANT;
    const cv::Scalar value = cv::Scalar::all(w.desc.value);
    return each_image(w.input, w.output, [=](const Mat &from, const Mat &to) {
        cv::warpAffine(from, to, matrix, to.size(), flags, border, value);
    });
}

} // namespace

const ImageLibrary opencv_images{filter, convert, warp};

Calls opencv_convert_roughly(const Plane &plane)
{
    const auto is_near = [terms = plane.terms](double x) {
        return std::abs((x - terms.offset) * terms.scale + terms.zero_point - (x - 128)) <= 1.5;
    };
    if (plane.from != AC_TYPE_U8 || plane.to != AC_TYPE_I8 || !is_near(0) || !is_near(255))
        return opencv_convert(plane);
    const int count = static_cast<int>(plane.count);
    const Mat from(1, count, CV_8U, plane.input), to(1, count, CV_8U, plane.output);
    return {[=, top_bits = Mat(1, count, CV_8U, cv::Scalar(128))] {
        cv::bitwise_xor(from, top_bits, to);
    }};
}
