/* The op whose kernel is a function of the caller's. */
#include "core/type_traits.h"
#include "cpu/kernels/ops/plan.h"

#include <string.h>

_Static_assert(AC_MAX_MAP_INPUTS <= AC_MAX_OP_INPUTS, "a map must be one op");

typedef struct AC_MAY_ALIAS callback_op {
    ac_op op;
    ac_callback callback;
} callback_op;

/* The function may not write where it reads, so in place its results take a detour. */
static AC_NOINLINE void call_in_place(const callback_op *self, const void **inputs, uint8_t *dst,
                                      ptrdiff_t columns)
{
    _Alignas(AC_VECTOR_BYTES) uint8_t results[512];
    const ptrdiff_t width = self->op.out.width;
    for (ptrdiff_t count; columns > 0; columns -= count, dst += count * width) {
        count = ac_min(columns, (ptrdiff_t)sizeof results / width);
        self->callback.function(self->callback.context, inputs, results, (size_t)count);
        memcpy(dst, results, (size_t)(count * width));
        for (int k = 0; k < self->op.input_count; k++)
            inputs[k] = (const uint8_t *)inputs[k] + count * self->op.in[k].width;
    }
}

static void call_for_each_row(const ac_op *op, const ac_op_tile *tile)
{
    const callback_op *self = (const callback_op *)op;
    for (ptrdiff_t r = 0; r < tile->rows; r++) {
        uint8_t *const dst = tile->dst + r * tile->pitch;
        const void *inputs[AC_MAX_OP_INPUTS] = {0};
        bool is_in_place = false;
        for (int k = 0; k < op->input_count; k++) {
            inputs[k] = tile->in[k].at + r * tile->in[k].pitch;
            is_in_place |= inputs[k] == dst;
        }
        if (is_in_place)
            call_in_place(self, inputs, dst, tile->columns);
        else
            self->callback.function(self->callback.context, inputs, dst, (size_t)tile->columns);
    }
}

static AC_COLD void describe(const ac_op *op, ac_text *text)
{
    (void)op;
    ac_text_append(text, "the caller's function");
}

static int plan_callback(ac_op_chain chain, uint32_t features, ac_op_list *list)
{
    (void)features;
    const ac_op_step *step = chain.at;
    callback_op op = {{.kernel = call_for_each_row,
                       .describe = describe,
                       .out = ac_result_of(step),
                       .size = sizeof op,
                       .input_count = (uint8_t)step->desc->input_count},
                      step->desc->callback};
    memcpy(op.op.in, step->in, sizeof op.op.in);
    ac_append_op(list, &op.op, step->desc->to);
    list->callbacks++;
    return 1;
}

ac_op_desc ac_describe_callback(const ac_map_desc *desc, int input_count)
{
    enum { USUAL_COST = 2, HIGHEST_COST = 1 << 20 };
    return (ac_op_desc){
        .plan = plan_callback,
        .from = desc->input_types[0],
        .to = desc->type ? desc->type : desc->input_types[0],
        .input_count = input_count,
        .cost = desc->cost > 0 ? (int)ac_min(desc->cost, HIGHEST_COST) : USUAL_COST,
        .bytes = (int)ac_record_bytes(sizeof(callback_op)),
        .is_callers = true,
        .callback = {desc->function, desc->context},
    };
}
