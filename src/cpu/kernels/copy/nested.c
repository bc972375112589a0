#include "cpu/kernels/copy/nested.h"

#include "core/arithmetic.h"

/* The rows or the columns, as they grow outwards from one element. */
typedef struct group {
    ac_nested_axes *inner;
    ac_axis outermost;
    ptrdiff_t pitch;      /* The lanes from one step of the outermost axis to the next. */
    ptrdiff_t inner_span; /* The lanes within one such step. */
    ptrdiff_t elements;
    bool closed; /* Whether no axis can carry it on. */
} group;

static ptrdiff_t span_of(const group *g)
{
    return (g->outermost.extent - 1) * g->pitch + g->inner_span;
}

/* Makes `axis`, whose steps are `pitch` lanes apart, the new outermost one, if the kernel can. */
static bool grow(group *g, ac_axis axis, ptrdiff_t pitch)
{
    const ac_axis last = g->outermost;
    const ptrdiff_t reach = (ac_min(axis.extent, AC_NESTED_BLOCK_LANES) - 1) *
                            ac_max(ac_abs(axis.src), ac_abs(axis.dst));
    if (pitch > AC_MAX_NESTED_LANES || g->inner->count == AC_NESTED_AXES ||
        reach > INT32_MAX / (AC_NESTED_AXES + 1))
        return false;
    if (last.extent > 1) {
        const int a = g->inner->count++;
        g->inner->at[a].extent = (int32_t)last.extent;
        g->inner->at[a].src = (int32_t)last.src;
        g->inner->at[a].dst = (int32_t)last.dst;
    }
    g->inner_span = span_of(g);
    g->outermost = axis;
    g->pitch = pitch;
    g->elements *= axis.extent;
    return true;
}

static void grow_columns(ac_space *space, group *columns)
{
    const ac_axis next = ac_space_inner(space, 0);
    const ptrdiff_t span = span_of(columns);
    columns->closed = next.dst != span * space->width.dst || !grow(columns, next, span);
    if (!columns->closed)
        ac_space_pop(space);
}

/* The rows go on along the densest input axis, if that leaves gaps of at most half of the lanes. */
static void grow_rows(ac_space *space, group *rows)
{
    const ptrdiff_t width = space->width.src;
    const int crossing = ac_crossing_axis(space);
    const int densest = crossing >= 0 ? crossing : space->rank - 1;
    rows->closed = true;
    if (densest < 0)
        return;
    ac_axis next = space->axes[densest];
    const ptrdiff_t pitch = ac_abs(next.src) / width;
    if (ac_abs(next.src) % width != 0 || pitch < span_of(rows) || pitch > 2 * rows->elements)
        return;
    const ac_pair offset = space->offset;
    if (next.src < 0)
        ac_space_flip(space, &next);
    rows->closed = !grow(rows, next, pitch);
    if (rows->closed)
        space->offset = offset;
    else
        ac_space_take(space, densest);
}

static ptrdiff_t least_steps(const group *g, ptrdiff_t lanes)
{
    return g->inner_span >= lanes ? 1 : ac_divide_up(lanes - g->inner_span, g->pitch) + 1;
}

bool ac_plan_nested_transpose(const ac_space *space, ac_nested_transpose *found, ac_copy_args *args)
{
    if (args->width > 4 || args->width == 3)
        return false;
    const ptrdiff_t lanes = AC_VECTOR_BYTES / args->width;
    args->nested.row.count = args->nested.column.count = 0;
    group rows = {&args->nested.row, {.extent = 1}, 1, 1, 1, false};
    group columns = {&args->nested.column, {.extent = 1}, 1, 1, 1, false};
    found->left = *space;
    /* Both may want the same axis, so the shorter chooses first. */
    while (!rows.closed || !columns.closed) {
        if (rows.closed || (!columns.closed && span_of(&columns) <= span_of(&rows)))
            grow_columns(&found->left, &columns);
        else
            grow_rows(&found->left, &rows);
    }
    if (ac_min(span_of(&rows), span_of(&columns)) < lanes)
        return false;
    found->rows = rows.outermost;
    found->columns = columns.outermost;
    found->least_rows = least_steps(&rows, lanes);
    found->least_columns = least_steps(&columns, lanes);
    found->elements = rows.elements * columns.elements;
    found->tiles = ac_divide_up(span_of(&rows), lanes) * ac_divide_up(span_of(&columns), lanes);
    return true;
}
