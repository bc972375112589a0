// Arm Compute Library's arithmetic, softmax and norms.
#include "peers/acl_tensors.h"
#include "peers/formula.h"

#include <arm_compute/runtime/NEON/functions/NEActivationLayer.h>
#include <arm_compute/runtime/NEON/functions/NEAddMulAdd.h>
#include <arm_compute/runtime/NEON/functions/NEArithmeticAddition.h>
#include <arm_compute/runtime/NEON/functions/NEArithmeticSubtraction.h>
#include <arm_compute/runtime/NEON/functions/NEElementwiseOperations.h>
#include <arm_compute/runtime/NEON/functions/NEElementwiseUnaryLayer.h>
#include <arm_compute/runtime/NEON/functions/NEL2NormalizeLayer.h>
#include <arm_compute/runtime/NEON/functions/NEMeanStdDevNormalizationLayer.h>
#include <arm_compute/runtime/NEON/functions/NEPixelWiseMultiplication.h>
#include <arm_compute/runtime/NEON/functions/NESoftmaxLayer.h>

namespace
{

using namespace arm_compute;
using namespace acl_tensors;
using Activation = ActivationLayerInfo::ActivationFunction;

template <typename Other> Other imported(Tensors &, const Other &argument)
{
    return argument;
}

Tensor *imported(Tensors &t, const Value &value)
{
    const ac_quantization quantization =
        is_byte(value.type) ? value.quantization : ac_quantization{};
    import(t.others.emplace_back(), value.type, quantization,
           value.dims.empty() ? Dims{1} : value.dims, value.data);
    return &t.others.back();
}

template <typename Other> Other info_of(const Other &argument)
{
    return argument;
}

ITensorInfo *info_of(Tensor *tensor)
{
    return tensor->info();
}

// Configures a function with these arguments, and a tensor in place of each value.
template <typename Function, typename... Arguments> Calls call(const Arguments &...arguments)
{
    const auto t = std::make_shared<Tensors>();
    const auto configure = [&](auto... each) {
        return configured<Function>(Function::validate(info_of(each)...), t, each...);
    };
    return {configure(imported(*t, arguments)...)};
}

Value flat(const Value &value)
{
    return value.reshaped({value.count()});
}

ActivationLayerInfo activation_of(const ac_unary_desc &desc)
{
    const std::map<ac_unary_function, ActivationLayerInfo> kinds{
        {AC_UNARY_ABS, {Activation::ABS}},
        {AC_UNARY_SQUARE, {Activation::SQUARE}},
        {AC_UNARY_SQRT, {Activation::SQRT}},
        {AC_UNARY_RELU, {Activation::RELU}},
        {AC_UNARY_LEAKY_RELU, {Activation::LEAKY_RELU, desc.alpha}},
        {AC_UNARY_CLIP, {Activation::LU_BOUNDED_RELU, desc.max, desc.min}},
        {AC_UNARY_TANH, {Activation::TANH, 1, 1}},
        {AC_UNARY_SIGMOID, {Activation::LOGISTIC}},
        {AC_UNARY_SILU, {Activation::SWISH, 1}},
        {AC_UNARY_GELU, {Activation::GELU}},
        {AC_UNARY_HARDSWISH, {Activation::HARD_SWISH}}};
    return supported(kinds, desc.function);
}

Match one_unary(Formula &f)
{
    require(f[0].desc.type == AC_LAYER_UNARY);
    const Value in = flat(f[0].in[0]), out = flat(f[0].out);
    switch (f[0].desc.unary.function) {
    case AC_UNARY_NEG: return {1, call<NENegLayer>(in, out)};
    case AC_UNARY_EXP: return {1, call<NEExpLayer>(in, out)};
    case AC_UNARY_LOG: return {1, call<NELogLayer>(in, out)};
    case AC_UNARY_RSQRT: return {1, call<NERsqrtLayer>(in, out)};
    default: return {1, call<NEActivationLayer>(in, out, activation_of(f[0].desc.unary))};
    }
}

Match one_binary(Formula &f)
{
    require(f[0].desc.type == AC_LAYER_BINARY);
    Value a = f[0].in[0], b = f[0].in[1], out = f[0].out;
    if (a.count() == out.count() && (b.count() == out.count() || b.count() == 1)) {
        a = flat(a);
        b = flat(b);
        out = flat(out);
    }
    const ConvertPolicy saturate = ConvertPolicy::SATURATE;
    switch (f[0].desc.binary.function) {
    case AC_BINARY_ADD: return {1, call<NEArithmeticAddition>(a, b, out, saturate)};
    case AC_BINARY_SUB: return {1, call<NEArithmeticSubtraction>(a, b, out, saturate)};
    case AC_BINARY_MUL:
        return {1,
                call<NEPixelWiseMultiplication>(a, b, out, 1.F, saturate, RoundingPolicy::TO_ZERO)};
    case AC_BINARY_DIV: return {1, call<NEElementwiseDivision>(a, b, out)};
    case AC_BINARY_MAXIMUM: return {1, call<NEElementwiseMax>(a, b, out)};
    case AC_BINARY_MINIMUM: return {1, call<NEElementwiseMin>(a, b, out)};
    default: throw Unsupported();
    }
}

Match linear(Formula &f)
{
    require(f[0].is(AC_BINARY_MUL) && f.continues_with(1, AC_BINARY_ADD) && f[0].has_number &&
            f[1].has_number && f[0].out.type == AC_TYPE_F32);
    const ActivationLayerInfo line(Activation::LINEAR, *f[0].in[1].floats(), *f[1].in[1].floats());
    return {2, call<NEActivationLayer>(flat(f[0].in[0]), flat(f[1].out), line)};
}

// Its one pass for a weight and a bias first adds a second tensor, here of zeros.
Match weight_and_bias(Formula &f)
{
    require(f[0].is(AC_BINARY_MUL) && f.continues_with(1, AC_BINARY_ADD) &&
            f[0].has_operand_per_column() && f[1].has_operand_per_column());
    const bool has_relu = f.continues_with(2, AC_UNARY_RELU);
    const Value &in = f[0].in[0];
    return {2U + has_relu,
            call<NEAddMulAdd>(in, f.filled(in.type, in.dims, 0), flat(f[0].in[1]), flat(f[1].in[1]),
                              nullptr, f[1U + has_relu].out, ConvertPolicy::SATURATE,
                              has_relu ? ActivationLayerInfo(Activation::RELU)
                                       : ActivationLayerInfo())};
}

Match rows(Formula &f)
{
    require(f[0].desc.type == AC_LAYER_ROWWISE);
    Dims dims = f[0].split_at_axes(f[0].out);
    const int axis = dims[2] > 1;
    dims.resize(2U + (dims[2] > 1));
    const Value in = f[0].in[0].reshaped(dims), out = f[0].out.reshaped(dims);
    const float eps = f[0].desc.rowwise.eps;
    switch (f[0].desc.rowwise.function) {
    case AC_ROWWISE_SOFTMAX: return {1, call<NESoftmaxLayer>(in, out, 1.F, axis)};
    case AC_ROWWISE_LOG_SOFTMAX: return {1, call<NELogSoftmaxLayer>(in, out, 1.F, axis)};
    case AC_ROWWISE_L2_NORM: return {1, call<NEL2NormalizeLayer>(in, out, axis, eps * eps)};
    default:
        require(f[0].is(AC_ROWWISE_LAYER_NORM) && axis == 0);
        return {1, call<NEMeanStdDevNormalizationLayer>(in, out, eps)};
    }
}

Match function_in_chain(Formula &f)
{
    require(f[0].continues || f.size() > 1);
    if (f[0].desc.type != AC_LAYER_UNARY)
        return rows(f);
    require(f[0].desc.unary.function >= AC_UNARY_EXP);
    return one_unary(f);
}

} // namespace

const Rules acl_rules{weight_and_bias, linear, one_unary, one_binary, rows, by_pipeline<acl>};
const Rules acl_rules_for_a_mix{function_in_chain};
