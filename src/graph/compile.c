/* Turns a validated graph into passes. Each layer is folded into the recipe of its source, and a
 * pass is emitted only where a recipe has to become memory. */
#include "core/arithmetic.h"
#include "core/checks.h"
#include "core/error.h"
#include "core/sized.h"
#include "graph/buffers.h"
#include "graph/memory.h"
#include "graph/plan_pass.h"
#include "graph/workspace.h"

#include <arm_compute/copy.h>

/* What the compiler notes about a layer. */
typedef struct node {
    ac_recipe recipe;
    size_t readers; /* The needed layers that it feeds. */
    /* A dense output that it feeds, if any: its tensor is stored there and not in the workspace. */
    const ac_layer *home;
} node;

typedef struct compiler {
    ac_compile_options options;
    ac_plan_options plan_options;
    ac_workload_factory factory; /* Its `create` is NULL if there is none. */
    ac_compiled_graph *compiled;
    ac_pass **end;             /* Of the list of passes. */
    node *nodes;               /* By layer index. */
    ac_temporary *temporaries; /* At most one for each layer. */
    size_t temporary_count;
    ac_error *error;
} compiler;

static node *node_of(const compiler *c, const ac_layer *layer)
{
    return &c->nodes[layer->index];
}

static ac_place place_of(const ac_recipe *recipe)
{
    return (ac_place){recipe->storage, recipe->index, recipe->elements.offset};
}

static void widen(ac_port *port, const ac_index_map *map, ptrdiff_t offset)
{
    ptrdiff_t low = offset;
    ptrdiff_t high = offset + (ptrdiff_t)ac_type_size(port->info.type);
    for (int i = 0; i < map->count; i++) {
        const ptrdiff_t reach = (map->at[i].extent - 1) * map->at[i].stride;
        *(reach < 0 ? &low : &high) += reach;
    }
    const bool first = port->low == port->high;
    port->low = first ? low : ac_min(port->low, low);
    port->high = first ? high : ac_max(port->high, high);
}

/* Appends a pass that makes the tensor of `layer`, for the caller to give a plan or a workload. */
static ac_pass *add_pass(compiler *c, const ac_layer *layer, const ac_recipe *const *from,
                         size_t count, const ac_recipe *to)
{
    ac_compiled_graph *compiled = c->compiled;
    ac_pass *pass =
        ac_allocate(&compiled->allocator, sizeof *pass, count, sizeof *pass->from, c->error);
    if (!pass)
        return NULL;
    pass->input_count = count;
    pass->to = place_of(to);
    pass->label = ac_label_of(layer);
    *c->end = pass;
    c->end = &pass->next;
    compiled->pass_count++;

    for (size_t i = 0; i < count; i++) {
        pass->from[i] = place_of(from[i]);
        ac_index_map read = from[i]->elements;
        if (from[i]->storage == AC_IN_INPUT && ac_index_map_append(&read, &from[i]->averaged))
            widen(&compiled->ports[from[i]->index], &read, read.offset);
    }
    if (to->storage == AC_IN_OUTPUT)
        widen(&compiled->ports[compiled->input_count + to->index], &to->elements, 0);
    return pass;
}

/* The recipes must have been lined up. */
static ac_status add_planned_pass(compiler *c, const ac_layer *layer, const ac_recipe *from,
                                  const ac_recipe *to)
{
    const ac_recipe *inputs[AC_MAX_LAYER_INPUTS] = {from};
    size_t count = 1;
    for (ac_term_name name = 0; name < AC_TERMS; name++)
        if (from->converted.tables[name])
            inputs[count++] = &node_of(c, from->converted.tables[name])->recipe;
    ac_pass *pass = add_pass(c, layer, inputs, count, to);
    return pass ? ac_plan_pass(layer, from, to, &c->plan_options, &pass->plan, c->error)
                : AC_ERROR_OUT_OF_MEMORY;
}

static ac_tensor_info dense_info(const ac_layer *layer)
{
    ac_tensor_info info = layer->inferred;
    (void)ac_copy_infer(&layer->inferred, &info, NULL); /* Validation has checked the info. */
    return info;
}

/* Finds dense memory for the tensor of a layer. */
static ac_recipe find_room(compiler *c, const ac_layer *layer)
{
    const ac_layer *home = node_of(c, layer)->home;
    if (home)
        return node_of(c, home)->recipe;
    const ac_tensor_info info = dense_info(layer);
    c->temporaries[c->temporary_count].bytes = ac_tensor_bytes(&info);
    return ac_recipe_stored(&info, AC_IN_WORKSPACE, c->temporary_count++);
}

