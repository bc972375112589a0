#include "core/checks.h"
#include "core/error.h"
#include "graph/graph.h"
#include "graph/layers/custom.h"
#include "graph/memory.h"

#include <string.h>

ac_status ac_graph_create(const ac_allocator *allocator, ac_graph **graph, ac_error *error)
{
    AC_REQUIRE(graph, error);
    ac_allocator chosen;
    AC_TRY(ac_choose_allocator(allocator, &chosen, error));
    ac_graph *created = ac_allocate(&chosen, sizeof *created, 0, 0, error);
    if (!created)
        return AC_ERROR_OUT_OF_MEMORY;
    *created = (ac_graph){.allocator = chosen};
    *graph = created;
    return AC_OK;
}

void ac_graph_destroy(ac_graph *graph)
{
    if (!graph)
        return;
    for (size_t i = 0; i < graph->count; i++)
        ac_release(&graph->allocator, graph->layers[i]);
    ac_release(&graph->allocator, graph->layers);
    ac_release(&graph->allocator, graph);
}

static ac_status make_room_for_a_layer(ac_graph *graph, ac_error *error)
{
    if (graph->count < graph->capacity)
        return AC_OK;
    const size_t capacity = graph->capacity ? 2 * graph->capacity : 8;
    ac_layer **layers = ac_allocate(&graph->allocator, 0, capacity, sizeof(ac_layer *), error);
    if (!layers)
        return AC_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < graph->count; i++)
        layers[i] = graph->layers[i];
    ac_release(&graph->allocator, graph->layers);
    graph->layers = layers;
    graph->capacity = capacity;
    return AC_OK;
}

ac_status ac_graph_add_layer(ac_graph *graph, const ac_layer_desc *desc, const char *name,
                             ac_layer **layer, ac_error *error)
{
    AC_REQUIRE(graph, error);
    AC_TRY(ac_check_layer_desc(desc, error));
    AC_REQUIRE(layer, error);
    AC_TRY(make_room_for_a_layer(graph, error));

    const size_t length = name ? strlen(name) : 0;
    const size_t slots = ac_slot_count(desc);
    ac_layer *added =
        ac_allocate(&graph->allocator, sizeof *added + length + 1, slots, sizeof(ac_slot), error);
    if (!added)
        return AC_ERROR_OUT_OF_MEMORY;
    *added = (ac_layer){.graph = graph,
                        .index = graph->count,
                        .kind = ac_layer_kind_of(desc->type),
                        .desc = *desc,
                        .declared.shape.rank = AC_UNKNOWN_RANK,
                        .slot_count = slots};
    for (size_t slot = 0; slot < slots; slot++)
        added->slots[slot] = (ac_slot){.reader = added};
    added->name = memcpy(added->slots + slots, name ? name : "", length + 1);

    graph->layers[graph->count++] = added;
    graph->validated = false;
    *layer = added;
    return AC_OK;
}

/* Takes back the layers after the first `count`, which no earlier layer reads. */
static void truncate_graph(ac_graph *graph, size_t count)
{
    while (graph->count > count)
        ac_release(&graph->allocator, graph->layers[--graph->count]);
}

ac_status ac_graph_add_input(ac_graph *graph, const ac_tensor_info *info, const char *name,
                             ac_layer **layer, ac_error *error)
{
    AC_TRY(ac_check_info(info, "info", error));
    AC_TRY(ac_graph_add_layer(graph, &(ac_layer_desc){.type = AC_LAYER_INPUT}, name, layer, error));
    (*layer)->declared = *info;
    return AC_OK;
}

ac_status ac_graph_add_chain(ac_graph *graph, ac_layer *source, const ac_layer_desc *descs,
                             size_t count, ac_layer **last, ac_error *error)
{
    AC_REQUIRE(graph, error);
    AC_REQUIRE(source, error);
    if (count > 0)
        AC_REQUIRE(descs, error);
    const size_t before = graph->count;
    for (size_t i = 0; i < count; i++) {
        ac_layer *added = NULL;
        ac_status status = ac_graph_add_layer(graph, &descs[i], NULL, &added, error);
        if (status == AC_OK)
            status = ac_layer_connect(source, added, 0, error);
        if (status != AC_OK) {
            truncate_graph(graph, before);
            return status;
        }
        source = added;
    }
    if (last)
        *last = source;
    return AC_OK;
}

