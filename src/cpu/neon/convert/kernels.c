#include "cpu/neon/convert/kernels.h"

#if AC_HAVE_NEON

ac_convert_kernel *ac_convert_neon(ac_convert_pattern pattern, const ac_convert_args *args)
{
    if (pattern == AC_CONVERT_INTEGERS)
        return ac_neon_integers_kernel(args);
    if (pattern != AC_CONVERT_AFFINE)
        return ac_neon_bytes_kernel(pattern, args);
    if (!args->single)
        return ac_neon_wide_kernel(args);
    ac_convert_kernel *quantize = args->toward_zero ? NULL : ac_neon_quantize_kernel(args);
    return quantize ? quantize : ac_neon_affine_kernel(args);
}

#endif
