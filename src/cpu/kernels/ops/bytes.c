/* Any ops from bytes to bytes have only 256 results in each channel. Planning computes them all,
 * and looks for the cheapest kernel that gives exactly those. */
#include "cpu/kernels/ops/arithmetic.h"
#include "cpu/kernels/ops/convert.h"

#include <string.h>

enum { BYTE_VALUES = 256, HIGHS = 8, LOWS = 32 };

/* With fewer elements in a channel, finding an op for all 256 bytes takes longer than it saves. */
enum { LEAST_TABULATED_ELEMENTS = 1024 };

/* The inputs in ascending order, and their results in each channel. */
typedef struct tabulation {
    ac_convert_args args;
    int channels;
    uint8_t inputs[BYTE_VALUES];
    uint8_t results[AC_MAX_LISTED_CHANNELS][BYTE_VALUES];
} tabulation;

static bool is_byte(ac_type type)
{
    return type == AC_TYPE_I8 || type == AC_TYPE_U8;
}

/* Runs a chain that reads only `input` on all its values. Its ops are planned in `room`. */
static AC_NOINLINE void compute_results(ac_op_chain chain, ac_value input, int channels,
                                        uint32_t features, void *room, tabulation *t)
{
    enum { AT_ONCE = 64 };
    ac_op_step steps[AC_MAX_OPS];
    for (int i = 0; i < chain.count; i++) {
        steps[i] = chain.at[i];
        for (ac_value *in = steps[i].in; in != steps[i].in + steps[i].desc->input_count; in++)
            if (in->home == input.home && in->at == input.at)
                *in = (ac_value){AC_IN_SOURCE, 1, 0};
    }
    ac_op_list ops;
    ac_plan_ops((ac_op_chain){steps, chain.count, 0}, t->args.from, features, room, &ops);
    const ac_op_needs needs = ac_needs_of(&ops);
    const ptrdiff_t bytes =
        AT_ONCE * needs.element_bytes + (needs.plane_bytes + 1) * AC_VECTOR_BYTES;
    uint8_t *const scratch = AC_NEW_SCRATCH(bytes);
    ac_place_ops(&ops, AT_ONCE, 1, &(ac_scratch){.size = bytes}, ops.records);
    const ac_op *const first = (const ac_op *)ops.records;
    for (int i = 0; i < BYTE_VALUES; i++)
        t->inputs[i] = (uint8_t)(i + ac_lowest(ops.from));
    t->channels = 1;
    for (int c = 0; c < channels; c++) {
        for (const ac_op *op = first; op; op = ac_next_op(op))
            if (op->plane_count > 0)
                op->load_planes(op, NULL, (ac_channel_run){c, 0, 1}, scratch + op->planes_slot, 1);
        for (ptrdiff_t i = 0; i < BYTE_VALUES; i += AT_ONCE)
            ac_run_ops(first, &(ac_op_input){t->inputs + i, 1, 0},
                       &(ac_op_tile){1, AT_ONCE, t->results[c] + i, .planes.length = 1}, 0,
                       scratch);
        if (memcmp(t->results[c], t->results[0], BYTE_VALUES) != 0)
            t->channels = channels;
    }
}

