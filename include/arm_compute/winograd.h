/** @file
 *  The tiling of a Winograd convolution, for kernels of your own. */
#ifndef AC_WINOGRAD_H
#define AC_WINOGRAD_H

#include <arm_compute/tensor.h>

/** The extents of a plane, outermost first like all others. */
typedef struct ac_size_2d {
    ptrdiff_t height; /**< Rows. */
    ptrdiff_t width;  /**< Columns. */
} ac_size_2d;

/** Counts the tiles of a convolution with stride 1. Across, that is
 *  `ceil((input.width + left + right - (kernel.width - 1)) / tile.width)`, and likewise down. An
 *  empty input, or a padded one that is smaller than the kernel, has none.
 *
 *  On an axis where the kernel is 1, there are at most as many tiles as the input has elements.
 * That keeps a 1-D convolution to one row of tiles, whatever pads its other axis.
 *
 *  @param input   The input plane, without its padding.
 *  @param kernel  The filter: at least 1 by 1.
 *  @param tile    The outputs that one tile yields: at least 1 by 1.
 *  @param padding The convolution's padding; NULL for none.
 *  @param tiles   Receives the number of tiles down and across.
 *  @param error   Receives the reason for a failure; may be NULL. */
AC_API ac_status ac_winograd_tiles(const ac_size_2d *input, const ac_size_2d *kernel,
                                   const ac_size_2d *tile, const ac_border *padding,
                                   ac_size_2d *tiles, ac_error *error);

#endif
