#include "cpu/neon/copy/kernels.h"

#if AC_HAVE_NEON

const ac_copy_kernels ac_copy_neon = {
    {
        [AC_COPY_UPSAMPLE] = ac_neon_upsample,
        [AC_COPY_REPEAT] = ac_neon_repeat,
        [AC_COPY_SHUFFLE] = ac_neon_shuffle,
        [AC_COPY_DEINTERLEAVE] = ac_neon_deinterleave,
        [AC_COPY_INTERLEAVE] = ac_neon_interleave,
        [AC_COPY_LARGE_TRANSPOSE] = ac_neon_large_transpose,
        [AC_COPY_TRANSPOSE] = ac_neon_transpose,
        [AC_COPY_NESTED_TRANSPOSE] = ac_neon_nested_transpose,
        [AC_COPY_SHORT_RUNS] = ac_neon_short_runs,
        [AC_COPY_LOOKUP] = ac_neon_lookup,
    },
};

#endif
