/* What the parsers of all steps share: brackets, keys, lists, and the wording of a mistake. */
#ifndef AC_TOOLS_ARGUMENTS_H
#define AC_TOOLS_ARGUMENTS_H

#include "common/failure.h"
#include "common/scanner.h"

#include <arm_compute/tensor.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Words a failure, and returns false. */
static inline bool expected(const char *what, scanner *text, ac_error *error)
{
    if (scan_end(text))
        return FAIL(error, "expected %s at the end", what);
    return FAIL(error, "expected %s at '%s'", what, scan_excerpt(*text).text);
}

/* Takes an opening bracket and returns the one that closes it, or NULL if there is none. */
static inline const char *open_bracket(scanner *text)
{
    if (scan_symbol(text, "("))
        return ")";
    return scan_symbol(text, "[") ? "]" : NULL;
}

static inline bool at_bracket(scanner text)
{
    return open_bracket(&text);
}

static inline bool close_bracket(scanner *text, const char *bracket, ac_error *error)
{
    if (!bracket || scan_symbol(text, bracket))
        return true;
    return expected(*bracket == ')' ? "')'" : "']'", text, error);
}

/* Whether a bracket follows a step's name at once. "mean()" is a call with no arguments, while
 * "mean ()" has an empty list. */
static inline bool at_call(scanner text)
{
    return text.at < text.end && *text.at == '(';
}

/* Whether the arguments end here. */
static inline bool at_close(scanner text)
{
    return scan_end(&text) || scan_symbol(&text, ")") || scan_symbol(&text, "]");
}

/* Takes "NAME=", with either of two names. `other` may be NULL. */
bool scan_key(scanner *text, const char *name, const char *other);

/* Reads what follows a flag's name: nothing, "=True" or "=0". */
bool parse_flag(scanner *text, bool *flag, ac_error *error);

bool parse_axis(scanner *text, int *axis, ac_error *error);

/* Reads "1,2", "1 2", "(1, 2)" or "[1, 2,]". There may be no number. */
bool parse_integers(scanner *text, ac_axes *numbers, ac_error *error);

typedef struct number_list {
    ac_axes numbers;
    /* Whether no list was given. To NumPy, None means every axis and () means none. */
    bool omitted;
} number_list;

/* The same, or "axis=[1, 2]", "all" or "None". `bracketed` says that a bracket is open. */
bool parse_numbers(scanner *text, bool bracketed, number_list *list, ac_error *error);

/* Takes NumPy's full name of a type, such as float16, or if asked also ours, such as f16. */
bool scan_type_name(scanner *text, bool takes_short_names, ac_type *type);

/* Reads "f16", "np.float16" or "'float16'". */
bool parse_type(scanner *text, ac_type *type, ac_error *error);

#endif
