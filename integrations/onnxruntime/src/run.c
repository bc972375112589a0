#include "run.h"

#include "log.h"
#include "pool.h"
#include "staging.h"

/* One call's tensors and pool. */
typedef struct node_run {
    OrtKernelContext *context;
    arena memory;
    binding *inputs;
    run_buffers buffers;
    lent_pool pool;
    ac_scheduler scheduler;
    bool is_refused; /* By the library, for the reason in `error`. */
    ac_error error;
} node_run;

static OrtStatus *get_input(const fused_node *fused, node_run *run, size_t index)
{
    const onnx_value *input = fused->part.inputs.at[index];
    const void **data = &run->buffers.inputs[index];
    binding *bound = &run->inputs[index];
    if (input->is_constant) {
        *data = fused->sources[index].constant;
        bound->shape = input->shape;
        return NULL;
    }

    const OrtValue *value;
    OrtTensorTypeAndShapeInfo *info;
    TRY(ort->KernelContext_GetInput(run->context, fused->sources[index].slot, &value));
    TRY(ort->GetTensorData(value, data));
    TRY(ort->GetTensorTypeAndShape(value, &info));
    OrtStatus *status = read_shape(info, &bound->shape);
    ort->ReleaseTensorTypeAndShapeInfo(info);

    const ptrdiff_t count = !status && input->is_shape ? ac_shape_elements(&bound->shape) : 0;
    if (count > 0 && count <= MAX_SHAPE_ELEMENTS)
        widen_ints(*data, input->type, (size_t)count, bound->elements);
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

static OrtStatus *run_passes(const ac_compiled_graph *graph, node_run *run, void *workspace)
{
    run->is_refused = ac_compiled_graph_run(graph, run->buffers.inputs, run->buffers.outputs,
                                            workspace, ac_compiled_graph_workspace_size(graph),
                                            &run->scheduler, &run->error) != AC_OK;
    if (!run->is_refused && !run->pool.failure)
        deliver_outputs(graph, &run->buffers);
    return run->pool.failure;
}

static OrtStatus *run_graph(const fused_node *fused, const ac_compiled_graph *graph, node_run *run)
{
    for (size_t i = 0; i < fused->part.outputs.count; i++)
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

static bool allocate_lists(const partition *part, node_run *run)
{
    const size_t inputs = part->inputs.count, outputs = part->outputs.count;
    run->inputs = arena_array(&run->memory, inputs, sizeof *run->inputs);
    run->buffers =
        (run_buffers){.inputs = arena_array(&run->memory, inputs, sizeof(void *)),
                      .outputs = arena_array(&run->memory, outputs, sizeof(void *)),
                      .given_outputs = arena_array(&run->memory, outputs, sizeof(void *)),
                      .input_count = inputs,
                      .output_count = outputs};
    return run->inputs && run->buffers.inputs && run->buffers.outputs && run->buffers.given_outputs;
}

static OrtStatus *compile_and_run(const fused_node *fused, node_run *run)
{
    const partition *part = &fused->part;
    if (!allocate_lists(part, run))
        return out_of_memory();
    for (size_t i = 0; i < part->inputs.count; i++)
        TRY(get_input(fused, run, i));

    bool is_new;
    cache_entry *entry = cache_acquire(fused->cache, part, run->inputs, &is_new, &run->error);
    run->is_refused = !entry;
    if (!entry)
        return NULL;
    if (is_new)
        log_node(fused->session->logger, "compiled the partition of", part->nodes[0],
                 "its shapes are new");
    OrtStatus *status = run_graph(fused, entry->compiled.graph, run);
    cache_release(fused->cache, entry);
    return status;
}

OrtStatus *run_fused_node(fused_node *fused, OrtKernelContext *context)
{
    TRY(fused_node_settle(fused, context));
    node_run run = {.context = context,
                    .pool = {context, .has_workers = &fused->session->has_workers}};
    run.scheduler = pool_scheduler(&run.pool, fused->run_count++);
    OrtStatus *status = compile_and_run(fused, &run);
    if (!status && run.is_refused) {
        log_node(fused->session->logger, "handed back the partition of", fused->part.nodes[0],
                 run.error.message);
        status = fallback_run(&fused->fallback, context, &run.memory);
    }
    arena_free(&run.memory);
    return status;
}
