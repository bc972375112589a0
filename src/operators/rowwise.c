#include "operators/rowwise.h"

#include "core/text.h"
#include "core/type_traits.h"
#include "cpu/kernels/engines.h"
#include "operators/arithmetic.h"
#include "operators/axes.h"
#include "operators/operator.h"

#include <float.h>
#include <string.h>

enum { WEIGHT, BIAS, OPERANDS };

static const char *const operand_names[OPERANDS] = {"weight", "bias"};

/* The arguments of a plan, once they are checked. */
typedef struct call {
    const ac_tensor_info *input, *output;
    const ac_tensor_info *operand_infos[OPERANDS]; /* Either may be NULL. */
    const ac_plan_options *options;
    ac_row_function function;
    int operand_count;
    ac_operand operands[OPERANDS]; /* Of those that are given. */
} call;

ac_status ac_resolve_rowwise(const ac_shape *shape, const ac_rowwise_desc *desc, uint32_t *axes,
                             ac_error *error)
{
    AC_REQUIRE(desc, error);
    const char *name = ac_rowwise_name(desc->function);
    if (!name)
        return AC_FAIL(error, AC_ERROR_INVALID, "desc.function %d is not a row-wise function",
                       (int)desc->function);
    const bool is_norm = desc->function >= AC_ROWWISE_LAYER_NORM;
    if (is_norm ? desc->safe : desc->eps != 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "desc.%s is set, but %s does not take it",
                       is_norm ? "safe" : "eps", name);
    if (!(desc->eps >= 0 && desc->eps <= FLT_MAX))
        return AC_FAIL(error, AC_ERROR_INVALID, "desc.eps is %g, but must be finite and at least 0",
                       (double)desc->eps);
    AC_TRY(ac_axis_set(&desc->axes, shape->rank, AC_ALLOW_REPEATS, "axes", axes, error));
    if (*axes == 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "axes: %s needs at least one", name);
    return AC_OK;
}

static ac_status check_input(const ac_tensor_info *input, const ac_rowwise_desc *desc,
                             uint32_t *axes, ac_error *error)
{
    AC_TRY(ac_check_info(input, "input_info", error));
    AC_TRY(ac_resolve_rowwise(&input->shape, desc, axes, error));
    if (!ac_is_float_up_to_f32(input->type))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "input_info has type %s, but %s takes f32, f16 or bf16: convert it first",
                       ac_type_name(input->type), ac_rowwise_name(desc->function));
    return AC_OK;
}

ac_status ac_rowwise_infer(const ac_tensor_info *input_info, const ac_rowwise_desc *desc,
                           ac_tensor_info *output_info, ac_error *error)
{
    AC_TRY(check_input(input_info, desc, &(uint32_t){0}, error));
    const ac_shape shape = input_info->shape; /* `output_info` may be `input_info`. */
    return ac_describe_output(input_info, &shape, output_info, error);
}

/* Checks a weight or a bias, and adds its operand. */
static ac_status add_operand(const ac_tensor_info *info, const char *name, call *c, ac_error *error)
{
    AC_TRY(ac_check_info(info, name, error));
    if (info->type != c->input->type)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED, "%s: type %s is not the input's, %s", name,
                       ac_type_name(info->type), ac_type_name(c->input->type));
    const ac_shape *shape = &c->input->shape;
    const int added = shape->rank - info->shape.rank;
    ac_operand *operand = &c->operands[c->operand_count++];
    *operand = (ac_operand){.width = (int)ac_width_of(info->type), .input = c->operand_count};
    for (int a = 0; a < info->shape.rank; a++) {
        const ptrdiff_t extent = info->shape.extents[a];
        if (added < 0 || (extent != 1 && extent != shape->extents[a + added]))
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "%s: shape %s does not broadcast to the input's, %s", name,
                           ac_format_shape(&info->shape).text, ac_format_shape(shape).text);
        operand->strides[a + added] = extent == 1 ? 0 : info->strides[a];
    }
    return AC_OK;
}

/* Makes the list of the multiplication and the addition. */
static AC_NOINLINE void plan_ops(const call *c, uint32_t features, ac_op_room *room,
                                 ac_op_list *list)
{
    const uint8_t width = (uint8_t)ac_width_of(c->input->type);
    const ac_encoding each = ac_encoding_of(c->input);
    ac_op_desc descs[OPERANDS];
    ac_op_step steps[OPERANDS];
    ac_value last = {AC_IN_SOURCE, width, 0};
    int16_t count = 0;
    for (int k = 0; k < OPERANDS; k++) {
        if (!c->operand_infos[k])
            continue;
        const ac_function *function = k == WEIGHT ? &ac_mul_function : &ac_add_function;
        ac_describe_binary_op(&(ac_arithmetic){function, .in = {each, each}, .out = each},
                              &descs[k]);
        steps[count] = (ac_op_step){
            &descs[k], {last, {AC_IN_SOURCE, width, (int16_t)(count + 1)}}, .name = count};
        last = ac_result_of(&steps[count++]);
    }
    ac_plan_ops((ac_op_chain){steps, count, 0}, c->input->type, features, room, list);
}

