#include <arm_compute/concat.h>

#include "core/parts.h"
#include "operators/axes.h"
#include "operators/operator.h"

static ac_status check_sizes(const int64_t *sizes, size_t count, ptrdiff_t extent, ac_error *error)
{
    if (count == 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "count is 0, but a split needs a part");
    if (!sizes && (size_t)extent % count != 0)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "count is %zu, which does not divide the extent %td: give sizes", count,
                       extent);
    if (!sizes)
        return AC_OK;
    int64_t left = extent;
    for (size_t i = 0; i < count; i++) {
        if (sizes[i] < 0 || sizes[i] > left)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "sizes[%zu] is %" PRId64 ", where %" PRId64
                           " of the extent %td are left",
                           i, sizes[i], left, extent);
        left -= sizes[i];
    }
    if (left > 0)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "sizes add up to %" PRId64 ", not to the extent %td", extent - left, extent);
    return AC_OK;
}

ac_status ac_split_views(const ac_view *view, int axis, const int64_t *sizes, size_t count,
                         ac_view *parts, ac_error *error)
{
    AC_REQUIRE(view, error);
    AC_REQUIRE(parts, error);
    const ac_view whole = *view; /* It may be one of the parts. */
    AC_TRY(ac_check_info(&whole.info, "view", error));
    AC_TRY(ac_resolve_axis(axis, whole.info.shape.rank, "view", &axis, error));
    const ptrdiff_t extent = whole.info.shape.extents[axis];
    AC_TRY(check_sizes(sizes, count, extent, error));
    AC_TRY(ac_check_part_offsets(&whole, axis, "view", error));
    ptrdiff_t start = 0;
    for (size_t i = 0; i < count; i++) {
        const ptrdiff_t size = sizes ? (ptrdiff_t)sizes[i] : (ptrdiff_t)((size_t)extent / count);
        parts[i] = ac_part_of(&whole.info, axis, start, size);
        parts[i].offset += whole.offset;
        start += size;
    }
    return AC_OK;
}
