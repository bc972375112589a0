#include "common/numbers.h"

#include "common/arguments.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* Takes a number as strtod() reads it, or with Python's module before "inf" or "nan". */
static bool scan_term(scanner *text, double *value)
{
    scanner rest = *text;
    const bool is_negative = scan_symbol(&rest, "-");
    if (!scan_symbol(&rest, "np.") && !scan_symbol(&rest, "numpy.") &&
        !scan_symbol(&rest, "math.") && !scan_symbol(&rest, "torch."))
        return scan_real(text, value);
    if (!scan_real(&rest, value) || isfinite(*value))
        return false;
    *value = is_negative ? -*value : *value;
    *text = rest;
    return true;
}

bool scan_scalar(scanner *text, ac_scalar_desc *number)
{
    (void)scan_end(text);
    const char *start = text->at;
    const bool is_true = scan_word(text, "true");
    double real = is_true;
    if (!is_true && !scan_word(text, "false") && !scan_term(text, &real))
        return false;
    scanner rest = *text;
    double divisor;
    if (scan_symbol(&rest, "/") && scan_real(&rest, &divisor)) {
        real /= divisor;
        *text = rest;
    }
    char *end;
    errno = 0;
    *number = real < 0 ? (ac_scalar_desc){AC_TYPE_I64, .value.i64 = strtoll(start, &end, 10)}
                       : (ac_scalar_desc){AC_TYPE_U64, .value.u64 = strtoull(start, &end, 10)};
    if (real == 0 || end != text->at || errno != 0) /* Only a float keeps the sign of -0. */
        *number = (ac_scalar_desc){AC_TYPE_F64, .value.f64 = real};
    return true;
}

static bool convert_element(ac_type from, ac_element value, ac_type to, ac_element *result,
                            ac_error *error)
{
    *result = (ac_element){0};
    return ac_convert(&(ac_tensor_info){.type = from}, ac_element_member(&value, from),
                      &(ac_tensor_info){.type = to}, ac_element_member(result, to),
                      &(ac_convert_desc){0}, NULL, error) == AC_OK;
}

bool store_number(const ac_scalar_desc *number, ac_type type, ac_element *result, ac_error *error)
{
    const ac_element given = number->value;
    ac_element back;
    if (!convert_element(number->type, given, type, result, error) ||
        !convert_element(type, *result, number->type, &back, error))
        return false;
    const bool is_kept = back.f64 == given.f64 && back.i64 == given.i64 && back.u64 == given.u64;
    return type >= AC_TYPE_F16 || is_kept ||
           FAIL(error, "%s cannot hold the value", ac_type_name(type));
}

static bool store_f32(const ac_scalar_desc *number, ac_element *result, ac_error *error)
{
    return store_number(number, AC_TYPE_F32, result, error) &&
           (!isinf(result->f32) || isinf(number->value.f64) ||
            FAIL(error, "%g is too large for an f32", number->value.f64));
}

bool parse_float(scanner *text, float *value, ac_error *error)
{
    ac_scalar_desc number;
    ac_element stored;
    if (!scan_scalar(text, &number))
        return expected("a number", text, error);
    if (!store_f32(&number, &stored, error))
        return false;
    *value = stored.f32;
    return true;
}

bool parse_floats(scanner *text, float *values, int room, int *count, ac_error *error)
{
    const char *bracket = open_bracket(text);
    *count = 0;
    for (; scan_scalar(&(scanner){text->at, text->end}, &(ac_scalar_desc){0}); ++*count) {
        if (!parse_float(text, *count < room ? &values[*count] : &(float){0}, error))
            return false;
        /* "1-2" is a difference to whoever typed it, and "1.2.3" is a slip. */
        if (text->at < text->end && (*text->at == '-' || *text->at == '+' || *text->at == '.'))
            return expected("','", text, error);
        (void)scan_symbol(text, ",");
    }
    return close_bracket(text, bracket, error);
}

bool store_operand(const ac_scalar_desc *number, const ac_tensor_info *beside,
                   ac_scalar_desc *result, ac_error *error)
{
    if (beside->type >= AC_TYPE_F16 || beside->quantization.scale != 0) {
        *result = (ac_scalar_desc){.type = AC_TYPE_F32};
        return store_f32(number, &result->value, error);
    }
    *result = (ac_scalar_desc){.type = beside->type};
    return store_number(number, beside->type, &result->value, error) &&
           (fabs(number->value.f64) < 0x1p53 ||
            FAIL(error,
                 "reading the value may have rounded it: write it in digits alone, within "
                 "the range of %s",
                 ac_type_name(beside->type)));
}
