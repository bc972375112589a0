#include "operators/concat.h"

#include "core/parts.h"
#include "core/text.h"
#include "cpu/kernels/engines.h"
#include "operators/axes.h"
#include "operators/operator.h"

ac_status ac_check_concat_desc(const ac_concat_desc *desc, ac_error *error)
{
    AC_REQUIRE(desc, error);
    if (desc->input_count == 0)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "desc: input_count is 0, but a concat needs an input");
    return AC_OK;
}

ac_status ac_join_shape(const ac_concat_desc *desc, size_t index, const ac_shape *shape,
                        ac_shape *joined, ac_error *error)
{
    int axis;
    AC_TRY(
        ac_resolve_axis(desc->axis, index == 0 ? shape->rank : joined->rank, "desc", &axis, error));
    if (index == 0) {
        *joined = *shape;
        return AC_OK;
    }
    ac_shape aligned = *shape;
    aligned.extents[axis] = joined->extents[axis];
    if (!ac_shape_equal(&aligned, joined))
        return AC_FAIL(
            error, AC_ERROR_INVALID,
            "input %zu has shape %s, and those before it make %s: only axis %d may differ", index,
            ac_format_shape(shape).text, ac_format_shape(joined).text, axis);
    if (__builtin_add_overflow(aligned.extents[axis], shape->extents[axis], &joined->extents[axis]))
        return AC_FAIL(error, AC_ERROR_OVERFLOW, "input %zu makes the extent of axis %d overflow",
                       index, axis);
    return ac_check_shape(joined, "the result", error);
}

ac_status ac_check_joined_type(size_t index, ac_type type, ac_type first, ac_error *error)
{
    if (type != first)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "input %zu has type %s, but the first has %s; only ac_convert converts",
                       index, ac_type_name(type), ac_type_name(first));
    return AC_OK;
}

ac_status ac_take_concat_quantization(const ac_concat_desc *desc, ac_tensor_info *output,
                                      ac_error *error)
{
    if (desc->quantization.scale == 0 && desc->quantization.zero_point == 0)
        return AC_OK;
    output->quantization = desc->quantization;
    return ac_check_info(output, "desc", error);
}

static ac_status check_input(const ac_tensor_info *input_infos, size_t index, ac_error *error)
{
    if (ac_check_info(&input_infos[index], "", NULL) == AC_OK)
        return ac_check_joined_type(index, input_infos[index].type, input_infos->type, error);
    char name[40];
    ac_text_append(&(ac_text){name, sizeof name, 0}, "input_infos[%zu]", index);
    return ac_check_info(&input_infos[index], name, error);
}

static ac_status join_shapes(const ac_tensor_info *input_infos, const ac_concat_desc *desc,
                             ac_shape *shape, ac_error *error)
{
    AC_TRY(ac_check_concat_desc(desc, error));
    AC_REQUIRE(input_infos, error);
    for (size_t i = 0; i < desc->input_count; i++) {
        AC_TRY(check_input(input_infos, i, error));
        AC_TRY(ac_join_shape(desc, i, &input_infos[i].shape, shape, error));
    }
    return AC_OK;
}

static ac_status resolve(const ac_tensor_info *input_infos, const ac_tensor_info *output_info,
                         const ac_concat_desc *desc, ac_concatenation *concat, ac_error *error)
{
    ac_shape shape;
    AC_TRY(join_shapes(input_infos, desc, &shape, error));
    AC_TRY(ac_check_output(output_info, &shape, input_infos->type, error));
    AC_TRY(ac_check_disjoint(output_info, error));
    *concat = (ac_concatenation){input_infos, desc->input_count,
                                 (int)ac_wrap_around(desc->axis, shape.rank), output_info};
    return AC_OK;
}

ac_status ac_concat_infer(const ac_tensor_info *input_infos, const ac_concat_desc *desc,
                          ac_tensor_info *output_info, ac_error *error)
{
    ac_shape shape;
    AC_TRY(join_shapes(input_infos, desc, &shape, error));
    AC_REQUIRE(output_info, error);
    ac_tensor_info result;
    AC_TRY(ac_describe_output(input_infos, &shape, &result, error));
    AC_TRY(ac_take_concat_quantization(desc, &result, error));
    *output_info = result;
    return AC_OK;
}

ac_status ac_concat_views(const ac_tensor_info *input_infos, const ac_view *output,
                          const ac_concat_desc *desc, ac_view *places, ac_error *error)
{
    AC_REQUIRE(output, error);
    AC_REQUIRE(places, error);
    const ac_view whole = *output; /* It may be one of the places. */
    ac_concatenation concat;
    AC_TRY(resolve(input_infos, &whole.info, desc, &concat, error));
    AC_TRY(ac_check_part_offsets(&whole, concat.axis, "output", error));
    ptrdiff_t start = 0;
    for (size_t i = 0; i < concat.count; i++) {
        const ptrdiff_t extent = input_infos[i].shape.extents[concat.axis];
        places[i] = ac_part_of(&whole.info, concat.axis, start, extent);
        places[i].offset += whole.offset;
        start += extent;
    }
    return AC_OK;
}

ac_status ac_concat_plan(const ac_tensor_info *input_infos, const ac_tensor_info *output_info,
                         const ac_concat_desc *desc, const ac_plan_options *options, ac_plan *plans,
                         size_t plan_count, ac_error *error)
{
    AC_REQUIRE(plans, error);
    ac_concatenation concat;
    AC_TRY(resolve(input_infos, output_info, desc, &concat, error));
    if (plan_count <= concat.count)
        return AC_FAIL(error, AC_ERROR_INVALID, "plan_count is %zu, but %zu inputs need one more",
                       plan_count, concat.count);
    return ac_plan_concat_engine(&concat, options, plans, error);
}

ac_status ac_concat(const ac_tensor_info *input_infos, const void *const *inputs,
                    const ac_tensor_info *output_info, void *output, const ac_concat_desc *desc,
                    const ac_scheduler *scheduler, ac_error *error)
{
    ac_concatenation concat;
    AC_TRY(resolve(input_infos, output_info, desc, &concat, error));
    AC_REQUIRE(inputs, error);
    return ac_run_concat_engine(&concat, inputs, output, scheduler, error);
}
