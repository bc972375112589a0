#include "cpu/kernels/copy/move.h"

void ac_plan_move(ac_space *space, uint32_t features, ac_move *move)
{
    ac_choose_copy(space, features, &move->choice);
    move->offset = space->offset;
    move->is_one_block = space->rank == 0;
    ac_nest_begin(&move->nest, space);
    for (int a = 0; a < AC_BLOCK_AXES; a++) {
        const ac_block_axis *block = &move->choice.block[a];
        move->places[a] = block->axis.extent > 1 ? move->nest.window.rank : -1;
        if (block->axis.extent > 1)
            ac_nest_append(&move->nest, block->axis, block->grain);
        move->is_one_block = move->is_one_block && block->step == block->axis.extent;
    }
}

static ptrdiff_t block_extent(const ac_move *move, const ac_loop *loop, int block_axis)
{
    return move->places[block_axis] < 0 ? 1 : ac_loop_extent(loop, move->places[block_axis]);
}

void ac_run_move_piece(const void *context, const ac_window *piece, const uint8_t *src,
                       uint8_t *dst)
{
    const ac_move *move = context;
    const ac_copy_choice *choice = &move->choice;
    /* Pieces are cut in grains, and then run in blocks. */
    ac_window window = *piece;
    for (int a = 0; a < AC_BLOCK_AXES; a++)
        if (move->places[a] >= 0)
            window.ranges[move->places[a]].step = choice->block[a].step;

    ac_iterator at[AC_SIDES] = {
        ac_iterator_from_strides(move->nest.src_strides, src + move->offset.src, &window),
        ac_iterator_from_strides(move->nest.dst_strides, dst + move->offset.dst, &window)};
    AC_EXECUTE_WINDOW_LOOP (loop, &window, at, AC_SIDES)
        choice->kernel(&choice->args, ac_iterator_ptr(&at[AC_SRC]), ac_iterator_ptr(&at[AC_DST]),
                       block_extent(move, &loop, AC_BATCH), block_extent(move, &loop, AC_ROWS),
                       block_extent(move, &loop, AC_COLUMNS));
}

void ac_describe_move(const ac_move *move, ac_text *text)
{
    ac_text_append(text, "%s (%s)", ac_copy_pattern_name(move->choice.pattern),
                   ac_backend_name(move->choice.backend));
}
