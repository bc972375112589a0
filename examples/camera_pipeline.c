/* The work at both ends of an image classifier. Before it, a camera frame is cropped, turned from
 * BGR to RGB and split into planes: step by step, and then in one pass. After it, a feature map is
 * pooled. Each result is checked against direct code. */
#include "example.h"

#include <math.h>

enum { FRAME_HEIGHT = 480, FRAME_WIDTH = 640, COLOURS = 3, CROP = 224 };
enum { TOP = (FRAME_HEIGHT - CROP) / 2, LEFT = (FRAME_WIDTH - CROP) / 2 };
enum { MAP_SIDE = 7, FEATURES = 1280 };

/* In NumPy's terms: [TOP:TOP+CROP, LEFT:LEFT+CROP], [..., ::-1] and transpose(2, 0, 1). */
static const ac_strided_slice_desc crop = {
    .count = 2, .begin = {TOP, LEFT}, .end = {TOP + CROP, LEFT + CROP}, .strides = {1, 1}};
static const ac_strided_slice_desc swap_colours = {
    .count = 2, .strides = {1, -1}, .ellipsis_mask = 1, .begin_mask = 2, .end_mask = 2};
static const ac_permute_desc to_planes = {.order = {3, {2, 0, 1}}};

typedef struct tensor {
    ac_tensor_info info;
    void *data;
} tensor;

static void print_info(const ac_tensor_info *info)
{
    printf("%s [", ac_type_name(info->type));
    for (int axis = 0; axis < info->shape.rank; axis++)
        printf(axis ? ",%td" : "%td", info->shape.extents[axis]);
    printf("]");
}

/* Runs a plan into new memory, and tells what it did. */
static tensor run(const char *name, const ac_plan *plan, const tensor *input,
                  const ac_tensor_info *output_info)
{
    ac_error error;
    const tensor output = {*output_info, allocate(ac_tensor_bytes(output_info))};
    require(ac_plan_run(plan, input->data, output.data, NULL, &error), &error);

    char kernel[256];
    ac_plan_describe(plan, kernel, sizeof kernel);
    printf("  %-12s", name);
    print_info(&input->info);
    printf(" -> ");
    print_info(output_info);
    printf("\n  %-12s%s\n", "", kernel);
    return output;
}

static tensor slice(const char *name, const tensor *input, const ac_strided_slice_desc *desc)
{
    ac_error error;
    ac_tensor_info info;
    ac_plan plan;
    require(ac_strided_slice_infer(&input->info, desc, &info, &error), &error);
    require(ac_strided_slice_plan(&input->info, &info, desc, NULL, &plan, &error), &error);
    return run(name, &plan, input, &info);
}

static tensor permute(const char *name, const tensor *input, const ac_permute_desc *desc)
{
    ac_error error;
    ac_tensor_info info;
    ac_plan plan;
    require(ac_permute_infer(&input->info, desc, &info, &error), &error);
    require(ac_permute_plan(&input->info, &info, desc, NULL, &plan, &error), &error);
    return run(name, &plan, input, &info);
}

static bool report(int wrong, int count)
{
    printf("  %-12s%s: %d of %d values match direct code\n\n", "check", wrong ? "FAILED" : "ok",
           count - wrong, count);
    return wrong == 0;
}

static bool check_planes(const uint8_t *frame, const uint8_t *planes)
{
    int wrong = 0;
    for (int colour = 0; colour < COLOURS; colour++)
        for (int y = TOP; y < TOP + CROP; y++)
            for (int x = LEFT; x < LEFT + CROP; x++)
                wrong += *planes++ != frame[(y * FRAME_WIDTH + x) * COLOURS + COLOURS - 1 - colour];
    return report(wrong, COLOURS * CROP * CROP);
}

static bool prepare_step_by_step(const tensor *frame)
{
    puts("A camera frame, step by step");
    const tensor cropped = slice("crop", frame, &crop);
    const tensor rgb = slice("BGR to RGB", &cropped, &swap_colours);
    const tensor planes = permute("to planes", &rgb, &to_planes);
    const bool right = check_planes(frame->data, planes.data);
    free(planes.data);
    free(rgb.data);
    free(cropped.data);
    return right;
}

/* A view moves nothing, so only the last step touches memory. */
static bool prepare_in_one_pass(const tensor *frame)
{
    puts("The same in one pass, through a view");
    ac_error error;
    ac_view view = {frame->info, 0};
    require(ac_strided_slice_view(&view, &crop, &error), &error);
    require(ac_strided_slice_view(&view, &swap_colours, &error), &error);
    const tensor rgb = {view.info, (char *)frame->data + view.offset};
    const tensor planes = permute("all three", &rgb, &to_planes);
    const bool right = check_planes(frame->data, planes.data);
    free(planes.data);
    return right;
}

static bool pool_features(void)
{
    puts("A feature map, through a global average pool");
    const ac_tensor_info map_info =
        dense_info(AC_TYPE_F32, (ac_shape){4, {1, MAP_SIDE, MAP_SIDE, FEATURES}});
    float *map = allocate(ac_tensor_bytes(&map_info));
    for (int i = 0; i < MAP_SIDE * MAP_SIDE * FEATURES; i++)
        map[i] = 3 * (noise(i) + 1);

    ac_error error;
    ac_tensor_info info;
    ac_plan plan;
    const ac_mean_desc pool = {.axes = {2, {1, 2}}};
    require(ac_mean_infer(&map_info, &pool, &info, &error), &error);
    require(ac_mean_plan(&map_info, &info, &pool, NULL, &plan, &error), &error);
    float *means = run("mean", &plan, &(tensor){map_info, map}, &info).data;

    int wrong = 0;
    for (int feature = 0; feature < FEATURES; feature++) {
        double mean = 0;
        for (int place = 0; place < MAP_SIDE * MAP_SIDE; place++)
            mean += (double)map[place * FEATURES + feature] / (MAP_SIDE * MAP_SIDE);
        wrong += !(fabs(means[feature] - mean) <= 1e-5 * mean);
    }
    free(means);
    free(map);
    return report(wrong, FEATURES);
}

int main(void)
{
    const uint64_t features = ac_cpu_features();
    printf("arm_compute_c %d.%d.%d, with portable%s%s kernels\n\n", AC_VERSION_MAJOR,
           AC_VERSION_MINOR, AC_VERSION_PATCH, features & AC_CPU_NEON ? ", NEON" : "",
           features & AC_CPU_DOTPROD ? ", dot product" : "");

    const ac_tensor_info info =
        dense_info(AC_TYPE_U8, (ac_shape){3, {FRAME_HEIGHT, FRAME_WIDTH, COLOURS}});
    uint8_t *pixels = allocate(ac_tensor_bytes(&info));
    for (int i = 0; i < FRAME_HEIGHT * FRAME_WIDTH * COLOURS; i++)
        pixels[i] = (uint8_t)(128 * (noise(i) + 1));
    const tensor frame = {info, pixels};

    const int failures =
        !prepare_step_by_step(&frame) + !prepare_in_one_pass(&frame) + !pool_features();
    free(pixels);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
