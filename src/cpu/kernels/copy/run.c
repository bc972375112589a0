#include "cpu/kernels/copy/plan.h"
#include "cpu/kernels/pieces.h"

static void copy_piece(const void *context, const ac_window *piece, const uint8_t *src,
                       uint8_t *dst)
{
    const ac_copy_plan_body *plan = context;
    const ac_copy_choice *choice = &plan->choice;
    /* Pieces are cut in grains, and then run in blocks. Only an axis with several blocks in the
     * piece can change its extent from one to the next. */
    ac_window window = *piece;
    ptrdiff_t extents[AC_BLOCK_AXES] = {1, 1, 1};
    bool uniform = true;
    for (int a = 0; a < AC_BLOCK_AXES; a++) {
        if (plan->places[a] < 0)
            continue;
        ac_range *range = &window.ranges[plan->places[a]];
        range->step = choice->block[a].step;
        extents[a] = range->end - range->start;
        uniform = uniform && extents[a] <= range->step;
    }

    ac_iterator at[AC_SIDES] = {ac_iterator_from_strides(plan->nest.src_strides, src, &window),
                                ac_iterator_from_strides(plan->nest.dst_strides, dst, &window)};
    AC_EXECUTE_WINDOW_LOOP (loop, &window, at, AC_SIDES) {
        ac_pair back = {0, 0};
        for (int a = 0; a < AC_BLOCK_AXES && !uniform; a++)
            if (plan->places[a] >= 0)
                extents[a] = ac_slid_extent(&plan->nest, &loop, plan->places[a],
                                            choice->block[a].least, &back);
        choice->kernel(&choice->args, (const uint8_t *)ac_iterator_ptr(&at[AC_SRC]) + back.src,
                       (uint8_t *)ac_iterator_ptr(&at[AC_DST]) + back.dst, extents[AC_BATCH],
                       extents[AC_ROWS], extents[AC_COLUMNS]);
    }
}

void ac_run_copy(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                 const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)inputs;
    const ac_copy_plan_body *plan = (const ac_copy_plan_body *)head;
    ac_run_in_pieces(copy_piece, plan, &plan->nest.window, src, dst, plan->bytes, scheduler);
}

void ac_run_copy_of_one_block(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                              const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)inputs;
    (void)scheduler;
    const ac_copy_choice *choice = &((const ac_copy_plan_body *)head)->choice;
    choice->kernel(&choice->args, src, dst, choice->block[AC_BATCH].step,
                   choice->block[AC_ROWS].step, choice->block[AC_COLUMNS].step);
}

void ac_run_fill(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                 const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)src;
    ac_run_copy(head, (const uint8_t *)&((const ac_copy_plan_body *)head)->constant, dst, inputs,
                scheduler);
}
