/* A method: all that the reduce engine needs to know of one reduction of one type.
 *
 * The engine cuts axes, loads, stores and shares work among threads, and never looks inside a
 * partial. Each file under methods/ fills in the table below for its reductions. A plan reaches
 * them only through pointers, so a program that takes only means links no others. */
#ifndef AC_CPU_KERNELS_REDUCE_METHOD_H
#define AC_CPU_KERNELS_REDUCE_METHOD_H

#include "cpu/kernels/engines.h"
#include "cpu/kernels/reduce/combine.h"

/* A word of the totals, which take over the partials of a long reduction and can hold any number of
 * terms. All zero bits are the total of none. */
typedef union ac_total {
    double real;
    int64_t integer;
    uint64_t key;
} ac_total;

enum { AC_MAX_TOTAL_WORDS = 3 }; /* Of one output. */

struct ac_reduce_plan_body;

/* How one kind of partials is combined, outside the kernels. */
typedef struct ac_reducer {
    /* Combines `lanes` partials in place, and returns how many are left: see combine.h. If it is
     * NULL, no wide row runs through a reduced axis, and `clear` is not needed either. */
    ptrdiff_t (*combine)(const struct ac_reduce_plan_body *plan, ac_combining how, void *partials,
                         ptrdiff_t lanes);
    /* Gives all the lanes of a tile the partial of no terms. */
    void (*clear)(const struct ac_reduce_plan_body *plan, void *partials);
    /* Takes the partials of `count` outputs, whose terms start at index `first`, into totals. */
    void (*add_to_totals)(const ac_finish_args *args, void *totals, const void *partials,
                          ptrdiff_t count, ptrdiff_t first);
    /* Takes the totals of `count` outputs into others. */
    void (*merge_totals)(const ac_finish_args *args, void *totals, const void *more,
                         ptrdiff_t count);
    ac_finish_kernel *finish_totals;
} ac_reducer;

/* Whether the finish will give right results from the partials of `count` outputs, or with
 * `are_totals` from their totals. For one output the answer is exact. For more it may be a needless
 * no, but is never yes unless it is so for each. */
typedef bool ac_soundness_check(const struct ac_reduce_plan_body *plan, const void *partials,
                                ptrdiff_t count, bool are_totals);

/* About so many instructions: see costs.h. */
typedef struct ac_reduce_costs {
    float add;     /* To load a vector and take it into its accumulators. */
    float finish;  /* To store a vector's partials, and to turn them into results. */
    float scalar;  /* To take one element without vectors. */
    float row;     /* What a row costs beyond that of a sum. Its output costs twice as much more. */
    float combine; /* What a combining costs beyond that of a sum, for each vector of partials and
                      term. */
    /* The vectors that the narrowest strip of columns pays for, if that is more than it has. */
    uint8_t least_strip;
} ac_reduce_costs;

typedef struct ac_reduce_method {
    ac_reduction reduction;
    const ac_reduce_kernels *const *family;
    const ac_reducer *reducer;
    ac_soundness_check *are_sound;      /* NULL if partials always are, as those of integers. */
    uint8_t partial_bytes, total_words; /* Of one lane. */
    /* The terms that a partial can take without overflow, also after its combinings. It is 0 for
     * floats, whose limit is their rounding error: see blocks.c. */
    ptrdiff_t most_terms;
    /* The elements in a step of a kernel for rows. Where all rows count as long, the short step is
     * 0. */
    ptrdiff_t short_row_step, long_row_step;
    bool streams;       /* Whether it may, and should, take uncached columns as streams.h says. */
    bool packs;         /* Whether its combining can pack: see combine.h. */
    int16_t zero_point; /* For the kernel's arguments. */
    ac_reduce_costs costs;

    ac_finish_kernel *finish; /* NULL if the partials are the results. */
    ac_checked_finish_kernel *checked_finish;
    uint8_t finish_backend;
    bool finishes_apart; /* Whether the results may not take the place of the partials. */
    ac_finish_args finish_args;
} ac_reduce_method;

/* What is to be planned. */
typedef struct ac_reduce_problem {
    ac_type type; /* Of the terms, after any ops. */
    uint32_t features;
    ptrdiff_t width, result_width;        /* Of a term, and of a result before any ops. */
    const ac_op_list *before, *after;     /* NULL if there are none. */
    ptrdiff_t scratch_bytes, total_words; /* The most that a run may have. */
    ac_pair map_bytes;                    /* The scratch for the load and for the store. */
    ac_space all;                         /* In the input's order. */
    ac_space kept, reduced;               /* The same axes, by kind. */
    ptrdiff_t outputs, count;             /* The products of their extents. */
    bool is_uncached;                     /* Whether no cache holds the input. */
    ptrdiff_t most_lanes;                 /* In a tile, so that threads have enough tiles. */
    ac_reduce_method method;
} ac_reduce_problem;

/* The scratch that one lane of a tile needs. */
static inline ptrdiff_t ac_lane_bytes(const ac_reduce_problem *problem)
{
    const ac_reduce_method *method = &problem->method;
    return method->partial_bytes + (method->finishes_apart ? problem->result_width : 0);
}

/* Whether a combining whose terms are `spacing` lanes apart may pack. */
static inline bool ac_can_pack(const ac_reduce_problem *problem, ptrdiff_t spacing)
{
    const ac_reduce_method *method = &problem->method;
    return method->packs && spacing * method->partial_bytes >= AC_LEAST_PACKED_BYTES;
}

/* Fills in all of a problem but its method. `ops` may be NULL. An empty input has a count of 0,
 * and no axes. */
ac_status ac_pose_reduction(const ac_tensor_info *input, const ac_tensor_info *output,
                            const ac_fused_ops *ops, const ac_plan_options *options,
                            ac_reduce_problem *problem, ac_error *error);

/* Gives the method the fastest of a family's finish kernels for `type`. */
void ac_choose_finish(const ac_reduce_family family, ac_type type, ac_reduce_problem *problem);

/* Plans a problem that has its method, and some terms. */
void ac_plan_reduction(ac_reduce_problem *problem, ac_plan *plan);

/* The result of no terms. One that `is_undefined`, as 0 / 0 is, gives a float NaN. */
ac_element_bits ac_result_of_nothing(const ac_reduce_method *method, bool is_undefined);

#endif
