#include "samples.h"

#include "operators/builder.h"
#include "partition.h"

#include <string.h>

/* What stands for an unknown extent: the least work, or a size with many divisors. */
static const ptrdiff_t stand_ins[SAMPLE_SIZES] = {1, 240};

static bool has_rank(const ac_shape *shape)
{
    return shape->rank >= 0 && shape->rank <= AC_MAX_RANK;
}

bool is_variable(const onnx_value *value)
{
    return !has_rank(&value->samples->shape) ||
           !bindings_equal(&value->samples[SMALL_SAMPLE], &value->samples[LARGE_SAMPLE], 1);
}

/* Guessing */

static ptrdiff_t from_end(const ac_shape *shape, int back)
{
    return back <= shape->rank ? shape->extents[shape->rank - back] : 1;
}

static ac_shape product_shape(const ac_shape *a, const ac_shape *b)
{
    if (a->rank < 2 || b->rank < 2)
        return (ac_shape){.rank = AC_UNKNOWN_RANK};
    ac_shape shape = {.rank = a->rank > b->rank ? a->rank : b->rank};
    for (int back = 3; back <= shape.rank; back++)
        shape.extents[shape.rank - back] = from_end(from_end(a, back) == 1 ? b : a, back);
    shape.extents[shape.rank - 2] = from_end(a, 2);
    shape.extents[shape.rank - 1] = from_end(b, 1);
    return shape;
}

/* An unknown extent of the input is taken to carry over, less for each stride of a window. */
static ac_shape inherited_shape(const onnx_node *node, const onnx_value *input, sample_size size)
{
    const onnx_attribute *strides = node_attribute(node, "strides");
    ac_shape shape = input->samples[size].shape;
    for (int axis = 0; axis < shape.rank; axis++) {
        const bool has_stride = strides && axis >= 2 && (size_t)axis - 2 < strides->ints.count;
        const int64_t stride = has_stride ? strides->ints.at[axis - 2] : 1;
        if (input->shape.rank == shape.rank && input->shape.extents[axis] != AC_UNKNOWN_EXTENT)
            shape.extents[axis] = AC_UNKNOWN_EXTENT;
        else if (stride > 1 && shape.extents[axis] > 0)
            shape.extents[axis] = (ptrdiff_t)((shape.extents[axis] - 1) / stride + 1);
    }
    return shape;
}

/* The number that a shape value or a constant holds, or -1. */
static int64_t sampled_count(const onnx_value *value, sample_size size)
{
    if (value && value->is_shape)
        return value->samples[size].elements[0];
    return value && value->is_constant && value->ints.count == 1 ? value->ints.at[0] : -1;
}

/* What the node's inputs suggest for its output. The rank or any extent may stay unknown. */
static ac_shape likely_shape(const onnx_node *node, sample_size size)
{
    const onnx_value *first = node_input(node, 0), *second = node_input(node, 1);
    ac_shape shape = {.rank = AC_UNKNOWN_RANK};
    if (!first || !has_rank(&first->samples[size].shape))
        return shape;
    const binding *input = &first->samples[size];

    if (node_is(node, "MatMul") && second && has_rank(&second->samples[size].shape))
        return product_shape(&input->shape, &second->samples[size].shape);
    if (node_is(node, "Range")) {
        const int64_t start = sampled_count(first, size), end = sampled_count(second, size);
        const bool counts =
            start >= 0 && end >= start && sampled_count(node_input(node, 2), size) == 1;
        return counts ? (ac_shape){1, {(ptrdiff_t)(end - start)}} : shape;
    }
    if (node_is(node, "ConstantOfShape") && first->is_shape) {
        const size_t rank = (size_t)ac_shape_elements(&input->shape);
        ac_shape_from_int64(input->elements, rank, &shape, NULL);
        return shape;
    }
    return inherited_shape(node, first, size);
}

/* Fills in what the model does not record, from `likely` or else by a stand-in. Returns the last
 * axis that got a stand-in, or -1. */
