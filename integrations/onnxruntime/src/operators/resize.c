/* Resize. The library places its samples by the two sizes, in integers. ONNX Runtime places them by
 * a scale, in f32. A node is taken only where both come to the same places. */
#include "operators.h"

#include <float.h>
#include <string.h>

enum { SCALES_SLOT = 2, SIZES_SLOT = 3 };

/* Up to here, no product of two extents overflows. */
#define MAX_EXTENT 0x1p30f

typedef struct named {
    const char *name;
    int value;
} named;

static const named modes[] = {
    {"nearest", AC_INTERPOLATION_NEAREST}, {"linear", AC_INTERPOLATION_BILINEAR}, {NULL, 0}};

/* The first three agree wherever the scale is the ratio of the sizes, but see grid_of(). */
static const named grids[] = {
    {"half_pixel", AC_GRID_HALF_PIXEL},         {"half_pixel_symmetric", AC_GRID_HALF_PIXEL},
    {"pytorch_half_pixel", AC_GRID_HALF_PIXEL}, {"asymmetric", AC_GRID_ASYMMETRIC},
    {"align_corners", AC_GRID_ALIGN_CORNERS},   {NULL, 0}};

static const named roundings[] = {{"round_prefer_floor", AC_NEAREST_HALF_DOWN},
                                  {"round_prefer_ceil", AC_NEAREST_HALF_UP},
                                  {"floor", AC_NEAREST_FLOOR},
                                  {"ceil", AC_NEAREST_CEIL},
                                  {NULL, 0}};

/* The first choice is the default. */
static bool read_choice(graph_builder *builder, const onnx_node *node, const char *attribute,
                        const named *choices, int *value)
{
    const char *given = node_text(node, attribute, choices->name);
    while (choices->name && strcmp(choices->name, given) != 0)
        choices++;
    *value = choices->value;
    return choices->name ||
           decline(builder->error, "the library lacks the %s %s", attribute, given);
}

static bool read_method(graph_builder *builder, const onnx_node *node, ac_resize_desc *desc)
{
    int mode, grid, rounding;
    if (!read_choice(builder, node, "mode", modes, &mode) ||
        !read_choice(builder, node, "coordinate_transformation_mode", grids, &grid) ||
        !read_choice(builder, node, "nearest_mode", roundings, &rounding))
        return false;
    const bool is_nearest = mode == AC_INTERPOLATION_NEAREST;
    *desc = (ac_resize_desc){.interpolation = (ac_interpolation)mode,
                             .grid = (ac_resize_grid)grid,
                             .rounding = is_nearest ? (ac_nearest_rounding)rounding : 0};

    if (node_int(node, "antialias", 0))
        return decline(builder->error, "the library has no antialiasing");
    if (strcmp(node_text(node, "keep_aspect_ratio_policy", "stretch"), "stretch") != 0)
        return decline(builder->error, "it keeps the aspect ratio");
    const ac_type type = node->inputs[0]->type;
    if (!is_nearest && type != AC_TYPE_F32 && type != AC_TYPE_F16)
        return decline(builder->error, "it blends %s, not f32 or f16", ac_type_name(type));
    return true;
}

/* PyTorch's grid reads the first element for a size of 1, as the asymmetric one does. */
static ac_resize_grid grid_of(const onnx_node *node, ac_resize_grid grid, int64_t size)
{
    const char *name = node_text(node, "coordinate_transformation_mode", "");
    return size == 1 && strcmp(name, "pytorch_half_pixel") == 0 ? AC_GRID_ASYMMETRIC : grid;
}

/* Whether f32 could move a sample to another nearest element. From 14 to 6, sample 3 of the
 * asymmetric grid lies at exactly 7, which a rounded scale may make 6.9999995. */
static bool has_close_call(const ac_resize_desc *desc, int64_t extent, int64_t size)
{
    const bool aligns = desc->grid == AC_GRID_ALIGN_CORNERS;
    const int64_t from = extent - aligns, to = size - aligns;
    if (desc->interpolation != AC_INTERPOLATION_NEAREST || from <= 0 || to <= 0)
        return false;
    const bool keeps_ties = aligns ? from * to < (1 << FLT_MANT_DIG)
                                   : (double)((float)to / (float)from) * (double)from == (double)to;

    /* Sample i lies at (first + 2 x i x from) / unit, and the choice changes at tie / unit. */
    const int64_t unit = 2 * to, first = desc->grid == AC_GRID_HALF_PIXEL ? from - to : 0;
    const bool rounds_halves =
        desc->rounding == AC_NEAREST_HALF_DOWN || desc->rounding == AC_NEAREST_HALF_UP;
    const int64_t tie = rounds_halves ? to : 0;
    for (int64_t i = 0; i < size; i++) {
        const int64_t place = first + 2 * i * from, past = ac_wrap_around(place - tie, unit);
        const int64_t distance = past < to ? past : unit - past;
        const double error = 2 * FLT_EPSILON * (double)(place + unit);
        if (place > 0 && (distance ? (double)distance <= error : !keeps_ties))
            return true;
    }
    return false;
}

