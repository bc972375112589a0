#include "fused_node.h"

#include "read_model.h"
#include "run.h"

#include <stdlib.h>

typedef OrtStatus *edge_counter(const OrtNode *node, size_t *count);
typedef OrtStatus *edge_getter(const OrtNode *node, const OrtValueInfo **edges, size_t count);

/* The model's values for the inputs, or for the outputs, of ONNX Runtime's node. */
static OrtStatus *find_values(onnx_model *model, const OrtNode *node, edge_counter *count_edges,
                              edge_getter *get_edges, onnx_value ***values, size_t *count)
{
    TRY(count_edges(node, count));
    const OrtValueInfo **edges = arena_array(&model->memory, *count, sizeof(OrtValueInfo *));
    *values = arena_array(&model->memory, *count, sizeof(onnx_value *));
    if (!edges || !*values)
        return out_of_memory();
    TRY(get_edges(node, edges, *count));
    for (size_t i = 0; i < *count; i++) {
        const char *name;
        TRY(ort->GetValueInfoName(edges[i], &name));
        (*values)[i] = model_find(model, name);
        if (!(*values)[i])
            return fail(ORT_EP_FAIL, "no node of the partition has \"%s\"", name);
    }
    return NULL;
}

static OrtStatus *find_input_slots(fused_node *fused, const OrtNode *node)
{
    const partition *part = &fused->part;
    onnx_value **given;
    size_t count;
    TRY(find_values(&fused->model, node, ort->Node_GetNumInputs, ort->Node_GetInputs, &given,
                    &count));
    fused->input_slots = arena_array(&fused->model.memory, part->input_count, sizeof(size_t));
    if (!fused->input_slots)
        return out_of_memory();
    for (size_t i = 0; i < part->input_count; i++) {
        size_t slot = 0;
        while (slot < count && given[slot] != part->inputs[i])
            slot++;
        if (slot == count)
            return fail(ORT_EP_FAIL, "the fused node is not given \"%s\"", part->inputs[i]->name);
        fused->input_slots[i] = slot;
    }
    return NULL;
}

static OrtStatus *read_partition(fused_node *fused, const OrtGraph *graph, const OrtNode *node)
{
    onnx_model *model = &fused->model;
    partition *part = &fused->part;
    TRY(read_model(graph, model));
    part->nodes = arena_array(&model->memory, model->node_count, sizeof(onnx_node *));
    if (!part->nodes)
        return out_of_memory();
    for (size_t i = 0; i < model->node_count; i++) {
        model->nodes[i].group = 0;
        part->nodes[part->node_count++] = &model->nodes[i];
    }
    if (!partition_find_edges(part, &model->memory))
        return out_of_memory();
    TRY(find_values(model, node, ort->Node_GetNumOutputs, ort->Node_GetOutputs, &part->outputs,
                    &part->output_count));
    return find_input_slots(fused, node);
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

OrtStatus *fused_node_create(const OrtGraph *graph, const OrtNode *node, const OrtLogger *logger,
                             OrtNodeComputeInfo **created)
{
    fused_node *fused = malloc(sizeof *fused);
    if (!fused)
        return out_of_memory();
    *fused = (fused_node){.base = {.ort_version_supported = API_VERSION,
                                   .CreateState = create_state,
                                   .Compute = compute,
                                   .ReleaseState = release_state},
                          .cache = EMPTY_CACHE,
                          .logger = logger};
    OrtStatus *status = read_partition(fused, graph, node);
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
    cache_free(&fused->cache);
    arena_free(&fused->model.memory);
    free(fused);
}
