/* All that is looked up by a layer's type. */
#include "graph/layer_kind.h"

#include "core/arithmetic.h"
#include "core/checks.h"
#include "core/error.h"
#include "core/sized.h"
#include "graph/graph.h"

const ac_layer_kind *ac_layer_kind_of(ac_layer_type type)
{
#define KIND(row_type, name)                                                                       \
    case row_type: return &ac_##name##_layer;

    switch (type) {
        AC_LAYER_TABLE(KIND)
    }
    return NULL;
}

static ac_layer_callback *callback_of(const ac_layer_visitor *visitor, ac_layer_type type)
{
#define CALLBACK(row_type, name) [row_type] = visitor->name,

    ac_layer_callback *const callbacks[] = {AC_VISITED_LAYERS(CALLBACK)};
    return (size_t)type < AC_COUNT_OF(callbacks) && callbacks[type] ? callbacks[type]
                                                                    : visitor->otherwise;
}

size_t ac_slot_count(const ac_layer_desc *desc)
{
    const ac_layer_kind *kind = ac_layer_kind_of(desc->type);
    return kind->input_count + (kind->further_inputs ? kind->further_inputs(desc) : 0);
}

ac_status ac_check_layer_desc(const ac_layer_desc *desc, ac_error *error)
{
    AC_REQUIRE(desc, error);
    if (!ac_layer_kind_of(desc->type))
        return AC_FAIL(error, AC_ERROR_INVALID, "desc.type %d is not a layer type",
                       (int)desc->type);
    return AC_OK;
}

const char *ac_layer_type_name(ac_layer_type type)
{
    const ac_layer_kind *kind = ac_layer_kind_of(type);
    return kind ? kind->name : "unknown";
}

const ac_shape *ac_shape_at(const ac_input_shapes *inputs, size_t slot)
{
    return inputs->layer ? &inputs->layer->slots[slot].source->inferred.shape
                         : &inputs->listed[slot];
}

ac_status ac_infer_layer_shape(const ac_layer_kind *kind, const ac_layer_desc *desc,
                               const ac_input_shapes *inputs, ac_shape *output, ac_index_map *picks,
                               ac_error *error)
{
    if (kind->shape) {
        AC_TRY(kind->shape(inputs, desc, output, error));
        if (!kind->view || ac_shape_elements(output) == 0)
            return AC_OK; /* There are no picks to give. */
    } else if (!kind->view && !kind->reduce) {
        *output = *ac_shape_at(inputs, 0);
        return AC_OK;
    }

    ac_tensor_info indices;
    ac_describe_indices(ac_shape_at(inputs, 0), &indices);
    ac_view view;
    if (kind->reduce) {
        const ac_reduce_desc reduction = kind->reduce(desc);
        AC_TRY(ac_reduce_infer(&indices, &reduction, &view.info, error));
    } else {
        ac_begin_view(&indices, &view);
        /* All members of the descriptor's union have one address. */
        AC_TRY(kind->view(&indices, &desc->transpose, &view, error));
        *picks = ac_index_map_of_view(&view);
    }
    if (!kind->shape)
        *output = view.info.shape;
    return AC_OK;
}

ac_status ac_layer_infer_shape(const ac_layer_desc *desc, const ac_shape *input_shapes,
                               size_t input_count, ac_shape *output_shape, ac_error *error)
{
    AC_TRY(ac_check_layer_desc(desc, error));
    const ac_layer_kind *kind = ac_layer_kind_of(desc->type);
    if (kind->accept)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "the shapes of %s layers are declared, not inferred", kind->name);
    if (input_count != ac_slot_count(desc))
        return AC_FAIL(error, AC_ERROR_INVALID, "input_count is %zu, but %s layers take %zu%s",
                       input_count, kind->name, ac_slot_count(desc),
                       kind->further_inputs ? " with this descriptor" : "");
    AC_REQUIRE(input_shapes, error);
    for (size_t slot = 0; slot < input_count; slot++)
        AC_TRY(ac_check_shape(&input_shapes[slot], "input_shapes", error));
    AC_REQUIRE(output_shape, error);
    ac_shape shape;
    AC_TRY(ac_infer_layer_shape(kind, desc, &(ac_input_shapes){.listed = input_shapes}, &shape,
                                &(ac_index_map){0}, error));
    *output_shape = shape;
    return AC_OK;
}

ac_status ac_layer_visit(const ac_layer *layer, const ac_layer_visitor *visitor, ac_error *error)
{
    AC_REQUIRE(layer, error);
    AC_REQUIRE(visitor, error);
    AC_TRY(AC_CHECK_SIZE(visitor, "visitor", error));
    const ac_layer_desc *desc = ac_layer_descriptor(layer);
    ac_layer_callback *callback = callback_of(visitor, desc->type);
    return callback ? callback(visitor->context, layer, desc, ac_layer_name(layer), error) : AC_OK;
}
