// Arm Compute Library, whose dimension 0 is the innermost.
#include "peers/acl_tensors.h"

#include <arm_compute/runtime/NEON/functions/NEActivationLayer.h>
#include <arm_compute/runtime/NEON/functions/NECast.h>
#include <arm_compute/runtime/NEON/functions/NEConcatenateLayer.h>
#include <arm_compute/runtime/NEON/functions/NEDequantizationLayer.h>
#include <arm_compute/runtime/NEON/functions/NEGather.h>
#include <arm_compute/runtime/NEON/functions/NEPadLayer.h>
#include <arm_compute/runtime/NEON/functions/NEPermute.h>
#include <arm_compute/runtime/NEON/functions/NEPoolingLayer.h>
#include <arm_compute/runtime/NEON/functions/NEQuantizationLayer.h>
#include <arm_compute/runtime/NEON/functions/NEReduceMean.h>
#include <arm_compute/runtime/NEON/functions/NEReductionOperation.h>
#include <arm_compute/runtime/NEON/functions/NEScale.h>
#include <arm_compute/runtime/NEON/functions/NEStridedSlice.h>

#include <cstring>

namespace
{

using namespace arm_compute;
using namespace acl_tensors;

int dimension_of(const Pass &pass, int64_t axis)
{
    return static_cast<int>(pass.in.size()) - 1 - static_cast<int>(axis);
}

Call permute(const Pass &pass, const std::shared_ptr<Tensors> &t)
{
    if (t->in.info()->num_dimensions() > 4) // Its limit, which validate does not check.
        throw Unsupported();
    // Outer axes that stay put are left out, or ACL misses its NCHW and NHWC routines.
    const size_t rank = pass.in.size();
    size_t fixed = 0;
    while (fixed + 1 < rank && pass.axes[fixed] == static_cast<int64_t>(fixed))
        fixed++;
    PermutationVector order;
    for (size_t d = 0; d < rank - fixed; d++)
        order.set(d, static_cast<uint32_t>(dimension_of(pass, pass.axes[rank - 1 - d])));
    const Status status = NEPermute::validate(t->in.info(), t->out.info(), order);
    return configured<NEPermute>(status, t, &t->in, &t->out, order);
}

Call mean(const Pass &pass, const std::shared_ptr<Tensors> &t)
{
    Coordinates axes;
    for (size_t i = 0; i < pass.axes.size(); i++)
        axes.set(i, dimension_of(pass, pass.axes[i]));
    const Status status = NEReduceMean::validate(t->in.info(), axes, true, t->out.info());
    return configured<NEReduceMean>(status, t, &t->in, axes, true, &t->out);
}

Call slice(const Pass &pass, const std::shared_ptr<Tensors> &t)
{
    Coordinates starts, ends;
    BiStrides strides;
    int end_mask = 0;
    for (size_t d = 0; d < t->in.info()->num_dimensions(); d++) {
        const size_t axis = pass.in.size() - 1 - d;
        starts.set(d, static_cast<int>(pass.start[axis]));
        ends.set(d, static_cast<int>(pass.stop(axis)));
        strides.set(d, static_cast<int>(pass.stride[axis]));
        end_mask |= (pass.stop(axis) < 0) << d;
    }
    const Status status = NEStridedSlice::validate(t->in.info(), t->out.info(), starts, ends,
                                                   strides, 0, end_mask, 0);
    return configured<NEStridedSlice>(status, t, &t->in, &t->out, starts, ends, strides, 0,
                                      end_mask, 0);
}

Call call_of(const Pipeline &pipeline, const Pass &pass)
{
    const bool is_mean = pass.kind == AC_LAYER_MEAN;
    const auto t = std::make_shared<Tensors>();
    import(t->in, pipeline.type, pipeline.before_mean, pass.in, pass.input);
    import(t->out, pipeline.type, is_mean ? pipeline.after_mean : pipeline.before_mean, pass.out,
           pass.output);
    return is_mean                           ? mean(pass, t)
           : pass.kind == AC_LAYER_TRANSPOSE ? permute(pass, t)
                                             : slice(pass, t);
}

Tensor &add_tensor(Tensors &t, const Operand &operand, const Dims &dims)
{
    import(t.others.emplace_back(), operand.type, {1, 0}, dims, operand.data);
    return t.others.back();
}

Call concatenate(const Placement &placement, const std::shared_ptr<Tensors> &t)
{
    std::vector<const ITensor *> inputs;
    std::vector<const ITensorInfo *> infos;
    for (const Operand &input : placement.inputs) {
        inputs.push_back(&add_tensor(*t, input, rows_and_columns(input, placement.axis)));
        infos.push_back(inputs.back()->info());
    }
    Tensor &out =
        add_tensor(*t, placement.output, rows_and_columns(placement.output, placement.axis));
    return configured<NEConcatenateLayer>(NEConcatenateLayer::validate(infos, out.info(), 0), t,
                                          inputs, &out, size_t{0});
}

Call pad(const Placement &placement, const std::shared_ptr<Tensors> &t)
{
    const ac_pad_desc &desc = placement.desc.pad;
    const std::map<ac_pad_mode, PaddingMode> modes{{AC_PAD_CONSTANT, PaddingMode::CONSTANT},
                                                   {AC_PAD_REFLECT, PaddingMode::REFLECT},
                                                   {AC_PAD_SYMMETRIC, PaddingMode::SYMMETRIC}};
    Tensor &in = add_tensor(*t, placement.inputs[0], placement.inputs[0].dims);
    Tensor &out = add_tensor(*t, placement.output, placement.output.dims);
    PaddingList widths;
    for (int axis = desc.count - 1; widths.size() < out.info()->num_dimensions(); axis--) {
        if (desc.before[axis] < 0 || desc.after[axis] < 0)
            throw Unsupported();
        widths.emplace_back(desc.before[axis], desc.after[axis]);
    }
    const ac_type type = placement.output.type;
    uint64_t bits = 0;
    std::memcpy(&bits, ac_element_member(&desc.value, type), ac_type_size(type));
    const PixelValue value(bits);
    const PaddingMode mode = supported(modes, desc.mode);
    return configured<NEPadLayer>(NEPadLayer::validate(in.info(), out.info(), widths, value, mode),
                                  t, &in, &out, widths, value, mode);
}

// Planes of one channel go as NCHW.
Tensor &add_images(Tensors &t, const Operand &operand, Dims images)
{
    const DataLayout layout = images.back() > 1 ? DataLayout::NHWC : DataLayout::NCHW;
    if (layout == DataLayout::NCHW)
        images.pop_back();
    Tensor &tensor = add_tensor(t, operand, images);
    tensor.info()->set_data_layout(layout);
    return tensor;
}

Call scale(Tensor &in, Tensor &out, InterpolationPolicy policy, const std::shared_ptr<Tensors> &t)
{
    const ScaleKernelInfo info(policy, BorderMode::REPLICATE, PixelValue(), SamplingPolicy::CENTER,
                               false);
    return configured<NEScale>(NEScale::validate(in.info(), out.info(), info), t, &in, &out, info);
}

Call resize(const Placement &placement, const std::shared_ptr<Tensors> &t)
{
    const Images images = images_of(placement);
    Tensor &in = add_images(*t, placement.inputs[0], images.from);
    Tensor &out = add_images(*t, placement.output, images.to);
    return scale(in, out, InterpolationPolicy::NEAREST_NEIGHBOR, t);
}

Call gather(const Placement &placement, const std::shared_ptr<Tensors> &t)
{
    Tensor &in = add_tensor(*t, placement.inputs[0], placement.inputs[0].dims);
    Tensor &indices = add_tensor(*t, placement.inputs[1], placement.inputs[1].dims);
    Tensor &out = add_tensor(*t, placement.output, placement.output.dims);
    const auto axis = static_cast<int>(placement.inputs[0].dims.size() - 1 - placement.axis);
    return configured<NEGather>(NEGather::validate(in.info(), indices.info(), out.info(), axis), t,
                                &in, &indices, &out, axis);
}

} // namespace

