/* The fourth rule of folding, for a tensor that several layers read: it is stored unless they would
 * compute each element only once, or cheaply.
 *
 * Readers compute it once if they meet again in one expression, as in x * sigmoid(x). So each layer
 * gets an *outlet*: the one slot through which all that depends on it leaves a region of
 * elementwise layers. */
#include "graph/compiler.h"

/* Whether a reader keeps each element of its input in its place. */
static bool stays_in_place(const ac_slot *slot)
{
    const ac_layer_kind *kind = slot->reader->kind;
    return kind->op && !kind->routes && !kind->core &&
           ac_elements_of(slot->source) == ac_elements_of(slot->reader);
}

static void find_outlet(const ac_compiler *c, const ac_layer *layer)
{
    ac_node *node = ac_node_of(c, layer);
    for (const ac_slot *slot = layer->sorting.readers; slot; slot = slot->next) {
        const ac_slot *beyond = stays_in_place(slot) ? ac_node_of(c, slot->reader)->outlet : slot;
        /* A reader with several outlets ends the region itself. */
        const ac_slot *outlet = beyond ? beyond : slot->reader->slots;
        if (slot != layer->sorting.readers && outlet != node->outlet) {
            node->outlet = NULL;
            return;
        }
        node->outlet = outlet;
    }
}

void ac_count_readers(ac_compiler *c)
{
    bool branches = false;
    ac_layer *last = NULL;
    for (ac_layer *layer = c->graph->first; layer && layer->needed; layer = layer->next) {
        for (size_t slot = 0; slot < layer->slot_count; slot++)
            branches |= ac_node_of(c, layer->slots[slot].source)->readers++ > 0;
        layer->sorting.link = last;
        last = layer;
    }
    for (; last && branches; last = last->sorting.link)
        find_outlet(c, last);
}

/* Whether the readers are views that take no more elements than there are, as the slices of a split
 * do. */
static bool is_shared_out(const ac_layer *layer)
{
    ptrdiff_t left = ac_elements_of(layer);
    for (const ac_slot *slot = layer->sorting.readers; slot && left >= 0; slot = slot->next)
        left -= ac_elements_of(slot->reader->kind->view ? slot->reader : layer);
    return left >= 0;
}

bool ac_is_cheaper_stored(const ac_compiler *c, const ac_layer *layer)
{
    enum { PASS_BYTES = 512 }; /* A pass costs about as much as copying so many. */
    const ac_node *node = ac_node_of(c, layer);
    if (node->readers <= 1 || node->outlet)
        return false;
    for (const ac_part *part = node->parts.first; part; part = part->next)
        if (part->recipe.core || !(ac_is_cheap(&part->recipe.expr) || is_shared_out(layer)))
            return true;
    /* Each reader would have a pass for each part. */
    const size_t more_passes = (node->readers - 1) * (node->parts.count - 1);
    return more_passes > AC_MAX_PARTS &&
           more_passes > ac_tensor_bytes(&layer->inferred) / PASS_BYTES;
}
