/* The op that takes each element from one of two inputs. */
#include "core/type_traits.h"
#include "cpu/kernels/ops/arithmetic.h"

/* An f32 that stands beside another type is first converted to that type. */
static ac_argument convert(ac_argument input, const ac_encoding *from, const ac_encoding *to,
                           uint32_t features, ac_op_list *list)
{
    if (from->type == to->type)
        return input;
    const ac_value result = ac_new_value(list, ac_width_of(to->type));
    if (input.value.home != AC_IN_RECORD) {
        ac_append_conversion(input.value, from, to, result, features, list);
        return (ac_argument){.value = result};
    }
    ac_op_list aside = *list; /* The next op takes this one's room. */
    ac_append_conversion(input.value, from, to, result, features, &aside);
    return ac_run_on_scalar((const ac_op *)(list->records + list->used), input.scalar);
}

static int plan_select(ac_op_chain chain, uint32_t features, ac_op_list *list)
{
    static const ac_kernels by_width[] = {AC_TWINS(select_1), AC_TWINS(select_2),
                                          AC_TWINS(select_4), AC_TWINS(select_8)};
    const ac_arithmetic *arithmetic = &chain.at->desc->arithmetic;
    const ac_value result = ac_result_of(chain.at);
    ac_arithmetic_op op;
    ac_begin_arithmetic_op(&op, &by_width[AC_LOG2(result.width)], features, result);
    ac_add_input(&op, ac_argument_of(chain.at, 0));
    for (int k = 1; k <= 2; k++)
        ac_add_input(&op, convert(ac_argument_of(chain.at, k), &arithmetic->in[k], &arithmetic->out,
                                  features, list));
    ac_append_op(list, &op.op, arithmetic->out.type);
    return 1;
}

void ac_describe_select_op(const ac_arithmetic *arithmetic, ac_op_desc *op)
{
    const bool converts = arithmetic->in[1].type != arithmetic->in[2].type;
    *op = (ac_op_desc){.plan = plan_select,
                       .from = AC_TYPE_BOOL,
                       .to = arithmetic->out.type,
                       .input_count = 3,
                       .cost = 1 + converts,
                       .bytes = ac_arithmetic_bytes(1) + (converts ? AC_PLAIN_CONVERSION_BYTES : 0),
                       .arithmetic = *arithmetic};
}
