/* The transforms of Winograd's F(4x4, 3x3), for NHWC tensors. A 6x6 patch d and a 3x3 filter g give
 * the 4x4 tile
 *
 *     A' ((G g G') * (B' d B)) A        where * multiplies element by element
 *
 * for 36 multiplications in place of 144. Each transform is one of six numbers, made down the
 * columns and then along the rows. A vector holds four channels. */
#ifndef WINOGRAD_TRANSFORMS_H
#define WINOGRAD_TRANSFORMS_H

#include <arm_compute/ac.h>

#include <string.h>

enum { KERNEL = 3, TILE = 4, PATCH = TILE + KERNEL - 1, POINTS = PATCH * PATCH, LANES = 4 };
enum { AXIS_IMAGE, AXIS_Y, AXIS_X, AXIS_CHANNEL };

#if defined(__aarch64__) && defined(__ARM_NEON)
#include <arm_neon.h>
typedef float32x4_t vector;
#define MULTIPLY_ADD(a, factor, b) vfmaq_n_f32(b, a, factor)
#else
typedef float vector __attribute__((vector_size(LANES * sizeof(float))));
#define MULTIPLY_ADD(a, factor, b) ((a) * (factor) + (b))
#endif

/* A transform needs every register, so it does not share them with the loop over the tiles. */
#define OUT_OF_LINE static __attribute__((noinline))
#define UNROLLED    _Pragma("GCC unroll 6")

AC_INLINE vector load(const void *address)
{
    vector v;
    memcpy(&v, address, sizeof v);
    return v;
}

/* G g. */
AC_INLINE void transform_taps(const float g[KERNEL], float u[PATCH])
{
    u[0] = g[0] / 4;
    u[1] = -(g[0] + g[1] + g[2]) / 6;
    u[2] = -(g[0] - g[1] + g[2]) / 6;
    u[3] = g[0] / 24 + g[1] / 12 + g[2] / 6;
    u[4] = g[0] / 24 - g[1] / 12 + g[2] / 6;
    u[5] = g[2];
}

/* B' d. */
AC_INLINE void transform_inputs(const vector d[PATCH], vector v[PATCH])
{
    const vector even_4 = MULTIPLY_ADD(d[2], -4.0F, d[4]);
    const vector odd_4 = MULTIPLY_ADD(d[1], -4.0F, d[3]);
    const vector even_1 = d[4] - d[2];
    const vector odd_1 = d[3] - d[1];
    v[0] = MULTIPLY_ADD(d[0] - d[2], 4.0F, even_1);
    v[1] = even_4 + odd_4;
    v[2] = even_4 - odd_4;
    v[3] = MULTIPLY_ADD(odd_1, 2.0F, even_1);
    v[4] = MULTIPLY_ADD(odd_1, -2.0F, even_1);
    v[5] = MULTIPLY_ADD(odd_1, -4.0F, d[5] - d[3]);
}

/* A' m. */
AC_INLINE void transform_products(const vector m[PATCH], vector y[TILE])
{
    const vector even_1 = m[1] + m[2];
    const vector odd_1 = m[1] - m[2];
    const vector even_2 = m[3] + m[4];
    const vector odd_2 = m[3] - m[4];
    y[0] = m[0] + even_1 + even_2;
    y[1] = MULTIPLY_ADD(odd_2, 2.0F, odd_1);
    y[2] = MULTIPLY_ADD(even_2, 4.0F, even_1);
    y[3] = MULTIPLY_ADD(odd_2, 8.0F, odd_1 + m[5]);
}

/* An image whose channels are adjacent, and a stack of POINTS matrices with a row for each tile and
 * a column for each channel, rounded up to whole vectors. */
typedef struct transform {
    ac_tensor_info info;
    void *image;
    float *matrices;
    ptrdiff_t columns, matrix; /* The floats from row to row, and from matrix to matrix. */
} transform;

