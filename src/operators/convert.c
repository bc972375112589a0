#include "operators/convert.h"

#include "core/type_traits.h"
#include "operators/axes.h"
#include "operators/operator.h"

#include <float.h>

static const struct {
    const char *name;
    size_t place;
} constants[AC_TERMS] = {
    [AC_INPUT_SCALE] = {"input_scale", offsetof(ac_convert_desc, input_scale)},
    [AC_INPUT_ZERO_POINT] = {"input_zero_point", offsetof(ac_convert_desc, input_zero_point)},
    [AC_OFFSET] = {"offset", offsetof(ac_convert_desc, offset)},
    [AC_SCALE] = {"scale", offsetof(ac_convert_desc, scale)},
    [AC_OUTPUT_SCALE] = {"output_scale", offsetof(ac_convert_desc, output_scale)},
    [AC_OUTPUT_ZERO_POINT] = {"output_zero_point", offsetof(ac_convert_desc, output_zero_point)},
};

const ac_channel_values *ac_constant_of(const ac_convert_desc *desc, ac_term_name name)
{
    return (const ac_channel_values *)((const char *)desc + constants[name].place);
}

const char *ac_constant_name(ac_term_name name)
{
    return constants[name].name;
}

static bool is_finite(double value)
{
    return __builtin_fabs(value) <= FLT_MAX;
}

static bool is_value_of(ac_type type, float value)
{
    const double beyond = (double)ac_highest(type) + 1;
    return value >= (double)ac_lowest(type) && value < beyond &&
           (value >= 0x1p62F || value == (float)(int64_t)value);
}

/* `side` is the tensor whose quantization the term is, if any. */
static ac_status check_value(ac_term_name name, const ac_tensor_info *side, int index, float value,
                             ac_error *error)
{
    const char *member = constants[name].name;
    const bool is_scale = ac_neutral_value(name) == 1;
    if (!is_finite(value))
        return AC_FAIL(error, AC_ERROR_INVALID, "%s[%d] is %g, but must be finite", member, index,
                       (double)value);
    if (side && is_scale && value <= 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s[%d] is %g, but must be positive", member, index,
                       (double)value);
    if (side && !is_scale && !is_value_of(side->type, value))
        return AC_FAIL(error, AC_ERROR_INVALID, "%s[%d] is %.9g, which is not a value of %s",
                       member, index, (double)value, ac_type_name(side->type));
    return AC_OK;
}

static bool is_given(const ac_channel_values *constant)
{
    return constant->count != 0 || constant->table;
}

ac_status ac_check_constant_counts(const ac_shape *shape, const ac_convert_desc *desc, int *axis,
                                   ac_error *error)
{
    *axis = -1;
    for (ac_term_name name = 0; name < AC_TERMS; name++) {
        const ac_channel_values *given = ac_constant_of(desc, name);
        const char *member = constants[name].name;
        if (!is_given(given) || given->count == 1)
            continue;
        AC_TRY(ac_resolve_axis(desc->axis, shape->rank, member, axis, error));
        if (given->count != shape->extents[*axis])
            return AC_FAIL(error, AC_ERROR_INVALID, "%s has %td values, but axis %d has extent %td",
                           member, given->count, desc->axis, shape->extents[*axis]);
        if (!given->table && given->count > AC_MAX_LISTED_CHANNELS)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "%s has %td values, but a descriptor holds %d: give them as a table",
                           member, given->count, AC_MAX_LISTED_CHANNELS);
    }
    return AC_OK;
}

/* Replaces a term by what the descriptor gives, whose count is sound. */
static ac_status take_constant(const ac_channel_values *given, ac_term_name name,
                               const ac_tensor_info *side, ac_term *term, ac_error *error)
{
    if (side && !ac_is_integer(side->type))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "%s is given for type %s, but only integers are quantized",
                       constants[name].name, ac_type_name(side->type));
    *term = ac_uniform_term(ac_neutral_value(name));
    if (given->table) {
        if (ac_width_of(given->table) == 0)
            return AC_FAIL(error, AC_ERROR_INVALID, "%s.table is %d, which is not an element type",
                           constants[name].name, (int)given->table);
        term->table = (uint8_t)given->table;
        term->varies = given->count != 1;
        return AC_OK;
    }
    for (int c = 0; c < given->count; c++)
        AC_TRY(check_value(name, side, c, given->at[c], error));
    for (int c = 0; c < AC_MAX_LISTED_CHANNELS; c++) {
        term->at[c] = given->at[ac_min(c, given->count - 1)];
        term->varies |= term->at[c] != given->at[0];
    }
    return AC_OK;
}

