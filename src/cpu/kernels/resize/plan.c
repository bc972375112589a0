/* The engine of nearest and linear resizes, which have at most two taps on each axis. */
#include "cpu/kernels/resize/plan.h"

#include "core/arithmetic.h"
#include "core/error.h"
#include "core/type_traits.h"
#include "cpu/kernels/resize/axes.h"

static AC_COLD void describe(const ac_plan_head *head, ac_text *text)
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

/* The instructions of a kernel that takes runs of a line four vectors at a time, and then one. */
static AC_NOINLINE ptrdiff_t runs_cost(const ac_runs *runs, ac_blend blend)
{
    const ptrdiff_t vectors =
        ac_divide_up(runs->lanes * ac_line_lane_bytes(blend), AC_VECTOR_BYTES);
    return runs->count * (22 + (vectors / 4 * 2 + vectors % 4) * (blend == AC_BLEND_NONE ? 4 : 10));
}

/* The instructions to resample one row of a strip. */
static ptrdiff_t horizontal_cost(const ac_resize_plan_body *plan)
{
    if (!plan->lookup)
        return 65 + runs_cost(&plan->horizontal, plan->blend);
    const ptrdiff_t step = plan->horizontal_kind == AC_FUSED_LOOKUP ? 24
                           : plan->blend == AC_BLEND_NONE           ? 7
                                                                    : 12;
    return 55 +
           plan->horizontal.count * (plan->entries * step + (ac_has_short_rows(plan) ? 65 : 7));
}

/* A camera's frame that is not turned stays one pass at any size, and so needs no workspace. */
static bool is_frame(const ac_resize_plan_body *plan)
{
    enum { MOST_CHANNELS = 4, LEAST_COLUMNS = 16 };
    const int channels = ac_channels_axis(plan->rank);
    const bool is_turned =
        ac_abs(plan->axes[ac_rows_axis(plan->rank)].dst) < ac_abs(plan->axes[0].dst);
    return plan->width == 1 && !ac_is_linked(&plan->load) && !is_turned &&
           plan->axes[channels].extent <= MOST_CHANNELS && (plan->is_packed || channels == 1) &&
           ac_abs(plan->column_stride) <= MOST_CHANNELS &&
           plan->column_sampler.last + 1 >= LEAST_COLUMNS;
}

/* The figures here are fitted to the instructions of GCC's NEON code. */
AC_COLD ac_core_cost ac_resize_cost(const ac_plan_head *head)
{
    enum { STRIP_COST = 180, ROW_COST = 90, STORE_COST = 160 };
    const ac_resize_plan_body *plan = (const ac_resize_plan_body *)head;
    if (head->run != ac_run_resize)
        return (ac_core_cost){0};
    const ac_tiled_axis *columns = &plan->axes[0];
    const ac_tiled_axis *rows = &plan->axes[ac_rows_axis(plan->rank)];
    const ptrdiff_t channels = plan->axes[ac_channels_axis(plan->rank)].step;
    float strips = 1;
    for (const ac_tiled_axis *axis = columns; axis != rows; axis++)
        strips *= (float)ac_divide_up(axis->extent, axis->step);

    /* The rows that all strips make, and those that they sample. */
    const float made = strips * (float)rows->extent;
    const float tapped = plan->blend == AC_BLEND_NONE ? made : 2 * made;
    const float all = strips * (float)(plan->row_sampler.last + 1);
    const float sampled = tapped < all ? tapped : all;

    const ptrdiff_t vertical =
        runs_cost(&plan->vertical, ac_has_one_line(plan) ? AC_BLEND_NONE : plan->blend);
    const ptrdiff_t table = /* For each column. */
        plan->lookup ? 28 + 192 / plan->step_pixels + 36 * (plan->is_packed ? channels : 1) : 28;
    const float core = strips * (float)STRIP_COST + made * (float)(ROW_COST + vertical) +
                       (ac_is_fused(plan) ? made : sampled) * (float)horizontal_cost(plan) +
                       (float)columns->extent * (float)table;
    const float load = (float)(plan->loaded_columns * channels) * ac_map_cost(&plan->load, 0);
    const float store = (float)(columns->step * channels) * ac_map_cost(&plan->store, plan->width) +
                        (ac_is_linked(&plan->store) ? (float)STORE_COST / (float)rows->step : 0);
    return (ac_core_cost){core, {sampled * load, made * store}, is_frame(plan)};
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
    return AC_OK;
}
