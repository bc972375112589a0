/* The parts of the engines that ordinary results do not show: what the axes simplify to, how
 * windows are cut, and how deep a mean's summation tree is. */
#include "cpu/kernels/copy/blocking.h"
#include "cpu/kernels/copy/choose.h"
#include "cpu/kernels/pieces.h"
#include "cpu/kernels/space.h"
#include "cpu/portable/float16.h"
#include "support/assertions.h"
#include "support/backends.h"
#include "support/oracle.h"

#include <arm_compute/ac.h>

#include <math.h>
#include <string.h>

static void assert_space(const ac_space *space, const char *expected)
{
    char buffer[256];
    ac_text text = {buffer, sizeof buffer, 0};
    ac_space_describe(space, &text);
    assert_string_equal(buffer, expected);
}

static ac_space simplified(ac_tensor_info input, ac_tensor_info output, ac_space_order order)
{
    ac_space space;
    ac_space_begin(&space, &input, &output);
    ac_space_simplify(&space, order);
    return space;
}

static ac_space simplified_copy(ac_tensor_info input)
{
    ac_space space = simplified(input, dense_info(input.type, input.shape), AC_FOLLOW_OUTPUT);
    ac_copy_choice choice;
    ac_space left = space;
    ac_choose_copy(&left, AC_CPU_PORTABLE, &choice);
    ac_space_widen(&space, choice.args.width + 1); /* As far as the engine does. */
    return space;
}

static void an_rgb_mirror_is_a_reversal_of_three_byte_elements(void **state)
{
    (void)state;
    const ac_space space = simplified_copy(STRIDED(AC_TYPE_U8, SHAPE(1, 4, 5, 3), 60, 15, -3, 1));
    assert_space(&space, "[4,5] x 3 B, strides [15,-3] to [15,3]");
}

static void nchw_to_nhwc_is_a_batch_of_transposes(void **state)
{
    (void)state;
    const ac_space space = simplified_copy(STRIDED(AC_TYPE_F32, SHAPE(2, 4, 5, 3), 240, 20, 4, 80));
    assert_space(&space, "[2,20,3] x 4 B, strides [240,4,80] to [240,12,4]");
}

static void a_dense_copy_is_one_element_until_it_is_long(void **state)
{
    (void)state;
    ac_space space = simplified_copy(dense_info(AC_TYPE_F16, SHAPE(23, 1, 89)));
    assert_space(&space, "[] x 4094 B, strides [] to []");
    space = simplified_copy(dense_info(AC_TYPE_F16, SHAPE(32, 1, 64)));
    assert_space(&space, "[2048] x 2 B, strides [2] to [2]");
}

static void axes_that_run_backwards_on_both_sides_are_turned_and_merged(void **state)
{
    (void)state;
    const ac_tensor_info info = STRIDED(AC_TYPE_I16, SHAPE(3, 4), 2, -6);
    const ac_space space = simplified(info, info, AC_FOLLOW_OUTPUT);
    assert_space(&space, "[12] x 2 B, strides [2] to [2]");
    assert_int_equal(space.offset.src, -18);
    assert_int_equal(space.offset.dst, -18);
}

static void axes_that_are_contiguous_on_one_side_only_stay_apart(void **state)
{
    (void)state;
    const ac_space space = simplified(dense_info(AC_TYPE_U8, SHAPE(3, 4)),
                                      STRIDED(AC_TYPE_U8, SHAPE(3, 4), 5, 1), AC_FOLLOW_OUTPUT);
    assert_space(&space, "[3,4] x 1 B, strides [4,1] to [5,1]");
}

static void a_mean_follows_its_input_and_merges_axes_of_one_kind(void **state)
{
    (void)state;
    const ac_space space = simplified(STRIDED(AC_TYPE_U8, SHAPE(6, 7, 7, 2), 1, 42, 6, 0),
                                      dense_info(AC_TYPE_U8, SHAPE(6, 1, 1, 2)), AC_FOLLOW_INPUT);
    assert_space(&space, "[2,49,6] x 1 B, strides [0,6,1] to [1,0,2]");
}

