#include "operators/strided_slice.h"

#include "operators/axes.h"
#include "operators/movement.h"

static int count_bits(uint32_t set)
{
    int count = 0;
    for (; set; set &= set - 1)
        count++;
    return count;
}

static ac_status check_no_entries(const ac_strided_slice_desc *desc, ac_error *error)
{
    AC_TRY(AC_CHECK_UNCOUNTED(desc, begin, count, "desc", error));
    AC_TRY(AC_CHECK_UNCOUNTED(desc, end, count, "desc", error));
    AC_TRY(AC_CHECK_UNCOUNTED(desc, strides, count, "desc", error));
    AC_TRY(AC_CHECK_UNCOUNTED(desc, begin_mask, count, "desc", error));
    AC_TRY(AC_CHECK_UNCOUNTED(desc, end_mask, count, "desc", error));
    AC_TRY(AC_CHECK_UNCOUNTED(desc, ellipsis_mask, count, "desc", error));
    AC_TRY(AC_CHECK_UNCOUNTED(desc, new_axis_mask, count, "desc", error));
    return AC_CHECK_UNCOUNTED(desc, shrink_axis_mask, count, "desc", error);
}

ac_status ac_classify_entries(const ac_strided_slice_desc *desc, int rank, ac_entry_kinds *kinds,
                              ac_error *error)
{
    if (desc->count < 0 || desc->count > AC_MAX_SLICE_ENTRIES)
        return AC_FAIL(error, AC_ERROR_INVALID, "desc: count %d is not in 0 to %d", desc->count,
                       AC_MAX_SLICE_ENTRIES);
    if (desc->count == 0)
        AC_TRY(check_no_entries(desc, error));
    const uint32_t entries = (1U << desc->count) - 1;
    kinds->ellipsis = desc->ellipsis_mask & entries;
    kinds->new_axes = desc->new_axis_mask & entries & ~kinds->ellipsis;
    kinds->shrinks = desc->shrink_axis_mask & entries & ~(kinds->ellipsis | kinds->new_axes);
    if (count_bits(kinds->ellipsis) > 1)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "ellipsis_mask: 0x%" PRIx32 " marks more than one ellipsis",
                       desc->ellipsis_mask);

    const int indexed = desc->count - count_bits(kinds->ellipsis | kinds->new_axes);
    if (indexed > rank)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "desc: %d ranges and shrinks are too many for rank %d", indexed, rank);
    kinds->ellipsis_length = rank - indexed;
    return ac_check_result_rank(rank - count_bits(kinds->shrinks) + count_bits(kinds->new_axes),
                                error);
}

static ac_status resolve_shrink(const ac_strided_slice_desc *desc, int entry, ptrdiff_t extent,
                                ac_slice_bounds *bounds, ac_error *error)
{
    const int64_t index = desc->begin[entry];
    if (desc->strides[entry] <= 0)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "strides[%d] is %" PRId64 ", but a shrink needs a positive stride", entry,
                       desc->strides[entry]);
    if (index < -extent || index >= extent)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "begin[%d]: index %" PRId64 " is out of range for extent %td", entry, index,
                       extent);
    const ptrdiff_t start = (ptrdiff_t)(index < 0 ? index + extent : index);
    *bounds = (ac_slice_bounds){start, start + 1, 1, 1};
    return AC_OK;
}

static ptrdiff_t clamp_index(int64_t index, ptrdiff_t extent, ptrdiff_t low, ptrdiff_t high)
{
    if (index < 0)
        index += extent;
    if (index < low)
        return low;
    return index > high ? high : (ptrdiff_t)index;
}

static ac_status resolve_range(const ac_strided_slice_desc *desc, int entry, ptrdiff_t extent,
                               ac_slice_bounds *bounds, ac_error *error)
{
    const int64_t stride = desc->strides[entry];
    if (stride == 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "strides[%d] is 0", entry);
    const bool forward = stride > 0;
    const ptrdiff_t low = forward ? 0 : -1;
    const ptrdiff_t high = extent + low;
    ptrdiff_t start = forward ? low : high;
    ptrdiff_t stop = forward ? high : low;
    if (!ac_has_bit(desc->begin_mask, entry))
        start = clamp_index(desc->begin[entry], extent, low, high);
    if (!ac_has_bit(desc->end_mask, entry))
        stop = clamp_index(desc->end[entry], extent, low, high);

    /* Distance and stride share a sign, so the stride, which may be INT64_MIN, is never negated. */
    const ptrdiff_t last = forward ? stop - 1 : stop + 1;
    const bool empty = forward ? last < start : last > start;
    *bounds = (ac_slice_bounds){start, stop, stride,
                                empty ? 0 : (ptrdiff_t)((last - start) / stride) + 1};
    return AC_OK;
}

