#include "operators/warp.h"

#include "core/type_traits.h"
#include "operators/axes.h"
#include "operators/element.h"
#include "operators/movement.h"

static ac_status check_modes(ac_type type, const ac_warp_desc *desc, ac_error *error)
{
    if (type != AC_TYPE_U8 && type != AC_TYPE_I8 && type != AC_TYPE_F16 && type != AC_TYPE_F32)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "the input has type %s, but a warp takes u8, i8, f16 or f32",
                       ac_type_name(type));
    if ((unsigned)desc->interpolation > AC_INTERPOLATION_BILINEAR)
        return AC_FAIL(
            error,
            (unsigned)desc->interpolation > AC_INTERPOLATION_CUBIC ? AC_ERROR_INVALID
                                                                   : AC_ERROR_UNSUPPORTED,
            "interpolation is %d, but a warp is nearest or bilinear", (int)desc->interpolation);
    return AC_OK;
}

static ac_status encode_value(ac_type type, const ac_warp_desc *desc, ac_element_bits *bits,
                              ac_error *error)
{
    const float value = desc->value;
    if (desc->repeats_edge && value != 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "value is %g, but repeats_edge is set too",
                       (double)value);
    if (ac_is_float(type))
        return ac_encode_element(&(ac_element){.f32 = value}, type, "value", bits, error);
    const float lowest = type == AC_TYPE_I8 ? INT8_MIN : 0;
    if (!(value >= lowest && value <= lowest + UINT8_MAX) || value != (float)(int)value)
        return AC_FAIL(error, AC_ERROR_INVALID, "value is %g, which %s does not hold",
                       (double)value, ac_type_name(type));
    *bits = (ac_element_bits){.u8 = (uint8_t)(int)value};
    return AC_OK;
}

/* Gives the rank that the matrices add to the result. */
static ac_status check_matrices(const ac_tensor_info *matrices, const ac_warp_desc *desc,
                                int *batch, ac_error *error)
{
    *batch = 0;
    if (!desc->takes_matrices)
        return matrices ? AC_FAIL(error, AC_ERROR_INVALID,
                                  "matrices_info is given, but takes_matrices is not set")
                        : AC_OK;
    if (!ac_is_zero(&desc->matrix, sizeof desc->matrix))
        return AC_FAIL(error, AC_ERROR_INVALID, "matrix is given, but takes_matrices is set too");
    AC_TRY(ac_check_info(matrices, "matrices_info", error));
    const ac_shape *shape = &matrices->shape;
    *batch = shape->rank - 2;
    if (matrices->type != AC_TYPE_F32)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED, "matrices_info: type %s is not f32",
                       ac_type_name(matrices->type));
    if (*batch < 0 || *batch > 1 || shape->extents[*batch] != 2 || shape->extents[*batch + 1] != 3)
        return AC_FAIL(error, AC_ERROR_INVALID, "matrices_info: shape %s is not [2,3] or [N,2,3]",
                       ac_format_shape(shape).text);
    return AC_OK;
}

ac_status ac_resolve_warp(const ac_tensor_info *input_info, const ac_tensor_info *matrices_info,
                          const ac_warp_desc *desc, ac_warping *warping, ac_shape *shape,
                          ac_error *error)
{
    AC_TRY(ac_check_info(input_info, "input_info", error));
    AC_REQUIRE(desc, error);
    AC_TRY(check_modes(input_info->type, desc, error));
    AC_TRY(encode_value(input_info->type, desc, &warping->value, error));
    int batch;
    AC_TRY(check_matrices(matrices_info, desc, &batch, error));
    AC_TRY(ac_check_axis_count(&desc->axes, "axes", error));
    if (desc->axes.count != 0 && desc->axes.count != 2)
        return AC_FAIL(error, AC_ERROR_INVALID, "axes: count %d is not 0 or 2", desc->axes.count);

    const ac_shape *input = &input_info->shape;
    AC_TRY(ac_check_result_rank(input->rank + batch, error));
    *shape = (ac_shape){input->rank + batch, {batch ? matrices_info->shape.extents[0] : 0}};
    for (int a = 0; a < input->rank; a++)
        shape->extents[a + batch] = input->extents[a];
    warping->desc = desc;
    uint32_t seen = 0;
    for (int i = 0; i < 2; i++) {
        int axis;
        AC_TRY(ac_take_axis(desc->axes.count > 0 ? desc->axes.at[i] : i, input->rank,
                            AC_REFUSE_REPEATS, "axes", &seen, &axis, error));
        if (input->extents[axis] > AC_MAX_WARPED_EXTENT || desc->sizes[i] > AC_MAX_WARPED_EXTENT)
            return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                           "sizes[%d] is %" PRId64 " from an extent of %td, and the most is %d", i,
                           desc->sizes[i], input->extents[axis], AC_MAX_WARPED_EXTENT);
        AC_TRY(ac_check_image_size(i, desc->sizes[i], input->extents[axis], error));
        warping->axes[1 - i] = axis;
        warping->sizes[1 - i] = shape->extents[axis + batch] = (ptrdiff_t)desc->sizes[i];
    }
    return ac_check_shape(shape, "the result", error);
}

ac_status ac_warp_infer(const ac_tensor_info *input_info, const ac_tensor_info *matrices_info,
                        const ac_warp_desc *desc, ac_tensor_info *output_info, ac_error *error)
{
    ac_warping warping;
    ac_shape shape;
    AC_TRY(ac_resolve_warp(input_info, matrices_info, desc, &warping, &shape, error));
    return ac_describe_output(input_info, &shape, output_info, error);
}

ac_status ac_warp_plan(const ac_tensor_info *input_info, const ac_tensor_info *matrices_info,
                       const ac_tensor_info *output_info, const ac_warp_desc *desc,
                       const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    AC_REQUIRE(plan, error);
    ac_warping warping;
    ac_shape shape;
    AC_TRY(ac_resolve_warp(input_info, matrices_info, desc, &warping, &shape, error));
    AC_TRY(ac_check_movement_output(input_info, output_info, &shape, error));
    const ac_tensor_info inputs[] = {*input_info, *(matrices_info ? matrices_info : input_info)};
    AC_TRY(ac_shape_elements(&shape) == 0
               ? ac_plan_empty_output(options, plan, error)
               : ac_plan_warp_engine(inputs, output_info, &warping, &AC_WHOLE_RESULT, NULL, options,
                                     plan, error));
    if (matrices_info)
        ac_add_further_input(plan, "matrices", matrices_info);
    return AC_OK;
}

ac_status ac_warp(const ac_tensor_info *input_info, const void *input,
                  const ac_tensor_info *matrices_info, const void *matrices,
                  const ac_tensor_info *output_info, void *output, const ac_warp_desc *desc,
                  const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_warp_plan(input_info, matrices_info, output_info, desc, NULL, &plan, error));
    return ac_plan_run_inputs(&plan, (const void *[]){input, matrices},
                              1 + (size_t)desc->takes_matrices, output, scheduler, error);
}
