#include "cpu/kernels/copy/shuffle.h"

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

static int rows_in(row_shape row, int vectors)
{
    const int room = vectors * AC_VECTOR_BYTES - row.span;
    const int most = AC_VECTOR_BYTES / row.output;
    return room < 0 ? 0 : room / row.step < most ? room / row.step + 1 : most;
}

/* Lays out a look-up of `rows` from `vectors`, if the `available` rows leave it room to end. */
static bool fit(row_shape row, int vectors, int rows, ptrdiff_t available, ac_shuffle *shuffle)
{
    const int slack = vectors * AC_VECTOR_BYTES - row.span - (rows - 1) * row.step;
    const int margin = (int)ac_max((slack + row.step - 1) / row.step,
                                   (AC_VECTOR_BYTES - 1) / row.output + 1 - rows);
    shuffle->vectors = vectors;
    shuffle->rows = rows;
    shuffle->margin = margin;
    shuffle->slack = slack;
    return rows * row.output >= AC_VECTOR_BYTES / 2 && margin <= rows && rows + margin <= available;
}

/* Takes the load that fills a store, or the next smaller one if that gives more for its cost. */
static bool choose_load(row_shape row, ptrdiff_t available, ac_shuffle *shuffle)
{
    const int wanted = row.span + (AC_VECTOR_BYTES / row.output - 1) * row.step;
    const int full = (int)ac_min((wanted - 1) / AC_VECTOR_BYTES + 1, AC_SHUFFLE_MAX_VECTORS);
    const int more = rows_in(row, full);
    const int fewer = rows_in(row, full - 1);
    if (more * cost_of(full - 1) >= fewer * cost_of(full) &&
        fit(row, full, more, available, shuffle))
        return true;
    return fit(row, full - 1, fewer, available, shuffle);
}

bool ac_plan_shuffle(const ac_axis *rows, const ac_axis *columns, ptrdiff_t width,
                     ac_shuffle *shuffle)
{
    const ptrdiff_t reach = (columns->extent - 1) * columns->src;
    if (rows->dst > AC_VECTOR_BYTES || columns->dst != width ||
        rows->dst != columns->extent * width || ac_abs(reach) >= MAX_LOAD_BYTES || rows->src == 0)
        return false;
    const row_shape row = {(int)rows->dst, (int)(ac_abs(reach) + width),
                           (int)ac_min(ac_abs(rows->src), MAX_LOAD_BYTES)};

    const int moves_per_element = (width & (width - 1)) == 0 ? 1 : 2;
    if (!choose_load(row, rows->extent, shuffle) ||
        2 * moves_per_element * columns->extent * shuffle->rows < cost_of(shuffle->vectors))
        return false;

    shuffle->offset = (int)ac_min(reach, 0);
    if (rows->src < 0) {
        shuffle->offset += row.span - shuffle->vectors * AC_VECTOR_BYTES;
        shuffle->slack = -shuffle->slack;
    }
    return true;
}

void ac_fill_shuffle(const ac_axis *rows, const ac_axis *columns, ptrdiff_t width,
                     ac_shuffle *shuffle)
{
    uint8_t *index = shuffle->indices;
    const uint8_t *const end = index + shuffle->rows * rows->dst;
    for (ptrdiff_t c = 0, first = -shuffle->offset; c < columns->extent; c++, first += columns->src)
        for (ptrdiff_t byte = first; byte < first + width; byte++)
            *index++ = (uint8_t)byte;
    for (const uint8_t *above = shuffle->indices; index != end;)
        *index++ = (uint8_t)(*above++ + rows->src);
}
