#include "harness/case_list.h"

#include "common/arguments.h"
#include "common/failure.h"
#include "common/scanner.h"
#include "harness/case_fields.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char standard_list[] = {
#include "standard_cases.inc"
};

static bool parse_input_type(const char *text, ac_type *type, ac_error *error)
{
    scanner rest = {text, text + strlen(text)};
    return (parse_type(&rest, type, error) && scan_end(&rest) && *type != AC_TYPE_BOOL) ||
           FAIL(error, "'%s' is not a type such as u8 or f32", text);
}

static bool parse_shape(const char *text, ac_shape *shape, ac_error *error)
{
    scanner rest = {text, text + strlen(text)};
    int64_t extent;
    shape->rank = 0;
    while (shape->rank < AC_MAX_RANK && scan_integer(&rest, &extent) && extent > 0 &&
           extent <= INT32_MAX) {
        shape->extents[shape->rank++] = (ptrdiff_t)extent;
        if (scan_end(&rest))
            return true;
        if (!scan_symbol(&rest, "x"))
            break;
    }
    return FAIL(error, "'%s' is not a shape of 1 to %d positive extents, such as 224x224x3", text,
                AC_MAX_RANK);
}

static size_t count_parts(const char *text)
{
    size_t count = 1;
    for (; *text; text++)
        count += *text == '+';
    return count;
}

/* Takes the text up to the next '+'. */
static char *next_part(char **text)
{
    char *part = *text;
    *text += strcspn(part, "+");
    if (**text)
        *(*text)++ = '\0';
    return part;
}

static bool parse_inputs(char *types, char *shapes, bench_case *result, ac_error *error)
{
    result->input_count = count_parts(types);
    if (result->input_count > STEPS_MAX_INPUTS)
        return FAIL(error, "there are more than %d inputs", STEPS_MAX_INPUTS);
    /* The shape of a single input may have signs, as in +2x+3. */
    const bool is_single = result->input_count == 1;
    if (!is_single && count_parts(shapes) != result->input_count)
        return FAIL(error, "there are %zu types, but %zu shapes", result->input_count,
                    count_parts(shapes));
    result->inputs = calloc(result->input_count, sizeof *result->inputs);
    if (!result->inputs)
        return FAIL(error, "out of memory");
    for (size_t i = 0; i < result->input_count; i++) {
        ac_type type;
        ac_shape shape;
        if (!parse_input_type(next_part(&types), &type, error) ||
            !parse_shape(is_single ? shapes : next_part(&shapes), &shape, error) ||
            ac_tensor_info_dense(type, &shape, &result->inputs[i], error) != AC_OK)
            return false;
    }
    return true;
}

/* Names become parts of labels such as NAME/ours. */
static bool parse_name(const char *text, bench_case *result, ac_error *error)
{
    const size_t length = strlen(text);
    if (length == 0 || length >= sizeof result->name || strpbrk(text, "/ "))
        return FAIL(error, "'%s' is not a name of 1 to %zu characters with no slash or space", text,
                    sizeof result->name - 1);
    memcpy(result->name, text, length + 1);
    return true;
}

/* The array doubles whenever its count is a power of two. */
static bool make_room(case_list *cases, ac_error *error)
{
    if (cases->count & (cases->count - 1))
        return true;
    bench_case *grown = realloc(cases->at, (cases->count ? 2 * cases->count : 1) * sizeof *grown);
    if (!grown)
        return FAIL(error, "out of memory");
    cases->at = grown;
    return true;
}

static bool append_case(char *line, size_t number, case_list *cases, ac_error *error)
{
    case_fields fields;
    if (!case_fields_split(line, &fields))
        return FAIL(error, "expected a name, a type, a shape and steps, between tabs or spaces");
    if (!make_room(cases, error))
        return false;

    bench_case *added = &cases->at[cases->count];
    *added = (bench_case){.line = number};
    if (!parse_name(fields.name, added, error) ||
        !parse_inputs(fields.types, fields.shapes, added, error) ||
        !steps_parse(fields.steps, &added->steps, error)) {
        free(added->inputs);
        return false;
    }
    cases->count++;
    return true;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Takes the text up to the next LF, CR LF or CR. getline() knows only the first two. */
static char *next_line(char **text)
{
    char *line = *text;
    char *end = line + strcspn(line, "\r\n");
    *text = end + (starts_with(end, "\r\n") ? 2 : *end != '\0');
    *end = '\0';
    return line;
}

static bool read_line(char *line, size_t number, case_list *cases, ac_error *error)
{
    /* Byte-order marks. Any line may have one, since files get joined. */
    static const char utf8_mark[] = "\xef\xbb\xbf";
    if (starts_with(line, "\xff\xfe") || starts_with(line, "\xfe\xff"))
        return FAIL(error, "the text is UTF-16: save it as UTF-8");
    if (starts_with(line, utf8_mark))
        line += strlen(utf8_mark);
    return !holds_a_case(line) || append_case(line, number, cases, error);
}

static bool read_lines(FILE *file, const char *source, case_list *cases, ac_error *error)
{
    char *line = NULL;
    size_t capacity = 0;
    bool ok = true;
    size_t number = 0;
    while (ok && getline(&line, &capacity, file) >= 0)
        for (char *rest = line; ok && *rest;)
            if (!read_line(next_line(&rest), ++number, cases, error))
                ok = FAIL(error, "%s:%zu: %s", source, number, error->message);
    if (ok && ferror(file))
        ok = FAIL(error, "cannot read %s: %s", source, strerror(errno));
    free(line);
    return ok && (cases->count > 0 || FAIL(error, "%s holds no case", source));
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
    FILE *file =
        path ? fopen(path, "r") : fmemopen((void *)standard_list, sizeof standard_list, "r");
    if (!file)
        return FAIL(error, "cannot open %s: %s", source, strerror(errno));
    *cases = (case_list){0};
    const bool ok =
        read_lines(file, source, cases, error) && check_names_differ(source, cases, error);
    fclose(file);
    if (!ok)
        case_list_free(cases);
    return ok;
}

void case_list_free(case_list *cases)
{
    for (size_t i = 0; i < cases->count; i++) {
        steps_free(&cases->at[i].steps);
        free(cases->at[i].inputs);
    }
    free(cases->at);
    *cases = (case_list){0};
}
