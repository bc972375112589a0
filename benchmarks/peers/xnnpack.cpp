// XNNPACK, through its operator interface.
#include "peers/peers.h"

#include <xnnpack.h>

#include <algorithm>
#include <tuple>

namespace
{

struct Operator {
    std::unique_ptr<xnn_operator, xnn_status (*)(xnn_operator_t)> handle{nullptr,
                                                                         xnn_delete_operator};
    std::shared_ptr<void> workspace;
};

void check(xnn_status status)
{
    if (status != xnn_status_success)
        throw Unsupported();
}

std::vector<size_t> sizes(const Dims &dims)
{
    return std::vector<size_t>(dims.begin(), dims.end());
}

template <typename Create, typename... Arguments>
xnn_operator_t create(Operator &op, Create function, Arguments... arguments)
{
    xnn_operator_t created = nullptr;
    check(function(arguments..., 0, &created));
    op.handle.reset(created);
    return created;
}

// Data movement has three functions for each width of element.
#define FUNCTIONS(name) std::make_tuple(xnn_create_##name, xnn_reshape_##name, xnn_setup_##name)

void set_up_permute(Operator &op, size_t width, const Pass &pass)
{
    const std::map<size_t, decltype(FUNCTIONS(transpose_nd_x8))> widths{
        {1, FUNCTIONS(transpose_nd_x8)},
        {2, FUNCTIONS(transpose_nd_x16)},
        {4, FUNCTIONS(transpose_nd_x32)},
        {8, FUNCTIONS(transpose_nd_x64)}};
    const auto [make, reshape, setup] = supported(widths, width);
    xnn_operator_t handle = create(op, make);
    check(reshape(handle, pass.in.size(), sizes(pass.in).data(), sizes(pass.axes).data(), nullptr));
    check(setup(handle, pass.input, pass.output));
}

void set_up_slice(Operator &op, size_t width, const Pass &pass)
{
    if (std::any_of(pass.stride.begin(), pass.stride.end(), [](int64_t s) { return s != 1; }))
        throw Unsupported();
    const std::map<size_t, decltype(FUNCTIONS(slice_nd_x8))> widths{
        {1, FUNCTIONS(slice_nd_x8)}, {2, FUNCTIONS(slice_nd_x16)}, {4, FUNCTIONS(slice_nd_x32)}};
    const auto [make, reshape, setup] = supported(widths, width);
    xnn_operator_t handle = create(op, make);
    check(reshape(handle, pass.in.size(), sizes(pass.in).data(), sizes(pass.start).data(),
                  sizes(pass.out).data(), nullptr));
    check(setup(handle, pass.input, pass.output));
}

xnn_datatype datatype_of(ac_type type)
{
    const std::map<ac_type, xnn_datatype> types{{AC_TYPE_U8, xnn_datatype_quint8},
                                                {AC_TYPE_I8, xnn_datatype_qint8},
                                                {AC_TYPE_F16, xnn_datatype_fp16},
                                                {AC_TYPE_F32, xnn_datatype_fp32}};
    return supported(types, type);
}

void set_up_mean(Operator &op, const Pipeline &pipeline, const Pass &pass)
{
    const xnn_quantization_params in{pipeline.before_mean.zero_point, pipeline.before_mean.scale};
    const xnn_quantization_params out{pipeline.after_mean.zero_point, pipeline.after_mean.scale};
    xnn_operator_t handle =
        create(op, xnn_create_reduce_nd, xnn_reduce_mean, datatype_of(pipeline.type), &in, &out);
    size_t bytes = 0, alignment = 0;
    check(xnn_reshape_reduce_nd(handle, pass.axes.size(), pass.axes.data(), pass.in.size(),
                                sizes(pass.in).data(), &bytes, &alignment, nullptr));
    if (pipeline.type != AC_TYPE_F32) // An f32 mean crashes if it is given a workspace.
        op.workspace = allocate(bytes);
    check(xnn_setup_reduce_nd(handle, op.workspace.get(), pass.input, pass.output));
}

Call call_of(const std::shared_ptr<Operator> &op)
{
    return [op] { xnn_run_operator(op->handle.get(), nullptr); };
}

Call convert(const Plane &plane)
{
    const auto op = std::make_shared<Operator>();
    const ac_quantization from = input_quantization(plane), to = output_quantization(plane);
    const xnn_quantization_params in{from.zero_point, from.scale}, out{to.zero_point, to.scale};
    xnn_operator_t handle =
        create(*op, xnn_create_unary_elementwise_nc, xnn_unary_convert, datatype_of(plane.from),
               datatype_of(plane.to), nullptr, &in, &out);
    check(xnn_reshape_unary_elementwise_nc(handle, 1, plane.count, plane.count, plane.count,
                                           nullptr));
    check(xnn_setup_unary_elementwise_nc(handle, plane.input, plane.output));
    return call_of(op);
}

Call with_constant(xnn_binary_operator kind, size_t count, const void *input, double value,
                   void *output)
{
    const auto op = std::make_shared<Operator>();
    op->workspace = allocate(sizeof(float));
    *static_cast<float *>(op->workspace.get()) = static_cast<float>(value);
    xnn_operator_t handle = create(*op, xnn_create_binary_elementwise_nd, kind, xnn_datatype_fp32,
                                   nullptr, nullptr, nullptr);
    check(xnn_reshape_binary_elementwise_nd(handle, 1, &count, 0, nullptr, nullptr));
    check(xnn_setup_binary_elementwise_nd(handle, input, op->workspace.get(), output));
    return call_of(op);
}

// Its own concatenation is a copy with a row pitch for each input.
Calls concatenate(const Placement &placement, size_t width)
{
    const std::map<size_t, decltype(FUNCTIONS(copy_nc_x8))> widths{
        {1, FUNCTIONS(copy_nc_x8)}, {2, FUNCTIONS(copy_nc_x16)}, {4, FUNCTIONS(copy_nc_x32)}};
    const auto [make, reshape, setup] = supported(widths, width);
    const size_t pitch = sizes(rows_and_columns(placement.output, placement.axis))[1];
    auto *place = static_cast<uint8_t *>(placement.output.data);
    Calls calls;
    for (const Operand &input : placement.inputs) {
        const auto op = std::make_shared<Operator>();
        const auto matrix = sizes(rows_and_columns(input, placement.axis));
        xnn_operator_t handle = create(*op, make);
        check(reshape(handle, matrix[0], matrix[1], matrix[1], pitch, nullptr));
        check(setup(handle, input.data, place));
        place += matrix[1] * width;
        calls.push_back(call_of(op));
    }
    return calls;
}

Call pad(const Placement &placement, size_t width)
{
    const std::map<size_t, decltype(FUNCTIONS(constant_pad_nd_x8))> widths{
        {1, FUNCTIONS(constant_pad_nd_x8)},
        {2, FUNCTIONS(constant_pad_nd_x16)},
        {4, FUNCTIONS(constant_pad_nd_x32)}};
    const auto [make, reshape, setup] = supported(widths, width);
    const ac_pad_desc &desc = placement.desc.pad;
    const Dims before(desc.before, desc.before + desc.count),
        after(desc.after, desc.after + desc.count);
    if (desc.mode != AC_PAD_CONSTANT || *std::min_element(before.begin(), before.end()) < 0 ||
        *std::min_element(after.begin(), after.end()) < 0)
        throw Unsupported();
    const auto op = std::make_shared<Operator>();
    xnn_operator_t handle = create(*op, make, &desc.value);
    check(reshape(handle, before.size(), sizes(placement.inputs[0].dims).data(),
                  sizes(before).data(), sizes(after).data(), nullptr));
    check(setup(handle, placement.inputs[0].data, placement.output.data));
    return call_of(op);
}

} // namespace

