/* Converting a block, which is rows of contiguous elements, with a kernel that takes whole steps.
 */
#ifndef AC_CPU_KERNELS_CONVERT_BLOCK_H
#define AC_CPU_KERNELS_CONVERT_BLOCK_H

#include "cpu/kernels/convert/choose.h"

typedef struct ac_convert_block {
    ptrdiff_t rows, columns;
    ac_pair row; /* Strides. */
    const ac_constants *constants;
    /* As in ac_sweeps: the constants are the same for all, or one for each row, or for each column.
     * Those of columns repeat after `period`, and are there up to a whole step beyond it. */
    ptrdiff_t spacing;
    ptrdiff_t period;
} ac_convert_block;

/* `src` may be `dst`. */
void ac_convert_rows(const ac_convert_choice *choice, const ac_convert_block *block,
                     const uint8_t *src, uint8_t *dst);

#endif
