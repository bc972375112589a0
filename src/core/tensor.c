#include <arm_compute/tensor.h>

#include "core/arithmetic.h"
#include "core/checks.h"
#include "core/error.h"
#include "core/padding.h"
#include "core/text.h"
#include "core/type_traits.h"

#include <string.h>

size_t ac_type_size(ac_type type)
{
    return (size_t)ac_width_of(type);
}

const char *ac_type_name(ac_type type)
{
    static const char names[AC_TYPES][8] = {
        [AC_TYPE_UNKNOWN] = "unknown", [AC_TYPE_BOOL] = "bool", [AC_TYPE_I8] = "i8",
        [AC_TYPE_U8] = "u8",           [AC_TYPE_I16] = "i16",   [AC_TYPE_U16] = "u16",
        [AC_TYPE_I32] = "i32",         [AC_TYPE_U32] = "u32",   [AC_TYPE_I64] = "i64",
        [AC_TYPE_U64] = "u64",         [AC_TYPE_F16] = "f16",   [AC_TYPE_BF16] = "bf16",
        [AC_TYPE_F32] = "f32",         [AC_TYPE_F64] = "f64",
    };
    return names[(size_t)type < AC_TYPES ? type : AC_TYPE_UNKNOWN];
}

ptrdiff_t ac_lay_out_densely(ac_type type, const ac_shape *shape, ac_tensor_info *info)
{
    ac_begin_info(type, info);
    info->shape.rank = shape->rank;
    ptrdiff_t stride = ac_width_of(type);
    ptrdiff_t elements = 1;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        const ptrdiff_t extent = info->shape.extents[axis] = shape->extents[axis];
        info->strides[axis] = stride;
        /* An extent of 0 counts as 1, since stride 0 would mean broadcast. */
        if (__builtin_mul_overflow(stride, ac_max(extent, 1), &stride))
            return -1;
        elements *= extent;
    }
    return elements;
}

ac_status ac_tensor_info_dense(ac_type type, const ac_shape *shape, ac_tensor_info *info,
                               ac_error *error)
{
    AC_REQUIRE(info, error);
    AC_TRY(ac_check_type(type, "the tensor", error));
    AC_TRY(ac_check_shape(shape, "shape", error));
    ac_tensor_info dense;
    if (ac_lay_out_densely(type, shape, &dense) < 0)
        return AC_FAIL(error, AC_ERROR_OVERFLOW, "the size in bytes of %s %s overflows",
                       ac_type_name(type), ac_format_shape(shape).text);
    *info = dense;
    return AC_OK;
}

ac_tensor_info ac_dense(ac_type type, ac_shape shape)
{
    ac_tensor_info info = {.shape = shape, .type = type};
    (void)ac_tensor_info_dense(type, &shape, &info, NULL);
    return info;
}

ac_status ac_tensor_info_strided(ac_type type, const ac_shape *shape, size_t count,
                                 const ptrdiff_t *strides, ac_tensor_info *info, ac_error *error)
{
    AC_REQUIRE(info, error);
    ac_tensor_info result;
    AC_TRY(ac_tensor_info_dense(type, shape, &result, error));
    AC_TRY(ac_check_count(count, shape->rank, error));
    if (count > 0) {
        AC_REQUIRE(strides, error);
        const size_t last = count - 1;
        const ptrdiff_t row_bytes = result.strides[last];
        const bool is_pitch = count < (size_t)shape->rank && shape->extents[last] > 1;
        if (is_pitch && ac_magnitude(strides[last]) < (size_t)row_bytes &&
            ac_shape_elements(shape) > 0)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "strides[%zu] is %td, but the dense axes inside it take %td bytes", last,
                           strides[last], row_bytes);
        memcpy(result.strides, strides, count * sizeof *strides);
    }
    AC_TRY(ac_check_info(&result, "the tensor", error));
    *info = result;
    return AC_OK;
}

ac_status ac_tensor_info_padded(ac_type type, const ac_shape *shape, const ac_border *padding,
                                ac_view *view, size_t *bytes, ac_error *error)
{
    AC_REQUIRE(padding, error);
    AC_REQUIRE(view, error);
    AC_REQUIRE(bytes, error);
    AC_TRY(ac_check_shape(shape, "shape", error));
    ac_shape outer = *shape;
    AC_TRY(ac_pad_shape(&outer, padding, error));

    ac_view padded = {.offset = 0};
    AC_TRY(ac_tensor_info_dense(type, &outer, &padded.info, error));
    *bytes = ac_tensor_bytes(&padded.info);
    padded.info.shape = *shape;
    if (ac_shape_elements(shape) > 0) {
        if (padding->left > 0)
            padded.offset += padding->left * padded.info.strides[shape->rank - 1];
        if (padding->top > 0)
            padded.offset += padding->top * padded.info.strides[shape->rank - 2];
    }
    *view = padded;
    return AC_OK;
}

