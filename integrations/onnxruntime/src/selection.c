#include "selection.h"

#include "fusions.h"
#include "gain.h"
#include "grouping.h"
#include "leads.h"
#include "likeness.h"
#include "log.h"
#include "operators/operators.h"
#include "patterns.h"
#include "samples.h"

#include <stdio.h>

/* Nodes */

/* The node must be in a group of its own. */
static bool may_take(onnx_model *model, onnx_node *node, const provider_options *options,
                     ac_error *why)
{
    if (!operator_of(node))
        return decline(why, "the library lacks this operator");
    if (!check_node(node, why) || !try_on_samples(model, node, why))
        return false;
    if (node->is_assigned)
        return decline(why, "another provider has it");
    if (options->take_all)
        return true;
    const char *fusion = options->optimised ? NULL : later_fusion(node);
    const char *objection = fusion ? fusion : slower_kernel(node);
    return !objection || decline(why, "%s", objection);
}

static bool is_our_reshape(const onnx_node *node)
{
    return node && node->group != NO_GROUP && operator_of(node)->work == WORK_NONE &&
           !node->outputs[0]->is_shape;
}

static bool is_read(const onnx_value *value, bool by_ours)
{
    for (const reader *each = value->readers; each; each = each->next)
        if ((each->node->group != NO_GROUP) == by_ours && !node_is(each->node, "Shape"))
            return true;
    return false;
}

/* A reshape costs ONNX Runtime no copy. It would cost us one if it ended a partition, and the same
 * elements were in memory anyway. */
static bool would_only_copy(const onnx_node *node)
{
    if (!is_our_reshape(node) || is_read(node->outputs[0], true))
        return false;
    for (; is_our_reshape(node); node = node->inputs[0]->producer)
        if (node->inputs[0]->is_output || is_read(node->inputs[0], false))
            return true;
    return !node || node->group == NO_GROUP;
}

/* Gives a group of its own to each node that may be taken. */
static void choose_nodes(onnx_model *model, const provider_options *options,
                         const OrtLogger *logger)
{
    ac_error why;
    for (size_t i = 0; i < model->node_count; i++) {
        onnx_node *node = &model->nodes[i];
        node->group = i;
        guess_samples(node);
        if (!may_take(model, node, options, &why)) {
            node->group = NO_GROUP;
            log_node(logger, "left", node, why.message);
        }
    }
    for (size_t i = model->node_count; !options->take_all && i-- > 0;) {
        if (would_only_copy(&model->nodes[i])) {
            model->nodes[i].group = NO_GROUP;
            log_node(logger, "left", &model->nodes[i], "it would only copy");
        }
    }
}

/* Partitions */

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
    for (size_t i = 0; i < count; i++)
        if (parts[i].node_count > 0 && !partition_find_edges(&parts[i], &model->memory))
            return NULL;
    return parts;
}

static bool have_same_samples(value_list one, value_list other)
{
    for (size_t i = 0; i < one.count; i++)
        if (!bindings_equal(one.at[i]->samples, other.at[i]->samples, SAMPLE_SIZES))
            return false;
    return true;
}

/* How often a run may compile the partition. A batch comes in a few sizes, which the cache holds.
 * Any other extent may be new in each run, as the length of a growing sequence is. The partitions
 * of `all` that are like this one then share a compile. */
static double compiles_per_run(const partition *part, const partition *all, size_t count)
{
    bool may_resize = false;
    for (size_t i = 0; i < part->inputs.count; i++)
        may_resize |= part->inputs.at[i]->may_resize && is_variable(part->inputs.at[i]);
    if (!may_resize)
        return 0;
    double sharers = 1;
    for (const partition *other = all; other < all + count; other++)
        sharers += other != part && are_alike(part, other) &&
                   have_same_samples(part->inputs, other->inputs);
    return 1 / sharers;
}

/* Fixed costs decide for small extents, and costs for each element for large ones. The large sample
 * need not fit: see samples.c. */
static bool gains(const partition *part, double compiles, ac_error *why)
{
    for (sample_size size = 0; size < SAMPLE_SIZES; size++) {
        compiled_partition compiled;
        if (!partition_try(part, size, &compiled, why))
            return size == LARGE_SAMPLE ||
                   decline(why, "its partition's gain depends on unknown extents");
        const gain_estimate gain = estimate_gain(part, &compiled, compiles);
        compiled_partition_free(&compiled);
        if (gain.price >= gain.saving)
            return decline(why, "its partition may not gain: about %.0f instructions, to save %.0f",
                           gain.price, gain.saving);
    }
    return true;
}

/* How many of ONNX Runtime's nodes a node stands for. */
static size_t weight_of(const onnx_node *node)
{
    return node->pieces ? node->piece_count : 1;
}

/* Adds the number of ONNX Runtime's nodes that it claims to `claimed`. */
static OrtStatus *claim(const partition *part, arena *memory, OrtEpGraphSupportInfo *claims,
                        size_t *claimed)
{
    size_t count = 0;
    for (size_t i = 0; i < part->node_count; i++)
        count += weight_of(part->nodes[i]);
    const OrtNode **handles = arena_array(memory, count, sizeof(OrtNode *)), **next = handles;
    if (!handles)
        return out_of_memory();
    for (size_t i = 0; i < part->node_count; i++) {
        const onnx_node *node = part->nodes[i];
        for (size_t piece = weight_of(node); piece-- > 0;)
            *next++ = (node->pieces ? &node->pieces[piece] : node)->handle;
    }
    *claimed += count;
    return ort->GetEpApi()->EpGraphSupportInfo_AddNodesToFuse(claims, handles, count, NULL);
}

OrtStatus *select_partitions(onnx_model *model, const provider_options *options,
                             const OrtLogger *logger, OrtEpGraphSupportInfo *claims, size_t *taken)
{
    const size_t offered_nodes = model->node_count;
    *taken = 0;
    if (!merge_patterns(model) || !mark_attentions(model))
        return out_of_memory();
    choose_nodes(model, options, logger);
    const partition *parts = join_groups(model) ? partitions_of(model) : NULL;
    if (!parts)
        return out_of_memory();

    size_t taken_nodes = 0;
    for (const partition *part = parts; part < parts + model->node_count; part++) {
        if (part->node_count == 0)
            continue;
        ac_error why;
        const bool is_taken = options->take_all ||
                              gains(part, compiles_per_run(part, parts, model->node_count), &why);
        if (is_taken) {
            TRY(claim(part, &model->memory, claims, &taken_nodes));
            snprintf(why.message, sizeof why.message, "in partition %zu", ++*taken);
        }
        for (size_t i = 0; i < part->node_count; i++)
            log_node(logger, is_taken ? "took" : "left", part->nodes[i], why.message);
    }
    log_line(logger, "nodes taken: %zu of %zu, partitions: %zu", taken_nodes, offered_nodes,
             *taken);
    return NULL;
}
