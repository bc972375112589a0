#include "all_names.h"

static void use_reduce(const ac_tensor_info *input)
{
    const ac_reduction reductions[] = {
        AC_REDUCE_SUM,     AC_REDUCE_MEAN,           AC_REDUCE_MIN,
        AC_REDUCE_MAX,     AC_REDUCE_SUM_OF_SQUARES, AC_REDUCE_MEAN_OF_SQUARES,
        AC_REDUCE_VARIANCE};
    const float of_last_column[] = {7, 3.5F, 2, 5, 29, 14.5F, 2.25F};
    ac_tensor_info output;
    for (size_t i = 0; i < sizeof reductions / sizeof *reductions; i++) {
        const ac_reduce_desc desc = {.reduction = reductions[i], .axes = {1, {0}}};
        float result[3];
        EXPECT_OK(ac_reduce_infer(input, &desc, &output, NULL));
        EXPECT_OK(ac_reduce(input, matrix, &output, result, &desc, NULL, NULL));
        EXPECT(result[2] == of_last_column[i]);
    }

    ac_reduce_desc desc = {.reduction = AC_REDUCE_ARGMAX,
                           .axes = {1, {1}},
                           .type = AC_TYPE_I32,
                           .keep_dims = true,
                           .empty_means_none = false,
                           .unbiased = false,
                           .last_index = true};
    ac_plan plan;
    int32_t indices[2];
    EXPECT_OK(ac_reduce_infer(input, &desc, &output, NULL));
    EXPECT_OK(ac_reduce_plan(input, &output, &desc, NULL, &plan, NULL));
    EXPECT_OK(ac_plan_run(&plan, matrix, indices, NULL, NULL));
    EXPECT(HOLDS(int32_t, indices, 2, 2));

    desc.reduction = AC_REDUCE_ARGMIN;
    const ac_layer_desc layer = {.type = AC_LAYER_REDUCE, .reduce = desc};
    ac_shape shape;
    EXPECT_OK(ac_layer_infer_shape(&layer, &input->shape, 1, &shape, NULL));
    EXPECT(ac_shape_equal(&shape, &output.shape));
}

static void use_sliding_windows(const ac_tensor_info *input)
{
    const ac_sliding_windows_desc desc = {
        .axes = {1, {1}}, .sizes = {2}, .steps = {1}, .dilations = {1}};
    ac_tensor_info output;
    float result[8];
    ac_plan plan;
    EXPECT_OK(ac_sliding_windows_infer(input, &desc, &output, NULL));
    EXPECT_OK(ac_sliding_windows_plan(input, &output, &desc, NULL, &plan, NULL));
    EXPECT_OK(ac_sliding_windows(input, matrix, &output, result, &desc, NULL, NULL));
    EXPECT(HOLDS(float, result, 0, 1, 1, 2, 3, 4, 4, 5));

    ac_view view = {*input, 0};
    const ac_layer_desc layer = {.type = AC_LAYER_SLIDING_WINDOWS, .sliding_windows = desc};
    ac_shape shape;
    EXPECT_OK(ac_sliding_windows_view(&view, &desc, NULL));
    EXPECT_OK(ac_layer_infer_shape(&layer, &input->shape, 1, &shape, NULL));
    EXPECT(ac_shape_equal(&shape, &view.info.shape));
}

void use_reductions(void)
{
    const ac_tensor_info input = matrix_info();
    use_reduce(&input);
    use_sliding_windows(&input);
}
