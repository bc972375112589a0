/* The YUV engine: a painter that follows the output's order. A plane whose strides do not suit the
 * kernel is loaded first, so a turn moves 1.5 bytes for each pixel of NV12, and not 3. */
#include "core/error.h"
#include "cpu/kernels/canvas.h"
#include "cpu/yuv_kernels.h"

enum { Y, U, V, PLANES };
enum { COLUMNS, ROWS };

/* How the planes follow one axis of the canvas. Its index i has the sample (i + parity) >> shift of
 * U and of V. */
typedef struct sampled_axis {
    ptrdiff_t strides[PLANES];
    uint8_t shift, parity;
} sampled_axis;

typedef struct planned_plane {
    int input;
    ptrdiff_t offset; /* Of its first sample. */
    ac_link load;     /* To a move, if it goes through a slot. */
    int16_t slot;
    ptrdiff_t loaded[2]; /* The columns and the rows of that slot. */
} planned_plane;

typedef struct AC_MAY_ALIAS yuv_plan {
    ac_canvas canvas;
    ac_backend backend;
    ac_yuv_rows rows;
    sampled_axis axes[AC_MAX_RANK];
    planned_plane planes[PLANES];
} yuv_plan;

static ac_yuv_kernel *const backends[AC_BACKENDS] = {
    [AC_BACKEND_PORTABLE] = ac_yuv_portable,
#if AC_HAVE_NEON
    [AC_BACKEND_NEON] = ac_yuv_neon,
#endif
};

/* The index of a plane's sample. */
static ptrdiff_t sample_at(const sampled_axis *axis, int plane, ptrdiff_t index)
{
    return plane == Y ? index : (index + axis->parity) >> axis->shift;
}

/* The canvas's axis for COLUMNS or for ROWS. */
static int canvas_axis(const yuv_plan *plan, int which)
{
    return which == COLUMNS ? 0 : ac_rows_axis(plan->canvas.rank);
}

/* Gives a plane's first sample for a tile, after loading it if need be, and the pitch there. */
static const uint8_t *find_plane(const yuv_plan *plan, const ac_patch *patch, int p,
                                 ptrdiff_t *pitch)
{
    const planned_plane *plane = &plan->planes[p];
    const uint8_t *at = (p == Y ? patch->src : (const uint8_t *)patch->inputs[plane->input]);
    at += plane->offset;
    for (int a = 0; a < plan->canvas.rank; a++)
        at += sample_at(&plan->axes[a], p, patch->tile.spans[a].start) * plan->axes[a].strides[p];
    *pitch = plan->axes[canvas_axis(plan, ROWS)].strides[p];
    if (!ac_is_linked(&plane->load))
        return at;
    /* A slot may have one more sample than a tile needs. At the plane's end, the load starts
     * that much earlier, so as to stay within the plane. */
    uint8_t *const slot = patch->scratch + plane->slot;
    ptrdiff_t spare[2];
    for (int which = COLUMNS; which <= ROWS; which++) {
        const int a = canvas_axis(plan, which);
        const sampled_axis *axis = &plan->axes[a];
        const ptrdiff_t left = sample_at(axis, p, plan->canvas.axes[a].extent - 1) + 1 -
                               sample_at(axis, p, patch->tile.spans[a].start);
        spare[which] = ac_max(plane->loaded[which] - left, 0);
        at -= spare[which] * axis->strides[p];
    }
    ac_run_move(ac_follow(&plane->load), at, slot);
    *pitch = plane->loaded[COLUMNS];
    return slot + spare[ROWS] * *pitch + spare[COLUMNS];
}

/* Converts one or two rows of a tile, whose first `lone` columns, 0 or 1, lack the other of their
 * pair. So may the last. The portable kernel takes those. */
static void convert_rows(const yuv_plan *plan, const ac_yuv_rows *rows, ptrdiff_t lone,
                         const uint8_t *y, const uint8_t *u, const uint8_t *v, uint8_t *dst)
{
    const ptrdiff_t columns = plan->canvas.axes[0].step;
    const ptrdiff_t pixel = plan->canvas.is_packed ? AC_YUV_CHANNELS : 1;
    const ptrdiff_t end = columns - ((columns - lone) & rows->shift);
    if (lone > 0)
        ac_yuv_portable(rows, 1, y, u, v, dst);
    ptrdiff_t at = lone * rows->chroma_step;
    backends[plan->backend](rows, end - lone, y + lone, u + at, v + at, dst + lone * pixel);
    at = (end + lone) / 2 * rows->chroma_step;
    if (end < columns)
        ac_yuv_portable(rows, 1, y + end, u + at, v + at, dst + end * pixel);
}

