/* A resize with a conversion. It has its own file, so that a static program that only resizes does
 * not link the kernels that convert. */
#include "core/error.h"
#include "cpu/kernels/resize/plan.h"

ac_status ac_plan_converted_resize(const ac_tensor_info *input, const ac_tensor_info *output,
                                   const ac_resampling *resampling, const ac_conversion *conversion,
                                   ac_channel_axis channels, const ac_plan_options *options,
                                   ac_plan *plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    ac_convert_choice choice;
    AC_TRY(
        ac_choose_convert(conversion, ac_shape_elements(&output->shape), features, &choice, error));
    ac_plan_resize(input, output, resampling, &choice, channels, features,
                   (ac_resize_plan_body *)plan);
    return AC_OK;
}
