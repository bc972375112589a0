#include "support/elements.h"

#include <math.h>

typedef union double_bits {
    uint64_t u64;
    double f64;
} double_bits;

size_t element_size(ac_type type)
{
    static const unsigned char sizes[] = {
        [AC_TYPE_BOOL] = 1, [AC_TYPE_I8] = 1,  [AC_TYPE_U8] = 1,   [AC_TYPE_I16] = 2,
        [AC_TYPE_U16] = 2,  [AC_TYPE_I32] = 4, [AC_TYPE_U32] = 4,  [AC_TYPE_I64] = 8,
        [AC_TYPE_U64] = 8,  [AC_TYPE_F16] = 2, [AC_TYPE_BF16] = 2, [AC_TYPE_F32] = 4,
        [AC_TYPE_F64] = 8,
    };
    return sizes[type];
}

bool element_is_float(ac_type type)
{
    return type == AC_TYPE_F16 || type == AC_TYPE_BF16 || type == AC_TYPE_F32 ||
           type == AC_TYPE_F64;
}

bool element_is_quantizable(ac_type type)
{
    return type == AC_TYPE_I8 || type == AC_TYPE_U8 || type == AC_TYPE_I16;
}

static double power_of_two(int exponent)
{
    return (double_bits){.u64 = (uint64_t)(exponent + 1023) << 52}.f64;
}

double element_lowest(ac_type type)
{
    const bool is_signed =
        type == AC_TYPE_I8 || type == AC_TYPE_I16 || type == AC_TYPE_I32 || type == AC_TYPE_I64;
    return is_signed ? -power_of_two(8 * (int)element_size(type) - 1) : 0;
}

double element_highest(ac_type type)
{
    return element_lowest(type) + power_of_two(8 * (int)element_size(type)) - 1;
}

/* A 16-bit float: a sign, an exponent and `fraction_bits` more. */
typedef struct short_format {
    int fraction_bits;
    int lowest_exponent; /* Of a normal number. */
    unsigned infinity;
} short_format;

static const short_format f16 = {10, -14, 0x7C00};
static const short_format bf16 = {7, -126, 0x7F80};

static double widen(short_format format, unsigned bits)
{
    const unsigned magnitude = bits & 0x7FFF;
    const unsigned field = magnitude >> format.fraction_bits;
    const unsigned binade = field ? field - 1 : 0;
    double value = (magnitude - (binade << format.fraction_bits)) *
                   power_of_two((int)binade + format.lowest_exponent - format.fraction_bits);
    if (magnitude >= format.infinity)
        value = magnitude == format.infinity ? INFINITY : NAN;
    return bits & 0x8000 ? -value : value;
}

static uint16_t narrow(short_format format, double value)
{
    if (isnan(value))
        return 0x7FFF;
    const double_bits wide = {.f64 = value};
    const int exponent = (int)(wide.u64 >> 52 & 0x7FF) - 1023;
    unsigned magnitude = format.infinity;
    if (exponent <= 1 - format.lowest_exponent) {
        /* A significand that rounds up to 2 carries into the exponent, at last into infinity. */
        const int binade =
            exponent > format.lowest_exponent ? exponent - format.lowest_exponent : 0;
        const double units =
            fabs(value) * power_of_two(format.fraction_bits - format.lowest_exponent - binade);
        magnitude = ((unsigned)binade << format.fraction_bits) + (unsigned)rint(units);
    }
    return (uint16_t)(magnitude | (signbit(value) ? 0x8000 : 0));
}

double element_load(ac_type type, const void *element)
{
    switch (type) {
    case AC_TYPE_I8: return *(const int8_t *)element;
    case AC_TYPE_I16: return *(const int16_t *)element;
    case AC_TYPE_U16: return *(const uint16_t *)element;
    case AC_TYPE_I32: return *(const int32_t *)element;
    case AC_TYPE_U32: return *(const uint32_t *)element;
    case AC_TYPE_I64: return (double)*(const int64_t *)element;
    case AC_TYPE_U64: return (double)*(const uint64_t *)element;
    case AC_TYPE_F16: return widen(f16, *(const uint16_t *)element);
    case AC_TYPE_BF16: return widen(bf16, *(const uint16_t *)element);
    case AC_TYPE_F32: return *(const float *)element;
    case AC_TYPE_F64: return *(const double *)element;
    default: return *(const uint8_t *)element;
    }
}

void element_store(ac_type type, void *element, double value)
{
    switch (type) {
    case AC_TYPE_I16:
    case AC_TYPE_U16: *(uint16_t *)element = (uint16_t)(int64_t)value; break;
    case AC_TYPE_I32:
    case AC_TYPE_U32: *(uint32_t *)element = (uint32_t)(int64_t)value; break;
    case AC_TYPE_I64:
    case AC_TYPE_U64: *(int64_t *)element = (int64_t)value; break;
    case AC_TYPE_F16: *(uint16_t *)element = narrow(f16, value); break;
    case AC_TYPE_BF16: *(uint16_t *)element = narrow(bf16, value); break;
    case AC_TYPE_F32: *(float *)element = (float)value; break;
    case AC_TYPE_F64: *(double *)element = value; break;
    default: *(uint8_t *)element = (uint8_t)(int64_t)value; break;
    }
}

double element_rounded(ac_type type, double value)
{
    if (type == AC_TYPE_F16)
        return widen(f16, narrow(f16, value));
    if (type == AC_TYPE_BF16)
        return widen(bf16, narrow(bf16, value));
    return type == AC_TYPE_F32 ? (double)(float)value : value;
}

bool element_rounds_from(ac_type type, double value, double least, double most)
{
    if (!element_is_float(type))
        return value >= least - 0.5 && value <= most + 0.5;
    return value >= element_rounded(type, least) && value <= element_rounded(type, most);
}
