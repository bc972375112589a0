/* The concat engine. Each input is a *part*: a copy or a conversion into its place. The parts run
 * in turn, or else are mixed in one pass.
 *
 * A run cannot tell a copy of the caller's whole array of plans from a copy of its first plan,
 * except by reading memory that may not be there. So the first plan holds all that a run needs:
 *
 *     | head, body | the layout of each input | a mix | the plans of as many parts as fit |
 *
 * A run plans any further part from its layout. Only if the layouts themselves do not fit do the
 * records go to the rest of the array, and such a plan refuses to run at any other address. */
#include "core/checks.h"
#include "core/error.h"
#include "core/parts.h"
#include "core/sized.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/place/mix.h"
#include "cpu/kernels/records.h"

#include <stdatomic.h>
#include <string.h>

/* What an input does not share with the output. A plan keeps a stride for each axis. */
typedef struct AC_MAY_ALIAS layout {
    ptrdiff_t extent;
    ac_quantization quantization;
    ptrdiff_t strides[];
} layout;

typedef struct AC_MAY_ALIAS concat_plan {
    ac_plan_head head;
    const ac_tensor_info *infos; /* The caller's, which replace the layouts in ac_concat(). */
    const void *home;            /* Its own address, if its records are in the rest of the array. */
    size_t serial; /* The rest starts with it too, until another concat is planned there. */
    size_t first_plan, planned; /* The offset and the number of the parts' plans. */
    ac_plan_options options;
    ac_tensor_info output;
    int axis;
    ac_link layouts, mix;
} concat_plan;

_Static_assert(sizeof(concat_plan) + sizeof(ac_mix) +
                       AC_MAX_MIX_SOURCES * (sizeof(layout) + sizeof(ptrdiff_t[AC_MAX_RANK])) <=
                   sizeof(ac_plan),
               "a mix must fit in the first plan");

typedef struct part {
    size_t index;
    ptrdiff_t start;    /* Its first index on the output's axis. */
    size_t plan_offset; /* From `first_plan`. */
    ac_tensor_info input;
} part;

static size_t layout_bytes(const concat_plan *plan)
{
    return sizeof(layout) + (size_t)plan->output.shape.rank * sizeof(ptrdiff_t);
}

/* The plan of a part, or NULL if there was no room for it. */
static const ac_plan_head *stored_plan(const concat_plan *plan, const part *p)
{
    const uint8_t *at = (const uint8_t *)plan + plan->first_plan + p->plan_offset;
    return p->index < plan->planned ? (const ac_plan_head *)at : NULL;
}

/* Moves on to the part at `index`, from the one before. False after the last. */
static bool find_part(const concat_plan *plan, size_t index, part *p)
{
    if (index > plan->head.further_inputs)
        return false;
    if (index == 0) {
        *p = (part){.input = plan->output};
    } else {
        p->start += p->input.shape.extents[plan->axis];
        p->plan_offset += p->index < plan->planned ? stored_plan(plan, p)->size : 0;
        p->index = index;
    }
    if (plan->infos) {
        p->input = plan->infos[index];
        return true;
    }
    const layout *own =
        (const layout *)((const uint8_t *)ac_follow(&plan->layouts) + index * layout_bytes(plan));
    p->input.shape.extents[plan->axis] = own->extent;
    p->input.quantization = own->quantization;
    memcpy(p->input.strides, own->strides, layout_bytes(plan) - sizeof *own);
    return true;
}

static ac_view place_of(const concat_plan *plan, const part *p)
{
    return ac_part_of(&plan->output, plan->axis, p->start, p->input.shape.extents[plan->axis]);
}

AC_NOINLINE static ac_status plan_part(const concat_plan *plan, const part *p, ac_plan *room,
                                       ac_error *error)
{
    const ac_view place = place_of(plan, p);
    const ac_conversion conversion = ac_requantization(&p->input, &place.info);
    AC_TRY(ac_same_quantization(&p->input, &place.info)
               ? ac_plan_copy_engine(&p->input, 0, &place.info, &plan->options, room, error)
               : ac_plan_conversion(&p->input, &place.info, &conversion, -1, &plan->options, room,
                                    error));
    ac_plan_head *head = (ac_plan_head *)room;
    head->offset.dst += place.offset;
    head->writes.low += place.offset;
    return AC_OK;
}

