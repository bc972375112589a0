/* The unary functions against f64, and quantized results against their bound. THOROUGH takes all
 * 2^32 f32 inputs, or one in AC_TEST_ONE_IN, and prints each function's worst error. */
#include "support/assertions.h"
#include "support/backends.h"
#include "support/conversions.h"
#include "support/oracle_arithmetic.h"

#include <math.h>
#include <stdio.h>

enum { BATCH = 4096 };

/* With PyTorch's usual parameters. */
static ac_unary_desc usual(ac_unary_function function)
{
    return (ac_unary_desc){function, .alpha = function == AC_UNARY_LEAKY_RELU ? 0.01F : 0,
                           .max = function == AC_UNARY_CLIP ? 6 : 0};
}

static void apply(const ac_unary_desc *desc, const ac_plan_options *options, const test_tensor *x,
                  const test_tensor *y)
{
    ac_plan plan;
    assert_ok(ac_unary_plan(&x->info, &y->info, desc, options, &plan, &error));
    assert_ok(ac_plan_run(&plan, x->data, y->data, NULL, &error));
}

static void assert_backends_agree(const ac_unary_desc *desc, const test_tensor *x,
                                  const test_tensor *y)
{
    test_tensor other = tensor_create(&y->info);
    FOR_EACH_BACKEND (backend) {
        if (!next_backend(backend))
            continue; /* It gave `y`. */
        apply(desc, &backend->options, x, &other);
        assert_true(memcmp(other.data, y->data, ac_tensor_bytes(&y->info)) == 0 ||
                    same_but_for_nans(&other, y));
    }
    tensor_free(&other);
}

typedef struct worst_case {
    double error;
    float input;
} worst_case;

static void check_f32(const ac_unary_desc *desc, const test_tensor *x, const test_tensor *y,
                      worst_case *worst)
{
    apply(desc, NULL, x, y);
    const float *inputs = x->data;
    const float *results = y->data;
    for (int i = 0; i < BATCH; i++) {
        const double error = oracle_unary_error(desc, inputs[i], results[i]);
        if (!(error <= 4))
            fail_msg("function %d of %a gave %a", desc->function, inputs[i], results[i]);
        if (error > worst->error)
            *worst = (worst_case){error, inputs[i]};
    }
    assert_backends_agree(desc, x, y);
}

static void a_sample_of_f32_is_within_the_bounds(void **state)
{
    (void)state;
    test_tensor x = tensor_dense(AC_TYPE_F32, SHAPE(BATCH));
    test_tensor y = tensor_dense(AC_TYPE_F32, SHAPE(BATCH));
    FOR_EACH_ROUND (random, 3) {
        for (ptrdiff_t i = 0; i < BATCH; i += 2) {
            memcpy(tensor_element(&x, i), &(uint32_t){(uint32_t)random_bits(random)}, 4);
            element_store(AC_TYPE_F32, tensor_element(&x, i + 1),
                          ldexp(random_real(random), random_below(random, 8)));
        }
        for (ac_unary_function function = 1; function <= (int)UNARY_FUNCTIONS; function++) {
            const ac_unary_desc desc = random_unary(random, function);
            check_f32(&desc, &x, &y, &(worst_case){0});
        }
    }
    tensor_free(&x);
    tensor_free(&y);
}

#if THOROUGH
static void every_f32_is_within_the_bounds(void **state)
{
    (void)state;
    const uint64_t step = test_setting("AC_TEST_ONE_IN");
    test_tensor x = tensor_dense(AC_TYPE_F32, SHAPE(BATCH));
    test_tensor y = tensor_dense(AC_TYPE_F32, SHAPE(BATCH));
    for (ac_unary_function function = 1; function <= (int)UNARY_FUNCTIONS; function++) {
        const ac_unary_desc desc = usual(function);
        worst_case worst = {0};
        for (uint64_t bits = 0; bits <= UINT32_MAX;) {
            for (int i = 0; i < BATCH; i++, bits += step)
                memcpy((float *)x.data + i, &(uint32_t){(uint32_t)bits}, sizeof(float));
            check_f32(&desc, &x, &y, &worst);
        }
        printf("function %d: %.3f at %.9g\n", function, worst.error, worst.input);
        (void)fflush(stdout);
    }
    tensor_free(&x);
    tensor_free(&y);
}
#endif

static bool is_nan_in(ac_type type, uint16_t bits)
{
    return (bits & 0x7fff) > (type == AC_TYPE_F16 ? 0x7c00 : 0x7f80);
}

/* Each result is within the bound as an f32, and is that f32 rounded once. */
static void every_f16_and_bf16_is_computed_as_f32(void **state)
{
    (void)state;
    const ac_shape shape = SHAPE(1 << 16);
    for (ac_type type = AC_TYPE_F16; type <= AC_TYPE_BF16; type++) {
        test_tensor narrow[3];
        test_tensor wide[2];
        for (int i = 0; i < 3; i++)
            narrow[i] = tensor_dense(type, shape);
        for (int i = 0; i < 2; i++)
            wide[i] = tensor_dense(AC_TYPE_F32, shape);
        uint16_t *x = narrow[0].data;
        const uint16_t *y = narrow[1].data;
        const uint16_t *rounded = narrow[2].data;
        float *wide_x = wide[0].data;
        const float *wide_y = wide[1].data;
        for (int i = 0; i < 1 << 16; i++) {
            x[i] = (uint16_t)i;
            wide_x[i] = (float)element_load(type, &x[i]);
        }
        for (ac_unary_function function = 1; function <= (int)UNARY_FUNCTIONS; function++) {
            const ac_unary_desc desc = usual(function);
            apply(&desc, NULL, &narrow[0], &narrow[1]);
            apply(&desc, NULL, &wide[0], &wide[1]);
            assert_ok(ac_convert(&wide[1].info, wide_y, &narrow[2].info, narrow[2].data,
                                 &(ac_convert_desc){0}, NULL, &error));
            for (int i = 0; i < 1 << 16; i++)
                if (!(oracle_unary_error(&desc, wide_x[i], wide_y[i]) <= 4) ||
                    !(y[i] == rounded[i] || (is_nan_in(type, y[i]) && is_nan_in(type, rounded[i]))))
                    fail_msg("function %d of %a gave %a, and %#x in %s", function, wide_x[i],
                             wide_y[i], y[i], ac_type_name(type));
        }
        for (int i = 0; i < 3; i++)
            tensor_free(&narrow[i]);
        for (int i = 0; i < 2; i++)
            tensor_free(&wide[i]);
    }
}

