#include "selection.h"

#include "cost/cost.h"
#include "fusions.h"
#include "grouping.h"
#include "log.h"
#include "operators/operators.h"
#include "partition.h"

#include <stdio.h>

/* What a trial puts for each unknown extent: the least work, or a size with many divisors. */
enum { SMALL_STAND_IN = 1, LARGE_STAND_IN = 240 };

/* Nodes are supported if they compile on trial. One size is enough to try, because an operator
 * itself declines what it could do for only some sizes. */
static bool compiles(const partition *part, ac_error *why)
{
    compiled_partition compiled;
    if (!partition_try(part, SMALL_STAND_IN, &compiled, why) &&
        !partition_try(part, LARGE_STAND_IN, &compiled, why))
        return false;
    compiled_partition_free(&compiled);
    return true;
}

/* Whether it gains with each unknown extent at `stand_in`. If it does not compile for that size,
 * the answer is `otherwise`. */
static bool gains_at(const partition *part, ptrdiff_t stand_in, bool otherwise, ac_error *why)
{
    compiled_partition compiled;
    if (!partition_try(part, stand_in, &compiled, why))
        return otherwise || decline(why, "its partition's gain depends on unknown extents");
    const cost_estimate cost = estimate_cost(part, compiled.graph);
    compiled_partition_free(&compiled);
    return cost.ours < cost.theirs ||
           decline(why, "its partition may not gain: about %.0f instructions, against %.0f",
                   cost.ours, cost.theirs);
}

/* Fixed costs decide for small extents, and costs for each element for large ones. */
static bool gains(const partition *part, ac_error *why)
{
    return gains_at(part, SMALL_STAND_IN, false, why) && gains_at(part, LARGE_STAND_IN, true, why);
}

/* The node must be in a group of its own. */
static bool may_take(onnx_model *model, onnx_node *node, bool take_all, ac_error *why)
{
    if (!operator_of(node))
        return decline(why, "the library lacks this operator");
    if (node->is_assigned)
        return decline(why, "another provider has it");
    if (!check_node(node, why))
        return false;
    partition alone = {.nodes = &node, .node_count = 1};
    if (!partition_find_edges(&alone, &model->memory))
        return decline(why, "out of memory");
    if (!compiles(&alone, why))
        return false;
    if (take_all)
        return true;
    const char *fusion = later_fusion(node);
    const char *objection = fusion ? fusion : slower_kernel(node);
    return !objection || decline(why, "%s", objection);
}

/* Gives an array with the partition of each group at the group's number, and empty ones between. */
static partition *partitions_of(onnx_model *model)
{
    const size_t count = model->node_count;
    partition *parts = arena_array(&model->memory, count, sizeof *parts);
    onnx_node **members = arena_array(&model->memory, count, sizeof(onnx_node *));
    if (!parts || !members)
        return NULL;

    for (size_t i = 0; i < count; i++)
        if (model->nodes[i].group != NO_GROUP)
            parts[model->nodes[i].group].node_count++;
    for (size_t i = 0; i < count; i++) {
        parts[i].nodes = members;
        members += parts[i].node_count;
        parts[i].node_count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t group = model->nodes[i].group;
        if (group != NO_GROUP)
            parts[group].nodes[parts[group].node_count++] = &model->nodes[i];
    }
    return parts;
}

static OrtStatus *claim(const partition *part, arena *memory, OrtEpGraphSupportInfo *claims)
{
    const OrtNode **handles = arena_array(memory, part->node_count, sizeof(OrtNode *));
    if (!handles)
        return out_of_memory();
    for (size_t i = 0; i < part->node_count; i++)
        handles[i] = part->nodes[i]->handle;
    return ort->GetEpApi()->EpGraphSupportInfo_AddNodesToFuse(claims, handles, part->node_count,
                                                              NULL);
}

OrtStatus *select_partitions(onnx_model *model, bool take_all, const OrtLogger *logger,
                             OrtEpGraphSupportInfo *claims)
{
    model_mark_resizable(model);
    ac_error why;
    for (size_t i = 0; i < model->node_count; i++) {
        onnx_node *node = &model->nodes[i];
        node->group = i;
        if (!may_take(model, node, take_all, &why)) {
            node->group = NO_GROUP;
            log_node(logger, "left", node, why.message);
        }
    }
    partition *parts = join_groups(model) ? partitions_of(model) : NULL;
    if (!parts)
        return out_of_memory();

    size_t taken_nodes = 0, taken_partitions = 0;
    for (partition *part = parts; part < parts + model->node_count; part++) {
        if (part->node_count == 0)
            continue;
        if (!partition_find_edges(part, &model->memory))
            return out_of_memory();
        const bool is_taken = take_all ? compiles(part, &why) : gains(part, &why);
        if (is_taken) {
            TRY(claim(part, &model->memory, claims));
            taken_nodes += part->node_count;
            snprintf(why.message, sizeof why.message, "in partition %zu", ++taken_partitions);
        }
        for (size_t i = 0; i < part->node_count; i++)
            log_node(logger, is_taken ? "took" : "left", part->nodes[i], why.message);
    }
    log_line(logger, "nodes taken: %zu of %zu, partitions: %zu", taken_nodes, model->node_count,
             taken_partitions);
    return NULL;
}
