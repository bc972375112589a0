#include "core/type_traits.h"
#include "cpu/kernels/engines.h"
#include "operators/arithmetic.h"
#include "operators/operator.h"

/* A descriptor whose function has been looked up. ac_add() makes its own, and so links no other
 * function. */
typedef struct request {
    const ac_function *function;
    ac_quantization quantization;
} request;

static ac_status look_up(const ac_binary_desc *desc, request *found, ac_error *error)
{
    AC_REQUIRE(desc, error);
    *found = (request){ac_binary_function_of(desc->function), desc->quantization};
    if (!found->function)
        return AC_FAIL(error, AC_ERROR_INVALID, "desc: function is %d, which is no binary function",
                       (int)desc->function);
    return AC_OK;
}

static ac_status find_result(const ac_tensor_info *a_info, const ac_tensor_info *b_info,
                             const request *asked, ac_tensor_info *result, ac_error *error)
{
    static const ac_tensor_info bools = {.type = AC_TYPE_BOOL};
    const ac_tensor_info *typical;
    ac_shape shape;
    AC_TRY(ac_check_operands(a_info, b_info, &typical, &shape, error));
    const ac_type type = typical->type;
    const bool compares = asked->function->compares;
    if (!ac_is_float_up_to_f32(type) && type != AC_TYPE_I32 && type != AC_TYPE_I64 &&
        (compares || !ac_is_quantized_type(type)))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "%s: %s takes f32, f16, bf16, %si32 and i64, but not %s",
                       typical == a_info ? "a_info" : "b_info", asked->function->name,
                       compares ? "" : "u8, i8, i16, ", ac_type_name(type));
    return ac_describe_result(compares ? &bools : typical, &shape, asked->quantization, result,
                              error);
}

static void describe(const ac_tensor_info *const *inputs, const ac_tensor_info *output,
                     const ac_function *function, ac_op_desc *op)
{
    ac_describe_binary_op(
        &(ac_arithmetic){.function = function,
                         .in = {ac_encoding_of(inputs[0]), ac_encoding_of(inputs[1])},
                         .out = ac_encoding_of(output)},
        op);
}

/* Only a graph has neighbouring ops to fuse, so only a graph links the fused kernels. */
void ac_describe_binary(const ac_tensor_info *const *inputs, const ac_tensor_info *output,
                        const ac_binary_desc *desc, ac_op_desc *op)
{
    describe(inputs, output, ac_binary_function_of(desc->function), op);
    if (output->type == AC_TYPE_F32)
        op->shortcut = ac_fuse;
}

ac_status ac_binary_infer(const ac_tensor_info *a_info, const ac_tensor_info *b_info,
                          const ac_binary_desc *desc, ac_tensor_info *output_info, ac_error *error)
{
    request asked;
    AC_TRY(look_up(desc, &asked, error));
    return find_result(a_info, b_info, &asked, output_info, error);
}

static ac_status plan_request(const ac_tensor_info *a_info, const ac_tensor_info *b_info,
                              const ac_tensor_info *output_info, const request *asked,
                              const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    ac_tensor_info result;
    AC_TRY(find_result(a_info, b_info, asked, &result, error));
    AC_TRY(ac_check_result(output_info, &result, asked->quantization.scale != 0, error));
    const ac_tensor_info *const inputs[] = {a_info, b_info};
    ac_op_desc op;
    describe(inputs, output_info, asked->function, &op);
    return ac_plan_elementwise(inputs, output_info, &op, -1, options, plan, error);
}

ac_status ac_binary_plan(const ac_tensor_info *a_info, const ac_tensor_info *b_info,
                         const ac_tensor_info *output_info, const ac_binary_desc *desc,
                         const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    AC_REQUIRE(plan, error);
    request asked;
    AC_TRY(look_up(desc, &asked, error));
    return plan_request(a_info, b_info, output_info, &asked, options, plan, error);
}

ac_status ac_binary(const ac_tensor_info *a_info, const void *a, const ac_tensor_info *b_info,
                    const void *b, const ac_tensor_info *output_info, void *output,
                    const ac_binary_desc *desc, const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_binary_plan(a_info, b_info, output_info, desc, NULL, &plan, error));
    return ac_plan_run_inputs(&plan, (const void *[]){a, b}, 2, output, scheduler, error);
}

ac_status ac_add(const ac_tensor_info *a_info, const void *a, const ac_tensor_info *b_info,
                 const void *b, const ac_tensor_info *output_info, void *output,
                 const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(plan_request(a_info, b_info, output_info, &(request){.function = &ac_add_function}, NULL,
                        &plan, error));
    return ac_plan_run_inputs(&plan, (const void *[]){a, b}, 2, output, scheduler, error);
}
