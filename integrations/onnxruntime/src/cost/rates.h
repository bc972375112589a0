/* What the parts of the estimate share.
 *
 * Their constants are AArch64 instructions, counted on models of one node: about ONNX Runtime's
 * lowest figure for each kind of work, and about our highest. tests/test_aarch64.py checks on
 * random models that what they let through does gain. */
#ifndef EP_RATES_H
#define EP_RATES_H

#include "cost.h"

#include <arm_compute/cpu.h>

static inline void add(cost_estimate *total, cost_estimate each, double count)
{
    total->ours += each.ours * count;
    total->theirs += each.theirs * count;
}

static inline bool has_neon(void)
{
    return ac_cpu_features() & AC_CPU_NEON;
}

static inline double elements_of(const onnx_value *value)
{
    return value ? (double)ac_shape_elements(&value->built.shape) : 0;
}

static inline double bytes_of(const onnx_value *value)
{
    return value ? elements_of(value) * (double)ac_type_size(value->type) : 0;
}

/* movement.c: what a node that moves data costs beyond the bytes that it writes. */
void add_copy(cost_estimate *total, const onnx_node *node);
void add_transpose(cost_estimate *total, const onnx_node *node);

/* arithmetic.c: the same for any other node that slower_kernel() has passed. */
void add_arithmetic(cost_estimate *total, const onnx_node *node);

#endif
