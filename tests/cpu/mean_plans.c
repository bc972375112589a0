/* What the plan of a mean promises to its kernels and to its stack. A plan takes microseconds, so
 * far more views can be tried than could be run, and much larger ones. */
#include "cpu/harness.h"
#include "cpu/kernels/reduce/plan.h"
#include "support/assertions.h"
#include "support/backends.h"
#include "support/random_tensors.h"

#include <arm_compute/mean.h>

static ptrdiff_t box_volume(const ac_cut_axis *axes, int rank, int *long_axes)
{
    ptrdiff_t volume = 1;
    for (int a = 0; a < rank; a++) {
        volume *= axes[a].step;
        *long_axes += axes[a].step > 1;
    }
    return volume;
}

static bool kernel_can_take(const ac_reduce_plan_body *plan)
{
    const ptrdiff_t width = ac_width_of(plan->finish_args.from);
    const ptrdiff_t outputs = plan->ragged_axis >= 0 ? plan->least_outputs : plan->outputs;
    const ptrdiff_t per_step = ac_has_streams(plan) ? plan->passes : plan->copies;
    const ptrdiff_t steps = plan->rows * ((plan->length - 1) / per_step + 1);
    const ptrdiff_t row_bytes = plan->length * width;
    if (outputs > plan->outputs)
        return false;
    switch (plan->pattern) {
    case AC_BY_COLUMNS:
        return (plan->copies > 1 ? plan->lanes : outputs) * width >= AC_VECTOR_BYTES &&
               steps <= ac_column_depth(AC_COLUMN_DEPTH, width);
    case AC_BY_NARROW_COLUMNS:
        return outputs >= 4 && plan->args.run_lanes * width >= AC_VECTOR_BYTES &&
               plan->block_count == 1;
    case AC_BY_CHANNELS:
        return outputs * width >= AC_VECTOR_BYTES && plan->length >= 2 && plan->length <= 4 &&
               plan->args.output == row_bytes && steps <= AC_COLUMN_DEPTH;
    case AC_BY_SHORT_ROWS:
        return outputs >= 4 && plan->rows <= AC_COLUMN_DEPTH &&
               plan->rows * ((row_bytes - 1) / AC_SHORT_ROW_STEP_BYTES + 1) <= AC_ROW_DEPTH;
    case AC_BY_LONG_ROWS:
        return plan->rows * ((plan->length - 1) / ac_long_row_step(plan->finish_args.from) + 1) <=
               AC_ROW_DEPTH;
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
    const ptrdiff_t scratch = ac_has_totals(plan) ? AC_LONG_SCRATCH_BYTES : AC_SCRATCH_BYTES;
    const ptrdiff_t tiles = plan->segments > 1 ? ac_count_steps(plan->axes, plan->kept_rank) : 1;
    if (ac_has_totals(plan) &&
        plan->segments * tiles * plan->slots * plan->total_words > AC_TOTAL_WORDS)
        return false;
    if (ac_gathers(plan))
        return kept + reduced <= AC_BOX_AXES && sums <= plan->staging_offset &&
               plan->staging_offset + outputs * terms * width <= scratch;

    ptrdiff_t lanes =
        plan->outputs * (plan->pattern == AC_BY_NARROW_COLUMNS ? plan->args.run_lanes : 1);
    for (int a = 0; a < AC_BOX_LOOPS; a++)
        lanes *= plan->direct.runs.axes[a].extent;
    return kept <= AC_BOX_AXES && sums <= scratch && (plan->copies > 1 || lanes == plan->lanes);
}

static ac_shape awkward_shape(test_random *random)
{
    static const ptrdiff_t extents[] = {2, 2,  2,  3,  3,  3,  4,   5,   7,
                                        9, 11, 13, 16, 17, 33, 100, 700, 5000};
    ac_shape shape = {.rank = (int)random_between(random, 1, AC_MAX_RANK)};
    /* With its gaps and steps, the tensor must still fit the address space. */
    ptrdiff_t room = sizeof room > 4 ? 30000000 : 300000;
    for (int a = 0; a < shape.rank; a++) {
        const ptrdiff_t extent = RANDOM_PICK(random, extents);
        room /= shape.extents[a] = extent <= room ? extent : 1;
    }
    return shape;
}

void mean_plans_keep_to_their_kernels_and_their_scratch(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 60000) {
        const ac_type type = random_mean_type(random);
        ac_shape shape = awkward_shape(random);
        ac_tensor_info input = random_layout(random, type, shape, true);
        const ptrdiff_t step = random_one_in(random, 4) ? random_between(random, 2, 9) : 1;
        ac_mean_desc desc = {.keep_dims = true, .empty_means_none = true};
        for (int a = 0; a < shape.rank; a++) {
            input.strides[a] *= step;
            if (random_one_in(random, 2)) {
                desc.axes.at[desc.axes.count++] = a;
                shape.extents[a] = 1;
            }
        }
        const ac_tensor_info output = random_layout(random, type, shape, false);
        if (shapes_match(&shape, &input.shape))
            continue; /* That is a copy. */
        FOR_EACH_BACKEND (backend) {
            ac_plan plan;
            char text[512];
            assert_ok(ac_mean_plan(&input, &output, &desc, &backend->options, &plan, &error));
            const ac_reduce_plan_body *mean = (const ac_reduce_plan_body *)&plan;
            if ((!kernel_can_take(mean) || !boxes_and_scratch_suffice(mean)) &&
                ac_plan_describe(&plan, text, sizeof text))
                fail_msg("%s: %s", kernel_can_take(mean) ? "too little room" : "a bad block", text);
        }
    }
}
