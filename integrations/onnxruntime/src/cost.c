/* The constants are AArch64 instructions, counted on models of one node: ONNX Runtime's lowest
 * figure for each kind of work, and about our highest. tests/test_aarch64.py checks on random
 * models that what they let through does gain. */
#include "cost.h"

#include "operators/operators.h"

#include <arm_compute/cpu.h>

#include <string.h>

/* ONNX Runtime pays for each node, and writes the result of each. We pay for the partition, and
 * write only its outputs and its workspace. */
static const cost_estimate per_byte_written = {.ours = 0.16, .theirs = 0.12};
enum { THEIRS_PER_NODE = 1500 };
enum { PER_PARTITION = 12000, PER_EDGE = 1000, PER_PASS = 600, COMPILING_PER_STEP = 30000 };

/* Moving data costs this much more for each contiguous block. */
static const cost_estimate per_block = {.ours = 7, .theirs = 25};
static const cost_estimate per_repeated_block = {.ours = 7, .theirs = 0};
static const cost_estimate per_gathered_block = {.ours = 50, .theirs = 30};
/* Transposes that move one axis of small blocks, for which ONNX Runtime has loops of its own. */
static const cost_estimate per_matrix_element = {.ours = 2, .theirs = 0.6};
static const cost_estimate per_channel_element = {.ours = 0.6, .theirs = 2};

/* Arithmetic costs this much for each element that is read, and for each that is written. */
typedef struct arithmetic_cost {
    cost_estimate per_input, per_output;
} arithmetic_cost;

static const arithmetic_cost widening = {{0, 0}, {.ours = 0.6, .theirs = 1.7}};
static const arithmetic_cost narrowing = {{0, 0}, {.ours = 1.3, .theirs = 0.6}};
static const arithmetic_cost reducing = {{.ours = 0.7, .theirs = 0.85}, {.ours = 16, .theirs = 28}};
static const arithmetic_cost indexing = {{.ours = 5, .theirs = 6}, {.ours = 10, .theirs = 35}};
static const arithmetic_cost blending = {{.ours = 28, .theirs = 0}, {.ours = 14, .theirs = 25}};
static const arithmetic_cost repeating = {{0, 0}, {.ours = 1.1, .theirs = 1.5}};

static void add(cost_estimate *total, cost_estimate each, double count)
{
    total->ours += each.ours * count;
    total->theirs += each.theirs * count;
}

static bool has_neon(void)
{
    return ac_cpu_features() & AC_CPU_NEON;
}

static double elements_of(const onnx_value *value)
{
    return value ? (double)ac_shape_elements(&value->built.shape) : 0;
}

static double bytes_of(const onnx_value *value)
{
    return value ? elements_of(value) * (double)ac_type_size(value->type) : 0;
}

/* Moving data */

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

static void add_copy(cost_estimate *total, const onnx_node *node)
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

static void add_transpose(cost_estimate *total, const onnx_node *node)
{
    if (!node_is(node, "Transpose")) { /* Between depth and space. */
        add(total, (cost_estimate){.ours = 2, .theirs = 3}, elements_of(node->inputs[0]));
        return;
    }
    const simple_transpose simple = simplify(node);
    if (simple.moved == 0 || simple.block_bytes == 0)
        return;
    const double blocks = bytes_of(node->inputs[0]) / simple.block_bytes;
    if (simple.moved > 2 || simple.block_bytes > 8)
        add(total, (cost_estimate){.ours = per_block.ours, .theirs = 14}, blocks);
    else if (has_neon() && is_few_channels(&simple))
        add(total, per_channel_element, blocks);
    else
        add(total, per_matrix_element, blocks);
}

/* Arithmetic */

static bool is_byte(ac_type type)
{
    return type == AC_TYPE_U8 || type == AC_TYPE_I8;
}

/* The figures hold for the rows and columns of NCHW, with rows of at least this many elements. */
enum { NARROWEST_RESIZE = 8 };

static const arithmetic_cost *resizing(const onnx_node *node)
{
    const ac_shape *from = &node->inputs[0]->built.shape, *to = &node->outputs[0]->built.shape;
    if (from->rank != 4 || from->extents[0] != to->extents[0] || from->extents[1] != to->extents[1])
        return NULL;
    if (to->extents[3] < NARROWEST_RESIZE)
        return NULL;
    if (strcmp(node_text(node, "mode", "nearest"), "nearest") != 0)
        return &blending;
    for (int axis = 2; axis < 4; axis++)
        if (from->extents[axis] == 0 || to->extents[axis] % from->extents[axis] != 0)
            return NULL;
    const char *grid = node_text(node, "coordinate_transformation_mode", "half_pixel");
    const char *rounding = node_text(node, "nearest_mode", "round_prefer_floor");
    const bool repeats = strcmp(grid, "asymmetric") == 0
                             ? strcmp(rounding, "floor") == 0
                             : strstr(grid, "half_pixel") && strstr(rounding, "round_prefer");
    return repeats ? &repeating : NULL;
}

/* NULL where the library is not reliably the faster. */
static const arithmetic_cost *arithmetic_of(const onnx_node *node)
{
    const ac_type from = node->inputs[0]->type, to = node->outputs[0]->type;
    const bool is_float = from == AC_TYPE_F32;
    switch (operator_of(node)->work) {
    case WORK_CONVERT:
        if (is_byte(from) && to == AC_TYPE_F32)
            return &widening;
        return is_float && is_byte(to) ? &narrowing : NULL;
    case WORK_REDUCE: return is_float ? &reducing : NULL;
    case WORK_FIND_INDEX: return is_float || is_byte(from) ? &indexing : NULL;
    case WORK_RESIZE: return is_float ? resizing(node) : NULL;
    default: return NULL;
    }
}

const char *slower_kernel(const onnx_node *node)
{
    const work_kind work = operator_of(node)->work;
    if (work == WORK_NONE || work == WORK_COPY || work == WORK_TRANSPOSE)
        return NULL;
    if (!has_neon())
        return "without NEON, ONNX Runtime's arithmetic is faster";
    return arithmetic_of(node) ? NULL : "ONNX Runtime's kernel for this case may be faster";
}

/* Partitions */

static void add_node(cost_estimate *total, const onnx_node *node)
{
    const work_kind work = operator_of(node)->work;
    total->theirs += THEIRS_PER_NODE;
    for (size_t i = 0; work != WORK_NONE && i < node->output_count; i++)
        total->theirs += per_byte_written.theirs * bytes_of(node->outputs[i]);

    const arithmetic_cost *arithmetic = arithmetic_of(node);
    if (arithmetic) {
        add(total, arithmetic->per_input, elements_of(node->inputs[0]));
        add(total, arithmetic->per_output, elements_of(node->outputs[0]));
    } else if (work == WORK_COPY) {
        add_copy(total, node);
    } else if (work == WORK_TRANSPOSE) {
        add_transpose(total, node);
    }
}

/* A batch comes in a few sizes, which the cache holds. Any other extent may be new in each run, as
 * the length of a growing sequence is. */
static bool may_compile_in_each_run(const partition *part)
{
    for (size_t i = 0; i < part->input_count; i++)
        for (int axis = 1; axis < part->inputs[i]->shape.rank; axis++)
            if (part->inputs[i]->shape.extents[axis] == AC_UNKNOWN_EXTENT)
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
    total.ours += per_byte_written.ours * written;

    for (size_t i = 0; i < part->node_count; i++)
        add_node(&total, part->nodes[i]);
    return total;
}
