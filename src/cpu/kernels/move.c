#include "cpu/kernels/move.h"

ac_inner_loops ac_inner_loops_of(ac_space *space)
{
    ac_inner_loops loops;
    for (int a = 0; a < AC_INNER_LOOPS; a++)
        loops.axes[a] = ac_space_pop(space);
    return loops;
}

void ac_plan_move(ac_space *tile, uint32_t features, ac_move *move)
{
    ac_space_simplify(tile, AC_FOLLOW_OUTPUT);
    ac_copy_choice choice;
    ac_choose_copy(tile, features, &choice);
    move->kernel = choice.kernel;
    move->pattern = (uint8_t)choice.pattern;
    move->backend = (uint8_t)choice.backend;
    for (int a = 0; a < AC_BLOCK_AXES; a++)
        move->extents[a] = (uint16_t)choice.block[a].axis.extent;
    move->offset = tile->offset;
    move->loops = ac_inner_loops_of(tile);
    move->args = choice.args;
}

void ac_add_move(ac_plan_head *head, ac_link *link, ac_space *tile, uint32_t features)
{
    ac_move *const move = ac_next_record(head);
    ac_plan_move(tile, features, move);
    ac_add_record(head, link, offsetof(ac_move, args) + ac_copy_args_bytes(move->pattern));
}

void ac_run_move(const ac_move *move, const uint8_t *src, uint8_t *dst)
{
    ac_inner_cursor at = {.offset = move->offset};
    do
        move->kernel(&move->args, src + at.offset.src, dst + at.offset.dst, move->extents[AC_BATCH],
                     move->extents[AC_ROWS], move->extents[AC_COLUMNS]);
    while (ac_inner_step(&move->loops, &at));
}

AC_COLD void ac_describe_move(const char *role, const ac_link *link, ac_text *text)
{
    if (!ac_is_linked(link))
        return;
    const ac_move *move = ac_follow(link);
    ac_text_append(text, ", %s %s (%s)", role, ac_copy_pattern_name(move->pattern),
                   ac_backend_name(move->backend));
}
