#include "graph/buffers.h"

#include "core/error.h"
#include "graph/memory.h"

#include <stdatomic.h>

enum { SPANS_ON_STACK = 384 }; /* 9 KiB, as much as an engine takes. */

/* A buffer's addresses, low..high - 1. */
typedef struct span {
    uintptr_t low, high;
    size_t number;
} span;

struct ac_sorting_room {
    atomic_flag taken;
    span spans[]; /* For the outputs and the workspace. */
};

static size_t workspace_number(const ac_buffers *run)
{
    return run->compiled->read_count + run->compiled->output_count;
}

static inline const void *pointer_of(const ac_buffers *run, size_t number)
{
    const size_t read = run->compiled->read_count;
    if (number == workspace_number(run))
        return run->workspace;
    return number < read ? ac_read_buffer(run, number) : run->outputs[number - read];
}

static span span_of(const ac_buffers *run, size_t number)
{
    const uintptr_t address = (uintptr_t)pointer_of(run, number);
    if (number == workspace_number(run))
        return (span){address, address + run->compiled->workspace_size, number};
    const ac_port *port = &run->compiled->ports[number];
    return (span){address + (uintptr_t)port->low, address + (uintptr_t)port->high, number};
}

typedef struct buffer_name {
    char text[32];
} buffer_name;

AC_COLD static buffer_name name_of(const ac_buffers *run, size_t number)
{
    const size_t inputs = run->compiled->input_count;
    const size_t read = run->compiled->read_count;
    buffer_name name;
    ac_text text = {name.text, sizeof name.text, 0};
    if (number == workspace_number(run))
        ac_text_append(&text, "workspace");
    else if (number < inputs)
        ac_text_append(&text, "inputs[%zu]", number);
    else if (number < read)
        ac_text_append(&text, "constant %zu", number - inputs);
    else
        ac_text_append(&text, "outputs[%zu]", number - read);
    return name;
}

static ac_status check_pointer(const ac_buffers *run, size_t number, ac_error *error)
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

static ac_status report_overlap(const ac_buffers *run, size_t one, size_t other, ac_error *error)
{
    const size_t later = one > other ? one : other;
    const size_t earlier = one > other ? other : one;
    const bool outputs = earlier >= run->compiled->read_count && later < workspace_number(run);
    return AC_FAIL(
        error, AC_ERROR_OVERLAP, "%s, at %p, overlaps %s, at %p%s", name_of(run, later).text,
        pointer_of(run, later), name_of(run, earlier).text, pointer_of(run, earlier),
        outputs ? "; to interleave two results in one buffer, join them with a concat layer" : "");
}

/* Puts `moved` where it belongs in a heap, starting from the empty place `hole`. */
static void sift_down(span *heap, size_t count, size_t hole, span moved)
{
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && heap[child + 1].low > heap[child].low;
        if (heap[child].low <= moved.low)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = moved;
}

/* A heapsort, since qsort() may allocate. */
static void sort_spans(span *spans, size_t count)
{
    for (size_t i = count / 2; i-- > 0;)
        sift_down(spans, count, i, spans[i]);
    while (count > 1) {
        const span last = spans[--count];
        spans[count] = spans[0];
        sift_down(spans, count, 0, last);
    }
}

/* The one of some sorted spans, which are apart, that meets `bytes`; NULL if none does. */
static const span *find_overlap(const span *spans, size_t count, span bytes)
{
    size_t first = 0; /* Ends up as the first that ends above the start of `bytes`. */
    for (size_t end = count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (spans[middle].high <= bytes.low)
            first = middle + 1;
        else
            end = middle;
    }
    return first < count && spans[first].low < bytes.high ? &spans[first] : NULL;
}

/* Checks the written buffers `first` to `end` - 1 against each other, and against all before them.
 */
static ac_status check_apart(const ac_buffers *run, size_t first, size_t end, span *spans,
                             ac_error *error)
{
    size_t count = 0;
    for (size_t number = first; number < end; number++) {
        spans[count] = span_of(run, number);
        count += spans[count].low < spans[count].high;
    }
    sort_spans(spans, count);
    for (size_t i = 1; i < count; i++)
        if (spans[i].low < spans[i - 1].high)
            return report_overlap(run, spans[i].number, spans[i - 1].number, error);
    for (size_t number = 0; number < first; number++) {
        const span bytes = span_of(run, number);
        const span *met = bytes.low < bytes.high ? find_overlap(spans, count, bytes) : NULL;
        if (met)
            return report_overlap(run, met->number, number, error);
    }
    return AC_OK;
}

static AC_NOINLINE ac_status check_apart_on_stack(const ac_buffers *run, ac_error *error)
{
    span spans[SPANS_ON_STACK];
    const size_t end = workspace_number(run) + 1;
    for (size_t first = run->compiled->read_count; first < end; first += SPANS_ON_STACK)
        AC_TRY(check_apart(run, first, end - first < SPANS_ON_STACK ? end : first + SPANS_ON_STACK,
                           spans, error));
    return AC_OK;
}

ac_status ac_reserve_sorting_room(ac_compiled_graph *compiled, ac_error *error)
{
    const size_t written = compiled->output_count + 1;
    if (written <= SPANS_ON_STACK)
        return AC_OK;
    compiled->sorting_room = ac_allocate(&compiled->allocator, sizeof *compiled->sorting_room,
                                         written, sizeof(span), error);
    if (!compiled->sorting_room)
        return AC_ERROR_OUT_OF_MEMORY;
    atomic_flag_clear(&compiled->sorting_room->taken);
    return AC_OK;
}

ac_status ac_check_buffers(const ac_buffers *run, ac_error *error)
{
    const size_t end = workspace_number(run) + 1;
    for (size_t number = 0; number < end; number++) {
        const span bytes = span_of(run, number);
        if (bytes.low != bytes.high)
            AC_TRY(check_pointer(run, number, error));
    }
    struct ac_sorting_room *room = run->compiled->sorting_room;
    if (!room || atomic_flag_test_and_set_explicit(&room->taken, memory_order_acquire))
        return check_apart_on_stack(run, error);
    const ac_status status = check_apart(run, run->compiled->read_count, end, room->spans, error);
    atomic_flag_clear_explicit(&room->taken, memory_order_release);
    return status;
}
