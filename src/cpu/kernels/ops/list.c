#include "cpu/kernels/ops/list.h"

#include <string.h>

void ac_append_op(ac_op_list *list, const ac_op *op, ac_type type)
{
    ac_op *const appended = memcpy(list->records + list->used, op, op->size);
    appended->size = (uint16_t)ac_round_up(op->size, AC_RECORD_ALIGNMENT);
    list->used = (int16_t)(list->used + appended->size);
    list->count++;
    list->to = type;
}

/* The widths of the two slots in which results take turns. The last result needs neither. */
static ac_pair slot_widths(const ac_op_list *list)
{
    ptrdiff_t widths[2] = {0, 0};
    int index = 0;
    AC_FOR_EACH_OP (op, list)
        if (++index < list->count)
            widths[index % 2] = ac_max(widths[index % 2], op->width);
    return (ac_pair){widths[1], widths[0]};
}

ac_op_needs ac_needs_of(const ac_op_list *list)
{
    const ac_pair widths = slot_widths(list);
    ac_op_needs needs = {widths.src + widths.dst, 0};
    AC_FOR_EACH_OP (op, list)
        needs.plane_bytes += op->plane_count * op->plane_width;
    return needs;
}

void ac_assign_slots(ac_op_list *list, ptrdiff_t elements, ptrdiff_t length, ac_scratch *scratch)
{
    const ac_pair widths = slot_widths(list);
    const int16_t first = ac_scratch_take(scratch, elements * widths.src);
    const int16_t second = ac_scratch_take(scratch, elements * widths.dst);
    uint8_t *record = list->records;
    for (int index = 0; index < list->count; index++) {
        ac_op *const op = (ac_op *)record;
        op->result_slot = (int16_t)(index % 2 == 0 ? first : second);
        op->planes_slot = ac_scratch_take(scratch, length * op->plane_count * op->plane_width);
        record += op->size;
    }
}

void ac_describe_ops(const ac_op_list *list, ac_text *text)
{
    AC_FOR_EACH_OP (op, list) {
        ac_text_append(text, ", ");
        op->describe(op, text);
    }
}
