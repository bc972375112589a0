/* The pad engine. It copies the inside, and then widens it by one axis at a time, so that the
 * corners come with the later borders:
 *
 *     . . . . .        . . . . .        e d e f e
 *     . a b c .   ->   b a b c b   ->   b a b c b
 *     . d e f .        e d e f e        e d e f e
 *
 * A border is a copy within the output, or a fill. Those copies would not all fit in one plan, so a
 * run plans each as it comes to it. */
#include "core/arithmetic.h"
#include "core/error.h"
#include "core/type_traits.h"
#include "cpu/kernels/copy/plan.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/place/mix.h"

typedef struct AC_MAY_ALIAS pad_plan {
    ac_plan_head head;
    uint32_t features;
    ac_padding padding;
    /* The kept elements, with every axis of the tensors, even those of extent 0 or 1. Its offset in
     * the output is 0. */
    ac_space inside;
} pad_plan;

_Static_assert(sizeof(pad_plan) <= sizeof(ac_plan), "it must fit in ac_plan");

/* A box of the output that is done. A border is as large as this on the other axes. */
typedef struct progress {
    const pad_plan *plan;
    ac_space box; /* With the output's strides and offset on both sides. */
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

static ac_space inside_of(const pad_plan *plan)
{
    ac_space inside = plan->inside;
    for (int a = 0; a < inside.rank; a++)
        inside.offset.dst += plan->padding.axes[a].border[AC_BEFORE] * inside.axes[a].dst;
    return inside;
}

static ac_space output_side_of(ac_space space)
{
    space.offset.src = space.offset.dst;
    for (int a = 0; a < space.rank; a++)
        space.axes[a].src = space.axes[a].dst;
    return space;
}

/* The copy that makes a stretch of one axis, across the whole of a box that starts at index `start`
 * on that axis. A constant is read from one place. */
static ac_space copy_of(ac_pad_mode mode, const ac_space *box, int axis, ptrdiff_t start,
                        ac_stretch stretch)
{
    ac_space copy = *box;
    const ptrdiff_t stride = box->axes[axis].dst;
    copy.axes[axis] = (ac_axis){stretch.count, stretch.step * stride, stride};
    copy.offset.dst += (stretch.to - start) * stride;
    copy.offset.src += (stretch.from - start) * stride;
    if (mode == AC_PAD_CONSTANT) {
        copy.offset.src = 0;
        for (int a = 0; a < copy.rank; a++)
            copy.axes[a].src = 0;
    }
    return copy;
}

AC_NOINLINE static void run_copy(const progress *p, ac_space *space, const uint8_t *src)
{
    if (!squeeze(space))
        return;
    ac_copy_plan_body copy;
    ac_plan_copy_of_space(space, p->plan->features, &copy);
    copy.head.run(&copy.head, src + copy.head.offset.src, p->output + copy.head.offset.dst, NULL,
                  p->scheduler);
}

/* Makes a stretch on each side. If they are equally long, one copy makes both: the sides are one
 * more axis of it. */
static void make_stretches(const progress *p, int axis, ac_stretch before, ac_stretch after)
{
    const ac_padding *padding = &p->plan->padding;
    const ptrdiff_t start = padding->axes[axis].border[AC_BEFORE];
    const uint8_t *src = padding->mode == AC_PAD_CONSTANT ? &padding->value.u8 : p->output;
    ac_space copies[AC_BOTH_SIDES];
    int count = 0;
    for (ac_side side = 0; side < AC_BOTH_SIDES; side++) {
        const ac_stretch stretch = side == AC_BEFORE ? before : after;
        if (stretch.count == 0)
            continue;
        copies[count] = copy_of(padding->mode, &p->box, axis, start, stretch);
        count += squeeze(&copies[count]);
    }
    if (count == AC_BOTH_SIDES && before.count == after.count && copies->rank < AC_MAX_RANK) {
        count = 1;
        copies->axes[copies->rank++] =
            (ac_axis){AC_BOTH_SIDES, copies[1].offset.src - copies->offset.src,
                      copies[1].offset.dst - copies->offset.dst};
    }
    for (int i = 0; i < count; i++)
        run_copy(p, &copies[i], src);
}

/* Beyond its nearest stretch a border is periodic, so each copy can double what there is. */
static void add_borders(progress *p, int axis)
{
    const ac_pad_mode mode = p->plan->padding.mode;
    const ac_padded_axis *padded = &p->plan->padding.axes[axis];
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
    p->box.axes[axis].extent = extent;
    p->box.offset.dst -= padded->border[AC_BEFORE] * p->box.axes[axis].dst;
    p->box.offset.src = p->box.offset.dst;
}

/* A constant on one axis alone may be further channels of narrow pixels, as from RGB to RGBA. */
AC_NOINLINE static bool plan_mix(const pad_plan *plan, ac_mix *mix)
{
    enum { MOST_COPIES = 1 + AC_BOTH_SIDES };
    if (plan->padding.mode != AC_PAD_CONSTANT)
        return false;
    int axis = -1;
    for (int a = 0; a < plan->inside.rank; a++) {
        if (ac_padded_extent(&plan->padding.axes[a]) == plan->inside.axes[a].extent)
            continue;
        if (axis >= 0)
            return false;
        axis = a;
    }
    if (axis < 0)
        return false;
    const ac_padded_axis *padded = &plan->padding.axes[axis];
    const ac_space inside = inside_of(plan);
    ac_space copies[MOST_COPIES] = {inside};
    if (!squeeze(copies))
        return false;
    size_t count = 1;
    for (ac_side side = 0; side < AC_BOTH_SIDES; side++) {
        copies[count] = copy_of(AC_PAD_CONSTANT, &inside, axis, padded->border[AC_BEFORE],
                                ac_nearest_stretch(AC_PAD_CONSTANT, padded, side));
        count += squeeze(&copies[count]);
    }
    return ac_plan_mix(copies, count, plan->features, mix);
}

AC_NOINLINE static bool try_mix(const pad_plan *plan, const uint8_t *src, uint8_t *dst,
                                const ac_scheduler *scheduler)
{
    ac_mix mix;
    if (!plan_mix(plan, &mix))
        return false;
    const ac_element_bits *value = &plan->padding.value;
    ac_run_mix(&mix, (const void *[]){src, value, value}, dst, scheduler);
    return true;
}

static void run(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)inputs;
    const pad_plan *plan = (const pad_plan *)head;
    if (try_mix(plan, src, dst, scheduler))
        return;
    ac_space inside = inside_of(plan);
    progress p = {plan, output_side_of(inside), dst, scheduler};
    run_copy(&p, &inside, src);
    for (int axis = p.box.rank - 1; axis >= 0; axis--)
        add_borders(&p, axis);
}

