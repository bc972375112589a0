/* The rules of fill, pad, broadcast, tile and depth to space, each on an example. */
#include "operators/groups.h"
#include "operators/placement_examples.h"

#define PAD(rank, ...)                                                                             \
    {                                                                                              \
        AC_LAYER_PAD, .pad = {.count = (rank), __VA_ARGS__ }                                       \
    }
#define BROADCAST(to)                                                                              \
    {                                                                                              \
        AC_LAYER_BROADCAST, .broadcast.shape = (to)                                                \
    }
#define TILE(each, ...)                                                                            \
    {                                                                                              \
        AC_LAYER_TILE, .tile = {                                                                   \
            .count = COUNT_OF_ARGUMENTS(__VA_ARGS__),                                              \
            .repeats = {__VA_ARGS__},                                                              \
            .each_element = (each)                                                                 \
        }                                                                                          \
    }

TEST(a_fill_puts_any_value_into_a_view_and_spares_its_gaps)
{
    int64_t values[5] = {0};
    const ac_tensor_info odd = STRIDED(AC_TYPE_I64, SHAPE(2), -16);
    assert_ok(ac_fill(&odd, &values[3], &(ac_element){.i64 = INT64_MIN + 1}, NULL, &error));
    assert_values(values, 5, 0, INT64_MIN + 1, 0, INT64_MIN + 1, 0);
    assert_fails(ac_fill(&odd, values, NULL, NULL, &error), AC_ERROR_INVALID, "value is NULL");
    assert_fails(ac_fill(&STRIDED(AC_TYPE_U8, SHAPE(2), 0), values, &(ac_element){0}, NULL, &error),
                 AC_ERROR_OVERLAP, "output");
}

TEST(each_mode_of_pad_repeats_as_numpy_2_does)
{
#define BY_FOUR(how)                                                                               \
    ((placement){PAD(1, .before = {4}, .after = {4}, .mode = (how)), {LIST(1, 2, 3)}})
    expect_placed(BY_FOUR(AC_PAD_CONSTANT), LIST(0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0));
    expect_placed(BY_FOUR(AC_PAD_EDGE), LIST(1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3));
    expect_placed(BY_FOUR(AC_PAD_REFLECT), LIST(1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3));
    expect_placed(BY_FOUR(AC_PAD_SYMMETRIC), LIST(3, 3, 2, 1, 1, 2, 3, 3, 2, 1, 1));
    expect_placed(BY_FOUR(AC_PAD_WRAP), LIST(3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1));
    expect_placed(
        (placement){PAD(1, .before = {1}, .after = {8}, .mode = AC_PAD_REFLECT), {IOTA(3)}},
        LIST(1, 0, 1, 2, 1, 0, 1, 2, 1, 0, 1, 2));
    expect_placed((placement){PAD(1, .before = {2}, .mode = AC_PAD_REFLECT), {LIST(7)}},
                  LIST(7, 7, 7));
}

TEST(a_negative_width_crops_first)
{
    expect_placed((placement){PAD(1, .before = {-2}, .after = {2}, .mode = AC_PAD_REFLECT),
                              {LIST(1, 2, 3, 4)}},
                  LIST(3, 4, 3, 4));
    expect_placed(
        (placement){PAD(1, .before = {-1}, .after = {-1}, .mode = AC_PAD_EDGE), {IOTA(2)}},
        IOTA(0));
    expect_not_placed((placement){PAD(1, .before = {-3}, .after = {9}), {IOTA(2)}},
                      AC_ERROR_INVALID, "crop more|extent 2");
}

TEST(the_default_constant_stands_for_zero)
{
    expect_placed((placement){PAD(1, .before = {1}, .after = {1}),
                              {quantized(TENSOR(AC_TYPE_I8, SHAPE(1), 5), 1, -128)}},
                  TENSOR(AC_TYPE_I8, SHAPE(3), -128, 5, -128));
    expect_placed(
        (placement){PAD(1, .after = {1}), {quantized(TENSOR(AC_TYPE_I16, SHAPE(1), 5), 1, -300)}},
        TENSOR(AC_TYPE_I16, SHAPE(2), 5, -300));
    expect_placed((placement){PAD(1, .after = {1}, .has_value = true),
                              {quantized(TENSOR(AC_TYPE_U8, SHAPE(1), 5), 1, 128)}},
                  TENSOR(AC_TYPE_U8, SHAPE(2), 5, 0));
    expect_not_placed((placement){PAD(1, .value.i32 = 3), {IOTA(4)}}, AC_ERROR_INVALID,
                      "has_value");
}

