/* Every operator against the oracle, on random tensors and on every backend. */
#include "cpu/backends.h"
#include "operators/agreement.h"
#include "support/guard_pages.h"
#include "support/random_operators.h"
#include "support/random_tensors.h"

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

TEST(the_calls_have_taken_every_path)
{
    if (!(ac_cpu_features() & AC_CPU_NEON) || !runs_the_usual_rounds())
        skip();
    assert_calls_took_every_path();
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
        cmocka_unit_test(awkward_views_agree_with_the_oracle),
        cmocka_unit_test(tensors_too_large_for_a_cache_agree_with_the_oracle),
        cmocka_unit_test(the_calls_have_taken_every_path),
    };
    const int failures = run_reduce_properties_tests(); /* First, so that its paths count. */
    return failures + cmocka_run_group_tests_name("properties", tests, NULL, NULL);
}