/* A product that leads from one element to another fits. The strides of an empty tensor may be
 * anything, but they lead nowhere, so their products may wrap. */
static ptrdiff_t wrapping_product(int64_t count, ptrdiff_t stride)
{
    return (ptrdiff_t)((size_t)count * (size_t)stride);
}

static int keep_whole(const ac_tensor_info *input, int axis, int end, ac_slice_bounds *bounds,
                      ac_view *view)
{
    for (; axis < end; axis++) {
        const ptrdiff_t extent = input->shape.extents[axis];
        bounds[axis] = (ac_slice_bounds){0, extent, 1, extent};
        ac_append_axis(&view->info, extent, input->strides[axis]);
    }
    return end;
}

/* Works out the masks, the ellipsis and the clamping, into each input axis's bounds and the view's
 * axes. */
static ac_status resolve(const ac_tensor_info *input, const ac_strided_slice_desc *desc,
                         ac_slice_bounds *bounds, ac_view *view, ac_error *error)
{
    AC_REQUIRE(desc, error);
    ac_entry_kinds kinds;
    AC_TRY(ac_classify_entries(desc, input->shape.rank, &kinds, error));

    const uint32_t not_ranges = kinds.ellipsis | kinds.new_axes | kinds.shrinks;
    int axis = 0;
    for (int entry = 0; entry < desc->count; entry++) {
        if (!ac_has_bit(not_ranges, entry)) {
            ac_slice_bounds *range = &bounds[axis];
            AC_TRY(resolve_range(desc, entry, input->shape.extents[axis], range, error));
            const int64_t step = range->extent > 1 ? range->stride : 1;
            ac_append_axis(&view->info, range->extent,
                           wrapping_product(step, input->strides[axis]));
            axis++;
        } else if (ac_has_bit(kinds.shrinks, entry)) {
            AC_TRY(resolve_shrink(desc, entry, input->shape.extents[axis], &bounds[axis], error));
            axis++;
        } else if (ac_has_bit(kinds.new_axes, entry)) {
            ac_append_axis(&view->info, 1, 0);
        } else {
            axis = keep_whole(input, axis, axis + kinds.ellipsis_length, bounds, view);
        }
    }
    keep_whole(input, axis, input->shape.rank, bounds, view);
    return AC_OK;
}

ac_status ac_strided_slice_rule(const ac_tensor_info *input, const void *descriptor, ac_view *view,
                                ac_error *error)
{
    ac_slice_bounds bounds[AC_MAX_RANK];
    AC_TRY(resolve(input, descriptor, bounds, view, error));
    size_t offset = 0;
    for (int axis = 0; axis < input->shape.rank; axis++) {
        if (bounds[axis].extent == 0)
            return AC_OK; /* There is no first element to move to. */
        offset += (size_t)wrapping_product(bounds[axis].start, input->strides[axis]);
    }
    view->offset = (ptrdiff_t)offset;
    return AC_OK;
}

ac_status ac_strided_slice_bounds(const ac_shape *shape, const ac_strided_slice_desc *desc,
                                  ac_slice_bounds *bounds, ac_error *error)
{
    AC_TRY(ac_check_shape(shape, "shape", error));
    if (shape->rank > 0)
        AC_REQUIRE(bounds, error);
    const ac_tensor_info input = {.shape = *shape};
    ac_slice_bounds resolved[AC_MAX_RANK];
    ac_view unused = {.offset = 0};
    AC_TRY(resolve(&input, desc, resolved, &unused, error));
    for (int axis = 0; axis < shape->rank; axis++)
        bounds[axis] = resolved[axis];
    return AC_OK;
}

ac_status ac_strided_slice_infer(const ac_tensor_info *input_info,
                                 const ac_strided_slice_desc *desc, ac_tensor_info *output_info,
                                 ac_error *error)
{
    return ac_movement_infer(input_info, desc, ac_strided_slice_rule, output_info, error);
}

ac_status ac_strided_slice_view(ac_view *view, const ac_strided_slice_desc *desc, ac_error *error)
{
    return ac_movement_view(view, desc, ac_strided_slice_rule, error);
}

ac_status ac_strided_slice_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                                const ac_strided_slice_desc *desc, const ac_plan_options *options,
                                ac_plan *plan, ac_error *error)
{
    return ac_movement_plan(input_info, output_info, desc, ac_strided_slice_rule, options, plan,
                            error);
}

ac_status ac_strided_slice(const ac_tensor_info *input_info, const void *input,
                           const ac_tensor_info *output_info, void *output,
                           const ac_strided_slice_desc *desc, const ac_scheduler *scheduler,
                           ac_error *error)
{
    return ac_movement_run(input_info, input, output_info, output, desc, ac_strided_slice_rule,
                           scheduler, error);
}
