#include "common/row_steps.h"

#include "common/arguments.h"
#include "common/keys.h"
#include "common/numbers.h"

enum { AXES, AXES_AS_DIM, OPTION };

static bool parse_rowwise_argument(scanner *text, int key, step *result, ac_error *error)
{
    ac_rowwise_desc *desc = &result->desc.rowwise;
    if (key != OPTION)
        return desc->axes.count == 0 ? parse_list(text, &desc->axes, error)
                                     : FAIL(error, "axis is given twice");
    return is_softmax(desc->function) ? parse_flag(text, &desc->safe, error)
                                      : parse_float(text, &desc->eps, error);
}

bool parse_rowwise_step(scanner *text, step *result, ac_error *error)
{
    static const keys softmax = {"axis= or safe",
                                 {{"axis", "axes"}, {"dim"}, {"safe"}},
                                 parse_rowwise_argument,
                                 1U << OPTION};
    static const keys norm = {"axis= or eps=",
                              {{"axis", "axes"}, {"dim"}, {"eps", "epsilon"}},
                              parse_rowwise_argument,
                              0};
    ac_rowwise_desc *desc = &result->desc.rowwise;
    const keys *known = is_softmax(desc->function) ? &softmax : &norm;
    if (known == &norm)
        desc->eps = desc->function == AC_ROWWISE_L2_NORM ? 1e-12F : 1e-5F;

    const char *bracket = open_bracket(text);
    unsigned given = 0;
    if (!parse_integers(text, &desc->axes, error))
        return false;
    result->lists[AXES] = desc->axes; /* Those with no key, which PyTorch would read otherwise. */
    return parse_keys_to_end(text, bracket, known, &given, result, error) &&
           (desc->axes.count > 0 ||
            FAIL(error, "give the axes of a row, as in '%s -1'", result->word));
}

enum { AXIS, K, SMALLEST, LARGEST, INDICES, VALUES };

static bool parse_top_k_argument(scanner *text, int key, step *result, ac_error *error)
{
    ac_top_k_desc *desc = &result->desc.top_k;
    if (key == AXIS)
        return parse_axis(text, &desc->axis, error);
    if (key == K) {
        int64_t k;
        if (!scan_integer(text, &k))
            return expected("a whole number for k", text, error);
        desc->k = k < PTRDIFF_MIN ? PTRDIFF_MIN : k > PTRDIFF_MAX ? PTRDIFF_MAX : (ptrdiff_t)k;
        return true;
    }
    bool flag;
    if (!parse_flag(text, &flag, error))
        return false;
    if (key == SMALLEST || key == LARGEST)
        desc->smallest = flag == (key == SMALLEST);
    else
        desc->indices = flag == (key == INDICES);
    return true;
}

/* A first number is the axis, as in other steps. But in PyTorch's topk(5) and topk(5, 1) it is k,
 * so it stands for k if no key gives that, in a call or beside a key for the axis. */
static bool place_numbers(scanner numbers, unsigned *given, step *result, ac_error *error)
{
    const bool starts_with_k = !(*given >> K & 1) && (result->is_call || *given >> AXIS & 1);
    for (int key = starts_with_k ? K : AXIS; !scan_end(&numbers); key--) {
        if (key < AXIS || *given >> key & 1)
            return FAIL(error, "give one axis and k=, as in 'topk -1 k=5'");
        if (!parse_top_k_argument(&numbers, key, result, error))
            return false;
        *given |= 1U << key;
        (void)scan_symbol(&numbers, ",");
    }
    return true;
}

bool parse_top_k_step(scanner *text, step *result, ac_error *error)
{
    static const keys known = {
        "axis=, k=, smallest or indices",
        {{"axis", "dim"}, {"k"}, {"smallest"}, {"largest"}, {"indices"}, {"values"}},
        parse_top_k_argument,
        ~0U << SMALLEST};
    result->desc.top_k.axis = -1;
    const char *bracket = open_bracket(text);
    scanner numbers = *text;
    while (scan_integer(text, &(int64_t){0}))
        (void)scan_symbol(text, ",");
    numbers.end = text->at;

    unsigned given = 0;
    if (!parse_keys_to_end(text, bracket, &known, &given, result, error) ||
        !place_numbers(numbers, &given, result, error))
        return false;
    if (has_both_keys(given, SMALLEST, LARGEST))
        return FAIL(error, "give smallest or largest, not both");
    if (has_both_keys(given, INDICES, VALUES))
        return FAIL(error, "a step has one result: give values or indices, not both");
    return given >> K & 1 || FAIL(error, "give k=, as in 'topk -1 k=5'");
}
