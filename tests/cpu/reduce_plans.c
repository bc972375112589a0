/* What the plan of a reduction promises to its kernels and to its stack. A plan takes microseconds,
 * so far more views can be tried than could be run, and much larger ones. */
#include "core/reduction.h"
#include "cpu/harness.h"
#include "cpu/kernels/reduce/plan.h"
#include "support/assertions.h"
#include "support/backends.h"
#include "support/oracle.h"
#include "support/random_tensors.h"

#include <arm_compute/reduce.h>

static ptrdiff_t box_volume(const ac_tiled_axis *axes, int rank, int *long_axes)
{
    ptrdiff_t volume = 1;
    for (int a = 0; a < rank; a++) {
        volume *= axes[a].step;
        *long_axes += axes[a].step > 1;
    }
    return volume;
}

static ptrdiff_t long_row_step(const ac_reduce_plan_body *plan, ptrdiff_t width)
{
    AC_ASSUME(width > 0);
    if (ac_sums_squares(plan->reduction))
        return AC_SQUARES_STEP;
    if (ac_finds_index(plan->reduction))
        return AC_RANKS_STEP_BYTES / width;
    return ac_finds_extreme(plan->reduction) ? AC_LONG_ROW_STEP_BYTES / width
                                             : ac_long_row_step(plan->finish_args.from);
}

static bool kernel_can_take(const ac_reduce_plan_body *plan)
{
    const ptrdiff_t width = ac_width_of(plan->finish_args.from);
    const ptrdiff_t outputs =
        plan->ragged_axis >= 0 ? plan->axes[plan->ragged_axis].least : plan->outputs;
    const ptrdiff_t per_step = ac_has_streams(plan) ? plan->passes : plan->copies;
    const ptrdiff_t steps = plan->rows * ((plan->length - 1) / per_step + 1);
    const ptrdiff_t row_bytes = plan->length * width;
    const bool ranks = ac_finds_index(plan->reduction);
    const ptrdiff_t column_depth = ac_column_depth((ranks ? 2 : 1) * AC_COLUMN_DEPTH, width);
    const ptrdiff_t short_step =
        ac_sums_squares(plan->reduction) ? AC_VECTOR_BYTES : AC_SHORT_ROW_STEP_BYTES;
    if (!plan->kernel || outputs > plan->outputs || (ranks && plan->lanes > plan->final_lanes))
        return false;
    switch (plan->pattern) {
    case AC_BY_COLUMNS:
        return (plan->copies > 1 ? plan->lanes : outputs) * width >= AC_VECTOR_BYTES &&
               steps <= column_depth;
    case AC_BY_NARROW_COLUMNS:
        return outputs >= 4 && plan->args.run_lanes * width >= AC_VECTOR_BYTES &&
               steps <= column_depth &&
               (plan->block_count == 1 || plan->reduction > AC_REDUCE_MEAN);
    case AC_BY_CHANNELS:
        return outputs * width >= AC_VECTOR_BYTES && plan->length >= 2 && plan->length <= 4 &&
               plan->args.output == row_bytes && steps <= AC_COLUMN_DEPTH;
    case AC_BY_SHORT_ROWS:
        return outputs >= 4 && (!ranks || plan->length <= AC_MOST_SHORT_RANKS) &&
               plan->rows <= AC_COLUMN_DEPTH &&
               plan->rows * ((row_bytes - 1) / short_step + 1) <= AC_ROW_DEPTH;
    case AC_BY_LONG_ROWS:
        return plan->rows * ((plan->length - 1) / long_row_step(plan, width) + 1) <= AC_ROW_DEPTH;
    default: return steps <= AC_COLUMN_DEPTH;
    }
}

static bool boxes_and_scratch_suffice(const ac_reduce_plan_body *plan)
{
    const ptrdiff_t width = ac_width_of(plan->finish_args.from);
    int kept = 0;
    int reduced = 0;
    const ptrdiff_t outputs = box_volume(plan->axes, plan->kept_rank, &kept);
    const ptrdiff_t terms = box_volume(plan->axes + plan->kept_rank, plan->reduced_rank, &reduced);
    const ptrdiff_t sums = plan->lanes * plan->partial_bytes;
    const ptrdiff_t results =
        plan->results_slot + plan->final_lanes * ac_width_of(plan->finish_args.to);
    const ptrdiff_t scratch =
        ac_has_totals(plan) ? AC_SCRATCH_BYTES - AC_TOTAL_WORDS * 8 : AC_SCRATCH_BYTES;
    const ptrdiff_t tiles = plan->segments > 1 ? ac_count_steps(plan->axes, plan->kept_rank) : 1;
    if (ac_has_totals(plan) &&
        plan->segments * tiles * plan->final_lanes * plan->total_words > AC_TOTAL_WORDS)
        return false;
    if (ac_is_linked(&plan->store) && results > scratch + AC_COMBINE_SLACK_BYTES)
        return false;
    if (ac_loads_blocks(plan))
        return kept + reduced <= AC_TILE_AXES && sums <= plan->block_slot &&
               plan->block_slot + outputs * terms * width <= scratch;

    ptrdiff_t lanes =
        plan->outputs * (plan->pattern == AC_BY_NARROW_COLUMNS ? plan->args.run_lanes : 1);
    for (int a = 0; a < AC_INNER_LOOPS; a++)
        lanes *= plan->direct.runs.axes[a].extent;
    return kept <= AC_TILE_AXES && sums <= scratch && (plan->copies > 1 || lanes == plan->lanes);
}

