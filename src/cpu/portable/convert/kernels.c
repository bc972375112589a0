/* The twins of all convert kernels. A step goes through an array of 16 wide values, so that each
 * type needs one loop in and one loop out. */
#include "core/arithmetic.h"
#include "cpu/bits.h"
#include "cpu/convert_kernels.h"
#include "cpu/portable/element.h"

enum { LANES = AC_CONVERT_LANES };

/* Expands `X(type)` for each type. */
// clang-format off
#define FOR_EACH_INTEGER(X)                                                                        \
    X(AC_TYPE_I8) X(AC_TYPE_U8) X(AC_TYPE_I16) X(AC_TYPE_U16)                                      \
    X(AC_TYPE_I32) X(AC_TYPE_U32) X(AC_TYPE_I64) X(AC_TYPE_U64)
#define FOR_EACH_TYPE(X)                                                                           \
    X(AC_TYPE_BOOL) FOR_EACH_INTEGER(X) X(AC_TYPE_F16) X(AC_TYPE_BF16) X(AC_TYPE_F32) X(AC_TYPE_F64)
// clang-format on

/* An integer or a bool in 64 bits, with its sign extended. */
AC_INLINE uint64_t load_bits(ac_type type, const uint8_t *src, ptrdiff_t lane)
{
    if (ac_width_of(type) < 8)
        return (uint64_t)(int64_t)ac_element_value(type, src, lane);
    return ac_load_bits(8, src + 8 * lane);
}

AC_INLINE uint64_t saturated_bits(ac_type to, uint64_t bits, bool is_signed)
{
    if (is_signed && (int64_t)bits < 0)
        return (int64_t)bits < ac_lowest(to) ? (uint64_t)ac_lowest(to) : bits;
    return bits > ac_highest(to) ? ac_highest(to) : bits;
}

static void integers_step(const ac_convert_args *args, const uint8_t *src, uint8_t *dst)
{
    uint64_t bits[LANES];
    const bool is_signed = ac_is_signed_integer(args->from);
    const bool wraps = args->wraps;
#define LOAD(type)                                                                                 \
    case type:                                                                                     \
        for (int i = 0; i < LANES; i++)                                                            \
            bits[i] = load_bits(type, src, i);                                                     \
        break;
#define STORE(type)                                                                                \
    case type:                                                                                     \
        for (int i = 0; i < LANES; i++)                                                            \
            ac_store_bits(ac_width_of(type), dst + i * ac_width_of(type),                          \
                          wraps ? bits[i] : saturated_bits(type, bits[i], is_signed));             \
        break;

    switch (args->from) {
        FOR_EACH_INTEGER(LOAD)
    default:
        for (int i = 0; i < LANES; i++)
            bits[i] = src[i] != 0;
    }
    switch (args->to) {
        FOR_EACH_INTEGER(STORE)
    default:
        for (int i = 0; i < LANES; i++)
            dst[i] = bits[i] != 0;
    }
#undef LOAD
#undef STORE
}

static void integers(const ac_convert_args *args, const ac_sweeps *sweeps, const uint8_t *src,
                     uint8_t *dst)
{
    for (ptrdiff_t s = 0; s < sweeps->count; s++)
        for (ptrdiff_t i = 0; i < sweeps->steps; i++)
            integers_step(args, src + s * sweeps->sweep.src + i * sweeps->step.src,
                          dst + s * sweeps->sweep.dst + i * sweeps->step.dst);
}

static const ac_constants *constants_of(const ac_sweeps *sweeps, ptrdiff_t sweep, int lane)
{
    return sweeps->constants + sweep * sweeps->spacing +
           (sweeps->spacing == AC_CONSTANTS_BY_LANE ? lane : 0);
}

static int clamp(int value, int lowest, int highest)
{
    return value < lowest ? lowest : value > highest ? highest : value;
}

static int fixed_point_value(const ac_convert_args *args, const ac_fixed_point *k, int x)
{
    const int low = args->has_ties && (x & k->tie_bit) ? k->tie_low_byte : k->low_byte;
    const int n = clamp(((256 * x + low) * k->multiplier >> 15) + k->addend, INT16_MIN, INT16_MAX);
    const int lowest = args->to == AC_TYPE_I8 ? INT8_MIN : 0;
    return clamp(n >> args->fraction_bits, lowest, lowest + UINT8_MAX);
}

static void fixed_point(const ac_convert_args *args, const ac_sweeps *sweeps, const uint8_t *src,
                        uint8_t *dst)
{
    const int flip = args->from == AC_TYPE_I8 ? 0x80 : 0;
    for (ptrdiff_t s = 0; s < sweeps->count; s++) {
        for (int lane = 0; lane < LANES; lane++) {
            const ac_fixed_point k = constants_of(sweeps, s, lane)->fixed_point;
            const uint8_t *from = src + s * sweeps->sweep.src + lane;
            uint8_t *to = dst + s * sweeps->sweep.dst + lane;
            for (ptrdiff_t i = 0; i < sweeps->steps; i++)
                to[i * sweeps->step.dst] =
                    (uint8_t)fixed_point_value(args, &k, (from[i * sweeps->step.src] ^ flip) - 128);
        }
    }
}

