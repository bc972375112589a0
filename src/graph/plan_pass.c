/* Planning the one pass that makes a recipe into memory. */
#include "core/error.h"
#include "cpu/kernels/map/map.h"
#include "graph/compiler.h"

static void append_ops(const ac_pending_ops *pending, ac_pass_ops *ops)
{
    for (int i = 0; i < pending->count; i++) {
        ops->at[ops->count++] = pending->at[i];
        ops->table_count += pending->at[i]->desc.table_count;
    }
}

void ac_list_ops(const ac_recipe *recipe, ac_pass_ops *ops)
{
    ops->count = ops->table_count = 0;
    if (recipe->core)
        append_ops(&recipe->core->before, ops);
    ops->before = ops->count;
    append_ops(&recipe->ops, ops);
}

size_t ac_plan_bytes(const ac_pass_ops *ops)
{
    /* An ac_plan has room for a core and its moves. Each op has a record, and may have one for its
     * tables. Each list adds a map, and a second move. */
    const size_t lists = (size_t)(ops->before > 0) + (ops->count > ops->before);
    return sizeof(ac_plan) + lists * (sizeof(ac_map) + sizeof(ac_move)) +
           (size_t)(ops->count + ac_min(ops->count, ops->table_count)) * AC_MAX_OP_BYTES;
}

static void note_awkward_sides(ac_compiler *c, ac_layer *core, const ac_plan_head *plan)
{
    for (int side = 0; side < AC_SIDES && !c->unfolded; side++) {
        c->has_awkward_core |= plan->is_awkward[side] && !core->is_awkward[side];
        core->is_awkward[side] |= plan->is_awkward[side];
    }
}

ac_status ac_plan_pass(ac_compiler *c, const ac_layer *layer, const ac_core *core,
                       const ac_pass_ops *ops, ac_pass_shape *shape, ac_plan *plan)
{
    const uint32_t features = (uint32_t)c->plan_options.allowed_features;
    const ac_op_desc *descs[2 * AC_MAX_OPS];
    ac_op_chain before = {descs, ops->before, 1};
    ac_op_chain after = {descs + ops->before, ops->count - ops->before, 1};
    for (int i = 0; i < ops->count; i++) {
        descs[i] = &ops->at[i]->desc;
        after.first_input += i < ops->before ? descs[i]->table_count : 0;
    }
    ac_tensor_info *input = &shape->input.info;
    ac_plan_ops(after, after.count > 0 ? after.at[0]->from : layer->inferred.type,
                ac_shape_elements(&shape->output.shape), features, &c->after);
    input->type = c->after.from;
    shape->output.type = c->after.to;
    if (core) {
        input->type = before.count > 0 ? before.at[0]->from : core->from;
        ac_plan_ops(before, input->type, ac_shape_elements(&input->shape), features, &c->before);
        c->before.to = core->from;
        c->after.from = core->to;
        const ac_fused_ops fused = {&c->before, &c->after, shape->channels,
                                    ops->count > 0 ? AC_LARGE_SCRATCH_BYTES : AC_SCRATCH_BYTES};
        AC_TRY(ac_blame(core->layer,
                        core->kind->plan(core, shape, &fused, &c->plan_options, plan, c->error),
                        c->error));
        note_awkward_sides(c, c->graph->layers[core->layer->index], (const ac_plan_head *)plan);
    } else {
        AC_TRY(ac_plan_map_engine(input, &shape->output, &c->after, shape->channels,
                                  &c->plan_options, plan, c->error));
    }
    ac_add_table_checks((ac_plan_head *)plan, (ac_op_chain){descs, ops->count, 1});
    AC_ASSUME(((const ac_plan_head *)plan)->size <= ac_plan_bytes(ops));
    return AC_OK;
}
