/* Planning the table look-up that serves every short repeating pattern: small steps of either sign,
 * reordered or dropped channels, mirrored pixels. */
#ifndef AC_CPU_KERNELS_COPY_SHUFFLE_H
#define AC_CPU_KERNELS_COPY_SHUFFLE_H

#include "cpu/copy_kernels.h"
#include "cpu/kernels/space.h"

/* Fills all but the indices of `shuffle`, if it can copy these rows and is faster than moving their
 * elements. */
bool ac_plan_shuffle(const ac_axis *rows, const ac_axis *columns, ptrdiff_t width,
                     ac_shuffle *shuffle);

/* Fills the indices too. */
void ac_fill_shuffle(const ac_axis *rows, const ac_axis *columns, ptrdiff_t width,
                     ac_shuffle *shuffle);

#endif
