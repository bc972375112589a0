/* The warp engine: which axes of its views are an image's, and whether a kernel can take it. */
#include "cpu/kernels/warp/plan.h"

#include "core/error.h"

_Static_assert(sizeof(ac_warp_plan_body) + offsetof(ac_planned_map, dst.strides) + sizeof(ac_move) +
                       sizeof(ac_further_input) <=
                   sizeof(ac_plan),
               "a store fits a plan, with the record of the matrices");

static AC_COLD void describe(const ac_plan_head *head, ac_text *text)
{
    const ac_warp_plan_body *plan = (const ac_warp_plan_body *)head;
    ac_text_append(text, "warp %s [%td,%td]", plan->fraction_mask ? "linear" : "nearest",
                   plan->input[AC_Y].extent, plan->input[AC_X].extent);
    ac_describe_canvas(&plan->canvas, text);
    ac_text_append(text, ", kernel warp (%s)",
                   ac_backend_name(plan->kernel ? AC_BACKEND_NEON : AC_BACKEND_PORTABLE));
    ac_describe_map("store", &plan->canvas.store, text);
}

/* What a warp is planned from. The output's axes are the input's, after one for any `batch`. */
typedef struct warp_views {
    const ac_tensor_info *input, *output;
    int batch; /* 0 or 1. */
    const ac_warping *warping;
    const ac_selection *selection;
    const ac_indexing *indexing; /* It may be NULL. */
} warp_views;

/* An axis of the output, along which the input moves by `src`. */
static ac_axis axis_of(const warp_views *v, int a, ptrdiff_t src)
{
    const ptrdiff_t extent = v->output->shape.extents[a];
    if (extent == 1)
        return ac_axis_of(1, 0, 0);
    return (ac_axis){extent, src * v->selection->step[a], v->output->strides[a],
                     v->indexing ? v->indexing->strides[a] : 0};
}

/* Simplifies the input's axes that are not warped. */
static ac_space other_axes(const warp_views *v)
{
    ac_space space = {0};
    for (int a = 0; a < v->input->shape.rank; a++) {
        if (a == v->warping->axes[AC_X] || a == v->warping->axes[AC_Y])
            continue;
        space.offset.src += v->selection->first[a + v->batch] * v->input->strides[a];
        if (v->output->shape.extents[a + v->batch] > 1)
            space.axes[space.rank++] = axis_of(v, a + v->batch, v->input->strides[a]);
    }
    ac_space_simplify(&space, AC_FOLLOW_INPUT);
    return space;
}

/* In the output. An axis of extent 1 has a stride of 0, and is the least dense. */
static bool is_denser(ac_axis a, ac_axis b)
{
    return a.dst != 0 && (b.dst == 0 || ac_magnitude(a.dst) < ac_magnitude(b.dst));
}

static void list_axes(const warp_views *v, ac_warp_plan_body *plan)
{
    ac_canvas *canvas = &plan->canvas;
    ac_axis warped[AC_COORDINATES];
    for (int k = 0; k < AC_COORDINATES; k++) {
        const int a = v->warping->axes[k];
        const ptrdiff_t extent = v->input->shape.extents[a];
        plan->input[k] =
            (ac_warped_axis){extent, extent > 1 ? v->input->strides[a] : 0, 0, extent - 2};
        plan->output[k] = (ac_warp_target){v->warping->sizes[k], v->selection->first[a + v->batch],
                                           v->selection->step[a + v->batch], 0};
        warped[k] = axis_of(v, a + v->batch, 0);
    }
    /* The canvas's columns are the coordinate that is denser in the output. */
    const int across = is_denser(warped[AC_Y], warped[AC_X]) ? AC_Y : AC_X;
    ac_space others = other_axes(v);
    const ac_axis channels = ac_space_pop(&others);
    ac_add_canvas_axis(canvas, warped[across]);
    if (v->batch) {
        plan->matrix_axis = canvas->rank;
        ac_add_canvas_axis(canvas, axis_of(v, 0, 0));
    }
    for (int a = 0; a < others.rank; a++)
        ac_add_canvas_axis(canvas, others.axes[a]);
    ac_add_canvas_axis(canvas, channels);
    plan->output[!across].axis = canvas->rank;
    ac_add_canvas_axis(canvas, warped[!across]);
    canvas->head.offset = others.offset;
    canvas->first_index = others.first_index;
}

