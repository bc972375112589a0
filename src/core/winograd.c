#include <arm_compute/winograd.h>

#include "core/arithmetic.h"
#include "core/checks.h"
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

/* One spatial axis of a tiling. */
typedef struct tiled_axis {
    ptrdiff_t outputs, tiles, patch, padded;
} tiled_axis;

/* False if the padded extent overflows. */
static bool tile_axis(ptrdiff_t padded, ptrdiff_t kernel, ptrdiff_t tile, tiled_axis *axis)
{
    axis->outputs = padded - (kernel - 1);
    axis->tiles = ac_divide_up(axis->outputs, tile);
    return !__builtin_add_overflow(tile, kernel - 1, &axis->patch) &&
           !__builtin_mul_overflow(axis->tiles, tile, &axis->padded) &&
           !__builtin_add_overflow(axis->padded, kernel - 1, &axis->padded);
}

static ac_status check_image(const ac_shape *input, ac_layout layout, ac_error *error)
{
    AC_TRY(ac_check_shape(input, "input", error));
    if (layout != AC_LAYOUT_NCHW && layout != AC_LAYOUT_NHWC)
        return AC_FAIL(error, AC_ERROR_INVALID, "layout is %d, and not NCHW or NHWC", (int)layout);
    if (input->rank != 4)
        return AC_FAIL(error, AC_ERROR_INVALID, "input has rank %d, and not 4", input->rank);
    return AC_OK;
}

ac_status ac_winograd_tile_convolution(const ac_shape *input, ac_layout layout,
                                       const ac_size_2d *kernel, const ac_size_2d *tile,
                                       const ac_border *padding, ac_winograd_tiling *tiling,
                                       ac_error *error)
{
    AC_REQUIRE(tiling, error);
    AC_TRY(check_image(input, layout, error));
    AC_TRY(check_size(kernel, 1, "kernel", error));
    AC_TRY(check_size(tile, 1, "tile", error));
    const int y = layout == AC_LAYOUT_NHWC ? 1 : 2;
    const int x = y + 1;
    const ac_border border = padding ? *padding : (ac_border){0};
    ac_shape plane = {2, {input->extents[y], input->extents[x]}};
    AC_TRY(ac_pad_shape(&plane, &border, error));
    if (plane.extents[0] < kernel->height || plane.extents[1] < kernel->width)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "the padded input is %td by %td, which a kernel of %td by %td does not fit",
                       plane.extents[0], plane.extents[1], kernel->height, kernel->width);
    tiled_axis down;
    tiled_axis across;
    if (!tile_axis(plane.extents[0], kernel->height, tile->height, &down) ||
        !tile_axis(plane.extents[1], kernel->width, tile->width, &across))
        return AC_FAIL(error, AC_ERROR_OVERFLOW, "the extents of whole tiles overflow");

    ac_winograd_tiling result = {.tiles = {down.tiles, across.tiles},
                                 .patch = {down.patch, across.patch},
                                 .output = {down.outputs, across.outputs},
                                 .padding = border,
                                 .padded = *input};
    result.padding.bottom += down.padded - plane.extents[0];
    result.padding.right += across.padded - plane.extents[1];
    result.padded.extents[y] = down.padded;
    result.padded.extents[x] = across.padded;
    AC_TRY(ac_check_shape(&result.padded, "the padded input", error));
    ac_window window = {4, {{0, input->extents[0], 1}, {0, 1, 1}, {0, 1, 1}, {0, 1, 1}}};
    window.ranges[y] = (ac_range){0, down.outputs, tile->height};
    window.ranges[x] = (ac_range){0, across.outputs, tile->width};
    result.output_window = window;
    window.ranges[y].end = down.tiles * tile->height;
    window.ranges[x].end = across.tiles * tile->width;
    result.input_window = window;
    *tiling = result;
    return AC_OK;
}
