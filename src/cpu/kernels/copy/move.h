/* A move: a planned copy of one iteration space, with its kernel and the loops around it.
 *
 * The plan of a copy is one move. The other engines use moves to fill and to empty their staging
 * tiles, so each of them gets every copy kernel. */
#ifndef AC_CPU_KERNELS_COPY_MOVE_H
#define AC_CPU_KERNELS_COPY_MOVE_H

#include "cpu/kernels/copy/choose.h"
#include "cpu/kernels/nest.h"

typedef struct ac_move {
    ac_pair offset; /* From the pointers that it is given to its first block. */
    bool is_one_block;
    /* The nest has the outer axes, and then those of the block that are longer than 1. Its steps
     * are the grains in which threads may share them. */
    int places[AC_BLOCK_AXES]; /* Of the block's axes in the nest, or -1. */
    ac_nest nest;
    ac_copy_choice choice;
} ac_move;

/* Plans the move of a space that is simplified to follow its output. It uses the space up. */
void ac_plan_move(ac_space *space, uint32_t features, ac_move *move);

/* Runs a part of the nest's window. It is an ac_window_task, whose context is the move. */
void ac_run_move_piece(const void *context, const ac_window *piece, const uint8_t *src,
                       uint8_t *dst);

/* Runs all of a move on this thread. */
static inline void ac_run_move(const ac_move *move, const uint8_t *src, uint8_t *dst)
{
    const ac_copy_choice *choice = &move->choice;
    if (move->is_one_block)
        choice->kernel(&choice->args, src + move->offset.src, dst + move->offset.dst,
                       choice->block[AC_BATCH].step, choice->block[AC_ROWS].step,
                       choice->block[AC_COLUMNS].step);
    else
        ac_run_move_piece(move, &move->nest.window, src, dst);
}

/* Appends its kernel and that kernel's backend: "transpose (neon)". */
void ac_describe_move(const ac_move *move, ac_text *text);

#endif
