/* The rules for infos, descriptors, options, schedulers and pointers, which all operators share. */
#include "operators/expectations.h"
#include "operators/groups.h"
#include "support/schedulers.h"

#include <math.h>
#include <string.h>

/* Each turns a [2,3] tensor into another, so that one pair of infos serves them all. */
static const operator_call calls[] = {
    {.kind = CALL_COPY},
    {.kind = CALL_PERMUTE, .permute.order = {2, {0, 1}}},
    {.kind = CALL_SLICE},
    {.kind = CALL_UNSQUEEZE},
    {.kind = CALL_SQUEEZE},
    {.kind = CALL_RESHAPE, .reshape.shape = {2, {2, 3}}},
    {.kind = CALL_WINDOWS},
    {.kind = CALL_MEAN, .mean.empty_means_none = true},
    {.kind = CALL_REDUCE, .reduce = {.reduction = AC_REDUCE_MAX, .empty_means_none = true}},
};

#define FOR_EACH_CALL(call)                                                                        \
    for (const operator_call *(call) = calls; (call) < calls + CALL_KINDS; (call)++)

static const ac_tensor_info matrix = {
    .shape = {2, {2, 3}}, .strides = {12, 4}, .type = AC_TYPE_F32};
static const float values[6] = {1, 2, 3, 4, 5, 6};

TEST(an_output_of_another_shape_is_invalid)
{
    const ac_tensor_info transposed = dense_info(AC_TYPE_F32, SHAPE(3, 2));
    const ac_tensor_info higher = dense_info(AC_TYPE_F32, SHAPE(2, 3, 1));
    FOR_EACH_CALL (call) {
        expect_plan_refused(call, &matrix, &transposed, AC_ERROR_INVALID,
                            "output_info|[3,2]|[2,3]");
        expect_plan_refused(call, &matrix, &higher, AC_ERROR_INVALID, "output_info|[2,3,1]|[2,3]");
    }
}

TEST(an_output_of_another_type_is_unsupported)
{
    const ac_tensor_info output = dense_info(AC_TYPE_I32, matrix.shape);
    FOR_EACH_CALL (call)
        expect_plan_refused(call, &matrix, &output, AC_ERROR_UNSUPPORTED, "output_info|i32|f32");
}

TEST(data_movement_does_not_requantize)
{
    const ac_tensor_info input = dense_info(AC_TYPE_I8, matrix.shape);
    ac_tensor_info output = input;
    for (const operator_call *call = calls; call->kind != CALL_MEAN; call++) {
        output.quantization = (ac_quantization){0.5F, 0};
        expect_plan_refused(call, &input, &output, AC_ERROR_UNSUPPORTED,
                            "output_info|scale 0.5|scale 1");
        output.quantization = (ac_quantization){1, -3};
        expect_plan_refused(call, &input, &output, AC_ERROR_UNSUPPORTED,
                            "output_info|zero point -3|zero point 0");
        output.quantization = (ac_quantization){1, 0};
        ac_plan plan;
        assert_ok(call_plan(call, &input, &output, NULL, &plan, &error));
    }
}

static test_tensor annotated_input(void)
{
    test_tensor input = tensor_iota(AC_TYPE_I16, SHAPE(3, 2));
    input.info = (ac_tensor_info){.shape = matrix.shape,
                                  .strides = {2, 4},
                                  .type = AC_TYPE_I16,
                                  .layout = AC_LAYOUT_NHWC,
                                  .quantization = {0.5F, 3},
                                  .valid_region = {{2, {1, 1}}, {2, {1, 1}}}};
    return input;
}

static void expect_plain(const ac_tensor_info *info, ptrdiff_t outer, ptrdiff_t inner)
{
    const ac_region valid = ac_valid_region(info);
    assert_true(shapes_match(&info->shape, &matrix.shape) &&
                shapes_match(&valid.shape, &matrix.shape));
    assert_true(info->strides[0] == outer && info->strides[1] == inner);
    assert_int_equal(info->layout, AC_LAYOUT_NONE);
    assert_int_equal(info->type, AC_TYPE_I16);
    assert_true(info->quantization.scale == 0.5F && info->quantization.zero_point == 3);
}

TEST(results_are_wholly_valid_with_no_layout_and_keep_the_quantization)
{
    test_tensor input = annotated_input();
    FOR_EACH_CALL (call) {
        ac_tensor_info inferred_in_place = input.info;
        assert_ok(call_infer(call, &inferred_in_place, &inferred_in_place, &error));
        expect_plain(&inferred_in_place, 6, 2);
        if (call_has_view(call)) {
            ac_view view = {input.info, 0};
            assert_ok(call_view(call, &view, &error));
            expect_plain(&view.info, 2, 4);
        }
    }
    tensor_free(&input);
}

