/* The arithmetic operators against the oracle, on random tensors. */
#include "support/assertions.h"
#include "support/backends.h"
#include "support/conversions.h"
#include "support/guard_pages.h"
#include "support/oracle.h"
#include "support/oracle_arithmetic.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

#include <math.h>

static const ac_type types[] = {AC_TYPE_F32, AC_TYPE_F16, AC_TYPE_BF16, AC_TYPE_U8,
                                AC_TYPE_I8,  AC_TYPE_I16, AC_TYPE_I32,  AC_TYPE_I64};
enum { UNARY_TYPES = 6 };

/* An operator with its inputs, whose number says which it is. */
typedef struct problem {
    size_t count;
    test_tensor inputs[3];
    ac_unary_desc unary;
    ac_binary_desc binary;
    ac_tensor_info result;
} problem;

static void free_problem(problem *p)
{
    for (size_t k = 0; k < p->count; k++)
        tensor_free(&p->inputs[k]);
}

/* Mostly of ordinary sizes, and at times anything that is allowed. */
static ac_quantization any_quantization(test_random *random, ac_type type)
{
    ac_quantization quantization = random_quantization(random, type);
    if (element_is_quantizable(type) && random_one_in(random, 3))
        quantization.scale =
            ldexpf((float)(1.5 + random_real(random) / 2),
                   (int)(random_real(random) * (random_one_in(random, 4) ? 126 : 9)));
    return quantization;
}

/* Random bits are mostly huge or tiny, so some tensors get small numbers, of which many are equal.
 */
static test_tensor operand_of(test_random *random, ac_type type, ac_shape shape)
{
    test_tensor tensor = random_input(random, type, shape);
    tensor.info.quantization = any_quantization(random, type);
    if (element_is_quantizable(type) || random_one_in(random, 3))
        return tensor;
    const bool is_whole = !element_is_float(type) || random_one_in(random, 3);
    FOR_EACH_ELEMENT (at, &tensor)
        element_store(type, at.element,
                      is_whole ? random_below(random, 7) - 3 : 8 * random_real(random));
    return tensor;
}

/* One that broadcasts to `shape`. */
static ac_shape lesser_shape(test_random *random, ac_shape shape)
{
    if (random_one_in(random, 2))
        return shape;
    ac_shape lesser = {.rank = random_below(random, shape.rank + 1)};
    for (int a = 0; a < lesser.rank; a++)
        lesser.extents[a] =
            random_one_in(random, 3) ? 1 : shape.extents[shape.rank - lesser.rank + a];
    return lesser;
}

/* The one at `whole` has all of `shape`. The other may be a number. */
static void add_pair(test_random *random, problem *p, ac_type type, ac_shape shape, size_t whole)
{
    for (size_t k = 0; k < 2; k++) {
        const bool is_number = k != whole && random_one_in(random, 6) &&
                               (element_is_float(type) || element_is_quantizable(type));
        p->inputs[p->count++] =
            is_number ? operand_of(random, AC_TYPE_F32, (ac_shape){0})
                      : operand_of(random, type, k == whole ? shape : lesser_shape(random, shape));
    }
}

static problem random_problem(test_random *random, size_t count, ac_shape shape, size_t whole)
{
    problem p = {0};
    const test_tensor *in = p.inputs;
    if (count == 1) {
        const ac_type type = types[random_below(random, UNARY_TYPES)];
        p.inputs[p.count++] = operand_of(random, type, shape);
        p.unary = random_unary(random, 1 + random_below(random, UNARY_FUNCTIONS));
        p.unary.quantization = any_quantization(random, type);
        assert_ok(ac_unary_infer(&in[0].info, &p.unary, &p.result, &error));
    } else if (count == 2) {
        const ac_type type = RANDOM_PICK(random, types);
        add_pair(random, &p, type, shape, whole);
        p.binary.function =
            1 + random_below(random,
                             element_is_quantizable(type) ? AC_BINARY_MINIMUM : BINARY_FUNCTIONS);
        p.binary.quantization = any_quantization(random, type);
        assert_ok(ac_binary_infer(&in[0].info, &in[1].info, &p.binary, &p.result, &error));
    } else {
        p.inputs[p.count++] = operand_of(random, AC_TYPE_U8, lesser_shape(random, shape));
        p.inputs[0].info.type = AC_TYPE_BOOL;
        p.inputs[0].info.quantization = (ac_quantization){0};
        FOR_EACH_ELEMENT (at, &in[0])
            *at.element = random_one_in(random, 2) ? 0 : *at.element;
        add_pair(random, &p, random_type(random), shape, whole);
        if (in[1].info.type == in[2].info.type)
            p.inputs[2].info.quantization = in[1].info.quantization;
        assert_ok(ac_select_infer(&in[0].info, &in[1].info, &in[2].info, &p.result, &error));
    }
    assert_true(shapes_match(&p.result.shape, &shape));
    return p;
}

