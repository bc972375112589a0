// XNNPACK, through its operator interface.
#include "peers/xnnpack_operator.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace
{

using namespace xnn;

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

void set_up_sum(Operator &op, xnn_reduce_operator kind, const Pipeline &pipeline, const Pass &pass)
{
    const xnn_quantization_params in{pipeline.before_mean.zero_point, pipeline.before_mean.scale};
    const xnn_quantization_params out{pipeline.after_mean.zero_point, pipeline.after_mean.scale};
    xnn_operator_t handle =
        create(op, xnn_create_reduce_nd, kind, datatype_of(pipeline.type), &in, &out);
    size_t bytes = 0, alignment = 0;
    check(xnn_reshape_reduce_nd(handle, pass.axes.size(), pass.axes.data(), pass.in.size(),
                                sizes(pass.in).data(), &bytes, &alignment, nullptr));
    if (pipeline.type != AC_TYPE_F32) // An f32 mean crashes if it is given a workspace.
        op.workspace = allocate(bytes);
    check(xnn_setup_reduce_nd(handle, op.workspace.get(), pass.input, pass.output));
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
    xnn_operator_t handle =
        create(*op, make, ac_element_member(&desc.value, placement.output.type));
    check(reshape(handle, before.size(), sizes(placement.inputs[0].dims).data(),
                  sizes(before).data(), sizes(after).data(), nullptr));
    check(setup(handle, placement.inputs[0].data, placement.output.data));
    return call_of(op);
}

Call sum(xnn_reduce_operator kind, const Operand &input, const Operand &output)
{
    const auto op = std::make_shared<Operator>();
    set_up_sum(*op, kind, {input.type, {1, 0}, {1, 0}, {}, {}},
               {AC_LAYER_REDUCE, input.dims, output.dims, {1}, {}, {}, input.data, output.data});
    return call_of(op);
}

Call square(const Operand &input, void *output)
{
    const auto op = std::make_shared<Operator>();
    const xnn_datatype type = datatype_of(input.type);
    const auto count = static_cast<size_t>(product(input.dims));
    xnn_operator_t handle = create(*op, xnn_create_unary_elementwise_nc, xnn_unary_square, type,
                                   type, nullptr, nullptr, nullptr);
    check(xnn_reshape_unary_elementwise_nc(handle, 1, count, count, count, nullptr));
    check(xnn_setup_unary_elementwise_nc(handle, input.data, output));
    return call_of(op);
}

Call squared_difference(const Operand &a, const Operand &b, void *output)
{
    const auto op = std::make_shared<Operator>();
    xnn_operator_t handle =
        create(*op, xnn_create_binary_elementwise_nd, xnn_binary_squared_difference,
               datatype_of(a.type), nullptr, nullptr, nullptr);
    check(xnn_reshape_binary_elementwise_nd(handle, a.dims.size(), sizes(a.dims).data(),
                                            b.dims.size(), sizes(b.dims).data(), nullptr));
    check(xnn_setup_binary_elementwise_nd(handle, a.data, b.data, output));
    return call_of(op);
}

// Its operators on images have three functions for each type, whose pointers differ in type.
struct AnyPointer {
    void *data;

    template <typename Element> operator Element *() const
    {
        return static_cast<Element *>(data);
    }
};

// With no padding. `rest` are the arguments that follow the strides.
template <typename Create, typename... Rest>
xnn_operator_t create_pool(Operator &op, Create function, const Pooling &p, Rest... rest)
{
    const std::vector<uint32_t> window(p.window.begin(), p.window.end()),
        stride(p.step.begin(), p.step.end());
    return create(op, function, 0U, 0U, 0U, 0U, window[0], window[1], stride[0], stride[1],
                  rest...);
}

template <typename Functions, typename Limit>
Call max_pool(const Pooling &p, Functions functions, Limit least, Limit most)
{
    const auto [make, reshape, setup] = functions;
    const auto op = std::make_shared<Operator>();
    const auto in = sizes(p.input.dims);
    xnn_operator_t handle = create_pool(*op, make, p, 1U, 1U, least, most);
    check(reshape(handle, in[0], in[1], in[2], in[3], in[3], in[3], nullptr, nullptr, nullptr));
    check(setup(handle, AnyPointer{p.input.data}, AnyPointer{p.output.data}));
    return call_of(op);
}

template <typename Functions> Call average_pool(const Pooling &p, Functions functions)
{
    const auto [make, reshape, setup] = functions;
    const auto op = std::make_shared<Operator>();
    const auto in = sizes(p.input.dims);
    xnn_operator_t handle = create_pool(*op, make, p, -INFINITY, INFINITY);
    size_t bytes = 0, alignment = 0;
    check(reshape(handle, in[0], in[1], in[2], in[3], in[3], in[3], &bytes, &alignment, nullptr,
                  nullptr, nullptr));
    op->workspace = allocate(bytes);
    check(setup(handle, op->workspace.get(), AnyPointer{p.input.data}, AnyPointer{p.output.data}));
    return call_of(op);
}

// Down columns, as a pool whose window is a whole column. It writes the maxima too.
Calls argmax_pool(const Reduction &r)
{
    const auto op = std::make_shared<Operator>();
    const auto in = sizes(r.input.dims);
    const auto maxima = allocate(in[0] * in[2] * sizeof(float));
    xnn_operator_t handle = create(*op, xnn_create_argmax_pooling2d_nhwc_f32, 0U, 0U, 0U, 0U,
                                   static_cast<uint32_t>(in[1]), 1U);
    size_t bytes = 0, alignment = 0;
    check(xnn_reshape_argmax_pooling2d_nhwc_f32(handle, in[0], in[1], 1, in[2], in[2], in[2],
                                                &bytes, &alignment, nullptr, nullptr, nullptr));
    op->workspace = allocate(bytes);
    check(xnn_setup_argmax_pooling2d_nhwc_f32(handle, op->workspace.get(), AnyPointer{r.input.data},
                                              AnyPointer{maxima.get()}, AnyPointer{r.output.data}));
    return {[maxima] {}, call_of(op)};
}

template <typename Functions> Call resize_pixels(const Resizing &r, Functions functions)
{
    const auto [make, reshape, setup] = functions;
    const auto op = std::make_shared<Operator>();
    const auto in = sizes(r.input.dims), out = sizes(r.output.dims);
    xnn_operator_t handle = create(*op, make, out[1], out[2]);
    size_t bytes = 0, alignment = 0;
    check(reshape(handle, in[0], in[1], in[2], in[3], in[3], in[3], &bytes, &alignment, nullptr));
    op->workspace = allocate(bytes);
    check(setup(handle, op->workspace.get(), AnyPointer{r.input.data}, AnyPointer{r.output.data}));
    return call_of(op);
}

template <typename Functions> Call resize_planes(const Resizing &r, Functions functions)
{
    const auto [make, reshape, setup] = functions;
    const auto op = std::make_shared<Operator>();
    const auto in = sizes(r.input.dims), out = sizes(r.output.dims);
    xnn_operator_t handle = create(*op, make, out[1], out[2]);
    check(reshape(handle, 1, in[1], in[2], in[0], in[0], in[0], nullptr));
    check(setup(handle, AnyPointer{r.input.data}, AnyPointer{r.output.data}));
    return call_of(op);
}

} // namespace

