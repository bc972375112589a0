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
        note_awkward_sides(c, c->graph->layers[core->layer->index], head);
    } else {
        AC_TRY(ac_plan_map_engine(input, &shape->output, &c->after, &c->plan_options, pass->plan,
                                  c->error));
    }
    ac_add_table_checks(head, (ac_op_chain){steps, before.count + after.count, 0});
    return AC_OK;
}
