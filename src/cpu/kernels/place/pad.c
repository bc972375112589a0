/* The pad engine. It copies the inside, and then widens it by one axis at a time, so that the
 * corners come with the later borders:
 *
 *     . . . . .        . . . . .        e d e f e
 *     . a b c .   ->   b a b c b   ->   b a b c b
 *     . d e f .        e d e f e        e d e f e
 *
 * A border is a copy within the output, or a fill. A plan keeps those copies, one after another. If
 * they do not fit, it keeps the geometry instead, and a run plans each copy as it comes to it. */
#include "core/arithmetic.h"
#include "core/error.h"
#include "core/type_traits.h"
#include "cpu/kernels/copy/plan.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/place/mix.h"

#include <string.h>

typedef struct AC_MAY_ALIAS geometry {
    ac_padding padding;
    ac_space inside; /* The kept elements, with every axis, even those of extent 0 or 1. */
} geometry;

typedef struct AC_MAY_ALIAS pad_plan {
    ac_plan_head head;
    uint32_t features;
    ac_pad_mode mode;
    ac_element_bits value;
    ac_link mix;     /* If there is one, there is no other record. */
    ac_link inside;  /* A planned copy. None if no element is kept. */
    ac_link borders; /* The planned copies up to the plan's end, or else: */
    ac_link geometry;
} pad_plan;

_Static_assert(sizeof(pad_plan) + sizeof(ac_planned_copy) + sizeof(geometry) <= sizeof(ac_plan) &&
                   sizeof(pad_plan) + sizeof(ac_mix) <= sizeof(ac_plan),
               "it must fit in ac_plan");

/* A walk over the borders, which stores their copies in a plan or else runs them. */
typedef struct progress {
    const ac_padding *padding;
    uint32_t features;
    /* The part of the output that is done, with the output's strides and offset on both sides. A
     * border is as large as this on the other axes. */
    ac_space done;
    ac_plan_head *plan; /* Its size goes on to count the copies that do not fit. */
    const uint8_t *source;
    uint8_t *output;
    const ac_scheduler *scheduler;
} progress;

/* Drops the axes of extent 1. False if the space is empty. */
static bool squeeze(ac_space *space)
{
    int rank = 0;
    for (int a = 0; a < space->rank; a++) {
        if (space->axes[a].extent == 0)
            return false;
        if (space->axes[a].extent > 1)
            space->axes[rank++] = space->axes[a];
    }
    space->rank = rank;
    return true;
}

static ac_space output_side_of(ac_space space)
{
    space.offset.src = space.offset.dst;
    for (int a = 0; a < space.rank; a++)
        space.axes[a].src = space.axes[a].dst;
    return space;
}

/* The copy that makes a stretch of one axis, across all of the part that is `done`, which starts
 * at index `start` on that axis. A constant is read from one place. */
static ac_space copy_of(ac_pad_mode mode, const ac_space *done, int axis, ptrdiff_t start,
                        ac_stretch stretch)
{
    ac_space copy = *done;
    const ptrdiff_t stride = done->axes[axis].dst;
    copy.axes[axis] = ac_axis_of(stretch.count, stretch.step * stride, stride);
    copy.offset.dst += (stretch.to - start) * stride;
    copy.offset.src += (stretch.from - start) * stride;
    if (mode == AC_PAD_CONSTANT) {
        copy.offset.src = 0;
        for (int a = 0; a < copy.rank; a++)
            copy.axes[a].src = 0;
    }
    return copy;
}

static void make_copy(const progress *p, ac_space *space)
{
    ac_planned_copy copy;
    ac_space_simplify(space, AC_FOLLOW_OUTPUT);
    ac_plan_copy_of_space(space, p->features, &copy);
    if (!p->plan) {
        ac_run_copy(&copy, p->source, p->output, p->scheduler);
        return;
    }
    if (p->plan->size + copy.size <= sizeof(ac_plan))
        memcpy(ac_next_record(p->plan), &copy, copy.size);
    p->plan->size += copy.size;
}

/* Makes a stretch on each side. If they are equally long, one copy makes both: the sides are one
 * more axis of it. */
