/* What `./dev run` shows: three jobs, each compiled into passes over memory, run, and checked
 * against direct code. Noise stands in for a camera and for a model. */
#include "example.h"

#include <math.h>
#include <string.h>

#define F32(...) ac_dense(AC_TYPE_F32, AC_SHAPE(__VA_ARGS__))

static ac_error error;

/* Runs a graph once and frees it. Of each pass it prints the start of the plan, after the label. */
static void run_and_show(ac_compiled_graph *graph, const void *const *inputs, void *const *outputs)
{
    enum { WIDTH = 96 };
    require(ac_compiled_graph_run(graph, inputs, outputs, NULL, 0, NULL, &error), &error);
    static char passes[8192];
    ac_compiled_graph_describe(graph, passes, sizeof passes);
    int number = 0;
    for (const char *line = strtok(passes, "\n"); line; line = strtok(NULL, "\n")) {
        const char *plan = strstr(line, "): ") + 3;
        printf("  pass %d: %.*s%s\n", ++number, WIDTH, plan, strlen(plan) > WIDTH ? "..." : "");
    }
    ac_compiled_graph_destroy(graph);
}

static void finish_and_run(ac_builder *b, const void *const *inputs, void *const *outputs)
{
    ac_compiled_graph *graph = NULL;
    require(ac_build_finish(b, &graph, &error), &error);
    run_and_show(graph, inputs, outputs);
}

static bool report(int wrong, int count)
{
    printf("  %s: %d of %d values match direct code\n", wrong ? "FAILED" : "ok", count - wrong,
           count);
    return wrong == 0;
}

static void make_noise(void *floats, size_t bytes, ptrdiff_t seed)
{
    for (size_t i = 0; i < bytes / sizeof(float); i++)
        ((float *)floats)[i] = noise(seed + (ptrdiff_t)i);
}

static bool pool(void)
{
    enum { SIDE = 32, CHANNELS = 24, MARGIN = 4, KEPT = SIDE - 2 * MARGIN };
    static float map[SIDE][SIDE][CHANNELS];
    static float means[CHANNELS][KEPT];
    make_noise(map, sizeof map, 0);

    puts("\nSlice, permute and mean of a feature map, as one pass on the Window");
    ac_builder b = ac_build_start(NULL);
    ac_layer *x = ac_build_input(&b, F32(SIDE, SIDE, CHANNELS));
    x = ac_build_transpose(&b, ac_build_slice(&b, x, 0, MARGIN, -MARGIN), AC_AXES(2, 0, 1));
    ac_build_output(&b, ac_build_reduce(&b, AC_REDUCE_MEAN, x, AC_AXES(2)));
    finish_and_run(&b, (const void *[]){map}, (void *[]){means});

    int wrong = 0;
    for (int c = 0; c < CHANNELS; c++) {
        for (int row = 0; row < KEPT; row++) {
            double sum = 0;
            for (int column = 0; column < SIDE; column++)
                sum += map[MARGIN + row][column][c];
            wrong += !(fabs(means[c][row] - sum / SIDE) < 1e-5);
        }
    }
    return report(wrong, CHANNELS * KEPT);
}

enum { HEIGHT = 720, WIDTH = 1280, SIDE = 640, BAR = (SIDE - HEIGHT / 2) / 2, GREY = 114 };
static uint8_t luma[HEIGHT][WIDTH];
static uint8_t chroma[HEIGHT / 2][WIDTH / 2][2];

/* One level of the letterboxed frame, by BT.601. Halving takes the mean of four pixels. */
static double letterboxed(int colour, ptrdiff_t row, ptrdiff_t column)
{
    static const double factors[3][2] = {{0, 1.596}, {-0.392, -0.813}, {2.017, 0}};
    row -= BAR;
    if (row < 0 || row >= HEIGHT / 2)
        return GREY;
    const uint8_t *upper = &luma[2 * row][2 * column];
    const uint8_t *lower = &luma[2 * row + 1][2 * column];
    const uint8_t *uv = chroma[row][column];
    const double y = round((upper[0] + upper[1] + lower[0] + lower[1]) / 4.0);
    const double level = 255.0 / 219 * (y - 16) + factors[colour][0] * (uv[0] - 128) +
                         factors[colour][1] * (uv[1] - 128);
    return fmin(fmax(level, 0), 255);
}

