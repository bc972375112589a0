/* The variance. Its partials are moments in f64, which serve as totals too: see moments.h. */
#include "cpu/kernels/reduce/methods/finish_args.h"
#include "cpu/kernels/reduce/methods/methods.h"
#include "cpu/moments.h"
#include "cpu/portable/reduce/scalar.h"

ac_reduce_family ac_moments_backends = {&ac_portable_moments, AC_IF_NEON(ac_neon_moments)};

static AC_NOINLINE void merge_totals(const ac_finish_args *args, void *totals, const void *more,
                                     ptrdiff_t count)
{
    (void)args;
    for (ptrdiff_t i = 0; i < count; i++)
        ac_merge_moments((ac_moments *)totals + i, ((const ac_moments *)more)[i]);
}

static void add_to_totals(const ac_finish_args *args, void *totals, const void *partials,
                          ptrdiff_t count, ptrdiff_t first)
{
    (void)first;
    merge_totals(args, totals, partials, count);
}

static ptrdiff_t fold(const ac_reduce_plan_body *plan, ac_fold how, void *partials, ptrdiff_t lanes)
{
    lanes -= (ptrdiff_t)(how.terms - 1) * how.spacing;
    for (ac_moments *lane = partials; lane != (ac_moments *)partials + lanes; lane++)
        for (ptrdiff_t term = 1; term < how.terms; term++)
            ac_merge_moments(lane, lane[term * how.spacing]);
    (void)plan;
    return lanes;
}

static void finish(const ac_finish_args *args, const void *partials, ptrdiff_t count, uint8_t *dst)
{
    const ac_moments *moments = partials;
    const ac_sum_finish by = args->sum; /* Which the stores cannot alias. */
    const ac_type type = args->to;
    const ptrdiff_t width = ac_width_of(type);
    const double room = width == 1 ? (double)ac_highest(type) - by.zero_point : 0;
    for (ptrdiff_t i = 0; i < count; i++, dst += width) {
        if (width > 1) {
            ac_store_float_mean(type, &by, moments[i].squares, dst);
        } else {
            const double steps = moments[i].squares * by.factor;
            *dst = (uint8_t)(by.zero_point + (int32_t)(steps < room ? steps + 0.5 : room));
        }
    }
}

static const ac_reducer reducer = {fold, ac_clear_to_zero, add_to_totals, merge_totals, finish};

ac_status ac_variance_method(const ac_tensor_info *input, const ac_tensor_info *output,
                             const ac_reduce_desc *desc, ac_reduce_problem *problem,
                             ac_error *error)
{
    const float per_output = 24;
    const float add = problem->width == 4 ? 7 : 14;
    problem->method = (ac_reduce_method){
        .reduction = AC_REDUCE_VARIANCE,
        .family = ac_moments_backends,
        .reducer = &reducer,
        .partial_bytes = sizeof(ac_moments),
        .total_words = sizeof(ac_moments) / sizeof(ac_total),
        .most_terms = PTRDIFF_MAX,
        .long_row_step = AC_SQUARES_STEP,
        .costs = {add, .finish = per_output * AC_VECTOR_BYTES / (float)problem->width, .scalar = 20,
                  .row = 40, .least_strip = 4},
        .finish = finish,
    };
    return ac_plan_finish(input, output, desc, problem->count, &problem->method.finish_args, error);
}
