#include "harness/record.h"

#include <stdlib.h>
#include <string.h>

#define LINE_ENDS "\r\n"

static bool at_one_of(scanner text, const char *characters)
{
    return text.at < text.end && strchr(characters, *text.at);
}

static void skip(scanner *text, const char *characters)
{
    while (at_one_of(*text, characters))
        text->at++;
}

static bool at_cell_end(scanner text, const char *separators)
{
    return text.at == text.end || at_one_of(text, separators) || at_one_of(text, LINE_ENDS);
}

/* Only a cell that is quoted as spreadsheets do it may hold several lines. */
static bool scan_quoted_cell(scanner *text, const char *separators, cell *result)
{
    if (!at_one_of(*text, "\"'"))
        return false;
    const char quote = *text->at;
    bool doubles_quotes = true; /* Not so in a cell such as 'pad 1 mode='edge''. */
    bool has_line_end = false;
    for (const char *at = text->at + 1; at < text->end; at++) {
        has_line_end = has_line_end || strchr(LINE_ENDS, *at);
        if (has_line_end && (quote != '"' || !doubles_quotes))
            return false;
        if (*at != quote)
            continue;
        scanner after = {at + 1, text->end};
        if (doubles_quotes && after.at < after.end && *after.at == quote) {
            at++;
            continue;
        }
        while (!at_cell_end(after, separators) && at_one_of(after, " \t"))
            after.at++;
        if (at_cell_end(after, separators)) {
            *result = (cell){{text->at + 1, at}, quote};
            *text = after;
            return true;
        }
        doubles_quotes = false;
    }
    return false;
}

static cell scan_cell(scanner *text, const char *separators)
{
    cell result = {0};
    skip(text, strchr(separators, '\t') ? " " : " \t");
    if (scan_quoted_cell(text, separators, &result))
        return result;
    result.text.at = text->at;
    while (!at_cell_end(*text, separators))
        text->at++;
    result.text.end = text->at;
    while (result.text.end > result.text.at && strchr(" \t", result.text.end[-1]))
        result.text.end--;
    return result;
}

void record_split(scanner text, char separator, record *result)
{
    static const char any[] = " \t,;";
    const bool takes_any = separator == ANY_SEPARATOR;
    const char one[] = {(char)(takes_any ? '\t' : separator), '\0'};
    result->separator = one[0];
    result->count = result->filled_count = 0;
    result->filled_end = text.at;
    for (;; text.at++) {
        if (takes_any && result->count <= 3)
            skip(&text, any);
        const cell c = scan_cell(&text, takes_any && result->count < 3 ? any : one);
        if (result->count < RECORD_MAX_CELLS)
            result->at[result->count] = c;
        result->count++;
        if (!is_empty(c)) {
            result->filled_count = result->count;
            result->filled_end = text.at;
        }
        if (at_cell_end(text, ""))
            break;
    }
    result->end = text.at;
}

cell record_cell(const record *r, size_t column)
{
    const bool is_kept = column < r->count && column < RECORD_MAX_CELLS;
    return is_kept ? r->at[column] : (cell){{r->end, r->end}, 0};
}

size_t record_next_filled(const record *r, size_t column)
{
    while (column < r->filled_count && is_empty(record_cell(r, column)))
        column++;
    return column;
}

char *cell_value(cell c)
{
    (void)scan_end(&c.text);
    char *value = malloc((size_t)(c.text.end - c.text.at) + 1);
    if (!value)
        return NULL;
    char *end = value;
    for (const char *at = c.text.at; at < c.text.end; at++) {
        *end++ = (char)(strchr("\t" LINE_ENDS, *at) ? ' ' : *at);
        at += *at == c.quote && at + 1 < c.text.end && at[1] == c.quote;
    }
    while (end > value && end[-1] == ' ')
        end--;
    *end = '\0';
    return value;
}
