/* Windows, a broadcast or a tile make a tensor larger without adding to what it holds. Where such
 * a tensor would have to be stored, its smaller origin is stored instead:
 *
 *     convert | windows | mean       stores the converted image, and the mean reads its windows
 *     windows | convert | mean       does the same */
#include "core/error.h"
#include "graph/compiler.h"
#include "graph/memory.h"

ac_status ac_trace_origin(ac_compiler *c, const ac_layer *layer, const ac_index_map *picks)
{
    const ac_layer *source = ac_first_source(layer);
    const ac_origin *before = ac_node_of(c, source)->origin;
    ac_origin origin = {.layer = source, .picks = *picks};
    if (layer->desc.type == AC_LAYER_CONVERT) {
        if (!before || before->converter)
            return AC_OK;
        origin = (ac_origin){.layer = before->layer, .picks = before->picks, .converter = layer};
    } else if (before && ac_index_map_compose(&before->picks, picks, &origin.picks)) {
        ac_index_map_merge(&origin.picks);
        origin.layer = before->layer;
        origin.converter = before->converter;
    }
    if (ac_elements_of(origin.layer) >= ac_elements_of(layer))
        return AC_OK;

    ac_node *node = ac_node_of(c, layer);
    node->origin = ac_allocate(&c->compiled->allocator, sizeof origin, 0, 0, c->error);
    if (!node->origin)
        return AC_ERROR_OUT_OF_MEMORY;
    *node->origin = origin;
    ac_node_of(c, origin.layer)->readers++; /* So that its parts are kept. */
    return AC_OK;
}

/* Gives the address of an origin in dense memory, after its conversion. That is made only once. */
static ac_status store_converted(ac_compiler *c, const ac_pending_conversion *conversion,
                                 ac_address *address)
{
    const ac_layer *converter = conversion->layer;
    ac_origin *origin = ac_node_of(c, converter)->origin;
    if (origin->converted.storage == AC_NOWHERE) {
        const ac_node *node = ac_node_of(c, origin->layer);
        if (!ac_lies_in_memory(node))
            AC_TRY(ac_store(c, origin->layer));
        ac_part part = node->only;
        part.recipe.converted = *conversion;
        const ac_part room = ac_find_room(c, converter, ac_elements_of(origin->layer));
        AC_TRY(ac_write_parts(c, converter, &part, 1, &room));
        origin->converted = room.recipe.stored;
    }
    *address = origin->converted;
    return AC_OK;
}

ac_status ac_store_origin(ac_compiler *c, const ac_layer *layer)
{
    ac_node *node = ac_node_of(c, layer);
    const ac_origin *origin = node->origin;
    if (!origin || ac_lies_in_memory(node))
        return AC_OK;
    ac_pending_conversion conversion = {0};
    if (origin->converter)
        AC_TRY(ac_conversion_at(origin->converter, 0, &conversion, c->error));
    if (ac_conversion_varies(&conversion.conversion))
        return AC_OK; /* Its channels are not the origin's. */

    ac_address first;
    if (conversion.layer) {
        AC_TRY(store_converted(c, &conversion, &first));
    } else {
        AC_TRY(ac_make_dense(c, origin->layer));
        first = ac_first_address(&ac_node_of(c, origin->layer)->only.recipe);
    }

    /* The origin is dense now, so an element's address is its pick times its width. */
    const ptrdiff_t width = (ptrdiff_t)ac_type_size(layer->inferred.type);
    ac_part view = {{.stored = first, .elements = origin->picks},
                    ac_index_map_run(ac_elements_of(layer), 1)};
    ac_index_map *elements = &view.recipe.elements;
    view.recipe.stored.offset = 0;
    elements->offset = first.offset + elements->offset * width;
    for (int i = 0; i < elements->count; i++)
        elements->at[i].stride *= width;
    ac_settle(c, layer, &view);
    node->written = false; /* It is not dense, so a reader may yet need it stored. */
    return AC_OK;
}
