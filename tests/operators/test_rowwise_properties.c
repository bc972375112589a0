/* Softmax and the norms: any call gives the bits that its rows give alone, and those keep their
 * bounds at any length. */
#include "operators/rows.h"
#include "support/assertions.h"
#include "support/backends.h"
#include "support/guard_pages.h"
#include "support/paths.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

#include <arm_compute/copy.h>

static const ac_type float_types[] = {AC_TYPE_F32, AC_TYPE_F32, AC_TYPE_F16, AC_TYPE_BF16};

typedef struct trial {
    ac_rowwise_desc desc;
    test_tensor input, weight, bias; /* A term that is left out has no data. */
    bool is_direct;                  /* Whether it is one call, and not the run of a plan. */
    char text[512];                  /* Of the last plan. */
} trial;

static const test_tensor *if_any(const test_tensor *term)
{
    return term->data ? term : NULL;
}

/* Along the row, or else broadcast in any other way. */
static test_tensor random_term(test_random *random, const trial *t)
{
    const ac_shape *whole = &t->input.info.shape;
    const bool runs_along_row = !random_one_in(random, 3);
    ac_shape shape = *whole;
    for (int a = 0; a < shape.rank; a++)
        shape.extents[a] = !runs_along_row && random_one_in(random, 2) ? whole->extents[a] : 1;
    for (int i = 0; i < t->desc.axes.count && runs_along_row; i++) {
        const int a = (int)((t->desc.axes.at[i] + shape.rank) % shape.rank);
        shape.extents[a] = whole->extents[a];
    }
    while (shape.rank > 0 && shape.extents[0] == 1 && !random_one_in(random, 4)) {
        memmove(shape.extents, shape.extents + 1, (size_t)--shape.rank * sizeof *shape.extents);
        shape.extents[shape.rank] = 0;
    }
    const test_tensor term = random_one_in(random, 4)
                                 ? random_input(random, t->input.info.type, shape)
                                 : tensor_dense(t->input.info.type, shape);
    FOR_EACH_ELEMENT (at, &term)
        element_store(term.info.type, at.element, 2 * random_real(random));
    return term;
}

static void run_trial(trial *t, const test_tensor *input, const test_tensor *output,
                      const ac_plan_options *options, const ac_scheduler *scheduler,
                      const test_tensor *expected)
{
    const void *inputs[3] = {input->data};
    size_t count = 1;
    if (t->weight.data)
        inputs[count++] = t->weight.data;
    if (t->bias.data)
        inputs[count++] = t->bias.data;
    const ac_tensor_info *weight_info = t->weight.data ? &t->weight.info : NULL;
    const ac_tensor_info *bias_info = t->bias.data ? &t->bias.info : NULL;
    ac_plan plans[2] = {0}; /* The second must stay as it is. */
    assert_ok(ac_rowwise_plan(&input->info, weight_info, bias_info, &output->info, &t->desc,
                              options, plans, &error));
    assert_memory_equal(&plans[1], &(ac_plan){0}, sizeof *plans);
    ac_plan_describe(plans, t->text, sizeof t->text);
    if (t->is_direct)
        assert_ok(ac_rowwise(&input->info, input->data, weight_info, t->weight.data, bias_info,
                             t->bias.data, &output->info, output->data, &t->desc, scheduler,
                             &error));
    else
        assert_ok(ac_plan_run_inputs(plans, inputs, count, output->data, scheduler, &error));
    if (!floats_match(output, expected)) {
        print_info("input", &input->info);
        print_info("output", &output->info);
        fail_msg("%s%s", input == output ? "in place: " : "", t->text);
    }
}

