#include "core/conversion.h"

#include "core/checks.h"
#include "core/type_traits.h"

ac_term ac_uniform_term(float value)
{
    ac_term term = {.varies = false};
    for (int c = 0; c < AC_MAX_LISTED_CHANNELS; c++)
        term.at[c] = value;
    return term;
}

ac_conversion ac_requantization(const ac_tensor_info *input, const ac_tensor_info *output)
{
    const ac_quantization from = ac_effective_quantization(input);
    const ac_quantization to = ac_effective_quantization(output);
    const float values[AC_TERMS] = {from.scale, (float)from.zero_point, 0, 1,
                                    to.scale,   (float)to.zero_point};
    ac_conversion conversion = {.from = input->type, .to = output->type};
    for (ac_term_name name = 0; name < AC_TERMS; name++)
        conversion.terms[name] = ac_uniform_term(values[name]);
    return conversion;
}

ac_folded_terms ac_fold_listed_terms(const ac_conversion *conversion, int channel)
{
    double terms[AC_TERMS];
    for (ac_term_name name = 0; name < AC_TERMS; name++)
        terms[name] = conversion->terms[name].at[channel];
    return ac_fold_terms(terms);
}

bool ac_is_neutral(const ac_conversion *conversion, ac_term_name name)
{
    const ac_term *term = &conversion->terms[name];
    return !term->table && !term->varies && term->at[0] == ac_neutral_value(name);
}

bool ac_conversion_varies(const ac_conversion *conversion)
{
    bool varies = false;
    for (ac_term_name name = 0; name < AC_TERMS; name++)
        varies |= conversion->terms[name].varies;
    return varies;
}

size_t ac_table_count(const ac_conversion *conversion)
{
    size_t count = 0;
    for (ac_term_name name = 0; name < AC_TERMS; name++)
        count += conversion->terms[name].table != AC_TYPE_UNKNOWN;
    return count;
}

bool ac_has_no_arithmetic(const ac_conversion *conversion)
{
    for (int c = ac_listed_channels(conversion); c-- > 0;) {
        const ac_folded_terms folded = ac_fold_listed_terms(conversion, c);
        if (folded.scale != 1 || folded.offset != folded.zero_point ||
            (folded.offset != 0 && !ac_is_integer(conversion->from)))
            return false;
    }
    return ac_table_count(conversion) == 0;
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

bool ac_only_decodes(const ac_conversion *conversion, ac_quantization *quantization)
{
    const ac_type from = conversion->from;
    *quantization = (ac_quantization){0};
    if (ac_has_no_arithmetic(conversion))
        return widens(from, conversion->to);
    if (conversion->to != AC_TYPE_F32 || ac_conversion_varies(conversion) ||
        ac_table_count(conversion) > 0 ||
        (from != AC_TYPE_I8 && from != AC_TYPE_U8 && from != AC_TYPE_I16))
        return false;
    /* With such a scale no product overflows, and f32 has 8 bits to spare between neighbours. */
    const ac_folded_terms folded = ac_fold_listed_terms(conversion, 0);
    if (!(folded.scale > 0 && ac_is_moderate(folded.scale) &&
          folded.offset >= (double)ac_lowest(from) && folded.offset <= (double)ac_highest(from)))
        return false;
    *quantization = (ac_quantization){(float)folded.scale, (int32_t)folded.offset};
    return quantization->scale == folded.scale && quantization->zero_point == folded.offset;
}

/* ((x - b) x m - offset) x scale is (x - (b + offset / m)) x (m x scale). */
static bool absorb_offset_and_scale(const ac_conversion *first, const ac_conversion *second,
                                    ac_conversion *merged)
{
    const ac_term *offset = &second->terms[AC_OFFSET];
    const ac_term *scale = &second->terms[AC_SCALE];
    if (ac_table_count(first) > 0 || offset->table || scale->table)
        return false;
    const bool varies = ac_conversion_varies(first) || offset->varies || scale->varies;
    for (ac_term_name name = 0; name <= AC_SCALE; name++)
        merged->terms[name].varies = varies && name >= AC_OFFSET;
    for (int c = 0; c < AC_MAX_LISTED_CHANNELS; c++) {
        const ac_folded_terms before = ac_fold_listed_terms(first, c);
        if (before.scale == 0)
            return false;
        const double both_offsets = before.offset + offset->at[c] / before.scale;
        const double both_scales = before.scale * scale->at[c];
        if (!ac_is_moderate(both_offsets) || !ac_is_moderate(both_scales))
            return false;
        merged->terms[AC_INPUT_SCALE].at[c] = 1;
        merged->terms[AC_INPUT_ZERO_POINT].at[c] = 0;
        merged->terms[AC_OFFSET].at[c] = (float)both_offsets;
        merged->terms[AC_SCALE].at[c] = (float)both_scales;
    }
    return true;
}

bool ac_merge_conversions(const ac_conversion *first, const ac_conversion *second,
                          ac_conversion *merged)
{
    /* Beside a wider type, the rounding to f32 is part of the result: 2^24 + 1 does not survive a
     * cast from i32 to f32 and back. */
    if (first->to != AC_TYPE_F32 || !ac_fits_f32(first->from) || !ac_fits_f32(second->to))
        return false;
    *merged = *first;
    merged->to = second->to;
    merged->toward_zero = second->toward_zero;
    merged->wrap = false; /* A float saturates. */
    merged->terms[AC_OUTPUT_SCALE] = second->terms[AC_OUTPUT_SCALE];
    merged->terms[AC_OUTPUT_ZERO_POINT] = second->terms[AC_OUTPUT_ZERO_POINT];
    if ((!ac_is_neutral(second, AC_OFFSET) || !ac_is_neutral(second, AC_SCALE)) &&
        !absorb_offset_and_scale(first, second, merged))
        return false;
    for (int c = 0; c < AC_MAX_LISTED_CHANNELS; c++)
        if (!ac_is_moderate(ac_fold_listed_terms(merged, c).scale))
            return false;
    return true;
}
