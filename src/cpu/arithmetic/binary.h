/* Defines AC_BINARY_KERNELS for the backend whose loop.h came before. */
#include "cpu/bits.h"

AC_DEFINE_F32_KERNEL(add_f32, 2, a + b, .group = 4, .for_scalars = true)
AC_DEFINE_F32_KERNEL(sub_f32, 2, a - b, .group = 4, .for_scalars = true)
AC_DEFINE_F32_KERNEL(mul_f32, 2, (a * b), .group = 4, .for_scalars = true)
AC_DEFINE_F32_KERNEL(div_f32, 2, a / b, .group = 1)
AC_DEFINE_F32_KERNEL(maximum_f32, 2, ac_higher(a, b), .group = 4)
AC_DEFINE_F32_KERNEL(minimum_f32, 2, ac_lower(a, b), .group = 4)

typedef int64_t long_lanes __attribute__((vector_size(16)));
typedef uint64_t unsigned_long_lanes __attribute__((vector_size(16)));

/* The one quotient that overflows, of the lowest number by -1, wraps. */
AC_INLINE ac_lanes quotients(ptrdiff_t width, const ac_arguments *x)
{
    uint8_t results[AC_VECTOR_BYTES];
    for (ptrdiff_t i = 0; i < AC_VECTOR_BYTES; i += width) {
        const uint64_t a = ac_load_bits(width, x->in[0] + i);
        const uint64_t b = ac_load_bits(width, x->in[1] + i);
        const uint64_t quotient = b == 0                                 ? 0
                                  : b == ac_low_bytes(width, UINT64_MAX) ? 0 - a
                                  : width == 4 ? (uint64_t)((int32_t)a / (int32_t)b)
                                               : (uint64_t)((int64_t)a / (int64_t)b);
        ac_store_bits(width, results + i, quotient);
    }
    return ac_load_lanes(results);
}

#define DEFINE_INTEGER_KERNEL(name, width, lanes, expression, vectors)                             \
    AC_INLINE ac_lanes name##_formula(const ac_arguments *x)                                       \
    {                                                                                              \
        const lanes a = (lanes)ac_input(x, 0);                                                     \
        const lanes b = (lanes)ac_input(x, 1);                                                     \
        (void)a, (void)b;                                                                          \
        return (ac_lanes)(expression);                                                             \
    }                                                                                              \
    AC_DEFINE_KERNEL(name, name##_formula, .in = {width, width}, .out = (width), .group = (vectors))

#define A_IF(condition) ac_choose((ac_int_lanes)(condition), (ac_lanes)a, (ac_lanes)b)

/* Unsigned lanes wrap. */
#define DEFINE_INTEGER_KERNELS(type, width, signed_lanes, unsigned_lanes)                          \
    DEFINE_INTEGER_KERNEL(add_##type, width, unsigned_lanes, a + b, 2)                             \
    DEFINE_INTEGER_KERNEL(sub_##type, width, unsigned_lanes, a - b, 2)                             \
    DEFINE_INTEGER_KERNEL(mul_##type, width, unsigned_lanes, (a * b), 1)                           \
    DEFINE_INTEGER_KERNEL(div_##type, width, signed_lanes, quotients(width, x), 1)                 \
    DEFINE_INTEGER_KERNEL(maximum_##type, width, signed_lanes, A_IF(a > b), 1)                     \
    DEFINE_INTEGER_KERNEL(minimum_##type, width, signed_lanes, A_IF(a < b), 1)

DEFINE_INTEGER_KERNELS(i32, 4, ac_int_lanes, ac_bit_lanes)
DEFINE_INTEGER_KERNELS(i64, 8, long_lanes, unsigned_long_lanes)

/* Halves the `width` masks of lanes of that width until they are one of bytes, and makes those
 * bools. `if_false` is 0 or 1 in each lane. */
AC_INLINE ac_lanes to_bools(ptrdiff_t width, ac_int_lanes *masks, ac_lanes if_false)
{
    AC_UNROLL
    for (int round = 1; round <= __builtin_ctz((unsigned)width); round++) {
        const ptrdiff_t count = width >> round;
        AC_UNROLL
        for (ptrdiff_t i = 0; i < count; i++)
            masks[i] = ac_narrow_masks(masks[2 * i], masks[2 * i + 1]);
    }
    return (ac_lanes)((masks[0] ^ -(ac_int_lanes)if_false) & 0x01010101);
}

#define DEFINE_COMPARISON(name, width, lanes, relation)                                            \
    AC_INLINE ac_lanes name##_formula(const ac_arguments *x)                                       \
    {                                                                                              \
        ac_int_lanes masks[width];                                                                 \
        AC_UNROLL                                                                                  \
        for (ptrdiff_t i = 0; i < (width); i++) {                                                  \
            const lanes a = (lanes)ac_load_lanes(x->in[0] + i * AC_VECTOR_BYTES);                  \
            const lanes b = (lanes)ac_load_lanes(x->in[1] + i * AC_VECTOR_BYTES);                  \
            masks[i] = (ac_int_lanes)(relation);                                                   \
        }                                                                                          \
        return to_bools(width, masks, x->constants[0]);                                            \
    }                                                                                              \
    AC_DEFINE_KERNEL(name, name##_formula, .in = {width, width}, .out = 1, .group = 1)

#define DEFINE_COMPARISONS(type, width, lanes)                                                     \
    DEFINE_COMPARISON(equal_##type, width, lanes, a == b)                                          \
    DEFINE_COMPARISON(less_##type, width, lanes, a < b)                                            \
    DEFINE_COMPARISON(less_equal_##type, width, lanes, a <= b)

DEFINE_COMPARISONS(f32, 4, ac_lanes)
DEFINE_COMPARISONS(i32, 4, ac_int_lanes)
DEFINE_COMPARISONS(i64, 8, long_lanes)