static ac_status check_valid_region(const ac_tensor_info *info, ac_error *error)
{
    const ac_region *stated = &info->valid_region;
    if (stated->anchor.rank == 0)
        AC_TRY(AC_CHECK_UNCOUNTED(stated, anchor.at, anchor.rank, "valid_region", error));
    if (stated->shape.rank == 0) {
        AC_TRY(AC_CHECK_UNCOUNTED(stated, shape.extents, shape.rank, "valid_region", error));
        return AC_CHECK_UNCOUNTED(stated, anchor.at, shape.rank, "valid_region", error);
    }
    if (stated->shape.rank < 0 || stated->shape.rank > info->shape.rank)
        return AC_FAIL(error, AC_ERROR_INVALID, "the valid region has rank %d, and the tensor %d",
                       stated->shape.rank, info->shape.rank);
    const ac_region region = ac_valid_region(info);
    for (int axis = 0; axis < info->shape.rank; axis++) {
        const ptrdiff_t start = region.anchor.at[axis];
        const ptrdiff_t size = region.shape.extents[axis];
        const ptrdiff_t extent = info->shape.extents[axis];
        if (start < 0 || size < 0 || size > extent - start)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "the valid region %td+%td on axis %d leaves the tensor's extent %td",
                           start, size, axis, extent);
    }
    return AC_OK;
}

ac_status ac_tensor_info_validate(const ac_tensor_info *info, ac_error *error)
{
    AC_TRY(ac_check_info(info, "info", error));
    return check_valid_region(info, error);
}

size_t ac_tensor_bytes(const ac_tensor_info *info)
{
    if (ac_check_info(info, "info", NULL) != AC_OK || ac_shape_elements(&info->shape) == 0)
        return 0;
    size_t bytes = ac_type_size(info->type);
    for (int axis = 0; axis < info->shape.rank; axis++)
        bytes += ac_magnitude(info->strides[axis]) * (size_t)(info->shape.extents[axis] - 1);
    return bytes;
}

ptrdiff_t ac_tensor_offset(const ac_tensor_info *info, const ac_coordinates *coordinates)
{
    ptrdiff_t offset = 0;
    for (int axis = 0; axis < info->shape.rank; axis++)
        offset += coordinates->at[axis] * info->strides[axis];
    return offset;
}

ac_region ac_valid_region(const ac_tensor_info *info)
{
    const int rank = info->shape.rank;
    const ac_region *stated = &info->valid_region;
    ac_region region = {.anchor.rank = rank, .shape.rank = rank};
    for (int axis = 0; axis < rank; axis++) {
        const bool limited = axis < stated->shape.rank;
        region.anchor.at[axis] =
            limited && axis < stated->anchor.rank ? stated->anchor.at[axis] : 0;
        region.shape.extents[axis] = (limited ? &stated->shape : &info->shape)->extents[axis];
    }
    return region;
}

ac_status ac_broadcast_view(ac_view *view, const ac_shape *shape, ac_error *error)
{
    AC_REQUIRE(view, error);
    AC_TRY(ac_check_info(&view->info, "view", error));
    AC_TRY(ac_check_shape(shape, "shape", error));
    const ac_tensor_info *from = &view->info;
    ac_tensor_info to = {.shape = *shape, .type = from->type, .quantization = from->quantization};
    const int added = shape->rank - from->shape.rank;
    for (int axis = 0; axis < from->shape.rank; axis++) {
        const ptrdiff_t extent = from->shape.extents[axis];
        if (added < 0 || (extent != 1 && extent != shape->extents[added + axis]))
            return AC_FAIL(error, AC_ERROR_INVALID, "a view of shape %s cannot broadcast to %s",
                           ac_format_shape(&from->shape).text, ac_format_shape(shape).text);
        to.strides[added + axis] = extent == 1 ? 0 : from->strides[axis];
    }
    AC_TRY(ac_check_info(&to, "the broadcast view", error));
    view->info = to;
    return AC_OK;
}

static ac_status read_axis(ac_type type, const char *element, int64_t *axis, ac_error *error)
{
    union {
        int32_t i32;
        int64_t i64;
        float f32;
    } value = {.i64 = 0};
    memcpy(&value, element, ac_type_size(type));
    if (type != AC_TYPE_F32) {
        *axis = type == AC_TYPE_I32 ? value.i32 : value.i64;
        return AC_OK;
    }
    if (!(value.f32 >= -0x1p63F && value.f32 < 0x1p63F) || (float)(int64_t)value.f32 != value.f32)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "the axes tensor holds %.9g, which is not a whole number of 64 bits",
                       (double)value.f32);
    *axis = (int64_t)value.f32;
    return AC_OK;
}

ac_status ac_axes_from_tensor(const ac_tensor_info *info, const void *data, ac_axes *axes,
                              ac_error *error)
{
    AC_REQUIRE(axes, error);
    AC_TRY(ac_check_info(info, "the axes tensor", error));
    if (info->shape.rank > 1)
        return AC_FAIL(error, AC_ERROR_INVALID, "the axes tensor has rank %d, not 0 or 1",
                       info->shape.rank);
    if (info->type != AC_TYPE_I32 && info->type != AC_TYPE_I64 && info->type != AC_TYPE_F32)
        return AC_FAIL(error, AC_ERROR_INVALID, "the axes tensor has type %s, not i32, i64 or f32",
                       ac_type_name(info->type));
    const ptrdiff_t count = ac_shape_elements(&info->shape);
    if (count > AC_MAX_AXES)
        return AC_FAIL(error, AC_ERROR_INVALID, "the axes tensor has %td entries, more than %d",
                       count, AC_MAX_AXES);
    if (count > 0)
        AC_REQUIRE(data, error);

    ac_axes list = {.count = (int)count};
    for (int i = 0; i < list.count; i++)
        AC_TRY(
            read_axis(info->type, (const char *)data + i * info->strides[0], &list.at[i], error));
    *axes = list;
    return AC_OK;
}
