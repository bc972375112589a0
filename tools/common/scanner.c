#include "common/scanner.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static size_t remaining(const scanner *text)
{
    return (size_t)(text->end - text->at);
}

bool scan_end(scanner *text)
{
    /* Text copied from a web page has no-break spaces, which no message could point out. */
    static const char no_break_space[2] = {'\xc2', '\xa0'};
    while (text->at < text->end) {
        if (isspace((unsigned char)*text->at))
            text->at++;
        else if (remaining(text) >= 2 && memcmp(text->at, no_break_space, 2) == 0)
            text->at += 2;
        else
            return false;
    }
    return true;
}

bool scan_symbol(scanner *text, const char *symbol)
{
    const size_t length = strlen(symbol);
    if (scan_end(text) || remaining(text) < length || strncasecmp(text->at, symbol, length) != 0)
        return false;
    text->at += length;
    return true;
}

static bool at_word_character(const scanner *text)
{
    return text->at < text->end && (isalnum((unsigned char)*text->at) || *text->at == '_');
}

bool scan_word(scanner *text, const char *word)
{
    scanner rest = *text;
    if (!scan_symbol(&rest, word) || at_word_character(&rest))
        return false;
    *text = rest;
    return true;
}

bool scan_integer(scanner *text, int64_t *value)
{
    scanner rest = *text;
    if (scan_end(&rest))
        return false;
    const bool negative = *rest.at == '-';
    if (negative || *rest.at == '+')
        rest.at++;
    if (rest.at == rest.end || !isdigit((unsigned char)*rest.at))
        return false;

    int64_t sum = 0;
    for (; rest.at < rest.end && isdigit((unsigned char)*rest.at); rest.at++) {
        const int digit = *rest.at - '0';
        if (__builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, negative ? -digit : digit, &sum))
            sum = negative ? INT64_MIN : INT64_MAX;
    }
    *value = sum;
    *text = rest;
    return true;
}

bool scan_real(scanner *text, double *value)
{
    if (scan_end(text))
        return false;
    char *end;
    *value = strtod(text->at, &end);
    const scanner rest = {end, text->end};
    if (end == text->at || end > text->end || at_word_character(&rest))
        return false;
    *text = rest;
    return true;
}

bool scan_name(scanner *text, scanner *name)
{
    if (scan_end(text) || !at_word_character(text) || isdigit((unsigned char)*text->at))
        return false;
    name->at = text->at;
    while (at_word_character(text))
        text->at++;
    name->end = text->at;
    return true;
}

bool scan_string(scanner *text, scanner *contents)
{
    if (scan_end(text) || (*text->at != '\'' && *text->at != '"'))
        return false;
    const char *close = memchr(text->at + 1, *text->at, remaining(text) - 1);
    if (!close)
        return false;
    *contents = (scanner){text->at + 1, close};
    text->at = close + 1;
    return true;
}

excerpt scan_excerpt(scanner text)
{
    while (!scan_end(&text) && isspace((unsigned char)text.end[-1]))
        text.end--;

    excerpt result = {{0}};
    size_t length = remaining(&text);
    if (length >= sizeof result.text) {
        length = sizeof result.text - sizeof "...";
        memcpy(result.text + length, "...", sizeof "...");
    }
    for (size_t i = 0; i < length; i++)
        result.text[i] = (char)(iscntrl((unsigned char)text.at[i]) ? '?' : text.at[i]);
    return result;
}