static void pieces_cover_each_step_of_a_window_once(void **state)
{
    (void)state;
    const ac_window window = {3, {{0, 3, 1}, {0, 9, 2}, {0, 7, 3}}};
    for (ptrdiff_t limit = 1; limit <= 50; limit++) {
        int visits[3][9][7] = {0};
        const ac_cuts cuts = ac_cut_window(&window, limit);
        assert_in_range(cuts.pieces, (limit < 24 ? limit : 24) / 2,
                        limit); /* Of the whole steps. */
        for (ptrdiff_t index = 0; index < cuts.pieces; index++) {
            const ac_window piece = ac_window_piece(&window, &cuts, index);
            for (int a = 0; a < 3; a++) /* So that a last step has room to slide back. */
                assert_true(piece.ranges[a].end - piece.ranges[a].start >= piece.ranges[a].step);
            AC_EXECUTE_WINDOW_LOOP (loop, &piece, NULL, 0)
                visits[loop.id.at[0]][loop.id.at[1]][loop.id.at[2]]++;
        }
        AC_EXECUTE_WINDOW_LOOP (loop, &window, NULL, 0)
            assert_int_equal(visits[loop.id.at[0]][loop.id.at[1]][loop.id.at[2]], 1);
    }
}

/* The most of `count` lines, `pitch` bytes apart, that fall into one set of the 4-way 32 KiB cache.
 */
static int fullest_set(ptrdiff_t pitch, ptrdiff_t count)
{
    int lines[128] = {0};
    int most = 0;
    for (ptrdiff_t i = 0; i < count; i++) {
        const int held = ++lines[i * pitch / 64 % 128];
        most = held > most ? held : most;
    }
    return most;
}

static void the_lines_that_a_sweep_leaves_unfinished_fit_in_the_cache(void **state)
{
    (void)state;
    int blocked = 0;
    for (ptrdiff_t side = 16; side <= 4200; side++) {
        const ac_axis rows = ac_axis_of(side, 4, 4 * side);
        const ac_axis columns = ac_axis_of(side, 4 * side, 4);
        const ac_blocking block = ac_block_crossing(&rows, &columns, 4, true);
        assert_true(block.rows >= 16 && block.rows <= side && block.columns >= 16 &&
                    block.columns <= side);
        /* Where not even a line's worth of elements fits, the second level has to hold them. */
        if (fullest_set(4 * side, 16) > 4)
            continue;
        const ptrdiff_t sweep = block.sweep_rows ? block.rows : block.columns;
        if (fullest_set(4 * side, sweep) > 4 || sweep * 64 > 16 << 10)
            fail_msg("a side of %td has sweeps of %td", side, sweep);
        blocked += sweep < side;
    }
    assert_true(blocked > 3000);
}

static void a_transpose_sweeps_the_way_in_which_its_lines_do_not_collide(void **state)
{
    (void)state;
    assert_true(ac_block_crossing(&(ac_axis){2048, 4, 400, 0}, &(ac_axis){100, 8192, 4, 0}, 4, true)
                    .sweep_rows);
    assert_false(
        ac_block_crossing(&(ac_axis){100, 4, 8192, 0}, &(ac_axis){2048, 400, 4, 0}, 4, true)
            .sweep_rows);
}

/* An accumulator that holds the leading 1 loses every later term whole, so the error counts its
 * additions. The smaller terms do the same to a kernel that first adds them in pairs. */
static void assert_worst_case_within_bound(ac_shape shape, ac_axes axes)
{
    static const double terms[] = {0x1.fep-25, 0x1.fep-26};
    const ac_mean_desc desc = {.axes = axes};
    for (size_t i = 0; i < sizeof terms / sizeof *terms; i++) {
        test_tensor input = tensor_of(AC_TYPE_F32, shape, &terms[i], 1);
        element_store(AC_TYPE_F32, input.data, 1);
        ac_tensor_info info;
        assert_int_equal(ac_mean_infer(&input.info, &desc, &info, NULL), AC_OK);
        test_tensor output = tensor_create(&info);
        FOR_EACH_BACKEND (backend) {
            ac_plan plan;
            assert_int_equal(
                ac_mean_plan(&input.info, &info, &desc, &backend->options, &plan, NULL), AC_OK);
            assert_int_equal(ac_plan_run(&plan, input.data, output.data, NULL, NULL), AC_OK);
            assert_true(oracle_accepts_mean(&input, &desc, &output));
        }
        tensor_free(&output);
        tensor_free(&input);
    }
}

