#include "common/arithmetic_steps.h"

#include "common/arguments.h"
#include "common/keys.h"
#include "common/numbers.h"

#include <math.h>

/* As in NumPy, None leaves that side of a clip open. */
static bool parse_bound(scanner *text, int key, step *result, ac_error *error)
{
    ac_unary_desc *desc = &result->desc.unary;
    return scan_word(text, "none") || parse_float(text, key == 0 ? &desc->min : &desc->max, error);
}

static bool parse_coefficient(scanner *text, int key, step *result, ac_error *error)
{
    ac_unary_desc *desc = &result->desc.unary;
    return parse_float(text, key == 0 ? &desc->alpha : &desc->beta, error);
}

static bool parse_approximation(scanner *text, int key, step *result, ac_error *error)
{
    static const char *const forms[] = {"tanh", "erf", "none"};
    (void)key;
    const int form = scan_choice(text, forms, COUNT_OF(forms));
    result->desc.unary.function = form == 0 ? AC_UNARY_GELU_TANH : AC_UNARY_GELU;
    return form >= 0 || expected("tanh or erf", text, error);
}

/* Sets the defaults, which are PyTorch's, and gives the keys. NULL if the function has none. */
static const keys *start_parameters(ac_unary_desc *desc)
{
    static const keys clip = {"min= or max=", {{"min", "a_min"}, {"max", "a_max"}}, parse_bound, 0};
    static const keys leaky_relu = {"alpha=", {{"alpha", "negative_slope"}}, parse_coefficient, 0};
    static const keys hardsigmoid = {
        "alpha= or beta=", {{"alpha"}, {"beta"}}, parse_coefficient, 0};
    static const keys gelu = {"tanh or erf", {{"approximate"}}, parse_approximation, 0};
    switch (desc->function) {
    case AC_UNARY_CLIP:
        desc->min = -INFINITY;
        desc->max = INFINITY;
        return &clip;
    case AC_UNARY_LEAKY_RELU: desc->alpha = 0.01F; return &leaky_relu;
    case AC_UNARY_HARDSIGMOID:
        desc->alpha = 1.0F / 6;
        desc->beta = 0.5F;
        return &hardsigmoid;
    case AC_UNARY_GELU: return &gelu;
    default: return NULL;
    }
}

static bool at_key(scanner text)
{
    return scan_name(&text, &(scanner){0}) && scan_symbol(&text, "=");
}

/* As in Python, the first arguments need no keys: "clip(0, 6)". */
static bool parse_parameters(scanner *text, const keys *known, step *result, ac_error *error)
{
    unsigned given = 0;
    for (int key = 0; known->names[key][0] && !at_close(*text) && !at_key(*text); key++) {
        if (!known->parse_value(text, key, result, error))
            return false;
        /* "0-6" is a range to whoever typed it, not two numbers. */
        if (text->at < text->end && (*text->at == '-' || *text->at == '+'))
            return expected("','", text, error);
        given |= 1U << key;
        (void)scan_symbol(text, ",");
    }
    return parse_keys(text, known, &given, result, error);
}

bool parse_unary_step(scanner *text, step *result, ac_error *error)
{
    ac_unary_desc *desc = &result->desc.unary;
    const keys *known = start_parameters(desc);
    const char *bracket = open_bracket(text);
    if (!known && !at_close(*text))
        return FAIL(error, "%s takes no arguments", result->word);
    if (known && !parse_parameters(text, known, result, error))
        return false;
    /* To the library, two zeros would stand for its defaults. This gives the same zeros. */
    if (desc->function == AC_UNARY_HARDSIGMOID && desc->alpha == 0 && desc->beta == 0)
        desc->beta = -1;
    return close_bracket(text, bracket, error);
}

static bool parse_operand(scanner *text, const name_table *names, step *result, ac_error *error)
{
    (void)scan_key(text, "other", NULL);
    tensor_ref tensor;
    if (scan_tensor(text, names, &tensor))
        return step_add_source(result, tensor, error);
    return scan_scalar(text, &result->number) ||
           expected("a number or the name of a tensor", text, error);
}

enum { SCALES, ZERO_POINTS };

static bool parse_scale(scanner *text, float *scale, ac_error *error)
{
    return parse_float(text, scale, error) &&
           ((isfinite(*scale) && *scale > 0) ||
            FAIL(error, "a scale is %g as an f32, and must be finite and positive",
                 (double)*scale));
}

static bool parse_zero_point(scanner *text, int32_t *zero_point, ac_error *error)
{
    ac_scalar_desc number;
    ac_element stored;
    if (!scan_scalar(text, &number))
        return expected("a number", text, error);
    if (!store_number(&number, AC_TYPE_I32, &stored, error))
        return FAIL(error, "a zero point must be a whole number that the operands' type holds");
    *zero_point = stored.i32;
    return true;
}

static bool parse_quantizations(scanner *text, int key, step *result, ac_error *error)
{
    enum { TENSORS = 3 };
    ac_quantization *const each[TENSORS] = {&result->operands[0], &result->operands[1],
                                            &result->desc.binary.quantization};
    const char *bracket = open_bracket(text);
    int count = 0;
    for (; count < TENSORS && !at_close(*text) && !at_key(*text); count++) {
        if (key == SCALES ? !parse_scale(text, &each[count]->scale, error)
                          : !parse_zero_point(text, &each[count]->zero_point, error))
            return false;
        (void)scan_symbol(text, ",");
    }
    if (count < TENSORS || scan_real(text, &(double){0}))
        return FAIL(error,
                    "%s= takes three numbers: for the left operand, the right and the result",
                    key == SCALES ? "scale" : "zero");
    return close_bracket(text, bracket, error);
}

bool parse_binary_step(scanner *text, const name_table *names, step *result, ac_error *error)
{
    static const keys known = {
        "scale=, zero= or no more", {{"scale"}, {"zero", "zero_point"}}, parse_quantizations, 0};
    const char *bracket = open_bracket(text);
    unsigned given = 0;
    if (!parse_operand(text, names, result, error))
        return false;
    if (bracket && scan_symbol(text, bracket))
        bracket = NULL;
    if (!parse_keys(text, &known, &given, result, error))
        return false;
    if (given && is_comparison(result->desc.binary.function))
        return FAIL(error, "a comparison takes no scale or zero: dequantize its operands first");
    if (given == 1U << ZERO_POINTS)
        return FAIL(error, "zero= needs scale= too");
    return close_bracket(text, bracket, error);
}

bool parse_where_step(scanner *text, const name_table *names, step *result, ac_error *error)
{
    const char *bracket = open_bracket(text);
    (void)scan_key(text, "condition", NULL);
    tensor_ref condition;
    if (!scan_tensor(text, names, &condition))
        return expected("the name of a tensor of bool", text, error);
    (void)scan_symbol(text, ",");
    if (!step_add_source(result, condition, error) || !parse_operand(text, names, result, error))
        return false;
    (void)scan_symbol(text, ",");
    if (!at_close(*text))
        return FAIL(error, "where takes a condition and one operand, since the chain's tensor is "
                           "the other: for np.where(m, a, b), write 'a | where m,b'");
    return close_bracket(text, bracket, error);
}
