/* The part of test_properties.c whose data is made to be hard for a reduction. */
#include "operators/agreement.h"
#include "support/guard_pages.h"
#include "support/random_operators.h"
#include "support/random_tensors.h"

#include <math.h>
#include <string.h>

/* Ordinary values; any bits; a few values, so that there are ties; or nearly equal ones, which are
 * the hardest for a variance, and which for integers lie at a limit of the type. */
static void fill_terms(test_random *random, const test_tensor *tensor)
{
    static const double few[] = {0.0, -0.0, 1, -1, INFINITY, -INFINITY, NAN};
    const ac_type type = tensor->info.type;
    const bool is_float = element_is_float(type);
    const int style = random_below(random, 6);
    (style == 0 ? fill_random_bits : fill_random_values)(random, tensor);
    if (style < 4)
        return;
    const int choices = (int)random_between(random, 2, is_float ? (ptrdiff_t)COUNT_OF(few) : 4);
    const double centre = 1000 * random_real(random);
    const double spread = ldexp(centre, -random_below(random, 16));
    const uint64_t sign =
        element_lowest(type) < 0 ? (uint64_t)1 << (8 * element_size(type) - 1) : 0;
    const uint64_t limit = random_one_in(random, 2) ? sign : ~sign;
    FOR_EACH_ELEMENT (cursor, tensor) {
        const uint64_t bits = limit ^ (uint64_t)random_below(random, choices);
        if (style == 4)
            element_store(type, cursor.element, few[random_below(random, choices)]);
        else if (is_float)
            element_store(type, cursor.element, centre + spread * random_real(random));
        else
            memcpy(cursor.element, &bits, element_size(type));
    }
}

/* Floats whose sums or squares overflow, whose squares underflow, or that differ only in their last
 * places. Now and then most are ordinary, so that a tile has results of both kinds. */
static void fill_extreme_floats(test_random *random, const test_tensor *tensor)
{
    const ac_type type = tensor->info.type;
    const int top = type == AC_TYPE_F64 ? 1023 : type == AC_TYPE_F16 ? 15 : 127;
    const int digits = type == AC_TYPE_F64 ? 53 : type == AC_TYPE_F32 ? 24 : 8;
    const int exponents[] = {top, top, top / 2 + 2, top / 2 + digits, -(top + digits) / 2 + 2, 9};
    const double size = ldexp(1, RANDOM_PICK(random, exponents) - random_below(random, 4));
    const double centre = random_one_in(random, 2) ? 0 : random_real(random);
    const double spread = centre == 0 ? 1 : ldexp(centre, random_below(random, 6) - digits - 1);
    const int rarity = random_one_in(random, 3) ? 10 : 1;
    fill_random_values(random, tensor);
    FOR_EACH_ELEMENT (cursor, tensor)
        if (random_one_in(random, rarity))
            element_store(type, cursor.element, size * (centre + spread * random_real(random)));
}

/* Reduces a view, or its windows, that lies beside a guard page. */
static void check_reduction_of(test_random *random, ac_type type,
                               void (*fill)(test_random *, const test_tensor *), ptrdiff_t budget,
                               bool pools)
{
    ac_view view = {random_layout(random, type, random_shape(random, budget), true), 0};
    view.info.quantization = random_quantization(random, type);
    test_tensor stored = tensor_allocate(&view.info, 0, 0xFF);
    fill(random, &stored);
    const test_tensor guarded = copy_beside_guard(&stored, random_one_in(random, 2));

    const int rank = view.info.shape.rank;
    if (pools) {
        const operator_call windows = random_call(random, CALL_WINDOWS, &view.info.shape);
        assert_ok(call_view(&windows, &view, &error));
    }
    operator_call call = {.kind = CALL_REDUCE, .reduce = random_reduce(random, &view.info)};
    if (view.info.shape.rank > rank && !random_one_in(random, 4)) {
        /* The windows' own axes; or the last of them, where one axis is all that is allowed. */
        ac_axes *axes = &call.reduce.axes;
        axes->count = axes->count == 1 ? 1 : view.info.shape.rank - rank;
        for (int i = 0; i < axes->count; i++)
            axes->at[i] = -1 - i;
        if (call.reduce.reduction >= AC_REDUCE_ARGMIN &&
            view.info.shape.extents[view.info.shape.rank - 1] > INT8_MAX)
            call.reduce.type = AC_TYPE_I32;
    }
    const test_tensor input = seen_through(&guarded, &view);
    check_call(random, &call, &input);
    tensor_free(&stored);
}

static void check_random_reduction(test_random *random, ptrdiff_t budget, bool pools)
{
    static const ac_type usual[] = {AC_TYPE_F32, AC_TYPE_F16, AC_TYPE_BF16, AC_TYPE_I8, AC_TYPE_U8};
    const ac_type type = random_one_in(random, 2)
                             ? RANDOM_PICK(random, usual)
                             : (ac_type)random_between(random, AC_TYPE_I8, AC_TYPE_F64);
    check_reduction_of(random, type, fill_terms, budget, pools);
}

TEST(reductions_of_extreme_floats_agree_with_the_oracle)
{
    static const ac_type types[] = {AC_TYPE_F32, AC_TYPE_F32, AC_TYPE_F64, AC_TYPE_BF16,
                                    AC_TYPE_F16};
    FOR_EACH_ROUND (random, 1000) {
        const bool pools = random_one_in(random, 4);
        check_reduction_of(random, RANDOM_PICK(random, types), fill_extreme_floats,
                           pools ? 600 : random_budget(random), pools);
    }
}

