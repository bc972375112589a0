/* A 3x3 convolution of NHWC floats by Winograd's F(4x4, 3x3), on several threads.
 *
 * The tiles go in blocks. A thread transforms a block's patches into its scratch, multiplies them
 * there by the transformed filters, and transforms the products into the output. So nothing between
 * those steps leaves its cache. Put your own matrix product in the place of multiply(). */
#include "example.h"
#include "winograd_transforms.h"

#include <math.h>
#include <pthread.h>

enum { BLOCK = 4 }; /* Tiles down and across. */
enum { BLOCK_TILES = BLOCK * BLOCK, THREADS = 3 };

/* c = a b, for dense matrices of m by k, k by n, and m by n. */
static void multiply(ptrdiff_t m, ptrdiff_t k, ptrdiff_t n, const float *a, const float *b,
                     float *c)
{
    memset(c, 0, (size_t)(m * n) * sizeof *c);
    for (ptrdiff_t i = 0; i < m; i++)
        for (ptrdiff_t p = 0; p < k; p++)
            for (ptrdiff_t j = 0; j < n; j++)
                c[i * n + j] += a[i * k + p] * b[p * n + j];
}

/* All that is prepared once, for one shape of input and one set of filters. */
typedef struct convolution {
    ac_winograd_tiling tiling;
    ac_plan pad;          /* It adds the border, and channels of zeros up to a whole vector. */
    transform input;      /* Its image is the padded one. */
    transform output;     /* Its image is that of the current run. */
    float *filters;       /* For each point, a matrix of input channels by output channels. */
    size_t scratch_bytes; /* For each thread. */
    void *workspace;
} convolution;

static transform transform_of(ac_shape shape)
{
    const ptrdiff_t columns = (shape.extents[AXIS_CHANNEL] + LANES - 1) / LANES * LANES;
    return (transform){ac_dense(AC_TYPE_F32, shape), .columns = columns,
                       .matrix = BLOCK_TILES * columns};
}

/* G g G', from a filter whose taps are `tap` floats apart to points that are `point` apart. */
static void transform_filter(const float *filter, ptrdiff_t tap, float *points, ptrdiff_t point)
{
    float halfway[KERNEL][PATCH];
    for (int x = 0; x < KERNEL; x++)
        transform_taps((const float[]){filter[x * tap], filter[(KERNEL + x) * tap],
                                       filter[(2 * KERNEL + x) * tap]},
                       halfway[x]);
    for (int y = 0; y < PATCH; y++) {
        float row[PATCH];
        transform_taps((const float[]){halfway[0][y], halfway[1][y], halfway[2][y]}, row);
        for (int x = 0; x < PATCH; x++)
            points[(y * PATCH + x) * point] = row[x];
    }
}

/* The weights are [3, 3, input channels, `outputs`]. The input may have any strides. */
static void prepare(const ac_tensor_info *input_info, const float *weights, ptrdiff_t outputs,
                    ac_border padding, convolution *c)
{
    ac_error error;
    require(ac_winograd_tile_convolution(&input_info->shape, AC_LAYOUT_NHWC,
                                         &(ac_size_2d){KERNEL, KERNEL}, &(ac_size_2d){TILE, TILE},
                                         &padding, &c->tiling, &error),
            &error);
    const ptrdiff_t inputs = input_info->shape.extents[AXIS_CHANNEL];
    const ac_border *border = &c->tiling.padding;
    const ac_pad_desc pad = {.count = 4,
                             .before = {0, border->top, border->left, 0},
                             .after = {0, border->bottom, border->right, -inputs & (LANES - 1)}};
    ac_shape padded = c->tiling.padded;
    padded.extents[AXIS_CHANNEL] += (ptrdiff_t)pad.after[AXIS_CHANNEL];
    c->input = transform_of(padded);
    c->input.image = allocate(ac_tensor_bytes(&c->input.info));
    require(ac_pad_plan(input_info, &c->input.info, &pad, NULL, &c->pad, &error), &error);
    c->output = transform_of(AC_SHAPE(padded.extents[AXIS_IMAGE], c->tiling.output.height,
                                      c->tiling.output.width, outputs));

    const ptrdiff_t matrix = c->input.columns * c->output.columns;
    c->filters = allocate((size_t)(POINTS * matrix) * sizeof(float));
    for (ptrdiff_t i = 0; i < inputs; i++)
        for (ptrdiff_t o = 0; o < outputs; o++)
            transform_filter(weights + i * outputs + o, inputs * outputs,
                             c->filters + i * c->output.columns + o, matrix);
    c->scratch_bytes = (size_t)(POINTS * (c->input.matrix + c->output.matrix)) * sizeof(float);
    c->workspace = allocate(THREADS * c->scratch_bytes);
}

static void release(convolution *c)
{
    free(c->input.image);
    free(c->filters);
    free(c->workspace);
}

