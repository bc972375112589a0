/* The copy engine: any view to any view of the same shape. */
#include "core/error.h"
#include "cpu/kernels/copy/move.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/pieces.h"
#include "cpu/kernels/plan_head.h"

#include <string.h>

typedef struct AC_MAY_ALIAS copy_plan {
    ac_plan_head head;
    ptrdiff_t bytes;
    uint64_t constant; /* The element that a fill repeats. */
    ac_move move;
    ac_space space; /* As simplified, for the description. */
} copy_plan;

_Static_assert(sizeof(copy_plan) <= sizeof(ac_plan), "a copy plan must fit in ac_plan");

static void run_small(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                      const ac_scheduler *scheduler)
{
    (void)scheduler;
    ac_run_move(&((const copy_plan *)head)->move, src, dst);
}

static void run_large(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                      const ac_scheduler *scheduler)
{
    const copy_plan *plan = (const copy_plan *)head;
    ac_run_in_pieces(ac_run_move_piece, &plan->move, &plan->move.nest.window, src, dst, plan->bytes,
                     scheduler);
}

static void run_fill(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                     const ac_scheduler *scheduler)
{
    (void)src;
    run_large(head, (const uint8_t *)&((const copy_plan *)head)->constant, dst, scheduler);
}

static void describe(const ac_plan_head *head, ac_text *text)
{
    const copy_plan *plan = (const copy_plan *)head;
    ac_text_append(text, "%s ", head->reads.size > 0 ? "copy" : "fill");
    ac_space_describe(&plan->space, text);
    ac_text_append(text, ", kernel ");
    ac_describe_move(&plan->move, text);
}

static bool has_same_strides(const ac_space *space)
{
    for (int a = 0; a < space->rank; a++)
        if (space->axes[a].src != space->axes[a].dst)
            return false;
    return true;
}

ac_status ac_plan_copy_engine(const ac_tensor_info *input, ptrdiff_t offset,
                              const ac_tensor_info *output, const ac_plan_options *options,
                              ac_plan *plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    ac_space space;
    const ptrdiff_t elements = ac_space_begin(&space, input, output);
    if (elements == 0) {
        ac_plan_nothing(plan);
        return AC_OK;
    }
    space.offset.src = offset;
    ac_space_simplify(&space, AC_FOLLOW_OUTPUT);

    copy_plan *copy = (copy_plan *)plan;
    copy->bytes = elements * space.width.src;
    ac_plan_head_init(&copy->head, &space);
    copy->head.identity = has_same_strides(&space);
    copy->head.run = copy->bytes < AC_PARALLEL_BYTES ? run_small : run_large;
    copy->head.describe = describe;
    space.offset = (ac_pair){0, 0}; /* The head has taken it. */
    copy->space = space;
    ac_plan_move(&space, features, &copy->move);
    return AC_OK;
}

ac_status ac_plan_fill_engine(const void *element, const ac_tensor_info *output,
                              const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    const ac_tensor_info repeated = {.shape = output->shape, .type = output->type};
    AC_TRY(ac_plan_copy_engine(&repeated, 0, output, options, plan, error));
    copy_plan *fill = (copy_plan *)plan;
    if (fill->head.writes.size > 0) {
        memcpy(&fill->constant, element, ac_type_size(output->type));
        fill->head.reads.size = 0;
        fill->head.run = run_fill;
    }
    return AC_OK;
}