TEST(only_a_constant_pads_an_empty_axis)
{
    expect_placed(
        (placement){PAD(2, .after = {2}, .has_value = true, .value.i32 = 7), {IOTA(0, 1)}},
        I32(SHAPE(2, 1), 7));
    for (ac_pad_mode mode = AC_PAD_EDGE; mode <= AC_PAD_WRAP; mode++) {
        expect_not_placed((placement){PAD(2, .after = {2}, .mode = mode), {IOTA(0, 1)}},
                          AC_ERROR_INVALID, "axis 0|only a constant");
        expect_placed((placement){PAD(2, .after = {0, 2}, .mode = mode), {IOTA(0, 1)}}, IOTA(0, 3));
    }
}

TEST(a_pad_of_rank_8_takes_any_widths)
{
    for (ac_pad_mode mode = AC_PAD_CONSTANT; mode <= AC_PAD_WRAP; mode++) {
        const placement call = {PAD(8, .before = {1, 0, 1, 0, 1, 2, 1, 9},
                                    .after = {0, 1, 0, 1, 2, 1, 0, 4}, .mode = mode),
                                {IOTA(2, 1, 2, 1, 1, 2, 2, 2)}};
        expect_placed(call, placement_oracle(&call));
    }
}

TEST(an_uneven_pad_of_an_image_is_planned_once)
{
    const ac_tensor_info input = dense_info(AC_TYPE_F32, SHAPE(2, 16, 28, 28));
    for (ac_pad_mode mode = AC_PAD_CONSTANT; mode <= AC_PAD_WRAP; mode++) {
        const ac_pad_desc desc = {
            .count = 4, .before = {0, 0, 1, 1}, .after = {0, 0, 2, 2}, .mode = mode};
        ac_tensor_info output;
        ac_plan plan;
        char text[256];
        assert_ok(ac_pad_infer(&input, &desc, &output, &error));
        assert_ok(ac_pad_plan(&input, &output, &desc, NULL, &plan, &error));
        ac_plan_describe(&plan, text, sizeof text);
        assert_null(strstr(text, "in each run"));
    }
}

TEST(a_pad_refuses_a_bad_descriptor)
{
    expect_not_placed((placement){PAD(2, .mode = AC_PAD_EDGE), {IOTA(4)}}, AC_ERROR_INVALID,
                      "count 2|rank, 1");
    expect_not_placed((placement){PAD(1, .mode = (ac_pad_mode)5), {IOTA(4)}}, AC_ERROR_INVALID,
                      "mode 5");
    expect_not_placed((placement){PAD(1, .after = {INT64_MAX}), {IOTA(4)}}, AC_ERROR_OVERFLOW,
                      "axis 0");
}

TEST(broadcast_and_tile_are_numpys)
{
    expect_placed((placement){BROADCAST(SHAPE(2, 2, 2)), {IOTA(2, 1)}},
                  I32(SHAPE(2, 2, 2), 0, 0, 1, 1));
    expect_placed((placement){BROADCAST(SHAPE(0, 3)), {IOTA(3)}}, IOTA(0, 3));
    expect_placed((placement){BROADCAST(SHAPE(3)), {I32(SCALAR, 5)}}, LIST(5, 5, 5));
    expect_not_placed((placement){BROADCAST(SHAPE(4)), {IOTA(2)}}, AC_ERROR_INVALID, "[2]|[4]");

    expect_placed((placement){TILE(false, 2), {IOTA(2, 2)}},
                  I32(SHAPE(2, 4), 0, 1, 0, 1, 2, 3, 2, 3));
    expect_placed((placement){TILE(false, 2, 1), {IOTA(2)}}, I32(SHAPE(2, 2), 0, 1));
    expect_placed((placement){TILE(false, 0, 3), {IOTA(2, 2)}}, IOTA(0, 6));
    expect_placed((placement){TILE(false, 2), {I32(SCALAR, 5)}}, LIST(5, 5));
    expect_placed((placement){{.type = AC_LAYER_TILE}, {I32(SCALAR, 5)}}, I32(SCALAR, 5));
    expect_not_placed((placement){TILE(false, -1), {IOTA(4)}}, AC_ERROR_INVALID, "-1|negative");
    expect_not_placed((placement){TILE(false, INT64_MAX), {IOTA(4)}}, AC_ERROR_OVERFLOW, "repeats");
}

