/* The dot product backend: 8-bit rows, summed as products with a vector of ones. It is beyond
 * Armv8.0, and is reached only if the CPU has the feature. */
#define AC_USES_DOTPROD
#include "cpu/neon/extension.h"

#include "cpu/reduce_kernels.h"

#if AC_HAVE_DOTPROD

#define AC_ROWS_BY_DOT_PRODUCT
#include "cpu/neon/reduce/sum_rows.h"

AC_DEFINE_ROW_KERNELS(static, sum_, i8, AC_TYPE_I8)
AC_DEFINE_ROW_KERNELS(static, sum_, u8, AC_TYPE_U8)

const ac_reduce_kernels ac_dotprod_sums = {
    AC_COLUMN_DEPTH,
    {
        [AC_TYPE_I8].by[AC_BY_SHORT_ROWS] = sum_short_rows_i8,
        [AC_TYPE_I8].by[AC_BY_LONG_ROWS] = sum_long_rows_i8,
        [AC_TYPE_U8].by[AC_BY_SHORT_ROWS] = sum_short_rows_u8,
        [AC_TYPE_U8].by[AC_BY_LONG_ROWS] = sum_long_rows_u8,
    },
};

#elif AC_HAVE_NEON

const ac_reduce_kernels ac_dotprod_sums = {0};

#endif
