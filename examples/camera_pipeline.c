/* The work at both ends of an object detector. Before it, a camera frame is letterboxed and
 * normalised, for a float model and for an int8 one. After it, each box gets its best class and a
 * real score. Each job is one compiled graph, and is checked against direct code. */
#include "example.h"

#include <math.h>

enum { FRAME_HEIGHT = 720, FRAME_WIDTH = 1280, PITCH = 4 * FRAME_WIDTH + 64 }; /* BGRA. */
enum { SIDE = 640, HEIGHT = SIDE * FRAME_HEIGHT / FRAME_WIDTH, BAR = (SIDE - HEIGHT) / 2 };
enum { GREY = 114 };
enum { COORDINATES = 4, CLASSES = 80, BOXES = 8400 }; /* The head has a row for each of them. */

static const float mean[] = {0.485F, 0.456F, 0.406F};
static const float deviation[] = {0.229F, 0.224F, 0.225F};
static const ac_quantization input_quantization = {.scale = 0.0187F, .zero_point = -14};
static const ac_quantization head_quantization = {.scale = 1 / 256.0F, .zero_point = -128};

static ac_error error;
#define REQUIRE(call)   require(call, &error)
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Compiles a graph and runs it, with no workspace. An application compiles once, and then runs each
 * frame. */
static void compile_and_run(ac_graph *graph, const void *input, void *const *outputs)
{
    ac_compiled_graph *compiled;
    REQUIRE(ac_graph_compile(graph, NULL, &compiled, &error));
    ac_graph_destroy(graph);
    REQUIRE(ac_compiled_graph_run(compiled, &input, outputs, NULL, 0, NULL, &error));

    char passes[2048];
    ac_compiled_graph_describe(compiled, passes, sizeof passes);
    printf("%s", passes);
    ac_compiled_graph_destroy(compiled);
}

/* Gives f32 NCHW, or i8 NHWC. */
static void prepare(const uint8_t *bgra, ac_type type, void *model_input)
{
    /* The frame as a batch of one RGB image: with no alpha, and the other channels reversed. */
    const ac_shape shape = {4, {1, FRAME_HEIGHT, FRAME_WIDTH, 4}};
    const ptrdiff_t pitches[] = {FRAME_HEIGHT * PITCH, PITCH};
    ac_view rgb = {.offset = 0};
    REQUIRE(ac_tensor_info_strided(AC_TYPE_U8, &shape, 2, pitches, &rgb.info, &error));
    REQUIRE(ac_crop_view(&rgb, -1, 0, 3, &error));
    REQUIRE(ac_flip_view(&rgb, -1, &error));

    ac_convert_desc normalise = {.type = type, .axis = 3};
    REQUIRE(ac_convert_from_mean_std(mean, deviation, 3, &normalise, &error));
    ac_axes layout = {4, {0, 3, 1, 2}};
    if (type == AC_TYPE_I8) {
        normalise.quantization = input_quantization;
        layout = (ac_axes){4, {0, 1, 2, 3}};
    }
    const ac_layer_desc layers[] = {
        {AC_LAYER_RESIZE, .resize = {.axes = {2, {1, 2}},
                                     .sizes = {HEIGHT, SIDE},
                                     .interpolation = AC_INTERPOLATION_BILINEAR}},
        {AC_LAYER_PAD,
         .pad = {4, .before = {0, BAR}, .after = {0, BAR}, .has_value = true, .value.u8 = GREY}},
        {AC_LAYER_CONVERT, .convert = normalise},
        {AC_LAYER_TRANSPOSE, .transpose.order = layout},
        {.type = AC_LAYER_OUTPUT},
    };

    ac_graph *graph;
    ac_layer *frame;
    REQUIRE(ac_graph_create(NULL, &graph, &error));
    REQUIRE(ac_graph_add_input(graph, &rgb.info, "frame", &frame, &error));
    REQUIRE(ac_graph_add_chain(graph, frame, layers, COUNT_OF(layers), NULL, &error));
    compile_and_run(graph, ac_view_ptr(&rgb, bgra), (void *[]){model_input});
}

