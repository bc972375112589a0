/* The rows of a filter's tile: see plan.h. */
#include "core/type_traits.h"
#include "cpu/kernels/filter/plan.h"

/* What the passes of one tile work with. */
typedef struct worker {
    const ac_filter_plan *plan;
    ac_filter_state *state;
    uint8_t *scratch;
    const uint8_t *src; /* The image's first row, at the strip's origin. */
    ptrdiff_t index;    /* Likewise, for the ops before. */
    ptrdiff_t channels;
    ac_weighted_columns columns;
} worker;

static const float all_the_weight = 1;

/* Makes the table of the strip that starts at column `first`, and returns its origin. */
static AC_NOINLINE ptrdiff_t make_table(const worker *w, ptrdiff_t first)
{
    const ac_filter_plan *plan = w->plan;
    const ac_axis_filter *filter = &plan->columns.filter;
    float *const weights = (float *)(void *)(w->scratch + plan->weights_slot);
    ac_mixed_number place = ac_place_of(filter, first);
    ptrdiff_t origin = 0;
    ptrdiff_t column = 0;
    ac_tap_window window = {0};
    for (ptrdiff_t i = 0; i < w->columns.groups * AC_FILTER_GROUP; i++) {
        if (i < plan->canvas.axes[0].step) {
            column = i;
            window = ac_next_weights(filter, &place, weights);
        }
        if (i == 0)
            origin = ac_min(window.start, filter->sampler.last + 1 - plan->span);
        ac_pixel_group *group =
            (ac_pixel_group *)(w->scratch + plan->table_slot +
                               i / AC_FILTER_GROUP * ac_group_bytes(filter->taps));
        const ptrdiff_t j = i % AC_FILTER_GROUP;
        const ptrdiff_t from_start = window.start - origin - (plan->pixel < 0 ? plan->span - 1 : 0);
        group->src[j] = (int32_t)(from_start * w->columns.stride);
        group->dst[j] = (int32_t)(column * w->channels * 4);
        for (ptrdiff_t k = 0; k < filter->taps; k++)
            ((float *)(group + 1))[k * AC_FILTER_GROUP + j] = weights[k];
    }
    return origin;
}

/* With fewer lanes than the kernel takes, both sides lie in the scratch and have room for those. */
AC_INLINE void run_vertical(const ac_filter_plan *plan, const ac_weighted_rows *rows,
                            ptrdiff_t lanes, uint8_t *dst)
{
    if (!plan->kernels->vertical(rows, ac_max(lanes, AC_FILTER_LANES), dst))
        ac_redo_vertical(rows, lanes, dst);
}

AC_INLINE void run_horizontal(const worker *w, uint8_t *dst)
{
    const uint8_t *line = w->scratch + w->plan->line_slot;
    if (!w->plan->kernels->horizontal(&w->columns, line, dst))
        ac_redo_horizontal(&w->columns, line, dst);
}

AC_INLINE void clamp_between_passes(const ac_filter_plan *plan, uint8_t *line, ptrdiff_t lanes)
{
    if (plan->lowest < plan->highest)
        plan->kernels->clamp(line, lanes, plan->lowest, plan->highest);
}

static ptrdiff_t line_lanes(const worker *w)
{
    return (w->plan->span - 1) * ac_abs(w->plan->pixel) + w->channels;
}

/* Makes the line of a weighted sum of the input's rows. */
static void make_line(const worker *w, ac_tap_window window, const float *weights)
{
    const ac_filter_plan *plan = w->plan;
    const uint8_t *src = w->src + window.start * plan->rows.stride;
    uint8_t *const line = w->scratch + plan->line_slot;
    ac_weighted_rows rows = {.weights = weights,
                             .count = window.count,
                             .from = plan->type,
                             .to = AC_TYPE_F32,
                             .settles = w->columns.settles && !plan->has_columns_first};
    if (!ac_is_linked(&plan->load)) {
        rows.first = src + ac_min((plan->span - 1) * plan->columns.stride, 0);
        rows.pitch = plan->rows.stride;
        run_vertical(plan, &rows, line_lanes(w), line);
        return;
    }
    const ptrdiff_t lanes = plan->block_columns * w->channels;
    uint8_t *const block = w->scratch + plan->block_slot;
    rows.first = block;
    rows.pitch = lanes * plan->canvas.width;
    for (ptrdiff_t done = 0; done < plan->span; done += plan->block_columns) {
        const ptrdiff_t column = ac_min(done, plan->span - plan->block_columns);
        ac_run_map(&w->state->load, src + column * plan->columns.stride, block,
                   w->index + window.start * plan->rows.index + column * plan->columns.index);
        run_vertical(plan, &rows, lanes, line + column * w->channels * 4);
    }
}

