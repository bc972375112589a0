/* Pooling is a pad, sliding windows, and a reduction over each window. */
#include "operators.h"

#include <float.h>
#include <string.h>

/* The batch and the channels come first. Each spatial axis adds one more for its windows. */
enum { FIRST_SPATIAL_AXIS = 2, MAX_SPATIAL_AXES = (AC_MAX_RANK - FIRST_SPATIAL_AXIS) / 2 };

/* The windows along one axis. */
typedef struct pooled_axis {
    int64_t extent, size, step, dilation;
    int64_t before, after; /* The padding that the node asks for. */
    int64_t count;         /* With `ceil_mode`, the last window may reach past that padding. */
} pooled_axis;

typedef struct pooling {
    int count;
    pooled_axis axes[MAX_SPATIAL_AXES];
} pooling;

static int64_t span_of(const pooled_axis *axis)
{
    return (axis->size - 1) * axis->dilation + 1;
}

/* How far the last window reaches past the input. Negative if it stops short. */
static int64_t overhang_of(const pooled_axis *axis)
{
    return (axis->count - 1) * axis->step + span_of(axis) - axis->before - axis->extent;
}

/* Reading the node */

static int64_t entry(const onnx_node *node, const char *name, int index, int64_t otherwise)
{
    const onnx_attribute *list = node_attribute(node, name);
    return list && (size_t)index < list->ints.count ? list->ints.at[index] : otherwise;
}

static bool is_within(int64_t number, int64_t least)
{
    return number >= least && number <= INT32_MAX;
}

/* SAME_UPPER and SAME_LOWER pad so that there is a window for each step. */
static bool pad_to_same(graph_builder *builder, bool is_lower, pooled_axis *axis)
{
    axis->before = 0;
    axis->count = (axis->extent + axis->step - 1) / axis->step;
    const int64_t total = overhang_of(axis);
    if (total < 0 || axis->dilation != 1)
        return decline(builder->error, "ONNX Runtime and ONNX pad such windows differently");
    axis->before = (total + is_lower) / 2;
    axis->after = total - axis->before;
    return true;
}

static bool count_windows(graph_builder *builder, bool rounds_up, pooled_axis *axis)
{
    const int64_t room = axis->before + axis->extent + axis->after - span_of(axis);
    if (room < 0)
        return decline(builder->error, "its window is larger than its padded input");
    axis->count = (room + (rounds_up ? axis->step - 1 : 0)) / axis->step + 1;
    if (rounds_up && (axis->count - 1) * axis->step >= axis->before + axis->extent)
        axis->count--; /* No window starts in the padding at the end. */
    return true;
}

static bool read_pooling(graph_builder *builder, const onnx_node *node, pooling *pool)
{
    const ac_shape *shape = &node->inputs[0]->built.shape;
    const char *padding = node_text(node, "auto_pad", "NOTSET");
    const bool is_padded = strcmp(padding, "VALID") != 0;
    *pool = (pooling){.count = shape->rank - FIRST_SPATIAL_AXIS};
    if (pool->count < 1 || pool->count > MAX_SPATIAL_AXES)
        return decline(builder->error, "it pools %d axes", pool->count);

    for (int i = 0; i < pool->count; i++) {
        pooled_axis *axis = &pool->axes[i];
        *axis = (pooled_axis){.extent = shape->extents[FIRST_SPATIAL_AXIS + i],
                              .size = entry(node, "kernel_shape", i, 0),
                              .step = entry(node, "strides", i, 1),
                              .dilation = entry(node, "dilations", i, 1),
                              .before = is_padded ? entry(node, "pads", i, 0) : 0,
                              .after = is_padded ? entry(node, "pads", pool->count + i, 0) : 0};
        if (!is_extent_known(node, FIRST_SPATIAL_AXIS + i))
            return decline(builder->error, "the extents that it pools are not known");
        if (!is_within(axis->extent, 1) || !is_within(axis->size, 1) || !is_within(axis->step, 1) ||
            !is_within(axis->dilation, 1) || !is_within(axis->before, 0) ||
            !is_within(axis->after, 0))
            return decline(builder->error, "its windows are out of range");

        const bool counted = strncmp(padding, "SAME", 4) == 0
                                 ? pad_to_same(builder, strcmp(padding, "SAME_LOWER") == 0, axis)
                                 : count_windows(builder, node_int(node, "ceil_mode", 0), axis);
        if (!counted)
            return false;
    }
    return true;
}

/* Adding the layers */

