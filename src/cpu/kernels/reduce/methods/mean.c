/* The mean, on which the other sums build.
 *
 * Integers total exactly in 64 bits, and f32 sums in f64. An f64 total is compensated, and takes
 * two words. So no error grows with the length of a sum. */
#include "core/checks.h"
#include "core/error.h"
#include "cpu/compensated.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/reduce/methods/finish_args.h"
#include "cpu/kernels/reduce/methods/methods.h"
#include "cpu/kernels/reduce/methods/sound_sums.h"
#include "cpu/portable/reduce/scalar.h"

ac_reduce_family ac_sum_backends = {&ac_portable_sums, AC_IF_NEON(ac_neon_sums),
                                    AC_IF_NEON(ac_dotprod_sums)};

static ptrdiff_t combine(const ac_reduce_plan_body *plan, ac_combining how, void *sums,
                         ptrdiff_t lanes)
{
    return ac_combine_lanes(plan->finish_args.from, how, sums, lanes);
}

void ac_clear_to_zero(const ac_reduce_plan_body *plan, void *partials)
{
    memset(partials, 0, (size_t)plan->lanes * plan->partial_bytes);
}

static void add_to_totals(const ac_finish_args *args, void *words, const void *sums,
                          ptrdiff_t count, ptrdiff_t first)
{
    (void)first;
    const ac_type type = args->from;
    ac_total *totals = words;
    for (ptrdiff_t i = 0; i < count; i++) {
        if (type == AC_TYPE_F64)
            ac_add_compensated((ac_compensated *)totals + i, ac_float_sum(type, sums, i));
        else if (ac_is_float(type))
            totals[i].real += ac_float_sum(type, sums, i);
        else
            totals[i].integer += ac_integer_sum(type, sums, i);
    }
}

static void merge_totals(const ac_finish_args *args, void *words, const void *more, ptrdiff_t count)
{
    const ac_type type = args->from;
    ac_total *totals = words;
    const ac_total *terms = more;
    for (ptrdiff_t i = 0; i < count; i++) {
        if (type == AC_TYPE_F64)
            ac_add_compensated((ac_compensated *)totals + i,
                               ac_compensated_value((const ac_compensated *)terms + i));
        else if (ac_is_float(type))
            totals[i].real += terms[i].real;
        else
            totals[i].integer += terms[i].integer;
    }
}

static void finish_totals(const ac_finish_args *args, const void *words, ptrdiff_t count,
                          uint8_t *dst)
{
    const ac_type from = args->from;
    const ac_type to = args->to;
    const ptrdiff_t width = ac_width_of(to);
    const ac_total *totals = words;
    for (ptrdiff_t i = 0; i < count; i++, dst += width) {
        if (from == AC_TYPE_F64)
            ac_store_float_mean(to, &args->sum,
                                ac_compensated_value((const ac_compensated *)totals + i), dst);
        else if (ac_is_float(from))
            ac_store_float_mean(to, &args->sum, totals[i].real, dst);
        else if (width <= 2)
            ac_store_integer_mean(to, &args->sum, totals[i].integer, dst);
        else
            ac_store_cast_sum(from, to, &args->sum, totals[i].integer, dst);
    }
}

static const ac_reducer reducer = {combine, ac_clear_to_zero, add_to_totals, merge_totals,
                                   finish_totals};

/* The method of a type of `width` bytes, whose sums have `sum_width`. An i32 partial takes as many
 * `terms` as cannot overflow it. An i64 partial takes no more than those of i16: its finish is a
 * multiplication in f64, which is exact only below 2^48. */
#define METHOD(width, sum_width, words, terms, add, finish, scalar)                                \
    {                                                                                              \
        .family = ac_sum_backends, .reducer = &reducer, .partial_bytes = (sum_width),              \
        .total_words = (words), .most_terms = (terms),                                             \
        .short_row_step = AC_SHORT_ROW_STEP_BYTES / (width),                                       \
        .long_row_step = AC_LONG_ROW_STEP_BYTES / (width) / ((sum_width) > (width) ? 2 : 1),       \
        .streams = true, .packs = true, .costs = {add, finish, scalar, 0, 0, 0},                   \
    }

static const ac_reduce_method methods[AC_TYPES] = {
    [AC_TYPE_I8] = METHOD(1, 4, 1, INT32_MAX / UINT8_MAX, 2.6F, 34, 7),
    [AC_TYPE_U8] = METHOD(1, 4, 1, INT32_MAX / UINT8_MAX, 2.6F, 34, 7),
    [AC_TYPE_I16] = METHOD(2, 4, 1, INT32_MAX / -INT16_MIN, 2.6F, 32, 7),
    [AC_TYPE_I32] = METHOD(4, 8, 1, INT32_MAX / -INT16_MIN, 2.6F, 14, 7),
    [AC_TYPE_F16] = METHOD(2, 4, 1, 0, 4.6F, 14, 18),
    [AC_TYPE_BF16] = METHOD(2, 4, 1, 0, 4.6F, 14, 8),
    [AC_TYPE_F32] = METHOD(4, 4, 1, 0, 1.6F, 6, 7),
    [AC_TYPE_F64] = METHOD(8, 8, 2, 0, 1.6F, 6, 7),
};

ac_status ac_mean_method(const ac_tensor_info *input, const ac_tensor_info *output,
                         const ac_reduce_desc *desc, ac_reduce_problem *problem, ac_error *error)
{
    problem->method = methods[problem->type];
    problem->method.reduction = desc->reduction;
    problem->method.are_sound = ac_check_of_sums(desc->reduction, problem->type, problem->count);
    ac_choose_finish(ac_sum_backends, problem->type, problem);
    return ac_plan_finish(input, output, desc, problem->count, &problem->method.finish_args, error);
}

ac_status ac_check_mean_type(ac_type type, ac_error *error)
{
    if ((size_t)type < AC_TYPES && methods[type].family)
        return AC_OK;
    return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                   "the mean of input type %s is unsupported: it takes f16, bf16, f32, f64, i8, "
                   "u8, i16 and i32",
                   ac_type_name(type));
}

ac_status ac_plan_mean_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                              const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    static const ac_reduce_desc mean = {.reduction = AC_REDUCE_MEAN};
    ac_reduce_problem problem;
    AC_TRY(ac_pose_reduction(input, output, NULL, options, &problem, error));
    if (problem.count == 1 && ac_same_quantization(input, output))
        return ac_plan_copy_engine(input, 0, output, options, plan, error);
    AC_TRY(ac_mean_method(input, output, &mean, &problem, error));
    if (problem.count == 0) {
        const ac_element_bits nothing = ac_result_of_nothing(&problem.method, true);
        return ac_plan_fill_engine(&nothing, output, options, plan, error);
    }
    ac_plan_reduction(&problem, plan);
    return AC_OK;
}
