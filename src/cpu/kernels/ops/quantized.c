/* The ways to a quantized binary result that do not go through f32. Every way may err by 0.02
 * of the result's step before it rounds. */
#include "cpu/bits.h"
#include "cpu/kernels/ops/arithmetic.h"
#include "cpu/portable/element.h"

/* To nearest even, for a value that fits. */
static int32_t nearest(double value)
{
    return (int32_t)(value + 0x1.8p52 - 0x1.8p52);
}

/* How many of the result's steps one of an input is. */
static double ratio_of(const ac_arithmetic *arithmetic, int k)
{
    return (double)arithmetic->in[k].quantization.scale / arithmetic->out.quantization.scale;
}

/* A sum of bytes in integers, if each multiplier fits 16 bits. The bias makes it exact in the
 * middle of both ranges, so the multipliers' rounding costs at most 2 x 128 x 2^-14 of a step. */
static bool set_byte_sum(const ac_arithmetic *arithmetic, ac_constant *constants)
{
    const ac_type type = arithmetic->out.type;
    const double one = 1 << AC_BYTE_SUM_BITS;
    const double middle = (double)ac_lowest(type) + 128;
    double bias = arithmetic->out.quantization.zero_point + 0.5;
    for (int k = 0; k < 2; k++) {
        if (ratio_of(arithmetic, k) * one > INT16_MAX)
            return false;
        const double ratio =
            ratio_of(arithmetic, k) * (k == 0 ? 1 : arithmetic->function->sign_of_b);
        constants[k].i32 = nearest(ratio * one);
        bias += (middle - arithmetic->in[k].quantization.zero_point) * ratio -
                middle * constants[k].i32 / one;
    }
    constants[2].i32 = nearest(bias * 0x1p16);
    return true;
}

/* A product of bytes in integers, if its one multiplier is below 1. The multiplier has 31 bits. */
static bool set_byte_product(const ac_arithmetic *arithmetic, ac_constant *constants)
{
    const ac_quantization a = arithmetic->in[0].quantization;
    const ac_quantization b = arithmetic->in[1].quantization;
    const double multiplier = ratio_of(arithmetic, 0) * b.scale * 0x1p31;
    if (multiplier > INT32_MAX)
        return false;
    constants[0].i32 = nearest(multiplier);
    constants[1].i32 = b.zero_point * 0x10000 + (uint16_t)a.zero_point;
    constants[2].i32 = arithmetic->out.quantization.zero_point;
    return true;
}

static bool plan_on_bytes(const ac_op_step *step, uint32_t features, ac_op_list *list)
{
    const ac_arithmetic *arithmetic = &step->desc->arithmetic;
    const ac_function *function = arithmetic->function;
    const ac_type type = arithmetic->out.type;
    if (!function->on_bytes || type == AC_TYPE_I16 ||
        arithmetic->in[0].type != arithmetic->in[1].type)
        return false;
    ac_arithmetic_op op;
    ac_begin_arithmetic_op(&op, &function->on_bytes[type == AC_TYPE_I8], features,
                           ac_result_of(step));
    if (!(function->sign_of_b != 0 ? set_byte_sum : set_byte_product)(arithmetic, op.constants))
        return false;
    ac_add_input(&op, ac_argument_of(step, 0));
    ac_add_input(&op, ac_argument_of(step, 1));
    ac_append_op(list, &op.op, type);
    return true;
}

static bool is_moderate(const ac_encoding *encoding)
{
    return encoding->quantization.scale >= 0x1p-40F && encoding->quantization.scale <= 0x1p40F;
}

/* A result is within 2^16 steps of its zero point, so a rounding to f32 costs it 2^-8 of a step,
 * and it can afford five roundings. The terms of a sum may cancel, so together they must not
 * exceed 2^17 steps. */
static bool suits_f32(const ac_arithmetic *arithmetic)
{
    double reach = 0;
    for (int k = 0; k < 2; k++) {
        const ac_encoding *in = &arithmetic->in[k];
        if (!is_moderate(in))
            return false;
        if (in->type == AC_TYPE_F32) /* It is not rounded. */
            continue;
        const ptrdiff_t zero = in->quantization.zero_point;
        const ptrdiff_t furthest =
            ac_max((ptrdiff_t)ac_highest(in->type) - zero, zero - (ptrdiff_t)ac_lowest(in->type));
        reach += (double)furthest * ratio_of(arithmetic, k);
    }
    return is_moderate(&arithmetic->out) &&
           (arithmetic->function->sign_of_b == 0 || reach <= 0x1p17);
}

typedef struct AC_MAY_ALIAS f64_op {
    ac_arithmetic_op head;
    ac_arithmetic arithmetic;
} f64_op;

/* f64 holds every real value exactly, and no product of two overflows. */
static void f64_kernel(const ac_op *op, const ac_op_tile *tile)
{
    const ac_arithmetic *arithmetic = &((const f64_op *)op)->arithmetic;
    const ac_quantization out = arithmetic->out.quantization;
    const double lowest = (double)ac_lowest(arithmetic->out.type) - out.zero_point;
    const double highest = (double)ac_highest(arithmetic->out.type) - out.zero_point;
    for (ptrdiff_t r = 0; r < tile->rows; r++) {
        for (ptrdiff_t c = 0; c < tile->columns; c++) {
            double real[2];
            for (int k = 0; k < 2; k++) {
                const ac_encoding *in = &arithmetic->in[k];
                const uint8_t *at = tile->in[k].at + r * tile->in[k].pitch + c * tile->in[k].step;
                real[k] = (ac_element_value(in->type, at, 0) - in->quantization.zero_point) *
                          in->quantization.scale;
            }
            const double steps = arithmetic->function->in_f64(real[0], real[1]) / out.scale;
            const double kept = steps < lowest ? lowest : steps > highest ? highest : steps;
            const int32_t element = (__builtin_isnan(kept) ? 0 : nearest(kept)) + out.zero_point;
            ac_store_bits(op->out.width, tile->dst + r * tile->pitch + c * op->out.width,
                          (uint64_t)element);
        }
    }
}

bool ac_plan_quantized(const ac_op_step *step, uint32_t features, ac_op_list *list)
{
    static const ac_kernels in_f64 = {"quantized_in_f64", {f64_kernel}};
    if (plan_on_bytes(step, features, list))
        return true;
    if (suits_f32(&step->desc->arithmetic))
        return false;
    f64_op op = {.arithmetic = step->desc->arithmetic};
    ac_begin_arithmetic_op(&op.head, &in_f64, features, ac_result_of(step));
    ac_add_input(&op.head, ac_argument_of(step, 0));
    ac_add_input(&op.head, ac_argument_of(step, 1));
    op.head.op.size = sizeof op;
    ac_append_op(list, &op.head.op, step->desc->to);
    return true;
}
