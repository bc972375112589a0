/* The pixels of a warp. */
#include "cpu/kernels/warp/plan.h"
#include "cpu/portable/float_pixels.h"

#define ONE_PIXEL ((int64_t)1 << AC_PLACE_BITS)

static void blend_floats(ac_type type, const uint8_t *const *taps, const uint32_t *fractions,
                         uint8_t *dst)
{
    float x[4];
    for (int i = 0; i < 4; i++)
        x[i] = ac_load_float_pixel(type, taps[i]);
    const float across = (float)fractions[AC_X] / (float)ONE_PIXEL;
    const float result =
        ac_blend_floats(ac_blend_floats(x[0], x[1], across), ac_blend_floats(x[2], x[3], across),
                        (float)fractions[AC_Y] / (float)ONE_PIXEL);
    ac_store_float_pixel(type, result, dst);
}

AC_INLINE void blend_bytes(ac_type type, const uint8_t *const *taps, const uint32_t *fractions,
                           uint8_t *dst)
{
    const uint32_t sign = type == AC_TYPE_I8 ? 0x80 : 0;
    const uint32_t across = fractions[AC_X] >> 24;
    const uint32_t down = fractions[AC_Y] >> 24;
    const uint32_t upper = (*taps[0] ^ sign) * (256 - across) + (*taps[1] ^ sign) * across;
    const uint32_t lower = (*taps[2] ^ sign) * (256 - across) + (*taps[3] ^ sign) * across;
    *dst = (uint8_t)(((upper * (256 - down) + lower * down + 0x8000) >> 16) ^ sign);
}

/* Makes one pixel at any place, which has been rounded. */
static void sample(const ac_warp_plan_body *plan, const int64_t *place, const uint8_t *src,
                   uint8_t *dst)
{
    const ac_tiled_axis *channels = ac_canvas_channels(&plan->canvas);
    uint32_t fractions[AC_COORDINATES];
    ptrdiff_t offsets[AC_COORDINATES][2];
    bool is_inside[AC_COORDINATES][2];
    AC_UNROLL
    for (int k = 0; k < AC_COORDINATES; k++) {
        const ac_warped_axis *axis = &plan->input[k];
        fractions[k] = (uint32_t)place[k] & plan->fraction_mask;
        AC_UNROLL
        for (int tap = 0; tap < 2; tap++) {
            const ptrdiff_t index = (ptrdiff_t)(place[k] >> AC_PLACE_BITS) + tap;
            const ptrdiff_t clamped = ac_min(ac_max(index, 0), axis->extent - 1);
            offsets[k][tap] = clamped * axis->stride;
            is_inside[k][tap] = index == clamped || plan->repeats_edge;
        }
    }
    for (ptrdiff_t c = 0; c < channels->step; c++) {
        const uint8_t *taps[4];
        AC_UNROLL
        for (int i = 0; i < 4; i++)
            taps[i] = is_inside[AC_X][i % 2] && is_inside[AC_Y][i / 2]
                          ? src + c * channels->src + offsets[AC_X][i % 2] + offsets[AC_Y][i / 2]
                          : (const uint8_t *)&plan->value;
        if (plan->canvas.width == 1)
            blend_bytes(plan->type, taps, fractions, dst + c * plan->canvas.channel_pitch);
        else
            blend_floats(plan->type, taps, fractions, dst + c * plan->canvas.channel_pitch);
    }
}

/* The places of a row's pixels. */
typedef struct row_places {
    int64_t first[AC_COORDINATES], step[AC_COORDINATES];
} row_places;

/* The columns from `start` up to `end`. */
typedef struct interval {
    ptrdiff_t start, end;
} interval;

/* Keeps the columns i at which `value` + i x `slope` is at least 0. */
static void keep_non_negative(int64_t value, int64_t slope, interval *columns)
{
    const bool has_start = value + columns->start * slope >= 0;
    const bool has_end = value + (columns->end - 1) * slope >= 0;
    if (columns->start >= columns->end || (has_start && has_end))
        return;
    if (has_start)
        columns->end = (ptrdiff_t)(value / -slope) + 1;
    else
        columns->start = has_end ? (ptrdiff_t)((-value - 1) / slope) + 1 : columns->end;
}