static ac_quantization quantization_near(test_random *random, ac_type type, double scale)
{
    const ptrdiff_t ends[] = {(ptrdiff_t)element_lowest(type), (ptrdiff_t)element_highest(type)};
    const ptrdiff_t zero = random_one_in(random, 2) ? RANDOM_PICK(random, ends)
                                                    : random_between(random, ends[0], ends[1]);
    return (ac_quantization){(float)(scale * exp2(3 * random_real(random))), (int32_t)zero};
}

/* The scales are such that most results do not saturate, or that a sum's terms must cancel. */
static void quantized_results_are_within_their_bound_of_a_step(void **state)
{
    (void)state;
    static const ac_type types[] = {AC_TYPE_U8, AC_TYPE_I8, AC_TYPE_I16};
    FOR_EACH_ROUND (random, THOROUGH ? 20000 : 60) {
        const ac_type type = RANDOM_PICK(random, types);
        const ac_binary_function function = 1 + random_below(random, AC_BINARY_MINIMUM);
        const double range = element_highest(type) - element_lowest(type);
        test_tensor a = tensor_dense(type, SHAPE(32, 1));
        test_tensor b = tensor_dense(type, SHAPE(64));
        test_tensor y = tensor_dense(type, SHAPE(32, 64));
        a.info.quantization = quantization_near(random, type, 1);
        b.info.quantization = quantization_near(random, type, 1);
        y.info.quantization = quantization_near(random, type,
                                                function == AC_BINARY_MUL   ? range
                                                : function == AC_BINARY_DIV ? 4 / range
                                                                            : 1);
        for (ptrdiff_t i = 0; i < 64; i++)
            element_store(type, tensor_element(&b, i), (double)random_between(random, 0, 0xffff));
        for (ptrdiff_t i = 0; i < 32; i++)
            element_store(type, tensor_element(&a, i), tensor_value(&b, i));
        if (function == AC_BINARY_SUB && random_one_in(random, 2)) {
            b.info.quantization = a.info.quantization;
            b.info.quantization.scale = nextafterf(a.info.quantization.scale, INFINITY);
            y.info.quantization.scale *= exp2f((float)-random_below(random, 20));
        }
        assert_ok(ac_binary(&a.info, a.data, &b.info, b.data, &y.info, y.data,
                            &(ac_binary_desc){.function = function}, NULL, &error));
        assert_true(oracle_accepts_binary(&a, &b, function, &y));
        tensor_free(&a);
        tensor_free(&b);
        tensor_free(&y);
    }
}

/* With 4,096 bytes it goes by a table of the results, and with 256 it does not. */
static void a_quantized_function_is_dequantize_the_function_and_quantize(void **state)
{
    (void)state;
    static const ac_type types[] = {AC_TYPE_U8, AC_TYPE_I8, AC_TYPE_I16};
    const ac_convert_desc plain = {0};
    FOR_EACH_ROUND (random, 60) {
        const ac_type type = RANDOM_PICK(random, types);
        const ac_shape shape = SHAPE(random_one_in(random, 2) ? 256 : 4096);
        const ac_unary_desc desc = random_unary(random, 1 + random_below(random, UNARY_FUNCTIONS));
        const double scale = random_one_in(random, 8) ? 0x1p-135 : 0.04;
        test_tensor x = tensor_iota(type, shape);
        test_tensor real = tensor_dense(AC_TYPE_F32, shape);
        test_tensor y = tensor_dense(type, shape);
        x.info.quantization = quantization_near(random, type, scale);
        y.info.quantization = quantization_near(random, type, scale);
        test_tensor expected = tensor_create(&y.info);
        assert_ok(ac_convert(&x.info, x.data, &real.info, real.data, &plain, NULL, &error));
        assert_ok(ac_unary(&real.info, real.data, &real.info, real.data, &desc, NULL, &error));
        assert_ok(ac_convert(&real.info, real.data, &y.info, expected.data, &plain, NULL, &error));
        apply(&desc, NULL, &x, &y);
        assert_true(tensors_match(&y, &expected));
        assert_backends_agree(&desc, &x, &y);
        tensor_free(&x);
        tensor_free(&real);
        tensor_free(&y);
        tensor_free(&expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_of_f32_is_within_the_bounds),
        cmocka_unit_test(every_f16_and_bf16_is_computed_as_f32),
        cmocka_unit_test(quantized_results_are_within_their_bound_of_a_step),
        cmocka_unit_test(a_quantized_function_is_dequantize_the_function_and_quantize),
#if THOROUGH
        cmocka_unit_test(every_f32_is_within_the_bounds),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
