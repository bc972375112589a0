/* Sums and means, of the elements or of their squares, to any type. They have the mean's partials
 * and totals, with other kernels or another finish. */
#include "core/error.h"
#include "core/reduction.h"
#include "cpu/kernels/reduce/methods/methods.h"

ac_reduce_family ac_squares_backends = {&ac_portable_squares, AC_IF_NEON(ac_neon_squares)};
ac_reduce_family ac_cast_backends = {&ac_portable_casts, AC_IF_NEON(ac_neon_casts)};

static void square_the_terms(const ac_tensor_info *input, ac_reduce_problem *problem)
{
    ac_reduce_method *method = &problem->method;
    method->family = ac_squares_backends;
    method->short_row_step = AC_VECTOR_BYTES / problem->width;
    method->long_row_step = AC_SQUARES_STEP;
    method->costs.least_strip = 4;
    if (problem->width == 1) {
        method->most_terms = INT32_MAX / (UINT8_MAX * UINT8_MAX);
        method->zero_point = (int16_t)input->quantization.zero_point;
        method->costs.add = 8;
    }
}

ac_status ac_sum_method(const ac_tensor_info *input, const ac_tensor_info *output,
                        const ac_reduce_desc *desc, ac_reduce_problem *problem, ac_error *error)
{
    ac_reduce_method *method = &problem->method;
    AC_TRY(ac_mean_method(input, output, desc, problem, error));
    if (ac_sums_squares(desc->reduction))
        square_the_terms(input, problem);

    const ac_type sum_type = ac_sum_type(input->type);
    const bool only_adds = !ac_divides(desc->reduction);
    /* The mean's finish suits an output of the input's type, except that it would not saturate a
     * sum of i32. A float sum that has the output's type is its own result. */
    if (ac_is_float(sum_type) && sum_type == output->type) {
        ac_choose_finish(ac_sum_backends, sum_type, problem);
        if (only_adds)
            method->finish = NULL;
    } else if (output->type != input->type || (input->type == AC_TYPE_I32 && only_adds)) {
        ac_choose_finish(ac_cast_backends, input->type, problem);
        method->finishes_apart = ac_width_of(output->type) > method->partial_bytes;
    }
    return AC_OK;
}
