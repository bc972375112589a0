#include "operators/convert.h"

#include "core/type_traits.h"
#include "operators/axes.h"
#include "operators/operator.h"

#include <float.h>

static bool is_given(const ac_channel_values *values)
{
    return values->count != 0 || values->table;
}

static ac_status check_none_given(const ac_channel_values *values, ac_parameter_name name,
                                  ac_error *error)
{
    AC_UNROLL
    for (int c = 0; c < AC_MAX_LISTED_CHANNELS; c++)
        if (values->at[c] != 0)
            return AC_FAIL(error, AC_ERROR_INVALID, "%s.at[%d] is %g, but %s.count is 0",
                           ac_name_of_parameter(name), c, values->at[c],
                           ac_name_of_parameter(name));
    return AC_OK;
}

ac_status ac_check_parameter_counts(const ac_shape *shape, const ac_convert_desc *desc, int *axis,
                                    ac_error *error)
{
    *axis = -1;
    for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++) {
        const ac_channel_values *given = ac_given_values(desc, name);
        if (!is_given(given))
            AC_TRY(check_none_given(given, name, error));
        if (!is_given(given) || given->count == 1)
            continue;
        const char *member = ac_name_of_parameter(name);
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

/* Replaces a parameter by what the descriptor gives, whose count is sound. */
static ac_status take_parameter(const ac_channel_values *given, ac_parameter_name name,
                                ac_conversion *conversion, ac_error *error)
{
    const ac_type side = name < AC_OFFSET ? conversion->from : conversion->to;
    if (name != AC_OFFSET && name != AC_SCALE && !ac_is_integer(side))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "%s is given for type %s, but only integers are quantized",
                       ac_name_of_parameter(name), ac_type_name(side));
    ac_parameter *parameter = &conversion->parameters[name];
    *parameter = ac_uniform_parameter(ac_is_scale(name));
    if (given->table) {
        if (ac_width_of(given->table) == 0)
            return AC_FAIL(error, AC_ERROR_INVALID, "%s.table is %d, which is not an element type",
                           ac_name_of_parameter(name), (int)given->table);
        parameter->table = (uint8_t)given->table;
        conversion->table_count++;
        parameter->varies = given->count != 1;
        conversion->varies |= parameter->varies;
        return AC_OK;
    }
    for (int c = 0; c < given->count; c++)
        AC_TRY(ac_check_parameter(conversion, name, c, given->at[c], error));
    for (int c = 0; c < AC_MAX_LISTED_CHANNELS; c++) {
        parameter->at[c] = given->at[ac_min(c, given->count - 1)];
        parameter->varies |= parameter->at[c] != given->at[0];
    }
    conversion->varies |= parameter->varies;
    return AC_OK;
}

ac_status ac_resolve_conversion(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                                const ac_convert_desc *desc, ac_conversion *conversion, int *axis,
                                ac_error *error)
{
    *conversion = ac_requantization(input_info, output_info);
    conversion->toward_zero = desc->toward_zero;
    conversion->wrap = desc->wrap;
    AC_TRY(ac_check_parameter_counts(&input_info->shape, desc, axis, error));
    for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++)
        if (is_given(ac_given_values(desc, name)))
            AC_TRY(take_parameter(ac_given_values(desc, name), name, conversion, error));
    if (conversion->varies)
        conversion->channels = input_info->shape.extents[*axis];
    else
        *axis = -1;
    for (int c = 0; c < ac_listed_channels(conversion); c++) {
        double values[AC_PARAMETERS];
        for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++)
            values[name] = conversion->parameters[name].at[c];
        AC_TRY(ac_check_channel(conversion, false, c, values, error));
    }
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
                "to 1, and a deviation is not 0; divide those of x by 255",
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
    AC_TRY(ac_resolve_conversion(input_info, &result, desc, &conversion, &(int){0}, error));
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
    int axis;
    AC_TRY(ac_resolve_conversion(input_info, output_info, desc, &conversion, &axis, error));
    return ac_plan_conversion(input_info, output_info, &conversion, axis, options, plan, error);
}

ac_status ac_convert(const ac_tensor_info *input_info, const void *input,
                     const ac_tensor_info *output_info, void *output, const ac_convert_desc *desc,
                     const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_convert_plan(input_info, output_info, desc, NULL, &plan, error));
    return ac_plan_run(&plan, input, output, scheduler, error);
}
