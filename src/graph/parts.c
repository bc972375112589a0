/* Folds a layer into the parts of its inputs, one slot at a time. */
#include "core/error.h"
#include "graph/compiler.h"

ac_part *ac_add_part(ac_compiler *c, ac_part_list *list)
{
    ac_part *part =
        c->spare_parts ? c->spare_parts : ac_arena_take(&c->arena, sizeof *part, c->error);
    if (!part)
        return NULL;
    c->spare_parts = c->spare_parts ? part->next : NULL;
    part->next = NULL;
    *(list->count++ == 0 ? &list->first : &list->last->next) = part;
    list->last = part;
    return part;
}

/* Drops the parts of a list that it has gained since it was `before`. */
static void drop_since(ac_compiler *c, ac_part_list *list, ac_part_list before)
{
    if (list->count == before.count)
        return;
    list->last->next = c->spare_parts;
    c->spare_parts = before.count == 0 ? list->first : before.last->next;
    *list = before;
    if (before.count > 0)
        before.last->next = NULL;
}

void ac_drop_parts(ac_compiler *c, ac_part_list *list)
{
    drop_since(c, list, (ac_part_list){0});
}

/* What a layer does to the input at one slot: a core, then an op, or else an op and then routes. */
typedef struct layer_action {
    const ac_layer *layer, *source;
    ac_core_rule *core;
    const ac_layer_op *op;
    const ac_routes *routes;
} layer_action;

/* Whether the routes take more elements than there are. */
static bool repeats_elements(const layer_action *action)
{
    ptrdiff_t picked = 0;
    for (const ac_route *route = action->routes->at;
         route < action->routes->at + action->routes->count; route++)
        picked += route->fills ? 0 : ac_index_map_elements(&route->picks);
    return picked > ac_elements_of(action->source);
}

static ac_status fold_part(ac_compiler *c, const layer_action *action, const ac_route *route,
                           ac_part *part, ac_meeting *meeting)
{
    *meeting = AC_MEETS;
    if (action->core) {
        ac_core *core = ac_arena_take(&c->arena, sizeof *core, c->error);
        if (!core)
            return AC_ERROR_OUT_OF_MEMORY;
        const ac_source *input = part->recipe.expr.sources;
        core->reads_view =
            !ac_index_map_is_run(&input->elements, (ptrdiff_t)ac_type_size(input->type));
        *meeting = action->core(action->layer, core, part);
    } else if (route && (part->recipe.core || !ac_is_cheap(&part->recipe.expr)) &&
               repeats_elements(action)) {
        *meeting = AC_CUTS_ACROSS; /* Each repeat would compute it again. */
    }
    if (*meeting == AC_MEETS && action->op)
        *meeting = ac_fold_op(action->op, part);
    if (*meeting == AC_MEETS && route)
        *meeting = ac_fold_route(route, ac_elements_of(action->source), part);
    return AC_OK;
}

/* Adds to the layer the parts that one route makes, or with NULL all that an action makes. */
static ac_status fold_parts(ac_compiler *c, const layer_action *action, const ac_route *route,
                            bool *folded)
{
    ac_part_list *parts = &ac_node_of(c, action->layer)->parts;
    if (route && route->fills) {
        ac_part *part = ac_add_part(c, parts);
        if (!part)
            return AC_ERROR_OUT_OF_MEMORY;
        const ac_index_map one = ac_index_map_run(ac_index_map_elements(&route->place), 0);
        ac_set_stored(&part->recipe, (ac_address){AC_IN_ADDRESS, .value = action->routes->value},
                      action->layer->inferred.type, &one);
        part->place = route->place;
        return AC_OK;
    }
    for (const ac_part *from = ac_node_of(c, action->source)->parts.first; from && *folded;
         from = from->next) {
        const ac_part_list before = *parts;
        ac_part *part = ac_add_part(c, parts);
        if (!part)
            return AC_ERROR_OUT_OF_MEMORY;
        ac_copy_part(from, part);
        ac_meeting meeting;
        AC_TRY(fold_part(c, action, route, part, &meeting));
        if (meeting == AC_MISSES)
            drop_since(c, parts, before);
        *folded = meeting != AC_CUTS_ACROSS;
    }
    return AC_OK;
}

