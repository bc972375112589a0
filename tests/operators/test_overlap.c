#include "operators/expectations.h"
#include "operators/groups.h"

static ac_tensor_info strided(ac_shape shape, ptrdiff_t outer, ptrdiff_t inner)
{
    return (ac_tensor_info){.shape = shape, .strides = {outer, inner}, .type = AC_TYPE_I32};
}

TEST(an_output_whose_elements_overlap_is_refused_by_every_engine)
{
    static const ptrdiff_t strides[][2] = {{0, 4}, {24, 0}, {4, 4}, {20, 4}, {-20, 4}, {4, -12}};
    const ac_tensor_info input = dense_info(AC_TYPE_I32, SHAPE(4, 6));
    const ac_tensor_info transposed = strided(SHAPE(6, 4), 4, 24);
    const ac_tensor_info stack = dense_info(AC_TYPE_I32, SHAPE(4, 5, 6));
    const ac_tensor_info empty_stack = dense_info(AC_TYPE_I32, SHAPE(4, 0, 6));
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        const ac_tensor_info output = strided(SHAPE(4, 6), strides[i][0], strides[i][1]);
        expect_plan_refused(COPY, &input, &output, AC_ERROR_OVERLAP, "output");
        expect_plan_refused(RESHAPE(.shape = SHAPE(4, 6)), &transposed, &output, AC_ERROR_OVERLAP,
                            "output");
        expect_plan_refused(MEAN(.axes = AXES(1)), &stack, &output, AC_ERROR_OVERLAP, "output");
        expect_plan_refused(MEAN(.axes = AXES(1)), &empty_stack, &output, AC_ERROR_OVERLAP,
                            "output");
    }
}

TEST(an_overlap_is_reported_on_an_axis_that_the_caller_has)
{
    const ac_tensor_info line = strided(SHAPE(24), 0, 0);
    const ac_tensor_info transposed = strided(SHAPE(6, 4), 4, 24);
    const ac_tensor_info matrix = dense_info(AC_TYPE_I32, SHAPE(5, 24));
    expect_plan_refused(RESHAPE(.shape = SHAPE(24)), &transposed, &line, AC_ERROR_OVERLAP,
                        "of axis 0");
    expect_plan_refused(MEAN(.axes = AXES(0)), &matrix, &line, AC_ERROR_OVERLAP, "of axis 0");
}

TEST(an_output_whose_axes_interleave_is_refused_too)
{
    const ac_tensor_info input = dense_info(AC_TYPE_I32, SHAPE(2, 3));
    const ac_tensor_info output = strided(SHAPE(2, 3), 12, 8);
    expect_plan_refused(COPY, &input, &output, AC_ERROR_OVERLAP, "output");
}

TEST(the_stride_of_an_output_axis_of_extent_one_is_free)
{
    const int32_t input[3] = {1, 2, 3};
    const ac_tensor_info info = strided(SHAPE(1, 3), 0, 4);
    int32_t output[3] = {0};
    assert_ok(ac_copy(&info, input, &info, output, NULL, &error));
    assert_memory_equal(output, input, sizeof input);
}

/* Runs within one buffer that counts from 0, between the elements `from` and `to`. */
static void expect_in_one_buffer(const operator_call *call, ac_tensor_info input_info, int from,
                                 ac_tensor_info output_info, int to, ac_status status)
{
    test_tensor buffer = IOTA(64);
    test_tensor before = IOTA(64);
    const test_tensor input = {.info = input_info, .data = tensor_element(&before, from)};
    const test_tensor output = {.info = output_info, .data = tensor_element(&buffer, to)};
    assert_fails(call_once(call, &input_info, tensor_element(&buffer, from), &output_info,
                           output.data, NULL, &error),
                 status, status == AC_OK ? "" : "input|output");
    assert_true(status == AC_OK ? call_answered(call, &input, &output)
                                : tensors_match(&buffer, &before));
    tensor_free(&before);
    tensor_free(&buffer);
}

