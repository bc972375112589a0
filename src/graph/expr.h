/* An expression: ops that have yet to be run, and the sources that they read. Its value is the last
 * op's result, or with no ops its one source. For x * sigmoid(x) + bias:
 *
 *     sources     0: x      1: bias, with stride 0 on all axes but one
 *     steps       0: sigmoid(source 0)    1: source 0 * step 0    2: step 1 + source 1
 *
 * Every source has an element for each of the expression's, so a view edits them all alike. */
#ifndef AC_GRAPH_EXPR_H
#define AC_GRAPH_EXPR_H

#include "core/index_map.h"
#include "graph/graph.h"
#include "graph/passes.h"

static inline const ac_layer_op *ac_op_of(const ac_op_step *step)
{
    return (const ac_layer_op *)step->desc;
}

/* Elements in one stored tensor. One source, which is never the first, may have no type and no
 * storage: it gives the channels of the ops that vary, as if a channel were an address. */
typedef struct ac_source {
    ac_address stored; /* Its offset is 0. */
    ac_type type;
    ac_index_map elements;
} ac_source;

typedef struct ac_expr {
    int step_count, source_count;
    ac_op_step steps[AC_MAX_OPS];
    ac_source sources[AC_MAX_SOURCES];
} ac_expr;

/* Copies only what is in use. */
void ac_copy_expr(const ac_expr *expr, ac_expr *copy);

/* The expression's value, to an op that takes it as `type`. */
ac_value ac_value_of(const ac_expr *expr, ac_type type);

/* These two give the number of what they add, or of an equal one that is there; and -1 if one
 * pass could not take it. A step does not read the `inputs` that are scalars. */
int ac_add_source(ac_expr *expr, const ac_source *source);
int ac_add_step(ac_expr *expr, const ac_layer_op *op, const ac_value *inputs);

/* Adds the sources and steps of `other`, and turns `value` from one of its values into that of
 * `expr`. False if one pass could not take them all. */
bool ac_unite(ac_expr *expr, const ac_expr *other, ac_value *value);

/* Makes a source the first, which is the one that a core reads or gives. */
void ac_put_first(ac_expr *expr, int source);

/* Whether it takes little longer to compute an element again than to read it back from memory. */
bool ac_is_cheap(const ac_expr *expr);

/* Whether its ops would do the same work several times, as on the elements of sliding windows. */
bool ac_repeats_ops(const ac_expr *expr);

#endif
