/* Each pattern has a matcher, which takes the copy if the strides allow its kernel and a lookup
 * would not do better. A lookup serves any view at a steady cost, where a special kernel is faster
 * on long axes and slower on short ones. */
#include "cpu/kernels/copy/choose.h"

#include "core/arithmetic.h"
#include "cpu/kernels/copy/blocking.h"
#include "cpu/kernels/copy/costs.h"
#include "cpu/kernels/copy/lookup.h"
#include "cpu/kernels/copy/shuffle.h"

#include <float.h>
#include <string.h>

enum {
    /* From here on the call costs little, and the C library knows the machine's memory best. */
    MEMCPY_BYTES = 4096,
    /* A loop shorter than this spends more on its set-up than on its elements. */
    SHORT_SWEEP = 8,
    TINY_MATRICES_PER_BLOCK = 64,
    GRAIN_BYTES = 256, /* Four cache lines, so that two threads seldom write to the same one. */
};

const ac_copy_kernels *const ac_copy_backends[AC_BACKENDS] = {
    [AC_BACKEND_PORTABLE] = &ac_copy_portable,
#if AC_HAVE_NEON
    [AC_BACKEND_NEON] = &ac_copy_neon,
#endif
};

/* A choice while it is being made. */
typedef struct chooser {
    ac_space *space;
    ac_copy_choice *choice;
    ptrdiff_t width;
    int crossing;      /* ac_crossing_axis() of the space. */
    float lookup_cost; /* 0 until it is needed; FLT_MAX if no backend has a lookup. */
    float nested_cost; /* Likewise; FLT_MAX if there is no nested transpose. */
    ac_nested_transpose nested;
} chooser;

static bool beats_lookup(chooser *c, float cost)
{
    if (cost <= AC_LEAST_LOOKUP_COST)
        return true;
    if (c->lookup_cost == 0)
        c->lookup_cost = ac_lookup_cost(c->space);
    return cost <= c->lookup_cost;
}

/* The extent of the axis `depth` places out, as a batch. With no axis left there is only one call,
 * whose cost does not count. */
static ptrdiff_t batch_at(const ac_space *space, int depth)
{
    return depth < space->rank ? ac_space_inner(space, depth).extent : PTRDIFF_MAX;
}

/* The batch of a block whose matrices take the innermost axis and `other`, which may be the same.
 */
static ptrdiff_t batch_beside(const ac_space *space, int other)
{
    return batch_at(space, other == space->rank - 2 ? 2 : 1);
}

/* Completes a choice whose block is all of its rows and columns, and of the next axis out. */
static void set_block(chooser *c, ac_axis rows, ac_axis columns)
{
    AC_ASSUME(c->width > 0);
    const ptrdiff_t grain = ac_divide_up(GRAIN_BYTES, c->width);
    const ac_axis batch = ac_space_pop(c->space);
    ac_block_axis *block = c->choice->block;
    block[AC_BATCH] = (ac_block_axis){batch, batch.extent, 1, 1};
    block[AC_ROWS] = (ac_block_axis){rows, rows.extent, columns.extent < grain ? grain : 1, 1};
    block[AC_COLUMNS] = (ac_block_axis){columns, columns.extent, grain, 1};
}

/* Cuts the block down to what the caches hold, for a copy that crosses its rows and columns. */
static void fit_caches(ac_copy_choice *choice)
{
    ac_block_axis *rows = &choice->block[AC_ROWS];
    ac_block_axis *columns = &choice->block[AC_COLUMNS];
    const ac_blocking blocking = ac_block_crossing(&rows->axis, &columns->axis, choice->args.width,
                                                   choice->pattern == AC_COPY_TRANSPOSE);
    if (blocking.rows < rows->step || blocking.columns < columns->step)
        choice->block[AC_BATCH].step = 1;
    rows->step = blocking.rows;
    columns->step = blocking.columns;
    rows->grain = columns->grain;
    choice->args.sweep_rows = blocking.sweep_rows;
}

