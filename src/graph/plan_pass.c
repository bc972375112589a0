/* Planning the one pass that makes a recipe into memory. */
#include "core/error.h"
#include "cpu/kernels/map/map.h"
#include "graph/compiler.h"

static void count_expr(const ac_expr *expr, ac_pass_size *size)
{
    for (int k = 1; k < expr->source_count; k++)
        size->tensors += expr->sources[k].type != AC_TYPE_UNKNOWN;
    if (expr->step_count > 0)
        size->plan_bytes += ac_map_bytes(expr->source_count - 1);
    for (const ac_op_step *step = expr->steps; step != expr->steps + expr->step_count; step++) {
        size->tables += (size_t)step->desc->table_count;
        size->plan_bytes +=
            (size_t)(step->desc->bytes + (step->desc->table_count > 0 ? AC_MAX_OP_BYTES : 0));
    }
}

ac_pass_size ac_size_of_pass(const ac_recipe *recipe)
{
    /* An ac_plan has room for a core and its moves. */
    ac_pass_size size = {.tensors = 1, .plan_bytes = sizeof(ac_plan)};
    if (recipe->core) {
        size.tensors += ac_further_views(recipe->core);
        count_expr(&recipe->core->before, &size);
    }
    count_expr(&recipe->expr, &size);
    return size;
}

static float total_of(ac_core_cost cost)
{
    return cost.core + cost.maps[AC_SRC] + cost.maps[AC_DST];
}

/* Whether anything but ops lies between a core's dense result and dense memory. */
static bool writes_view(const ac_recipe *recipe, const ac_tensor_info *output)
{
    const ac_index_map to = ac_index_map_of(output, AC_ALL_AXES);
    return !ac_index_map_is_run(&recipe->expr.sources->elements, 1) ||
           !ac_index_map_is_run(&to, (ptrdiff_t)ac_type_size(output->type));
}

/* Sets a pass against its core's layer alone, with a pass of its own for the views and the ops on
 * either side. If that is cheaper, the side that gains more by it is awkward. */
static AC_NOINLINE AC_COLD void weigh_sides(const ac_compiler *c, const ac_recipe *recipe,
                                            const ac_tensor_info *output, ac_plan_head *head)
{
    /* A near tie goes to the one pass, and so does a gain that is too small to be worth a
     * workspace. */
    const float most_ratio = 1.05F;
    const float least_gain = 1500;
    const ac_core *core = recipe->core;
    const ac_layer *source = ac_first_source(core->layer);
    const bool loads = core->reads_view && ac_may_be_stored(c, source);
    const bool stores = writes_view(recipe, output);
    const float before = ac_own_pass_cost(&c->before, core->from, ac_elements_of(source), loads);
    const float after =
        ac_own_pass_cost(&c->after, core->to, ac_shape_elements(&output->shape), stores);
    if (before + after == 0)
        return;
    const ac_core_cost folded = core->kind->cost(head);
    const float left_for_core = (total_of(folded) - least_gain) / most_ratio - before - after;
    /* With little beside it, and no view or operand to keep its axes from merging, the core runs
     * much as it would alone. */
    const bool is_plain =
        !loads && !stores && !c->after.indexing && total_of(folded) < 1.25F * folded.core;
    ac_plan alone;
    if (folded.stays_folded || is_plain || left_for_core <= 0 ||
        core->kind->plan_alone(core->layer, &c->plan_options, &alone) != AC_OK)
        return;
    const bool input_gains_more =
        after == 0 || (before > 0 && folded.maps[AC_SRC] - before > folded.maps[AC_DST] - after);
    head->is_awkward[input_gains_more ? AC_SRC : AC_DST] =
        total_of(core->kind->cost((const ac_plan_head *)&alone)) < left_for_core;
}

