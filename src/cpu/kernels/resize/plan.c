/* The resize engine: which axes of two views are an image's columns, rows and channels. */
#include "cpu/kernels/resize/plan.h"

#include "core/arithmetic.h"
#include "core/error.h"

static void describe(const ac_plan_head *head, ac_text *text)
{
    static const char *const kernels[] = {[AC_PIXELS] = "pixels",
                                          [AC_LOOKUP] = "lookup",
                                          [AC_FUSED_LOOKUP] = "fused_lookup",
                                          [AC_AVERAGE] = "average"};
    const ac_resize_plan_body *plan = (const ac_resize_plan_body *)head;
    const ac_cut_axis *columns = &plan->axes[0];
    const ac_cut_axis *channels = &plan->axes[ac_channels_place(plan)];
    const ac_cut_axis *rows = &plan->axes[ac_rows_place(plan)];
    ac_text_append(text, "resize %s [%td,%td] to [%td,%td], %td %s x %td B, boxes of [%td,%td,%td]",
                   plan->blend == AC_BLEND_NONE ? "nearest" : "linear", plan->row_sampler.last + 1,
                   plan->column_sampler.last + 1, rows->extent, columns->extent, channels->extent,
                   plan->is_packed ? "packed" : "planar", plan->width.src, rows->step,
                   columns->step, channels->step);
    ac_text_append(text, ", kernel %s (%s)", kernels[plan->horizontal_kind],
                   ac_backend_name(plan->backend));
    if (plan->move_kind == AC_SPLIT_MOVE) {
        ac_text_append(text, ", split ");
        ac_describe_move(&plan->move, text);
    }
    if (plan->conversion.kernel)
        ac_text_append(text, ", convert to %s (%s)", ac_type_name(plan->conversion.args.to),
                       ac_backend_name(plan->conversion.backend));
    if (plan->move_kind == AC_SCATTER_MOVE) {
        ac_text_append(text, ", scatter ");
        ac_describe_move(&plan->move, text);
    }
}

static ac_blend blend_of(ac_type type)
{
    switch (type) {
    case AC_TYPE_U8: return AC_BLEND_U8;
    case AC_TYPE_I8: return AC_BLEND_I8;
    case AC_TYPE_F16: return AC_BLEND_F16;
    default: return AC_BLEND_F32;
    }
}

/* An axis with the output's extent. Where an extent is 1, the stride could be anything. */
static ac_axis axis_of(const ac_tensor_info *input, const ac_tensor_info *output, int a)
{
    return (ac_axis){output->shape.extents[a], input->shape.extents[a] > 1 ? input->strides[a] : 0,
                     output->shape.extents[a] > 1 ? output->strides[a] : 0};
}

static bool is_denser(ac_axis a, ac_axis b)
{
    return a.src != 0 && b.src != 0 ? ac_abs(a.src) < ac_abs(b.src) : ac_abs(a.dst) < ac_abs(b.dst);
}

/* Simplifies the axes that are not resized. That of a conversion's channels never merges, and
 * `constants` follows it to its new place. */
static ac_space other_axes(const ac_tensor_info *input, const ac_tensor_info *output,
                           const ac_resampling *resampling, ac_channel_axis *constants)
{
    ac_space space = {0};
    ac_axis apart = {1, 0, 0};
    for (int a = 0; a < input->shape.rank; a++) {
        const ac_axis axis = axis_of(input, output, a);
        if (a == constants->axis)
            apart = axis;
        else if (axis.extent > 1 && a != resampling->axes[0].axis &&
                 a != resampling->axes[resampling->count - 1].axis)
            space.axes[space.rank++] = axis;
    }
    ac_space_simplify(&space, AC_FOLLOW_OUTPUT);
    if (apart.dst < 0) {
        ac_space_flip(&space, &apart);
        constants->first += (apart.extent - 1) * constants->step;
        constants->step = -constants->step;
    }
    constants->axis = apart.extent > 1 ? ac_space_insert(&space, apart, AC_FOLLOW_OUTPUT) : -1;
    return space;
}

/* The channels lie inside the output's pixels, or else inside the input's. If there are only
 * planes, the innermost axis of them lets one call of a kernel take several short rows. */
static int find_channels(const ac_space *others, ac_axis columns)
{
    const int innermost = others->rank - 1;
    if (innermost < 0 || others->axes[innermost].dst < ac_abs(columns.dst))
        return innermost;
    const int densest = ac_crossing_axis(others);
    return densest >= 0 && is_denser(others->axes[densest], columns) ? densest : innermost;
}

