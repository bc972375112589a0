#include "operators/arithmetic.h"

#include "core/text.h"
#include "core/type_traits.h"
#include "operators/operator.h"

#include <inttypes.h>

ac_status ac_broadcast_together(ac_shape *shape, const ac_shape *other, ac_error *error)
{
    const bool grows = other->rank > shape->rank;
    const ac_shape *shorter = grows ? shape : other;
    ac_shape both = grows ? *other : *shape;
    for (int a = 0; a < shorter->rank; a++) {
        ptrdiff_t *extent = &both.extents[both.rank - shorter->rank + a];
        if (*extent == 1)
            *extent = shorter->extents[a];
        else if (shorter->extents[a] != 1 && shorter->extents[a] != *extent)
            return AC_FAIL(error, AC_ERROR_INVALID, "shapes %s and %s do not broadcast together",
                           ac_format_shape(shape).text, ac_format_shape(other).text);
    }
    AC_TRY(ac_check_shape(&both, "the result", error));
    *shape = both;
    return AC_OK;
}

static bool is_number_beside(const ac_tensor_info *number, const ac_tensor_info *other)
{
    return number->type == AC_TYPE_F32 && number->shape.rank == 0 &&
           (ac_is_float(other->type) || ac_is_quantized_type(other->type));
}

ac_status ac_check_operands(const ac_tensor_info *a_info, const ac_tensor_info *b_info,
                            const ac_tensor_info **typical, ac_shape *shape, ac_error *error)
{
    AC_TRY(ac_check_info(a_info, "a_info", error));
    AC_TRY(ac_check_info(b_info, "b_info", error));
    *typical = is_number_beside(a_info, b_info) ? b_info : a_info;
    if ((*typical)->type != b_info->type && !is_number_beside(b_info, a_info))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "b_info: type %s is not that of a_info, %s; convert one of them first",
                       ac_type_name(b_info->type), ac_type_name(a_info->type));
    *shape = a_info->shape;
    return ac_broadcast_together(shape, &b_info->shape, error);
}

ac_status ac_describe_result(const ac_tensor_info *input, const ac_shape *shape,
                             ac_quantization said, ac_tensor_info *output_info, ac_error *error)
{
    ac_tensor_info result;
    AC_TRY(ac_describe_output(input, shape, &result, error));
    if (said.scale != 0 || said.zero_point != 0) {
        result.quantization = said;
        AC_TRY(ac_check_info(&result, "desc", error));
    }
    AC_REQUIRE(output_info, error);
    *output_info = result;
    return AC_OK;
}

ac_status ac_check_result(const ac_tensor_info *output_info, const ac_tensor_info *result,
                          bool is_fixed, ac_error *error)
{
    AC_TRY(ac_check_output_shape(output_info, &result->shape, error));
    if (output_info->type != result->type)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "output_info: type %s is not the result's, %s; only ac_convert converts",
                       ac_type_name(output_info->type), ac_type_name(result->type));
    const ac_quantization has = ac_effective_quantization(output_info);
    const ac_quantization wanted = ac_effective_quantization(result);
    if (is_fixed && !ac_same_quantization(output_info, result))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "output_info: scale %.9g and zero point %" PRId32
                       " are not the result's, %.9g and %" PRId32,
                       (double)has.scale, has.zero_point, (double)wanted.scale, wanted.zero_point);
    return ac_check_disjoint(output_info, error);
}
