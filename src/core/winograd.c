#include <arm_compute/winograd.h>

#include "core/arithmetic.h"
#include "core/error.h"
#include "core/padding.h"

static ac_status check_size(const ac_size_2d *size, ptrdiff_t least, const char *name,
                            ac_error *error)
{
    if (!size)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s is NULL", name);
    if (size->height < least || size->width < least)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "%s has height %td and width %td, but each must be at least %td", name,
                       size->height, size->width, least);
    return AC_OK;
}

static ptrdiff_t count_tiles(ptrdiff_t input, ptrdiff_t padded, ptrdiff_t kernel, ptrdiff_t tile)
{
    const ptrdiff_t outputs = padded - (kernel - 1);
    if (input == 0 || outputs <= 0)
        return 0;
    const ptrdiff_t tiles = ac_divide_up(outputs, tile);
    return kernel == 1 ? ac_min(input, tiles) : tiles;
}

ac_status ac_winograd_tiles(const ac_size_2d *input, const ac_size_2d *kernel,
                            const ac_size_2d *tile, const ac_border *padding, ac_size_2d *tiles,
                            ac_error *error)
{
    AC_REQUIRE(tiles, error);
    AC_TRY(check_size(input, 0, "input", error));
    AC_TRY(check_size(kernel, 1, "kernel", error));
    AC_TRY(check_size(tile, 1, "tile", error));
    ac_shape padded = {2, {input->height, input->width}};
    if (padding)
        AC_TRY(ac_pad_shape(&padded, padding, error));
    *tiles = (ac_size_2d){
        .height = count_tiles(input->height, padded.extents[0], kernel->height, tile->height),
        .width = count_tiles(input->width, padded.extents[1], kernel->width, tile->width),
    };
    return AC_OK;
}