/* From the patch at `corner` to one row of each matrix. The image has whole vectors of channels. */
OUT_OF_LINE void transform_patch(const transform *t, const char *corner, float *row)
{
    const ptrdiff_t down = t->info.strides[AXIS_Y];
    const ptrdiff_t across = t->info.strides[AXIS_X];
    const ptrdiff_t matrix = t->matrix;
    for (ptrdiff_t c = 0, end = t->columns; c < end; c += LANES, corner += sizeof(vector)) {
        vector halfway[PATCH][PATCH];
        vector from[PATCH];
        vector to[PATCH];
        UNROLLED
        for (int x = 0; x < PATCH; x++) {
            UNROLLED
            for (int y = 0; y < PATCH; y++)
                from[y] = load(corner + y * down + x * across);
            transform_inputs(from, halfway[x]);
        }
        UNROLLED
        for (int y = 0; y < PATCH; y++) {
            UNROLLED
            for (int x = 0; x < PATCH; x++)
                from[x] = halfway[x][y];
            transform_inputs(from, to);
            UNROLLED
            for (int x = 0; x < PATCH; x++)
                memcpy(row + (y * PATCH + x) * matrix + c, &to[x], sizeof *to);
        }
    }
}

/* From one row of each matrix to the `size` of a tile that lies inside the image, at `corner`. */
OUT_OF_LINE void transform_tile(const transform *t, const float *row, char *corner, ac_size_2d size)
{
    const ptrdiff_t down = t->info.strides[AXIS_Y];
    const ptrdiff_t across = t->info.strides[AXIS_X];
    const ptrdiff_t matrix = t->matrix;
    for (ptrdiff_t left = t->info.shape.extents[AXIS_CHANNEL]; left > 0;
         left -= LANES, row += LANES, corner += sizeof(vector)) {
        vector halfway[PATCH][TILE];
        vector from[PATCH];
        vector tile[TILE][TILE];
        UNROLLED
        for (int x = 0; x < PATCH; x++) {
            UNROLLED
            for (int y = 0; y < PATCH; y++)
                from[y] = load(row + (y * PATCH + x) * matrix);
            transform_products(from, halfway[x]);
        }
        UNROLLED
        for (int y = 0; y < TILE; y++) {
            UNROLLED
            for (int x = 0; x < PATCH; x++)
                from[x] = halfway[x][y];
            transform_products(from, tile[y]);
        }
        if (size.height == TILE && size.width == TILE && left >= LANES) {
            UNROLLED
            for (int y = 0; y < TILE; y++)
                UNROLLED
            for (int x = 0; x < TILE; x++)
                memcpy(corner + y * down + x * across, &tile[y][x], sizeof(vector));
            continue;
        }
        vector partial[TILE][TILE]; /* A copy in memory, so that a whole tile stays in registers. */
        memcpy(partial, tile, sizeof tile);
        for (ptrdiff_t y = 0; y < size.height; y++)
            for (ptrdiff_t x = 0; x < size.width; x++)
                memcpy(corner + y * down + x * across, &partial[y][x],
                       (size_t)(left < LANES ? left : LANES) * sizeof(float));
    }
}

/* These two take each step of `tiles`, a part of the tiling's output window, to the next row. */

static void transform_patches(const transform *t, const ac_window *tiles)
{
    float *row = t->matrices;
    ac_iterator corner = ac_iterator_make(&t->info, t->image, tiles);
    AC_EXECUTE_WINDOW_LOOP (loop, tiles, &corner, 1) {
        transform_patch(t, ac_iterator_ptr(&corner), row);
        row += t->columns;
    }
}

static void transform_tiles(const transform *t, const ac_window *tiles)
{
    const float *row = t->matrices;
    ac_iterator corner = ac_iterator_make(&t->info, t->image, tiles);
    AC_EXECUTE_WINDOW_LOOP (loop, tiles, &corner, 1) {
        const ac_size_2d size = {ac_loop_extent(&loop, AXIS_Y), ac_loop_extent(&loop, AXIS_X)};
        transform_tile(t, row, ac_iterator_ptr(&corner), size);
        row += t->columns;
    }
}

#endif
