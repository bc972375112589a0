/* The copy engine: any view to any view of the same shape. */
#include "cpu/kernels/copy/plan.h"

#include "core/error.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/pieces.h"

#include <string.h>

static void describe(const ac_plan_head *head, ac_text *text)
{
    const ac_copy_plan_body *plan = (const ac_copy_plan_body *)head;
    ac_text_append(text, "%s ", head->reads.size > 0 ? "copy" : "fill");
    ac_space_describe(&plan->space, text);
    ac_text_append(text, ", kernel %s (%s)", ac_copy_pattern_name(plan->choice.pattern),
                   ac_backend_name(plan->choice.backend));
}

/* Lays out the loops over the axes that the choice has left, and over its blocks. */
static void plan_loops(ac_copy_plan_body *plan, const ac_space *outer)
{
    bool one_block = outer->rank == 0;
    ac_nest_begin(&plan->nest, outer);
    for (int a = 0; a < AC_BLOCK_AXES; a++) {
        const ac_block_axis *block = &plan->choice.block[a];
        plan->places[a] = block->axis.extent > 1 ? plan->nest.window.rank : -1;
        if (block->axis.extent > 1)
            ac_nest_append(&plan->nest, block->axis, block->grain);
        one_block = one_block && block->step == block->axis.extent;
    }
    plan->head.offset = outer->offset; /* The choice may have flipped an axis. */
    plan->head.run =
        one_block && plan->bytes < AC_PARALLEL_BYTES ? ac_run_copy_of_one_block : ac_run_copy;
}

void ac_plan_copy_of_space(ac_space *space, uint32_t features, ac_copy_plan_body *copy)
{
    ac_space_simplify(space, AC_FOLLOW_OUTPUT);
    copy->bytes = ac_space_elements(space) * space->width.src;
    ac_plan_head_init(&copy->head, sizeof *copy, space);
    if (ac_has_same_strides(space))
        copy->head.in_place = AC_IN_PLACE_DOES_NOTHING;
    copy->head.describe = describe;
    copy->space = *space;
    ac_choose_copy(space, features, &copy->choice);
    plan_loops(copy, space);
}

ac_status ac_plan_copy_engine(const ac_tensor_info *input, ptrdiff_t offset,
                              const ac_tensor_info *output, const ac_plan_options *options,
                              ac_plan *plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    ac_space space;
    if (ac_space_begin(&space, input, output) == 0) {
        ac_plan_nothing(plan);
        return AC_OK;
    }
    space.offset.src = offset;
    ac_plan_copy_of_space(&space, features, (ac_copy_plan_body *)plan);
    return AC_OK;
}

ac_status ac_plan_fill_engine(const void *element, const ac_tensor_info *output,
                              const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    const ac_tensor_info repeated = {.shape = output->shape, .type = output->type};
    AC_TRY(ac_plan_copy_engine(&repeated, 0, output, options, plan, error));
    ac_copy_plan_body *fill = (ac_copy_plan_body *)plan;
    if (fill->head.writes.size > 0) {
        memcpy(&fill->constant, element, ac_type_size(output->type));
        fill->head.reads.size = 0;
        fill->head.run = ac_run_fill;
    }
    return AC_OK;
}
