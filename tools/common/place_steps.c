#include "common/place_steps.h"

#include "common/arguments.h"
#include "common/keys.h"
#include "common/numbers.h"

/* Reads "axis=1" or "1", if the arguments go on. */
static bool parse_last_axis(scanner *text, int *axis, ac_error *error)
{
    return (!scan_key(text, "axis", "dim") && at_close(*text)) || parse_axis(text, axis, error);
}

static bool parse_tensors(scanner *text, const name_table *names, step *result, ac_error *error)
{
    /* A chain may be called "axis" too. */
    for (tensor_ref tensor; !scan_key(&(scanner){text->at, text->end}, "axis", "dim") &&
                            scan_tensor(text, names, &tensor);
         (void)scan_symbol(text, ",")) {
        if (result->source_count == STEPS_MAX_LIST)
            return FAIL(error, "more than %d tensors", STEPS_MAX_LIST);
        if (!step_add_source(result, tensor, error))
            return false;
    }
    scanner rest = *text;
    const bool is_unknown = scan_name(&rest, &(scanner){0}) && !scan_symbol(&rest, "=");
    return (result->source_count > 0 && !is_unknown) ||
           expected("the name of a tensor", text, error);
}

/* Either bracket of "concatenate((a, b), 1)" may be missing, as in "concat (a, b) axis=1". */
bool parse_concat_step(scanner *text, const name_table *names, step *result, ac_error *error)
{
    const char *outer = open_bracket(text);
    const char *inner = open_bracket(text);
    if (!parse_tensors(text, names, result, error) || !close_bracket(text, inner, error))
        return false;
    if (outer && scan_symbol(text, outer))
        outer = NULL;
    (void)scan_symbol(text, ",");
    result->desc.concat.input_count = result->source_count;
    return parse_last_axis(text, &result->desc.concat.axis, error) &&
           close_bracket(text, outer, error);
}

bool parse_gather_step(scanner *text, const name_table *names, step *result, ac_error *error)
{
    const char *bracket = open_bracket(text);
    (void)scan_key(text, "indices", NULL);
    tensor_ref indices;
    if (!scan_tensor(text, names, &indices))
        return expected("the name of a tensor of indices", text, error);
    (void)scan_symbol(text, ",");
    result->has_axis = !at_close(*text);
    return step_add_source(result, indices, error) &&
           parse_last_axis(text, &result->desc.gather.axis, error) &&
           close_bracket(text, bracket, error);
}

enum { PAD_BEFORE, PAD_AFTER, PAD_MODE, PAD_VALUE };

static bool parse_pad_argument(scanner *text, int key, step *result, ac_error *error)
{
    static const char *const modes[] = {"constant", "edge", "reflect", "symmetric", "wrap"};
    if (key == PAD_VALUE) {
        result->desc.pad.has_value = true;
        return scan_scalar(text, &result->number) || expected("a number", text, error);
    }
    if (key != PAD_MODE)
        return parse_list(text, &result->lists[key], error);
    const int mode = scan_choice(text, modes, COUNT_OF(modes));
    result->desc.pad.mode = (ac_pad_mode)mode;
    return mode >= 0 || expected("constant, edge, reflect, symmetric or wrap", text, error);
}

/* Adds "1" or "(1, 2)" to the widths before and after. */
static bool parse_width_pair(scanner *text, ac_axes *widths, ac_error *error)
{
    ac_axes pair;
    if (!parse_integers(text, &pair, error))
        return false;
    if (pair.count < 1 || pair.count > 2)
        return FAIL(error, "expected the widths as before= and after=, or as pairs of those two");
    if (widths->count == AC_MAX_AXES)
        return FAIL(error, "more than %d pairs", AC_MAX_AXES);
    widths[PAD_BEFORE].at[widths[PAD_BEFORE].count++] = pair.at[0];
    widths[PAD_AFTER].at[widths[PAD_AFTER].count++] = pair.at[pair.count - 1];
    return true;
}

/* Reads NumPy's widths: "1", "(1, 2)" or "((0, 0), (1, 2))". */
static bool parse_numpy_widths(scanner *text, ac_axes *widths, ac_error *error)
{
    scanner inside = *text;
    const char *bracket = open_bracket(&inside);
    if (bracket && at_bracket(inside))
        *text = inside;
    else
        bracket = NULL;
    do {
        if (!parse_width_pair(text, widths, error))
            return false;
        (void)scan_symbol(text, ",");
    } while (at_bracket(*text));
    return close_bracket(text, bracket, error);
}

bool parse_pad_step(scanner *text, step *result, ac_error *error)
{
    static const keys known = {"before=, after=, mode= or value=",
                               {{"before"}, {"after"}, {"mode"}, {"value", "constant_values"}},
                               parse_pad_argument,
                               0};
    const unsigned widths = 1U << PAD_BEFORE | 1U << PAD_AFTER;
    unsigned given = 0;
    const char *bracket = open_bracket(text);
    if (scan_key(text, "pad_width", NULL) ||
        !scan_name(&(scanner){text->at, text->end}, &(scanner){0})) {
        if (!parse_numpy_widths(text, result->lists, error))
            return false;
        given = widths;
        if (bracket && scan_symbol(text, bracket))
            bracket = NULL;
    }
    if (!parse_keys(text, &known, &given, result, error) || !close_bracket(text, bracket, error))
        return false;
    if (result->desc.pad.has_value && result->desc.pad.mode != AC_PAD_CONSTANT)
        return FAIL(error, "only mode=constant takes a value");
    return (given & widths) || expected("before= or after=", text, error);
}
