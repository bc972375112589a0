// Reductions and linear resizes by the two image libraries.
#include "peers/mats.h"

#include <libyuv.h>
#include <libyuv/scale_rgb.h>
#include <opencv2/imgproc.hpp>

namespace
{

using cv::Mat;

// From this length on, a call for each row beats one for the matrix.
constexpr int64_t long_row = 256;

// Its calls for a whole image are on vectors, while cv::reduce along rows is not.
double of_row(ac_reduction kind, const Mat &row)
{
    double value = 0;
    int place[2] = {};
    cv::Scalar mean, deviation;
    switch (kind) {
    case AC_REDUCE_SUM: return cv::sum(row)[0];
    case AC_REDUCE_SUM_OF_SQUARES: return row.dot(row);
    case AC_REDUCE_MEAN_OF_SQUARES: return row.dot(row) / row.cols;
    case AC_REDUCE_VARIANCE: cv::meanStdDev(row, mean, deviation); return deviation.dot(deviation);
    case AC_REDUCE_MIN: cv::minMaxIdx(row, &value); return value;
    case AC_REDUCE_MAX: cv::minMaxIdx(row, nullptr, &value); return value;
    case AC_REDUCE_ARGMIN: cv::minMaxIdx(row, nullptr, nullptr, place); return place[1];
    case AC_REDUCE_ARGMAX: cv::minMaxIdx(row, nullptr, nullptr, nullptr, place); return place[1];
    default: throw Unsupported();
    }
}

Call by_rows(ac_reduction kind, const Mat &from, const Mat &to)
{
    std::vector<Mat> rows;
    for (int i = 0; i < from.rows; i++)
        rows.push_back(from.row(i));
    return [=, results = cv::Mat1d(from.rows, 1)]() mutable {
        for (size_t i = 0; i < rows.size(); i++)
            results(static_cast<int>(i)) = of_row(kind, rows[i]);
        results.convertTo(to, to.type());
    };
}

void reduce_matrix(ac_reduction kind, int axis, const Mat &from, const Mat &to)
{
    switch (kind) {
    case AC_REDUCE_SUM: cv::reduce(from, to, axis, cv::REDUCE_SUM, to.type()); break;
    case AC_REDUCE_SUM_OF_SQUARES: cv::reduce(from, to, axis, cv::REDUCE_SUM2, to.type()); break;
    case AC_REDUCE_MIN: cv::reduce(from, to, axis, cv::REDUCE_MIN); break;
    case AC_REDUCE_MAX: cv::reduce(from, to, axis, cv::REDUCE_MAX); break;
    case AC_REDUCE_ARGMIN: cv::reduceArgMin(from, to, axis); break;
    case AC_REDUCE_ARGMAX: cv::reduceArgMax(from, to, axis); break;
    default: throw Unsupported();
    }
}

template <auto function> void scale(const Mat &from, const Mat &to)
{
    function(from.data, static_cast<int>(from.step), from.cols, from.rows, to.data,
             static_cast<int>(to.step), to.cols, to.rows, libyuv::kFilterBilinear);
}

Calls each_image(const Resizing &resizing, void (*call)(const Mat &, const Mat &))
{
    return each_plane(resizing.input.dims[0], stacked(resizing.input, resizing.input.dims),
                      stacked(resizing.output, resizing.output.dims), call);
}

} // namespace

Calls opencv_reduce(const Reduction &r)
{
    if (r.input.type == AC_TYPE_F16)
        throw Unsupported();
    const bool of_rows = r.inner() == 1;
    const Mat from = of_rows ? mat(r.input, r.outer(), r.length(), 1)
                             : mat(r.input, r.outer() * r.length(), r.inner(), 1);
    const Mat to = mat(r.output, r.outer(), r.inner(), 1);
    const bool has_matrix_call =
        r.kind != AC_REDUCE_MEAN_OF_SQUARES && r.kind != AC_REDUCE_VARIANCE;
    if (of_rows && (r.length() >= long_row || !has_matrix_call))
        return {by_rows(r.kind, from, to)};
    return each_plane(of_rows ? 1 : r.outer(), from, to, [=](const Mat &plane, const Mat &line) {
        reduce_matrix(r.kind, of_rows, plane, line);
    });
}

Calls opencv_resize(const Resizing &resizing)
{
    if (resizing.input.type == AC_TYPE_F16)
        throw Unsupported();
    return each_image(resizing, [](const Mat &from, const Mat &to) {
        cv::resize(from, to, to.size(), 0, 0, cv::INTER_LINEAR);
    });
}

Calls yuv_resize(const Resizing &resizing)
{
    const std::map<int64_t, void (*)(const Mat &, const Mat &)> by_channels{
        {1, scale<libyuv::ScalePlane>},
        {2, scale<libyuv::UVScale>},
        {3, scale<libyuv::RGBScale>},
        {4, scale<libyuv::ARGBScale>}};
    if (resizing.input.type != AC_TYPE_U8)
        throw Unsupported();
    return each_image(resizing, supported(by_channels, resizing.input.dims[3]));
}