Calls acl(const Pipeline &pipeline)
{
    Calls calls;
    for (const Pass &pass : pipeline.passes)
        calls.push_back(call_of(pipeline, pass));
    return calls;
}

Calls acl_merged(const Pipeline &pipeline)
{
    Pipeline merged = pipeline;
    for (Pass &pass : merged.passes)
        pass = with_merged_axes(pass);
    return acl(merged);
}

Calls acl_convert(const Plane &plane)
{
    const auto t = std::make_shared<Tensors>();
    const Dims dims{static_cast<int64_t>(plane.count)};
    import(t->in, plane.from, input_quantization(plane), dims, plane.input);
    import(t->out, plane.to, output_quantization(plane), dims, plane.output);
    const ITensorInfo *in = t->in.info(), *out = t->out.info();
    if (is_byte(plane.to))
        return {configured<NEQuantizationLayer>(NEQuantizationLayer::validate(in, out), t, &t->in,
                                                &t->out)};
    if (is_byte(plane.from))
        return {configured<NEDequantizationLayer>(NEDequantizationLayer::validate(in, out), t,
                                                  &t->in, &t->out)};
    const auto policy = ConvertPolicy::SATURATE;
    return {configured<NECast>(NECast::validate(in, out, policy), t, &t->in, &t->out, policy)};
}

