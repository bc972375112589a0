/* An op list: the planned ops on one side of a pass. Each reads the list's *sources*, which are a
 * first one and then the operands, or the results of earlier ops. The last gives the list's result.
 *
 *     slot = sigmoid(source 0)
 *     slot = slot x source 0
 *     dst  = slot + source 1 */
#ifndef AC_CPU_KERNELS_OPS_LIST_H
#define AC_CPU_KERNELS_OPS_LIST_H

#include "cpu/kernels/operands.h"
#include "cpu/kernels/records.h"
#include "cpu/kernels/scratch.h"
#include "cpu/op_kernels.h"

enum {
    AC_MAX_OPS = 12,            /* As they are described. Planning may make more of them. */
    AC_MAX_OPS_WITH_PLANES = 2, /* So that a core leaves its maps room for the planes. */
    AC_MAX_OP_BYTES = 448,      /* Of the records that are planned for one description. */
    AC_OP_LIST_ROOMS = 6,       /* A list's records take at most so many ac_op_rooms. */
    AC_MAX_SLOTS = AC_MAX_OPS + AC_MAX_OP_INPUTS,
};

typedef struct ac_op_list {
    uint8_t *records;
    ac_type from, to; /* Of the first source, and of the result. */
    int count, used;  /* The ops, and the bytes of their records. */
    int cost;         /* The sum of the descriptions' costs. */
    int callbacks;    /* The ops that are the caller's own functions. */
    int names;        /* The next result that has no description takes this name. */

    int operand_count;
    const ac_operand *operands;
    const ac_indexing *indexing; /* It may be NULL if the pass has no operands. */

    /* ac_end_ops() sets these. */
    unsigned contiguous; /* A bit for each source that is read by an op that does not broadcast. */
    int slot_count;
    uint8_t slot_widths[AC_MAX_SLOTS];
} ac_op_list;

/* Room for the records of one description. */
typedef struct ac_op_room {
    _Alignas(AC_RECORD_ALIGNMENT) uint8_t bytes[AC_MAX_OP_BYTES];
} ac_op_room;

/* The list that leaves elements of `type` as they are. */
static inline void ac_begin_ops(ac_op_list *list, ac_type type)
{
    list->from = list->to = type;
    list->count = list->used = list->cost = list->callbacks = list->operand_count =
        list->slot_count = 0;
    list->names = AC_MAX_OPS;
    list->indexing = NULL;
}

/* A name for a result of `width` bytes that lies between the ops of one description. */
static inline ac_value ac_new_value(ac_op_list *list, ptrdiff_t width)
{
    return (ac_value){AC_IN_SLOT, (uint8_t)width, (int16_t)list->names++};
}

/* Ends the list with a copy of an op's record. Its result has `type`. */
void ac_append_op(ac_op_list *list, const ac_op *op, ac_type type);

/* Completes a list after its last op. Results that never live at once get one slot. */
void ac_end_ops(ac_op_list *list);

static inline void ac_give_operands(ac_op_list *list, const ac_operand *operands, int count,
                                    const ac_indexing *indexing)
{
    list->operands = operands;
    list->operand_count = count;
    list->indexing = indexing;
}

/* The op after this one; NULL after the last. */
static inline const ac_op *ac_next_op(const ac_op *op)
{
    return op->is_last ? NULL : (const ac_op *)((const uint8_t *)op + op->size);
}

/* The scratch that a list needs: for each element of a tile, and for each value of its planes. */
typedef struct ac_op_needs {
    ptrdiff_t element_bytes, plane_bytes;
} ac_op_needs;

ac_op_needs ac_needs_of(const ac_op_list *list);

/* Copies the records of a list that is not empty to `ops`, which may be where they are. It gives
 * them their scratch, for tiles of `elements` and planes of `length`. */
void ac_place_ops(const ac_op_list *list, ptrdiff_t elements, ptrdiff_t length, ac_scratch *scratch,
                  void *ops);

/* Whether each row of so many `columns` follows the one before on every side, as in slots. */
AC_INLINE bool ac_rows_follow(const ac_op *op, const ac_op_tile *tile, ptrdiff_t columns)
{
    bool follow = op->plane_count == 0 && tile->pitch == columns * op->out.width;
    for (int k = 0; follow && k < op->input_count; k++)
        follow = tile->in[k].pitch == columns * tile->in[k].step;
    return follow;
}

/* Runs placed ops on the `sources`, into the tile's `dst`, and leaves the rest of the tile changed.
 * Each op's planes are taken from their value `first_value` on. */
AC_INLINE void ac_run_ops(const ac_op *op, const ac_op_input *sources, ac_op_tile *tile,
                          ptrdiff_t first_value, uint8_t *scratch)
{
    uint8_t *const dst = tile->dst;
    const ptrdiff_t pitch = tile->pitch;
    const ptrdiff_t rows = tile->rows;
    const ptrdiff_t columns = tile->columns;
    do {
        int k = 0;
        do {
            const ac_value in = op->in[k];
            if (in.home == AC_IN_SOURCE)
                tile->in[k] = sources[in.at];
            else if (in.home == AC_IN_SLOT)
                tile->in[k] = (ac_op_input){scratch + in.at, in.width, columns * in.width};
            else
                tile->in[k] = (ac_op_input){(const uint8_t *)op + in.at, 0, 0};
        } while (++k < op->input_count);
        tile->dst = op->is_last ? dst : scratch + op->out.at;
        tile->pitch = op->is_last ? pitch : columns * op->out.width;
        tile->planes.first = scratch + op->planes_slot + first_value * op->plane_width;
        if (rows > 1) {
            const bool is_one_row = ac_rows_follow(op, tile, columns);
            tile->rows = is_one_row ? 1 : rows;
            tile->columns = is_one_row ? rows * columns : columns;
        }
        op->kernel(op, tile);
    } while ((op = ac_next_op(op)) != NULL);
}

/* Appends ", " and a description for each op, from `first` on. */
void ac_describe_ops(const ac_op *first, ac_text *text);

#endif
