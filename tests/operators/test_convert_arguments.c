/* A bad conversion is refused by name and value, and nothing is written. */
#include "operators/groups.h"
#include "support/assertions.h"
#include "support/conversions.h"

#include <arm_compute/ac.h>

#include <math.h>

#define VALUES(...)                                                                                \
    {                                                                                              \
        .count = (ptrdiff_t)COUNT_OF(((double[]){__VA_ARGS__})), .at = { __VA_ARGS__ }             \
    }

static void a_bad_descriptor_is_refused_by_inference_and_by_planning(void **state)
{
    (void)state;
    const struct {
        ac_convert_desc desc;
        ac_status status;
        const char *cause;
    } rows[] = {
        {{.scale = VALUES(1, NAN, 1), .axis = 1}, AC_ERROR_INVALID, "scale[1] is nan"},
        {{.offset = VALUES(-INFINITY)}, AC_ERROR_INVALID, "offset[0] is -inf"},
        {{.input_scale = VALUES(0)}, AC_ERROR_INVALID, "input_scale[0] is 0|positive"},
        {{.input_scale = VALUES(1, -2)}, AC_ERROR_INVALID, "input_scale[1] is -2"},
        {{.input_zero_point = VALUES(256)}, AC_ERROR_INVALID, "input_zero_point[0] is 256|u8"},
        {{.input_zero_point = VALUES(-1)}, AC_ERROR_INVALID, "is -1|u8"},
        {{.input_zero_point = VALUES(1.5F)}, AC_ERROR_INVALID, "is 1.5|u8"},
        {{.output_scale = VALUES(2)}, AC_ERROR_UNSUPPORTED, "output_scale|f32|only integers"},
        {{.scale = VALUES(1, 2, 3)}, AC_ERROR_INVALID, "scale has 3 values|axis 0 has extent 2"},
        {{.scale = VALUES(1, 2), .axis = 3}, AC_ERROR_INVALID, "scale: axis 3|rank 3"},
        {{.scale.at = {2}}, AC_ERROR_INVALID, "scale|count"},
        {{.offset.at = {0, 0, 1}}, AC_ERROR_INVALID, "offset|count"},
        {{.scale.count = -1}, AC_ERROR_INVALID, "scale has -1 values"},
        {{.scale.count = 5, .axis = -1}, AC_ERROR_INVALID, "5 values|holds 4|table"},
        {{.scale.table = AC_TYPE_F32}, AC_ERROR_INVALID, "scale has 0 values"},
        {{.scale = {.count = 1, .table = (ac_type)99}}, AC_ERROR_INVALID, "scale.table is 99"},
    };
    const ac_tensor_info input = dense_info(AC_TYPE_U8, SHAPE(2, 3, 5));
    test_tensor output = tensor_dense(AC_TYPE_F32, input.shape);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        ac_convert_desc desc = rows[i].desc;
        desc.type = AC_TYPE_F32;
        ac_tensor_info inferred = {.type = AC_TYPE_BOOL};
        assert_fails(ac_convert_infer(&input, &desc, &inferred, &error), rows[i].status,
                     rows[i].cause);
        assert_int_equal(inferred.type, AC_TYPE_BOOL);
        assert_fails(
            ac_convert(&input, (uint8_t[30]){0}, &output.info, output.data, &desc, NULL, &error),
            rows[i].status, rows[i].cause);
        assert_true(tensor_untouched(&output));
    }
    tensor_free(&output);
}

static void inference_gives_the_descriptors_type_and_quantization(void **state)
{
    (void)state;
    ac_tensor_info info = STRIDED(AC_TYPE_U8, SHAPE(2, 3), 1, 2);
    info.quantization = (ac_quantization){2, 1};
    ac_tensor_info result;
    assert_ok(ac_convert_infer(&info, &(ac_convert_desc){0}, &result, &error));
    assert_true(result.type == AC_TYPE_U8 && result.quantization.scale == 0);

    ac_convert_desc desc = {.type = AC_TYPE_I16, .quantization = {0.5F, -300}};
    assert_ok(ac_convert_infer(&info, &desc, &info, &error));
    assert_true(info.type == AC_TYPE_I16 && info.quantization.zero_point == -300);
    assert_values(info.strides, 2, 6, 2);

    desc.type = AC_TYPE_I8;
    assert_fails(ac_convert_infer(&info, &desc, &result, &error), AC_ERROR_INVALID,
                 "desc has zero point -300");
    desc.type = (ac_type)14;
    assert_fails(ac_convert_infer(&info, &desc, &result, &error), AC_ERROR_INVALID,
                 "desc has type 14");
    assert_fails(ac_convert_infer(&info, NULL, &result, &error), AC_ERROR_INVALID, "desc is NULL");
}

