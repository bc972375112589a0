#include <arm_compute/scale.h>

#include "core/checks.h"
#include "core/error.h"
#include "core/ratio.h"

/* One axis of an image. Positions on it count in half pixels, so that centres are whole. */
typedef struct scaled_axis {
    uint64_t input;  /* Extent; not 0. */
    uint64_t output; /* Extent. */
    uint64_t phase;  /* Where a pixel's sample lies in it: 0 or 1. */
} scaled_axis;

/* How many output samples lie before the input's `position`, or with `inclusive`, up to it. */
static ptrdiff_t samples_before(const scaled_axis *axis, uint64_t position, bool inclusive)
{
    const ac_mixed_number pixels = ac_multiply_divide(position, axis->output, 2 * axis->input);
    const uint64_t sample = axis->phase * axis->input;
    const uint64_t count =
        pixels.whole + (inclusive ? pixels.remainder >= sample : pixels.remainder > sample);
    return (ptrdiff_t)(count < axis->output ? count : axis->output);
}

/* Turns the input's valid range, `*start` and `*size`, into the output's. */
static void scale_range(ptrdiff_t input, ptrdiff_t output, const ac_scale_desc *desc,
                        ptrdiff_t *start, ptrdiff_t *size)
{
    if (input == 0)
        return;
    const bool by_sample = desc->border_undefined && desc->interpolation != AC_INTERPOLATION_AREA;
    const scaled_axis axis = {(uint64_t)input, (uint64_t)output,
                              by_sample && desc->sampling == AC_SAMPLING_CENTER};
    const uint64_t low = 2 * (uint64_t)*start;
    const uint64_t high = low + 2 * (uint64_t)*size;

    /* Bilinear needs a valid sample on both sides, so it reaches only from the first to the last.
     * The others reach from edge to edge. */
    const bool between_samples = by_sample && desc->interpolation == AC_INTERPOLATION_BILINEAR;
    if (by_sample)
        *start = samples_before(&axis, between_samples ? low + axis.phase : low, false);
    else
        *start = (ptrdiff_t)ac_multiply_divide(low, axis.output, 2 * axis.input).whole;
    if (*size > 0) {
        const uint64_t last = between_samples ? high - 2 + axis.phase : high;
        *size = samples_before(&axis, last, between_samples) - *start;
    }
}

static ac_status check_desc(const ac_scale_desc *desc, ac_error *error)
{
    AC_REQUIRE(desc, error);
    if (desc->interpolation == AC_INTERPOLATION_CUBIC)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "interpolation is cubic, which has no rule here");
    if ((unsigned)desc->interpolation > AC_INTERPOLATION_AREA)
        return AC_FAIL(error, AC_ERROR_INVALID, "interpolation %d is not an ac_interpolation",
                       (int)desc->interpolation);
    if ((unsigned)desc->sampling > AC_SAMPLING_TOP_LEFT)
        return AC_FAIL(error, AC_ERROR_INVALID, "sampling %d is not an ac_sampling",
                       (int)desc->sampling);
    return AC_OK;
}

/* Finds the axes of the height and the width. */
static ac_status find_plane(const ac_tensor_info *input, const ac_shape *output, int axes[2],
                            ac_error *error)
{
    AC_TRY(ac_layout_axis(input->layout, AC_DIMENSION_HEIGHT, &axes[0], error));
    AC_TRY(ac_layout_axis(input->layout, AC_DIMENSION_WIDTH, &axes[1], error));
    int depth;
    const int rank =
        ac_layout_axis(input->layout, AC_DIMENSION_DEPTH, &depth, NULL) == AC_OK ? 5 : 4;
    if (input->shape.rank != rank || output->rank != rank)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "the layout has %d axes, but the input has rank %d and the output rank %d",
                       rank, input->shape.rank, output->rank);
    return AC_OK;
}

ac_status ac_scale_valid_region(const ac_tensor_info *input_info, const ac_shape *output_shape,
                                const ac_scale_desc *desc, ac_region *region, ac_error *error)
{
    AC_REQUIRE(region, error);
    AC_REQUIRE(input_info, error);
    AC_TRY(ac_tensor_info_validate(input_info, error));
    AC_TRY(ac_check_shape(output_shape, "output_shape", error));
    AC_TRY(check_desc(desc, error));
    int axes[2];
    AC_TRY(find_plane(input_info, output_shape, axes, error));

    const ac_region valid = ac_valid_region(input_info);
    ac_region result = {.anchor.rank = output_shape->rank, .shape = *output_shape};
    for (int axis = 0; axis < output_shape->rank; axis++) {
        const ptrdiff_t from = input_info->shape.extents[axis];
        const ptrdiff_t to = output_shape->extents[axis];
        ptrdiff_t start = valid.anchor.at[axis];
        ptrdiff_t size = valid.shape.extents[axis];
        if (axis == axes[0] || axis == axes[1])
            scale_range(from, to, desc, &start, &size);
        else if (size == from)
            size = to;
        else if (to != from)
            return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                           "axis %d is partly valid and goes from extent %td to %td, but only the "
                           "height and the width are scaled",
                           axis, from, to);
        result.anchor.at[axis] = start;
        result.shape.extents[axis] = size;
    }
    *region = result;
    return AC_OK;
}