/* As ac_rounded_to_odd(), from 64 bits of two's complement to the 53 of a double. */
static uint64_t bits_rounded_to_odd(uint64_t bits, bool is_signed)
{
    const uint64_t magnitude = is_signed && (int64_t)bits < 0 ? 0 - bits : bits;
    const uint64_t dropped = magnitude >> 53 ? 0x7ff : 0;
    return (bits | ((bits & dropped) + dropped)) & ~dropped;
}

AC_INLINE double decode(ac_type type, bool rounds_again, const uint8_t *src, ptrdiff_t lane)
{
    if ((type != AC_TYPE_I64 && type != AC_TYPE_U64) || !rounds_again)
        return ac_element_value(type, src, lane);
    const uint64_t bits = bits_rounded_to_odd(load_bits(type, src, lane), type == AC_TYPE_I64);
    return ac_element_value(type, &bits, 0);
}

/* To a whole number. From 2^52 on, a double has no fraction. */
AC_INLINE double rounded(double value, bool toward_zero)
{
    const double magnitude = __builtin_fabs(value);
    const double nearest = magnitude < 0x1p52 ? (magnitude + 0x1p52) - 0x1p52 : magnitude;
    return __builtin_copysign(nearest - (toward_zero && nearest > magnitude), value);
}

AC_INLINE uint64_t encode_integer(ac_type type, double whole, double zero_point)
{
    const double sum = (__builtin_isnan(whole) ? 0 : whole) + zero_point;
    if (sum >= (double)ac_highest(type))
        return ac_highest(type);
    if (!(sum > (double)ac_lowest(type)))
        return (uint64_t)ac_lowest(type);
    return type == AC_TYPE_U64 ? (uint64_t)sum : (uint64_t)(int64_t)sum;
}

AC_INLINE uint64_t encode(ac_type type, bool toward_zero, double value, double zero_point)
{
    uint64_t bits;
    switch (type) {
    case AC_TYPE_BOOL: return value != 0;
    case AC_TYPE_F16: return ac_f32_to_f16(ac_rounded_to_odd(value));
    case AC_TYPE_BF16: return ac_f32_to_bf16(ac_rounded_to_odd(value));
    case AC_TYPE_F32: return ac_bits_of((float)value);
    case AC_TYPE_F64: memcpy(&bits, &value, sizeof bits); return bits;
    default: return encode_integer(type, rounded(value, toward_zero), zero_point);
    }
}

typedef struct affine_lanes {
    double offset[LANES], scale[LANES], zero_point[LANES];
} affine_lanes;

/* Rounding the exact sum or product of two floats to f64 and then to f32 gives what f32 does. */
static void apply(const ac_convert_args *args, const affine_lanes *k, double *values)
{
    if (!args->single) {
        for (int i = 0; i < LANES; i++)
            values[i] = (values[i] - k->offset[i]) * k->scale[i];
        return;
    }
    const bool rounds_once =
        ac_is_integer(args->to) && ac_width_of(args->to) <= 2 && !args->toward_zero;
    for (int i = 0; i < LANES; i++)
        values[i] = (float)((float)values[i] - k->offset[i]) * k->scale[i];
    for (int i = 0; i < LANES && !rounds_once; i++)
        values[i] = (float)values[i];
}

static void affine_step(const ac_convert_args *args, const affine_lanes *k, const uint8_t *src,
                        uint8_t *dst)
{
    double values[LANES];
    const bool rounds_again = ac_is_float(args->to) && args->to != AC_TYPE_F64;
    const bool toward_zero = args->toward_zero;
#define LOAD(type)                                                                                 \
    case type:                                                                                     \
        for (int i = 0; i < LANES; i++)                                                            \
            values[i] = decode(type, rounds_again, src, i);                                        \
        break;
#define STORE(type)                                                                                \
    case type:                                                                                     \
        for (int i = 0; i < LANES; i++)                                                            \
            ac_store_bits(ac_width_of(type), dst + i * ac_width_of(type),                          \
                          encode(type, toward_zero, values[i], k->zero_point[i]));                 \
        break;

    switch (args->from) {
        FOR_EACH_TYPE (LOAD)
        default: __builtin_unreachable();
    }
    apply(args, k, values);
    switch (args->to) {
        FOR_EACH_TYPE (STORE)
        default: __builtin_unreachable();
    }
#undef LOAD
#undef STORE
}

static void affine(const ac_convert_args *args, const ac_sweeps *sweeps, const uint8_t *src,
                   uint8_t *dst)
{
    for (ptrdiff_t s = 0; s < sweeps->count; s++) {
        affine_lanes k;
        for (int lane = 0; lane < LANES; lane++) {
            const ac_affine *given = &constants_of(sweeps, s, lane)->affine;
            k.offset[lane] = given->offset;
            k.scale[lane] = given->scale * args->gain;
            k.zero_point[lane] = given->zero_point;
        }
        for (ptrdiff_t i = 0; i < sweeps->steps; i++)
            affine_step(args, &k, src + s * sweeps->sweep.src + i * sweeps->step.src,
                        dst + s * sweeps->sweep.dst + i * sweeps->step.dst);
    }
}

ac_convert_kernel *ac_convert_portable(ac_convert_pattern pattern, const ac_convert_args *args)
{
    (void)args;
    static ac_convert_kernel *const kernels[AC_CONVERT_PATTERNS] = {
        [AC_CONVERT_INTEGERS] = integers,
        [AC_CONVERT_FIXED_POINT] = fixed_point,
        [AC_CONVERT_AFFINE] = affine,
    };
    return kernels[pattern];
}
