#include "cpu/kernels/reduce/methods/finish_args.h"

#include "core/checks.h"
#include "core/error.h"
#include "core/reduction.h"
#include "cpu/portable/float16.h"

#define MAX_F32_COUNT    4096
#define MAX_WIDE_COUNT   (INT64_C(1) << 32)
#define MAX_NARROW_COUNT (INT64_C(1) << 46) /* Of integers of 8 or 16 bits. */

/* An f32 factor that rounds every 8-bit mean of up to MAX_F32_COUNT elements exactly.
 *
 * Take the mean 15 / 6 = 2.5, which must round to 3. The nearest f32 to 1/6 might give 2.4999999,
 * so the factor is one or two places above that, and gives 2.5000004. No other mean crosses a tie:
 *
 * - The factor is too large by under 2^-21 of itself, which moves a mean below 256 by under 2^-13.
 * - A mean that is no tie is at least 1 / (2 x count) from one, and that is 2^-13 or more.
 *
 * Unequal scales are allowed 2^-10. The factor's last bit is set, so no product within an 8-bit
 * range is itself a tie, and every way of rounding to nearest agrees. */
static float tie_breaking_factor(double factor)
{
    const double saturating = 1024; /* From here on, all but a sum of 0 saturates 8 bits. */
    return ac_float_of((ac_bits_of((float)(factor < saturating ? factor : saturating)) + 1) | 1);
}

ac_status ac_plan_finish(const ac_tensor_info *input, const ac_tensor_info *output,
                         const ac_reduce_desc *desc, int64_t count, ac_finish_args *args,
                         ac_error *error)
{
    const int64_t limit = ac_width_of(input->type) > 2 ? MAX_WIDE_COUNT : MAX_NARROW_COUNT;
    if (!ac_is_float(input->type) && count > limit)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "a %s of %lld %s elements is unsupported: the most is %lld",
                       ac_reduction_name(desc->reduction), (long long)count,
                       ac_type_name(input->type), (long long)limit);

    const ac_quantization from = ac_effective_quantization(input);
    const ac_quantization to = ac_effective_quantization(output);
    const bool squares = ac_sums_squares(desc->reduction);
    const double scale = (double)from.scale * (squares ? (double)from.scale : 1);
    const int64_t divisor = ac_divides(desc->reduction) && count > 1 ? count - desc->unbiased : 1;
    *args = (ac_finish_args){(uint8_t)input->type, (uint8_t)output->type,
                             .order.type = (uint8_t)input->type,
                             .sum = {
                                 .divisor = divisor,
                                 .bias = squares ? 0 : count * from.zero_point,
                                 .factor = scale / (double)to.scale / (double)divisor,
                                 .zero_point = to.zero_point,
                             }};
    ac_sum_finish *sum = &args->sum;
    if (ac_is_float(output->type)) {
        sum->factor_high = ac_float_of(ac_bits_of((float)sum->factor) - 1);
        sum->factor_low = (float)(sum->factor - (double)sum->factor_high);
    } else if (ac_width_of(output->type) == 1 && divisor <= MAX_F32_COUNT) {
        const double largest = (double)count * UINT8_MAX * (squares ? UINT8_MAX : 1);
        sum->factor = sum->factor_high = tie_breaking_factor(sum->factor);
        sum->fits_f32 = largest < 0x1p22 && sum->factor * largest < INT16_MAX - UINT8_MAX;
    } else if (scale == (double)to.scale) {
        /* The same in f64: this moves a quotient by under 2^-49 of itself, which is less than
         * 1 / (2 x divisor) for any sum below 2^48. */
        sum->factor *= 1 + 0x1p-50;
        sum->divides = true;
    }
    return AC_OK;
}
