// What all calls of Arm Compute Library share.
#ifndef BENCH_PEERS_ACL_TENSORS_H
#define BENCH_PEERS_ACL_TENSORS_H

#include "peers/peers.h"

#include <arm_compute/runtime/Tensor.h>

#include <deque>

namespace acl_tensors
{

using namespace arm_compute;

struct Tensors {
    Tensor in, out;
    std::deque<Tensor> others;
};

inline void import(Tensor &tensor, ac_type type, ac_quantization quantization, const Dims &dims,
                   void *data)
{
    const std::map<ac_type, DataType> types{
        {AC_TYPE_U8, DataType::QASYMM8}, {AC_TYPE_I8, DataType::QASYMM8_SIGNED},
        {AC_TYPE_I16, DataType::S16},    {AC_TYPE_I32, DataType::S32},
        {AC_TYPE_F16, DataType::F16},    {AC_TYPE_F32, DataType::F32},
        {AC_TYPE_F64, DataType::F64},    {AC_TYPE_I64, DataType::S64}};
    if (dims.size() > TensorShape::num_max_dimensions)
        throw Unsupported();
    TensorShape shape;
    for (size_t d = 0; d < dims.size(); d++)
        shape.set(d, static_cast<size_t>(dims[dims.size() - 1 - d]));
    const QuantizationInfo info(quantization.scale, quantization.zero_point);
    tensor.allocator()->init(TensorInfo(shape, 1, supported(types, type), info));
    tensor.allocator()->import_memory(data);
}

template <typename Function, typename... Arguments>
inline Call configured(const Status &validated, std::shared_ptr<Tensors> tensors,
                       Arguments... arguments)
{
    if (!validated)
        throw Unsupported();
    auto function = std::make_shared<Function>();
    function->configure(arguments...);
    return [tensors, function] { function->run(); };
}

} // namespace acl_tensors

#endif