static uint8_t *ring_row(const worker *w, ptrdiff_t row)
{
    return w->scratch + w->plan->ring_slot + row % w->plan->rows.filter.taps * w->plan->ring_pitch;
}

static void make_row(const worker *w, uint8_t *dst)
{
    const ac_filter_plan *plan = w->plan;
    const ptrdiff_t lanes = plan->canvas.axes[0].step * w->channels;
    float *const weights = (float *)(void *)(w->scratch + plan->weights_slot);
    const ac_tap_window window = ac_next_weights(&plan->rows.filter, &w->state->place, weights);
    uint8_t *const ring = w->scratch + plan->ring_slot;
    ac_weighted_rows rows = {ring, .weights = &all_the_weight, 1, AC_TYPE_F32, plan->type};
    if (plan->has_columns_first) {
        const ptrdiff_t end = window.start + window.count;
        for (ptrdiff_t row = ac_max(w->state->ring_end, window.start); row < end; row++) {
            uint8_t *const filtered = ring_row(w, row);
            make_line(w, (ac_tap_window){row, 1}, &all_the_weight);
            run_horizontal(w, filtered);
            clamp_between_passes(plan, filtered, lanes);
        }
        w->state->ring_end = end;
        rows = (ac_weighted_rows){ring_row(w, window.start),
                                  plan->ring_pitch,
                                  ring,
                                  ring + plan->rows.filter.taps * plan->ring_pitch,
                                  weights,
                                  window.count,
                                  AC_TYPE_F32,
                                  plan->type,
                                  w->columns.settles};
    } else {
        make_line(w, window, weights);
        clamp_between_passes(plan, w->scratch + plan->line_slot, line_lanes(w));
        run_horizontal(w, ring);
    }
    run_vertical(plan, &rows, lanes, dst);
}

void ac_paint_filter(const ac_canvas *canvas, const ac_patch *patch)
{
    const ac_filter_plan *plan = (const ac_filter_plan *)canvas;
    const ac_tile_span columns = patch->place.spans[0];
    const ac_tile_span rows = patch->place.spans[canvas->rank - 1];
    ac_filter_state *const state = (ac_filter_state *)patch->scratch;
    worker w = {plan, state, patch->scratch, .channels = canvas->axes[canvas->rank - 2].step};
    w.columns = (ac_weighted_columns){(const ac_pixel_group *)(w.scratch + plan->table_slot),
                                      ac_divide_up(columns.extent, AC_FILTER_GROUP),
                                      plan->columns.filter.taps,
                                      w.channels,
                                      plan->pixel * 4,
                                      ac_is_float(plan->type)};
    if (patch->is_first)
        ac_begin_map_worker(&state->load, &plan->load, w.scratch, patch->inputs);
    if (patch->is_first || columns.start != state->tabled_column) {
        state->tabled_column = columns.start;
        state->origin = make_table(&w, columns.start);
    }
    /* The rows are innermost, so a tile that goes on from the one before is of the same image. */
    if (patch->is_first || rows.start != state->next_row) {
        state->place = ac_place_of(&plan->rows.filter, rows.start);
        state->ring_end = 0;
    }
    state->next_row = rows.start + rows.extent;

    w.src = patch->src + state->origin * plan->columns.stride;
    w.index = plan->first_index + patch->place.index - columns.start * canvas->axes[0].index -
              rows.start * canvas->axes[canvas->rank - 1].index +
              state->origin * plan->columns.index;
    for (ptrdiff_t row = 0; row < rows.extent; row++)
        make_row(&w, patch->dst + row * canvas->pitch);
}

void ac_paint_boxes(const ac_canvas *canvas, const ac_patch *patch)
{
    const ac_filter_plan *plan = (const ac_filter_plan *)canvas;
    const ac_axis_filter *across = &plan->columns.filter;
    const ac_axis_filter *down = &plan->rows.filter;
    const ac_tile_span columns = patch->place.spans[0];
    const ac_tile_span rows = patch->place.spans[canvas->rank - 1];
    const uint8_t *src =
        patch->src + ac_taps_around(across, ac_place_of(across, columns.start)).first;
    const ptrdiff_t first = ac_taps_around(down, ac_place_of(down, rows.start)).first;
    for (ptrdiff_t row = 0; row < rows.extent; row++)
        plan->kernels->box(src + (first + row * (ptrdiff_t)down->sampler.step.whole) *
                                     plan->rows.stride,
                           plan->rows.stride, down->taps, across->taps, columns.extent,
                           patch->dst + row * canvas->pitch);
}