static int complete(onnx_value *value, sample_size size, const ac_shape *likely)
{
    ac_shape *shape = &value->samples[size].shape;
    int last = -1;
    *shape = value->shape;
    for (int axis = 0; has_rank(shape) && axis < shape->rank; axis++) {
        ptrdiff_t *extent = &shape->extents[axis];
        if (*extent == AC_UNKNOWN_EXTENT && likely && likely->rank == shape->rank)
            *extent = likely->extents[axis];
        if (*extent < 0) {
            *extent = stand_ins[size];
            last = axis;
        }
    }
    return last;
}

static bool reads_resizable(const onnx_node *node)
{
    for (size_t slot = 0; slot < node->input_count; slot++)
        if (node->inputs[slot] && node->inputs[slot]->may_resize)
            return true;
    return false;
}

/* An unknown first axis counts as a batch. */
static void sample_source(onnx_value *input)
{
    for (sample_size size = 0; size < SAMPLE_SIZES; size++)
        input->may_resize = complete(input, size, NULL) > 0 || input->shape.rank == AC_UNKNOWN_RANK;
}

void guess_samples(const onnx_node *node)
{
    for (size_t slot = 0; slot < node->input_count; slot++)
        if (node->inputs[slot] && !node->inputs[slot]->producer)
            sample_source(node->inputs[slot]);

    for (sample_size size = 0; size < SAMPLE_SIZES; size++) {
        const ac_shape likely = likely_shape(node, size);
        const bool may_resize = reads_resizable(node);
        for (size_t slot = 0; slot < node->output_count; slot++) {
            onnx_value *output = node->outputs[slot];
            if (!output)
                continue;
            if (output->shape.rank == AC_UNKNOWN_RANK && node_is(node, "MatMul"))
                output->shape = (ac_shape){likely.rank, {-1, -1, -1, -1, -1, -1, -1, -1}};
            /* An extent that no input explains may depend on data, as NonZero's does. */
            output->may_resize |= complete(output, size, &likely) >= 0 || may_resize;
        }
    }
}

/* Trying */

static bool reads_variable(const onnx_node *node)
{
    for (size_t slot = 0; slot < node->input_count; slot++)
        if (node->inputs[slot] && is_variable(node->inputs[slot]))
            return true;
    return false;
}

static void keep_as_sample(const onnx_node *node, sample_size size)
{
    for (size_t slot = 0; slot < node->output_count; slot++) {
        onnx_value *output = node->outputs[slot];
        if (!output)
            continue;
        output->samples[size] = (binding){.shape = output->built.shape};
        output->is_shape = output->ints.at != NULL;
        output->may_resize = reads_resizable(node);
        if (output->is_shape)
            memcpy(output->samples[size].elements, output->ints.at,
                   output->ints.count * sizeof *output->ints.at);
    }
}

static bool try_on_sample(const partition *alone, sample_size size, ac_error *why)
{
    compiled_partition compiled;
    if (!partition_try(alone, size, &compiled, why))
        return false;
    compiled_partition_free(&compiled);
    keep_as_sample(alone->nodes[0], size);
    return true;
}

/* The samples need not fit together: a mask may have to be one longer than a cache. So a node may
 * fail on one of them. Its guess for that one stays, unless it lacks a rank or its elements. */
static void borrow_sample(const onnx_node *node, sample_size from, sample_size to)
{
    for (size_t slot = 0; slot < node->output_count; slot++) {
        onnx_value *output = node->outputs[slot];
        if (output && (output->is_shape ||
                       output->samples[to].shape.rank != output->samples[from].shape.rank))
            output->samples[to] = output->samples[from];
    }
}

bool try_on_samples(onnx_model *model, onnx_node *node, ac_error *why)
{
    partition alone = {.nodes = &node, .node_count = 1};
    if (!partition_find_edges(&alone, &model->memory))
        return decline(why, "out of memory");
    const bool fits_small = try_on_sample(&alone, SMALL_SAMPLE, why);
    if (!reads_variable(node)) {
        if (fits_small)
            keep_as_sample(node, LARGE_SAMPLE);
        return fits_small;
    }
    const bool fits_large = try_on_sample(&alone, LARGE_SAMPLE, why);
    if (fits_small && !fits_large)
        borrow_sample(node, SMALL_SAMPLE, LARGE_SAMPLE);
    if (fits_large && !fits_small)
        borrow_sample(node, LARGE_SAMPLE, SMALL_SAMPLE);
    return fits_small || fits_large;
}
