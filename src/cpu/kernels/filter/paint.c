/* The rows of a filter's tile: see plan.h. */
#include "cpu/kernels/filter/plan.h"

#include <string.h>

/* What the passes of one tile work with. */
typedef struct worker {
    const ac_filter_plan *plan;
    ac_filter_state *state;
    uint8_t *line, *ring;
    ac_group_weights *weights; /* Of the rows. */
    const uint8_t *src;        /* The image's first row, where a line starts. */
    ptrdiff_t index;           /* Likewise, for the ops before. */
    ptrdiff_t line_lanes, row_lanes;
    ac_weighted_rows to_line, to_output;
    ac_weighted_columns columns;
} worker;

/* Makes the table of the strip that starts at column `first`, and returns its origin. */
static AC_NOINLINE ptrdiff_t make_table(const worker *w, ptrdiff_t first)
{
    const ac_filter_plan *plan = w->plan;
    const ac_axis_filter *filter = &plan->columns.filter;
    ac_mixed_number place = ac_place_of_output(filter, first);
    const ptrdiff_t columns = plan->canvas.axes[0].step;
    ptrdiff_t origin = 0;
    for (ptrdiff_t done = 0; done < columns; done += AC_FILTER_GROUP) {
        ac_pixel_group *group = ac_group_of(&w->columns, done);
        ac_tap_range ranges[AC_FILTER_GROUP];
        ac_next_weights(filter, &place, columns - done, ranges, group->weights);
        if (done == 0)
            origin = ac_min(ranges->start, filter->sampler.last + 1 - plan->span) +
                     (plan->pixel < 0 ? plan->span - 1 : 0);
        for (ptrdiff_t j = 0; j < AC_FILTER_GROUP; j++) {
            group->src[j] = (uint32_t)((ranges[j].start - origin) * w->columns.stride);
            group->dst[j] = (uint32_t)(ac_min(done + j, columns - 1) * w->columns.channels * 4);
        }
    }
    return origin;
}

/* A row of under AC_FILTER_LANES is in the scratch on both sides, with room for that many. */
AC_INLINE void run_vertical(const worker *w, const ac_weighted_rows *rows, ptrdiff_t lanes,
                            uint8_t *dst)
{
    if (!w->plan->kernels->vertical(rows, ac_max(lanes, AC_FILTER_LANES), dst))
        ac_filter_portable.vertical(rows, lanes, dst);
}

AC_INLINE void run_horizontal(const worker *w, uint8_t *dst)
{
    if (!w->plan->kernels->horizontal(&w->columns, w->line, dst))
        ac_filter_portable.horizontal(&w->columns, w->line, dst);
}

static AC_NOINLINE void load_line(const worker *w, ptrdiff_t row)
{
    const ac_filter_plan *plan = w->plan;
    const ptrdiff_t channels = w->columns.channels;
    for (ptrdiff_t done = 0; done < plan->span; done += plan->block_columns) {
        const ptrdiff_t column = ac_min(done, plan->span - plan->block_columns);
        ac_run_map(&w->state->load,
                   w->src + row * plan->rows.stride + column * plan->columns.stride,
                   w->state->load.scratch + plan->block_slot,
                   w->index + row * plan->rows.index + column * plan->columns.index);
        run_vertical(w, &w->to_line, plan->block_columns * channels,
                     w->line + column * channels * 4);
    }
}

/* Makes the line of the input's rows from `row` on, as `to_line` weighs them. */
AC_INLINE void make_line(worker *w, ptrdiff_t row)
{
    if (ac_is_linked(&w->plan->load)) {
        load_line(w, row);
        return;
    }
    w->to_line.first = w->src + row * w->to_line.pitch;
    run_vertical(w, &w->to_line, w->line_lanes, w->line);
}

/* Fills the ring up to a range's last row, and returns where its first row lies. */
AC_INLINE const uint8_t *fill_ring(worker *w, const ac_tap_range *range)
{
    const ptrdiff_t size = w->plan->rows.filter.taps;
    const ptrdiff_t pitch = w->plan->ring_pitch;
    ac_filter_state *const state = w->state;
    state->ring_end = ac_max(state->ring_end, range->start);
    for (; state->ring_end <= range->last; state->ring_end++) {
        make_line(w, state->ring_end);
        run_horizontal(w, w->ring + state->ring_next * pitch);
        state->ring_next = state->ring_next + 1 < size ? state->ring_next + 1 : 0;
    }
    const ptrdiff_t first = state->ring_next - (state->ring_end - range->start);
    return w->ring + (first < 0 ? first + size : first) * pitch;
}

/* Of the two calls of the vertical kernel, the one that weighs rows. The other only converts. */
AC_INLINE ac_weighted_rows *pass_of_rows(worker *w)
{
    return w->plan->has_columns_first ? &w->to_output : &w->to_line;
}

static void make_row(worker *w, const ac_tap_range *range, const float *weights, uint8_t *dst)
{
    pass_of_rows(w)->weights = weights;
    pass_of_rows(w)->count = range->last + 1 - range->start;
    if (w->plan->has_columns_first) {
        w->to_output.first = fill_ring(w, range);
    } else {
        make_line(w, range->start);
        run_horizontal(w, w->ring);
    }
    run_vertical(w, &w->to_output, w->row_lanes, dst);
}