ac_status ac_graph_clone_layer(ac_graph *graph, const ac_layer *original, ac_layer **layer,
                               ac_error *error)
{
    AC_REQUIRE(original, error);
    AC_TRY(ac_graph_add_layer(graph, &original->desc, original->name, layer, error));
    ac_before_declaring(*layer);
    (*layer)->declared = original->declared;
    for (size_t slot = 0; slot < original->slot_count; slot++)
        (*layer)->slots[slot].noted = original->slots[slot].noted;
    return AC_OK;
}

static size_t bytes_of(const ac_layer *layer)
{
    const size_t bytes =
        sizeof *layer + layer->slot_count * sizeof(ac_slot) + strlen(layer->name) + 1;
    return bytes + -bytes % _Alignof(ac_layer);
}

/* The layer of a copied graph that stands for one of the original. */
static ac_layer *counterpart_of(const ac_graph *copy, const ac_layer *layer)
{
    return layer ? copy->layers[layer->index] : NULL;
}

static ac_slot *counterpart_of_slot(const ac_graph *copy, const ac_slot *slot)
{
    return slot ? counterpart_of(copy, slot->reader)->slots + (slot - slot->reader->slots) : NULL;
}

ac_status ac_copy_graph(const ac_graph *graph, ac_graph *copy, ac_error *error)
{
    size_t list_bytes = graph->count * sizeof(ac_layer *);
    list_bytes += -list_bytes % _Alignof(ac_layer);
    size_t bytes = list_bytes;
    for (size_t i = 0; i < graph->count; i++)
        bytes += bytes_of(graph->layers[i]);
    *copy = *graph;
    copy->layers = ac_allocate(&graph->allocator, bytes, 0, 0, error);
    if (!copy->layers)
        return AC_ERROR_OUT_OF_MEMORY;
    char *next = (char *)copy->layers + list_bytes;
    for (size_t i = 0; i < graph->count; i++) {
        const ac_layer *layer = graph->layers[i];
        copy->layers[i] =
            memcpy(next, layer, (size_t)(strchr(layer->name, 0) + 1 - (const char *)layer));
        next += bytes_of(layer);
    }
    copy->first = counterpart_of(copy, graph->first);
    for (size_t i = 0; i < graph->count; i++) {
        ac_layer *layer = copy->layers[i];
        layer->graph = copy;
        layer->name = (const char *)(layer->slots + layer->slot_count);
        layer->next = counterpart_of(copy, layer->next);
        if (ac_is_elementwise(layer->kind))
            layer->op.layer = layer;
        layer->sorting.readers = counterpart_of_slot(copy, layer->sorting.readers);
        for (ac_slot *slot = layer->slots; slot != layer->slots + layer->slot_count; slot++) {
            slot->source = counterpart_of(copy, slot->source);
            slot->reader = layer;
            slot->next = layer->needed ? counterpart_of_slot(copy, slot->next) : NULL;
        }
    }
    return AC_OK;
}

size_t ac_graph_layer_count(const ac_graph *graph)
{
    return graph->count;
}

ac_layer *ac_graph_layer(const ac_graph *graph, size_t index)
{
    return index < graph->count ? graph->layers[index] : NULL;
}

ac_status ac_graph_visit(const ac_graph *graph, const ac_layer_visitor *visitor, ac_error *error)
{
    AC_REQUIRE(graph, error);
    AC_REQUIRE(visitor, error);
    const size_t count = graph->count;
    for (size_t i = 0; i < count; i++)
        AC_TRY(ac_layer_visit(graph->layers[i], visitor, error));
    return AC_OK;
}
