#include "cpu/kernels/ops/plan.h"

#include "core/type_traits.h"

ac_op_step ac_only_step(const ac_op_desc *desc, const ac_type *types)
{
    ac_op_step step = {.desc = desc, .first_table = (int16_t)desc->input_count};
    for (int k = 0; k < desc->input_count; k++)
        step.in[k] = (ac_value){AC_IN_SOURCE, (uint8_t)ac_width_of(types[k]), (int16_t)k};
    return step;
}

ac_value ac_result_of(const ac_op_step *step)
{
    return (ac_value){AC_IN_SLOT, (uint8_t)ac_width_of(step->desc->to), step->name};
}

int ac_sole_reader(ac_op_chain chain, int index)
{
    int found = -1;
    for (int i = index + 1; i < chain.count; i++) {
        const ac_op_step *step = &chain.at[i];
        for (int k = 0; k < step->desc->input_count; k++) {
            if (step->in[k].home != AC_IN_SLOT || step->in[k].at != chain.at[index].name)
                continue;
            if (found >= 0 || i > index + 1)
                return -1;
            found = k;
        }
    }
    return found;
}

void ac_plan_ops(ac_op_chain chain, ac_type type, uint32_t features, void *room, ac_op_list *list)
{
    ac_begin_ops(list, type);
    list->records = room;
    while (chain.count > 0) {
        const ac_op_desc *first = chain.at->desc;
        const int used = list->used;
        int done = first->shortcut ? first->shortcut(chain, features, list) : 0;
        if (done == 0)
            done = first->plan(chain, features, list);
        int allowed = 0;
        for (; done > 0; done--, chain.count--, chain.at++) {
            list->cost += chain.at->desc->cost;
            allowed += chain.at->desc->bytes;
        }
        AC_ASSUME(list->used - used <= allowed);
    }
    ac_end_ops(list);
}
