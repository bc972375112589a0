#include "cpu/neon/place/kernels.h"

#if AC_HAVE_NEON

const ac_place_kernels ac_place_neon = {.mix = ac_neon_mix, .table = ac_neon_table};

#endif
