#include "harness/case_list.h"

#include "common/failure.h"
#include "common/files.h"
#include "harness/steps_column.h"
#include "harness/unicode.h"

#include <stdlib.h>
#include <string.h>

static const char standard_list[] = {
#include "standard_cases.inc"
    '\0'};

/* All that gives a case its meaning is ASCII, so only UTF-16 needs decoding. */
static bool read_text(const char *path, char **text, ac_error *error)
{
    size_t size;
    if (!read_file(path, text, &size, error))
        return false;
    if (strncmp(*text, "\xff\xfe", 2) != 0 && strncmp(*text, "\xfe\xff", 2) != 0)
        return strlen(*text) == size ||
               FAIL(error, "%s has NUL bytes, and so is not text: save it as CSV or TSV, in UTF-8",
                    path);
    char *utf16 = *text;
    *text = utf8_from_utf16(utf16, size);
    free(utf16);
    return *text || FAIL(error, "%s starts as UTF-16, but is not: save it as UTF-8", path);
}

static bool parse_rows(const char *source, const case_rows *rows, case_list *cases, ac_error *error)
{
    if (rows->count == 0)
        return FAIL(error, "%s holds no case: no row has a name, a type, a shape and steps",
                    source);
    cases->at = calloc(rows->count, sizeof *cases->at);
    if (!cases->at)
        return FAIL(error, "out of memory");
    const steps_clue clue = strongest_clue(rows);
    for (; cases->count < rows->count; cases->count++) {
        const case_row *row = &rows->at[cases->count];
        cell steps;
        if (!steps_of_row(row, clue, &steps, error) ||
            !case_parse(row, &steps, &cases->at[cases->count], error))
            return FAIL(error, "%s:%zu: %s", source, row->line, error->message);
    }
    return true;
}

static int by_line(const void *first, const void *second)
{
    const bench_case *a = first;
    const bench_case *b = second;
    return (a->line > b->line) - (a->line < b->line);
}

static int by_name(const void *first, const void *second)
{
    const int order = strcmp(((const bench_case *)first)->name, ((const bench_case *)second)->name);
    return order ? order : by_line(first, second);
}

/* Sorts the cases so that equal names are neighbours, and then back. */
static bool check_names_differ(const char *source, case_list *cases, ac_error *error)
{
    qsort(cases->at, cases->count, sizeof *cases->at, by_name);
    for (const bench_case *c = cases->at + 1; c < cases->at + cases->count; c++)
        if (strcmp(c->name, c[-1].name) == 0)
            return FAIL(error, "%s:%zu: the name '%s' is taken by line %zu", source, c->line,
                        c->name, c[-1].line);
    qsort(cases->at, cases->count, sizeof *cases->at, by_line);
    return true;
}

bool case_list_read(const char *path, case_list *cases, ac_error *error)
{
    const char *source = path ? path : "the standard list";
    char *text = NULL;
    case_rows rows = {0};
    *cases = (case_list){0};
    const bool ok = (!path || read_text(path, &text, error)) &&
                    (case_rows_find(path ? text : standard_list, &rows, error) ||
                     FAIL(error, "%s:%s", source, error->message)) &&
                    parse_rows(source, &rows, cases, error) &&
                    check_names_differ(source, cases, error);
    free(rows.at);
    free(text);
    if (!ok)
        case_list_free(cases);
    return ok;
}

void case_list_free(case_list *cases)
{
    for (size_t i = 0; i < cases->count; i++)
        case_free(&cases->at[i]);
    free(cases->at);
    *cases = (case_list){0};
}
