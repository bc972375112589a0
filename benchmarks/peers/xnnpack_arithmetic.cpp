// XNNPACK's arithmetic and softmax, and norms that are made of them.
#include "peers/formula.h"
#include "peers/xnnpack_operator.h"

#include <algorithm>
#include <cmath>

namespace
{

using namespace xnn;

xnn_quantization_params quantization_of(const Value &value)
{
    return {value.quantization.zero_point, value.quantization.scale};
}

Call unary(xnn_unary_operator kind, const Value &in, const Value &out,
           const xnn_unary_params *parameters = nullptr)
{
    const auto op = std::make_shared<Operator>();
    const xnn_quantization_params from = quantization_of(in), to = quantization_of(out);
    const auto count = static_cast<size_t>(in.count());
    xnn_operator_t handle = create(*op, xnn_create_unary_elementwise_nc, kind, datatype_of(in.type),
                                   datatype_of(out.type), parameters, &from, &to);
    check(xnn_reshape_unary_elementwise_nc(handle, 1, count, count, count, nullptr));
    check(xnn_setup_unary_elementwise_nc(handle, in.data, out.data));
    return call_of(op);
}

Call binary(xnn_binary_operator kind, const Value &a, const Value &b, const Value &out)
{
    const auto op = std::make_shared<Operator>();
    const xnn_quantization_params q[] = {quantization_of(a), quantization_of(b),
                                         quantization_of(out)};
    xnn_operator_t handle = create(*op, xnn_create_binary_elementwise_nd, kind, datatype_of(a.type),
                                   &q[0], &q[1], &q[2]);
    check(xnn_reshape_binary_elementwise_nd(handle, a.dims.size(), sizes(a.dims).data(),
                                            b.dims.size(), sizes(b.dims).data(), nullptr));
    check(xnn_setup_binary_elementwise_nd(handle, a.data, b.data, out.data));
    return call_of(op);
}

// Along axis 1.
Calls mean(const Value &in, const Value &out)
{
    const Pass pass{AC_LAYER_MEAN, in.dims, out.dims, {1}, {}, {}, nullptr, nullptr};
    return xnnpack(pipeline_of(in.type, {pass}, in.data, out.data));
}

Calls swap_last_axes(const Value &in, const Value &out)
{
    const Pass pass{AC_LAYER_TRANSPOSE, in.dims, out.dims, {0, 2, 1}, {}, {}, nullptr, nullptr};
    return xnnpack(pipeline_of(in.type, {pass}, in.data, out.data));
}

xnn_binary_operator binary_kind(const Node &node)
{
    require(node.desc.type == AC_LAYER_BINARY);
    const std::map<ac_binary_function, xnn_binary_operator> kinds{
        {AC_BINARY_ADD, xnn_binary_add},         {AC_BINARY_SUB, xnn_binary_subtract},
        {AC_BINARY_MUL, xnn_binary_multiply},    {AC_BINARY_DIV, xnn_binary_divide},
        {AC_BINARY_MAXIMUM, xnn_binary_maximum}, {AC_BINARY_MINIMUM, xnn_binary_minimum}};
    return supported(kinds, node.desc.binary.function);
}

struct Clamp {
    size_t nodes = 0;
    float min = -INFINITY, max = INFINITY;
};

Clamp clamp_of(const Node &node)
{
    if (node.is(AC_UNARY_CLIP))
        return {1, node.desc.unary.min, node.desc.unary.max};
    return node.is(AC_UNARY_RELU) ? Clamp{1, 0, INFINITY} : Clamp{};
}

Clamp clamp_at(const Formula &f, size_t index)
{
    return index < f.size() && f[index].continues ? clamp_of(f[index]) : Clamp{};
}

Match one_unary(Formula &f)
{
    const Node &node = f[0];
    require(node.desc.type == AC_LAYER_UNARY);
    const std::map<ac_unary_function, xnn_unary_operator> kinds{
        {AC_UNARY_NEG, xnn_unary_negate},
        {AC_UNARY_ABS, xnn_unary_abs},
        {AC_UNARY_SQUARE, xnn_unary_square},
        {AC_UNARY_SQRT, xnn_unary_square_root},
        {AC_UNARY_RELU, xnn_unary_clamp},
        {AC_UNARY_LEAKY_RELU, xnn_unary_leaky_relu},
        {AC_UNARY_CLIP, xnn_unary_clamp},
        {AC_UNARY_FLOOR, xnn_unary_floor},
        {AC_UNARY_CEIL, xnn_unary_ceiling},
        {AC_UNARY_ROUND, xnn_unary_bankers_rounding},
        {AC_UNARY_EXP, xnn_unary_exp},
        {AC_UNARY_LOG, xnn_unary_log},
        {AC_UNARY_TANH, xnn_unary_tanh},
        {AC_UNARY_SIGMOID, xnn_unary_sigmoid},
        {AC_UNARY_RSQRT, xnn_unary_reciprocal_square_root},
        {AC_UNARY_GELU, xnn_unary_gelu},
        {AC_UNARY_HARDSWISH, xnn_unary_hardswish}};
    xnn_unary_params parameters{};
    if (node.is(AC_UNARY_LEAKY_RELU))
        parameters.leaky_relu.negative_slope = node.desc.unary.alpha;
    else
        parameters.clamp = {clamp_of(node).min, clamp_of(node).max};
    return {1,
            {unary(supported(kinds, node.desc.unary.function), node.in[0], node.out, &parameters)}};
}

Match one_binary(Formula &f)
{
    const xnn_binary_operator kind = binary_kind(f[0]);
    return {1, {binary(kind, f[0].in[0], f[0].in[1], f[0].out)}};
}

Match silu(Formula &f)
{
    const Value &x = f[0].in[0], &out = f[0].out;
    require(f[0].is(AC_UNARY_SILU) && !is_byte(x.type));
    const Value shares = x.data == out.data ? f.spare(x.type, x.dims) : out;
    return {1, {unary(xnn_unary_sigmoid, x, shares), binary(xnn_binary_multiply, shares, x, out)}};
}

Match squared_difference(Formula &f)
{
    require(f[0].is(AC_BINARY_SUB) && f.continues_with(1, AC_UNARY_SQUARE));
    return {2, {binary(xnn_binary_squared_difference, f[0].in[0], f[0].in[1], f[1].out)}};
}

// Only a subgraph can ask for a clamp with a binary operator.
Match clamped_binary(Formula &f)
{
    const xnn_binary_operator kind = binary_kind(f[0]);
    const Clamp clamp = clamp_at(f, 1);
    require(clamp.nodes > 0 && !is_byte(f[0].out.type));
    xnn_subgraph_t graph = nullptr;
    check(xnn_create_subgraph(3, 0, &graph));
    const std::shared_ptr<xnn_subgraph> owned_graph(graph, xnn_delete_subgraph);
    std::vector<xnn_external_value> values;
    for (const Value &value : {f[0].in[0], f[0].in[1], f[1].out}) {
        auto id = static_cast<uint32_t>(values.size());
        check(xnn_define_tensor_value(
            graph, datatype_of(value.type), value.dims.size(), sizes(value.dims).data(), nullptr,
            id, id < 2 ? XNN_VALUE_FLAG_EXTERNAL_INPUT : XNN_VALUE_FLAG_EXTERNAL_OUTPUT, &id));
        values.push_back({id, value.data});
    }
    const xnn_binary_params bounds{clamp.min, clamp.max};
    check(xnn_define_binary(graph, kind, &bounds, 0, 1, 2, 0));
    xnn_runtime_t runtime = nullptr;
    check(xnn_create_runtime_v2(graph, nullptr, 0, &runtime));
    const std::shared_ptr<xnn_runtime> owned(runtime, xnn_delete_runtime);
    check(xnn_setup_runtime(runtime, values.size(), values.data()));
    return {2, {[owned] { xnn_invoke_runtime(owned.get()); }}};
}

// A weight, a bias and a clamp are one pass as a 1x1 depthwise convolution, packed beforehand.
Match depthwise(Formula &f)
{
    require(f[0].is(AC_BINARY_MUL) && f.continues_with(1, AC_BINARY_ADD) &&
            f[0].has_operand_per_column() && f[1].has_operand_per_column());
    const Clamp clamp = clamp_at(f, 2);
    const Value &in = f[0].in[0], &out = f[1 + clamp.nodes].out;
    const auto channels = static_cast<size_t>(in.dims.back());
    const auto op = std::make_shared<Operator>();
    const auto set_up = [&](auto *element, auto make, auto reshape, auto setup) {
        using Pointer = decltype(element);
        xnn_operator_t handle = nullptr;
        check(make(0, 0, 0, 0, 1, 1, 1, 1, 1, 1, static_cast<uint32_t>(channels), 1, 1, channels,
                   channels, static_cast<Pointer>(f[0].in[1].data),
                   static_cast<Pointer>(f[1].in[1].data), clamp.min, clamp.max, 0, nullptr, nullptr,
                   &handle));
        op->handle.reset(handle);
        size_t bytes = 0, alignment = 0, height = 0, width = 0;
        check(reshape(handle, 1, 1, static_cast<size_t>(in.count()) / channels, &bytes, &alignment,
                      &height, &width, nullptr));
        op->workspace = allocate(bytes);
        check(setup(handle, op->workspace.get(), static_cast<Pointer>(in.data),
                    static_cast<Pointer>(out.data)));
    };
    require(in.type == AC_TYPE_F32 || in.type == AC_TYPE_F16);
    if (in.type == AC_TYPE_F32)
        set_up(in.floats(), xnn_create_convolution2d_nhwc_f32, xnn_reshape_convolution2d_nhwc_f32,
               xnn_setup_convolution2d_nhwc_f32);
    else
        set_up(in.data, xnn_create_convolution2d_nhwc_f16, xnn_reshape_convolution2d_nhwc_f16,
               xnn_setup_convolution2d_nhwc_f16);
    return {2 + clamp.nodes, {call_of(op)}};
}

// x * cosines + concat(-second half, first half) * sines, of heads x tokens x channels. It reads
// only the first half of each row of the two tables, which are packed beforehand.
Match rotary(Formula &f)
{
    require(f.size() == 7 && f[1].is(AC_UNARY_NEG) && f[3].desc.type == AC_LAYER_CONCAT &&
            f[4].is(AC_BINARY_MUL) && f[5].is(AC_BINARY_MUL) && f[6].is(AC_BINARY_ADD));
    const Value &x = f[5].in[0], &cosines = f[5].in[1], &sines = f[4].in[1];
    require(x.type == AC_TYPE_F32 && x.dims.size() == 3 && sines.dims == cosines.dims &&
            sines.dims == Dims{x.dims[1], x.dims[2]});
    const Value table = f.spare(x.type, sines.dims);
    const int64_t half = x.dims[2] / 2;
    for (int64_t row = 0; row < table.count(); row += x.dims[2]) {
        std::copy_n(cosines.floats() + row, half, table.floats() + row);
        std::copy_n(sines.floats() + row, half, table.floats() + row + half);
    }
    const auto op = std::make_shared<Operator>();
    const std::vector<size_t> extents = sizes(x.dims);
    xnn_operator_t handle = create(*op, xnn_create_rope_nthc_f32);
    check(xnn_reshape_rope_nthc_f32(handle, extents[0], extents[1], 1, extents[2], nullptr));
    check(xnn_setup_rope_nthc_f32(handle, x.floats(), table.floats(), f[6].out.floats()));
    return {7, {call_of(op)}};
}

Call softmax_of_rows(const Value &in, size_t length, const Value &out)
{
    const auto op = std::make_shared<Operator>();
    const size_t rows = static_cast<size_t>(in.count()) / length;
    if (in.type == AC_TYPE_F16) {
        xnn_operator_t handle = create(*op, xnn_create_softmax_nc_f16);
        check(xnn_reshape_softmax_nc_f16(handle, length, length, length, rows, nullptr));
        check(xnn_setup_softmax_nc_f16(handle, in.data, out.data));
    } else {
        require(in.type == AC_TYPE_F32);
        xnn_operator_t handle = create(*op, xnn_create_softmax_nc_f32);
        check(xnn_reshape_softmax_nc_f32(handle, length, length, length, rows, nullptr));
        check(xnn_setup_softmax_nc_f32(handle, in.floats(), out.floats()));
    }
    return call_of(op);
}

Match softmax(Formula &f)
{
    require(f[0].is(AC_ROWWISE_SOFTMAX));
    const Dims dims = f[0].split_at_axes(f[0].out);
    const Value in = f[0].in[0].reshaped(dims), out = f[0].out.reshaped(dims);
    const auto length = static_cast<size_t>(dims[1]);
    if (dims[2] == 1)
        return {1, {softmax_of_rows(in, length, out)}};
    const Value turned = f.spare(in.type, {dims[0], dims[2], dims[1]});
    return {1, joined({swap_last_axes(in, turned),
                       {softmax_of_rows(turned, length, turned)},
                       swap_last_axes(turned, out)})};
}

Calls find_factors(Formula &f, const Value &x, float eps, const Value &factors)
{
    const Value squares = f.spare(x.type, x.dims);
    return joined({{unary(xnn_unary_square, x, squares)},
                   mean(squares, factors),
                   {binary(xnn_binary_add, factors, f.filled(x.type, {}, eps), factors),
                    unary(xnn_unary_reciprocal_square_root, factors, factors)}});
}

Match norm(Formula &f)
{
    return xnnpack_norm_with(f, find_factors);
}

} // namespace

