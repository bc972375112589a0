#include "cpu/kernels/copy_choice.h"

#include "core/arithmetic.h"
#include "cpu/kernels/blocking.h"
#include "cpu/kernels/shuffle.h"

enum {
    /* From here on the call costs little, and the C library knows the machine's memory best. */
    MEMCPY_BYTES = 4096,
    /* A loop shorter than this spends more on its set-up than on its elements. */
    SHORT_SWEEP = 8,
    TINY_PLANE = 32, /* Fewer elements do not repay the set-up of tiles. */
    TINY_PLANES_PER_BLOCK = 32,
    GRAIN_BYTES = 256,
};

/* Chooses the best backend that has a kernel for `pattern`, if any has. */
static bool offer(ac_copy_choice *choice, ac_copy_pattern pattern, uint32_t features)
{
    choice->pattern = pattern;
    choice->backend = &ac_copy_portable;
#if AC_HAVE_NEON
    if ((features & AC_CPU_NEON) && ac_copy_neon.kernels[pattern])
        choice->backend = &ac_copy_neon;
#else
    (void)features;
#endif
    return choice->backend->kernels[pattern] != NULL;
}

/* Completes a choice whose block is all of its rows and columns. */
static void set_axes(ac_copy_choice *choice, ac_walk *walk, ac_axis rows, ac_axis columns)
{
    const ptrdiff_t grain = ac_divide_up(GRAIN_BYTES, walk->width);
    choice->axes[AC_PLANES] = ac_walk_pop(walk);
    choice->axes[AC_ROWS] = rows;
    choice->axes[AC_COLUMNS] = columns;
    for (int a = 0; a < AC_BLOCK_AXES; a++)
        choice->steps[a] = choice->axes[a].extent;
    choice->grains[AC_PLANES] = 1;
    choice->grains[AC_ROWS] = columns.extent < grain ? grain : 1;
    choice->grains[AC_COLUMNS] = grain;
}

/* Cuts the block down to what the caches hold, for a copy that crosses its rows and columns. */
static void set_blocking(ac_copy_choice *choice, ac_copy_args *args)
{
    const ac_blocking blocking =
        ac_block_crossing(&choice->axes[AC_ROWS], &choice->axes[AC_COLUMNS], args->width,
                          choice->pattern == AC_COPY_TRANSPOSE);
    if (blocking.rows < choice->steps[AC_ROWS] || blocking.columns < choice->steps[AC_COLUMNS])
        choice->steps[AC_PLANES] = 1;
    choice->steps[AC_ROWS] = blocking.rows;
    choice->steps[AC_COLUMNS] = blocking.columns;
    choice->grains[AC_ROWS] = choice->grains[AC_COLUMNS];
    args->sweep_rows = blocking.sweep_rows;
}

/* Tries a shuffle whose rows are single elements, or with `grouped` the whole innermost axis. */
AC_INLINE bool try_shuffle(ac_walk *walk, bool grouped, uint32_t features, ac_copy_choice *choice,
                           ac_copy_args *args)
{
    const int row_axis = walk->rank - (grouped ? 2 : 1);
    if (row_axis < 0 || walk->axes[row_axis].dst > AC_VECTOR_BYTES ||
        !offer(choice, AC_COPY_SHUFFLE, features))
        return false;
    const ac_axis single = {1, 0, walk->width};
    const ac_axis *rows = &walk->axes[row_axis];
    const ac_axis *columns = grouped ? rows + 1 : &single;
    if (!ac_plan_shuffle(rows, columns, walk->width, &args->shuffle))
        return false;
    walk->rank = row_axis;
    set_axes(choice, walk, *rows, *columns);
    return true;
}

/* The axis on which the input is densest without standing still, or -1 if no outer axis is denser
 * than the innermost one. */
static int crossing_axis(const ac_walk *walk)
{
    int densest = walk->rank - 1;
    for (int a = walk->rank - 2; a >= 0; a--) {
        const ptrdiff_t stride = ac_abs(walk->axes[a].src);
        if (stride != 0 && stride < ac_abs(walk->axes[densest].src))
            densest = a;
    }
    return densest < walk->rank - 1 ? densest : -1;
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
        return AC_COPY_TO_PLANES;
    if (row_dst == columns->extent * width && columns->extent <= most &&
        rows->extent * width >= AC_VECTOR_BYTES && columns->extent <= rows->extent)
        return AC_COPY_FROM_PLANES;
    if (ac_min(rows->extent, columns->extent) >= ac_least_tile_side(width) &&
        rows->extent * columns->extent >= TINY_PLANE)
        return AC_COPY_TRANSPOSE;
    return AC_COPY_ELEMENTS;
}