static bool prepare_input(void)
{
    static float input[3][SIDE][SIDE];
    for (int i = 0; i < HEIGHT * WIDTH; i++)
        luma[i / WIDTH][i % WIDTH] = (uint8_t)(128 + 127 * noise(i));
    memcpy(chroma, luma, sizeof chroma);

    puts("\nA 1280x720 NV12 frame, letterboxed to a detector's 640x640 RGB planes");
    const ac_image_desc desc = {{AC_FRAME_NV12, .width = WIDTH, .height = HEIGHT},
                                .fit = AC_FIT_LETTERBOX,
                                .bar_level = GREY,
                                .filter = AC_FILTER_LINEAR,
                                .deviation = {1, 1, 1},
                                .model = F32(3, SIDE, SIDE)};
    ac_compiled_graph *graph = NULL;
    require(ac_image_compile(&desc, NULL, &graph, NULL, &error), &error);
    run_and_show(graph, (const void *[]){luma, chroma}, (void *[]){input});

    int wrong = 0;
    for (int c = 0; c < 3; c++)
        for (int row = 0; row < SIDE; row++)
            for (int column = 0; column < SIDE; column++)
                wrong += !(fabs(255.0 * input[c][row][column] - letterboxed(c, row, column)) < 1);
    return report(wrong, 3 * SIDE * SIDE);
}

static bool choose_boxes(void)
{
    enum { COORDINATES = 4, ROWS = COORDINATES + 80, BOXES = 8400, BEST = 10 };
    static float head[ROWS][BOXES];
    static float chosen[ROWS][BEST];
    make_noise(head, sizeof head, 0);

    puts("\nThe detector's head of 84x8400, to its 10 best boxes");
    ac_builder b = ac_build_start(NULL);
    ac_layer *x = ac_build_input(&b, F32(ROWS, BOXES));
    ac_layer *scores =
        ac_build_reduce(&b, AC_REDUCE_MAX, ac_build_slice(&b, x, 0, COORDINATES, ROWS), AC_AXES(0));
    ac_build_output(&b, ac_build_gather(&b, x, ac_build_top_k_indices(&b, scores, 0, BEST), 1));
    finish_and_run(&b, (const void *[]){head}, (void *[]){chosen});

    static float score[BOXES];
    for (int box = 0; box < BOXES; box++) {
        score[box] = -INFINITY;
        for (int row = COORDINATES; row < ROWS; row++)
            score[box] = fmaxf(score[box], head[row][box]);
    }
    int wrong = 0;
    for (int rank = 0; rank < BEST; rank++) {
        int best = 0;
        for (int box = 1; box < BOXES; box++)
            best = score[box] > score[best] ? box : best;
        score[best] = -INFINITY;
        for (int row = 0; row < ROWS; row++)
            wrong += chosen[row][rank] != head[row][best];
    }
    return report(wrong, ROWS * BEST);
}

static bool attend(void)
{
    enum { HEADS = 4, TOKENS = 64 };
    static float scores[HEADS][TOKENS][TOKENS];
    static float attention[HEADS][TOKENS][TOKENS];
    static float mask[TOKENS][TOKENS];
    make_noise(scores, sizeof scores, 0);
    for (int query = 0; query < TOKENS; query++)
        for (int key = 0; key < TOKENS; key++)
            mask[query][key] = key <= query ? 0 : -INFINITY;

    puts("\nA transformer's step between two products: scale, mask and softmax");
    ac_builder b = ac_build_start(NULL);
    ac_layer *x = ac_build_input(&b, F32(HEADS, TOKENS, TOKENS));
    x = ac_build_mul(&b, x, ac_build_scalar(&b, 0.125F));
    x = ac_build_add(&b, x, ac_build_constant(&b, F32(TOKENS, TOKENS), mask));
    ac_build_output(&b, ac_build_softmax(&b, x, -1));
    finish_and_run(&b, (const void *[]){scores}, (void *[]){attention});

    int wrong = 0;
    for (int head = 0; head < HEADS; head++) {
        for (int query = 0; query < TOKENS; query++) {
            const float *row = scores[head][query];
            double sum = 0;
            for (int key = 0; key <= query; key++)
                sum += exp(row[key] / 8.0);
            for (int key = 0; key < TOKENS; key++)
                wrong += !(fabs(attention[head][query][key] -
                                (key <= query ? exp(row[key] / 8.0) / sum : 0)) < 1e-5);
        }
    }
    return report(wrong, HEADS * TOKENS * TOKENS);
}

int main(void)
{
    printf("arm_compute_c %d.%d.%d, on its %s kernels\n", AC_VERSION_MAJOR, AC_VERSION_MINOR,
           AC_VERSION_PATCH, ac_cpu_features() & AC_CPU_NEON ? "NEON" : "portable");
    int failures = !pool();
    failures += !prepare_input();
    failures += !choose_boxes();
    failures += !attend();
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
