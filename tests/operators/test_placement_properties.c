/* The placing operators against the oracle, between random views, in all forms and on all backends.
 */
#include "cpu/kernels/plan_head.h"
#include "operators/placements.h"
#include "support/assertions.h"
#include "support/backends.h"
#include "support/oracle.h"
#include "support/oracle_placement.h"
#include "support/paths.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

static void assert_written(test_tensor *output, const test_tensor *expected)
{
    assert_true(tensors_match(output, expected));
    assert_true(tensor_gaps_intact(output));
    tensor_reset(output);
}

static void expect_agreement(test_random *random, const placement *call, test_paths *paths,
                             test_scheduler *pool)
{
    test_tensor expected = placement_oracle(call);
    ac_tensor_info inferred;
    assert_ok(placement_infer(call, &inferred, &error));
    assert_true(shapes_match(&inferred.shape, &expected.info.shape));
    assert_memory_equal(&inferred.quantization, &expected.info.quantization,
                        sizeof(ac_quantization));
    test_tensor output =
        random_one_in(random, 2) ? tensor_create(&inferred) : random_output(random, &inferred);
    assert_ok(placement_call(call, &output, &pool->scheduler, &error));
    assert_written(&output, &expected);
    FOR_EACH_BACKEND (backend) {
        static placement_plan plan;
        assert_ok(placement_make_plan(call, &output.info, &backend->options, &plan, &error));
        /* A graph keeps only the bytes in use. */
        const size_t used = ((const ac_plan_head *)plan.plans)->size;
        assert_true(used <= sizeof(ac_plan));
        memset((char *)&plan + used, 0xff, sizeof plan - used);
        assert_ok(placement_run(call, &plan, output.data, &pool->scheduler, &error));
        assert_written(&output, &expected);
        char text[4096];
        ac_plan_describe(plan.plans, text, sizeof text);
        note_paths(paths, text);
    }
    tensor_free(&output);
    tensor_free(&expected);
}

static void expect_operator_agrees(ac_layer_type type, test_paths *paths)
{
    size_t pieces = 0;
    FOR_EACH_ROUND (random, 1200) {
        placement call = random_placement(random, type, random_one_in(random, 40) ? 40000 : 400);
        test_scheduler pool;
        (random_one_in(random, 2) ? threaded_scheduler : reversed_scheduler)(
            &pool, (size_t)random_between(random, 1, 5));
        expect_agreement(random, &call, paths, &pool);
        placement_free(&call);
        pieces += pool.pieces;
    }
    assert_true(!runs_the_usual_rounds() || pieces > 0);
    if (ac_cpu_features() & AC_CPU_NEON)
        assert_paths_taken(paths);
}

#define EXPECT(type, ...) expect_operator_agrees(type, &(test_paths){.words = {__VA_ARGS__}})

static void any_views_concatenate(void **state)
{
    (void)state;
    EXPECT(AC_LAYER_CONCAT, "mix_table (neon)", "mix_pairs (neon)", "mix_whole (neon)",
           "mix_planes (neon)", "concat: |convert", "concat: |transpose");
}

static void any_view_pads(void **state)
{
    (void)state;
    EXPECT(AC_LAYER_PAD, "pad: mix", "a fill for each", "a copy for each", "planned in each run");
}

static void any_view_broadcasts(void **state)
{
    (void)state;
    EXPECT(AC_LAYER_BROADCAST, "kernel repeat");
}

static void any_view_tiles(void **state)
{
    (void)state;
    EXPECT(AC_LAYER_TILE, "kernel upsample", "kernel repeat");
}

static void any_view_gathers_at_any_indices(void **state)
{
    (void)state;
    EXPECT(AC_LAYER_GATHER, "kernel take", "kernel pick", "kernel table", "gather|copy|(neon)");
}

static void any_view_fills(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 500) {
        const ac_type type = random_type(random);
        const ac_tensor_info like =
            dense_info(type, random_shape(random, random_one_in(random, 40) ? 200000 : 1000));
        uint64_t bits = random_bits(random);
        ac_element value = {0};
        memcpy(ac_element_member(&value, type), &bits, ac_type_size(type));
        test_tensor expected = oracle_broadcast(&(test_tensor){.info.type = type, .data = &bits},
                                                &(ac_broadcast_desc){.shape = like.shape});
        test_tensor output = random_output(random, &like);
        test_scheduler pool;
        assert_ok(ac_fill(&output.info, output.data, &value, threaded_scheduler(&pool, 3), &error));
        assert_written(&output, &expected);
        FOR_EACH_BACKEND (backend) {
            ac_plan plan;
            assert_ok(ac_fill_plan(&output.info, &value, &backend->options, &plan, &error));
            const ac_plan copy = plan;
            memset(&plan, 0, sizeof plan);
            assert_ok(ac_plan_run(&copy, NULL, output.data, NULL, &error));
            assert_written(&output, &expected);
        }
        tensor_free(&output);
        tensor_free(&expected);
    }
}

static void expect_regrouped(const test_tensor *input, const ac_depth_space_desc *desc,
                             bool to_space)
{
    test_tensor expected = oracle_depth_space(input, desc, to_space);
    ac_view view = {input->info, 0};
    ac_shape shape;
    assert_ok(
        (to_space ? ac_depth_to_space_view : ac_space_to_depth_view)(&view, desc, &shape, &error));
    test_tensor output = tensor_dense(input->info.type, shape);
    assert_ok(ac_reshape(&view.info, (char *)input->data + view.offset, &output.info, output.data,
                         &(ac_reshape_desc){.shape = shape}, NULL, &error));
    assert_written(&output, &expected);
    tensor_free(&output);
    tensor_free(&expected);
}

static void any_view_trades_depth_for_space_and_back(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 200) {
        const ptrdiff_t block = random_between(random, 1, 3);
        const ac_depth_space_desc desc = {
            .block = block,
            .layout = random_one_in(random, 2) ? AC_LAYOUT_NCHW : AC_LAYOUT_NHWC,
            .order = random_one_in(random, 2) ? AC_DEPTH_DCR : AC_DEPTH_CRD};
        ac_shape shape = SHAPE(random_between(random, 0, 2), block, block, block);
        shape.extents[desc.layout == AC_LAYOUT_NCHW ? 1 : 3] *= block;
        for (int axis = 1; axis < 4; axis++)
            shape.extents[axis] *= random_between(random, 1, 3);
        test_tensor input = random_input(random, random_type(random), shape);
        expect_regrouped(&input, &desc, true);
        expect_regrouped(&input, &desc, false);
        tensor_free(&input);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_views_concatenate),
        cmocka_unit_test(any_view_pads),
        cmocka_unit_test(any_view_broadcasts),
        cmocka_unit_test(any_view_tiles),
        cmocka_unit_test(any_view_gathers_at_any_indices),
        cmocka_unit_test(any_view_fills),
        cmocka_unit_test(any_view_trades_depth_for_space_and_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