/* The most terms whose sum, or whose index, a partial of 32 bits holds. 0 stands for any number. */
static int64_t partial_capacity(const ac_reduce_plan_body *plan)
{
    const ac_type type = plan->finish_args.from;
    if (ac_finds_index(plan->reduction))
        return ac_width_of(type) <= 2 ? 1 << 16 : 0;
    if (plan->partial_bytes != 4 || ac_is_float(type) || ac_finds_extreme(plan->reduction))
        return 0;
    const int largest = type == AC_TYPE_I16 ? -INT16_MIN : UINT8_MAX;
    return INT32_MAX / largest / (ac_sums_squares(plan->reduction) ? largest : 1);
}

static bool partials_cannot_overflow(const ac_reduce_plan_body *plan)
{
    int long_axes = 0;
    const int64_t terms = box_volume(plan->axes + plan->kept_rank, plan->reduced_rank, &long_axes);
    const int64_t blocks = ac_min(plan->blocks_per_total, plan->block_count);
    const int64_t capacity = partial_capacity(plan);
    return blocks > 0 && (capacity == 0 || blocks * terms <= capacity);
}

static void check_plans(const ac_tensor_info *input, const ac_tensor_info *output,
                        const ac_reduce_desc *desc)
{
    FOR_EACH_BACKEND (backend) {
        ac_plan plan;
        assert_ok(ac_reduce_plan(input, output, desc, &backend->options, &plan, &error));
        const ac_reduce_plan_body *body = (const ac_reduce_plan_body *)&plan;
        const char *fault = !kernel_can_take(body)             ? "a bad block"
                            : !boxes_and_scratch_suffice(body) ? "too little room"
                            : !partials_cannot_overflow(body)  ? "too many terms in a partial"
                                                               : NULL;
        char text[512];
        if (fault && ac_plan_describe(&plan, text, sizeof text))
            fail_msg("%s: %s", fault, text);
    }
}

static ac_shape awkward_shape(test_random *random, ptrdiff_t room)
{
    static const ptrdiff_t extents[] = {2, 2,  2,  3,  3,  3,  4,   5,   7,
                                        9, 11, 13, 16, 17, 33, 100, 700, 5000};
    ac_shape shape = {.rank = (int)random_between(random, 1, AC_MAX_RANK)};
    for (int a = 0; a < shape.rank; a++) {
        const ptrdiff_t extent = RANDOM_PICK(random, extents);
        room /= shape.extents[a] = extent <= room ? extent : 1;
    }
    return shape;
}

static ac_type random_result_type(test_random *random, ac_reduction reduction, ac_type type)
{
    if (ac_finds_index(reduction))
        return random_one_in(random, 2) ? AC_TYPE_I32 : AC_TYPE_I64;
    if (random_one_in(random, 2))
        return type;
    const bool widens =
        ac_is_integer(type) && !ac_finds_extreme(reduction) && reduction != AC_REDUCE_VARIANCE;
    return widens && random_one_in(random, 2) ? AC_TYPE_I64 : AC_TYPE_F32;
}

typedef struct reduction {
    ac_tensor_info input, output;
    ac_reduce_desc desc;
} reduction;

