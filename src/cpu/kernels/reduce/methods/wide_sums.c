/* Sums and means of u16, u32, i64 and u64. Their partials are exact, and serve as totals too. */
#include "cpu/kernels/reduce/methods/finish_args.h"
#include "cpu/kernels/reduce/methods/methods.h"
#include "cpu/wide_sum.h"

static ac_reduce_family backends = {&ac_portable_wide_sums};

static void merge_totals(const ac_finish_args *args, void *totals, const void *more,
                         ptrdiff_t count)
{
    (void)args;
    for (ptrdiff_t i = 0; i < count; i++) {
        ((ac_wide_sum *)totals)[i].low += ((const ac_wide_sum *)more)[i].low;
        ((ac_wide_sum *)totals)[i].high += ((const ac_wide_sum *)more)[i].high;
    }
}

static void add_to_totals(const ac_finish_args *args, void *totals, const void *partials,
                          ptrdiff_t count, ptrdiff_t first)
{
    (void)first;
    merge_totals(args, totals, partials, count);
}

/* Leaves the magnitude of a sum, with `low` below 2^32. Returns whether it was negative. */
static bool take_sign(ac_type type, ac_wide_sum *sum)
{
    sum->high += sum->low >> 32;
    sum->low &= UINT32_MAX;
    if (type != AC_TYPE_I64 || sum->high >> 63 == 0)
        return false;
    sum->high = ~sum->high + (sum->low == 0);
    sum->low = (0 - sum->low) & UINT32_MAX;
    return true;
}

/* Long division toward zero, saturated to 64 bits. The remainder fits in 32: either the divisor
 * does, or the terms are of 16 bits and `high` does. */
static uint64_t quotient(ac_wide_sum sum, uint64_t divisor)
{
    const uint64_t high = sum.high / divisor;
    const uint64_t low = (sum.high % divisor << 32 | sum.low) / divisor;
    return high > UINT32_MAX ? UINT64_MAX : high << 32 | low;
}

static void finish(const ac_finish_args *args, const void *sums, ptrdiff_t count, uint8_t *dst)
{
    const ptrdiff_t width = ac_width_of(args->to);
    for (ptrdiff_t i = 0; i < count; i++, dst += width) {
        ac_wide_sum sum = ((const ac_wide_sum *)sums)[i];
        const bool is_negative = take_sign(args->from, &sum);
        if (args->to == AC_TYPE_F32) {
            const double magnitude =
                ((double)sum.high * 0x1p32 + (double)sum.low) * args->sum.factor;
            memcpy(dst, &(float){(float)(is_negative ? -magnitude : magnitude)}, sizeof(float));
        } else {
            const uint64_t limit = ac_highest(args->to) + is_negative;
            const uint64_t exact = quotient(sum, (uint64_t)args->sum.divisor);
            const uint64_t magnitude = exact < limit ? exact : limit;
            ac_store_bits(width, dst, is_negative ? 0 - magnitude : magnitude);
        }
    }
}

static const ac_reducer reducer = {NULL, NULL, add_to_totals, merge_totals, finish};

ac_status ac_wide_sum_method(const ac_tensor_info *input, const ac_tensor_info *output,
                             const ac_reduce_desc *desc, ac_reduce_problem *problem,
                             ac_error *error)
{
    problem->method = (ac_reduce_method){
        .reduction = desc->reduction,
        .family = backends,
        .reducer = &reducer,
        .partial_bytes = sizeof(ac_wide_sum),
        .total_words = sizeof(ac_wide_sum) / sizeof(ac_total),
        .most_terms = PTRDIFF_MAX,
        .costs = {.add = 16, .finish = 60},
        .finish = finish,
    };
    return ac_plan_finish(input, output, desc, problem->count, &problem->method.finish_args, error);
}
