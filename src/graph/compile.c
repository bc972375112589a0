/* Turns a validated graph into passes. Each layer is folded into the parts of its inputs, and
 * passes are added only where parts have to become memory. */
#include "core/checks.h"
#include "core/error.h"
#include "core/type_traits.h"
#include "graph/compiler.h"

#include <arm_compute/copy.h>

#include <string.h>

/* Describes a layer's tensor where it lies, after storing it if it is no plain view. */
static ac_status view_of(ac_compiler *c, const ac_layer *layer, ac_tensor_info *view)
{
    *view = layer->inferred;
    AC_TRY(ac_store_origin(c, layer));
    const ac_source *memory = ac_view_of_memory(ac_node_of(c, layer));
    if (memory && ac_index_map_strides(&memory->elements, &view->shape, view->strides))
        return AC_OK;
    AC_TRY(ac_store(c, layer));
    return ac_copy_infer(&layer->inferred, view, c->error);
}

static ac_status add_planned_pass(ac_compiler *c, const ac_layer *layer)
{
    enum { MOST_INPUTS = 2 }; /* A gather's. */
    ac_tensor_info inputs[MOST_INPUTS];
    for (size_t slot = 0; slot < layer->slot_count; slot++)
        AC_TRY(view_of(c, layer->slots[slot].source, &inputs[slot]));
    ac_pass *pass = ac_add_own_pass(c, layer, true);
    if (!pass)
        return AC_ERROR_OUT_OF_MEMORY;
    return ac_blame(layer, layer->kind->plan(layer, inputs, &c->plan_options, pass->plan, c->error),
                    c->error);
}

/* Makes a layer's tensor one part: all that its core makes of the views at its slots. */
static ac_status fold_core_of_views(ac_compiler *c, const ac_layer *layer)
{
    for (size_t slot = 0; slot < layer->slot_count; slot++)
        AC_TRY(view_of(c, layer->slots[slot].source, &(ac_tensor_info){0}));
    ac_core *core = ac_arena_take(&c->arena, sizeof *core, c->error);
    ac_part *part = core ? ac_add_part(c, &ac_node_of(c, layer)->parts) : NULL;
    if (!part)
        return AC_ERROR_OUT_OF_MEMORY;
    for (size_t slot = 0; slot < layer->slot_count; slot++)
        core->views[slot] = *ac_view_of_memory(ac_node_of(c, layer->slots[slot].source));
    ac_set_stored(&part->recipe, core->views->stored, core->views->type, &core->views->elements);
    part->place = ac_index_map_run(ac_elements_of(layer), 1);
    ac_begin_core(core, layer->kind->core_of_views, layer, part);
    return AC_OK;
}

static ac_status compile_operator(ac_compiler *c, const ac_layer *layer)
{
    bool done = false;
    if (c->factory.create)
        AC_TRY(ac_offer_layer(c, layer, &done));
    if (!done && layer->desc.type == AC_LAYER_CUSTOM)
        return ac_add_custom_pass(c, layer);
    if (done || ac_elements_of(layer) == 0)
        return AC_OK;
    if (layer->kind->core_of_views)
        AC_TRY(fold_core_of_views(c, layer));
    AC_TRY(ac_fold_layer(c, layer, &done));
    return done ? AC_OK : add_planned_pass(c, layer);
}

static ac_status compile_output(ac_compiler *c, const ac_layer *layer)
{
    if (ac_elements_of(layer) == 0)
        return AC_OK;
    const ptrdiff_t width = ac_width_of(layer->inferred.type);
    const ac_memory memory = {{AC_IN_OUTPUT, .index = layer->port},
                              ac_index_map_of(&layer->inferred, AC_ALL_AXES)};
    const bool is_dense = ac_index_map_is_run(&memory.elements, width);
    /* A pass sees only the factors of the output, and could not name the axes of the caller. */
    if (!is_dense)
        AC_TRY(ac_blame(layer, ac_check_disjoint(&layer->inferred, c->error), c->error));
    const ac_bounds bounds = ac_index_map_bounds(&memory.elements);
    ac_port *port = &c->compiled->ports[c->compiled->read_count + layer->port];
    port->low = bounds.low;
    port->high = bounds.high + width;

    const ac_layer *source = ac_first_source(layer);
    const ac_node *input = ac_node_of(c, source);
    if (!ac_can_write(input->parts.first, &memory))
        AC_TRY(ac_store(c, source));
    /* A dense output is as good as any room, so other readers can start from there. */
    const ac_source *view = ac_view_of_memory(input);
    const bool settles =
        is_dense && !source->kind->accept && !(view && view->stored.storage == AC_IN_OUTPUT);
    AC_TRY(ac_write_parts(c, settles ? source : layer, input->parts.first, &memory));
    return settles && input->readers > 1 ? ac_settle(c, source, &memory) : AC_OK;
}

