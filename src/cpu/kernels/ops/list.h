/* An op list: the planned ops of a pass, each of which reads the result of the one before. */
#ifndef AC_CPU_KERNELS_OPS_LIST_H
#define AC_CPU_KERNELS_OPS_LIST_H

#include "cpu/kernels/records.h"
#include "cpu/kernels/scratch.h"
#include "cpu/op_kernels.h"

enum {
    AC_MAX_OPS = 6,
    AC_MAX_OPS_WITH_PLANES = 2, /* So that a map fits in AC_LEAST_MAP_SCRATCH. */
    AC_MAX_OP_BYTES = 440,
};

/* It holds no address of its own, so it may be copied, up to ac_op_list_bytes(). */
typedef struct AC_MAY_ALIAS ac_op_list {
    ac_type from, to;
    int16_t count;
    int16_t used; /* The bytes of `records`. */
    _Alignas(AC_RECORD_ALIGNMENT) uint8_t records[AC_MAX_OPS * AC_MAX_OP_BYTES];
} ac_op_list;

/* The list that leaves elements of `type` as they are. */
static inline void ac_begin_ops(ac_op_list *list, ac_type type)
{
    list->from = list->to = type;
    list->count = list->used = 0;
}

static inline size_t ac_op_list_bytes(const ac_op_list *list)
{
    return offsetof(ac_op_list, records) + (size_t)list->used;
}

/* Ends the list with a copy of an op's record. Its result has `type`. */
void ac_append_op(ac_op_list *list, const ac_op *op, ac_type type);

/* Runs the next statement for each op of a list. */
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define AC_FOR_EACH_OP(op, list)                                                                   \
    for (const ac_op *op = (const ac_op *)(list)->records;                                         \
         op != (const ac_op *)((list)->records + (list)->used);                                    \
         op = (const ac_op *)((const uint8_t *)op + op->size))
// NOLINTEND(bugprone-macro-parentheses)

/* The scratch that a list needs: for each element of a tile, and for each value of its planes. */
typedef struct ac_op_needs {
    ptrdiff_t element_bytes, plane_bytes;
} ac_op_needs;

ac_op_needs ac_needs_of(const ac_op_list *list);

/* Gives each op its slots, for tiles of `elements` and planes of `length`. The results between the
 * ops take turns in two. */
void ac_assign_slots(ac_op_list *list, ptrdiff_t elements, ptrdiff_t length, ac_scratch *scratch);

/* Runs the ops, of which there are some, from the tile's `src` to its `dst`. Each op's planes are
 * taken from their value `first_value` on, and the tile's `planes.first` is not read. */
AC_INLINE void ac_run_ops(const ac_op_list *list, ac_op_tile tile, ptrdiff_t first_value,
                          uint8_t *scratch)
{
    uint8_t *const dst = tile.dst;
    const ptrdiff_t dst_pitch = tile.pitch.dst;
    const ac_op *op = (const ac_op *)list->records;
    for (int left = list->count;; op = (const ac_op *)((const uint8_t *)op + op->size)) {
        const bool is_last = --left == 0;
        tile.dst = is_last ? dst : scratch + op->result_slot;
        tile.pitch.dst = is_last ? dst_pitch : tile.columns * op->width;
        tile.planes.first = scratch + op->planes_slot + first_value * op->plane_width;
        op->kernel(op, &tile);
        if (is_last)
            return;
        tile.src = tile.dst;
        tile.pitch.src = tile.pitch.dst;
    }
}

/* Appends ", " and a description for each op. */
void ac_describe_ops(const ac_op_list *list, ac_text *text);

#endif
