/* A canvas: the output of a core that makes images, as a filter, YUV and a warp do. It is cut into
 * *strips* of columns, and each strip goes from top to bottom:
 *
 *     for each strip, for each image, for each tile:  paint -> [ops, store]
 *
 * An engine lists the axes and gives a *painter*, which makes one tile in one simple layout. The
 * canvas chooses the tiles, shares them among threads, and takes them to any other layout. */
#ifndef AC_CPU_KERNELS_CANVAS_H
#define AC_CPU_KERNELS_CANVAS_H

#include "cpu/kernels/engines.h"
#include "cpu/kernels/image_axes.h"
#include "cpu/kernels/map/map.h"

typedef struct ac_canvas ac_canvas;

/* One tile, for a painter. Its extents are the steps of the canvas's axes. */
typedef struct ac_patch {
    ac_tile_place tile;
    const uint8_t *src; /* The first input, moved by `tile.src`. */
    const void *const *inputs;
    uint8_t *dst; /* In the output or in the scratch, with the canvas's two pitches. */
    uint8_t *scratch;
    /* On its thread. Otherwise the engine's slots are as the tile before left them. */
    bool is_first;
} ac_patch;

typedef void ac_painter(const ac_canvas *canvas, const ac_patch *patch);

/* The start of such an engine's plan. */
struct AC_MAY_ALIAS ac_canvas {
    ac_plan_head head;
    ac_painter *paint;
    /* The columns, the batch, the channels and the rows, with the output's extents. */
    int rank;
    ac_tiled_axis axes[AC_MAX_RANK];
    ptrdiff_t first_index;
    ptrdiff_t width; /* Of the elements that are painted. */
    ptrdiff_t cost;  /* One element takes about as long as a copy of so many bytes. */
    /* Whether the painter writes whole pixels, or else a row for each channel. */
    bool is_packed;
    ptrdiff_t pitch, channel_pitch; /* In bytes, from row to row and from channel to channel. */
    ptrdiff_t scratch_bytes;
    ac_link store; /* To a map. With none, the painter writes the output. */
    int16_t tile_slot;
};

/* What a painter may write beyond a row of a tile in the scratch, if it goes from the top down. */
enum { AC_CANVAS_SLACK_BYTES = 128 };

static inline const ac_tiled_axis *ac_canvas_channels(const ac_canvas *canvas)
{
    return &canvas->axes[ac_channels_axis(canvas->rank)];
}

static inline const ac_tiled_axis *ac_canvas_rows(const ac_canvas *canvas)
{
    return &canvas->axes[ac_rows_axis(canvas->rank)];
}

/* A canvas whose tiles are being chosen. */
typedef struct ac_canvas_draft {
    ac_canvas *canvas;
    const ac_op_list *after; /* NULL if there are no ops. */
    uint32_t features;
    /* NULL, or gives the painter its scratch for the steps that the axes now have. */
    void (*take_slots)(const struct ac_canvas_draft *draft, ac_scratch *scratch);
    const ac_op_list *before; /* For `take_slots`. */
    /* What a tile should have of the channels, and of the rows, before it grows wide. */
    ptrdiff_t channels, rows;
    ptrdiff_t least_run; /* A row of fewer elements is painted in the scratch. */
    bool stores;         /* ac_choose_canvas_tiles() sets this. */
} ac_canvas_draft;

/* Starts a plan of `size` bytes, with no axes yet. Its footprints are all of both tensors. */
ac_status ac_begin_canvas(const ac_tensor_info *input, const ac_tensor_info *output,
                          const ac_fused_ops *ops, const ac_plan_options *options, size_t size,
                          ac_canvas_draft *draft, ac_error *error);

static inline void ac_add_canvas_axis(ac_canvas *canvas, ac_axis axis)
{
    canvas->axes[canvas->rank++] = ac_tiled(axis);
}

/* Grows the axes' steps as far as the scratch allows, takes the slots, and plans the store. */
void ac_choose_canvas_tiles(ac_canvas_draft *draft);

/* Appends the output's extents and those of a tile. */
void ac_describe_canvas(const ac_canvas *canvas, ac_text *text);

#endif
