/* A gather of small items into a contiguous row, as through a colour table. */
#ifndef AC_CPU_KERNELS_PLACE_PICK_H
#define AC_CPU_KERNELS_PLACE_PICK_H

#include "cpu/kernels/place/indices.h"

/* Whether ac_pick() takes these indices, if each slice is one item of `width` bytes. */
bool ac_can_pick(const ac_indices *indices, ptrdiff_t width);

/* Copies the items at the first of `count` checked indices along the innermost axis, and returns
 * how many. It leaves 1 to 8, and may have written over the first of those. */
ptrdiff_t ac_pick(const ac_indices *indices, const uint8_t *data, ptrdiff_t count,
                  const uint8_t *src, uint8_t *dst);

#endif
