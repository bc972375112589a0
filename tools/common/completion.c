#include "common/completion.h"

#include "common/failure.h"

#include <inttypes.h>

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
    if (input->type < AC_TYPE_I8 || input->type > AC_TYPE_U64) {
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

static bool convert_element(ac_type from, ac_element value, ac_type to, ac_element *result,
                            ac_error *error)
{
    *result = (ac_element){0};
    return ac_convert(&(ac_tensor_info){.type = from}, &value, &(ac_tensor_info){.type = to},
                      result, &(ac_convert_desc){0}, NULL, error) == AC_OK;
}

/* A float rounds the value. Any other type must hold it exactly. */
static bool store_pad_value(ac_type written, ac_type type, ac_element *value, ac_error *error)
{
    const ac_element given = *value;
    ac_element back;
    if (!convert_element(written, given, type, value, error) ||
        !convert_element(type, *value, written, &back, error))
        return false;
    const bool is_kept = written == AC_TYPE_F64 ? back.f64 == given.f64 : back.u64 == given.u64;
    return type >= AC_TYPE_F16 || is_kept ||
           FAIL(error, "%s cannot hold the value", ac_type_name(type));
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
    return !desc->has_value || store_pad_value(s->value_type, input->type, &desc->value, error);
}

static bool complete_resize(const step *s, const ac_shape *shape, ac_tile_desc *desc,
                            ac_error *error)
{
    const ac_axes *axes = &s->lists[0];
    desc->count = shape->rank;
    for (int i = 0; i < axes->count; i++) {
        const int64_t axis = axes->at[i] < 0 ? axes->at[i] + shape->rank : axes->at[i];
        if (axis < 0 || axis >= shape->rank)
            return FAIL(error, "axis %" PRId64 " is out of range for rank %d", axes->at[i],
                        shape->rank);
        if (desc->repeats[axis] > 0)
            return FAIL(error, "axis %" PRId64 " is given twice", axis);
        const int64_t size = s->lists[1].at[i];
        const ptrdiff_t extent = shape->extents[axis];
        if (extent == 0 || size < extent || size % extent != 0)
            return FAIL(error, "from %td to %" PRId64 " is not an enlargement by a whole factor",
                        extent, size);
        desc->repeats[axis] = size / extent;
    }
    for (int axis = 0; axis < shape->rank; axis++)
        desc->repeats[axis] += desc->repeats[axis] == 0;
    return true;
}

bool complete_step(const step *s, const ac_tensor_info *inputs, ac_layer_desc *desc,
                   ac_error *error)
{
    *desc = s->desc;
    switch (desc->type) {
    case AC_LAYER_CONVERT: return complete_conversion(s, inputs, &desc->convert, error);
    case AC_LAYER_PAD: return complete_pad(s, inputs, &desc->pad, error);
    case AC_LAYER_TILE:
        return !desc->tile.each_element || complete_resize(s, &inputs->shape, &desc->tile, error);
    default: return true;
    }
}
