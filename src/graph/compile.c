/* Turns a validated graph into passes. Each layer is folded into the parts of its inputs, and
 * passes are added only where parts have to become memory. */
#include "core/checks.h"
#include "core/error.h"
#include "core/sized.h"
#include "graph/buffers.h"
#include "graph/compiler.h"
#include "graph/memory.h"
#include "operators/resize.h"

#include <arm_compute/copy.h>

static ac_status ask_factory(const ac_compiler *c, const ac_layer *layer, ac_tensor_info *inputs,
                             ac_workload *workload)
{
    for (size_t slot = 0; slot < layer->slot_count; slot++)
        AC_TRY(ac_copy_infer(&layer->slots[slot].source->inferred, &inputs[slot], c->error));
    ac_error cause = {{0}};
    const ac_status status = c->factory.create(c->factory.context, layer, &layer->desc, inputs,
                                               &layer->inferred, workload, &cause);
    if (status == AC_OK)
        return AC_OK;
    const ac_label label = ac_label_of(layer);
    return ac_blame_callback(&label, "factory", status, &cause, c->error);
}

static ac_status add_workload_pass(ac_compiler *c, const ac_layer *layer,
                                   const ac_workload *workload)
{
    for (size_t slot = 0; slot < layer->slot_count; slot++)
        AC_TRY(ac_make_dense(c, layer->slots[slot].source));
    ac_pass *pass = ac_add_own_pass(c, layer);
    if (!pass)
        return AC_ERROR_OUT_OF_MEMORY;
    pass->workload = *workload;
    return AC_OK;
}

static ac_status offer_to_factory(ac_compiler *c, const ac_layer *layer, bool *taken)
{
    const ac_allocator *allocator = &c->compiled->allocator;
    ac_tensor_info *inputs =
        ac_allocate(allocator, 0, layer->slot_count + 1, sizeof *inputs, c->error);
    if (!inputs)
        return AC_ERROR_OUT_OF_MEMORY;
    ac_workload workload = {.size = sizeof workload};
    ac_status status = ask_factory(c, layer, inputs, &workload);
    ac_release(allocator, inputs);
    *taken = status == AC_OK && workload.run;
    if (!*taken)
        return status;
    status = add_workload_pass(c, layer, &workload);
    if (status != AC_OK && workload.destroy)
        workload.destroy(workload.context);
    return status;
}

/* Describes a layer's tensor where it lies, after storing it if it is no plain view. */
static ac_status view_of(ac_compiler *c, const ac_layer *layer, ac_tensor_info *view)
{
    const ac_node *node = ac_node_of(c, layer);
    *view = layer->inferred;
    AC_TRY(ac_store_origin(c, layer));
    if (ac_lies_in_memory(node) &&
        ac_index_map_strides(&node->only.recipe.elements, &view->shape, view->strides))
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
    ac_pass *pass = ac_add_own_pass(c, layer);
    if (!pass)
        return AC_ERROR_OUT_OF_MEMORY;
    return ac_blame(
        layer, layer->kind->plan(layer, inputs, &c->plan_options, &pass->plan, c->error), c->error);
}

/* Makes the layer's tensor one part, which is resized from a view of memory. */
static ac_status defer_resize(ac_compiler *c, const ac_layer *layer)
{
    const ac_layer *source = ac_first_source(layer);
    ac_pending_resize *resize = &c->resizes[c->resize_count++];
    resize->layer = layer;
    AC_TRY(view_of(c, source, &resize->input.info));
    const ac_recipe *input = &ac_node_of(c, source)->only.recipe;
    resize->input.offset = input->elements.offset;
    const ac_index_map all = ac_index_map_run(ac_elements_of(layer), 1);
    ac_node *node = ac_node_of(c, layer);
    node->count = 1;
    node->only = (ac_part){{.stored = input->stored, .elements = all, .resize = resize}, all};
    return ac_resolve_resampling(&source->inferred.shape, &layer->desc.resize, &resize->resampling,
                                 &(ac_shape){0}, c->error);
}

static bool has_costly_part(const ac_node *node)
{
    for (size_t i = 0; i < node->count; i++)
        if (ac_is_costly(&ac_parts_of(node)[i].recipe))
            return true;
    return false;
}

