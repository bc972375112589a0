#include "operators/map.h"
#include "core/arithmetic.h"
#include "cpu/kernels/ops/plan.h"
#include "graph/graph.h"

/* With no type set it still has one slot, so that validation can name the fault. */
static size_t count_inputs(const ac_layer_desc *desc)
{
    return (size_t)ac_max(ac_count_map_inputs(&desc->map), 1);
}

static ac_status retype(const ac_layer *layer, ac_tensor_info *output, ac_error *error)
{
    ac_tensor_info inputs[AC_MAX_MAP_INPUTS];
    for (size_t slot = 0; slot < layer->slot_count; slot++)
        inputs[slot] = layer->slots[slot].source->inferred;
    return ac_map_infer(inputs, &layer->desc.map, output, error);
}

static ac_status describe_op(const ac_layer *layer, size_t slot, ac_op_desc *op, int *axis,
                             ac_error *error)
{
    (void)slot;
    (void)error;
    *axis = -1;
    *op = ac_describe_callback(&layer->desc.map, (int)layer->slot_count);
    return AC_OK;
}

const ac_layer_kind ac_map_layer = {.name = "map",
                                    .further_inputs = count_inputs,
                                    .shape = ac_broadcast_slots,
                                    .retype = retype,
                                    .op = describe_op};
