/* A 3x3 convolution by Winograd's F(2x2, 3x3): each 4x4 patch of the input gives a 2x2 tile of the
 * output for 16 multiplications in place of 36. The patches are sliding windows of a padded
 * tensor, so they are read where they lie. The output has a Window that steps by tiles, since its
 * last tiles are partial and sliding windows are always whole. */
#include "example.h"

#include <math.h>

/* The extents are odd, so the last row and column of tiles are partial. */
enum { INPUTS = 3, OUTPUTS = 4, HEIGHT = 13, WIDTH = 17 };
enum { KERNEL = 3, TILE = 2, PATCH = TILE + KERNEL - 1, PAD = 1 };
enum {
    AXIS_CHANNEL,
    AXIS_Y,
    AXIS_X
}; /* Of an image; or of its patches, where Y and X count them. */

typedef struct matrix {
    float at[PATCH][PATCH];
} matrix;

/* The tile is A' ((G filter G') * (B' patch B)) A, where * multiplies element by element. */
static const matrix filter_basis = {{{1, 0, 0}, {.5F, .5F, .5F}, {.5F, -.5F, .5F}, {0, 0, 1}}};
static const matrix patch_basis = {{{1, 0, -1, 0}, {0, 1, 1, 0}, {0, -1, 1, 0}, {0, 1, 0, -1}}};
static const matrix tile_basis = {{{1, 1, 1, 0}, {0, 1, -1, -1}}};

/* (left right)' */
static matrix transposed_product(const matrix *left, const matrix *right)
{
    matrix result = {0};
    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++)
            for (int k = 0; k < PATCH; k++)
                result.at[j][i] += left->at[i][k] * right->at[k][j];
    return result;
}

/* basis x basis' */
static matrix transform(const matrix *basis, const matrix *x)
{
    const matrix half = transposed_product(basis, x);
    return transposed_product(basis, &half);
}

static float *element(const ac_tensor_info *info, void *corner, ptrdiff_t channel, ptrdiff_t y,
                      ptrdiff_t x)
{
    const ac_coordinates at = {3, {channel, y, x}};
    return (float *)((char *)corner + ac_tensor_offset(info, &at));
}

static float weight(int output, int input, int y, int x)
{
    return noise(((output * INPUTS + input) * KERNEL + y) * KERNEL + x);
}

static matrix transform_filter(int output, int input)
{
    matrix filter = {0};
    for (int y = 0; y < KERNEL; y++)
        for (int x = 0; x < KERNEL; x++)
            filter.at[y][x] = weight(output, input, y, x);
    return transform(&filter_basis, &filter);
}

/* The windows are [channel, down, across, y, x], and `corner` is one's first element. */
static matrix transform_patch(const ac_tensor_info *windows, const char *corner, int channel)
{
    matrix patch;
    for (int y = 0; y < PATCH; y++) {
        for (int x = 0; x < PATCH; x++) {
            const ac_coordinates at = {5, {channel, 0, 0, y, x}};
            patch.at[y][x] = *(const float *)(corner + ac_tensor_offset(windows, &at));
        }
    }
    return transform(&patch_basis, &patch);
}

static matrix make_tile(const matrix filters[INPUTS], const matrix patches[INPUTS])
{
    matrix sum = {0};
    for (int channel = 0; channel < INPUTS; channel++)
        for (int y = 0; y < PATCH; y++)
            for (int x = 0; x < PATCH; x++)
                sum.at[y][x] += filters[channel].at[y][x] * patches[channel].at[y][x];
    return transform(&tile_basis, &sum);
}

