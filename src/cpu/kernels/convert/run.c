#include "core/arithmetic.h"
#include "core/error.h"
#include "cpu/kernels/convert/block.h"
#include "cpu/kernels/convert/constants.h"
#include "cpu/kernels/convert/plan.h"
#include "cpu/kernels/pieces.h"

#include <arm_compute/window_loop.h>

#include <string.h>

typedef struct job {
    const ac_convert_plan_body *plan;
    const void *tables[AC_TERMS];
} job;

/* Constants are dear to make, so the window has the channels as its outermost axis. */
static int window_axis(const ac_convert_plan_body *plan, int axis)
{
    return axis == plan->channels.axis ? 0 : axis + (axis < plan->channels.axis);
}

typedef struct box {
    ac_pair offset;
    ptrdiff_t first_channel;
    ptrdiff_t extents[AC_MAX_RANK];
    ptrdiff_t slid[AC_MAX_RANK]; /* How far it reaches back into the box before. */
} box;

/* A move has fixed extents, so with one the last box slides back. With none it is shorter. */
static void locate(const ac_convert_plan_body *plan, const ac_loop *loop, box *b)
{
    const bool slides = plan->gather.kernel || plan->scatter.kernel;
    b->offset = (ac_pair){0, 0};
    b->first_channel = 0;
    for (int a = 0; a < plan->rank; a++) {
        const ac_cut_axis *axis = &plan->axes[a];
        ptrdiff_t start = loop->id.at[window_axis(plan, a)];
        const ptrdiff_t lacking = ac_max(start + axis->step - axis->extent, 0);
        b->slid[a] = slides ? lacking : 0;
        b->extents[a] = axis->step - lacking + b->slid[a];
        start -= b->slid[a];
        b->offset.src += start * axis->src;
        b->offset.dst += start * axis->dst;
        if (a == plan->channels.axis)
            b->first_channel = start;
    }
}

typedef struct box_constants {
    ptrdiff_t first_channel, period;
    ac_constants *at;
} box_constants;

static void fill_constants(const job *work, const box *b, box_constants *constants)
{
    const ac_convert_plan_body *plan = work->plan;
    const ac_channel_axis *channels = &plan->channels;
    const ptrdiff_t count = channels->axis >= 0 ? b->extents[channels->axis] : 1;
    ac_get_constants(&plan->choice, work->tables,
                     channels->first + b->first_channel * channels->step, channels->step, count,
                     constants->at);
    constants->first_channel = b->first_channel;
    if (plan->repeat == 0)
        return;

    const ptrdiff_t filled = count * plan->repeat;
    for (ptrdiff_t i = count - 1; i >= 0 && plan->repeat > 1; i--) {
        const ac_constants shared = constants->at[i];
        for (ptrdiff_t lane = i * plan->repeat; lane < (i + 1) * plan->repeat; lane++)
            constants->at[lane] = shared;
    }
    /* Doubling brings the period to a whole number of steps, if there is room. */
    ptrdiff_t period = filled;
    while (period % AC_CONVERT_LANES != 0 && 2 * period <= AC_MAX_BOX_CONSTANTS)
        period *= 2;
    constants->period = period;
    for (ptrdiff_t i = filled; i < ac_round_up(period, AC_CONVERT_LANES); i++)
        constants->at[i] = constants->at[i - filled];
}

/* Converts a box, whose sides each lie in their tensor or in a tile. */
static void convert_box(const ac_convert_plan_body *plan, const box *b,
                        const box_constants *constants, const uint8_t *src, uint8_t *dst)
{
    const ac_pair width = plan->choice.width;
    ac_convert_block block = {.rows = 1, .columns = 1, .constants = constants->at};
    if (plan->repeat > 0) {
        block.spacing = AC_CONSTANTS_BY_LANE;
        block.period = constants->period;
    }
    int a = plan->rank - 1;
    for (; a >= plan->rank - plan->run_rank; a--)
        block.columns *= b->extents[a];

    /* The first axis outside the run gives the rows, and the others are loops. */
    ac_box_loops loops;
    int loop_count = 0;
    int channel_loop = -1;
    for (ptrdiff_t inside = block.columns; a >= 0; inside *= b->extents[a--]) {
        if (b->extents[a] == 1)
            continue;
        const ac_axis axis = {b->extents[a],
                              plan->gather.kernel ? inside * width.src : plan->axes[a].src,
                              plan->scatter.kernel ? inside * width.dst : plan->axes[a].dst};
        if (block.rows == 1) {
            block.rows = axis.extent;
            block.row = (ac_pair){axis.src, axis.dst};
            if (a == plan->channels.axis)
                block.spacing = AC_CONSTANTS_BY_SWEEP;
        } else {
            channel_loop = a == plan->channels.axis ? loop_count : channel_loop;
            loops.axes[loop_count++] = axis;
        }
    }
    while (loop_count < AC_BOX_LOOPS)
        loops.axes[loop_count++].extent = 1;

    ac_box_cursor at = {.offset = {0, 0}};
    do {
        if (channel_loop >= 0)
            block.constants = constants->at + at.done[channel_loop];
        ac_convert_rows(&plan->choice, &block, src + at.offset.src, dst + at.offset.dst);
    } while (ac_box_next(&loops, &at));
}