TEST(the_whole_tensor_is_read_whatever_its_valid_region)
{
    FOR_EACH_CALL (call) {
        test_tensor expected = TENSOR(AC_TYPE_I16, matrix.shape, 0, 2, 4, 1, 3, 5);
        expected.info.quantization = (ac_quantization){0.5F, 3};
        expect_result(call, annotated_input(), expected);
    }
}

static void expect_refused_on_both_sides(ac_tensor_info info, ac_status status, const char *words)
{
    FOR_EACH_CALL (call) {
        expect_input_refused(call, &info, status, words);
        expect_plan_refused(call, &info, &matrix, status, "input_info");
        expect_plan_refused(call, &matrix, &info, status, "output_info");
    }
}

TEST(an_unsound_info_is_refused)
{
    const ac_type f32 = AC_TYPE_F32;
    expect_refused_on_both_sides((ac_tensor_info){.shape.rank = 9, .type = f32}, AC_ERROR_INVALID,
                                 "rank 9");
    expect_refused_on_both_sides((ac_tensor_info){.shape = SHAPE(2, -3), .type = f32},
                                 AC_ERROR_INVALID, "-3");
    expect_refused_on_both_sides((ac_tensor_info){.type = (ac_type)14}, AC_ERROR_INVALID,
                                 "type 14");
    expect_refused_on_both_sides(
        (ac_tensor_info){.shape = matrix.shape, .strides = {14, 4}, .type = f32}, AC_ERROR_INVALID,
        "stride 14");
}

TEST(sizes_and_spans_that_overflow_are_refused)
{
    const ptrdiff_t half = PTRDIFF_MAX / 2 + 1;
    const ac_tensor_info infos[] = {
        {.shape = SHAPE(half, 2), .type = AC_TYPE_U8},
        {.shape = SHAPE(half), .type = AC_TYPE_F32},
        {.shape = SHAPE(2, 3), .strides = {4, half}, .type = AC_TYPE_F32},
        {.shape = SHAPE(2, 2), .strides = {half, -half}, .type = AC_TYPE_F32},
        {.shape = SHAPE(2), .strides = {PTRDIFF_MIN}, .type = AC_TYPE_U8},
    };
    for (size_t i = 0; i < COUNT_OF(infos); i++)
        expect_refused_on_both_sides(infos[i], AC_ERROR_OVERFLOW, "overflows");
}

TEST(a_missing_argument_is_named)
{
    ac_tensor_info info;
    FOR_EACH_CALL (call) {
        expect_plan_refused(call, NULL, &matrix, AC_ERROR_INVALID, "input_info is NULL");
        expect_plan_refused(call, &matrix, NULL, AC_ERROR_INVALID, "output_info is NULL");
        assert_fails(call_plan(call, &matrix, &matrix, NULL, NULL, &error), AC_ERROR_INVALID,
                     "plan is NULL");
        assert_fails(call_infer(call, NULL, &info, &error), AC_ERROR_INVALID, "input_info is NULL");
        assert_fails(call_infer(call, &matrix, NULL, &error), AC_ERROR_INVALID,
                     "output_info is NULL");
        if (call_has_view(call))
            assert_fails(call_view(call, NULL, &error), AC_ERROR_INVALID, "view is NULL");
        if (call->kind != CALL_COPY)
            expect_input_refused(&(operator_call){.kind = call->kind, .no_desc = true}, &matrix,
                                 AC_ERROR_INVALID, "desc is NULL");
    }
    float output[6];
    assert_fails(ac_plan_run(NULL, values, output, NULL, &error), AC_ERROR_INVALID, "plan is NULL");
}

TEST(options_have_their_own_size_or_0)
{
    ac_plan plan;
    FOR_EACH_CALL (call) {
        ac_plan_options options = {.size = 0};
        assert_ok(call_plan(call, &matrix, &matrix, &options, &plan, &error));
        options.size = sizeof options;
        assert_ok(call_plan(call, &matrix, &matrix, &options, &plan, &error));
        options.size = sizeof options + 8;
        assert_fails(call_plan(call, &matrix, &matrix, &options, &plan, &error), AC_ERROR_INVALID,
                     "options has size|headers");
        options.size = 3;
        assert_fails(call_plan(call, &matrix, &matrix, &options, &plan, &error), AC_ERROR_INVALID,
                     "options|size 3");
    }
}