static void make_stretches(const progress *p, int axis, ac_stretch before, ac_stretch after)
{
    const ac_padding *padding = p->padding;
    const ptrdiff_t start = padding->axes[axis].border[AC_BEFORE];
    ac_space copies[AC_BOTH_SIDES];
    int count = 0;
    for (ac_side side = 0; side < AC_BOTH_SIDES; side++) {
        const ac_stretch stretch = side == AC_BEFORE ? before : after;
        if (stretch.count == 0)
            continue;
        copies[count] = copy_of(padding->mode, &p->done, axis, start, stretch);
        count += squeeze(&copies[count]);
    }
    if (count == AC_BOTH_SIDES && before.count == after.count && copies->rank < AC_MAX_RANK) {
        count = 1;
        copies->axes[copies->rank++] =
            ac_axis_of(AC_BOTH_SIDES, copies[1].offset.src - copies->offset.src,
                       copies[1].offset.dst - copies->offset.dst);
    }
    for (int i = 0; i < count; i++)
        make_copy(p, &copies[i]);
}

/* Beyond its nearest stretch a border is periodic, so each copy can double what there is. */
static void add_borders(progress *p, int axis)
{
    const ac_pad_mode mode = p->padding->mode;
    const ac_padded_axis *padded = &p->padding->axes[axis];
    const ac_stretch before = ac_nearest_stretch(mode, padded, AC_BEFORE);
    const ac_stretch after = ac_nearest_stretch(mode, padded, AC_AFTER);
    make_stretches(p, axis, before, after);

    const ptrdiff_t extent = ac_padded_extent(padded);
    for (ptrdiff_t low = before.to, end = after.to + after.count; end - low < extent;) {
        const ptrdiff_t period = ac_border_period(mode, padded);
        const ptrdiff_t shift = (end - low) / period * period;
        const ptrdiff_t lower = ac_min(low, shift);
        const ptrdiff_t higher = ac_min(extent - end, shift);
        low -= lower;
        make_stretches(p, axis, (ac_stretch){low, low + shift, 1, lower},
                       (ac_stretch){end, end - shift, 1, higher});
        end += higher;
    }
    p->done.axes[axis].extent = extent;
    p->done.offset.dst -= padded->border[AC_BEFORE] * p->done.axes[axis].dst;
    p->done.offset.src = p->done.offset.dst;
}

static void add_all_borders(progress p, const geometry *pad)
{
    p.padding = &pad->padding;
    p.done = output_side_of(pad->inside);
    for (int axis = p.done.rank - 1; axis >= 0; axis--)
        add_borders(&p, axis);
}

/* A constant on one axis alone may be further channels of narrow pixels, as from RGB to RGBA. */
AC_NOINLINE static bool plan_mix(const geometry *pad, uint32_t features, ac_mix *mix)
{
    enum { MOST_COPIES = 1 + AC_BOTH_SIDES };
    if (pad->padding.mode != AC_PAD_CONSTANT)
        return false;
    int axis = -1;
    for (int a = 0; a < pad->inside.rank; a++) {
        if (ac_padded_extent(&pad->padding.axes[a]) == pad->inside.axes[a].extent)
            continue;
        if (axis >= 0)
            return false;
        axis = a;
    }
    if (axis < 0)
        return false;
    const ac_padded_axis *padded = &pad->padding.axes[axis];
    ac_space copies[MOST_COPIES] = {pad->inside};
    if (!squeeze(copies))
        return false;
    size_t count = 1;
    for (ac_side side = 0; side < AC_BOTH_SIDES; side++) {
        copies[count] = copy_of(AC_PAD_CONSTANT, &pad->inside, axis, padded->border[AC_BEFORE],
                                ac_nearest_stretch(AC_PAD_CONSTANT, padded, side));
        count += squeeze(&copies[count]);
    }
    return ac_plan_mix(copies, count, features, mix);
}