static bool add_pooling(graph_builder *builder, const pooling *pool, ac_reduction reduction,
                        ac_element padding, tensor *current)
{
    ac_pad_desc pad = {.count = current->shape.rank, .has_value = true, .value = padding};
    ac_sliding_windows_desc windows = {.axes = {.count = pool->count}};
    ac_reduce_desc reduce = {.reduction = reduction, .axes = {.count = pool->count}};
    for (int i = 0; i < pool->count; i++) {
        const pooled_axis *axis = &pool->axes[i];
        pad.before[FIRST_SPATIAL_AXIS + i] = axis->before;
        pad.after[FIRST_SPATIAL_AXIS + i] = overhang_of(axis);
        windows.axes.at[i] = FIRST_SPATIAL_AXIS + i;
        windows.sizes[i] = axis->size;
        windows.steps[i] = axis->step;
        windows.dilations[i] = axis->dilation;
        reduce.axes.at[i] = -1 - i;
    }
    const ac_layer_desc layers[] = {
        {.type = AC_LAYER_PAD, .pad = pad},
        {.type = AC_LAYER_SLIDING_WINDOWS, .sliding_windows = windows},
        {.type = AC_LAYER_REDUCE, .reduce = reduce},
    };
    return then(builder, &layers[0], current) && then(builder, &layers[1], current) &&
           then(builder, &layers[2], current);
}

/* What ONNX Runtime starts a maximum from. It pools f16 as f32, whose lowest becomes -infinity. */
static ac_element lowest_of(ac_type type)
{
    switch (type) {
    case AC_TYPE_I8: return (ac_element){.i8 = INT8_MIN};
    case AC_TYPE_F16: return (ac_element){.u16 = 0xFC00};
    case AC_TYPE_BF16: return (ac_element){.u16 = 0xFF80};
    case AC_TYPE_F32: return (ac_element){.f32 = -FLT_MAX};
    case AC_TYPE_F64: return (ac_element){.f64 = -DBL_MAX};
    default: return (ac_element){0};
    }
}

bool lower_max_pool(graph_builder *builder, const onnx_node *node)
{
    if (node->output_count > 1 && node->outputs[1])
        return decline(builder->error, "the library gives no indices of maxima in windows");
    pooling pool;
    tensor *result = start_from(node);
    return read_pooling(builder, node, &pool) &&
           add_pooling(builder, &pool, AC_REDUCE_MAX, lowest_of(node->inputs[0]->type), result);
}

/* How many elements of a window lie from `first` up to `end`, counted in the input. */
static int64_t elements_between(const pooled_axis *axis, int64_t window, int64_t first, int64_t end)
{
    int64_t count = 0;
    for (int64_t i = 0; i < axis->size; i++) {
        const int64_t place = window * axis->step + i * axis->dilation - axis->before;
        count += place >= first && place < end;
    }
    return count;
}

/* The mean divided by a window's whole size. Where only 2 of its 3 columns count, it is scaled by
 * 3/2, and likewise along each other axis. */
static bool correct_means(graph_builder *builder, const pooled_axis *axis, int index,
                          bool counts_padding, tensor *current)
{
    const int64_t first = counts_padding ? -axis->before : 0;
    const int64_t end = axis->extent + (counts_padding ? axis->after : 0);
    if (first == -axis->before && axis->extent + overhang_of(axis) <= end)
        return true;

    float *factors = arena_array(builder->memory, (size_t)axis->count, sizeof *factors);
    if (!factors)
        return decline(builder->error, "out of memory");
    for (int64_t window = 0; window < axis->count; window++) {
        const int64_t counted = elements_between(axis, window, first, end);
        factors[window] = counted ? (float)axis->size / (float)counted : 0;
    }

    tensor sources[] = {*current, {.shape = {1, {(ptrdiff_t)axis->count}}}};
    const ac_layer_desc scale = {
        .type = AC_LAYER_CONVERT,
        .convert = {.axis = index,
                    .scale = {.count = (ptrdiff_t)axis->count, .table = AC_TYPE_F32}}};
    return add_constant(builder, AC_TYPE_F32, factors, &sources[1]) &&
           add_layer(builder, &scale, sources, 2, current);
}

bool lower_average_pool(graph_builder *builder, const onnx_node *node)
{
    pooling pool;
    tensor *result = start_from(node);
    if (!read_pooling(builder, node, &pool) ||
        !add_pooling(builder, &pool, AC_REDUCE_MEAN, (ac_element){0}, result))
        return false;
    const bool counts_padding = node_int(node, "count_include_pad", 0);
    for (int i = 0; i < pool.count; i++) {
        const pooled_axis *axis = &pool.axes[i];
        if (counts_padding && overhang_of(axis) > axis->after && node->version < 19)
            return decline(builder->error, "ONNX Runtime counts what lies past its padding");
        if (!correct_means(builder, axis, FIRST_SPATIAL_AXIS + i, counts_padding, result))
            return false;
    }
    return true;
}