static bool find_addend(const tabulation *t, uint32_t features, ac_convert_op *op)
{
    for (int c = 0; c < t->channels; c++) {
        const uint8_t addend = (uint8_t)(t->results[c][0] - t->inputs[0]);
        for (int i = 0; i < BYTE_VALUES; i++)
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
        const bool is_new = c == 0 || memcmp(t->results[c], t->results[c - 1], BYTE_VALUES) != 0;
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
 * relaxation solves. It has a solution if y is a rounded line, however its ties fall.
 *
 * With `even`, each high is even, so that its two halves are alike and a kernel looks up only one.
 * That succeeds where the line rises by an even number in 32 steps, as most lines with ties do. */
static bool split(const uint8_t *y, bool even, int *high, int *low)
{
    for (int h = 0; h < HIGHS; h++)
        high[h] = 2 * INT8_MAX;
    memset(low, 0, LOWS * sizeof *low);
    for (int round = 0; round <= HIGHS + 1; round++) {
        bool holds = true;
        for (int x = 0; x < BYTE_VALUES; x++)
            if (y[x] < UINT8_MAX && high[x / LOWS] + low[x % LOWS] > y[x])
                high[x / LOWS] = (y[x] - low[x % LOWS]) & (even ? ~1 : ~0);
        for (int x = 0; x < BYTE_VALUES; x++) {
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
    uint8_t y[BYTE_VALUES];
    for (int i = 0; i < BYTE_VALUES; i++)
        y[t->inputs[i]] = (uint8_t)(t->results[0][i] - lowest);
    int high[HIGHS];
    int low[LOWS];
    if (t->channels > 1)
        return false;
    for (bool even = true; !split(y, even, high, low); even = false)
        if (!even)
            return false;
    ac_split_table *table = &op->listed.table;
    *table = (ac_split_table){.by_low = {0}};
    for (int x = 0; x < BYTE_VALUES; x++) {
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

/* The last resort takes any results, if all channels have the same. */
static bool append_table(const tabulation *t, ac_value input, ac_value result, uint32_t features,
                         ac_op_list *list)
{
    static const ac_kernels kernels = AC_TWINS(table);
    if (t->channels > 1)
        return false;
    ac_table_op op;
    ac_begin_arithmetic_op(&op.head, &kernels, features, result);
    ac_add_input(&op.head, (ac_argument){.value = input});
    op.head.op.size = sizeof op;
    op.head.op.broadcasts = false;
    for (int i = 0; i < BYTE_VALUES; i++)
        op.table[t->inputs[i]] = t->results[0][i];
    ac_append_op(list, &op.head.op, t->args.to);
    return true;
}

/* Appends one op for a whole chain, which takes `input` to bytes. False unless that pays. */
static AC_NOINLINE bool append_byte_op(ac_op_chain chain, ac_value input, uint32_t features,
                                       ac_op_list *list)
{
    const ac_op_step *last = &chain.at[chain.count - 1];
    int channels = 1;
    for (int i = 0; i < chain.count; i++)
        channels = chain.at[i].desc->varies ? AC_MAX_LISTED_CHANNELS : channels;
    if ((chain.count == 1 && last->desc->is_cast) ||
        chain.elements < channels * LEAST_TABULATED_ELEMENTS)
        return false;
    tabulation t;
    t.args = (ac_convert_args){.from = chain.at->desc->from, .to = last->desc->to};
    compute_results(chain, input, channels, features, list->records + list->used, &t);
    ac_convert_op op;
    memset(&op.listed, 0, sizeof op.listed);
    if (!find_addend(&t, features, &op) && !find_line(&t, features, &op) &&
        !find_split_table(&t, features, &op))
        return append_table(&t, input, ac_result_of(last), features, list);
    op.op.in[0] = input;
    op.op.out = ac_result_of(last);
    ac_append_op(list, &op.op, t.args.to);
    return true;
}

/* Whether a value is the result of one of a chain's first `count` steps. */
static bool is_made_by(ac_op_chain chain, int count, ac_value value)
{
    return value.home == AC_IN_SLOT && value.at >= chain.at->name &&
           value.at < chain.at->name + count;
}

/* Whether a chain's first `count` steps read only `input`, and leave only their last result. */
static bool is_function_of(ac_op_chain chain, int count, ac_value input)
{
    for (int i = 0; i < chain.count; i++) {
        const ac_op_step *step = &chain.at[i];
        if (i < count && (step->desc->table_count > 0 || step->desc->is_callers))
            return false;
        for (const ac_value *in = step->in; in != step->in + step->desc->input_count; in++) {
            const bool is_known = in->home == AC_IN_RECORD || is_made_by(chain, count, *in) ||
                                  (in->home == input.home && in->at == input.at);
            if (i < count ? !is_known : is_made_by(chain, count - 1, *in))
                return false;
        }
    }
    return true;
}

int ac_tabulate(ac_op_chain chain, uint32_t features, ac_op_list *list)
{
    const ac_value *input = chain.at->in;
    while (input->home == AC_IN_RECORD)
        input++;
    int count = is_byte(chain.at->desc->from) ? chain.count : 0;
    while (
        count > 0 &&
        !(is_byte(chain.at[count - 1].desc->to) && is_function_of(chain, count, *input) &&
          append_byte_op((ac_op_chain){chain.at, count, chain.elements}, *input, features, list)))
        count--;
    return count;
}