static void run(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)inputs;
    const pad_plan *plan = (const pad_plan *)head;
    const uint8_t *source = plan->mode == AC_PAD_CONSTANT ? &plan->value.u8 : dst;
    if (ac_is_linked(&plan->mix))
        ac_run_mix(ac_follow(&plan->mix), (const void *[]){src, source, source}, dst, scheduler);
    if (ac_is_linked(&plan->inside))
        ac_run_copy(ac_follow(&plan->inside), src, dst, scheduler);
    if (ac_is_linked(&plan->geometry))
        add_all_borders((progress){.features = plan->features,
                                   .source = source,
                                   .output = dst,
                                   .scheduler = scheduler},
                        ac_follow(&plan->geometry));
    if (!ac_is_linked(&plan->borders))
        return;
    for (const uint8_t *at = ac_follow(&plan->borders); at != (const uint8_t *)head + head->size;) {
        const ac_planned_copy *copy = (const ac_planned_copy *)at;
        ac_run_copy(copy, source, dst, scheduler);
        at += copy->size;
    }
}

static AC_COLD void describe(const ac_plan_head *head, ac_text *text)
{
    const pad_plan *plan = (const pad_plan *)head;
    ac_text_append(text, "pad: ");
    if (ac_is_linked(&plan->mix)) {
        ac_describe_mix(ac_follow(&plan->mix), text);
        return;
    }
    if (ac_is_linked(&plan->inside)) {
        ac_text_append(text, "copy the inside, ");
        ac_describe_copy(ac_follow(&plan->inside), text);
        ac_text_append(text, ", then ");
    }
    ac_text_append(text, "a %s for each border%s", plan->mode == AC_PAD_CONSTANT ? "fill" : "copy",
                   ac_is_linked(&plan->geometry) ? ", planned in each run" : "");
}

static void plan_copies(const geometry *pad, pad_plan *plan)
{
    ac_plan_head *head = &plan->head;
    const progress storing = {.features = plan->features, .plan = head};
    ac_space inside = pad->inside;
    if (squeeze(&inside)) {
        ac_add_record(head, &plan->inside, 0);
        make_copy(&storing, &inside);
    }
    const size_t size_without_borders = head->size;
    ac_add_record(head, &plan->borders, 0);
    add_all_borders(storing, pad);
    if (head->size > sizeof(ac_plan)) {
        head->size = size_without_borders;
        plan->borders = (ac_link){0};
        memcpy(ac_add_record(head, &plan->geometry, sizeof *pad), pad, sizeof *pad);
    }
}

ac_status ac_plan_pad_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                             const ac_padding *padding, const ac_plan_options *options,
                             ac_plan *plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    const ac_footprint writes = ac_footprint_of(output);
    if (writes.size == 0) {
        ac_plan_nothing(plan);
        return AC_OK;
    }
    ac_tensor_info kept = *input;
    for (int a = 0; a < input->shape.rank; a++)
        kept.shape.extents[a] = padding->axes[a].kept;
    pad_plan *body = (pad_plan *)plan;
    ac_plan_head *head = &body->head;
    *body = (pad_plan){.head = {.run = run,
                                .describe = describe,
                                .reads = ac_footprint_of(&kept),
                                .writes = writes,
                                .size = ac_record_bytes(sizeof *body)},
                       .features = features,
                       .mode = padding->mode,
                       .value = padding->value};

    const ptrdiff_t width = ac_width_of(input->type);
    geometry pad = {*padding, {.rank = input->shape.rank, .width = {width, width}}};
    for (int a = 0; a < input->shape.rank; a++) {
        /* A stride that leads to no element may be anything. */
        const ptrdiff_t src =
            head->reads.size > 0 && input->shape.extents[a] > 1 ? input->strides[a] : 0;
        const ptrdiff_t dst = output->shape.extents[a] > 1 ? output->strides[a] : 0;
        pad.inside.axes[a] = ac_axis_of(padding->axes[a].kept, src, dst);
        pad.inside.offset.dst += padding->axes[a].border[AC_BEFORE] * dst;
        head->offset.src += padding->axes[a].cropped * src;
    }
    head->reads.low += head->offset.src;
    if (plan_mix(&pad, features, ac_next_record(head)))
        ac_add_record(head, &body->mix, sizeof(ac_mix));
    else
        plan_copies(&pad, body);
    return AC_OK;
}
