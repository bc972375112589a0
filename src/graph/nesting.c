/* A concat whose parts are too many is stored. In a long chain of appends, each store would copy
 * all that came before. So a concat whose only reader is another is stored in its place in the
 * outermost one, and is never copied again. */
#include "core/checks.h"
#include "graph/compiler.h"

static bool nests_in(const ac_layer *inner, const ac_layer *outer)
{
    const ac_slot *readers = inner->sorting.readers;
    return inner->desc.type == AC_LAYER_CONCAT && !readers->next &&
           ac_same_quantization(&inner->inferred, &outer->inferred);
}

/* Places the concats that are nested in `outer`, which has its own place, and stacks them. */
static void place_inputs(const ac_compiler *c, const ac_layer *outer, ac_layer **stack)
{
    const ac_node *node = ac_node_of(c, outer);
    const ac_tensor_info *whole = &node->outermost->inferred;
    const int axis = (int)ac_wrap_around(outer->desc.concat.axis, whole->shape.rank);
    ptrdiff_t at = node->nested_at;
    for (size_t slot = 0; slot < outer->slot_count; slot++) {
        ac_layer *inner = outer->slots[slot].source;
        if (nests_in(inner, outer) && ac_elements_of(inner) > 0) {
            ac_node_of(c, inner)->outermost = node->outermost;
            ac_node_of(c, inner)->nested_at = at;
            inner->sorting.link = *stack;
            *stack = inner;
        }
        at += inner->inferred.shape.extents[axis] * whole->strides[axis];
    }
}

static void place_nest(const ac_compiler *c, const ac_layer *layer)
{
    while (layer->sorting.readers->reader->desc.type == AC_LAYER_CONCAT &&
           nests_in(layer, layer->sorting.readers->reader) && !c->unfolded)
        layer = layer->sorting.readers->reader;
    ac_node_of(c, layer)->outermost = layer;
    ac_layer *stack = NULL;
    place_inputs(c, layer, &stack);
    while (stack) {
        const ac_layer *top = stack;
        stack = top->sorting.link;
        place_inputs(c, top, &stack);
    }
}

ac_memory ac_find_nested_room(ac_compiler *c, const ac_layer *layer)
{
    const ac_node *node = ac_node_of(c, layer);
    if (!node->outermost)
        place_nest(c, layer);
    const ac_layer *outermost = node->outermost;
    AC_ASSUME(outermost);
    ac_address *room = &ac_node_of(c, outermost)->room;
    if (room->storage == AC_NOWHERE)
        *room = ac_find_room(c, outermost, ac_elements_of(outermost)).stored;
    ac_view place = {outermost->inferred, node->nested_at};
    place.info.shape = layer->inferred.shape;
    return (ac_memory){*room, ac_index_map_of_view(&place)};
}
