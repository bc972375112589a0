#include <arm_compute/plan.h>

#include "core/error.h"
#include "core/sized.h"
#include "cpu/kernels/plan_head.h"

/* How far the span that is read starts above the span that is written, modulo the address space. */
static uintptr_t distance(const ac_plan_head *head, const void *input, const void *output)
{
    return ((uintptr_t)input + (uintptr_t)head->reads.low) -
           ((uintptr_t)output + (uintptr_t)head->writes.low);
}

static bool spans_meet(const ac_plan_head *head, const void *input, const void *output)
{
    const uintptr_t above = distance(head, input, output);
    return above < head->writes.size || 0 - above < head->reads.size;
}

static ac_status check_pointer(const ac_operand *operand, const void *pointer, const char *name,
                               ac_error *error)
{
    if (!pointer)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s is NULL", name);
    if ((uintptr_t)pointer & operand->misalignment)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s %p is not aligned to its %d-byte elements",
                       name, pointer, (int)operand->misalignment + 1);
    return AC_OK;
}

static AC_NOINLINE ac_status check_and_run(const ac_plan *plan, const uint8_t *input,
                                           uint8_t *output, const ac_scheduler *scheduler,
                                           ac_error *error)
{
    AC_REQUIRE(plan, error);
    const ac_plan_head *head = (const ac_plan_head *)plan;
    if (!head->run)
        return AC_FAIL(error, AC_ERROR_INVALID, "plan is empty: no operator was planned into it");
    ac_scheduler known;
    AC_TRY(ac_read_scheduler(scheduler, &known, error));
    if (head->writes.size > 0) {
        AC_TRY(check_pointer(&head->writes, output, "output", error));
        output += head->offset.dst;
    }
    if (head->reads.size > 0) {
        AC_TRY(check_pointer(&head->reads, input, "input", error));
        const void *first_output = output - head->offset.dst;
        if (head->identity && distance(head, input, first_output) == 0)
            return AC_OK;
        if (spans_meet(head, input, first_output))
            return AC_FAIL(error, AC_ERROR_OVERLAP,
                           "input %p (spanning %zu bytes) overlaps output %p (spanning %zu bytes)",
                           (const void *)input, head->reads.size, first_output, head->writes.size);
        input += head->offset.src;
    }
    head->run(head, input, output, &known);
    return AC_OK;
}

/* Whether an engine can take the caller's scheduler as it is. */
static bool is_plain(const ac_scheduler *scheduler)
{
    return !scheduler || (scheduler->size == sizeof *scheduler && scheduler->parallel_for);
}

ac_status ac_plan_run(const ac_plan *plan, const void *input, void *output,
                      const ac_scheduler *scheduler, ac_error *error)
{
    /* A tiny tensor takes about as long as its checks, so the usual call skips their wording. */
    const ac_plan_head *head = (const ac_plan_head *)plan;
    if (!head || !head->run || !input || !output || !is_plain(scheduler) ||
        (((uintptr_t)input & head->reads.misalignment) |
         ((uintptr_t)output & head->writes.misalignment)) ||
        spans_meet(head, input, output))
        return check_and_run(plan, input, output, scheduler, error);
    head->run(head, (const uint8_t *)input + head->offset.src, (uint8_t *)output + head->offset.dst,
              scheduler);
    return AC_OK;
}

size_t ac_plan_describe(const ac_plan *plan, char *text, size_t size)
{
    const ac_plan_head *head = (const ac_plan_head *)plan;
    ac_text result = {.size = text ? size : 0};
    result.buffer = text;
    if (head && head->describe)
        head->describe(head, &result);
    else
        ac_text_append(&result, "no plan");
    return result.length;
}