/* Adds to the layer the parts that an action makes, or else none. */
static ac_status fold_action(ac_compiler *c, const layer_action *action, bool *folded)
{
    ac_part_list *parts = &ac_node_of(c, action->layer)->parts;
    const ac_part_list before = *parts;
    *folded = true;
    for (int r = 0; r < (action->routes ? action->routes->count : 1) && *folded; r++) {
        AC_TRY(fold_parts(c, action, action->routes ? &action->routes->at[r] : NULL, folded));
        *folded = *folded && parts->count - before.count <= AC_MAX_PARTS;
    }
    if (!*folded)
        drop_since(c, parts, before);
    return AC_OK;
}

/* Has an op hold those of its inputs that are one known value, but never all of them. */
static void take_scalars(const ac_compiler *c, ac_layer_op *op)
{
    int tensors = op->desc.input_count;
    for (int k = op->desc.input_count - 1; k >= 0; k--) {
        const ac_layer *input = op->layer->slots[k].source;
        const ac_source *view = ac_view_of_memory(ac_node_of(c, input));
        if (view && view->stored.storage == AC_IN_ADDRESS && tensors > 1) {
            tensors--;
            op->scalar_widths[k] = (uint8_t)ac_type_size(input->inferred.type);
            op->desc.scalars[k] = view->stored.value;
        } else {
            op->desc.from = input->inferred.type;
        }
    }
    /* With its scalars held, the op may be a function of one byte, which a table can give. */
    if (op->desc.from == AC_TYPE_U8 || op->desc.from == AC_TYPE_I8) {
        op->desc.shortcut = ac_tabulate;
        op->desc.bytes = AC_MAX_OP_BYTES;
    }
}

/* Gives the action the op that its layer makes of the input at `slot`, if it makes one. */
static ac_status find_op(ac_compiler *c, size_t slot, layer_action *action)
{
    const ac_layer *layer = action->layer;
    ac_layer_op of_slot;
    const ac_layer_op *op = &layer->op;
    if (!ac_is_elementwise(layer->kind)) {
        AC_TRY(ac_blame(layer, ac_describe_layer_op(layer, slot, &of_slot, c->error), c->error));
        op = &of_slot;
    }
    if (!op->desc.plan)
        return AC_OK;
    ac_layer_op *kept = ac_arena_take(&c->arena, sizeof *kept, c->error);
    if (!kept)
        return AC_ERROR_OUT_OF_MEMORY;
    *kept = *op;
    if (op->desc.input_count > 1 && !op->desc.is_callers)
        take_scalars(c, kept);
    action->op = kept;
    return AC_OK;
}

ac_status ac_fail_to_fold(const ac_compiler *c, const ac_layer *layer)
{
    return AC_FAIL(c->error, AC_ERROR_UNSUPPORTED, "%s: no pass can compute it",
                   ac_label_of(layer).text);
}

/* Folds an action as it is, or else after storing the origin of its input, or else the input. */
static ac_status fold_slot(ac_compiler *c, size_t slot, layer_action *action)
{
    action->source = action->layer->slots[slot].source;
    if (!action->op && action->layer->kind->op && ac_elements_of(action->source) > 0)
        AC_TRY(find_op(c, slot, action));
    bool folded;
    AC_TRY(fold_action(c, action, &folded));
    if (!folded) {
        AC_TRY(ac_store_origin(c, action->source));
        AC_TRY(fold_action(c, action, &folded));
    }
    if (!folded) {
        AC_TRY(ac_store(c, action->source));
        AC_TRY(fold_action(c, action, &folded));
    }
    return folded ? AC_OK : ac_fail_to_fold(c, action->layer);
}

/* Once the parts are too many, the tensor gets its room, and they are written as they come. */
static ac_status fold_routes(ac_compiler *c, const ac_layer *layer, bool *folded)
{
    ac_node *node = ac_node_of(c, layer);
    ac_memory room = {.stored.storage = AC_NOWHERE};
    ptrdiff_t earlier = 0;
    for (size_t slot = 0; slot < layer->slot_count; slot++) {
        *folded = layer->kind->routes(layer, slot, earlier, &c->routes) == AC_OK;
        if (!*folded)
            return AC_OK;
        earlier += ac_elements_of(layer->slots[slot].source);
        AC_TRY(fold_slot(c, slot, &(layer_action){.layer = layer, .routes = &c->routes}));
        if (room.stored.storage == AC_NOWHERE) {
            if (node->parts.count <= AC_MAX_PARTS && node->room.storage == AC_NOWHERE)
                continue;
            room = ac_find_nested_room(c, layer);
        }
        AC_TRY(ac_write_parts(c, layer, node->parts.first, &room));
        ac_drop_parts(c, &node->parts);
    }
    return room.stored.storage == AC_NOWHERE ? AC_OK : ac_settle(c, layer, &room);
}

