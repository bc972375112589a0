/* The caller's own function, as an operator. tests/graph has it as a layer. */
#include "operators/expectations.h"
#include "operators/groups.h"
#include "operators/resizes.h"
#include "support/backends.h"
#include "support/guard_pages.h"
#include "support/oracle.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"
#include "support/user_function.h"

static void expect_map(test_random *random)
{
    const ac_shape shape = random_shape(random, random_one_in(random, 12) ? 60000 : 700);
    ac_map_desc desc;
    random_user_function(random, random_type(random), &desc);
    const int count = user_function_inputs(&desc);
    test_tensor made[AC_MAX_MAP_INPUTS];
    test_tensor inputs[AC_MAX_MAP_INPUTS];
    ac_tensor_info infos[AC_MAX_MAP_INPUTS];
    const void *pointers[AC_MAX_MAP_INPUTS];
    const int guarded = random_below(random, count);
    const int whole = random_below(random, count);
    for (int k = 0; k < count; k++) {
        made[k] = random_input(random, desc.input_types[k],
                               k == whole ? shape : random_broadcast_source(random, &shape));
        inputs[k] = k == guarded ? copy_beside_guard(&made[k], random_one_in(random, 2)) : made[k];
        infos[k] = inputs[k].info;
        pointers[k] = inputs[k].data;
    }
    test_tensor expected = oracle_user_function(&desc, inputs, &shape);

    test_scheduler pool;
    const ac_scheduler *threads = reversed_scheduler(&pool, (size_t)random_between(random, 1, 6));
    test_tensor output = random_output(random, &expected.info);
    ac_plan plan;
    FOR_EACH_BACKEND (backend) {
        tensor_reset(&output);
        assert_ok(ac_map_plan(infos, &output.info, &desc, &backend->options, &plan, &error));
        assert_ok(ac_plan_run_inputs(&plan, pointers, (size_t)count, output.data, threads, &error));
        assert_true(tensors_match(&output, &expected) && tensor_gaps_intact(&output));
    }
    if (desc.type == desc.input_types[whole]) { /* In place. */
        oracle_assign(&inputs[whole], &output);
        infos[whole] = output.info;
        pointers[whole] = output.data;
        assert_ok(ac_map(infos, pointers, &output.info, output.data, &desc, threads, &error));
        assert_true(tensors_match(&output, &expected) && tensor_gaps_intact(&output));
    }
    for (int k = 0; k < count; k++)
        tensor_free(&made[k]);
    tensor_free(&output);
    tensor_free(&expected);
}

TEST(a_function_gives_one_result_on_any_strides_and_threads_and_in_place)
{
    FOR_EACH_ROUND (random, 300)
        expect_map(random);
}

static void halve(void *context, const void *const *inputs, void *output, size_t count)
{
    (void)context;
    for (size_t i = 0; i < count; i++)
        ((float *)output)[i] = ((const float *)inputs[0])[i] / 2;
}

/* Takes only even numbers, and gives odd ones. */
static void add_one(void *context, const void *const *inputs, void *output, size_t count)
{
    (void)context;
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(((const int32_t *)inputs[0])[i] % 2, 0);
        ((int32_t *)output)[i] = ((const int32_t *)inputs[0])[i] + 1;
    }
}

TEST(in_place_a_function_never_meets_its_own_results)
{
    FOR_EACH_ROUND (random, 150) {
        const ac_shape shape = random_image_shape(random, 20000);
        const ac_tensor_info dense = dense_info(AC_TYPE_I32, shape);
        test_tensor values = tensor_create(&dense);
        for (ptrdiff_t i = 0, count = shape_count(&shape); i < count; i++)
            ((int32_t *)values.data)[i] = (int32_t)(2 * i);
        test_tensor x = random_output(random, &dense);
        oracle_assign(&values, &x);
        test_tensor other = random_input(random, AC_TYPE_I32, shape); /* It may turn the tiles. */
        const ac_map_desc desc = {add_one, .input_types = {AC_TYPE_I32, AC_TYPE_I32}};
        assert_ok(ac_map((ac_tensor_info[]){x.info, other.info},
                         (const void *[]){x.data, other.data}, &x.info, x.data, &desc, NULL,
                         &error));
        for (ptrdiff_t i = 0, count = shape_count(&shape); i < count; i++)
            ((int32_t *)values.data)[i]++;
        assert_true(tensors_match(&x, &values) && tensor_gaps_intact(&x));
        tensor_free(&other);
        tensor_free(&x);
        tensor_free(&values);
    }
}

TEST(a_costly_function_is_shared_among_threads_sooner)
{
    enum { COUNT = 8192 };
    static float values[COUNT];
    const ac_tensor_info info = dense_info(AC_TYPE_F32, SHAPE(COUNT));
    for (int cost = 0; cost <= 30; cost += 30) {
        test_scheduler pool;
        const ac_map_desc desc = {halve, {AC_TYPE_F32}, .cost = cost};
        assert_ok(ac_map(&info, (const void *[]){values}, &info, values, &desc,
                         reversed_scheduler(&pool, 4), &error));
        assert_int_equal(pool.pieces > 1, cost > 0);
    }
}

TEST(a_map_refuses_what_its_function_does_not_take)
{
    const ac_tensor_info infos[] = {dense_info(AC_TYPE_F32, SHAPE(2)),
                                    dense_info(AC_TYPE_F32, SHAPE(3))};
    const struct {
        ac_map_desc desc;
        ac_status status;
        const char *words;
    } rows[] = {
        {{.input_types = {AC_TYPE_F32}}, AC_ERROR_INVALID, "desc->function is NULL"},
        {{.function = halve}, AC_ERROR_INVALID, "input_types[0] is not set"},
        {{halve, .input_types = {AC_TYPE_F32, 0, AC_TYPE_F32}},
         AC_ERROR_INVALID,
         "input_types[1] is not"},
        {{halve, .input_types = {AC_TYPE_F16}},
         AC_ERROR_UNSUPPORTED,
         "f32, but the function takes f16"},
        {{halve, .input_types = {AC_TYPE_F32, AC_TYPE_F32}}, AC_ERROR_INVALID, "do not broadcast"},
        {{halve, {AC_TYPE_F32}, .type = (ac_type)99}, AC_ERROR_INVALID, "not an element type"},
        {{halve, {AC_TYPE_F32}, .type = AC_TYPE_I8}, AC_ERROR_UNSUPPORTED, "not the result's, i8"},
        {{halve, {AC_TYPE_F32}, .cost = -1}, AC_ERROR_INVALID, "cost is -1"},
    };
    float values[5] = {1, 2, 3, 4, 5};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_fails(ac_map(infos, (const void *[]){values, values + 2}, infos, values,
                            &rows[i].desc, NULL, &error),
                     rows[i].status, rows[i].words);
    assert_fails(ac_map(infos, (const void *[]){values}, infos, values + 1,
                        &(ac_map_desc){halve, .input_types = {AC_TYPE_F32}}, NULL, &error),
                 AC_ERROR_OVERLAP, "overlaps");
    assert_true(values[0] == 1 && values[1] == 2);
}

int run_map_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_gives_one_result_on_any_strides_and_threads_and_in_place),
        cmocka_unit_test(in_place_a_function_never_meets_its_own_results),
        cmocka_unit_test(a_costly_function_is_shared_among_threads_sooner),
        cmocka_unit_test(a_map_refuses_what_its_function_does_not_take),
    };
    return cmocka_run_group_tests_name("map", tests, NULL, NULL);
}
