// Tensors as OpenCV's matrices, which also describe them to libyuv.
#ifndef BENCH_PEERS_MATS_H
#define BENCH_PEERS_MATS_H

#include "peers/peers.h"

#include <opencv2/core.hpp>

// f16 passes as u16, so it can only be moved.
inline cv::Mat mat(const Operand &tensor, int64_t rows, int64_t columns, int64_t channels)
{
    const std::map<ac_type, int> depths{
        {AC_TYPE_U8, CV_8U},   {AC_TYPE_I8, CV_8S},   {AC_TYPE_I16, CV_16S}, {AC_TYPE_F16, CV_16U},
        {AC_TYPE_I32, CV_32S}, {AC_TYPE_F32, CV_32F}, {AC_TYPE_F64, CV_64F}};
    if (channels > CV_CN_MAX)
        throw Unsupported();
    return {static_cast<int>(rows), static_cast<int>(columns),
            CV_MAKETYPE(supported(depths, tensor.type), static_cast<int>(channels)), tensor.data};
}

// All the planes, one below the other.
inline cv::Mat stacked(const Operand &tensor, const Dims &images)
{
    return mat(tensor, images[0] * images[1], images[2], images[3]);
}

// One of them.
inline cv::Mat image_at(const Operand &images, int64_t plane)
{
    const int rows = static_cast<int>(images.dims[1]), first = static_cast<int>(plane) * rows;
    return stacked(images, images.dims).rowRange(first, first + rows);
}

// A call for each of so many planes, which `from` and `to` hold one below the other.
inline Calls each_plane(int64_t planes, const cv::Mat &from, const cv::Mat &to,
                        const std::function<void(const cv::Mat &, const cv::Mat &)> &call)
{
    const int in = from.rows / static_cast<int>(planes), out = to.rows / static_cast<int>(planes);
    Calls calls;
    for (int i = 0; i < planes; i++)
        calls.emplace_back(
            [call, source = from.rowRange(in * i, in * (i + 1)),
             target = to.rowRange(out * i, out * (i + 1))] { call(source, target); });
    return calls;
}

#endif
