#include "cpu/neon/copy.h"

#if AC_HAVE_NEON

const ac_copy_backend ac_copy_neon = {
    "neon",
    {
        [AC_COPY_SHORT_RUNS] = ac_neon_short_runs,
        [AC_COPY_SHUFFLE] = ac_neon_shuffle,
        [AC_COPY_TRANSPOSE] = ac_neon_transpose,
        [AC_COPY_TO_PLANES] = ac_neon_to_planes,
        [AC_COPY_FROM_PLANES] = ac_neon_from_planes,
    },
};

#endif
