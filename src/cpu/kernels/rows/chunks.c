/* Bringing a tile's columns to the kernels, a chunk at a time, and their results to the output. */
#include "cpu/kernels/rows/worker.h"

#include <string.h>

/* The `count` columns from `first` on. The offsets are from the tile's first column. */
typedef struct chunk {
    ptrdiff_t first, count;
    ptrdiff_t src, dst, index;
} chunk;

/* The chunk that has a column. With maps the last one on an axis slides back: see tiling.h. */
static chunk chunk_of(const ac_rows_plan_body *plan, ptrdiff_t column)
{
    chunk found = {.count = 1};
    ptrdiff_t inside = 1;
    for (int a = plan->rank - 1; a >= plan->outer_rank; inside *= plan->axes[a--].extent) {
        const ac_tiled_axis *axis = &plan->axes[a];
        const ptrdiff_t position = column / inside % axis->extent;
        const ac_tile_span span = ac_span_at(&(ac_range){0, axis->extent, axis->step},
                                             position - position % axis->step, axis->least);
        found.first += span.start * inside;
        found.count *= span.extent;
        found.src += span.start * axis->src;
        found.dst += span.start * axis->dst;
        found.index += span.start * axis->index;
    }
    return found;
}

/* From one column to the next, where elements have `width` and lines have `pitch`. */
static ptrdiff_t column_step(const ac_rows_plan_body *plan, ptrdiff_t width, ptrdiff_t pitch)
{
    return plan->layout == AC_ROW_MAJOR ? width : pitch;
}

/* Converts the tile's columns, as one run if both sides are dense. */
static void convert(const ac_row_worker *w, ac_row_converter *converter, const uint8_t *src,
                    uint8_t *dst, ac_pair pitch)
{
    const bool is_row_major = w->plan->layout == AC_ROW_MAJOR;
    const ptrdiff_t lines = is_row_major ? w->tile.rows : w->tile.columns;
    const ptrdiff_t count = is_row_major ? w->tile.columns : w->tile.rows;
    const bool is_dense = ac_min(pitch.src, pitch.dst) == count * AC_HALF_BYTES &&
                          ac_max(pitch.src, pitch.dst) == count * AC_F32_BYTES;
    converter(w->plan->type, is_dense ? 1 : lines, is_dense ? lines * count : count, src, dst,
              pitch);
}

/* Points the tile at so many of a chunk's columns, after the first `skipped`. */
AC_INLINE void aim(ac_row_worker *w, const chunk *c, ptrdiff_t skipped, ptrdiff_t count)
{
    const ac_rows_plan_body *plan = w->plan;
    const bool is_f32 = plan->type == AC_TYPE_F32;
    const uint8_t *src = w->src + c->src;
    uint8_t *dst = w->dst + c->dst;
    ac_pair pitch = plan->pitch;
    uint8_t *slot = dst;
    ptrdiff_t slot_pitch = pitch.dst;
    if (plan->has_slot) {
        slot = w->scratch + plan->slot;
        slot_pitch = ac_slot_pitch(plan, AC_F32_BYTES);
    }
    if (!is_f32 || ac_is_linked(&plan->load)) {
        src = slot;
        pitch.src = slot_pitch;
    }
    if (!is_f32 || ac_is_linked(&plan->store)) {
        dst = slot;
        pitch.dst = slot_pitch;
    }
    w->tile.columns = count;
    w->tile.pitch = (ac_pair){pitch.src / AC_F32_BYTES, pitch.dst / AC_F32_BYTES};
    w->tile.src = (const float *)(src + skipped * column_step(plan, AC_F32_BYTES, pitch.src));
    w->tile.dst = (float *)(dst + skipped * column_step(plan, AC_F32_BYTES, pitch.dst));
}

/* Fills the slot with the columns that the tile points at, unless the kernels read the input. */
static void load(ac_row_worker *w, const chunk *c, ptrdiff_t skipped)
{
    const ac_rows_plan_body *plan = w->plan;
    const bool is_f32 = plan->type == AC_TYPE_F32;
    const uint8_t *src = w->src + c->src;
    ptrdiff_t pitch = plan->pitch.src;
    if (ac_is_linked(&plan->load)) {
        uint8_t *const loaded = !plan->has_slot
                                    ? w->dst
                                    : w->scratch + plan->slot +
                                          (is_f32 ? 0 : plan->rows * plan->columns * AC_HALF_BYTES);
        ac_run_map(&w->load, src, loaded, w->index + c->index);
        src = loaded;
        pitch = ac_slot_pitch(plan, AC_HALF_BYTES);
    }
    if (!is_f32)
        convert(w, plan->kernels->widen, src + skipped * column_step(plan, AC_HALF_BYTES, pitch),
                (uint8_t *)w->tile.src, (ac_pair){pitch, ac_slot_pitch(plan, AC_F32_BYTES)});
}

