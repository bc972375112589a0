/* ac-camera-jobs: regions for the cost model that hold two whole jobs which no case list can spell.
 * camera_jobs.py runs it.
 *
 * Each frame is a ramp, which a linear filter keeps, so a result follows from its place alone. */
#include "model/region.h"

#include <arm_compute/ac.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const float imagenet_mean[3] = {0.485F, 0.456F, 0.406F};
static const float imagenet_deviation[3] = {0.229F, 0.224F, 0.225F};

static void check(bool ok, const char *problem)
{
    if (!ok) {
        fprintf(stderr, "ac-camera-jobs: %s\n", problem);
        exit(EXIT_FAILURE);
    }
}

static void *allocate(size_t bytes)
{
    void *memory = aligned_alloc(64, bytes / 64 * 64 + 64);
    check(memory, "out of memory");
    return memory;
}

/* A compiled graph with the memory that a run needs. */
typedef struct job {
    ac_compiled_graph *graph;
    void *output;
    void *workspace;
    size_t workspace_size;
} job;

static job job_of(ac_compiled_graph *graph)
{
    const size_t size = ac_compiled_graph_workspace_size(graph);
    return (job){graph, allocate(ac_tensor_bytes(ac_compiled_graph_output_info(graph, 0))),
                 allocate(size), size};
}

static void run(const job *j, const void *first, const void *second)
{
    ac_error error;
    check(ac_compiled_graph_run(j->graph, (const void *[]){first, second}, &j->output, j->workspace,
                                j->workspace_size, NULL, &error) == AC_OK,
          error.message);
}

/* Names the last region, and frees the job. */
static void finish(const job *j, const char *name)
{
    printf("region job/%s,%zu,%zu\n", name, ac_compiled_graph_pass_count(j->graph),
           j->workspace_size);
    ac_compiled_graph_destroy(j->graph);
    free(j->output);
    free(j->workspace);
}

/* The ramp at the place to which `matrix` takes a pixel. */
static double ramp_at(const ac_affine *matrix, ptrdiff_t row, ptrdiff_t column, int run_length)
{
    double sum = 0;
    for (int k = 0; k < 2; k++)
        sum +=
            matrix->at[k][0] * (double)column + matrix->at[k][1] * (double)row + matrix->at[k][2];
    return sum / run_length;
}

/* The ramp's own rounding and each step's come to under three levels. */
static void check_level(double normalised, int channel, double level, double quantum)
{
    const double deviation = imagenet_deviation[channel];
    const double expected = (level / 255 - imagenet_mean[channel]) / deviation;
    check(fabs(normalised - expected) <= 3 / (255 * deviation) + quantum / 2, "a result is wrong");
}

enum { HD_WIDTH = 1920, HD_HEIGHT = 1080, HD_PITCH = 2048, HD_RUN = 14, SIDE = 640, BAR = 114 };

static void check_letterbox(const ac_tensor_info *model, const void *output, const ac_affine *map)
{
    const ptrdiff_t bar_width = (SIDE - SIDE * HD_HEIGHT / HD_WIDTH) / 2;
    const ac_quantization q = model->quantization;
    for (ptrdiff_t pixel = 0; pixel < SIDE * SIDE; pixel += 97) {
        const ptrdiff_t column = pixel % SIDE;
        const bool is_bar = column < bar_width || column >= SIDE - bar_width;
        const double level = is_bar ? BAR : ramp_at(map, pixel / SIDE, column, HD_RUN) * 255 / 219;
        for (int k = 0; k < 3; k++)
            check_level(model->type == AC_TYPE_F32
                            ? ((const float *)output)[k * SIDE * SIDE + pixel]
                            : (float)(((const int8_t *)output)[3 * pixel + k] - q.zero_point) *
                                  q.scale,
                        k, level, q.scale);
    }
}

/* A 1080p NV12 frame with a row pitch, turned and letterboxed. */
static void mark_letterbox(const char *name, ac_tensor_info model)
{
    uint8_t *luma = allocate(HD_PITCH * HD_HEIGHT * 3 / 2);
    uint8_t *chroma = luma + HD_PITCH * HD_HEIGHT;
    for (int y = 0; y < HD_HEIGHT; y++)
        for (int x = 0; x < HD_WIDTH; x++)
            luma[y * HD_PITCH + x] = (uint8_t)(16 + (x + y + HD_RUN / 2) / HD_RUN);
    memset(chroma, 128, HD_PITCH * HD_HEIGHT / 2);

    ac_image_desc desc = {
        .frame = {AC_FRAME_NV12, HD_WIDTH, HD_HEIGHT, .pitches = {HD_PITCH, HD_PITCH}},
        .degrees = 90,
        .fit = AC_FIT_LETTERBOX,
        .bar_level = BAR,
        .filter = AC_FILTER_LINEAR,
        .model = model};
    memcpy(desc.mean, imagenet_mean, sizeof desc.mean);
    memcpy(desc.deviation, imagenet_deviation, sizeof desc.deviation);
    const ac_compile_options options = {.size = sizeof options};
    ac_compiled_graph *graph;
    ac_affine to_frame;
    ac_error error;
    check(ac_image_compile(&desc, &options, &graph, &to_frame, &error) == AC_OK, error.message);

    const job j = job_of(graph);
    region_begin();
    run(&j, luma, chroma);
    region_end();
    check_letterbox(&model, j.output, &to_frame);
    finish(&j, name);
    free(luma);
}

