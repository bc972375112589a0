#include <arm_compute/reduce.h>

#include "core/checks.h"
#include "core/reduction.h"
#include "core/type_traits.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/ops/plan.h"
#include "operators/reduced_axes.h"

/* An option that the reduction would ignore is more likely a mistake in `reduction`. */
static ac_status check_options(const ac_reduce_desc *desc, ac_error *error)
{
    const ac_reduction reduction = desc->reduction;
    if ((unsigned)reduction > AC_REDUCE_ARGMAX)
        return AC_FAIL(error, AC_ERROR_INVALID, "desc.reduction %d is not a reduction",
                       (int)reduction);
    if (desc->unbiased && reduction != AC_REDUCE_VARIANCE)
        return AC_FAIL(error, AC_ERROR_INVALID, "desc.unbiased is for a variance, not the %s",
                       ac_reduction_name(reduction));
    if (desc->last_index && !ac_finds_index(reduction))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "desc.last_index is for an argmax or an argmin, not the %s",
                       ac_reduction_name(reduction));
    if (ac_finds_index(reduction) && desc->axes.count != 1)
        return AC_FAIL(error, AC_ERROR_INVALID, "axes: an %s takes one axis, not %d",
                       ac_reduction_name(reduction), desc->axes.count);
    return desc->type == AC_TYPE_UNKNOWN ? AC_OK : ac_check_type(desc->type, "desc", error);
}

/* Checks the input and the descriptor, and finds the reduced axes and the result's shape. */
static ac_status resolve(const ac_tensor_info *input_info, const ac_reduce_desc *desc,
                         uint32_t *reduced, ac_shape *shape, ac_error *error)
{
    AC_TRY(ac_check_info(input_info, "input_info", error));
    AC_REQUIRE(desc, error);
    AC_TRY(check_options(desc, error));
    AC_TRY(
        ac_reduced_axes(&input_info->shape, &desc->axes, desc->empty_means_none, reduced, error));
    *shape = ac_reduced_shape(&input_info->shape, *reduced, desc->keep_dims);
    return AC_OK;
}

static ac_status check_input_type(ac_reduction reduction, ac_type type, ac_error *error)
{
    const bool squares = ac_sums_squares(reduction);
    if (ac_is_float(type) || (ac_is_integer(type) && (!squares || ac_width_of(type) == 1)))
        return AC_OK;
    return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                   "the %s of input type %s is unsupported: it takes floats%s",
                   ac_reduction_name(reduction), ac_type_name(type),
                   squares ? ", i8 and u8" : " and integers");
}

static bool is_i32_or_i64(ac_type type)
{
    return type == AC_TYPE_I32 || type == AC_TYPE_I64;
}

static ac_status check_indices(ac_reduction reduction, const ac_shape *input, int axis,
                               ac_type type, const char *name, ac_error *error)
{
    const int64_t extent = input->extents[axis];
    if (extent == 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "axes: axis %d is empty, so it has no %s", axis,
                       ac_reduction_name(reduction));
    if (!ac_is_integer(type))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED, "%s: an %s gives integers, not %s", name,
                       ac_reduction_name(reduction), ac_type_name(type));
    if ((uint64_t)(extent - 1) > ac_highest(type))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "%s: %s cannot hold the indices of axis %d, whose extent is %" PRId64, name,
                       ac_type_name(type), axis, extent);
    return AC_OK;
}

/* The input can be reduced so, and to `type`, which the argument `name` gives. */
static ac_status check_types(const ac_tensor_info *input, ac_reduction reduction, uint32_t reduced,
                             ac_type type, const char *name, ac_error *error)
{
    AC_TRY(check_input_type(reduction, input->type, error));
    if (ac_finds_index(reduction))
        return check_indices(reduction, &input->shape, AC_LOG2(reduced), type, name, error);
    const bool may_widen = ac_is_integer(input->type) && !ac_finds_extreme(reduction) &&
                           reduction != AC_REDUCE_VARIANCE;
    if (type == input->type || type == AC_TYPE_F32 || (may_widen && is_i32_or_i64(type)))
        return AC_OK;
    return AC_FAIL(error, AC_ERROR_UNSUPPORTED, "%s: the %s of %s gives that type%s, not %s", name,
                   ac_reduction_name(reduction), ac_type_name(input->type),
                   may_widen ? ", i32, i64 or f32" : " or f32", ac_type_name(type));
}

ac_status ac_reduce_infer(const ac_tensor_info *input_info, const ac_reduce_desc *desc,
                          ac_tensor_info *output_info, ac_error *error)
{
    uint32_t reduced;
    ac_shape shape;
    AC_TRY(resolve(input_info, desc, &reduced, &shape, error));
    const ac_type usual = ac_finds_index(desc->reduction) ? AC_TYPE_I64 : input_info->type;
    const ac_type type = desc->type == AC_TYPE_UNKNOWN ? usual : desc->type;
    AC_TRY(check_types(input_info, desc->reduction, reduced, type, "desc.type", error));
    const ac_tensor_info plain = {.type = type};
    const bool keeps_values = type == input_info->type && !ac_finds_index(desc->reduction);
    return ac_describe_output(keeps_values ? input_info : &plain, &shape, output_info, error);
}

ac_status ac_reduce_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                         const ac_reduce_desc *desc, const ac_plan_options *options, ac_plan *plan,
                         ac_error *error)
{
    AC_REQUIRE(plan, error);
    uint32_t reduced;
    ac_shape shape;
    AC_TRY(resolve(input_info, desc, &reduced, &shape, error));
    AC_TRY(ac_check_output_shape(output_info, &shape, error));
    if (desc->type != AC_TYPE_UNKNOWN && desc->type != output_info->type)
        return AC_FAIL(error, AC_ERROR_INVALID, "output_info: type %s is not the descriptor's, %s",
                       ac_type_name(output_info->type), ac_type_name(desc->type));
    AC_TRY(
        check_types(input_info, desc->reduction, reduced, output_info->type, "output_info", error));
    if (ac_finds_index(desc->reduction) &&
        !ac_same_quantization(output_info, &(ac_tensor_info){.type = output_info->type}))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "output_info: the indices of an %s cannot have a quantization",
                       ac_reduction_name(desc->reduction));
    AC_TRY(ac_check_disjoint(output_info, error));

    /* Scales are positive, so a min or a max can be requantized after it is found. */
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    const ac_conversion conversion = ac_requantization(input_info, output_info);
    const bool requantizes = ac_finds_extreme(desc->reduction) && !ac_is_copy(&conversion);
    ac_op_room records;
    ac_op_list after;
    ac_begin_ops(&after, output_info->type);
    ac_tensor_info room;
    ac_tensor_info output = *ac_with_reduced_axes(input_info, output_info, reduced, &room);
    if (requantizes) {
        const ac_op_desc op = ac_describe_conversion(&conversion);
        const ac_op_step step = ac_only_step(&op, &op.from);
        ac_plan_ops((ac_op_chain){&step, 1, 0}, op.from, features, &records, &after);
        output.quantization = input_info->quantization;
    }
    return ac_plan_reduce_engine(input_info, &output, desc,
                                 &(ac_fused_ops){NULL, &after, AC_SCRATCH_BYTES}, options, plan,
                                 error);
}

ac_status ac_reduce(const ac_tensor_info *input_info, const void *input,
                    const ac_tensor_info *output_info, void *output, const ac_reduce_desc *desc,
                    const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_reduce_plan(input_info, output_info, desc, NULL, &plan, error));
    return ac_plan_run(&plan, input, output, scheduler, error);
}
