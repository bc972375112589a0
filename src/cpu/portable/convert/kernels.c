/* The twins of all convert kernels. A step goes through an array of 16 wide values, so that each
 * type needs one loop in and one loop out. */
#include "core/arithmetic.h"
#include "cpu/bits.h"
#include "cpu/convert_kernels.h"
#include "cpu/portable/element.h"

enum { LANES = AC_OP_LANES };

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

/* The place among a constant's values of the one for a lane of a sweep. */
static ptrdiff_t place_of(const ac_sweep_constant *constant, ptrdiff_t sweep, int lane)
{
    return sweep * constant->spacing + (constant->spacing == LANES ? lane : 0);
}

static int clamp(int value, int lowest, int highest)
{
    return value < lowest ? lowest : value > highest ? highest : value;
}

AC_INLINE int byte_result(ac_convert_pattern pattern, const ac_convert_args *args, const int32_t *k,
                          const ac_split_table *table, uint8_t byte)
{
    const int lowest = args->to == AC_TYPE_I8 ? INT8_MIN : 0;
    if (pattern == AC_CONVERT_ADDEND)
        return byte + k[0];
    if (pattern == AC_CONVERT_LINE) {
        const int x = (byte ^ (args->from == AC_TYPE_I8 ? 0x80 : 0)) - 128;
        const int n = clamp(((256 * x + k[0]) * k[1] >> 15) + k[2], INT16_MIN, INT16_MAX);
        return clamp(n >> args->fraction_bits, lowest, lowest + UINT8_MAX);
    }
    const int high = byte >> 5;
    const int low = byte & 31;
    int y = (uint8_t)(table->by_low[low] + (table->carries[low] << high >> 7 & 1) - lowest);
    for (int i = 0; i < 2; i++)
        y = clamp(y + table->by_high[i][high], 0, UINT8_MAX);
    return y + lowest;
}

AC_INLINE void bytes(ac_convert_pattern pattern, const ac_convert_args *args,
                     const ac_sweeps *sweeps, const uint8_t *src, uint8_t *dst)
{
    const ac_sweep_constant *constants = sweeps->constants;
    for (ptrdiff_t s = 0; s < sweeps->count; s++) {
        for (int lane = 0; lane < LANES; lane++) {
            int32_t k[AC_CONVERT_CONSTANTS];
            for (int i = 0; i < AC_CONVERT_CONSTANTS; i++)
                memcpy(&k[i],
                       (const int32_t *)constants[i].values + place_of(&constants[i], s, lane),
                       sizeof *k);
            const uint8_t *from = src + s * sweeps->sweep.src + lane;
            uint8_t *to = dst + s * sweeps->sweep.dst + lane;
            for (ptrdiff_t i = 0; i < sweeps->steps; i++)
                to[i * sweeps->step.dst] = (uint8_t)byte_result(pattern, args, k, constants->values,
                                                                from[i * sweeps->step.src]);
        }
    }
}

#define DEFINE_BYTES_KERNEL(name, pattern)                                                         \
    static void name(const ac_convert_args *args, const ac_sweeps *sweeps, const uint8_t *src,     \
                     uint8_t *dst)                                                                 \
    {                                                                                              \
        bytes(pattern, args, sweeps, src, dst);                                                    \
    }

DEFINE_BYTES_KERNEL(addend, AC_CONVERT_ADDEND)
DEFINE_BYTES_KERNEL(line, AC_CONVERT_LINE)
DEFINE_BYTES_KERNEL(split_table, AC_CONVERT_SPLIT_TABLE)

/* As ac_rounded_to_odd(), from 64 bits of two's complement to the 53 of a double. */
static uint64_t bits_rounded_to_odd(uint64_t bits, bool is_signed)
{
    const uint64_t magnitude = is_signed && (int64_t)bits < 0 ? 0 - bits : bits;
    const uint64_t dropped = magnitude >> 53 ? 0x7ff : 0;
    return (bits | ((bits & dropped) + dropped)) & ~dropped;
}

/* x - offset. f64 lacks the low bits of a large 64-bit integer, which count where the offset
 * cancels the high ones. Where there is none, they go into a rounding to odd, if another rounding
 * follows. */
AC_INLINE double difference(ac_type type, bool rounds_again, const uint8_t *src, ptrdiff_t lane,
                            double offset)
{
    if (type != AC_TYPE_I64 && type != AC_TYPE_U64)
        return ac_element_value(type, src, lane) - offset;
    const uint64_t bits = load_bits(type, src, lane);
    const bool is_large = __builtin_fabs(ac_element_value(type, src, lane)) >= 0x1p53;
    const uint64_t low = is_large && offset != 0 ? bits & 0x7ff : 0;
    const uint64_t high =
        offset == 0 && rounds_again ? bits_rounded_to_odd(bits, type == AC_TYPE_I64) : bits - low;
    return ac_element_value(type, &high, 0) - offset + (double)low;
}

/* To a whole number. From 2^52 on, a double has no fraction. */
AC_INLINE double rounded(double value, bool toward_zero)
{
    const double magnitude = __builtin_fabs(value);
    const double nearest = magnitude < 0x1p52 ? (magnitude + 0x1p52) - 0x1p52 : magnitude;
    return __builtin_copysign(nearest - (toward_zero && nearest > magnitude), value);
}

