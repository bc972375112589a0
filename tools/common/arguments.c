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

bool parse_flag(scanner *text, bool *flag, ac_error *error)
{
    *flag = !scan_symbol(text, "=") || scan_word(text, "true") || scan_word(text, "1");
    return *flag || scan_word(text, "false") || scan_word(text, "0") ||
           expected("True or False", text, error);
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
    *numbers = (ac_axes){0};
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

bool parse_numbers(scanner *text, bool bracketed, number_list *list, ac_error *error)
{
    *list = (number_list){.omitted = true};
    if ((scan_key(text, "axis", "axes") || scan_key(text, "shape", "reps")) && at_close(*text))
        return expected("a value", text, error);
    if (scan_word(text, "all") || scan_word(text, "none"))
        return true;

    const bool is_enclosed = open_bracket(&(scanner){text->at, text->end});
    if (!parse_integers(text, &list->numbers, error))
        return false;
    list->omitted = list->numbers.count == 0 && !is_enclosed && !(bracketed && at_close(*text));
    return true;
}

bool scan_type_name(scanner *text, bool takes_short_names, ac_type *type)
{
    static const char *const long_names[][2] = {
        [AC_TYPE_BOOL] = {"bool", "bool_"},
        [AC_TYPE_I8] = {"int8"},
        [AC_TYPE_U8] = {"uint8"},
        [AC_TYPE_I16] = {"int16"},
        [AC_TYPE_U16] = {"uint16"},
        [AC_TYPE_I32] = {"int32"},
        [AC_TYPE_U32] = {"uint32"},
        [AC_TYPE_I64] = {"int64"},
        [AC_TYPE_U64] = {"uint64"},
        [AC_TYPE_F16] = {"float16", "half"},
        [AC_TYPE_BF16] = {"bfloat16"},
        [AC_TYPE_F32] = {"float32", "single"},
        [AC_TYPE_F64] = {"float64", "double"},
    };
    for (*type = AC_TYPE_BOOL; *type <= AC_TYPE_F64; ++*type) {
        const char *const *names = long_names[*type];
        if ((takes_short_names && scan_word(text, ac_type_name(*type))) ||
            scan_word(text, names[0]) || (names[1] && scan_word(text, names[1])))
            return true;
    }
    return false;
}

/* To NumPy, 'i8' is of 8 bytes, so that is refused. */
bool parse_type(scanner *text, ac_type *type, ac_error *error)
{
    scanner rest = *text;
    scanner quoted;
    const bool is_quoted = scan_string(&rest, &quoted);
    const bool is_numpy = !is_quoted && (scan_symbol(&rest, "np.") || scan_symbol(&rest, "numpy."));
    if (is_quoted ? !scan_type_name(&quoted, false, type) || !scan_end(&quoted)
                  : !scan_type_name(&rest, !is_numpy, type))
        return expected(is_quoted ? "a type in full, such as 'int8' or 'float32',"
                                  : "a type such as u8, i32, f16 or float32",
                        text, error);
    *text = rest;
    return true;
}