static bool match_memcpy(chooser *c)
{
    const ac_axis inner = ac_space_inner(c->space, 0);
    if (inner.src != c->width || inner.dst != c->width)
        return false;
    ac_space_pop(c->space);
    set_block(c, ac_space_pop(c->space), inner);
    return true;
}

static void fill_upsample(ptrdiff_t width, ptrdiff_t repeats, ac_upsample *upsample)
{
    uint8_t *const indices = (uint8_t *)upsample->indices;
    ptrdiff_t bytes = 0;
    for (ptrdiff_t first = 0; first + width <= AC_VECTOR_BYTES; first += width)
        for (ptrdiff_t repeat = 0; repeat < repeats; repeat++)
            for (ptrdiff_t byte = first; byte < first + width; byte++)
                indices[bytes++] = (uint8_t)byte;
    upsample->vectors = (int)ac_divide_up(bytes, AC_VECTOR_BYTES);
    memmove(upsample->indices[upsample->vectors - 1], indices + bytes - AC_VECTOR_BYTES,
            AC_VECTOR_BYTES);
}

static bool match_upsample(chooser *c)
{
    const ac_axis columns = ac_space_inner(c->space, 0);
    if (columns.src != 0 || columns.dst != c->width || columns.extent > AC_UPSAMPLE_MAX_VECTORS)
        return false;
    const ac_axis rows = ac_space_inner(c->space, 1);
    const ac_axis above = ac_space_inner(c->space, 2);
    const bool has_copies = above.src == 0 && above.extent <= AC_UPSAMPLE_MAX_VECTORS;
    if (c->width > AC_VECTOR_BYTES || rows.src != c->width ||
        rows.dst != columns.extent * c->width || rows.extent * c->width < AC_VECTOR_BYTES ||
        !beats_lookup(c, ac_upsample_cost(c->width, rows.extent, columns.extent,
                                          batch_at(c->space, 2 + has_copies))))
        return false;
    c->space->rank -= 2;
    const ac_axis copies = has_copies ? ac_space_pop(c->space) : ac_axis_of(1, 0, 0);
    ac_upsample *upsample = &c->choice->args.upsample;
    upsample->copies = copies.extent;
    upsample->copy_stride = copies.dst;
    fill_upsample(c->width, columns.extent, upsample);
    set_block(c, rows, columns);
    return true;
}

static bool match_repeat(chooser *c)
{
    const ac_axis columns = ac_space_inner(c->space, 0);
    const ptrdiff_t bytes = columns.extent * c->width;
    if (columns.src != 0 || columns.dst != c->width || c->width > AC_VECTOR_BYTES ||
        bytes < AC_VECTOR_BYTES)
        return false;
    const ptrdiff_t rows = ac_space_inner(c->space, 1).extent;
    if (!beats_lookup(c, ac_repeat_cost(bytes, rows, batch_at(c->space, 2))))
        return false;
    ac_space_pop(c->space);
    set_block(c, ac_space_pop(c->space), columns);
    return true;
}

/* A shuffle's rows are the whole innermost axis, or else single elements of it. */
static bool match_shuffle(chooser *c)
{
    ac_shuffle *shuffle = &c->choice->args.shuffle;
    int row_axis = c->space->rank - 2;
    ac_axis rows = ac_space_inner(c->space, 1);
    ac_axis columns = ac_space_inner(c->space, 0);
    if (!ac_plan_shuffle(&rows, &columns, c->width, shuffle)) {
        row_axis++;
        rows = columns;
        columns = ac_axis_of(1, 0, c->width);
        if (c->crossing >= 0 || !ac_plan_shuffle(&rows, &columns, c->width, shuffle))
            return false;
    }
    if (!beats_lookup(c, ac_shuffle_cost(shuffle, &rows, batch_beside(c->space, row_axis))))
        return false;
    ac_fill_shuffle(&rows, &columns, c->width, shuffle);
    c->space->rank = row_axis;
    set_block(c, rows, columns);
    return true;
}

