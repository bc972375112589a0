/* ac-overheads: regions for the cost model that hold what the library adds to a kernel's own work,
 * namely planning, the window loop, a graph's checks and its reshape. overheads.py runs it. */
#include "overheads.h"
#include "model/region.h"

#include <arm_compute/ac.h>

#include <string.h>

static ac_tensor_info dense(ac_type type, ac_shape shape)
{
    ac_tensor_info info;
    ac_error error;
    check(ac_tensor_info_dense(type, &shape, &info, &error) == AC_OK, error.message);
    return info;
}

/* Plans an operator once to warm up, and once more in a region. */
#define MARK_PLANNING(label, name, input, desc)                                                    \
    do {                                                                                           \
        ac_tensor_info output;                                                                     \
        ac_plan plan;                                                                              \
        ac_error error;                                                                            \
        check(name##_infer(input, desc, &output, &error) == AC_OK &&                               \
                  name##_plan(input, &output, desc, NULL, &plan, &error) == AC_OK,                 \
              error.message);                                                                      \
        region_begin();                                                                            \
        name##_plan(input, &output, desc, NULL, &plan, &error);                                    \
        region_end();                                                                              \
        printf("region plan/%s\n", label);                                                         \
    } while (0)

static void mark_copy(const char *label, ac_tensor_info input)
{
    const ac_tensor_info output = dense(input.type, input.shape);
    ac_plan plan;
    ac_error error;
    check(ac_copy_plan(&input, &output, NULL, &plan, &error) == AC_OK, error.message);
    region_begin();
    ac_copy_plan(&input, &output, NULL, &plan, &error);
    region_end();
    printf("region plan/%s\n", label);
}

static void mark_permute(const char *label, ac_tensor_info input, ac_axes order)
{
    const ac_permute_desc desc = {.order = order};
    MARK_PLANNING(label, ac_permute, &input, &desc);
}

/* Takes each whole axis with a step. */
static void mark_slice(const char *label, ac_tensor_info input, ac_axes steps)
{
    ac_strided_slice_desc desc = {.count = steps.count, .begin_mask = ~0U, .end_mask = ~0U};
    memcpy(desc.strides, steps.at, sizeof steps.at);
    MARK_PLANNING(label, ac_strided_slice, &input, &desc);
}

static void mark_mean(const char *label, ac_tensor_info input, ac_axes axes)
{
    const ac_mean_desc desc = {.axes = axes};
    MARK_PLANNING(label, ac_mean, &input, &desc);
}

static void mark_renaming(ac_tensor_info input)
{
    const ac_unsqueeze_desc unsqueeze = {.axes = {1, {2}}};
    const ac_squeeze_desc squeeze = {.axes = {1, {0}}};
    const ac_reshape_desc reshape = {.shape = {4, {1, -1, 4, 2}}};
    MARK_PLANNING("unsqueeze", ac_unsqueeze, &input, &unsqueeze);
    MARK_PLANNING("squeeze", ac_squeeze, &input, &squeeze);
    MARK_PLANNING("reshape", ac_reshape, &input, &reshape);
}

