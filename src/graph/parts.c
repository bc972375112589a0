/* Folds a layer into the parts of its inputs, one slot at a time. */
#include "core/error.h"
#include "graph/compiler.h"
#include "graph/memory.h"

#include <string.h>

/* A reduction, a conversion or a view has one route, which gives all of its result. */
static ac_status route_whole(const ac_layer *layer, ac_routes *routes, ac_error *error)
{
    /* Applied to a dense tensor of bytes, a layer shows which row-major indices it picks. */
    ac_view indices = {0};
    AC_TRY(ac_tensor_info_dense(AC_TYPE_U8, &ac_first_source(layer)->inferred.shape, &indices.info,
                                error));
    if (layer->kind->view)
        AC_TRY(layer->kind->view(&indices, &layer->desc, error));
    routes->count = 1;
    routes->at[0] = (ac_route){.picks = ac_index_map_of_view(&indices),
                               .place = ac_index_map_run(ac_elements_of(layer), 1)};
    return AC_OK;
}

/* What a layer does to the input at one slot. */
typedef struct step {
    const ac_layer *layer, *source;
    ac_pending_conversion conversion;
    const ac_routes *routes;
} step;

/* Whether the routes take more elements than there are. */
static bool repeats(const step *s)
{
    ptrdiff_t picked = 0;
    for (const ac_route *route = s->routes->at; route < s->routes->at + s->routes->count; route++)
        picked += route->fills ? 0 : ac_index_map_elements(&route->picks);
    return picked > ac_elements_of(s->source);
}

static ac_meeting fold_part(const step *s, const ac_route *route, ac_part *part)
{
    if (s->layer->kind->reduce)
        return ac_fold_reduction(s->layer, part);
    if (ac_is_costly(&part->recipe) && repeats(s))
        return AC_CUTS_ACROSS; /* Each repeat would compute it again. */
    if (s->conversion.layer && ac_fold_conversion(&s->conversion, part) != AC_MEETS)
        return AC_CUTS_ACROSS;
    return ac_fold_route(route, ac_elements_of(s->source), part);
}

/* Adds to the draft the parts that a step makes; false, with none added, if it cannot. */
static bool fold_step(const ac_compiler *c, const step *s)
{
    ac_draft *draft = c->draft;
    const ac_node *input = ac_node_of(c, s->source);
    size_t count = draft->count;
    for (const ac_route *route = s->routes->at; route < s->routes->at + s->routes->count; route++) {
        for (size_t i = 0; i < (route->fills ? 1 : input->count); i++) {
            ac_part part = route->fills ? ac_filled_part(&route->place, s->routes->value)
                                        : ac_parts_of(input)[i];
            const ac_meeting meeting = route->fills ? AC_MEETS : fold_part(s, route, &part);
            if (meeting == AC_MISSES)
                continue;
            if (meeting == AC_CUTS_ACROSS || count - draft->count == AC_MAX_PARTS)
                return false;
            draft->parts[count++] = part;
        }
    }
    draft->count = count;
    return true;
}

/* The draft has the slot's routes. */
static ac_status fold_slot(ac_compiler *c, const ac_layer *layer, size_t slot)
{
    step s = {.layer = layer, .source = layer->slots[slot].source, .routes = &c->draft->routes};
    if (ac_elements_of(s.source) > 0)
        AC_TRY(ac_blame(layer, ac_conversion_at(layer, slot, &s.conversion, c->error), c->error));
    if (fold_step(c, &s))
        return AC_OK;
    AC_TRY(ac_store_origin(c, s.source));
    if (fold_step(c, &s))
        return AC_OK;
    AC_TRY(ac_store(c, s.source));
    if (fold_step(c, &s))
        return AC_OK;
    return AC_FAIL(c->error, AC_ERROR_UNSUPPORTED, "%s: no pass can compute it",
                   ac_label_of(layer).text);
}

static ac_status keep_draft(ac_compiler *c, const ac_layer *layer)
{
    const ac_draft *draft = c->draft;
    ac_node *node = ac_node_of(c, layer);
    if (draft->count > 1) {
        node->several =
            ac_allocate(&c->compiled->allocator, 0, draft->count, sizeof(ac_part), c->error);
        if (!node->several)
            return AC_ERROR_OUT_OF_MEMORY;
    }
    memcpy(node->several ? node->several : &node->only, draft->parts,
           draft->count * sizeof(ac_part));
    node->count = (unsigned)draft->count;
    return AC_OK;
}

/* Once the parts are too many, the tensor gets its room, and they are written as they come. */
static ac_status fold_all_slots(ac_compiler *c, const ac_layer *layer, bool *folded)
{
    ac_draft *draft = c->draft;
    ac_part room = {0};
    bool stored = false;
    ptrdiff_t earlier = 0;
    for (size_t slot = 0; slot < layer->slot_count; slot++) {
        *folded = layer->kind->routes(layer, slot, earlier, &draft->routes) == AC_OK;
        if (!*folded)
            return AC_OK;
        earlier += ac_elements_of(layer->slots[slot].source);
        AC_TRY(fold_slot(c, layer, slot));
        if (!stored && draft->count <= AC_MAX_PARTS)
            continue;
        if (!stored)
            room = ac_find_room(c, layer, ac_elements_of(layer));
        stored = true;
        AC_TRY(ac_write_parts(c, layer, draft->parts, draft->count, &room));
        draft->count = 0;
    }
    if (!stored)
        return keep_draft(c, layer);
    ac_settle(c, layer, &room);
    return AC_OK;
}

ac_status ac_fold_layer(ac_compiler *c, const ac_layer *layer, bool *folded)
{
    ac_draft *draft = c->draft;
    draft->count = 0;
    if (layer->kind->routes)
        return fold_all_slots(c, layer, folded);
    *folded = !layer->kind->plan;
    if (!*folded)
        return AC_OK;
    for (size_t slot = 1; slot < layer->slot_count; slot++) /* A conversion's tables. */
        AC_TRY(ac_make_dense(c, layer->slots[slot].source));
    if (ac_elements_of(ac_first_source(layer)) == 0) {
        draft->parts[draft->count++] = ac_reduction_of_nothing(layer);
    } else {
        AC_TRY(ac_blame(layer, route_whole(layer, &draft->routes, c->error), c->error));
        AC_TRY(fold_slot(c, layer, 0));
        if (!layer->kind->reduce)
            AC_TRY(ac_trace_origin(c, layer, &draft->routes.at[0].picks));
    }
    return keep_draft(c, layer);
}
