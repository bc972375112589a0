#include "cpu/kernels/convert/block.h"

#include "core/arithmetic.h"

#include <string.h>

enum { LANES = AC_CONVERT_LANES, MOST_WIDTH = 8 };

/* Converts `strips` steps of every row, from column `first` on. */
static void convert_strips(const ac_convert_choice *choice, const ac_convert_block *block,
                           ptrdiff_t first, ptrdiff_t strips, const uint8_t *src, uint8_t *dst)
{
    const ac_pair width = choice->width;
    const ac_pair across = {LANES * width.src, LANES * width.dst};
    const bool by_lane = block->spacing == AC_CONSTANTS_BY_LANE;
    const ac_constants *constants = block->constants + (by_lane ? first : 0);
    const bool sweeps_down = by_lane || (strips == 1 && block->spacing == AC_SAME_CONSTANTS);
    const ac_sweeps sweeps =
        sweeps_down
            ? (ac_sweeps){strips, block->rows, across, block->row, constants, block->spacing}
            : (ac_sweeps){block->rows, strips, block->row, across, constants, block->spacing};
    choice->kernel(&choice->args, &sweeps, src + first * width.src, dst + first * width.dst);
}

/* Converts the columns from `first` on, which are less than a step, by way of a whole one. */
static void convert_padded(const ac_convert_choice *choice, const ac_convert_block *block,
                           ptrdiff_t first, const uint8_t *src, uint8_t *dst)
{
    const ac_pair width = choice->width;
    const ptrdiff_t count = block->columns - first;
    const bool by_lane = block->spacing == AC_CONSTANTS_BY_LANE;
    _Alignas(AC_VECTOR_BYTES) uint8_t input[LANES * MOST_WIDTH] = {0};
    _Alignas(AC_VECTOR_BYTES) uint8_t output[LANES * MOST_WIDTH];
    ac_sweeps one = {.count = 1, .steps = 1, .spacing = block->spacing};
    for (ptrdiff_t r = 0; r < block->rows; r++) {
        one.constants = block->constants + (by_lane ? first : r * block->spacing);
        memcpy(input, src + r * block->row.src + first * width.src, (size_t)(count * width.src));
        choice->kernel(&choice->args, &one, input, output);
        memcpy(dst + r * block->row.dst + first * width.dst, output, (size_t)(count * width.dst));
    }
}

/* A last step that is not whole slides back, unless that would convert an element twice over. */
static void convert_matrix(const ac_convert_choice *choice, const ac_convert_block *block,
                           const uint8_t *src, uint8_t *dst)
{
    const ptrdiff_t strips = block->columns / LANES;
    if (strips > 0)
        convert_strips(choice, block, 0, strips, src, dst);
    if (block->columns % LANES == 0)
        return;
    if (strips > 0 && src != dst)
        convert_strips(choice, block, block->columns - LANES, 1, src, dst);
    else
        convert_padded(choice, block, strips * LANES, src, dst);
}

void ac_convert_rows(const ac_convert_choice *choice, const ac_convert_block *block,
                     const uint8_t *src, uint8_t *dst)
{
    if (block->spacing != AC_CONSTANTS_BY_LANE || block->columns <= block->period) {
        convert_matrix(choice, block, src, dst);
        return;
    }
    /* A row is itself a matrix, with a period in each of its rows: RGB pixels have 48 columns. */
    const ac_pair width = choice->width;
    ac_convert_block whole = *block;
    whole.rows = block->columns / block->period;
    whole.columns = block->period;
    whole.row = (ac_pair){block->period * width.src, block->period * width.dst};
    for (ptrdiff_t r = 0; r < block->rows; r++)
        convert_matrix(choice, &whole, src + r * block->row.src, dst + r * block->row.dst);

    ac_convert_block rest = *block;
    rest.columns %= block->period;
    convert_matrix(choice, &rest, src + whole.rows * whole.row.src,
                   dst + whole.rows * whole.row.dst);
}
