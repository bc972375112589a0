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

int scan_spelling(scanner *text, const spelling *spellings, int count)
{
    for (int i = 0; i < count; i++)
        if (scan_choice(text, &spellings[i].word, 1) == 0)
            return spellings[i].meaning;
    return -1;
}

static bool scan_known_key(scanner *text, const keys *known, int key)
{
    const char *const *names = known->names[key];
    for (int i = 0; i < MAX_SPELLINGS && names[i]; i++)
        if (known->flags >> key & 1 ? scan_word(text, names[i]) : scan_key(text, names[i], NULL))
            return true;
    return false;
}

bool parse_key(scanner *text, const keys *known, unsigned *given, int *key, ac_error *error)
{
    *key = 0;
    while (known->names[*key][0] && !scan_known_key(text, known, *key))
        ++*key;
    if (!known->names[*key][0])
        return expected(known->listed, text, error);
    if (*given >> *key & 1)
        return FAIL(error, "%s is given twice", known->names[*key][0]);
    *given |= 1U << *key;
    return true;
}

bool parse_keys(scanner *text, const keys *known, unsigned *given, step *result, ac_error *error)
{
    for ((void)scan_symbol(text, ","); !at_close(*text); (void)scan_symbol(text, ",")) {
        int key;
        if (!parse_key(text, known, given, &key, error) ||
            !known->parse_value(text, key, result, error))
            return false;
    }
    return true;
}

bool parse_keys_to_end(scanner *text, const char *bracket, const keys *known, unsigned *given,
                       step *result, ac_error *error)
{
    return parse_keys(text, known, given, result, error) && close_bracket(text, bracket, error) &&
           parse_keys(text, known, given, result, error);
}

bool parse_list(scanner *text, ac_axes *numbers, ac_error *error)
{
    const char *start = text->at;
    return parse_integers(text, numbers, error) &&
           (!scan_end(&(scanner){start, text->at}) || expected("a number or a list", text, error));
}
