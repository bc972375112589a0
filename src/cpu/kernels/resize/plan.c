/* The engine of nearest and linear resizes, which have at most two taps on each axis. */
#include "cpu/kernels/resize/plan.h"

#include "core/arithmetic.h"
#include "core/error.h"
#include "core/type_traits.h"
#include "cpu/kernels/resize/axes.h"

static void describe(const ac_plan_head *head, ac_text *text)
{
    static const char *const kernels[] = {[AC_PIXELS] = "pixels",
                                          [AC_LOOKUP] = "lookup",
                                          [AC_FUSED_LOOKUP] = "fused_lookup",
                                          [AC_AVERAGE] = "average"};
    const ac_resize_plan_body *plan = (const ac_resize_plan_body *)head;
    const ac_tiled_axis *columns = &plan->axes[0];
    const ac_tiled_axis *channels = &plan->axes[ac_channels_axis(plan->rank)];
    const ac_tiled_axis *rows = &plan->axes[ac_rows_axis(plan->rank)];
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

static void take_axes(const ac_resampling *resampling, const ac_resize_axes *axes,
                      ac_resize_plan_body *plan)
{
    plan->rank = axes->rank;
    for (int a = 0; a < axes->rank; a++)
        plan->axes[a] = ac_tiled(axes->at[a]);
    ac_tiled_axis *const rows = &plan->axes[ac_rows_axis(plan->rank)];
    plan->column_stride = plan->axes[0].src;
    plan->row_stride = rows->src;
    plan->axes[0].src = plan->axes[0].index = rows->src = rows->index = 0;
    plan->column_sampler = ac_sampler_of(resampling, &axes->columns);
    plan->row_sampler = ac_sampler_of(resampling, &axes->rows);
    plan->head.offset = axes->offset;
    plan->first_index = axes->first_index;
    plan->column_index = axes->column_index;
    plan->row_index = axes->row_index;
}

/* A tile has one axis of channels, so pixels that hold several are taken in many narrow slices. */
static bool slices_pixels(const ac_resize_plan_body *plan)
{
    const ac_tiled_axis *channels = &plan->axes[ac_channels_axis(plan->rank)];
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
        (float)plan->axes[ac_rows_axis(plan->rank)].extent / (float)(plan->row_sampler.last + 1);
    const float growth = (float)elements.dst / (float)elements.src;
    /* Rows that are not sampled are not loaded, and apart they would cost about 1 an element. */
    const float loaded = rows < 0.5F ? 2 * rows : 1;
    const float load_waste = loaded * (1 + ac_map_waste(&plan->load, false, elements.src)) - 1;
    const bool is_sliced = elements.dst > FEW_ELEMENTS && slices_pixels(plan);
    plan->head.is_awkward[AC_SRC] = is_sliced || load_waste > most_waste * (0.7F + growth);
    /* A camera's frame that is not turned stays one pass at any size, and so needs no workspace. */
    const bool is_turned =
        ac_abs(plan->axes[ac_rows_axis(plan->rank)].dst) < ac_abs(plan->axes[0].dst);
    const bool is_frame =
        plan->axes[ac_channels_axis(plan->rank)].extent <= AC_MAX_LISTED_CHANNELS && !is_turned;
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
    if (ac_is_filter(resampling, type))
        return ac_plan_filter_engine(input, output, resampling, ops, options, whole_plan, error);
    ac_resize_plan_body *plan = (ac_resize_plan_body *)whole_plan;
    plan->head = (ac_plan_head){.run = ac_run_resize,
                                .describe = describe,
                                .reads = ac_footprint_of(input),
                                .writes = ac_footprint_of(output),
                                .size = sizeof *plan};
    plan->blend = ac_blends(resampling->interpolation) ? blend_of(type) : AC_BLEND_NONE;
    AC_FOR_EACH_BACKEND (backend, ac_resize_backends, features) {
        plan->backend = backend;
        break;
    }
    plan->scratch_bytes = ops ? ops->scratch_bytes : AC_SCRATCH_BYTES;
    plan->width = ac_width_of(type);
    ac_resize_axes axes;
    ac_list_resize_axes(input, output, resampling, ops ? ops->after->indexing : NULL,
                        plan->blend == AC_BLEND_NONE || plan->width == 1, &axes);
    take_axes(resampling, &axes, plan);
    ac_choose_resize(lists.before != NULL, plan);
    ac_plan_resize_tiles(lists, features, plan);
    judge_sides((ac_pair){ac_shape_elements(&input->shape), ac_shape_elements(&output->shape)},
                plan);
    return AC_OK;
}
