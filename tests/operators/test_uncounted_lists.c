/* A list that has entries, but whose count was left at 0, is not taken for an empty one. */
#include "operators/expectations.h"
#include "operators/groups.h"

static const ac_tensor_info one = {.shape = {2, {1, 1}}, .strides = {4, 4}, .type = AC_TYPE_F32};

TEST(every_form_refuses_entries_without_their_count)
{
    const struct {
        const operator_call *call;
        const char *words;
    } cases[] = {
        {PERMUTE(.order.at = {0, 1}), "order: .at is set, but .count is 0"},
        {SQUEEZE(.axes.at = {1}), "axes: .at"},
        {UNSQUEEZE(.axes.at = {1}), "axes: .at"},
        {MEAN(.axes.at = {1}), "axes: .at"},
        {MEAN(.axes.at[AC_MAX_AXES - 1] = -1, .empty_means_none = true), "axes: .at"},
        {REDUCE(MAX, .axes.at = {1}), "axes: .at"},
        {RESHAPE(.shape.extents = {1}), "shape: .extents is set, but .rank is 0"},
        {WINDOWS(.axes.at = {1}), "axes: .at"},
        {WINDOWS(.sizes = {1}), ".sizes is set, but .axes.count is 0"},
        {WINDOWS(.steps = {2}), ".steps"},
        {WINDOWS(.dilations = {2}), ".dilations"},
        {SLICE(.begin = {0, 1}), ".begin is set, but .count is 0"},
        {SLICE(.end = {1}), ".end is"},
        {SLICE(.strides = {-1}), ".strides"},
        {SLICE(.begin_mask = 1), ".begin_mask"},
        {SLICE(.end_mask = 1), ".end_mask"},
        {SLICE(.ellipsis_mask = 1), ".ellipsis_mask"},
        {SLICE(.new_axis_mask = 1), ".new_axis_mask"},
        {SLICE(.shrink_axis_mask = 1), ".shrink_axis_mask"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_input_refused(cases[i].call, &one, AC_ERROR_INVALID, cases[i].words);
}

TEST(the_other_layers_refuse_them_too)
{
    const struct {
        ac_layer_desc desc;
        const char *words;
    } cases[] = {
        {{AC_LAYER_PAD, .pad.before = {1}}, ".before is set"},
        {{AC_LAYER_PAD, .pad.after = {1}}, ".after is set"},
        {{AC_LAYER_TILE, .tile.repeats = {2}}, ".repeats is set"},
        {{AC_LAYER_BROADCAST, .broadcast.shape.extents = {2}}, ".extents is set"},
        {{AC_LAYER_INVERSE_PERMUTE, .inverse_permute.order.at = {0, 1}}, ".at is set"},
        {{AC_LAYER_RESIZE, .resize.sizes = {2}}, "count 0"},
    };
    ac_shape shape;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(ac_layer_infer_shape(&cases[i].desc, &SCALAR, 1, &shape, &error),
                     AC_ERROR_INVALID, cases[i].words);
}

TEST(a_shape_or_a_window_without_its_rank_is_no_scalar)
{
    const ac_tensor_info rankless = {.shape.extents = {2, 3}, .type = AC_TYPE_F32};
    ac_tensor_info info;
    assert_fails(ac_tensor_info_dense(AC_TYPE_F32, &rankless.shape, &info, &error),
                 AC_ERROR_INVALID, "shape: .extents is set, but .rank is 0");
    expect_input_refused(COPY, &rankless, AC_ERROR_INVALID, ".extents is set");
    assert_fails(ac_window_validate(&(ac_window){.ranges = {{0, 4, 1}}}, &error), AC_ERROR_INVALID,
                 "window: .ranges is set, but .rank is 0");
}

TEST(a_helper_does_not_turn_them_into_an_empty_list)
{
    const ac_axes uncounted = {.at = {1, 0}};
    expect_input_refused(PERMUTE(.order = ac_inverse_order(&uncounted)), &one, AC_ERROR_INVALID,
                         ".at is set");
    expect_input_refused(MEAN(.axes = ac_convert_negative_axis(&uncounted, 2)), &one,
                         AC_ERROR_INVALID, ".at is set");
    ac_reshape_desc reshape;
    assert_fails(ac_reshape_from_squeeze(&one.shape, &uncounted, &reshape, &error),
                 AC_ERROR_INVALID, ".at is set");
}

TEST(entries_past_any_other_count_are_ignored)
{
    expect_result(SQUEEZE(.axes = {1, {0, 9}}), IOTA(1, 2), IOTA(2));
    expect_result(RESHAPE(.shape = {1, {2, 9}}), IOTA(1, 2), IOTA(2));
    expect_result(SLICE(.count = 1, .end = {1, 9}, .strides = {1, 9}, .shrink_axis_mask = 2),
                  IOTA(2), IOTA(1));
}

int run_uncounted_lists_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_refuses_entries_without_their_count),
        cmocka_unit_test(the_other_layers_refuse_them_too),
        cmocka_unit_test(a_shape_or_a_window_without_its_rank_is_no_scalar),
        cmocka_unit_test(a_helper_does_not_turn_them_into_an_empty_list),
        cmocka_unit_test(entries_past_any_other_count_are_ignored),
    };
    return cmocka_run_group_tests_name("uncounted lists", tests, NULL, NULL);
}
