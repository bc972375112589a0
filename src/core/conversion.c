#include "core/conversion.h"

#include "core/checks.h"
#include "core/compiler.h"
#include "core/error.h"
#include "core/type_traits.h"

#include <float.h>

const char *ac_name_of_parameter(ac_parameter_name name)
{
    static const char *const names[AC_PARAMETERS] = {
        "input_scale", "input_zero_point", "offset", "scale", "output_scale", "output_zero_point"};
    return names[name];
}

ac_parameter ac_uniform_parameter(double value)
{
    ac_parameter parameter = {.varies = false};
    for (int c = 0; c < AC_MAX_LISTED_CHANNELS; c++)
        parameter.at[c] = value;
    return parameter;
}

ac_conversion ac_requantization(const ac_tensor_info *input, const ac_tensor_info *output)
{
    const ac_quantization from = ac_effective_quantization(input);
    const ac_quantization to = ac_effective_quantization(output);
    const double values[AC_PARAMETERS] = {from.scale, from.zero_point, 0,
                                          1,          to.scale,        to.zero_point};
    ac_conversion conversion = {.from = input->type, .to = output->type, .channels = 1};
    for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++)
        conversion.parameters[name] = ac_uniform_parameter(values[name]);
    return conversion;
}

ac_coefficients ac_listed_coefficients(const ac_conversion *conversion, int channel)
{
    double values[AC_PARAMETERS];
    AC_UNROLL
    for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++)
        values[name] = conversion->parameters[name].at[channel];
    return ac_coefficients_of(values);
}

bool ac_is_neutral(const ac_conversion *conversion, ac_parameter_name name)
{
    const ac_parameter *parameter = &conversion->parameters[name];
    return !parameter->table && !parameter->varies && parameter->at[0] == ac_is_scale(name);
}

bool ac_has_no_arithmetic(const ac_conversion *conversion)
{
    for (int c = ac_listed_channels(conversion); c-- > 0;) {
        const ac_coefficients affine = ac_listed_coefficients(conversion, c);
        if (affine.scale != 1 || affine.offset != affine.zero_point ||
            (affine.offset != 0 && !ac_is_integer(conversion->from)))
            return false;
    }
    return conversion->table_count == 0;
}

bool ac_is_copy(const ac_conversion *conversion)
{
    const ac_type from = conversion->from;
    const ac_type to = conversion->to;
    const bool keeps_bits = conversion->wrap && ac_is_integer(from) && ac_is_integer(to) &&
                            ac_width_of(from) == ac_width_of(to);
    return ((from == to && from != AC_TYPE_BOOL) || keeps_bits) && ac_has_no_arithmetic(conversion);
}

/* Whether `to` is wider, and holds every value of `from`. */
static bool widens(ac_type from, ac_type to)
{
    if (from == AC_TYPE_BOOL || ac_width_of(to) <= ac_width_of(from))
        return false;
    return ac_is_float(to) ||
           (ac_is_integer(from) && (ac_is_signed_integer(to) || !ac_is_signed_integer(from)));
}

bool ac_is_strictly_rising(const ac_conversion *conversion)
{
    const ac_type from = conversion->from;
    if (ac_has_no_arithmetic(conversion))
        return widens(from, conversion->to);
    if (conversion->to != AC_TYPE_F32 || conversion->varies || conversion->table_count > 0 ||
        (from != AC_TYPE_I8 && from != AC_TYPE_U8 && from != AC_TYPE_I16))
        return false;
    /* With such constants no product overflows, and f32 has 7 bits to spare between neighbours. */
    const ac_coefficients affine = ac_listed_coefficients(conversion, 0);
    return affine.scale >= 0x1p-100 && affine.scale <= 0x1p100 &&
           __builtin_fabs(affine.offset) <= 0x1p16;
}

