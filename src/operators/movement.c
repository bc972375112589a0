#include "operators/movement.h"

#include "cpu/kernels/engines.h"

#include <inttypes.h>

static inline ac_status apply_rule(const ac_tensor_info *input, const char *name, const void *desc,
                                   ac_view_rule *rule, ac_view *result, ac_error *error)
{
    AC_TRY(ac_check_info(input, name, error));
    ac_begin_view(input, result);
    return rule(input, desc, result, error);
}

ac_status ac_movement_infer(const ac_tensor_info *input_info, const void *desc, ac_view_rule *rule,
                            ac_tensor_info *output_info, ac_error *error)
{
    ac_view result;
    AC_TRY(apply_rule(input_info, "input_info", desc, rule, &result, error));
    return ac_describe_output(input_info, &result.info.shape, output_info, error);
}

ac_status ac_movement_view(ac_view *view, const void *desc, ac_view_rule *rule, ac_error *error)
{
    AC_REQUIRE(view, error);
    ac_view result;
    AC_TRY(apply_rule(&view->info, "view", desc, rule, &result, error));
    const ptrdiff_t shift = result.offset;
    if (__builtin_add_overflow(view->offset, shift, &result.offset))
        return AC_FAIL(error, AC_ERROR_OVERFLOW, "view: offset %td plus %td overflows",
                       view->offset, shift);
    *view = result;
    return AC_OK;
}

ac_status ac_check_movement_output(const ac_tensor_info *input_info,
                                   const ac_tensor_info *output_info, const ac_shape *shape,
                                   ac_error *error)
{
    AC_TRY(ac_check_output(output_info, shape, input_info->type, error));
    const ac_quantization from = ac_effective_quantization(input_info);
    const ac_quantization to = ac_effective_quantization(output_info);
    if (!ac_same_quantization(input_info, output_info))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "output_info: quantization (scale %.9g, zero point %" PRId32
                       ") is not the input's (scale %.9g, zero point %" PRId32 ")",
                       (double)to.scale, to.zero_point, (double)from.scale, from.zero_point);
    return ac_check_disjoint(output_info, error);
}

ac_status ac_movement_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                           const void *desc, ac_view_rule *rule, const ac_plan_options *options,
                           ac_plan *plan, ac_error *error)
{
    AC_REQUIRE(plan, error);
    ac_view source;
    AC_TRY(apply_rule(input_info, "input_info", desc, rule, &source, error));
    AC_TRY(ac_check_movement_output(input_info, output_info, &source.info.shape, error));
    return ac_plan_copy_engine(&source.info, source.offset, output_info, options, plan, error);
}

ac_status ac_movement_run(const ac_tensor_info *input_info, const void *input,
                          const ac_tensor_info *output_info, void *output, const void *desc,
                          ac_view_rule *rule, const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_movement_plan(input_info, output_info, desc, rule, NULL, &plan, error));
    return ac_plan_run(&plan, input, output, scheduler, error);
}
