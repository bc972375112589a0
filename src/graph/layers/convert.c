#include "operators/convert.h"
#include "core/checks.h"
#include "core/error.h"
#include "core/text.h"
#include "cpu/kernels/ops/plan.h"
#include "graph/graph.h"

static size_t count_tables(const ac_layer_desc *desc)
{
    size_t count = 0;
    for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++)
        count += ac_given_values(&desc->convert, name)->table != AC_TYPE_UNKNOWN;
    return count;
}

static ac_status infer_shape(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                             ac_shape *output, ac_error *error)
{
    size_t slot = 0;
    for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++) {
        const ac_channel_values *given = ac_given_values(&desc->convert, name);
        if (given->table && ac_shape_elements(ac_shape_at(inputs, ++slot)) != given->count)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "%s has %td values, but input slot %zu has shape %s",
                           ac_name_of_parameter(name), given->count, slot,
                           ac_format_shape(ac_shape_at(inputs, slot)).text);
    }
    *output = *ac_shape_at(inputs, 0);
    return ac_check_parameter_counts(output, &desc->convert, &(int){0}, error);
}

static ac_status retype(const ac_layer *layer, ac_tensor_info *output, ac_error *error)
{
    const ac_layer_desc *desc = &layer->desc;
    ac_tensor_info converted;
    AC_TRY(ac_convert_infer(output, &desc->convert, &converted, error));
    size_t slot = 0;
    for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++) {
        const ac_type table = ac_given_values(&desc->convert, name)->table;
        if (table && layer->slots[++slot].source->inferred.type != table)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "%s is a table of %s, but input slot %zu has %s",
                           ac_name_of_parameter(name), ac_type_name(table), slot,
                           ac_type_name(layer->slots[slot].source->inferred.type));
    }
    output->type = converted.type;
    output->quantization = converted.quantization;
    return AC_OK;
}

/* A convert layer's conversion, or for any other layer the requantization of one slot. */
static ac_status describe_op(const ac_layer *layer, size_t slot, ac_op_desc *op, int *axis,
                             ac_error *error)
{
    const ac_tensor_info *input = &layer->slots[slot].source->inferred;
    ac_conversion conversion;
    if (layer->desc.type != AC_LAYER_CONVERT)
        conversion = ac_requantization(input, &layer->inferred);
    else
        AC_TRY(ac_resolve_conversion(input, &layer->inferred, &layer->desc.convert, &conversion,
                                     axis, error));
    if (!ac_is_copy(&conversion))
        *op = ac_describe_conversion(&conversion);
    return AC_OK;
}

ac_status ac_requantize_slot(const ac_layer *layer, size_t slot, ac_op_desc *op, int *axis,
                             ac_error *error)
{
    const ac_tensor_info *input = &layer->slots[slot].source->inferred;
    return input->type == layer->inferred.type && ac_same_quantization(input, &layer->inferred)
               ? AC_OK
               : describe_op(layer, slot, op, axis, error);
}

const ac_layer_kind ac_convert_layer = {.name = "convert",
                                        .input_count = 1,
                                        .further_inputs = count_tables,
                                        .shape = infer_shape,
                                        .retype = retype,
                                        .op = describe_op};
