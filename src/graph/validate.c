/* Checks a graph and infers its infos, with no recursion and no allocation. */
#include "core/checks.h"
#include "core/error.h"
#include "graph/graph.h"
#include "graph/label.h"
#include "graph/layers/custom.h"
#include "graph/order.h"

#include <string.h>

static ac_status check_connections(const ac_graph *graph, ac_error *error)
{
    for (size_t i = 0; i < graph->count; i++) {
        const ac_layer *layer = graph->layers[i];
        for (size_t slot = 0; slot < layer->slot_count; slot++)
            if (!layer->slots[slot].source)
                return AC_FAIL(error, AC_ERROR_INVALID, "%s: input slot %zu is not connected",
                               ac_label_of(layer).text, slot);
    }
    return AC_OK;
}

static bool is_whole(const ac_shape *declared)
{
    for (int axis = 0; axis < declared->rank; axis++)
        if (declared->extents[axis] == AC_UNKNOWN_EXTENT)
            return false;
    return declared->rank != AC_UNKNOWN_RANK;
}

static bool agrees(const ac_shape *declared, const ac_shape *inferred)
{
    if (declared->rank != inferred->rank)
        return declared->rank == AC_UNKNOWN_RANK;
    for (int axis = 0; axis < declared->rank; axis++)
        if (declared->extents[axis] != AC_UNKNOWN_EXTENT &&
            declared->extents[axis] != inferred->extents[axis])
            return false;
    return true;
}

/* As ac_format_shape(), with "?" for what is unknown. */
static ac_shape_text format_declared(const ac_shape *declared)
{
    ac_shape_text result = {"?"};
    if (declared->rank == AC_UNKNOWN_RANK)
        return result;
    ac_text text = {result.text, sizeof result.text, 0};
    ac_text_append(&text, "[");
    for (int axis = 0; axis < declared->rank; axis++) {
        const char *comma = axis > 0 ? "," : "";
        if (declared->extents[axis] == AC_UNKNOWN_EXTENT)
            ac_text_append(&text, "%s?", comma);
        else
            ac_text_append(&text, "%s%td", comma, declared->extents[axis]);
    }
    ac_text_append(&text, "]");
    return result;
}

/* Holds an inferred shape against the declared one, which may make a scalar [1]. */
static ac_status match_shape(const ac_layer *layer, ac_validation mode, ac_shape *shape,
                             ac_error *error)
{
    const ac_shape *declared = &layer->declared.shape;
    if (shape->rank == 0 && declared->rank == 1 && declared->extents[0] == 1)
        *shape = (ac_shape){1, {1}};
    if (!agrees(declared, shape))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "the declared shape %s differs from the inferred %s",
                       format_declared(declared).text, ac_format_shape(shape).text);
    if (mode == AC_VALIDATE_ONLY && layer->desc.type != AC_LAYER_OUTPUT && !is_whole(declared))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "AC_VALIDATE_ONLY needs the shape %s declared, but the declared one is %s",
                       ac_format_shape(shape).text, format_declared(declared).text);
    return AC_OK;
}

static bool declares_strides(const ac_layer *layer)
{
    for (int axis = 0; axis < layer->declared.shape.rank; axis++)
        if (layer->declared.strides[axis] != 0)
            return layer->desc.type == AC_LAYER_OUTPUT;
    return false;
}

/* An elementwise layer's type and op follow from the types, quantizations and ranks at its slots.
 * While those stay, a reshape need not work them out again. */
static bool keeps_its_op(const ac_layer *layer)
{
    bool keeps = ac_is_elementwise(layer->kind);
    for (size_t slot = 0; keeps && slot < layer->slot_count; slot++)
        keeps = !layer->slots[slot].source->is_retyped;
    return keeps;
}

/* Gives a layer, whose info is dense and has the `inferred` quantization, any strides and any
 * quantization that it declares. */
static ac_status take_declaration(ac_layer *layer, ac_error *error)
{
    const ac_tensor_info *declared = &layer->declared;
    ac_tensor_info *output = &layer->inferred;
    const ac_quantization from = ac_effective_quantization(output);
    const bool quantized = declared->quantization.scale != 0 || declared->quantization.zero_point;
    if (quantized)
        output->quantization = declared->quantization;
    if (declares_strides(layer))
        memcpy(output->strides, declared->strides, (size_t)output->shape.rank * sizeof(ptrdiff_t));
    else if (!quantized)
        return AC_OK;
    AC_TRY(ac_check_info(output, "the declared info", error));

    const ac_quantization to = ac_effective_quantization(output);
    if (!layer->kind->reduce && (from.scale != to.scale || from.zero_point != to.zero_point))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "the declared scale %.9g and zero point %ld differ from the inferred %.9g "
                       "and %ld; only a mean or a reduce, or a convert or a concat by its "
                       "descriptor, requantizes",
                       (double)to.scale, (long)to.zero_point, (double)from.scale,
                       (long)from.zero_point);
    return AC_OK;
}

