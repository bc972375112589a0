#include <arm_compute/plan.h>

#include "core/error.h"
#include "core/sized.h"
#include "cpu/kernels/records.h"

/* How far a span that is read starts above the span that is written, modulo the address space. */
static uintptr_t distance(const ac_footprint *reads, const void *input, const ac_footprint *writes,
                          const void *output)
{
    return ((uintptr_t)input + (uintptr_t)reads->low) -
           ((uintptr_t)output + (uintptr_t)writes->low);
}

static bool spans_meet(const ac_footprint *reads, const void *input, const ac_footprint *writes,
                       const void *output)
{
    const uintptr_t above = distance(reads, input, writes, output);
    return above < writes->size || 0 - above < reads->size;
}

static ac_status check_pointer(const ac_footprint *footprint, const void *pointer, const char *name,
                               ac_error *error)
{
    if (!pointer)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s is NULL", name);
    if ((uintptr_t)pointer & footprint->misalignment)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s %p is not aligned to its %d-byte elements",
                       name, pointer, (int)footprint->misalignment + 1);
    return AC_OK;
}

ac_status ac_check_span(const ac_span *span, ac_error *error)
{
    if (span->footprint->size == 0)
        return AC_OK;
    return check_pointer(span->footprint, span->pointer, span->name, error);
}

ac_status ac_check_spans_apart(const ac_span *one, const ac_span *other, ac_error *error)
{
    if (one->footprint->size == 0 || other->footprint->size == 0 ||
        !spans_meet(one->footprint, one->pointer, other->footprint, other->pointer))
        return AC_OK;
    return AC_FAIL(error, AC_ERROR_OVERLAP,
                   "%s %p (spanning %zu bytes) overlaps %s %p (spanning %zu bytes)", one->name,
                   one->pointer, one->footprint->size, other->name, other->pointer,
                   other->footprint->size);
}

static ac_status check_input(const ac_footprint *reads, const void *input, const char *name,
                             const ac_footprint *writes, const void *output, ac_error *error)
{
    if (reads->size == 0)
        return AC_OK;
    AC_TRY(check_pointer(reads, input, name, error));
    if (!spans_meet(reads, input, writes, output))
        return AC_OK;
    return ac_check_spans_apart(&(ac_span){name, input, reads},
                                &(ac_span){"output", output, writes}, error);
}

ac_status ac_check_input(const ac_footprint *reads, const void *const *inputs, size_t index,
                         const ac_footprint *writes, const void *output, ac_error *error)
{
    if (check_input(reads, inputs[index], "", writes, output, NULL) == AC_OK)
        return AC_OK;
    char name[32];
    ac_text_append(&(ac_text){name, sizeof name, 0}, "inputs[%zu]", index);
    return check_input(reads, inputs[index], name, writes, output, error);
}

static ac_status check_further_inputs(const ac_plan_head *head, const void *const *inputs,
                                      const void *output, ac_error *error)
{
    const ac_further_input *input =
        (const ac_further_input *)((const uint8_t *)head + head->size) - head->further_inputs;
    for (size_t i = 1; i <= head->further_inputs; i++, input++)
        if (!input->may_be_output || inputs[i] != output)
            AC_TRY(
                check_input(&input->reads, inputs[i], input->name, &head->writes, output, error));
    return AC_OK;
}

ac_further_input *ac_add_further_input(ac_plan *plan, const char *name, const ac_tensor_info *info)
{
    ac_plan_head *head = (ac_plan_head *)plan;
    ac_further_input *input = ac_next_record(head);
    *input = (ac_further_input){name, ac_footprint_of(info), false};
    head->size += sizeof *input;
    head->further_inputs++;
    head->check_inputs = check_further_inputs;
    return input;
}

ac_status ac_check_output_pointer(const ac_footprint *writes, const void *output, ac_error *error)
{
    return check_pointer(writes, output, "output", error);
}

bool ac_is_in_place(const ac_plan_head *head, const void *input, const void *output)
{
    return head->in_place != AC_IN_PLACE_FAILS && head->reads.size > 0 &&
           distance(&head->reads, input, &head->writes, output) == 0;
}

void ac_run_checked(const ac_plan_head *head, const void *const *inputs, void *output,
                    const ac_scheduler *scheduler)
{
    if (!head->run || head->writes.size == 0 ||
        (head->in_place == AC_IN_PLACE_DOES_NOTHING && ac_is_in_place(head, inputs[0], output)))
        return;
    head->run(head, head->reads.size > 0 ? (const uint8_t *)inputs[0] + head->offset.src : NULL,
              (uint8_t *)output + head->offset.dst, inputs, scheduler);
}

ac_status ac_plan_run_inputs(const ac_plan *plan, const void *const *inputs, size_t input_count,
                             void *output, const ac_scheduler *scheduler, ac_error *error)
{
    AC_REQUIRE(plan, error);
    AC_REQUIRE(inputs, error);
    const ac_plan_head *head = (const ac_plan_head *)plan;
    if (!head->describe)
        return AC_FAIL(error, AC_ERROR_INVALID, "plan is empty: no operator was planned into it");
    if (input_count != head->further_inputs + 1)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "the run has %zu input%s, but the plan takes %zu: see ac_plan_run_inputs()",
                       input_count, input_count == 1 ? "" : "s", head->further_inputs + 1);
    ac_scheduler known;
    AC_TRY(ac_read_scheduler(scheduler, &known, error));
    if (head->writes.size == 0)
        return AC_OK;
    AC_TRY(ac_check_output_pointer(&head->writes, output, error));
    if (!ac_is_in_place(head, inputs[0], output))
        AC_TRY(check_input(&head->reads, inputs[0], "input", &head->writes, output, error));
    if (head->check_inputs)
        AC_TRY(head->check_inputs(head, inputs, output, error));
    if (head->check_values)
        AC_TRY(head->check_values(head, inputs, error));
    ac_run_checked(head, inputs, output, &known);
    return AC_OK;
}

/* Out of line, so that the usual call needs no frame for `input`. */
static AC_NOINLINE ac_status check_and_run(const ac_plan *plan, const void *input, void *output,
                                           const ac_scheduler *scheduler, ac_error *error)
{
    return ac_plan_run_inputs(plan, &input, 1, output, scheduler, error);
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
    if (!head || !head->run || head->check_inputs || !input || !output || !is_plain(scheduler) ||
        (((uintptr_t)input & head->reads.misalignment) |
         ((uintptr_t)output & head->writes.misalignment)) ||
        spans_meet(&head->reads, input, &head->writes, output))
        return check_and_run(plan, input, output, scheduler, error);
    head->run(head, (const uint8_t *)input + head->offset.src, (uint8_t *)output + head->offset.dst,
              NULL, scheduler);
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
