#include "cpu/kernels/reduce/costs.h"

#include "core/arithmetic.h"
#include "cpu/kernels/copy/costs.h"

enum {
    CALL_COST = 90,         /* A step of the loop around a kernel, and the kernel's set-up. */
    LOADED_BYTES = 3 << 10, /* What a loaded block usually holds. */
};

static float at_most(ptrdiff_t value, ptrdiff_t limit)
{
    return (float)ac_min(value, limit);
}

static float smaller(float a, float b)
{
    return a < b ? a : b;
}

/* The share of one vector in a cost that `bytes` pay together. */
static float shared(float cost, float bytes)
{
    return cost * AC_VECTOR_BYTES / bytes;
}

/* The vectors that cover `bytes`, for each vector's worth of them. */
static float covering(ptrdiff_t bytes)
{
    return shared((float)ac_divide_up(bytes, AC_VECTOR_BYTES), (float)bytes);
}

static float finishing(const ac_reduce_problem *problem)
{
    return problem->method.costs.finish / (float)problem->count;
}

float ac_least_cost(const ac_reduce_problem *problem)
{
    return problem->method.costs.add + finishing(problem);
}

float ac_rows_cost(const ac_reduce_problem *problem, ptrdiff_t bytes, ptrdiff_t rows)
{
    /* Each row has a loop, which four outputs can share, and each output has its lanes added up. */
    const bool has_loop = bytes > 2 * AC_VECTOR_BYTES;
    const float per_row = (has_loop ? 3.0F : 2.0F) + (problem->outputs < 4 ? 12.0F : 0.0F) +
                          problem->method.costs.row;
    const float per_output = (has_loop ? 6.0F : 4.0F) + 2 * problem->method.costs.row;
    return problem->method.costs.add * covering(bytes) +
           shared(per_row + per_output / (float)rows, (float)bytes) + finishing(problem);
}

float ac_channels_cost(const ac_reduce_problem *problem, ptrdiff_t outputs)
{
    const float per_call = at_most(outputs, 1024) * at_most(problem->count, AC_COLUMN_DEPTH);
    return (problem->method.costs.add + 3) * covering(outputs * problem->width) +
           finishing(problem) + shared(CALL_COST, per_call * (float)problem->width);
}

/* A narrow strip spends more on its loop than on its additions. */
static inline float strips_cost(const ac_reduce_problem *problem, ptrdiff_t bytes, bool many_runs)
{
    const float loop = 4 / at_most(ac_divide_up(bytes, AC_VECTOR_BYTES), 8);
    const ptrdiff_t least = problem->method.costs.least_strip * AC_VECTOR_BYTES;
    if (bytes < least && !many_runs)
        return shared((problem->method.costs.add + 1) * (float)problem->method.costs.least_strip,
                      (float)bytes);
    return (problem->method.costs.add + loop) * covering(bytes);
}

float ac_columns_cost(const ac_reduce_problem *problem, ptrdiff_t bytes)
{
    return strips_cost(problem, bytes, false) + finishing(problem);
}