void ac_hold_rows(ac_row_worker *w)
{
    const chunk all = {.count = w->plan->length};
    aim(w, &all, 0, all.count);
    if (w->plan->has_slot || ac_is_linked(&w->plan->load))
        load(w, &all, 0);
}

/* The offset in the output of a tile's n-th element along the axes from `first` up to `end`. */
static ptrdiff_t output_offset(const ac_tiled_axis *first, const ac_tiled_axis *end, ptrdiff_t n)
{
    ptrdiff_t offset = 0;
    for (; --end != first; n /= end->step)
        offset += n % end->step * end->dst;
    return offset + n * first->dst;
}

/* In place, a tile or a chunk that has slid back finds results where it expects elements. Those are
 * saved before its store, and restored after it. */
static AC_NOINLINE void keep_results(const ac_row_worker *w, uint8_t *dst,
                                     ptrdiff_t repeated_columns, bool saves)
{
    const ac_rows_plan_body *plan = w->plan;
    const ac_tiled_axis *inner = plan->axes + plan->outer_rank;
    const size_t width = plan->type == AC_TYPE_F32 ? AC_F32_BYTES : AC_HALF_BYTES;
    uint8_t *spare = w->scratch + plan->spare;
    for (ptrdiff_t r = 0; r < (repeated_columns > 0 ? plan->rows : w->repeated_rows); r++) {
        uint8_t *const row = dst + output_offset(plan->axes, inner, r);
        const ptrdiff_t columns = r < w->repeated_rows ? plan->columns : repeated_columns;
        for (ptrdiff_t c = 0; c < columns; c++, spare += width) {
            uint8_t *const result = row + output_offset(inner, plan->axes + plan->rank, c);
            memcpy(saves ? spare : result, saves ? result : spare, width);
        }
    }
}

/* Brings the tile's results to the output, unless the kernels have written them there. */
static void store(ac_row_worker *w, const chunk *c, ptrdiff_t skipped)
{
    const ac_rows_plan_body *plan = w->plan;
    const bool has_map = ac_is_linked(&plan->store);
    uint8_t *const slot = w->scratch + plan->slot;
    uint8_t *const dst = w->dst + c->dst;
    if (plan->type != AC_TYPE_F32) {
        const ptrdiff_t pitch = has_map ? ac_slot_pitch(plan, AC_HALF_BYTES) : plan->pitch.dst;
        convert(w, plan->kernels->narrow, (const uint8_t *)w->tile.dst,
                has_map ? slot : dst + skipped * column_step(plan, AC_HALF_BYTES, pitch),
                (ac_pair){ac_slot_pitch(plan, AC_F32_BYTES), pitch});
    }
    if (!has_map)
        return;
    const bool is_in_place = plan->head.in_place == AC_IN_PLACE_RUNS && w->src == w->dst;
    if (is_in_place)
        keep_results(w, dst, skipped, true);
    ac_run_map(&w->store, slot, dst, w->index + c->index);
    if (is_in_place)
        keep_results(w, dst, skipped, false);
}

static const float *column_values(const ac_row_worker *w, int input, ptrdiff_t column)
{
    return input ? (const float *)w->inputs[input] + column : NULL;
}

/* Normalizes the tile's columns, of which the first is `column`. */
AC_INLINE void normalize(ac_row_worker *w, ptrdiff_t column)
{
    const ac_rows_plan_body *plan = w->plan;
    ac_row_tile *tile = &w->tile;
    if (plan->function == AC_ROWWISE_SOFTMAX) {
        tile->src = tile->dst;
        tile->pitch.src = tile->pitch.dst;
    }
    tile->weights = column_values(w, plan->weight, column);
    tile->biases = column_values(w, plan->bias, column);
    if (w->has_careful_rows)
        ac_normalize_carefully(w);
    else
        plan->kernels->normalize[plan->layout](tile);
}