static ac_status fold_reduction(ac_compiler *c, const ac_layer *layer)
{
    layer_action action = {.layer = layer, .core = layer->kind->core};
    if (ac_elements_of(ac_first_source(layer)) > 0)
        return fold_slot(c, 0, &action);
    ac_core *core = ac_arena_take(&c->arena, sizeof *core, c->error);
    ac_part *part = core ? ac_add_part(c, &ac_node_of(c, layer)->parts) : NULL;
    if (!part)
        return AC_ERROR_OUT_OF_MEMORY;
    ac_reduce_nothing(layer, core, part);
    AC_TRY(find_op(c, 0, &action));
    if (action.op)
        (void)ac_fold_op(action.op, part); /* A first op that does not vary always folds. */
    return AC_OK;
}

static ac_status fold_view(ac_compiler *c, const ac_layer *layer)
{
    const ac_layer *source = ac_first_source(layer);
    /* A reshape leaves every map as it is. */
    const bool is_identity =
        ac_elements_of(layer) == ac_elements_of(source) && ac_index_map_is_run(&layer->picks, 1);
    if (!is_identity) {
        c->routes.count = 1;
        c->routes.at->fills = false;
        c->routes.at->place = ac_index_map_run(ac_elements_of(layer), 1);
        c->routes.at->picks = layer->picks;
    }
    AC_TRY(fold_slot(c, 0,
                     &(layer_action){.layer = layer, .routes = is_identity ? NULL : &c->routes}));
    return ac_trace_origin(c, layer, source, NULL, &layer->picks);
}

/* An elementwise layer's slots are the inputs of its op, and then any tables. */
static ac_status fold_elementwise(ac_compiler *c, const ac_layer *layer)
{
    layer_action action = {.layer = layer};
    AC_TRY(find_op(c, 0, &action));
    const size_t inputs = action.op ? (size_t)action.op->desc.input_count : 1;
    for (size_t slot = inputs; slot < layer->slot_count; slot++)
        AC_TRY(ac_make_dense(c, layer->slots[slot].source));
    unsigned tensors = 0;
    for (size_t slot = 0; slot < inputs; slot++)
        tensors |= (unsigned)(!action.op || action.op->scalar_widths[slot] == 0) << slot;
    const size_t slot = (size_t)__builtin_ctz(tensors);
    if (tensors != 1U << slot || ac_elements_of(layer->slots[slot].source) != ac_elements_of(layer))
        return ac_fold_operands(c, action.op);
    AC_TRY(fold_slot(c, slot, &action));
    const ac_index_map all = ac_index_map_run(ac_elements_of(layer), 1);
    return ac_trace_origin(c, layer, action.source, action.op, &all);
}

/* A tensor that has an origin, as sliding windows do, would take many times the origin's memory.
 * An input is read where it lies even when unfolded, and its strides decide the order in which a
 * core adds, so storing it could change bits. */
bool ac_may_be_stored(const ac_compiler *c, const ac_layer *layer)
{
    return !layer->kind->accept && !ac_node_of(c, layer)->origin;
}

ac_status ac_fold_layer(ac_compiler *c, const ac_layer *layer, bool *folded)
{
    const ac_layer_kind *kind = layer->kind;
    /* A layer that has a `plan`, or a core other than a reduction, may yet fold by its routes. */
    *folded = !kind->plan && (kind->reduce || !kind->core);
    if (layer->is_awkward[AC_SRC])
        AC_TRY(ac_make_dense(c, ac_first_source(layer)));
    if (kind->routes)
        AC_TRY(fold_routes(c, layer, folded));
    else if (kind->reduce)
        AC_TRY(fold_reduction(c, layer));
    else if (kind->op)
        AC_TRY(fold_elementwise(c, layer));
    else if (kind->view)
        AC_TRY(fold_view(c, layer));
    if (!*folded && kind->core) {
        AC_TRY(fold_slot(c, 0, &(layer_action){.layer = layer, .core = kind->core}));
        *folded = true;
    }
    return *folded && (c->unfolded || layer->is_awkward[AC_DST] || ac_is_cheaper_stored(c, layer))
               ? ac_store(c, layer)
               : AC_OK;
}
