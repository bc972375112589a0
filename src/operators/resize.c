#include "operators/resize.h"

#include "cpu/kernels/engines.h"
#include "operators/axes.h"
#include "operators/movement.h"

static ac_status check_modes(const ac_resize_desc *desc, ac_error *error)
{
    if ((unsigned)desc->interpolation > AC_INTERPOLATION_CUBIC)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "interpolation is %d, which is not an ac_interpolation",
                       (int)desc->interpolation);
    if ((unsigned)desc->grid > AC_GRID_ALIGN_CORNERS)
        return AC_FAIL(error, AC_ERROR_INVALID, "grid is %d, which is not an ac_resize_grid",
                       (int)desc->grid);
    if ((unsigned)desc->rounding > AC_NEAREST_CEIL)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "rounding is %d, which is not an ac_nearest_rounding", (int)desc->rounding);
    const bool is_cubic = desc->interpolation == AC_INTERPOLATION_CUBIC;
    if (desc->antialias && !is_cubic && desc->interpolation != AC_INTERPOLATION_BILINEAR)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "antialias is set, but is only for linear and cubic");
    if (desc->cubic_a != 0 && !(is_cubic && desc->cubic_a >= -2 && desc->cubic_a < 0))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "cubic_a is %g, but is only for cubic, and from -2 up to 0",
                       (double)desc->cubic_a);
    if (desc->interpolation == AC_INTERPOLATION_AREA && desc->grid != AC_GRID_HALF_PIXEL)
        return AC_FAIL(error, AC_ERROR_INVALID, "grid is set, but areas have only the default one");
    return AC_OK;
}

/* Finds what the descriptor's entry `i` makes of an axis that has its `from`. */
static ac_status find_size(const ac_resize_desc *desc, int i, ac_resized_axis *axis,
                           ac_error *error)
{
    const float scale = desc->scales[i];
    if (desc->scales[0] == 0 && desc->scales[desc->axes.count - 1] == 0) {
        axis->to = (ptrdiff_t)desc->sizes[i];
        return ac_check_image_size(i, desc->sizes[i], axis->from, error);
    }
    if (desc->sizes[i] != 0 || !(scale >= 0x1p-30F && scale <= 0x1p30F))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "scales[%d] is %g, but scales are from 2^-30 to 2^30, with sizes of 0", i,
                       (double)scale);
    const ac_fraction fraction = ac_fraction_of(scale);
    if ((double)axis->from * (double)fraction.numerator > 0x1p62 ||
        (double)axis->from * (double)scale >= (double)PTRDIFF_MAX)
        return AC_FAIL(error, AC_ERROR_OVERFLOW,
                       "scales[%d] is %g, which is too much for extent %td", i, (double)scale,
                       axis->from);
    const uint64_t product = (uint64_t)axis->from * fraction.numerator;
    axis->to = (ptrdiff_t)(product / fraction.denominator);
    axis->scale = product % fraction.denominator != 0 ? scale : 0;
    return AC_OK;
}

/* Linear has faster kernels, and is the same as an antialiased one that does not shrink, and as an
 * area that halves. */
static void prefer_linear(ac_resampling *resampling)
{
    bool shrinks = false;
    bool halves = true;
    for (int i = 0; i < resampling->count; i++) {
        const ac_resized_axis *axis = &resampling->axes[i];
        shrinks |= axis->to < axis->from;
        halves &= axis->scale == 0 && axis->from - axis->to == axis->to;
    }
    if (resampling->interpolation == AC_INTERPOLATION_AREA && halves)
        resampling->interpolation = AC_INTERPOLATION_BILINEAR;
    if (resampling->interpolation == AC_INTERPOLATION_BILINEAR && !shrinks)
        resampling->antialias = false;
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
    const float usual_a = desc->antialias ? -0.5F : -0.75F;
    *resampling = (ac_resampling){desc->interpolation, desc->antialias,
                                  desc->cubic_a != 0 ? desc->cubic_a : usual_a, desc->grid,
                                  .rounding = desc->rounding ? desc->rounding : usual};
    *shape = *input;
    uint32_t seen = 0;
    for (int i = 0; i < desc->axes.count; i++) {
        ac_resized_axis axis = {.step = 1};
        AC_TRY(ac_take_axis(desc->axes.at[i], input->rank, AC_REFUSE_REPEATS, "axes", &seen,
                            &axis.axis, error));
        axis.from = input->extents[axis.axis];
        AC_TRY(find_size(desc, i, &axis, error));
        shape->extents[axis.axis] = axis.to;
        if (axis.to == axis.from && axis.scale == 0)
            continue;
        /* Inserts the axis so that the list ascends. */
        ac_resized_axis *const axes = resampling->axes;
        const bool goes_first = resampling->count > 0 && axis.axis < axes[0].axis;
        axes[resampling->count] = axes[0];
        axes[goes_first ? 0 : resampling->count] = axis;
        resampling->count++;
    }
    prefer_linear(resampling);
    return ac_check_shape(shape, "the result", error);
}

ac_status ac_check_resize_type(ac_type type, const ac_resize_desc *desc, ac_error *error)
{
    if (ac_blends(desc->interpolation) && type != AC_TYPE_U8 && type != AC_TYPE_I8 &&
        type != AC_TYPE_U16 && type != AC_TYPE_F16 && type != AC_TYPE_F32)
        return AC_FAIL(
            error, AC_ERROR_UNSUPPORTED,
            "the input has type %s, but a resize that blends takes u8, i8, u16, f16 or f32",
            ac_type_name(type));
    return AC_OK;
}

static ac_status resolve(const ac_tensor_info *input_info, const ac_resize_desc *desc,
                         ac_resampling *resampling, ac_shape *shape, ac_error *error)
{
    AC_TRY(ac_check_info(input_info, "input_info", error));
    AC_TRY(ac_resolve_resampling(&input_info->shape, desc, resampling, shape, error));
    return ac_check_resize_type(input_info->type, desc, error);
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
