#include "graph/own_workspace.h"

#include "core/error.h"
#include "graph/memory.h"

#include <stdatomic.h>

struct ac_own_workspace {
    atomic_flag taken;
    size_t size;
    _Alignas(AC_WORKSPACE_ALIGNMENT) unsigned char bytes[];
};

ac_status ac_reserve_own_workspace(ac_compiled_graph *compiled, ac_error *error)
{
    struct ac_own_workspace *old = compiled->own_workspace;
    if (!compiled->owns_workspace || compiled->workspace_size <= (old ? old->size : 0))
        return AC_OK;
    struct ac_own_workspace *larger =
        ac_allocate(&compiled->allocator, sizeof *larger, compiled->workspace_size, 1, error);
    if (!larger)
        return AC_ERROR_OUT_OF_MEMORY;
    atomic_flag_clear(&larger->taken);
    larger->size = compiled->workspace_size;
    compiled->own_workspace = larger;
    ac_release(&compiled->allocator, old);
    return AC_OK;
}

ac_status ac_take_own_workspace(const ac_compiled_graph *compiled, void **workspace,
                                ac_error *error)
{
    if (atomic_flag_test_and_set_explicit(&compiled->own_workspace->taken, memory_order_acquire))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "workspace is NULL, and another run is using the graph's own; give each "
                       "thread a workspace of %zu bytes",
                       compiled->workspace_size);
    *workspace = compiled->own_workspace->bytes;
    return AC_OK;
}

void ac_return_own_workspace(const ac_compiled_graph *compiled)
{
    atomic_flag_clear_explicit(&compiled->own_workspace->taken, memory_order_release);
}