/* The input includes its border of zeros, which reaches as far as the last patch does. */
static void convolve(const ac_tensor_info *input_info, const float *input,
                     const ac_tensor_info *output_info, float *output)
{
    matrix filters[OUTPUTS][INPUTS];
    for (int i = 0; i < OUTPUTS * INPUTS; i++)
        filters[i / INPUTS][i % INPUTS] = transform_filter(i / INPUTS, i % INPUTS);

    /* Neighbouring patches are a tile apart, so they overlap. */
    const ac_sliding_windows_desc patching = {
        .axes = {2, {AXIS_Y, AXIS_X}}, .sizes = {PATCH, PATCH}, .steps = {TILE, TILE}};
    ac_view windows = {*input_info, 0};
    ac_error error;
    require(ac_sliding_windows_view(&windows, &patching, &error), &error);

    /* One step is one tile, through all channels. */
    const ptrdiff_t steps[] = {OUTPUTS, TILE, TILE};
    const ac_window tiles = ac_window_from_shape(&output_info->shape, steps, NULL);
    ac_iterator iterator = ac_iterator_make(output_info, output, &tiles);
    AC_EXECUTE_WINDOW_LOOP (loop, &tiles, &iterator, 1) {
        const ac_coordinates at = {5, {0, loop.id.at[AXIS_Y] / TILE, loop.id.at[AXIS_X] / TILE}};
        const char *first = (const char *)input + ac_tensor_offset(&windows.info, &at);
        matrix patches[INPUTS];
        for (int channel = 0; channel < INPUTS; channel++)
            patches[channel] = transform_patch(&windows.info, first, channel);

        void *corner = ac_iterator_ptr(&iterator);
        for (int channel = 0; channel < OUTPUTS; channel++) {
            const matrix tile = make_tile(filters[channel], patches);
            for (ptrdiff_t y = 0; y < ac_loop_extent(&loop, AXIS_Y); y++)
                for (ptrdiff_t x = 0; x < ac_loop_extent(&loop, AXIS_X); x++)
                    *element(output_info, corner, channel, y, x) = tile.at[y][x];
        }
    }
}

static float pixel(ptrdiff_t channel, ptrdiff_t y, ptrdiff_t x)
{
    const bool inside = y >= 0 && y < HEIGHT && x >= 0 && x < WIDTH;
    return inside ? noise(1000 + (channel * HEIGHT + y) * WIDTH + x) : 0;
}

/* One output, by the definition of a convolution. */
static double direct(int output, int y, int x)
{
    double sum = 0;
    for (int input = 0; input < INPUTS; input++)
        for (int dy = 0; dy < KERNEL; dy++)
            for (int dx = 0; dx < KERNEL; dx++)
                sum += (double)weight(output, input, dy, dx) *
                       pixel(input, y + dy - PAD, x + dx - PAD);
    return sum;
}

int main(void)
{
    ac_error error;
    ac_size_2d tiles;
    require(ac_winograd_tiles(&(ac_size_2d){HEIGHT, WIDTH}, &(ac_size_2d){KERNEL, KERNEL},
                              &(ac_size_2d){TILE, TILE}, &(ac_border){PAD, PAD, PAD, PAD}, &tiles,
                              &error),
            &error);

    /* A partial tile still reads a whole patch, so the border grows to hold it. */
    const ac_tensor_info input_info = dense_info(
        AC_TYPE_F32,
        (ac_shape){3, {INPUTS, tiles.height * TILE + KERNEL - 1, tiles.width * TILE + KERNEL - 1}});
    float *input = allocate(ac_tensor_bytes(&input_info));
    const ac_window pixels = ac_window_from_shape(&input_info.shape, NULL, NULL);
    ac_iterator iterator = ac_iterator_make(&input_info, input, &pixels);
    AC_EXECUTE_WINDOW_LOOP (loop, &pixels, &iterator, 1)
        *(float *)ac_iterator_ptr(&iterator) =
            pixel(loop.id.at[AXIS_CHANNEL], loop.id.at[AXIS_Y] - PAD, loop.id.at[AXIS_X] - PAD);

    const ac_tensor_info output_info =
        dense_info(AC_TYPE_F32, (ac_shape){3, {OUTPUTS, HEIGHT, WIDTH}});
    float *output = allocate(ac_tensor_bytes(&output_info));
    convolve(&input_info, input, &output_info, output);

    int wrong = 0;
    for (int i = 0; i < OUTPUTS * HEIGHT * WIDTH; i++)
        wrong +=
            !(fabs(output[i] - direct(i / (HEIGHT * WIDTH), i / WIDTH % HEIGHT, i % WIDTH)) < 1e-4);
    printf("%td x %td tiles; %d of %d outputs differ from a direct convolution\n", tiles.height,
           tiles.width, wrong, OUTPUTS * HEIGHT * WIDTH);
    free(output);
    free(input);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
