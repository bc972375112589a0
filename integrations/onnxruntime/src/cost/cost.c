#include "rates.h"

#include "operators/operators.h"

/* ONNX Runtime pays for each node, and writes the result of each. We pay for the partition, and
 * write only its outputs and its workspace. */
static const cost_estimate per_byte_written = {.ours = 0.16, .theirs = 0.12};
enum { THEIRS_PER_NODE = 1500 };
/* PER_PARTITION includes a margin, so that no partition is taken for a trifle. */
enum { PER_PARTITION = 12000, PER_EDGE = 1000, PER_PASS = 600, COMPILING_PER_STEP = 30000 };

static void add_node(cost_estimate *total, const onnx_node *node)
{
    const work_kind work = operator_of(node)->work;
    total->theirs += THEIRS_PER_NODE;
    for (size_t i = 0; work != WORK_NONE && i < node->output_count; i++)
        total->theirs += per_byte_written.theirs * bytes_of(node->outputs[i]);

    if (work == WORK_COPY)
        add_copy(total, node);
    else if (work == WORK_TRANSPOSE)
        add_transpose(total, node);
    else
        add_arithmetic(total, node);
}

/* A batch comes in a few sizes, which the cache holds. Any other extent may be new in each run, as
 * the length of a growing sequence is. */
static bool may_compile_in_each_run(const partition *part)
{
    for (size_t i = 0; i < part->input_count; i++)
        if (has_unknown_size(part->inputs[i]))
            return true;
    return false;
}

cost_estimate estimate_cost(const partition *part, const ac_compiled_graph *compiled)
{
    const size_t passes = ac_compiled_graph_pass_count(compiled);
    const size_t edges = part->input_count + part->output_count;
    cost_estimate total = {.ours = (double)(PER_PARTITION + PER_EDGE * edges + PER_PASS * passes)};
    if (may_compile_in_each_run(part))
        total.ours += COMPILING_PER_STEP * (double)(part->node_count + passes);

    double written = (double)ac_compiled_graph_workspace_size(compiled);
    for (size_t i = 0; i < part->output_count; i++)
        written += bytes_of(part->outputs[i]);
    for (size_t i = 0; i < part->input_count; i++)
        if (part->inputs[i]->is_misaligned) /* Each run clears a buffer, and copies it there. */
            written += 2 * bytes_of(part->inputs[i]);
    total.ours += per_byte_written.ours * written;

    for (size_t i = 0; i < part->node_count; i++)
        add_node(&total, part->nodes[i]);
    return total;
}