static void the_f32_bound_holds_when_each_addition_loses_the_most(void **state)
{
    (void)state;
    assert_worst_case_within_bound(SHAPE(30000), AXES(0));
    assert_worst_case_within_bound(SHAPE(64, 4, 64), AXES(0, 2));
    assert_worst_case_within_bound(SHAPE(500, 4, 3), AXES(0, 2));
    assert_worst_case_within_bound(SHAPE(250, 100), AXES(0));
    assert_worst_case_within_bound(SHAPE(10000, 3), AXES(0));
    assert_worst_case_within_bound(SHAPE(2048, 2, 30), AXES(0, 2));
    assert_worst_case_within_bound(SHAPE(128, 50), AXES(0));
    assert_worst_case_within_bound(SHAPE(2000, 9, 2, 2), AXES(0, 2));
}

/* Each 16-bit value widens exactly, and the floats around each midpoint round to the right side. */
static void assert_conversions(ac_type type, uint16_t infinity)
{
    const bool f16 = type == AC_TYPE_F16;
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        const uint16_t half = (uint16_t)bits;
        const float value = f16 ? ac_f16_to_f32(half) : ac_bf16_to_f32(half);
        const uint16_t back = f16 ? ac_f32_to_f16(value) : ac_f32_to_bf16(value);
        if ((half & 0x7fff) > infinity) {
            assert_true(isnan(value) && (back & 0x7fff) > infinity);
            continue;
        }
        assert_true((double)value == element_load(type, &half) && back == half);
        if ((half & 0x7fff) + 1 >= infinity)
            continue;
        const uint16_t next = (uint16_t)(half + 1);
        const uint32_t middle =
            ac_bits_of((float)(((double)value + element_load(type, &next)) / 2));
        for (uint32_t near = middle - 1; near <= middle + 1; near++) {
            const float between = ac_float_of(near);
            const bool up = near > middle || (near == middle && half % 2 == 1);
            assert_true((f16 ? ac_f32_to_f16(between) : ac_f32_to_bf16(between)) == half + up);
        }
    }
}

static void sixteen_bit_floats_convert_exactly_and_round_to_even(void **state)
{
    (void)state;
    assert_conversions(AC_TYPE_F16, 0x7c00);
    assert_conversions(AC_TYPE_BF16, 0x7f80);
    assert_int_equal(ac_f32_to_f16(65519.0F), 0x7bff);
    assert_int_equal(ac_f32_to_f16(65520.0F), 0x7c00);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_rgb_mirror_is_a_reversal_of_three_byte_elements),
        cmocka_unit_test(nchw_to_nhwc_is_a_batch_of_transposes),
        cmocka_unit_test(a_dense_copy_is_one_element_until_it_is_long),
        cmocka_unit_test(axes_that_run_backwards_on_both_sides_are_turned_and_merged),
        cmocka_unit_test(axes_that_are_contiguous_on_one_side_only_stay_apart),
        cmocka_unit_test(a_mean_follows_its_input_and_merges_axes_of_one_kind),
        cmocka_unit_test(pieces_cover_each_step_of_a_window_once),
        cmocka_unit_test(the_lines_that_a_sweep_leaves_unfinished_fit_in_the_cache),
        cmocka_unit_test(a_transpose_sweeps_the_way_in_which_its_lines_do_not_collide),
        cmocka_unit_test(the_f32_bound_holds_when_each_addition_loses_the_most),
        cmocka_unit_test(sixteen_bit_floats_convert_exactly_and_round_to_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