static void mark_planning(void)
{
    const ac_tensor_info features = dense(AC_TYPE_F32, (ac_shape){4, {8, 32, 28, 28}});
    const ac_tensor_info image = dense(AC_TYPE_U8, (ac_shape){4, {1, 224, 224, 3}});
    ac_tensor_info quantized = dense(AC_TYPE_I8, (ac_shape){4, {1, 7, 7, 1280}});
    quantized.quantization = (ac_quantization){0.05F, 3};
    ac_tensor_info cropped = features;
    cropped.shape = (ac_shape){4, {8, 30, 26, 26}};

    mark_copy("copy_dense", features);
    mark_copy("copy_cropped", cropped);
    mark_permute("permute_to_nhwc", features, (ac_axes){4, {0, 2, 3, 1}});
    mark_permute("permute_to_planes", image, (ac_axes){4, {0, 3, 1, 2}});
    mark_permute("permute_reversed", features, (ac_axes){4, {3, 2, 1, 0}});
    mark_permute("permute_short_axes", dense(AC_TYPE_U8, (ac_shape){4, {16, 64, 64, 3}}),
                 (ac_axes){4, {3, 2, 1, 0}});
    mark_slice("slice_subsampled", features, (ac_axes){4, {2, 2, 2, 2}});
    mark_slice("slice_mirrored", image, (ac_axes){4, {1, 1, -1, 1}});
    mark_slice("slice_bytes_subsampled", dense(AC_TYPE_U8, (ac_shape){4, {8, 32, 56, 112}}),
               (ac_axes){4, {-2, 2, 3, 4}});
    mark_slice("slice_bgr", image, (ac_axes){4, {1, 1, 1, -1}});
    mark_mean("mean_rows", features, (ac_axes){2, {2, 3}});
    mark_mean("mean_alternate_axes", features, (ac_axes){2, {0, 2}});
    mark_mean("mean_in_segments", dense(AC_TYPE_F16, (ac_shape){4, {300, 2, 3000, 3}}),
              (ac_axes){2, {0, 2}});
    mark_mean("mean_quantized", quantized, (ac_axes){2, {1, 2}});
    mark_mean("mean_staged", dense(AC_TYPE_U8, (ac_shape){4, {64, 64, 2, 3}}), (ac_axes){1, {2}});
    mark_renaming(image);
}

/* The loops all add 1 to each element of a rank-4 tensor, a row at a time. As in a real kernel, the
 * compiler knows no extent and no stride. */
typedef struct operands {
    ac_tensor_info input_info;
    ac_tensor_info output_info;
    ac_window window;
    const float *input;
    float *output;
} operands;

enum { ROW = 64, ELEMENTS = 4 * 16 * 32 * ROW };

static inline void add_one(const float *restrict input, float *restrict output, ptrdiff_t count)
{
    for (ptrdiff_t i = 0; i < count; i++)
        output[i] = input[i] + 1;
}

static void nested_loops(const operands *o)
{
    const ptrdiff_t *extents = o->input_info.shape.extents;
    const ptrdiff_t *from = o->input_info.strides;
    const ptrdiff_t *to = o->output_info.strides;
    for (ptrdiff_t n = 0; n < extents[0]; n++)
        for (ptrdiff_t c = 0; c < extents[1]; c++)
            for (ptrdiff_t h = 0; h < extents[2]; h++) {
                const void *input =
                    (const char *)o->input + n * from[0] + c * from[1] + h * from[2];
                void *output = (char *)o->output + n * to[0] + c * to[1] + h * to[2];
                add_one(input, output, extents[3]);
            }
}

static void macro_loop(const operands *o)
{
    ac_iterator iterators[] = {ac_iterator_make(&o->input_info, o->input, &o->window),
                               ac_iterator_make(&o->output_info, o->output, &o->window)};
    const ptrdiff_t row = o->input_info.shape.extents[3];
    AC_EXECUTE_WINDOW_LOOP (loop, &o->window, iterators, 2)
        add_one(ac_iterator_ptr(&iterators[0]), ac_iterator_ptr(&iterators[1]), row);
}

static void add_one_to_row(void *row, const ac_loop *loop, const ac_iterator *iterators)
{
    (void)loop;
    add_one(ac_iterator_ptr(&iterators[0]), ac_iterator_ptr(&iterators[1]),
            *(const ptrdiff_t *)row);
}

static void callback_loop(const operands *o)
{
    ac_iterator iterators[] = {ac_iterator_make(&o->input_info, o->input, &o->window),
                               ac_iterator_make(&o->output_info, o->output, &o->window)};
    ptrdiff_t row = o->input_info.shape.extents[3];
    ac_execute_window_loop(&o->window, iterators, 2, add_one_to_row, &row);
}

/* `loop` is volatile so that it is not inlined into what knows the operands. */
static void mark_loop(const char *label, void (*volatile loop)(const operands *))
{
    static float input[ELEMENTS];
    static float output[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++)
        input[i] = output[i] = (float)i;
    const ac_tensor_info info = dense(AC_TYPE_F32, (ac_shape){4, {4, 16, 32, ROW}});
    const ptrdiff_t steps[] = {1, 1, 1, ROW};
    const operands o = {info, info, ac_window_from_shape(&info.shape, steps, NULL), input, output};

    region_begin();
    loop(&o);
    region_end();
    for (int i = 0; i < ELEMENTS; i++)
        check(output[i] == input[i] + 1, "a loop gave a wrong result");
    printf("region loop/%s\n", label);
}

