/* AC_TYPED_KERNELS, an element at a time. */
#include "cpu/bits.h"
#include "cpu/portable/arithmetic/loop.h"
#include "cpu/portable/element.h"

static uint64_t saturated(ac_type type, int64_t value)
{
    const int64_t highest = (int64_t)ac_highest(type);
    return (uint64_t)(value < ac_lowest(type) ? ac_lowest(type)
                      : value > highest       ? highest
                                              : value);
}

/* Each of these gives the bits of the result for element `i`. */

AC_INLINE uint64_t widen(ac_type type, const ac_arguments *x, ptrdiff_t i)
{
    const float value = (float)ac_element_value(type, x->in[0], i);
    return ac_bits_of(ac_is_float(type) ? value
                                        : (value - x->constants[1][0]) * x->constants[0][0]);
}

AC_INLINE uint64_t narrow(ac_type type, const ac_arguments *x, ptrdiff_t i)
{
    const float value = (float)ac_element_value(AC_TYPE_F32, x->in[0], i);
    if (ac_is_float(type))
        return type == AC_TYPE_F16 ? ac_f32_to_f16(value) : ac_f32_to_bf16(value);
    const float steps = ac_round(ac_clamp(value * x->constants[0], -0x1p20F, 0x1p20F))[0];
    return saturated(type, (int32_t)((__builtin_isnan(steps) ? 0 : steps) + x->constants[1][0]));
}

AC_INLINE uint64_t add(ac_type type, const ac_arguments *x, ptrdiff_t i)
{
    int32_t sum = ((ac_int_lanes)x->constants[2])[0];
    for (int k = 0; k < 2; k++)
        sum += (int32_t)ac_element_value(type, x->in[k], i) * ((ac_int_lanes)x->constants[k])[0] *
               (1 << (16 - AC_BYTE_SUM_BITS));
    return saturated(type, sum >> 16);
}

AC_INLINE uint64_t multiply(ac_type type, const ac_arguments *x, ptrdiff_t i)
{
    const int32_t zeros = ((ac_int_lanes)x->constants[1])[0];
    const int64_t a = (int32_t)ac_element_value(type, x->in[0], i) - (int16_t)zeros;
    const int64_t b = (int32_t)ac_element_value(type, x->in[1], i) - (zeros >> 16);
    const int64_t steps = (a * b * ((ac_int_lanes)x->constants[0])[0] + (1 << 30)) >> 31;
    return saturated(type, steps + ((ac_int_lanes)x->constants[2])[0]);
}

AC_INLINE uint64_t choose(ptrdiff_t width, const ac_arguments *x, ptrdiff_t i)
{
    return ac_load_bits(width, x->in[x->in[0][i] ? 1 : 2] + i * width);
}

#define DEFINE(name, width, element)                                                               \
    static ac_lanes name##_formula(const ac_arguments *x)                                          \
    {                                                                                              \
        uint8_t results[AC_VECTOR_BYTES];                                                          \
        for (ptrdiff_t i = 0; i < AC_VECTOR_BYTES / (width); i++)                                  \
            ac_store_bits(width, results + i * (width), element);                                  \
        return ac_load_lanes(results);                                                             \
    }                                                                                              \
    AC_DEFINE_KERNEL(name, name##_formula, .out = (width))

DEFINE(from_f16, 4, widen(AC_TYPE_F16, x, i))
DEFINE(from_bf16, 4, widen(AC_TYPE_BF16, x, i))
DEFINE(from_u8, 4, widen(AC_TYPE_U8, x, i))
DEFINE(from_i8, 4, widen(AC_TYPE_I8, x, i))
DEFINE(from_i16, 4, widen(AC_TYPE_I16, x, i))
DEFINE(to_f16, 2, narrow(AC_TYPE_F16, x, i))
DEFINE(to_bf16, 2, narrow(AC_TYPE_BF16, x, i))
DEFINE(to_u8, 1, narrow(AC_TYPE_U8, x, i))
DEFINE(to_i8, 1, narrow(AC_TYPE_I8, x, i))
DEFINE(to_i16, 2, narrow(AC_TYPE_I16, x, i))
DEFINE(add_u8, 1, add(AC_TYPE_U8, x, i))
DEFINE(add_i8, 1, add(AC_TYPE_I8, x, i))
DEFINE(mul_u8, 1, multiply(AC_TYPE_U8, x, i))
DEFINE(mul_i8, 1, multiply(AC_TYPE_I8, x, i))
DEFINE(select_1, 1, choose(1, x, i))
DEFINE(select_2, 2, choose(2, x, i))
DEFINE(select_4, 4, choose(4, x, i))
DEFINE(select_8, 8, choose(8, x, i))

void ac_portable_table_kernel(const ac_op *op, const ac_op_tile *tile)
{
    const uint8_t *table = ((const ac_table_op *)op)->table;
    for (ptrdiff_t r = 0; r < tile->rows; r++)
        for (ptrdiff_t c = 0; c < tile->columns; c++)
            tile->dst[r * tile->pitch + c] = table[tile->in->at[r * tile->in->pitch + c]];
}
