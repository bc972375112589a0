#include "cpu/kernels/pieces.h"
#include "cpu/kernels/resize/plan.h"

#include <string.h>

/* What the threads of a run share. */
typedef struct job {
    const ac_resize_plan_body *plan;
    const void *const *inputs;
} job;

/* What one thread works with. */
typedef struct worker {
    const ac_resize_plan_body *plan;
    ac_map_worker load, store; /* Each is of use only if the plan has that map. */
    ac_pair index; /* Of the strip's first element in the input and in the output, for the ops. */
    uint8_t *scratch;
} worker;

/* Rows that are shorter than a window are copied into one. */
static AC_NOINLINE void look_up_short_row(const worker *w, const uint8_t *row, uint8_t *line)
{
    const ac_resize_plan_body *plan = w->plan;
    const ac_runs *planes = &plan->horizontal;
    const ac_runs one = {.count = 1, .lanes = planes->lanes};
    uint8_t window[AC_VECTOR_BYTES] = {0};
    for (ptrdiff_t p = 0; p < planes->count; p++) {
        memcpy(window, row + p * planes->stride.src + plan->low, (size_t)(plan->high - plan->low));
        plan->lookup((const ac_resize_step *)w->scratch, plan->entries, &one, window - plan->low,
                     line + p * planes->stride.dst, NULL);
    }
}

static void load_row(worker *w, const uint8_t *image, ptrdiff_t number, ptrdiff_t slot)
{
    ac_run_map(&w->load, image + number * w->plan->row_stride, w->scratch + slot,
               w->index.src + number * w->plan->row_index.src);
}

static void resample_row(worker *w, const uint8_t *image, ptrdiff_t number, uint8_t *line)
{
    const ac_resize_plan_body *plan = w->plan;
    const uint8_t *row = image + number * plan->row_stride;
    if (ac_is_linked(&plan->load)) {
        load_row(w, image, number, plan->loaded_slots[0]);
        row = w->scratch + plan->loaded_slots[0];
    }
    if (!plan->lookup)
        plan->blend_pixels((const ac_tap_offsets *)w->scratch, &plan->horizontal, row, line);
    else if (ac_has_short_rows(plan))
        look_up_short_row(w, row, line);
    else
        plan->lookup((const ac_resize_step *)w->scratch, plan->entries, &plan->horizontal, row,
                     line, NULL);
}

/* Gives the offset of the line that holds a row of the image. Even rows go to one line and odd
 * rows to the other, so the two taps never evict each other. */
AC_INLINE ptrdiff_t line_of(worker *w, const uint8_t *image, ptrdiff_t row, ptrdiff_t *held)
{
    const ac_resize_plan_body *plan = w->plan;
    const bool is_second = row % 2 != 0 && plan->blend != AC_BLEND_NONE;
    const ptrdiff_t line = plan->line_slots[is_second];
    if (held[is_second] != row) {
        held[is_second] = row;
        resample_row(w, image, row, w->scratch + line);
    }
    return line;
}

/* Likewise gives the offset of a loaded row, for a fused kernel. */
static AC_NOINLINE ptrdiff_t loaded_row_of(worker *w, const uint8_t *image, ptrdiff_t row,
                                           ptrdiff_t *held)
{
    const ptrdiff_t slot = w->plan->loaded_slots[row & 1];
    if (held[row & 1] != row)
        load_row(w, image, row, slot);
    held[row & 1] = row;
    return slot;
}

/* Makes `count` rows of a strip, from where the sampler stands. */
static void make_rows(worker *w, ac_sampler *sampler, ptrdiff_t count, ptrdiff_t *held,
                      const uint8_t *image, uint8_t *dst, ptrdiff_t pitch)
{
    const ac_resize_plan_body *plan = w->plan;
    uint8_t *const scratch = w->scratch;
    for (ptrdiff_t r = 0; r < count; r++) {
        const ac_taps taps = ac_next_taps(sampler);
        ac_tap_offsets lines = {.weight = ac_weight_of(plan->blend, taps.weight)};
        if (ac_is_fused(plan)) {
            const uint8_t *from = image;
            ac_tap_offsets rows = {taps.nearer * plan->row_stride, taps.farther * plan->row_stride,
                                   lines.weight};
            if (ac_is_linked(&plan->load)) {
                from = scratch;
                rows.nearer = loaded_row_of(w, image, taps.nearer, held);
                rows.farther = loaded_row_of(w, image, taps.farther, held);
            }
            lines.nearer = lines.farther = plan->line_slots[0];
            plan->lookup((const ac_resize_step *)scratch, plan->entries, &plan->horizontal, from,
                         plan->blend_lines ? scratch + lines.nearer : dst + r * pitch, &rows);
        } else {
            lines.nearer = line_of(w, image, taps.nearer, held);
            lines.farther = line_of(w, image, taps.farther, held);
        }
        if (plan->blend_lines)
            plan->blend_lines(&lines, &plan->vertical, scratch, dst + r * pitch);
    }
}