static void paint(const ac_canvas *canvas, const ac_patch *patch)
{
    const yuv_plan *plan = (const yuv_plan *)canvas;
    const uint8_t *at[PLANES];
    ptrdiff_t pitch[PLANES];
    for (int p = Y; p < PLANES; p++)
        at[p] = find_plane(plan, patch, p, &pitch[p]);
    ac_yuv_rows rows = plan->rows;
    rows.luma_pitch = pitch[Y];
    const ptrdiff_t lone = (patch->tile.spans[0].start + plan->axes[0].parity) & rows.shift;
    const sampled_axis *down = &plan->axes[canvas_axis(plan, ROWS)];
    const ac_tile_span span = patch->tile.spans[canvas_axis(plan, ROWS)];
    for (ptrdiff_t row = 0, sample = 0; row < span.extent; row += rows.count, sample++) {
        const bool starts_pair = down->shift && (span.start + row + down->parity) % 2 == 0;
        rows.count = starts_pair && row + 1 < span.extent ? 2 : 1;
        convert_rows(plan, &rows, lone, at[Y] + row * pitch[Y], at[U] + sample * pitch[U],
                     at[V] + sample * pitch[V], patch->dst + row * canvas->pitch);
    }
}

static AC_COLD void describe(const ac_plan_head *head, ac_text *text)
{
    const yuv_plan *plan = (const yuv_plan *)head;
    ac_text_append(text, "yuv");
    ac_describe_canvas(&plan->canvas, text);
    for (int p = Y; p < PLANES; p++)
        ac_describe_move("load", &plan->planes[p].load, text);
    ac_text_append(text, ", kernel yuv (%s)", ac_backend_name(plan->backend));
    ac_describe_map("store", &plan->canvas.store, text);
}

/* Each standard gives the shares of red and of blue in luma. U and V are the distances of blue and
 * of red from luma, each scaled to the range. */
static ac_yuv_rows constants_of(const ac_yuv_desc *desc, bool is_bgr)
{
    static const double shares[][2] = {[AC_YUV_BT601] = {0.299, 0.114},
                                       [AC_YUV_BT709] = {0.2126, 0.0722},
                                       [AC_YUV_BT2020] = {0.2627, 0.0593}};
    const double red = shares[desc->matrix][is_bgr];
    const double blue = shares[desc->matrix][!is_bgr];
    const double unit = 2 * 8192 * (desc->full_range ? 1 : 255.0 / 224);
    const double to_green = -unit / (1 - red - blue);
    /* 128 x 255 / 219 is 149.04. The offset makes 149 exact at mid grey, and not at black. */
    return (ac_yuv_rows){.red = (int16_t)(unit * (1 - red) + 0.5),
                         .green_u = (int16_t)(to_green * blue * (1 - blue) - 0.5),
                         .green_v = (int16_t)(to_green * red * (1 - red) - 0.5),
                         .blue = (int16_t)(unit * (1 - blue) + 0.5),
                         .luma_scale = desc->full_range ? 128 : 149,
                         .luma_offset = desc->full_range ? 0 : 16 * 149 - 4};
}

/* The axis of pixels that is the densest in the output, other than `taken`; or -1. */
static int densest_axis(const ac_tensor_info *output, int taken)
{
    int densest = -1;
    for (int a = 0; a < output->shape.rank - 1; a++)
        if (a != taken && output->shape.extents[a] > 1 &&
            (densest < 0 || ac_abs(output->strides[a]) < ac_abs(output->strides[densest])))
            densest = a;
    return densest;
}

/* What a YUV pass is planned from. */
typedef struct yuv_views {
    const ac_tensor_info *planes[PLANES], *output;
    const ac_selection *selection;
    const ac_indexing *indexing; /* It may be NULL. */
} yuv_views;

