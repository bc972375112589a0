#include "common/steps.h"
#include "tools/suites.h"

#include <stdio.h>
#include <stdlib.h>

static ac_layer_desc parse_one(const char *text)
{
    step_list steps;
    ac_error error;
    if (!steps_parse(text, &steps, &error))
        fail_msg("%s", error.message);
    assert_int_equal(steps.count, 1);
    ac_layer_desc desc;
    memcpy(&desc, &steps.at[0].desc, sizeof desc);
    steps_free(&steps);
    return desc;
}

static void each_step_fills_its_descriptor(void **state)
{
    (void)state;
    ac_layer_desc desc = parse_one("permute 0,-1,1");
    assert_int_equal(desc.type, AC_LAYER_TRANSPOSE);
    assert_int_equal(desc.transpose.order.count, 3);
    assert_memory_equal(desc.transpose.order.at, ((int64_t[]){0, -1, 1}), 3 * sizeof(int64_t));

    desc = parse_one("mean -1 keepdims");
    assert_true(desc.type == AC_LAYER_REDUCE && desc.reduce.reduction == AC_REDUCE_MEAN);
    assert_true(desc.reduce.axes.count == 1 && desc.reduce.axes.at[0] == -1 &&
                desc.reduce.keep_dims);

    desc = parse_one("unsqueeze 4");
    assert_int_equal(desc.type, AC_LAYER_UNSQUEEZE);
    assert_true(desc.unsqueeze.axes.count == 1 && desc.unsqueeze.axes.at[0] == 4);

    desc = parse_one("squeeze 2");
    assert_int_equal(desc.type, AC_LAYER_SQUEEZE);
    assert_true(desc.squeeze.axes.count == 1 && desc.squeeze.axes.at[0] == 2);

    desc = parse_one("reshape 1,-1,64");
    assert_int_equal(desc.type, AC_LAYER_RESHAPE);
    assert_true(ac_shape_equal(&desc.reshape.shape, &(ac_shape){3, {1, -1, 64}}));
}

static void numpy_indices_become_masks(void **state)
{
    (void)state;
    const ac_strided_slice_desc slice = parse_one("slice 1,...,None,::-2,3:,:7").strided_slice;
    assert_int_equal(slice.count, 6);
    assert_int_equal(slice.shrink_axis_mask, 1 << 0);
    assert_int_equal(slice.ellipsis_mask, 1 << 1);
    assert_int_equal(slice.new_axis_mask, 1 << 2);
    assert_int_equal(slice.begin_mask, 1 << 3 | 1 << 5);
    assert_int_equal(slice.end_mask, 1 << 3 | 1 << 4);
    assert_true(slice.begin[0] == 1 && slice.begin[4] == 3 && slice.end[5] == 7);
    assert_memory_equal(slice.strides, ((int64_t[]){1, 1, 1, -2, 1, 1}), 6 * sizeof(int64_t));
}

static void bounds_beyond_64_bits_saturate(void **state)
{
    (void)state;
    const ac_strided_slice_desc slice =
        parse_one("slice -99999999999999999999:99999999999999999999:-9223372036854775807")
            .strided_slice;
    assert_true(slice.begin[0] == INT64_MIN && slice.end[0] == INT64_MAX);
    assert_true(slice.strides[0] == -INT64_MAX);
}

