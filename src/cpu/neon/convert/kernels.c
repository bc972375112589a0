#include "cpu/neon/convert/kernels.h"

#if AC_HAVE_NEON

ac_convert_kernel *ac_convert_neon(ac_convert_pattern pattern, const ac_convert_args *args)
{
    if (pattern == AC_CONVERT_INTEGERS)
        return ac_neon_integers_kernel(args);
    if (pattern == AC_CONVERT_FIXED_POINT)
        return ac_neon_fixed_point_kernel(args);
    /* The conversion to i32 saturates before a zero point could be added. */
    if (!args->single || (args->to == AC_TYPE_I32 && args->adds_zero_point))
        return NULL;
    ac_convert_kernel *quantize = args->toward_zero ? NULL : ac_neon_quantize_kernel(args);
    return quantize ? quantize : ac_neon_affine_kernel(args);
}

#endif