/* On a random backend, beside a guard page, and then in place. */
static void expect_trial(test_random *random, trial *t, const ac_scheduler *scheduler)
{
    t->weight = random_one_in(random, 2) ? random_term(random, t) : (test_tensor){0};
    t->bias = random_one_in(random, 3) ? random_term(random, t) : (test_tensor){0};
    test_tensor expected =
        rowwise_by_single_rows(&t->input, if_any(&t->weight), if_any(&t->bias), &t->desc);
    test_tensor output = random_one_in(random, 2)
                             ? random_output(random, &t->input.info)
                             : tensor_dense(t->input.info.type, t->input.info.shape);
    const ac_plan_options *options = random_one_in(random, 4) ? &first_backend()->options : NULL;
    t->is_direct = t->is_direct || (!options && random_one_in(random, 2));

    assert_ok(ac_copy(&t->input.info, t->input.data, &output.info, output.data, NULL, &error));
    run_trial(t, &output, &output, options, scheduler, &expected);
    assert_true(tensor_gaps_intact(&output));

    tensor_reset(&output);
    const test_tensor input = t->input.block_size < 500000
                                  ? copy_beside_guard(&t->input, random_one_in(random, 2))
                                  : t->input;
    run_trial(t, &input, &output, options, scheduler, &expected);
    assert_true(tensor_gaps_intact(&output));
    tensor_free(&output);
    tensor_free(&expected);
    tensor_free(&t->bias);
    tensor_free(&t->weight);
    tensor_free(&t->input);
}

static test_tensor random_rows(test_random *random, ac_shape shape)
{
    const ac_type type = RANDOM_PICK(random, float_types);
    const test_tensor input =
        random_one_in(random, 2) ? random_input(random, type, shape) : tensor_dense(type, shape);
    fill_random_rows(random, &input, true);
    return input;
}

static void any_view_gives_the_bits_of_its_rows_alone(void **state)
{
    (void)state;
    test_paths paths = {.words = {"load|row_major", "load|column_major", "row_major|store",
                                  "column_major|store", "row_major with weight",
                                  "column_major with weight", "with bias", "nothing to do"}};
    FOR_EACH_ROUND (random, 700) {
        ac_shape shape = random_shape(random, random_one_in(random, 10) ? 8000 : 400);
        shape = shape.rank > 0 ? shape : SHAPE(1);
        trial t = {random_rowwise(random, shape.rank), .input = random_rows(random, shape)};
        expect_trial(random, &t, NULL);
        note_paths(&paths, t.text);
    }
    assert_paths_taken(&paths);
}

/* They take several blocks, chunks and segments, and are worth sharing. */
static void long_rows_give_the_same_bits_on_any_threads(void **state)
{
    (void)state;
    size_t pieces = 0;
    FOR_EACH_ROUND (random, 60) {
        const ptrdiff_t rows = random_between(random, 1, random_one_in(random, 2) ? 3 : 21);
        const ptrdiff_t run = random_between(random, 2, random_one_in(random, 2) ? 9 : 300);
        const ptrdiff_t runs = random_between(random, 8500, 20000) / rows / run + 1;
        const int place = random_below(random, 3);
        const ac_shape shape = place == 0   ? SHAPE(rows, runs, run)
                               : place == 1 ? SHAPE(runs, rows, run)
                                            : SHAPE(runs, run, rows);
        trial t = {random_rowwise(random, 3), .input = random_rows(random, shape)};
        t.desc.axes = AXES((place + 1) % 3, (place + 2) % 3);
        test_scheduler pool;
        expect_trial(random, &t,
                     (random_one_in(random, 2) ? threaded_scheduler : reversed_scheduler)(
                         &pool, (size_t)random_between(random, 1, 5)));
        pieces += pool.pieces;
    }
    assert_true(!runs_the_usual_rounds() || pieces > 0);
}

/* Eight axes in any order, on four tensors of bf16, make the largest plans that there are. */
static ac_tensor_info scattered(test_random *random, ac_shape shape)
{
    ac_tensor_info info = {.shape = shape, .type = AC_TYPE_BF16};
    int order[AC_MAX_RANK];
    random_shuffle(random, shape.rank, order);
    ptrdiff_t stride = 4;
    for (int i = 0; i < shape.rank; stride *= shape.extents[order[i++]])
        info.strides[order[i]] = stride;
    return info;
}

static void the_most_scattered_views_fit_in_a_plan(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 12) {
        const ac_shape shape = SHAPE(2, 3, 2, 2, 3, 2, 2, random_between(random, 2, 9));
        test_tensor tensors[4];
        for (size_t k = 0; k < COUNT_OF(tensors); k++) {
            const ac_tensor_info info = scattered(random, shape);
            tensors[k] = tensor_create(&info);
            fill_random_values(random, &tensors[k]);
        }
        trial t = {random_rowwise(random, shape.rank), tensors[0], tensors[1], .bias = tensors[2]};
        test_tensor expected = rowwise_by_single_rows(&t.input, &t.weight, &t.bias, &t.desc);
        run_trial(&t, &t.input, &tensors[3], NULL, NULL, &expected);
        tensor_free(&expected);
        for (size_t k = 0; k < COUNT_OF(tensors); k++)
            tensor_free(&tensors[k]);
    }
}

