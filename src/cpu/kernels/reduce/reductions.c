/* Planning any reduction: by its method, or as a map or a fill if there is nothing to combine. */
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
                                const ac_reduce_desc *desc, const ac_fused_ops *ops,
                                const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    const ac_reduction reduction = desc->reduction;
    ac_reduce_problem problem;
    AC_TRY(ac_pose_reduction(input, output, ops, options, &problem, error));
    ac_tensor_info terms = *input;
    ac_tensor_info results = *output;
    terms.type = ops->before ? ops->before->to : input->type;
    results.type = ops->after->from;

    /* The index of one term is 0. There are no terms only if there are no outputs either. */
    ac_element_bits constant = {0};
    if (ac_finds_index(reduction) && problem.count <= 1)
        return ac_plan_mapped_fill(&constant, output, ops->after, options, plan, error);
    if (problem.count == 1 && !ac_sums_squares(reduction) && terms.type == results.type &&
        ac_same_quantization(&terms, &results))
        return ac_plan_map_engine(input, output, ops->after, options, plan, error);
    AC_TRY(method_of(reduction, terms.type)(&terms, &results, desc, &problem, error));
    if (problem.count > desc->unbiased) {
        ac_plan_reduction(&problem, plan);
        return AC_OK;
    }
    /* There are no terms, or a divisor of n - 1 is 0. */
    constant = ac_result_of_nothing(&problem.method, ac_divides(reduction));
    return ac_plan_mapped_fill(&constant, output, ops->after, options, plan, error);
}