/* The run fails and writes nothing. `shift` moves the output off its alignment. */
static void expect_run_refused(const operator_call *call, const void *input, int shift,
                               const ac_scheduler *scheduler, ac_status status, const char *words)
{
    test_tensor output = tensor_create(&matrix);
    assert_fails(
        call_once(call, &matrix, input, &matrix, (char *)output.data + shift, scheduler, &error),
        status, words);
    assert_true(tensor_untouched(&output));
    tensor_free(&output);
}

TEST(a_scheduler_has_its_own_size_or_0)
{
    test_scheduler reversed;
    ac_scheduler scheduler = *reversed_scheduler(&reversed, 2);
    float output[6];
    FOR_EACH_CALL (call) {
        scheduler.size = 0;
        assert_ok(call_once(call, &matrix, values, &matrix, output, &scheduler, &error));
        scheduler.size = sizeof scheduler;
        assert_ok(call_once(call, &matrix, values, &matrix, output, &scheduler, &error));
        scheduler.size = sizeof scheduler + 8;
        expect_run_refused(call, values, 0, &scheduler, AC_ERROR_INVALID, "scheduler has size");
        scheduler.size = 3;
        expect_run_refused(call, values, 0, &scheduler, AC_ERROR_INVALID, "scheduler|size 3");
        expect_run_refused(call, values, 0, &(ac_scheduler){.thread_count = 2}, AC_ERROR_INVALID,
                           "parallel_for");
    }
}

TEST(null_and_misaligned_pointers_are_refused)
{
    FOR_EACH_CALL (call) {
        expect_run_refused(call, NULL, 0, NULL, AC_ERROR_INVALID, "input|NULL");
        expect_run_refused(call, (const char *)values + 2, 0, NULL, AC_ERROR_INVALID,
                           "input|align");
        expect_run_refused(call, values, 1, NULL, AC_ERROR_INVALID, "output|align");
        assert_fails(call_once(call, &matrix, values, &matrix, NULL, NULL, &error),
                     AC_ERROR_INVALID, "output|NULL");
    }
}

TEST(a_pointer_may_be_null_if_none_of_its_elements_is_needed)
{
    const ac_tensor_info empty = dense_info(AC_TYPE_F32, SHAPE(0, 3));
    assert_ok(ac_copy(&empty, NULL, &empty, NULL, NULL, &error));
    assert_ok(call_once(SLICE(.count = 1, .begin = {2}, .strides = {1}), &matrix, NULL, &empty,
                        NULL, NULL, &error));

    const ac_tensor_info row = dense_info(AC_TYPE_F32, SHAPE(3));
    float means[3] = {0};
    assert_ok(call_once(MEAN(.axes = AXES(0)), &empty, NULL, &row, means, NULL, &error));
    assert_true(isnan(means[0]) && isnan(means[2]));
    assert_fails(call_once(MEAN(.axes = AXES(0)), &empty, NULL, &row, NULL, NULL, &error),
                 AC_ERROR_INVALID, "output|NULL");
}

TEST(a_plan_outlives_its_arguments_and_can_be_moved)
{
    FOR_EACH_CALL (call) {
        struct {
            operator_call call;
            ac_tensor_info info;
            ac_plan plan;
        } original = {.call = *call, .info = matrix};
        assert_ok(call_plan(&original.call, &original.info, &original.info, NULL, &original.plan,
                            &error));
        const ac_plan moved = original.plan;
        memset(&original, 0xFF, sizeof original);
        float output[6] = {0};
        assert_ok(ac_plan_run(&moved, values, output, NULL, &error));
        assert_memory_equal(output, values, sizeof values);
    }
}

int run_arguments_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_output_of_another_shape_is_invalid),
        cmocka_unit_test(an_output_of_another_type_is_unsupported),
        cmocka_unit_test(data_movement_does_not_requantize),
        cmocka_unit_test(results_are_wholly_valid_with_no_layout_and_keep_the_quantization),
        cmocka_unit_test(the_whole_tensor_is_read_whatever_its_valid_region),
        cmocka_unit_test(an_unsound_info_is_refused),
        cmocka_unit_test(sizes_and_spans_that_overflow_are_refused),
        cmocka_unit_test(a_missing_argument_is_named),
        cmocka_unit_test(options_have_their_own_size_or_0),
        cmocka_unit_test(a_scheduler_has_its_own_size_or_0),
        cmocka_unit_test(null_and_misaligned_pointers_are_refused),
        cmocka_unit_test(a_pointer_may_be_null_if_none_of_its_elements_is_needed),
        cmocka_unit_test(a_plan_outlives_its_arguments_and_can_be_moved),
    };
    return cmocka_run_group_tests_name("arguments", tests, NULL, NULL);
}
