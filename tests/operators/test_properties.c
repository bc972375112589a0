/* Every operator against the oracle, on random tensors and on every backend. */
#include "cpu/backends.h"
#include "operators/expectations.h"
#include "support/guard_pages.h"
#include "support/paths.h"
#include "support/random_operators.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

#include <math.h>
#include <string.h>

/* Mostly small, for the edges of the kernels; now and then large enough for blocks and threads. */
static ptrdiff_t random_budget(test_random *random)
{
    if (random_one_in(random, 60))
        return 200000;
    return random_one_in(random, 5) ? 12000 : 1200;
}

/* What the descriptions of the plans must come to mention, on NEON. */
static test_paths paths = {.words = {"copy|kernel memcpy",
                                     "copy|kernel repeat",
                                     "copy|kernel shuffle",
                                     "copy|kernel deinterleave",
                                     "copy|kernel interleave",
                                     "copy|kernel large_transpose",
                                     "copy|kernel transpose",
                                     "copy|kernel nested_transpose",
                                     "copy|kernel short_runs",
                                     "copy|kernel lookup",
                                     "row-major|(neon)",
                                     "kernel sum_narrow_columns",
                                     "kernel sum_channels",
                                     "sum_columns|(neon), combine",
                                     "streams, finish",
                                     "streams, totals",
                                     "streams|store",
                                     "combine and pack",
                                     "combine|store",
                                     "combine|totals",
                                     "totals|store",
                                     "load|sum_columns",
                                     "load|sum_columns|combine",
                                     "load|sum_channels",
                                     "load|sum_short_rows",
                                     "load|sum_long_rows",
                                     "load|totals",
                                     "load|store",
                                     "load lookup",
                                     "load shuffle",
                                     "load deinterleave",
                                     "load transpose",
                                     "store lookup",
                                     "store transpose",
                                     "store nested_transpose"}};

static void note_paths_of(const ac_plan *plan)
{
    char text[512];
    ac_plan_describe(plan, text, sizeof text);
    note_paths(&paths, text);
}

static void run(const operator_call *call, const test_backend *backend, const test_tensor *input,
                test_tensor *output, const ac_scheduler *scheduler, ac_plan *plan)
{
    tensor_reset(output);
    assert_ok(call_plan(call, &input->info, &output->info, &backend->options, plan, &error));
    assert_ok(ac_plan_run(plan, input->data, output->data, scheduler, &error));
}

static void expect_of_plan(bool holds, const char *what, const ac_plan *plan)
{
    if (holds)
        return;
    char text[512];
    ac_plan_describe(plan, text, sizeof text);
    fail_msg("%s: %s", what, text);
}

/* Canaries included. */
static bool same_bytes(const test_tensor *a, const test_tensor *b)
{
    return memcmp(a->block, b->block, a->block_size) == 0;
}

static test_tensor twin_of(const test_tensor *tensor)
{
    test_tensor twin = *tensor;
    twin.block = allocate_or_exit(tensor->block_size, 1);
    twin.data = twin.block + ((unsigned char *)tensor->data - tensor->block);
    return twin;
}

static bool may_differ_by_backend(const operator_call *call, ac_type type)
{
    if (call->kind != CALL_REDUCE)
        return call->kind == CALL_MEAN && element_is_float(type);
    switch (call->reduce.reduction) {
    case AC_REDUCE_MIN:
    case AC_REDUCE_MAX:
    case AC_REDUCE_ARGMIN:
    case AC_REDUCE_ARGMAX: return false;
    case AC_REDUCE_VARIANCE: return true;
    default: return element_is_float(type);
    }
}

static bool holds_nan(const test_tensor *tensor)
{
    FOR_EACH_ELEMENT (cursor, tensor)
        if (isnan(element_load(tensor->info.type, cursor.element)))
            return true;
    return false;
}

/* The oracle judges the first backend. The others must give its bits, but for sums of floats,
 * variances and the payload of a reduction's NaN. */
