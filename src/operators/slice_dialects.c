/* Other frameworks' slices, put as a strided slice with one range for each axis. */
#include <arm_compute/strided_slice.h>

#include "core/checks.h"
#include "operators/axes.h"

ac_status ac_strided_slice_from_onnx(const ac_shape *shape, size_t count, const int64_t *starts,
                                     const int64_t *ends, const int64_t *axes, const int64_t *steps,
                                     ac_strided_slice_desc *desc, ac_error *error)
{
    AC_TRY(ac_check_shape(shape, "shape", error));
    AC_REQUIRE(desc, error);
    if (count > (size_t)shape->rank)
        return AC_FAIL(error, AC_ERROR_INVALID, "count %zu is above the rank, %d", count,
                       shape->rank);
    if (count > 0) {
        AC_REQUIRE(starts, error);
        AC_REQUIRE(ends, error);
    }

    ac_strided_slice_desc result = {.count = shape->rank};
    for (int axis = 0; axis < shape->rank; axis++)
        result.strides[axis] = 1;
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
    result.begin_mask = result.end_mask = ((1U << shape->rank) - 1) & ~listed;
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
