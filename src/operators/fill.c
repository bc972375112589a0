#include <arm_compute/fill.h>

#include "cpu/kernels/engines.h"
#include "operators/element.h"
#include "operators/operator.h"

ac_status ac_fill_plan(const ac_tensor_info *output_info, const ac_element *value,
                       const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    AC_REQUIRE(plan, error);
    AC_TRY(ac_check_info(output_info, "output_info", error));
    AC_REQUIRE(value, error);
    ac_element_bits bits;
    AC_TRY(ac_encode_element(value, output_info->type, "value", &bits, error));
    AC_TRY(ac_check_disjoint(output_info, error));
    return ac_plan_fill_engine(&bits, output_info, options, plan, error);
}

ac_status ac_fill(const ac_tensor_info *output_info, void *output, const ac_element *value,
                  const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_fill_plan(output_info, value, NULL, &plan, error));
    return ac_plan_run(&plan, NULL, output, scheduler, error);
}
