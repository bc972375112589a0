/* Cutting the reduced axes into blocks. */
#include "cpu/kernels/reduce/steps.h"

#include "core/arithmetic.h"
#include "cpu/kernels/reduce/streams.h"

enum {
    /* With a block's own depth and the combinings, this keeps an f32 sum within its error bound. */
    MAX_BLOCKS_PER_TOTAL = 32,
    MAX_PASSES_PER_TOTAL = 96, /* Likewise: a pass is 12 deep, where a block may be 64. */
    SHORT_AXIS = 8,            /* A kernel's loop over fewer steps is mostly set-up. */
};

/* The elements of a row that make one step of the kernel, and the steps that a block may have. */
static ptrdiff_t step_and_depth(const ac_reduce_problem *problem, const ac_reduce_plan_body *plan,
                                ptrdiff_t *depth)
{
    const ac_reduce_method *method = &problem->method;
    switch (plan->pattern) {
    case AC_BY_LONG_ROWS: *depth = AC_ROW_DEPTH; return method->long_row_step;
    case AC_BY_SHORT_ROWS: *depth = AC_ROW_DEPTH; return method->short_row_step;
    case AC_BY_COLUMNS:
        *depth = ac_column_depth(method->family[plan->backend]->column_depth, problem->width);
        return plan->copies;
    default: *depth = AC_COLUMN_DEPTH; return 1;
    }
}

/* The innermost of the first `rank` axes but `taken`, unless it is short and another is not. */
static int8_t loop_axis(const ac_tiled_axis *axes, int rank, int taken)
{
    int best = -1;
    for (int a = rank - 1; a >= 0 && (best < 0 || axes[best].extent < SHORT_AXIS); a--)
        if (a != taken && (best < 0 || axes[a].extent / 2 > axes[best].extent))
            best = a;
    return (int8_t)best;
}

/* Gives the wide row its reduced axes, which are combined after the kernel. */
static void plan_combinings(const ac_reduce_problem *problem, const ac_wide_row *row,
                            ac_reduce_plan_body *plan)
{
    ac_tiled_axis *const whole = plan->axes + problem->all.rank - row->reduced_axes;
    plan->copies = (int16_t)row->copies;
    plan->pitch = (int16_t)row->pitch;
    for (int i = 0; i < row->reduced_axes; i++) {
        whole[i].step = whole[i].extent;
        plan->direct.combinings[i] = (ac_combining){
            (int16_t)whole[i].extent, (int16_t)(whole[i].src / problem->width), false};
    }
}

void ac_plan_blocks(const ac_reduce_problem *problem, const ac_reduce_choice *choice,
                    ac_reduce_plan_body *plan)
{
    plan->pattern = (uint8_t)choice->pattern;
    if (choice->pattern == AC_BY_SHORT_ROWS)
        plan->pattern = (uint8_t)ac_row_pattern(
            problem, ac_space_inner(&problem->reduced, 0).extent * problem->width,
            problem->outputs);
    plan->kernel = ac_find_reduce_kernel(problem, plan->pattern, &plan->backend);
    plan_combinings(problem, &choice->row, plan);
    for (int a = problem->kept.rank; a < problem->all.rank; a++)
        plan->axes[a].least = 1; /* No term may count twice. */

    ac_tiled_axis *const axes = plan->axes + plan->kept_rank;
    const int rank = plan->reduced_rank - choice->row.reduced_axes;
    const bool any_length = choice->row.copies == 1 &&
                            (plan->pattern == AC_BY_COLUMNS || plan->pattern == AC_BY_ELEMENTS);
    plan->length_axis = (int8_t)(any_length ? loop_axis(axes, rank, -1) : rank - 1);
    plan->row_axis = loop_axis(axes, rank, plan->length_axis);

    ptrdiff_t depth;
    const ptrdiff_t step = step_and_depth(problem, plan, &depth);
    /* A combining adds up many lanes, so even one block of a wide row could overflow a partial. */
    if (problem->method.most_terms > 0)
        depth = ac_min(depth, problem->method.most_terms / (choice->row.combined * step));
    const ptrdiff_t streams = ac_streams_for(problem, choice);
    if (streams > 0) {
        depth = streams;
        plan->passes = (uint8_t)ac_min(ac_passes_for(axes[plan->length_axis].src),
                                       ac_divide_up(axes[plan->length_axis].extent, streams));
        plan->args.columns = plan->kernel;
        plan->args.streams = (uint8_t)streams;
        plan->kernel = ac_reduce_in_streams;
    }
    plan->rows = plan->length = 1;
    plan->args.row = plan->args.element = 0;
    if (plan->length_axis >= 0) {
        ac_tiled_axis *length = &axes[plan->length_axis];
        length->step = ac_even_step(length->extent, depth * step * ac_max(plan->passes, 1), step);
        plan->length = (int32_t)length->step;
        plan->args.element = length->src * choice->row.copies;
    }
    if (plan->row_axis >= 0) {
        ac_tiled_axis *rows = &axes[plan->row_axis];
        const ptrdiff_t limit = ac_min(depth / ac_divide_up(plan->length, step), AC_COLUMN_DEPTH);
        rows->step = ac_even_step(rows->extent, ac_max(limit, 1), 1);
        plan->rows = (int32_t)rows->step;
        plan->args.row = rows->src;
    }
    ac_count_blocks(problem, choice->row.combined * plan->rows * plan->length, plan);
}

void ac_count_blocks(const ac_reduce_problem *problem, ptrdiff_t elements,
                     ac_reduce_plan_body *plan)
{
    plan->block_count = ac_count_steps(plan->axes + plan->kept_rank, plan->reduced_rank);
    ptrdiff_t most =
        ac_has_streams(plan) ? MAX_PASSES_PER_TOTAL / plan->passes : MAX_BLOCKS_PER_TOTAL;
    if (problem->count <= AC_SHORT_COUNT)
        most = AC_SHORT_COUNT;
    if (problem->method.most_terms > 0)
        most = ac_min(problem->method.most_terms / elements, INT16_MAX);
    plan->blocks_per_total = (int16_t)most;
}
