/* The variance. Its partials and totals are moments: see moments.h. */
#include "core/conversion.h"
#include "core/error.h"
#include "cpu/kernels/reduce/methods/finish_args.h"
#include "cpu/kernels/reduce/methods/methods.h"
#include "cpu/kernels/reduce/sum_vectors.h"
#include "cpu/moments.h"

#include <float.h>

ac_reduce_family ac_moments_backends = {&ac_portable_moments, AC_IF_NEON(ac_neon_moments)};

static void add_to_totals(const ac_finish_args *args, void *totals, const void *partials,
                          ptrdiff_t count, ptrdiff_t first)
{
    (void)first;
    for (ptrdiff_t i = 0; i < count; i++)
        ac_merge_moments((ac_moments *)totals + i, ac_load_moments(args->from, partials, i));
}

/* Totals are stored as the partials of f64 are. */
static void merge_totals(const ac_finish_args *args, void *totals, const void *more,
                         ptrdiff_t count)
{
    (void)args;
    add_to_totals(&(ac_finish_args){.from = AC_TYPE_F64}, totals, more, count, 0);
}

static void finish_totals(const ac_finish_args *args, const void *totals, ptrdiff_t count,
                          uint8_t *dst)
{
    ac_portable_moments.types[AC_TYPE_F64].finish(args, totals, count, dst);
}

static ptrdiff_t combine(const ac_reduce_plan_body *plan, ac_combining how, void *partials,
                         ptrdiff_t lanes)
{
    const ac_type type = plan->finish_args.from;
    lanes = ac_lanes_after(how, lanes);
    for (ptrdiff_t lane = 0; lane < lanes; lane++) {
        ac_moments all = {0, 0, 0};
        for (ptrdiff_t term = 0; term < how.terms; term++)
            ac_merge_moments(&all, ac_load_moments(type, partials, lane + term * how.spacing));
        ac_put_moments(type, partials, lane, all, false);
    }
    return lanes;
}

static const ac_reducer reducer = {combine, ac_clear_to_zero, add_to_totals, merge_totals,
                                   finish_totals};

/* The even or the odd lanes of two vectors. */
#ifdef __clang__
#define UNZIP(a, b, odd) __builtin_shufflevector(a, b, odd, 2 + (odd), 4 + (odd), 6 + (odd))
#else
#define UNZIP(a, b, odd) __builtin_shuffle(a, b, (ac_u32_vector){0, 2, 4, 6} + (odd))
#endif

/* Moments are sound if their squares have not overflowed, and the deviation is at least 1e-5 of the
 * mean: below that, the rounding of the blocks' means shows. Equal terms give exactly 0. */
static bool are_sound(const ac_reduce_plan_body *plan, const void *partials, ptrdiff_t count,
                      bool are_totals)
{
#define IS_SPREAD(squares, mean) (((squares) >= least * (mean) * (mean)) | ((squares) == 0))

    const float least = 1e-10F * (float)plan->finish_args.sum.divisor;
    const bool is_f64 = plan->finish_args.from == AC_TYPE_F64;
    if (are_totals || is_f64) {
        for (const ac_moments *m = partials; count > 0; count--, m++)
            if (!(m->squares <= (is_f64 ? DBL_MAX : FLT_MAX) && IS_SPREAD(m->squares, m->mean)))
                return false;
        return true;
    }
    const ac_narrow_moments *m = partials;
    ac_u32_vector narrow = {0};
    ac_f32_vector all = {0}; /* If the sum of all squares is finite, so is each. */
    for (const ac_narrow_moments *end = m + (count & -4); m != end; m += 4) {
        const ac_f32_vector *v = (const ac_f32_vector *)m;
        const ac_f32_vector first = UNZIP(v[0], v[1], 1); /* Centres and squares in turn. */
        const ac_f32_vector second = UNZIP(v[2], v[3], 1);
        const ac_f32_vector squares = UNZIP(first, second, 1);
        const ac_f32_vector centres = UNZIP(first, second, 0);
        narrow |= ~(ac_u32_vector)IS_SPREAD(squares, centres);
        all += squares;
    }
    for (ptrdiff_t i = 0; i < count % 4; i++) {
        narrow[0] |= !IS_SPREAD(m[i].squares, m[i].centre);
        all[0] += m[i].squares;
    }
    return !(narrow[0] | narrow[1] | narrow[2] | narrow[3]) &&
           all[0] + all[1] + all[2] + all[3] <= FLT_MAX;
#undef IS_SPREAD
}

ac_status ac_variance_method(const ac_tensor_info *input, const ac_tensor_info *output,
                             const ac_reduce_desc *desc, ac_reduce_problem *problem,
                             ac_error *error)
{
    const float per_output = 9; /* Instructions to finish one. */
    const float add = problem->width == 4 ? 7 : 14;
    problem->method = (ac_reduce_method){
        .reduction = AC_REDUCE_VARIANCE,
        .family = ac_moments_backends,
        .reducer = &reducer,
        .are_sound = ac_is_float(problem->type) ? are_sound : NULL,
        .partial_bytes = (uint8_t)ac_moments_bytes(problem->type),
        .total_words = sizeof(ac_moments) / sizeof(ac_total),
        .long_row_step = AC_SQUARES_STEP,
        .costs = {add, .finish = per_output * AC_VECTOR_BYTES / (float)problem->width, .scalar = 20,
                  .row = 26, .combine = 20, .least_strip = 4},
    };
    ac_reduce_method *method = &problem->method;
    AC_TRY(ac_plan_finish(input, output, desc, problem->count, &method->finish_args, error));
    /* The square of a scale may be beyond f32, in which the faster finishes work. */
    static ac_reduce_family only_portable = {&ac_portable_moments};
    const double factor = method->finish_args.sum.factor;
    const bool suits_f32 = factor >= 0x1p-100 && factor <= 0x1p100;
    ac_choose_finish(suits_f32 ? ac_moments_backends : only_portable, problem->type, problem);
    return AC_OK;
}
