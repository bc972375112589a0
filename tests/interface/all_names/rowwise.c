#include "all_names.h"

static bool is_near(float actual, float wanted)
{
    return actual > wanted - 1e-5F && actual < wanted + 1e-5F;
}

void use_rowwise(void)
{
    const ac_tensor_info input = matrix_info();
    const struct {
        ac_rowwise_desc desc;
        float last; /* Of the row 3, 4, 5. */
    } cases[] = {
        {{AC_ROWWISE_SOFTMAX, {1, {1}}, .safe = true}, 0.665241F},
        {{AC_ROWWISE_LOG_SOFTMAX, {1, {1}}, .safe = false}, -0.407606F},
        {{AC_ROWWISE_LAYER_NORM, {1, {1}}, .eps = 1 / 3.0F}, 1},
        {{AC_ROWWISE_RMS_NORM, {1, {1}}, .eps = 25 / 3.0F}, 1},
        {{AC_ROWWISE_L2_NORM, {1, {1}}, .eps = 10}, 0.5F},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const ac_rowwise_desc *desc = &cases[i].desc;
        const ac_rowwise_function function = desc->function;
        EXPECT(function == (ac_rowwise_function)(i + 1));
        ac_tensor_info output;
        ac_plan plan;
        float result[6];
        EXPECT_OK(ac_rowwise_infer(&input, desc, &output, NULL));
        EXPECT_OK(ac_rowwise_plan(&input, NULL, NULL, &output, desc, NULL, &plan, NULL));
        EXPECT_OK(ac_plan_run(&plan, matrix, result, NULL, NULL));
        EXPECT(is_near(result[5], cases[i].last));
        EXPECT_OK(ac_rowwise(&input, matrix, &input, matrix, &input, matrix, &output, result, desc,
                             NULL, NULL));
        EXPECT(is_near(result[5], 5 * cases[i].last + 5));

        const ac_layer_desc layer = {.type = AC_LAYER_ROWWISE, .rowwise = *desc};
        ac_shape shape;
        EXPECT_OK(ac_layer_infer_shape(&layer, &input.shape, 1, &shape, NULL));
        EXPECT(ac_shape_equal(&shape, &input.shape));
    }
}
