#include "gain.h"

#include "leads.h"
#include "operators/operators.h"

/* AArch64 instructions. PER_PARTITION includes a margin, so that none is taken for a trifle. */
enum { PER_PARTITION = 6000, PER_EDGE = 700, PER_PASS = 600, THEIRS_PER_NODE = 2000 };
enum { COMPILING_PER_NODE = 700, COMPILING_PER_LAYER = 6500, COMPILING_PER_PASS = 7000 };
enum { THEIR_PLANNING_PER_NODE = 2000 }; /* For new shapes, ONNX Runtime plans its memory anew. */
static const double per_byte_copied = 0.13;

/* Whether the pass that writes an output only moves data. A kernel that computes stores its results
 * as it goes, as ONNX Runtime's does. */
static bool is_copied(const onnx_value *output)
{
    const size_t group = output->producer->group;
    const onnx_node *node = output->producer;
    while (node && node->group == group && operator_of(node)->work == WORK_NONE)
        node = producer_at(node, 0);
    return !node || node->group != group || moves_data(node);
}

static double bytes_copied(const partition *part, const ac_compiled_graph *graph)
{
    double bytes = (double)ac_compiled_graph_workspace_size(graph);
    for (size_t i = 0; i < part->outputs.count; i++)
        if (is_copied(part->outputs.at[i]))
            bytes += bytes_of(part->outputs.at[i]);
    for (size_t i = 0; i < part->inputs.count; i++)
        if (part->inputs.at[i]->is_misaligned) /* Each run clears a buffer, and copies it there. */
            bytes += 2 * bytes_of(part->inputs.at[i]);
    return bytes;
}

/* What new shapes cost us beyond ONNX Runtime, if anything. */
static double compiling_price(const partition *part, const compiled_partition *compiled,
                              double compiles)
{
    const size_t ours = COMPILING_PER_NODE * part->node_count +
                        COMPILING_PER_LAYER * compiled->layer_count +
                        COMPILING_PER_PASS * ac_compiled_graph_pass_count(compiled->graph);
    const double price =
        compiles * (double)ours - (double)(THEIR_PLANNING_PER_NODE * part->node_count);
    return price > 0 ? price : 0;
}

gain_estimate estimate_gain(const partition *part, const compiled_partition *compiled,
                            double compiles)
{
    const size_t passes = ac_compiled_graph_pass_count(compiled->graph);
    const size_t edges = part->inputs.count + part->outputs.count;
    gain_estimate total = {.price = (double)(PER_PARTITION + PER_EDGE * edges + PER_PASS * passes) +
                                    per_byte_copied * bytes_copied(part, compiled->graph) +
                                    compiling_price(part, compiled, compiles)};
    for (size_t i = 0; i < part->node_count; i++)
        total.saving += THEIRS_PER_NODE + lead_of(part->nodes[i]);
    return total;
}
