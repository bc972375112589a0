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
    SEGMENT_BYTES = 128 << 10, /* Beside so much input, a segment's totals cost nothing. */
    SEGMENT_TERMS = 512,       /* Nor beside so many terms of each output. */
    MANY_TOTALS = 16,          /* With so many outputs, a segment needs twice the input. */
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
    problem->kept.width = problem->reduced.width =
        (ac_pair){problem->all.width.src, problem->all.width.src};
    ptrdiff_t outputs = 1;
    ptrdiff_t count = 1;
    ptrdiff_t span = problem->all.width.src;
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
    problem->is_uncached =
        ac_min(span, outputs * count * problem->all.width.src) >= AC_UNCACHED_BYTES;
}

static ptrdiff_t map_bytes(const ac_op_list *ops, ptrdiff_t wanted, ptrdiff_t most)
{
    return ac_max(ac_min(wanted, most), ac_least_map_scratch(ops));
}

static void take_ops(const ac_fused_ops *ops, ac_type from, ac_type to, ac_reduce_problem *problem)
{
    enum {
        CALL_ELEMENTS = 256,
        SMALL_MAP_BYTES = 84 * AC_VECTOR_BYTES
    }; /* To repay each op's call. */
    enum { BLOCK_ELEMENTS = 1024, LARGE_MAP_BYTES = 208 * AC_VECTOR_BYTES };
    problem->before = ops && ops->before && ops->before->count > 0 ? ops->before : NULL;
    problem->after = ops && ops->after->count > 0 ? ops->after : NULL;
    problem->type = problem->before ? problem->before->to : from;
    problem->width = ac_width_of(problem->type);
    problem->result_width = ac_width_of(problem->after ? problem->after->from : to);
    problem->scratch_bytes = ops ? ops->scratch_bytes : AC_SCRATCH_BYTES;
    problem->total_words = problem->before ? AC_TOTAL_WORDS_BESIDE_OPS : AC_TOTAL_WORDS;
    const ac_op_list *before = problem->before;
    const ac_op_list *after = problem->after;
    problem->map_bytes.dst =
        map_bytes(after, ac_map_scratch(after, true, CALL_ELEMENTS), SMALL_MAP_BYTES);
    /* A slot between the ops before it, or that of an operand, should hold a whole block. */
    problem->map_bytes.src =
        before && (before->count > 1 || before->operand_count > 0)
            ? map_bytes(before, ac_map_scratch(before, before->count == 1, BLOCK_ELEMENTS),
                        LARGE_MAP_BYTES)
            : map_bytes(before, ac_map_scratch(before, true, CALL_ELEMENTS), SMALL_MAP_BYTES);
}

