#include "operators/convert.h"
#include "core/error.h"
#include "core/text.h"
#include "graph/layer_kind.h"

_Static_assert(1 + AC_TERMS <= AC_MAX_LAYER_INPUTS, "each term may be a table");

static size_t count_tables(const ac_layer_desc *desc)
{
    size_t count = 0;
    for (ac_term_name name = 0; name < AC_TERMS; name++)
        count += ac_constant_of(&desc->convert, name)->table != AC_TYPE_UNKNOWN;
    return count;
}

static ac_status check_shapes(const ac_shape *inputs, const ac_layer_desc *desc, ac_error *error)
{
    size_t slot = 0;
    for (ac_term_name name = 0; name < AC_TERMS; name++) {
        const ac_channel_values *constant = ac_constant_of(&desc->convert, name);
        if (constant->table && ac_shape_elements(&inputs[++slot]) != constant->count)
            return AC_FAIL(
                error, AC_ERROR_INVALID, "%s has %td values, but input slot %zu has shape %s",
                ac_constant_name(name), constant->count, slot, ac_format_shape(&inputs[slot]).text);
    }
    return ac_check_constant_counts(&inputs[0], &desc->convert, &(int){0}, error);
}

static ac_status retype(const ac_tensor_info *const *inputs, const ac_layer_desc *desc,
                        ac_tensor_info *output, ac_error *error)
{
    ac_tensor_info converted;
    AC_TRY(ac_convert_infer(inputs[0], &desc->convert, &converted, error));
    size_t slot = 0;
    for (ac_term_name name = 0; name < AC_TERMS; name++) {
        const ac_type table = ac_constant_of(&desc->convert, name)->table;
        if (table && inputs[++slot]->type != table)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "%s is a table of %s, but input slot %zu has %s", ac_constant_name(name),
                           ac_type_name(table), slot, ac_type_name(inputs[slot]->type));
    }
    output->type = converted.type;
    output->quantization = converted.quantization;
    return AC_OK;
}

const ac_layer_kind ac_convert_layer = {.name = "convert",
                                        .input_count = 1,
                                        .further_inputs = count_tables,
                                        .check_shapes = check_shapes,
                                        .retype = retype};
