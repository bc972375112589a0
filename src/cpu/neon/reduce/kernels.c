#include "cpu/neon/reduce/kernels.h"

#if AC_HAVE_NEON

#define TABLE_ROW(suffix, type)                                                                    \
    [type] = {{[AC_BY_COLUMNS] = ac_neon_sum_columns_##suffix,                                     \
               [AC_BY_NARROW_COLUMNS] = ac_neon_sum_narrow_columns_##suffix,                       \
               [AC_BY_CHANNELS] = ac_neon_sum_channels_##suffix,                                   \
               [AC_BY_SHORT_ROWS] = ac_neon_sum_short_rows_##suffix,                               \
               [AC_BY_LONG_ROWS] = ac_neon_sum_long_rows_##suffix},                                \
              ac_neon_finish_##suffix,                                                             \
              (type) == AC_TYPE_F32   ? ac_neon_checked_finish_f32                                 \
              : (type) == AC_TYPE_F64 ? ac_neon_checked_finish_f64                                 \
                                      : NULL},

const ac_reduce_kernels ac_neon_sums = {AC_COLUMN_DEPTH, {AC_FOR_EACH_MEAN_TYPE(TABLE_ROW)}};

#endif
