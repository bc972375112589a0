/* Top-k, against a sort of the whole row that compares the elements' values. */
#include "cpu/float_mode.h"
#include "support/assertions.h"
#include "support/backends.h"
#include "support/guard_pages.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

#include <arm_compute/ac.h>

#include <math.h>

typedef struct candidate {
    double value;
    int64_t exact; /* Orders the integers that a double cannot tell apart. */
    int direction; /* 1 for the smallest, and else -1. */
    ptrdiff_t index;
} candidate;

static int compare_candidates(const void *one, const void *other)
{
    const candidate *a = one;
    const candidate *b = other;
    int order = (isnan(a->value) != 0) - (isnan(b->value) != 0);
    order = order ? order : (a->value > b->value) - (a->value < b->value);
    order = order ? order : (a->exact > b->exact) - (a->exact < b->exact);
    return order ? order * a->direction : (a->index > b->index) - (a->index < b->index);
}

static void sort_row(const ac_tensor_info *info, const unsigned char *row, int axis, bool smallest,
                     candidate *sorted)
{
    const ptrdiff_t n = info->shape.extents[axis];
    for (ptrdiff_t i = 0; i < n; i++) {
        const unsigned char *element = row + i * info->strides[axis];
        sorted[i] = (candidate){element_load(info->type, element), 0, smallest ? 1 : -1, i};
        if (info->type == AC_TYPE_I64 || info->type == AC_TYPE_U64)
            memcpy(&sorted[i].exact, element, sizeof sorted[i].exact);
        if (info->type == AC_TYPE_U64)
            sorted[i].exact ^= INT64_MIN;
    }
    qsort(sorted, (size_t)n, sizeof *sorted, compare_candidates);
}

/* The first element of each row. */
static test_tensor row_starts(const test_tensor *tensor, int axis)
{
    test_tensor starts = *tensor;
    starts.info.shape.extents[axis] = tensor->info.shape.extents[axis] > 0;
    return starts;
}

typedef struct answer {
    test_tensor values, indices;
} answer;

static answer expected_answer(const test_tensor *input, const ac_top_k_desc *desc)
{
    const ac_tensor_info *info = &input->info;
    const int axis = (int)ac_wrap_around(desc->axis, info->shape.rank);
    ac_shape shape = info->shape;
    shape.extents[axis] = desc->k;
    const answer result = {tensor_dense(info->type, shape), tensor_dense(desc->index_type, shape)};
    const test_tensor starts[] = {row_starts(input, axis), row_starts(&result.values, axis),
                                  row_starts(&result.indices, axis)};
    candidate *sorted = allocate_or_exit((size_t)info->shape.extents[axis] + 1, sizeof *sorted);
    tensor_cursor row = cursor_start(&starts[0]);
    tensor_cursor indices = cursor_start(&starts[2]);
    FOR_EACH_ELEMENT (values, &starts[1]) {
        sort_row(info, row.element, axis, desc->smallest, sorted);
        for (ptrdiff_t i = 0; i < desc->k; i++) {
            memcpy(values.element + i * result.values.info.strides[axis],
                   row.element + sorted[i].index * info->strides[axis], element_size(info->type));
            element_store(desc->index_type, indices.element + i * result.indices.info.strides[axis],
                          (double)sorted[i].index);
        }
        cursor_advance(&row);
        cursor_advance(&indices);
    }
    free(sorted);
    return result;
}

static void free_answer(answer *result)
{
    tensor_free(&result->values);
    tensor_free(&result->indices);
}

static void assert_output(test_tensor *output, bool wanted, const test_tensor *expected)
{
    assert_true(wanted ? tensors_match(output, expected) && tensor_gaps_intact(output)
                       : tensor_untouched(output));
    tensor_reset(output);
}

/* On every backend, for the values, the indices and both, in outputs of any strides. */
static void check(test_random *random, const test_tensor *input, const ac_top_k_desc *desc,
                  const ac_scheduler *scheduler)
{
    answer expected = expected_answer(input, desc);
    answer got = {random_output(random, &expected.values.info),
                  random_output(random, &expected.indices.info)};
    FOR_EACH_BACKEND (backend) {
        if (backend->options.allowed_features > (AC_CPU_PORTABLE | AC_CPU_NEON))
            break; /* The later ones add no kernel of top-k. */
        for (int wanted = 1; wanted <= 3; wanted++) {
            void *values = wanted & 1 ? got.values.data : NULL;
            void *indices = wanted & 2 ? got.indices.data : NULL;
            ac_plan plan;
            assert_ok(ac_top_k_plan(&input->info, values ? &got.values.info : NULL,
                                    indices ? &got.indices.info : NULL, desc, &backend->options,
                                    &plan, &error));
            if (values && indices)
                assert_ok(ac_top_k_run(&plan, input->data, values, indices, scheduler, &error));
            else
                assert_ok(
                    ac_plan_run(&plan, input->data, values ? values : indices, scheduler, &error));
            assert_output(&got.values, values, &expected.values);
            assert_output(&got.indices, indices, &expected.indices);
        }
    }
    free_answer(&got);
    free_answer(&expected);
}

