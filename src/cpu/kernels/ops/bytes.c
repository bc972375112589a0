/* Any ops from bytes to bytes have only 256 results in each channel. Planning computes them all,
 * and looks for one cheap kernel that gives exactly those. */
#include "cpu/kernels/ops/convert.h"

#include <string.h>

enum { BYTES = 256, HIGHS = 8, LOWS = 32, MOST_WIDTH = 8 };

/* The inputs in ascending order, and their results in each channel. */
typedef struct tabulation {
    ac_convert_args args;
    int channels;
    uint8_t inputs[BYTES];
    uint8_t results[AC_MAX_LISTED_CHANNELS][BYTES];
} tabulation;

static void compute_results(ac_op_list *ops, int channels, tabulation *t)
{
    enum { AT_ONCE = 64, PLANES_BYTES = AC_MAX_OPS * 2 * AC_VECTOR_BYTES };
    const ptrdiff_t bytes = 2 * AT_ONCE * MOST_WIDTH + PLANES_BYTES;
    uint8_t *const scratch = AC_NEW_SCRATCH(bytes);
    ac_assign_slots(ops, AT_ONCE, 1, &(ac_scratch){.size = bytes});
    t->args = (ac_convert_args){.from = ops->from, .to = ops->to};
    for (int i = 0; i < BYTES; i++)
        t->inputs[i] = (uint8_t)(i + ac_lowest(ops->from));
    t->channels = 1;
    for (int c = 0; c < channels; c++) {
        AC_FOR_EACH_OP (op, ops)
            if (op->plane_count > 0)
                op->load_planes(op, NULL, (ac_channel_run){c, 0, 1}, scratch + op->planes_slot, 1);
        for (int i = 0; i < BYTES; i += AT_ONCE)
            ac_run_ops(
                ops, (ac_op_tile){t->inputs + i, t->results[c] + i, 1, AT_ONCE, .planes.length = 1},
                0, scratch);
        if (memcmp(t->results[c], t->results[0], BYTES) != 0)
            t->channels = channels;
    }
}

static bool find_addend(const tabulation *t, uint32_t features, ac_convert_op *op)
{
    for (int c = 0; c < t->channels; c++) {
        const uint8_t addend = (uint8_t)(t->results[c][0] - t->inputs[0]);
        for (int i = 0; i < BYTES; i++)
            if ((uint8_t)(t->inputs[i] + addend) != t->results[c][i])
                return false;
        op->listed.i32[0][c] = addend;
    }
    ac_begin_convert_op(op, AC_CONVERT_ADDEND, &t->args, features);
    if (t->channels > 1)
        ac_add_plane(op, 0);
    return true;
}

static bool fit_lines(const tabulation *t, int fraction_bits, ac_convert_op *op)
{
    int32_t line[AC_CONVERT_CONSTANTS];
    for (int c = 0; c < t->channels; c++) {
        const bool is_new = c == 0 || memcmp(t->results[c], t->results[c - 1], BYTES) != 0;
        if (is_new && !ac_fit_line(t->results[c], t->args.to, fraction_bits, line))
            return false;
        for (int k = 0; k < AC_CONVERT_CONSTANTS; k++)
            op->listed.i32[k][c] = line[k];
    }
    return true;
}

static bool find_line(const tabulation *t, uint32_t features, ac_convert_op *op)
{
#define LISTED(bits) bits,
    static const uint8_t choices[] = {AC_FOR_EACH_FRACTION_BITS(LISTED)};
    ac_convert_args args = t->args;
    for (size_t i = 0; i < AC_COUNT_OF(choices) && args.fraction_bits == 0; i++)
        args.fraction_bits = fit_lines(t, choices[i], op) ? choices[i] : 0;
    if (args.fraction_bits == 0)
        return false;
    ac_begin_convert_op(op, AC_CONVERT_LINE, &args, features);
    for (int k = 0; k < AC_CONVERT_CONSTANTS && t->channels > 1; k++)
        ac_add_plane(op, k);
    return true;
}

/* Finds `high` and `low` so that each y, from 0 to 255, is high[x >> 5] + low[x & 31] or one more,
 * before it saturates. Those bounds are a system of differences, which Bellman and Ford's
 * relaxation solves. It has a solution if y is a rounded line, however its ties fall. */
static bool split(const uint8_t *y, int *high, int *low)
{
    for (int h = 0; h < HIGHS; h++)
        high[h] = 2 * INT8_MAX;
    memset(low, 0, LOWS * sizeof *low);
    for (int round = 0; round <= HIGHS + 1; round++) {
        bool holds = true;
        for (int x = 0; x < BYTES; x++)
            if (y[x] < UINT8_MAX && high[x / LOWS] + low[x % LOWS] > y[x])
                high[x / LOWS] = y[x] - low[x % LOWS];
        for (int x = 0; x < BYTES; x++) {
            if (y[x] > 0 && high[x / LOWS] + low[x % LOWS] < y[x] - 1) {
                low[x % LOWS] = y[x] - 1 - high[x / LOWS];
                holds = false;
            }
            if (low[x % LOWS] >= UINT8_MAX)
                return false;
        }
        if (holds)
            return true;
    }
    return false;
}

static bool find_split_table(const tabulation *t, uint32_t features, ac_convert_op *op)
{
    const int lowest = (int)ac_lowest(t->args.to);
    uint8_t y[BYTES];
    for (int i = 0; i < BYTES; i++)
        y[t->inputs[i]] = (uint8_t)(t->results[0][i] - lowest);
    int high[HIGHS];
    int low[LOWS];
    if (t->channels > 1 || !split(y, high, low))
        return false;
    ac_split_table *table = &op->listed.table;
    *table = (ac_split_table){.by_low = {0}};
    for (int x = 0; x < BYTES; x++) {
        const int h = x / LOWS;
        table->by_low[x % LOWS] = (uint8_t)(low[x % LOWS] + lowest);
        table->carries[x % LOWS] |=
            (uint8_t)((y[x] > 0 && high[h] + low[x % LOWS] < y[x]) << (7 - h));
        table->by_high[0][h] = (int8_t)(high[h] / 2);
        table->by_high[1][h] = (int8_t)(high[h] - high[h] / 2);
    }
    ac_begin_convert_op(op, AC_CONVERT_SPLIT_TABLE, &t->args, features);
    return true;
}

bool ac_append_byte_op(ac_op_list *ops, bool varies, uint32_t features, ac_op_list *list)
{
    tabulation t;
    compute_results(ops, varies ? AC_MAX_LISTED_CHANNELS : 1, &t);
    ac_convert_op op;
    memset(&op.listed, 0, sizeof op.listed);
    if (!find_addend(&t, features, &op) && !find_line(&t, features, &op) &&
        !find_split_table(&t, features, &op))
        return false;
    ac_append_op(list, &op.op, ops->to);
    return true;
}