static void begin_worker(const ac_filter_plan *plan, uint8_t *scratch, worker *w)
{
    static const float all_the_weight = 1;
    const ac_canvas *canvas = &plan->canvas;
    const ptrdiff_t channels = ac_canvas_channels(canvas)->step;
    const ac_sum_ending second_ending = {.settles = plan->first_ending.settles};
    *w = (worker){.plan = plan,
                  .line = scratch + plan->line_slot,
                  .ring = scratch + plan->ring_slot,
                  .weights = (ac_group_weights *)(void *)(scratch + plan->weights_slot),
                  .line_lanes = (plan->span - 1) * ac_abs(plan->pixel) + channels,
                  .row_lanes = canvas->axes[0].step * channels};
    w->state = (ac_filter_state *)scratch;
    w->columns = (ac_weighted_columns){
        .table = (ac_pixel_group *)(scratch + plan->table_slot),
        .groups = ac_divide_up(canvas->axes[0].step, AC_FILTER_GROUP),
        .taps = plan->columns.filter.taps,
        .channels = channels,
        .stride = plan->pixel * 4,
        .ending = plan->has_columns_first ? plan->first_ending : second_ending};
    const ptrdiff_t block_pitch = plan->block_columns * channels * canvas->width;
    w->to_line =
        (ac_weighted_rows){.first = scratch + plan->block_slot,
                           .pitch = ac_is_linked(&plan->load) ? block_pitch : plan->rows.stride,
                           .weights = &all_the_weight,
                           .count = 1,
                           .from = plan->type,
                           .to = AC_TYPE_F32};
    w->to_output = (ac_weighted_rows){.first = w->ring,
                                      .pitch = plan->ring_pitch,
                                      .ring_start = w->ring,
                                      .weights = &all_the_weight,
                                      .count = 1,
                                      .from = AC_TYPE_F32,
                                      .to = plan->type};
    ac_weighted_rows *const pass = pass_of_rows(w);
    pass->ending = plan->has_columns_first ? second_ending : plan->first_ending;
    if (plan->has_columns_first)
        pass->ring_end = w->ring + plan->rows.filter.taps * plan->ring_pitch;
}

void ac_paint_filter(const ac_canvas *canvas, const ac_patch *patch)
{
    const ac_filter_plan *plan = (const ac_filter_plan *)canvas;
    const ac_tile_span columns = patch->tile.spans[0];
    const ac_tile_span rows = patch->tile.spans[ac_rows_axis(canvas->rank)];
    worker w;
    begin_worker(plan, patch->scratch, &w);
    ac_filter_state *const state = w.state;
    if (patch->is_first) {
        ac_begin_map_worker(&state->load, &plan->load, patch->scratch, patch->inputs);
        /* A stale NaN in a spare lane would send each row to the portable kernels. */
        memset(w.line, 0, (size_t)(plan->map_scratch.used - plan->line_slot));
    }
    if (patch->is_first || columns.start != state->tabled_column) {
        state->tabled_column = columns.start;
        state->origin = make_table(&w, columns.start);
    }
    /* The rows are innermost, so a tile that goes on from the one before is of the same image. */
    if (patch->is_first || rows.start != state->next_row) {
        state->place = ac_place_of_output(&plan->rows.filter, rows.start);
        state->ring_next = state->ring_end = 0;
    }
    state->next_row = rows.start + rows.extent;

    w.src = patch->src + state->origin * plan->columns.stride;
    w.index = plan->first_index + patch->tile.index - columns.start * canvas->axes[0].index -
              rows.start * ac_canvas_rows(canvas)->index + state->origin * plan->columns.index;
    ac_tap_range ranges[AC_FILTER_GROUP];
    for (ptrdiff_t row = 0; row < rows.extent; row++) {
        const ptrdiff_t j = row % AC_FILTER_GROUP;
        if (j == 0)
            ac_next_weights(&plan->rows.filter, &state->place, rows.extent - row, ranges,
                            w.weights);
        make_row(&w, &ranges[j], (float *)w.weights + j, patch->dst + row * canvas->pitch);
    }
}

void ac_paint_bins(const ac_canvas *canvas, const ac_patch *patch)
{
    const ac_filter_plan *plan = (const ac_filter_plan *)canvas;
    const ac_axis_filter *across = &plan->columns.filter;
    const ac_axis_filter *down = &plan->rows.filter;
    const ac_tile_span columns = patch->tile.spans[0];
    const ac_tile_span rows = patch->tile.spans[ac_rows_axis(canvas->rank)];
    const uint8_t *src =
        patch->src + ac_taps_around(across, ac_place_of_output(across, columns.start)).first;
    const ptrdiff_t first = ac_taps_around(down, ac_place_of_output(down, rows.start)).first;
    for (ptrdiff_t row = 0; row < rows.extent; row++)
        plan->kernels->bins(src + (first + row * (ptrdiff_t)down->sampler.step.whole) *
                                      plan->rows.stride,
                            plan->rows.stride, down->taps, across->taps, columns.extent,
                            patch->dst + row * canvas->pitch);
}
