/* The rules of concat and split, each on an example, and what they refuse. */
#include "operators/groups.h"
#include "operators/placement_examples.h"

#include <stdlib.h>

#define CONCAT(count, ...)                                                                         \
    {                                                                                              \
        AC_LAYER_CONCAT, .concat = {.input_count = (count), __VA_ARGS__ }                          \
    }

TEST(a_concat_takes_any_number_of_inputs_even_empty_ones)
{
    expect_placed((placement){CONCAT(1, .axis = 0), {IOTA(3)}}, LIST(0, 1, 2));
    expect_placed(
        (placement){CONCAT(4, .axis = -1), {IOTA(2, 0), IOTA(2, 2), IOTA(2, 0), IOTA(2, 1)}},
        I32(SHAPE(2, 3), 0, 1, 0, 2, 3, 1));
    expect_placed((placement){CONCAT(2, .axis = 1), {IOTA(0, 2), IOTA(0, 3)}}, IOTA(0, 5));
}

TEST(a_concat_requantizes_and_never_relabels)
{
    const ac_type i8 = AC_TYPE_I8;
    expect_placed((placement){CONCAT(2, .axis = 0),
                              {quantized(TENSOR(i8, SHAPE(1), 10), 1, 0),
                               quantized(TENSOR(i8, SHAPE(1), 10), 0.5F, 0)}},
                  TENSOR(i8, SHAPE(2), 10, 5));
    expect_placed(
        (placement){CONCAT(2, .quantization = {0.5F, -3}),
                    {TENSOR(i8, SHAPE(2), 10, 100), quantized(TENSOR(i8, SHAPE(1), 10), 0.5F, -3)}},
        TENSOR(i8, SHAPE(3), 17, 127, 10));
}

TEST(an_input_that_was_written_at_its_place_stays_there)
{
    uint8_t pixels[40][4] = {{0}};
    uint8_t alpha[40];
    ac_tensor_info infos[] = {dense_info(AC_TYPE_U8, SHAPE(40, 3)),
                              dense_info(AC_TYPE_U8, SHAPE(40, 1))};
    const ac_view whole = {dense_info(AC_TYPE_U8, SHAPE(40, 4)), 0};
    const ac_concat_desc desc = {.input_count = 2, .axis = 1};
    ac_view places[2];
    assert_ok(ac_concat_views(infos, &whole, &desc, places, &error));
    assert_values(places[1].info.strides, 2, 4, 1);
    assert_int_equal(places[1].offset, 3);

    assert_ok(ac_fill(&places[0].info, pixels, &(ac_element){.u8 = 7}, NULL, &error));
    memset(alpha, 255, sizeof alpha);
    const void *inputs[] = {pixels, alpha};
    assert_fails(ac_concat(infos, inputs, &whole.info, pixels, &desc, NULL, &error),
                 AC_ERROR_OVERLAP, "inputs[0]");
    infos[0] = places[0].info;
    ac_plan plans[3];
    assert_ok(ac_concat_plan(infos, &whole.info, &desc, NULL, plans, 3, &error));
    assert_ok(ac_plan_run_inputs(plans, inputs, 2, pixels, NULL, &error));
    assert_values(pixels[39], 4, 7, 7, 7, 255);
    alpha[39] = 9;
    assert_ok(ac_concat(infos, inputs, &whole.info, pixels, &desc, NULL, &error));
    assert_values(pixels[39], 4, 7, 7, 7, 9);
}