typedef enum pattern { BITS, VALUES, TIES, ASCENDING, DESCENDING, CONSTANT, PATTERNS } pattern;

static void store_tie(test_random *random, ac_type type, void *element)
{
    static const double floats[] = {0.0, -0.0, 0.0, -0.0, 1, -1, INFINITY, -INFINITY};
    const size_t size = element_size(type);
    if (random_one_in(random, 20)) { /* A NaN of either sign, or an end of the integers. */
        memset(element, 0xff, size);
        ((uint8_t *)element)[size - 1] = random_one_in(random, 2) ? 0x7f : 0xff;
    } else {
        element_store(type, element,
                      element_is_float(type) ? RANDOM_PICK(random, floats)
                                             : random_below(random, 3));
    }
}

static void fill(test_random *random, const test_tensor *tensor, pattern kind)
{
    if (kind <= VALUES) {
        (kind == BITS ? fill_random_bits : fill_random_values)(random, tensor);
        return;
    }
    const ac_type type = tensor->info.type;
    const double step = kind == ASCENDING ? 1 : kind == DESCENDING ? -1 : 0;
    double value = step ? -100 * step : random_below(random, 3) - 1;
    FOR_EACH_ELEMENT (cursor, tensor) {
        if (kind == TIES)
            store_tie(random, type, cursor.element);
        else
            element_store(type, cursor.element, value += step);
    }
}

static ac_type random_number_type(test_random *random)
{
    const ac_type type = random_type(random);
    return type == AC_TYPE_BOOL || random_one_in(random, 5) ? AC_TYPE_F32 : type;
}

static ac_top_k_desc random_desc(test_random *random, int axis, ptrdiff_t n)
{
    const ptrdiff_t limits[] = {n, n, 3, 10, 60};
    const ptrdiff_t limit = RANDOM_PICK(random, limits);
    return (ac_top_k_desc){.axis = axis,
                           .k = random_between(random, 0, limit < n ? limit : n),
                           .smallest = random_one_in(random, 2),
                           .index_type = random_one_in(random, 2) ? AC_TYPE_I32 : AC_TYPE_I64};
}

static void any_shape_and_strides_give_the_sorted_rows_start(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 300) {
        ac_shape shape = random_shape(random, 600);
        shape = shape.rank > 0 ? shape : SHAPE(1);
        test_tensor input = random_input(random, random_number_type(random), shape);
        fill(random, &input, (pattern)random_below(random, PATTERNS));
        const int axis = random_below(random, shape.rank);
        const ac_top_k_desc desc =
            random_desc(random, axis - shape.rank * random_below(random, 2), shape.extents[axis]);
        check(random, &input, &desc, NULL);
        tensor_free(&input);
    }
}

static void check_row_beside_guard(test_random *random, ac_type type, ptrdiff_t n, pattern kind,
                                   const ac_top_k_desc *desc)
{
    const ac_tensor_info info = dense_info(type, SHAPE(n));
    test_tensor row = tensor_allocate(&info, 0, 0);
    fill(random, &row, kind);
    const test_tensor guarded = copy_beside_guard(&row, !random_one_in(random, 4));
    check(random, &guarded, desc, NULL);
    tensor_free(&row);
}

static void rows_in_any_order_are_read_within_their_bounds(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 200) {
        const ptrdiff_t n = random_between(random, 1, random_one_in(random, 2) ? 300 : 2500);
        const ac_top_k_desc desc = random_desc(random, 0, n);
        check_row_beside_guard(random, random_number_type(random), n,
                               (pattern)random_below(random, PATTERNS), &desc);
    }
}