/* In place, what a box has slid back over was converted before it was gathered. */
static void keep_overlap(const ac_convert_plan_body *plan, const box *b, const uint8_t *gathered,
                         uint8_t *converted)
{
    const ptrdiff_t width = plan->choice.width.dst;
    ptrdiff_t stride = width;
    for (int a = plan->rank - 1; a >= 0; stride *= b->extents[a--])
        for (ptrdiff_t i = 0; b->slid[a] > 0 && i < plan->volume * width;
             i += stride * b->extents[a])
            memcpy(converted + i, gathered + i, (size_t)(b->slid[a] * stride));
}

static void convert_piece(const void *context, const ac_window *piece, const uint8_t *src,
                          uint8_t *dst)
{
    const job *work = context;
    const ac_convert_plan_body *plan = work->plan;
    /* The constants come first. The output's tile lies at the end, and so is aligned too. */
    _Alignas(AC_LINE_BYTES) ac_constants scratch[AC_CONVERT_SCRATCH_BYTES / sizeof(ac_constants)];
    uint8_t *const bytes = (uint8_t *)scratch;
    uint8_t *const input_tile = plan->gather.kernel ? bytes + ac_constants_bytes(plan) : NULL;
    uint8_t *const output_tile =
        plan->scatter.kernel ? bytes + sizeof scratch - plan->volume * plan->choice.width.dst
                             : NULL;
    box_constants constants = {.first_channel = -1, .at = scratch};

    AC_EXECUTE_WINDOW_LOOP (loop, piece, NULL, 0) {
        box b;
        locate(plan, &loop, &b);
        if (b.first_channel != constants.first_channel)
            fill_constants(work, &b, &constants);
        const uint8_t *from = src + b.offset.src;
        uint8_t *to = dst + b.offset.dst;
        if (input_tile)
            ac_run_move(&plan->gather, from, input_tile);
        convert_box(plan, &b, &constants, input_tile ? input_tile : from,
                    output_tile ? output_tile : to);
        if (input_tile && output_tile && src == dst)
            keep_overlap(plan, &b, input_tile, output_tile);
        if (output_tile)
            ac_run_move(&plan->scatter, output_tile, to);
    }
}

static void run_job(const job *work, const uint8_t *src, uint8_t *dst,
                    const ac_scheduler *scheduler)
{
    const ac_convert_plan_body *plan = work->plan;
    const ac_pair width = plan->choice.width;
    ptrdiff_t bytes = ac_max(width.src, width.dst);
    ac_window boxes;
    boxes.rank = plan->rank;
    for (int a = 0; a < plan->rank; a++) {
        boxes.ranges[window_axis(plan, a)] =
            (ac_range){0, plan->axes[a].extent, plan->axes[a].step};
        bytes *= plan->axes[a].extent;
    }
    ac_run_in_pieces(convert_piece, work, &boxes, src, dst, bytes, scheduler);
}

ac_status ac_check_convert_tables(const ac_plan_head *head, const void *const *inputs,
                                  const void *output, ac_error *error)
{
    const ac_convert_plan_body *plan = (const ac_convert_plan_body *)head;
    size_t index = 0;
    for (ac_term_name name = 0; name < AC_TERMS; name++) {
        const ac_term *term = &plan->choice.terms[name];
        if (!term->table)
            continue;
        const size_t width = (size_t)ac_width_of(term->table);
        const size_t length = term->varies ? (size_t)plan->table_length : 1;
        const ac_operand table = {0, length * width, width - 1};
        AC_TRY(ac_check_input(&table, inputs, ++index, &head->writes, output, error));
    }
    return AC_OK;
}

void ac_run_convert(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                    const void *const *inputs, const ac_scheduler *scheduler)
{
    job work = {.plan = (const ac_convert_plan_body *)head};
    size_t index = 0;
    for (ac_term_name name = 0; name < AC_TERMS && head->further_inputs > 0; name++)
        if (work.plan->choice.terms[name].table)
            work.tables[name] = inputs[++index];
    run_job(&work, src, dst, scheduler);
}