TEST(a_concat_refuses_inputs_that_do_not_fit)
{
    expect_not_placed((placement){CONCAT(0, .axis = 0), {IOTA(4)}}, AC_ERROR_INVALID,
                      "input_count is 0");
    expect_not_placed((placement){CONCAT(2, .axis = 1), {IOTA(2), IOTA(2)}}, AC_ERROR_INVALID,
                      "axis 1|rank 1");
    expect_not_placed((placement){CONCAT(2, .axis = 0), {IOTA(2, 3), IOTA(2, 4)}}, AC_ERROR_INVALID,
                      "input 1|[2,4]|[2,3]");
    expect_not_placed((placement){CONCAT(2, .axis = 0), {IOTA(2), IOTA(2, 1)}}, AC_ERROR_INVALID,
                      "input 1|[2,1]");
    expect_not_placed(
        (placement){CONCAT(2, .axis = 0), {IOTA(2), tensor_iota(AC_TYPE_F32, SHAPE(2))}},
        AC_ERROR_UNSUPPORTED, "input 1|f32|i32");
    placement huge = {CONCAT(2, .axis = 0), {{.info = STRIDED(AC_TYPE_U8, SHAPE(PTRDIFF_MAX), 0)}}};
    huge.inputs[1] = huge.inputs[0];
    expect_not_placed(huge, AC_ERROR_OVERFLOW, "input 1");
}

TEST(a_concat_checks_every_pointer_before_it_writes)
{
    placement call = {CONCAT(3, .axis = 0), {IOTA(2), IOTA(2), IOTA(2)}};
    test_tensor output = tensor_dense(AC_TYPE_I32, SHAPE(6));
    placement_plan plan;
    assert_fails(ac_concat_plan(&call.inputs->info, &call.inputs->info,
                                &(ac_concat_desc){.input_count = 1}, NULL, plan.plans, 1, &error),
                 AC_ERROR_INVALID, "plan_count is 1");
    assert_ok(placement_make_plan(&call, &output.info, NULL, &plan, &error));
    assert_fails(ac_plan_run(plan.plans, call.inputs->data, output.data, NULL, &error),
                 AC_ERROR_INVALID, "ac_plan_run_inputs");
    void *const bad[] = {NULL, (char *)call.inputs[2].data + 1, output.data};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        call.inputs[2].data = bad[i];
        const ac_status status = bad[i] == output.data ? AC_ERROR_OVERLAP : AC_ERROR_INVALID;
        assert_fails(placement_run(&call, &plan, output.data, NULL, &error), status, "inputs[2]");
        assert_fails(placement_call(&call, &output, NULL, &error), status, "inputs[2]");
    }
    assert_true(tensor_untouched(&output));
    tensor_free(&output);
    placement_free(&call);
}

/* A concat of `count` rows of 2 i32, with room for its plans. Row i is 2i, 2i + 1. */
typedef struct joined_rows {
    size_t count;
    test_tensor rows, output;
    ac_tensor_info infos[200];
    const void *inputs[200];
    ac_plan *plans;
} joined_rows;

static void plan_rows(joined_rows *j)
{
    assert_ok(ac_concat_plan(j->infos, &j->output.info, &(ac_concat_desc){.input_count = j->count},
                             NULL, j->plans, j->count + 1, &error));
}

static joined_rows *join_rows(size_t count)
{
    joined_rows *j = allocate_or_exit(1, sizeof *j);
    j->count = count;
    j->rows = IOTA((ptrdiff_t)count, 1, 1, 2);
    j->output = tensor_create(&j->rows.info);
    j->plans = allocate_or_exit(count + 1, sizeof(ac_plan));
    for (size_t i = 0; i < count; i++) {
        j->infos[i] = dense_info(AC_TYPE_I32, SHAPE(1, 1, 1, 2));
        j->inputs[i] = tensor_element(&j->rows, 2 * (ptrdiff_t)i);
    }
    plan_rows(j);
    return j;
}

static ac_status run_rows(joined_rows *j, const ac_plan *plan, ac_error *error)
{
    tensor_reset(&j->output);
    char text[64];
    assert_true(ac_plan_describe(plan, text, sizeof text) > 0);
    const ac_status status =
        ac_plan_run_inputs(plan, j->inputs, j->count, j->output.data, NULL, error);
    assert_true(status == AC_OK ? tensors_match(&j->output, &j->rows)
                                : tensor_untouched(&j->output));
    return status;
}

static void free_rows(joined_rows *j)
{
    tensor_free(&j->rows);
    tensor_free(&j->output);
    free(j->plans);
    free(j);
}