static ac_status compile_operator(ac_compiler *c, const ac_layer *layer)
{
    bool done = false;
    if (c->factory.create)
        AC_TRY(offer_to_factory(c, layer, &done));
    if (!done && layer->desc.type == AC_LAYER_CUSTOM)
        return AC_FAIL(c->error, AC_ERROR_UNSUPPORTED, "%s: no workload factory has taken it",
                       ac_label_of(layer).text);
    if (done || ac_elements_of(layer) == 0)
        return AC_OK;
    AC_TRY(ac_fold_layer(c, layer, &done));
    if (!done && layer->desc.type != AC_LAYER_RESIZE)
        return add_planned_pass(c, layer);
    if (!done)
        AC_TRY(defer_resize(c, layer));
    /* Each reader of a pending reduction or resize would compute it again. */
    const ac_node *node = ac_node_of(c, layer);
    return c->options.unfolded || (node->readers > 1 && has_costly_part(node)) ? ac_store(c, layer)
                                                                               : AC_OK;
}

static ac_status compile_output(ac_compiler *c, const ac_layer *layer)
{
    if (ac_elements_of(layer) == 0)
        return AC_OK;
    /* A pass sees only the factors of the output, and could not name the axes of the caller. */
    AC_TRY(ac_blame(layer, ac_check_disjoint(&layer->inferred, c->error), c->error));
    const ac_layer *source = ac_first_source(layer);
    const ac_node *input = ac_node_of(c, source);
    const ac_part *memory = &ac_node_of(c, layer)->only;
    if (!ac_can_write(ac_parts_of(input), input->count, memory))
        AC_TRY(ac_store(c, source));
    /* A dense output is as good as any room, so other readers can start from there. */
    const bool settles = ac_index_map_is_run(&memory->recipe.elements,
                                             (ptrdiff_t)ac_type_size(layer->inferred.type)) &&
                         !source->kind->accept && input->only.recipe.stored.storage != AC_IN_OUTPUT;
    AC_TRY(ac_write_parts(c, settles ? source : layer, ac_parts_of(input), input->count, memory));
    if (settles)
        ac_settle(c, source, memory);
    return AC_OK;
}

static void bind_port(ac_compiler *c, const ac_layer *layer, ac_storage storage, size_t index)
{
    ac_port *port =
        &c->compiled->ports[(storage == AC_IN_OUTPUT ? c->compiled->read_count : 0) + index];
    port->info = layer->inferred;
    port->alignment_mask = ac_type_size(layer->inferred.type) - 1;
    if (layer->desc.type == AC_LAYER_CONSTANT)
        port->constant = layer->desc.constant.data;
    if (ac_elements_of(layer) == 0)
        return;
    ac_node *node = ac_node_of(c, layer);
    node->count = 1;
    node->only = ac_stored_part(&layer->inferred, (ac_address){.storage = storage, .index = index});
    if (storage == AC_IN_OUTPUT) {
        port->low = ac_index_map_bounds(&node->only.recipe.elements).low;
        port->high = port->low + (ptrdiff_t)ac_tensor_bytes(&layer->inferred);
    }
}

static void survey(ac_compiler *c, const ac_graph *graph)
{
    size_t inputs = 0;
    size_t constants = c->compiled->input_count;
    size_t outputs = 0;
    for (size_t i = 0; i < graph->count; i++) {
        const ac_layer *layer = graph->layers[i];
        for (size_t slot = 0; slot < layer->slot_count; slot++)
            ac_node_of(c, layer->slots[slot].source)->readers += layer->needed;
        if (layer->desc.type == AC_LAYER_INPUT)
            bind_port(c, layer, AC_IN_INPUT, inputs++);
        else if (layer->desc.type == AC_LAYER_CONSTANT)
            bind_port(c, layer, AC_IN_INPUT, constants++);
        else if (layer->desc.type == AC_LAYER_OUTPUT)
            bind_port(c, layer, AC_IN_OUTPUT, outputs++);
    }
}

static void forget_parts(const ac_compiler *c, ac_node *node)
{
    ac_release(&c->compiled->allocator, node->several);
    node->several = NULL;
}

static ac_status compile_layer(ac_compiler *c, const ac_layer *layer)
{
    if (layer->desc.type == AC_LAYER_OUTPUT)
        AC_TRY(compile_output(c, layer));
    else if (layer->desc.type != AC_LAYER_INPUT && layer->desc.type != AC_LAYER_CONSTANT)
        AC_TRY(compile_operator(c, layer));
    for (size_t slot = 0; slot < layer->slot_count; slot++) {
        ac_node *source = ac_node_of(c, layer->slots[slot].source);
        if (--source->readers == 0)
            forget_parts(c, source);
    }
    return AC_OK;
}

