/* Resize against the oracle, between random views and on all backends. */
#include "operators/resizes.h"
#include "support/assertions.h"
#include "support/paths.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

typedef struct description {
    char text[256];
} description;

static description describe(const test_tensor *input, const ac_resize_desc *desc,
                            const test_tensor *output)
{
    ac_plan plan;
    description result;
    assert_ok(ac_resize_plan(&input->info, &output->info, desc, NULL, &plan, &error));
    ac_plan_describe(&plan, result.text, sizeof result.text);
    return result;
}

static void any_view_resizes_into_any_view(void **state)
{
    (void)state;
    test_paths paths = {.words = {"linear|packed|lookup", "linear|planar|lookup",
                                  "linear|packed|pixels", "nearest|packed|lookup",
                                  "nearest|planar|lookup", "nearest|packed|pixels", "packed|store",
                                  "planar|store", "copy"}};
    int fused = 0;
    size_t pieces = 0;
    FOR_EACH_ROUND (random, 1500) {
        const ptrdiff_t budget = random_one_in(random, 30) ? 30000 : 500;
        test_tensor input =
            random_input(random, random_resize_type(random), random_image_shape(random, budget));
        input.info.quantization = random_quantization(random, input.info.type);
        const ac_resize_desc desc = random_resize(random, &input.info, budget);
        if (desc.interpolation == AC_INTERPOLATION_BILINEAR)
            fill_random_values(random, &input);
        ac_tensor_info inferred;
        assert_ok(ac_resize_infer(&input.info, &desc, &inferred, &error));
        test_tensor output = random_output(random, &inferred);
        test_scheduler pool;
        expect_resize(&input, &desc, &output,
                      (random_one_in(random, 2) ? threaded_scheduler : reversed_scheduler)(
                          &pool, (size_t)random_between(random, 1, 5)));
        const description plan = describe(&input, &desc, &output);
        note_paths(&paths, plan.text);
        fused += mentions_all(plan.text, "fused_lookup");
        pieces += pool.pieces;
        tensor_free(&output);
        tensor_free(&input);
    }
    if (!runs_the_usual_rounds())
        return;
    assert_true(pieces > 0);
    assert_true(!(ac_cpu_features() & AC_CPU_NEON) || fused > 20);
    assert_paths_taken(&paths);
}

static void bytes_shrink_by_even_factors_with_the_bits_of_two_passes(void **state)
{
    (void)state;
    int rounds = 0;
    int averaged = 0;
    FOR_EACH_ROUND (random, 150) {
        const ptrdiff_t rows = random_between(random, 1, 4);
        const ptrdiff_t columns = random_between(random, 1, random_one_in(random, 20) ? 900 : 40);
        const ptrdiff_t factor = random_one_in(random, 4) ? 4 : 2;
        test_tensor input = random_input(
            random, AC_TYPE_U8, SHAPE(2 * rows, factor * columns, random_between(random, 1, 5)));
        const ac_resize_desc desc = {.axes = AXES(0, 1),
                                     .sizes = {rows, columns},
                                     .interpolation = AC_INTERPOLATION_BILINEAR};
        ac_tensor_info inferred;
        assert_ok(ac_resize_infer(&input.info, &desc, &inferred, &error));
        test_tensor output = random_output(random, &inferred);
        expect_resize(&input, &desc, &output, NULL);
        averaged += mentions_all(describe(&input, &desc, &output).text, "kernel average");
        rounds++;
        tensor_free(&output);
        tensor_free(&input);
    }
    assert_true(!runs_the_usual_rounds() || !(ac_cpu_features() & AC_CPU_NEON) ||
                averaged > rounds / 3);
}

static void every_small_pair_of_extents_has_exact_nearest_indices(void **state)
{
    (void)state;
    enum { MOST = 13, GRIDS = 3, ROUNDINGS = 5 };
    for (ptrdiff_t n = 1; n <= MOST; n++) {
        test_tensor input = tensor_iota(AC_TYPE_I16, SHAPE(n));
        for (ptrdiff_t m = 1; m <= MOST; m++) {
            test_tensor output = tensor_dense(AC_TYPE_I16, SHAPE(m));
            for (int mode = 0; mode < GRIDS * ROUNDINGS; mode++) {
                const ac_resize_desc desc = {.axes = AXES(0),
                                             .sizes = {m},
                                             .grid = (ac_resize_grid)(mode % GRIDS),
                                             .rounding = (ac_nearest_rounding)(mode / GRIDS)};
                expect_resize(&input, &desc, &output, NULL);
            }
            tensor_free(&output);
        }
        tensor_free(&input);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_resizes_into_any_view),
        cmocka_unit_test(bytes_shrink_by_even_factors_with_the_bits_of_two_passes),
        cmocka_unit_test(every_small_pair_of_extents_has_exact_nearest_indices),
    };
    return cmocka_run_group_tests_name("resize properties", tests, NULL, NULL);
}