static void the_output_must_be_what_the_descriptor_says(void **state)
{
    (void)state;
    const ac_tensor_info input = dense_info(AC_TYPE_F32, SHAPE(2, 3));
    const ac_tensor_info output = dense_info(AC_TYPE_I8, SHAPE(2, 3));
    const ac_tensor_info other = dense_info(AC_TYPE_I8, SHAPE(3, 2));
    const ac_convert_desc any = {0};
    ac_plan plan;
    assert_fails(ac_convert_plan(&input, &other, &any, NULL, &plan, &error), AC_ERROR_INVALID,
                 "[3,2]|[2,3]");
    assert_fails(ac_convert_plan(&input, &output, &(ac_convert_desc){.type = AC_TYPE_U8}, NULL,
                                 &plan, &error),
                 AC_ERROR_INVALID, "i8|u8");
    assert_fails(ac_convert_plan(&input, &output, &(ac_convert_desc){.quantization = {2, 0}}, NULL,
                                 &plan, &error),
                 AC_ERROR_INVALID, "scale 1|descriptor's, 2");
    assert_fails(
        ac_convert_plan(&input, &STRIDED(AC_TYPE_I8, SHAPE(2, 3), 1, 1), &any, NULL, &plan, &error),
        AC_ERROR_OVERLAP, "overlap");
    assert_fails(ac_copy_plan(&input, &output, NULL, &plan, &error), AC_ERROR_UNSUPPORTED,
                 "ac_convert");
}

static void parameters_that_come_to_more_than_f64_holds_are_refused(void **state)
{
    (void)state;
    const ac_tensor_info info = dense_info(AC_TYPE_I8, SHAPE(2));
    const ac_convert_desc desc = {.input_scale = VALUES(1e-300), .offset = VALUES(1e300)};
    static const ac_plan before;
    ac_plan plan = before;
    assert_fails(ac_convert_plan(&info, &info, &desc, NULL, &plan, &error), AC_ERROR_UNSUPPORTED,
                 "(x - inf)|beyond arithmetic in f64");
    assert_memory_equal(&plan, &before, sizeof plan);
}