static void check_call(test_random *random, const operator_call *call, const test_tensor *input)
{
    ac_tensor_info info;
    assert_ok(call_infer(call, &input->info, &info, &error));
    const bool gives_values =
        call->kind == CALL_MEAN ||
        (call->kind == CALL_REDUCE && call->reduce.reduction < AC_REDUCE_ARGMIN);
    if (gives_values && random_one_in(random, 2))
        info.quantization = random_quantization(random, info.type);
    test_tensor output = random_output(random, &info);
    test_tensor other = twin_of(&output);
    bool bits_may_differ = may_differ_by_backend(call, input->info.type);
    test_scheduler pool;
    const ac_scheduler *scheduler = reversed_scheduler(&pool, 2 + (size_t)random_below(random, 31));

    FOR_EACH_BACKEND (backend) {
        ac_plan plan;
        if (backend == first_backend() || bits_may_differ) {
            run(call, backend, input, &output, NULL, &plan);
            expect_of_plan(call_answered(call, input, &output), "wrong answer", &plan);
            bits_may_differ |= call->kind == CALL_REDUCE && holds_nan(&output);
        } else {
            run(call, backend, input, &other, NULL, &plan);
            expect_of_plan(tensors_match(&other, &output) && same_bytes(&other, &output),
                           "not the portable backend's bits", &plan);
        }
        run(call, backend, input, &other, scheduler, &plan);
        expect_of_plan(same_bytes(&other, &output), "other bits with a scheduler", &plan);
        note_paths_of(&plan);
    }
    tensor_free(&other);
    tensor_free(&output);
}

static void check_random_call(test_random *random, call_kind kind)
{
    const ac_type type = kind == CALL_MEAN ? random_mean_type(random) : random_type(random);
    const ac_shape shape = random_shape(random, random_budget(random));
    test_tensor input = random_input(random, type, shape);
    input.info.quantization = random_quantization(random, type);
    if (kind == CALL_MEAN && element_is_float(type))
        fill_random_values(random, &input);
    const operator_call call = random_call(random, kind, &shape);
    check_call(random, &call, &input);
    tensor_free(&input);
}

TEST(copy_agrees_with_the_oracle)
{
    FOR_EACH_ROUND (random, 300)
        check_random_call(random, CALL_COPY);
}

TEST(permute_agrees_with_the_oracle)
{
    FOR_EACH_ROUND (random, 400)
        check_random_call(random, CALL_PERMUTE);
}

TEST(strided_slice_agrees_with_the_oracle)
{
    FOR_EACH_ROUND (random, 400)
        check_random_call(random, CALL_SLICE);
}

TEST(unsqueeze_agrees_with_the_oracle)
{
    FOR_EACH_ROUND (random, 50)
        check_random_call(random, CALL_UNSQUEEZE);
}

TEST(squeeze_agrees_with_the_oracle)
{
    FOR_EACH_ROUND (random, 50)
        check_random_call(random, CALL_SQUEEZE);
}

TEST(reshape_agrees_with_the_oracle)
{
    FOR_EACH_ROUND (random, 200)
        check_random_call(random, CALL_RESHAPE);
}

TEST(mean_agrees_with_the_oracle)
{
    FOR_EACH_ROUND (random, 800)
        check_random_call(random, CALL_MEAN);
}

TEST(sliding_windows_agree_with_the_oracle)
{
    FOR_EACH_ROUND (random, 200) {
        const ac_shape shape = random_shape(random, random_one_in(random, 10) ? 12000 : 600);
        const ac_tensor_info info = random_layout(random, random_type(random), shape, true);
        test_tensor input = tensor_allocate(&info, 0, 0xFF);
        fill_random_bits(random, &input);
        const test_tensor guarded = copy_beside_guard(&input, random_one_in(random, 2));
        const operator_call call = random_call(random, CALL_WINDOWS, &shape);
        check_call(random, &call, &guarded);
        tensor_free(&input);
    }
}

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

/* Short axes and wide steps, which the special kernels leave to tables and to the staging tile. */
static void check_awkward_call(test_random *random, call_kind kind)
{
    static const ptrdiff_t extents[] = {2, 2, 3, 3, 4, 5, 7, 8, 12, 17, 28, 49, 64, 100, 300, 1000};
    static const ptrdiff_t steps[] = {1, 1, 1, 1, 1, 2, 3, 8};
    const ac_type type = random_mean_type(random);
    ac_shape shape = {0};
    ptrdiff_t room = random_one_in(random, 12) ? 300000 : 12000;
    for (int tries = (int)random_between(random, 3, 7); tries > 0; tries--) {
        const ptrdiff_t extent = RANDOM_PICK(random, extents);
        if (extent <= room)
            room /= shape.extents[shape.rank++] = extent;
    }
    ac_tensor_info info = random_layout(random, type, shape, true);
    const ptrdiff_t step = RANDOM_PICK(random, steps);
    for (int a = 0; a < shape.rank; a++)
        info.strides[a] *= step;
    info.quantization = random_quantization(random, type);
    test_tensor input = tensor_allocate(&info, 0, 0xFF);
    fill_random_values(random, &input);
    operator_call call = random_call(random, kind, &shape);
    if (kind == CALL_REDUCE)
        call.reduce = random_reduce(random, &info);
    check_call(random, &call, &input);
    tensor_free(&input);
}

