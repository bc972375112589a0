#include "core/checks.h"

#include "core/arithmetic.h"
#include "core/error.h"
#include "core/text.h"
#include "core/type_traits.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

bool ac_is_zero(const void *bytes, size_t size)
{
    /* The first byte is zero, and every other byte equals the one before it. */
    const unsigned char *first = bytes;
    return *first == 0 && memcmp(first, first + 1, size - 1) == 0;
}

AC_COLD AC_NOINLINE static void explain_overflow(const ac_shape *shape, const char *name,
                                                 const char *unit, ac_error *error)
{
    ac_set_error(error, "%s has shape %s, whose number of %s overflows", name,
                 ac_format_shape(shape).text, unit);
}

static ac_status check_rank(int rank, const char *name, ac_error *error)
{
    if (rank < 0 || rank > AC_MAX_RANK)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s has rank %d, outside 0 to %d", name, rank,
                       AC_MAX_RANK);
    return AC_OK;
}

ac_status ac_check_shape(const ac_shape *shape, const char *name, ac_error *error)
{
    if (!shape)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s is NULL", name);
    if (shape->rank == 0)
        return AC_CHECK_UNCOUNTED(shape, extents, rank, name, error);
    if (ac_shape_elements(shape) >= 0)
        return AC_OK;
    AC_TRY(check_rank(shape->rank, name, error));
    for (int axis = 0; axis < shape->rank; axis++)
        if (shape->extents[axis] < 0)
            return AC_FAIL(error, AC_ERROR_INVALID, "%s has the negative extent %td on axis %d",
                           name, shape->extents[axis], axis);
    explain_overflow(shape, name, "elements", error);
    return AC_ERROR_OVERFLOW;
}

ac_status ac_check_count(size_t count, int rank, ac_error *error)
{
    if (count > (size_t)rank)
        return AC_FAIL(error, AC_ERROR_INVALID, "count %zu is above the rank, %d", count, rank);
    return AC_OK;
}

ac_status ac_check_type(ac_type type, const char *name, ac_error *error)
{
    if (ac_width_of(type) == 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s has type %d, which is not an element type",
                       name, (int)type);
    return AC_OK;
}

static ac_status check_quantization(const ac_tensor_info *info, const char *name, ac_error *error)
{
    const float scale = info->quantization.scale;
    const int32_t zero_point = info->quantization.zero_point;
    if (scale == 0 && zero_point == 0)
        return AC_OK;
    if (!(scale > 0 && scale <= FLT_MAX))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "%s has scale %g with zero point %" PRId32
                       ", but a scale must be finite and positive",
                       name, (double)scale, zero_point);
    bool fits;
    switch (info->type) {
    case AC_TYPE_I8: fits = zero_point >= INT8_MIN && zero_point <= INT8_MAX; break;
    case AC_TYPE_U8: fits = zero_point >= 0 && zero_point <= UINT8_MAX; break;
    case AC_TYPE_I16: fits = zero_point >= INT16_MIN && zero_point <= INT16_MAX; break;
    default:
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "%s has scale %g and type %s, but only i8, u8 and i16 can be quantized",
                       name, (double)scale, ac_type_name(info->type));
    }
    if (!fits)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "%s has zero point %" PRId32 ", outside the range of %s", name, zero_point,
                       ac_type_name(info->type));
    return AC_OK;
}

/* Names the fault that check_extents_and_strides() met at `axis`, if it is one: a fault of the
 * shape comes first, and the strides of an empty tensor lead nowhere and may be anything. */
AC_COLD AC_NOINLINE static ac_status diagnose_axis(const ac_tensor_info *info, int axis,
                                                   const char *name, ac_error *error)
{
    AC_TRY(ac_check_shape(&info->shape, name, error));
    const ptrdiff_t elements = ac_shape_elements(&info->shape);
    const ptrdiff_t size = (ptrdiff_t)ac_type_size(info->type);
    const ptrdiff_t stride = info->strides[axis];
    ptrdiff_t bytes;
    if (elements == 0)
        return AC_OK;
    if (__builtin_mul_overflow(elements, size, &bytes)) {
        explain_overflow(&info->shape, name, "bytes", error);
        return AC_ERROR_OVERFLOW;
    }
    if (ac_magnitude(stride) & (size_t)(size - 1))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "%s has stride %td on axis %d, not a multiple of the %td bytes of %s", name,
                       stride, axis, size, ac_type_name(info->type));
    return AC_FAIL(error, AC_ERROR_OVERFLOW,
                   "%s has stride %td and extent %td on axis %d, so its span overflows", name,
                   stride, info->shape.extents[axis], axis);
}

/* Every plan comes through here twice, so one pass only tells that all is well. */
static ac_status check_extents_and_strides(const ac_tensor_info *info, size_t size,
                                           const char *name, ac_error *error)
{
    size_t dense = size;
    size_t span = size;
    for (int axis = 0; axis < info->shape.rank; axis++) {
        const size_t extent = (size_t)info->shape.extents[axis];
        if (extent == 1)
            continue;
        const size_t stride = ac_magnitude(info->strides[axis]);
        size_t reach;
        if (extent == 0 || (stride & (size - 1)) || __builtin_mul_overflow(dense, extent, &dense) ||
            __builtin_mul_overflow(stride, extent - 1, &reach) ||
            __builtin_add_overflow(span, reach, &span) || (dense | span) > PTRDIFF_MAX)
            return diagnose_axis(info, axis, name, error);
    }
    return AC_OK;
}

ac_status ac_check_info(const ac_tensor_info *info, const char *name, ac_error *error)
{
    if (!info)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s is NULL", name);
    const size_t size = (size_t)ac_width_of(info->type);
    if (size == 0)
        return ac_check_type(info->type, name, error);
    AC_TRY(check_rank(info->shape.rank, name, error));
    AC_TRY(check_quantization(info, name, error));
    if (info->shape.rank == 0)
        return ac_check_shape(&info->shape, name, error);
    return check_extents_and_strides(info, size, name, error);
}

ac_status ac_check_disjoint(const ac_tensor_info *output, ac_error *error)
{
    /* Sort the axes by stride, from the last on: a row-major tensor is then in order already. */
    int order[AC_MAX_RANK];
    int count = 0;
    for (int a = output->shape.rank - 1; a >= 0; a--) {
        if (output->shape.extents[a] == 0)
            return AC_OK;
        if (output->shape.extents[a] == 1)
            continue;
        const size_t stride = ac_magnitude(output->strides[a]);
        int place = count++;
        for (; place > 0 && ac_magnitude(output->strides[order[place - 1]]) > stride; place--)
            order[place] = order[place - 1];
        order[place] = a;
    }

    ptrdiff_t span = (ptrdiff_t)ac_type_size(output->type);
    for (int i = 0; i < count; i++) {
        const int a = order[i];
        const ptrdiff_t stride = ac_abs(output->strides[a]);
        if (stride < span)
            return AC_FAIL(error, AC_ERROR_OVERLAP,
                           "output elements may overlap: stride %td of axis %d does not clear the "
                           "%td bytes inside it",
                           output->strides[a], a, span);
        span += (output->shape.extents[a] - 1) * stride;
    }
    return AC_OK;
}
