#include "ac-run/spellings.h"

#include "common/failure.h"

#include <string.h>

/* Whether the entries could be the start, stop and step of Python's slice(). */
static bool are_bounds(const ac_strided_slice_desc *slice)
{
    const uint32_t every_entry = (UINT32_C(1) << slice->count) - 1;
    return slice->count >= 1 && slice->count <= 3 &&
           (slice->shrink_axis_mask | slice->new_axis_mask) == every_entry;
}

/* Whether the axes could be the last extents, which is how PyTorch's norms take their rows. */
static bool are_last_extents(const ac_axes *axes, const ac_shape *shape)
{
    bool are_extents = axes->count <= shape->rank;
    for (int i = 0; are_extents && i < axes->count; i++)
        are_extents = axes->at[i] == shape->extents[shape->rank - axes->count + i];
    return are_extents;
}

/* What NumPy or PyTorch would mean by the step, and how to write either. NULL if they agree. */
static const char *other_meaning(const step *s, const ac_tensor_info *input)
{
    if (strcmp(s->word, "take") == 0 && !s->has_axis && input->shape.rank != 1)
        return "with no axis, NumPy's take flattens: give axis=, or put 'reshape -1' before it";
    if (strcmp(s->word, "concatenate") == 0 && s->source_count == 1)
        return "NumPy would join the rows of a single array: use reshape, or name two tensors";
    if (strcmp(s->word, "slice") == 0 && s->is_call && are_bounds(&s->desc.strided_slice))
        return "Python's slice(1, 3) is a range: write 'slice 1:3' for that, or 'slice 1,3' for "
               "indices";
    if (strcmp(s->word, "divide") == 0 && input->type < AC_TYPE_F16 && !has_own_quantization(s))
        return "NumPy's divide gives floats: put 'cast f32' before it, or write div";
    if (s->desc.type == AC_LAYER_ROWWISE && s->is_call && s->lists[0].count > 0 &&
        (s->desc.rowwise.function == AC_ROWWISE_LAYER_NORM ||
         s->desc.rowwise.function == AC_ROWWISE_RMS_NORM) &&
        are_last_extents(&s->lists[0], &input->shape))
        return "PyTorch's norms take the extents of a row, and this step its axes: give axis=";
    return NULL;
}

bool check_spellings(const chain *c, ac_error *error)
{
    for (const step *s = c->steps->at; s < c->steps->at + c->steps->count; s++) {
        const char *meaning = other_meaning(s, chain_info(c, s->sources[0]));
        if (meaning)
            return FAIL(error, "%s: %s", s->label, meaning);
    }
    return true;
}