/* Whether the input is contiguous along the crossing axis, and the output along the innermost. */
static inline bool is_transpose(const chooser *c)
{
    return c->crossing >= 0 && ac_has_tiles(c->width) &&
           ac_abs(c->space->axes[c->crossing].src) == c->width &&
           ac_space_inner(c->space, 0).dst == c->width;
}

static void set_transposed_block(chooser *c)
{
    const ac_axis columns = ac_space_pop(c->space);
    ac_axis rows = ac_space_take(c->space, c->crossing);
    if (rows.src < 0)
        ac_space_flip(c->space, &rows);
    set_block(c, rows, columns);
}

/* For both directions between `pixels` that are packed as `channels`, and `planes` of them. */
static bool match_pixels(chooser *c, ptrdiff_t pixels, ptrdiff_t channels, ptrdiff_t planes,
                         int plane_axis)
{
    const ptrdiff_t batch = batch_beside(c->space, c->crossing);
    if (channels > ac_max_channels(c->width) || planes > pixels ||
        pixels < ac_least_pixels(c->width, channels) + (planes < channels) ||
        !beats_lookup(c, ac_pixels_cost(c->width, pixels, channels, planes, batch)))
        return false;
    set_transposed_block(c);
    ac_block_axis *block = c->choice->block;
    block[AC_ROWS].grain = block[AC_COLUMNS].grain;
    block[plane_axis].grain = planes; /* A piece takes whole pixels. */
    return true;
}

static bool match_deinterleave(chooser *c)
{
    if (!is_transpose(c))
        return false;
    const ac_axis pixels = ac_space_inner(c->space, 0);
    const ptrdiff_t planes = c->space->axes[c->crossing].extent;
    return pixels.src >= planes * c->width && pixels.src % c->width == 0 &&
           match_pixels(c, pixels.extent, pixels.src / c->width, planes, AC_ROWS);
}

static bool match_interleave(chooser *c)
{
    if (!is_transpose(c))
        return false;
    const ac_axis pixels = c->space->axes[c->crossing];
    const ptrdiff_t planes = ac_space_inner(c->space, 0).extent;
    return (pixels.src < 0 ? -pixels.dst : pixels.dst) == planes * c->width &&
           match_pixels(c, pixels.extent, planes, planes, AC_COLUMNS);
}

static float nested_cost(chooser *c)
{
    if (c->nested_cost == 0) {
        const bool found =
            c->crossing >= 0 && ac_plan_nested_transpose(c->space, &c->nested, &c->choice->args);
        c->nested_cost =
            found ? ac_nested_transpose_cost(c->width, &c->nested, batch_at(&c->nested.left, 0))
                  : FLT_MAX;
    }
    return c->nested_cost;
}

static bool match_large_transpose(chooser *c)
{
    if (!is_transpose(c) || ac_space_elements(c->space) * c->width < AC_UNCACHED_BYTES / 2)
        return false;
    ac_axis rows = c->space->axes[c->crossing];
    const ac_axis columns = ac_space_inner(c->space, 0);
    rows.dst *= rows.src < 0 ? -1 : 1;
    if (!ac_plan_panels(&rows, &columns, c->width, &c->choice->args.panels))
        return false;
    set_transposed_block(c);
    c->choice->block[AC_ROWS].grain = c->choice->args.panels.rows;
    c->choice->block[AC_COLUMNS].grain = c->choice->args.panels.columns;
    return true;
}