/* Runs a graph that copies one float to each of `count` outputs, whose addresses are in no order.
 */
static void mark_graph(size_t count)
{
    enum { MOST_OUTPUTS = 10000, SCATTERING_PRIME = 61813 };
    static float memory[MOST_OUTPUTS];
    static void *outputs[MOST_OUTPUTS];
    const ac_tensor_info info = dense(AC_TYPE_F32, (ac_shape){0});
    ac_graph *graph;
    ac_layer *input, *output;
    ac_compiled_graph *compiled;
    ac_error error;
    check(!ac_graph_create(NULL, &graph, &error) &&
              !ac_graph_add_layer(graph, &(ac_layer_desc){.type = AC_LAYER_INPUT}, NULL, &input,
                                  &error) &&
              !ac_layer_declare(input, &info, &error),
          error.message);
    for (size_t i = 0; i < count; i++) {
        check(!ac_graph_add_layer(graph, &(ac_layer_desc){.type = AC_LAYER_OUTPUT}, NULL, &output,
                                  &error) &&
                  !ac_layer_connect(input, output, 0, &error),
              error.message);
        outputs[i] = &memory[i * SCATTERING_PRIME % count];
    }
    check(!ac_graph_compile(graph, NULL, &compiled, &error), error.message);

    const void *value = &(float){1};
    region_begin();
    const ac_status status =
        ac_compiled_graph_run(compiled, &value, outputs, NULL, 0, NULL, &error);
    region_end();
    check(status == AC_OK, error.message);
    printf("region graph/%zu\n", count);
    ac_compiled_graph_destroy(compiled);
    ac_graph_destroy(graph);
}

/* Compiles a chain for one input, and marks its reshape to another of the same rank. */
static void mark_reshape(const char *label, ac_tensor_info first, ac_tensor_info second,
                         const ac_layer_desc *steps, size_t count)
{
    ac_graph *graph = NULL;
    ac_layer *layer;
    ac_compiled_graph *compiled = NULL;
    ac_error error;
    check(
        !ac_graph_create(NULL, &graph, &error) &&
            !ac_graph_add_input(graph, &first, NULL, &layer, &error) &&
            !ac_graph_add_chain(graph, layer, steps, count, &layer, &error) &&
            !ac_graph_compile(graph, &(ac_compile_options){.reshapable = true}, &compiled, &error),
        error.message);
    ac_graph_destroy(graph);
    region_begin();
    const ac_status status = ac_compiled_graph_reshape(compiled, &second, 1, &error);
    region_end();
    check(status == AC_OK, error.message);
    printf("region reshape/%s,%zu,%zu\n", label, 1 + count, ac_compiled_graph_pass_count(compiled));
    ac_compiled_graph_destroy(compiled);
}

#define CHAIN(...)                                                                                 \
    (const ac_layer_desc[]){__VA_ARGS__, {.type = AC_LAYER_OUTPUT}},                               \
        1 + sizeof((ac_layer_desc[]){__VA_ARGS__}) / sizeof(ac_layer_desc)

