#include "graph/layers/custom.h"

#include "core/text.h"
#include "operators/operator.h"

static size_t count_inputs(const ac_layer_desc *desc)
{
    return desc->custom.input_count;
}

ac_status ac_infer_custom(const ac_layer *layer, ac_tensor_info *result, ac_error *error)
{
    const ac_custom_desc *desc = &layer->desc.custom;
    if (layer->slot_count > AC_MAX_INFERRING_INPUTS)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "it has %zu inputs, but one that has an infer may have only %d",
                       layer->slot_count, AC_MAX_INFERRING_INPUTS);
    ac_tensor_info inputs[AC_MAX_INFERRING_INPUTS];
    for (size_t slot = 0; slot < layer->slot_count; slot++)
        inputs[slot] = layer->slots[slot].source->inferred;
    ac_tensor_info said = {0};
    ac_error cause = {{0}};
    const ac_status status = desc->infer(desc->context, inputs, &said, &cause);
    if (status != AC_OK)
        return AC_FAIL(error, status, "its infer failed: %.*s", (int)sizeof cause.message,
                       cause.message[0] ? cause.message : ac_status_name(status));
    *result = (ac_tensor_info){said.shape, .type = said.type, .quantization = said.quantization};
    return ac_check_info(result, "the info that its infer gave", error);
}

void ac_note_custom_inputs(ac_graph *graph)
{
    for (ac_layer *layer = graph->first; layer; layer = layer->next) {
        if (layer->desc.type != AC_LAYER_CUSTOM)
            continue;
        for (size_t slot = 0; slot < layer->slot_count; slot++) {
            const ac_tensor_info *input = &layer->slots[slot].source->inferred;
            layer->slots[slot].noted = (ac_noted_input){input->type, input->shape};
        }
    }
    graph->has_unnoted_inputs = false;
}

void ac_before_declaring(ac_layer *layer)
{
    ac_graph *graph = layer->graph;
    const bool is_first = layer->declared.shape.rank == AC_UNKNOWN_RANK;
    if (!is_first && graph->has_unnoted_inputs) {
        /* The inputs are about to change, and only a validation can note what they have been. */
        (void)ac_graph_validate(graph, AC_INFER_AND_VALIDATE, NULL);
        graph->has_unnoted_inputs = false;
    }
    if (layer->desc.type != AC_LAYER_CUSTOM)
        return;
    graph->has_unnoted_inputs |= is_first;
    for (size_t slot = 0; slot < layer->slot_count; slot++)
        layer->slots[slot].noted.type = AC_TYPE_UNKNOWN;
}

static ac_status check_input(const ac_layer *layer, size_t slot, ac_error *error)
{
    const ac_noted_input *noted = &layer->slots[slot].noted;
    const ac_tensor_info *input = &layer->slots[slot].source->inferred;
    if (noted->type == AC_TYPE_UNKNOWN ||
        (noted->type == input->type && ac_shape_equal(&noted->shape, &input->shape)))
        return AC_OK;
    return AC_FAIL(error, AC_ERROR_INVALID,
                   "it was declared when input %zu was %s %s, which is now %s %s; declare it anew",
                   slot, ac_type_name(noted->type), ac_format_shape(&noted->shape).text,
                   ac_type_name(input->type), ac_format_shape(&input->shape).text);
}

static ac_status accept(ac_layer *layer, ac_error *error)
{
    const ac_tensor_info *declared = &layer->declared;
    if (declared->type == AC_TYPE_UNKNOWN)
        return AC_FAIL(error, AC_ERROR_INVALID, "it must declare its type");
    for (size_t slot = 0; slot < layer->slot_count; slot++)
        AC_TRY(check_input(layer, slot, error));
    AC_TRY(ac_describe_output(declared, &declared->shape, &layer->inferred, error));
    return ac_check_info(&layer->inferred, "the declared info", error);
}

const ac_layer_kind ac_custom_layer = {
    .name = "custom", .further_inputs = count_inputs, .accept = accept};
