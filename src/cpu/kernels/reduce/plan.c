/* The reduce engine: any reduction of any view, into any view. */
#include "cpu/kernels/reduce/plan.h"

#include "core/arithmetic.h"
#include "core/error.h"
#include "core/reduction.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/pieces.h"
#include "cpu/kernels/reduce/steps.h"
#include "cpu/portable/reduce/scalar.h"

#include <math.h>

enum {
    SEGMENT_BYTES = 128 << 10, /* Beside this, clearing and merging its totals costs nothing. */
    SEGMENT_TERMS = 512,       /* Nor beside so many terms of each output. */
    MANY_TOTALS = 16,          /* From here on, it takes twice the input to repay them. */
    LARGE_BYTES = 2 << 20,     /* From here on, pieces for threads matter more than wide tiles. */
    MAX_PIECES = 64,           /* Of tiles times segments: eight for each of eight threads. */
};

/* Sliding windows may give a kept axis and a reduced one the same stride. The kept one goes inside,
 * where it can make columns. */
static void break_ties(ac_space *space)
{
    bool has_swapped = false;
    for (ac_axis *inner = space->axes + 1; inner < space->axes + space->rank; inner++) {
        if (inner->src == inner[-1].src && inner->dst == 0 && inner[-1].dst != 0) {
            const ac_axis kept = inner[-1];
            inner[-1] = *inner;
            *inner = kept;
            has_swapped = true;
        }
    }
    if (has_swapped)
        ac_space_merge(space);
}

static void split_axes(ac_reduce_problem *problem)
{
    problem->kept.rank = problem->reduced.rank = 0;
    problem->kept.width = problem->reduced.width = (ac_pair){problem->width, problem->width};
    ptrdiff_t outputs = 1;
    ptrdiff_t count = 1;
    ptrdiff_t span = problem->width;
    for (const ac_axis *axis = problem->all.axes; axis != problem->all.axes + problem->all.rank;
         axis++) {
        if (axis->dst == 0) {
            problem->reduced.axes[problem->reduced.rank++] = *axis;
            count *= axis->extent;
        } else {
            problem->kept.axes[problem->kept.rank++] = *axis;
            outputs *= axis->extent;
        }
        span += (axis->extent - 1) * axis->src;
    }
    problem->outputs = outputs;
    problem->count = count;
    /* Windows and broadcasts have more elements than memory, and a slice has fewer. */
    problem->is_uncached = ac_min(span, outputs * count * problem->width) >= AC_UNCACHED_BYTES;
}

ac_status ac_pose_reduction(const ac_tensor_info *input, const ac_tensor_info *output,
                            const ac_plan_options *options, ac_reduce_problem *problem,
                            ac_error *error)
{
    AC_TRY(ac_allowed_features(options, &problem->features, error));
    problem->type = input->type;
    problem->count = 0;
    const ptrdiff_t elements = ac_space_begin(&problem->all, input, output);
    problem->width = problem->all.width.src;
    if (elements > 0) {
        ac_space_simplify(&problem->all, AC_FOLLOW_INPUT);
        break_ties(&problem->all);
        split_axes(problem);
    }
    return AC_OK;
}

/* Starts with tiles and blocks of one element, and no stage that can be left out. */
static void begin_plan(const ac_reduce_problem *problem, ac_reduce_plan_body *plan)
{
    plan->args = (ac_reduce_args){.zero_point = problem->method.zero_point,
                                  .order = problem->method.finish_args.order};
    plan->bytes = problem->outputs * problem->count * problem->width;
    plan->kept_rank = (int8_t)problem->kept.rank;
    plan->reduced_rank = (int8_t)problem->reduced.rank;
    for (int a = 0; a < problem->all.rank; a++) {
        const ac_axis *axis = a < problem->kept.rank
                                  ? &problem->kept.axes[a]
                                  : &problem->reduced.axes[a - problem->kept.rank];
        plan->axes[a] = (ac_cut_axis){axis->extent, 1, axis->src, axis->dst};
    }
    plan->ragged_axis = -1;
    plan->staging_offset = 0;
    plan->scatter.kernel = NULL;
    plan->may_segment = problem->count > AC_SHORT_COUNT;
    plan->passes = 0;
    plan->segments = 1;
}

