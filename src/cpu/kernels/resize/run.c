#include "core/arithmetic.h"
#include "cpu/kernels/convert/block.h"
#include "cpu/kernels/pieces.h"
#include "cpu/kernels/resize/plan.h"

#include <arm_compute/window_loop.h>

#include <string.h>

/* A whole number of steps of a conversion, and of pixels of 1 to 4 channels. */
enum { CONSTANTS_PERIOD = 3 * AC_CONVERT_LANES };

/* What one thread works with. */
typedef struct worker {
    const ac_resize_plan_body *plan;
    ac_convert_block block;
    ac_constants constants[CONSTANTS_PERIOD];
    _Alignas(AC_LINE_BYTES) uint8_t scratch[AC_RESIZE_SCRATCH_BYTES];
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

static void resample_row(const worker *w, const uint8_t *row, uint8_t *line)
{
    const ac_resize_plan_body *plan = w->plan;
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
    const bool is_second = row % 2 != 0 && plan->line_pitch > 0;
    const ptrdiff_t line = plan->lines + (is_second ? plan->line_pitch : 0);
    if (held[is_second] != row) {
        held[is_second] = row;
        resample_row(w, image + row * plan->axes[ac_rows_place(plan)].src, w->scratch + line);
    }
    return line;
}

static void blend_and_convert(worker *w, const ac_tap_offsets *lines, uint8_t *dst)
{
    const ac_resize_plan_body *plan = w->plan;
    uint8_t *tile = w->scratch + (ac_has_one_line(plan) ? plan->lines : plan->blended_tile);
    if (!ac_has_one_line(plan))
        plan->blend_lines(lines, &plan->vertical, w->scratch, tile);
    if (plan->move_kind == AC_SPLIT_MOVE) {
        ac_run_move(&plan->move, tile, w->scratch + plan->move_tile);
        tile = w->scratch + plan->move_tile;
    }
    ac_convert_rows(&plan->conversion, &w->block, tile, dst);
}

/* Makes `count` rows of a strip, from where the sampler stands. */
static void make_rows(worker *w, ac_sampler *sampler, ptrdiff_t count, ptrdiff_t *held,
                      const uint8_t *image, uint8_t *dst, ptrdiff_t pitch)
{
    const ac_resize_plan_body *plan = w->plan;
    for (ptrdiff_t r = 0; r < count; r++) {
        const ac_taps taps = ac_next_taps(sampler);
        ac_tap_offsets lines = {.weight = ac_weight_of(plan->blend, taps.weight)};
        if (ac_is_fused(plan)) {
            const ptrdiff_t stride = plan->axes[ac_rows_place(plan)].src;
            const ac_tap_offsets rows = {taps.nearer * stride, taps.farther * stride, lines.weight};
            plan->lookup((const ac_resize_step *)w->scratch, plan->entries, &plan->horizontal,
                         image, plan->blend_lines ? w->scratch + plan->lines : dst + r * pitch,
                         &rows);
            lines.nearer = lines.farther = plan->lines;
        } else {
            lines.nearer = line_of(w, image, taps.nearer, held);
            lines.farther = line_of(w, image, taps.farther, held);
        }
        if (plan->conversion.kernel)
            blend_and_convert(w, &lines, dst + r * pitch);
        else if (plan->blend_lines)
            plan->blend_lines(&lines, &plan->vertical, w->scratch, dst + r * pitch);
    }
}

/* `sampler` stands at the start of the range. */
static void resize_strip(worker *w, const ac_range *range, ac_sampler sampler, const uint8_t *image,
                         uint8_t *dst)
{
    const ac_resize_plan_body *plan = w->plan;
    const ac_cut_axis *rows = &plan->axes[ac_rows_place(plan)];
    ptrdiff_t held[2] = {-1, -1};
    if (plan->move_kind != AC_SCATTER_MOVE) {
        make_rows(w, &sampler, range->end - range->start, held, image,
                  dst + range->start * rows->dst, rows->dst);
        return;
    }
    uint8_t *tile = w->scratch + plan->move_tile;
    const ptrdiff_t pitch =
        plan->axes[0].step * plan->axes[ac_channels_place(plan)].step * plan->width.dst;
    for (ptrdiff_t row = range->start; row < range->end; row += rows->step) {
        if (range->end - row < rows->step) {
            row = range->end - rows->step;
            sampler = plan->row_sampler;
            ac_skip_samples(&sampler, row);
        }
        make_rows(w, &sampler, rows->step, held, image, tile, pitch);
        ac_run_move(&plan->move, tile, dst + row * rows->dst);
    }
}

/* Sets up the conversion of the boxes that start at a channel. */
static void list_constants(worker *w, ptrdiff_t first)
{
    const ac_resize_plan_body *plan = w->plan;
    const ac_channel_axis *axis = &plan->constant_axis;
    const ptrdiff_t channels = ac_varies_in_box(plan) ? plan->axes[axis->axis].step : 1;
    const bool by_lane = channels > 1 && plan->is_packed && plan->move_kind != AC_SPLIT_MOVE;
    for (ptrdiff_t i = 0; i < (by_lane ? CONSTANTS_PERIOD : channels); i++)
        w->constants[i] = i < channels
                              ? plan->conversion.listed[axis->first + (first + i) * axis->step]
                              : w->constants[i - channels];
    w->block = (ac_convert_block){.rows = plan->converted.count,
                                  .columns = plan->converted.lanes,
                                  .row = plan->converted.stride,
                                  .constants = w->constants,
                                  .spacing = by_lane        ? AC_CONSTANTS_BY_LANE
                                             : channels > 1 ? AC_CONSTANTS_BY_SWEEP
                                                            : AC_SAME_CONSTANTS,
                                  .period = CONSTANTS_PERIOD};
}

static void resize_piece(const void *context, const ac_window *piece, const uint8_t *src,
                         uint8_t *dst)
{
    const ac_resize_plan_body *plan = context;
    worker w;
    w.plan = plan;

    ac_window strips = *piece;
    const ac_range *rows = &piece->ranges[--strips.rank];
    ac_sampler sampler = plan->row_sampler;
    ac_skip_samples(&sampler, rows->start);

    ptrdiff_t listed_column = -1;
    ptrdiff_t listed_channel = -1;
    AC_EXECUTE_WINDOW_LOOP (loop, &strips, NULL, 0) {
        ac_pair offset = {0, 0};
        ptrdiff_t column = 0;
        ptrdiff_t channel = 0;
        for (int a = 0; a < strips.rank; a++) {
            const ac_cut_axis *axis = &plan->axes[a];
            const ptrdiff_t start = ac_min(loop.id.at[a], axis->extent - axis->step);
            offset.dst += start * axis->dst;
            if (a == 0)
                column = start;
            else
                offset.src += start * axis->src;
            if (a == plan->constant_axis.axis)
                channel = start;
        }
        if (column != listed_column)
            ac_make_resize_table(plan, column, w.scratch);
        if (channel != listed_channel && plan->conversion.kernel)
            list_constants(&w, channel);
        listed_column = column;
        listed_channel = channel;
        resize_strip(&w, rows, sampler, src + offset.src, dst + offset.dst);
    }
}

void ac_run_resize(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                   const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)inputs;
    enum { COST = 4 }; /* A byte of output takes at least as long as a copy of so many. */
    const ac_resize_plan_body *plan = (const ac_resize_plan_body *)head;
    ptrdiff_t bytes = plan->width.dst;
    ac_window boxes;
    boxes.rank = plan->rank;
    for (int a = 0; a < plan->rank; a++) {
        boxes.ranges[a] = (ac_range){0, plan->axes[a].extent, plan->axes[a].step};
        bytes *= plan->axes[a].extent;
    }
    ac_run_in_pieces(resize_piece, plan, &boxes, src, dst, ac_min(bytes, PTRDIFF_MAX / COST) * COST,
                     scheduler);
}