static void describe(const ac_plan_head *head, ac_text *text)
{
    const pad_plan *plan = (const pad_plan *)head;
    ac_text_append(text, "pad: ");
    ac_mix mix;
    if (plan_mix(plan, &mix)) {
        ac_describe_mix(&mix, text);
        return;
    }
    ac_space inside = plan->inside;
    if (squeeze(&inside)) {
        ac_copy_plan_body copy;
        ac_plan_copy_of_space(&inside, plan->features, &copy);
        copy.head.describe(&copy.head, text);
        ac_text_append(text, ", then ");
    }
    ac_text_append(text, "a %s for each border",
                   plan->padding.mode == AC_PAD_CONSTANT ? "fill" : "copy");
}

ac_status ac_plan_pad_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                             const ac_padding *padding, const ac_plan_options *options,
                             ac_plan *plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    const ac_operand writes = ac_operand_of(output);
    if (writes.size == 0) {
        ac_plan_nothing(plan);
        return AC_OK;
    }
    ac_tensor_info kept = *input;
    for (int a = 0; a < input->shape.rank; a++)
        kept.shape.extents[a] = padding->axes[a].kept;
    pad_plan *pad = (pad_plan *)plan;
    pad->head = (ac_plan_head){.run = run,
                               .describe = describe,
                               .reads = ac_operand_of(&kept),
                               .writes = writes,
                               .size = sizeof *pad};
    pad->features = features;
    pad->padding = *padding;

    const ptrdiff_t width = ac_width_of(input->type);
    pad->inside = (ac_space){.rank = input->shape.rank, .width = {width, width}};
    for (int a = 0; a < input->shape.rank; a++) {
        /* A stride that leads to no element may be anything. */
        const ptrdiff_t src =
            pad->head.reads.size > 0 && input->shape.extents[a] > 1 ? input->strides[a] : 0;
        const ptrdiff_t dst = output->shape.extents[a] > 1 ? output->strides[a] : 0;
        pad->inside.axes[a] = (ac_axis){padding->axes[a].kept, src, dst};
        pad->head.offset.src += padding->axes[a].cropped * src;
    }
    pad->head.reads.low += pad->head.offset.src;
    return AC_OK;
}
