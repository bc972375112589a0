/* AC_TYPED_KERNELS on NEON. */
#include "cpu/arithmetic_kernels.h"

#if AC_HAVE_NEON

#include "core/type_traits.h"
#include "cpu/neon/arithmetic/loop.h"
#include "cpu/neon/narrow.h"

/* The float 2^23 + n has the integer n in its low bits, so a shuffle and a subtraction convert it.
 * A signed integer is first moved up by half its range, by a flip of its top bit. */
AC_INLINE ac_lanes dequantize(ac_type type, ac_vector elements, const ac_lanes *constants)
{
    static const ac_lanes big = AC_IN_EACH_LANE(0x1p23F);
    const uint32x4_t lane = {0, 1, 2, 3};
    const uint32x4_t indices = type == AC_TYPE_I16 ? lane * 0x0202 + 0xffff0100 : lane + 0xffffff00;
    elements ^= (ac_vector)vdupq_n_u16(type == AC_TYPE_I16  ? 0x8000
                                       : type == AC_TYPE_I8 ? 0x8080
                                                            : 0);
    const ac_vector fresh = (ac_vector)*ac_reloaded(&big, (ac_lanes)elements);
    const ac_lanes biased = (ac_lanes)vqtbx1q_u8(fresh, elements, (ac_vector)indices);
    return (biased - (constants[1] + (0x1p23F - (float)ac_lowest(type)))) * constants[0];
}

AC_INLINE ac_lanes widen(ac_type type, const ac_arguments *x)
{
    const ac_vector elements = ac_load_part(x->in[0], AC_LANES * ac_width_of(type));
    return ac_is_float(type) ? (ac_lanes)ac_widen_float(type, elements, false)
                             : dequantize(type, elements, x->constants);
}

/* Eight elements. fcvtns saturates, and gives 0 for a NaN. */
AC_INLINE int16x8_t quantize(ac_type type, const uint8_t *src, const ac_lanes *constants)
{
    const int32x4_t zero = vcvtq_s32_f32(constants[1]);
    const int32x4_t a = vcvtnq_s32_f32(ac_load_lanes(src) * constants[0]);
    const int32x4_t b = vcvtnq_s32_f32(ac_load_lanes(src + AC_VECTOR_BYTES) * constants[0]);
    return type == AC_TYPE_I16 ? ac_to_i16(vqaddq_s32(a, zero), vqaddq_s32(b, zero))
                               : vqaddq_s16(ac_to_i16(a, b), ac_to_i16(zero, zero));
}

AC_INLINE ac_vector narrow(ac_type type, const ac_arguments *x)
{
    const uint8_t *src = x->in[0];
    switch (type) {
    case AC_TYPE_F16: return ac_to_f16(ac_load_lanes(src), ac_load_lanes(src + AC_VECTOR_BYTES));
    case AC_TYPE_BF16: return ac_to_bf16(ac_load_lanes(src), ac_load_lanes(src + AC_VECTOR_BYTES));
    case AC_TYPE_I16: return (ac_vector)quantize(type, src, x->constants);
    default:
        return ac_to_bytes(type, quantize(type, src, x->constants),
                           quantize(type, src + 2 * AC_VECTOR_BYTES, x->constants));
    }
}

/* Widening also shifts each byte, so that the result is the high half of a 32-bit sum. */
AC_INLINE ac_vector add(ac_type type, const ac_arguments *x)
{
    enum { SHIFT = 16 - AC_BYTE_SUM_BITS };
    int32x4_t sums[4];
    AC_UNROLL
    for (int q = 0; q < 4; q++)
        sums[q] = (int32x4_t)x->constants[2];
    AC_UNROLL
    for (int k = 0; k < 2; k++) {
        const ac_vector bytes = vld1q_u8(x->in[k]);
        const int16x8_t multiplier =
            ac_to_i16((int32x4_t)x->constants[k], (int32x4_t)x->constants[k]);
        AC_UNROLL
        for (int h = 0; h < 2; h++) {
            const uint8x8_t half = h == 0 ? vget_low_u8(bytes) : vget_high_u8(bytes);
            const int16x8_t wide = type == AC_TYPE_I8 ? vshll_n_s8((int8x8_t)half, SHIFT)
                                                      : (int16x8_t)vshll_n_u8(half, SHIFT);
            sums[2 * h] = vmlal_s16(sums[2 * h], vget_low_s16(wide), vget_low_s16(multiplier));
            sums[2 * h + 1] = vmlal_high_s16(sums[2 * h + 1], wide, multiplier);
        }
    }
    return ac_to_bytes(type, (int16x8_t)ac_odd_lanes(2, (ac_vector)sums[0], (ac_vector)sums[1]),
                       (int16x8_t)ac_odd_lanes(2, (ac_vector)sums[2], (ac_vector)sums[3]));
}

