/* The record of an arithmetic op, and the ops that take its inputs to f32 and its result back. */
#include "cpu/kernels/ops/arithmetic.h"

#include "core/type_traits.h"

static AC_COLD void describe(const ac_op *head, ac_text *text)
{
    const ac_arithmetic_op *op = (const ac_arithmetic_op *)head;
    ac_text_append(text, "%s (%s)", op->name, ac_backend_name(op->backend));
}

bool ac_begin_arithmetic_op(ac_arithmetic_op *op, const ac_kernels *kernels, uint32_t features,
                            ac_value result)
{
    *op = (ac_arithmetic_op){.op = {.describe = describe,
                                    .out = result,
                                    .size = offsetof(ac_arithmetic_op, scalars),
                                    .broadcasts = true,
                                    .works_in_place = true},
                             .name = kernels->name};
    AC_FOR_EACH_BACKEND (backend, kernels->of, features) {
        op->op.kernel = kernels->of[backend];
        op->backend = (uint8_t)backend;
        return true;
    }
    return false;
}

void ac_add_input(ac_arithmetic_op *op, ac_argument input)
{
    if (input.value.home == AC_IN_RECORD) {
        const size_t taken =
            (op->op.size - offsetof(ac_arithmetic_op, scalars)) / sizeof input.scalar;
        AC_ASSUME(taken < AC_COUNT_OF(op->scalars));
        op->scalars[taken] = input.scalar;
        input.value.at = (int16_t)op->op.size;
        op->op.size = (uint16_t)(op->op.size + sizeof input.scalar);
    }
    op->op.in[op->op.input_count++] = input.value;
}

ac_argument ac_run_on_scalar(const ac_op *op, ac_element_bits scalar)
{
    ac_argument result = {{AC_IN_RECORD, op->out.width, 0}, {0}};
    const ac_op_input input = {(const uint8_t *)&scalar, op->in->width, 0};
    op->kernel(op, &(ac_op_tile){1, 1, (uint8_t *)&result.scalar, .in = {input}});
    return result;
}

typedef struct narrow_type {
    ac_type type;
    ac_kernels from, to;
} narrow_type;

static const narrow_type *find_narrow_type(ac_type type)
{
    static const narrow_type types[] = {
        {AC_TYPE_F16, AC_TWINS(from_f16), AC_TWINS(to_f16)},
        {AC_TYPE_BF16, AC_TWINS(from_bf16), AC_TWINS(to_bf16)},
        {AC_TYPE_U8, AC_TWINS(from_u8), AC_TWINS(to_u8)},
        {AC_TYPE_I8, AC_TWINS(from_i8), AC_TWINS(to_i8)},
        {AC_TYPE_I16, AC_TWINS(from_i16), AC_TWINS(to_i16)},
    };
    for (size_t i = 0; i < AC_COUNT_OF(types); i++)
        if (types[i].type == type)
            return &types[i];
    return NULL;
}

ac_argument ac_widen(ac_argument input, const ac_encoding *from, uint32_t features,
                     ac_op_list *list)
{
    const narrow_type *narrow = find_narrow_type(from->type);
    if (!narrow)
        return input;
    ac_arithmetic_op op;
    ac_begin_arithmetic_op(&op, &narrow->from, features, ac_new_value(list, sizeof(float)));
    ac_add_input(&op, input);
    op.constants[0].f32 = from->quantization.scale;
    op.constants[1].f32 = (float)from->quantization.zero_point;
    if (input.value.home == AC_IN_RECORD)
        return ac_run_on_scalar(&op.op, input.scalar);
    ac_append_op(list, &op.op, AC_TYPE_F32);
    return (ac_argument){.value = op.op.out};
}

void ac_append_narrowed(ac_arithmetic_op *op, const ac_encoding *to, ac_value result,
                        uint32_t features, ac_op_list *list)
{
    const narrow_type *narrow = find_narrow_type(to->type);
    op->op.out = narrow ? ac_new_value(list, sizeof(float)) : result;
    ac_append_op(list, &op->op, to->type);
    if (!narrow)
        return;
    ac_arithmetic_op last;
    ac_begin_arithmetic_op(&last, &narrow->to, features, result);
    ac_add_input(&last, (ac_argument){.value = op->op.out});
    last.constants[0].f32 = 1 / to->quantization.scale;
    last.constants[1].f32 = (float)to->quantization.zero_point;
    ac_append_op(list, &last.op, to->type);
}
