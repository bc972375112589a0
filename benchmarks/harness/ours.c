/* A single step on one tensor is planned by its own operator. The rest is compiled as a graph. */
#include "common/chain.h"
#include "common/failure.h"
#include "harness/contender.h"
#include "model/region.h"

#include <stdlib.h>
#include <string.h>

typedef struct planned {
    ac_plan plan;
    const ac_scheduler *scheduler;
} planned;

static void run_plan(void *state, const void *input, void *output)
{
    const planned *p = state;
    ac_plan_run(&p->plan, input, output, p->scheduler, NULL);
}

static void run_plan_marked(void *state, const void *input, void *output)
{
    const planned *p = state;
    region_begin();
    ac_plan_run(&p->plan, input, output, NULL, NULL);
    region_end();
}

static ac_status plan_step(const workload *work, const ac_plan_options *options, ac_plan *plan,
                           ac_error *error)
{
    const ac_layer_desc *desc = work->chain.descs;
    const ac_tensor_info *in = &work->input_info;
    const ac_tensor_info *out = &work->output_info;
    switch (desc->type) {
    case AC_LAYER_TRANSPOSE:
        return ac_permute_plan(in, out, &desc->transpose, options, plan, error);
    case AC_LAYER_STRIDED_SLICE:
        return ac_strided_slice_plan(in, out, &desc->strided_slice, options, plan, error);
    case AC_LAYER_MEAN: return ac_mean_plan(in, out, &desc->mean, options, plan, error);
    case AC_LAYER_UNSQUEEZE:
        return ac_unsqueeze_plan(in, out, &desc->unsqueeze, options, plan, error);
    case AC_LAYER_SQUEEZE: return ac_squeeze_plan(in, out, &desc->squeeze, options, plan, error);
    case AC_LAYER_CONVERT: return ac_convert_plan(in, out, &desc->convert, options, plan, error);
    case AC_LAYER_PAD: return ac_pad_plan(in, out, &desc->pad, options, plan, error);
    case AC_LAYER_BROADCAST:
        return ac_broadcast_plan(in, out, &desc->broadcast, options, plan, error);
    case AC_LAYER_TILE: return ac_tile_plan(in, out, &desc->tile, options, plan, error);
    case AC_LAYER_REDUCE: return ac_reduce_plan(in, out, &desc->reduce, options, plan, error);
    case AC_LAYER_SLIDING_WINDOWS:
        return ac_sliding_windows_plan(in, out, &desc->sliding_windows, options, plan, error);
    case AC_LAYER_RESIZE: return ac_resize_plan(in, out, &desc->resize, options, plan, error);
    case AC_LAYER_WARP: return ac_warp_plan(in, NULL, out, &desc->warp, options, plan, error);
    case AC_LAYER_UNARY: return ac_unary_plan(in, out, &desc->unary, options, plan, error);
    case AC_LAYER_ROWWISE:
        return ac_rowwise_plan(in, NULL, NULL, out, &desc->rowwise, options, plan, error);
    case AC_LAYER_TOP_K:
        return ac_top_k_plan(in, desc->top_k.indices ? NULL : out, desc->top_k.indices ? out : NULL,
                             &desc->top_k, options, plan, error);
    default: return ac_reshape_plan(in, out, &desc->reshape, options, plan, error);
    }
}

static bool prepare_step(const workload *work, const run_settings *settings, job *result,
                         ac_error *error)
{
    planned *p = malloc(sizeof *p);
    if (!p)
        return FAIL(error, "out of memory");
    *p = (planned){.scheduler = settings->scheduler};
    const ac_plan_options options = {.allowed_features = settings->allowed_features};
    if (plan_step(work, &options, &p->plan, error) != AC_OK) {
        free(p);
        return false;
    }
    *result = (job){.state = p, .run = run_plan, .run_marked = run_plan_marked, .release = free};
    ac_plan_describe(&p->plan, result->explanation, sizeof result->explanation);
    return true;
}

typedef struct compiled {
    ac_compiled_graph *graph;
    const void **inputs;
    void *workspace;
    size_t workspace_size;
    const ac_scheduler *scheduler;
} compiled;

static void run_chain(void *state, const void *input, void *output)
{
    const compiled *c = state;
    c->inputs[0] = input;
    ac_compiled_graph_run(c->graph, c->inputs, &output, c->workspace, c->workspace_size,
                          c->scheduler, NULL);
}

static void release_chain(void *state)
{
    compiled *c = state;
    ac_compiled_graph_destroy(c->graph);
    free(c->workspace);
    free(c);
}

static bool compile_chain(const workload *work, const ac_plan_options *plan_options, compiled *c,
                          ac_error *error)
{
    const ac_compile_options options = {.size = sizeof options, .plan_options = plan_options};
    c->inputs = work->next_inputs;
    if (!chain_compile(&work->chain, &work->after_mean, &options, &c->graph, error))
        return false;
    c->workspace_size = ac_compiled_graph_workspace_size(c->graph);
    c->workspace = tensor_allocate(c->workspace_size);
    return c->workspace ||
           FAIL(error, "out of memory for a workspace of %zu bytes", c->workspace_size);
}

static void join_lines(char *text)
{
    for (char *end = strchr(text, '\n'); end; end = strchr(end, '\n'))
        *end = ' ';
}

static bool prepare_chain(const workload *work, const run_settings *settings, job *result,
                          ac_error *error)
{
    compiled *c = malloc(sizeof *c);
    if (!c)
        return FAIL(error, "out of memory");
    *c = (compiled){.scheduler = settings->scheduler};
    const ac_plan_options options = {.allowed_features = settings->allowed_features};
    if (!compile_chain(work, &options, c, error)) {
        release_chain(c);
        return false;
    }
    *result = (job){.state = c, .run = run_chain, .release = release_chain};
    ac_compiled_graph_describe(c->graph, result->explanation, sizeof result->explanation);
    join_lines(result->explanation);
    return true;
}

static bool prepare(const workload *work, const run_settings *settings, job *result,
                    ac_error *error)
{
    const step_list *steps = &work->source->steps;
    const bool is_one_operator = steps->count == 1 && steps->result.kind == REF_STEP &&
                                 work->chain.input_count == 1 && steps->at[0].source_count == 1 &&
                                 steps->at[0].desc.type != AC_LAYER_CONCAT &&
                                 !has_number_operand(&steps->at[0]);
    return is_one_operator ? prepare_step(work, settings, result, error)
                           : prepare_chain(work, settings, result, error);
}

const contender ours_contender = {"ours", ROLE_SUBJECT, prepare};