TEST(sums_of_bytes_with_extreme_scales_agree_with_the_oracle)
{
    static const float scales[] = {0x1p-126F, 1e-30F, 3e-23F, 1e-15F, 1e15F, 1e17F, 1e30F, 3e38F};
    static const ac_reduction sums[] = {AC_REDUCE_SUM, AC_REDUCE_MEAN, AC_REDUCE_SUM_OF_SQUARES,
                                        AC_REDUCE_MEAN_OF_SQUARES, AC_REDUCE_VARIANCE};
    FOR_EACH_ROUND (random, 300) {
        const ac_type type = random_one_in(random, 2) ? AC_TYPE_I8 : AC_TYPE_U8;
        const ac_shape shape = random_shape(random, 3000);
        test_tensor input = random_input(random, type, shape);
        fill_terms(random, &input);
        input.info.quantization =
            (ac_quantization){RANDOM_PICK(random, scales), random_below(random, 128)};
        const ac_mean_desc axes = random_mean(random, &shape);
        operator_call call = {.kind = CALL_REDUCE,
                              .reduce = reduction_like(&axes, RANDOM_PICK(random, sums))};
        call.reduce.type = random_one_in(random, 2) ? type : AC_TYPE_F32;
        check_call(random, &call, &input);
        tensor_free(&input);
    }
}

TEST(reductions_agree_with_the_oracle)
{
    FOR_EACH_ROUND (random, 1000)
        check_random_reduction(random, random_budget(random), false);
}

TEST(pooling_agrees_with_the_oracle)
{
    FOR_EACH_ROUND (random, 300)
        check_random_reduction(random, random_one_in(random, 10) ? 12000 : 600, true);
}

/* An image of a few channels, some of which may be skipped, shrunk by boxes of any small size. */
TEST(box_sums_and_means_agree_with_the_oracle)
{
    FOR_EACH_ROUND (random, 300) {
        const ac_type type = random_mean_type(random);
        ac_shape shape = {.rank = 5};
        static const ptrdiff_t most[] = {4, 5, 70, 8, 10};
        for (int a = 0; a < shape.rank; a++)
            shape.extents[a] = random_between(random, 1, most[a]);
        ac_tensor_info info = dense_info(type, shape);
        for (int a = 2; a < shape.rank; a++)
            if (info.shape.extents[a] > 1 && random_one_in(random, 6))
                info.shape.extents[a]--;
        test_tensor input = tensor_allocate(&info, 0, 0xFF);
        const bool is_extreme = element_is_float(type) && random_one_in(random, 3);
        (is_extreme ? fill_extreme_floats : fill_random_values)(random, &input);
        check_call(random,
                   random_one_in(random, 2) ? MEAN(.axes = AXES(1, 3))
                                            : REDUCE(SUM, .axes = AXES(1, 3)),
                   &input);
        tensor_free(&input);
    }
}

/* Narrow accumulators overflow first on the extremes of a type, which random values never sustain.
 */
TEST(integer_means_of_extreme_values_are_exact)
{
    static const ac_type types[] = {AC_TYPE_I8, AC_TYPE_U8, AC_TYPE_I16, AC_TYPE_I32};
    FOR_EACH_ROUND (random, 60) {
        const ac_type type = RANDOM_PICK(random, types);
        const ac_shape shape = random_shape(random, random_one_in(random, 8) ? 300000 : 20000);
        const double extreme =
            random_one_in(random, 2) ? element_lowest(type) : element_highest(type);
        test_tensor input = TENSOR(type, shape, extreme);
        const operator_call call = random_call(random, CALL_MEAN, &shape);
        check_call(random, &call, &input);
        tensor_free(&input);
    }
}

TEST(a_float_mean_has_the_same_bits_at_any_alignment)
{
    static const ac_type types[] = {AC_TYPE_F16, AC_TYPE_BF16, AC_TYPE_F32, AC_TYPE_F64};
    FOR_EACH_ROUND (random, 100) {
        const ac_type type = RANDOM_PICK(random, types);
        const ac_shape shape = random_shape(random, 3000);
        test_tensor input = random_input(random, type, shape);
        fill_random_values(random, &input);
        const size_t shift = (size_t)random_below(random, 32) * element_size(type);
        test_tensor moved = tensor_allocate(&input.info, shift, 0);
        oracle_assign(&input, &moved);

        const operator_call call = random_call(random, CALL_MEAN, &shape);
        ac_tensor_info info;
        assert_ok(call_infer(&call, &input.info, &info, &error));
        test_tensor first = tensor_create(&info);
        test_tensor second = tensor_allocate(&info, shift, 0);
        FOR_EACH_BACKEND (backend) {
            ac_plan plan;
            plan_and_run(&call, backend, &input, &first, NULL, &plan);
            plan_and_run(&call, backend, &moved, &second, NULL, &plan);
            expect_of_plan(tensors_match(&second, &first), "other bits at another address", &plan);
        }
        tensor_free(&second);
        tensor_free(&first);
        tensor_free(&moved);
        tensor_free(&input);
    }
}

int run_reduce_properties_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reductions_of_extreme_floats_agree_with_the_oracle),
        cmocka_unit_test(sums_of_bytes_with_extreme_scales_agree_with_the_oracle),
        cmocka_unit_test(reductions_agree_with_the_oracle),
        cmocka_unit_test(pooling_agrees_with_the_oracle),
        cmocka_unit_test(box_sums_and_means_agree_with_the_oracle),
        cmocka_unit_test(integer_means_of_extreme_values_are_exact),
        cmocka_unit_test(a_float_mean_has_the_same_bits_at_any_alignment),
    };
    return cmocka_run_group_tests_name("reductions", tests, NULL, NULL);
}
