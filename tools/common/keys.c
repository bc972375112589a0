#include "common/keys.h"

#include "common/arguments.h"

int scan_choice(scanner *text, const char *const *words, int count)
{
    for (int i = 0; i < count; i++) {
        scanner rest = *text;
        scanner quoted;
        if (scan_string(&rest, &quoted) ? scan_word(&quoted, words[i]) && scan_end(&quoted)
                                        : scan_word(&rest, words[i])) {
            *text = rest;
            return i;
        }
    }
    return -1;
}

static bool scan_known_key(scanner *text, const keys *known, int key)
{
    const char *const *names = known->names[key];
    if (known->flags >> key & 1)
        return scan_word(text, names[0]) || (names[1] && scan_word(text, names[1]));
    return scan_key(text, names[0], names[1]);
}

bool parse_keys(scanner *text, const keys *known, unsigned *given, step *result, ac_error *error)
{
    for ((void)scan_symbol(text, ","); !at_close(*text); (void)scan_symbol(text, ",")) {
        int key = 0;
        while (known->names[key][0] && !scan_known_key(text, known, key))
            key++;
        if (!known->names[key][0])
            return expected(known->listed, text, error);
        if (*given >> key & 1)
            return FAIL(error, "%s is given twice", known->names[key][0]);
        *given |= 1U << key;
        if (!known->parse_value(text, key, result, error))
            return false;
    }
    return true;
}

bool parse_list(scanner *text, ac_axes *numbers, ac_error *error)
{
    const char *start = text->at;
    return parse_integers(text, numbers, error) &&
           (!scan_end(&(scanner){start, text->at}) || expected("a number or a list", text, error));
}