static void long_rows_fill_the_room_for_candidates_and_span_chunks(void **state)
{
    (void)state;
    test_random random = {1};
    const struct {
        ac_type type;
        ptrdiff_t n, k;
        pattern kind;
    } rows[] = {{AC_TYPE_F32, 33000, 50, ASCENDING}, {AC_TYPE_F32, 37001, 7, VALUES},
                {AC_TYPE_U8, 34000, 384, BITS},      {AC_TYPE_U32, 33000, 3, TIES},
                {AC_TYPE_I32, 5000, 384, ASCENDING}, {AC_TYPE_F16, 3000, 385, TIES},
                {AC_TYPE_F32, 20000, 300, TIES}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        check_row_beside_guard(&random, rows[i].type, rows[i].n, rows[i].kind,
                               &(ac_top_k_desc){.k = rows[i].k, .index_type = AC_TYPE_I64});
}

static void threads_share_the_rows(void **state)
{
    (void)state;
    test_random random = {2};
    test_tensor input = random_input(&random, AC_TYPE_F16, SHAPE(5, 40, 21));
    test_scheduler threads;
    check(&random, &input, &(ac_top_k_desc){.axis = 1, .k = 9, .index_type = AC_TYPE_I32},
          threaded_scheduler(&threads, 3));
    assert_true(threads.pieces > threads.calls);
    tensor_free(&input);
}

/* The indices of the top k of some f32, whose values must be the input's own bits. */
static const int64_t *top_indices(const float *row, ptrdiff_t n, ptrdiff_t k, bool smallest)
{
    static int64_t indices[8];
    float values[8];
    const ac_tensor_info input = dense_info(AC_TYPE_F32, SHAPE(n));
    const ac_top_k_desc desc = {.k = k, .smallest = smallest};
    ac_tensor_info values_info;
    ac_tensor_info indices_info;
    assert_ok(ac_top_k_infer(&input, &desc, &values_info, &indices_info, &error));
    assert_ok(
        ac_top_k(&input, row, &values_info, values, &indices_info, indices, &desc, NULL, &error));
    for (ptrdiff_t i = 0; i < k; i++)
        assert_memory_equal(&values[i], &row[indices[i]], sizeof *row);
    return indices;
}

static void nan_is_highest_and_equals_keep_their_order(void **state)
{
    (void)state;
    assert_values(top_indices((float[]){1, NAN, 3, 2}, 4, 2, false), 2, 1, 2);
    assert_values(top_indices((float[]){1, -NAN, 3, 2}, 4, 4, true), 4, 0, 3, 2, 1);
    assert_values(top_indices((float[]){0, 0, 0, 0}, 4, 3, false), 3, 0, 1, 2);
    assert_values(top_indices((float[]){-0.0F, 0, -0.0F, 0}, 4, 3, false), 3, 0, 1, 2);
    assert_values(top_indices((float[]){0, -0.0F, 0, -0.0F}, 4, 3, true), 3, 0, 1, 2);
}

static void subnormals_keep_their_order_where_the_cpu_flushes_them(void **state)
{
    (void)state;
#if defined(__aarch64__)
    const ac_float_mode flush = 1U << 24;
#elif defined(__SSE__)
    const ac_float_mode flush = 0x8040;
#else
    const ac_float_mode flush = 0;
#endif
    enum { N = 1024 };
    float row[N];
    for (uint32_t i = 0; i < N; i++)
        memcpy(&row[i], &(uint32_t){0x80000000U + N - i}, sizeof *row);
    const ac_float_mode mode = ac_get_float_mode();
    ac_set_float_mode(mode | flush);
    const int64_t *indices = top_indices(row, N, 2, false);
    ac_set_float_mode(mode);
    assert_values(indices, 2, N - 1, N - 2);
}

static void values_keep_their_quantization_and_indices_have_none(void **state)
{
    (void)state;
    ac_tensor_info info = dense_info(AC_TYPE_I8, SHAPE(2, 9, 3));
    info.quantization = (ac_quantization){0.5F, 3};
    ac_tensor_info values;
    assert_ok(ac_top_k_infer(&info, &(ac_top_k_desc){.axis = -2, .k = 4}, &values, &info, &error));
    assert_values(values.shape.extents, values.shape.rank, 2, 4, 3);
    assert_true(values.type == AC_TYPE_I8 && values.quantization.zero_point == 3);
    assert_values(info.strides, info.shape.rank, 96, 24, 8);
    assert_true(info.type == AC_TYPE_I64 && info.quantization.scale == 0);
}

static void bad_infos_and_descriptors_are_named(void **state)
{
    (void)state;
    const ac_tensor_info row = dense_info(AC_TYPE_I8, SHAPE(4));
    const ac_tensor_info two = dense_info(AC_TYPE_I8, SHAPE(2));
    const ac_tensor_info two_i32 = dense_info(AC_TYPE_I32, SHAPE(2));
    const ac_tensor_info bools = dense_info(AC_TYPE_BOOL, SHAPE(4));
    ac_tensor_info scaled = two;
    scaled.quantization.scale = 2;
    ac_plan plan;
#define PLAN(input, values, indices, ...)                                                          \
    ac_top_k_plan(input, values, indices, &(ac_top_k_desc){__VA_ARGS__}, NULL, &plan, &error)
    assert_fails(PLAN(&row, &two, NULL, .k = 5), AC_ERROR_INVALID, "k is 5|0 to 4");
    assert_fails(PLAN(&row, &two, NULL, .k = -1), AC_ERROR_INVALID, "k is -1");
    assert_fails(PLAN(&row, &two, NULL, .axis = 1), AC_ERROR_INVALID, "axis 1|rank 1");
    assert_fails(PLAN(&row, NULL, NULL, .k = 2), AC_ERROR_INVALID, "both NULL");
    assert_fails(PLAN(&bools, &two, NULL, .k = 2), AC_ERROR_UNSUPPORTED, "bool");
    assert_fails(PLAN(&row, &two, NULL, .k = 3), AC_ERROR_INVALID, "values_info|[2]|[3]");
    assert_fails(PLAN(&row, &two_i32, NULL, .k = 2), AC_ERROR_UNSUPPORTED, "values_info|i32");
    assert_fails(PLAN(&row, &scaled, NULL, .k = 2), AC_ERROR_UNSUPPORTED, "quantization");
    assert_fails(PLAN(&row, NULL, &two, .k = 2), AC_ERROR_UNSUPPORTED, "indices_info|not i8");
    assert_fails(PLAN(&row, NULL, &two_i32, .k = 2, .index_type = AC_TYPE_I64), AC_ERROR_INVALID,
                 "indices_info|index_type");
    assert_fails(PLAN(&row, NULL, &STRIDED(AC_TYPE_I32, SHAPE(2), 0), .k = 2), AC_ERROR_OVERLAP,
                 "stride 0");
#if PTRDIFF_MAX > INT32_MAX
    assert_fails(
        PLAN(&STRIDED(AC_TYPE_I8, SHAPE(INT32_MAX + INT64_C(2)), 0), NULL, &two_i32, .k = 2),
        AC_ERROR_OVERFLOW, "i32|2147483648");
#endif
}

static void bad_pointers_are_named_and_nothing_is_written(void **state)
{
    (void)state;
    const ac_tensor_info row = dense_info(AC_TYPE_I32, SHAPE(4));
    const ac_tensor_info two = dense_info(AC_TYPE_I32, SHAPE(2));
    int32_t m[8] = {1, 2, 3, 4};
    ac_plan plan;
    assert_ok(PLAN(&row, &two, &two, .k = 2));
#define RUN(input, values, indices) ac_top_k_run(&plan, input, values, indices, NULL, &error)
    assert_fails(RUN(NULL, m + 4, m + 6), AC_ERROR_INVALID, "input is NULL");
    assert_fails(RUN(m, NULL, m + 6), AC_ERROR_INVALID, "values is NULL");
    assert_fails(RUN(m, m + 4, (char *)m + 25), AC_ERROR_INVALID, "indices|not aligned");
    assert_fails(RUN(m, m + 3, m + 6), AC_ERROR_OVERLAP, "input|overlaps values");
    assert_fails(RUN(m, m + 6, m), AC_ERROR_OVERLAP, "input|overlaps indices");
    assert_fails(RUN(m, m + 4, m + 5), AC_ERROR_OVERLAP, "values|overlaps indices");
    assert_fails(ac_plan_run(&plan, m, m + 4, NULL, &error), AC_ERROR_INVALID, "ac_top_k_run");
    assert_ok(PLAN(&row, &two, NULL, .k = 2));
    assert_fails(RUN(m, m + 4, m + 6), AC_ERROR_INVALID, "indices_info was NULL");
    char text[100];
    ac_plan_describe(&plan, text, sizeof text);
    assert_true(mentions_all(text, "top 2 of 4|sieve"));
    assert_ok(ac_copy_plan(&two, &two, NULL, &plan, &error));
    assert_fails(RUN(m, m + 4, NULL), AC_ERROR_INVALID, "ac_top_k_plan");
    assert_values(m, 8, 1, 2, 3, 4, 0, 0, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nan_is_highest_and_equals_keep_their_order),
        cmocka_unit_test(any_shape_and_strides_give_the_sorted_rows_start),
        cmocka_unit_test(rows_in_any_order_are_read_within_their_bounds),
        cmocka_unit_test(long_rows_fill_the_room_for_candidates_and_span_chunks),
        cmocka_unit_test(threads_share_the_rows),
        cmocka_unit_test(subnormals_keep_their_order_where_the_cpu_flushes_them),
        cmocka_unit_test(values_keep_their_quantization_and_indices_have_none),
        cmocka_unit_test(bad_infos_and_descriptors_are_named),
        cmocka_unit_test(bad_pointers_are_named_and_nothing_is_written),
    };
    return cmocka_run_group_tests_name("top-k", tests, NULL, NULL);
}
