/* The pass of an elementwise operator: one op on its inputs, which broadcast to the output. */
#include "core/error.h"
#include "core/type_traits.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/map/map.h"
#include "cpu/kernels/ops/plan.h"

#include <string.h>

static void broadcast(const ac_tensor_info *input, const ac_shape *shape, ac_tensor_info *view)
{
    const int added = shape->rank - input->shape.rank;
    view->type = input->type;
    view->shape = *shape;
    for (int a = 0; a < shape->rank; a++)
        view->strides[a] =
            a < added || input->shape.extents[a - added] == 1 ? 0 : input->strides[a - added];
}

/* What the caller of a map, a binary function or a select has called an input after the first. */
static const char *name_of_operand(const ac_op_list *ops, int k)
{
    if (ops->callbacks > 0)
        return k == 0 ? "inputs[1]" : "inputs[2]";
    return k + 1 < ops->operand_count ? "a" : "b";
}

/* The ops have their kernels already, so the options' features choose only the moves. */
static ac_status plan_map(const ac_tensor_info *const *inputs, const ac_tensor_info *output,
                          const ac_op_list *ops, const ac_plan_options *options, ac_plan *plan,
                          ac_error *error)
{
    ac_tensor_info view;
    broadcast(inputs[0], &output->shape, &view);
    AC_TRY(ac_plan_map_engine(&view, output, ops, options, plan, error));
    for (int k = 0; k < ops->operand_count && ops->operands[k].width > 0; k++) {
        broadcast(inputs[k + 1], &output->shape, &view);
        ac_space space;
        ac_space_begin(&space, &view, output);
        ac_add_further_input(plan, name_of_operand(ops, k), &view)->may_be_output =
            ac_has_same_strides(&space);
    }
    return AC_OK;
}

/* A plan has no room for the largest kind of move on every side, and portable moves are small. */
static AC_NOINLINE ac_status plan_to_fit(const ac_tensor_info *const *inputs,
                                         const ac_tensor_info *output, const ac_op_list *ops,
                                         const ac_plan_options *options, ac_plan *plan,
                                         ac_error *error)
{
    ac_plan roomy[2];
    AC_TRY(plan_map(inputs, output, ops, options, roomy, error));
    const size_t size = ((const ac_plan_head *)roomy)->size;
    if (size > sizeof *plan)
        return plan_map(inputs, output, ops, &(ac_plan_options){0, AC_CPU_PORTABLE}, plan, error);
    memcpy(plan, roomy, size);
    return AC_OK;
}

ac_status ac_plan_elementwise(const ac_tensor_info *const *inputs, const ac_tensor_info *output,
                              const ac_op_desc *op, int channel_axis,
                              const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    ac_type types[AC_MAX_OP_INPUTS] = {inputs[0]->type};
    ac_operand operands[AC_MAX_OP_INPUTS];
    int count = 0;
    for (; count + 1 < op->input_count; count++) {
        ac_tensor_info view;
        broadcast(inputs[count + 1], &output->shape, &view);
        types[count + 1] = view.type;
        operands[count] = (ac_operand){(int)ac_width_of(view.type), count + 1, 0, {0}};
        memcpy(operands[count].strides, view.strides, (size_t)view.shape.rank * sizeof(ptrdiff_t));
    }
    if (channel_axis >= 0) {
        operands[count] = (ac_operand){0};
        operands[count++].strides[channel_axis] = 1;
    }
    const ac_op_step step = ac_only_step(op, types);
    const ac_op_chain chain = {&step, 1, ac_shape_elements(&output->shape)};
    ac_op_room room;
    ac_op_list ops;
    ac_plan_ops(chain, types[0], features, &room, &ops);
    ac_indexing indexing;
    if (count > 0 && chain.elements > 0)
        AC_TRY(ac_index_elements(&output->shape, operands, count, &indexing, error));
    ac_give_operands(&ops, operands, count, count > 0 ? &indexing : NULL);
    return op->input_count > 1 ? plan_to_fit(inputs, output, &ops, options, plan, error)
                               : plan_map(inputs, output, &ops, options, plan, error);
}
