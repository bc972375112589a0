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

/* What NumPy would mean by the step, and how to write either meaning. NULL if they agree. */
static const char *other_meaning(const step *s, const ac_tensor_info *input)
{
    if (strcmp(s->word, "take") == 0 && !s->has_axis && input->shape.rank != 1)
        return "with no axis, NumPy's take flattens: give axis=, or put 'reshape -1' before it";
    if (strcmp(s->word, "concatenate") == 0 && s->source_count == 1)
        return "NumPy would join the rows of a single array: use reshape, or name two tensors";
    if (strcmp(s->word, "slice") == 0 && s->is_call && are_bounds(&s->desc.strided_slice))
        return "Python's slice(1, 3) is a range: write 'slice 1:3' for that, or 'slice 1,3' for "
               "indices";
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
