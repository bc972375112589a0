/* The harness that runs a micro-kernel against its portable twin, between guard pages. */
#ifndef AC_TESTS_CPU_HARNESS_H
#define AC_TESTS_CPU_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HARNESS_BYTES = 512 << 10 }; /* The most that an input or an output may span. */

/* Runs the kernel under test, or its twin, on the lowest bytes of an input and an output. */
typedef void kernel_call(const void *context, bool twin, const uint8_t *input, uint8_t *output);

typedef struct kernel_trial {
    kernel_call *call;
    const void *context;
    const uint8_t *input;  /* Its whole span, gaps included. */
    const uint8_t *output; /* What the output's span holds beforehand; NULL for canaries. */
    size_t input_bytes, output_bytes;
    size_t input_alignment, output_alignment;
} kernel_trial;

/* Whether the kernel leaves the output's span, gaps included, as the twin does, and the bytes
 * around it alone. It runs with both buffers touching the guard page below, at each aligned
 * distance from it within a vector, and touching the guard page above. */
bool matches_twin(const kernel_trial *trial);

/* HARNESS_BYTES of random bits, the same each time. */
const uint8_t *harness_noise(void);

void copy_kernels_match_their_twin_on_any_strides(void **state);
void long_runs_match_their_twin(void **state);
void repeats_match_their_twin(void **state);
void moves_of_random_boxes_match_naive_loops_and_use_every_kernel(void **state);
void combining_adds_up_each_lane_and_those_after_it(void **state);
void shuffles_match_their_twin(void **state);
void transposes_match_their_twin(void **state);
void large_transposes_match_their_twin(void **state);
void deinterleaves_and_interleaves_match_their_twin(void **state);
void upsamples_of_every_width_and_factor_match_naive_loops(void **state);
void mixes_of_every_pattern_and_length_match_naive_loops(void **state);
void mixes_of_planes_of_every_width_and_length_match_naive_loops(void **state);
void takes_of_every_width_match_naive_loops(void **state);
void picks_of_every_width_match_naive_loops(void **state);
void tables_of_every_size_match_their_twin(void **state);
void arithmetic_kernels_match_their_twin(void **state);
void conversions_match_their_twin(void **state);
void sums_match_their_twin(void **state);
void squares_and_moments_match_their_twin(void **state);
void extremes_and_ranks_match_their_twin(void **state);
void lanes_of_8_bits_can_count_the_steps_of_the_deepest_block_of_ranks(void **state);
void the_deepest_blocks_of_the_largest_values_do_not_overflow(void **state);
void reduce_plans_keep_to_their_kernels_and_their_scratch(void **state);
void the_longest_reduction_is_cut_as_any_other(void **state);
void every_set_of_stages_gives_the_oracles_results(void **state);
void checked_finishes_see_each_sum_that_is_not_finite_and_no_other(void **state);
void finishes_give_the_exact_means(void **state);

#endif
