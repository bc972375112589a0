#include "graph/order.h"

#include "core/error.h"
#include "graph/label.h"

/* A layer is done once all its readers are, and those of a cycle never are. The best one to name is
 * where a branch leaves the cycle. */
static ac_status check_no_cycle(const ac_graph *graph, ac_error *error)
{
    const ac_layer *culprit = NULL;
    for (size_t i = 0; i < graph->count; i++) {
        const ac_layer *layer = graph->layers[i];
        if (layer->source && !layer->source->sorting.done && (!culprit || layer->sorting.done))
            culprit = layer->source;
    }
    if (culprit)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s is part of a cycle", ac_label_of(culprit).text);
    return AC_OK;
}

/* Counts the needed layers in a branch that is done into its source's. */
static void pass_on(ac_layer *layer)
{
    ac_layer *source = layer->source;
    source->sorting.waiting_readers--;
    source->needed = source->needed || layer->needed;
    source->sorting.branch += layer->sorting.branch;
    const ac_layer *heaviest = source->sorting.heaviest_reader;
    if (!heaviest || layer->sorting.branch >= heaviest->sorting.branch)
        source->sorting.heaviest_reader = layer;
}

/* Links all layers that are on no cycle, each after its source, and weighs their branches. */
static ac_layer *weigh_branches(const ac_graph *graph)
{
    for (size_t i = 0; i < graph->count; i++) {
        ac_layer *layer = graph->layers[i];
        layer->sorting = (ac_sorting){0};
        layer->needed = layer->desc.type == AC_LAYER_OUTPUT;
    }
    for (size_t i = 0; i < graph->count; i++)
        if (graph->layers[i]->source)
            graph->layers[i]->source->sorting.waiting_readers++;

    ac_layer *done = NULL;
    for (size_t i = 0; i < graph->count; i++) {
        ac_layer *layer = graph->layers[i];
        for (; layer && !layer->sorting.done && layer->sorting.waiting_readers == 0;
             layer = layer->source) {
            layer->sorting.done = true;
            layer->sorting.branch += layer->needed;
            layer->sorting.later = done;
            done = layer;
            if (layer->source)
                pass_on(layer);
        }
    }
    return done;
}

static void link_after(ac_layer **link, ac_layer *layer)
{
    layer->next = *link;
    *link = layer;
}

ac_status ac_sort_layers(ac_graph *graph, ac_error *error)
{
    ac_layer *unsorted = weigh_branches(graph);
    AC_TRY(check_no_cycle(graph, error));

    /* A layer goes in straight after its source, ahead of the branches that are there. The heaviest
     * reader goes in along with its source, so it is the first to do so and ends up last. */
    graph->first = NULL;
    ac_layer *unneeded = NULL;
    ac_layer **unneeded_end = &unneeded;
    for (ac_layer *layer = unsorted; layer; layer = layer->sorting.later) {
        if (!layer->needed) {
            *unneeded_end = layer;
            unneeded_end = &layer->next;
            layer->next = NULL;
        } else if (!layer->source || layer->source->sorting.heaviest_reader != layer) {
            link_after(layer->source ? &layer->source->next : &graph->first, layer);
            for (ac_layer *path = layer; path->sorting.heaviest_reader; path = path->next)
                link_after(&path->next, path->sorting.heaviest_reader);
        }
    }
    ac_layer **end = &graph->first;
    while (*end)
        end = &(*end)->next;
    *end = unneeded;
    return AC_OK;
}