/* A weight and a bias that the kernel cannot take are ops after it. */
static AC_NOINLINE ac_status plan_with_ops(const call *c, ac_plan *plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(c->options, &features, error));
    ac_indexing indexing;
    AC_TRY(ac_index_elements(&c->input->shape, c->operands, c->operand_count, &indexing, error));
    ac_op_room room[OPERANDS];
    ac_op_list after;
    plan_ops(c, features, room, &after);
    ac_give_operands(&after, c->operands, c->operand_count, &indexing);
    /* The stack may hold the plan too, and the frames of a map on top of the row driver's. */
    const ac_fused_ops ops = {NULL, &after, AC_SCRATCH_BYTES - 1024};

    ac_plan roomy[2];
    AC_TRY(ac_plan_rows_engine(c->input, c->output, &c->function, &ops, c->options, roomy, error));
    memcpy(plan, roomy, ((const ac_plan_head *)roomy)->size);
    return AC_OK;
}

static ac_status plan_call(call *c, ac_plan *plan, ac_error *error)
{
    if (ac_shape_elements(&c->input->shape) == 0)
        return ac_plan_empty_output(c->options, plan, error);
    for (int k = 0; k < c->operand_count; k++)
        if (!ac_runs_along_row(&c->input->shape, c->function.axes, &c->operands[k]))
            return plan_with_ops(c, plan, error);
    c->function.weight = c->operand_infos[WEIGHT] ? 1 : 0;
    c->function.bias = c->operand_infos[BIAS] ? c->operand_count : 0;
    return ac_plan_rows_engine(c->input, c->output, &c->function, NULL, c->options, plan, error);
}

ac_status ac_rowwise_plan(const ac_tensor_info *input_info, const ac_tensor_info *weight_info,
                          const ac_tensor_info *bias_info, const ac_tensor_info *output_info,
                          const ac_rowwise_desc *desc, const ac_plan_options *options,
                          ac_plan *plan, ac_error *error)
{
    call c = {input_info,
              output_info,
              {weight_info, bias_info},
              options,
              .function = {desc, .may_run_in_place = true,
                           .most_bytes = sizeof *plan - OPERANDS * sizeof(ac_further_input)}};
    AC_TRY(check_input(input_info, desc, &c.function.axes, error));
    if (weight_info)
        AC_TRY(add_operand(weight_info, "weight_info", &c, error));
    if (bias_info)
        AC_TRY(add_operand(bias_info, "bias_info", &c, error));
    AC_TRY(ac_check_output(output_info, &input_info->shape, input_info->type, error));
    AC_TRY(ac_check_disjoint(output_info, error));
    AC_REQUIRE(plan, error);
    AC_TRY(plan_call(&c, plan, error));
    for (int k = 0; k < OPERANDS; k++)
        if (c.operand_infos[k])
            ac_add_further_input(plan, operand_names[k], c.operand_infos[k]);
    return AC_OK;
}

/* Out of line, so that the usual call has no plan in its frame. */
static AC_NOINLINE ac_status plan_and_run(const ac_tensor_info *const *infos,
                                          const void *const *inputs,
                                          const ac_tensor_info *output_info, void *output,
                                          const ac_rowwise_desc *desc,
                                          const ac_scheduler *scheduler, ac_error *error)
{
    const void *given[1 + OPERANDS] = {inputs[0]};
    size_t count = 1;
    for (int k = 0; k < OPERANDS; k++) {
        if (infos[1 + k])
            given[count++] = inputs[1 + k];
        else if (inputs[1 + k])
            return AC_FAIL(error, AC_ERROR_INVALID, "%s is given, but its info is NULL",
                           operand_names[k]);
    }
    ac_plan plan;
    AC_TRY(ac_rowwise_plan(infos[0], infos[1], infos[2], output_info, desc, NULL, &plan, error));
    return ac_plan_run_inputs(&plan, given, count, output, scheduler, error);
}

ac_status ac_rowwise(const ac_tensor_info *input_info, const void *input,
                     const ac_tensor_info *weight_info, const void *weight,
                     const ac_tensor_info *bias_info, const void *bias,
                     const ac_tensor_info *output_info, void *output, const ac_rowwise_desc *desc,
                     const ac_scheduler *scheduler, ac_error *error)
{
    const ac_tensor_info *const infos[] = {input_info, weight_info, bias_info};
    const void *const inputs[] = {input, weight, bias};
    return ac_try_rowwise_matrix(infos, inputs, output_info, output, desc, scheduler)
               ? AC_OK
               : plan_and_run(infos, inputs, output_info, output, desc, scheduler, error);
}
