/* The filters, YUV to RGB and the warp against their oracles. No backend, stride or thread count
 * changes a bit. */
#include "operators/random_images.h"
#include "support/assertions.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

/* Frees the call, and returns the pieces that threads were given. */
static size_t expect_call(test_random *random, image_call call)
{
    const ac_tensor_info output_info = random_image_output(random, &call);
    test_scheduler pool;
    const size_t threads = (size_t)random_between(random, 2, 5);
    test_tensor result = expect_image(
        &call, &output_info,
        (random_one_in(random, 2) ? threaded_scheduler : reversed_scheduler)(&pool, threads));
    tensor_free(&result);
    image_free(&call);
    return pool.pieces;
}

static size_t expect_random_call(test_random *random, ac_layer_type type, ptrdiff_t budget)
{
    return expect_call(random, random_image_call(random, type, budget));
}

static void any_view_is_filtered_into_any_view(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 400)
        expect_random_call(random, AC_LAYER_RESIZE, random_one_in(random, 20) ? 5000 : 300);
}

static void planes_of_bytes_shrink_by_powers_of_two_with_the_bits_of_two_passes(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 25) {
        const int64_t rows = random_between(random, 1, 2);
        const int64_t columns = random_between(random, 7, 36);
        const ptrdiff_t down = 4 << random_below(random, 4);
        const ptrdiff_t across = 2 << random_below(random, 3);
        const bool keeps_rows = across > 2 && random_one_in(random, 4);
        const ac_shape shape =
            SHAPE((ptrdiff_t)rows * (keeps_rows ? 1 : down), (ptrdiff_t)columns * across);
        const ac_resize_desc area = {
            AXES(0, 1), {rows, columns}, .interpolation = AC_INTERPOLATION_AREA};
        expect_call(random, resize_call(image_noise(random, dense_info(AC_TYPE_U8, shape)), area));
    }
}

/* So many taps on both axes leave the scratch the least room. */
static void about_120_taps_on_each_axis_fit_or_take_another_way(void **state)
{
    (void)state;
    static const ac_type types[] = {AC_TYPE_U8, AC_TYPE_U16, AC_TYPE_F16, AC_TYPE_F32};
    FOR_EACH_ROUND (random, 4) {
        const ptrdiff_t rows = random_between(random, 117, 122);
        const ac_shape shape = SHAPE(rows, random_between(random, 117, 122));
        const ac_type type = RANDOM_PICK(random, types);
        const ac_resize_desc desc = {AXES(0, 1), {1, 2}, AC_INTERPOLATION_CUBIC, .antialias = true};
        expect_call(
            random,
            resize_call(image_noise(random, random_layout(random, type, shape, false)), desc));
    }
}

static void any_planes_become_rgb_in_any_view(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 400)
        expect_random_call(random, AC_LAYER_YUV_TO_RGB, random_one_in(random, 30) ? 9000 : 500);
}

static void any_view_is_warped_into_any_view_by_any_matrices(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 400)
        expect_random_call(random, AC_LAYER_WARP, random_one_in(random, 20) ? 5000 : 300);
}

/* Each round goes on until one call is large enough. */
static void large_images_are_shared_among_threads(void **state)
{
    (void)state;
    static const ac_layer_type types[] = {AC_LAYER_RESIZE, AC_LAYER_YUV_TO_RGB, AC_LAYER_WARP};
    FOR_EACH_ROUND (random, 1)
        for (size_t i = 0; i < COUNT_OF(types); i++)
            for (int tries = 0; expect_random_call(random, types[i], 120000) < 2; tries++)
                assert_true(tries < 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_is_filtered_into_any_view),
        cmocka_unit_test(planes_of_bytes_shrink_by_powers_of_two_with_the_bits_of_two_passes),
        cmocka_unit_test(about_120_taps_on_each_axis_fit_or_take_another_way),
        cmocka_unit_test(any_planes_become_rgb_in_any_view),
        cmocka_unit_test(any_view_is_warped_into_any_view_by_any_matrices),
        cmocka_unit_test(large_images_are_shared_among_threads),
    };
    return cmocka_run_group_tests_name("image properties", tests, NULL, NULL);
}
