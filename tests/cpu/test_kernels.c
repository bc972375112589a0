#include "cpu/harness.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void copy_four_bytes(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    for (int i = 0; i < 4; i++)
        output[2 * i] = input[i];
    if (!twin && context)
        output[*(const int *)context] ^= 1;
}

static void the_harness_notices_a_wrong_element_and_a_write_into_a_gap(void **state)
{
    (void)state;
    const uint8_t input[4] = {1, 2, 3, 4};
    const int element = 2;
    const int gap = 3;
    kernel_trial trial = {copy_four_bytes, NULL, input, NULL, 4, 7, 1, 1};
    assert_true(matches_twin(&trial));
    trial.context = &element;
    assert_false(matches_twin(&trial));
    trial.context = &gap;
    assert_false(matches_twin(&trial));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_harness_notices_a_wrong_element_and_a_write_into_a_gap),
        cmocka_unit_test(copy_kernels_match_their_twin_on_any_strides),
        cmocka_unit_test(long_runs_match_their_twin),
        cmocka_unit_test(repeats_match_their_twin),
        cmocka_unit_test(shuffles_match_their_twin),
        cmocka_unit_test(transposes_match_their_twin),
        cmocka_unit_test(large_transposes_match_their_twin),
        cmocka_unit_test(deinterleaves_and_interleaves_match_their_twin),
        cmocka_unit_test(moves_of_random_boxes_match_naive_loops_and_use_every_kernel),
        cmocka_unit_test(upsamples_of_every_width_and_factor_match_naive_loops),
        cmocka_unit_test(mixes_of_every_pattern_and_length_match_naive_loops),
        cmocka_unit_test(mixes_of_planes_of_every_width_and_length_match_naive_loops),
        cmocka_unit_test(takes_of_every_width_match_naive_loops),
        cmocka_unit_test(picks_of_every_width_match_naive_loops),
        cmocka_unit_test(tables_of_every_size_match_their_twin),
        cmocka_unit_test(arithmetic_kernels_match_their_twin),
        cmocka_unit_test(conversions_match_their_twin),
        cmocka_unit_test(sums_match_their_twin),
        cmocka_unit_test(squares_and_moments_match_their_twin),
        cmocka_unit_test(extremes_and_ranks_match_their_twin),
        cmocka_unit_test(lanes_of_8_bits_can_count_the_steps_of_the_deepest_block_of_ranks),
        cmocka_unit_test(the_deepest_blocks_of_the_largest_values_do_not_overflow),
        cmocka_unit_test(combining_adds_up_each_lane_and_those_after_it),
        cmocka_unit_test(checked_finishes_see_each_sum_that_is_not_finite_and_no_other),
        cmocka_unit_test(finishes_give_the_exact_means),
        cmocka_unit_test(reduce_plans_keep_to_their_kernels_and_their_scratch),
        cmocka_unit_test(the_longest_reduction_is_cut_as_any_other),
        cmocka_unit_test(every_set_of_stages_gives_the_oracles_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