/* Stores the tensor of a layer densely, and has its readers start from there. */
static ac_status materialize(compiler *c, const ac_layer *layer)
{
    ac_recipe *recipe = &node_of(c, layer)->recipe;
    ac_recipe from = *recipe;
    ac_recipe to = find_room(c, layer);
    *recipe = to;
    if (to.storage == AC_NOWHERE)
        return AC_OK;
    (void)ac_line_up(&from, &to);
    return add_planned_pass(c, layer, &from, &to);
}

/* Has the tensors at the slots of a layer, from `first` on, lie densely in memory. */
static ac_status make_inputs_dense(compiler *c, const ac_layer *layer, size_t first)
{
    for (size_t slot = first; slot < layer->slot_count; slot++) {
        const ac_layer *source = layer->slots[slot].source;
        if (!ac_recipe_is_dense(&node_of(c, source)->recipe, &source->inferred))
            AC_TRY(materialize(c, source));
    }
    return AC_OK;
}

static ac_status add_workload_pass(compiler *c, const ac_layer *layer, const ac_workload *workload)
{
    AC_TRY(make_inputs_dense(c, layer, 0));
    const ac_recipe *inputs[AC_MAX_LAYER_INPUTS];
    for (size_t slot = 0; slot < layer->slot_count; slot++)
        inputs[slot] = &node_of(c, layer->slots[slot].source)->recipe;
    ac_recipe *output = &node_of(c, layer)->recipe;
    *output = find_room(c, layer);
    ac_pass *pass = add_pass(c, layer, inputs, layer->slot_count, output);
    if (!pass)
        return AC_ERROR_OUT_OF_MEMORY;
    pass->workload = *workload;
    return AC_OK;
}

static ac_status offer_to_factory(compiler *c, const ac_layer *layer, bool *taken)
{
    const ac_workload_factory *factory = &c->factory;
    ac_tensor_info inputs[AC_MAX_LAYER_INPUTS];
    for (size_t slot = 0; slot < layer->slot_count; slot++)
        inputs[slot] = dense_info(layer->slots[slot].source);
    ac_workload workload = {.size = sizeof workload};
    ac_error cause = {{0}};
    ac_status status = factory->create(factory->context, layer, &layer->desc, inputs,
                                       &layer->inferred, &workload, &cause);
    if (status != AC_OK) {
        const ac_label label = ac_label_of(layer);
        return ac_blame_callback(&label, "factory", status, &cause, c->error);
    }
    *taken = workload.run != NULL;
    if (!*taken)
        return AC_OK;
    status = add_workload_pass(c, layer, &workload);
    if (status != AC_OK && workload.destroy)
        workload.destroy(workload.context);
    return status;
}

static ac_status compile_operator(compiler *c, const ac_layer *layer)
{
    bool taken = false;
    if (c->factory.create)
        AC_TRY(offer_to_factory(c, layer, &taken));
    if (taken)
        return AC_OK;

    AC_TRY(make_inputs_dense(c, layer, 1)); /* A conversion's tables. */
    node *self = node_of(c, layer);
    const ac_recipe *input = &node_of(c, ac_first_source(layer))->recipe;
    if (!ac_fold(layer, input, &self->recipe)) {
        AC_TRY(materialize(c, ac_first_source(layer)));
        (void)ac_fold(layer, input, &self->recipe);
    }
    /* Each reader of a pending mean would compute it again. */
    if (c->options.unfolded || (self->recipe.mean && self->readers > 1))
        return materialize(c, layer);
    return AC_OK;
}

static ac_status compile_output(compiler *c, const ac_layer *layer)
{
    const ac_recipe *input = &node_of(c, ac_first_source(layer))->recipe;
    const ac_recipe *output = &node_of(c, layer)->recipe;
    const bool written = input->storage == output->storage && input->index == output->index;
    if (written || output->storage == AC_NOWHERE)
        return AC_OK;
    if (node_of(c, ac_first_source(layer))->home == layer)
        return materialize(c, ac_first_source(layer));

    /* A pass sees only the factors of the output, and could not name the axes of the caller. */
    AC_TRY(ac_blame(layer, ac_check_disjoint(&layer->inferred, c->error), c->error));
    ac_recipe from = *input;
    ac_recipe to = *output;
    if (!ac_line_up(&from, &to)) {
        AC_TRY(materialize(c, ac_first_source(layer)));
        from = *input;
        to = *output;
        (void)ac_line_up(&from, &to);
    }
    return add_planned_pass(c, layer, &from, &to);
}

