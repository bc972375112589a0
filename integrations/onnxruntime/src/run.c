#include "run.h"

#include "log.h"
#include "staging.h"

/* One call's tensors and pool. */
typedef struct node_run {
    OrtKernelContext *context;
    arena memory;
    ac_shape *shapes; /* Of the inputs. */
    run_buffers buffers;
    OrtStatus *pool_failure;
} node_run;

static OrtStatus *get_input(const fused_node *fused, node_run *run, size_t index)
{
    const OrtValue *value;
    OrtTensorTypeAndShapeInfo *info;
    TRY(ort->KernelContext_GetInput(run->context, fused->input_slots[index], &value));
    TRY(ort->GetTensorData(value, &run->buffers.inputs[index]));

    const onnx_value *input = fused->part.inputs[index];
    ac_shape *shape = &run->shapes[index];
    if (input->is_constant) {
        *shape = input->shape;
        return NULL;
    }
    TRY(ort->GetTensorTypeAndShape(value, &info));
    OrtStatus *status = read_shape(info, shape);
    ort->ReleaseTensorTypeAndShapeInfo(info);
    if (!status && shape->rank > AC_MAX_RANK)
        return fail(ORT_INVALID_ARGUMENT, "\"%s\" has rank %d, where the model says %d",
                    input->name, shape->rank, input->shape.rank);
    return status;
}

static OrtStatus *make_output(const ac_compiled_graph *graph, node_run *run, size_t index)
{
    const ac_shape *shape = &ac_compiled_graph_output_info(graph, index)->shape;
    int64_t extents[AC_MAX_RANK];
    for (int axis = 0; axis < shape->rank; axis++)
        extents[axis] = shape->extents[axis];
    OrtValue *value;
    TRY(ort->KernelContext_GetOutput(run->context, index, extents, (size_t)shape->rank, &value));
    return ort->GetTensorMutableData(value, &run->buffers.given_outputs[index]);
}

static void parallel_for(void *context, size_t count, ac_task *task, void *argument)
{
    node_run *run = context;
    if (!run->pool_failure)
        run->pool_failure = ort->KernelContext_ParallelFor(run->context, task, count, 0, argument);
}

static OrtStatus *run_passes(const ac_compiled_graph *graph, node_run *run, void *workspace)
{
    const ac_scheduler pool = {.size = sizeof pool, .parallel_for = parallel_for, .context = run};
    ac_error error;
    const ac_status status =
        ac_compiled_graph_run(graph, run->buffers.inputs, run->buffers.outputs, workspace,
                              ac_compiled_graph_workspace_size(graph), &pool, &error);
    if (run->pool_failure)
        return run->pool_failure;
    if (status != AC_OK)
        return fail(ORT_INVALID_ARGUMENT, "%s", error.message);
    deliver_outputs(graph, &run->buffers);
    return NULL;
}

static OrtStatus *run_graph(const fused_node *fused, const ac_compiled_graph *graph, node_run *run)
{
    for (size_t i = 0; i < fused->part.output_count; i++)
        TRY(make_output(graph, run, i));
    if (!stage_buffers(graph, &run->buffers, &run->memory))
        return out_of_memory();
    const size_t bytes = ac_compiled_graph_workspace_size(graph);
    if (bytes == 0)
        return run_passes(graph, run, NULL);

    OrtAllocator *allocator;
    void *workspace;
    TRY(ort->KernelContext_GetAllocator(run->context, fused->cpu_memory, &allocator));
    OrtStatus *status = ort->AllocatorAlloc(allocator, bytes, &workspace);
    if (!status) {
        status = run_passes(graph, run, workspace);
        allocator->Free(allocator, workspace);
    }
    ort->ReleaseAllocator(allocator);
    return status;
}

static OrtStatus *compile_and_run(fused_node *fused, node_run *run)
{
    const partition *part = &fused->part;
    for (size_t i = 0; i < part->input_count; i++)
        TRY(get_input(fused, run, i));

    bool is_new;
    ac_error error;
    const onnx_node *first = part->nodes[0];
    cache_entry *entry = cache_acquire(&fused->cache, part, run->shapes, &is_new, &error);
    if (!entry)
        return fail(ORT_INVALID_ARGUMENT, "in the partition that starts at %s \"%s\": %s",
                    first->type, first->name, error.message);
    if (is_new)
        log_node(fused->logger, "compiled the partition of", first, "its shapes are new");
    OrtStatus *status = run_graph(fused, entry->compiled.graph, run);
    cache_release(&fused->cache, entry);
    return status;
}

static bool allocate_lists(const partition *part, node_run *run)
{
    const size_t inputs = part->input_count, outputs = part->output_count;
    run->shapes = arena_array(&run->memory, inputs, sizeof(ac_shape));
    run->buffers =
        (run_buffers){.inputs = arena_array(&run->memory, inputs, sizeof(void *)),
                      .outputs = arena_array(&run->memory, outputs, sizeof(void *)),
                      .given_outputs = arena_array(&run->memory, outputs, sizeof(void *)),
                      .input_count = inputs,
                      .output_count = outputs};
    return run->shapes && run->buffers.inputs && run->buffers.outputs && run->buffers.given_outputs;
}

OrtStatus *run_fused_node(fused_node *fused, OrtKernelContext *context)
{
    node_run run = {.context = context};
    OrtStatus *status =
        allocate_lists(&fused->part, &run) ? compile_and_run(fused, &run) : out_of_memory();
    arena_free(&run.memory);
    return status;
}
