// OpenCV's arithmetic on f32. Its lowest layer takes row pitches, and a pitch of 0 repeats a row.
#include "peers/formula.h"
#include "peers/mats.h"

#include <opencv2/core/hal/hal.hpp>

#include <cmath>

namespace
{

using cv::Mat;

constexpr size_t width = sizeof(float);

// Throws Unsupported unless the first `count` nodes read only f32.
void require_floats(const Formula &f, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (const Value &in : f[i].in)
            require(in.type == AC_TYPE_F32);
}

Mat rows_of(const Value &value, int64_t rows)
{
    return mat(value, rows, value.count() / rows, 1);
}

// How many times in[1] fits into in[0], if it is repeated only along the outer axes.
int64_t repeats_of_operand(const Node &node)
{
    Dims dims = node.in[1].dims;
    while (!dims.empty() && dims.front() == 1)
        dims.erase(dims.begin());
    require(node.in[0].dims == node.out.dims && !dims.empty() &&
            std::equal(dims.rbegin(), dims.rend(), node.out.dims.rbegin()));
    return node.out.count() / product(dims);
}

// Whether in[1] is repeated only along the inner axes.
bool has_operand_per_plane(const Node &node)
{
    Dims dims = node.in[1].dims;
    dims.insert(dims.begin(), node.out.dims.size() - dims.size(), 1);
    while (!dims.empty() && dims.back() == 1)
        dims.pop_back();
    return node.in[0].dims == node.out.dims && product(dims) < node.out.count() &&
           std::equal(dims.begin(), dims.end(), node.out.dims.begin());
}

Match one_binary(Formula &f)
{
    require(f[0].desc.type == AC_LAYER_BINARY);
    require_floats(f, 1);
    const std::map<ac_binary_function, decltype(&cv::hal::add32f)> functions{
        {AC_BINARY_ADD, cv::hal::add32f},     {AC_BINARY_SUB, cv::hal::sub32f},
        {AC_BINARY_MUL, cv::hal::mul32f},     {AC_BINARY_DIV, cv::hal::div32f},
        {AC_BINARY_MAXIMUM, cv::hal::max32f}, {AC_BINARY_MINIMUM, cv::hal::min32f}};
    const auto function = supported(functions, f[0].desc.binary.function);
    const auto rows = static_cast<int>(repeats_of_operand(f[0]));
    const auto columns = static_cast<int>(f[0].in[1].count());
    return {1, {[=, a = f[0].in[0].floats(), b = f[0].in[1].floats(), out = f[0].out.floats()] {
                const size_t pitch = static_cast<size_t>(columns) * width;
                double scale = 1;
                function(a, pitch, b, 0, out, pitch, columns, rows, &scale);
            }}};
}

Match one_unary(Formula &f)
{
    require(f[0].desc.type == AC_LAYER_UNARY);
    require_floats(f, 1);
    const std::map<ac_unary_function, void (*)(const float *, float *, int)> functions{
        {AC_UNARY_EXP, cv::hal::exp32f},
        {AC_UNARY_LOG, cv::hal::log32f},
        {AC_UNARY_SQRT, cv::hal::sqrt32f},
        {AC_UNARY_RSQRT, cv::hal::invSqrt32f}};
    return {1,
            {[function = supported(functions, f[0].desc.unary.function), in = f[0].in[0].floats(),
              out = f[0].out.floats(),
              count = static_cast<int>(f[0].out.count())] { function(in, out, count); }}};
}

// A weight and perhaps a bias for each plane.
Match scale_planes(Formula &f)
{
    require(f[0].is(AC_BINARY_MUL) && has_operand_per_plane(f[0]));
    const Value &weights = f[0].in[1];
    const bool has_bias = f.continues_with(1, AC_BINARY_ADD) && f[1].in[1].dims == weights.dims;
    require_floats(f, 1U + has_bias);
    const Value biases = has_bias ? f[1].in[1] : f.filled(AC_TYPE_F32, weights.dims, 0);
    const Mat in = rows_of(f[0].in[0], weights.count()), out = rows_of(f[has_bias].out, in.rows);
    Calls calls;
    for (int i = 0; i < in.rows; i++)
        calls.emplace_back(
            [from = in.row(i), to = out.row(i), weight = weights.floats() + i,
             bias = biases.floats() + i] { from.convertTo(to, CV_32F, *weight, *bias); });
    return {1U + has_bias, calls};
}

Match scale_and_add(Formula &f)
{
    require(f[0].is(AC_BINARY_MUL) && f[0].has_number && f.continues_with(1, AC_BINARY_ADD));
    require_floats(f, 2);
    const int64_t repeats = repeats_of_operand(f[1]);
    const Mat added = rows_of(f[1].in[1], 1);
    const float scale = *f[0].in[1].floats();
    return {2, each_plane(
                   repeats, rows_of(f[0].in[0], repeats), rows_of(f[1].out, repeats),
                   [=](const Mat &from, const Mat &to) { cv::scaleAdd(from, scale, added, to); })};
}

// A bias for each column, and then the columns are split into heads.
Match add_by_head(Formula &f)
{
    require(f[0].is(AC_BINARY_ADD) && f[0].has_operand_per_column() && f[1].continues &&
            f[1].desc.type == AC_LAYER_TRANSPOSE && f[1].pass.axes == Dims{1, 0, 2});
    require_floats(f, 1);
    const auto tokens = static_cast<size_t>(f[1].pass.in[0]),
               heads = static_cast<size_t>(f[1].pass.in[1]),
               length = static_cast<size_t>(f[1].pass.in[2]);
    require(static_cast<size_t>(f[0].in[1].count()) == heads * length);
    return {2, {[=, in = f[0].in[0].floats(), bias = f[0].in[1].floats(), out = f[1].out.floats()] {
                for (size_t head = 0; head < heads; head++)
                    cv::hal::add32f(in + head * length, heads * length * width,
                                    bias + head * length, 0, out + head * tokens * length,
                                    length * width, static_cast<int>(length),
                                    static_cast<int>(tokens), nullptr);
            }}};
}

// Merging a plane with itself doubles its columns. The sum then takes each row twice.
Match double_and_add(Formula &f)
{
    require(f[0].desc.type == AC_LAYER_TILE && f[0].desc.tile.each_element &&
            f.continues_with(1, AC_BINARY_ADD) && f[1].in[1].dims == f[0].out.dims);
    require_floats(f, 2);
    const Value &small = f[0].in[0];
    const size_t rank = small.dims.size();
    require(rank >= 2 && f[0].out.count() == 4 * small.count() &&
            f[0].desc.tile.repeats[rank - 1] == 2 && f[0].desc.tile.repeats[rank - 2] == 2);
    const Value wide = f.spare(AC_TYPE_F32, {small.count(), 2});
    const auto columns = static_cast<int>(f[0].out.dims.back());
    const auto rows = static_cast<int>(wide.count() / columns);
    return {
        2,
        {[=, twice = std::vector<Mat>(2, rows_of(small, 1)), to = mat(wide, 1, small.count(), 2),
          large = f[1].in[1].floats(), out = f[1].out.floats()] {
            const size_t pitch = static_cast<size_t>(columns) * width;
            cv::merge(twice.data(), 2, to);
            for (const int odd : {0, columns})
                cv::hal::add32f(wide.floats(), pitch, large + odd, 2 * pitch, out + odd, 2 * pitch,
                                columns, rows, nullptr);
        }}};
}

Match mean_squared_error(Formula &f)
{
    require(f[0].is(AC_BINARY_SUB) && f.continues_with(1, AC_UNARY_SQUARE) && f[2].continues &&
            f[2].desc.type == AC_LAYER_MEAN && f[0].in[0].dims == f[0].in[1].dims);
    require_floats(f, 1);
    const Dims dims = f[2].split_at_axes(f[2].in[0]);
    require(dims[2] == 1);
    return {3,
            {[rows = dims[0], length = static_cast<int>(dims[1]), a = f[0].in[0].floats(),
              b = f[0].in[1].floats(), out = f[2].out.floats()] {
                for (int64_t r = 0; r < rows; r++)
                    out[r] = cv::hal::normL2Sqr_(a + r * length, b + r * length, length) /
                             static_cast<float>(length);
            }}};
}

// It sums a row's squares in one pass, as the distance from zeros.
Calls find_factors(Formula &f, const Value &x, float eps, const Value &factors)
{
    require(x.type == AC_TYPE_F32 && x.dims.size() == 2);
    return {[eps, rows = x.dims[0], length = static_cast<int>(x.dims[1]), in = x.floats(),
             zeros = f.filled(x.type, {x.dims[1]}, 0).floats(), out = factors.floats()] {
        for (int64_t r = 0; r < rows; r++) {
            const float squares = cv::hal::normL2Sqr_(in + r * length, zeros, length);
            out[r] = 1 / std::sqrt(squares / static_cast<float>(length) + eps);
        }
    }};
}

Match norm(Formula &f)
{
    return xnnpack_norm_with(f, find_factors);
}

Match scale_planes_in_chain(Formula &f)
{
    require(f[0].continues);
    return scale_planes(f);
}

} // namespace

const Rules opencv_rules{mean_squared_error, double_and_add, add_by_head, scale_and_add,
                         scale_planes,       one_binary,     one_unary,   by_pipeline<opencv>};
const Rules opencv_rules_for_a_mix{scale_and_add, scale_planes_in_chain, norm};