static bool try_transpose(ac_walk *walk, int row_axis, uint32_t features, ac_copy_choice *choice,
                          ac_copy_args *args)
{
    const ptrdiff_t width = walk->width;
    const ac_axis *inner = &walk->axes[walk->rank - 1];
    if (!ac_has_tiles(width) || ac_abs(walk->axes[row_axis].src) != width || inner->dst != width)
        return false;
    const ac_copy_pattern pattern = transpose_pattern(&walk->axes[row_axis], inner, width);
    if (pattern == AC_COPY_ELEMENTS || !offer(choice, pattern, features))
        return false;

    const ac_axis columns = ac_walk_pop(walk);
    ac_axis rows = ac_walk_take(walk, row_axis);
    if (rows.src < 0)
        ac_walk_flip(walk, &rows);
    set_axes(choice, walk, rows, columns);
    if (pattern == AC_COPY_TRANSPOSE) {
        set_blocking(choice, args);
    } else { /* A piece takes whole pixels. */
        const int channels = pattern == AC_COPY_TO_PLANES ? AC_ROWS : AC_COLUMNS;
        choice->grains[AC_ROWS] = choice->grains[AC_COLUMNS];
        choice->grains[channels] = choice->axes[channels].extent;
    }
    return true;
}

/* Sweeps along many tiny planes, once for each of their elements. */
static void sweep_planes(ac_copy_choice *choice, ac_copy_args *args)
{
    const ac_axis planes = choice->axes[AC_PLANES];
    choice->axes[AC_PLANES] = choice->axes[AC_ROWS];
    choice->axes[AC_ROWS] = planes;
    choice->steps[AC_PLANES] = choice->grains[AC_PLANES] = choice->axes[AC_PLANES].extent;
    choice->steps[AC_ROWS] = choice->grains[AC_ROWS] = ac_min(planes.extent, TINY_PLANES_PER_BLOCK);
    args->sweep_rows = true;
}

static void choose_elements(ac_walk *walk, int row_axis, uint32_t features, ac_copy_choice *choice,
                            ac_copy_args *args)
{
    if (walk->width < AC_SHORT_RUN_MIN_BYTES || !offer(choice, AC_COPY_SHORT_RUNS, features))
        offer(choice, AC_COPY_ELEMENTS, features);
    const ac_axis columns = ac_walk_pop(walk);
    const bool crosses = row_axis >= 0 && walk->width < AC_LINE_BYTES;
    const ac_axis rows = crosses ? ac_walk_take(walk, row_axis) : ac_walk_pop(walk);
    set_axes(choice, walk, rows, columns);
    const bool short_sweep = columns.extent < SHORT_SWEEP && walk->width < AC_VECTOR_BYTES;
    if (short_sweep && rows.extent < SHORT_SWEEP && choice->axes[AC_PLANES].extent >= SHORT_SWEEP)
        sweep_planes(choice, args);
    else if (crosses || short_sweep)
        set_blocking(choice, args);
}

static bool try_memcpy(ac_walk *walk, uint32_t features, ac_copy_choice *choice)
{
    if (walk->rank == 0 || walk->axes[walk->rank - 1].src != walk->width ||
        walk->axes[walk->rank - 1].dst != walk->width)
        return false;
    offer(choice, AC_COPY_MEMCPY, features);
    const ac_axis columns = ac_walk_pop(walk);
    set_axes(choice, walk, ac_walk_pop(walk), columns);
    return true;
}

void ac_choose_copy(ac_walk *walk, uint32_t features, ac_copy_choice *choice, ac_copy_args *args)
{
    ac_walk_widen(walk, MEMCPY_BYTES);
    *args = (ac_copy_args){.width = walk->width};
    if (!try_memcpy(walk, features, choice) && !try_shuffle(walk, true, features, choice, args)) {
        const int row_axis = crossing_axis(walk);
        if (!(row_axis < 0 ? try_shuffle(walk, false, features, choice, args)
                           : try_transpose(walk, row_axis, features, choice, args)))
            choose_elements(walk, row_axis, features, choice, args);
    }

    const ac_axis *axes = choice->axes;
    args->plane = (ac_stride_pair){axes[AC_PLANES].src, axes[AC_PLANES].dst};
    args->row = (ac_stride_pair){axes[AC_ROWS].src, axes[AC_ROWS].dst};
    args->column = (ac_stride_pair){axes[AC_COLUMNS].src, axes[AC_COLUMNS].dst};
}
