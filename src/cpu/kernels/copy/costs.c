#include "cpu/kernels/copy/costs.h"

#include "core/arithmetic.h"

enum { CALL_COST = 100 }; /* A step of the loop around a kernel, and the kernel's set-up. */

static float per_vector(float matrix_cost, float call_cost, ptrdiff_t bytes, ptrdiff_t batch)
{
    return (matrix_cost + call_cost / (float)batch) * AC_VECTOR_BYTES / (float)bytes;
}

static float parts_of(ptrdiff_t extent, ptrdiff_t step)
{
    return (float)ac_divide_up(extent, step);
}

float ac_lookup_cost(const ac_space *space)
{
    /* The vector's elements fall into groups that each lie within `span` bytes of input. */
    ptrdiff_t bytes = ac_min(space->width.src, AC_VECTOR_BYTES);
    ptrdiff_t span = bytes;
    ptrdiff_t groups = 1;
    float vectors = parts_of(space->width.src, AC_VECTOR_BYTES) / (float)space->width.src;
    for (int a = space->rank - 1; a >= 0 && 2 * bytes <= AC_VECTOR_BYTES; a--) {
        const ac_axis *axis = &space->axes[a];
        const ptrdiff_t count = ac_min(axis->extent, AC_VECTOR_BYTES / bytes);
        if (ac_abs(axis->src) < AC_VECTOR_BYTES)
            span += (count - 1) * ac_abs(axis->src);
        else
            groups *= count;
        vectors = parts_of(axis->extent, count) / (float)(axis->extent * bytes); /* For a byte. */
        bytes *= count;
    }
    /* A load counts one and a half, for its share of a TBL, which is slow on many registers. */
    const ptrdiff_t loads = groups * ac_divide_up(span, AC_VECTOR_BYTES);
    const ptrdiff_t loop = loads <= 4 ? 5 : 7;
    const ptrdiff_t second_store = bytes < AC_VECTOR_BYTES ? 3 : 0;
    const ptrdiff_t per_lookup = loop + loads + loads / 2 + second_store;
    return (float)per_lookup * vectors * AC_VECTOR_BYTES;
}

float ac_upsample_cost(ptrdiff_t width, ptrdiff_t rows, ptrdiff_t repeats, ptrdiff_t batch)
{
    const ptrdiff_t each = AC_VECTOR_BYTES / width;
    const float per_load = 5 + 2 * parts_of(each * repeats * width, AC_VECTOR_BYTES);
    return per_vector(6 + parts_of(rows, each) * per_load, CALL_COST, rows * repeats * width,
                      batch);
}

float ac_repeat_cost(ptrdiff_t row_bytes, ptrdiff_t rows, ptrdiff_t batch)
{
    const float per_row = 16 + 1.6F * (float)row_bytes / AC_VECTOR_BYTES;
    return per_vector((float)rows * per_row, CALL_COST, rows * row_bytes, batch);
}

float ac_shuffle_cost(const ac_shuffle *shuffle, const ac_axis *rows, ptrdiff_t batch)
{
    const ptrdiff_t whole = rows->extent / shuffle->rows;
    const float per_lookup = 3.5F + (float)shuffle->vectors / 2;
    return per_vector(24 + (float)whole * per_lookup, CALL_COST, rows->extent * rows->dst, batch);
}

float ac_pixels_cost(ptrdiff_t width, ptrdiff_t pixels, ptrdiff_t channels, ptrdiff_t planes,
                     ptrdiff_t batch)
{
    const ptrdiff_t vectors = ac_vectors_per_channel(channels) * channels;
    const ptrdiff_t per_step = 3 + vectors * (channels <= 4 ? 3 : 6);
    const ptrdiff_t per_line = 14 + (planes < channels ? 6 * planes : 0); /* With its last pixel. */
    const float steps = parts_of(pixels, ac_least_pixels(width, channels));
    return per_vector((float)per_line + steps * (float)per_step, CALL_COST, pixels * planes * width,
                      batch);
}

/* A tile's loads and stores with their addresses, its zips, and its loop. */
static ptrdiff_t tile_cost(ptrdiff_t lanes, ptrdiff_t rows, ptrdiff_t columns)
{
    return 2 * (rows + columns) + columns * AC_LOG2(columns) * (lanes + rows) / (2 * lanes) + 4;
}

float ac_transpose_cost(ptrdiff_t width, ptrdiff_t rows, ptrdiff_t columns, ptrdiff_t batch)
{
    /* Pixels of three lanes go in tiles of half a vector's side, and so take three rounds of zips.
     */
    const bool pixels = width % 3 == 0;
    const ptrdiff_t lanes = pixels ? ac_least_tile_side(width) : AC_VECTOR_BYTES / width;
    const ptrdiff_t down = (ptrdiff_t)1 << AC_LOG2(ac_min(rows, lanes));
    const ptrdiff_t along = (ptrdiff_t)1 << AC_LOG2(ac_min(columns, lanes));
    const ptrdiff_t per_tile = tile_cost(lanes, down, along) * (pixels ? 2 : 1);
    const float per_sweep = 12 + parts_of(columns, along) * (float)per_tile;
    return per_vector(60 + parts_of(rows, down) * per_sweep, CALL_COST, rows * columns * width,
                      batch);
}

float ac_nested_transpose_cost(ptrdiff_t width, const ac_nested_transpose *nested, ptrdiff_t batch)
{
    enum { TABLES_COST = 600 };
    const ptrdiff_t lanes = AC_VECTOR_BYTES / width;
    const float tiles = (float)nested->tiles * (float)(tile_cost(lanes, lanes, lanes) + 2);
    return per_vector(70 + tiles, TABLES_COST, nested->elements * width, batch);
}

float ac_short_runs_cost(ptrdiff_t width, ptrdiff_t sweeps, ptrdiff_t length, ptrdiff_t batch)
{
    const ptrdiff_t per_run = width == 8 || width == 16 ? 4 : 6 + width / 10;
    const float per_sweep = 22 + (float)length * (float)per_run;
    return per_vector(10 + (float)sweeps * per_sweep, CALL_COST, sweeps * length * width, batch);
}