/* `sampler` stands at the start of the range. */
static void resize_strip(worker *w, const ac_range *range, ac_sampler sampler, const uint8_t *image,
                         uint8_t *dst)
{
    const ac_resize_plan_body *plan = w->plan;
    const ac_tiled_axis *rows = &plan->axes[ac_rows_axis(plan->rank)];
    ptrdiff_t held[2] = {-1, -1};
    if (!ac_is_linked(&plan->store)) {
        make_rows(w, &sampler, range->end - range->start, held, image,
                  dst + range->start * rows->dst, rows->dst);
        return;
    }
    uint8_t *tile = w->scratch + plan->tile_slot;
    const ptrdiff_t pitch =
        plan->axes[0].step * plan->axes[ac_channels_axis(plan->rank)].step * plan->width;
    for (ptrdiff_t row = range->start; row < range->end; row += rows->step) {
        const ptrdiff_t first = ac_span_at(range, row, rows->least).start;
        /* A last tile that slides back finds its first rows at the end of the tile before. */
        const ptrdiff_t made = row - first;
        if (made > 0)
            memmove(tile, tile + (rows->step - made) * pitch, (size_t)(made * pitch));
        make_rows(w, &sampler, rows->step - made, held, image, tile + made * pitch, pitch);
        ac_run_map(&w->store, tile, dst + first * rows->dst,
                   w->index.dst + first * plan->row_index.dst);
    }
}

static void resize_piece(const void *context, const ac_window *piece, const uint8_t *src,
                         uint8_t *dst)
{
    const job *work = context;
    const ac_resize_plan_body *plan = work->plan;
    worker w;
    w.plan = plan;
    w.scratch = AC_NEW_SCRATCH(plan->scratch_bytes);
    ac_begin_map_worker(&w.load, &plan->load, w.scratch, work->inputs);
    ac_begin_map_worker(&w.store, &plan->store, w.scratch, work->inputs);

    ac_window strips = *piece;
    const ac_range *rows = &piece->ranges[--strips.rank];
    AC_ASSUME(strips.rank > 0); /* The columns come first. */
    ac_sampler sampler = plan->row_sampler;
    ac_skip_samples(&sampler, rows->start);

    ptrdiff_t tabled_column = -1;
    ptrdiff_t origin = 0;
    AC_EXECUTE_WINDOW_LOOP (loop, &strips, NULL, 0) {
        ac_tile_place strip;
        ac_find_tile(plan->axes, &strips, &loop.id, &strip);
        if (strip.spans[0].start != tabled_column) {
            tabled_column = strip.spans[0].start;
            origin = ac_make_resize_table(plan, tabled_column, w.scratch);
        }
        w.index.src = plan->first_index.src + strip.index + origin * plan->column_index.src;
        w.index.dst = plan->first_index.dst + strip.index + tabled_column * plan->column_index.dst;
        resize_strip(&w, rows, sampler, src + strip.src + origin * plan->column_stride,
                     dst + strip.dst);
    }
}

void ac_run_resize(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                   const void *const *inputs, const ac_scheduler *scheduler)
{
    enum { COST = 4 }; /* A byte of output takes at least as long as a copy of so many. */
    const ac_resize_plan_body *plan = (const ac_resize_plan_body *)head;
    ptrdiff_t bytes = (ptrdiff_t)head->writes.misalignment + 1; /* An output element's width. */
    for (int a = 0; a < plan->rank; a++)
        bytes *= plan->axes[a].extent;
    ac_window tiles;
    ac_tile_window(plan->axes, plan->rank, &tiles);
    ac_run_in_pieces(resize_piece, &(job){plan, inputs}, &tiles, src, dst,
                     ac_min(bytes, PTRDIFF_MAX / COST) * COST, scheduler);
}