ac_status ac_pose_reduction(const ac_tensor_info *input, const ac_tensor_info *output,
                            const ac_fused_ops *ops, const ac_plan_options *options,
                            ac_reduce_problem *problem, ac_error *error)
{
    AC_TRY(ac_allowed_features(options, &problem->features, error));
    take_ops(ops, input->type, output->type, problem);
    problem->count = 0;
    const ptrdiff_t elements = ac_space_begin(&problem->all, input, output);
    if (elements > 0) {
        if (ops)
            ac_space_take_indices(&problem->all, &input->shape, ops->after->indexing);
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
    plan->bytes = problem->outputs * problem->count * problem->all.width.src;
    plan->kept_rank = (int8_t)problem->kept.rank;
    plan->reduced_rank = (int8_t)problem->reduced.rank;
    for (int a = 0; a < problem->all.rank; a++) {
        const ac_axis *axis = a < problem->kept.rank
                                  ? &problem->kept.axes[a]
                                  : &problem->reduced.axes[a - problem->kept.rank];
        plan->axes[a] = ac_tiled(*axis);
    }
    plan->ragged_axis = -1;
    plan->load = plan->store = (ac_link){0};
    plan->head.size = sizeof *plan;
    plan->may_segment = problem->count > AC_SHORT_COUNT;
    plan->passes = 0;
    plan->segments = 1;
}

/* A tile is finished straight into the output if it lies there as among the partials. */
static void plan_store(const ac_reduce_problem *problem, ac_reduce_plan_body *plan)
{
    ac_space moved;
    moved.rank = 0;
    moved.width = (ac_pair){problem->result_width, problem->all.width.dst};
    moved.offset = (ac_pair){0, 0};
    moved.first_index = 0;
    ptrdiff_t outputs = 1;
    bool alike = true;
    for (int a = 0; a < plan->kept_rank; a++) {
        const ac_tiled_axis *axis = &plan->axes[a];
        if (axis->step == 1)
            continue;
        const ptrdiff_t stride = plan->layout.strides[a] * moved.width.src;
        moved.axes[moved.rank++] = (ac_axis){axis->step, stride, axis->dst, axis->index};
        alike = alike && stride == axis->dst;
        outputs *= axis->step;
    }
    ac_scratch scratch = {problem->map_bytes.src, problem->map_bytes.src + problem->map_bytes.dst};
    if (!alike || outputs != plan->final_lanes || problem->after)
        ac_add_map(&plan->head, &plan->store, &moved, problem->after, problem->features, &scratch);
}

AC_NOINLINE ac_window ac_block_grid(const ac_reduce_plan_body *plan)
{
    ac_window grid = {.rank = plan->reduced_rank};
    for (int a = 0; a < grid.rank; a++) {
        const ac_tiled_axis *axis = &plan->axes[plan->kept_rank + a];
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
    const ptrdiff_t room = problem->total_words / (tiles * plan->final_lanes * plan->total_words);
    if (ac_can_narrow(plan) && room < AC_LEAST_PIECES &&
        problem->outputs / AC_LEAST_PIECES >= plan->axes[plan->ragged_axis].least)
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

static AC_COLD void describe(const ac_plan_head *head, ac_text *text)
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
    ac_space space = {.rank = plan->kept_rank + plan->reduced_rank,
                      .width.src = (ptrdiff_t)head->reads.misalignment + 1};
    for (int a = 0; a < space.rank; a++)
        space.axes[a] = ac_axis_of(plan->axes[a].extent, plan->axes[a].src, plan->axes[a].dst);
    ac_text_append(text, "%s ", ac_reduction_name(plan->reduction));
    ac_space_describe(&space, text);
    ac_describe_map("load", &plan->load, text);
    ac_text_append(text, ", kernel %s_%s_%s (%s)", families[plan->reduction], names[plan->pattern],
                   ac_type_name(type), ac_backend_name(plan->backend));
    if (ac_has_streams(plan))
        ac_text_append(text, " in %d streams", plan->args.streams);
    if (plan->lanes > plan->final_lanes)
        ac_text_append(text, ", combine%s (%s)",
                       !ac_loads_blocks(plan) && plan->copies == 1 && plan->direct.combinings->packs
                           ? " and pack"
                           : "",
                       ac_backend_name(ac_finds_extreme(plan->reduction) ? plan->backend
                                                                         : AC_BACKEND_PORTABLE));
    if (ac_has_totals(plan))
        ac_text_append(text, ", totals and finish (%s)", ac_backend_name(AC_BACKEND_PORTABLE));
    else if (plan->finish)
        ac_text_append(text, ", finish (%s)", ac_backend_name(plan->finish_backend));
    ac_describe_map("store", &plan->store, text);
}

/* The parts into which threads can cut some axes. A short last step joins the one before it. */
static ptrdiff_t count_parts(const ac_tiled_axis *axes, int rank)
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
    if (choice->loads) {
        ac_plan_loads(problem, choice, plan);
    } else {
        ac_plan_blocks(problem, choice, plan);
        ac_plan_tiles(problem, choice, plan);
    }
    plan_store(problem, plan);
    plan_segments(problem, plan);
}

AC_COLD ac_core_cost ac_reduction_cost(const ac_plan_head *head)
{
    const float tile_cost = 140;
    const float store_cost = 150;
    const float block_cost = 70;
    const ac_reduce_plan_body *plan = (const ac_reduce_plan_body *)head;
    if (head->describe != describe)
        return (ac_core_cost){0};
    float tiles = 1;
    float outputs = 1; /* With those that a last tile slides over. */
    for (int a = 0; a < plan->kept_rank; a++) {
        const ac_tiled_axis *axis = &plan->axes[a];
        const float steps = (float)ac_divide_up(axis->extent, axis->step);
        tiles *= steps;
        outputs *= a == plan->ragged_axis ? (float)axis->extent : steps * (float)axis->step;
    }
    const float terms = outputs * (float)ac_count_terms(plan);
    const float store = ac_is_linked(&plan->store) ? store_cost : 0;
    return (ac_core_cost){
        terms * plan->term_cost + tiles * (tile_cost + block_cost * (float)plan->block_count),
        {terms * ac_map_cost(&plan->load, 0),
         outputs * ac_map_cost(&plan->store, (ptrdiff_t)ac_type_size(plan->finish_args.to)) +
             tiles * store},
        /* Views alone never end a reduction's pass, so they need no workspace. */
        .stays_folded = !plan->has_ops};
}

void ac_plan_reduction(ac_reduce_problem *problem, ac_plan *whole_plan)
{
    const ac_reduce_method *method = &problem->method;
    ac_reduce_plan_body *plan = (ac_reduce_plan_body *)whole_plan;
    ac_plan_head_init(&plan->head, sizeof *plan, &problem->all);
    plan->first_index = problem->all.first_index;
    plan->reduction = (uint8_t)method->reduction;
    plan->reducer = method->reducer;
    plan->are_sound = method->are_sound;
    plan->partial_bytes = method->partial_bytes;
    plan->total_words = method->total_words;
    plan->finish = method->finish;
    plan->checked_finish = method->finish && method->are_sound ? method->checked_finish : NULL;
    plan->finish_backend = method->finish_backend;
    plan->finish_args = method->finish_args;

    /* Halves the tiles until threads have enough pieces, or a tile is down to a vector. */
    const ac_reduce_choice choice = ac_choose_reduction(problem);
    problem->most_lanes = INT16_MAX;
    do {
        plan_stages(problem, &choice, plan);
        problem->most_lanes = ac_min(problem->most_lanes, plan->lanes) / 2;
    } while (!has_enough_pieces(plan) && problem->most_lanes * problem->width >= AC_VECTOR_BYTES);
    ac_scratch scratch = ac_scratch_for_tile(problem, false);
    plan->partials_slot = ac_scratch_take(&scratch, plan->final_lanes * plan->partial_bytes);
    plan->results_slot = plan->partials_slot;
    if (method->finishes_apart)
        plan->results_slot = ac_scratch_take(&scratch, 0);
    plan->totals_slot = (int16_t)(ac_scratch_for_tile(problem, true).size + AC_COMBINE_SLACK_BYTES);
    plan->scratch_bytes = (int16_t)(problem->scratch_bytes + AC_COMBINE_SLACK_BYTES);
    /* A long reduction leaves the end of the scratch to its totals. Without segments only one tile
     * has any at a time. */
    const ptrdiff_t totals = ac_has_totals(plan) ? plan->final_lanes * plan->total_words : 0;
    const ptrdiff_t partials_end = plan->partials_slot + plan->lanes * ac_lane_bytes(problem);
    if (plan->may_segment && plan->segments == 1 &&
        partials_end + AC_COMBINE_SLACK_BYTES <= plan->totals_slot)
        plan->scratch_bytes = (int16_t)(plan->totals_slot + totals * (ptrdiff_t)sizeof(ac_total));
    plan->in_output = !plan->finish && !ac_is_linked(&plan->store) && !ac_loads_blocks(plan) &&
                      plan->lanes == plan->final_lanes && !ac_has_totals(plan);
    plan->head.run = ac_reduce_runner(plan);
    plan->head.describe = describe;
    plan->has_ops = problem->before || problem->after;
    plan->term_cost = choice.cost * (float)problem->width / AC_VECTOR_BYTES;
}

ac_element_bits ac_result_of_nothing(const ac_reduce_method *method, bool is_undefined)
{
    const ac_total nothing[AC_MAX_TOTAL_WORDS] = {{0}};
    const ac_finish_args *args = &method->finish_args;
    ac_element_bits element = {0};
    if (is_undefined && ac_is_float(args->to))
        ac_store_float_mean(args->to, &args->sum, NAN, &element);
    else
        method->reducer->finish_totals(args, nothing, 1, (uint8_t *)&element);
    return element;
}

void ac_choose_finish(const ac_reduce_family family, ac_type type, ac_reduce_problem *problem)
{
    AC_FOR_EACH_BACKEND (backend, family, problem->features) {
        problem->method.finish = family[backend]->types[type].finish;
        problem->method.checked_finish = family[backend]->types[type].checked_finish;
        problem->method.finish_backend = (uint8_t)backend;
        if (problem->method.finish)
            return;
    }
}
