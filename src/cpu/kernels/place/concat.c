/* The concat engine. Each input has a plan of its own, a copy or a conversion into its place. They
 * follow a plan for the whole, which runs them in turn, or else mixes them in one pass. */
#include "core/checks.h"
#include "core/error.h"
#include "core/parts.h"
#include "core/sized.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/place/mix.h"

typedef struct AC_MAY_ALIAS concat_plan {
    ac_plan_head head;
    bool mixes;
    ac_mix mix;
} concat_plan;

_Static_assert(sizeof(concat_plan) <= sizeof(ac_plan), "it must fit in ac_plan");

static const ac_plan *part_of(const ac_plan_head *head, size_t index)
{
    return (const ac_plan *)head + 1 + index;
}

static ac_status check_part(const ac_plan *part, const void *const *inputs, size_t index,
                            const ac_operand *writes, const void *output, ac_error *error)
{
    const ac_plan_head *head = (const ac_plan_head *)part;
    return ac_is_in_place(head, inputs[index], output)
               ? AC_OK
               : ac_check_input(&head->reads, inputs, index, writes, output, error);
}

static ac_status check_parts(const ac_plan_head *head, const void *const *inputs,
                             const void *output, ac_error *error)
{
    for (size_t i = 0; i <= head->further_inputs; i++)
        AC_TRY(check_part(part_of(head, i), inputs, i, &head->writes, output, error));
    return AC_OK;
}

static void run_parts(const ac_plan_head *head, const uint8_t *src, uint8_t *output,
                      const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)src;
    const concat_plan *plan = (const concat_plan *)head;
    /* A mix would read an input in place while other threads write between its elements. */
    bool mixes = plan->mixes;
    for (size_t i = 0; mixes && i <= head->further_inputs; i++)
        mixes = !ac_is_in_place((const ac_plan_head *)part_of(head, i), inputs[i], output);
    if (mixes)
        ac_run_mix(&plan->mix, inputs, output, scheduler);
    for (size_t i = 0; !mixes && i <= head->further_inputs; i++)
        ac_run_checked((const ac_plan_head *)part_of(head, i), inputs + i, output, scheduler);
}

static void describe(const ac_plan_head *head, ac_text *text)
{
    const concat_plan *plan = (const concat_plan *)head;
    if (plan->mixes) {
        ac_describe_mix(&plan->mix, text);
        return;
    }
    ac_text_append(text, "concat");
    for (size_t i = 0; i <= head->further_inputs; i++) {
        const ac_plan_head *part = (const ac_plan_head *)part_of(head, i);
        ac_text_append(text, "%c ", i == 0 ? ':' : ';');
        part->describe(part, text);
    }
}

typedef struct position {
    ac_view view;    /* Of an input's place in the output. */
    ptrdiff_t start; /* Its first index on the axis. */
} position;

/* Moves a place on to the input at `index`, from the one before. */
static void next_place(const ac_concatenation *concat, size_t index, position *place)
{
    const int axis = concat->axis;
    const ptrdiff_t start = index == 0 ? 0 : place->start + place->view.info.shape.extents[axis];
    *place = (position){
        ac_part_of(concat->output, axis, start, concat->inputs[index].shape.extents[axis]), start};
}

static ac_status plan_part(const ac_tensor_info *input, const ac_view *place,
                           const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    const ac_conversion conversion = ac_requantization(input, &place->info);
    AC_TRY(ac_same_quantization(input, &place->info)
               ? ac_plan_copy_engine(input, 0, &place->info, options, plan, error)
               : ac_plan_convert_engine(input, &place->info, &conversion,
                                        (ac_channel_axis){.axis = -1}, options, plan, error));
    ac_plan_head *head = (ac_plan_head *)plan;
    head->offset.dst += place->offset;
    head->writes.low += place->offset;
    return AC_OK;
}

AC_NOINLINE static bool plan_mix(const ac_concatenation *concat, uint32_t features, ac_mix *mix)
{
    if (concat->count > AC_MAX_MIX_SOURCES)
        return false;
    ac_space copies[AC_MAX_MIX_SOURCES];
    position place;
    for (size_t i = 0; i < concat->count; i++) {
        next_place(concat, i, &place);
        if (!ac_same_quantization(&concat->inputs[i], concat->output) ||
            ac_space_begin(&copies[i], &concat->inputs[i], &place.view.info) == 0)
            return false;
        copies[i].offset.dst = place.view.offset;
    }
    return ac_plan_mix(copies, concat->count, features, mix);
}

ac_status ac_plan_concat_engine(const ac_concatenation *concat, const ac_plan_options *options,
                                ac_plan *plans, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    /* Only a conversion can be refused, and that must show before any plan is written. */
    position place;
    for (size_t i = 0; i < concat->count; i++) {
        next_place(concat, i, &place);
        if (!ac_same_quantization(&concat->inputs[i], concat->output))
            AC_TRY(plan_part(&concat->inputs[i], &place.view, options, &(ac_plan){{0}}, error));
    }
    for (size_t i = 0; i < concat->count; i++) {
        next_place(concat, i, &place);
        AC_TRY(plan_part(&concat->inputs[i], &place.view, options, &plans[1 + i], error));
    }
    concat_plan *whole = (concat_plan *)plans;
    whole->head = (ac_plan_head){.check_inputs = check_parts,
                                 .run = run_parts,
                                 .describe = describe,
                                 .writes = ac_operand_of(concat->output),
                                 .further_inputs = concat->count - 1,
                                 .size = sizeof *whole};
    whole->mixes = plan_mix(concat, features, &whole->mix);
    return AC_OK;
}

ac_status ac_run_concat_engine(const ac_concatenation *concat, const void *const *inputs,
                               void *output, const ac_scheduler *scheduler, ac_error *error)
{
    ac_scheduler known;
    AC_TRY(ac_read_scheduler(scheduler, &known, error));
    const ac_operand writes = ac_operand_of(concat->output);
    if (writes.size == 0)
        return AC_OK;
    AC_TRY(ac_check_output_pointer(&writes, output, error));

    /* With no room for all the plans, each is made once to check its input and once to run. */
    union {
        ac_plan part;
        ac_mix mix;
    } room;
    position place;
    bool any_in_place = false;
    for (size_t i = 0; i < concat->count; i++) {
        next_place(concat, i, &place);
        AC_TRY(plan_part(&concat->inputs[i], &place.view, NULL, &room.part, error));
        AC_TRY(check_part(&room.part, inputs, i, &writes, output, error));
        any_in_place |= ac_is_in_place((const ac_plan_head *)&room.part, inputs[i], output);
    }
    if (!any_in_place && plan_mix(concat, (uint32_t)ac_cpu_features(), &room.mix)) {
        ac_run_mix(&room.mix, inputs, output, &known);
        return AC_OK;
    }
    for (size_t i = 0; i < concat->count; i++) {
        next_place(concat, i, &place);
        AC_TRY(plan_part(&concat->inputs[i], &place.view, NULL, &room.part, error));
        ac_run_checked((const ac_plan_head *)&room.part, inputs + i, output, &known);
    }
    return AC_OK;
}
