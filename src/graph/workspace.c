#include "graph/workspace.h"

#include "core/arithmetic.h"
#include "core/error.h"

enum {
    SIZE_CLASSES = 64,
    SLOT_ALIGNMENT = 16, /* A vector, so that an aligned workspace keeps its tensors aligned. */
};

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

static void release_if_dead(free_slots *slots, const ac_temporary *tensor)
{
    if (tensor->readers > 0)
        return;
    ac_temporary **list = &slots->of_class[size_class(tensor->slot->bytes)];
    tensor->slot->next_free = *list;
    *list = tensor->slot;
}

static void choose_slots(const ac_pass *passes, ac_temporary *temporaries)
{
    for (const ac_pass *pass = passes; pass; pass = pass->next)
        for (size_t i = 0; i < pass->input_count; i++)
            if (pass->from[i].storage == AC_IN_WORKSPACE)
                temporaries[pass->from[i].index].readers++;

    free_slots slots = {0};
    for (const ac_pass *pass = passes; pass; pass = pass->next) {
        if (pass->to.storage == AC_IN_WORKSPACE) {
            acquire(&slots, &temporaries[pass->to.index]);
            release_if_dead(&slots, &temporaries[pass->to.index]);
        }
        for (const ac_place *from = pass->from; from < pass->from + pass->input_count; from++) {
            if (from->storage == AC_IN_WORKSPACE) {
                temporaries[from->index].readers--;
                release_if_dead(&slots, &temporaries[from->index]);
            }
        }
    }
}

static void relocate(ac_place *place, const ac_temporary *temporaries)
{
    if (place->storage == AC_IN_WORKSPACE)
        place->offset += temporaries[place->index].slot->offset;
}

ac_status ac_assign_workspace(ac_compiled_graph *compiled, ac_temporary *temporaries, size_t count,
                              ac_error *error)
{
    choose_slots(compiled->passes, temporaries);

    ptrdiff_t end = 0;
    for (ac_temporary *tensor = temporaries; tensor < temporaries + count; tensor++) {
        if (tensor->slot != tensor)
            continue;
        const ptrdiff_t padding = (SLOT_ALIGNMENT - end % SLOT_ALIGNMENT) % SLOT_ALIGNMENT;
        if (__builtin_add_overflow(end, padding, &tensor->offset) ||
            __builtin_add_overflow(tensor->offset, tensor->bytes, &end))
            return AC_FAIL(error, AC_ERROR_OVERFLOW,
                           "the workspace's size overflows at a tensor of %zu bytes",
                           tensor->bytes);
    }
    compiled->workspace_size = (size_t)end;

    for (ac_pass *pass = compiled->passes; pass; pass = pass->next) {
        for (size_t i = 0; i < pass->input_count; i++)
            relocate(&pass->from[i], temporaries);
        relocate(&pass->to, temporaries);
    }
    return AC_OK;
}
