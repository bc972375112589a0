#include "cpu/kernels/reduce/finish_args.h"

#include "core/checks.h"
#include "core/error.h"
#include "cpu/portable/float16.h"

#define MAX_F32_COUNT       4096
#define MAX_I32_COUNT       (INT64_C(1) << 32)
#define MAX_QUANTIZED_COUNT (INT64_C(1) << 46)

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
    const double saturating = 1024;
    return ac_float_of((ac_bits_of((float)(factor < saturating ? factor : saturating)) + 1) | 1);
}

ac_status ac_plan_finish(const ac_tensor_info *input, const ac_tensor_info *output, int64_t count,
                         ac_finish_args *args, ac_error *error)
{
    const ac_type type = input->type;
    const int64_t limit = type == AC_TYPE_I32 ? MAX_I32_COUNT : MAX_QUANTIZED_COUNT;
    if (!ac_is_float(type) && count > limit)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "a mean of %lld %s elements is unsupported: the most is %lld",
                       (long long)count, ac_type_name(type), (long long)limit);

    const ac_quantization from = ac_effective_quantization(input);
    const ac_quantization to = ac_effective_quantization(output);
    *args = (ac_finish_args){
        .count = count,
        .bias = count * from.zero_point,
        .factor = (double)from.scale / (double)to.scale / (double)count,
        .zero_point = to.zero_point,
    };
    if (ac_is_float(type)) {
        args->factor_high = ac_float_of(ac_bits_of((float)args->factor) - 1);
        args->factor_low = (float)(args->factor - (double)args->factor_high);
    } else if (ac_width_of(type) == 1 && count <= MAX_F32_COUNT) {
        args->factor = args->factor_high = tie_breaking_factor(args->factor);
        args->fits_f32 = args->factor * (double)count * UINT8_MAX < INT16_MAX - UINT8_MAX;
    } else if (from.scale == to.scale) {
        /* The same in f64: this moves a mean below 2^31 by under 2^-18, which is less than 1 / (2 x
         * count) up to a count of 2^17; and one below 2^16 likewise up to 2^32. */
        args->factor *= 1 + 0x1p-50;
        args->divides = true;
    }
    return AC_OK;
}