// Its conversions take an offset only as the zero point of bytes, and go to f16 well only from f32.
// The rest is done in f32, in passes of its own.
Calls xnnpack_convert(const Plane &plane)
{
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
    Calls calls;
    for (const Pass &pass : pipeline.passes) {
        const auto op = std::make_shared<Operator>();
        if (pass.kind == AC_LAYER_TRANSPOSE)
            set_up_permute(*op, ac_type_size(pipeline.type), pass);
        else if (pass.kind == AC_LAYER_STRIDED_SLICE)
            set_up_slice(*op, ac_type_size(pipeline.type), pass);
        else
            set_up_sum(*op, xnn_reduce_mean, pipeline, pass);
        calls.push_back(call_of(op));
    }
    return calls;
}

Calls xnnpack_place(const Placement &placement)
{
    const size_t width = ac_type_size(placement.output.type);
    if (placement.desc.type == AC_LAYER_CONCAT)
        return concatenate(placement, width);
    if (placement.desc.type == AC_LAYER_PAD)
        return {pad(placement, width)};
    throw Unsupported();
}

// It has only sums and means, so the rest are pools, or passes through a tensor of squares.
Calls xnnpack_reduce(const Reduction &r)
{
    if (r.kind == AC_REDUCE_MAX && r.inner() > 1)
        return xnnpack_pool({r.kind,
                             {r.input.type, {r.outer(), r.length(), 1, r.inner()}, r.input.data},
                             r.output,
                             {r.length(), 1},
                             {r.length(), 1}});
    if (r.kind == AC_REDUCE_ARGMAX && r.inner() > 1 && r.input.type == AC_TYPE_F32 &&
        r.output.type == AC_TYPE_I32)
        return argmax_pool(r);
    if (r.output.type != r.input.type || is_byte(r.input.type))
        throw Unsupported();
    if (r.kind == AC_REDUCE_SUM)
        return {sum(xnn_reduce_sum, r.input, r.output)};

    const auto spare =
        allocate(static_cast<size_t>(product(r.input.dims)) * ac_type_size(r.input.type));
    const Operand squares{r.input.type, r.input.dims, spare.get()};
    const xnn_reduce_operator kind =
        r.kind == AC_REDUCE_SUM_OF_SQUARES ? xnn_reduce_sum : xnn_reduce_mean;
    if (r.kind == AC_REDUCE_SUM_OF_SQUARES || r.kind == AC_REDUCE_MEAN_OF_SQUARES)
        return {[spare] {}, square(r.input, squares.data), sum(kind, squares, r.output)};
    if (r.kind != AC_REDUCE_VARIANCE)
        throw Unsupported();
    return {[spare] {}, sum(kind, r.input, r.output),
            squared_difference(r.input, r.output, squares.data), sum(kind, squares, r.output)};
}

