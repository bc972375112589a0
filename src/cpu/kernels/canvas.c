#include "cpu/kernels/canvas.h"

#include "core/error.h"
#include "core/type_traits.h"
#include "cpu/kernels/pieces.h"

#include <string.h>

enum {
    TRANSPOSED_ROWS = 16,   /* That a tile should have if its store transposes them. */
    MAPPED_ELEMENTS = 1024, /* That the store should take at once, if a tile has as many. */
    MOST_COLUMNS = 4096,    /* Of a tile. */
    /* A tile has enough to repay its set-up, and few enough for threads to share: at most so many
     * elements, and as long as a copy of so many bytes. */
    TILE_ELEMENTS = 16384,
    TILE_BYTES = 256 << 10,
};

typedef struct job {
    const ac_canvas *canvas;
    const void *const *inputs;
} job;

static void paint_piece(const void *context, const ac_window *piece, const uint8_t *src,
                        uint8_t *dst)
{
    const job *work = context;
    const ac_canvas *canvas = work->canvas;
    const bool stores = ac_is_linked(&canvas->store);
    ac_patch patch;
    patch.inputs = work->inputs;
    patch.scratch = AC_NEW_SCRATCH(canvas->scratch_bytes);
    patch.is_first = true;
    ac_map_worker store;
    ac_begin_map_worker(&store, &canvas->store, patch.scratch, work->inputs);
    AC_EXECUTE_WINDOW_LOOP (loop, piece, NULL, 0) {
        ac_find_tile(canvas->axes, piece, &loop.id, &patch.tile);
        patch.src = src + patch.tile.src;
        patch.dst = stores ? patch.scratch + canvas->tile_slot : dst + patch.tile.dst;
        canvas->paint(canvas, &patch);
        patch.is_first = false;
        if (stores)
            ac_run_map(&store, patch.dst, dst + patch.tile.dst,
                       canvas->first_index + patch.tile.index);
    }
}

static void run(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                const void *const *inputs, const ac_scheduler *scheduler)
{
    const ac_canvas *canvas = (const ac_canvas *)head;
    ptrdiff_t elements = 1;
    for (int a = 0; a < canvas->rank; a++)
        elements *= canvas->axes[a].extent;
    ac_window tiles;
    ac_tile_window(canvas->axes, canvas->rank, &tiles);
    ac_run_in_pieces(paint_piece, &(job){canvas, inputs}, &tiles, src, dst,
                     ac_min(elements, PTRDIFF_MAX / canvas->cost) * canvas->cost, scheduler);
}

ac_status ac_begin_canvas(const ac_tensor_info *input, const ac_tensor_info *output,
                          const ac_fused_ops *ops, const ac_plan_options *options, size_t size,
                          ac_canvas_draft *draft, ac_error *error)
{
    AC_TRY(ac_allowed_features(options, &draft->features, error));
    draft->before = ops && ops->before->count > 0 ? ops->before : NULL;
    draft->after = ops && ops->after->count > 0 ? ops->after : NULL;
    ac_canvas *canvas = draft->canvas;
    memset(canvas, 0, size);
    canvas->head = (ac_plan_head){.run = run,
                                  .reads = ac_footprint_of(input),
                                  .writes = ac_footprint_of(output),
                                  .size = ac_record_bytes(size)};
    canvas->width = ac_width_of(draft->before ? draft->before->to : input->type);
    canvas->scratch_bytes = ops ? ops->scratch_bytes : AC_SCRATCH_BYTES;
    return AC_OK;
}

static ptrdiff_t tile_elements(const ac_canvas *canvas)
{
    return canvas->axes[0].step * ac_canvas_channels(canvas)->step * ac_canvas_rows(canvas)->step;
}

/* Whether so many columns and channels lie in the output as the painter writes them. */
static bool keeps_layout(const ac_canvas_draft *draft, ptrdiff_t columns, ptrdiff_t channels)
{
    ac_canvas *canvas = draft->canvas;
    const ptrdiff_t width = draft->after ? ac_width_of(draft->after->to) : canvas->width;
    const ptrdiff_t pixel = canvas->is_packed ? channels : 1;
    return (pixel == 1 || ac_canvas_channels(canvas)->dst == width) &&
           canvas->axes[0].dst == pixel * width && columns * pixel >= draft->least_run;
}

