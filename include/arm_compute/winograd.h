/** @file
 *  The tiling of a Winograd convolution, for kernels of your own. */
#ifndef AC_WINOGRAD_H
#define AC_WINOGRAD_H

#include <arm_compute/window.h>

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
 *  That keeps a 1-D convolution to one row of tiles, whatever pads its other axis.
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

/** All that a Winograd convolution needs to know of its tiles. Each *patch* of the padded input
 *  gives one *tile* of the output. */
typedef struct ac_winograd_tiling {
    ac_size_2d tiles;  /**< Their number down and across. */
    ac_size_2d patch;  /**< A tile, and all but one row and column of the kernel. */
    ac_size_2d output; /**< The output plane. Its last tiles may be partial. */
    /** The convolution's own, and what the last patches need beyond it at the bottom and right. */
    ac_border padding;
    ac_shape padded; /**< The input with that padding. */
    /** Over the padded input: a step for the corner of each patch of each image, at channel 0. */
    ac_window input_window;
    /** The same over the output, where ac_loop_extent() gives the rows and columns of a tile. A
     *  piece of either window serves the iterators of both tensors. */
    ac_window output_window;
} ac_winograd_tiling;

/** Tiles a convolution with stride 1, of an `input` of rank 4 whose `layout` is NCHW or NHWC. The
 *  other arguments are those of ac_winograd_tiles(), and the kernel must fit the padded input. */
AC_API ac_status ac_winograd_tile_convolution(const ac_shape *input, ac_layout layout,
                                              const ac_size_2d *kernel, const ac_size_2d *tile,
                                              const ac_border *padding, ac_winograd_tiling *tiling,
                                              ac_error *error);

#endif