/* Keeps the columns whose first tap on one axis is from `lowest` to `highest`. */
static void keep_within(const row_places *places, int k, ptrdiff_t lowest, ptrdiff_t highest,
                        interval *columns)
{
    keep_non_negative(places->first[k] - lowest * ONE_PIXEL, places->step[k], columns);
    keep_non_negative((highest + 1) * ONE_PIXEL - 1 - places->first[k], -places->step[k], columns);
}

static void sample_each(const ac_warp_plan_body *plan, const row_places *places, interval columns,
                        const uint8_t *src, uint8_t *dst)
{
    for (ptrdiff_t i = columns.start; i < columns.end; i++)
        sample(plan,
               (const int64_t[]){places->first[AC_X] + i * places->step[AC_X],
                                 places->first[AC_Y] + i * places->step[AC_Y]},
               src, dst + i * plan->canvas.width);
}

static void fill(const ac_warp_plan_body *plan, interval columns, uint8_t *dst)
{
    const ac_canvas *canvas = &plan->canvas;
    const ptrdiff_t count = columns.end - columns.start;
    for (ptrdiff_t c = 0; count > 0 && c < ac_canvas_channels(canvas)->step; c++) {
        uint8_t *const run = dst + c * canvas->channel_pitch + columns.start * canvas->width;
        if (canvas->width == 1)
            memset(run, plan->value.u8, (size_t)count);
        for (ptrdiff_t i = 0; canvas->width > 1 && i < count; i++)
            ac_store_bits(canvas->width == 2 ? 2 : 4, run + i * canvas->width,
                          canvas->width == 2 ? plan->value.u16 : plan->value.u32);
    }
}

static void run_kernel(const ac_warp_plan_body *plan, const row_places *places, interval columns,
                       const uint8_t *src, uint8_t *dst)
{
    const ac_tiled_axis *channels = ac_canvas_channels(&plan->canvas);
    ac_warp_run run = {.fraction_mask = plan->fraction_mask,
                       .type = plan->type,
                       .count = columns.end - columns.start,
                       .channels = plan->kernel_channels,
                       .channel_stride = channels->src,
                       .channel_pitch = plan->canvas.channel_pitch};
    for (int k = 0; k < AC_COORDINATES; k++) {
        run.place[k ^ plan->near] = places->first[k] + columns.start * places->step[k];
        run.step[k ^ plan->near] = places->step[k];
        run.strides[k ^ plan->near] = (int32_t)plan->input[k].stride;
    }
    /* The kernel for bytes needs a positive first stride. Mirrored places give the same blends. */
    if (plan->canvas.width == 1 && run.strides[0] < 0) {
        run.strides[0] = -run.strides[0];
        run.place[0] = (int64_t)~run.fraction_mask - run.place[0];
        run.step[0] = -run.step[0];
    }
    for (ptrdiff_t c = 0; c < channels->step; c += run.channels)
        plan->kernel(&run, src + c * channels->src,
                     dst + c * run.channel_pitch + columns.start * plan->canvas.width);
}

static void paint_row(const ac_warp_plan_body *plan, const row_places *places, const uint8_t *src,
                      uint8_t *dst)
{
    const ptrdiff_t count = plan->canvas.axes[0].step;
    interval inside = {0, plan->kernel ? count : 0};
    for (int k = 0; k < AC_COORDINATES; k++)
        keep_within(places, k, plan->input[k].lowest, plan->input[k].highest, &inside);
    const bool has_run = inside.end - inside.start >= AC_WARP_LANES;
    if (has_run)
        run_kernel(plan, places, inside, src, dst);
    if (has_run && inside.end - inside.start == count)
        return;

    interval touching = {0, count};
    for (int k = 0; k < AC_COORDINATES && !plan->repeats_edge; k++)
        keep_within(places, k, -1, plan->input[k].extent - 1, &touching);
    if (!has_run)
        inside.start = inside.end = touching.end;
    fill(plan, (interval){0, touching.start}, dst);
    sample_each(plan, places, (interval){touching.start, inside.start}, src, dst);
    sample_each(plan, places, (interval){inside.end, touching.end}, src, dst);
    fill(plan, (interval){touching.end, count}, dst);
}

