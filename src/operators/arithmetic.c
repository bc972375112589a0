/* PLACEHOLDER, to be replaced whole: just enough f32 to try the graph. */
#include "operators/arithmetic.h"
#include "core/text.h"
#include "operators/operator.h"
#include <string.h>
ac_status ac_broadcast_together(ac_shape *shape, const ac_shape *other, ac_error *error)
{
    ac_shape both = shape->rank >= other->rank ? *shape : *other;
    const ac_shape *lesser = shape->rank >= other->rank ? other : shape;
    for (int a = 0; a < lesser->rank; a++) {
        ptrdiff_t *extent = &both.extents[both.rank - lesser->rank + a];
        if (*extent != 1 && lesser->extents[a] != 1 && *extent != lesser->extents[a])
            return AC_FAIL(error, AC_ERROR_INVALID, "shapes %s and %s do not broadcast together",
                           ac_format_shape(shape).text, ac_format_shape(other).text);
        *extent = *extent == 1 ? lesser->extents[a] : *extent;
    }
    *shape = both;
    return ac_check_shape(shape, "the result", error);
}
typedef struct trial {
    ac_op op;
    ac_element_bits scalars[3];
    int f;
} trial;
static void kernel(const ac_op *op, const ac_op_tile *t)
{
    for (ptrdiff_t r = 0; r < t->rows; r++)
        for (ptrdiff_t c = 0; c < t->columns; c++) {
            float x[2] = {0, 0};
            for (int k = 0; k < op->input_count; k++)
                memcpy(&x[k], t->in[k].at + r * t->in[k].pitch + c * t->in[k].step, 4);
            const int f = ((const trial *)op)->f;
            const float y = f == 0               ? -x[0]
                            : f == AC_BINARY_ADD ? x[0] + x[1]
                            : f == AC_BINARY_SUB ? x[0] - x[1]
                                                 : x[0] * x[1];
            memcpy(t->dst + r * t->pitch + 4 * c, &y, 4);
        }
}
static void describe(const ac_op *op, ac_text *text)
{
    (void)op;
    ac_text_append(text, "trial");
}
static int plan(ac_op_chain chain, uint32_t features, ac_op_list *list)
{
    (void)features;
    const ac_op_desc *d = chain.at->desc;
    trial t = {{.kernel = kernel,
                .describe = describe,
                .out = ac_result_of(chain.at),
                .size = sizeof t,
                .input_count = (uint8_t)d->input_count,
                .broadcasts = true,
                .works_in_place = true},
               .f = (int)d->arithmetic.parameters[0]};
    for (int k = 0; k < d->input_count; k++) {
        t.op.in[k] = chain.at->in[k];
        t.scalars[k] = d->scalars[k];
        if (t.op.in[k].home == AC_IN_RECORD)
            t.op.in[k].at = (int16_t)(offsetof(trial, scalars) + 8 * (size_t)k);
    }
    ac_append_op(list, &t.op, d->to);
    return 1;
}
static ac_op_desc of(int inputs, int f)
{
    return (ac_op_desc){.plan = plan,
                        .from = AC_TYPE_F32,
                        .to = AC_TYPE_F32,
                        .input_count = inputs,
                        .cost = 1,
                        .bytes = 96,
                        .arithmetic.parameters = {(float)f}};
}
void ac_describe_unary(const ac_tensor_info *i, const ac_tensor_info *o, const ac_unary_desc *d,
                       ac_op_desc *op)
{
    (void)i;
    (void)o;
    (void)d;
    *op = of(1, 0);
}
void ac_describe_binary(const ac_tensor_info *const *i, const ac_tensor_info *o,
                        const ac_binary_desc *d, ac_op_desc *op)
{
    (void)i;
    (void)o;
    *op = of(2, (int)d->function);
}
void ac_describe_select(const ac_tensor_info *const *i, const ac_tensor_info *o, ac_op_desc *op)
{
    (void)i;
    (void)o;
    *op = of(2, 0);
}
ac_status ac_unary_infer(const ac_tensor_info *i, const ac_unary_desc *d, ac_tensor_info *o,
                         ac_error *e)
{
    (void)d;
    return ac_describe_output(i, &i->shape, o, e);
}
ac_status ac_binary_infer(const ac_tensor_info *a, const ac_tensor_info *b, const ac_binary_desc *d,
                          ac_tensor_info *o, ac_error *e)
{
    (void)b;
    (void)d;
    return ac_describe_output(a, &a->shape, o, e);
}
ac_status ac_select_infer(const ac_tensor_info *c, const ac_tensor_info *a, const ac_tensor_info *b,
                          ac_tensor_info *o, ac_error *e)
{
    (void)c;
    (void)a;
    (void)b;
    (void)o;
    return AC_FAIL(e, AC_ERROR_UNSUPPORTED, "select");
}
