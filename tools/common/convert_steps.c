#include "common/convert_steps.h"

#include "common/arguments.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A constant as it is read. The step's sources must follow the descriptor's order, not the text's.
 */
typedef struct constant {
    const char *names[2];
    ac_channel_values *values;
    tensor_ref table;
    scanner rounded; /* A whole number that f64 cannot hold, if there was one. */
} constant;

/* Takes "0.5" or "1/255". A scale is an f32, as that of any quantization is, if it is in range. */
static bool scan_number(scanner *text, constant *c, double *number)
{
    if (scan_end(text))
        return false;
    const char *const start = text->at + (*text->at == '-' || *text->at == '+');
    if (!scan_real(text, number))
        return false;
    const bool is_scale = strcmp(c->names[0], "scale") == 0;
    const size_t length = (size_t)(text->at - start);
    char digits[32];
    if (!is_scale && fabs(*number) >= 0x1p53 && strspn(start, "0123456789") == length &&
        snprintf(digits, sizeof digits, "%.0f", fabs(*number)) < (int)sizeof digits &&
        strncmp(digits, start, length) != 0)
        c->rounded = (scanner){start, text->at};
    scanner rest = *text;
    double divisor;
    if (scan_symbol(&rest, "/") && scan_real(&rest, &divisor)) {
        *number /= divisor;
        *text = rest;
    }
    if (is_scale && fabs(*number) >= FLT_MIN && fabs(*number) <= FLT_MAX)
        *number = (float)*number;
    return true;
}

/* Takes "1,2,3", and stores them if there is room. A comma that leads to no number is left. */
static size_t scan_numbers(scanner *text, constant *c, double *numbers, size_t room)
{
    size_t count = 0;
    scanner rest = *text;
    for (double number; scan_number(&rest, c, &number); count++) {
        if (count < room)
            numbers[count] = number;
        *text = rest;
        /* "1-2" is a difference to whoever typed it, not two numbers. */
        if (rest.at < rest.end && (*rest.at == '-' || *rest.at == '+'))
            return count + 1;
        (void)scan_symbol(&rest, ",");
    }
    return count;
}

/* Turns the numbers into f32 where they lie, if that changes none. */
static ac_type narrow_if_exact(double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabs(numbers[i]) <= FLT_MAX) || (float)numbers[i] != numbers[i])
            return AC_TYPE_F64;
    for (size_t i = 0; i < count; i++)
        memcpy((char *)numbers + i * sizeof(float), &(float){(float)numbers[i]}, sizeof(float));
    return AC_TYPE_F32;
}

static bool add_list(scanner text, size_t count, step_list *steps, constant *c, ac_error *error)
{
    if (count > STEPS_MAX_LIST)
        return FAIL(error, "%s has more than %d numbers: give them in a file, by --input",
                    c->names[0], STEPS_MAX_LIST);
    double *numbers = calloc(count, sizeof *numbers);
    if (!numbers)
        return FAIL(error, "out of memory for %zu numbers", count);
    scan_numbers(&text, c, numbers, count);
    c->table = (tensor_ref){REF_LIST, steps->list_count};
    c->values->table = narrow_if_exact(numbers, count);
    steps->lists[steps->list_count++] = (number_table){count, c->values->table, numbers};
    return true;
}

static bool parse_constant(scanner *text, const name_table *names, step_list *steps, constant *c,
                           ac_error *error)
{
    if (c->values->count > 0 || c->values->table)
        return FAIL(error, "%s is given twice", c->names[0]);
    if (scan_tensor(text, names, &c->table)) {
        c->values->table = AC_TYPE_F32;
        return true;
    }
    const char *bracket = open_bracket(text);
    const scanner start = *text;
    const size_t count = scan_numbers(text, c, c->values->at, AC_MAX_LISTED_CHANNELS);
    if (count == 0)
        return expected(bracket ? "a number" : "a number, a list or the name of a tensor", text,
                        error);
    if (c->rounded.at)
        return FAIL(error, "%s has %s, which f64 cannot hold", c->names[0],
                    scan_excerpt(c->rounded).text);
    c->values->count = (ptrdiff_t)count;
    if (bracket)
        (void)scan_symbol(text, ",");
    return close_bracket(text, bracket, error) &&
           (count <= AC_MAX_LISTED_CHANNELS || add_list(start, count, steps, c, error));
}

static bool parse_channel_axis(scanner *text, step *result, ac_error *error)
{
    if (result->has_axis)
        return FAIL(error, "axis is given twice");
    result->has_axis = true;
    return parse_axis(text, &result->desc.convert.axis, error);
}

/* Reads the axis and two constants, in any order. */
static bool parse_constants(scanner *text, constant *pair, const name_table *names,
                            step_list *steps, step *result, ac_error *error)
{
    for ((void)scan_symbol(text, ","); !at_close(*text); (void)scan_symbol(text, ",")) {
        constant *c = scan_key(text, pair[0].names[0], pair[0].names[1])   ? &pair[0]
                      : scan_key(text, pair[1].names[0], pair[1].names[1]) ? &pair[1]
                                                                           : NULL;
        if (!c && !scan_key(text, "axis", NULL))
            return FAIL(error, "expected %s=, %s= or axis= at '%s'", pair[0].names[0],
                        pair[1].names[0], scan_excerpt(*text).text);
        if (c ? !parse_constant(text, names, steps, c, error)
              : !parse_channel_axis(text, result, error))
            return false;
    }
    for (int i = 0; i < 2; i++)
        if (pair[i].values->table && !step_add_source(result, pair[i].table, error))
            return false;
    return true;
}

bool parse_convert_step(scanner *text, convert_step kind, const name_table *names, step_list *steps,
                        step *result, ac_error *error)
{
    ac_convert_desc *desc = &result->desc.convert;
    const char *bracket = open_bracket(text);
    desc->type = AC_TYPE_F32;
    if (kind == STEP_CAST || kind == STEP_QUANTIZE) {
        (void)(scan_key(text, "type", "dtype") || scan_key(text, "to", NULL));
        if (!parse_type(text, &desc->type, error))
            return false;
    }
    if (kind == STEP_CAST) {
        desc->toward_zero = desc->wrap = true;
        return close_bracket(text, bracket, error);
    }
    if (kind == STEP_QUANTIZE && (desc->type < AC_TYPE_I8 || desc->type > AC_TYPE_U64))
        return FAIL(error, "%s is not an integer type: use cast", ac_type_name(desc->type));

    constant pair[2] = {{.names = {"offset"}, .values = &desc->offset},
                        {.names = {"scale"}, .values = &desc->scale}};
    if (kind == STEP_DEQUANTIZE) {
        pair[0] = (constant){.names = {"zero", "zero_point"}, .values = &desc->input_zero_point};
    } else if (kind == STEP_QUANTIZE) {
        pair[0] = (constant){.names = {"scale"}, .values = &desc->output_scale};
        pair[1] = (constant){.names = {"zero", "zero_point"}, .values = &desc->output_zero_point};
    }
    return parse_constants(text, pair, names, steps, result, error) &&
           close_bracket(text, bracket, error);
}
