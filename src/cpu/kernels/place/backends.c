#include "cpu/place_kernels.h"

const ac_place_kernels *const ac_place_backends[AC_BACKENDS] = {
    [AC_BACKEND_PORTABLE] = &ac_place_portable,
#if AC_HAVE_NEON
    [AC_BACKEND_NEON] = &ac_place_neon,
#endif
};
