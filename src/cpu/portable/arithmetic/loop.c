#include "cpu/portable/arithmetic/loop.h"

#include "cpu/bits.h"

/* Takes the first `whole` columns. Out of line, so that the rest do not have its frame twice. */
static AC_NOINLINE void run_vectors(const ac_op *op, const ac_op_tile *tile, ac_formula *formula,
                                    ptrdiff_t whole)
{
    const ptrdiff_t unit = AC_VECTOR_BYTES / op->out.width;
    /* Of an input whose step is 0. */
    uint8_t copies[AC_MAX_OP_INPUTS][AC_MAX_GROUP * AC_VECTOR_BYTES];
    ac_lanes constants[AC_ARITHMETIC_CONSTANTS];
    ac_load_constants(op, constants);
    ac_arguments x = {.constants = constants};
    for (ptrdiff_t r = 0; r < tile->rows; r++) {
        ptrdiff_t steps[AC_MAX_OP_INPUTS] = {0};
        for (int k = 0; k < AC_MAX_OP_INPUTS; k++)
            x.in[k] = copies[k];
        for (int k = 0; k < op->input_count; k++) {
            const ptrdiff_t width = op->in[k].width;
            const uint8_t *row = tile->in[k].at + r * tile->in[k].pitch;
            steps[k] = unit * tile->in[k].step;
            x.in[k] = steps[k] != 0 ? row : copies[k];
            for (ptrdiff_t i = 0; i < unit && steps[k] == 0; i++)
                ac_store_bits(width, copies[k] + i * width, ac_load_bits(width, row));
        }
        uint8_t *dst = tile->dst + r * tile->pitch;
        for (ptrdiff_t c = 0; c < whole; c += unit, dst += AC_VECTOR_BYTES) {
            ac_store_lanes(dst, formula(&x));
            AC_UNROLL
            for (int k = 0; k < AC_MAX_OP_INPUTS; k++)
                x.in[k] += steps[k];
        }
    }
}

void ac_call_formula(const ac_op *op, const ac_op_tile *tile, ac_formula *formula)
{
    const ptrdiff_t whole = tile->columns & -(AC_VECTOR_BYTES / op->out.width);
    run_vectors(op, tile, formula, whole);
    if (whole < tile->columns)
        ac_run_padded(op, tile, whole);
}

ac_int_lanes ac_narrow_masks(ac_int_lanes a, ac_int_lanes b)
{
    uint8_t both[2 * AC_VECTOR_BYTES];
    ac_store_lanes(both, (ac_lanes)a);
    ac_store_lanes(both + AC_VECTOR_BYTES, (ac_lanes)b);
    uint8_t bytes[AC_VECTOR_BYTES];
    for (ptrdiff_t i = 0; i < AC_VECTOR_BYTES; i++)
        bytes[i] = both[2 * i];
    return (ac_int_lanes)ac_load_lanes(bytes);
}
