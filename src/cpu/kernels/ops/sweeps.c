/* Converting a tile of any extents, with a micro-kernel that takes whole steps. */
#include "cpu/kernels/ops/convert.h"
#include "cpu/kernels/space.h"

#include <string.h>

enum { LANES = AC_OP_LANES, MOST_WIDTH = 8 };

/* Points the sweeps at the constants, from the value `first` of each plane. */
AC_INLINE void aim_at_constants(const ac_convert_op *op, const ac_planes *planes, ptrdiff_t first,
                                ptrdiff_t spacing, ac_sweeps *sweeps)
{
    const ptrdiff_t width = op->op.plane_width;
    sweeps->share_constants = spacing == 0;
    AC_UNROLL
    for (int k = 0; k < AC_CONVERT_CONSTANTS; k++) {
        const uint8_t *listed = (const uint8_t *)&op->listed + k * AC_MAX_LISTED_CHANNELS * width;
        sweeps->constants[k] = (ac_sweep_constant){listed, 0};
    }
    for (int k = 0; k < AC_CONVERT_CONSTANTS && op->op.plane_count > 0; k++)
        if (op->planes[k] >= 0)
            sweeps->constants[k] = (ac_sweep_constant){
                planes->first + (op->planes[k] * planes->length + first) * width, spacing};
}

static ac_pair widths_of(const ac_convert_op *op)
{
    return (ac_pair){op->op.in->width, op->op.out.width};
}

static ac_spacing spacing_of(const ac_convert_op *op, const ac_op_tile *tile)
{
    return op->op.plane_count > 0 ? tile->planes.spacing : AC_SAME_FOR_ALL;
}

/* Converts `strips` steps of every row, from column `first` on. */
AC_INLINE void convert_strips(const ac_convert_op *op, const ac_op_tile *tile, ptrdiff_t first,
                              ptrdiff_t strips)
{
    const ac_pair width = widths_of(op);
    const ac_pair across = {LANES * width.src, LANES * width.dst};
    const ac_pair pitch = {tile->in->pitch, tile->pitch};
    const ac_spacing spacing = spacing_of(op, tile);
    const bool by_column = spacing == AC_BY_COLUMN;
    const bool sweeps_down = by_column || (strips == 1 && spacing == AC_SAME_FOR_ALL);
    ac_sweeps sweeps;
    sweeps.count = sweeps_down ? strips : tile->rows;
    sweeps.steps = sweeps_down ? tile->rows : strips;
    sweeps.sweep = sweeps_down ? across : pitch;
    sweeps.step = sweeps_down ? pitch : across;
    aim_at_constants(op, &tile->planes, by_column ? first : 0,
                     by_column ? LANES : spacing == AC_BY_ROW, &sweeps);
    op->kernel(&op->args, &sweeps, tile->in->at + first * width.src, tile->dst + first * width.dst);
}

/* Converts the columns from `first` on, which are less than a step, by way of a whole one. */
static void convert_padded(const ac_convert_op *op, const ac_op_tile *tile, ptrdiff_t first)
{
    const ac_pair width = widths_of(op);
    const ptrdiff_t count = tile->columns - first;
    const ac_spacing spacing = spacing_of(op, tile);
    _Alignas(AC_VECTOR_BYTES) uint8_t input[LANES * MOST_WIDTH] = {0};
    _Alignas(AC_VECTOR_BYTES) uint8_t output[LANES * MOST_WIDTH];
    ac_sweeps one = {.count = 1, .steps = 1};
    for (ptrdiff_t r = 0; r < tile->rows; r++) {
        if (r == 0 || spacing == AC_BY_ROW)
            aim_at_constants(op, &tile->planes, spacing == AC_BY_COLUMN ? first : r,
                             spacing == AC_BY_COLUMN ? LANES : 0, &one);
        memcpy(input, tile->in->at + r * tile->in->pitch + first * width.src,
               (size_t)(count * width.src));
        op->kernel(&op->args, &one, input, output);
        memcpy(tile->dst + r * tile->pitch + first * width.dst, output,
               (size_t)(count * width.dst));
    }
}

/* A last step that is not whole slides back, unless that would convert an element twice over. */
static AC_NOINLINE void convert_tail(const ac_convert_op *op, const ac_op_tile *tile)
{
    if (tile->columns > LANES && tile->in->at != tile->dst)
        convert_strips(op, tile, tile->columns - LANES, 1);
    else
        convert_padded(op, tile, tile->columns / LANES * LANES);
}

static void convert_matrix(const ac_convert_op *op, const ac_op_tile *tile)
{
    const size_t columns = (size_t)tile->columns;
    if (columns >= LANES)
        convert_strips(op, tile, 0, (ptrdiff_t)(columns / LANES));
    if (columns % LANES != 0)
        convert_tail(op, tile);
}

/* The planes repeat along a row: RGB pixels have a period of 48 columns. A sweep runs through the
 * periods of one row, or down all the rows if those are more. */
static AC_NOINLINE void convert_periods(const ac_convert_op *op, const ac_op_tile *tile)
{
    const ptrdiff_t period = tile->planes.period;
    const ac_axis periods =
        ac_axis_of(tile->columns / period, period * widths_of(op).src, period * widths_of(op).dst);
    const ac_axis rows = ac_axis_of(tile->rows, tile->in->pitch, tile->pitch);
    const ac_axis swept = periods.extent > rows.extent ? periods : rows;
    const ac_axis other = periods.extent > rows.extent ? rows : periods;
    ac_op_tile part = {swept.extent, period, NULL, swept.dst, {{NULL, 0, swept.src}}, tile->planes};
    for (ptrdiff_t i = 0; i < other.extent; i++) {
        part.in->at = tile->in->at + i * other.src;
        part.dst = tile->dst + i * other.dst;
        convert_matrix(op, &part);
    }
    part.rows = tile->rows;
    part.columns = tile->columns % period;
    /* A row ends with a whole pixel, so a last period may slide back as a last step does. */
    if (part.columns > 0 && part.columns < LANES && tile->in->at != tile->dst)
        part.columns = period;
    const ptrdiff_t first = tile->columns - part.columns;
    part.in[0] = (ac_op_input){tile->in->at + first * widths_of(op).src, 0, rows.src};
    part.dst = tile->dst + first * widths_of(op).dst;
    part.pitch = rows.dst;
    convert_matrix(op, &part);
}

void ac_convert_tile(const ac_op *head, const ac_op_tile *tile)
{
    const ac_convert_op *op = (const ac_convert_op *)head;
    if (head->plane_count == 0 && tile->columns % LANES == 0) /* The usual case, with few tests. */
        convert_strips(op, tile, 0, tile->columns / LANES);
    else if (spacing_of(op, tile) == AC_BY_COLUMN && tile->columns > tile->planes.period)
        convert_periods(op, tile);
    else
        convert_matrix(op, tile);
}