void ac_normalize_held_rows(ac_row_worker *w)
{
    normalize(w, 0);
    if (w->plan->has_slot)
        store(w, &(chunk){.count = w->plan->length}, 0);
}

/* Makes the results of a chunk's columns from `column` up to `end`. A store takes all of a chunk.
 */
static void normalize_chunk(ac_row_worker *w, const chunk *c, ptrdiff_t column, ptrdiff_t end)
{
    const ac_rows_plan_body *plan = w->plan;
    const ptrdiff_t first = ac_is_linked(&plan->store) ? c->first : column;
    aim(w, c, first - c->first, end - first);
    if (!plan->keeps_exps)
        load(w, c, first - c->first);
    if (!plan->keeps_exps && plan->function == AC_ROWWISE_SOFTMAX) {
        w->tile.stores_exps = true;
        plan->kernels->sweep[plan->layout](&w->tile, AC_SWEEP_EXPS);
    }
    normalize(w, first);
    store(w, c, column - c->first);
}

/* Sweeps the tile's columns, of which the first is `column`, a block at a time. */
static void sweep_blocks(const ac_row_worker *w, ac_row_sweep sweep, ptrdiff_t column, double *sums)
{
    const ac_rows_plan_body *plan = w->plan;
    ac_row_tile tile = w->tile;
    ac_row_sweeper *const kernel = plan->kernels->sweep[plan->layout];
    for (const ptrdiff_t end = column + tile.columns;;) {
        const ptrdiff_t done = column & (AC_BLOCK_COLUMNS - 1);
        tile.columns = ac_min(end - column, AC_BLOCK_COLUMNS - done);
        column += tile.columns;
        tile.block.first = (int)(done & (AC_PARTIAL_SUMS - 1));
        tile.block.resumes = done > 0;
        tile.block.pauses = done + tile.columns < AC_BLOCK_COLUMNS && column < plan->length;
        kernel(&tile, sweep);
        for (ptrdiff_t r = 0; r < tile.rows && !tile.block.pauses; r++) {
            sums[AC_ROW_TOTALS * r] += tile.statistics.totals[0][r];
            if (sweep == AC_SWEEP_MOMENTS)
                sums[AC_ROW_TOTALS * r + 1] += tile.statistics.totals[1][r];
        }
        if (column == end)
            return;
        tile.src += tile.columns * column_step(plan, 1, tile.pitch.src);
        tile.dst += tile.columns * column_step(plan, 1, tile.pitch.dst);
    }
}

/* Adds the tile's columns, of which the first is `column`, to the totals in `sums`. */
static void sweep_columns(const ac_row_worker *w, ac_row_phase phase, ptrdiff_t column,
                          double *sums)
{
    if (phase == AC_CAREFUL_MOMENTS) {
        ac_sweep_carefully(w, sums);
    } else if (phase == AC_SWEEP_MAXIMA) {
        w->plan->kernels->sweep[w->plan->layout](&w->tile, AC_SWEEP_MAXIMA);
        for (ptrdiff_t r = 0; r < w->tile.rows; r++, sums += AC_ROW_TOTALS)
            *sums = ac_higher_total(*sums, w->tile.statistics.totals[0][r]);
    } else {
        sweep_blocks(w, (ac_row_sweep)phase, column, sums);
    }
}

static AC_NOINLINE void run_chunks(ac_row_worker *w, ac_row_phase phase, ptrdiff_t begin,
                                   ptrdiff_t end, double *sums)
{
    for (ptrdiff_t column = begin, next; column < end; column = next) {
        const chunk c = chunk_of(w->plan, column);
        next = ac_min(c.first + c.count, end);
        if (phase == AC_NORMALIZE) {
            normalize_chunk(w, &c, column, next);
        } else {
            aim(w, &c, column - c.first, next - column);
            load(w, &c, column - c.first);
            sweep_columns(w, phase, column, sums);
        }
    }
}

void ac_run_row_phase(ac_row_worker *w, ac_row_phase phase, ptrdiff_t begin, ptrdiff_t end,
                      double *sums)
{
    for (ptrdiff_t r = 0; r < w->tile.rows; r++) {
        sums[AC_ROW_TOTALS * r] = phase == AC_SWEEP_MAXIMA ? -__builtin_inf() : 0;
        sums[AC_ROW_TOTALS * r + 1] = 0;
    }
    if (w->plan->holds_rows)
        sweep_columns(w, phase, 0, sums);
    else
        run_chunks(w, phase, begin, end, sums);
}
