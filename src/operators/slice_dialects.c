/* Other ways to state a slice, each put as a strided slice. */
#include "core/checks.h"
#include "operators/axes.h"
#include "operators/strided_slice.h"

/* A range for each axis, which takes all of it. */
static ac_strided_slice_desc whole_axes(int rank)
{
    const uint32_t all = (1U << rank) - 1;
    ac_strided_slice_desc desc = {.count = rank, .begin_mask = all, .end_mask = all};
    for (int axis = 0; axis < rank; axis++)
        desc.strides[axis] = 1;
    return desc;
}

ac_status ac_strided_slice_from_onnx(const ac_shape *shape, size_t count, const int64_t *starts,
                                     const int64_t *ends, const int64_t *axes, const int64_t *steps,
                                     ac_strided_slice_desc *desc, ac_error *error)
{
    AC_TRY(ac_check_shape(shape, "shape", error));
    AC_REQUIRE(desc, error);
    AC_TRY(ac_check_count(count, shape->rank, error));
    if (count > 0) {
        AC_REQUIRE(starts, error);
        AC_REQUIRE(ends, error);
    }

    ac_strided_slice_desc result = whole_axes(shape->rank);
    uint32_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        int axis;
        AC_TRY(ac_take_axis(axes ? axes[i] : (int64_t)i, shape->rank, AC_REFUSE_REPEATS, "axes",
                            &listed, &axis, error));
        const int64_t step = steps ? steps[i] : 1;
        if (step == 0)
            return AC_FAIL(error, AC_ERROR_INVALID, "steps[%zu] is 0", i);
        /* Going backward, TensorFlow would clamp such a start to -1 and take nothing. */
        result.begin[axis] = starts[i] < -shape->extents[axis] ? 0 : starts[i];
        result.end[axis] = ends[i];
        result.strides[axis] = step;
    }
    result.begin_mask &= ~listed;
    result.end_mask &= ~listed;
    *desc = result;
    return AC_OK;
}

ac_status ac_strided_slice_from_onnxruntime(const ac_shape *shape, size_t count,
                                            const int64_t *starts, const int64_t *ends,
                                            const int64_t *axes, const int64_t *steps,
                                            ac_strided_slice_desc *desc, ac_error *error)
{
    AC_TRY(ac_strided_slice_from_onnx(shape, count, starts, ends, axes, steps, desc, error));
    for (int axis = 0; axis < desc->count; axis++)
        if (desc->end[axis] == INT32_MAX || desc->end[axis] == INT64_MAX)
            desc->end_mask |= 1U << axis;
    return AC_OK;
}

ac_status ac_strided_slice_from_tflite(const ac_shape *shape, const ac_strided_slice_desc *params,
                                       bool offset, ac_strided_slice_desc *desc, ac_error *error)
{
    AC_TRY(ac_check_shape(shape, "shape", error));
    AC_REQUIRE(params, error);
    AC_REQUIRE(desc, error);
    ac_entry_kinds kinds;
    AC_TRY(ac_classify_entries(params, shape->rank, &kinds, error));
    ac_strided_slice_desc result = *params;
    for (int entry = 0; entry < result.count; entry++)
        if (ac_has_bit(kinds.shrinks & result.begin_mask, entry))
            result.begin[entry] = 0;

    ac_slice_bounds bounds[AC_MAX_RANK];
    AC_TRY(ac_strided_slice_bounds(shape, &result, bounds, error));
    for (int entry = 0, axis = 0; offset && entry < result.count; entry++) {
        int64_t end;
        /* An end that would overflow is far outside the axis already. */
        if (ac_has_bit(kinds.ellipsis, entry))
            axis += kinds.ellipsis_length;
        else if (!ac_has_bit(kinds.new_axes, entry) &&
                 !__builtin_add_overflow(result.end[entry], bounds[axis++].start, &end))
            result.end[entry] = end;
    }
    *desc = result;
    return AC_OK;
}

ac_status ac_strided_slice_from_size(const ac_shape *shape, size_t count, const int64_t *begin,
                                     const int64_t *size, ac_strided_slice_desc *desc,
                                     ac_error *error)
{
    AC_TRY(ac_check_shape(shape, "shape", error));
    AC_REQUIRE(desc, error);
    if (count != (size_t)shape->rank)
        return AC_FAIL(error, AC_ERROR_INVALID, "count %zu is not the rank, %d", count,
                       shape->rank);
    if (count > 0) {
        AC_REQUIRE(begin, error);
        AC_REQUIRE(size, error);
    }

    ac_strided_slice_desc result = {.count = shape->rank};
    for (int axis = 0; axis < shape->rank; axis++) {
        const ptrdiff_t extent = shape->extents[axis];
        const int64_t start = begin[axis] < 0 ? begin[axis] + extent : begin[axis];
        if (start < 0 || start > extent)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "begin[%d]: index %" PRId64 " is out of range for extent %td", axis,
                           begin[axis], extent);
        if (size[axis] < -1 || size[axis] > extent - start)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "size[%d]: %" PRId64 " elements from index %" PRId64
                           " do not lie in extent %td",
                           axis, size[axis], start, extent);
        result.begin[axis] = start;
        result.end[axis] = size[axis] == -1 ? extent : start + size[axis];
        result.strides[axis] = 1;
    }
    *desc = result;
    return AC_OK;
}

/* Checks a view, and counts `*axis` from its outermost. */
static ac_status resolve_view_axis(const ac_view *view, int *axis, ac_error *error)
{
    AC_REQUIRE(view, error);
    AC_TRY(ac_check_info(&view->info, "view", error));
    return ac_resolve_axis(*axis, view->info.shape.rank, "view", axis, error);
}

ac_status ac_crop_view(ac_view *view, int axis, int64_t begin, int64_t size, ac_error *error)
{
    AC_TRY(resolve_view_axis(view, &axis, error));
    const ac_shape *shape = &view->info.shape;
    int64_t begins[AC_MAX_RANK] = {0};
    int64_t sizes[AC_MAX_RANK];
    for (int other = 0; other < AC_MAX_RANK; other++)
        sizes[other] = -1;
    begins[axis] = begin;
    sizes[axis] = size;
    ac_strided_slice_desc desc;
    AC_TRY(ac_strided_slice_from_size(shape, (size_t)shape->rank, begins, sizes, &desc, error));
    return ac_strided_slice_view(view, &desc, error);
}

ac_status ac_flip_view(ac_view *view, int axis, ac_error *error)
{
    AC_TRY(resolve_view_axis(view, &axis, error));
    ac_strided_slice_desc desc = whole_axes(axis + 1);
    desc.strides[axis] = -1;
    return ac_strided_slice_view(view, &desc, error);
}
