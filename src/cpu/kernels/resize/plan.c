/* The resize engine: which axes of two views are an image's columns, rows and channels. */
#include "cpu/kernels/resize/plan.h"

#include "core/arithmetic.h"
#include "core/error.h"
#include "core/type_traits.h"

static void describe(const ac_plan_head *head, ac_text *text)
{
    static const char *const kernels[] = {[AC_PIXELS] = "pixels",
                                          [AC_LOOKUP] = "lookup",
                                          [AC_FUSED_LOOKUP] = "fused_lookup",
                                          [AC_AVERAGE] = "average"};
    const ac_resize_plan_body *plan = (const ac_resize_plan_body *)head;
    const ac_tiled_axis *columns = &plan->axes[0];
    const ac_tiled_axis *channels = &plan->axes[ac_channels_place(plan)];
    const ac_tiled_axis *rows = &plan->axes[ac_rows_place(plan)];
    ac_text_append(text, "resize %s [%td,%td] to [%td,%td], %td %s x %td B, tiles of [%td,%td,%td]",
                   plan->blend == AC_BLEND_NONE ? "nearest" : "linear", plan->row_sampler.last + 1,
                   plan->column_sampler.last + 1, rows->extent, columns->extent, channels->extent,
                   plan->is_packed ? "packed" : "planar", plan->width, rows->step, columns->step,
                   channels->step);
    ac_describe_map("load", &plan->load, text);
    ac_text_append(text, ", kernel %s (%s)", kernels[plan->horizontal_kind],
                   ac_backend_name(plan->backend));
    ac_describe_map("store", &plan->store, text);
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

/* The two sides of a resize, as planning edits them. */
typedef struct views {
    const ac_tensor_info *input;
    ac_tensor_info output;
    ptrdiff_t indices[AC_SIDES][AC_MAX_RANK]; /* Their strides, which differ only by a mirror. */
    ac_resampling resampling;
} views;

/* An axis with the output's extent. Where an extent is 1, the stride could be anything. */
static ac_axis axis_of(const views *v, int a)
{
    const ptrdiff_t extent = v->output.shape.extents[a];
    return (ac_axis){extent, v->input->shape.extents[a] > 1 ? v->input->strides[a] : 0,
                     extent > 1 ? v->output.strides[a] : 0, v->indices[AC_SRC][a]};
}

static bool is_denser(ac_axis a, ac_axis b)
{
    return a.src != 0 && b.src != 0 ? ac_abs(a.src) < ac_abs(b.src) : ac_abs(a.dst) < ac_abs(b.dst);
}

/* Simplifies the axes that are not resized. */
static ac_space other_axes(const views *v)
{
    const ac_resampling *resampling = &v->resampling;
    ac_space space = {0};
    for (int a = 0; a < v->input->shape.rank; a++) {
        const ac_axis axis = axis_of(v, a);
        if (axis.extent > 1 && a != resampling->axes[0].axis &&
            a != resampling->axes[resampling->count - 1].axis)
            space.axes[space.rank++] = axis;
    }
    ac_space_simplify(&space, AC_FOLLOW_OUTPUT);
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
    plan->axes[plan->rank++] = ac_tiled(axis);
}

static void list_axes(const views *v, ac_resize_plan_body *plan)
{
    const ac_resampling *resampling = &v->resampling;
    const ac_resized_axis *outer = &resampling->axes[0];
    const ac_resized_axis *inner = &resampling->axes[resampling->count - 1];
    if (is_denser(axis_of(v, outer->axis), axis_of(v, inner->axis))) {
        outer = inner;
        inner = &resampling->axes[0];
    }
    const ac_axis columns = axis_of(v, inner->axis);
    const ac_space others = other_axes(v);
    const int channels = find_channels(&others, columns);

    /* With one resized axis, the innermost that is left serves as the rows. */
    int rows = outer == inner ? others.rank - 1 : -1;
    rows -= rows >= 0 && rows == channels;

    const ac_axis none = ac_axis_of(1, 0, 0);
    plan->rank = 0;
    append_axis(plan, columns);
    for (int a = 0; a < others.rank; a++)
        if (a != channels && a != rows)
            append_axis(plan, others.axes[a]);
    append_axis(plan, channels >= 0 ? others.axes[channels] : none);
    append_axis(plan, outer != inner ? axis_of(v, outer->axis)
                      : rows >= 0    ? others.axes[rows]
                                     : none);

    ac_tiled_axis *const row_axis = &plan->axes[ac_rows_place(plan)];
    plan->column_stride = columns.src;
    plan->row_stride = row_axis->src;
    plan->column_index = (ac_pair){columns.index, v->indices[AC_DST][inner->axis]};
    plan->row_index = (ac_pair){row_axis->index,
                                outer != inner ? v->indices[AC_DST][outer->axis] : row_axis->index};
    plan->axes[0].src = plan->axes[0].index = row_axis->src = row_axis->index = 0;

    const ptrdiff_t height = row_axis->extent;
    const ac_resized_axis unchanged = {.from = height, .to = height, .step = 1};
    plan->row_sampler = ac_sampler_of(resampling, outer != inner ? outer : &unchanged);
    plan->column_sampler = ac_sampler_of(resampling, inner);
    plan->head.offset.src += others.offset.src;
    plan->head.offset.dst += others.offset.dst;
    plan->first_index.src += others.first_index;
    plan->first_index.dst += others.first_index;
}

/* Where only an image's height changes, its whole rows are usually one wide pixel. If its channels
 * must be told apart they cannot be, and its width becomes a resized axis that keeps its size. Both
 * passes blend alike, so no bit of a byte changes. */
static void add_unchanged_width(views *v)
{
    ac_resampling *resampling = &v->resampling;
    const ac_axis height = axis_of(v, resampling->axes[0].axis);
    const ac_space others = other_axes(v);
    int inside = 0;
    for (int a = 0; a < others.rank; a++)
        inside += others.axes[a].src != 0 && ac_abs(others.axes[a].src) < ac_abs(height.src);
    ptrdiff_t widest = 0;
    for (int a = 0; inside >= 2 && a < v->input->shape.rank; a++) {
        const ac_axis axis = axis_of(v, a);
        if (ac_abs(axis.src) <= widest || ac_abs(axis.src) >= ac_abs(height.src))
            continue;
        widest = ac_abs(axis.src);
        resampling->count = 2;
        resampling->axes[1] =
            (ac_resized_axis){.axis = a, .from = axis.extent, .to = axis.extent, .step = 1};
    }
}

/* Where the output is a mirrored slice of the result, it is written from its other end. */
static void make_steps_ascend(views *v, ac_resize_plan_body *plan)
{
    ac_resampling *resampling = &v->resampling;
    ac_tensor_info *output = &v->output;
    for (ac_resized_axis *a = resampling->axes; a != resampling->axes + resampling->count; a++) {
        if (a->step > 0)
            continue;
        const ptrdiff_t last = output->shape.extents[a->axis] - 1;
        a->first += last * a->step;
        a->step = -a->step;
        plan->head.offset.dst += last * output->strides[a->axis];
        output->strides[a->axis] = -output->strides[a->axis];
        plan->first_index.dst += last * v->indices[AC_DST][a->axis];
        v->indices[AC_DST][a->axis] = -v->indices[AC_DST][a->axis];
    }
}

/* A tile has one axis of channels, so pixels that hold several are taken in many narrow slices. */
static bool slices_pixels(const ac_resize_plan_body *plan)
{
    const ac_tiled_axis *channels = &plan->axes[ac_channels_place(plan)];
    for (const ac_tiled_axis *axis = plan->axes + 1; axis < channels; axis++)
        if ((axis->src != 0 && ac_abs(axis->src) < ac_abs(plan->column_stride)) ||
            ac_abs(axis->dst) < ac_abs(plan->axes[0].dst))
            return true;
    return plan->is_packed && channels->step == 1;
}

static void judge_sides(ac_pair elements, ac_resize_plan_body *plan)
{
    enum { FEW_ELEMENTS = 512 };   /* That would not repay a pass. */
    const float most_waste = 0.9F; /* For each element. Resizing and converting it take about 5. */
    const float rows =
        (float)plan->axes[ac_rows_place(plan)].extent / (float)(plan->row_sampler.last + 1);
    const float growth = (float)elements.dst / (float)elements.src;
    /* Rows that are not sampled are not loaded, and apart they would cost about 1 an element. */
    const float loaded = rows < 0.5F ? 2 * rows : 1;
    const float load_waste = loaded * (1 + ac_map_waste(&plan->load, false, elements.src)) - 1;
    const bool is_sliced = elements.dst > FEW_ELEMENTS && slices_pixels(plan);
    plan->head.is_awkward[AC_SRC] = is_sliced || load_waste > most_waste * (0.7F + growth);
    /* A camera's frame that is not turned stays one pass at any size, and so needs no workspace. */
    const bool is_turned = ac_abs(plan->axes[ac_rows_place(plan)].dst) < ac_abs(plan->axes[0].dst);
    const bool is_frame =
        plan->axes[ac_channels_place(plan)].extent <= AC_MAX_LISTED_CHANNELS && !is_turned;
    plan->head.is_awkward[AC_DST] =
        is_sliced || (!is_frame && ac_map_waste(&plan->store, true, elements.dst) > most_waste);
}

ac_status ac_plan_resize_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                                const ac_resampling *resampling, const ac_fused_ops *ops,
                                const ac_plan_options *options, ac_plan *whole_plan,
                                ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    const ac_resize_ops lists = {ops && ops->before->count > 0 ? ops->before : NULL,
                                 ops && ops->after->count > 0 ? ops->after : NULL};
    const ac_type type = lists.before ? lists.before->to : input->type;
    ac_resize_plan_body *plan = (ac_resize_plan_body *)whole_plan;
    plan->head = (ac_plan_head){.run = ac_run_resize,
                                .describe = describe,
                                .reads = ac_footprint_of(input),
                                .writes = ac_footprint_of(output),
                                .size = sizeof *plan};
    plan->blend = resampling->linear ? blend_of(type) : AC_BLEND_NONE;
    AC_FOR_EACH_BACKEND (backend, ac_resize_backends, features) {
        plan->backend = backend;
        break;
    }
    plan->scratch_bytes = ops ? ops->scratch_bytes : AC_SCRATCH_BYTES;
    plan->width = ac_width_of(type);
    views v = {input, *output, .resampling = *resampling};
    for (int a = 0; ops && ops->after->indexing && a < input->shape.rank; a++)
        v.indices[AC_SRC][a] = v.indices[AC_DST][a] = ops->after->indexing->strides[a];
    plan->first_index = (ac_pair){0, 0};
    make_steps_ascend(&v, plan);
    if (resampling->count == 1 && (!resampling->linear || plan->width == 1))
        add_unchanged_width(&v);
    list_axes(&v, plan);
    ac_choose_resize(lists.before != NULL, plan);
    ac_plan_resize_tiles(lists, features, plan);
    judge_sides((ac_pair){ac_shape_elements(&input->shape), ac_shape_elements(&output->shape)},
                plan);
    return AC_OK;
}