TEST(the_first_plan_of_a_concat_needs_no_other)
{
    for (size_t count = 1; count <= 40; count++) {
        joined_rows *j = join_rows(count);
        memset(j->plans + 1, 0xff, count * sizeof(ac_plan));
        assert_ok(run_rows(j, j->plans, &error));
        const ac_plan first = j->plans[0];
        memset(j->plans, 0, sizeof first);
        assert_ok(run_rows(j, &first, &error));
        free_rows(j);
    }
}

TEST(one_plan_holds_24_inputs_of_rank_8)
{
    enum { COUNT = 24 };
    joined_rows *j = join_rows(COUNT);
    for (size_t i = 0; i < COUNT; i++)
        j->infos[i] = dense_info(AC_TYPE_I32, SHAPE(1, 1, 1, 1, 1, 1, 1, 2));
    j->rows.info = j->output.info = dense_info(AC_TYPE_I32, SHAPE(COUNT, 1, 1, 1, 1, 1, 1, 2));
    plan_rows(j);
    const ac_plan first = j->plans[0];
    assert_ok(run_rows(j, &first, &error));
    free_rows(j);
}

TEST(a_concat_too_long_for_one_plan_runs_only_in_its_own_array)
{
    joined_rows *j = join_rows(200);
    assert_ok(run_rows(j, j->plans, &error));
    const ac_plan first = j->plans[0];
    assert_fails(run_rows(j, &first, &error), AC_ERROR_INVALID, "copy|200 inputs|plan it again");

    j->infos[0].strides[3] = 0;
    plan_rows(j);
    j->plans[0] = first;
    assert_fails(run_rows(j, j->plans, &error), AC_ERROR_INVALID, "plan it again");
    free_rows(j);
}

TEST(a_split_gives_views_by_sizes_or_of_equal_parts)
{
    const ac_view whole = {dense_info(AC_TYPE_F32, SHAPE(2, 6)), 100};
    ac_view parts[3];
    assert_ok(ac_split_views(&whole, -1, NULL, 3, parts, &error));
    assert_values(parts[2].info.shape.extents, 2, 2, 2);
    assert_values(parts[2].info.strides, 2, 24, 4);
    assert_int_equal(parts[2].offset, 116);
    assert_ok(ac_split_views(&whole, 1, (int64_t[]){1, 0, 5}, 3, parts, &error));
    assert_values(parts[1].info.shape.extents, 2, 2, 0);
    assert_values(parts[2].info.shape.extents, 2, 2, 5);
    assert_int_equal(parts[2].offset, 104);

    const ac_status invalid = AC_ERROR_INVALID;
    assert_fails(ac_split_views(&whole, 0, NULL, 3, parts, &error), invalid, "3|extent 2");
    assert_fails(ac_split_views(&whole, 0, NULL, 0, parts, &error), invalid, "count is 0");
    assert_fails(ac_split_views(&whole, 2, NULL, 1, parts, &error), invalid, "axis 2");
    assert_fails(ac_split_views(&whole, 1, (int64_t[]){1, 4}, 2, parts, &error), invalid,
                 "add up to 5|6");
    assert_fails(ac_split_views(&whole, 1, (int64_t[]){7, -1}, 2, parts, &error), invalid,
                 "sizes[0] is 7");
    assert_int_equal(parts[2].offset, 104);
}

int run_concat_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_concat_takes_any_number_of_inputs_even_empty_ones),
        cmocka_unit_test(a_concat_requantizes_and_never_relabels),
        cmocka_unit_test(an_input_that_was_written_at_its_place_stays_there),
        cmocka_unit_test(a_concat_refuses_inputs_that_do_not_fit),
        cmocka_unit_test(a_concat_checks_every_pointer_before_it_writes),
        cmocka_unit_test(the_first_plan_of_a_concat_needs_no_other),
        cmocka_unit_test(one_plan_holds_24_inputs_of_rank_8),
        cmocka_unit_test(a_concat_too_long_for_one_plan_runs_only_in_its_own_array),
        cmocka_unit_test(a_split_gives_views_by_sizes_or_of_equal_parts),
    };
    return cmocka_run_group_tests_name("concat", tests, NULL, NULL);
}
