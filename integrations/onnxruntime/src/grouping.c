/* Connected nodes cannot always be joined. Here Slice and Concat are connected, but Conv needs the
 * one and is needed by the other:
 *
 *     Transpose -> Slice -> Conv -> Concat -> Reshape        stage 0 0 1 1 1
 *                    |                ^
 *                    +----------------+
 *
 * So each node gets a stage, which rises wherever a path leaves our nodes, and only neighbours of
 * one stage are joined. No path can then leave a group and come back to it. */
#include "grouping.h"

/* For a group whose results go to several others, or to a node that is not ours. */
#define MANY (NO_GROUP - 1)

static bool is_ours(const onnx_node *node)
{
    return node->group != NO_GROUP;
}

/* The groups are a union-find forest, in which `group` is the index of a node's parent. */
static size_t root_of(onnx_node *nodes, const onnx_node *node)
{
    size_t index = node->group;
    while (nodes[index].group != index) {
        nodes[index].group = nodes[nodes[index].group].group;
        index = nodes[index].group;
    }
    return index;
}

static void join_by_stage(onnx_model *model, size_t *stages)
{
    onnx_node *nodes = model->nodes;
    for (size_t i = 0; i < model->node_count; i++) {
        const onnx_node *node = &nodes[i];
        for (size_t slot = 0; slot < node->input_count; slot++) {
            const onnx_node *producer = producer_at(node, slot);
            if (!producer)
                continue;
            const size_t stage = stages[producer - nodes] + (is_ours(producer) && !is_ours(node));
            stages[i] = stage > stages[i] ? stage : stages[i];
        }
        for (size_t slot = 0; is_ours(node) && slot < node->input_count; slot++) {
            const onnx_node *producer = producer_at(node, slot);
            if (producer && is_ours(producer) && stages[producer - nodes] == stages[i])
                nodes[root_of(nodes, producer)].group = root_of(nodes, node);
        }
    }
}

/* A group that only one other reads can wait for it, whatever their stages. */
static void join_with_only_reader(onnx_model *model, size_t *readers)
{
    onnx_node *nodes = model->nodes;
    for (size_t i = 0; i < model->node_count; i++)
        readers[i] = NO_GROUP;
    for (size_t i = 0; i < model->node_count; i++) {
        const size_t to = is_ours(&nodes[i]) ? root_of(nodes, &nodes[i]) : MANY;
        for (size_t slot = 0; slot < nodes[i].input_count; slot++) {
            const onnx_node *producer = producer_at(&nodes[i], slot);
            const size_t from = producer && is_ours(producer) ? root_of(nodes, producer) : to;
            if (from != to)
                readers[from] = readers[from] == NO_GROUP || readers[from] == to ? to : MANY;
        }
    }
    for (size_t i = 0; i < model->node_count; i++)
        if (readers[i] != NO_GROUP && readers[i] != MANY)
            nodes[i].group = readers[i];
}

bool join_groups(onnx_model *model)
{
    size_t *scratch = arena_array(&model->memory, model->node_count, sizeof *scratch);
    if (!scratch)
        return false;
    join_by_stage(model, scratch);
    join_with_only_reader(model, scratch);
    for (size_t i = 0; i < model->node_count; i++)
        if (is_ours(&model->nodes[i]))
            model->nodes[i].group = root_of(model->nodes, &model->nodes[i]);
    return true;
}
