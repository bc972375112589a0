#include "cpu/neon/reduce/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/reduce/sum_rows.h"

#define DEFINE_KERNELS(suffix, type) AC_DEFINE_ROW_KERNELS(extern, ac_neon_sum_, suffix, type)

AC_FOR_EACH_MEAN_TYPE(DEFINE_KERNELS)

#endif
