/* The regions of ac-overheads that set a user's kernels in the library beside the same work in
 * plain loops. This file is built as a user would build it, with -O3. */
#include "overheads.h"

#include "../examples/winograd_transforms.h"
#include "model/region.h"

#include <math.h>

#define SLOPE 0.125F
#define SCALE 0.0625F
enum { ZERO_POINT = 3, BORDER = 4 };

static float *made_up_floats(ptrdiff_t count)
{
    float *values = malloc((size_t)count * sizeof *values);
    check(values != NULL, "out of memory");
    for (ptrdiff_t i = 0; i < count; i++)
        values[i] = (float)(i * 37 % 101 - 50) / 4;
    return values;
}

static void leaky_relu_with_bias(void *context, const void *const *inputs, void *output,
                                 size_t count)
{
    (void)context;
    const float *restrict x = inputs[0];
    const float *restrict bias = inputs[1];
    float *restrict y = output;
    for (size_t i = 0; i < count; i++) {
        const float sum = x[i] + bias[i];
        y[i] = fmaxf(sum, sum * SLOPE);
    }
}

/* A crop, that function and a quantize, as one loop. Like the graph it knows no extent. */
static void plain_loop(const float *restrict image, const float *restrict bias,
                       int8_t *restrict output, ptrdiff_t side, ptrdiff_t channels)
{
    for (ptrdiff_t y = BORDER; y < side - BORDER; y++) {
        for (ptrdiff_t x = BORDER; x < side - BORDER; x++) {
            for (ptrdiff_t c = 0; c < channels; c++) {
                const float sum = image[(y * side + x) * channels + c] + bias[c];
                const float level = nearbyintf(fmaxf(sum, sum * SLOPE) * (1 / SCALE)) + ZERO_POINT;
                output[c] = (int8_t)(int32_t)fminf(fmaxf(level, INT8_MIN), INT8_MAX);
            }
            output += channels;
        }
    }
}

static ac_compiled_graph *compile_chain(ptrdiff_t side, ptrdiff_t channels, const float *bias)
{
    const ac_map_desc map = {leaky_relu_with_bias, .input_types = {AC_TYPE_F32, AC_TYPE_F32}};
    const ac_layer_desc quantize = {AC_LAYER_CONVERT,
                                    .convert = {AC_TYPE_I8, .quantization = {SCALE, ZERO_POINT}}};
    ac_builder b = ac_build_start(NULL);
    ac_layer *x = ac_build_input(&b, ac_dense(AC_TYPE_F32, AC_SHAPE(side, side, channels)));
    ac_layer *terms = ac_build_constant(&b, ac_dense(AC_TYPE_F32, AC_SHAPE(channels)), bias);
    for (int axis = 0; axis < 2; axis++)
        x = ac_build_slice(&b, x, axis, BORDER, -BORDER);
    x = ac_build_map(&b, &map, (ac_layer *[]){x, terms});
    ac_build_output(&b, ac_build_layer(&b, &quantize, &x, 1));
    ac_compiled_graph *compiled = NULL;
    ac_error error;
    check(ac_build_finish(&b, &compiled, &error) == AC_OK, error.message);
    check(ac_compiled_graph_pass_count(compiled) == 1 &&
              ac_compiled_graph_workspace_size(compiled) == 0,
          "a crop, a map and a quantize are not one pass");
    return compiled;
}

static void mark_map(ptrdiff_t side, ptrdiff_t channels)
{
    /* It is volatile so that the loop is not inlined into what knows the extents. */
    void (*volatile loop)(const float *, const float *, int8_t *, ptrdiff_t, ptrdiff_t) =
        plain_loop;
    const size_t count = (size_t)((side - 2 * BORDER) * (side - 2 * BORDER) * channels);
    float *image = made_up_floats(side * side * channels);
    float *bias = made_up_floats(channels);
    int8_t *results = calloc(2, count);
    check(results != NULL, "out of memory");
    ac_compiled_graph *compiled = compile_chain(side, channels, bias);

    region_begin();
    const ac_status status = ac_compiled_graph_run(compiled, (const void *[]){image},
                                                   (void *[]){results}, NULL, 0, NULL, NULL);
    region_end();
    printf("region own/map_%td_channels\n", channels);
    region_begin();
    loop(image, bias, results + count, side, channels);
    region_end();
    printf("region plain/map_%td_channels\n", channels);
    check(status == AC_OK && memcmp(results, results + count, count) == 0,
          "the map and the plain loop differ");
    ac_compiled_graph_destroy(compiled);
    free(results);
    free(bias);
    free(image);
}

typedef void transformer(const transform *t, const ac_window *tiles);

AC_INLINE void transform_in_for_loops(bool of_patches, const transform *t, const ac_window *tiles)
{
    const ac_range *ranges = tiles->ranges;
    const ptrdiff_t *strides = t->info.strides;
    float *row = t->matrices;
    for (ptrdiff_t n = ranges[AXIS_IMAGE].start; n < ranges[AXIS_IMAGE].end; n++) {
        for (ptrdiff_t y = ranges[AXIS_Y].start; y < ranges[AXIS_Y].end; y += TILE) {
            for (ptrdiff_t x = ranges[AXIS_X].start; x < ranges[AXIS_X].end; x += TILE) {
                char *corner = (char *)t->image + n * strides[AXIS_IMAGE] + y * strides[AXIS_Y] +
                               x * strides[AXIS_X];
                const ac_size_2d left = {ranges[AXIS_Y].end - y, ranges[AXIS_X].end - x};
                if (of_patches)
                    transform_patch(t, corner, row);
                else
                    transform_tile(t, row, corner,
                                   (ac_size_2d){left.height < TILE ? left.height : TILE,
                                                left.width < TILE ? left.width : TILE});
                row += t->columns;
            }
        }
    }
}

static void patches_in_for_loops(const transform *t, const ac_window *tiles)
{
    transform_in_for_loops(true, t, tiles);
}

static void tiles_in_for_loops(const transform *t, const ac_window *tiles)
{
    transform_in_for_loops(false, t, tiles);
}

/* Marks the transform of one block of the example's: 4 by 4 tiles. */
static void mark_transform(const char *label, transformer *volatile run, ptrdiff_t channels)
{
    enum { SIDE = 4 * TILE, PADDED = SIDE + KERNEL - 1, TILES = 16 };
    const ac_window tiles = {4, {{0, 1, 1}, {0, SIDE, TILE}, {0, SIDE, TILE}, {0, 1, 1}}};
    const transform t = {ac_dense(AC_TYPE_F32, AC_SHAPE(1, PADDED, PADDED, channels)),
                         made_up_floats(PADDED * PADDED * channels),
                         made_up_floats(POINTS * TILES * channels), channels, TILES * channels};
    region_begin();
    run(&t, &tiles);
    region_end();
    printf("region %s_%td_channels\n", label, channels);
    free(t.image);
    free(t.matrices);
}

void mark_own_kernels(void)
{
    mark_map(232, 4);
    mark_map(64, 64);
    for (ptrdiff_t channels = 4; channels <= 64; channels *= 16) {
        mark_transform("own/winograd_input", transform_patches, channels);
        mark_transform("plain/winograd_input", patches_in_for_loops, channels);
        mark_transform("own/winograd_output", transform_tiles, channels);
        mark_transform("plain/winograd_output", tiles_in_for_loops, channels);
    }
}
