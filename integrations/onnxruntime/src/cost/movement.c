/* The cost of copies and transposes, which depends on how long their contiguous blocks are. */
#include "rates.h"

#include "operators/operators.h"

/* For each contiguous block. */
static const cost_estimate per_block = {.ours = 7, .theirs = 25};
static const cost_estimate per_repeated_block = {.ours = 7, .theirs = 0};
static const cost_estimate per_gathered_block = {.ours = 50, .theirs = 30};
static const cost_estimate per_transposed_block = {.ours = 7, .theirs = 14};
static const cost_estimate per_depth_element = {.ours = 2, .theirs = 3};
/* Transposes that move one axis of small blocks, for which ONNX Runtime has loops of its own. */
static const cost_estimate per_matrix_element = {.ours = 2, .theirs = 0.6};
static const cost_estimate per_channel_element = {.ours = 0.6, .theirs = 2};

/* The blocks of the output, if the innermost axis whose extent changes lies within a block. A slice
 * from [8,6,5] to [8,2,5] has 8 blocks. */
static double blocks_of(const onnx_value *input, const onnx_value *output)
{
    if (!input || !output)
        return 0;
    const ac_shape *from = &input->built.shape, *to = &output->built.shape;
    int back = 1;
    while (back < from->rank && back < to->rank &&
           from->extents[from->rank - back] == to->extents[to->rank - back])
        back++;
    double blocks = 1;
    for (int axis = 0; axis < to->rank - back; axis++)
        blocks *= (double)to->extents[axis];
    return blocks;
}

/* The same where an axis is indexed: each index gives a block. */
static double gathered_blocks_of(const onnx_node *node)
{
    const ac_shape *shape = &node->inputs[0]->built.shape;
    const int64_t axis = ac_wrap_around(node_int(node, "axis", 0), shape->rank);
    double blocks = elements_of(node->inputs[1]);
    for (int outer = 0; outer < axis; outer++)
        blocks *= (double)shape->extents[outer];
    return blocks;
}

void add_copy(cost_estimate *total, const onnx_node *node)
{
    if (node_is(node, "Gather")) {
        const double blocks = gathered_blocks_of(node);
        const bool is_quick =
            node->inputs[1]->shape.rank == 0 || blocks == elements_of(node->outputs[0]);
        add(total, is_quick ? per_block : per_gathered_block, blocks);
        return;
    }
    const cost_estimate each = node_is(node, "Expand Tile") ? per_repeated_block : per_block;
    for (size_t i = 0; i < operand_count(node); i++)
        for (size_t j = 0; j < node->output_count; j++)
            add(total, each, blocks_of(node->inputs[i], node->outputs[j]));
}

/* A transpose, with the axes that stay together counted as one and those of extent 1 left out. */
typedef struct simple_transpose {
    int moved;          /* The axes that change their places: 0, or 2 and more. */
    double shortest;    /* The least extent among those. */
    double block_bytes; /* What the axes that stay innermost hold. */
} simple_transpose;

static simple_transpose simplify(const onnx_node *node)
{
    const ac_shape *shape = &node->inputs[0]->built.shape;
    const onnx_attribute *given = node_attribute(node, "perm");
    int place[AC_MAX_RANK], order[AC_MAX_RANK], rank = 0;
    double extents[AC_MAX_RANK];
    for (int axis = 0, kept = 0; axis < shape->rank; axis++)
        place[axis] = shape->extents[axis] == 1 ? -1 : kept++;
    for (int i = 0; i < shape->rank; i++) {
        const int64_t axis = given && given->ints.count
                                 ? ac_wrap_around(given->ints.at[i], shape->rank)
                                 : shape->rank - 1 - i;
        if (place[axis] >= 0) {
            extents[rank] = (double)shape->extents[axis];
            order[rank++] = place[axis];
        }
    }

    simple_transpose simple = {.shortest = elements_of(node->inputs[0]),
                               .block_bytes = (double)ac_type_size(node->inputs[0]->type)};
    for (; rank > 0 && order[rank - 1] == rank - 1; rank--)
        simple.block_bytes *= extents[rank - 1];
    int i = 0;
    while (i < rank && order[i] == i)
        i++;
    for (; i < rank; simple.moved++) {
        double extent = extents[i++];
        while (i < rank && order[i] == order[i - 1] + 1)
            extent *= extents[i++];
        simple.shortest = extent < simple.shortest ? extent : simple.shortest;
    }
    return simple;
}

/* Such as RGB: too few for ONNX Runtime's square tiles, which are 4 floats or 8 bytes wide. */
static bool is_few_channels(const simple_transpose *simple)
{
    return (simple->block_bytes == 1 && simple->shortest <= 4) ||
           (simple->block_bytes == 4 && simple->shortest <= 3);
}

void add_transpose(cost_estimate *total, const onnx_node *node)
{
    if (!node_is(node, "Transpose")) { /* Between depth and space. */
        add(total, per_depth_element, elements_of(node->inputs[0]));
        return;
    }
    const simple_transpose simple = simplify(node);
    if (simple.moved == 0 || simple.block_bytes == 0)
        return;
    const double blocks = bytes_of(node->inputs[0]) / simple.block_bytes;
    if (simple.moved > 2 || simple.block_bytes > 8)
        add(total, per_transposed_block, blocks);
    else if (has_neon() && is_few_channels(&simple))
        add(total, per_channel_element, blocks);
    else
        add(total, per_matrix_element, blocks);
}
