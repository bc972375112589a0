#include "cpu/neon/reduce/kernels.h"

#if AC_HAVE_NEON

#define SUMS(suffix)                                                                               \
    {                                                                                              \
        [AC_SUM_COLUMNS] = ac_neon_sum_columns_##suffix,                                           \
        [AC_SUM_CHANNELS] = ac_neon_sum_channels_##suffix,                                         \
        [AC_SUM_SHORT_ROWS] = ac_neon_sum_short_rows_##suffix,                                     \
        [AC_SUM_LONG_ROWS] = ac_neon_sum_long_rows_##suffix,                                       \
    }

const ac_reduce_kernels ac_reduce_neon = {
    AC_COLUMN_DEPTH,
    {
        [AC_TYPE_I8] = {SUMS(i8), ac_neon_finish_i8},
        [AC_TYPE_U8] = {SUMS(u8), ac_neon_finish_u8},
        [AC_TYPE_I16] = {SUMS(i16), NULL},
        [AC_TYPE_I32] = {SUMS(i32), NULL},
        [AC_TYPE_F16] = {SUMS(f16), ac_neon_finish_f16},
        [AC_TYPE_BF16] = {SUMS(bf16), ac_neon_finish_bf16},
        [AC_TYPE_F32] = {SUMS(f32), ac_neon_finish_f32},
        [AC_TYPE_F64] = {SUMS(f64), NULL},
    },
};

#endif
