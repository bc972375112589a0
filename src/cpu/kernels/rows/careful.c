/* The norms of rows whose squares do not fit in f32, such as those of 1e30 or of 1e-30. They go an
 * element at a time in f64, where no square overflows or underflows. */
#include "cpu/kernels/rows/worker.h"

#include <string.h>

/* From an element to the next in its row, and in its column. */
typedef struct steps {
    ptrdiff_t column, row;
} steps;

static steps steps_of(const ac_row_worker *w, ptrdiff_t pitch)
{
    return w->plan->layout == AC_ROW_MAJOR ? (steps){1, pitch} : (steps){pitch, 1};
}

static bool is_careful(const ac_row_tile *tile, ptrdiff_t row)
{
    return tile->statistics.scales[row] == 0;
}

void ac_sweep_carefully(const ac_row_worker *w, double *sums)
{
    const ac_row_tile *tile = &w->tile;
    const steps src = steps_of(w, tile->pitch.src);
    for (ptrdiff_t r = 0; r < tile->rows; r++) {
        for (ptrdiff_t c = 0; c < tile->columns && is_careful(tile, r); c++) {
            const double x = tile->src[r * src.row + c * src.column] - w->careful_means[r];
            sums[AC_ROW_TOTALS * r] += x * x;
            sums[AC_ROW_TOTALS * r + 1] += x;
        }
    }
}

/* Halving the exponent gives a root within 7%, and each of Newton's steps squares that error. */
static double square_root(double x)
{
    if (!(x > 0 && x < __builtin_inf()))
        return x;
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits = (bits >> 1) + ((uint64_t)1023 << 51);
    double root;
    memcpy(&root, &bits, sizeof root);
    for (int step = 0; step < 3; step++)
        root = (root + x / root) / 2;
    return root;
}

/* For LayerNorm this is right the second time, when the moments are about the first time's mean. */
void ac_finish_carefully(const ac_row_worker *w)
{
    const ac_rows_plan_body *plan = w->plan;
    const ac_norm *norm = &plan->norm;
    for (ptrdiff_t r = 0; r < w->tile.rows; r++) {
        const double *sums = w->sums + AC_ROW_TOTALS * r;
        if (norm->centres)
            w->careful_means[r] += sums[1] / (double)plan->length;
        const double divisor =
            ac_higher_total(square_root(sums[0] * norm->share + norm->eps), norm->least);
        /* A constant row gives 0, even with no eps. */
        w->careful_scales[r] = norm->centres && divisor == 0 ? 0 : 1 / divisor;
    }
}

static void normalize_row(const ac_row_tile *row, ptrdiff_t src_step, ptrdiff_t dst_step,
                          double mean, double scale)
{
    for (ptrdiff_t c = 0; c < row->columns; c++) {
        float y = (float)((row->src[c * src_step] - mean) * scale);
        if (row->weights)
            y *= row->weights[c];
        if (row->biases)
            y += row->biases[c];
        row->dst[c * dst_step] = y;
    }
}

void ac_normalize_carefully(const ac_row_worker *w)
{
    const ac_row_tile *tile = &w->tile;
    const steps src = steps_of(w, tile->pitch.src);
    const steps dst = steps_of(w, tile->pitch.dst);
    for (ptrdiff_t r = 0; r < tile->rows; r++) {
        ac_row_tile row = *tile;
        row.rows = 1;
        row.src += r * src.row;
        row.dst += r * dst.row;
        if (is_careful(tile, r)) {
            normalize_row(&row, src.column, dst.column, w->careful_means[r], w->careful_scales[r]);
            continue;
        }
        float pivot[4] = {tile->statistics.pivots[r]};
        float shift[4] = {tile->statistics.shifts[r]};
        float scale[4] = {tile->statistics.scales[r]};
        row.statistics = (ac_row_statistics){.pivots = pivot, .shifts = shift, .scales = scale};
        w->plan->kernels->normalize[w->plan->layout](&row);
    }
}