#if AC_HAVE_NEON
static void choose_kernel(ac_warp_plan_body *plan)
{
    const ac_tiled_axis *channels = ac_canvas_channels(&plan->canvas);
    const ptrdiff_t sizes[] = {ac_abs(plan->input[AC_X].stride), ac_abs(plan->input[AC_Y].stride)};
    if (ac_max(sizes[AC_X], sizes[AC_Y]) > INT32_MAX)
        return;
    plan->kernel_channels = channels->step;
    if (plan->canvas.width > 1) {
        plan->kernel = ac_warp_floats_neon;
        return;
    }
    plan->near = sizes[AC_Y] < sizes[AC_X];
    const ptrdiff_t stride = sizes[plan->near];
    if (stride == 0 || 2 * stride > AC_WARP_WINDOW)
        return;
    plan->kernel = ac_warp_bytes_neon;
    if (channels->src != 1 || channels->step > stride)
        plan->kernel_channels = 1;
    /* A window has more bytes than its taps, and must not leave the row. */
    const ptrdiff_t margin = (AC_WARP_WINDOW - plan->kernel_channels - 1) / stride;
    ac_warped_axis *axis = &plan->input[plan->near];
    if (axis->stride > 0)
        axis->highest -= margin;
    else
        axis->lowest += margin + 1;
}
#endif

static void take_matrices(const ac_tensor_info *matrices, const warp_views *v,
                          ac_warp_plan_body *plan)
{
    plan->takes_matrices = true;
    if (v->batch) {
        plan->first_matrix = v->selection->first[0] * matrices->strides[0];
        plan->matrix_strides[0] = axis_of(v, 0, matrices->strides[0]).src;
    }
    plan->matrix_strides[1] = matrices->strides[v->batch];
    plan->matrix_strides[2] = matrices->strides[v->batch + 1];
}

ac_status ac_plan_warp_engine(const ac_tensor_info *inputs, const ac_tensor_info *output,
                              const ac_warping *warping, const ac_selection *selection,
                              const ac_fused_ops *ops, const ac_plan_options *options,
                              ac_plan *whole_plan, ac_error *error)
{
    enum { COST = 16, MOST_CHANNELS = 16 };
    ac_warp_plan_body *plan = (ac_warp_plan_body *)whole_plan;
    ac_canvas *canvas = &plan->canvas;
    ac_canvas_draft draft = {canvas, .channels = MOST_CHANNELS, .rows = 1};
    AC_TRY(ac_begin_canvas(inputs, output, ops, options, sizeof *plan, &draft, error));
    canvas->head.describe = describe;
    canvas->paint = ac_paint_warp;
    canvas->cost = COST;

    const ac_warp_desc *desc = warping->desc;
    const bool is_nearest = desc->interpolation == AC_INTERPOLATION_NEAREST;
    plan->type = inputs->type;
    plan->repeats_edge = desc->repeats_edge;
    plan->value = warping->value;
    plan->matrix = desc->matrix;
    plan->fraction_mask = is_nearest ? 0 : canvas->width == 1 ? 0xff000000 : 0xffffff00;
    plan->rounding = ((int64_t)~plan->fraction_mask + 1) / 2;

    const warp_views v = {inputs,  output,    output->shape.rank - inputs->shape.rank,
                          warping, selection, draft.after ? draft.after->indexing : NULL};
    list_axes(&v, plan);
    if (desc->takes_matrices)
        take_matrices(&inputs[1], &v, plan);
    ac_choose_canvas_tiles(&draft);
#if AC_HAVE_NEON
    if (draft.features & AC_CPU_NEON)
        choose_kernel(plan);
#endif
    return AC_OK;
}
