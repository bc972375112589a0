// What all calls of XNNPACK share.
#ifndef BENCH_PEERS_XNNPACK_OPERATOR_H
#define BENCH_PEERS_XNNPACK_OPERATOR_H

#include "peers/peers.h"

#include <xnnpack.h>

namespace xnn
{

struct Operator {
    std::unique_ptr<xnn_operator, xnn_status (*)(xnn_operator_t)> handle{nullptr,
                                                                         xnn_delete_operator};
    std::shared_ptr<void> workspace;
};

inline void check(xnn_status status)
{
    if (status != xnn_status_success)
        throw Unsupported();
}

inline std::vector<size_t> sizes(const Dims &dims)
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

inline xnn_datatype datatype_of(ac_type type)
{
    const std::map<ac_type, xnn_datatype> types{{AC_TYPE_U8, xnn_datatype_quint8},
                                                {AC_TYPE_I8, xnn_datatype_qint8},
                                                {AC_TYPE_F16, xnn_datatype_fp16},
                                                {AC_TYPE_F32, xnn_datatype_fp32}};
    return supported(types, type);
}

inline Call call_of(const std::shared_ptr<Operator> &op)
{
    return [op] { xnn_run_operator(op->handle.get(), nullptr); };
}

} // namespace xnn

#endif
