#include "graph/expr.h"

#include "core/type_traits.h"

void ac_copy_expr(const ac_expr *expr, ac_expr *copy)
{
    copy->step_count = expr->step_count;
    copy->source_count = expr->source_count;
    for (int i = 0; i < expr->step_count; i++)
        copy->steps[i] = expr->steps[i];
    for (int k = 0; k < expr->source_count; k++)
        copy->sources[k] = expr->sources[k];
}

ac_value ac_value_of(const ac_expr *expr, ac_type type)
{
    const uint8_t width = (uint8_t)ac_width_of(type);
    return expr->step_count > 0 ? (ac_value){AC_IN_SLOT, width, (int16_t)(expr->step_count - 1)}
                                : (ac_value){AC_IN_SOURCE, width, 0};
}

static bool are_equal(const ac_source *a, const ac_source *b)
{
    return a->type == b->type && a->stored.storage == b->stored.storage &&
           (a->stored.storage == AC_IN_ADDRESS ? a->stored.value.u64 == b->stored.value.u64
                                               : a->stored.index == b->stored.index) &&
           ac_index_map_equal(&a->elements, &b->elements);
}

int ac_add_source(ac_expr *expr, const ac_source *source)
{
    for (int k = 0; k < expr->source_count; k++) {
        if (are_equal(&expr->sources[k], source))
            return k;
        /* There is only one source of channels, and only one that a core gives. */
        if (source->stored.storage == AC_NOWHERE && expr->sources[k].stored.storage == AC_NOWHERE &&
            !source->type == !expr->sources[k].type)
            return -1;
    }
    if (expr->source_count == AC_MAX_SOURCES)
        return -1;
    expr->sources[expr->source_count] = *source;
    return expr->source_count++;
}

static bool do_the_same(const ac_op_step *a, const ac_op_step *b)
{
    bool same = a->desc == b->desc;
    for (int k = 0; same && k < a->desc->input_count; k++)
        same = a->in[k].home == b->in[k].home && a->in[k].at == b->in[k].at;
    return same;
}

static bool has_planes(const ac_op_desc *desc)
{
    return desc->varies || desc->table_count > 0;
}

int ac_add_step(ac_expr *expr, const ac_layer_op *op, const ac_value *inputs)
{
    ac_op_step step = {.desc = &op->desc, .name = (int16_t)expr->step_count};
    for (int k = 0; k < op->desc.input_count; k++)
        step.in[k] = op->scalar_widths[k] > 0 ? (ac_value){AC_IN_RECORD, op->scalar_widths[k], 0}
                                              : inputs[k];
    int with_planes = has_planes(&op->desc);
    int bytes = op->desc.bytes;
    for (int i = 0; i < expr->step_count; i++) {
        if (do_the_same(&expr->steps[i], &step))
            return i;
        with_planes += has_planes(expr->steps[i].desc);
        bytes += expr->steps[i].desc->bytes;
    }
    if (expr->step_count == AC_MAX_OPS || with_planes > AC_MAX_OPS_WITH_PLANES ||
        bytes > AC_OP_LIST_ROOMS * AC_MAX_OP_BYTES)
        return -1;
    expr->steps[expr->step_count] = step;
    return expr->step_count++;
}

/* The numbers that the sources and the steps of one expression have in another. */
typedef struct renaming {
    int sources[AC_MAX_SOURCES], steps[AC_MAX_OPS];
} renaming;

static ac_value renamed(const renaming *names, ac_value value)
{
    if (value.home != AC_IN_RECORD)
        value.at = (int16_t)(value.home == AC_IN_SOURCE ? names->sources : names->steps)[value.at];
    return value;
}

bool ac_unite(ac_expr *expr, const ac_expr *other, ac_value *value)
{
    renaming names = {{0}, {0}};
    for (int k = 0; k < other->source_count; k++) {
        names.sources[k] = ac_add_source(expr, &other->sources[k]);
        if (names.sources[k] < 0)
            return false;
    }
    for (int i = 0; i < other->step_count; i++) {
        const ac_op_step *step = &other->steps[i];
        ac_value inputs[AC_MAX_OP_INPUTS];
        for (int k = 0; k < AC_MAX_OP_INPUTS; k++)
            inputs[k] = renamed(&names, step->in[k]);
        names.steps[i] = ac_add_step(expr, ac_op_of(step), inputs);
        if (names.steps[i] < 0)
            return false;
    }
    *value = renamed(&names, *value);
    return true;
}

void ac_put_first(ac_expr *expr, int source)
{
    if (source == 0)
        return;
    const ac_source first = expr->sources[0];
    expr->sources[0] = expr->sources[source];
    expr->sources[source] = first;
    for (ac_op_step *step = expr->steps; step != expr->steps + expr->step_count; step++)
        for (ac_value *in = step->in; in != step->in + step->desc->input_count; in++)
            if (in->home == AC_IN_SOURCE && (in->at == 0 || in->at == source))
                in->at = (int16_t)(source - in->at);
}

static bool reads_one_tensor(const ac_expr *expr)
{
    return expr->source_count == 1 || (expr->source_count == 2 && !expr->sources[1].type);
}

bool ac_is_cheap(const ac_expr *expr)
{
    for (int i = 0; i < expr->step_count; i++)
        if (expr->steps[i].desc->cost > 1)
            return false;
    return reads_one_tensor(expr);
}

/* With several tensors there are no repeats, as folding has stored whatever would have any. */
bool ac_repeats_ops(const ac_expr *expr)
{
    if (expr->step_count == 0 || !reads_one_tensor(expr))
        return false;
    const ac_index_map *elements = &expr->sources->elements;
    const ac_bounds bounds = ac_index_map_bounds(elements);
    const ptrdiff_t width = ac_width_of(expr->sources->type);
    AC_ASSUME(width > 0);
    return ac_index_map_elements(elements) - 1 > (bounds.high - bounds.low) / width;
}
