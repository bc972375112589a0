#include "cpu/kernels/reduce/finish_args.h"

#include "core/checks.h"
#include "core/error.h"
#include "cpu/portable/float16.h"

/* The longest 8-bit mean that an f32 factor rounds exactly. The factor is too large by under 2^-21
 * of itself, which moves a result below 256 by under 2^-13: less than the 1 / (2 count) that parts
 * a tie from any other mean, and within the 2^-10 that unequal scales are allowed. */
#define MAX_F32_COUNT       4096
#define MAX_I32_COUNT       (INT64_C(1) << 32)
#define MAX_QUANTIZED_COUNT (INT64_C(1) << 46)

/* Just above `factor`, so that ties round away from zero. Its last bit is set, so that no product
 * within an 8-bit range is itself a tie, and every way of rounding to nearest agrees. */
static float tie_breaking_factor(double factor)
{
    const double saturating = 1024;
    return ac_float_of((ac_bits_of((float)(factor < saturating ? factor : saturating)) + 1) | 1);
}

ac_status ac_plan_finish(const ac_tensor_info *input, const ac_tensor_info *output, int64_t count,
                         ac_finish_args *finish_args, ac_error *error)
{
    const ac_type type = input->type;
    const int64_t limit = type == AC_TYPE_I32 ? MAX_I32_COUNT : MAX_QUANTIZED_COUNT;
    if (!ac_is_float(type) && count > limit)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "a mean of %lld %s elements is unsupported: the most is %lld",
                       (long long)count, ac_type_name(type), (long long)limit);

    const ac_quantization from = ac_effective_quantization(input);
    const ac_quantization to = ac_effective_quantization(output);
    *finish_args = (ac_finish_args){
        .count = count,
        .bias = count * from.zero_point,
        .factor = (double)from.scale / (double)to.scale / (double)count,
        .zero_point = to.zero_point,
    };
    if (ac_is_float(type)) {
        finish_args->factor_high = ac_float_of(ac_bits_of((float)finish_args->factor) - 1);
        finish_args->factor_low = (float)(finish_args->factor - (double)finish_args->factor_high);
    } else if (ac_width_of(type) == 1 && count <= MAX_F32_COUNT) {
        finish_args->requantization = AC_REQUANTIZE_F32;
        finish_args->factor_high = tie_breaking_factor(finish_args->factor);
    } else {
        finish_args->requantization =
            from.scale == to.scale ? AC_REQUANTIZE_DIVIDE : AC_REQUANTIZE_F64;
    }
    return AC_OK;
}