static bool match_transpose(chooser *c)
{
    if (!is_transpose(c))
        return false;
    const ptrdiff_t rows = c->space->axes[c->crossing].extent;
    const ptrdiff_t columns = ac_space_inner(c->space, 0).extent;
    const ptrdiff_t least = ac_least_tile_side(c->width);
    if (ac_min(rows, columns) < least)
        return false;
    if (c->space->rank > 2) {
        /* Small matrices may do better joined, if clearly so: a table is slower than a stride. */
        const float cost =
            ac_transpose_cost(c->width, rows, columns, batch_beside(c->space, c->crossing));
        const float margin = 0.75F;
        if (!beats_lookup(c, cost) ||
            (margin * cost > AC_LEAST_NESTED_COST && nested_cost(c) < margin * cost))
            return false;
    }
    set_transposed_block(c);
    fit_caches(c->choice);
    c->choice->block[AC_ROWS].least = c->choice->block[AC_COLUMNS].least = least;
    return true;
}

static bool match_nested_transpose(chooser *c)
{
    /* So many vectors each way repay the tables that a thread's piece has to make. */
    enum { GRAIN_VECTORS = 16 };
    if (nested_cost(c) == FLT_MAX || !beats_lookup(c, c->nested_cost))
        return false;
    *c->space = c->nested.left;
    set_block(c, c->nested.rows, c->nested.columns);
    c->choice->block[AC_ROWS].grain = GRAIN_VECTORS * c->nested.least_rows;
    c->choice->block[AC_COLUMNS].grain = GRAIN_VECTORS * c->nested.least_columns;
    return true;
}

static bool match_lookup(chooser *c)
{
    enum { LONG_ROW_STRIPS = 4, ROWS_PER_BLOCK = 16 };
    ac_copy_args *args = &c->choice->args;
    ac_lookup_axes axes;
    const bool is_tiny = c->space->rank <= 1 && ac_space_inner(c->space, 0).extent < SHORT_SWEEP;
    if (is_tiny || !ac_plan_lookup(c->space, c->crossing, &args->lookup, &axes))
        return false;
    set_block(c, axes.rows, axes.columns);
    ac_block_axis *rows = &c->choice->block[AC_ROWS];
    ac_block_axis *columns = &c->choice->block[AC_COLUMNS];
    rows->grain = axes.crosses ? AC_LINE_BYTES : 1;
    columns->grain = args->lookup.columns;

    /* A row of few strips is too little for a sweep. Sweeps then go down the rows, but only a few
     * at a time, so that memory still sees them in order. */
    const ptrdiff_t strips = ac_divide_up(columns->axis.extent, args->lookup.columns);
    args->sweep_rows = axes.crosses || (strips < LONG_ROW_STRIPS && rows->axis.extent > strips);
    if (args->sweep_rows && !axes.crosses && strips > 1 && rows->step > 2 * ROWS_PER_BLOCK) {
        rows->step = ROWS_PER_BLOCK;
        c->choice->block[AC_BATCH].step = 1;
    }
    return true;
}

/* Sweeps along many tiny matrices, once for each of their elements. */
static void sweep_batch(ac_copy_choice *choice)
{
    const ac_axis batch = choice->block[AC_BATCH].axis;
    const ac_axis rows = choice->block[AC_ROWS].axis;
    const ptrdiff_t step = ac_min(batch.extent, TINY_MATRICES_PER_BLOCK);
    choice->block[AC_BATCH] = (ac_block_axis){rows, rows.extent, rows.extent, 1};
    choice->block[AC_ROWS] = (ac_block_axis){batch, step, step, 1};
    choice->args.sweep_rows = true;
}

/* The axis that a kernel of single elements takes as its rows. */
static int element_row_axis(const chooser *c)
{
    return c->crossing >= 0 && c->width < AC_LINE_BYTES ? c->crossing : c->space->rank - 2;
}

static bool match_elements(chooser *c)
{
    const int row_axis = element_row_axis(c);
    const bool crosses = c->crossing >= 0 && c->width < AC_LINE_BYTES;
    const ac_axis columns = ac_space_pop(c->space);
    const ac_axis rows = crosses ? ac_space_take(c->space, row_axis) : ac_space_pop(c->space);
    set_block(c, rows, columns);
    const bool short_sweep = columns.extent < SHORT_SWEEP && c->width < AC_VECTOR_BYTES;
    const ptrdiff_t sweep = ac_max(rows.extent, columns.extent);
    if (short_sweep && sweep < 2 * SHORT_SWEEP && c->choice->block[AC_BATCH].step >= 2 * sweep)
        sweep_batch(c->choice);
    else if (crosses || short_sweep)
        fit_caches(c->choice);
    return true;
}