/* Of at most `room` elements. False if it drew a type that has no such reduction, or a copy. */
static bool draw_reduction(test_random *random, ptrdiff_t room, reduction *drawn)
{
    const ac_type type = (ac_type)random_between(random, AC_TYPE_I8, AC_TYPE_F64);
    const ac_reduction kind = (ac_reduction)random_between(random, AC_REDUCE_SUM, AC_REDUCE_ARGMAX);
    ac_shape shape = awkward_shape(random, room);
    ac_tensor_info *input = &drawn->input;
    *input = random_one_in(random, 3) ? dense_info(type, shape)
                                      : random_layout(random, type, shape, true);
    drawn->desc = (ac_reduce_desc){kind, .keep_dims = true, .empty_means_none = true,
                                   .last_index = ac_finds_index(kind) && random_one_in(random, 2)};
    ac_axes *axes = &drawn->desc.axes;
    const ptrdiff_t step = random_one_in(random, 4) ? random_between(random, 2, 9) : 1;
    for (int a = 0; a < shape.rank; a++) {
        /* As in sliding windows. A stride only shrinks, so that the span cannot overflow. */
        if (a + 1 < shape.rank && random_one_in(random, 12) &&
            ac_abs(input->strides[a]) / 3 >= ac_abs(input->strides[a + 1]))
            input->strides[a] = input->strides[a + 1] * random_between(random, 1, 3);
        input->strides[a] *= step;
        if (random_one_in(random, 2) && !(ac_finds_index(kind) && axes->count == 1)) {
            axes->at[axes->count++] = a;
            shape.extents[a] = 1;
        }
    }
    const ac_type result = random_result_type(random, kind, type);
    drawn->output = random_one_in(random, 3) ? dense_info(result, shape)
                                             : random_layout(random, result, shape, false);
    return !shapes_match(&shape, &input->shape) &&
           !(ac_sums_squares(kind) && ac_is_integer(type) && ac_width_of(type) > 1);
}

void reduce_plans_keep_to_their_kernels_and_their_scratch(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 60000) {
        reduction r;
        /* With its gaps and steps, the tensor must still fit the address space. */
        if (draw_reduction(random, sizeof(ptrdiff_t) > 4 ? 30000000 : 100000, &r))
            check_plans(&r.input, &r.output, &r.desc);
    }
}

/* Too long to run. If its count of blocks wrapped, it would offer threads no segments. */
void the_longest_reduction_is_cut_as_any_other(void **state)
{
    (void)state;
    const ac_tensor_info input = STRIDED(AC_TYPE_U8, SHAPE(PTRDIFF_MAX), 0);
    const ac_tensor_info output = dense_info(AC_TYPE_U8, SHAPE(1));
    const ac_reduce_desc max = {AC_REDUCE_MAX, .keep_dims = true};
    check_plans(&input, &output, &max);
    ac_plan plan;
    assert_ok(ac_reduce_plan(&input, &output, &max, NULL, &plan, &error));
    assert_true(((const ac_reduce_plan_body *)&plan)->segments >= AC_LEAST_PIECES);
}

enum { STAGE_BITS = 7, FAMILIES = 5 };

/* A number for each family, pattern and set of stages. */
static size_t stages_of(const ac_reduce_plan_body *plan)
{
    const ac_reduction kind = plan->reduction;
    size_t number = kind == AC_REDUCE_VARIANCE ? 4
                    : ac_sums_squares(kind)    ? 3
                    : ac_finds_index(kind)     ? 2
                                               : ac_finds_extreme(kind);
    const bool stages[STAGE_BITS] = {
        ac_loads_blocks(plan),
        plan->copies > 1,
        plan->lanes - (plan->copies - 1) * plan->pitch > plan->final_lanes,
        plan->block_count > 1,
        ac_has_totals(plan),
        ac_is_linked(&plan->store),
        plan->final_lanes * plan->partial_bytes > AC_COMBINE_SLACK_BYTES,
    };
    for (size_t i = 0; i < STAGE_BITS; i++)
        number = 2 * number + stages[i];
    return number * AC_REDUCE_PATTERNS + plan->pattern;
}

/* Some sets of stages come up once in thousands of views. So it plans many, and runs the first few
 * that have each set. */
void every_set_of_stages_gives_the_oracles_results(void **state)
{
    (void)state;
    uint8_t runs[(FAMILIES << STAGE_BITS) * AC_REDUCE_PATTERNS] = {0};
    FOR_EACH_ROUND (random, 30000) {
        reduction r;
        if (!draw_reduction(random, random_one_in(random, 4) ? 12000 : 3000, &r))
            continue;
        ac_plan plan;
        assert_ok(ac_reduce_plan(&r.input, &r.output, &r.desc, NULL, &plan, &error));
        uint8_t *const count = &runs[stages_of((const ac_reduce_plan_body *)&plan)];
        if (*count == 2)
            continue;
        ++*count;
        test_tensor input = tensor_create(&r.input);
        test_tensor output = tensor_create(&r.output);
        fill_random_values(random, &input);
        assert_ok(ac_plan_run(&plan, input.data, output.data, NULL, &error));
        char text[512];
        if (!oracle_accepts_reduce(&input, &r.desc, &output) &&
            ac_plan_describe(&plan, text, sizeof text))
            fail_msg("%s", text);
        tensor_free(&output);
        tensor_free(&input);
    }
}
