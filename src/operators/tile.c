#include "operators/tile.h"

#include "cpu/kernels/engines.h"
#include "operators/axes.h"
#include "operators/movement.h"

/* The input's axes and the repeats both belong to the last axes of the result. */
static ptrdiff_t extent_at(const ac_shape *input, int rank, int axis)
{
    return axis < rank - input->rank ? 1 : input->extents[axis - (rank - input->rank)];
}

static int64_t repeats_at(const ac_tile_desc *desc, int rank, int axis)
{
    return axis < rank - desc->count ? 1 : desc->repeats[axis - (rank - desc->count)];
}

static ac_status resolve(const ac_tensor_info *input_info, const ac_tile_desc *desc,
                         ac_shape *shape, ac_error *error)
{
    AC_TRY(ac_check_info(input_info, "input_info", error));
    AC_REQUIRE(desc, error);
    if (desc->count < 0 || desc->count > AC_MAX_RANK)
        return AC_FAIL(error, AC_ERROR_INVALID, "desc: count %d is not in 0 to %d", desc->count,
                       AC_MAX_RANK);
    if (desc->count == 0)
        AC_TRY(AC_CHECK_UNCOUNTED(desc, repeats, count, "desc", error));
    *shape = (ac_shape){.rank = (int)ac_max(input_info->shape.rank, desc->count)};
    for (int axis = 0; axis < shape->rank; axis++) {
        const ptrdiff_t extent = extent_at(&input_info->shape, shape->rank, axis);
        const int64_t repeats = repeats_at(desc, shape->rank, axis);
        if (repeats < 0)
            return AC_FAIL(error, AC_ERROR_INVALID, "repeats: %" PRId64 " on axis %d is negative",
                           repeats, axis);
        if (__builtin_mul_overflow(extent, repeats, &shape->extents[axis]))
            return AC_FAIL(error, AC_ERROR_OVERFLOW,
                           "repeats: %" PRId64 " times the extent %td of axis %d overflows",
                           repeats, extent, axis);
    }
    return ac_check_shape(shape, "the result", error);
}

/* Appends an axis to both sides, or lengthens their last one. False if they have no room. */
static bool append(ac_tensor_info *from, ac_tensor_info *to, ptrdiff_t extent, ptrdiff_t src,
                   ptrdiff_t dst)
{
    if (extent == 1)
        return true;
    const int last = from->shape.rank - 1;
    if (last >= 0 && ac_continues(from->strides[last], extent, src) &&
        ac_continues(to->strides[last], extent, dst)) {
        extent *= from->shape.extents[last];
        from->shape.rank = to->shape.rank = last;
    }
    if (from->shape.rank == AC_MAX_RANK)
        return false;
    ac_append_axis(from, extent, src);
    ac_append_axis(to, extent, dst);
    return true;
}

ac_status ac_tile_as_copy(const ac_tensor_info *input, const ac_tensor_info *output,
                          const ac_tile_desc *desc, ac_tensor_info *from, ac_tensor_info *to,
                          ac_error *error)
{
    *from = *to = (ac_tensor_info){.type = input->type};
    const int rank = output->shape.rank;
    for (int axis = 0; axis < rank; axis++) {
        /* Each axis of the result is two: one steps through the input, the other stands still. */
        const ptrdiff_t extent = extent_at(&input->shape, rank, axis);
        const ac_factor steps = {
            extent, extent > 1 ? input->strides[axis - (rank - input->shape.rank)] : 0};
        const ac_factor stands = {output->shape.extents[axis] / extent, 0};
        const ac_factor outer = desc->each_element ? steps : stands;
        const ac_factor inner = desc->each_element ? stands : steps;
        const ptrdiff_t stride = output->strides[axis];
        if (!append(from, to, outer.extent, outer.stride,
                    outer.extent > 1 ? inner.extent * stride : 0) ||
            !append(from, to, inner.extent, inner.stride, stride))
            return AC_FAIL(
                error, AC_ERROR_UNSUPPORTED,
                "repeats: with each repeated axis as two, the tile has more than %d axes",
                AC_MAX_RANK);
    }
    return AC_OK;
}

ac_status ac_tile_infer(const ac_tensor_info *input_info, const ac_tile_desc *desc,
                        ac_tensor_info *output_info, ac_error *error)
{
    ac_shape shape;
    AC_TRY(resolve(input_info, desc, &shape, error));
    return ac_describe_output(input_info, &shape, output_info, error);
}

ac_status ac_tile_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                       const ac_tile_desc *desc, const ac_plan_options *options, ac_plan *plan,
                       ac_error *error)
{
    AC_REQUIRE(plan, error);
    ac_shape shape;
    AC_TRY(resolve(input_info, desc, &shape, error));
    AC_TRY(ac_check_movement_output(input_info, output_info, &shape, error));
    if (ac_shape_elements(&shape) == 0)
        return ac_plan_copy_engine(output_info, 0, output_info, options, plan, error);
    ac_tensor_info from;
    ac_tensor_info to;
    AC_TRY(ac_tile_as_copy(input_info, output_info, desc, &from, &to, error));
    return ac_plan_copy_engine(&from, 0, &to, options, plan, error);
}

ac_status ac_tile(const ac_tensor_info *input_info, const void *input,
                  const ac_tensor_info *output_info, void *output, const ac_tile_desc *desc,
                  const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_tile_plan(input_info, output_info, desc, NULL, &plan, error));
    return ac_plan_run(&plan, input, output, scheduler, error);
}