static bool is_held_by_f32(double value)
{
    return __builtin_fabs(value) <= FLT_MAX &&
           __builtin_fabs((double)(float)value - value) <= 0x1p-23 * __builtin_fabs(value);
}

/* Within these limits x - offset cannot overflow, and a kernel that quantizes may scale further. */
static inline bool suits_f32(const ac_coefficients *affine, ac_type to)
{
    const double scale = __builtin_fabs(affine->scale);
    return __builtin_fabs(affine->offset) <= 0x1p100 && is_held_by_f32(affine->offset) &&
           is_held_by_f32(scale) && (ac_is_float(to) || scale == 0 || scale >= 0x1p-100);
}

bool ac_computes_in_f32(const ac_conversion *conversion)
{
    const ac_type from = conversion->from;
    const ac_type to = conversion->to;
    /* Arithmetic in f32 would drop the low bits of an i32. */
    bool in_f32 = from == AC_TYPE_I32 ? to == AC_TYPE_F32 && ac_is_neutral(conversion, AC_OFFSET) &&
                                            ac_is_neutral(conversion, AC_INPUT_ZERO_POINT)
                  : to == AC_TYPE_I32 ? from == AC_TYPE_F32 && ac_has_no_arithmetic(conversion)
                                      : ac_fits_f32(from) && ac_fits_f32(to);
    /* It would also drop the low bits of a large offset, such as a time in seconds. Those bits
     * count if an element can be large enough to cancel the offset's high bits. */
    const bool may_cancel = from == AC_TYPE_F32 || from == AC_TYPE_BF16;
    in_f32 = in_f32 && (!may_cancel || ac_fits_f32(conversion->parameters[AC_OFFSET].table));
    for (int c = ac_listed_channels(conversion); in_f32 && c-- > 0;) {
        const ac_coefficients affine = ac_listed_coefficients(conversion, c);
        in_f32 =
            suits_f32(&affine, to) && (!may_cancel || __builtin_fabs(affine.offset) <= 0x1p24 ||
                                       (float)affine.offset == affine.offset);
    }
    return in_f32;
}

static bool is_value_of(ac_type type, double value)
{
    const double beyond = (double)ac_highest(type) + 1;
    return value >= (double)ac_lowest(type) && value < beyond &&
           (value >= 0x1p62 || value == (double)(int64_t)value);
}

ac_status ac_check_parameter(const ac_conversion *conversion, ac_parameter_name name,
                             ptrdiff_t channel, double value, ac_error *error)
{
    const char *member = ac_name_of_parameter(name);
    const ac_type side = name < AC_OFFSET ? conversion->from : conversion->to;
    if (!__builtin_isfinite(value))
        return AC_FAIL(error, AC_ERROR_INVALID, "%s[%td] is %g, but must be finite", member,
                       channel, value);
    if (name == AC_OFFSET || name == AC_SCALE)
        return AC_OK;
    if (ac_is_scale(name) && value <= 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s[%td] is %g, but must be positive", member,
                       channel, value);
    if (!ac_is_scale(name) && !is_value_of(side, value))
        return AC_FAIL(error, AC_ERROR_INVALID, "%s[%td] is %.17g, which is not a value of %s",
                       member, channel, value, ac_type_name(side));
    return AC_OK;
}

ac_status ac_check_channel(const ac_conversion *conversion, bool in_f32, ptrdiff_t channel,
                           const double *values, ac_error *error)
{
    const ac_coefficients affine = ac_coefficients_of(values);
    const bool underflows = values[AC_SCALE] != 0 && __builtin_fabs(affine.scale) < DBL_MIN;
    if (!underflows && __builtin_isfinite(affine.offset) && __builtin_isfinite(affine.scale) &&
        (!in_f32 || suits_f32(&affine, conversion->to)))
        return AC_OK;
    return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                   "channel %td comes to (x - %g) * %g, which is beyond arithmetic in %s", channel,
                   affine.offset, affine.scale, in_f32 ? "f32" : "f64");
}
