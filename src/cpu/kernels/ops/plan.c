#include "cpu/kernels/ops/plan.h"

/* Of each channel. With fewer, finding an op for all 256 bytes takes longer than it saves. */
enum { LEAST_TABULATED_ELEMENTS = 1024 };

static bool is_byte(ac_type type)
{
    return type == AC_TYPE_I8 || type == AC_TYPE_U8;
}

static ac_op_chain rest_of(ac_op_chain chain, int done)
{
    for (int i = 0; i < done; i++)
        chain.first_input += chain.at[i]->table_count;
    return (ac_op_chain){chain.at + done, chain.count - done, chain.first_input};
}

/* Does the first `count` ops of a chain, which take bytes to bytes, by one. False unless that pays.
 */
static AC_NOINLINE bool tabulate(ac_op_chain chain, int count, ptrdiff_t elements,
                                 uint32_t features, ac_op_list *list)
{
    bool varies = false;
    for (int i = 0; i < count; i++) {
        if (chain.at[i]->table_count > 0)
            return false;
        varies |= chain.at[i]->varies;
    }
    if ((count == 1 && chain.at[0]->is_cast) ||
        elements < (varies ? AC_MAX_LISTED_CHANNELS : 1) * LEAST_TABULATED_ELEMENTS)
        return false;
    ac_op_list ops;
    ac_begin_ops(&ops, chain.at[0]->from);
    for (chain.count = count; chain.count > 0;)
        chain = rest_of(chain, chain.at[0]->plan(chain, features, &ops));
    return ac_append_byte_op(&ops, varies, features, list);
}

void ac_plan_ops(ac_op_chain chain, ac_type type, ptrdiff_t elements, uint32_t features,
                 ac_op_list *list)
{
    ac_begin_ops(list, type);
    while (chain.count > 0) {
        int done = is_byte(chain.at[0]->from) ? chain.count : 0;
        while (done > 0 && !(is_byte(chain.at[done - 1]->to) &&
                             tabulate(chain, done, elements, features, list)))
            done--;
        chain = rest_of(chain, done > 0 ? done : chain.at[0]->plan(chain, features, list));
    }
}
