#include "graph/workspace.h"

#include "core/arithmetic.h"
#include "core/error.h"

enum {
    SIZE_CLASSES = 64,
    SLOT_ALIGNMENT = 16, /* A vector, so that an aligned workspace keeps its tensors aligned. */
};

ac_address ac_add_temporary(ac_temporaries *temporaries, size_t bytes)
{
    temporaries->at[temporaries->count] = (ac_temporary){.bytes = bytes};
    return (ac_address){.storage = AC_IN_WORKSPACE, .index = temporaries->count++};
}

static ac_temporary *temporary_at(const ac_temporaries *temporaries, const ac_address *address)
{
    return address->storage == AC_IN_WORKSPACE ? &temporaries->at[address->index] : NULL;
}

bool ac_move_temporary(ac_temporaries *temporaries, ac_address from, size_t bytes, ac_address to)
{
    ac_temporary *tensor = temporary_at(temporaries, &from);
    if (!tensor || tensor->bytes != bytes || tensor->home.storage != AC_NOWHERE)
        return false;
    tensor->home = to;
    tensor->moved_before = temporaries->last_moved;
    temporaries->last_moved = tensor;
    return true;
}

static void follow_move(const ac_temporaries *temporaries, ac_address *address)
{
    const ac_temporary *tensor = temporary_at(temporaries, address);
    if (!tensor || tensor->home.storage == AC_NOWHERE)
        return;
    const ptrdiff_t offset = address->offset;
    *address = tensor->home;
    address->offset += offset;
}

static void count_use(const ac_temporaries *temporaries, ac_address *address)
{
    follow_move(temporaries, address);
    ac_temporary *tensor = temporary_at(temporaries, address);
    if (tensor)
        tensor->uses++;
}

static void relocate(const ac_temporaries *temporaries, ac_address *address)
{
    const ac_temporary *tensor = temporary_at(temporaries, address);
    if (tensor)
        address->offset += tensor->slot->offset;
}

static void for_each_address(ac_pass *passes, const ac_temporaries *temporaries,
                             void (*action)(const ac_temporaries *, ac_address *))
{
    for (ac_pass *pass = passes; pass; pass = pass->next) {
        action(temporaries, &pass->to);
        action(temporaries, &pass->scratch);
        for (size_t i = 0; i < pass->input_count; i++)
            action(temporaries, &pass->from[i]);
    }
}

/* The free slots, listed by the logarithm of their size. */
typedef struct free_slots {
    ac_temporary *of_class[SIZE_CLASSES];
} free_slots;

static int size_class(size_t bytes)
{
    return AC_LOG2(bytes | 1U);
}

/* Takes a slot of the smallest class that suits, else the largest there is, else a new one. */
static void acquire(free_slots *slots, ac_temporary *tensor)
{
    int list = size_class(tensor->bytes);
    while (list < SIZE_CLASSES - 1 && !slots->of_class[list])
        list++;
    while (list > 0 && !slots->of_class[list])
        list--;

    ac_temporary *slot = slots->of_class[list];
    tensor->slot = slot ? slot : tensor;
    if (!slot)
        return;
    slots->of_class[list] = slot->next_free;
    if (slot->bytes < tensor->bytes)
        slot->bytes = tensor->bytes;
}

static void use(free_slots *slots, ac_temporary *tensor)
{
    if (!tensor || --tensor->uses > 0)
        return;
    ac_temporary **list = &slots->of_class[size_class(tensor->slot->bytes)];
    tensor->slot->next_free = *list;
    *list = tensor->slot;
}

/* A tensor may have many writers, and takes its room at the first. */
static void choose_slots(const ac_pass *passes, const ac_temporaries *temporaries)
{
    free_slots slots = {0};
    for (const ac_pass *pass = passes; pass; pass = pass->next) {
        ac_temporary *written = temporary_at(temporaries, &pass->to);
        if (written && !written->slot)
            acquire(&slots, written);
        ac_temporary *scratch = temporary_at(temporaries, &pass->scratch);
        if (scratch)
            acquire(&slots, scratch);
        use(&slots, written);
        use(&slots, scratch);
        for (size_t i = 0; i < pass->input_count; i++)
            use(&slots, temporary_at(temporaries, &pass->from[i]));
    }
}

/* Puts `bytes` at the end of the workspace. */
static ac_status append(ac_compiled_graph *compiled, size_t bytes, ptrdiff_t *offset,
                        ac_error *error)
{
    ptrdiff_t end = (ptrdiff_t)compiled->workspace_size;
    const ptrdiff_t padding = (SLOT_ALIGNMENT - end % SLOT_ALIGNMENT) % SLOT_ALIGNMENT;
    if (__builtin_add_overflow(end, padding, offset) ||
        __builtin_add_overflow(*offset, bytes, &end))
        return AC_FAIL(error, AC_ERROR_OVERFLOW,
                       "the workspace's size overflows at a tensor of %zu bytes", bytes);
    compiled->workspace_size = (size_t)end;
    return AC_OK;
}

static ac_status append_pointers(ac_compiled_graph *compiled, ac_error *error)
{
    size_t most = 0;
    for (const ac_pass *pass = compiled->passes; pass; pass = pass->next)
        most = pass->input_count > most ? pass->input_count : most;
    return most <= AC_INPUTS_ON_STACK
               ? AC_OK
               : append(compiled, most * sizeof(void *), &compiled->pointers_offset, error);
}

ac_status ac_assign_workspace(ac_compiled_graph *compiled, ac_temporaries *temporaries,
                              ac_error *error)
{
    if (temporaries->count == 0)
        return append_pointers(compiled, error);
    /* A tensor's home can only move after it, so from the last back each takes one step. */
    for (ac_temporary *moved = temporaries->last_moved; moved; moved = moved->moved_before)
        follow_move(temporaries, &moved->home);
    for_each_address(compiled->passes, temporaries, count_use);
    choose_slots(compiled->passes, temporaries);
    for (ac_temporary *tensor = temporaries->at; tensor < temporaries->at + temporaries->count;
         tensor++)
        if (tensor->slot == tensor)
            AC_TRY(append(compiled, tensor->bytes, &tensor->offset, error));
    for_each_address(compiled->passes, temporaries, relocate);
    return append_pointers(compiled, error);
}