/* An integer of 128 bits, in which sums of 64-bit ones cannot overflow. */
typedef struct wide_integer {
    int64_t high;
    uint64_t low;
} wide_integer;

/* A whole number. One that is far beyond 64 bits only stays so. */
static wide_integer widened(double whole)
{
    const double magnitude = __builtin_fabs(whole);
    const int64_t high = magnitude >= 0x1p66 ? 4 : (int64_t)(magnitude * 0x1p-64);
    const uint64_t low = high == 4 ? 0 : (uint64_t)(magnitude - (double)high * 0x1p64);
    return whole < 0 ? (wide_integer){-high - (low != 0), 0 - low} : (wide_integer){high, low};
}

static wide_integer added(wide_integer a, wide_integer b)
{
    return (wide_integer){a.high + b.high + (a.low + b.low < a.low), a.low + b.low};
}

static uint64_t saturated_wide(ac_type to, wide_integer value)
{
    if (value.high == 0 || (value.high == -1 && (int64_t)value.low < 0))
        return saturated_bits(to, value.low, value.high < 0);
    return value.high < 0 ? (uint64_t)ac_lowest(to) : ac_highest(to);
}

AC_INLINE uint64_t encode_integer(ac_type type, double whole, double zero_point)
{
    whole = __builtin_isnan(whole) ? 0 : whole;
    const double sum = whole + zero_point;
    if (ac_width_of(type) == 8 && __builtin_fabs(sum) >= 0x1p53)
        return saturated_wide(type, added(widened(whole), widened(zero_point)));
    if (sum >= (double)ac_highest(type))
        return ac_highest(type);
    return sum > (double)ac_lowest(type) ? (uint64_t)(int64_t)sum : (uint64_t)ac_lowest(type);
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

/* Rounding the exact sum or product of two floats to f64 and then to f32 gives what f32 does. ONNX
 * dequantizes i32 by such a product too. */
static void multiply(const ac_convert_args *args, const affine_lanes *k, double *values)
{
    const bool in_f32 = args->single || (args->from == AC_TYPE_I32 && args->to == AC_TYPE_F32);
    const bool rounds_once =
        ac_is_integer(args->to) && ac_width_of(args->to) <= 2 && !args->toward_zero;
    for (int i = 0; i < LANES; i++) {
        const bool fits = __builtin_fabs(k->offset[i]) <= 0x1p100;
        values[i] = (in_f32 && fits ? (float)values[i] : values[i]) * k->scale[i];
    }
    for (int i = 0; i < LANES && args->single && !rounds_once; i++)
        values[i] = (float)values[i];
}

/* Between 64-bit integers, a change of zero point alone keeps even the bits that f64 lacks. */
static void shift_exactly(const ac_convert_args *args, const affine_lanes *k, const uint64_t *bits,
                          uint8_t *dst)
{
    for (int i = 0; i < LANES; i++) {
        if (k->scale[i] != 1 || k->offset[i] != rounded(k->offset[i], false))
            continue;
        const wide_integer x = {-(args->from == AC_TYPE_I64 && (int64_t)bits[i] < 0), bits[i]};
        const wide_integer y = added(added(x, widened(-k->offset[i])), widened(k->zero_point[i]));
        ac_store_bits(8, dst + 8 * i, saturated_wide(args->to, y));
    }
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
            values[i] = difference(type, rounds_again, src, i, k->offset[i]);                      \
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
    multiply(args, k, values);
    uint64_t bits[LANES];
    const bool are_wide = ac_is_integer(args->from) && ac_is_integer(args->to) &&
                          ac_width_of(args->from) + ac_width_of(args->to) == 16;
    if (are_wide)
        memcpy(bits, src, sizeof bits);
    switch (args->to) {
        FOR_EACH_TYPE (STORE)
        default: __builtin_unreachable();
    }
    if (are_wide)
        shift_exactly(args, k, bits, dst);
#undef LOAD
#undef STORE
}

static void affine(const ac_convert_args *args, const ac_sweeps *sweeps, const uint8_t *src,
                   uint8_t *dst)
{
    for (ptrdiff_t s = 0; s < sweeps->count; s++) {
        affine_lanes k;
        double *const lanes[AC_CONVERT_CONSTANTS] = {k.offset, k.scale, k.zero_point};
        for (int i = 0; i < AC_CONVERT_CONSTANTS; i++) {
            const ac_sweep_constant *given = &sweeps->constants[i];
            for (int lane = 0; lane < LANES; lane++)
                lanes[i][lane] =
                    args->single
                        ? ac_element_value(AC_TYPE_F32, given->values, place_of(given, s, lane))
                        : ac_element_value(AC_TYPE_F64, given->values, place_of(given, s, lane));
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
        [AC_CONVERT_INTEGERS] = integers,       [AC_CONVERT_AFFINE] = affine,
        [AC_CONVERT_ADDEND] = addend,           [AC_CONVERT_LINE] = line,
        [AC_CONVERT_SPLIT_TABLE] = split_table,
    };
    return kernels[pattern];
}
