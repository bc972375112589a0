/* A bilinear resize of an image of which only a part is valid. The output's valid region holds just
 * the pixels whose inputs are all valid, so a kernel that stays inside it needs no border code. It
 * shows a window over a region, a step of a whole row, and an iterator that stands still. */
#include "example.h"

#include <math.h>

enum { CHANNELS = 3, INPUT_HEIGHT = 12, INPUT_WIDTH = 20, OUTPUT_HEIGHT = 31, OUTPUT_WIDTH = 13 };
enum { AXIS_BATCH, AXIS_CHANNEL, AXIS_Y, AXIS_X };

/* Where an output pixel's centre falls in the input: `weight` of the way from `low` to `high`. */
typedef struct source {
    ptrdiff_t low;
    ptrdiff_t high;
    float weight;
} source;

/* In integers, as the valid region is, so that rounding cannot take a read outside it. */
static source find_source(ptrdiff_t index, ptrdiff_t input_extent, ptrdiff_t output_extent)
{
    const ptrdiff_t numerator = (2 * index + 1) * input_extent - output_extent;
    const ptrdiff_t denominator = 2 * output_extent;
    const ptrdiff_t low = numerator / denominator;
    const ptrdiff_t rest = numerator % denominator;
    return (source){low, low + (rest > 0), (float)rest / (float)denominator};
}

static float mix(float low, float high, float weight)
{
    return low + (high - low) * weight;
}

/* Fills the output's valid region. Both tensors are NCHW, with rows of adjacent pixels. */
static void resize(const ac_tensor_info *input_info, const float *input,
                   const ac_tensor_info *output_info, float *output)
{
    const ptrdiff_t *from = input_info->shape.extents;
    const ptrdiff_t *to = output_info->shape.extents;
    const ac_region region = ac_valid_region(output_info);
    const ptrdiff_t steps[] = {1, 1, 1, to[AXIS_X]};
    const ac_window rows = ac_window_from_region(&region, steps, NULL);

    /* With stride 0 on the height and the width, this iterator stays at the plane's corner. */
    const ptrdiff_t plane_strides[] = {input_info->strides[AXIS_BATCH],
                                       input_info->strides[AXIS_CHANNEL], 0, 0};
    ac_iterator iterators[] = {ac_iterator_from_strides(plane_strides, input, &rows),
                               ac_iterator_make(output_info, output, &rows)};
    AC_EXECUTE_WINDOW_LOOP (loop, &rows, iterators, 2) {
        const char *plane = ac_iterator_ptr(&iterators[0]);
        float *row = ac_iterator_ptr(&iterators[1]);
        const source y = find_source(loop.id.at[AXIS_Y], from[AXIS_Y], to[AXIS_Y]);
        const float *above = (const float *)(plane + y.low * input_info->strides[AXIS_Y]);
        const float *below = (const float *)(plane + y.high * input_info->strides[AXIS_Y]);
        for (ptrdiff_t i = 0; i < ac_loop_extent(&loop, AXIS_X); i++) {
            const source x = find_source(loop.id.at[AXIS_X] + i, from[AXIS_X], to[AXIS_X]);
            row[i] = mix(mix(above[x.low], above[x.high], x.weight),
                         mix(below[x.low], below[x.high], x.weight), y.weight);
        }
    }
}

/* The valid part of the input. All else is NaN, which spoils any output that it reaches. */
enum { TOP = 2, ROWS = 8, LEFT = 3, COLUMNS = 15 };

static float pixel(int channel, int y, int x)
{
    const bool valid = y >= TOP && y < TOP + ROWS && x >= LEFT && x < LEFT + COLUMNS;
    return valid ? noise((channel * INPUT_HEIGHT + y) * INPUT_WIDTH + x) : NAN;
}

/* One output, by the definition: each input counts by how near it is. */
static double direct(int channel, int y, int x)
{
    const double centre_y = (y + 0.5) * INPUT_HEIGHT / OUTPUT_HEIGHT - 0.5;
    const double centre_x = (x + 0.5) * INPUT_WIDTH / OUTPUT_WIDTH - 0.5;
    double sum = 0;
    for (int j = (int)floor(centre_y); j <= (int)ceil(centre_y); j++)
        for (int i = (int)floor(centre_x); i <= (int)ceil(centre_x); i++)
            sum += (1 - fabs(centre_y - j)) * (1 - fabs(centre_x - i)) * pixel(channel, j, i);
    return sum;
}

int main(void)
{
    ac_tensor_info input_info =
        ac_dense(AC_TYPE_F32, AC_SHAPE(1, CHANNELS, INPUT_HEIGHT, INPUT_WIDTH));
    input_info.layout = AC_LAYOUT_NCHW;
    input_info.valid_region =
        (ac_region){{4, {0, 0, TOP, LEFT}}, {4, {1, CHANNELS, ROWS, COLUMNS}}};
    float *input = allocate(ac_tensor_bytes(&input_info));
    for (int i = 0; i < CHANNELS * INPUT_HEIGHT * INPUT_WIDTH; i++)
        input[i] = pixel(i / (INPUT_HEIGHT * INPUT_WIDTH), i / INPUT_WIDTH % INPUT_HEIGHT,
                         i % INPUT_WIDTH);

    ac_error error;
    ac_tensor_info output_info =
        ac_dense(AC_TYPE_F32, AC_SHAPE(1, CHANNELS, OUTPUT_HEIGHT, OUTPUT_WIDTH));
    const ac_scale_desc desc = {.interpolation = AC_INTERPOLATION_BILINEAR,
                                .sampling = AC_SAMPLING_CENTER,
                                .border_undefined = true};
    ac_region *valid = &output_info.valid_region;
    require(ac_scale_valid_region(&input_info, &output_info.shape, &desc, valid, &error), &error);

    const int count = CHANNELS * OUTPUT_HEIGHT * OUTPUT_WIDTH;
    float *output = allocate(ac_tensor_bytes(&output_info));
    for (int i = 0; i < count; i++)
        output[i] = NAN;
    resize(&input_info, input, &output_info, output);

    /* NaN must stand just where the definition gives it: the region is neither large nor small. */
    int wrong = 0;
    for (int i = 0; i < count; i++) {
        const double expected = direct(i / (OUTPUT_HEIGHT * OUTPUT_WIDTH),
                                       i / OUTPUT_WIDTH % OUTPUT_HEIGHT, i % OUTPUT_WIDTH);
        wrong += isnan(expected) ? !isnan(output[i]) : !(fabs(output[i] - expected) < 1e-5);
    }
    printf("valid rows %td+%td and columns %td+%td; %d of %d pixels differ from a direct resize\n",
           valid->anchor.at[AXIS_Y], valid->shape.extents[AXIS_Y], valid->anchor.at[AXIS_X],
           valid->shape.extents[AXIS_X], wrong, count);
    free(output);
    free(input);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