static void mark_reshapes(void)
{
    const ac_layer_desc heads = {AC_LAYER_RESHAPE, .reshape.shape = {4, {1, -1, 12, 64}}};
    const ac_layer_desc swap = {AC_LAYER_TRANSPOSE, .transpose.order = {4, {0, 2, 1, 3}}};
    const ac_layer_desc to_f16 = {AC_LAYER_CONVERT, .convert.type = AC_TYPE_F16};
    const ac_layer_desc pool = {AC_LAYER_MEAN, .mean.axes = {1, {1}}};
    const ac_tensor_info tokens = dense(AC_TYPE_F32, (ac_shape){3, {1, 197, 768}});
    const ac_tensor_info fewer = dense(AC_TYPE_F32, (ac_shape){3, {1, 50, 768}});
    mark_reshape("split_heads", tokens, fewer, CHAIN(heads, swap));
    mark_reshape("eight_views", tokens, fewer,
                 CHAIN(heads, swap, swap, heads, swap, heads, swap, swap));
    mark_reshape("pool_and_cast", tokens, fewer, CHAIN(pool, to_f16));

    const ac_layer_desc rgb = {
        AC_LAYER_STRIDED_SLICE,
        .strided_slice = {
            .count = 3, .begin = {0, 0, 2}, .strides = {1, 1, -1}, .begin_mask = 3, .end_mask = 7}};
    const ac_layer_desc normalize = {
        AC_LAYER_CONVERT, .convert = {AC_TYPE_F32, .axis = 2, .offset = {3, .at = {124, 116, 104}},
                                      .scale = {1, .at = {0.017}}}};
    const ac_layer_desc planes = {AC_LAYER_TRANSPOSE, .transpose.order = {3, {2, 0, 1}}};
    const ac_layer_desc border = {AC_LAYER_PAD, .pad = {.count = 3, .before = {8}, .after = {8}}};
    const ac_layer_desc resize = {
        AC_LAYER_RESIZE,
        .resize = {{2, {0, 1}}, {224, 224}, .interpolation = AC_INTERPOLATION_BILINEAR}};
    const ac_tensor_info frame = dense(AC_TYPE_U8, (ac_shape){3, {720, 1280, 4}});
    const ac_tensor_info smaller = dense(AC_TYPE_U8, (ac_shape){3, {480, 640, 4}});
    mark_reshape("frame_to_planes", frame, smaller, CHAIN(rgb, normalize, planes));
    mark_reshape("frame_padded", frame, smaller, CHAIN(rgb, border, normalize, planes));
    mark_reshape("frame_resized", frame, smaller, CHAIN(rgb, resize, normalize, planes));
}

/* One call on a decoder's row, after one on a shorter row. */
static void mark_row_call(const char *label, ac_rowwise_function function, ac_type type,
                          ptrdiff_t length)
{
    static float x[4096], y[4096], terms[4096];
    const bool is_norm = function >= AC_ROWWISE_LAYER_NORM;
    const bool has_bias = function == AC_ROWWISE_LAYER_NORM;
    const ac_rowwise_desc desc = {function, {1, {-1}}, .eps = is_norm ? 1e-5F : 0};
    for (ptrdiff_t n = length - 1; n <= length; n++) {
        const ac_tensor_info input = dense(type, (ac_shape){3, {1, 1, n}});
        const ac_tensor_info term = dense(type, (ac_shape){1, {n}});
        ac_error error;
        if (n == length)
            region_begin();
        const ac_status status = ac_rowwise(
            &input, x, is_norm ? &term : NULL, is_norm ? terms : NULL, has_bias ? &term : NULL,
            has_bias ? terms : NULL, &input, y, &desc, NULL, &error);
        if (n == length)
            region_end();
        check(status == AC_OK, error.message);
    }
    printf("region row/%s\n", label);
}

static void mark_row_calls(void)
{
    mark_row_call("softmax_100", AC_ROWWISE_SOFTMAX, AC_TYPE_F32, 100);
    mark_row_call("softmax_4000", AC_ROWWISE_SOFTMAX, AC_TYPE_F32, 4000);
    mark_row_call("softmax_100_f16", AC_ROWWISE_SOFTMAX, AC_TYPE_F16, 100);
    mark_row_call("layer_norm_768", AC_ROWWISE_LAYER_NORM, AC_TYPE_F32, 768);
    mark_row_call("rms_norm_4096", AC_ROWWISE_RMS_NORM, AC_TYPE_F32, 4096);
    mark_row_call("rms_norm_576_f16", AC_ROWWISE_RMS_NORM, AC_TYPE_F16, 576);
}

int main(void)
{
    mark_planning();
    mark_loop("nested", nested_loops);
    mark_loop("macro", macro_loop);
    mark_loop("callback", callback_loop);
    for (size_t outputs = 100; outputs <= 10000; outputs *= 10)
        mark_graph(outputs);
    mark_reshapes();
    mark_own_kernels();
    mark_row_calls();
    return EXIT_SUCCESS;
}