float ac_wide_row_cost(const ac_reduce_problem *problem, const ac_wide_row *row,
                       const ac_axis *last)
{
    const ptrdiff_t steps = row->copies > 1 ? row->copies : ac_min(last->extent, 512);
    const ptrdiff_t bytes = ((steps - 1) * row->pitch + row->span) * problem->width;
    const ptrdiff_t terms = problem->count / (row->combined * row->copies);
    const float lanes_per_element = (float)bytes / (float)(steps * row->elements * problem->width);

    /* After the last term every lane is combined and finished, gaps and all, and then stored. */
    const float growth = (float)problem->method.partial_bytes / (float)problem->width;
    const float per_term = 2 + problem->method.costs.combine;
    const float combining = row->combined > 1 ? growth * (per_term * (float)row->combined + 2) : 0;
    const float storing = lanes_per_element * (float)row->combined > 1 ? 4 : 0;
    float once = combining + problem->method.costs.finish + storing;
    /* With one term the kernel would only copy, and packing would not repay that. */
    if (terms > 1 && row->reduced_axes == 1 && row->copies == 1 && row->pitch == row->elements &&
        ac_can_pack(problem, row->spacing)) {
        /* Every lane is stored, but only the outputs are combined and finished. A combining's
         * vectors then lie apart, which costs half as much again. */
        const float packing =
            1.5F * combining * covering(row->spacing * problem->method.partial_bytes);
        once = 3 * growth + (packing + problem->method.costs.finish) / (float)row->combined;
    }
    float terms_per_call = at_most(terms, AC_COLUMN_DEPTH);
    if (row->copies > 1) {
        once =
            growth * 4 * per_term + once / (float)row->copies + shared(4 * CALL_COST, (float)bytes);
        /* A block is a few rows of wide rows, and takes a second call for what those leave. */
        terms_per_call = smaller(terms_per_call, 2 * (float)ac_max(last->extent / row->copies, 4));
        terms_per_call /= last->extent % row->copies != 0 ? 2 : 1;
    } else if (terms <= AC_COLUMN_DEPTH && problem->kept.rank > row->kept_axes + 1) {
        terms_per_call *= 8; /* As narrow columns, a call takes many runs. */
    }
    return lanes_per_element *
           (strips_cost(problem, bytes,
                        row->copies == 1 && problem->kept.rank > row->kept_axes + 1) +
            covering(bytes) * once / (float)terms +
            shared(CALL_COST, (float)bytes * terms_per_call));
}

float ac_elements_cost(const ac_reduce_problem *problem)
{
    const float per_element = problem->method.costs.scalar * (1 + 2 / (float)problem->count);
    return shared(per_element, (float)problem->width) + finishing(problem);
}

/* What a shuffle or a transpose would take to load the run `along`, beside the run `across`. */
static float special_load_cost(ptrdiff_t width, ac_axis along, ac_axis across, float otherwise)
{
    const ptrdiff_t step = along.src / width;
    const ptrdiff_t bytes = along.extent * width;
    if (step == 0 || bytes < AC_VECTOR_BYTES)
        return otherwise;
    if (step <= 8 && bytes >= 8 * AC_VECTOR_BYTES)
        otherwise = smaller(otherwise, step < 4 ? 5 : 1.5F * (float)step);
    if (across.src != width)
        return otherwise;
    if (step <= ac_max_channels(width))
        return smaller(otherwise,
                       (step <= 4 ? 4.0F : 7.0F) * (float)step / at_most(across.extent, step));
    return smaller(otherwise, 10 * covering(bytes) * covering(across.extent * width));
}

float ac_load_cost(const ac_reduce_problem *problem, const ac_space *inner, const ac_space *outer)
{
    /* A vector has at most four axes. */
    ac_space tile;
    tile.width = inner->width;
    tile.rank = (int)ac_min(inner->rank + outer->rank, 4);
    for (int depth = 0; depth < tile.rank; depth++)
        tile.axes[tile.rank - 1 - depth] = depth < inner->rank
                                               ? ac_space_inner(inner, depth)
                                               : ac_space_inner(outer, depth - inner->rank);
    const float calls = shared(
        3 * CALL_COST, at_most(problem->outputs * problem->count * problem->width, LOADED_BYTES));
    /* Ops read a long enough run where it lies. */
    const ac_axis run = ac_input_run(&tile);
    if (problem->before && run.src == tile.width.src && run.extent >= AC_OP_LANES)
        return calls + shared(6, (float)(run.extent * problem->width));
    const float move = special_load_cost(inner->width.src, ac_input_run(inner), ac_input_run(outer),
                                         ac_lookup_cost(&tile));
    const float sliding = 1.15F; /* Blocks overlap by about so much. */
    return sliding * move * (float)inner->width.src / (float)problem->width + calls;
}
