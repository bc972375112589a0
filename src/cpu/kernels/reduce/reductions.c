/* Planning any reduction: by its method, or as a copy or a fill if there is nothing to combine. */
#include "core/checks.h"
#include "core/error.h"
#include "core/reduction.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/reduce/methods/methods.h"

static ac_method_maker *method_of(ac_reduction reduction, ac_type type)
{
    if (ac_finds_extreme(reduction))
        return ac_extreme_method;
    if (ac_finds_index(reduction))
        return ac_index_method;
    if (reduction == AC_REDUCE_VARIANCE)
        return ac_variance_method;
    return ac_check_mean_type(type, NULL) == AC_OK ? ac_sum_method : ac_wide_sum_method;
}

ac_status ac_plan_reduce_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                                const ac_reduce_desc *desc, const ac_plan_options *options,
                                ac_plan *plan, ac_error *error)
{
    const ac_reduction reduction = desc->reduction;
    ac_reduce_problem problem;
    AC_TRY(ac_pose_reduction(input, output, options, &problem, error));
    /* The index of one term is 0. There are no terms only if there are no outputs either. */
    if (ac_finds_index(reduction) && problem.count <= 1)
        return ac_plan_fill_engine(&(int64_t){0}, output, options, plan, error);
    if (problem.count == 1 && !ac_sums_squares(reduction)) {
        const ac_conversion conversion = ac_requantization(input, output);
        if (input->type == output->type && ac_same_quantization(input, output))
            return ac_plan_copy_engine(input, 0, output, options, plan, error);
        /* A sum or a mean rounds in its own way. */
        if (ac_finds_extreme(reduction))
            return ac_plan_convert_engine(input, output, &conversion, (ac_channel_axis){.axis = -1},
                                          options, plan, error);
    }
    AC_TRY(method_of(reduction, input->type)(input, output, desc, &problem, error));
    if (problem.count <= desc->unbiased) /* No terms, or a divisor of n - 1 that is 0. */
        return ac_plan_empty_reduction(&problem.method, ac_divides(reduction), output, options,
                                       plan, error);
    ac_plan_reduction(&problem, plan);
    return AC_OK;
}
