/* The constants that a kernel takes, from the terms of a conversion. */
#ifndef AC_CPU_KERNELS_CONVERT_CONSTANTS_H
#define AC_CPU_KERNELS_CONVERT_CONSTANTS_H

#include "cpu/kernels/convert/choose.h"

ac_affine ac_affine_of(const ac_folded_terms *folded, const ac_convert_args *args);

/* Gives the constants of `count` channels, which are `step` apart. `tables` has a pointer for each
 * term that is one. */
void ac_get_constants(const ac_convert_choice *choice, const void *const *tables, ptrdiff_t first,
                      ptrdiff_t step, ptrdiff_t count, ac_constants *constants);

#endif
