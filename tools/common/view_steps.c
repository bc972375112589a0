#include "common/view_steps.h"

#include "common/arguments.h"

#include <string.h>

/* Reads the arguments of any step but a slice. */
static bool parse_list_step(scanner *text, bool bracketed, ac_layer_desc *desc, ac_error *error)
{
    number_list list;
    if (!parse_numbers(text, bracketed, &list, error))
        return false;
    const bool empty = !list.omitted && list.numbers.count == 0;

    switch (desc->type) {
    case AC_LAYER_TRANSPOSE: desc->transpose.order = list.numbers; return true;
    case AC_LAYER_UNSQUEEZE:
        desc->unsqueeze.axes = list.numbers;
        return !list.omitted || expected("the new axes", text, error);
    case AC_LAYER_SQUEEZE:
        /* The library's squeeze cannot be told to remove nothing, but its unsqueeze can add it. */
        if (empty)
            desc->type = AC_LAYER_UNSQUEEZE;
        else
            desc->squeeze.axes = list.numbers;
        return true;
    case AC_LAYER_TILE:
        if (list.numbers.count > AC_MAX_RANK)
            return FAIL(error, "more than %d repeats", AC_MAX_RANK);
        desc->tile.count = list.numbers.count;
        memcpy(desc->tile.repeats, list.numbers.at, sizeof desc->tile.repeats);
        return !list.omitted || expected("the repeats", text, error);
    default:
        if (list.omitted)
            return expected("the new shape", text, error);
        return ac_shape_from_int64(list.numbers.at, (size_t)list.numbers.count,
                                   desc->type == AC_LAYER_RESHAPE ? &desc->reshape.shape
                                                                  : &desc->broadcast.shape,
                                   error) == AC_OK;
    }
}

static bool scan_none(scanner *text)
{
    return scan_word(text, "none") || scan_word(text, "newaxis") || scan_word(text, "np.newaxis") ||
           scan_word(text, "numpy.newaxis");
}

/* Takes one part of a range, and says whether it is a number, as against empty or None. */
static bool scan_bound(scanner *text, int64_t *value)
{
    return !scan_none(text) && scan_integer(text, value);
}

static bool parse_slice_entry(scanner *text, ac_strided_slice_desc *slice, ac_error *error)
{
    if (slice->count == AC_MAX_SLICE_ENTRIES)
        return FAIL(error, "too many indices: more than %d", AC_MAX_SLICE_ENTRIES);
    const int entry = slice->count++;
    const uint32_t bit = UINT32_C(1) << entry;
    slice->strides[entry] = 1;

    /* A spreadsheet turns three dots into the one character. */
    if (scan_symbol(text, "...") || scan_symbol(text, "\xe2\x80\xa6") ||
        scan_word(text, "ellipsis")) {
        slice->ellipsis_mask |= bit;
        return true;
    }

    const bool none = scan_none(text);
    const bool number = !none && scan_integer(text, &slice->begin[entry]);
    if (scan_symbol(text, ":")) {
        if (!number)
            slice->begin_mask |= bit;
        if (!scan_bound(text, &slice->end[entry]))
            slice->end_mask |= bit;
        if (scan_symbol(text, ":"))
            (void)scan_bound(text, &slice->strides[entry]);
    } else if (number) {
        slice->shrink_axis_mask |= bit;
    } else if (none) {
        slice->new_axis_mask |= bit;
    } else {
        return expected("an index, a range, None or ...", text, error);
    }
    return true;
}

static bool parse_slice(scanner *text, bool bracketed, ac_strided_slice_desc *slice,
                        ac_error *error)
{
    if (bracketed && at_close(*text))
        return true;
    do {
        if (!parse_slice_entry(text, slice, error))
            return false;
    } while (scan_symbol(text, ",") && !at_close(*text));
    return true;
}

bool parse_view_step(scanner *text, ac_layer_desc *desc, ac_error *error)
{
    const bool call = at_call(*text);
    const char *bracket = open_bracket(text);
    const bool parsed = desc->type == AC_LAYER_STRIDED_SLICE
                            ? parse_slice(text, bracket, &desc->strided_slice, error)
                            : parse_list_step(text, bracket && !call, desc, error);
    return parsed && close_bracket(text, bracket, error);
}