static void append_axis(ac_resize_plan_body *plan, ac_axis axis)
{
    plan->axes[plan->rank++] = (ac_cut_axis){axis.extent, 1, axis.src, axis.dst};
}

static void list_axes(const ac_tensor_info *input, const ac_tensor_info *output,
                      const ac_resampling *resampling, ac_channel_axis constants,
                      ac_resize_plan_body *plan)
{
    const ac_resized_axis *outer = &resampling->axes[0];
    const ac_resized_axis *inner = &resampling->axes[resampling->count - 1];
    if (is_denser(axis_of(input, output, outer->axis), axis_of(input, output, inner->axis))) {
        outer = inner;
        inner = &resampling->axes[0];
    }
    const ac_axis columns = axis_of(input, output, inner->axis);
    const ac_space others = other_axes(input, output, resampling, &constants);
    const int channels = find_channels(&others, columns);

    /* With one resized axis, the innermost that is left serves as the rows. */
    int rows = outer == inner ? others.rank - 1 : -1;
    while (rows >= 0 && (rows == channels || rows == constants.axis))
        rows--;

    const ac_axis none = {1, 0, 0};
    plan->rank = 0;
    plan->constant_axis = constants;
    append_axis(plan, columns);
    for (int a = 0; a < others.rank; a++) {
        if (a == constants.axis)
            plan->constant_axis.axis = a == channels ? others.rank - (rows >= 0) : plan->rank;
        if (a != channels && a != rows)
            append_axis(plan, others.axes[a]);
    }
    append_axis(plan, channels >= 0 ? others.axes[channels] : none);
    append_axis(plan, outer != inner ? axis_of(input, output, outer->axis)
                      : rows >= 0    ? others.axes[rows]
                                     : none);

    const ptrdiff_t height = plan->axes[ac_rows_place(plan)].extent;
    const ac_resized_axis unchanged = {.from = height, .to = height, .step = 1};
    plan->row_sampler = ac_sampler_of(resampling, outer != inner ? outer : &unchanged);
    plan->column_sampler = ac_sampler_of(resampling, inner);
    plan->head.offset.src += others.offset.src;
    plan->head.offset.dst += others.offset.dst;
}

/* Where the output is a mirrored slice of the result, it is written from its other end. */
static void make_steps_ascend(ac_resampling *resampling, ac_tensor_info *output, ptrdiff_t *offset)
{
    for (ac_resized_axis *a = resampling->axes; a != resampling->axes + resampling->count; a++) {
        if (a->step > 0)
            continue;
        const ptrdiff_t last = output->shape.extents[a->axis] - 1;
        a->first += last * a->step;
        a->step = -a->step;
        *offset += last * output->strides[a->axis];
        output->strides[a->axis] = -output->strides[a->axis];
    }
}

void ac_plan_resize(const ac_tensor_info *input, const ac_tensor_info *output,
                    const ac_resampling *resampling, const ac_convert_choice *conversion,
                    ac_channel_axis channels, uint32_t features, ac_resize_plan_body *plan)
{
    plan->head = (ac_plan_head){.run = ac_run_resize,
                                .describe = describe,
                                .reads = ac_operand_of(input),
                                .writes = ac_operand_of(output),
                                .size = sizeof *plan};
    plan->blend = resampling->linear ? blend_of(input->type) : AC_BLEND_NONE;
    AC_FOR_EACH_BACKEND (backend, ac_resize_backends, features) {
        plan->backend = backend;
        break;
    }
    plan->width = (ac_pair){ac_width_of(input->type), ac_width_of(output->type)};
    plan->conversion = conversion ? *conversion : (ac_convert_choice){0};
    ac_resampling ascending = *resampling;
    ac_tensor_info written = *output;
    make_steps_ascend(&ascending, &written, &plan->head.offset.dst);
    list_axes(input, &written, &ascending, channels, plan);
    ac_choose_resize(plan);
    ac_plan_resize_boxes(features, plan);
}

ac_status ac_plan_resize_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                                const ac_resampling *resampling, const ac_plan_options *options,
                                ac_plan *plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    ac_plan_resize(input, output, resampling, NULL, (ac_channel_axis){.axis = -1}, features,
                   (ac_resize_plan_body *)plan);
    return AC_OK;
}
