/* The portable loop of a formula over a tile. All kernels share one. */
#ifndef AC_CPU_PORTABLE_ARITHMETIC_LOOP_H
#define AC_CPU_PORTABLE_ARITHMETIC_LOOP_H

#include "cpu/arithmetic/formula.h"
#include "cpu/portable/lanes.h"

void ac_call_formula(const ac_op *op, const ac_op_tile *tile, ac_formula *formula);

#define AC_DEFINE_KERNEL(name, formula, ...)                                                       \
    void ac_portable_##name##_kernel(const ac_op *op, const ac_op_tile *tile)                      \
    {                                                                                              \
        ac_call_formula(op, tile, formula);                                                        \
    }

/* The masks of `a` and then those of `b`, at half their width. */
ac_int_lanes ac_narrow_masks(ac_int_lanes a, ac_int_lanes b);

#endif
