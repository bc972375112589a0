#include "operators/pad.h"

#include "cpu/kernels/engines.h"
#include "operators/element.h"
#include "operators/movement.h"

#include <inttypes.h>

static ac_status check_desc(const ac_pad_desc *desc, int rank, ac_error *error)
{
    AC_REQUIRE(desc, error);
    if (desc->count != rank)
        return AC_FAIL(error, AC_ERROR_INVALID, "desc: count %d is not the input's rank, %d",
                       desc->count, rank);
    if (desc->count == 0) {
        AC_TRY(AC_CHECK_UNCOUNTED(desc, before, count, "desc", error));
        AC_TRY(AC_CHECK_UNCOUNTED(desc, after, count, "desc", error));
    }
    if ((unsigned)desc->mode > AC_PAD_WRAP)
        return AC_FAIL(error, AC_ERROR_INVALID, "desc: mode %d is not an ac_pad_mode",
                       (int)desc->mode);
    if (!desc->has_value && ac_element_is_set(&desc->value))
        return AC_FAIL(error, AC_ERROR_INVALID, "desc: value is set, but has_value is not");
    return AC_OK;
}

static ac_status resolve_axis(const ac_pad_desc *desc, int axis, ptrdiff_t extent,
                              ac_padded_axis *padded, ac_error *error)
{
    const int64_t widths[AC_BOTH_SIDES] = {desc->before[axis], desc->after[axis]};
    *padded = (ac_padded_axis){.kept = extent};
    ptrdiff_t total = extent;
    for (ac_side side = 0; side < AC_BOTH_SIDES; side++) {
        if (widths[side] < -(int64_t)padded->kept)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "desc: the widths %" PRId64 " and %" PRId64
                           " crop more than the extent %td of axis %d",
                           widths[AC_BEFORE], widths[AC_AFTER], extent, axis);
        if (__builtin_add_overflow(total, widths[side], &total))
            return AC_FAIL(error, AC_ERROR_OVERFLOW,
                           "desc: the widths %" PRId64 " and %" PRId64 " of axis %d overflow",
                           widths[AC_BEFORE], widths[AC_AFTER], axis);
        padded->border[side] = ac_max((ptrdiff_t)widths[side], 0);
        padded->kept += ac_min((ptrdiff_t)widths[side], 0);
    }
    padded->cropped = -ac_min((ptrdiff_t)widths[AC_BEFORE], 0);
    if (desc->mode != AC_PAD_CONSTANT && padded->kept == 0 && total > 0)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "desc: axis %d keeps no element, so only a constant can pad it", axis);
    return AC_OK;
}

ac_status ac_resolve_pad_constant(const ac_tensor_info *info, const ac_pad_desc *desc,
                                  ac_element_bits *bits, ac_error *error)
{
    if (desc->has_value && desc->mode == AC_PAD_CONSTANT)
        return ac_encode_element(&desc->value, info->type, "desc: value", bits, error);
    *bits = (ac_element_bits){0};
    if (info->type == AC_TYPE_I16)
        bits->u16 = (uint16_t)info->quantization.zero_point;
    else
        bits->u8 = (uint8_t)info->quantization.zero_point;
    return AC_OK;
}

ac_status ac_resolve_borders(const ac_shape *input, const ac_pad_desc *desc, ac_padded_axis *axes,
                             ac_shape *shape, ac_error *error)
{
    AC_TRY(check_desc(desc, input->rank, error));
    *shape = *input;
    for (int axis = 0; axis < shape->rank; axis++) {
        AC_TRY(resolve_axis(desc, axis, shape->extents[axis], &axes[axis], error));
        shape->extents[axis] = ac_padded_extent(&axes[axis]);
    }
    return ac_check_shape(shape, "the result", error);
}

ac_status ac_resolve_padding(const ac_tensor_info *input_info, const ac_pad_desc *desc,
                             ac_padding *padding, ac_shape *shape, ac_error *error)
{
    AC_TRY(ac_check_info(input_info, "input_info", error));
    AC_TRY(ac_resolve_borders(&input_info->shape, desc, padding->axes, shape, error));
    padding->mode = desc->mode;
    return ac_resolve_pad_constant(input_info, desc, &padding->value, error);
}

ac_status ac_pad_infer(const ac_tensor_info *input_info, const ac_pad_desc *desc,
                       ac_tensor_info *output_info, ac_error *error)
{
    ac_padding padding;
    ac_shape shape;
    AC_TRY(ac_resolve_padding(input_info, desc, &padding, &shape, error));
    return ac_describe_output(input_info, &shape, output_info, error);
}

ac_status ac_pad_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                      const ac_pad_desc *desc, const ac_plan_options *options, ac_plan *plan,
                      ac_error *error)
{
    AC_REQUIRE(plan, error);
    ac_padding padding;
    ac_shape shape;
    AC_TRY(ac_resolve_padding(input_info, desc, &padding, &shape, error));
    AC_TRY(ac_check_movement_output(input_info, output_info, &shape, error));
    return ac_plan_pad_engine(input_info, output_info, &padding, options, plan, error);
}

ac_status ac_pad(const ac_tensor_info *input_info, const void *input,
                 const ac_tensor_info *output_info, void *output, const ac_pad_desc *desc,
                 const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_pad_plan(input_info, output_info, desc, NULL, &plan, error));
    return ac_plan_run(&plan, input, output, scheduler, error);
}