static bool is_one_plan(const ac_compiled_graph *compiled)
{
    const ac_pass *pass = compiled->passes;
    return compiled->pass_count == 1 && !pass->workload.run && pass->input_count == 1 &&
           pass->from[0].storage == AC_IN_INPUT && pass->from[0].index < compiled->input_count &&
           pass->to.storage == AC_IN_OUTPUT;
}

static ac_status compile_layers(ac_compiler *c, const ac_graph *graph)
{
    survey(c, graph);
    for (const ac_layer *layer = graph->first; layer && layer->needed; layer = layer->next)
        AC_TRY(compile_layer(c, layer));
    AC_TRY(ac_assign_workspace(c->compiled, &c->temporaries, c->error));
    c->compiled->is_one_plan = is_one_plan(c->compiled);
    return ac_reserve_sorting_room(c->compiled, c->error);
}

static size_t count_layers(const ac_graph *graph, ac_layer_type type)
{
    size_t count = 0;
    for (size_t i = 0; i < graph->count; i++)
        count += graph->layers[i]->desc.type == type;
    return count;
}

static ac_status compile_with_scratch(ac_compiler *c, const ac_graph *graph)
{
    const ac_allocator *allocator = &graph->allocator;
    const size_t temporaries = graph->count + count_layers(graph, AC_LAYER_CONVERT);
    c->nodes = ac_allocate(allocator, 0, graph->count, sizeof *c->nodes, c->error);
    if (c->nodes)
        c->temporaries.at = ac_allocate(allocator, 0, temporaries, sizeof(ac_temporary), c->error);
    if (c->temporaries.at)
        c->resizes = ac_allocate(allocator, 0, count_layers(graph, AC_LAYER_RESIZE) + 1,
                                 sizeof *c->resizes, c->error);
    if (c->resizes)
        c->draft = ac_allocate(allocator, sizeof *c->draft, 0, 0, c->error);
    const ac_status status = c->draft ? compile_layers(c, graph) : AC_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; c->nodes && i < graph->count; i++) {
        forget_parts(c, &c->nodes[i]);
        ac_release(allocator, c->nodes[i].origin);
    }
    ac_release(allocator, c->draft);
    ac_release(allocator, c->resizes);
    ac_release(allocator, c->temporaries.at);
    ac_release(allocator, c->nodes);
    return status;
}

static ac_status read_options(ac_compiler *c, const ac_compile_options *given)
{
    if (!given)
        return AC_OK;
    AC_TRY(AC_CHECK_SIZE(given, "options", c->error));
    c->options = *given;
    if (given->plan_options) {
        AC_TRY(AC_CHECK_SIZE(given->plan_options, "options->plan_options", c->error));
        c->plan_options = *given->plan_options;
    }
    if (given->factory) {
        AC_TRY(AC_CHECK_SIZE(given->factory, "options->factory", c->error));
        if (!given->factory->create)
            return AC_FAIL(c->error, AC_ERROR_INVALID, "options->factory->create is NULL");
        c->factory = *given->factory;
    }
    return AC_OK;
}

ac_status ac_graph_compile(ac_graph *graph, const ac_compile_options *options,
                           ac_compiled_graph **compiled, ac_error *error)
{
    AC_REQUIRE(compiled, error);
    ac_compiler c = {.error = error};
    AC_TRY(read_options(&c, options));
    AC_TRY(ac_graph_validate(graph, c.options.validation, error));

    const size_t inputs = count_layers(graph, AC_LAYER_INPUT);
    const size_t read = inputs + count_layers(graph, AC_LAYER_CONSTANT);
    const size_t outputs = count_layers(graph, AC_LAYER_OUTPUT);
    if (outputs == 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "the graph has no output layer");
    c.compiled =
        ac_allocate(&graph->allocator, sizeof *c.compiled, read + outputs, sizeof(ac_port), error);
    if (!c.compiled)
        return AC_ERROR_OUT_OF_MEMORY;
    c.compiled->allocator = graph->allocator;
    c.compiled->input_count = inputs;
    c.compiled->read_count = read;
    c.compiled->output_count = outputs;
    c.end = &c.compiled->passes;

    const ac_status status = compile_with_scratch(&c, graph);
    if (status == AC_OK)
        *compiled = c.compiled;
    else
        ac_compiled_graph_destroy(c.compiled);
    return status;
}
