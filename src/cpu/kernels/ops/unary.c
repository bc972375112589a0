/* The functions of one operand, and their ops. */
#include "cpu/kernels/ops/arithmetic.h"

// clang-format off
#define FUNCTION(id, time) {.name = #id, .cost = (time), .f32 = AC_TWINS(id)}
// clang-format on

const ac_function *ac_unary_function_of(ac_unary_function function)
{
    static const ac_function functions[] = {
        [AC_UNARY_NEG] = FUNCTION(neg, 1),
        [AC_UNARY_ABS] = FUNCTION(abs, 1),
        [AC_UNARY_SQUARE] = FUNCTION(square, 1),
        [AC_UNARY_SQRT] = FUNCTION(sqrt, 4),
        [AC_UNARY_RECIPROCAL] = FUNCTION(reciprocal, 4),
        [AC_UNARY_RELU] = {"relu", 1, AC_TWINS(relu), .f16 = AC_ON_FP16(clip)},
        [AC_UNARY_LEAKY_RELU] = FUNCTION(leaky_relu, 1),
        [AC_UNARY_CLIP] = {"clip", 1, AC_TWINS(clip), .f16 = AC_ON_FP16(clip)},
        [AC_UNARY_FLOOR] = FUNCTION(floor, 1),
        [AC_UNARY_CEIL] = FUNCTION(ceil, 1),
        [AC_UNARY_ROUND] = FUNCTION(round, 1),
        [AC_UNARY_EXP] = FUNCTION(exp, 6),
        [AC_UNARY_LOG] = FUNCTION(log, 9),
        [AC_UNARY_TANH] = FUNCTION(tanh, 7),
        [AC_UNARY_SIGMOID] = FUNCTION(sigmoid, 7),
        [AC_UNARY_ERF] = FUNCTION(erf, 8),
        [AC_UNARY_RSQRT] = FUNCTION(rsqrt, 8),
        [AC_UNARY_SILU] = FUNCTION(silu, 7),
        [AC_UNARY_GELU] = FUNCTION(gelu, 5),
        [AC_UNARY_GELU_TANH] = FUNCTION(gelu_tanh, 6),
        [AC_UNARY_HARDSWISH] = FUNCTION(hardswish, 2),
        [AC_UNARY_HARDSIGMOID] = FUNCTION(hardsigmoid, 1),
    };
    return function > 0 && (size_t)function < AC_COUNT_OF(functions) ? &functions[function] : NULL;
}

static void set_parameters(ac_arithmetic_op *op, const ac_arithmetic *arithmetic, ac_argument input)
{
    op->constants[0].f32 = arithmetic->parameters[0];
    op->constants[1].f32 = arithmetic->parameters[1];
    ac_add_input(op, input);
}

static int plan_floats(ac_op_chain chain, uint32_t features, ac_op_list *list)
{
    const ac_arithmetic *arithmetic = &chain.at->desc->arithmetic;
    const ac_value result = ac_result_of(chain.at);
    const ac_argument input = ac_argument_of(chain.at, 0);
    ac_arithmetic_op op;
    if (arithmetic->out.type == AC_TYPE_F16 &&
        ac_begin_arithmetic_op(&op, &arithmetic->function->f16, features, result)) {
        set_parameters(&op, arithmetic, input);
        ac_append_op(list, &op.op, AC_TYPE_F16);
    } else {
        ac_begin_arithmetic_op(&op, &arithmetic->function->f32, features, result);
        set_parameters(&op, arithmetic, ac_widen(input, arithmetic->in, features, list));
        ac_append_narrowed(&op, &arithmetic->out, result, features, list);
    }
    return 1;
}

/* The very ops of a dequantization and a quantization go around the function's. */
static int plan_quantized(ac_op_chain chain, uint32_t features, ac_op_list *list)
{
    static const ac_encoding real = {AC_TYPE_F32, {1, 0}};
    const ac_arithmetic *arithmetic = &chain.at->desc->arithmetic;
    const ac_value x = ac_new_value(list, sizeof(float));
    const ac_value y = ac_new_value(list, sizeof(float));
    ac_append_conversion(chain.at->in[0], arithmetic->in, &real, x, features, list);
    ac_arithmetic_op op;
    ac_begin_arithmetic_op(&op, &arithmetic->function->f32, features, y);
    set_parameters(&op, arithmetic, (ac_argument){.value = x});
    ac_append_op(list, &op.op, AC_TYPE_F32);
    ac_append_conversion(y, &real, &arithmetic->out, ac_result_of(chain.at), features, list);
    return 1;
}

_Static_assert(2 * AC_PLAIN_CONVERSION_BYTES + sizeof(ac_arithmetic_op) <= AC_MAX_OP_BYTES,
               "the ops of a quantized function must fit");

void ac_describe_unary_op(const ac_arithmetic *arithmetic, ac_op_desc *op)
{
    const ac_type type = arithmetic->out.type;
    const bool is_quantized = ac_is_quantized_type(type);
    const int conversions = type == AC_TYPE_F32 ? 0 : 2;
    *op =
        (ac_op_desc){.plan = is_quantized ? plan_quantized : plan_floats,
                     .from = type,
                     .to = type,
                     .input_count = 1,
                     .cost = arithmetic->function->cost + conversions,
                     .bytes = is_quantized ? AC_MAX_OP_BYTES : ac_arithmetic_bytes(1 + conversions),
                     .arithmetic = *arithmetic};
}
