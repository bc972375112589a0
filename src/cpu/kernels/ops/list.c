#include "cpu/kernels/ops/list.h"

#include <string.h>

static ac_op *op_at(uint8_t *records, int offset)
{
    return (ac_op *)(records + offset);
}

void ac_append_op(ac_op_list *list, const ac_op *op, ac_type type)
{
    ac_op *const appended = memcpy(list->records + list->used, op, op->size);
    appended->size = (uint16_t)ac_record_bytes(op->size);
    list->used += appended->size;
    list->count++;
    list->to = type;
}

static bool reads(const ac_op *op, int name)
{
    for (int k = 0; k < op->input_count; k++)
        if (op->in[k].home == AC_IN_SLOT && op->in[k].at == name)
            return true;
    return false;
}

/* Whether an op after `op` reads a result. */
static bool outlives(const ac_op *op, int name)
{
    while ((op = ac_next_op(op)) != NULL)
        if (reads(op, name))
            return true;
    return false;
}

/* Finds a slot for the result of `op`, given the result that each slot `holds`. */
static int choose_slot(const ac_op_list *list, const ac_op *op, const ac_value *holds)
{
    int best = list->slot_count;
    for (int slot = 0; slot < list->slot_count; slot++) {
        const bool is_input = reads(op, holds[slot].at);
        if (outlives(op, holds[slot].at) ||
            (is_input && !(op->works_in_place && holds[slot].width == op->out.width)))
            continue;
        if (best == list->slot_count || list->slot_widths[slot] == op->out.width)
            best = slot;
    }
    return best;
}

/* Turns the name of each result that `op` reads into the number of its slot. */
static void find_inputs(ac_op_list *list, ac_op *op, const ac_value *holds)
{
    for (ac_value *in = op->in; in != op->in + op->input_count; in++) {
        if (in->home == AC_IN_SOURCE && !op->broadcasts)
            list->contiguous |= 1U << in->at;
        if (in->home != AC_IN_SLOT)
            continue;
        int16_t slot = 0;
        while (slot < list->slot_count - 1 && holds[slot].at != in->at)
            slot++;
        in->at = slot;
    }
}

void ac_end_ops(ac_op_list *list)
{
    list->contiguous = 0;
    for (int at = 0; at < list->used; at += op_at(list->records, at)->size)
        op_at(list->records, at)->is_last = at + op_at(list->records, at)->size == list->used;
    ac_value holds[AC_MAX_SLOTS] = {{0}};
    for (int at = 0; at < list->used; at += op_at(list->records, at)->size) {
        ac_op *const op = op_at(list->records, at);
        const int slot = op->is_last ? -1 : choose_slot(list, op, holds);
        find_inputs(list, op, holds);
        if (slot < 0)
            break;
        AC_ASSUME(slot < AC_MAX_SLOTS);
        if (slot == list->slot_count)
            list->slot_widths[list->slot_count++] = 0;
        list->slot_widths[slot] = (uint8_t)ac_max(list->slot_widths[slot], op->out.width);
        holds[slot] = op->out;
        op->out.at = (int16_t)slot;
    }
}

ac_op_needs ac_needs_of(const ac_op_list *list)
{
    ac_op_needs needs = {0, 0};
    for (int slot = 0; slot < list->slot_count; slot++)
        needs.element_bytes += list->slot_widths[slot];
    for (const ac_op *op = (const ac_op *)list->records; op; op = ac_next_op(op))
        needs.plane_bytes += op->plane_count * op->plane_width;
    return needs;
}

void ac_place_ops(const ac_op_list *list, ptrdiff_t elements, ptrdiff_t length, ac_scratch *scratch,
                  void *ops)
{
    int16_t offsets[AC_MAX_SLOTS];
    for (int slot = 0; slot < list->slot_count; slot++)
        offsets[slot] = ac_scratch_take(scratch, elements * list->slot_widths[slot]);
    memmove(ops, list->records, (size_t)list->used);
    for (int at = 0; at < list->used; at += op_at(ops, at)->size) {
        ac_op *const op = op_at(ops, at);
        for (ac_value *in = op->in; in != op->in + op->input_count; in++)
            if (in->home == AC_IN_SLOT)
                in->at = offsets[in->at];
        if (!op->is_last)
            op->out.at = offsets[op->out.at];
        op->planes_slot = ac_scratch_take(scratch, length * op->plane_count * op->plane_width);
    }
}

AC_COLD void ac_describe_ops(const ac_op *first, ac_text *text)
{
    for (const ac_op *op = first; op; op = ac_next_op(op)) {
        ac_text_append(text, ", ");
        op->describe(op, text);
    }
}
