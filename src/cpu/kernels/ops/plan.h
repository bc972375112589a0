/* Planning an op list from the ops' descriptions. Where one kernel gives the very bits of several
 * ops, it takes their place. There is no other algebra. */
#ifndef AC_CPU_KERNELS_OPS_PLAN_H
#define AC_CPU_KERNELS_OPS_PLAN_H

#include "core/conversion.h"
#include "cpu/kernels/ops/list.h"

typedef struct ac_op_desc ac_op_desc;

/* Some ops, each of which takes the type that the one before gives. */
typedef struct ac_op_chain {
    const ac_op_desc *const *at;
    int count;
    int first_input; /* Where their tables start among the inputs of a run. */
} ac_op_chain;

/* Appends one op that does the first of a chain, and perhaps more. Returns how many it does. */
typedef int ac_op_planner(ac_op_chain chain, uint32_t features, ac_op_list *list);

/* An op with no shape and no kernel yet. */
struct ac_op_desc {
    ac_op_planner *plan;
    ac_type from, to;
    bool is_cast; /* Whether it only changes the type, so that no table of results is faster. */
    bool is_strictly_rising; /* Whether a higher element always gives a higher result. */
    bool varies;             /* From channel to channel. */
    int table_count;
    ac_conversion conversion;
};

/* convert.c. The conversion's listed parameters must have been checked. */
ac_op_desc ac_describe_conversion(const ac_conversion *conversion);

/* plan.c: the list that does a chain to so many `elements` of `type`. */
void ac_plan_ops(ac_op_chain chain, ac_type type, ptrdiff_t elements, uint32_t features,
                 ac_op_list *list);

/* bytes.c: appends one op that gives the same 256 results as `ops`, which take bytes to bytes and
 * read no tables. False if there is none. */
bool ac_append_byte_op(ac_op_list *ops, bool varies, uint32_t features, ac_op_list *list);

/* tables.c: has a finished plan take the tables of a chain as further inputs, and check them before
 * each run. */
void ac_add_table_checks(ac_plan_head *head, ac_op_chain chain);

#endif