static bool is_halved(const yuv_views *v, int a)
{
    return v->planes[U]->shape.extents[a] != v->planes[Y]->shape.extents[a];
}

/* Adds the output's axis `a` to the canvas, or for -1 an axis of extent 1. */
static void add_axis(const yuv_views *v, int a, yuv_plan *plan)
{
    sampled_axis *axis = &plan->axes[plan->canvas.rank];
    if (a < 0) {
        ac_add_canvas_axis(&plan->canvas, ac_axis_of(1, 0, 0));
        return;
    }
    const ptrdiff_t step = v->selection->step[a];
    /* Backwards, a pair starts at an odd index. */
    axis->shift = is_halved(v, a) && step % 2 != 0;
    axis->parity = axis->shift && (v->selection->first[a] % 2 != 0) == (step > 0);
    for (int p = Y; p < PLANES; p++)
        axis->strides[p] = v->planes[p]->strides[a] *
                           (p != Y && is_halved(v, a) && !axis->shift ? step / 2 : step);
    ac_add_canvas_axis(&plan->canvas,
                       (ac_axis){v->output->shape.extents[a], 0, v->output->strides[a],
                                 v->indexing ? v->indexing->strides[a] : 0});
}

static void list_axes(const yuv_views *v, bool is_bgr, yuv_plan *plan)
{
    ac_canvas *canvas = &plan->canvas;
    const int channel = v->output->shape.rank - 1;
    const int columns = densest_axis(v->output, -1);
    const int rows = densest_axis(v->output, columns);
    add_axis(v, columns, plan);
    for (int a = 0; a < channel; a++) {
        if (a != columns && a != rows && v->output->shape.extents[a] > 1)
            add_axis(v, a, plan);
        for (int p = Y; p < PLANES; p++)
            plan->planes[p].offset +=
                (v->selection->first[a] >> (p != Y && is_halved(v, a))) * v->planes[p]->strides[a];
    }
    ac_axis channels = {AC_YUV_CHANNELS, 0, v->output->strides[channel],
                        v->indexing ? v->indexing->strides[channel] : 0};
    if (is_bgr != (v->selection->step[channel] < 0)) {
        canvas->head.offset.dst = (AC_YUV_CHANNELS - 1) * channels.dst;
        canvas->first_index = (AC_YUV_CHANNELS - 1) * channels.index;
        channels = (ac_axis){AC_YUV_CHANNELS, 0, -channels.dst, -channels.index};
    }
    ac_add_canvas_axis(canvas, channels);
    add_axis(v, rows, plan);
    canvas->is_packed = channels.dst < ac_abs(canvas->axes[0].dst);
}

static bool needs_load(const yuv_plan *plan, int p)
{
    const ptrdiff_t *strides = plan->axes[0].strides;
    return p == Y ? strides[Y] != 1 : strides[U] != strides[V] || strides[U] < 1 || strides[U] > 2;
}

/* Whether some tile may start between two COLUMNS, or two ROWS, that share their chroma. */
static bool may_split_pair(const yuv_plan *plan, int which)
{
    const int a = canvas_axis(plan, which);
    const ac_tiled_axis *tiled = &plan->canvas.axes[a];
    return plan->axes[a].shift && (plan->axes[a].parity || (tiled->step | tiled->extent) % 2 != 0);
}

static void take_slots(const ac_canvas_draft *draft, ac_scratch *scratch)
{
    yuv_plan *plan = (yuv_plan *)draft->canvas;
    for (int p = Y; p < PLANES; p++) {
        planned_plane *plane = &plan->planes[p];
        for (int which = COLUMNS; which <= ROWS; which++) {
            const ac_tiled_axis *tiled = &plan->canvas.axes[canvas_axis(plan, which)];
            const sampled_axis *axis = &plan->axes[canvas_axis(plan, which)];
            plane->loaded[which] = p == Y || !axis->shift
                                       ? tiled->step
                                       : ac_min((tiled->step + may_split_pair(plan, which) + 1) / 2,
                                                sample_at(axis, p, tiled->extent - 1) + 1);
        }
        if (needs_load(plan, p))
            plane->slot = ac_scratch_take(scratch, plane->loaded[COLUMNS] * plane->loaded[ROWS]);
    }
}

