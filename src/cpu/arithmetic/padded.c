/* Rows that are too short for a kernel's vectors. */
#include "cpu/arithmetic_kernels.h"
#include "cpu/bits.h"

enum { MOST_BYTES = AC_OP_LANES * sizeof(uint64_t) };

static void copy_element(ptrdiff_t width, uint8_t *dst, const uint8_t *src)
{
    ac_store_bits(width, dst, ac_load_bits(width, src));
}

void ac_run_padded(const ac_op *op, const ac_op_tile *tile, ptrdiff_t first)
{
    uint8_t inputs[AC_MAX_OP_INPUTS][MOST_BYTES] = {{0}};
    uint8_t results[MOST_BYTES];
    uint8_t *places[AC_OP_LANES];
    ac_op_tile padded = {.rows = 1, .columns = AC_OP_LANES, .dst = results};
    for (int k = 0; k < op->input_count; k++)
        padded.in[k] = (ac_op_input){inputs[k], op->in[k].width, 0};
    ptrdiff_t count = 0;
    for (ptrdiff_t r = 0; r < tile->rows; r++) {
        for (ptrdiff_t c = first; c < tile->columns; c++) {
            for (int k = 0; k < op->input_count; k++)
                copy_element(op->in[k].width, inputs[k] + count * op->in[k].width,
                             tile->in[k].at + r * tile->in[k].pitch + c * tile->in[k].step);
            places[count++] = tile->dst + r * tile->pitch + c * op->out.width;
            if (count < AC_OP_LANES && (r < tile->rows - 1 || c < tile->columns - 1))
                continue;
            op->kernel(op, &padded);
            while (count > 0) {
                count--;
                copy_element(op->out.width, places[count], results + count * op->out.width);
            }
        }
    }
}