/* Whether a scale suits every extent: it is whole, and picks no nearest elements by the extent. */
static bool suits_any_extent(const ac_resize_desc *desc, float scale)
{
    const bool picks_by_extent =
        desc->interpolation == AC_INTERPOLATION_NEAREST && desc->grid == AC_GRID_ALIGN_CORNERS;
    return scale == 1 || (scale == (float)(int)scale && !picks_by_extent);
}

/* The output's extent on entry `index` of `axes`, from the node's sizes or its scales. */
static bool read_size(graph_builder *builder, const onnx_node *node, const ac_resize_desc *desc,
                      const ac_axes *axes, int index, int64_t *size)
{
    const onnx_value *sizes = node_input(node, SIZES_SLOT), *scales = node_input(node, SCALES_SLOT);
    const bool has_sizes = sizes && (!sizes->ints.at || sizes->ints.count != 0);
    const onnx_value *given = has_sizes ? sizes : scales;
    *size = 0;
    if (!given || !(has_sizes ? given->ints.at : given->data) ||
        ac_shape_elements(&given->built.shape) != axes->count)
        return decline(builder->error, "its sizes or scales are not a constant for each axis");

    const int axis = (int)axes->at[index];
    const float extent = (float)node->inputs[0]->built.shape.extents[axis];
    const float scale = has_sizes ? 1 : ((const float *)given->data)[index];
    const float wanted = has_sizes ? (float)given->ints.at[index] : scale * extent;
    if (!(wanted >= 0 && wanted <= MAX_EXTENT && extent <= MAX_EXTENT && scale > 0 &&
          scale <= MAX_EXTENT))
        return decline(builder->error, "its size on axis %d is out of range", axis);
    const bool is_linear = desc->interpolation != AC_INTERPOLATION_NEAREST;
    if (!is_extent_known(node, axis) && !(has_sizes ? is_linear : suits_any_extent(desc, scale)))
        return decline(builder->error, "its grid depends on axis %d, which is not known", axis);

    *size = has_sizes ? given->ints.at[index] : (int64_t)wanted;
    return has_sizes || extent == 0 || (float)*size / extent == scale ||
           decline(builder->error, "its scale %g is not the ratio of its sizes", scale);
}

/* Adds a layer for the axes that `desc` has gathered, if there are any, and empties it. */
static bool flush(graph_builder *builder, ac_resize_desc *desc, tensor *current)
{
    const ac_layer_desc layer = {.type = AC_LAYER_RESIZE, .resize = *desc};
    desc->axes.count = 0;
    return layer.resize.axes.count == 0 || then(builder, &layer, current);
}

bool lower_resize(graph_builder *builder, const onnx_node *node)
{
    ac_resize_desc method;
    ac_axes axes;
    if (!read_method(builder, node, &method) || !read_axes_or_all(builder, node, NO_SLOT, &axes))
        return false;

    /* Both methods are separable, so any axes can be resized a layer's worth at a time. */
    ac_resize_desc desc = method;
    tensor *result = start_from(node);
    for (int i = 0; i < axes.count; i++) {
        const int axis = (int)axes.at[i];
        const int64_t extent = node->inputs[0]->built.shape.extents[axis];
        int64_t size;
        if (!read_size(builder, node, &method, &axes, i, &size))
            return false;
        if (size == extent)
            continue;

        const ac_resize_grid grid = grid_of(node, method.grid, size);
        if ((desc.axes.count == AC_MAX_RESIZED_AXES || grid != desc.grid) &&
            !flush(builder, &desc, result))
            return false;
        desc.grid = grid;
        desc.sizes[desc.axes.count] = size;
        desc.axes.at[desc.axes.count++] = axis;
        if (is_extent_known(node, axis) && has_close_call(&desc, extent, size))
            return decline(builder->error, "ONNX Runtime's rounding picks its nearest elements");
    }
    return flush(builder, &desc, result);
}