TEST(a_tile_of_each_element_is_nearest_resize)
{
    expect_placed((placement){TILE(true, 2, 3), {IOTA(1, 2)}}, I32(SHAPE(2, 6), 0, 0, 0, 1, 1, 1));
}

TEST(a_tile_of_high_rank_works_if_its_axes_simplify)
{
    placement call = {TILE(false, 2, 1, 1, 1, 3, 1, 1, 2), {IOTA(2, 2, 2, 2, 2, 2, 2, 2)}};
    expect_placed(call, placement_oracle(&call));

    call = (placement){TILE(false, 2, 2, 2, 2, 2), {IOTA(2, 2, 2, 2, 2)}};
    test_tensor output = tensor_dense(AC_TYPE_I32, SHAPE(4, 4, 4, 4, 4));
    assert_fails(placement_call(&call, &output, NULL, &error), AC_ERROR_UNSUPPORTED,
                 "more than 8 axes");
    assert_true(tensor_untouched(&output));
    tensor_free(&output);
    placement_free(&call);
}

static void expect_in_space(ac_depth_order order, test_tensor expected)
{
    test_tensor input = IOTA(1, 8, 1, 1);
    ac_view view = {input.info, 0};
    ac_shape shape;
    const ac_depth_space_desc desc = {.block = 2, .layout = AC_LAYOUT_NCHW, .order = order};
    assert_ok(ac_depth_to_space_view(&view, &desc, &shape, &error));
    test_tensor output = tensor_dense(AC_TYPE_I32, shape);
    assert_ok(ac_reshape(&view.info, input.data, &output.info, output.data,
                         &(ac_reshape_desc){.shape = shape}, NULL, &error));
    assert_true(tensors_match(&output, &expected));
    tensor_free(&output);
    tensor_free(&expected);
    tensor_free(&input);
}

TEST(depth_goes_to_space_in_either_order)
{
    expect_in_space(AC_DEPTH_DCR, I32(SHAPE(1, 2, 2, 2), 0, 2, 4, 6, 1, 3, 5, 7));
    expect_in_space(AC_DEPTH_CRD, IOTA(1, 2, 2, 2));
}

TEST(blocks_must_divide_a_tensor_of_rank_4)
{
    const ac_view before = {dense_info(AC_TYPE_U8, SHAPE(1, 6, 4, 3)), 0};
    const struct {
        ac_depth_space_desc desc;
        const char *words;
    } rows[] = {{{.block = 2, .layout = AC_LAYOUT_NCHW}, "does not divide|2 x 2"},
                {{.block = 0, .layout = AC_LAYOUT_NHWC}, "block 0"},
                {{.block = 1}, "layout 0"},
                {{.block = 1, .layout = AC_LAYOUT_NHWC, .order = (ac_depth_order)2}, "order 2"}};
    ac_view view = before;
    ac_shape shape;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_fails(ac_depth_to_space_view(&view, &rows[i].desc, &shape, &error), AC_ERROR_INVALID,
                     rows[i].words);
        assert_fails(ac_space_to_depth_view(&view, &rows[i].desc, &shape, &error), AC_ERROR_INVALID,
                     rows[i].words);
        assert_memory_equal(&view, &before, sizeof view);
    }
    view.info.shape.rank = 3;
    assert_fails(ac_depth_to_space_view(&view, &rows->desc, &shape, &error), AC_ERROR_INVALID,
                 "rank is not 4");
}

int run_placement_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fill_puts_any_value_into_a_view_and_spares_its_gaps),
        cmocka_unit_test(each_mode_of_pad_repeats_as_numpy_2_does),
        cmocka_unit_test(a_negative_width_crops_first),
        cmocka_unit_test(the_default_constant_stands_for_zero),
        cmocka_unit_test(only_a_constant_pads_an_empty_axis),
        cmocka_unit_test(a_pad_of_rank_8_takes_any_widths),
        cmocka_unit_test(an_uneven_pad_of_an_image_is_planned_once),
        cmocka_unit_test(a_pad_refuses_a_bad_descriptor),
        cmocka_unit_test(broadcast_and_tile_are_numpys),
        cmocka_unit_test(a_tile_of_each_element_is_nearest_resize),
        cmocka_unit_test(a_tile_of_high_rank_works_if_its_axes_simplify),
        cmocka_unit_test(depth_goes_to_space_in_either_order),
        cmocka_unit_test(blocks_must_divide_a_tensor_of_rank_4),
    };
    return cmocka_run_group_tests_name("placement", tests, NULL, NULL);
}
