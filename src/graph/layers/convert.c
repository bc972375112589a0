#include "operators/convert.h"
#include "core/error.h"
#include "core/text.h"
#include "graph/graph.h"

static size_t count_tables(const ac_layer_desc *desc)
{
    size_t count = 0;
    for (ac_term_name name = 0; name < AC_TERMS; name++)
        count += ac_constant_of(&desc->convert, name)->table != AC_TYPE_UNKNOWN;
    return count;
}

static ac_status infer_shape(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                             ac_shape *output, ac_error *error)
{
    size_t slot = 0;
    for (ac_term_name name = 0; name < AC_TERMS; name++) {
        const ac_channel_values *constant = ac_constant_of(&desc->convert, name);
        if (constant->table && ac_shape_elements(ac_shape_at(inputs, ++slot)) != constant->count)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "%s has %td values, but input slot %zu has shape %s",
                           ac_constant_name(name), constant->count, slot,
                           ac_format_shape(ac_shape_at(inputs, slot)).text);
    }
    *output = *ac_shape_at(inputs, 0);
    return ac_check_constant_counts(output, &desc->convert, &(int){0}, error);
}

static ac_status retype(const ac_layer *layer, ac_tensor_info *output, ac_error *error)
{
    const ac_layer_desc *desc = &layer->desc;
    ac_tensor_info converted;
    AC_TRY(ac_convert_infer(output, &desc->convert, &converted, error));
    size_t slot = 0;
    for (ac_term_name name = 0; name < AC_TERMS; name++) {
        const ac_type table = ac_constant_of(&desc->convert, name)->table;
        if (table && layer->slots[++slot].source->inferred.type != table)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "%s is a table of %s, but input slot %zu has %s", ac_constant_name(name),
                           ac_type_name(table), slot,
                           ac_type_name(layer->slots[slot].source->inferred.type));
    }
    output->type = converted.type;
    output->quantization = converted.quantization;
    return AC_OK;
}

const ac_layer_kind ac_convert_layer = {.name = "convert",
                                        .input_count = 1,
                                        .further_inputs = count_tables,
                                        .shape = infer_shape,
                                        .retype = retype};
