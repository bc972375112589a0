/* Runs a compiled graph. The engines need most of the stack that a call may use, so whatever here
 * has a large frame is kept out of line. */
#include "core/error.h"
#include "core/sized.h"
#include "cpu/kernels/plan_head.h"
#include "graph/buffers.h"
#include "graph/own_workspace.h"

static inline void *writable_at(const ac_buffers *run, const ac_address *address)
{
    if (address->storage == AC_NOWHERE)
        return NULL;
    char *base = address->storage == AC_IN_OUTPUT ? run->outputs[address->index] : run->workspace;
    return base + address->offset;
}

static const void *readable_at(const ac_buffers *run, const ac_address *address)
{
    if (address->storage == AC_IN_ADDRESS)
        return &address->value;
    if (address->storage == AC_IN_INPUT)
        return (const char *)ac_read_buffer(run, address->index) + address->offset;
    return writable_at(run, address);
}

/* Lists the pointers to a pass's inputs in `few`, or if they are too many in the workspace. */
static const void *const *list_inputs(const ac_buffers *run, const ac_pass *pass, const void **few)
{
    AC_ASSUME(pass->input_count <= AC_INPUTS_ON_STACK || run->workspace);
    const void **read =
        pass->input_count <= AC_INPUTS_ON_STACK
            ? few
            : (const void **)(void *)((char *)run->workspace + run->compiled->pointers_offset);
    for (size_t i = 0; i < pass->input_count; i++)
        read[i] = readable_at(run, &pass->from[i]);
    return read;
}

static inline ac_status check_values(const ac_pass *pass, const void *const *inputs,
                                     ac_error *error)
{
    const ac_plan_head *head = (const ac_plan_head *)pass->plan;
    const ac_status status = head->check_values ? head->check_values(head, inputs, error) : AC_OK;
    if (status != AC_OK)
        ac_prefix_label(pass->tag, error);
    return status;
}

AC_NOINLINE static ac_status run_workload(const ac_pass *pass, const void *const *inputs,
                                          void *output, void *scratch,
                                          const ac_scheduler *scheduler, ac_error *error)
{
    ac_error cause;
    cause.message[0] = '\0';
    const ac_workload *workload = &pass->workload;
    const ac_status status =
        workload->run ? workload->run(workload->context, inputs, output, scheduler, &cause)
                      : workload->run_with_workspace(workload->context, inputs, output, scratch,
                                                     scheduler, &cause);
    return status == AC_OK ? AC_OK
                           : ac_blame_callback(pass->tag, "workload", status, &cause, error);
}

AC_NOINLINE static ac_status run_passes(const ac_compiled_graph *compiled,
                                        const void *const *inputs, void *const *outputs,
                                        void *workspace, size_t workspace_size,
                                        const ac_scheduler *scheduler, ac_error *error)
{
    AC_REQUIRE(compiled, error);
    if (compiled->input_count > 0)
        AC_REQUIRE(inputs, error);
    AC_REQUIRE(outputs, error);
    if (workspace_size < compiled->workspace_size)
        return AC_FAIL(error, AC_ERROR_INVALID, "workspace_size is %zu, but the graph needs %zu",
                       workspace_size, compiled->workspace_size);
    ac_scheduler checked;
    AC_TRY(ac_read_scheduler(scheduler, &checked, error));
    const ac_buffers run = {compiled, inputs, outputs, workspace};
    AC_TRY(ac_check_buffers(&run, error));

    const void *few[AC_INPUTS_ON_STACK];
    for (const ac_pass *pass = compiled->passes; pass && compiled->checks_ahead; pass = pass->next)
        if (pass->is_checked_ahead)
            AC_TRY(check_values(pass, list_inputs(&run, pass, few), error));
    for (const ac_pass *pass = compiled->passes; pass; pass = pass->next) {
        const void *const *read = list_inputs(&run, pass, few);
        void *output = writable_at(&run, &pass->to);
        if (!pass->plan) {
            AC_TRY(run_workload(pass, read, output, writable_at(&run, &pass->scratch), scheduler,
                                error));
            continue;
        }
        if (!pass->is_checked_ahead)
            AC_TRY(check_values(pass, read, error));
        ac_run_checked((const ac_plan_head *)pass->plan, read, output, &checked);
    }
    return AC_OK;
}

AC_NOINLINE static ac_status run_in_own_workspace(const ac_compiled_graph *compiled,
                                                  const void *const *inputs, void *const *outputs,
                                                  const ac_scheduler *scheduler, ac_error *error)
{
    void *workspace;
    AC_TRY(ac_take_own_workspace(compiled, &workspace, error));
    const ac_status status = run_passes(compiled, inputs, outputs, workspace,
                                        compiled->workspace_size, scheduler, error);
    ac_return_own_workspace(compiled);
    return status;
}

ac_status ac_compiled_graph_run(const ac_compiled_graph *compiled, const void *const *inputs,
                                void *const *outputs, void *workspace, size_t workspace_size,
                                const ac_scheduler *scheduler, ac_error *error)
{
    if (compiled && inputs && outputs && compiled->is_one_plan) {
        const ac_pass *pass = compiled->passes;
        const char *input = inputs[pass->from[0].index];
        void *output = outputs[pass->to.index];
        if (input && output)
            return ac_plan_run(pass->plan, input + pass->from[0].offset, output, scheduler, error);
    }
    if (compiled && !workspace && compiled->owns_workspace && compiled->workspace_size > 0)
        return run_in_own_workspace(compiled, inputs, outputs, scheduler, error);
    return run_passes(compiled, inputs, outputs, workspace, workspace_size, scheduler, error);
}
