/* Windows, a broadcast or a tile make a tensor larger without adding to what it holds. Where such
 * a tensor would have to be stored, its smaller origin is stored instead:
 *
 *     convert | windows | mean       stores the converted image, and the mean reads its windows
 *     windows | convert | mean       does the same */
#include "core/error.h"
#include "graph/compiler.h"

ac_status ac_trace_origin(ac_compiler *c, const ac_layer *layer, const ac_layer *source,
                          const ac_layer_op *op, const ac_index_map *picks)
{
    const ac_origin *before = ac_node_of(c, source)->origin;
    if (!before && ac_elements_of(source) >= ac_elements_of(layer))
        return AC_OK;
    /* An op that varies has the channels of its own input, and not the origin's. */
    if (op && (op->desc.varies || !before || before->op))
        return AC_OK;
    ac_origin origin = {.layer = source, .picks = *picks};
    if (before && ac_index_map_compose(&before->picks, picks, &origin.picks)) {
        ac_index_map_merge(&origin.picks);
        origin.layer = before->layer;
        origin.op = op ? op : before->op;
    }
    if (ac_elements_of(origin.layer) >= ac_elements_of(layer))
        return AC_OK;

    ac_node *node = ac_node_of(c, layer);
    node->origin = ac_arena_take(&c->arena, sizeof origin, c->error);
    if (!node->origin)
        return AC_ERROR_OUT_OF_MEMORY;
    *node->origin = origin;
    ac_node_of(c, origin.layer)->readers++; /* So that its parts are kept. */
    return AC_OK;
}

/* Gives the address of an origin in dense memory, after an op, which is run only once. */
static ac_status store_computed(ac_compiler *c, const ac_layer_op *op, ac_address *address)
{
    ac_origin *origin = ac_node_of(c, op->layer)->origin;
    if (origin->computed.storage == AC_NOWHERE) {
        const ac_node *node = ac_node_of(c, origin->layer);
        if (!ac_view_of_memory(node))
            AC_TRY(ac_store(c, origin->layer));
        ac_part part;
        ac_copy_part(node->parts.first, &part);
        part.next = NULL;
        (void)ac_fold_op(op, &part); /* A first op that does not vary always folds. */
        const ac_memory room = ac_find_room(c, op->layer, ac_elements_of(origin->layer));
        AC_TRY(ac_write_parts(c, op->layer, &part, &room));
        origin->computed = room.stored;
    }
    *address = origin->computed;
    return AC_OK;
}

ac_status ac_store_origin(ac_compiler *c, const ac_layer *layer)
{
    ac_node *node = ac_node_of(c, layer);
    const ac_origin *origin = node->origin;
    if (!origin || ac_view_of_memory(node))
        return AC_OK;
    ac_address first;
    if (origin->op) {
        AC_TRY(store_computed(c, origin->op, &first));
    } else {
        AC_TRY(ac_make_dense(c, origin->layer));
        first = ac_first_address(ac_view_of_memory(ac_node_of(c, origin->layer)));
    }

    /* The origin is dense now, so an element's address is its pick times its width. */
    const ptrdiff_t width = (ptrdiff_t)ac_type_size(layer->inferred.type);
    ac_memory view = {first, origin->picks};
    view.stored.offset = 0;
    view.elements.offset = first.offset + view.elements.offset * width;
    for (int i = 0; i < view.elements.count; i++)
        view.elements.at[i].stride *= width;
    return ac_settle(c, layer, &view);
}
