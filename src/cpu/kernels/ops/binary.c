/* The functions of two operands, and their ops. */
#include "core/type_traits.h"
#include "cpu/kernels/ops/arithmetic.h"
#include "cpu/portable/float16.h"

#define WIDE_KERNELS(id)                                                                           \
    .f32 = AC_TWINS(id##_f32), .i32 = AC_TWINS(id##_i32), .i64 = AC_TWINS(id##_i64)

#define IN_F64(id, expression)                                                                     \
    static double id##_in_f64(double a, double b)                                                  \
    {                                                                                              \
        return expression;                                                                         \
    }

IN_F64(add, a + b)
IN_F64(sub, a - b)
IN_F64(mul, (a * b))
IN_F64(div, a / b)
IN_F64(maximum, a > b || __builtin_isnan(a) ? a : b)
IN_F64(minimum, a < b || __builtin_isnan(a) ? a : b)

#define ARITHMETIC(id)         .name = #id, WIDE_KERNELS(id), .f16 = AC_ON_FP16(id), .in_f64 = id##_in_f64
#define COMPARISON(id, kernel) .name = #id, .cost = 1, WIDE_KERNELS(kernel), .compares = true

static const ac_kernels byte_sums[] = {AC_TWINS(add_u8), AC_TWINS(add_i8)};
static const ac_kernels byte_products[] = {AC_TWINS(mul_u8), AC_TWINS(mul_i8)};

const ac_function ac_add_function = {ARITHMETIC(add), .cost = 1, .sign_of_b = 1,
                                     .on_bytes = byte_sums};
const ac_function ac_mul_function = {ARITHMETIC(mul), .cost = 1, .on_bytes = byte_products};

const ac_function *ac_binary_function_of(ac_binary_function function)
{
    static const ac_function others[] = {
        [AC_BINARY_SUB] = {ARITHMETIC(sub), .cost = 1, .sign_of_b = -1, .on_bytes = byte_sums},
        [AC_BINARY_DIV] = {ARITHMETIC(div), .cost = 4},
        [AC_BINARY_MAXIMUM] = {ARITHMETIC(maximum), .cost = 1},
        [AC_BINARY_MINIMUM] = {ARITHMETIC(minimum), .cost = 1},
        [AC_BINARY_EQUAL] = {COMPARISON(equal, equal)},
        [AC_BINARY_NOT_EQUAL] = {COMPARISON(not_equal, equal), .negates = true},
        [AC_BINARY_LESS] = {COMPARISON(less, less)},
        [AC_BINARY_LESS_EQUAL] = {COMPARISON(less_equal, less_equal)},
        [AC_BINARY_GREATER] = {COMPARISON(greater, less), .exchanges = true},
        [AC_BINARY_GREATER_EQUAL] = {COMPARISON(greater_equal, less_equal), .exchanges = true},
    };
    if (function == AC_BINARY_ADD || function == AC_BINARY_MUL)
        return function == AC_BINARY_ADD ? &ac_add_function : &ac_mul_function;
    return function > 0 && (size_t)function < AC_COUNT_OF(others) ? &others[function] : NULL;
}

/* False for an f32 that is not known yet, or that f16 cannot hold. */
static bool take_as_f16(ac_argument *argument)
{
    if (argument->value.width == sizeof(uint16_t))
        return true;
    const uint32_t bits = argument->scalar.u32;
    argument->value.width = sizeof(uint16_t);
    argument->scalar.u16 = ac_f32_to_f16(ac_float_of(bits));
    return argument->value.home == AC_IN_RECORD &&
           ac_bits_of(ac_f16_to_f32(argument->scalar.u16)) == bits;
}

/* Appends the op of the CPU's own f16 arithmetic, if it has that and the bits would be the same. */
static bool plan_f16(const ac_op_step *step, uint32_t features, ac_op_list *list)
{
    ac_arithmetic_op op;
    if (!ac_begin_arithmetic_op(&op, &step->desc->arithmetic.function->f16, features,
                                ac_result_of(step)))
        return false;
    for (int k = 0; k < 2; k++) {
        ac_argument argument = ac_argument_of(step, k);
        if (!take_as_f16(&argument))
            return false;
        ac_add_input(&op, argument);
    }
    ac_append_op(list, &op.op, AC_TYPE_F16);
    return true;
}

static int plan_binary(ac_op_chain chain, uint32_t features, ac_op_list *list)
{
    const ac_op_step *step = chain.at;
    const ac_arithmetic *arithmetic = &step->desc->arithmetic;
    if ((step->desc->to == AC_TYPE_F16 && plan_f16(step, features, list)) ||
        (ac_is_quantized_type(step->desc->to) && ac_plan_quantized(step, features, list)))
        return 1;
    const ac_function *function = arithmetic->function;
    const ac_kernels *kernels = arithmetic->in->type == AC_TYPE_I32   ? &function->i32
                                : arithmetic->in->type == AC_TYPE_I64 ? &function->i64
                                                                      : &function->f32;
    ac_arithmetic_op op;
    ac_begin_arithmetic_op(&op, kernels, features, ac_result_of(step));
    for (int i = 0; i < 2; i++) {
        const int k = function->exchanges ? 1 - i : i;
        ac_add_input(&op, ac_widen(ac_argument_of(step, k), &arithmetic->in[k], features, list));
    }
    op.constants[0].i32 = function->negates;
    op.name = function->compares ? function->name : op.name;
    ac_append_narrowed(&op, &arithmetic->out, ac_result_of(step), features, list);
    return 1;
}

void ac_describe_binary_op(const ac_arithmetic *arithmetic, ac_op_desc *op)
{
    const bool is_wide =
        ac_width_of(arithmetic->in[0].type) >= 4 && ac_width_of(arithmetic->in[1].type) >= 4;
    const int conversions = is_wide ? 0 : 3;
    /* Whether one op does it on most CPUs, and at most scales. */
    const bool is_direct =
        arithmetic->out.type == AC_TYPE_F16 ||
        (ac_width_of(arithmetic->out.type) == 1 && arithmetic->function->on_bytes);
    *op = (ac_op_desc){.plan = plan_binary,
                       .from = arithmetic->in->type,
                       .to = arithmetic->out.type,
                       .input_count = 2,
                       .cost = arithmetic->function->cost + (is_direct ? 0 : conversions),
                       .bytes = ac_arithmetic_bytes(1 + conversions),
                       .arithmetic = *arithmetic};
}
