/* The life of a compiled graph: its first compile, those for other shapes, and its end. */
#include "core/checks.h"
#include "core/error.h"
#include "core/sized.h"
#include "graph/buffers.h"
#include "graph/compiler.h"
#include "graph/memory.h"
#include "graph/own_workspace.h"

static ac_status check_options(const ac_compile_options *options, uint32_t *features,
                               ac_error *error)
{
    AC_TRY(AC_CHECK_SIZE(options, "options", error));
    if (options->plan_options)
        AC_TRY(AC_CHECK_SIZE(options->plan_options, "options->plan_options", error));
    if (options->factory) {
        AC_TRY(AC_CHECK_SIZE(options->factory, "options->factory", error));
        if (!options->factory->create)
            return AC_FAIL(error, AC_ERROR_INVALID, "options->factory->create is NULL");
    }
    return ac_allowed_features(options->plan_options, features, error);
}

static size_t count_layers(const ac_graph *graph, ac_layer_type type)
{
    size_t count = 0;
    for (size_t i = 0; i < graph->count; i++)
        count += graph->layers[i]->desc.type == type;
    return count;
}

/* Gives each input, constant and output its port. */
static void bind_ports(ac_compiled_graph *compiled, const ac_graph *graph)
{
    size_t inputs = 0;
    size_t constants = compiled->input_count;
    size_t outputs = 0;
    for (size_t i = 0; i < graph->count; i++) {
        ac_layer *layer = graph->layers[i];
        const ac_layer_type type = layer->desc.type;
        if (type != AC_LAYER_INPUT && type != AC_LAYER_CONSTANT && type != AC_LAYER_OUTPUT)
            continue;
        layer->port = type == AC_LAYER_INPUT    ? inputs++
                      : type == AC_LAYER_OUTPUT ? outputs++
                                                : constants++;
        ac_port *port =
            &compiled->ports[layer->port + (type == AC_LAYER_OUTPUT ? compiled->read_count : 0)];
        port->layer = layer;
        port->constant = type == AC_LAYER_CONSTANT ? layer->desc.constant.data : NULL;
    }
}

/* Makes the passes. The ports take their new infos only on success, so a failed reshape can go back
 * to the infos that they hold. */
static ac_status compile(ac_compiler *c, ac_error *error)
{
    ac_compiled_graph *compiled = c->compiled;
    ac_status status = ac_compile_passes(c, error);
    if (status == AC_OK)
        status = ac_reserve_own_workspace(compiled, error);
    ac_commit_workloads(c, status == AC_OK);
    for (size_t i = 0; status == AC_OK && i < compiled->read_count + compiled->output_count; i++) {
        ac_port *port = &compiled->ports[i];
        port->info = port->layer->inferred;
        port->alignment_mask = ac_type_size(port->info.type) - 1;
    }
    return status;
}

static void destroy_compiler(ac_compiled_graph *compiled)
{
    ac_compiler *c = compiled->compiler;
    if (!c)
        return;
    ac_arena_release(&c->arena);
    ac_release(&compiled->allocator, c->copy.layers);
    ac_release(&compiled->allocator, c);
    compiled->compiler = NULL;
}

static ac_status compile_first(ac_compiled_graph *compiled, ac_graph *graph,
                               const ac_compile_options *options, uint32_t features,
                               ac_error *error)
{
    ac_compiler *c = ac_allocate(&graph->allocator, sizeof *c, 0, 0, error);
    if (!c)
        return AC_ERROR_OUT_OF_MEMORY;
    compiled->compiler = c;
    compiled->arena = c->arena = (ac_arena){.allocator = &compiled->allocator};
    c->graph = graph;
    c->copy.layers = NULL;
    c->unfolded = options->unfolded;
    c->validation = options->validation;
    c->plan_options = (ac_plan_options){.allowed_features = features};
    c->factory = options->factory ? *options->factory : (ac_workload_factory){0};
    c->compiled = compiled;
    AC_TRY(ac_reserve_sorting_room(compiled, error));
    bind_ports(compiled, graph);
    AC_TRY(compile(c, error));
    if (!options->reshapable) {
        destroy_compiler(compiled);
        return AC_OK;
    }
    /* A smaller shape may fold less. This leaves room for a further pass for each layer. */
    if (!ac_arena_take(&compiled->arena, graph->count * 2 * sizeof(ac_plan), error) ||
        !ac_arena_take(&c->arena, graph->count * 2 * sizeof(ac_part), error))
        return AC_ERROR_OUT_OF_MEMORY;
    AC_TRY(ac_copy_graph(graph, &c->copy, error));
    c->graph = &c->copy;
    bind_ports(compiled, &c->copy);
    return AC_OK;
}

