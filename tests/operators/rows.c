#include "operators/rows.h"

#include "support/assertions.h"

#include <float.h>
#include <math.h>

/* A row's exact results are (x - centre) / divisor, or for a softmax come from those. */
typedef struct exact_row {
    double centre, divisor;
    bool is_bounded;
} exact_row;

static exact_row measure_softmax(const ac_rowwise_desc *desc, const float *x, ptrdiff_t n,
                                 ptrdiff_t step)
{
    double highest = -INFINITY;
    for (ptrdiff_t i = 0; i < n; i++)
        highest = x[i * step] > highest ? x[i * step] : highest;
    if (desc->safe && highest == -INFINITY)
        highest = 0;
    double sum = 0;
    for (ptrdiff_t i = 0; i < n; i++)
        sum += exp(x[i * step] - highest);
    return (exact_row){highest, sum == 0 ? 1 : sum, true};
}

static exact_row measure_norm(const ac_rowwise_desc *desc, const float *x, ptrdiff_t n,
                              ptrdiff_t step)
{
    double mean = 0;
    for (ptrdiff_t i = 0; i < n && desc->function == AC_ROWWISE_LAYER_NORM; i++)
        mean += x[i * step];
    mean /= (double)n;
    double squares = 0;
    for (ptrdiff_t i = 0; i < n; i++)
        squares += (x[i * step] - mean) * (x[i * step] - mean);
    if (desc->function == AC_ROWWISE_L2_NORM)
        return (exact_row){0, sqrt(squares) < desc->eps ? desc->eps : sqrt(squares), true};
    if (desc->function == AC_ROWWISE_LAYER_NORM && squares == 0)
        return (exact_row){mean, 1, true};
    return (exact_row){mean, sqrt(squares / (double)n + desc->eps),
                       !(sqrt(squares / (double)n) < 1e-5 * fabs(mean))};
}

void expect_row_within_bounds(const ac_rowwise_desc *desc, const float *x, const float *y,
                              ptrdiff_t n, ptrdiff_t step)
{
    const bool is_norm = desc->function >= AC_ROWWISE_LAYER_NORM;
    const exact_row row = (is_norm ? measure_norm : measure_softmax)(desc, x, n, step);
    const double log_of_sum = is_norm ? 0 : log(row.divisor);
    for (ptrdiff_t i = 0; i < n && row.is_bounded; i++) {
        const double centred = x[i * step] - row.centre;
        double exact = centred / row.divisor;
        double bound = 1e-5 * fabs(exact) + FLT_TRUE_MIN;
        if (desc->function == AC_ROWWISE_SOFTMAX) {
            exact = exp(centred) / row.divisor;
            bound = exact < FLT_MIN ? exact + FLT_TRUE_MIN
                                    : exact * (1e-5 + fabs((float)centred - centred));
        } else if (desc->function == AC_ROWWISE_LOG_SOFTMAX) {
            exact = centred - log_of_sum;
            bound = 1e-5 * fmax(fabs(exact), 1);
        } else if (desc->function == AC_ROWWISE_LAYER_NORM) {
            bound += 1e-5;
        }
        const float actual = y[i * step];
        const bool is_exact = isinf((float)exact) || (!is_norm && isinf(centred));
        if (isnan(exact) ? !isnan(actual)
            : is_exact   ? actual != (float)exact
                         : !(fabs(actual - exact) <= bound))
            fail_msg("function %d, eps %g: element %td of %td is %a, and gives %.9g for %.9g",
                     desc->function, desc->eps, i, n, x[i * step], actual, exact);
    }
}

/* The tensor with the axes of a row innermost. A `tensor` of lower rank is broadcast to `shape`. */
static test_tensor by_rows(const test_tensor *tensor, const ac_shape *shape, const ac_axes *axes)
{
    bool is_inner[AC_MAX_RANK] = {false};
    for (int i = 0; i < axes->count; i++)
        is_inner[(axes->at[i] + shape->rank) % shape->rank] = true;
    test_tensor view = {.info.type = tensor->info.type, .data = tensor->data};
    for (int kind = 0; kind < 2; kind++) {
        for (int a = 0; a < shape->rank; a++) {
            const int own = a - shape->rank + tensor->info.shape.rank;
            if (is_inner[a] != kind)
                continue;
            view.info.strides[view.info.shape.rank] =
                own < 0 || tensor->info.shape.extents[own] == 1 ? 0 : tensor->info.strides[own];
            view.info.shape.extents[view.info.shape.rank++] = shape->extents[a];
        }
    }
    return view;
}

static ptrdiff_t row_length(const ac_shape *shape, const ac_axes *axes)
{
    ac_shape rest = *shape;
    ptrdiff_t length = 1;
    for (int i = 0; i < axes->count; i++) {
        ptrdiff_t *extent = &rest.extents[(axes->at[i] + shape->rank) % shape->rank];
        length *= *extent;
        *extent = 1;
    }
    return length;
}

