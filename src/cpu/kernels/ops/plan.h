/* Planning an op list from the ops' descriptions. Where one kernel gives the very bits of several
 * ops, it takes their place. There is no other algebra. */
#ifndef AC_CPU_KERNELS_OPS_PLAN_H
#define AC_CPU_KERNELS_OPS_PLAN_H

#include "core/conversion.h"
#include "core/element_bits.h"
#include "cpu/kernels/ops/list.h"

#include <arm_compute/map.h>

typedef struct ac_op_desc ac_op_desc;

/* A description, and what it reads. The result of a list's n-th step has the name n. An input that
 * is AC_IN_RECORD is one of the description's `scalars`, which its planner must put there. */
typedef struct ac_op_step {
    const ac_op_desc *desc;
    ac_value in[AC_MAX_OP_INPUTS];
    int16_t name;
    int16_t first_table; /* Where its tables start among the inputs of a run. */
} ac_op_step;

/* The steps that are still to be planned. */
typedef struct ac_op_chain {
    const ac_op_step *at;
    int count;
    ptrdiff_t elements; /* The elements in a run, or 0 if they are few. */
} ac_op_chain;

/* Appends ops that do the first step of a chain, and perhaps more. Returns how many they do. */
typedef int ac_op_planner(ac_op_chain chain, uint32_t features, ac_op_list *list);

/* How elements stand for real values. */
typedef struct ac_encoding {
    ac_type type;
    ac_quantization quantization; /* Its scale is never 0. */
} ac_encoding;

/* A unary or a binary function, or a select, with nothing left to look up. */
typedef struct ac_arithmetic {
    const struct ac_function *function;
    float parameters[2];
    ac_encoding in[AC_MAX_OP_INPUTS], out;
} ac_arithmetic;

typedef struct ac_callback {
    ac_map_function *function;
    void *context;
} ac_callback;

/* An op with no shape and no kernel yet. */
struct ac_op_desc {
    ac_op_planner *plan;
    ac_op_planner *shortcut; /* NULL, or one that is tried first and may do no step. */
    ac_type from, to;        /* Of its first input that is no scalar, and of its result. */
    int input_count;
    int cost;       /* About its time for each element, where that of an addition is 1. */
    int bytes;      /* The most that its records may take, up to AC_MAX_OP_BYTES. */
    bool is_in_f32; /* For a conversion: see ac_computes_in_f32(). */
    bool is_cast;   /* Whether it only changes the type, so that no table of results is faster. */
    bool is_strictly_rising; /* Whether a higher element always gives a higher result. */
    bool varies;             /* Whether its constants differ from channel to channel. */
    /* The caller's function takes no scalars, and may be called only during a run. */
    bool is_callers;
    int table_count;
    ac_element_bits scalars[AC_MAX_OP_INPUTS]; /* The values of inputs that are known by now. */
    union {
        ac_conversion conversion;
        ac_arithmetic arithmetic;
        ac_callback callback;
    };
};

/* plan.c */

/* The one step that does an op to a list's sources, in their order. */
ac_op_step ac_only_step(const ac_op_desc *desc, const ac_type *types);

/* What the op that ends with a step must give as its `out`. */
ac_value ac_result_of(const ac_op_step *step);

/* The input at which the step after `index` reads that step's result, if nothing else reads it;
 * else -1. Only then may one kernel do both. */
int ac_sole_reader(ac_op_chain chain, int index);

/* Makes the list that does a chain, whose first source has `type`. It has no operands yet. Its
 * records go to `room`, which must hold the descriptions' `bytes`. */
void ac_plan_ops(ac_op_chain chain, ac_type type, uint32_t features, void *room, ac_op_list *list);

/* convert.c. The conversion's listed parameters must have been checked. */
ac_op_desc ac_describe_conversion(const ac_conversion *conversion);

/* callback.c, for a descriptor that has been checked. */
ac_op_desc ac_describe_callback(const ac_map_desc *desc, int input_count);

/* bytes.c: the `shortcut` of steps that take one input of bytes to bytes, by their 256 results. */
ac_op_planner ac_tabulate;

/* tables.c: has a finished plan take the tables of a chain as its last inputs, and check them
 * before each run. */
void ac_add_table_checks(ac_plan_head *head, ac_op_chain chain);

#endif
