#include <arm_compute/top_k.h>

#include "core/text.h"
#include "cpu/kernels/top_k/plan.h"
#include "operators/axes.h"
#include "operators/operator.h"

/* Checks all but the outputs' infos, and gives the axis and the outputs' shape. */
static ac_status resolve(ac_top_k_infos *infos, const ac_top_k_desc *desc, ac_shape *shape,
                         ac_error *error)
{
    const ac_tensor_info *input = infos->input;
    AC_TRY(ac_check_info(input, "input_info", error));
    AC_REQUIRE(desc, error);
    if (input->type == AC_TYPE_BOOL)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "input_info: there is no top-k of bool, only of integers and floats");
    AC_TRY(ac_resolve_axis(desc->axis, input->shape.rank, "desc", &infos->axis, error));
    const ptrdiff_t n = input->shape.extents[infos->axis];
    if (desc->k < 0 || desc->k > n)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "desc: k is %td, outside 0 to %td, the extent of axis %d", desc->k, n,
                       infos->axis);
    if (!infos->values && !infos->indices)
        return AC_FAIL(error, AC_ERROR_INVALID, "values_info and indices_info are both NULL");
    *shape = input->shape;
    shape->extents[infos->axis] = desc->k;
    return AC_OK;
}

static ac_status check_index_type(ac_type type, const char *name, const ac_top_k_infos *infos,
                                  ac_error *error)
{
    if (type != AC_TYPE_I64 && type != AC_TYPE_I32)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED, "%s: indices are i64 or i32, not %s", name,
                       ac_type_name(type));
    const ptrdiff_t last = infos->input->shape.extents[infos->axis] - 1;
    if (last > 0 && (uint64_t)last > ac_highest(type))
        return AC_FAIL(error, AC_ERROR_OVERFLOW, "%s: i32 cannot hold the last index, %td", name,
                       last);
    return AC_OK;
}

ac_status ac_top_k_infer(const ac_tensor_info *input_info, const ac_top_k_desc *desc,
                         ac_tensor_info *values_info, ac_tensor_info *indices_info, ac_error *error)
{
    ac_top_k_infos infos = {input_info, values_info, indices_info, 0};
    ac_shape shape;
    AC_TRY(resolve(&infos, desc, &shape, error));
    ac_tensor_info values; /* Either output may be `input_info`. */
    AC_TRY(ac_describe_output(input_info, &shape, &values, error));
    if (indices_info) {
        const ac_type type = desc->index_type ? desc->index_type : AC_TYPE_I64;
        AC_TRY(check_index_type(type, "desc.index_type", &infos, error));
        AC_TRY(ac_tensor_info_dense(type, &shape, indices_info, error));
    }
    if (values_info)
        *values_info = values;
    return AC_OK;
}

/* Whether an output is dense, of this shape and not empty, with no quantization. Such a one is
 * sound, and this one loop tells so in a quarter of the time that the full checks take. */
AC_INLINE bool is_plain(const ac_tensor_info *info, const ac_shape *shape)
{
    if (info->shape.rank != shape->rank || info->quantization.scale != 0 ||
        info->quantization.zero_point != 0)
        return false;
    ptrdiff_t bytes = ac_width_of(info->type);
    for (int a = shape->rank - 1; a >= 0; a--)
        if (info->shape.extents[a] != shape->extents[a] || info->strides[a] != bytes ||
            __builtin_mul_overflow(bytes, shape->extents[a], &bytes))
            return false;
    return bytes > 0;
}

static AC_NOINLINE ac_status check_any_output(const ac_tensor_info *info, const char *name,
                                              const ac_shape *shape, ac_error *error)
{
    AC_TRY(ac_check_info(info, name, error));
    if (!ac_shape_equal(&info->shape, shape))
        return AC_FAIL(error, AC_ERROR_INVALID, "%s: shape %s is not the result's, %s", name,
                       ac_format_shape(&info->shape).text, ac_format_shape(shape).text);
    return ac_check_disjoint(info, error);
}

static ac_status check_values(const ac_top_k_infos *infos, const ac_shape *shape, ac_error *error)
{
    if (!is_plain(infos->values, shape))
        AC_TRY(check_any_output(infos->values, "values_info", shape, error));
    if (infos->values->type != infos->input->type)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED, "values_info: type %s is not the input's, %s",
                       ac_type_name(infos->values->type), ac_type_name(infos->input->type));
    if (!ac_same_quantization(infos->values, infos->input))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "values_info: the quantization is not the input's");
    return AC_OK;
}

static ac_status check_indices(const ac_top_k_infos *infos, const ac_top_k_desc *desc,
                               const ac_shape *shape, ac_error *error)
{
    if (!is_plain(infos->indices, shape))
        AC_TRY(check_any_output(infos->indices, "indices_info", shape, error));
    const ac_type type = infos->indices->type;
    if (desc->index_type && desc->index_type != type)
        return AC_FAIL(error, AC_ERROR_INVALID, "indices_info: type %s is not desc.index_type, %s",
                       ac_type_name(type), ac_type_name(desc->index_type));
    return check_index_type(type, "indices_info", infos, error);
}

static ac_status plan_top_k(ac_top_k_infos *infos, const ac_top_k_desc *desc,
                            const ac_plan_options *options, ac_planned_top_k *plan, ac_error *error)
{
    ac_shape shape;
    AC_TRY(resolve(infos, desc, &shape, error));
    if (infos->values)
        AC_TRY(check_values(infos, &shape, error));
    if (infos->indices)
        AC_TRY(check_indices(infos, desc, &shape, error));
    return ac_plan_top_k_engine(infos, desc, options, plan, error);
}

ac_status ac_top_k_plan(const ac_tensor_info *input_info, const ac_tensor_info *values_info,
                        const ac_tensor_info *indices_info, const ac_top_k_desc *desc,
                        const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    AC_REQUIRE(plan, error);
    return plan_top_k(&(ac_top_k_infos){input_info, values_info, indices_info, 0}, desc, options,
                      (ac_planned_top_k *)plan, error);
}

ac_status ac_top_k_run(const ac_plan *plan, const void *input, void *values, void *indices,
                       const ac_scheduler *scheduler, ac_error *error)
{
    AC_REQUIRE(plan, error);
    return ac_run_top_k_engine((const ac_planned_top_k *)plan,
                               &(ac_top_k_buffers){input, values, indices}, scheduler, error);
}

ac_status ac_top_k(const ac_tensor_info *input_info, const void *input,
                   const ac_tensor_info *values_info, void *values,
                   const ac_tensor_info *indices_info, void *indices, const ac_top_k_desc *desc,
                   const ac_scheduler *scheduler, ac_error *error)
{
    ac_planned_top_k plan; /* A whole ac_plan would take stack that the engine needs. */
    AC_TRY(plan_top_k(&(ac_top_k_infos){input_info, values_info, indices_info, 0}, desc, NULL,
                      &plan, error));
    return ac_run_top_k_engine(&plan, &(ac_top_k_buffers){input, values, indices}, scheduler,
                               error);
}
