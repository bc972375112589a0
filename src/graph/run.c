/* Runs a compiled graph. The engines need most of the stack that a call may use, so whatever here
 * has a large frame is kept out of line. */
#include "core/error.h"
#include "core/sized.h"
#include "graph/passes.h"

/* The caller's memory for one run. Buffers are numbered: inputs, outputs, then the workspace. */
typedef struct buffers {
    const ac_compiled_graph *compiled;
    const void *const *inputs;
    void *const *outputs;
    void *workspace;
} buffers;

/* The addresses low..high - 1. */
typedef struct span {
    uintptr_t low;
    uintptr_t high;
} span;

static bool meet(span a, span b)
{
    return a.low < a.high && b.low < b.high && a.low < b.high && b.low < a.high;
}

static size_t workspace_number(const buffers *run)
{
    return run->compiled->input_count + run->compiled->output_count;
}

static const void *pointer_of(const buffers *run, size_t number)
{
    const size_t inputs = run->compiled->input_count;
    if (number == workspace_number(run))
        return run->workspace;
    return number < inputs ? run->inputs[number] : run->outputs[number - inputs];
}

static span span_of(const buffers *run, size_t number)
{
    const uintptr_t address = (uintptr_t)pointer_of(run, number);
    if (number == workspace_number(run))
        return (span){address, address + run->compiled->workspace_size};
    const ac_port *port = &run->compiled->ports[number];
    return (span){address + (uintptr_t)port->low, address + (uintptr_t)port->high};
}

typedef struct buffer_name {
    char text[32];
} buffer_name;

AC_COLD static buffer_name name_of(const buffers *run, size_t number)
{
    const size_t inputs = run->compiled->input_count;
    buffer_name name;
    ac_text text = {name.text, sizeof name.text, 0};
    if (number == workspace_number(run))
        ac_text_append(&text, "workspace");
    else if (number < inputs)
        ac_text_append(&text, "inputs[%zu]", number);
    else
        ac_text_append(&text, "outputs[%zu]", number - inputs);
    return name;
}

static ac_status check_pointer(const buffers *run, size_t number, ac_error *error)
{
    const void *pointer = pointer_of(run, number);
    if (!pointer)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s is NULL", name_of(run, number).text);
    const uintptr_t mask = number == workspace_number(run)
                               ? AC_WORKSPACE_ALIGNMENT - 1
                               : run->compiled->ports[number].alignment_mask;
    if ((uintptr_t)pointer & mask)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s, at %p, is not aligned to %zu bytes",
                       name_of(run, number).text, pointer, (size_t)mask + 1);
    return AC_OK;
}

static ac_status check_apart_from_earlier(const buffers *run, size_t number, ac_error *error)
{
    const span written = span_of(run, number);
    for (size_t earlier = 0; earlier < number; earlier++)
        if (meet(written, span_of(run, earlier)))
            return AC_FAIL(error, AC_ERROR_OVERLAP, "%s, at %p, overlaps %s, at %p",
                           name_of(run, number).text, pointer_of(run, number),
                           name_of(run, earlier).text, pointer_of(run, earlier));
    return AC_OK;
}

AC_NOINLINE static ac_status check_buffers(const buffers *run, ac_error *error)
{
    /* A buffer outside the hull of those before it meets none of them, which spares a graph with
     * many outputs most of the pairs. */
    span hull = {UINTPTR_MAX, 0};
    for (size_t number = 0; number <= workspace_number(run); number++) {
        const span bytes = span_of(run, number);
        if (bytes.low == bytes.high)
            continue;
        AC_TRY(check_pointer(run, number, error));
        if (number >= run->compiled->input_count && meet(bytes, hull))
            AC_TRY(check_apart_from_earlier(run, number, error));
        hull.low = bytes.low < hull.low ? bytes.low : hull.low;
        hull.high = bytes.high > hull.high ? bytes.high : hull.high;
    }
    return AC_OK;
}

static void *writable_at(const buffers *run, const ac_place *place)
{
    if (place->storage == AC_NOWHERE)
        return NULL;
    char *base = place->storage == AC_IN_OUTPUT ? run->outputs[place->index] : run->workspace;
    return base + place->offset;
}

static const void *readable_at(const buffers *run, const ac_place *place)
{
    if (place->storage == AC_IN_INPUT)
        return (const char *)run->inputs[place->index] + place->offset;
    return writable_at(run, place);
}

AC_NOINLINE static ac_status run_workload(const ac_pass *pass, const void *input, void *output,
                                          const ac_scheduler *scheduler, ac_error *error)
{
    ac_error cause;
    cause.message[0] = '\0';
    const ac_status status =
        pass->workload.run(pass->workload.context, &input, output, scheduler, &cause);
    return status == AC_OK ? AC_OK
                           : ac_blame_callback(&pass->label, "workload", status, &cause, error);
}

AC_NOINLINE static ac_status run_passes(const ac_compiled_graph *compiled,
                                        const void *const *inputs, void *const *outputs,
                                        void *workspace, size_t workspace_size,
                                        const ac_scheduler *scheduler, ac_error *error)
{
    AC_REQUIRE(compiled, error);
    AC_REQUIRE(inputs, error);
    AC_REQUIRE(outputs, error);
    if (workspace_size < compiled->workspace_size)
        return AC_FAIL(error, AC_ERROR_INVALID, "workspace_size is %zu, but the graph needs %zu",
                       workspace_size, compiled->workspace_size);
    ac_scheduler checked;
    AC_TRY(ac_read_scheduler(scheduler, &checked, error));
    const buffers run = {compiled, inputs, outputs, workspace};
    AC_TRY(check_buffers(&run, error));

    for (const ac_pass *pass = compiled->passes; pass; pass = pass->next) {
        const void *input = readable_at(&run, &pass->from);
        void *output = writable_at(&run, &pass->to);
        AC_TRY(pass->workload.run ? run_workload(pass, input, output, scheduler, error)
                                  : ac_plan_run(&pass->plan, input, output, scheduler, error));
    }
    return AC_OK;
}

ac_status ac_compiled_graph_run(const ac_compiled_graph *compiled, const void *const *inputs,
                                void *const *outputs, void *workspace, size_t workspace_size,
                                const ac_scheduler *scheduler, ac_error *error)
{
    if (compiled && inputs && outputs && compiled->is_one_plan) {
        const ac_pass *pass = compiled->passes;
        const char *input = inputs[pass->from.index];
        void *output = outputs[pass->to.index];
        if (input && output)
            return ac_plan_run(&pass->plan, input + pass->from.offset, output, scheduler, error);
    }
    return run_passes(compiled, inputs, outputs, workspace, workspace_size, scheduler, error);
}