/* The plan of a part, which may have to be made in `room`. start_plan() has seen that it can be. */
static const ac_plan_head *plan_of(const concat_plan *plan, const part *p, ac_plan *room)
{
    if (p->index < plan->planned)
        return stored_plan(plan, p);
    (void)plan_part(plan, p, room, NULL);
    return (const ac_plan_head *)room;
}

static bool has_its_records(const concat_plan *plan)
{
    return !plan->home || (plan->home == plan && memcmp((const ac_plan *)plan + 1, &plan->serial,
                                                        sizeof plan->serial) == 0);
}

AC_NOINLINE static ac_status check_parts(const ac_plan_head *head, const void *const *inputs,
                                         const void *output, ac_error *error)
{
    const concat_plan *plan = (const concat_plan *)head;
    if (!has_its_records(plan))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "plan is a copy, but a concat of %zu inputs runs only in the array that it "
                       "was planned into: plan it again",
                       head->further_inputs + 1);
    part p;
    ac_plan room;
    for (size_t i = 0; find_part(plan, i, &p); i++) {
        const ac_plan_head *stored = stored_plan(plan, &p);
        const ac_footprint reads = stored ? stored->reads : ac_footprint_of(&p.input);
        if (ac_check_input(&reads, inputs, i, &head->writes, output, NULL) != AC_OK &&
            !ac_is_in_place(plan_of(plan, &p, &room), inputs[i], output))
            return ac_check_input(&reads, inputs, i, &head->writes, output, error);
    }
    return AC_OK;
}

/* A mix would read an input in place while other threads write between its elements. Of inputs that
 * are checked and not empty, only those in place start within the output. */
static bool may_mix(const ac_plan_head *head, const void *const *inputs, const void *output)
{
    const uintptr_t low = (uintptr_t)output + (uintptr_t)head->writes.low;
    for (size_t i = 0; i <= head->further_inputs; i++)
        if ((uintptr_t)inputs[i] - low < head->writes.size)
            return false;
    return true;
}

AC_NOINLINE static void run_parts(const ac_plan_head *head, const uint8_t *src, uint8_t *output,
                                  const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)src;
    const concat_plan *plan = (const concat_plan *)head;
    if (ac_is_linked(&plan->mix) && may_mix(head, inputs, output)) {
        ac_run_mix(ac_follow(&plan->mix), inputs, output, scheduler);
        return;
    }
    part p;
    ac_plan room;
    for (size_t i = 0; find_part(plan, i, &p); i++)
        ac_run_checked(plan_of(plan, &p, &room), inputs + i, output, scheduler);
}

static AC_COLD void describe(const ac_plan_head *head, ac_text *text)
{
    const concat_plan *plan = (const concat_plan *)head;
    if (ac_is_linked(&plan->mix)) {
        ac_describe_mix(ac_follow(&plan->mix), text);
        return;
    }
    ac_text_append(text, has_its_records(plan) ? "concat" : "concat, without its array");
    part p;
    ac_plan room;
    for (size_t i = 0; has_its_records(plan) && find_part(plan, i, &p); i++) {
        const ac_plan_head *own = plan_of(plan, &p, &room);
        ac_text_append(text, "%c ", i == 0 ? ':' : ';');
        own->describe(own, text);
    }
}

AC_NOINLINE static bool plan_mix(const concat_plan *plan, ac_mix *mix)
{
    const size_t count = plan->head.further_inputs + 1;
    if (count > AC_MAX_MIX_SOURCES)
        return false;
    ac_space copies[AC_MAX_MIX_SOURCES];
    part p;
    for (size_t i = 0; find_part(plan, i, &p); i++) {
        const ac_view place = place_of(plan, &p);
        if (!ac_same_quantization(&p.input, &plan->output) ||
            ac_space_begin(&copies[i], &p.input, &place.info) == 0)
            return false;
        copies[i].offset.dst = place.offset;
    }
    return ac_plan_mix(copies, count, (uint32_t)plan->options.allowed_features, mix);
}