static bool match_short_runs(chooser *c)
{
    if (c->width < AC_SHORT_RUN_MIN_BYTES)
        return false;
    if (c->space->rank > 1) {
        const int row_axis = element_row_axis(c);
        const ptrdiff_t rows = c->space->axes[row_axis].extent;
        const ptrdiff_t columns = ac_space_inner(c->space, 0).extent;
        const bool may_sweep_rows = row_axis == c->crossing || c->width < AC_VECTOR_BYTES;
        const ptrdiff_t sweeps = may_sweep_rows ? ac_min(rows, columns) : rows;
        const ptrdiff_t batch = batch_beside(c->space, row_axis);
        if (!beats_lookup(c, ac_short_runs_cost(c->width, sweeps, rows * columns / sweeps, batch)))
            return false;
    }
    return match_elements(c);
}

/* The patterns are tried in this order. A matcher either leaves the space alone and returns false,
 * or takes its block's axes out of it and completes the choice. */
static const struct {
    const char *name;
    bool (*match)(chooser *c);
} matchers[AC_COPY_PATTERNS] = {
    [AC_COPY_MEMCPY] = {"memcpy", match_memcpy},
    [AC_COPY_UPSAMPLE] = {"upsample", match_upsample},
    [AC_COPY_REPEAT] = {"repeat", match_repeat},
    [AC_COPY_SHUFFLE] = {"shuffle", match_shuffle},
    [AC_COPY_DEINTERLEAVE] = {"deinterleave", match_deinterleave},
    [AC_COPY_INTERLEAVE] = {"interleave", match_interleave},
    [AC_COPY_LARGE_TRANSPOSE] = {"large_transpose", match_large_transpose},
    [AC_COPY_TRANSPOSE] = {"transpose", match_transpose},
    [AC_COPY_NESTED_TRANSPOSE] = {"nested_transpose", match_nested_transpose},
    [AC_COPY_SHORT_RUNS] = {"short_runs", match_short_runs},
    [AC_COPY_LOOKUP] = {"lookup", match_lookup},
    [AC_COPY_ELEMENTS] = {"elements", match_elements},
};

static ac_pair strides_of(const ac_block_axis *block)
{
    return (ac_pair){block->axis.src, block->axis.dst};
}

void ac_choose_copy(ac_space *space, uint32_t features, ac_copy_choice *choice)
{
    ac_space_widen(space, MEMCPY_BYTES);
    ac_copy_args *args = &choice->args;
    args->width = space->width.src;
    args->sweep_rows = false;
    chooser c;
    c.space = space;
    c.choice = choice;
    c.width = args->width;
    c.crossing = ac_crossing_axis(space);
    const ac_backend fastest = ac_neon_or_portable(features);
    ac_copy_kernel *const *kernels = ac_copy_backends[fastest]->of;
    c.lookup_cost = kernels[AC_COPY_LOOKUP] ? 0 : FLT_MAX;
    c.nested_cost = 0;
    for (choice->pattern = 0;; choice->pattern++) {
        choice->backend = kernels[choice->pattern] ? fastest : AC_BACKEND_PORTABLE;
        choice->kernel = ac_copy_backends[choice->backend]->of[choice->pattern];
        if (choice->kernel && matchers[choice->pattern].match(&c))
            break;
    }
    args->batch = strides_of(&choice->block[AC_BATCH]);
    args->row = strides_of(&choice->block[AC_ROWS]);
    args->column = strides_of(&choice->block[AC_COLUMNS]);
}

const char *ac_copy_pattern_name(ac_copy_pattern pattern)
{
    return matchers[pattern].name;
}
