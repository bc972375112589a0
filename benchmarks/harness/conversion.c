#include "harness/conversion.h"

#include <math.h>

static double value_of(const ac_channel_values *constant, ptrdiff_t channel, double by_default,
                       const double **tables)
{
    if (constant->table)
        return *(*tables)++;
    return constant->count == 0 ? by_default : constant->at[constant->count > 1 ? channel : 0];
}

affine conversion_terms(const ac_convert_desc *desc, ptrdiff_t channel, const double *tables)
{
    affine terms = {.offset = value_of(&desc->input_zero_point, channel, 0, &tables)};
    terms.offset += value_of(&desc->offset, channel, 0, &tables);
    terms.scale = value_of(&desc->scale, channel, 1, &tables);
    terms.scale /= value_of(&desc->output_scale, channel, 1, &tables);
    terms.zero_point = value_of(&desc->output_zero_point, channel, 0, &tables);
    return terms;
}

ptrdiff_t conversion_channel(const ac_convert_desc *desc, const ac_shape *shape, size_t index)
{
    if (desc->input_zero_point.count <= 1 && desc->offset.count <= 1 && desc->scale.count <= 1 &&
        desc->output_scale.count <= 1 && desc->output_zero_point.count <= 1)
        return 0;
    const int axis = (int)ac_wrap_around(desc->axis, shape->rank);
    for (int a = shape->rank - 1; a > axis; a--)
        index /= (size_t)shape->extents[a];
    return (ptrdiff_t)index % shape->extents[axis];
}

/* To a float with so many bits of significand, whose exponents frexp() gives as `least` to `most`.
 */
static double rounded_float(double value, int bits, int least, int most)
{
    int exponent;
    (void)frexp(value, &exponent);
    const int last_place = (exponent < least ? least : exponent) - bits;
    const double nearest = ldexp(nearbyint(ldexp(value, -last_place)), last_place);
    return fabs(nearest) < ldexp(1, most) ? nearest : copysign(INFINITY, value);
}

bounds range_of(ac_type type)
{
    const double count = ldexp(1, 8 * (int)ac_type_size(type));
    const bool is_signed = ac_type_name(type)[0] == 'i';
    return is_signed ? (bounds){-count / 2, count / 2 - 1} : (bounds){0, count - 1};
}

static double encoded(const ac_convert_desc *desc, double value, double zero_point)
{
    switch (desc->type) {
    case AC_TYPE_BOOL: return value != 0;
    case AC_TYPE_F16: return rounded_float(value, 11, -13, 16);
    case AC_TYPE_BF16: return rounded_float(value, 8, -125, 128);
    case AC_TYPE_F32: return rounded_float(value, 24, -125, 128);
    case AC_TYPE_F64: return value;
    default: break;
    }
    const bounds range = range_of(desc->type);
    const double whole = (desc->toward_zero ? trunc(value) : nearbyint(value)) + zero_point;
    return fmin(fmax(whole, range.low), range.high);
}

static double wrapped(double value, bounds range)
{
    const double count = range.high - range.low + 1;
    const double rest = fmod(value, count);
    return rest < range.low ? rest + count : rest > range.high ? rest - count : rest;
}

bounds conversion_bounds(ac_type from, const ac_convert_desc *desc, affine terms, bounds x)
{
    if (is_unknown(x))
        return (bounds){NAN, NAN};
    if (desc->type == AC_TYPE_BOOL && x.low < x.high)
        return (bounds){x.low > 0 || x.high < 0, 1};
    if (desc->wrap && from < AC_TYPE_F16 && desc->type > AC_TYPE_BOOL && desc->type < AC_TYPE_F16) {
        const bounds range = range_of(desc->type);
        const bounds y = {wrapped(x.low, range), wrapped(x.high, range)};
        return y.high - y.low == x.high - x.low ? y : range;
    }
    const double a = (x.low - terms.offset) * terms.scale;
    const double b = (x.high - terms.offset) * terms.scale;
    const double largest = fmax(fabs(x.low), fabs(x.high));
    const bool is_exact = (terms.offset == 0 && terms.scale == 1) || isinf(largest);
    const double slack =
        is_exact ? 0 : 0x1p-21 * (largest + fabs(terms.offset)) * fabs(terms.scale);
    return (bounds){encoded(desc, fmin(a, b) - slack, terms.zero_point),
                    encoded(desc, fmax(a, b) + slack, terms.zero_point)};
}

bounds stored_bounds(ac_type type, bounds y, double error)
{
    if (is_unknown((bounds){y.low - error, y.high + error}))
        return (bounds){NAN, NAN};
    const ac_convert_desc cast = {.type = type};
    return (bounds){encoded(&cast, y.low - error, 0), encoded(&cast, y.high + error, 0)};
}