/* A tile is finished straight into the output if it lies there as among the partials. */
static void plan_scatter(const ac_reduce_problem *problem, ac_reduce_plan_body *plan)
{
    ac_space moved;
    moved.rank = 0;
    moved.width.src = moved.width.dst = problem->all.width.dst;
    moved.offset = (ac_pair){0, 0};
    ptrdiff_t outputs = 1;
    bool alike = true;
    for (int a = 0; a < plan->kept_rank; a++) {
        const ac_cut_axis *axis = &plan->axes[a];
        if (axis->step == 1)
            continue;
        const ptrdiff_t stride = plan->layout.strides[a] * moved.width.dst;
        moved.axes[moved.rank++] = (ac_axis){axis->step, stride, axis->dst};
        alike = alike && stride == axis->dst;
        outputs *= axis->step;
    }
    if (!alike || outputs != plan->slots)
        ac_plan_move(&moved, problem->features, &plan->scatter);
}

AC_NOINLINE ac_window ac_block_grid(const ac_reduce_plan_body *plan)
{
    ac_window grid = {.rank = plan->reduced_rank};
    for (int a = 0; a < grid.rank; a++) {
        const ac_cut_axis *axis = &plan->axes[plan->kept_rank + a];
        grid.ranges[a] = (ac_range){0, ac_divide_up(axis->extent, axis->step), 1};
    }
    return grid;
}

static void plan_segments(const ac_reduce_problem *problem, ac_reduce_plan_body *plan)
{
    if (plan->bytes < AC_PARALLEL_BYTES || !plan->may_segment)
        return;
    const ptrdiff_t tiles = ac_count_steps(plan->axes, plan->kept_rank);
    if (tiles >= AC_AMPLE_PIECES)
        return;
    const ptrdiff_t room = AC_TOTAL_WORDS / (tiles * plan->slots * plan->total_words);
    if (ac_can_narrow(plan) && room < AC_LEAST_PIECES &&
        problem->outputs / AC_LEAST_PIECES >= plan->least_outputs)
        return;
    const ptrdiff_t repaid = problem->outputs >= MANY_TOTALS ? plan->bytes / (2 * SEGMENT_BYTES)
                                                             : plan->bytes / SEGMENT_BYTES + 1;
    const ptrdiff_t wanted =
        ac_min(ac_min(repaid, MAX_PIECES) / tiles, problem->count / SEGMENT_TERMS);
    if (ac_min(room, wanted) > 1) {
        const ac_window grid = ac_block_grid(plan);
        plan->segments = (uint8_t)ac_cut_window(&grid, ac_min(room, wanted)).pieces;
    }
}

static void describe(const ac_plan_head *head, ac_text *text)
{
    static const char *const families[] = {
        [AC_REDUCE_SUM] = "sum",
        [AC_REDUCE_MEAN] = "sum",
        [AC_REDUCE_MIN] = "min",
        [AC_REDUCE_MAX] = "max",
        [AC_REDUCE_SUM_OF_SQUARES] = "squares",
        [AC_REDUCE_MEAN_OF_SQUARES] = "squares",
        [AC_REDUCE_VARIANCE] = "moments",
        [AC_REDUCE_ARGMIN] = "argmin",
        [AC_REDUCE_ARGMAX] = "argmax",
    };
    static const char *const names[AC_REDUCE_PATTERNS] = {
        [AC_BY_ELEMENTS] = "elements",     [AC_BY_COLUMNS] = "columns",
        [AC_BY_CHANNELS] = "channels",     [AC_BY_NARROW_COLUMNS] = "narrow_columns",
        [AC_BY_SHORT_ROWS] = "short_rows", [AC_BY_LONG_ROWS] = "long_rows",
    };
    const ac_reduce_plan_body *plan = (const ac_reduce_plan_body *)head;
    const ac_type type = plan->finish_args.from;
    ac_space space = {.rank = plan->kept_rank + plan->reduced_rank, .width.src = ac_width_of(type)};
    for (int a = 0; a < space.rank; a++)
        space.axes[a] = (ac_axis){plan->axes[a].extent, plan->axes[a].src, plan->axes[a].dst};
    ac_text_append(text, "%s ", ac_reduction_name(plan->reduction));
    ac_space_describe(&space, text);
    if (ac_gathers(plan)) {
        ac_text_append(text, ", gather ");
        ac_describe_move(&plan->gather, text);
    }
    ac_text_append(text, ", kernel %s_%s_%s (%s)", families[plan->reduction], names[plan->pattern],
                   ac_type_name(type), ac_backend_name(plan->backend));
    if (ac_has_streams(plan))
        ac_text_append(text, " in %d streams", plan->args.streams);
    if (plan->lanes > plan->slots)
        ac_text_append(
            text, ", fold%s (%s)",
            !ac_gathers(plan) && plan->copies == 1 && plan->direct.folds->packs ? " and pack" : "",
            ac_backend_name(ac_finds_extreme(plan->reduction) ? plan->backend
                                                              : AC_BACKEND_PORTABLE));
    if (ac_has_totals(plan))
        ac_text_append(text, ", totals and finish (%s)", ac_backend_name(AC_BACKEND_PORTABLE));
    else if (plan->finish)
        ac_text_append(text, ", finish (%s)", ac_backend_name(plan->finish_backend));
    if (plan->scatter.kernel) {
        ac_text_append(text, ", scatter ");
        ac_describe_move(&plan->scatter, text);
    }
}

