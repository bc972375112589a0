#include "harness/placement.h"

#include "harness/elements.h"

#include <string.h>

static ptrdiff_t product(const ac_shape *shape, int first, int end)
{
    ptrdiff_t result = 1;
    for (int axis = first; axis < end; axis++)
        result *= shape->extents[axis];
    return result;
}

static void concatenate(const chain *c, const step *s, bounds *const *tensors, bounds *output)
{
    const ac_shape *first = &chain_info(c, s->sources[0])->shape;
    const int axis = (int)ac_wrap_around(s->desc.concat.axis, first->rank);
    for (ptrdiff_t row = 0, rows = product(first, 0, axis); row < rows; row++) {
        for (size_t k = 0; k < s->source_count; k++) {
            const ptrdiff_t length =
                product(&chain_info(c, s->sources[k])->shape, axis, first->rank);
            memcpy(output, tensors[chain_number(c, s->sources[k])] + row * length,
                   (size_t)length * sizeof *output);
            output += length;
        }
    }
}

static void take(const chain *c, const step *s, bounds *const *tensors, bounds *output)
{
    const ac_shape *shape = &chain_info(c, s->sources[0])->shape;
    const bounds *input = tensors[chain_number(c, s->sources[0])];
    const bounds *indices = tensors[chain_number(c, s->sources[1])];
    const ptrdiff_t count = ac_shape_elements(&chain_info(c, s->sources[1])->shape);
    const int axis = (int)ac_wrap_around(s->desc.gather.axis, shape->rank);
    const ptrdiff_t extent = shape->extents[axis];
    const ptrdiff_t length = product(shape, axis + 1, shape->rank);
    for (ptrdiff_t row = 0, rows = product(shape, 0, axis); row < rows; row++) {
        for (ptrdiff_t i = 0; i < count; i++, output += length) {
            /* The library refuses an index out of range, so here it only has to be harmless. */
            const ptrdiff_t index = ((ptrdiff_t)indices[i].low % extent + extent) % extent;
            memcpy(output, input + (row * extent + index) * length,
                   (size_t)length * sizeof *output);
        }
    }
}

/* The input's index for index `i` of a padded axis; -1 for the constant. */
static ptrdiff_t padded_index(const ac_pad_desc *desc, int axis, ptrdiff_t extent, ptrdiff_t i)
{
    const ptrdiff_t before = (ptrdiff_t)desc->before[axis];
    const ptrdiff_t after = (ptrdiff_t)desc->after[axis];
    const ptrdiff_t cropped = before < 0 ? -before : 0;
    const ptrdiff_t kept = extent - cropped + (after < 0 ? after : 0);
    i -= before + cropped;
    while (i < 0 || i >= kept) {
        if (desc->mode == AC_PAD_CONSTANT)
            return -1;
        if (desc->mode == AC_PAD_EDGE || kept == 1)
            i = i < 0 ? 0 : kept - 1;
        else if (desc->mode == AC_PAD_WRAP)
            i += i < 0 ? kept : -kept;
        else if (desc->mode == AC_PAD_REFLECT)
            i = i < 0 ? -i : 2 * (kept - 1) - i;
        else
            i = i < 0 ? -1 - i : 2 * kept - 1 - i;
    }
    return cropped + i;
}

/* The row-major index in the input of an element of a pad, a broadcast or a tile; -1 if none. */
static ptrdiff_t source_of(const ac_layer_desc *desc, const ac_shape *input, const ac_shape *output,
                           ptrdiff_t element)
{
    ptrdiff_t source = 0;
    ptrdiff_t stride = 1;
    for (int axis = input->rank - 1; axis >= 0; axis--) {
        const ptrdiff_t extent = input->extents[axis];
        const ptrdiff_t grown = output->extents[axis + output->rank - input->rank];
        const ptrdiff_t i = element % grown;
        const ptrdiff_t index =
            desc->type == AC_LAYER_PAD ? padded_index(&desc->pad, axis, extent, i)
            : desc->type == AC_LAYER_TILE && desc->tile.each_element ? i / (grown / extent)
                                                                     : i % extent;
        if (index < 0)
            return -1;
        source += index * stride;
        stride *= extent;
        element /= grown;
    }
    return source;
}

void place_elements(const chain *c, size_t index, bounds *const *tensors, bounds *output)
{
    const step *s = &c->steps->at[index];
    const ac_layer_desc *desc = &c->descs[index];
    if (desc->type == AC_LAYER_CONCAT || desc->type == AC_LAYER_GATHER) {
        (desc->type == AC_LAYER_CONCAT ? concatenate : take)(c, s, tensors, output);
        return;
    }
    const ac_tensor_info *from = chain_info(c, s->sources[0]);
    const bounds *input = tensors[chain_number(c, s->sources[0])];
    const ac_shape *shape = &chain_info(c, (tensor_ref){REF_STEP, index})->shape;
    const double value =
        desc->type == AC_LAYER_PAD
            ? element_at(from->type, ac_element_member(&desc->pad.value, from->type), 0)
            : 0;
    for (ptrdiff_t i = 0, count = ac_shape_elements(shape); i < count; i++) {
        const ptrdiff_t source = source_of(desc, &from->shape, shape, i);
        output[i] = source < 0 ? (bounds){value, value} : input[source];
    }
}