Calls xnnpack_pool(const Pooling &p)
{
    const ac_type type = p.input.type;
    if (p.kind == AC_REDUCE_MEAN && type == AC_TYPE_F32)
        return {average_pool(p, FUNCTIONS(average_pooling2d_nhwc_f32))};
    if (p.kind == AC_REDUCE_MEAN && type == AC_TYPE_F16)
        return {average_pool(p, FUNCTIONS(average_pooling2d_nhwc_f16))};
    switch (p.kind == AC_REDUCE_MAX ? type : AC_TYPE_UNKNOWN) {
    case AC_TYPE_F32: return {max_pool(p, FUNCTIONS(max_pooling2d_nhwc_f32), -INFINITY, INFINITY)};
    case AC_TYPE_F16: return {max_pool(p, FUNCTIONS(max_pooling2d_nhwc_f16), -INFINITY, INFINITY)};
    case AC_TYPE_I8:
        return {max_pool(p, FUNCTIONS(max_pooling2d_nhwc_s8), int8_t{INT8_MIN}, int8_t{INT8_MAX})};
    case AC_TYPE_U8:
        return {max_pool(p, FUNCTIONS(max_pooling2d_nhwc_u8), uint8_t{0}, uint8_t{UINT8_MAX})};
    default: throw Unsupported();
    }
}

Calls xnnpack_resize(const Resizing &r)
{
    const bool is_planar = r.input.dims[3] == 1;
    switch (r.input.type) {
    case AC_TYPE_F32:
        return {is_planar ? resize_planes(r, FUNCTIONS(resize_bilinear2d_nchw_f32))
                          : resize_pixels(r, FUNCTIONS(resize_bilinear2d_nhwc_f32))};
    case AC_TYPE_F16:
        return {is_planar ? resize_planes(r, FUNCTIONS(resize_bilinear2d_nchw_f16))
                          : resize_pixels(r, FUNCTIONS(resize_bilinear2d_nhwc_f16))};
    case AC_TYPE_I8: return {resize_pixels(r, FUNCTIONS(resize_bilinear2d_nhwc_s8))};
    case AC_TYPE_U8: return {resize_pixels(r, FUNCTIONS(resize_bilinear2d_nhwc_u8))};
    default: throw Unsupported();
    }
}