Match xnnpack_norm_with(Formula &f, FindFactors *find_factors)
{
    const Node &node = f[0];
    require(node.is(AC_ROWWISE_LAYER_NORM) || node.is(AC_ROWWISE_RMS_NORM) ||
            node.is(AC_ROWWISE_L2_NORM));
    Dims dims = node.split_at_axes(node.out);
    if (dims[2] == 1) // A last axis of 1 would keep it from its kernels for rows.
        dims.pop_back();
    const Value out = node.out.reshaped(dims);
    Value x = node.in[0].reshaped(dims);
    const auto length = static_cast<float>(dims[1]);
    dims[1] = 1;
    const Value each_row = f.spare(x.type, dims);

    Calls calls;
    if (node.is(AC_ROWWISE_LAYER_NORM)) {
        calls = joined({mean(x, each_row), {binary(xnn_binary_subtract, x, each_row, out)}});
        x = out;
    }
    calls = joined({calls, find_factors(f, x, node.desc.rowwise.eps, each_row)});
    if (node.is(AC_ROWWISE_L2_NORM))
        calls.push_back(binary(xnn_binary_multiply, each_row,
                               f.filled(x.type, {}, 1 / std::sqrt(length)), each_row));
    calls.push_back(binary(xnn_binary_multiply, x, each_row, out));
    return {1, calls};
}

const Rules xnnpack_rules{rotary, depthwise,           clamped_binary, squared_difference,
                          silu,   one_unary,           one_binary,     softmax,
                          norm,   by_pipeline<xnnpack>};