TEST(awkward_views_agree_with_the_oracle)
{
    static const call_kind kinds[] = {CALL_PERMUTE, CALL_RESHAPE, CALL_MEAN,
                                      CALL_MEAN,    CALL_MEAN,    CALL_MEAN};
    FOR_EACH_ROUND (random, 800)
        check_awkward_call(random, RANDOM_PICK(random, kinds));
    FOR_EACH_ROUND (random, 200)
        check_awkward_call(random, CALL_REDUCE);
}

/* A batch of matrices that is too large for a cache, in an order that suits the large kernels. */
static void check_large_call(test_random *random, call_kind kind)
{
    static const ptrdiff_t row_bytes[] = {48, 400, 520, 1000, 2100, 4096, 9000};
    const ac_type type = random_mean_type(random);
    const ptrdiff_t width = (ptrdiff_t)element_size(type);
    const ptrdiff_t columns = RANDOM_PICK(random, row_bytes) / width + random_below(random, 3);
    const ptrdiff_t batch = random_one_in(random, 2) ? 1 : random_between(random, 2, 20);
    const ptrdiff_t bytes = AC_UNCACHED_BYTES / (kind == CALL_PERMUTE ? 2 : 1);
    const ptrdiff_t rows = bytes / (batch * columns * width) + 1 + random_below(random, 9);
    ac_tensor_info info =
        dense_info(type, SHAPE(batch, rows + 1, columns + random_below(random, 2)));
    info.shape = SHAPE(batch, rows, columns);
    info.quantization = random_quantization(random, type);
    test_tensor input = tensor_allocate(&info, 0, 0xFF);
    fill_random_values(random, &input);
    operator_call call = *PERMUTE(.order = AXES(0, 2, 1));
    if (kind == CALL_MEAN)
        call = *MEAN(.axes = random_one_in(random, 2) ? AXES(1) : AXES(0, 1));
    if (kind == CALL_REDUCE) {
        call = (operator_call){.kind = kind, .reduce = random_reduce(random, &info)};
        call.reduce.axes = call.reduce.axes.count == 1 ? AXES(1) : AXES(0, 1);
        if (call.reduce.reduction >= AC_REDUCE_ARGMIN) /* The axis may be longer than before. */
            call.reduce.type = AC_TYPE_U32;
    }
    check_call(random, &call, &input);
    tensor_free(&input);
}

TEST(tensors_too_large_for_a_cache_agree_with_the_oracle)
{
    FOR_EACH_ROUND (random, 40)
        check_large_call(random, random_one_in(random, 3) ? CALL_PERMUTE : CALL_MEAN);
    FOR_EACH_ROUND (random, 8)
        check_large_call(random, CALL_REDUCE);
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
            run(&call, backend, &input, &first, NULL, &plan);
            run(&call, backend, &moved, &second, NULL, &plan);
            expect_of_plan(tensors_match(&second, &first), "other bits at another address", &plan);
        }
        tensor_free(&second);
        tensor_free(&first);
        tensor_free(&moved);
        tensor_free(&input);
    }
}

TEST(the_tests_above_have_taken_every_path)
{
    if (!(ac_cpu_features() & AC_CPU_NEON) || !runs_the_usual_rounds())
        skip();
    assert_paths_taken(&paths);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copy_agrees_with_the_oracle),
        cmocka_unit_test(permute_agrees_with_the_oracle),
        cmocka_unit_test(strided_slice_agrees_with_the_oracle),
        cmocka_unit_test(unsqueeze_agrees_with_the_oracle),
        cmocka_unit_test(squeeze_agrees_with_the_oracle),
        cmocka_unit_test(reshape_agrees_with_the_oracle),
        cmocka_unit_test(mean_agrees_with_the_oracle),
        cmocka_unit_test(sliding_windows_agree_with_the_oracle),
        cmocka_unit_test(reductions_of_extreme_floats_agree_with_the_oracle),
        cmocka_unit_test(sums_of_bytes_with_extreme_scales_agree_with_the_oracle),
        cmocka_unit_test(reductions_agree_with_the_oracle),
        cmocka_unit_test(pooling_agrees_with_the_oracle),
        cmocka_unit_test(box_sums_and_means_agree_with_the_oracle),
        cmocka_unit_test(awkward_views_agree_with_the_oracle),
        cmocka_unit_test(tensors_too_large_for_a_cache_agree_with_the_oracle),
        cmocka_unit_test(integer_means_of_extreme_values_are_exact),
        cmocka_unit_test(a_float_mean_has_the_same_bits_at_any_alignment),
        cmocka_unit_test(the_tests_above_have_taken_every_path),
    };
    return cmocka_run_group_tests_name("properties", tests, NULL, NULL);
}
