/* The copy engine: any view to any view of the same shape. */
#include "cpu/kernels/copy/plan.h"

#include "core/error.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/pieces.h"

#include <string.h>

typedef struct AC_MAY_ALIAS copy_plan {
    ac_plan_head head;
    uint64_t constant; /* The element that a fill repeats. */
    int rank;          /* With `axes`, the simplified space, which describe() prints. */
    ac_link axes;
    ac_planned_copy copy;
} copy_plan;

_Static_assert(sizeof(copy_plan) + sizeof(ac_space) <= sizeof(ac_plan), "it must fit in ac_plan");

/* Lays out the loops over the axes that the choice has left, and over its blocks. */
static void plan_loops(const ac_space *outer, const ac_block_axis *block, ac_copy_loops *loops)
{
    ac_nest_begin(&loops->nest, outer);
    for (int a = 0; a < AC_BLOCK_AXES; a++) {
        loops->least[a] = block[a].least;
        loops->places[a] = block[a].axis.extent > 1 ? loops->nest.window.rank : -1;
        if (block[a].axis.extent > 1)
            ac_nest_append(&loops->nest, block[a].axis, block[a].grain);
    }
}

void ac_plan_copy_of_space(ac_space *space, uint32_t features, ac_planned_copy *copy)
{
    const ptrdiff_t bytes = ac_space_elements(space) * space->width.src;
    ac_copy_choice choice;
    ac_choose_copy(space, features, &choice);
    const size_t args_bytes = ac_copy_args_bytes(choice.pattern);
    memcpy(&copy->args, &choice.args, args_bytes);
    copy->kernel = choice.kernel;
    copy->pattern = (uint8_t)choice.pattern;
    copy->backend = (uint8_t)choice.backend;
    copy->size = (uint16_t)ac_record_bytes(offsetof(ac_planned_copy, args) + args_bytes);
    copy->loops = (ac_link){0};
    copy->offset = space->offset; /* The choice may have flipped an axis. */
    bool needs_loops = space->rank > 0 || bytes >= AC_PARALLEL_BYTES;
    for (int a = 0; a < AC_BLOCK_AXES; a++) {
        copy->block[a] = choice.block[a].step;
        needs_loops |= choice.block[a].step != choice.block[a].axis.extent;
    }
    if (!needs_loops)
        return;
    ac_copy_loops *loops = (ac_copy_loops *)((uint8_t *)copy + copy->size);
    copy->loops.distance = (int16_t)((uint8_t *)loops - (uint8_t *)&copy->loops);
    copy->size = (uint16_t)ac_record_bytes(copy->size + sizeof *loops);
    loops->bytes = bytes;
    plan_loops(space, choice.block, loops);
}

AC_COLD void ac_describe_copy(const ac_planned_copy *copy, ac_text *text)
{
    ac_text_append(text, "kernel %s (%s)", ac_copy_pattern_name(copy->pattern),
                   ac_backend_name(copy->backend));
}

static AC_COLD void describe(const ac_plan_head *head, ac_text *text)
{
    const copy_plan *plan = (const copy_plan *)head;
    ac_space space = {.rank = plan->rank, .width.src = (ptrdiff_t)head->writes.misalignment + 1};
    memcpy(space.axes, ac_follow(&plan->axes), (size_t)plan->rank * sizeof(ac_axis));
    ac_text_append(text, "%s ", head->reads.size > 0 ? "copy" : "fill");
    ac_space_describe(&space, text);
    ac_text_append(text, ", ");
    ac_describe_copy(&plan->copy, text);
}

static void run(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)inputs;
    ac_run_copy(&((const copy_plan *)head)->copy, src, dst, scheduler);
}

static void run_fill(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                     const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)src;
    run(head, (const uint8_t *)&((const copy_plan *)head)->constant, dst, inputs, scheduler);
}

ac_status ac_plan_copy_engine(const ac_tensor_info *input, ptrdiff_t offset,
                              const ac_tensor_info *output, const ac_plan_options *options,
                              ac_plan *plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    ac_space space;
    if (ac_space_begin(&space, input, output) == 0) {
        ac_plan_nothing(plan);
        return AC_OK;
    }
    space.offset.src = offset;
    ac_space_simplify(&space, AC_FOLLOW_OUTPUT);
    copy_plan *body = (copy_plan *)plan;
    ac_plan_head *head = &body->head;
    ac_plan_head_init(head, offsetof(copy_plan, copy), &space);
    head->run = run;
    head->describe = describe;
    head->offset = (ac_pair){0, 0}; /* The copy has its own. */
    if (ac_has_same_strides(&space))
        head->in_place = AC_IN_PLACE_DOES_NOTHING;
    ac_space used_up = space;
    ac_plan_copy_of_space(&used_up, features, &body->copy);
    head->size += body->copy.size;
    body->rank = space.rank;
    const size_t axes_bytes = (size_t)space.rank * sizeof(ac_axis);
    memcpy(ac_add_record(head, &body->axes, axes_bytes), space.axes, axes_bytes);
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