static void find_best_classes(const int8_t *head, int32_t *classes, float *scores)
{
    ac_view logits = {dense_info(AC_TYPE_I8, (ac_shape){2, {COORDINATES + CLASSES, BOXES}}), 0};
    logits.info.quantization = head_quantization;
    REQUIRE(ac_crop_view(&logits, 0, COORDINATES, CLASSES, &error));
    const ac_layer_desc best_class[] = {
        {AC_LAYER_REDUCE, .reduce = {AC_REDUCE_ARGMAX, .axes = {1, {0}}, .type = AC_TYPE_I32}},
        {.type = AC_LAYER_OUTPUT}};
    const ac_layer_desc best_score[] = {
        {AC_LAYER_REDUCE, .reduce = {AC_REDUCE_MAX, .axes = {1, {0}}, .type = AC_TYPE_F32}},
        {.type = AC_LAYER_OUTPUT}};

    ac_graph *graph;
    ac_layer *layer;
    REQUIRE(ac_graph_create(NULL, &graph, &error));
    REQUIRE(ac_graph_add_input(graph, &logits.info, "logits", &layer, &error));
    REQUIRE(ac_graph_add_chain(graph, layer, best_class, COUNT_OF(best_class), NULL, &error));
    REQUIRE(ac_graph_add_chain(graph, layer, best_score, COUNT_OF(best_score), NULL, &error));
    compile_and_run(graph, ac_view_ptr(&logits, head), (void *[]){classes, scores});
}

/* The rest checks the results. */

static bool report(int wrong, int count)
{
    printf("%s: %d of %d values match direct code\n", wrong ? "FAILED" : "ok", count - wrong,
           count);
    return wrong == 0;
}

/* A level of the letterboxed image. Halving samples the middle of each square of four pixels. */
static double letterboxed(const uint8_t *bgra, int y, int x, int colour)
{
    if (y < BAR || y >= BAR + HEIGHT)
        return GREY;
    const uint8_t *corner = &bgra[2 * (y - BAR) * PITCH + 2 * x * 4 + 2 - colour];
    return (corner[0] + corner[4] + corner[PITCH] + corner[PITCH + 4]) / 4.0;
}

static bool check_input(const uint8_t *bgra, ac_type type, const void *model_input)
{
    const ac_quantization q = input_quantization;
    int wrong = 0;
    for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
        for (int c = 0; c < 3; c++) {
            const double level = round(letterboxed(bgra, pixel / SIDE, pixel % SIDE, c));
            const double exact = (level / 255 - mean[c]) / deviation[c];
            if (type == AC_TYPE_F32)
                wrong +=
                    !(fabs(((const float *)model_input)[c * SIDE * SIDE + pixel] - exact) < 1e-5);
            else
                wrong += fabs(((const int8_t *)model_input)[3 * pixel + c] -
                              fmin(fmax(exact / q.scale + q.zero_point, -128), 127)) > 0.501;
        }
    }
    return report(wrong, 3 * SIDE * SIDE);
}

static bool check_classes(const int8_t *head, const int32_t *classes, const float *scores)
{
    int wrong = 0;
    for (int box = 0; box < BOXES; box++) {
        const int8_t *column = &head[COORDINATES * BOXES + box];
        int best = 0;
        for (int c = 1; c < CLASSES; c++)
            best = column[c * BOXES] > column[best * BOXES] ? c : best;
        const int steps = column[best * BOXES] - head_quantization.zero_point;
        wrong += (classes[box] != best) + (scores[box] != (float)steps * head_quantization.scale);
    }
    return report(wrong, 2 * BOXES);
}

int main(void)
{
    const uint64_t features = ac_cpu_features();
    printf("arm_compute_c %d.%d.%d, with portable%s%s kernels\n", AC_VERSION_MAJOR,
           AC_VERSION_MINOR, AC_VERSION_PATCH, features & AC_CPU_NEON ? ", NEON" : "",
           features & AC_CPU_DOTPROD ? ", dot product" : "");

    /* Noise stands in for the camera and for the model. */
    void *frame = noisy_bytes(FRAME_HEIGHT * PITCH);
    void *head = noisy_bytes((COORDINATES + CLASSES) * BOXES);
    static float planes[3][SIDE][SIDE];
    static int8_t pixels[SIDE][SIDE][3];
    static int32_t classes[BOXES];
    static float scores[BOXES];

    puts("\nA 1280x720 BGRA frame, letterboxed to 640x640 and normalised, as f32 planes");
    prepare(frame, AC_TYPE_F32, planes);
    int failures = !check_input(frame, AC_TYPE_F32, planes);

    puts("\nThe same as int8 NHWC");
    prepare(frame, AC_TYPE_I8, pixels);
    failures += !check_input(frame, AC_TYPE_I8, pixels);

    puts("\nAn int8 head of 84x8400, to the best class and its real score for each box");
    find_best_classes(head, classes, scores);
    failures += !check_classes(head, classes, scores);

    free(head);
    free(frame);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