static void add_load(yuv_plan *plan, int p, uint32_t features)
{
    planned_plane *plane = &plan->planes[p];
    ac_space tile = {.width = {1, 1}};
    for (int which = ROWS; which >= COLUMNS; which--)
        if (plane->loaded[which] > 1)
            tile.axes[tile.rank++] =
                ac_axis_of(plane->loaded[which], plan->axes[canvas_axis(plan, which)].strides[p],
                           which == ROWS ? plane->loaded[COLUMNS] : 1);
    ac_add_move(&plan->canvas.head, &plane->load, &tile, features);
}

/* V usually has U's strides, and then shares its move. A plan has room for only three moves of the
 * largest kind, but two portable ones are smaller than that. They must not come last, as planning a
 * move takes room for the largest. */
static void add_chroma_loads(yuv_plan *plan, uint32_t features)
{
    _Static_assert(sizeof *plan + 3 * sizeof(ac_move) + offsetof(ac_planned_map, dst.strides) +
                           2 * sizeof(ac_further_input) <=
                       sizeof(ac_plan),
                   "the moves fit a plan, with the records of U and V");
    planned_plane *const planes = plan->planes;
    const ptrdiff_t *across = plan->axes[canvas_axis(plan, COLUMNS)].strides;
    const ptrdiff_t *down = plan->axes[canvas_axis(plan, ROWS)].strides;
    const bool are_alike = across[U] == across[V] && down[U] == down[V];
    add_load(plan, U, are_alike ? features : AC_CPU_PORTABLE);
    if (are_alike)
        planes[V].load.distance = (int16_t)(planes[U].load.distance - (int)sizeof *planes);
    else
        add_load(plan, V, AC_CPU_PORTABLE);
}

ac_status ac_plan_yuv_engine(const ac_tensor_info *planes, const ac_tensor_info *output,
                             const ac_yuv_desc *desc, const ac_selection *selection,
                             const ac_fused_ops *ops, const ac_plan_options *options,
                             ac_plan *whole_plan, ac_error *error)
{
    enum { COST = 2, TRANSPOSED_ROWS = 16 };
    yuv_plan *plan = (yuv_plan *)whole_plan;
    ac_canvas *canvas = &plan->canvas;
    ac_canvas_draft draft = {canvas, .take_slots = take_slots, .channels = AC_YUV_CHANNELS};
    AC_TRY(ac_begin_canvas(planes, output, ops, options, sizeof *plan, &draft, error));
    canvas->head.describe = describe;
    canvas->paint = paint;
    canvas->cost = COST;

    /* The channels are painted in the order of their addresses. */
    const int channel = output->shape.rank - 1;
    const bool is_bgr = (output->strides[channel] < 0) != (selection->step[channel] < 0);
    yuv_views v = {.output = output, selection, draft.after ? draft.after->indexing : NULL};
    for (int p = Y; p < PLANES; p++) {
        plan->planes[p].input = p != Y && is_bgr ? U + V - p : p;
        v.planes[p] = &planes[plan->planes[p].input];
    }
    list_axes(&v, is_bgr, plan);
    const bool is_turned =
        ac_abs(plan->axes[canvas_axis(plan, ROWS)].strides[Y]) < ac_abs(plan->axes[0].strides[Y]);
    draft.rows = is_turned ? TRANSPOSED_ROWS : 2;
    ac_choose_canvas_tiles(&draft);
    if (needs_load(plan, U))
        add_chroma_loads(plan, draft.features);
    if (needs_load(plan, Y))
        add_load(plan, Y, draft.features);

    plan->rows = constants_of(desc, is_bgr);
    plan->rows.shift = plan->axes[0].shift;
    plan->rows.chroma_step = (uint8_t)(needs_load(plan, U) ? 1 : plan->axes[0].strides[U]);
    plan->rows.dst_pitch = canvas->pitch;
    plan->rows.channel_pitch = canvas->is_packed ? 0 : canvas->channel_pitch;
    if (canvas->axes[0].step >= AC_YUV_LANES + may_split_pair(plan, COLUMNS))
        plan->backend = ac_neon_or_portable(draft.features);
    return AC_OK;
}
