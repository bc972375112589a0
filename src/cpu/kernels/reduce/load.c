/* Planning a reduction that reads its input through the scratch.
 *
 * A load brings one block of one tile: so many terms for each of so many outputs. Either
 * kind may be innermost, whichever the choice found cheaper to load. */
#include "cpu/kernels/reduce/steps.h"

#include "core/arithmetic.h"
#include "cpu/kernels/pieces.h"

enum {
    LEAST_COLUMN_TERMS = 32, /* Fewer would not repay adding a block to the partials. */
    /* With more terms, a reduction seldom gets by without totals. */
    MOST_TERMS_IN_WHOLE_SCRATCH = 4096,
};

/* The block, and the limits on its two kinds of axes. */
typedef struct loaded_block {
    ac_growing_tile size;
    ptrdiff_t capacity;
    ptrdiff_t outputs, most_outputs;
    ptrdiff_t terms, most_terms;
} loaded_block;

static void grow_outputs(loaded_block *b, const ac_axis_order *order, ptrdiff_t wanted)
{
    ac_grow_tile(&b->size, order, wanted, ac_min(b->capacity, b->most_outputs * b->terms));
    b->outputs = b->size.volume / b->terms;
}

static void grow_terms(loaded_block *b, const ac_axis_order *order, ptrdiff_t wanted)
{
    b->terms =
        ac_grow_tile(&b->size, order, wanted, ac_min(b->capacity, b->most_terms * b->outputs));
}

/* Takes first what the kernel needs, then whole lines of the input and the output, then all that
 * fits. */
static void grow_block(const ac_reduce_problem *problem, const ac_reduce_choice *choice,
                       ac_reduce_plan_body *plan, loaded_block *b)
{
    const bool by_columns = choice->pattern == AC_BY_COLUMNS;
    const ptrdiff_t lanes = AC_VECTOR_BYTES / problem->width;
    const ptrdiff_t unit = problem->before ? AC_OP_LANES : lanes;
    const ptrdiff_t line = AC_LINE_BYTES / ac_min(problem->width, problem->all.width.src);
    const bool by_lane = by_columns || problem->count <= 4;
    ac_axis_order kept =
        ac_listed_order(plan->axes, plan->kept_rank, by_lane ? unit : 4, by_columns ? lanes : 1);
    const ac_axis_order reduced =
        ac_listed_order(plan->axes + plan->kept_rank, plan->reduced_rank, by_columns ? 1 : unit, 1);
    const ptrdiff_t across = ac_space_inner(&problem->kept, 0).src;
    if (by_columns) {
        grow_outputs(b, &kept, ac_max(line, choice->row.pitch));
        grow_terms(b, &reduced, LEAST_COLUMN_TERMS);
    } else {
        grow_terms(b, &reduced, line);
        if (across > 0 && across < AC_LINE_BYTES)
            grow_outputs(b, &kept, AC_LINE_BYTES / across);
        grow_terms(b, &reduced, b->capacity);
        if (ac_row_pattern(problem, b->terms * problem->width, problem->outputs) == AC_BY_LONG_ROWS)
            kept.unit = 1;
    }
    if (problem->count <= AC_SHORT_COUNT) {
        const ac_axis_order output = ac_stride_order(plan->axes, plan->kept_rank, AC_FOLLOW_OUTPUT);
        grow_outputs(b, &output, line / 2);
    }
    grow_outputs(b, &kept, b->capacity);
    grow_terms(b, &reduced, b->capacity);
}

/* Cuts the axes so that the partials and a loaded block fit in the scratch of a long reduction,
 * or else in all of it. */