static void other_spellings_mean_the_same(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"permute 0,2,1", "  PERMUTE 0 , 2 , 1 "},
        {"permute 0,2,1", "Transpose(0, 2, 1)"},
        {"permute 0,2,1", "transpose [0 2 +1]"},
        {"permute 0,2,1", "transpose(axes=(0, 2, 1,))"},
        {"permute 0,2,1", "permute\t0,2,1\r\n"},
        {"permute 0,2,1", "permute\u00a00,\u00a02,1\u00a0"},
        {"permute", "transpose()"},
        {"slice 1,...,None,::-2", "slice[1, Ellipsis, np.newaxis, : : -2]"},
        {"slice None,:5", "SLICE (NEWAXIS, None:5:None,)"},
        {"mean all", "mean"},
        {"mean all", "mean()"},
        {"mean all", "mean(axis=None, keepdims=False)"},
        {"mean ()", "mean(axis=[])"},
        {"mean all keepdims", "mean(keepdims=True)"},
        {"mean 1,2 keepdims", "MEAN [1, 2] KEEP_DIMS"},
        {"mean 1,2 keepdims", "mean (1, 2), keepdims=1"},
        {"mean 1,2 keepdims", "mean(axis=(1, 2), keepdims=True)"},
        {"max 1", "amax(axis=1)"},
        {"sum 1 keepdims type=f32", "sum(dim=1, dtype=np.float32, keepdim=True)"},
        {"var all ddof=1", "variance(correction=1)"},
        {"argmin -1 last", "argmin axis=-1 select_last_index=1"},
        {"windows axis=0 size=3 step=2", "sliding_window_view(window_shape=3, axis=0, strides=2)"},
        {"resize axis=0 size=3", "resize(sizes=[3], axes=[0], mode='bilinear', grid=half_pixel)"},
        {"resize axis=0 size=3 mode=cubic antialias a=-0.5",
         "resize(axis=0, size=3, interpolation='BICUBIC', antialias=True, cubic_coeff_a=-1/2)"},
        {"resize axis=0 size=3", "resize axis=0 size=3 antialias=False"},
        {"resize axis=(0,1) scale=(2,2)", "resize axes=0,1 scale_factor=2"},
        {"yuv_to_rgb x1,x2", "YUV2RGB(u=x1, v=x2, matrix='BT.601', range='tv')"},
        {"yuv_to_rgb x1,x2", "yuv_to_rgb x1 x2 colorspace=smpte170m color_range=video"},
        {"yuv_to_rgb x1,x2", "yuv_to_rgb x1,x2 matrix=601 range=Limited"},
        {"yuv_to_rgb x1,x2 matrix=bt709 range=full", "yuv_to_rgb(x1, x2) range=pc matrix=709"},
        {"yuv_to_rgb x1,x2 matrix=bt709 range=full", "yuv_to_rgb x1,x2 full_range matrix=Rec. 709"},
        {"yuv_to_rgb x1,x2 matrix=bt2020 range=full",
         "yuv_to_rgb x1,x2 matrix=\"ITU-R BT.2020\" range=JPEG"},
        {"warp matrix=(1,0,5,0,1,7) size=(8,9)",
         "warp(size=[8, 9], matrix=[[1., 0., 5.], [0., 1., 7.]], mode='bilinear', value=0)"},
        {"warp matrix=(1,0,5,0,1,7) size=(8,9)", "warp matrix=[[1 0 5]\n [0 1 7]] size=8 9"},
        {"warp matrix=(0.5,0,5,0,1,7) size=(8,9) border=edge",
         "warp matrix=1/2,0,5,0,1,7e0 size=8,9 border_mode=replicate"},
        {"unsqueeze 0", "expand_dims(axis=0)"},
        {"squeeze", "squeeze()"},
        {"reshape ()", "reshape(())"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const ac_layer_desc plain = parse_one(pairs[i][0]);
        const ac_layer_desc other = parse_one(pairs[i][1]);
        assert_memory_equal(&plain, &other, sizeof plain);
    }
}

static void a_chain_keeps_its_order_and_labels(void **state)
{
    (void)state;
    step_list steps;
    ac_error error;
    assert_true(steps_parse("slice :,1:|  mean 1 \n| squeeze", &steps, &error));
    assert_int_equal(steps.count, 3);
    assert_int_equal(steps.at[0].desc.type, AC_LAYER_STRIDED_SLICE);
    assert_int_equal(steps.at[2].desc.type, AC_LAYER_SQUEEZE);
    assert_string_equal(steps.at[1].label, "step 2 (mean 1)");
    steps_free(&steps);
}