static ac_affine matrix_of(const ac_warp_plan_body *plan, const ac_patch *patch)
{
    ac_affine matrix = plan->matrix;
    if (!plan->takes_matrices)
        return matrix;
    const ptrdiff_t *strides = plan->matrix_strides;
    const uint8_t *at = (const uint8_t *)patch->inputs[1] + plan->first_matrix +
                        patch->tile.spans[plan->matrix_axis].start * strides[0];
    for (int k = 0; k < AC_COORDINATES; k++)
        for (int j = 0; j <= AC_COORDINATES; j++)
            memcpy(&matrix.at[k][j], at + k * strides[1] + j * strides[2], sizeof(float));
    return matrix;
}

/* Whether every place of the whole result, and the distance between any two, fits 32.32 bits. */
static bool fits_fixed_point(const ac_warp_plan_body *plan, const ac_affine *matrix)
{
    float reach = 0;
    for (int k = 0; k < AC_COORDINATES; k++)
        for (int j = 0; j <= AC_COORDINATES; j++)
            reach += __builtin_fabsf(matrix->at[k][j]) *
                     (j < AC_COORDINATES ? (float)plan->output[j].extent : 1);
    return reach < 0x1p29F;
}

static int64_t to_fixed(double place)
{
    return (int64_t)(place * (double)ONE_PIXEL);
}

/* The coordinate that the output's pixel has in the whole result. */
static ptrdiff_t coordinate_of(const ac_warp_target *target, const ac_patch *patch,
                               ptrdiff_t column, ptrdiff_t row)
{
    const ptrdiff_t within = target->axis == 0 ? column : row;
    return target->first + (patch->tile.spans[target->axis].start + within) * target->step;
}

/* Finds each place by itself, in f64, and clamps it to just beyond the image. */
static AC_COLD void paint_tile_in_f64(const ac_warp_plan_body *plan, const ac_affine *matrix,
                                      const ac_patch *patch)
{
    const ac_canvas *canvas = &plan->canvas;
    for (ptrdiff_t row = 0; row < ac_canvas_rows(canvas)->step; row++) {
        for (ptrdiff_t column = 0; column < canvas->axes[0].step; column++) {
            const double x = (double)coordinate_of(&plan->output[AC_X], patch, column, row);
            const double y = (double)coordinate_of(&plan->output[AC_Y], patch, column, row);
            int64_t place[AC_COORDINATES];
            for (int k = 0; k < AC_COORDINATES; k++) {
                const float *m = matrix->at[k];
                const double exact = (double)m[0] * x + (double)m[1] * y + (double)m[2];
                const double beyond = (double)plan->input[k].extent;
                place[k] = to_fixed(exact > beyond ? beyond
                                    : exact > -2   ? exact
                                                   : -2) +
                           plan->rounding;
            }
            sample(plan, place, patch->src,
                   patch->dst + row * canvas->pitch + column * canvas->width);
        }
    }
}

void ac_paint_warp(const ac_canvas *canvas, const ac_patch *patch)
{
    const ac_warp_plan_body *plan = (const ac_warp_plan_body *)canvas;
    const ac_affine matrix = matrix_of(plan, patch);
    if (!fits_fixed_point(plan, &matrix)) {
        paint_tile_in_f64(plan, &matrix, patch);
        return;
    }
    /* These sums are exact, so no tile or slice changes a place. */
    row_places places;
    int64_t next_row[AC_COORDINATES];
    for (int k = 0; k < AC_COORDINATES; k++) {
        places.first[k] = to_fixed(matrix.at[k][AC_COORDINATES]) + plan->rounding;
        for (int j = 0; j < AC_COORDINATES; j++) {
            const ac_warp_target *target = &plan->output[j];
            const int64_t slope = to_fixed(matrix.at[k][j]);
            places.first[k] += slope * coordinate_of(target, patch, 0, 0);
            (target->axis == 0 ? places.step : next_row)[k] = slope * target->step;
        }
    }
    for (ptrdiff_t row = 0; row < ac_canvas_rows(canvas)->step; row++) {
        paint_row(plan, &places, patch->src, patch->dst + row * canvas->pitch);
        for (int k = 0; k < AC_COORDINATES; k++)
            places.first[k] += next_row[k];
    }
}