ac_status ac_resolve_conversion(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                                const ac_convert_desc *desc, ac_conversion *conversion,
                                ac_channel_axis *channels, ac_error *error)
{
    const ac_tensor_info *const sides[AC_TERMS] = {input_info, input_info,  NULL,
                                                   NULL,       output_info, output_info};
    *conversion = ac_requantization(input_info, output_info);
    conversion->toward_zero = desc->toward_zero;
    conversion->wrap = desc->wrap;
    int axis;
    AC_TRY(ac_check_constant_counts(&input_info->shape, desc, &axis, error));
    for (ac_term_name name = 0; name < AC_TERMS; name++) {
        const ac_channel_values *given = ac_constant_of(desc, name);
        if (is_given(given))
            AC_TRY(take_constant(given, name, sides[name], &conversion->terms[name], error));
    }
    *channels = (ac_channel_axis){.axis = ac_conversion_varies(conversion) ? axis : -1, .step = 1};
    return AC_OK;
}

ac_status ac_convert_from_mean_std(const float *mean, const float *deviation, size_t count,
                                   ac_convert_desc *desc, ac_error *error)
{
    AC_REQUIRE(mean, error);
    AC_REQUIRE(deviation, error);
    AC_REQUIRE(desc, error);
    if (count < 1 || count > AC_MAX_LISTED_CHANNELS)
        return AC_FAIL(error, AC_ERROR_INVALID, "count is %zu, not 1 to %d", count,
                       AC_MAX_LISTED_CHANNELS);
    ac_channel_values offset = {.count = (ptrdiff_t)count};
    ac_channel_values scale = offset;
    for (size_t c = 0; c < count; c++) {
        if (!(mean[c] >= 0 && mean[c] <= 1 && deviation[c] >= FLT_MIN && deviation[c] <= 1))
            return AC_FAIL(
                error, AC_ERROR_INVALID,
                "channel %zu has mean %g and deviation %g, but those of x / 255 lie in 0 "
                "to 1, and a deviation is not 0; for those of x, set offset and scale",
                c, (double)mean[c], (double)deviation[c]);
        offset.at[c] = (float)(255.0 * mean[c]);
        scale.at[c] = (float)(1 / (255.0 * deviation[c]));
    }
    desc->offset = offset;
    desc->scale = scale;
    return AC_OK;
}

ac_status ac_convert_infer(const ac_tensor_info *input_info, const ac_convert_desc *desc,
                           ac_tensor_info *output_info, ac_error *error)
{
    AC_TRY(ac_check_info(input_info, "input_info", error));
    AC_REQUIRE(desc, error);
    AC_REQUIRE(output_info, error);
    const ac_type type = desc->type ? desc->type : input_info->type;
    AC_TRY(ac_check_type(type, "desc", error));
    ac_tensor_info result;
    AC_TRY(ac_tensor_info_dense(type, &input_info->shape, &result, error));
    result.quantization = desc->quantization;
    AC_TRY(ac_check_info(&result, "desc", error));
    ac_conversion conversion;
    ac_channel_axis channels;
    AC_TRY(ac_resolve_conversion(input_info, &result, desc, &conversion, &channels, error));
    *output_info = result;
    return AC_OK;
}

/* The output is what the descriptor says, as far as it says. */
static ac_status check_output(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                              const ac_convert_desc *desc, ac_error *error)
{
    AC_TRY(ac_check_output_shape(output_info, &input_info->shape, error));
    if (desc->type && desc->type != output_info->type)
        return AC_FAIL(error, AC_ERROR_INVALID, "output_info: type %s is not the descriptor's, %s",
                       ac_type_name(output_info->type), ac_type_name(desc->type));
    const ac_quantization said = desc->quantization;
    const ac_quantization has = ac_effective_quantization(output_info);
    if ((said.scale != 0 || said.zero_point != 0) &&
        (said.scale != has.scale || said.zero_point != has.zero_point))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "output_info: scale %.9g and zero point %" PRId32
                       " are not the descriptor's, %.9g and %" PRId32,
                       (double)has.scale, has.zero_point, (double)said.scale, said.zero_point);
    return ac_check_disjoint(output_info, error);
}

ac_status ac_convert_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                          const ac_convert_desc *desc, const ac_plan_options *options,
                          ac_plan *plan, ac_error *error)
{
    AC_REQUIRE(plan, error);
    AC_TRY(ac_check_info(input_info, "input_info", error));
    AC_REQUIRE(desc, error);
    AC_TRY(check_output(input_info, output_info, desc, error));
    ac_conversion conversion;
    ac_channel_axis channels;
    AC_TRY(ac_resolve_conversion(input_info, output_info, desc, &conversion, &channels, error));
    return ac_plan_convert_engine(input_info, output_info, &conversion, channels, options, plan,
                                  error);
}

ac_status ac_convert(const ac_tensor_info *input_info, const void *input,
                     const ac_tensor_info *output_info, void *output, const ac_convert_desc *desc,
                     const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_convert_plan(input_info, output_info, desc, NULL, &plan, error));
    return ac_plan_run(&plan, input, output, scheduler, error);
}
