/* Planning any reduction. */
#include "core/error.h"
#include "core/reduction.h"
#include "cpu/kernels/engines.h"

ac_status ac_plan_reduce_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                                const ac_reduce_desc *desc, const ac_plan_options *options,
                                ac_plan *plan, ac_error *error)
{
    if (desc->reduction != AC_REDUCE_MEAN || input->type != output->type)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED, "the %s has no kernels",
                       ac_reduction_name(desc->reduction));
    AC_TRY(ac_check_mean_type(input->type, error));
    return ac_plan_mean_engine(input, output, options, plan, error);
}
