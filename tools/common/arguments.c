#include "common/arguments.h"

#include <limits.h>

bool scan_key(scanner *text, const char *name, const char *other)
{
    scanner rest = *text;
    if (!(scan_word(&rest, name) || (other && scan_word(&rest, other))) || !scan_symbol(&rest, "="))
        return false;
    *text = rest;
    return true;
}

bool parse_axis(scanner *text, int *axis, ac_error *error)
{
    int64_t value;
    if (!scan_integer(text, &value))
        return expected("an axis", text, error);
    *axis = value < INT_MIN ? INT_MIN : value > INT_MAX ? INT_MAX : (int)value;
    return true;
}

bool parse_integers(scanner *text, ac_axes *numbers, ac_error *error)
{
    const char *bracket = open_bracket(text);
    numbers->count = 0;
    for (int64_t value; scan_integer(text, &value); (void)scan_symbol(text, ",")) {
        if (numbers->count == AC_MAX_AXES)
            return FAIL(error, "more than %d numbers", AC_MAX_AXES);
        numbers->at[numbers->count++] = value;
        /* "1-2" is a range or a difference to whoever typed it, not two numbers. */
        if (text->at < text->end && (*text->at == '-' || *text->at == '+'))
            return expected("','", text, error);
    }
    return close_bracket(text, bracket, error);
}
