/* The filters, YUV to RGB and the warp against their oracles. No backend, stride or thread count
 * changes a bit. */
#include "operators/random_images.h"
#include "support/assertions.h"
#include "support/schedulers.h"

/* Returns the pieces that threads were given. */
static size_t expect_random_call(test_random *random, ac_layer_type type, ptrdiff_t budget)
{
    image_call call = random_image_call(random, type, budget);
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

static void any_view_is_filtered_into_any_view(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 400)
        expect_random_call(random, AC_LAYER_RESIZE, random_one_in(random, 20) ? 5000 : 300);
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
        cmocka_unit_test(any_planes_become_rgb_in_any_view),
        cmocka_unit_test(any_view_is_warped_into_any_view_by_any_matrices),
        cmocka_unit_test(large_images_are_shared_among_threads),
    };
    return cmocka_run_group_tests_name("image properties", tests, NULL, NULL);
}
