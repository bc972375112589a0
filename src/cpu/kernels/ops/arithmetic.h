/* Planning the ops of arithmetic. A function has kernels for the wide types, and any other type
 * goes to f32 and back:
 *
 *     slot 0 = from_bf16(source 0)
 *     slot 1 = from_bf16(source 1)
 *     slot 0 = add_f32(slot 0, slot 1)
 *     dst    = to_bf16(slot 0) */
#ifndef AC_CPU_KERNELS_OPS_ARITHMETIC_H
#define AC_CPU_KERNELS_OPS_ARITHMETIC_H

#include "cpu/arithmetic_kernels.h"
#include "cpu/kernels/ops/plan.h"

#include <arm_compute/arithmetic.h>

typedef struct ac_function {
    const char *name;
    int cost; /* As in ac_op_desc. */
    ac_kernels f32, f16, i32, i64;
    /* A comparison is another's kernel, perhaps on exchanged operands, or negated. */
    bool compares, exchanges, negates;
    /* The rest is for a quantized result. */
    double (*in_f64)(double a, double b);
    int sign_of_b;              /* In a sum or a difference; else 0. */
    const ac_kernels *on_bytes; /* Of a sum, a difference or a product: for u8, then for i8. */
} ac_function;

/* Each is an object of its own, so that a static link takes only those that it names. */
extern const ac_function ac_add_function, ac_mul_function;

/* NULL for a number that is not in the enum. */
const ac_function *ac_unary_function_of(ac_unary_function function);
const ac_function *ac_binary_function_of(ac_binary_function function);

/* The descriptions of ops, whose types the function takes. They have no shortcut yet. */
void ac_describe_unary_op(const ac_arithmetic *arithmetic, ac_op_desc *op);
void ac_describe_binary_op(const ac_arithmetic *arithmetic, ac_op_desc *op);
void ac_describe_select_op(const ac_arithmetic *arithmetic, ac_op_desc *op);

/* fusions.c: the `shortcut` of functions of f32, and of no other steps. */
ac_op_planner ac_fuse;

static inline bool ac_is_quantized_type(ac_type type)
{
    return type == AC_TYPE_U8 || type == AC_TYPE_I8 || type == AC_TYPE_I16;
}

/* arithmetic.c */

/* An input of an op. If it is AC_IN_RECORD, it comes with its bits. */
typedef struct ac_argument {
    ac_value value;
    ac_element_bits scalar;
} ac_argument;

static inline ac_argument ac_argument_of(const ac_op_step *step, int k)
{
    return (ac_argument){step->in[k], step->desc->scalars[k]};
}

/* Room for so many arithmetic ops, as a description's `bytes`. */
static inline int ac_arithmetic_bytes(int ops)
{
    return ops * (int)ac_record_bytes(sizeof(ac_arithmetic_op));
}

/* Starts an op with the fastest of some kernels, and with no inputs. False if `features` allow
 * none, which cannot be if they have a portable twin. */
bool ac_begin_arithmetic_op(ac_arithmetic_op *op, const ac_kernels *kernels, uint32_t features,
                            ac_value result);
void ac_add_input(ac_arithmetic_op *op, ac_argument input);

/* What an op makes of one scalar. */
ac_argument ac_run_on_scalar(const ac_op *op, ac_element_bits scalar);

/* An input's real values as f32. It appends an op, unless the input is wide or a scalar. */
ac_argument ac_widen(ac_argument input, const ac_encoding *from, uint32_t features,
                     ac_op_list *list);

/* Appends an op that gives f32, and then, if `to` is a narrow type, an op that encodes the f32. */
void ac_append_narrowed(ac_arithmetic_op *op, const ac_encoding *to, ac_value result,
                        uint32_t features, ac_op_list *list);

/* quantized.c: appends one op for a binary step with a quantized result, if there is a faster way
 * than through f32, or if f32 would be too coarse. The scales and the types alone decide that. */
bool ac_plan_quantized(const ac_op_step *step, uint32_t features, ac_op_list *list);

/* convert.c: appends the op that ac_convert() would take between two encodings. */
void ac_append_conversion(ac_value input, const ac_encoding *from, const ac_encoding *to,
                          ac_value result, uint32_t features, ac_op_list *list);

/* The most that such a conversion's record takes. */
enum { AC_PLAIN_CONVERSION_BYTES = 176 };

#endif