/* Long tables of f32 have a check of their own, so the bad value goes to every place of each. */
static void a_tables_values_get_the_checks_of_listed_ones(void **state)
{
    (void)state;
    const ac_channel_values table = {.table = AC_TYPE_F32};
    const struct {
        ac_convert_desc desc;
        float value;
        const char *cause;
    } rows[] = {
        {{.output_scale = table}, 0, "output_scale[|is 0|positive"},
        {{.input_scale = table}, -2, "input_scale[|is -2|positive"},
        {{.scale = table}, NAN, "scale[|is nan"},
        {{.offset = table}, -INFINITY, "offset[|is -inf"},
        {{.output_zero_point = table}, 128, "output_zero_point[|is 128|i8"},
        {{.input_zero_point = table}, 1.5F, "input_zero_point[|is 1.5|u8"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (ptrdiff_t channels = 5; channels <= 37; channels += 16) {
            test_conversion conversion = {
                rows[i].desc, 1, {tensor_of(AC_TYPE_F32, SHAPE(channels), (double[]){1}, 1)}};
            ac_convert_desc *desc = &conversion.desc;
            ac_channel_values *const all[] = {&desc->input_scale,  &desc->input_zero_point,
                                              &desc->offset,       &desc->scale,
                                              &desc->output_scale, &desc->output_zero_point};
            for (size_t k = 0; k < TEST_CONSTANTS; k++)
                all[k]->count = all[k]->table ? channels : 0;
            test_tensor input = tensor_iota(AC_TYPE_U8, SHAPE(channels));
            test_tensor output = tensor_dense(AC_TYPE_I8, SHAPE(channels));
            float *values = conversion.tables->data;
            for (ptrdiff_t c = 0; c < channels; c++) {
                values[c] = rows[i].value;
                assert_fails(conversion_run(&conversion, &input, &output, NULL, NULL, &error),
                             AC_ERROR_INVALID, rows[i].cause);
                assert_true(tensor_untouched(&output));
                values[c] = 1;
            }
            assert_ok(conversion_run(&conversion, &input, &output, NULL, NULL, &error));
            conversion_free(&conversion);
            tensor_free(&input);
            tensor_free(&output);
        }
    }
}

static void a_table_of_integers_that_f64_lacks_is_refused(void **state)
{
    (void)state;
    const ac_tensor_info info = dense_info(AC_TYPE_I64, SHAPE(1));
    const ac_convert_desc desc = {.input_zero_point = {.count = 1, .table = AC_TYPE_I64}};
    const int64_t odd = ((int64_t)1 << 53) + 1;
    int64_t y = 7;
    ac_plan plan;
    assert_ok(ac_convert_plan(&info, &info, &desc, NULL, &plan, &error));
    assert_fails(ac_plan_run_inputs(&plan, (const void *[]){&odd, &odd}, 2, &y, NULL, &error),
                 AC_ERROR_UNSUPPORTED, "input_zero_point[0] is 9007199254740993|f64");
    assert_int_equal(y, 7);
}

static void only_an_exact_overlap_converts_in_place(void **state)
{
    (void)state;
    float data[8] = {0};
    const ac_convert_desc desc = {.offset = VALUES(-1)};
    const ac_tensor_info floats = dense_info(AC_TYPE_F32, SHAPE(2, 2));
    const ac_tensor_info refused[] = {STRIDED(AC_TYPE_F32, SHAPE(2, 2), 4, 8),
                                      STRIDED(AC_TYPE_F16, SHAPE(2, 2), 8, 4)};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_fails(ac_convert(&floats, data, &refused[i], data, &desc, NULL, &error),
                     AC_ERROR_OVERLAP, "overlaps");
    assert_fails(ac_convert(&floats, data, &floats, data + 1, &desc, NULL, &error),
                 AC_ERROR_OVERLAP, "overlaps");
    assert_values(data, 5, 0, 0, 0, 0, 0);
    assert_ok(ac_convert(&floats, data, &floats, data, &desc, NULL, &error));
    assert_values(data, 5, 1, 1, 1, 1, 0);
}

static void tables_are_checked_as_pointers_before_anything_is_written(void **state)
{
    (void)state;
    const ac_tensor_info info = dense_info(AC_TYPE_F32, SHAPE(5));
    const ac_convert_desc desc = {.scale = {.count = 5, .table = AC_TYPE_F32}};
    const float x[5] = {1, 1, 1, 1, 1};
    float data[10] = {1, 2, 3, 4, 5};
    float *const y = data + 5;
    ac_plan plan;
    assert_ok(ac_convert_plan(&info, &info, &desc, NULL, &plan, &error));
    assert_fails(ac_plan_run(&plan, x, y, NULL, &error), AC_ERROR_INVALID,
                 "has 1 input,|takes 2|ac_plan_run_inputs");
    assert_fails(ac_convert(&info, x, &info, y, &desc, NULL, &error), AC_ERROR_INVALID,
                 "ac_plan_run_inputs");
    assert_fails(ac_plan_run_inputs(&plan, NULL, 2, y, NULL, &error), AC_ERROR_INVALID,
                 "inputs is NULL");

    const void *inputs[] = {x, NULL, NULL};
    assert_fails(ac_plan_run_inputs(&plan, inputs, 3, y, NULL, &error), AC_ERROR_INVALID,
                 "3 inputs");
    assert_fails(ac_plan_run_inputs(&plan, inputs, 2, y, NULL, &error), AC_ERROR_INVALID,
                 "inputs[1] is NULL");
    inputs[1] = (char *)data + 1;
    assert_fails(ac_plan_run_inputs(&plan, inputs, 2, y, NULL, &error), AC_ERROR_INVALID,
                 "inputs[1]|aligned");
    inputs[1] = data + 1;
    assert_fails(ac_plan_run_inputs(&plan, inputs, 2, y, NULL, &error), AC_ERROR_OVERLAP,
                 "inputs[1]|overlaps");
    assert_values(y, 5, 0, 0, 0, 0, 0);
    inputs[1] = data;
    assert_ok(ac_plan_run_inputs(&plan, inputs, 2, y, NULL, &error));
    assert_values(y, 5, 1, 2, 3, 4, 5);
}

static void an_empty_tensor_needs_no_pointer(void **state)
{
    (void)state;
    const ac_tensor_info info = dense_info(AC_TYPE_F32, SHAPE(0, 5));
    const ac_convert_desc desc = {.scale.table = AC_TYPE_F32};
    ac_plan plan;
    assert_ok(ac_convert_plan(&info, &info, &desc, NULL, &plan, &error));
    assert_ok(ac_plan_run_inputs(&plan, (const void *[]){NULL, NULL}, 2, NULL, NULL, &error));
    assert_fails(ac_plan_run(&plan, NULL, NULL, NULL, &error), AC_ERROR_INVALID, "takes 2");
}

static void the_helper_refuses_the_other_convention(void **state)
{
    (void)state;
    ac_convert_desc desc = {0};
    const float half[] = {0.5F, 0.5F, 0.5F, 0.5F, 0.5F};
    assert_fails(ac_convert_from_mean_std((float[]){0.5F, 116.28F}, half, 2, &desc, &error),
                 AC_ERROR_INVALID, "channel 1|116.28|x / 255");
    assert_fails(ac_convert_from_mean_std(half, (float[]){0}, 1, &desc, &error), AC_ERROR_INVALID,
                 "deviation 0");
    assert_fails(ac_convert_from_mean_std(half, half, 5, &desc, &error), AC_ERROR_INVALID,
                 "count is 5");
    assert_int_equal(desc.offset.count, 0);
}

int run_convert_arguments_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_descriptor_is_refused_by_inference_and_by_planning),
        cmocka_unit_test(inference_gives_the_descriptors_type_and_quantization),
        cmocka_unit_test(the_output_must_be_what_the_descriptor_says),
        cmocka_unit_test(parameters_that_come_to_more_than_f64_holds_are_refused),
        cmocka_unit_test(a_tables_values_get_the_checks_of_listed_ones),
        cmocka_unit_test(a_table_of_integers_that_f64_lacks_is_refused),
        cmocka_unit_test(only_an_exact_overlap_converts_in_place),
        cmocka_unit_test(tables_are_checked_as_pointers_before_anything_is_written),
        cmocka_unit_test(an_empty_tensor_needs_no_pointer),
        cmocka_unit_test(the_helper_refuses_the_other_convention),
    };
    return cmocka_run_group_tests_name("convert arguments", tests, NULL, NULL);
}
