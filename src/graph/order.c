#include "graph/order.h"

#include "core/error.h"
#include "graph/label.h"

static void push(ac_layer **stack, ac_layer *layer)
{
    layer->sorting.link = *stack;
    *stack = layer;
}

static ac_layer *pop(ac_layer **stack)
{
    ac_layer *top = *stack;
    *stack = top->sorting.link;
    return top;
}

/* Counts the needed layers in a branch that is done into its source's. A ladder of diamonds doubles
 * the count at each rung. */
static void pass_on(const ac_layer *layer, ac_layer *source)
{
    source->needed = source->needed || layer->needed;
    if (__builtin_add_overflow(source->sorting.branch, layer->sorting.branch,
                               &source->sorting.branch))
        source->sorting.branch = SIZE_MAX;
}

/* Goes from the readers to their sources, and weighs the branches. It lists the layers that are not
 * needed, each after its sources. Those on a cycle, or before one, are left waiting. */
static ac_layer *weigh_branches(const ac_graph *graph)
{
    for (size_t i = 0; i < graph->count; i++) {
        ac_layer *layer = graph->layers[i];
        layer->sorting = (ac_sorting){0};
        layer->needed = layer->desc.type == AC_LAYER_OUTPUT;
    }
    for (size_t i = 0; i < graph->count; i++)
        for (size_t slot = 0; slot < graph->layers[i]->slot_count; slot++)
            graph->layers[i]->slots[slot].source->sorting.waiting++;

    ac_layer *ready = NULL;
    for (size_t i = 0; i < graph->count; i++)
        if (graph->layers[i]->sorting.waiting == 0)
            push(&ready, graph->layers[i]);
    ac_layer *unneeded = NULL;
    while (ready) {
        ac_layer *layer = pop(&ready);
        layer->sorting.branch += layer->needed && layer->sorting.branch < SIZE_MAX;
        for (size_t slot = 0; slot < layer->slot_count; slot++) {
            ac_layer *source = layer->slots[slot].source;
            pass_on(layer, source);
            if (--source->sorting.waiting == 0)
                push(&ready, source);
        }
        if (!layer->needed) {
            layer->next = unneeded;
            unneeded = layer;
        }
    }
    return unneeded;
}

/* A layer that still waits has a reader that does too, so a walk along those ends up on a cycle. */
static ac_status check_no_cycle(const ac_graph *graph, ac_error *error)
{
    const ac_layer *walker = NULL;
    for (size_t i = 0; i < graph->count; i++) {
        ac_layer *layer = graph->layers[i];
        if (layer->sorting.waiting == 0)
            continue;
        walker = layer;
        for (size_t slot = 0; slot < layer->slot_count; slot++)
            layer->slots[slot].source->sorting.link = layer;
    }
    if (!walker)
        return AC_OK;
    /* The best one to name is where a needed branch leaves the cycle. */
    for (size_t i = 0; i < 2 * graph->count && (i < graph->count || !walker->needed); i++)
        walker = walker->sorting.link;
    return AC_FAIL(error, AC_ERROR_INVALID, "%s is part of a cycle", ac_label_of(walker).text);
}

/* Lists each layer's needed readers: the heaviest first, and then the others, the latest first. */
static void list_readers(const ac_graph *graph)
{
    for (size_t i = 0; i < graph->count; i++) {
        ac_layer *layer = graph->layers[i];
        layer->sorting.waiting = layer->slot_count;
        for (ac_slot *slot = layer->slots; layer->needed && slot < layer->slots + layer->slot_count;
             slot++) {
            ac_slot **place = &slot->source->sorting.readers;
            if (*place && (*place)->reader->sorting.branch > layer->sorting.branch)
                place = &(*place)->next;
            slot->next = *place;
            *place = slot;
        }
    }
}

/* Appends a layer, and stacks the readers that now have all their sources. */
static void take(ac_layer *layer, ac_layer ***end, ac_layer **ready)
{
    **end = layer;
    *end = &layer->next;
    for (const ac_slot *slot = layer->sorting.readers; slot; slot = slot->next)
        if (--slot->reader->sorting.waiting == 0)
            push(ready, slot->reader);
}

ac_status ac_sort_layers(ac_graph *graph, ac_error *error)
{
    ac_layer *unneeded = weigh_branches(graph);
    AC_TRY(check_no_cycle(graph, error));
    list_readers(graph);

    ac_layer **end = &graph->first;
    ac_layer *ready = NULL;
    for (size_t i = graph->count; i-- > 0;)
        if (graph->layers[i]->needed && graph->layers[i]->slot_count == 0)
            take(graph->layers[i], &end, &ready);
    while (ready)
        take(pop(&ready), &end, &ready);
    *end = unneeded;
    return AC_OK;
}