ac_status ac_graph_compile(ac_graph *graph, const ac_compile_options *options,
                           ac_compiled_graph **compiled, ac_error *error)
{
    static const ac_compile_options defaults;
    options = options ? options : &defaults;
    AC_REQUIRE(compiled, error);
    uint32_t features;
    AC_TRY(check_options(options, &features, error));
    AC_TRY(ac_graph_validate(graph, options->validation, error));

    const size_t inputs = count_layers(graph, AC_LAYER_INPUT);
    const size_t read = inputs + count_layers(graph, AC_LAYER_CONSTANT);
    const size_t outputs = count_layers(graph, AC_LAYER_OUTPUT);
    if (outputs == 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "the graph has no output layer");
    ac_compiled_graph *made =
        ac_allocate(&graph->allocator, sizeof *made, read + outputs, sizeof(ac_port), error);
    if (!made)
        return AC_ERROR_OUT_OF_MEMORY;
    *made = (ac_compiled_graph){.allocator = graph->allocator,
                                .owns_workspace = options->owns_workspace,
                                .input_count = inputs,
                                .read_count = read,
                                .output_count = outputs};
    const ac_status status = compile_first(made, graph, options, features, error);
    if (status == AC_OK)
        *compiled = made;
    else
        ac_compiled_graph_destroy(made);
    return status;
}

ac_status ac_compiled_graph_reshape(ac_compiled_graph *compiled, const ac_tensor_info *input_infos,
                                    size_t input_count, ac_error *error)
{
    AC_REQUIRE(compiled, error);
    if (!compiled->compiler)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "the graph was compiled without options->reshapable");
    if (input_count != compiled->input_count)
        return AC_FAIL(error, AC_ERROR_INVALID, "input_count is %zu, but the graph has %zu inputs",
                       input_count, compiled->input_count);
    if (input_count > 0)
        AC_REQUIRE(input_infos, error);
    ac_compiler *c = compiled->compiler;
    ac_status status = AC_OK;
    for (size_t i = 0; i < input_count && status == AC_OK; i++) {
        ac_layer *input = compiled->ports[i].layer;
        status = ac_blame(input, ac_check_info(&input_infos[i], "its info", error), error);
        input->declared = input_infos[i];
    }
    if (status == AC_OK)
        status = ac_infer_layers(c->graph, c->validation, true, error);
    const bool drops_passes = status == AC_OK;
    if (drops_passes)
        status = compile(c, error);
    if (status == AC_OK)
        return AC_OK;

    /* This has all been done before, in the memory that the arena still has, so it cannot fail. */
    for (size_t i = 0; i < input_count; i++)
        compiled->ports[i].layer->declared = compiled->ports[i].info;
    (void)ac_infer_layers(c->graph, c->validation, false, NULL);
    if (drops_passes)
        (void)compile(c, NULL);
    return status;
}

void ac_compiled_graph_destroy(ac_compiled_graph *compiled)
{
    if (!compiled)
        return;
    destroy_compiler(compiled);
    ac_destroy_workloads(compiled);
    ac_arena_release(&compiled->arena);
    ac_release(&compiled->allocator, compiled->sorting_room);
    ac_release(&compiled->allocator, compiled->own_workspace);
    ac_release(&compiled->allocator, compiled);
}
