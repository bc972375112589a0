/* Argmin and argmax. A partial is a rank whose index counts from the first term that the partials
 * hold, and a total is a whole ac_rank: see order.h. */
#include "cpu/kernels/reduce/methods/methods.h"

ac_reduce_family ac_argmin_backends = {&ac_portable_ranks, AC_IF_NEON(ac_neon_argmin)};
ac_reduce_family ac_argmax_backends = {&ac_portable_ranks, AC_IF_NEON(ac_neon_argmax)};

static void add_to_totals(const ac_finish_args *args, void *totals, const void *partials,
                          ptrdiff_t count, ptrdiff_t first)
{
    const ptrdiff_t width = ac_width_of(args->from);
    for (ptrdiff_t i = 0; i < count; i++) {
        ac_rank rank = ac_load_rank(width, partials, i);
        rank.place =
            ac_place_of(args->order, (uint64_t)first + ac_index_of(width, args->order, rank));
        ac_put_rank(8, totals, i, rank, true);
    }
}

static void merge_totals(const ac_finish_args *args, void *totals, const void *more,
                         ptrdiff_t count)
{
    (void)args;
    for (ptrdiff_t i = 0; i < count; i++)
        ac_put_rank(8, totals, i, ac_load_rank(8, more, i), true);
}

/* Totals are stored as the ranks of 8-byte elements are. */
static void finish_totals(const ac_finish_args *args, const void *totals, ptrdiff_t count,
                          uint8_t *dst)
{
    ac_portable_ranks.types[AC_TYPE_U64].finish(args, totals, count, dst);
}

static const ac_reducer reducer = {NULL, NULL, add_to_totals, merge_totals, finish_totals};

/* Whether simplifying has turned the reduced axis around, to make its stride positive. The engine
 * then meets the first of equals last, and the finish counts its index from the other end. */
static bool is_reversed(const ac_tensor_info *input, const ac_tensor_info *output)
{
    for (int a = 0; a < input->shape.rank; a++)
        if (input->shape.extents[a] != output->shape.extents[a])
            return input->strides[a] < 0;
    return false;
}

ac_status ac_index_method(const ac_tensor_info *input, const ac_tensor_info *output,
                          const ac_reduce_desc *desc, ac_reduce_problem *problem, ac_error *error)
{
    (void)error;
    const bool lowest = desc->reduction == AC_REDUCE_ARGMIN;
    const bool reversed = is_reversed(input, output);
    const ptrdiff_t width = problem->width;
    const ptrdiff_t rank_bytes = 2 * ac_half_rank_bytes(width);
    const float add = width == 2 ? 12 : 5;
    problem->method = (ac_reduce_method){
        .reduction = desc->reduction,
        .family = lowest ? ac_argmin_backends : ac_argmax_backends,
        .reducer = &reducer,
        .partial_bytes = (uint8_t)rank_bytes,
        .total_words = sizeof(ac_rank) / sizeof(ac_total),
        .most_terms = width <= 2 ? UINT16_MAX + 1 : INT32_MAX,
        .short_row_step = AC_SHORT_ROW_STEP_BYTES / width,
        .long_row_step = AC_RANKS_STEP_BYTES / width,
        .costs = {add, .finish = width == 1 ? 45 : 30, .scalar = 12, .row = 3 + add / 3,
                  .least_strip = 4},
        .finishes_apart = ac_width_of(output->type) > rank_bytes,
        .finish_args = {(uint8_t)input->type, (uint8_t)output->type,
                        .order = {(uint8_t)input->type, lowest, desc->last_index != reversed},
                        .reversed_extent = reversed ? problem->count : 0},
    };
    ac_choose_finish(problem->method.family, input->type, problem);
    return AC_OK;
}
