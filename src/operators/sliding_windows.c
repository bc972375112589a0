#include <arm_compute/sliding_windows.h>

#include "operators/axes.h"
#include "operators/movement.h"

/* Entry `i` of the array `name`, where 0 stands for 1. */
static ac_status take_distance(const int64_t *given, int i, const char *name, int64_t *distance,
                               ac_error *error)
{
    if (given[i] < 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s[%d] is %" PRId64 ", but must not be negative",
                       name, i, given[i]);
    *distance = given[i] == 0 ? 1 : given[i];
    return AC_OK;
}

/* Has `axis` count the windows of entry `i`, and appends the axis within a window. */
static ac_status slide_along(const ac_sliding_windows_desc *desc, int i, int axis, ptrdiff_t stride,
                             ac_tensor_info *info, ac_error *error)
{
    const int64_t size = desc->sizes[i];
    if (size < 1)
        return AC_FAIL(error, AC_ERROR_INVALID, "sizes[%d] is %" PRId64 ", but must be positive", i,
                       size);
    int64_t step;
    int64_t dilation;
    AC_TRY(take_distance(desc->steps, i, "steps", &step, error));
    AC_TRY(take_distance(desc->dilations, i, "dilations", &dilation, error));
    const ptrdiff_t extent = info->shape.extents[axis];
    int64_t reach; /* From a window's first element to its last. */
    if (__builtin_mul_overflow(size - 1, dilation, &reach) || reach >= extent)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "sizes[%d]: a window of %" PRId64 " with dilation %" PRId64
                       " does not fit in axis %d, whose extent is %td",
                       i, size, dilation, axis, extent);

    /* A step that is taken stays within the input's span. One that is not may be of any length. */
    const ptrdiff_t windows = (ptrdiff_t)((extent - 1 - reach) / step) + 1;
    info->shape.extents[axis] = windows;
    info->strides[axis] = windows > 1 ? stride * (ptrdiff_t)step : stride;
    ac_append_axis(info, (ptrdiff_t)size, size > 1 ? stride * (ptrdiff_t)dilation : stride);
    return AC_OK;
}

ac_status ac_sliding_windows_rule(const ac_tensor_info *input, const void *descriptor,
                                  ac_view *view, ac_error *error)
{
    const ac_sliding_windows_desc *desc = descriptor;
    AC_REQUIRE(desc, error);
    AC_TRY(ac_check_axis_count(&desc->axes, "axes", error));
    if (desc->axes.count == 0) {
        AC_TRY(AC_CHECK_UNCOUNTED(desc, sizes, axes.count, "desc", error));
        AC_TRY(AC_CHECK_UNCOUNTED(desc, steps, axes.count, "desc", error));
        AC_TRY(AC_CHECK_UNCOUNTED(desc, dilations, axes.count, "desc", error));
    }
    const int rank = input->shape.rank;
    const bool empty = ac_shape_elements(&input->shape) == 0; /* Its strides may be anything. */
    for (int axis = 0; axis < rank; axis++)
        ac_append_axis(&view->info, input->shape.extents[axis], input->strides[axis]);
    AC_TRY(ac_check_result_rank(rank + desc->axes.count, error));

    uint32_t seen = 0;
    for (int i = 0; i < desc->axes.count; i++) {
        int axis;
        AC_TRY(
            ac_take_axis(desc->axes.at[i], rank, AC_REFUSE_REPEATS, "axes", &seen, &axis, error));
        AC_TRY(slide_along(desc, i, axis, empty ? 0 : input->strides[axis], &view->info, error));
    }
    return ac_check_info(&view->info, "the result", error);
}

ac_status ac_sliding_windows_infer(const ac_tensor_info *input_info,
                                   const ac_sliding_windows_desc *desc, ac_tensor_info *output_info,
                                   ac_error *error)
{
    return ac_movement_infer(input_info, desc, ac_sliding_windows_rule, output_info, error);
}

ac_status ac_sliding_windows_view(ac_view *view, const ac_sliding_windows_desc *desc,
                                  ac_error *error)
{
    return ac_movement_view(view, desc, ac_sliding_windows_rule, error);
}

ac_status ac_sliding_windows_plan(const ac_tensor_info *input_info,
                                  const ac_tensor_info *output_info,
                                  const ac_sliding_windows_desc *desc,
                                  const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    return ac_movement_plan(input_info, output_info, desc, ac_sliding_windows_rule, options, plan,
                            error);
}

ac_status ac_sliding_windows(const ac_tensor_info *input_info, const void *input,
                             const ac_tensor_info *output_info, void *output,
                             const ac_sliding_windows_desc *desc, const ac_scheduler *scheduler,
                             ac_error *error)
{
    return ac_movement_run(input_info, input, output_info, output, desc, ac_sliding_windows_rule,
                           scheduler, error);
}