static void run(const problem *p, const test_tensor *output, const ac_plan_options *options,
                const ac_scheduler *scheduler)
{
    const test_tensor *in = p->inputs;
    const ac_tensor_info *out = &output->info;
    ac_plan plan;
    if (p->count == 1)
        assert_ok(ac_unary_plan(&in[0].info, out, &p->unary, options, &plan, &error));
    else if (p->count == 2)
        assert_ok(
            ac_binary_plan(&in[0].info, &in[1].info, out, &p->binary, options, &plan, &error));
    else
        assert_ok(
            ac_select_plan(&in[0].info, &in[1].info, &in[2].info, out, options, &plan, &error));
    const void *const inputs[] = {in[0].data, in[1].data, in[2].data};
    assert_ok(ac_plan_run_inputs(&plan, inputs, p->count, output->data, scheduler, &error));
}

/* The portable backend's result, once the oracle has accepted it. */
static test_tensor solve(const problem *p)
{
    const test_tensor *in = p->inputs;
    test_tensor result = tensor_create(&p->result);
    run(p, &result, &first_backend()->options, NULL);
    assert_true(p->count == 1   ? oracle_accepts_unary(in, &p->unary, &result)
                : p->count == 2 ? oracle_accepts_binary(in, in + 1, p->binary.function, &result)
                                : oracle_accepts_select(in, in + 1, in + 2, &result));
    return result;
}

static void check_any_layout(test_random *random, size_t count)
{
    const ac_shape shape = random_shape(random, random_one_in(random, 20) ? 6000 : 400);
    problem p = random_problem(random, count, shape, (size_t)random_below(random, 2));
    test_tensor expected = solve(&p);
    problem guarded = p;
    test_tensor *beside = &guarded.inputs[random_below(random, (int)count)];
    *beside = copy_beside_guard(beside, random_one_in(random, 2));
    FOR_EACH_BACKEND (backend) {
        test_tensor output = random_output(random, &p.result);
        run(&guarded, &output, &backend->options, NULL);
        assert_true(same_but_for_nans(&output, &expected));
        assert_true(tensor_gaps_intact(&output));
        tensor_free(&output);
    }
    tensor_free(&expected);
    free_problem(&p);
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
static void check_in_place(test_random *random, const problem *p, size_t k,
                           const ac_scheduler *scheduler)
{
    if (p->inputs[k].info.type != p->result.type)
        return;
    test_tensor expected = solve(p);
    problem shared = *p;
    test_tensor *input = &shared.inputs[k];
    *input = random_output(random, &p->inputs[k].info);
    oracle_assign(&p->inputs[k], input);
    test_tensor output = *input;
    output.info.quantization = p->result.quantization;
    run(&shared, &output, NULL, scheduler);
    assert_true(same_but_for_nans(&output, &expected));
    assert_true(tensor_gaps_intact(&output));
    tensor_free(input);
    tensor_free(&expected);
}

static void check_shape_in_place(test_random *random, ac_shape shape, const ac_scheduler *scheduler)
{
    const size_t count = 1 + (size_t)random_below(random, 3);
    const size_t whole = count == 1 ? 0 : (size_t)random_below(random, 2);
    problem p = random_problem(random, count, shape, whole);
    check_in_place(random, &p, whole + (count == 3), scheduler);
    free_problem(&p);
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
