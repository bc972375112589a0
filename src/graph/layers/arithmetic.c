#include "operators/arithmetic.h"
#include "core/error.h"
#include "graph/graph.h"

static const ac_tensor_info *input_at(const ac_layer *layer, size_t slot)
{
    return &layer->slots[slot].source->inferred;
}

ac_status ac_broadcast_slots(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                             ac_shape *output, ac_error *error)
{
    *output = *ac_shape_at(inputs, 0);
    for (size_t slot = 1; slot < ac_slot_count(desc); slot++)
        AC_TRY(ac_broadcast_together(output, ac_shape_at(inputs, slot), error));
    return AC_OK;
}

static ac_status retype(const ac_layer *layer, ac_tensor_info *output, ac_error *error)
{
    const ac_layer_desc *desc = &layer->desc;
    const ac_tensor_info *first = input_at(layer, 0);
    switch (desc->type) {
    case AC_LAYER_UNARY: return ac_unary_infer(first, &desc->unary, output, error);
    case AC_LAYER_BINARY:
        return ac_binary_infer(first, input_at(layer, 1), &desc->binary, output, error);
    default: return ac_select_infer(first, input_at(layer, 1), input_at(layer, 2), output, error);
    }
}

static ac_status describe_op(const ac_layer *layer, size_t slot, ac_op_desc *op, int *axis,
                             ac_error *error)
{
    (void)slot;
    (void)error;
    *axis = -1;
    const ac_tensor_info *inputs[AC_MAX_OP_INPUTS] = {0};
    for (size_t k = 0; k < layer->slot_count; k++)
        inputs[k] = input_at(layer, k);
    const ac_layer_desc *desc = &layer->desc;
    if (desc->type == AC_LAYER_UNARY)
        ac_describe_unary(inputs[0], &layer->inferred, &desc->unary, op);
    else if (desc->type == AC_LAYER_BINARY)
        ac_describe_binary(inputs, &layer->inferred, &desc->binary, op);
    else
        ac_describe_select(inputs, &layer->inferred, op);
    return AC_OK;
}

const ac_layer_kind ac_unary_layer = {
    .name = "unary", .input_count = 1, .retype = retype, .op = describe_op};

const ac_layer_kind ac_binary_layer = {.name = "binary",
                                       .input_count = 2,
                                       .shape = ac_broadcast_slots,
                                       .retype = retype,
                                       .op = describe_op};

const ac_layer_kind ac_select_layer = {.name = "select",
                                       .input_count = 3,
                                       .shape = ac_broadcast_slots,
                                       .retype = retype,
                                       .op = describe_op};