static ac_status compile_layer(ac_compiler *c, const ac_layer *layer)
{
    if (layer->desc.type == AC_LAYER_OUTPUT) {
        AC_TRY(compile_output(c, layer));
    } else if (layer->desc.type == AC_LAYER_SCALAR) {
        AC_TRY(ac_settle(c, layer, &(ac_memory){.stored = {AC_IN_ADDRESS, .value = layer->value}}));
    } else if (layer->desc.type != AC_LAYER_INPUT && layer->desc.type != AC_LAYER_CONSTANT) {
        AC_TRY(compile_operator(c, layer));
    } else if (ac_elements_of(layer) > 0) {
        const ac_memory memory = {{AC_IN_INPUT, .index = layer->port},
                                  ac_index_map_of(&layer->inferred, AC_ALL_AXES)};
        AC_TRY(ac_settle(c, layer, &memory));
    }
    /* A conversion's tables keep their parts, for whichever later pass runs its op. */
    const size_t finished_slots = layer->desc.type == AC_LAYER_CONVERT ? 1 : layer->slot_count;
    for (size_t slot = 0; slot < finished_slots; slot++) {
        ac_node *source = ac_node_of(c, layer->slots[slot].source);
        if (--source->readers == 0)
            ac_drop_parts(c, &source->parts);
    }
    return AC_OK;
}

/* Notes what a run can do in a simpler way, or ahead of its passes. */
static void survey_passes(ac_compiled_graph *compiled)
{
    compiled->checks_ahead = false;
    for (ac_pass *pass = compiled->passes; pass; pass = pass->next) {
        pass->is_checked_ahead = pass->plan && ((const ac_plan_head *)pass->plan)->check_values;
        for (size_t i = pass->first_table; i < pass->input_count; i++)
            pass->is_checked_ahead &= pass->from[i].storage == AC_IN_INPUT;
        compiled->checks_ahead |= pass->is_checked_ahead;
    }
    const ac_pass *pass = compiled->passes;
    compiled->is_one_plan = pass && !pass->next && pass->plan && pass->input_count == 1 &&
                            pass->from[0].storage == AC_IN_INPUT &&
                            pass->from[0].index < compiled->input_count &&
                            pass->to.storage == AC_IN_OUTPUT;
}

static ac_status begin(ac_compiler *c, ac_error *error)
{
    ac_compiled_graph *compiled = c->compiled;
    const size_t layers = c->graph->count;
    ac_arena_reset(&c->arena);
    ac_arena_reset(&compiled->arena);
    c->error = error;
    c->end = &compiled->passes;
    c->spare_parts = NULL;
    c->has_awkward_core = false;
    c->nodes =
        ac_arena_take(&c->arena, layers * (sizeof(ac_node) + 2 * sizeof(ac_temporary)), error);
    if (!c->nodes)
        return AC_ERROR_OUT_OF_MEMORY;
    memset(c->nodes, 0, layers * sizeof(ac_node));
    c->temporaries = (ac_temporaries){.at = (ac_temporary *)(void *)(c->nodes + layers)};
    compiled->passes = NULL;
    compiled->pass_count = compiled->workspace_size = 0;
    for (size_t i = 0; i < compiled->read_count + compiled->output_count; i++)
        compiled->ports[i].low = compiled->ports[i].high = 0;
    return c->factory.create ? ac_begin_offers(c) : AC_OK;
}

static ac_status fold_layers(ac_compiler *c, ac_error *error)
{
    AC_TRY(begin(c, error));
    ac_count_readers(c);
    for (const ac_layer *layer = c->graph->first; layer && layer->needed; layer = layer->next)
        AC_TRY(compile_layer(c, layer));
    return AC_OK;
}

/* Only the plan of a pass shows whether folding has paid. A side of a core on which it has not is
 * *awkward*, and the next try stores the tensor on that side. */
ac_status ac_compile_passes(ac_compiler *c, ac_error *error)
{
    for (ac_layer *layer = c->graph->first; layer; layer = layer->next)
        layer->is_awkward[AC_SRC] = layer->is_awkward[AC_DST] = false;
    c->has_awkward_core = true;
    for (c->tries = 0; c->has_awkward_core && c->tries <= AC_SIDES; c->tries++)
        AC_TRY(fold_layers(c, error));
    AC_TRY(ac_assign_workspace(c->compiled, &c->temporaries, error));
    survey_passes(c->compiled);
    return AC_OK;
}