static void note_awkward_sides(ac_compiler *c, ac_layer *core, const ac_plan_head *plan)
{
    for (int side = 0; side < AC_SIDES && !c->unfolded; side++) {
        const bool is_awkward = plan->is_awkward[side] &&
                                (side == AC_DST || ac_may_be_stored(c, ac_first_source(core)));
        c->has_awkward_core |= is_awkward && !core->is_awkward[side];
        core->is_awkward[side] |= is_awkward;
    }
}

/* Copies the steps of an expression, and numbers their tables among the inputs from `*next` on. */
static ac_op_chain chain_of(const ac_expr *expr, const ac_tensor_info *tensor, int *next,
                            ac_op_step *steps)
{
    for (int i = 0; i < expr->step_count; i++) {
        steps[i] = expr->steps[i];
        steps[i].first_table = (int16_t)*next;
        *next += steps[i].desc->table_count;
    }
    return (ac_op_chain){steps, expr->step_count, ac_shape_elements(&tensor->shape)};
}

static ac_status index_elements(const ac_pass_shape *shape, ac_indexing *indexing, ac_error *error)
{
    ac_shape both = shape->output.shape;
    for (int a = 0; a < both.rank; a++)
        both.extents[a] = ac_max(both.extents[a], shape->input.info.shape.extents[a]);
    return ac_index_elements(&both, shape->operands, shape->operand_count, indexing, error);
}

ac_status ac_plan_pass(ac_compiler *c, const ac_layer *layer, const ac_recipe *recipe,
                       ac_pass_shape *shape, const ac_pass *pass)
{
    const uint32_t features = (uint32_t)c->plan_options.allowed_features;
    const ac_core *core = recipe->core;
    ac_tensor_info *input = &shape->input.info;
    ac_indexing *indexing = shape->operand_count > 0 ? &c->indexing : NULL;
    if (indexing)
        AC_TRY(ac_blame(layer, index_elements(shape, indexing, c->error), c->error));

    ac_op_step steps[2 * AC_MAX_OPS];
    int next_table = (int)pass->first_table;
    const ac_op_chain before =
        core ? chain_of(&core->before, input, &next_table, steps) : (ac_op_chain){steps, 0, 0};
    const ac_op_chain after =
        chain_of(&recipe->expr, &shape->output, &next_table, steps + before.count);
    const int operands_before = core ? core->before.source_count - 1 : 0;
    const int absorbed = core && core->kind->absorb
                             ? core->kind->absorb(core, shape, steps + before.count, after.count)
                             : 0;
    ac_plan_ops((ac_op_chain){after.at + absorbed, after.count - absorbed, after.elements},
                after.count > absorbed ? recipe->expr.sources->type : layer->inferred.type,
                features, c->rooms[AC_DST], &c->after);
    ac_give_operands(&c->after, shape->operands + operands_before,
                     shape->operand_count - operands_before, indexing);
    input->type = c->after.from;
    shape->output.type = c->after.to;
    ac_plan_head *const head = (ac_plan_head *)pass->plan;
    if (core) {
        input->type = before.count > 0 ? core->before.sources->type : core->from;
        ac_plan_ops(before, input->type, features, c->rooms[AC_SRC], &c->before);
        ac_give_operands(&c->before, shape->operands, operands_before, indexing);
        c->before.to = core->from;
        c->after.from = core->to;
        const ac_fused_ops fused = {&c->before, &c->after,
                                    before.count + after.count > 0 ? AC_LARGE_SCRATCH_BYTES
                                                                   : AC_SCRATCH_BYTES};
        AC_TRY(
            ac_blame(core->layer,
                     core->kind->plan(core, shape, &fused, &c->plan_options, pass->plan, c->error),
                     c->error));
        if (core->kind->cost && !c->unfolded)
            weigh_sides(c, recipe, &shape->output, head);
        note_awkward_sides(c, c->graph->layers[core->layer->index], head);
    } else {
        AC_TRY(ac_plan_map_engine(input, &shape->output, &c->after, &c->plan_options, pass->plan,
                                  c->error));
    }
    ac_add_table_checks(head, (ac_op_chain){steps, before.count + after.count, 0});
    return AC_OK;
}
