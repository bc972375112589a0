#include "harness/elements.h"

#include <math.h>
#include <string.h>

enum { F16_FRACTION_BITS = 10, F16_DROPPED_BITS = 13, F16_BIAS = 15, F32_BIAS = 127 };

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* `value` must be 0, or a normal number that f16 holds exactly. */
static uint16_t f16_from(float value)
{
    const uint32_t rebias = (F32_BIAS - F16_BIAS) << F16_FRACTION_BITS;
    const uint32_t magnitude = (bits_of(fabsf(value)) >> F16_DROPPED_BITS) - rebias;
    return value == 0 ? 0 : (uint16_t)(magnitude | (value < 0 ? 0x8000 : 0));
}

static double f16_value(uint16_t bits)
{
    const int exponent = bits >> F16_FRACTION_BITS & 0x1f;
    const int fraction = bits & 0x3ff;
    const double magnitude = exponent == 0x1f ? (fraction ? NAN : INFINITY)
                             : exponent == 0
                                 ? ldexp(fraction, 1 - F16_BIAS - F16_FRACTION_BITS)
                                 : ldexp(fraction + 0x400, exponent - F16_BIAS - F16_FRACTION_BITS);
    return bits >> 15 ? -magnitude : magnitude;
}

static double bf16_value(uint16_t bits)
{
    const uint32_t wide = (uint32_t)bits << 16;
    float value;
    memcpy(&value, &wide, sizeof value);
    return value;
}

static float fraction_of(uint32_t random, int bits)
{
    return (float)(random >> (32 - bits)) / (float)(1 << bits);
}

static void store(ac_type type, void *data, size_t index, uint32_t random, filling kind)
{
    const bool is_fine = kind == FILL_FINE || kind == FILL_SIGNED;
    const int bits = !is_fine || type == AC_TYPE_BF16 ? 8 : type == AC_TYPE_F16 ? 11 : 24;
    const float unit = fraction_of(random, bits);
    const float value = kind == FILL_SIGNED ? unit * 8 - 4 : unit;
    switch (type) {
    case AC_TYPE_BOOL: ((uint8_t *)data)[index] = (uint8_t)(random >> 31); break;
    case AC_TYPE_F16: ((uint16_t *)data)[index] = f16_from(value); break;
    case AC_TYPE_BF16: ((uint16_t *)data)[index] = (uint16_t)(bits_of(value) >> 16); break;
    case AC_TYPE_F32: ((float *)data)[index] = value; break;
    case AC_TYPE_F64: ((double *)data)[index] = value; break;
    case AC_TYPE_I16:
    case AC_TYPE_U16: ((uint16_t *)data)[index] = (uint16_t)(random >> 16); break;
    case AC_TYPE_I32:
    case AC_TYPE_U32: ((uint32_t *)data)[index] = random; break;
    case AC_TYPE_I64:
    case AC_TYPE_U64:
        ((uint64_t *)data)[index] = (uint64_t)random << 16;
        break; /* Fits a double. */
    default: ((uint8_t *)data)[index] = (uint8_t)(random >> 24); break;
    }
}

void elements_fill(ac_type type, void *data, size_t count, uint32_t seed, filling kind)
{
    const bool is_table = kind == FILL_TABLE;
    const size_t width = ac_type_size(type);
    uint32_t random = 1 + seed * 0x9e3779b9;
    for (size_t i = 0; i < count; i++) {
        random = random * 1664525 + 1013904223;
        if (is_table && type != AC_TYPE_BOOL && type < AC_TYPE_F16)
            memcpy((char *)data + i * width, &(uint64_t){random >> 29}, width);
        else
            store(type, data, i, random | (uint32_t)is_table << 31, kind);
    }
}

void elements_fill_indices(ac_type type, void *data, size_t count, size_t extent)
{
    const size_t width = ac_type_size(type);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)data + i * width, &(uint64_t){(i * UINT64_C(773) + 5) % extent}, width);
}

double element_at(ac_type type, const void *data, size_t index)
{
    switch (type) {
    case AC_TYPE_F16: return f16_value(((const uint16_t *)data)[index]);
    case AC_TYPE_BF16: return bf16_value(((const uint16_t *)data)[index]);
    case AC_TYPE_F32: return ((const float *)data)[index];
    case AC_TYPE_F64: return ((const double *)data)[index];
    case AC_TYPE_I8: return ((const int8_t *)data)[index];
    case AC_TYPE_I16: return ((const int16_t *)data)[index];
    case AC_TYPE_U16: return ((const uint16_t *)data)[index];
    case AC_TYPE_I32: return ((const int32_t *)data)[index];
    case AC_TYPE_U32: return ((const uint32_t *)data)[index];
    case AC_TYPE_I64: return (double)((const int64_t *)data)[index];
    case AC_TYPE_U64: return (double)((const uint64_t *)data)[index];
    default: return ((const uint8_t *)data)[index];
    }
}
