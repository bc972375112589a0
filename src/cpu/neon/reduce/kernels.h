/* The NEON sum and finish kernels. Each type has its own instance of one body. */
#ifndef AC_CPU_NEON_REDUCE_KERNELS_H
#define AC_CPU_NEON_REDUCE_KERNELS_H

#include "cpu/reduce_kernels.h"

#define AC_DECLARE_NEON_KERNELS(suffix, type)                                                      \
    ac_reduce_kernel ac_neon_sum_columns_##suffix, ac_neon_sum_narrow_columns_##suffix,            \
        ac_neon_sum_channels_##suffix, ac_neon_sum_short_rows_##suffix,                            \
        ac_neon_sum_long_rows_##suffix;                                                            \
    ac_finish_kernel ac_neon_finish_##suffix;

AC_FOR_EACH_MEAN_TYPE(AC_DECLARE_NEON_KERNELS)

ac_checked_finish_kernel ac_neon_checked_finish_f32, ac_neon_checked_finish_f64;

#endif
