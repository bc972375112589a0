/* The indices of a gather: checking them, and turning them into offsets. */
#ifndef AC_CPU_KERNELS_PLACE_INDICES_H
#define AC_CPU_KERNELS_PLACE_INDICES_H

#include "cpu/kernels/space.h"

enum { AC_BLOCK_INDICES = 256 }; /* Are made into offsets at once, in 2 KiB of stack. */

typedef struct ac_indices {
    ac_shape shape;
    /* From the indices to their slices of the output, in row-major order. Its rank is not 0. */
    ac_space space;
    ptrdiff_t extent, stride; /* Of the input's axis that they are for. */
} ac_indices;

/* Every index lies in -extent to extent - 1. Otherwise the error names the first that does not. */
ac_status ac_check_indices(const ac_indices *indices, const uint8_t *data, ac_error *error);

/* Gives the input's byte offsets for `count` checked indices along the innermost axis. */
void ac_offsets_of(const ac_indices *indices, const uint8_t *data, ptrdiff_t count,
                   ptrdiff_t *offsets);

#endif
