/* A dense u8 tensor of more than 2^32 elements. With its copy it takes 8 GiB of memory. */
#include "operators/images.h"
#include "support/assertions.h"
#include "support/oracle.h"
#include "support/random.h"
#include "support/schedulers.h"
#include "support/tensors.h"

#include <arm_compute/ac.h>

#include <stdlib.h>

enum { ROWS = 65539, PIXELS = 21847, CHANNELS = 3, COLUMNS = PIXELS * CHANNELS };

/* An element is its row's term plus its column's. Both are random, so any offset that wraps finds
 * other values, and every mean is known without a second pass over the tensor. */
static uint8_t row_terms[ROWS], column_terms[COLUMNS];
static uint64_t row_total, column_total;
static uint8_t *input, *output;

static int make_tensors(void **state)
{
    (void)state;
    if (sizeof(size_t) < 8)
        return 0;
    test_random random = {1};
    for (size_t row = 0; row < ROWS; row++)
        row_total += row_terms[row] = (uint8_t)random_below(&random, 150);
    for (size_t column = 0; column < COLUMNS; column++)
        column_total += column_terms[column] = (uint8_t)random_below(&random, 100);
    input = allocate_or_exit(ROWS, COLUMNS);
    output = allocate_or_exit(ROWS, COLUMNS);
    for (size_t row = 0; row < ROWS; row++) {
        uint8_t *line = input + row * COLUMNS;
        const uint8_t term = row_terms[row];
        for (size_t column = 0; column < COLUMNS; column++)
            line[column] = (uint8_t)(term + column_terms[column]);
    }
    return 0;
}

static int free_tensors(void **state)
{
    (void)state;
    free(output);
    free(input);
    return 0;
}

static ac_tensor_info huge_info(ac_shape shape)
{
    if (!input)
        skip();
    assert_true((uint64_t)shape_count(&shape) > UINT64_C(1) << 32);
    return dense_info(AC_TYPE_U8, shape);
}

/* Asserts that line `index` of the output is `term` plus each of `count` terms, `step` apart. */
static void assert_line(size_t index, uint8_t term, const uint8_t *terms, ptrdiff_t count,
                        ptrdiff_t step)
{
    const uint8_t *line = output + index * (size_t)count;
    uint8_t difference = 0;
    for (ptrdiff_t i = 0; i < count; i++)
        difference |= line[i] ^ (uint8_t)(term + terms[i * step]);
    if (difference)
        fail_msg("line %zu of the output is wrong", index);
}

static void permute(ac_shape shape, ac_axes order, const ac_scheduler *scheduler)
{
    const ac_tensor_info info = huge_info(shape);
    const ac_permute_desc desc = {.order = order};
    ac_tensor_info output_info;
    assert_ok(ac_permute_infer(&info, &desc, &output_info, &error));
    assert_ok(ac_permute(&info, input, &output_info, output, &desc, scheduler, &error));
}

static void a_transpose_is_right(void **state)
{
    (void)state;
    test_scheduler pool;
    permute(SHAPE(ROWS, COLUMNS), AXES(1, 0), threaded_scheduler(&pool, 2));
    for (size_t column = 0; column < COLUMNS; column++)
        assert_line(column, column_terms[column], row_terms, ROWS, 1);
}

static void channels_to_planes_is_right(void **state)
{
    (void)state;
    permute(SHAPE(ROWS, PIXELS, CHANNELS), AXES(2, 0, 1), NULL);
    for (size_t channel = 0; channel < CHANNELS; channel++)
        for (size_t row = 0; row < ROWS; row++)
            assert_line(channel * ROWS + row, row_terms[row], column_terms + channel, PIXELS,
                        CHANNELS);
}

static void reversing_every_axis_is_right(void **state)
{
    (void)state;
    const ac_tensor_info info = huge_info(SHAPE(ROWS, COLUMNS));
    const ac_strided_slice_desc desc = {
        .count = 2, .strides = {-1, -1}, .begin_mask = 3, .end_mask = 3};
    assert_ok(ac_strided_slice(&info, input, &info, output, &desc, NULL, &error));
    for (size_t row = 0; row < ROWS; row++)
        assert_line(row, row_terms[ROWS - 1 - row], column_terms + COLUMNS - 1, COLUMNS, -1);
}

static void mean(ac_axes axes, const ac_scheduler *scheduler)
{
    const ac_tensor_info info = huge_info(SHAPE(ROWS, COLUMNS));
    const ac_mean_desc desc = {.axes = axes};
    ac_tensor_info output_info;
    assert_ok(ac_mean_infer(&info, &desc, &output_info, &error));
    assert_ok(ac_mean(&info, input, &output_info, output, &desc, scheduler, &error));
}

static uint8_t rounded(uint64_t sum, uint64_t count)
{
    return (uint8_t)((2 * sum + count) / (2 * count));
}

static void the_means_of_rows_of_columns_and_of_everything_are_right(void **state)
{
    (void)state;
    mean(AXES(1), NULL);
    assert_line(0, rounded(column_total, COLUMNS), row_terms, ROWS, 1);
    mean(AXES(0), NULL);
    assert_line(0, rounded(row_total, ROWS), column_terms, COLUMNS, 1);
    test_scheduler pool;
    mean(AXES(0, 1), threaded_scheduler(&pool, 2));
    assert_int_equal(output[0],
                     rounded(row_total * COLUMNS + column_total * ROWS, (uint64_t)ROWS * COLUMNS));
}

static void expect_as_if_dense(image_call call)
{
    test_tensor result = image_result(&call);
    for (size_t k = 0; k < call.count; k++)
        call.inputs[k] = oracle_copy(&call.inputs[k]);
    test_tensor expected = image_result(&call);
    assert_true(tensors_match(&result, &expected));
    tensor_free(&expected);
    tensor_free(&result);
    image_free(&call);
}

/* The last row lies beyond 2^32 bytes. With two rows, so does the pitch. */
static void images_whose_rows_lie_far_apart_are_right(void **state)
{
    (void)state;
    for (ptrdiff_t rows = 2; rows <= 12; rows += 10) {
        test_tensor image = {.info = huge_info(SHAPE(ROWS, PIXELS, CHANNELS)), .data = input};
        image.info.shape = SHAPE(rows, 200, CHANNELS);
        image.info.strides[0] *= (ROWS - 1) / (rows - 1);
        const ac_box box = {0, 0, 200, (float)rows, 0.1F};
        expect_as_if_dense(warp_call(image, (ac_warp_desc){.sizes = {30, 50},
                                                           AC_INTERPOLATION_BILINEAR,
                                                           ac_affine_from_box(box, 30, 50)}));
        expect_as_if_dense(resize_call(
            image, (ac_resize_desc){AXES(0, 1), {5, 50}, .interpolation = AC_INTERPOLATION_CUBIC}));
        expect_as_if_dense(yuv_call(image, image, image, (ac_yuv_desc){0}));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transpose_is_right),
        cmocka_unit_test(channels_to_planes_is_right),
        cmocka_unit_test(reversing_every_axis_is_right),
        cmocka_unit_test(the_means_of_rows_of_columns_and_of_everything_are_right),
        cmocka_unit_test(images_whose_rows_lie_far_apart_are_right),
    };
    return cmocka_run_group_tests_name("huge_tensors", tests, make_tensors, free_tensors);
}
