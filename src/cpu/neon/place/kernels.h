/* The NEON kernels of concat and gather. */
#ifndef AC_CPU_NEON_PLACE_KERNELS_H
#define AC_CPU_NEON_PLACE_KERNELS_H

#include "cpu/place_kernels.h"

ac_mix_kernel ac_neon_mix;
ac_table_kernel ac_neon_table;

#endif