// Its conversions take an offset only as the zero point of bytes, and go to f16 well only from f32.
// The rest is done in f32, in passes of its own.
Calls xnnpack_convert(const Plane &plane)
{
    check(xnn_initialize(nullptr));
    const affine terms = plane.terms;
    const bool is_whole = terms.offset == input_quantization(plane).zero_point;
    const bool is_direct = is_byte(plane.from)
                               ? is_byte(plane.to) || (is_whole && plane.to == AC_TYPE_F32)
                           : is_byte(plane.to) ? is_whole
                                               : plane.is_cast();
    if (is_direct)
        return {convert(plane)};

    const auto spare = allocate(plane.count * sizeof(float));
    void *const floats = plane.to == AC_TYPE_F32 ? plane.output : spare.get();
    Calls calls{[spare] {}};
    const void *input = plane.input;
    if (plane.from != AC_TYPE_F32) {
        const affine first{0, is_byte(plane.from) ? terms.scale : 1, 0};
        calls.push_back(
            convert({plane.from, AC_TYPE_F32, first, plane.count, plane.input, floats}));
        input = floats;
    }
    if (!is_byte(plane.from))
        calls.push_back(
            with_constant(xnn_binary_multiply, plane.count, input, terms.scale, floats));
    if (terms.offset != 0)
        calls.push_back(with_constant(xnn_binary_add, plane.count, floats,
                                      -terms.offset * terms.scale, floats));
    if (plane.to != AC_TYPE_F32)
        calls.push_back(convert(
            {AC_TYPE_F32, plane.to, {0, 1, terms.zero_point}, plane.count, floats, plane.output}));
    return calls;
}

Calls xnnpack(const Pipeline &pipeline)
{
    check(xnn_initialize(nullptr));
    Calls calls;
    for (const Pass &pass : pipeline.passes) {
        const auto op = std::make_shared<Operator>();
        if (pass.kind == AC_LAYER_TRANSPOSE)
            set_up_permute(*op, ac_type_size(pipeline.type), pass);
        else if (pass.kind == AC_LAYER_STRIDED_SLICE)
            set_up_slice(*op, ac_type_size(pipeline.type), pass);
        else
            set_up_mean(*op, pipeline, pass);
        calls.push_back(call_of(op));
    }
    return calls;
}

Calls xnnpack_place(const Placement &placement)
{
    check(xnn_initialize(nullptr));
    const size_t width = ac_type_size(placement.output.type);
    if (placement.desc.type == AC_LAYER_CONCAT)
        return concatenate(placement, width);
    if (placement.desc.type == AC_LAYER_PAD)
        return {pad(placement, width)};
    throw Unsupported();
}