static ac_status infer(ac_layer *layer, ac_validation mode, ac_error *error)
{
    const bool keeps_op = keeps_its_op(layer);
    ac_shape shape;
    ac_tensor_info result;
    const ac_tensor_info *typed = &result; /* What has the layer's type and quantization. */
    if (ac_infers_itself(layer)) {
        AC_TRY(ac_infer_custom(layer, &result, error));
        shape = result.shape;
    } else {
        AC_TRY(ac_infer_layer_shape(layer->kind, &layer->desc, &(ac_input_shapes){.layer = layer},
                                    &shape, &layer->picks, error));
        typed = keeps_op ? &layer->inferred : &ac_first_source(layer)->inferred;
    }
    AC_TRY(match_shape(layer, mode, &shape, error));
    if (layer->kind->retype && !keeps_op) {
        result = *typed;
        typed = &result;
        AC_TRY(layer->kind->retype(layer, &result, error));
    }
    const ac_type type = typed->type;
    const ac_quantization quantization = typed->quantization;
    if (layer->declared.type != AC_TYPE_UNKNOWN && layer->declared.type != type)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "the declared type %s differs from the inferred %s",
                       ac_type_name(layer->declared.type), ac_type_name(type));

    layer->elements = ac_lay_out_densely(type, &shape, &layer->inferred);
    if (layer->elements < 0)
        return ac_tensor_info_dense(type, &shape, &result, error); /* For its message. */
    layer->inferred.quantization = quantization;
    AC_TRY(take_declaration(layer, error));
    return ac_is_elementwise(layer->kind) && !keeps_op
               ? ac_describe_layer_op(layer, 0, &layer->op, error)
               : AC_OK;
}

static ac_status accept_declared(ac_layer *layer, ac_error *error)
{
    if (layer->desc.type != AC_LAYER_SCALAR && !is_whole(&layer->declared.shape))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "%s must declare its whole shape, but the declared one is %s",
                       layer->desc.type == AC_LAYER_INPUT ? "an input" : "it",
                       format_declared(&layer->declared.shape).text);
    AC_TRY(layer->kind->accept(layer, error));
    layer->elements = ac_shape_elements(&layer->inferred.shape);
    return AC_OK;
}

ac_status ac_infer_layer(ac_layer *layer, ac_validation mode, ac_error *error)
{
    layer->is_retyped = true;
    const bool is_declared = layer->kind->accept && !ac_infers_itself(layer);
    return ac_blame(layer, is_declared ? accept_declared(layer, error) : infer(layer, mode, error),
                    error);
}

ac_status ac_infer_layers(ac_graph *graph, ac_validation mode, bool is_reshape, ac_error *error)
{
    for (ac_layer *layer = graph->first; layer; layer = layer->next) {
        const ac_tensor_info *info = &layer->inferred;
        const ac_type type = info->type;
        const ac_quantization before = info->quantization;
        const int rank = info->shape.rank;
        AC_TRY(ac_infer_layer(layer, mode, error));
        layer->is_retyped = !is_reshape || info->type != type || info->shape.rank != rank ||
                            info->quantization.scale != before.scale ||
                            info->quantization.zero_point != before.zero_point;
    }
    return AC_OK;
}

ac_status ac_graph_validate(ac_graph *graph, ac_validation mode, ac_error *error)
{
    AC_REQUIRE(graph, error);
    if (mode != AC_INFER_AND_VALIDATE && mode != AC_VALIDATE_ONLY)
        return AC_FAIL(error, AC_ERROR_INVALID, "%d is not a validation mode", (int)mode);

    graph->validated = false;
    AC_TRY(check_connections(graph, error));
    AC_TRY(ac_sort_layers(graph, error));
    AC_TRY(ac_infer_layers(graph, mode, false, error));
    ac_note_custom_inputs(graph);
    graph->validated = true;
    return AC_OK;
}