TEST(spans_that_share_one_element_are_refused_and_neighbours_are_not)
{
    const ac_tensor_info forward = strided(SHAPE(8), 4, 0);
    const ac_tensor_info backward = strided(SHAPE(8), -4, 0);
    const ac_tensor_info scalar = strided(SCALAR, 0, 0);
    const operator_call *mean = MEAN(.axes = AXES(0));
    for (int to = 10; to < 40; to++) {
        expect_in_one_buffer(COPY, forward, 20, forward, to,
                             to > 12 && to < 28 && to != 20 ? AC_ERROR_OVERLAP : AC_OK);
        expect_in_one_buffer(COPY, forward, 20, backward, to,
                             to >= 20 && to < 35 ? AC_ERROR_OVERLAP : AC_OK);
        expect_in_one_buffer(mean, backward, 20, scalar, to,
                             to > 12 && to <= 20 ? AC_ERROR_OVERLAP : AC_OK);
    }
}

TEST(views_that_only_interleave_are_refused)
{
    const ac_tensor_info every_other = strided(SHAPE(8), 8, 0);
    expect_in_one_buffer(COPY, every_other, 0, every_other, 1, AC_ERROR_OVERLAP);
}

TEST(only_the_part_that_a_slice_reads_counts)
{
    const operator_call *second_half = SLICE(.count = 1, .begin = {8}, .end = {16}, .strides = {1});
    const ac_tensor_info whole = strided(SHAPE(16), 4, 0);
    const ac_tensor_info half = strided(SHAPE(8), 4, 0);
    expect_in_one_buffer(second_half, whole, 0, half, 0, AC_OK);
    expect_in_one_buffer(second_half, whole, 0, half, 1, AC_ERROR_OVERLAP);
    expect_in_one_buffer(second_half, whole, 0, half, 8, AC_OK);
}

TEST(a_run_whose_elements_are_all_in_place_succeeds)
{
    const ac_tensor_info input = strided(SHAPE(4, 6), 24, 4);
    expect_in_one_buffer(RESHAPE(.shape = SHAPE(3, 8)), input, 0, strided(SHAPE(3, 8), 32, 4), 0,
                         AC_OK);
    expect_in_one_buffer(UNSQUEEZE(.axes = AXES(1)), input, 0,
                         dense_info(AC_TYPE_I32, SHAPE(4, 1, 6)), 0, AC_OK);
    expect_in_one_buffer(SQUEEZE(.axes.count = 0), strided(SHAPE(1, 6), 0, -8), 20,
                         strided(SHAPE(6), -8, 0), 20, AC_OK);
    expect_in_one_buffer(PERMUTE(.order = AXES(1, 0)), input, 0, strided(SHAPE(6, 4), 4, 24), 0,
                         AC_OK);
}

TEST(a_run_in_place_that_would_move_elements_is_refused)
{
    const ac_tensor_info square = strided(SHAPE(4, 4), 16, 4);
    expect_in_one_buffer(PERMUTE(.order = AXES(1, 0)), square, 0, square, 0, AC_ERROR_OVERLAP);
    expect_in_one_buffer(MEAN(.axes = AXES(1)), square, 0, strided(SHAPE(4), 4, 0), 0,
                         AC_ERROR_OVERLAP);
    expect_in_one_buffer(RESHAPE(.shape = SHAPE(4, 6)), strided(SHAPE(6, 4), 4, 24), 0,
                         strided(SHAPE(4, 6), 4, 16), 0, AC_ERROR_OVERLAP);
}

int run_overlap_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_output_whose_elements_overlap_is_refused_by_every_engine),
        cmocka_unit_test(an_overlap_is_reported_on_an_axis_that_the_caller_has),
        cmocka_unit_test(an_output_whose_axes_interleave_is_refused_too),
        cmocka_unit_test(the_stride_of_an_output_axis_of_extent_one_is_free),
        cmocka_unit_test(spans_that_share_one_element_are_refused_and_neighbours_are_not),
        cmocka_unit_test(views_that_only_interleave_are_refused),
        cmocka_unit_test(only_the_part_that_a_slice_reads_counts),
        cmocka_unit_test(a_run_whose_elements_are_all_in_place_succeeds),
        cmocka_unit_test(a_run_in_place_that_would_move_elements_is_refused),
    };
    return cmocka_run_group_tests_name("overlap", tests, NULL, NULL);
}
