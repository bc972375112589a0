/* A 3x3 convolution by Winograd's F(2x2, 3x3): each 4x4 patch of the input gives a 2x2 tile of the
 * output for 16 multiplications in place of 36. It shows a window that steps by tiles, a partial
 * last step, a padded tensor, and an iterator that comes from another window than the loop's. */
#include "example.h"

#include <math.h>

/* The extents are odd, so the last row and column of tiles are partial. */
enum { INPUTS = 3, OUTPUTS = 4, HEIGHT = 13, WIDTH = 17 };
enum { KERNEL = 3, TILE = 2, PATCH = TILE + KERNEL - 1, PAD = 1 };
enum { AXIS_CHANNEL, AXIS_Y, AXIS_X };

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

static matrix transform_patch(const ac_tensor_info *info, void *corner, int channel)
{
    matrix patch;
    for (int y = 0; y < PATCH; y++)
        for (int x = 0; x < PATCH; x++)
            patch.at[y][x] = *element(info, corner, channel, y, x);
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

/* The input's padding must hold zeros, and reach as far as the last patch does. */
static void convolve(const ac_tensor_info *input_info, const float *input,
                     const ac_tensor_info *output_info, float *output)
{
    matrix filters[OUTPUTS][INPUTS];
    for (int i = 0; i < OUTPUTS * INPUTS; i++)
        filters[i / INPUTS][i % INPUTS] = transform_filter(i / INPUTS, i % INPUTS);

    /* One step is one tile, through all channels. Its patch starts a little up and to the left. */
    const ptrdiff_t steps[] = {OUTPUTS, TILE, TILE};
    const ac_window tile_window = ac_window_from_shape(&output_info->shape, steps, NULL);
    ac_window patch_window = tile_window;
    ac_window_shift(&patch_window, AXIS_Y, -PAD);
    ac_window_shift(&patch_window, AXIS_X, -PAD);

    ac_iterator iterators[] = {ac_iterator_make(input_info, input, &patch_window),
                               ac_iterator_make(output_info, output, &tile_window)};
    AC_EXECUTE_WINDOW_LOOP (loop, &tile_window, iterators, 2) {
        matrix patches[INPUTS];
        for (int channel = 0; channel < INPUTS; channel++)
            patches[channel] = transform_patch(input_info, ac_iterator_ptr(&iterators[0]), channel);

        void *corner = ac_iterator_ptr(&iterators[1]);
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
    ac_border padding = {PAD, PAD, PAD, PAD};
    ac_size_2d tiles;
    require(ac_winograd_tiles(&(ac_size_2d){HEIGHT, WIDTH}, &(ac_size_2d){KERNEL, KERNEL},
                              &(ac_size_2d){TILE, TILE}, &padding, &tiles, &error),
            &error);

    /* A partial tile still reads a whole patch, so the padding grows to hold it. */
    padding.bottom += tiles.height * TILE - HEIGHT;
    padding.right += tiles.width * TILE - WIDTH;
    ac_view padded;
    size_t bytes;
    require(ac_tensor_info_padded(AC_TYPE_F32, &(ac_shape){3, {INPUTS, HEIGHT, WIDTH}}, &padding,
                                  &padded, &bytes, &error),
            &error);
    char *memory = allocate(bytes);
    float *input = (float *)(memory + padded.offset);

    const ac_window pixels = ac_window_from_shape(&padded.info.shape, NULL, NULL);
    ac_iterator iterator = ac_iterator_make(&padded.info, input, &pixels);
    AC_EXECUTE_WINDOW_LOOP (loop, &pixels, &iterator, 1)
        *(float *)ac_iterator_ptr(&iterator) =
            pixel(loop.id.at[AXIS_CHANNEL], loop.id.at[AXIS_Y], loop.id.at[AXIS_X]);

    const ac_tensor_info output_info =
        dense_info(AC_TYPE_F32, (ac_shape){3, {OUTPUTS, HEIGHT, WIDTH}});
    float *output = allocate(ac_tensor_bytes(&output_info));
    convolve(&padded.info, input, &output_info, output);

    int wrong = 0;
    for (int i = 0; i < OUTPUTS * HEIGHT * WIDTH; i++)
        wrong +=
            !(fabs(output[i] - direct(i / (HEIGHT * WIDTH), i / WIDTH % HEIGHT, i % WIDTH)) < 1e-4);
    printf("%td x %td tiles; %d of %d outputs differ from a direct convolution\n", tiles.height,
           tiles.width, wrong, OUTPUTS * HEIGHT * WIDTH);
    free(output);
    free(memory);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
