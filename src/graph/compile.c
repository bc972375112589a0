/* Turns a validated graph into passes. Each layer is folded into the recipe of its source, and a
 * pass is emitted only where a recipe has to become memory. */
#include "core/arithmetic.h"
#include "core/checks.h"
#include "core/error.h"
#include "core/sized.h"
#include "graph/buffers.h"
#include "graph/fold.h"
#include "graph/memory.h"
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
static ac_pass *add_pass(compiler *c, const ac_layer *layer, const ac_recipe *from,
                         const ac_recipe *to)
{
    ac_compiled_graph *compiled = c->compiled;
    ac_pass *pass = ac_allocate(&compiled->allocator, sizeof *pass, 0, 0, c->error);
    if (!pass)
        return NULL;
    pass->from = place_of(from);
    pass->to = place_of(to);
    pass->label = ac_label_of(layer);
    *c->end = pass;
    c->end = &pass->next;
    compiled->pass_count++;

    ac_index_map read = from->elements;
    if (from->storage == AC_IN_INPUT && ac_index_map_append(&read, &from->averaged))
        widen(&compiled->ports[from->index], &read, read.offset);
    if (to->storage == AC_IN_OUTPUT)
        widen(&compiled->ports[compiled->input_count + to->index], &to->elements, 0);
    return pass;
}

/* Whether one pass can go between two recipes. If so, their elements now have the same extents. */
static bool line_up(ac_recipe *from, ac_recipe *to)
{
    return ac_index_map_match(&from->elements, &to->elements) &&
           from->elements.count + from->averaged.count <= AC_MAX_RANK;
}

static ac_status plan_pass(const compiler *c, const ac_layer *layer, const ac_recipe *from,
                           const ac_recipe *to, ac_plan *plan)
{
    const ac_plan_options *options = &c->plan_options;
    const ac_layer *first = from->mean ? from->mean->source : layer;
    ac_tensor_info input = ac_index_map_info(&from->elements, &first->inferred);
    const ac_tensor_info output = ac_index_map_info(&to->elements, &layer->inferred);
    if (!from->mean)
        return ac_blame(layer, ac_copy_plan(&input, &output, options, plan, c->error), c->error);

    ac_mean_desc desc = {.empty_means_none = true};
    for (int i = 0; i < from->averaged.count; i++) {
        const int axis = input.shape.rank++;
        input.shape.extents[axis] = from->averaged.at[i].extent;
        input.strides[axis] = from->averaged.at[i].stride;
        desc.axes.at[desc.axes.count++] = axis;
    }
    const ac_status status = ac_mean_plan(&input, &output, &desc, options, plan, c->error);
    return ac_blame(from->mean, status, c->error);
}

/* The recipes must have been lined up. */
static ac_status add_planned_pass(compiler *c, const ac_layer *layer, const ac_recipe *from,
                                  const ac_recipe *to)
{
    ac_pass *pass = add_pass(c, layer, from, to);
    return pass ? plan_pass(c, layer, from, to, &pass->plan) : AC_ERROR_OUT_OF_MEMORY;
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
    (void)line_up(&from, &to); /* Dense memory takes any split. */
    return add_planned_pass(c, layer, &from, &to);
}

static ac_status add_workload_pass(compiler *c, const ac_layer *layer, const ac_workload *workload)
{
    const ac_recipe *input = &node_of(c, layer->source)->recipe;
    if (!ac_recipe_is_dense(input, &layer->source->inferred))
        AC_TRY(materialize(c, layer->source));
    ac_recipe *output = &node_of(c, layer)->recipe;
    *output = find_room(c, layer);
    ac_pass *pass = add_pass(c, layer, input, output);
    if (!pass)
        return AC_ERROR_OUT_OF_MEMORY;
    pass->workload = *workload;
    return AC_OK;
}

static ac_status offer_to_factory(compiler *c, const ac_layer *layer, bool *taken)
{
    const ac_workload_factory *factory = &c->factory;
    const ac_tensor_info input = dense_info(layer->source);
    ac_workload workload = {.size = sizeof workload};
    ac_error cause = {{0}};
    ac_status status = factory->create(factory->context, layer, &layer->desc, &input,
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

    node *self = node_of(c, layer);
    const ac_recipe *input = &node_of(c, layer->source)->recipe;
    if (!ac_fold(layer, input, &self->recipe)) {
        AC_TRY(materialize(c, layer->source));
        (void)ac_fold(layer, input, &self->recipe);
    }
    /* Each reader of a pending mean would compute it again. */
    if (c->options.unfolded || (self->recipe.mean && self->readers > 1))
        return materialize(c, layer);
    return AC_OK;
}

static ac_status compile_output(compiler *c, const ac_layer *layer)
{
    const ac_recipe *input = &node_of(c, layer->source)->recipe;
    const ac_recipe *output = &node_of(c, layer)->recipe;
    const bool written = input->storage == output->storage && input->index == output->index;
    if (written || output->storage == AC_NOWHERE)
        return AC_OK;
    if (node_of(c, layer->source)->home == layer)
        return materialize(c, layer->source);

    /* A pass sees only the factors of the output, and could not name the axes of the caller. */
    AC_TRY(ac_blame(layer, ac_check_disjoint(&layer->inferred, c->error), c->error));
    ac_recipe from = *input;
    ac_recipe to = *output;
    if (!line_up(&from, &to)) {
        AC_TRY(materialize(c, layer->source));
        from = *input;
        to = *output;
        (void)line_up(&from, &to);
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
        if (!layer->source) {
            bind_port(c, layer, AC_IN_INPUT, inputs++);
            continue;
        }
        node *source = node_of(c, layer->source);
        source->readers += layer->needed;
        if (layer->desc.type != AC_LAYER_OUTPUT)
            continue;
        bind_port(c, layer, AC_IN_OUTPUT, outputs++);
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
        else if (layer->source)
            AC_TRY(compile_operator(c, layer));
    }
    ac_compiled_graph *compiled = c->compiled;
    const ac_pass *first = compiled->passes;
    compiled->is_one_plan = compiled->pass_count == 1 && !first->workload.run &&
                            first->from.storage == AC_IN_INPUT && first->to.storage == AC_IN_OUTPUT;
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
