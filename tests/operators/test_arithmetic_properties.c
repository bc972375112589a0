/* The arithmetic operators against the oracle, on random tensors. */
#include "support/assertions.h"
#include "support/backends.h"
#include "support/conversions.h"
#include "support/guard_pages.h"
#include "support/operations.h"
#include "support/oracle.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

/* The portable backend's result, once the oracle has accepted it. */
static test_tensor solve(const test_operation *operation)
{
    ac_tensor_info info;
    assert_ok(operation_infer(operation, &info, &error));
    test_tensor result = tensor_create(&info);
    assert_ok(operation_run(operation, &result, &first_backend()->options, NULL, &error));
    assert_true(oracle_accepts_operation(operation, &result));
    return result;
}

static void check_any_layout(test_random *random, size_t count)
{
    const ac_shape shape = random_shape(random, random_one_in(random, 20) ? 6000 : 400);
    test_operation operation =
        random_operation(random, count, shape, (size_t)random_below(random, 2));
    test_tensor expected = solve(&operation);
    assert_true(shapes_match(&expected.info.shape, &shape));
    test_operation guarded = operation;
    test_tensor *beside = &guarded.inputs[random_below(random, (int)count)];
    *beside = copy_beside_guard(beside, random_one_in(random, 2));
    FOR_EACH_BACKEND (backend) {
        test_tensor output = random_output(random, &expected.info);
        assert_ok(operation_run(&guarded, &output, &backend->options, NULL, &error));
        assert_true(same_but_for_nans(&output, &expected));
        assert_true(tensor_gaps_intact(&output));
        tensor_free(&output);
    }
    tensor_free(&expected);
    operation_free(&operation);
}

static void unary_operators_take_any_layout(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 500)
        check_any_layout(random, 1);
}

static void binary_operators_take_any_layout(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 900)
        check_any_layout(random, 2);
}

static void a_select_takes_any_layout(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 250)
        check_any_layout(random, 3);
}

/* Runs it with its output in place of one input, which gets another layout for that. */
static void check_in_place(test_random *random, const test_operation *operation, size_t k,
                           const ac_scheduler *scheduler)
{
    ac_tensor_info result;
    assert_ok(operation_infer(operation, &result, &error));
    if (operation->inputs[k].info.type != result.type)
        return;
    test_tensor expected = solve(operation);
    test_operation shared = *operation;
    test_tensor *input = &shared.inputs[k];
    *input = random_output(random, &operation->inputs[k].info);
    oracle_assign(&operation->inputs[k], input);
    test_tensor output = *input;
    output.info.quantization = expected.info.quantization;
    assert_ok(operation_call(&shared, &output, scheduler, &error));
    assert_true(same_but_for_nans(&output, &expected));
    assert_true(tensor_gaps_intact(&output));
    tensor_free(input);
    tensor_free(&expected);
}

static void check_shape_in_place(test_random *random, ac_shape shape, const ac_scheduler *scheduler)
{
    const size_t count = 1 + (size_t)random_below(random, 3);
    const size_t whole = count == 1 ? 0 : (size_t)random_below(random, 2);
    test_operation operation = random_operation(random, count, shape, whole);
    check_in_place(random, &operation, whole + (count == 3), scheduler);
    operation_free(&operation);
}

static void either_operand_may_be_the_output(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 400)
        check_shape_in_place(random, random_shape(random, 600), NULL);
}

static void many_tiles_and_threads_work_in_place(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 10) {
        const ptrdiff_t columns = random_one_in(random, 3) ? 3 : random_between(random, 17, 300);
        const ptrdiff_t planes = random_between(random, 1, 3);
        test_scheduler threads;
        check_shape_in_place(random, SHAPE(planes, 40000 / columns / planes, columns),
                             random_one_in(random, 2) ? threaded_scheduler(&threads, 3)
                                                      : reversed_scheduler(&threads, 5));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unary_operators_take_any_layout),
        cmocka_unit_test(binary_operators_take_any_layout),
        cmocka_unit_test(a_select_takes_any_layout),
        cmocka_unit_test(either_operand_may_be_the_output),
        cmocka_unit_test(many_tiles_and_threads_work_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