static void apply_term(const test_tensor *term, bool multiplies, const ac_axes *axes,
                       const test_tensor *result)
{
    const ac_type type = result->info.type;
    const test_tensor terms = by_rows(term, &result->info.shape, axes);
    const test_tensor results = by_rows(result, &result->info.shape, axes);
    tensor_cursor from = cursor_start(&terms);
    FOR_EACH_ELEMENT (to, &results) {
        const double a = element_load(type, to.element);
        const double b = element_load(type, from.element);
        element_store(type, to.element, (float)(multiplies ? a * b : a + b));
        cursor_advance(&from);
    }
}

test_tensor rowwise_by_single_rows(const test_tensor *input, const test_tensor *weight,
                                   const test_tensor *bias, const ac_rowwise_desc *desc)
{
    const ac_type type = input->info.type;
    const ac_shape *shape = &input->info.shape;
    const test_tensor result = tensor_dense(type, *shape);
    if (shape_count(shape) == 0)
        return result;
    const ptrdiff_t n = row_length(shape, &desc->axes);
    const ac_tensor_info row = dense_info(AC_TYPE_F32, SHAPE(n));
    ac_rowwise_desc alone = *desc;
    alone.axes = AXES(0);
    ac_plan plan;
    assert_ok(ac_rowwise_plan(&row, NULL, NULL, &row, &alone, NULL, &plan, &error));

    float *x = allocate_or_exit(2 * (size_t)n, sizeof *x);
    float *y = x + n;
    const test_tensor inputs = by_rows(input, shape, &desc->axes);
    const test_tensor results = by_rows(&result, shape, &desc->axes);
    for (tensor_cursor from = cursor_start(&inputs), to = cursor_start(&results); from.element;) {
        for (ptrdiff_t i = 0; i < n; i++, cursor_advance(&from))
            x[i] = (float)element_load(type, from.element);
        assert_int_equal(ac_plan_run(&plan, x, y, NULL, NULL), AC_OK);
        expect_row_within_bounds(desc, x, y, n, 1);
        for (ptrdiff_t i = 0; i < n; i++, cursor_advance(&to))
            element_store(type, to.element, y[i]);
    }
    free(x);
    if (weight)
        apply_term(weight, true, &desc->axes, &result);
    if (bias)
        apply_term(bias, false, &desc->axes, &result);
    return result;
}

bool floats_match(const test_tensor *actual, const test_tensor *expected)
{
    const ac_type type = expected->info.type;
    if (!element_is_float(type) || actual->info.type != type ||
        !shapes_match(&actual->info.shape, &expected->info.shape))
        return tensors_match(actual, expected);
    const size_t size = element_size(type);
    ptrdiff_t index = 0;
    tensor_cursor wanted = cursor_start(expected);
    FOR_EACH_ELEMENT (found, actual) {
        if (memcmp(found.element, wanted.element, size) != 0) {
            const double a = element_load(type, found.element);
            const double b = element_load(type, wanted.element);
            if (!isnan(a) || !isnan(b)) {
                print_error("element %td is %a, and not %a\n", index, a, b);
                return false;
            }
        }
        cursor_advance(&wanted);
        index++;
    }
    return true;
}

ac_rowwise_desc random_rowwise(test_random *random, int rank)
{
    static const float eps[] = {0, 1e-12F, 1e-5F, 1e-5F, 3};
    ac_rowwise_desc desc = {.function = (ac_rowwise_function)random_between(random, 1, 5)};
    desc.axes.count = random_one_in(random, 2) ? 1 : (int)random_between(random, 1, rank + 1);
    desc.axes.count -= desc.axes.count > AC_MAX_AXES;
    for (int i = 0; i < desc.axes.count; i++)
        desc.axes.at[i] = random_between(random, -rank, rank - 1);
    if (desc.function >= AC_ROWWISE_LAYER_NORM)
        desc.eps = RANDOM_PICK(random, eps);
    else
        desc.safe = random_one_in(random, 2);
    return desc;
}

void fill_random_rows(test_random *random, const test_tensor *tensor, bool has_specials)
{
    static const double scales[] = {1, 1, 1, 1, 5, 40, 1e4, 1e19, 1e33, 1e-15, 1e-22, 1e-42};
    static const double offsets[] = {0, 0, 0, 0.6, 3, -2e4};
    static const double specials[] = {-INFINITY, -INFINITY, INFINITY, NAN, 3e38, -3e38, -0.0};
    const ac_type type = tensor->info.type;
    const bool is_f16 = type == AC_TYPE_F16;
    const double scale = scales[random_below(random, is_f16 ? 6 : (int)COUNT_OF(scales))];
    const double offset = offsets[random_below(random, is_f16 ? 5 : (int)COUNT_OF(offsets))];
    const double spread = random_one_in(random, 12) ? 0 : 1;
    const int rarity = has_specials && random_one_in(random, 4) ? 1 << random_below(random, 12) : 0;
    const double special = RANDOM_PICK(random, specials);
    FOR_EACH_ELEMENT (at, tensor)
        element_store(type, at.element,
                      rarity && random_one_in(random, rarity)
                          ? special
                          : scale * (offset + spread * random_real(random)));
}