enum { WIDTH = 1280, HEIGHT = 720, RUN = 9, BOXES = 20, CROP = 112, CHANNEL_RISE = 15 };

static ac_compiled_graph *compile_crops(void)
{
    const ac_warp_desc warp = {.sizes = {CROP, CROP}, .interpolation = AC_INTERPOLATION_BILINEAR};
    ac_builder b = ac_build_start(NULL);
    b.options.owns_workspace = false;
    ac_layer *frame = ac_build_input(&b, ac_dense(AC_TYPE_U8, AC_SHAPE(HEIGHT, WIDTH, 3)));
    ac_layer *matrices = ac_build_input(&b, ac_dense(AC_TYPE_F32, AC_SHAPE(BOXES, 2, 3)));
    ac_layer *crops = ac_build_warp(&b, frame, matrices, warp);
    crops = ac_build_normalize(&b, crops, 3, imagenet_mean, imagenet_deviation, 3);
    ac_build_output(&b, ac_build_transpose(&b, crops, AC_AXES(0, 3, 1, 2)));
    ac_compiled_graph *graph;
    ac_error error;
    check(ac_build_finish(&b, &graph, &error) == AC_OK, error.message);
    return graph;
}

/* Widths and heights each step evenly from 40 to 340, in different orders. The boxes are scattered
 * over the frame, and lie inside it. */
static ac_box box_of(int i)
{
    const float width = 40 + 300.0F * (float)i / (BOXES - 1);
    const float height = 40 + 300.0F * (float)(i * 7 % BOXES) / (BOXES - 1);
    const float left = 1 + fmodf(0.31F + 0.618F * (float)i, 1) * (WIDTH - 2 - width);
    const float top = 1 + fmodf(0.77F + 0.414F * (float)i, 1) * (HEIGHT - 2 - height);
    return (ac_box){left, top, left + width, top + height, 0};
}

static void check_crops(const float *planes, const ac_affine *matrices)
{
    for (ptrdiff_t i = 0; i < BOXES * 3 * CROP * CROP; i += 97) {
        const ptrdiff_t plane = i / (CROP * CROP);
        const int channel = (int)(plane % 3);
        const double ramp = ramp_at(&matrices[plane / 3], i / CROP % CROP, i % CROP, RUN);
        check_level(planes[i], channel, ramp + channel * CHANNEL_RISE, 0);
    }
}

/* A detector's boxes in an RGB 720p frame become a second model's batch. */
static void mark_crops(void)
{
    uint8_t *frame = allocate(HEIGHT * WIDTH * 3);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int k = 0; k < 3; k++)
                frame[(y * WIDTH + x) * 3 + k] =
                    (uint8_t)((x + y + RUN / 2) / RUN + k * CHANNEL_RISE);
    ac_box boxes[BOXES];
    for (int i = 0; i < BOXES; i++)
        boxes[i] = box_of(i);

    const job j = job_of(compile_crops());
    ac_affine matrices[BOXES];
    region_begin();
    for (int i = 0; i < BOXES; i++)
        matrices[i] = ac_affine_from_box(boxes[i], CROP, CROP);
    run(&j, frame, matrices);
    region_end();
    check_crops(j.output, matrices);
    finish(&j, "twenty_boxes");
    free(frame);
}

int main(void)
{
    ac_tensor_info pixels = ac_dense(AC_TYPE_I8, AC_SHAPE(1, SIDE, SIDE, 3));
    pixels.quantization = (ac_quantization){0.0187F, -14}; /* It spans ImageNet's levels. */
    mark_letterbox("letterbox_i8_nhwc", pixels);
    mark_letterbox("letterbox_f32_nchw", ac_dense(AC_TYPE_F32, AC_SHAPE(1, 3, SIDE, SIDE)));
    mark_crops();
    return EXIT_SUCCESS;
}
