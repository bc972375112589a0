#include "graph/builder.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define succeed(call)                                                                              \
    do {                                                                                           \
        ac_error error;                                                                            \
        if ((call) != AC_OK)                                                                       \
            fail_msg("%s", error.message);                                                         \
    } while (0)

ac_layer_desc slice(int axis, int64_t begin, int64_t end, int64_t step)
{
    const uint32_t whole = (1U << axis) - 1;
    ac_strided_slice_desc desc = {.count = axis + 1, .begin_mask = whole, .end_mask = whole};
    for (int i = 0; i < axis; i++)
        desc.strides[i] = 1;
    desc.begin[axis] = begin;
    desc.end[axis] = end;
    desc.strides[axis] = step;
    return (ac_layer_desc){AC_LAYER_STRIDED_SLICE, .strided_slice = desc};
}

int create_graph(void **state)
{
    ac_graph *graph = NULL;
    succeed(ac_graph_create(NULL, &graph, &error));
    *state = graph;
    return 0;
}

int destroy_graph(void **state)
{
    ac_graph_destroy(*state);
    return 0;
}

ac_layer *add(ac_graph *graph, ac_layer *source, ac_layer_desc desc, const char *name)
{
    ac_layer *layer = NULL;
    succeed(ac_graph_add_layer(graph, &desc, name, &layer, &error));
    if (source)
        succeed(ac_layer_connect(source, layer, 0, &error));
    return layer;
}

ac_layer *add_join(ac_graph *graph, ac_layer *const *sources, ac_layer_desc desc, const char *name)
{
    ac_layer *layer = add(graph, NULL, desc, name);
    for (size_t slot = 0; sources[slot]; slot++)
        succeed(ac_layer_connect(sources[slot], layer, slot, &error));
    return layer;
}

ac_layer *add_input(ac_graph *graph, ac_tensor_info info)
{
    ac_layer *input = add(graph, NULL, INPUT, "x");
    declare(input, info);
    return input;
}

ac_layer *add_chain(ac_graph *graph, ac_layer *source, const ac_layer_desc *steps, size_t count)
{
    for (size_t i = 0; i < count; i++)
        source = add(graph, source, steps[i], NULL);
    return source;
}

void declare(ac_layer *layer, ac_tensor_info info)
{
    succeed(ac_layer_declare(layer, &info, &error));
}

ac_compiled_graph *compile(ac_graph *graph, const ac_compile_options *options)
{
    ac_compiled_graph *compiled = NULL;
    succeed(ac_graph_compile(graph, options, &compiled, &error));
    return compiled;
}

void assert_needs_no_workspace(ac_graph *graph)
{
    ac_compiled_graph *compiled = compile(graph, NULL);
    char text[4096];
    ac_compiled_graph_describe(compiled, text, sizeof text);
    if (ac_compiled_graph_workspace_size(compiled) > 0)
        fail_msg("%s", text);
    ac_compiled_graph_destroy(compiled);
}

typedef struct compilation {
    ac_graph *graph;
    const ac_compile_options *options;
    ac_compiled_graph *compiled;
} compilation;

static void *compile_and_destroy(void *argument)
{
    compilation *self = argument;
    (void)ac_graph_compile(self->graph, self->options, &self->compiled, NULL);
    ac_graph_destroy(self->graph);
    return NULL;
}

ac_compiled_graph *compile_on_small_stack(ac_graph *graph, const ac_compile_options *options)
{
    compilation job = {graph, options, NULL};
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, (size_t)128 << 10), 0);
    assert_int_equal(pthread_create(&thread, &attributes, compile_and_destroy, &job), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
    assert_non_null(job.compiled);
    return job.compiled;
}

void assert_compiles_to(ac_graph *graph, const ac_compile_options *options, size_t passes,
                        size_t workspace)
{
    ac_compiled_graph *compiled = compile(graph, options);
    assert_int_equal(ac_compiled_graph_pass_count(compiled), passes);
    assert_int_equal(ac_compiled_graph_workspace_size(compiled), workspace);
    ac_compiled_graph_destroy(compiled);
}

void run(const ac_compiled_graph *compiled, const void *const *inputs, void *const *outputs)
{
    run_on_threads(compiled, inputs, outputs, NULL);
}

void run_on_threads(const ac_compiled_graph *compiled, const void *const *inputs,
                    void *const *outputs, const ac_scheduler *scheduler)
{
    const size_t size = ac_compiled_graph_workspace_size(compiled);
    void *workspace = size ? malloc(size) : NULL;
    succeed(ac_compiled_graph_run(compiled, inputs, outputs, workspace, size, scheduler, &error));
    free(workspace);
}

void run_one(const ac_compiled_graph *compiled, const void *input, void *output)
{
    run(compiled, &input, &output);
}

void fill_iota(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (float)i;
}

void assert_shape(const ac_shape *actual, ac_shape expected)
{
    assert_int_equal(actual->rank, expected.rank);
    for (int axis = 0; axis < expected.rank; axis++)
        assert_int_equal(actual->extents[axis], expected.extents[axis]);
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' is not in '%s'", part, text);
}

static void *ledger_allocate(void *context, size_t bytes)
{
    ledger *self = context;
    if (++self->requests == self->refuse || bytes == 0)
        return NULL;
    self->live++;
    self->bytes += bytes;
    return malloc(bytes);
}

static void ledger_release(void *context, void *memory)
{
    ledger *self = context;
    assert_non_null(memory);
    self->live--;
    free(memory);
}

ac_allocator ledger_allocator(ledger *ledger)
{
    return (ac_allocator){sizeof(ac_allocator), ledger_allocate, ledger_release, ledger};
}

typedef struct negation {
    negator *owner;
    ac_compiled_graph *layer; /* The layer alone. */
} negation;

static ac_status negate(void *context, const void *const *inputs, void *output,
                        const ac_scheduler *scheduler, ac_error *error)
{
    const negation *self = context;
    const ac_status status =
        ac_compiled_graph_run(self->layer, inputs, &output, NULL, 0, scheduler, error);
    const ac_shape *shape = &ac_compiled_graph_output_info(self->layer, 0)->shape;
    float *values = output;
    for (ptrdiff_t i = 0; i < ac_shape_elements(shape); i++)
        values[i] = -values[i];
    return status;
}

static void destroy_negation(void *context)
{
    negation *self = context;
    self->owner->live--;
    ac_compiled_graph_destroy(self->layer);
    free(self);
}

static ac_status create_negation(void *context, const ac_layer *layer, const ac_layer_desc *desc,
                                 const ac_tensor_info *input_infos,
                                 const ac_tensor_info *output_info, ac_workload *workload,
                                 ac_error *error)
{
    negator *self = context;
    self->offers++;
    if (strcmp(ac_layer_name(layer), "mine") != 0)
        return AC_OK;

    ac_graph *alone = NULL;
    assert_int_equal(ac_graph_create(NULL, &alone, error), AC_OK);
    declare(add_chain(alone, add_input(alone, *input_infos), STEPS(*desc, OUTPUT)), *output_info);
    negation *made = malloc(sizeof *made);
    *made = (negation){self, compile(alone, NULL)};
    ac_graph_destroy(alone);

    self->live++;
    workload->run = negate;
    workload->destroy = destroy_negation;
    workload->context = made;
    return AC_OK;
}

ac_workload_factory negator_factory(negator *negator)
{
    return (ac_workload_factory){sizeof(ac_workload_factory), create_negation, negator};
}