static void take_slots(const ac_canvas_draft *draft, ac_scratch *scratch)
{
    ac_canvas *canvas = draft->canvas;
    if (draft->take_slots)
        draft->take_slots(draft, scratch);
    if (draft->stores)
        canvas->tile_slot =
            ac_scratch_take(scratch, tile_elements(canvas) * canvas->width + AC_CANVAS_SLACK_BYTES);
}

static bool fits(const void *context)
{
    const ac_canvas_draft *draft = context;
    ac_canvas *canvas = draft->canvas;
    ac_scratch trial = {.size = PTRDIFF_MAX};
    take_slots(draft, &trial);
    const bool moves = !keeps_layout(draft, canvas->axes[0].step, ac_canvas_channels(canvas)->step);
    const ptrdiff_t mapped = ac_min(tile_elements(canvas), MAPPED_ELEMENTS);
    return trial.used + ac_map_scratch(draft->after, moves, mapped) <= canvas->scratch_bytes;
}

static void grow_tile(const ac_canvas_draft *draft)
{
    ac_canvas *canvas = draft->canvas;
    ac_tiled_axis *columns = &canvas->axes[0];
    ac_tiled_axis *channels = &canvas->axes[ac_channels_axis(canvas->rank)];
    ac_tiled_axis *rows = &canvas->axes[ac_rows_axis(canvas->rank)];
    columns->step = channels->step = rows->step = 1;
    ac_grow_step(channels, draft->channels, 1, fits, draft);
    const bool is_turned = ac_abs(rows->dst) < ac_abs(columns->dst);
    ac_grow_step(rows, is_turned ? TRANSPOSED_ROWS : draft->rows, draft->rows, fits, draft);
    ac_grow_step(columns, MOST_COLUMNS, AC_OP_LANES, fits, draft);
    const ptrdiff_t elements = ac_min(TILE_ELEMENTS, TILE_BYTES / canvas->cost);
    ac_grow_step(rows, ac_max(elements / (columns->step * channels->step), rows->step),
                 is_turned ? TRANSPOSED_ROWS : draft->rows, fits, draft);
}

static void add_store(const ac_canvas_draft *draft, ac_scratch *scratch)
{
    ac_canvas *canvas = draft->canvas;
    const ac_tiled_axis *rows = ac_canvas_rows(canvas);
    const ac_tiled_axis *columns = &canvas->axes[0];
    const ac_tiled_axis *channels = ac_canvas_channels(canvas);
    const ptrdiff_t width = canvas->width;
    const ptrdiff_t pixel = canvas->is_packed ? channels->step * width : width;
    canvas->pitch = columns->step * pixel;
    canvas->channel_pitch = canvas->is_packed ? width : rows->step * canvas->pitch;

    const ac_axis axes[] = {
        {rows->step, canvas->pitch, rows->dst, rows->index},
        {columns->step, pixel, columns->dst, columns->index},
        {channels->step, canvas->channel_pitch, channels->dst, channels->index}};
    ac_space tile = ac_image_tile_space(
        axes, (ac_pair){width, draft->after ? ac_width_of(draft->after->to) : width});
    ac_add_map(&canvas->head, &canvas->store, &tile, draft->after, draft->features, scratch);
}

void ac_choose_canvas_tiles(ac_canvas_draft *draft)
{
    ac_canvas *canvas = draft->canvas;
    const ac_tiled_axis *channels = ac_canvas_channels(canvas);
    draft->stores = draft->after != NULL;
    grow_tile(draft);
    if (!draft->stores && !keeps_layout(draft, canvas->axes[0].step, channels->step)) {
        draft->stores = true;
        grow_tile(draft);
    }
    ac_scratch scratch = {.size = canvas->scratch_bytes};
    take_slots(draft, &scratch);
    canvas->pitch = ac_canvas_rows(canvas)->dst;
    canvas->channel_pitch = channels->dst;
    if (draft->stores)
        add_store(draft, &scratch);
}

AC_COLD void ac_describe_canvas(const ac_canvas *canvas, ac_text *text)
{
    const ac_tiled_axis *columns = &canvas->axes[0];
    const ac_tiled_axis *channels = ac_canvas_channels(canvas);
    const ac_tiled_axis *rows = ac_canvas_rows(canvas);
    ac_text_append(text, " to [%td,%td], %td %s x %td B, tiles of [%td,%td,%td]", rows->extent,
                   columns->extent, channels->extent, canvas->is_packed ? "packed" : "planar",
                   canvas->width, rows->step, columns->step, channels->step);
}
