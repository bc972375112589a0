#include "harness/case.h"

#include "common/arguments.h"
#include "harness/case_rows.h"
#include "harness/unicode.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool parse_input_type(const char *text, ac_type *type, ac_error *error)
{
    scanner rest = {text, text + strlen(text)};
    return (parse_type(&rest, type, error) && scan_end(&rest)) ||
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

/* Names become parts of labels such as NAME/ours, in reports that must be UTF-8. */
static bool parse_name(const char *text, bench_case *result, ac_error *error)
{
    return (copy_printable(text, result->name, sizeof result->name) && !strchr(text, '/')) ||
           FAIL(error, "'%.60s' is not a name of up to %zu bytes with no slash", result->name,
                sizeof result->name - 1);
}

bool case_parse(const case_row *row, const cell *steps, bench_case *result, ac_error *error)
{
    *result = (bench_case){.line = row->line};
    for (size_t field = 0; field < FIELD_COUNT; field++)
        if (is_empty(row->fields[field]))
            return FAIL(error,
                        "expected a name, a type, a shape and steps, or '#' before a comment");

    char *name = cell_value(row->fields[NAME]);
    char *types = cell_value(row->fields[TYPES]);
    char *shapes = cell_value(row->fields[SHAPES]);
    result->steps_text = cell_value(*steps);
    const bool parsed =
        ((name && types && shapes && result->steps_text) || FAIL(error, "out of memory")) &&
        parse_name(name, result, error) && parse_inputs(types, shapes, result, error) &&
        steps_parse(result->steps_text, &result->steps, error);
    free(name);
    free(types);
    free(shapes);
    if (!parsed)
        case_free(result);
    return parsed;
}

void case_print(const bench_case *c)
{
    printf("%s", c->name);
    for (size_t i = 0; i < c->input_count; i++)
        printf("%c%s", i == 0 ? '\t' : '+', ac_type_name(c->inputs[i].type));
    for (size_t i = 0; i < c->input_count; i++)
        for (int axis = 0; axis < c->inputs[i].shape.rank; axis++)
            printf("%s%td", axis > 0 ? "x" : i > 0 ? "+" : "\t", c->inputs[i].shape.extents[axis]);
    printf("\t%s\n", c->steps_text);
}

void case_free(bench_case *c)
{
    steps_free(&c->steps);
    free(c->steps_text);
    free(c->inputs);
    *c = (bench_case){0};
}
