#include "common/completion.h"

#include "common/failure.h"
#include "common/numbers.h"
#include "common/reduce_steps.h"

static bool is_integer(ac_type type)
{
    return type >= AC_TYPE_I8 && type <= AC_TYPE_U64;
}

/* Steps work on the stored values, whatever quantization the input has for its mean. */
static bool complete_conversion(const step *s, const ac_tensor_info *input, ac_convert_desc *desc,
                                ac_error *error)
{
    ac_channel_values *const constants[] = {&desc->input_zero_point, &desc->offset, &desc->scale,
                                            &desc->output_scale, &desc->output_zero_point};
    const ac_tensor_info *table = input;
    for (size_t i = 0; i < sizeof constants / sizeof constants[0]; i++) {
        if (constants[i]->table) {
            table++;
            constants[i]->table = table->type;
            constants[i]->count = ac_shape_elements(&table->shape);
        }
        if (constants[i]->count > 1 && !s->has_axis)
            return FAIL(error,
                        "a constant has %td values, so axis= must say where the channels lie",
                        constants[i]->count);
    }
    if (!is_integer(input->type)) {
        if (desc->input_zero_point.count > 0)
            desc->offset = desc->input_zero_point; /* Only an integer has a zero point. */
        desc->input_zero_point = (ac_channel_values){0};
    } else if (input->quantization.scale != 0) {
        desc->input_scale = (ac_channel_values){.count = 1, .at = {1}};
        if (!desc->input_zero_point.table && desc->input_zero_point.count == 0)
            desc->input_zero_point.count = 1;
    }
    return true;
}

/* No width stands for zeros, and a single one is for every axis. */
static bool complete_pad(const step *s, const ac_tensor_info *input, ac_pad_desc *desc,
                         ac_error *error)
{
    desc->count = input->shape.rank;
    int64_t *const sides[] = {desc->before, desc->after};
    for (int side = 0; side < 2; side++) {
        const ac_axes *widths = &s->lists[side];
        if (widths->count > 1 && widths->count != desc->count)
            return FAIL(error, "there are %d widths %s, for %d axes", widths->count,
                        side == 0 ? "before" : "after", desc->count);
        for (int axis = 0; widths->count > 0 && axis < desc->count; axis++)
            sides[side][axis] = widths->at[axis % widths->count];
    }
    return !desc->has_value || store_number(&s->number, input->type, &desc->value, error);
}

/* As in NumPy, a sum of integers does not keep their type, which it would soon overflow.
 * Only u64 does, since i64 could not hold even one of its larger elements. */
static ac_type default_type(ac_reduction reduction, ac_type input)
{
    switch (reduction) {
    case AC_REDUCE_SUM:
    case AC_REDUCE_SUM_OF_SQUARES:
        return is_integer(input) && input != AC_TYPE_U64 ? AC_TYPE_I64 : input;
    case AC_REDUCE_MEAN_OF_SQUARES:
    case AC_REDUCE_VARIANCE: return is_integer(input) ? AC_TYPE_F32 : input;
    default: return finds_index(reduction) ? AC_TYPE_I64 : input;
    }
}

/* A mean goes to ac_mean() if that has its type. */
static bool complete_reduction(const ac_tensor_info *input, ac_layer_desc *desc, ac_error *error)
{
    ac_reduce_desc *reduce = &desc->reduce;
    if (reduce->type == AC_TYPE_UNKNOWN)
        reduce->type = default_type(reduce->reduction, input->type);
    if (finds_index(reduce->reduction) && reduce->axes.count == 0 && !reduce->empty_means_none) {
        reduce->axes.count = 1;
        return input->shape.rank == 1 ||
               FAIL(error, "give one axis, or for NumPy's flat index put 'reshape -1' before it");
    }
    const ac_mean_desc mean = {.axes = reduce->axes,
                               .keep_dims = reduce->keep_dims,
                               .empty_means_none = reduce->empty_means_none};
    if (reduce->reduction == AC_REDUCE_MEAN && reduce->type == input->type &&
        ac_mean_infer(input, &mean, &(ac_tensor_info){0}, NULL) != AC_ERROR_UNSUPPORTED)
        *desc = (ac_layer_desc){.type = AC_LAYER_MEAN, .mean = mean};
    return true;
}

/* Whether a resize only repeats each element, as nearest does by whole factors on two of the grids.
 * A tile does that along any number of axes. */
static bool repeats_elements(const step *s, const ac_shape *shape, ac_tile_desc *tile)
{
    const ac_resize_desc *resize = &s->desc.resize;
    if (resize->interpolation != AC_INTERPOLATION_NEAREST ||
        resize->grid == AC_GRID_ALIGN_CORNERS || resize->rounding != AC_NEAREST_DEFAULT)
        return false;
    *tile = (ac_tile_desc){.count = shape->rank, .each_element = true};
    for (int i = 0; i < resize->axes.count; i++) {
        const int64_t given = resize->axes.at[i];
        const int64_t axis = given < 0 ? given + shape->rank : given;
        if (axis < 0 || axis >= shape->rank || tile->repeats[axis] > 0)
            return false;
        const int64_t size = s->lists[1].at[i];
        const ptrdiff_t extent = shape->extents[axis];
        if (extent == 0 || size < extent || size % extent != 0)
            return false;
        tile->repeats[axis] = size / extent;
    }
    for (int axis = 0; axis < shape->rank; axis++)
        tile->repeats[axis] += tile->repeats[axis] == 0;
    return true;
}

bool complete_step(const step *s, const ac_tensor_info *inputs, ac_layer_desc *desc,
                   ac_error *error)
{
    *desc = s->desc;
    ac_tile_desc tile;
    switch (desc->type) {
    case AC_LAYER_CONVERT: return complete_conversion(s, inputs, &desc->convert, error);
    case AC_LAYER_PAD: return complete_pad(s, inputs, &desc->pad, error);
    case AC_LAYER_REDUCE: return complete_reduction(inputs, desc, error);
    case AC_LAYER_RESIZE:
        if (repeats_elements(s, &inputs->shape, &tile))
            *desc = (ac_layer_desc){.type = AC_LAYER_TILE, .tile = tile};
        return true;
    default: return true;
    }
}

static bool describe_as_f32(ac_tensor_info *info, ac_error *error)
{
    const ac_shape shape = info->shape;
    return ac_tensor_info_dense(AC_TYPE_F32, &shape, info, error) == AC_OK;
}

bool complete_operands(const step *s, ac_tensor_info *inputs, ac_scalar_desc *number,
                       ac_error *error)
{
    if (takes_matrices(s))
        return describe_as_f32(&inputs[1], error);
    ac_tensor_info beside = inputs[0];
    if (has_own_quantization(s)) {
        if (beside.type != AC_TYPE_I8 && beside.type != AC_TYPE_U8 && beside.type != AC_TYPE_I16)
            return FAIL(error, "scale= is for i8, u8 and i16, not %s", ac_type_name(beside.type));
        beside.quantization = (ac_quantization){0}; /* A number is then a stored value too. */
    }
    if (has_number_operand(s)) {
        if (!store_operand(&s->number, &beside, number, error))
            return false;
        if (beside.type == AC_TYPE_F64) /* The library takes no f32 beside it. */
            *number = (ac_scalar_desc){AC_TYPE_F64, .value.f64 = number->value.f32};
        inputs[s->source_count] = (ac_tensor_info){.type = number->type};
    }
    for (int k = 0; has_own_quantization(s) && k < 2; k++)
        inputs[k].quantization = s->operands[k];
    return true;
}