/* Half of the elements of input `k`, less its zero point. */
AC_INLINE int16x8_t load_difference(ac_type type, const ac_arguments *x, int k, int half)
{
    const ac_vector bytes = vld1q_u8(x->in[k]);
    const ac_vector zero = vqtbl1q_u8((ac_vector)x->constants[1], vdupq_n_u8((uint8_t)(2 * k)));
    if (type == AC_TYPE_U8)
        return (int16x8_t)(half ? vsubl_high_u8(bytes, zero)
                                : vsubl_u8(vget_low_u8(bytes), vget_low_u8(zero)));
    return half ? vsubl_high_s8((int8x16_t)bytes, (int8x16_t)zero)
                : vsubl_s8(vget_low_s8((int8x16_t)bytes), vget_low_s8((int8x16_t)zero));
}

AC_INLINE ac_vector multiply(ac_type type, const ac_arguments *x)
{
    const int32x4_t factor = (int32x4_t)x->constants[0];
    const int32x4_t zero = (int32x4_t)x->constants[2];
    int16x8_t halves[2];
    AC_UNROLL
    for (int h = 0; h < 2; h++) {
        const int16x8_t a = load_difference(type, x, 0, h);
        const int16x8_t b = load_difference(type, x, 1, h);
        const int32x4_t low = vqrdmulhq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), factor);
        const int32x4_t high = vqrdmulhq_s32(vmull_high_s16(a, b), factor);
        halves[h] = vqaddq_s16(ac_to_i16(low, high), ac_to_i16(zero, zero));
    }
    return ac_to_bytes(type, halves[0], halves[1]);
}

AC_INLINE ac_lanes choose(ptrdiff_t width, const ac_arguments *x)
{
    const ac_vector places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    ac_vector bools = ac_load_part(x->in[0], AC_VECTOR_BYTES / width);
    if (width > 1)
        bools = vqtbl1q_u8(bools, places / vdupq_n_u8((uint8_t)width));
    return ac_choose((ac_int_lanes)vtstq_u8(bools, bools), ac_input(x, 1), ac_input(x, 2));
}

#define DEFINE(name, expression, ...)                                                              \
    AC_INLINE ac_lanes name##_formula(const ac_arguments *x)                                       \
    {                                                                                              \
        return (ac_lanes)(expression);                                                             \
    }                                                                                              \
    AC_DEFINE_KERNEL(name, name##_formula, __VA_ARGS__)

DEFINE(from_f16, widen(AC_TYPE_F16, x), .in = {2}, .out = 4, .group = 4)
DEFINE(from_bf16, widen(AC_TYPE_BF16, x), .in = {2}, .out = 4, .group = 4)
DEFINE(from_u8, widen(AC_TYPE_U8, x), .in = {1}, .out = 4, .group = 4)
DEFINE(from_i8, widen(AC_TYPE_I8, x), .in = {1}, .out = 4, .group = 4)
DEFINE(from_i16, widen(AC_TYPE_I16, x), .in = {2}, .out = 4, .group = 4)
DEFINE(to_f16, narrow(AC_TYPE_F16, x), .in = {4}, .out = 2, .group = 1)
DEFINE(to_bf16, narrow(AC_TYPE_BF16, x), .in = {4}, .out = 2, .group = 1)
DEFINE(to_u8, narrow(AC_TYPE_U8, x), .in = {4}, .out = 1, .group = 1)
DEFINE(to_i8, narrow(AC_TYPE_I8, x), .in = {4}, .out = 1, .group = 1)
DEFINE(to_i16, narrow(AC_TYPE_I16, x), .in = {4}, .out = 2, .group = 1)
DEFINE(add_u8, add(AC_TYPE_U8, x), .in = {1, 1}, .out = 1, .group = 1)
DEFINE(add_i8, add(AC_TYPE_I8, x), .in = {1, 1}, .out = 1, .group = 1)
DEFINE(mul_u8, multiply(AC_TYPE_U8, x), .in = {1, 1}, .out = 1, .group = 1)
DEFINE(mul_i8, multiply(AC_TYPE_I8, x), .in = {1, 1}, .out = 1, .group = 1)
DEFINE(select_1, choose(1, x), .in = {1, 1, 1}, .out = 1, .group = 1)
DEFINE(select_2, choose(2, x), .in = {1, 2, 2}, .out = 2, .group = 2)
DEFINE(select_4, choose(4, x), .in = {1, 4, 4}, .out = 4, .group = 4)
DEFINE(select_8, choose(8, x), .in = {1, 8, 8}, .out = 8, .group = 1)

#endif
