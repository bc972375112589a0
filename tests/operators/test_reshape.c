#include "operators/expectations.h"
#include "operators/groups.h"
#include "support/random_tensors.h"

TEST(one_extent_is_inferred)
{
    expect_result(RESHAPE(.shape = SHAPE(4, -1)), IOTA(2, 3, 4), IOTA(4, 6));
    expect_result(RESHAPE(.shape = SHAPE(-1)), I32(SCALAR, 0), IOTA(1));
    expect_result(RESHAPE(.shape = SHAPE(-1, 5)), IOTA(0, 3), IOTA(0, 5));
}

TEST(one_element_becomes_a_scalar)
{
    expect_result(RESHAPE(.shape = SCALAR), IOTA(1, 1), I32(SCALAR, 0));
}

TEST(a_zero_is_an_extent_unless_the_flag_makes_it_copy_one)
{
    expect_result(RESHAPE(.shape = SHAPE(3, 0)), IOTA(0, 4), IOTA(3, 0));
    expect_result(RESHAPE(.shape = SHAPE(-1, 0, 2), .zero_copies_extent = true), IOTA(2, 3, 4),
                  IOTA(4, 3, 2));
}

TEST(a_shape_that_does_not_fit_is_refused)
{
    const ac_shape shape = SHAPE(2, 3);
    expect_refused(RESHAPE(.shape = SHAPE(4, 2)), shape, AC_ERROR_INVALID, "shape|[4,2]|[2,3]");
    expect_refused(RESHAPE(.shape = SHAPE(4, -1)), shape, AC_ERROR_INVALID, "shape|[4,-1]|[2,3]");
    expect_refused(RESHAPE(.shape = SHAPE(0, 3)), shape, AC_ERROR_INVALID, "shape|[0,3]|[2,3]");
    expect_refused(RESHAPE(.shape = SHAPE(-1, -1)), shape, AC_ERROR_INVALID, "shape|second -1");
    expect_refused(RESHAPE(.shape = SHAPE(-2, -3)), shape, AC_ERROR_INVALID, "shape|-2");
    expect_refused(RESHAPE(.shape.rank = 9), shape, AC_ERROR_INVALID, "shape|rank 9");
    expect_refused(RESHAPE(.shape = SHAPE(2, 3, 0), .zero_copies_extent = true), shape,
                   AC_ERROR_INVALID, "shape|axis 2|rank 2");
}

TEST(nothing_is_inferred_beside_a_zero)
{
    expect_refused(RESHAPE(.shape = SHAPE(0, -1)), SHAPE(0, 3), AC_ERROR_INVALID, "shape|[0,-1]");
    expect_refused(RESHAPE(.shape = SHAPE(0, -1), .zero_copies_extent = true), SHAPE(0, 3),
                   AC_ERROR_INVALID, "shape|[0,-1]");
}

TEST(a_product_that_wraps_around_to_the_count_is_refused)
{
    expect_refused(RESHAPE(.shape = SHAPE(PTRDIFF_MAX, PTRDIFF_MAX, 6)), SHAPE(6),
                   AC_ERROR_OVERFLOW, "shape");
}

/* Whether one stride on each axis reaches the elements of `input` in order, found by trying. */
static bool strides_exist(const test_tensor *input, ac_shape shape)
{
    test_tensor candidate = {.info.shape = shape, .data = input->data};
    ptrdiff_t inner = 1;
    for (int axis = shape.rank - 1; axis >= 0; inner *= shape.extents[axis--])
        if (shape.extents[axis] > 1)
            candidate.info.strides[axis] =
                (char *)tensor_element(input, inner) - (char *)input->data;
    ptrdiff_t index = 0;
    FOR_EACH_ELEMENT (cursor, input)
        if (cursor.element != tensor_element(&candidate, index++))
            return false;
    return true;
}

TEST(a_reshape_is_a_view_exactly_where_strides_can_express_it)
{
    int views = 0;
    int copies = 0;
    FOR_EACH_ROUND (random, 500) {
        ac_shape shape = random_shape(random, 100);
        test_tensor input = random_input(random, AC_TYPE_U16, shape);
        const operator_call call = random_call(random, CALL_RESHAPE, &shape);
        ac_tensor_info output;
        assert_ok(call_infer(&call, &input.info, &output, &error));
        const bool exists = shape_count(&shape) == 0 || strides_exist(&input, output.shape);
        ac_view view = {input.info, 0};
        assert_fails(call_view(&call, &view, &error), exists ? AC_OK : AC_ERROR_UNSUPPORTED,
                     exists ? "" : "view|strides");
        assert_true(shapes_match(&view.info.shape, exists ? &output.shape : &shape));
        views += exists;
        copies += !exists;
        tensor_free(&input);
    }
    assert_true(views > 0 && copies > 0);
}

static test_tensor column_major(ptrdiff_t rows, ptrdiff_t columns)
{
    return tensor_create(&(ac_tensor_info){
        .shape = SHAPE(rows, columns), .strides = {4, 4 * rows}, .type = AC_TYPE_I32});
}

TEST(a_reshape_that_no_strides_express_is_copied)
{
    test_tensor values = IOTA(6, 4);
    test_tensor input = column_major(6, 4);
    oracle_assign(&values, &input);
    const operator_call *call = RESHAPE(.shape = SHAPE(4, 6));
    test_tensor outputs[] = {tensor_dense(AC_TYPE_I32, SHAPE(4, 6)), column_major(4, 6)};
    for (int i = 0; i < 2; i++) {
        assert_ok(call_once(call, &input.info, input.data, &outputs[i].info, outputs[i].data, NULL,
                            &error));
        for (int index = 0; index < 24; index++)
            assert_int_equal(tensor_value(&outputs[i], index), index);
        tensor_free(&outputs[i]);
    }
    tensor_free(&input);
    tensor_free(&values);
}

TEST(a_reshape_into_a_dense_output_is_planned_as_a_plain_copy)
{
    const ac_tensor_info input = {.shape = SHAPE(60, 40), .strides = {4, 240}, .type = AC_TYPE_F32};
    const ac_tensor_info same = dense_info(AC_TYPE_F32, SHAPE(60, 40));
    const ac_tensor_info flat = dense_info(AC_TYPE_F32, SHAPE(2400));
    ac_plan plan;
    char copy[256];
    char reshape[256];
    assert_ok(ac_copy_plan(&input, &same, NULL, &plan, &error));
    ac_plan_describe(&plan, copy, sizeof copy);
    assert_ok(call_plan(RESHAPE(.shape = SHAPE(-1)), &input, &flat, NULL, &plan, &error));
    ac_plan_describe(&plan, reshape, sizeof reshape);
    assert_string_equal(reshape, copy);
}

int run_reshape_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_extent_is_inferred),
        cmocka_unit_test(one_element_becomes_a_scalar),
        cmocka_unit_test(a_zero_is_an_extent_unless_the_flag_makes_it_copy_one),
        cmocka_unit_test(a_shape_that_does_not_fit_is_refused),
        cmocka_unit_test(nothing_is_inferred_beside_a_zero),
        cmocka_unit_test(a_product_that_wraps_around_to_the_count_is_refused),
        cmocka_unit_test(a_reshape_is_a_view_exactly_where_strides_can_express_it),
        cmocka_unit_test(a_reshape_that_no_strides_express_is_copied),
        cmocka_unit_test(a_reshape_into_a_dense_output_is_planned_as_a_plain_copy),
    };
    return cmocka_run_group_tests_name("reshape", tests, NULL, NULL);
}
