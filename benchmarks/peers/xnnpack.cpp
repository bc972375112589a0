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

void set_up_mean(Operator &op, const Pipeline &pipeline, const Pass &pass)
{
    const std::map<ac_type, xnn_datatype> types{{AC_TYPE_U8, xnn_datatype_quint8},
                                                {AC_TYPE_I8, xnn_datatype_qint8},
                                                {AC_TYPE_F16, xnn_datatype_fp16},
                                                {AC_TYPE_F32, xnn_datatype_fp32}};
    const xnn_quantization_params in{pipeline.before_mean.zero_point, pipeline.before_mean.scale};
    const xnn_quantization_params out{pipeline.after_mean.zero_point, pipeline.after_mean.scale};
    xnn_operator_t handle = create(op, xnn_create_reduce_nd, xnn_reduce_mean,
                                   supported(types, pipeline.type), &in, &out);
    size_t bytes = 0, alignment = 0;
    check(xnn_reshape_reduce_nd(handle, pass.axes.size(), pass.axes.data(), pass.in.size(),
                                sizes(pass.in).data(), &bytes, &alignment, nullptr));
    if (pipeline.type != AC_TYPE_F32) // An f32 mean crashes if it is given a workspace.
        op.workspace = allocate(bytes);
    check(xnn_setup_reduce_nd(handle, op.workspace.get(), pass.input, pass.output));
}

} // namespace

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
        calls.push_back([op] { xnn_run_operator(op->handle.get(), nullptr); });
    }
    return calls;
}
