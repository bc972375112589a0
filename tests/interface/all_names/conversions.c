#include "all_names.h"

void use_conversions(void)
{
    const ac_tensor_info input = matrix_info();
    ac_convert_desc desc = {.type = AC_TYPE_I8, .quantization = {0.5F, 1}};
    ac_tensor_info output;
    int8_t result[6];
    EXPECT_OK(ac_convert_infer(&input, &desc, &output, NULL));
    EXPECT_OK(ac_convert(&input, matrix, &output, result, &desc, NULL, NULL));
    EXPECT(HOLDS(int8_t, result, 1, 3, 5, 7, 9, 11));

    ac_plan plan;
    const float scales[] = {1, 2};
    desc.scale = (ac_channel_values){.count = 2, .table = AC_TYPE_F32};
    EXPECT_OK(ac_convert_plan(&input, &output, &desc, NULL, &plan, NULL));
    EXPECT_OK(ac_plan_run_inputs(&plan, (const void *[]){matrix, scales}, 2, result, NULL, NULL));
    EXPECT(HOLDS(int8_t, result, 1, 3, 5, 13, 17, 21));

    const float ones[AC_MAX_LISTED_CHANNELS] = {1, 1, 1, 1};
    EXPECT_OK(ac_convert_from_mean_std(ones, ones, 2, &desc, NULL));
    EXPECT(desc.offset.count == 2 && desc.offset.at[1] == 255);

    const ac_layer_desc layer = {.type = AC_LAYER_CONVERT, .convert = desc};
    ac_shape shape;
    EXPECT_OK(ac_layer_infer_shape(&layer, &input.shape, 1, &shape, NULL));
    EXPECT(ac_shape_equal(&shape, &input.shape));
}