Calls acl_place(const Placement &placement)
{
    const std::map<ac_layer_type, decltype(&pad)> forms{{AC_LAYER_CONCAT, concatenate},
                                                        {AC_LAYER_PAD, pad},
                                                        {AC_LAYER_TILE, resize},
                                                        {AC_LAYER_GATHER, gather}};
    return {supported(forms, placement.desc.type)(placement, std::make_shared<Tensors>())};
}

Calls acl_reduce(const Reduction &r)
{
    const std::map<ac_reduction, ReductionOperation> operations{
        {AC_REDUCE_SUM, ReductionOperation::SUM},
        {AC_REDUCE_MIN, ReductionOperation::MIN},
        {AC_REDUCE_MAX, ReductionOperation::MAX},
        {AC_REDUCE_SUM_OF_SQUARES, ReductionOperation::SUM_SQUARE},
        {AC_REDUCE_MEAN_OF_SQUARES, ReductionOperation::SUM_SQUARE},
        {AC_REDUCE_ARGMIN, ReductionOperation::ARG_IDX_MIN},
        {AC_REDUCE_ARGMAX, ReductionOperation::ARG_IDX_MAX}};
    const ReductionOperation operation = supported(operations, r.kind);
    const unsigned axis = r.inner() > 1;
    const auto t = std::make_shared<Tensors>();
    Tensor &in = add_tensor(*t, r.input, r.input.dims);
    Tensor &out = add_tensor(*t, r.output, r.output.dims);
    const Status status = NEReductionOperation::validate(in.info(), out.info(), axis, operation);
    Calls calls{configured<NEReductionOperation>(status, t, &in, &out, axis, operation)};
    if (r.kind == AC_REDUCE_MEAN_OF_SQUARES) {
        Tensor &sums = add_tensor(*t, r.output, {product(r.output.dims)});
        const ActivationLayerInfo divide(ActivationFunction::LINEAR,
                                         1 / static_cast<float>(r.length()), 0);
        calls.push_back(configured<NEActivationLayer>(
            NEActivationLayer::validate(sums.info(), nullptr, divide), t, &sums, nullptr, divide));
    }
    return calls;
}

Calls acl_pool(const Pooling &pooling)
{
    const std::map<ac_reduction, PoolingType> types{{AC_REDUCE_MAX, PoolingType::MAX},
                                                    {AC_REDUCE_MEAN, PoolingType::AVG}};
    const auto t = std::make_shared<Tensors>();
    Tensor &in = add_images(*t, pooling.input, pooling.input.dims);
    Tensor &out = add_images(*t, pooling.output, pooling.output.dims);
    const std::vector<unsigned> window(pooling.window.begin(), pooling.window.end()),
        stride(pooling.step.begin(), pooling.step.end());
    const PoolingLayerInfo info(supported(types, pooling.kind), Size2D(window[1], window[0]),
                                in.info()->data_layout(), PadStrideInfo(stride[1], stride[0]));
    return {configured<NEPoolingLayer>(NEPoolingLayer::validate(in.info(), out.info(), info), t,
                                       &in, &out, info)};
}

// Its kernels for plain bytes are faster than those for quantized ones.
Calls acl_resize(const Resizing &resizing)
{
    const auto t = std::make_shared<Tensors>();
    Tensor &in = add_images(*t, resizing.input, resizing.input.dims);
    Tensor &out = add_images(*t, resizing.output, resizing.output.dims);
    if (resizing.input.type == AC_TYPE_U8) {
        in.info()->set_data_type(DataType::U8);
        out.info()->set_data_type(DataType::U8);
    }
    return {scale(in, out, InterpolationPolicy::BILINEAR, t)};
}
