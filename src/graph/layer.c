#include "core/checks.h"
#include "core/error.h"
#include "graph/graph.h"
#include "graph/label.h"
#include "graph/layers/custom.h"

static ac_status check_connection(const ac_layer *source, const ac_layer *layer, size_t slot,
                                  ac_error *error)
{
    if (slot >= layer->slot_count)
        return AC_FAIL(error, AC_ERROR_INVALID, "there is no input slot %zu; it has %zu", slot,
                       layer->slot_count);
    if (source->graph != layer->graph)
        return AC_FAIL(error, AC_ERROR_INVALID, "its source, %s, belongs to another graph",
                       ac_label_of(source).text);
    if (source->desc.type == AC_LAYER_OUTPUT)
        return AC_FAIL(error, AC_ERROR_INVALID, "its source, %s, is an output and cannot be read",
                       ac_label_of(source).text);
    return AC_OK;
}

ac_status ac_layer_connect(ac_layer *source, ac_layer *layer, size_t slot, ac_error *error)
{
    AC_REQUIRE(source, error);
    AC_REQUIRE(layer, error);
    AC_TRY(ac_blame(layer, check_connection(source, layer, slot, error), error));
    layer->slots[slot].source = source;
    layer->graph->validated = false;
    return AC_OK;
}

/* What can be checked while parts of an info are unknown. Validation checks the rest. */
static ac_status check_declaration(const ac_tensor_info *info, ac_error *error)
{
    const ac_shape *shape = &info->shape;
    if (shape->rank != AC_UNKNOWN_RANK) {
        ac_shape known = *shape;
        for (int axis = 0; axis < shape->rank && axis < AC_MAX_RANK; axis++)
            if (shape->extents[axis] == AC_UNKNOWN_EXTENT)
                known.extents[axis] = 1;
        AC_TRY(ac_check_shape(&known, "info.shape", error));
    }
    if (info->type != AC_TYPE_UNKNOWN)
        AC_TRY(ac_check_type(info->type, "info", error));
    return AC_OK;
}

ac_status ac_layer_declare(ac_layer *layer, const ac_tensor_info *info, ac_error *error)
{
    AC_REQUIRE(layer, error);
    /* A copy, as `info` may be one that the graph holds, and validation rewrites. */
    const ac_tensor_info declared = info ? *info : (ac_tensor_info){.shape.rank = AC_UNKNOWN_RANK};
    AC_TRY(ac_blame(layer, check_declaration(&declared, error), error));
    ac_before_declaring(layer);
    layer->declared = declared;
    layer->graph->validated = false;
    return AC_OK;
}

const ac_tensor_info *ac_layer_declared_info(const ac_layer *layer)
{
    return &layer->declared;
}

const ac_tensor_info *ac_layer_inferred_info(const ac_layer *layer)
{
    return layer->graph->validated ? &layer->inferred : NULL;
}

const ac_layer_desc *ac_layer_descriptor(const ac_layer *layer)
{
    return &layer->desc;
}

const char *ac_layer_name(const ac_layer *layer)
{
    return layer->name;
}

size_t ac_layer_index(const ac_layer *layer)
{
    return layer->index;
}

size_t ac_layer_input_count(const ac_layer *layer)
{
    return layer->slot_count;
}

ac_layer *ac_layer_source(const ac_layer *layer, size_t slot)
{
    return slot < layer->slot_count ? layer->slots[slot].source : NULL;
}
