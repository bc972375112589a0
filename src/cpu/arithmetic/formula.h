/* A formula gives one vector of an op's results, whatever their type, from as many elements of each
 * input. For f32 that is 4 elements, and for a comparison 16.
 *
 * A backend's loop.h makes a kernel of it, by AC_DEFINE_KERNEL(name, formula, members of its
 * ac_loop_form). */
#ifndef AC_CPU_ARITHMETIC_FORMULA_H
#define AC_CPU_ARITHMETIC_FORMULA_H

#include "cpu/arithmetic_kernels.h"
#include "cpu/lanes.h"

typedef struct ac_arguments {
    const uint8_t *in[AC_MAX_OP_INPUTS]; /* Contiguous elements. */
    const ac_lanes *constants;           /* Each of the op's, in every lane. */
} ac_arguments;

typedef ac_lanes ac_formula(const ac_arguments *x);

/* The most vectors that a formula reads of one input, or that a group of them does. */
enum { AC_MAX_GROUP = 8 };

/* What a loop knows when it is compiled. */
typedef struct ac_loop_form {
    ptrdiff_t in[AC_MAX_OP_INPUTS], out; /* The elements' widths; 0 where there is no input. */
    int group;                           /* The vectors that it computes side by side. */
    /* Whether a loop of its own pays where the inputs after the first are the same along a row, or
     * in every row. It keeps them in registers. */
    bool for_scalars, for_shared_rows;
} ac_loop_form;

AC_INLINE ac_lanes ac_input(const ac_arguments *x, int k)
{
    return ac_load_lanes(x->in[k]);
}

AC_INLINE void ac_load_constants(const ac_op *op, ac_lanes *constants)
{
    AC_UNROLL
    for (int i = 0; i < AC_ARITHMETIC_CONSTANTS; i++) {
        const int32_t bits = ((const ac_arithmetic_op *)op)->constants[i].i32;
        constants[i] = (ac_lanes)(ac_int_lanes)AC_IN_EACH_LANE(bits);
    }
}

/* Defines the kernel of an expression of the f32 lanes a, b and c, and of the constants k. */
#define AC_DEFINE_F32_KERNEL(name, inputs, expression, ...)                                        \
    AC_INLINE ac_lanes name##_formula(const ac_arguments *x)                                       \
    {                                                                                              \
        const ac_lanes a = ac_input(x, 0);                                                         \
        const ac_lanes b = ac_input(x, (inputs) > 1 ? 1 : 0);                                      \
        const ac_lanes c = ac_input(x, (inputs) > 2 ? 2 : 0);                                      \
        const ac_lanes *k = x->constants;                                                          \
        (void)b, (void)c, (void)k;                                                                 \
        return expression;                                                                         \
    }                                                                                              \
    AC_DEFINE_KERNEL(name, name##_formula, .in = {4, (inputs) > 1 ? 4 : 0, (inputs) > 2 ? 4 : 0},  \
                     .out = 4, __VA_ARGS__)

AC_INLINE ac_lanes ac_relu(ac_lanes x)
{
    return ac_higher(x, ac_splat(0));
}

AC_INLINE ac_lanes ac_clip(ac_lanes x, const ac_lanes *bounds)
{
    return ac_lower(ac_higher(x, bounds[0]), bounds[1]);
}

#endif
