#include "operators/operator.h"

#include "core/text.h"
#include "operators/axes.h"

void ac_insert_unit_axes(const ac_tensor_info *tensor, uint32_t inserted, int rank,
                         ac_tensor_info *result)
{
    result->shape.rank = rank;
    for (int axis = 0, source = 0; axis < rank; axis++) {
        const bool unit = ac_has_bit(inserted, axis);
        result->shape.extents[axis] = unit ? 1 : tensor->shape.extents[source];
        result->strides[axis] = unit ? 0 : tensor->strides[source++];
    }
}

ac_status ac_check_result_rank(int rank, ac_error *error)
{
    if (rank > AC_MAX_RANK)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "desc: the result would have rank %d, and the most is %d", rank,
                       AC_MAX_RANK);
    return AC_OK;
}

ac_status ac_describe_output(const ac_tensor_info *input_info, const ac_shape *shape,
                             ac_tensor_info *output_info, ac_error *error)
{
    AC_REQUIRE(output_info, error);
    const ac_quantization quantization = input_info->quantization;
    AC_TRY(ac_tensor_info_dense(input_info->type, shape, output_info, error));
    output_info->quantization = quantization;
    return AC_OK;
}

ac_status ac_check_output_shape(const ac_tensor_info *output_info, const ac_shape *shape,
                                ac_error *error)
{
    AC_TRY(ac_check_info(output_info, "output_info", error));
    if (!ac_shape_equal(&output_info->shape, shape))
        return AC_FAIL(error, AC_ERROR_INVALID, "output_info: shape %s is not the result's, %s",
                       ac_format_shape(&output_info->shape).text, ac_format_shape(shape).text);
    return AC_OK;
}

ac_status ac_check_output(const ac_tensor_info *output_info, const ac_shape *shape, ac_type type,
                          ac_error *error)
{
    AC_TRY(ac_check_output_shape(output_info, shape, error));
    if (output_info->type != type)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "output_info: type %s is not the input's, %s; only ac_convert converts",
                       ac_type_name(output_info->type), ac_type_name(type));
    return AC_OK;
}

ac_status ac_check_image_size(int index, int64_t size, ptrdiff_t extent, ac_error *error)
{
    if (size < 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "sizes[%d] is %" PRId64 ", which is negative",
                       index, size);
    if ((uint64_t)size > PTRDIFF_MAX)
        return AC_FAIL(error, AC_ERROR_OVERFLOW,
                       "sizes[%d] is %" PRId64 ", which does not fit in ptrdiff_t", index, size);
    if (extent == 0 && size > 0)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "sizes[%d] is %" PRId64 ", but that axis of the input is empty", index,
                       size);
    return AC_OK;
}
