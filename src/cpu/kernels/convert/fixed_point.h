/* Finding a fixed-point line that gives exactly the 256 results of a conversion of bytes. */
#ifndef AC_CPU_KERNELS_CONVERT_FIXED_POINT_H
#define AC_CPU_KERNELS_CONVERT_FIXED_POINT_H

#include "cpu/convert_kernels.h"

/* The most that leave room in 16 bits for the lines of all these channels; 0 if none does. */
uint8_t ac_choose_fraction_bits(ac_type from, const ac_constants *affine, int channels);

/* `reference` is a kernel of the affine pattern for `args`, and `candidate` one of fixed point.
 * False if no line was found, which is rare. */
bool ac_fit_fixed_point(const ac_convert_args *args, ac_convert_kernel *reference,
                        ac_convert_kernel *candidate, const ac_affine *affine,
                        ac_fixed_point *found);

#endif