static void bad_notation_is_refused_by_place_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {" ", "step 1 is empty"},
        {"mean 1 |", "step 2 is empty"},
        {"mean | flip 1", "step 2 (flip 1): expected permute, slice, mean"},
        {"means 1", "at 'means 1'"},
        {"mean 1 permute 0", "expected '|' or the end at 'permute 0'"},
        {"mean 1.5", "at '.5'"},
        {"mean 1-2", "expected ',' at '-2'"},
        {"mean 1 - 2", "at '- 2'"},
        {"mean 1,,2", "at ',2'"},
        {"mean axis=", "expected a value"},
        {"mean 1 keepdims=maybe", "expected True or False at 'maybe'"},
        {"permute (0,1", "expected ')' at the end"},
        {"permute [0,1)", "expected ']' at ')'"},
        {"permute 0,1 keepdims", "at 'keepdims'"},
        {"permute 0,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6", "more than 16 numbers"},
        {"unsqueeze", "expected the new axes"},
        {"reshape", "expected the new shape"},
        {"reshape 1,1,1,1,1,1,1,1,1", "rank 9 is above the limit of 8"},
        {"yuv_to_rgb x1", "expected the tensors of U and then V"},
        {"yuv_to_rgb x,x1,x2", "name only U and V"},
        {"yuv_to_rgb x1,x2 matrix=bt6010", "expected bt601, bt709 or bt2020 at 'bt6010'"},
        {"yuv_to_rgb x1,x2 range=wide", "expected limited or full at 'wide'"},
        {"yuv_to_rgb x1,x2 range=tv full_range", "range is given twice"},
        {"warp size=(8,8)", "give matrix= and size="},
        {"warp matrix=x1 size=8", "size= takes two numbers"},
        {"warp matrix=m size=(8,8)", "or the name of a tensor"},
        {"warp matrix=(1,0,5,0,1) size=(8,8)", "2 rows of 3 numbers"},
        {"warp matrix=(1,0,5,0,1,7,0,0,1) size=(8,8)", "2 rows of 3 numbers"},
        {"warp matrix=((1,0),(5,0),(1,7)) size=(8,8)", "2 rows of 3 numbers"},
        {"warp matrix=((1,0,5),(0,1,7),(0,0,1)) size=(8,8)", "2 rows of 3 numbers"},
        {"warp matrix=(1,0,5-2,1,7) size=(8,8)", "expected ',' at '-2"},
        {"warp matrix=(1,0,5.0.1,7,1) size=(8,8)", "expected ',' at '.1"},
        {"warp matrix=(1,0,1e39,0,1,7) size=(8,8)", "too large for an f32"},
        {"warp matrix=x1 size=(8,8) mode=cubic", "expected linear or nearest"},
        {"warp matrix=x1 size=(8,8) border=reflect", "expected constant or edge"},
        {"warp matrix=x1 size=(8,8) border=edge value=3", "only border=constant takes a value"},
        {"slice", "expected an index"},
        {"slice 1,,2", "at ',2'"},
        {"slice 1 2", "at '2'"},
        {"slice 1:2:3:4", "at ':4'"},
        {"slice [[0,1]]", "at '[0,1]]'"},
        {"slice 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0", "too many indices"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        step_list steps = {.count = 99};
        ac_error error;
        if (steps_parse(cases[i][0], &steps, &error))
            fail_msg("'%s' was accepted", cases[i][0]);
        assert_mentions(error.message, cases[i][1]);
        assert_int_equal(steps.count, 99);
    }
}

/* `count` parts, each of which is `format` with its number. */
static void assert_limit(const char *start, const char *format, int count, const char *cause)
{
    char *text = malloc(strlen(start) + (size_t)count * 16 + 16);
    char *end = text + sprintf(text, "%s", start);
    for (int i = 0; i < count; i++)
        end += sprintf(end, format, i);
    step_list steps;
    ac_error error;
    assert_true(steps_parse(text, &steps, &error));
    steps_free(&steps);
    (void)sprintf(end, format, count);
    assert_false(steps_parse(text, &steps, &error));
    assert_mentions(error.message, cause);
    free(text);
}

static void the_limits_are_reached_and_then_named(void **state)
{
    (void)state;
    assert_limit("x", "|mean %d", STEPS_MAX_STEPS - 1, "the most is 100000");
    assert_limit("x", ";a%d = x", STEPS_MAX_NAMES, "more than 1000 names");
    assert_limit("normalize scale=", "%d,", STEPS_MAX_LIST, "more than 100000 numbers");
}

int run_steps_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_fills_its_descriptor),
        cmocka_unit_test(numpy_indices_become_masks),
        cmocka_unit_test(bounds_beyond_64_bits_saturate),
        cmocka_unit_test(other_spellings_mean_the_same),
        cmocka_unit_test(a_chain_keeps_its_order_and_labels),
        cmocka_unit_test(the_limits_are_reached_and_then_named),
        cmocka_unit_test(bad_notation_is_refused_by_place_and_cause),
    };
    return cmocka_run_group_tests_name("steps", tests, NULL, NULL);
}
