#include "core/type_traits.h"
#include "cpu/kernels/engines.h"
#include "operators/arithmetic.h"
#include "operators/operator.h"

static ac_status check_parameters(const ac_unary_desc *desc, const char *function, ac_error *error)
{
    const bool is_hardsigmoid = desc->function == AC_UNARY_HARDSIGMOID;
    const bool is_clip = desc->function == AC_UNARY_CLIP;
    const struct {
        const char *name;
        double value;
        bool is_taken;
    } parameters[] = {
        {"alpha", desc->alpha, is_hardsigmoid || desc->function == AC_UNARY_LEAKY_RELU},
        {"beta", desc->beta, is_hardsigmoid},
        {"min", desc->min, is_clip},
        {"max", desc->max, is_clip}};
    for (size_t i = 0; i < AC_COUNT_OF(parameters); i++) {
        const double value = parameters[i].value;
        if (!parameters[i].is_taken && value != 0)
            return AC_FAIL(error, AC_ERROR_INVALID, "desc: %s is %g, but %s takes none",
                           parameters[i].name, value, function);
        if (is_clip ? __builtin_isnan(value) : !__builtin_isfinite(value))
            return AC_FAIL(error, AC_ERROR_INVALID, "desc: %s is %g, which %s cannot take",
                           parameters[i].name, value, function);
    }
    return AC_OK;
}

ac_status ac_unary_infer(const ac_tensor_info *input_info, const ac_unary_desc *desc,
                         ac_tensor_info *output_info, ac_error *error)
{
    AC_TRY(ac_check_info(input_info, "input_info", error));
    AC_REQUIRE(desc, error);
    const ac_function *function = ac_unary_function_of(desc->function);
    if (!function)
        return AC_FAIL(error, AC_ERROR_INVALID, "desc: function is %d, which is no unary function",
                       (int)desc->function);
    AC_TRY(check_parameters(desc, function->name, error));
    const ac_type type = input_info->type;
    if (!ac_is_float_up_to_f32(type) && !ac_is_quantized_type(type))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "input_info: %s takes f32, f16, bf16, u8, i8 and i16, but not %s",
                       function->name, ac_type_name(type));
    return ac_describe_result(input_info, &input_info->shape, desc->quantization, output_info,
                              error);
}

/* Gives the two parameters that the function's kernel takes. */
static void set_parameters(const ac_unary_desc *desc, float *parameters)
{
    parameters[0] = desc->alpha;
    parameters[1] = desc->beta;
    if (desc->function == AC_UNARY_CLIP) {
        parameters[0] = desc->min;
        parameters[1] = desc->max;
    } else if (desc->function == AC_UNARY_RELU) {
        parameters[0] = 0;
        parameters[1] = __builtin_inff();
    } else if (desc->function == AC_UNARY_HARDSIGMOID && desc->alpha == 0 && desc->beta == 0) {
        parameters[0] = 1.0F / 6;
        parameters[1] = 0.5F;
    }
}

static void describe(const ac_tensor_info *input, const ac_tensor_info *output,
                     const ac_unary_desc *desc, ac_op_desc *op)
{
    ac_arithmetic arithmetic = {.function = ac_unary_function_of(desc->function),
                                .in = {ac_encoding_of(input)},
                                .out = ac_encoding_of(output)};
    set_parameters(desc, arithmetic.parameters);
    ac_describe_unary_op(&arithmetic, op);
    if (ac_width_of(input->type) == 1)
        op->shortcut = ac_tabulate;
}

/* Only a graph has neighbouring ops to fuse, so only a graph links the fused kernels. */
void ac_describe_unary(const ac_tensor_info *input, const ac_tensor_info *output,
                       const ac_unary_desc *desc, ac_op_desc *op)
{
    describe(input, output, desc, op);
    if (input->type == AC_TYPE_F32)
        op->shortcut = ac_fuse;
}

/* Its frame is gone before the planning, which needs the stack. */
static AC_NOINLINE ac_status find_op(const ac_tensor_info *input_info,
                                     const ac_tensor_info *output_info, const ac_unary_desc *desc,
                                     ac_op_desc *op, ac_error *error)
{
    ac_tensor_info result;
    AC_TRY(ac_unary_infer(input_info, desc, &result, error));
    AC_TRY(ac_check_result(output_info, &result, desc->quantization.scale != 0, error));
    describe(input_info, output_info, desc, op);
    return AC_OK;
}

ac_status ac_unary_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                        const ac_unary_desc *desc, const ac_plan_options *options, ac_plan *plan,
                        ac_error *error)
{
    AC_REQUIRE(plan, error);
    ac_op_desc op;
    AC_TRY(find_op(input_info, output_info, desc, &op, error));
    return ac_plan_elementwise(&input_info, output_info, &op, -1, options, plan, error);
}

ac_status ac_unary(const ac_tensor_info *input_info, const void *input,
                   const ac_tensor_info *output_info, void *output, const ac_unary_desc *desc,
                   const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_unary_plan(input_info, output_info, desc, NULL, &plan, error));
    return ac_plan_run(&plan, input, output, scheduler, error);
}
