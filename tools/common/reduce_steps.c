#include "common/reduce_steps.h"

#include "common/arguments.h"

enum { AXES, KEEP_DIMS, TYPE, DDOF, LAST, NO_OPTION };

/* Takes an option's name, and the '=' of one that needs a value. */
static int scan_option(scanner *text)
{
    if (scan_key(text, "axis", "axes") || scan_key(text, "dim", NULL))
        return AXES;
    if (scan_word(text, "keepdims") || scan_word(text, "keep_dims") || scan_word(text, "keepdim"))
        return KEEP_DIMS;
    if (scan_key(text, "type", "dtype"))
        return TYPE;
    if (scan_key(text, "ddof", "correction"))
        return DDOF;
    return scan_word(text, "last") || scan_word(text, "select_last_index") ? LAST : NO_OPTION;
}

static bool parse_axes(scanner *text, bool bracketed, ac_reduce_desc *desc, ac_error *error)
{
    number_list list;
    if (!parse_numbers(text, bracketed, &list, error))
        return false;
    desc->axes = list.numbers;
    desc->empty_means_none = !list.omitted && list.numbers.count == 0;
    return true;
}

static bool parse_value(scanner *text, int option, ac_reduce_desc *desc, ac_error *error)
{
    switch (option) {
    case AXES:
        return at_close(*text) ? expected("a value", text, error)
                               : parse_axes(text, false, desc, error);
    case KEEP_DIMS: return parse_flag(text, &desc->keep_dims, error);
    case TYPE: return parse_type(text, &desc->type, error);
    case DDOF:
        if (desc->reduction != AC_REDUCE_VARIANCE)
            return FAIL(error, "only var takes ddof");
        desc->unbiased = scan_word(text, "1");
        return desc->unbiased || scan_word(text, "0") || expected("a ddof of 0 or 1", text, error);
    default:
        return finds_index(desc->reduction) ? parse_flag(text, &desc->last_index, error)
                                            : FAIL(error, "only argmax and argmin take last");
    }
}

/* `given` has a bit for each option that has been read. */
static bool parse_options(scanner *text, unsigned *given, ac_reduce_desc *desc, ac_error *error)
{
    static const char *const names[] = {"axis", "keepdims", "type", "ddof", "last"};
    for (;;) {
        scanner rest = *text;
        (void)scan_symbol(&rest, ",");
        const int option = scan_option(&rest);
        if (option == NO_OPTION)
            return true;
        if (*given >> option & 1)
            return FAIL(error, "%s is given twice", names[option]);
        *given |= 1U << option;
        *text = rest;
        if (!parse_value(text, option, desc, error))
            return false;
    }
}

/* The brackets may hold all the arguments, as in "sum(1, keepdims=True)", or only the axes. */
bool parse_reduce_step(scanner *text, ac_reduce_desc *desc, ac_error *error)
{
    const bool call = at_call(*text);
    const char *bracket = open_bracket(text);
    unsigned given = 0;
    if (scan_option(&(scanner){text->at, text->end}) == NO_OPTION) {
        if (!parse_axes(text, bracket && !call, desc, error))
            return false;
        given = 1U << AXES;
    }
    return parse_options(text, &given, desc, error) && close_bracket(text, bracket, error) &&
           parse_options(text, &given, desc, error);
}