static loaded_block cut_axes(const ac_reduce_problem *problem, const ac_reduce_choice *choice,
                             bool is_long, ac_reduce_plan_body *plan)
{
    const bool many_partials = problem->count < 16;
    plan->may_segment = is_long;
    ac_scratch scratch = ac_scratch_for_tile(problem, is_long);
    const ptrdiff_t partials =
        many_partials ? ac_scratch_left(&scratch) * 4 / 9 : AC_FEW_PARTIALS_BYTES;
    ac_scratch_take(&scratch, partials);
    const ptrdiff_t lanes = partials / ac_lane_bytes(problem);
    plan->pitch = (int16_t)choice->row.pitch;
    plan->copies =
        (int16_t)(plan->pitch > 1 ? ac_copies_in_row(problem, problem->count, plan->pitch, lanes)
                                  : 1);
    for (int a = 0; a < problem->all.rank; a++)
        plan->axes[a].step = 1;
    const ac_reduce_method *method = &problem->method;
    const ptrdiff_t row_step =
        method->short_row_step > 0 ? method->short_row_step : method->long_row_step;
    loaded_block b = {
        .size = {.volume = 1, .spare_axes = AC_TILE_AXES},
        .capacity = ac_scratch_left(&scratch) / problem->width,
        .outputs = 1,
        .most_outputs = plan->pitch > 1 ? plan->pitch : ac_limit_tile(problem, lanes, is_long),
        .terms = 1,
        .most_terms = choice->pattern == AC_BY_SHORT_ROWS ? AC_ROW_DEPTH * row_step
                                                          : AC_COLUMN_DEPTH * plan->copies,
    };
    /* Ops take one matrix at a call, so a block that they read in place has one run in a row. */
    const ac_axis run = ac_input_run(&problem->kept);
    if (problem->before && choice->pattern == AC_BY_COLUMNS && plan->pitch == 1 &&
        run.src == problem->all.width.src && run.extent >= AC_OP_LANES && problem->count >= 16)
        b.most_outputs = ac_min(b.most_outputs, run.extent);
    grow_block(problem, choice, plan, &b);
    plan->block_slot = ac_scratch_take(&scratch, b.size.volume * problem->width);
    while (plan->copies > b.terms)
        plan->copies /= 2;
    ac_count_blocks(problem, b.terms, plan);
    return b;
}

static void move_innermost(ac_tiled_axis *axes, int rank, int axis)
{
    const ac_tiled_axis moved = axes[axis];
    for (int a = axis; a < rank - 1; a++)
        axes[a] = axes[a + 1];
    axes[rank - 1] = moved;
}

/* Adds the block's part of some axes to the move, densely and from `stride` bytes up. */
static void add_to_move(const ac_tiled_axis *axes, int rank, ptrdiff_t stride, ac_space *moved)
{
    for (int a = rank - 1; a >= 0; a--) {
        if (axes[a].step > 1)
            moved->axes[moved->rank++] =
                (ac_axis){axes[a].step, axes[a].src, stride, axes[a].index};
        stride *= axes[a].step;
    }
}

void ac_plan_loads(const ac_reduce_problem *problem, const ac_reduce_choice *choice,
                   ac_reduce_plan_body *plan)
{
    const ptrdiff_t width = problem->width;
    const bool by_columns = choice->pattern == AC_BY_COLUMNS;
    ac_tiled_axis *const reduced = plan->axes + plan->kept_rank;
    move_innermost(by_columns ? plan->axes : reduced,
                   by_columns ? plan->kept_rank : plan->reduced_rank, choice->innermost);
    const bool needs_segments = plan->bytes >= AC_PARALLEL_BYTES &&
                                problem->outputs < problem->total_words / AC_LEAST_PIECES &&
                                problem->count > AC_SHORT_COUNT;
    loaded_block b = cut_axes(problem, choice,
                              needs_segments || problem->count > MOST_TERMS_IN_WHOLE_SCRATCH, plan);
    if (!plan->may_segment && ac_has_totals(plan))
        b = cut_axes(problem, choice, true, plan);

    plan->pattern = (uint8_t)choice->pattern;
    if (choice->pattern == AC_BY_SHORT_ROWS) {
        const bool packed = plan->block_count == 1 && ac_are_channels(problem, b.terms, b.outputs);
        plan->pattern = (uint8_t)(packed ? AC_BY_CHANNELS
                                         : ac_row_pattern(problem, b.terms * width, b.outputs));
    }
    plan->kernel = ac_find_reduce_kernel(problem, plan->pattern, &plan->backend);
    plan->args.output = by_columns ? width : b.terms * width;
    plan->args.row = 0;
    plan->args.element = by_columns ? b.outputs * width : width;
    plan->outputs = (int32_t)b.outputs;
    plan->final_lanes = (int16_t)b.outputs;
    plan->lanes = (int16_t)(b.outputs * plan->copies);
    plan->rows = 1;
    plan->length = (int32_t)b.terms;

    plan->row_axis = -1;
    plan->length_axis = (int8_t)(plan->reduced_rank - 1);
    while (plan->length_axis >= 0 &&
           reduced[plan->length_axis].step == reduced[plan->length_axis].extent)
        plan->length_axis--;

    ac_space moved = {.width = {problem->all.width.src, width}};
    add_to_move(plan->axes, plan->kept_rank, plan->args.output, &moved);
    add_to_move(reduced, plan->reduced_rank, plan->args.element, &moved);
    ac_add_map(&plan->head, &plan->load, &moved, problem->before, problem->features,
               &(ac_scratch){0, problem->map_bytes.src});
    plan->args.element *= plan->copies;

    for (ptrdiff_t a = plan->kept_rank - 1, lanes = 1; a >= 0; lanes *= plan->axes[a--].step)
        plan->layout.strides[a] = (int16_t)lanes;
}
