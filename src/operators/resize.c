#include "operators/resize.h"

#include "cpu/kernels/engines.h"
#include "operators/axes.h"
#include "operators/movement.h"

static ac_status check_modes(const ac_resize_desc *desc, ac_error *error)
{
    if (desc->interpolation == AC_INTERPOLATION_AREA)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "interpolation is area; for a whole factor, reshape and take a mean");
    if ((unsigned)desc->interpolation > AC_INTERPOLATION_AREA)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "interpolation is %d, which is not an ac_interpolation",
                       (int)desc->interpolation);
    if ((unsigned)desc->grid > AC_GRID_ALIGN_CORNERS)
        return AC_FAIL(error, AC_ERROR_INVALID, "grid is %d, which is not an ac_resize_grid",
                       (int)desc->grid);
    if ((unsigned)desc->rounding > AC_NEAREST_CEIL)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "rounding is %d, which is not an ac_nearest_rounding", (int)desc->rounding);
    return AC_OK;
}

static ac_status check_size(int index, int64_t size, ptrdiff_t extent, ac_error *error)
{
    if (size < 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "sizes[%d] is %" PRId64 ", which is negative",
                       index, size);
    if ((uint64_t)size > PTRDIFF_MAX)
        return AC_FAIL(error, AC_ERROR_OVERFLOW,
                       "sizes[%d] is %" PRId64 ", which does not fit in ptrdiff_t", index, size);
    if (extent == 0 && size > 0)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "sizes[%d] is %" PRId64 ", but that axis of the input is empty", index,
                       size);
    return AC_OK;
}

ac_status ac_resolve_resampling(const ac_shape *input, const ac_resize_desc *desc,
                                ac_resampling *resampling, ac_shape *shape, ac_error *error)
{
    AC_REQUIRE(desc, error);
    AC_TRY(check_modes(desc, error));
    if (desc->axes.count < 1 || desc->axes.count > AC_MAX_RESIZED_AXES)
        return AC_FAIL(error, AC_ERROR_INVALID, "axes: count %d is not 1 or %d", desc->axes.count,
                       AC_MAX_RESIZED_AXES);
    const ac_nearest_rounding usual =
        desc->grid == AC_GRID_ASYMMETRIC ? AC_NEAREST_FLOOR : AC_NEAREST_HALF_UP;
    *resampling = (ac_resampling){.linear = desc->interpolation == AC_INTERPOLATION_BILINEAR,
                                  .grid = desc->grid,
                                  .rounding = desc->rounding ? desc->rounding : usual};
    *shape = *input;
    uint32_t seen = 0;
    for (int i = 0; i < desc->axes.count; i++) {
        int axis;
        AC_TRY(ac_take_axis(desc->axes.at[i], input->rank, AC_REFUSE_REPEATS, "axes", &seen, &axis,
                            error));
        AC_TRY(check_size(i, desc->sizes[i], input->extents[axis], error));
        shape->extents[axis] = (ptrdiff_t)desc->sizes[i];
    }
    for (int a = 0; a < input->rank; a++)
        if (shape->extents[a] != input->extents[a])
            resampling->axes[resampling->count++] = (ac_resized_axis){
                .axis = a, .from = input->extents[a], .to = shape->extents[a], .step = 1};
    return ac_check_shape(shape, "the result", error);
}

static ac_status resolve(const ac_tensor_info *input_info, const ac_resize_desc *desc,
                         ac_resampling *resampling, ac_shape *shape, ac_error *error)
{
    AC_TRY(ac_check_info(input_info, "input_info", error));
    AC_TRY(ac_resolve_resampling(&input_info->shape, desc, resampling, shape, error));
    const ac_type type = input_info->type;
    if (resampling->linear && type != AC_TYPE_U8 && type != AC_TYPE_I8 && type != AC_TYPE_F16 &&
        type != AC_TYPE_F32)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "the input has type %s, but a linear resize takes u8, i8, f16 or f32",
                       ac_type_name(type));
    return AC_OK;
}

ac_status ac_resize_infer(const ac_tensor_info *input_info, const ac_resize_desc *desc,
                          ac_tensor_info *output_info, ac_error *error)
{
    ac_resampling resampling;
    ac_shape shape;
    AC_TRY(resolve(input_info, desc, &resampling, &shape, error));
    return ac_describe_output(input_info, &shape, output_info, error);
}

ac_status ac_resize_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                         const ac_resize_desc *desc, const ac_plan_options *options, ac_plan *plan,
                         ac_error *error)
{
    AC_REQUIRE(plan, error);
    ac_resampling resampling;
    ac_shape shape;
    AC_TRY(resolve(input_info, desc, &resampling, &shape, error));
    AC_TRY(ac_check_movement_output(input_info, output_info, &shape, error));
    if (ac_shape_elements(&shape) == 0)
        return ac_plan_copy_engine(output_info, 0, output_info, options, plan, error);
    if (resampling.count == 0)
        return ac_plan_copy_engine(input_info, 0, output_info, options, plan, error);

    ac_index_map from;
    ac_index_map to = ac_index_map_of(output_info, AC_ALL_AXES);
    if (!ac_resampled_view(input_info, &resampling, &from) || !ac_index_map_match(&from, &to))
        return ac_plan_resize_engine(input_info, output_info, &resampling, NULL, options, plan,
                                     error);
    const ac_tensor_info view = ac_index_map_info(&from, input_info);
    const ac_tensor_info output = ac_index_map_info(&to, output_info);
    return ac_plan_copy_engine(&view, from.offset, &output, options, plan, error);
}

ac_status ac_resize(const ac_tensor_info *input_info, const void *input,
                    const ac_tensor_info *output_info, void *output, const ac_resize_desc *desc,
                    const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_resize_plan(input_info, output_info, desc, NULL, &plan, error));
    return ac_plan_run(&plan, input, output, scheduler, error);
}