/* Makes a plan with no records, which reads the caller's infos. */
AC_NOINLINE static ac_status start_plan(const ac_concatenation *concat,
                                        const ac_plan_options *options, concat_plan *plan,
                                        ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    *plan = (concat_plan){.head = {.check_inputs = check_parts,
                                   .run = run_parts,
                                   .describe = describe,
                                   .writes = ac_footprint_of(concat->output),
                                   .further_inputs = concat->count - 1,
                                   .size = ac_record_bytes(sizeof *plan)},
                          .infos = concat->inputs,
                          .options.allowed_features = features,
                          .output = *concat->output,
                          .axis = concat->axis};
    /* Only a conversion can be refused, and that must show before anything is written. */
    part p;
    ac_plan room;
    for (size_t i = 0; find_part(plan, i, &p); i++)
        if (!ac_same_quantization(&p.input, concat->output))
            AC_TRY(plan_part(plan, &p, &room, error));
    return AC_OK;
}

static void store_layouts(concat_plan *plan, size_t count)
{
    uint8_t *next = ac_add_record(&plan->head, &plan->layouts, count * layout_bytes(plan));
    for (size_t i = 0; i < count; i++, next += layout_bytes(plan)) {
        layout *own = (layout *)next;
        own->extent = plan->infos[i].shape.extents[plan->axis];
        own->quantization = plan->infos[i].quantization;
        memcpy(own->strides, plan->infos[i].strides, layout_bytes(plan) - sizeof *own);
    }
}

/* Keeps the plans of the first parts, until the whole has `capacity` bytes. */
AC_NOINLINE static void store_plans(concat_plan *plan, size_t capacity)
{
    ac_plan_head *head = &plan->head;
    plan->first_plan = head->size;
    part p;
    ac_plan room;
    for (size_t i = 0; find_part(plan, i, &p); plan->planned = ++i) {
        const ac_plan_head *own = plan_of(plan, &p, &room);
        if (head->size + own->size > capacity)
            break;
        memcpy(ac_next_record(head), own, own->size);
        head->size += own->size;
    }
}

ac_status ac_plan_concat_engine(const ac_concatenation *concat, const ac_plan_options *options,
                                ac_plan *plans, ac_error *error)
{
    concat_plan started;
    AC_TRY(start_plan(concat, options, &started, error));
    concat_plan *plan = memcpy(plans, &started, sizeof started);
    ac_plan_head *head = &plan->head;
    const bool spills = head->size + concat->count * layout_bytes(plan) > sizeof *plans;
    const size_t capacity = (spills ? concat->count + 1 : 1) * sizeof *plans;
    if (spills) {
        static atomic_size_t spilled;
        plan->home = plan;
        plan->serial = atomic_fetch_add_explicit(&spilled, 1, memory_order_relaxed);
        memcpy(plans + 1, &plan->serial, sizeof plan->serial);
        head->size = sizeof *plans + ac_record_bytes(sizeof plan->serial);
    }
    store_layouts(plan, concat->count);
    if (plan_mix(plan, ac_next_record(head)))
        ac_add_record(head, &plan->mix, sizeof(ac_mix));
    store_plans(plan, capacity);
    plan->infos = NULL;
    return AC_OK;
}

AC_NOINLINE static bool try_mix(const concat_plan *plan, const void *const *inputs, void *output,
                                const ac_scheduler *scheduler)
{
    ac_mix mix;
    if (!may_mix(&plan->head, inputs, output) || !plan_mix(plan, &mix))
        return false;
    ac_run_mix(&mix, inputs, output, scheduler);
    return true;
}

ac_status ac_run_concat_engine(const ac_concatenation *concat, const void *const *inputs,
                               void *output, const ac_scheduler *scheduler, ac_error *error)
{
    ac_scheduler known;
    AC_TRY(ac_read_scheduler(scheduler, &known, error));
    concat_plan plan;
    AC_TRY(start_plan(concat, NULL, &plan, error));
    if (plan.head.writes.size == 0)
        return AC_OK;
    AC_TRY(ac_check_output_pointer(&plan.head.writes, output, error));
    AC_TRY(check_parts(&plan.head, inputs, output, error));
    if (!try_mix(&plan, inputs, output, &known))
        run_parts(&plan.head, NULL, output, inputs, &known);
    return AC_OK;
}
