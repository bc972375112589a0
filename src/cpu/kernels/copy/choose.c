#include "cpu/kernels/copy/choose.h"

#include "core/arithmetic.h"
#include "cpu/kernels/copy/blocking.h"
#include "cpu/kernels/copy/shuffle.h"

enum {
    /* From here on the call costs little, and the C library knows the machine's memory best. */
    MEMCPY_BYTES = 4096,
    /* A loop shorter than this spends more on its set-up than on its elements. */
    SHORT_SWEEP = 8,
    TINY_MATRIX = 32, /* Fewer elements do not repay the set-up of tiles. */
    TINY_MATRICES_PER_BLOCK = 32,
    GRAIN_BYTES = 256, /* Four cache lines, so that two threads seldom write to the same one. */
};

const ac_copy_kernels *const ac_copy_backends[AC_BACKENDS] = {
    [AC_BACKEND_PORTABLE] = &ac_copy_portable,
#if AC_HAVE_NEON
    [AC_BACKEND_NEON] = &ac_copy_neon,
#endif
};

/* Completes a choice whose block is all of its rows and columns, and of the next axis out. */
static void set_block(ac_copy_choice *choice, ac_space *space, ac_axis rows, ac_axis columns)
{
    const ptrdiff_t grain = ac_divide_up(GRAIN_BYTES, choice->args.width);
    const ac_axis batch = ac_space_pop(space);
    choice->block[AC_BATCH] = (ac_block_axis){batch, batch.extent, 1};
    choice->block[AC_ROWS] = (ac_block_axis){rows, rows.extent, columns.extent < grain ? grain : 1};
    choice->block[AC_COLUMNS] = (ac_block_axis){columns, columns.extent, grain};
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

static bool match_memcpy(ac_space *space, ac_copy_choice *choice)
{
    const ac_axis inner = ac_space_inner(space, 0);
    if (inner.src != choice->args.width || inner.dst != choice->args.width)
        return false;
    ac_space_pop(space);
    set_block(choice, space, ac_space_pop(space), inner);
    return true;
}

/* A shuffle's rows are the whole innermost axis, or else single elements of it. */
static bool match_shuffle(ac_space *space, ac_copy_choice *choice)
{
    const ptrdiff_t width = choice->args.width;
    ac_axis rows = ac_space_inner(space, 1);
    ac_axis columns = ac_space_inner(space, 0);
    if (ac_plan_shuffle(&rows, &columns, width, &choice->args.shuffle)) {
        space->rank -= 2;
    } else {
        rows = columns;
        columns = (ac_axis){1, 0, width};
        if (ac_crossing_axis(space) >= 0 ||
            !ac_plan_shuffle(&rows, &columns, width, &choice->args.shuffle))
            return false;
        space->rank--;
    }
    set_block(choice, space, rows, columns);
    return true;
}

/* The kind of transpose that suits the axes, or AC_COPY_ELEMENTS if they are too short for any. */
static ac_copy_pattern transpose_pattern(const ac_axis *rows, const ac_axis *columns,
                                         ptrdiff_t width)
{
    const ptrdiff_t most = ac_max_channels(width);
    const ptrdiff_t row_dst = rows->src < 0 ? -rows->dst : rows->dst;
    if (columns->src >= rows->extent * width && columns->src <= most * width &&
        columns->src % width == 0 && columns->extent * width >= AC_VECTOR_BYTES &&
        rows->extent <= columns->extent)
        return AC_COPY_DEINTERLEAVE;
    if (row_dst == columns->extent * width && columns->extent <= most &&
        rows->extent * width >= AC_VECTOR_BYTES && columns->extent <= rows->extent)
        return AC_COPY_INTERLEAVE;
    if (ac_min(rows->extent, columns->extent) >= ac_least_tile_side(width) &&
        rows->extent * columns->extent >= TINY_MATRIX)
        return AC_COPY_TRANSPOSE;
    return AC_COPY_ELEMENTS;
}

static bool match_transpose(ac_space *space, ac_copy_choice *choice)
{
    const ptrdiff_t width = choice->args.width;
    const int row_axis = ac_crossing_axis(space);
    const ac_axis columns = ac_space_inner(space, 0);
    if (row_axis < 0 || !ac_has_tiles(width) || ac_abs(space->axes[row_axis].src) != width ||
        columns.dst != width ||
        transpose_pattern(&space->axes[row_axis], &columns, width) != choice->pattern)
        return false;

    ac_space_pop(space);
    ac_axis rows = ac_space_take(space, row_axis);
    if (rows.src < 0)
        ac_space_flip(space, &rows);
    set_block(choice, space, rows, columns);
    if (choice->pattern == AC_COPY_TRANSPOSE) {
        fit_caches(choice);
    } else { /* A piece takes whole pixels. */
        ac_block_axis *channels =
            &choice->block[choice->pattern == AC_COPY_DEINTERLEAVE ? AC_ROWS : AC_COLUMNS];
        choice->block[AC_ROWS].grain = choice->block[AC_COLUMNS].grain;
        channels->grain = channels->axis.extent;
    }
    return true;
}

/* Sweeps along many tiny matrices, once for each of their elements. */
static void sweep_batch(ac_copy_choice *choice)
{
    const ac_axis batch = choice->block[AC_BATCH].axis;
    const ac_axis rows = choice->block[AC_ROWS].axis;
    const ptrdiff_t step = ac_min(batch.extent, TINY_MATRICES_PER_BLOCK);
    choice->block[AC_BATCH] = (ac_block_axis){rows, rows.extent, rows.extent};
    choice->block[AC_ROWS] = (ac_block_axis){batch, step, step};
    choice->args.sweep_rows = true;
}

static bool match_elements(ac_space *space, ac_copy_choice *choice)
{
    const ptrdiff_t width = choice->args.width;
    const int row_axis = ac_crossing_axis(space);
    const ac_axis columns = ac_space_pop(space);
    const bool crosses = row_axis >= 0 && width < AC_LINE_BYTES;
    const ac_axis rows = crosses ? ac_space_take(space, row_axis) : ac_space_pop(space);
    set_block(choice, space, rows, columns);
    const bool short_sweep = columns.extent < SHORT_SWEEP && width < AC_VECTOR_BYTES;
    if (short_sweep && rows.extent < SHORT_SWEEP && choice->block[AC_BATCH].step >= SHORT_SWEEP)
        sweep_batch(choice);
    else if (crosses || short_sweep)
        fit_caches(choice);
    return true;
}

static bool match_short_runs(ac_space *space, ac_copy_choice *choice)
{
    return choice->args.width >= AC_SHORT_RUN_MIN_BYTES && match_elements(space, choice);
}

/* The patterns are tried in this order. A matcher either leaves the space alone and returns false,
 * or takes its block's axes out of it and completes the choice. */
static const struct {
    const char *name;
    bool (*match)(ac_space *space, ac_copy_choice *choice);
} matchers[AC_COPY_PATTERNS] = {
    [AC_COPY_MEMCPY] = {"memcpy", match_memcpy},
    [AC_COPY_SHUFFLE] = {"shuffle", match_shuffle},
    [AC_COPY_DEINTERLEAVE] = {"deinterleave", match_transpose},
    [AC_COPY_INTERLEAVE] = {"interleave", match_transpose},
    [AC_COPY_TRANSPOSE] = {"transpose", match_transpose},
    [AC_COPY_SHORT_RUNS] = {"short_runs", match_short_runs},
    [AC_COPY_ELEMENTS] = {"elements", match_elements},
};

static bool find_kernel(ac_copy_choice *choice, uint32_t features)
{
    AC_FOR_EACH_BACKEND (backend, ac_copy_backends, features) {
        choice->backend = backend;
        choice->kernel = ac_copy_backends[backend]->of[choice->pattern];
        if (choice->kernel)
            return true;
    }
    return false;
}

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
    choice->pattern = 0;
    while (!find_kernel(choice, features) || !matchers[choice->pattern].match(space, choice))
        choice->pattern++;
    args->batch = strides_of(&choice->block[AC_BATCH]);
    args->row = strides_of(&choice->block[AC_ROWS]);
    args->column = strides_of(&choice->block[AC_COLUMNS]);
}

const char *ac_copy_pattern_name(ac_copy_pattern pattern)
{
    return matchers[pattern].name;
}
