/* The indices of a gather: checking them, and turning them into offsets. */
#ifndef AC_CPU_KERNELS_PLACE_INDICES_H
#define AC_CPU_KERNELS_PLACE_INDICES_H

#include "core/type_traits.h"
#include "cpu/kernels/space.h"

#include <string.h>

enum { AC_BLOCK_INDICES = 256 }; /* The indices whose offsets fill 2 KiB of stack. */

typedef struct ac_indices {
    ac_type type; /* Any integer type. */
    ac_shape shape;
    /* From the indices to their slices of the output, in row-major order. Its rank is not 0. */
    ac_space space;
    ptrdiff_t extent, stride; /* Of the input's axis that they are for. */
} ac_indices;

/* Expands `CALL(width)` with the width of an index as a constant. */
#define AC_WITH_WIDTH_OF(indices, CALL)                                                            \
    ((indices)->space.width.src == 4   ? CALL(4)                                                   \
     : (indices)->space.width.src == 8 ? CALL(8)                                                   \
     : (indices)->space.width.src == 1 ? CALL(1)                                                   \
                                       : CALL(2))

/* Loads an index of any type as if it were signed. */
AC_INLINE int64_t ac_load_index(const uint8_t *at, ptrdiff_t width)
{
    union {
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;
    } index;
    memcpy(&index, at, (size_t)width);
    return width == 1 ? index.i8 : width == 2 ? index.i16 : width == 4 ? index.i32 : index.i64;
}

/* Every index lies in -extent to extent - 1. Otherwise the error names the first that does not. */
ac_status ac_check_indices(const ac_indices *indices, const uint8_t *data, ac_error *error);

/* Gives the input's byte offsets for `count` checked indices along the innermost axis. */
void ac_offsets_of(const ac_indices *indices, const uint8_t *data, ptrdiff_t count,
                   ptrdiff_t *offsets);

#endif
