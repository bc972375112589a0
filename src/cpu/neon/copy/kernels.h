/* The NEON copy kernels, one for each pattern of copy_kernels.h that vectors can serve. */
#ifndef AC_CPU_NEON_COPY_KERNELS_H
#define AC_CPU_NEON_COPY_KERNELS_H

#include "cpu/copy_kernels.h"

ac_copy_kernel ac_neon_upsample;
ac_copy_kernel ac_neon_repeat;
ac_copy_kernel ac_neon_shuffle;
ac_copy_kernel ac_neon_deinterleave;
ac_copy_kernel ac_neon_interleave;
ac_copy_kernel ac_neon_large_transpose;
ac_copy_kernel ac_neon_transpose;
ac_copy_kernel ac_neon_nested_transpose;
ac_copy_kernel ac_neon_short_runs;
ac_copy_kernel ac_neon_lookup;

#endif