/* A step of `blocks` is a block of one image. */
static ac_status convolve_blocks(void *context, const ac_window *blocks, void *scratch,
                                 ac_error *error)
{
    (void)error;
    const convolution *c = context;
    transform input = c->input;
    transform output = c->output;
    input.matrices = scratch;
    output.matrices = input.matrices + POINTS * input.matrix;
    AC_EXECUTE_WINDOW_LOOP (loop, blocks, NULL, 0) {
        ac_window tiles = c->tiling.output_window;
        for (int axis = AXIS_IMAGE; axis <= AXIS_X; axis++) {
            tiles.ranges[axis].start = loop.id.at[axis];
            tiles.ranges[axis].end = loop.id.at[axis] + ac_loop_extent(&loop, axis);
        }
        transform_patches(&input, &tiles);
        for (ptrdiff_t point = 0; point < POINTS; point++)
            multiply(ac_window_total_steps(&tiles), input.columns, output.columns,
                     input.matrices + point * input.matrix,
                     c->filters + point * input.columns * output.columns,
                     output.matrices + point * output.matrix);
        transform_tiles(&output, &tiles);
    }
    return AC_OK;
}

/* The output is dense. */
static void convolve(convolution *c, const float *input, float *output,
                     const ac_scheduler *scheduler)
{
    ac_error error;
    require(ac_plan_run(&c->pad, input, c->input.image, scheduler, &error), &error);
    c->output.image = output;
    ac_window blocks = c->tiling.output_window;
    blocks.ranges[AXIS_Y].step = blocks.ranges[AXIS_X].step = BLOCK * TILE;
    const ac_window_job job = {convolve_blocks, c, .scratch_bytes = c->scratch_bytes};
    require(
        ac_window_run(&blocks, &job, c->workspace, THREADS * c->scratch_bytes, scheduler, &error),
        &error);
}

/* The rest stands in for a program: its threads, and a check. */

typedef struct share {
    ac_task *task;
    void *argument;
    size_t first, count;
} share;

static void *run_share(void *argument)
{
    const share *mine = argument;
    for (size_t index = mine->first; index < mine->count; index += THREADS)
        mine->task(mine->argument, index);
    return NULL;
}

/* A program would keep a pool, and not start threads for each call. */
static void parallel_for(void *context, size_t count, ac_task *task, void *argument)
{
    (void)context;
    share shares[THREADS];
    pthread_t threads[THREADS];
    for (size_t t = 0; t < THREADS; t++) {
        shares[t] = (share){task, argument, t, count};
        if (pthread_create(&threads[t], NULL, run_share, &shares[t]) != 0)
            abort();
    }
    for (size_t t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
}

static float *noisy_floats(ptrdiff_t count, ptrdiff_t seed)
{
    float *values = allocate((size_t)count * sizeof *values);
    for (ptrdiff_t i = 0; i < count; i++)
        values[i] = noise(seed + i);
    return values;
}

/* One output, by the definition of a convolution. */
static double direct(const ac_shape *shape, const float *input, const float *weights,
                     ptrdiff_t outputs, ac_border padding, ac_coordinates of)
{
    const ptrdiff_t inputs = shape->extents[AXIS_CHANNEL];
    double sum = 0;
    for (ptrdiff_t tap = 0; tap < KERNEL * KERNEL; tap++) {
        const ptrdiff_t y = of.at[AXIS_Y] + tap / KERNEL - padding.top;
        const ptrdiff_t x = of.at[AXIS_X] + tap % KERNEL - padding.left;
        if (y < 0 || y >= shape->extents[AXIS_Y] || x < 0 || x >= shape->extents[AXIS_X])
            continue;
        const float *pixel =
            input + ac_coords2index(shape, &(ac_coordinates){4, {of.at[AXIS_IMAGE], y, x, 0}});
        for (ptrdiff_t i = 0; i < inputs; i++)
            sum += (double)pixel[i] * weights[(tap * inputs + i) * outputs + of.at[AXIS_CHANNEL]];
    }
    return sum;
}

static bool agrees(ac_shape shape, ptrdiff_t outputs, ac_border padding)
{
    float *input = noisy_floats(ac_shape_elements(&shape), 1000);
    float *weights = noisy_floats(KERNEL * KERNEL * shape.extents[AXIS_CHANNEL] * outputs, 50000);
    const ac_tensor_info input_info = ac_dense(AC_TYPE_F32, shape);
    convolution c;
    prepare(&input_info, weights, outputs, padding, &c);
    float *output = allocate(ac_tensor_bytes(&c.output.info));
    convolve(&c, input, output,
             &(ac_scheduler){.parallel_for = parallel_for, .thread_count = THREADS});

    const ac_shape *result = &c.output.info.shape;
    ptrdiff_t wrong = 0;
    for (ptrdiff_t i = 0; i < ac_shape_elements(result); i++)
        wrong += !(fabs(output[i] - direct(&shape, input, weights, outputs, padding,
                                           ac_index2coords(result, i))) < 1e-3);
    printf("%td x %td tiles: %td of %td outputs differ from a direct convolution\n",
           c.tiling.tiles.height, c.tiling.tiles.width, wrong, ac_shape_elements(result));
    release(&c);
    free(output);
    free(weights);
    free(input);
    return wrong == 0;
}

int main(void)
{
    /* Whole tiles; partial tiles, blocks and vectors; no padding; and one pixel. */
    const ac_border same = {1, 1, 1, 1};
    return agrees(AC_SHAPE(1, 16, 32, 8), 12, same) && agrees(AC_SHAPE(2, 19, 37, 3), 6, same) &&
                   agrees(AC_SHAPE(1, 24, 9, 5), 1, (ac_border){0}) &&
                   agrees(AC_SHAPE(1, 1, 1, 4), 4, same)
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
