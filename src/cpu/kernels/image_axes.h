/* What the resize engine and the canvas share. Both list an image's axes in one order: the columns,
 * any axes of the batch, the channels and the rows. */
#ifndef AC_CPU_KERNELS_IMAGE_AXES_H
#define AC_CPU_KERNELS_IMAGE_AXES_H

#include "cpu/kernels/space.h"

static inline int ac_channels_axis(int rank)
{
    return rank - 2;
}

static inline int ac_rows_axis(int rank)
{
    return rank - 1;
}

enum { AC_IMAGE_TILE_RANK = 3 };

/* The space in which a tile is loaded or stored: its rows, its columns and its channels, without
 * those of extent 1. */
static inline ac_space ac_image_tile_space(const ac_axis axes[AC_IMAGE_TILE_RANK], ac_pair width)
{
    ac_space space = {.width = width};
    for (int a = 0; a < AC_IMAGE_TILE_RANK; a++)
        if (axes[a].extent > 1)
            space.axes[space.rank++] = axes[a];
    return space;
}

#endif
