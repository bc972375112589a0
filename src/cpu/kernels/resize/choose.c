/* Choosing the kernels of a resize. The choice never changes a bit of the result. */
#include "cpu/kernels/resize/plan.h"

#include "core/arithmetic.h"

const ac_resize_kernels *const ac_resize_backends[AC_BACKENDS] = {
    [AC_BACKEND_PORTABLE] = ac_resize_portable,
#if AC_HAVE_NEON
    [AC_BACKEND_NEON] = ac_resize_neon,
#endif
};

/* The most adjacent pixels of the output, up to `limit`, whose taps always lie within `bytes`. */
static int pixels_within(const ac_resize_plan_body *plan, ptrdiff_t bytes, ptrdiff_t pixel_bytes,
                         ptrdiff_t limit)
{
    const ac_sampler *sampler = &plan->column_sampler;
    const ptrdiff_t stride = ac_abs(plan->sampled.column);
    if (stride == 0)
        return (int)limit;
    const uint64_t reach = (uint64_t)((bytes - pixel_bytes) / stride);
    ac_mixed_number distance = {plan->blend != AC_BLEND_NONE, 0}; /* To the second tap. */
    int pixels = 0;
    for (; pixels < limit && distance.whole + (distance.remainder > 0) <= reach; pixels++)
        distance = ac_add_mixed(distance, sampler->step, sampler->denominator);
    return pixels;
}

/* Whether every sample of an axis lies halfway between two elements. */
static bool has_even_weights(const ac_sampler *sampler)
{
    return sampler->step.remainder == 0 && sampler->place.remainder == sampler->denominator / 2;
}

/* From a ratio of 3/2, so few rows are sampled twice that it does not pay to keep them. */
static bool shrinks(const ac_sampler *sampler)
{
    return sampler->step.whole + (sampler->step.remainder >= sampler->denominator / 2) >= 2;
}

static void choose_lookup(const ac_resize_kernels *kernels, bool loads, ac_tiled_axis *channels,
                          ac_resize_plan_body *plan)
{
    const ptrdiff_t width = plan->width;
    const ptrdiff_t lanes = AC_VECTOR_BYTES / ac_line_width(plan);
    if (plan->is_packed) {
        const ptrdiff_t stride = ac_abs(plan->sampled.channel);
        const ptrdiff_t in_window = stride > 0 ? (AC_VECTOR_BYTES - width) / stride + 1 : lanes;
        channels->step = ac_even_step(channels->extent, ac_min(lanes, in_window), 1);
    }
    const ptrdiff_t across_pixel = (channels->step - 1) * plan->sampled.channel;
    const ptrdiff_t across_row = loads ? 0 : plan->column_sampler.last * plan->sampled.column;
    plan->low = ac_min(across_pixel, 0) + ac_min(across_row, 0);
    plan->high = ac_max(across_pixel, 0) + ac_max(across_row, 0) + width;
    if (loads)
        plan->high = plan->scratch_bytes; /* A window may run on into the rest of the scratch. */

    /* Two windows lie side by side, or each has half of the pixels, or each has one tap. */
    const ptrdiff_t pixel_bytes = ac_abs(across_pixel) + width;
    const ptrdiff_t most = lanes / channels->step;
    const int in_one = pixels_within(plan, AC_VECTOR_BYTES, pixel_bytes, most);
    const int side_by_side = pixels_within(plan, 2 * AC_VECTOR_BYTES, pixel_bytes, most);
    const bool needs_two = in_one < most;
    plan->step_pixels = (int)ac_min(most, ac_max(ac_max(side_by_side, 2 * in_one), 1));
    plan->lookup = kernels->lookup[needs_two];
    if (ac_has_short_rows(plan))
        return;
    if (kernels->average && !loads && in_one > 0 && has_even_weights(&plan->column_sampler) &&
        has_even_weights(&plan->row_sampler)) {
        plan->horizontal_kind = AC_AVERAGE;
        plan->lookup = kernels->average;
        plan->step_pixels = in_one;
    } else if (kernels->fused[needs_two] && shrinks(&plan->row_sampler)) {
        plan->horizontal_kind = AC_FUSED_LOOKUP;
        plan->lookup = kernels->fused[needs_two];
    }
}

void ac_choose_resize(bool loads, ac_resize_plan_body *plan)
{
    const ac_resize_kernels *by_blend = ac_resize_backends[plan->backend];
    const ptrdiff_t column_stride = ac_abs(plan->column_stride);
    ac_tiled_axis *channels = &plan->axes[ac_channels_axis(plan->rank)];
    plan->is_packed =
        channels->extent > 1 && (column_stride == 0 || ac_abs(channels->src) < column_stride);
    /* A loaded row is dense. Until its tiles are planned, this takes it to have every channel. */
    const ptrdiff_t pixel = plan->is_packed ? ac_min(channels->extent, plan->scratch_bytes) : 1;
    plan->sampled = loads ? (ac_row_strides){pixel * plan->width, plan->width}
                          : (ac_row_strides){plan->column_stride, channels->src};
    plan->horizontal_kind = AC_LOOKUP;
    if (plan->is_packed && plan->sampled.channel == plan->width &&
        channels->extent > AC_VECTOR_BYTES / ac_line_width(plan)) {
        plan->horizontal_kind = AC_PIXELS;
        plan->lookup = NULL;
        plan->blend_pixels = by_blend[plan->blend].pixels;
        plan->step_pixels = 1;
    } else {
        choose_lookup(&by_blend[plan->blend], loads, channels, plan);
    }
}
