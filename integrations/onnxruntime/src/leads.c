#include "leads.h"

#include "operators/operators.h"

#include <math.h>
#include <string.h>

static double elements_of(const onnx_value *value)
{
    return value ? (double)ac_shape_elements(&value->built.shape) : 0;
}

double bytes_of(const onnx_value *value)
{
    return value ? elements_of(value) * (double)ac_type_size(value->type) : 0;
}

bool has_neon(void)
{
    return ac_cpu_features() & AC_CPU_NEON;
}

bool moves_data(const onnx_node *node)
{
    const work_kind work = operator_of(node)->work;
    return work == WORK_COPY || work == WORK_TRANSPOSE;
}

/* Moving data. ONNX Runtime writes each node's result, and has a call for each contiguous block. */

static const double per_byte_written = 0.125;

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

static double copy_lead(const onnx_node *node)
{
    if (node_is(node, "Gather")) /* Its blocks cost both about the same. */
        return 0;
    double blocks = 0;
    for (size_t i = 0; i < operand_count(node); i++)
        for (size_t j = 0; j < node->output_count; j++)
            blocks += blocks_of(node->inputs[i], node->outputs[j]);
    return blocks * (node_is(node, "Expand Tile") ? -7 : 18);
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

static double transpose_lead(const onnx_node *node)
{
    if (!node_is(node, "Transpose")) /* Between depth and space. */
        return elements_of(node->inputs[0]);
    const simple_transpose simple = simplify(node);
    if (simple.moved == 0 || simple.block_bytes == 0)
        return 0;
    const double blocks = bytes_of(node->inputs[0]) / simple.block_bytes;
    if (simple.moved > 2 || simple.block_bytes > 8)
        return 10 * blocks;

    /* It has loops for one axis of small blocks: square tiles of 4 floats or of 8 bytes. */
    const bool has_tiles = simple.block_bytes == 4 || simple.block_bytes == 1;
    const bool fills_tiles = has_tiles && simple.shortest > (simple.block_bytes == 1 ? 4 : 3);
    if (!has_neon() || fills_tiles || simple.block_bytes == 8)
        return -0.9 * blocks;
    return blocks;
}

/* Computing, on f32 */

/* For each element that is read, and for each that is written. */
typedef struct lead {
    double per_input, per_output;
} lead;

static const lead leads[] = {
    [WORK_EVEN] = {0, -0.6},      [WORK_CONVERT] = {0, 0.1},  [WORK_ARITHMETIC] = {0, 0.4},
    [WORK_HARD_SWISH] = {0, 1.8}, [WORK_ACTIVATION] = {0, 3}, [WORK_SOFTMAX] = {0, 0.5},
    [WORK_NORM] = {0, 4},         [WORK_REDUCE] = {0.15, 12}, [WORK_FIND_INDEX] = {1, 20},
    [WORK_TOP_K] = {3, -2500},    [WORK_POOL] = {1.2, 0},     [WORK_RESIZE] = {-28, 11},
};

static bool is_byte(ac_type type)
{
    return type == AC_TYPE_U8 || type == AC_TYPE_I8;
}

static bool is_quick_conversion(const onnx_node *node)
{
    const ac_type from = node->inputs[0]->type, to = node->outputs[0]->type;
    if (to == AC_TYPE_F32)
        return from == AC_TYPE_F16 || is_byte(from);
    return from == AC_TYPE_F32 && (to == AC_TYPE_F16 || node_is(node, "QuantizeLinear"));
}

/* Pools and resizes were counted on the rows and columns of NCHW, with rows of 8 or more. */
static bool is_on_planes(const onnx_node *node)
{
    const ac_shape *from = &node->inputs[0]->built.shape, *to = &node->outputs[0]->built.shape;
    return from->rank == 4 && from->extents[0] == to->extents[0] &&
           from->extents[1] == to->extents[1] && to->extents[3] >= 8;
}

/* Whether a nearest resize only repeats each element, as a broadcast does. */
static bool repeats(const onnx_node *node)
{
    const ac_shape *from = &node->inputs[0]->built.shape, *to = &node->outputs[0]->built.shape;
    for (int axis = 2; axis < 4; axis++)
        if (from->extents[axis] == 0 || to->extents[axis] % from->extents[axis] != 0)
            return false;
    const char *grid = node_text(node, "coordinate_transformation_mode", "half_pixel");
    const char *rounding = node_text(node, "nearest_mode", "round_prefer_floor");
    return strcmp(grid, "asymmetric") == 0
               ? strcmp(rounding, "floor") == 0
               : strstr(grid, "half_pixel") && strstr(rounding, "round_prefer");
}

/* The entry of `leads` that holds for the node, or WORK_NONE. */
static work_kind counted_work(const onnx_node *node)
{
    const work_kind work = operator_of(node)->work;
    const ac_type type = node->inputs[node_is(node, "Where") ? 1 : 0]->type;
    if (work == WORK_CONVERT)
        return is_quick_conversion(node) ? work : WORK_NONE;
    if (type != AC_TYPE_F32)
        return work == WORK_FIND_INDEX && is_byte(type) ? work : WORK_NONE;
    if ((work == WORK_POOL || work == WORK_RESIZE) && !is_on_planes(node))
        return WORK_NONE;
    if (work == WORK_RESIZE && strcmp(node_text(node, "mode", "nearest"), "nearest") == 0)
        return repeats(node) ? WORK_ARITHMETIC : WORK_NONE;
    return work;
}

double lead_of(const onnx_node *node)
{
    const work_kind work = operator_of(node)->work;
    if (work == WORK_NONE || node->outputs[0]->is_shape)
        return 0;
    /* Folded into a matrix product, a transpose still costs 0.7 for each element of each repeat. */
    repeated_matrices found;
    if (find_repeated_matrices(node, &found) && found.expand->group == node->group)
        return (0.7 - 1 / (double)found.repeats) * elements_of(node->inputs[0]);
    if (moves_data(node)) {
        double total = work == WORK_COPY ? copy_lead(node) : transpose_lead(node);
        for (size_t slot = 0; slot < node->output_count; slot++)
            total += per_byte_written * bytes_of(node->outputs[slot]);
        return total;
    }
    const work_kind counted = has_neon() ? counted_work(node) : WORK_NONE;
    if (counted == WORK_NONE)
        return -INFINITY;
    return leads[counted].per_input * elements_of(node->inputs[0]) +
           leads[counted].per_output * elements_of(node->outputs[0]);
}

/* A small loss is borne, since the node may join two partitions into one. */
const char *slower_kernel(const onnx_node *node)
{
    if (moves_data(node) || lead_of(node) >= -elements_of(node->outputs[0]))
        return NULL;
    return has_neon() ? "ONNX Runtime's kernel for this case may be faster"
                      : "without NEON, ONNX Runtime's arithmetic is faster";
}
