/* The steps that turn a choice into a plan. Each says what it needs and what it sets. */
#ifndef AC_CPU_KERNELS_REDUCE_STEPS_H
#define AC_CPU_KERNELS_REDUCE_STEPS_H

#include "cpu/kernels/reduce/choose.h"

/* blocks.c: sets the kernel, and cuts the reduced axes for one that reads the input in place. */
void ac_plan_blocks(const ac_reduce_problem *problem, const ac_reduce_choice *choice,
                    ac_reduce_plan_body *plan);

/* blocks.c: counts the blocks, of `elements` for each output, and how many make a total. */
void ac_count_blocks(const ac_reduce_problem *problem, ptrdiff_t elements,
                     ac_reduce_plan_body *plan);

/* tiles.c: after ac_plan_blocks(), cuts the kept axes and lays out the partials. */
void ac_plan_tiles(const ac_reduce_problem *problem, const ac_reduce_choice *choice,
                   ac_reduce_plan_body *plan);

/* tiles.c: lowers a tile's `lanes` until its totals fit, and threads have enough tiles. */
ptrdiff_t ac_limit_tile(const ac_reduce_problem *problem, ptrdiff_t lanes, bool has_totals);

/* load.c: in place of ac_plan_blocks() and ac_plan_tiles(), cuts both kinds of axes to fit a loaded
 * block. */
void ac_plan_loads(const ac_reduce_problem *problem, const ac_reduce_choice *choice,
                   ac_reduce_plan_body *plan);

#endif