static void bind_port(compiler *c, const ac_layer *layer, ac_storage storage, size_t index)
{
    const size_t first = storage == AC_IN_OUTPUT ? c->compiled->input_count : 0;
    ac_port *port = &c->compiled->ports[first + index];
    port->info = layer->inferred;
    port->alignment_mask = ac_type_size(layer->inferred.type) - 1;
    node_of(c, layer)->recipe = ac_recipe_stored(&layer->inferred, storage, index);
}

static void survey(compiler *c, const ac_graph *graph)
{
    size_t inputs = 0;
    size_t outputs = 0;
    for (size_t i = 0; i < graph->count; i++) {
        const ac_layer *layer = graph->layers[i];
        if (layer->desc.type == AC_LAYER_INPUT) {
            bind_port(c, layer, AC_IN_INPUT, inputs++);
            continue;
        }
        for (size_t slot = 0; slot < layer->slot_count; slot++)
            node_of(c, layer->slots[slot].source)->readers += layer->needed;
        if (layer->desc.type != AC_LAYER_OUTPUT)
            continue;
        bind_port(c, layer, AC_IN_OUTPUT, outputs++);
        node *source = node_of(c, ac_first_source(layer));
        if (!source->home && ac_recipe_is_dense(&node_of(c, layer)->recipe, &layer->inferred))
            source->home = layer;
    }
}

static ac_status compile_layers(compiler *c, const ac_graph *graph)
{
    survey(c, graph);
    for (const ac_layer *layer = graph->first; layer && layer->needed; layer = layer->next) {
        if (layer->desc.type == AC_LAYER_OUTPUT)
            AC_TRY(compile_output(c, layer));
        else if (layer->desc.type != AC_LAYER_INPUT)
            AC_TRY(compile_operator(c, layer));
    }
    ac_compiled_graph *compiled = c->compiled;
    const ac_pass *first = compiled->passes;
    compiled->is_one_plan = compiled->pass_count == 1 && !first->workload.run &&
                            first->input_count == 1 && first->from[0].storage == AC_IN_INPUT &&
                            first->to.storage == AC_IN_OUTPUT;
    AC_TRY(ac_reserve_sorting_room(compiled, c->error));
    return ac_assign_workspace(compiled, c->temporaries, c->temporary_count, c->error);
}

static ac_status compile_with_scratch(compiler *c, const ac_graph *graph)
{
    const ac_allocator *allocator = &graph->allocator;
    c->nodes = ac_allocate(allocator, 0, graph->count, sizeof *c->nodes, c->error);
    if (c->nodes)
        c->temporaries = ac_allocate(allocator, 0, graph->count, sizeof *c->temporaries, c->error);
    const ac_status status = c->temporaries ? compile_layers(c, graph) : AC_ERROR_OUT_OF_MEMORY;
    ac_release(allocator, c->temporaries);
    ac_release(allocator, c->nodes);
    return status;
}

static ac_status read_options(compiler *c, const ac_compile_options *given)
{
    AC_TRY(AC_READ_SIZED(given, factory, &c->options, "options", c->error));
    AC_TRY(AC_READ_SIZED(c->options.plan_options, allowed_features, &c->plan_options,
                         "options->plan_options", c->error));
    AC_TRY(AC_READ_SIZED(c->options.factory, context, &c->factory, "options->factory", c->error));
    if (c->options.factory && !c->factory.create)
        return AC_FAIL(c->error, AC_ERROR_INVALID, "options->factory->create is NULL");
    return AC_OK;
}

static size_t count_layers(const ac_graph *graph, ac_layer_type type)
{
    size_t count = 0;
    for (size_t i = 0; i < graph->count; i++)
        count += graph->layers[i]->desc.type == type;
    return count;
}

ac_status ac_graph_compile(ac_graph *graph, const ac_compile_options *options,
                           ac_compiled_graph **compiled, ac_error *error)
{
    AC_REQUIRE(compiled, error);
    compiler c = {.error = error};
    AC_TRY(read_options(&c, options));
    AC_TRY(ac_graph_validate(graph, c.options.validation, error));

    const size_t inputs = count_layers(graph, AC_LAYER_INPUT);
    const size_t outputs = count_layers(graph, AC_LAYER_OUTPUT);
    if (outputs == 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "the graph has no output layer");
    c.compiled = ac_allocate(&graph->allocator, sizeof *c.compiled, inputs + outputs,
                             sizeof(ac_port), error);
    if (!c.compiled)
        return AC_ERROR_OUT_OF_MEMORY;
    c.compiled->allocator = graph->allocator;
    c.compiled->input_count = inputs;
    c.compiled->output_count = outputs;
    c.end = &c.compiled->passes;

    const ac_status status = compile_with_scratch(&c, graph);
    if (status == AC_OK)
        *compiled = c.compiled;
    else
        ac_compiled_graph_destroy(c.compiled);
    return status;
}
