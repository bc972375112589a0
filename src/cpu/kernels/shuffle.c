#include "cpu/kernels/shuffle.h"

#include "core/arithmetic.h"

enum { MAX_LOAD_BYTES = AC_SHUFFLE_MAX_VECTORS * AC_VECTOR_BYTES };

/* One row, in bytes. */
typedef struct row_shape {
    int output; /* That it writes. */
    int span;   /* From its lowest input to the end of its highest. */
    int step;   /* To the next row's input, without the sign. */
} row_shape;

/* About the half-cycles that a look-up takes: its loads and its store, or the look-up itself, which
 * is dearer from three registers on. Moving one element takes about two. */
static int cost_of(int vectors)
{
    return vectors + (vectors > 2 ? 4 : 2);
}

/* Fits as many rows as it can in a load of `vectors`. */
static bool fit(row_shape row, ptrdiff_t available, int vectors, ac_shuffle *shuffle)
{
    const int room = vectors * AC_VECTOR_BYTES - row.span;
    if (room < 0)
        return false;
    const int rows = (int)ac_min(AC_VECTOR_BYTES / row.output, room / row.step + 1);
    const int slack = room - (rows - 1) * row.step;
    const int margin = (int)ac_max(ac_divide_up(slack, row.step),
                                   ac_divide_up(AC_VECTOR_BYTES, row.output) - rows);
    *shuffle = (ac_shuffle){.vectors = vectors, .rows = rows, .margin = margin, .slack = slack};
    return rows * row.output >= AC_VECTOR_BYTES / 2 && margin <= rows && rows + margin <= available;
}

static void fill_indices(ac_shuffle *shuffle, int row_stride, int columns, int column_stride,
                         int width)
{
    uint8_t *index = shuffle->indices;
    for (int c = 0; c < columns; c++)
        for (int b = 0; b < width; b++)
            *index++ = (uint8_t)(c * column_stride + b - shuffle->offset);
    const int row_bytes = columns * width;
    for (int i = row_bytes; i < shuffle->rows * row_bytes; i++)
        shuffle->indices[i] = (uint8_t)(shuffle->indices[i - row_bytes] + row_stride);
}

bool ac_plan_shuffle(const ac_axis *rows, const ac_axis *columns, ptrdiff_t width,
                     ac_shuffle *shuffle)
{
    const ptrdiff_t reach = (columns->extent - 1) * columns->src;
    if (columns->dst != width || rows->dst != columns->extent * width ||
        rows->dst > AC_VECTOR_BYTES || ac_abs(reach) >= MAX_LOAD_BYTES || rows->src == 0)
        return false;
    const row_shape row = {(int)rows->dst, (int)(ac_abs(reach) + width),
                           (int)ac_min(ac_abs(rows->src), MAX_LOAD_BYTES)};

    /* The load that gives the most rows for its cost. */
    ac_shuffle best = {.vectors = 1};
    for (int vectors = 1; vectors <= AC_SHUFFLE_MAX_VECTORS; vectors++) {
        ac_shuffle next;
        if (fit(row, rows->extent, vectors, &next) &&
            next.rows * cost_of(best.vectors) >= best.rows * cost_of(vectors))
            best = next;
        if ((best.rows + 1) * row.output > AC_VECTOR_BYTES)
            break;
    }
    const int moves_per_element = (width & (width - 1)) == 0 ? 1 : 2;
    if (2 * moves_per_element * columns->extent * best.rows < cost_of(best.vectors))
        return false;

    best.offset = (int)ac_min(reach, 0);
    if (rows->src < 0) {
        best.offset += row.span - best.vectors * AC_VECTOR_BYTES;
        best.slack = -best.slack;
    }
    fill_indices(&best, rows->src < 0 ? -row.step : row.step, (int)columns->extent,
                 (int)columns->src, (int)width);
    *shuffle = best;
    return true;
}