/* As a decoder has them, in a buffer for the longest. */
static void one_call_on_contiguous_rows_gives_the_same_bits(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 150) {
        const ptrdiff_t length = random_between(random, 1, random_one_in(random, 10) ? 5000 : 70);
        const ptrdiff_t rows = random_between(random, 1, length < 40 ? 60 : 3);
        const ac_type type = RANDOM_PICK(random, float_types);
        ac_tensor_info info =
            dense_info(type, SHAPE(rows, 1, length + random_below(random, 2) * 5));
        info.shape.extents[2] = length;
        trial t = {random_rowwise(random, 3), .input = tensor_create(&info), .is_direct = true};
        t.desc.axes = random_one_in(random, 2) ? AXES(-1) : AXES(2, 1);
        fill_random_rows(random, &t.input, true);
        test_scheduler pool;
        expect_trial(random, &t, random_one_in(random, 2) ? reversed_scheduler(&pool, 3) : NULL);
    }
}

/* Both tensors end at a guard page. */
static void expect_bounds(ac_rowwise_function function, ptrdiff_t n, ptrdiff_t rows, float *x_end,
                          float *y_end)
{
    const bool is_norm = function >= AC_ROWWISE_LAYER_NORM;
    const ac_rowwise_desc desc = {function, AXES(0), .eps = is_norm ? 1e-5F : 0};
    const ac_tensor_info info = dense_info(AC_TYPE_F32, SHAPE(n, rows));
    float *x = x_end - n * rows;
    float *y = y_end - n * rows;
    /* A plain sum would lose the small terms that follow the first, and a plain variance its digits
     * to the offset. */
    const float offset = function == AC_ROWWISE_LAYER_NORM ? 5000 : is_norm ? 0 : -16.7F;
    for (ptrdiff_t i = 0; i < n * rows; i++)
        x[i] = i < rows ? offset + 16.7F : offset + 0.004F * (float)(i % 61);
    test_scheduler pool;
    assert_ok(ac_rowwise(&info, x, NULL, NULL, NULL, NULL, &info, y, &desc,
                         threaded_scheduler(&pool, 2), &error));
    assert_true(n < 20000 || pool.pieces > 0);
    expect_row_within_bounds(&desc, x + rows - 1, y + rows - 1, n, rows);
}

static void the_bounds_hold_at_any_length(void **state)
{
    (void)state;
    enum { LONGEST = THOROUGH ? 10000000 : 20011, OUTER = 4, MANY_SEGMENTS = 140001 };
    const size_t bytes = ((size_t)LONGEST * OUTER + MANY_SEGMENTS) * sizeof(float) / 65536 * 65536;
    float *x_end = (float *)(map_between_guards(bytes) + bytes);
    float *y_end = (float *)(map_between_guards(bytes) + bytes);
    expect_bounds(AC_ROWWISE_RMS_NORM, MANY_SEGMENTS, 1, x_end, y_end);
    for (ac_rowwise_function f = AC_ROWWISE_SOFTMAX; f <= AC_ROWWISE_L2_NORM; f++) {
        for (ptrdiff_t n = LONGEST; n > 0; n = n > 40 ? n / 10 + 1 : n - 1) {
            expect_bounds(f, n, 1, x_end, y_end);
            expect_bounds(f, n, OUTER, x_end, y_end);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_gives_the_bits_of_its_rows_alone),
        cmocka_unit_test(long_rows_give_the_same_bits_on_any_threads),
        cmocka_unit_test(the_most_scattered_views_fit_in_a_plan),
        cmocka_unit_test(one_call_on_contiguous_rows_gives_the_same_bits),
        cmocka_unit_test(the_bounds_hold_at_any_length),
    };
    return cmocka_run_group_tests_name("row-wise properties", tests, NULL, NULL);
}
