/* Each operator in each of its forms. */
#include "all_names.h"

/* Infers, then runs in one call and through a plan. Both must write the listed values. */
#define EXPECT_RESULT(infer, one_call, make_plan, desc, ...)                                       \
    do {                                                                                           \
        const ac_tensor_info input_info = matrix_info();                                           \
        ac_tensor_info output_info;                                                                \
        ac_plan plan;                                                                              \
        float direct[6] = {-1}, planned[6] = {-1};                                                 \
        EXPECT_OK(infer(&input_info, desc, &output_info, NULL));                                   \
        EXPECT_OK(one_call(&input_info, matrix, &output_info, direct, desc, NULL, NULL));          \
        EXPECT_OK(make_plan(&input_info, &output_info, desc, NULL, &plan, NULL));                  \
        EXPECT_OK(ac_plan_run(&plan, matrix, planned, NULL, NULL));                                \
        EXPECT(HOLDS(float, direct, __VA_ARGS__) && HOLDS(float, planned, __VA_ARGS__));           \
    } while (0)

static const ac_permute_desc permute = {.order = {2, {1, 0}}};
static const ac_strided_slice_desc slice = {.count = 1, .begin = {1}, .end = {3}, .strides = {1}};
static const ac_unsqueeze_desc unsqueeze = {.axes = {1, {-1}}};
static const ac_squeeze_desc squeeze = {.axes = {0}};
static const ac_reshape_desc reshape = {.shape = {1, {-1}}};
static const ac_mean_desc mean = {.axes = {1, {1}}, .keep_dims = true, .empty_means_none = false};

static void run_operators(void)
{
    EXPECT_RESULT(ac_permute_infer, ac_permute, ac_permute_plan, &permute, 0, 3, 1, 4, 2, 5);
    EXPECT_RESULT(ac_strided_slice_infer, ac_strided_slice, ac_strided_slice_plan, &slice, 3, 4, 5);
    EXPECT_RESULT(ac_unsqueeze_infer, ac_unsqueeze, ac_unsqueeze_plan, &unsqueeze, 0, 1, 2, 3);
    EXPECT_RESULT(ac_squeeze_infer, ac_squeeze, ac_squeeze_plan, &squeeze, 0, 1, 2, 3);
    EXPECT_RESULT(ac_reshape_infer, ac_reshape, ac_reshape_plan, &reshape, 0, 1, 2, 3);
    EXPECT_RESULT(ac_mean_infer, ac_mean, ac_mean_plan, &mean, 1, 4);
}

static void run_backwards(void *context, size_t count, ac_task *task, void *argument)
{
    (void)context;
    while (count-- > 0)
        task(argument, count);
}

static void copy_a_chain_of_views(void)
{
    ac_view view = {matrix_info(), 0};
    EXPECT_OK(ac_permute_view(&view, &permute, NULL));
    EXPECT_OK(ac_strided_slice_view(&view, &slice, NULL));
    EXPECT_OK(ac_unsqueeze_view(&view, &unsqueeze, NULL));
    EXPECT_OK(ac_squeeze_view(&view, &squeeze, NULL));
    EXPECT(ac_reshape_view(&view, &reshape, NULL) == AC_ERROR_UNSUPPORTED);

    const ac_scheduler scheduler = {sizeof scheduler, run_backwards, NULL, 2};
    const ac_plan_options options = {.size = sizeof options, .allowed_features = AC_CPU_PORTABLE};
    ac_tensor_info info;
    ac_plan plan;
    float result[4];
    EXPECT_OK(ac_copy_infer(&view.info, &info, NULL));
    EXPECT_OK(
        ac_copy(&view.info, (const char *)matrix + view.offset, &info, result, &scheduler, NULL));
    EXPECT(HOLDS(float, result, 1, 4, 2, 5));
    EXPECT_OK(ac_copy_plan(&view.info, &info, &options, &plan, NULL));
    EXPECT(ac_plan_describe(&plan, NULL, 0) > 0);
}

static void describe_slices(void)
{
    const ac_shape shape = {1, {10}};
    const int64_t start = 7, end = 2, step = -2;
    ac_strided_slice_desc desc;
    ac_slice_bounds bounds;
    EXPECT_OK(ac_strided_slice_from_onnx(&shape, 1, &start, &end, NULL, &step, &desc, NULL));
    EXPECT_OK(ac_strided_slice_bounds(&shape, &desc, &bounds, NULL));
    EXPECT(bounds.start == 7 && bounds.stop == 2 && bounds.stride == -2 && bounds.extent == 3);
    EXPECT_OK(ac_strided_slice_from_size(&shape, 1, &start, (const int64_t[]){2}, &desc, NULL));
    EXPECT_OK(ac_strided_slice_bounds(&shape, &desc, &bounds, NULL));
    EXPECT(bounds.start == 7 && bounds.extent == 2);
}

void use_operators(void)
{
    EXPECT(AC_MAX_SLICE_ENTRIES == 17);
    run_operators();
    copy_a_chain_of_views();
    describe_slices();
}
