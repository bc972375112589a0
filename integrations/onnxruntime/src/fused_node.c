#include "fused_node.h"

#include "patterns.h"
#include "read_model.h"
#include "run.h"

#include <stdlib.h>

/* Settling */

static OrtStatus *read_constants(fused_node *fused, OrtKernelContext *context)
{
    const value_list given = fused->fallback.inputs;
    for (size_t slot = 0; slot < given.count; slot++) {
        const OrtValue *constant;
        if (given.at[slot]->is_constant) {
            TRY(ort->KernelContext_GetInput(context, slot, &constant));
            TRY(read_constant(&fused->model, constant, given.at[slot]));
        }
    }
    return NULL;
}

static bool find_partition(fused_node *fused)
{
    onnx_model *model = &fused->model;
    if (!merge_patterns(model))
        return false;
    partition *part = &fused->part;
    *part =
        (partition){.nodes = arena_array(&model->memory, model->node_count, sizeof(onnx_node *))};
    if (!part->nodes)
        return false;
    for (size_t i = 0; i < model->node_count; i++) {
        model->nodes[i].group = 0;
        part->nodes[part->node_count++] = &model->nodes[i];
    }
    if (!partition_find_edges(part, &model->memory))
        return false;
    part->outputs = fused->fallback.outputs;
    return true;
}

static OrtStatus *find_sources(fused_node *fused, OrtKernelContext *context)
{
    const value_list inputs = fused->part.inputs;
    fused->sources = arena_array(&fused->model.memory, inputs.count, sizeof *fused->sources);
    if (!fused->sources)
        return out_of_memory();
    for (size_t i = 0; i < inputs.count; i++) {
        input_source *source = &fused->sources[i];
        const OrtValue *constant;
        source->slot = place_in(fused->fallback.inputs, inputs.at[i]);
        if (source->slot == fused->fallback.inputs.count)
            return fail(ORT_EP_FAIL, "the fused node is not given \"%s\"", inputs.at[i]->name);
        if (inputs.at[i]->is_constant) {
            TRY(ort->KernelContext_GetInput(context, source->slot, &constant));
            TRY(ort->GetTensorData(constant, &source->constant));
        }
    }
    return NULL;
}

static OrtStatus *settle(fused_node *fused, OrtKernelContext *context)
{
    TRY(read_constants(fused, context));
    if (!find_partition(fused))
        return out_of_memory();
    TRY(find_sources(fused, context));
    fused->cache = cache_share(&fused->session->caches, &fused->part);
    if (!fused->cache)
        return out_of_memory();
    fused->is_settled = true;
    return NULL;
}

OrtStatus *fused_node_settle(fused_node *fused, OrtKernelContext *context)
{
    if (fused->is_settled)
        return NULL;
    pthread_mutex_lock(&fused->session->lock);
    OrtStatus *status = fused->is_settled ? NULL : settle(fused, context);
    pthread_mutex_unlock(&fused->session->lock);
    return status;
}

/* Creating */

typedef OrtStatus *edge_counter(const OrtNode *node, size_t *count);
typedef OrtStatus *edge_getter(const OrtNode *node, const OrtValueInfo **edges, size_t count);

/* The model's values for the inputs, or for the outputs, of ONNX Runtime's node. */
static OrtStatus *find_values(onnx_model *model, const OrtNode *node, edge_counter *count_edges,
                              edge_getter *get_edges, value_list *values)
{
    TRY(count_edges(node, &values->count));
    const OrtValueInfo **edges = arena_array(&model->memory, values->count, sizeof(OrtValueInfo *));
    values->at = arena_array(&model->memory, values->count, sizeof(onnx_value *));
    if (!edges || !values->at)
        return out_of_memory();
    TRY(get_edges(node, edges, values->count));
    for (size_t i = 0; i < values->count; i++) {
        const char *name;
        TRY(ort->GetValueInfoName(edges[i], &name));
        values->at[i] = model_find(model, name);
        if (!values->at[i])
            return fail(ORT_EP_FAIL, "no node of the partition has \"%s\"", name);
    }
    return NULL;
}

static OrtStatus *read_nodes(fused_node *fused, const OrtGraph *graph, const OrtNode *node,
                             const onnx_model *whole)
{
    onnx_model *model = &fused->model;
    value_list *inputs = &fused->fallback.inputs, *outputs = &fused->fallback.outputs;
    TRY(read_model(graph, model));
    TRY(find_values(model, node, ort->Node_GetNumInputs, ort->Node_GetInputs, inputs));
    TRY(find_values(model, node, ort->Node_GetNumOutputs, ort->Node_GetOutputs, outputs));
    for (size_t i = 0; i < inputs->count; i++) {
        const onnx_value *in_whole = model_find(whole, inputs->at[i]->name);
        inputs->at[i]->is_shape = in_whole && in_whole->is_shape;
    }
    for (size_t i = 0; i < outputs->count; i++)
        outputs->at[i]->is_output = true;
    return write_model(model, *inputs, *outputs, &fused->fallback.file) ? NULL : out_of_memory();
}

/* All state is in the fused node itself. */
static OrtStatus *create_state(OrtNodeComputeInfo *base, OrtNodeComputeContext *context,
                               void **state)
{
    (void)context;
    *state = base;
    return NULL;
}

static void release_state(OrtNodeComputeInfo *base, void *state)
{
    (void)base, (void)state;
}

static OrtStatus *compute(OrtNodeComputeInfo *base, void *state, OrtKernelContext *context)
{
    (void)base;
    return run_fused_node(state, context);
}

OrtStatus *fused_node_create(const OrtGraph *graph, const OrtNode *node, const onnx_model *whole,
                             session_state *session, OrtNodeComputeInfo **created)
{
    fused_node *fused = malloc(sizeof *fused);
    if (!fused)
        return out_of_memory();
    *fused = (fused_node){.base = {.ort_version_supported = API_VERSION,
                                   .CreateState = create_state,
                                   .Compute = compute,
                                   .ReleaseState = release_state},
                          .session = session,
                          .fallback = {.lock = PTHREAD_MUTEX_INITIALIZER}};
    OrtStatus *status = read_nodes(fused, graph, node, whole);
    if (!status)
        status = ort->CreateCpuMemoryInfo(OrtArenaAllocator, OrtMemTypeDefault, &fused->cpu_memory);
    if (status)
        fused_node_destroy(&fused->base);
    else
        *created = &fused->base;
    return status;
}

void fused_node_destroy(OrtNodeComputeInfo *base)
{
    fused_node *fused = (fused_node *)base;
    if (!fused)
        return;
    ort->ReleaseMemoryInfo(fused->cpu_memory);
    fallback_free(&fused->fallback);
    arena_free(&fused->model.memory);
    free(fused);
}