/* The parts into which threads can cut some axes. A short last step joins the one before it. */
static ptrdiff_t count_parts(const ac_cut_axis *axes, int rank)
{
    ptrdiff_t parts = 1;
    for (int a = 0; a < rank; a++)
        parts *= axes[a].extent / axes[a].step;
    return parts;
}

static bool has_enough_pieces(const ac_reduce_plan_body *plan)
{
    if (plan->bytes < LARGE_BYTES)
        return true;
    if (plan->segments == 1)
        return ac_can_narrow(plan) || count_parts(plan->axes, plan->kept_rank) >= AC_LEAST_PIECES;
    return ac_count_steps(plan->axes, plan->kept_rank) * plan->segments >= AC_LEAST_PIECES;
}

static void plan_stages(const ac_reduce_problem *problem, const ac_reduce_choice *choice,
                        ac_reduce_plan_body *plan)
{
    begin_plan(problem, plan);
    if (choice->gathers) {
        ac_plan_gather(problem, choice, plan);
    } else {
        ac_plan_blocks(problem, choice, plan);
        ac_plan_tiles(problem, choice, plan);
    }
    plan_scatter(problem, plan);
    plan_segments(problem, plan);
}

void ac_plan_reduction(ac_reduce_problem *problem, ac_plan *whole_plan)
{
    const ac_reduce_method *method = &problem->method;
    ac_reduce_plan_body *plan = (ac_reduce_plan_body *)whole_plan;
    plan->reduction = (uint8_t)method->reduction;
    plan->reducer = method->reducer;
    plan->are_sound = method->are_sound;
    plan->partial_bytes = method->partial_bytes;
    plan->total_words = method->total_words;
    plan->finish = method->finish;
    plan->finish_backend = method->finish_backend;
    plan->finish_args = method->finish_args;

    /* Halves the tiles until threads have enough pieces, or a tile is down to a vector. */
    const ac_reduce_choice choice = ac_choose_reduction(problem);
    problem->most_lanes = INT16_MAX;
    do {
        plan_stages(problem, &choice, plan);
        problem->most_lanes = ac_min(problem->most_lanes, plan->lanes) / 2;
    } while (!has_enough_pieces(plan) && problem->most_lanes * problem->width >= AC_VECTOR_BYTES);
    plan->results_offset =
        (int16_t)(method->finishes_apart
                      ? ac_round_up((ptrdiff_t)plan->slots * plan->partial_bytes, AC_VECTOR_BYTES)
                      : 0);
    plan->in_output = !plan->finish && !plan->scatter.kernel && !ac_gathers(plan) &&
                      plan->lanes == plan->slots && !ac_has_totals(plan);
    ac_plan_head_init(&plan->head, sizeof *plan, &problem->all);
    plan->head.run = ac_reduce_runner(plan);
    plan->head.describe = describe;
}

ac_status ac_plan_empty_reduction(const ac_reduce_method *method, bool is_undefined,
                                  const ac_tensor_info *output, const ac_plan_options *options,
                                  ac_plan *plan, ac_error *error)
{
    const ac_total nothing[AC_MAX_TOTAL_WORDS] = {{0}};
    uint64_t element;
    if (is_undefined && ac_is_float(output->type))
        ac_store_float_mean(output->type, &method->finish_args.sum, NAN, &element);
    else
        method->reducer->finish_totals(&method->finish_args, nothing, 1, (uint8_t *)&element);
    return ac_plan_fill_engine(&element, output, options, plan, error);
}

void ac_choose_finish(const ac_reduce_family family, ac_type type, ac_reduce_problem *problem)
{
    AC_FOR_EACH_BACKEND (backend, family, problem->features) {
        problem->method.finish = family[backend]->types[type].finish;
        problem->method.finish_backend = (uint8_t)backend;
        if (problem->method.finish)
            return;
    }
}
