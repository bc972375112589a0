/* Every copy kernel, on the strides that its pattern allows. */
#include "cpu/copy_kernels.h"
#include "core/arithmetic.h"
#include "cpu/harness.h"
#include "cpu/kernels/copy/blocking.h"
#include "cpu/kernels/copy/shuffle.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef struct block {
    ac_copy_args args;
    ptrdiff_t batch, rows, columns;
    ac_copy_kernel *kernel;
    ac_pair first; /* From the lowest byte to the first element. */
} block;

/* The twin of the portable twin. */
static void copy_naively(const block *b, const uint8_t *src, uint8_t *dst)
{
    const ac_copy_args *a = &b->args;
    for (ptrdiff_t p = 0; p < b->batch; p++)
        for (ptrdiff_t r = 0; r < b->rows; r++)
            for (ptrdiff_t c = 0; c < b->columns; c++)
                memcpy(dst + p * a->batch.dst + r * a->row.dst + c * a->column.dst,
                       src + p * a->batch.src + r * a->row.src + c * a->column.src,
                       (size_t)a->width);
}

static void call(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const block *b = context;
    const uint8_t *src = input + b->first.src;
    uint8_t *dst = output + b->first.dst;
    if (twin && b->kernel == ac_copy_portable.of[AC_COPY_ELEMENTS])
        copy_naively(b, src, dst);
    else
        (twin ? ac_copy_portable.of[AC_COPY_ELEMENTS] : b->kernel)(&b->args, src, dst, b->batch,
                                                                   b->rows, b->columns);
}

static void stretch(block *b, ac_pair *span, ptrdiff_t extent, ac_pair stride)
{
    span->src += (extent - 1) * ac_abs(stride.src);
    span->dst += (extent - 1) * ac_abs(stride.dst);
    b->first.src -= (extent - 1) * ac_min(stride.src, 0);
    b->first.dst -= (extent - 1) * ac_min(stride.dst, 0);
}

/* Checks each backend's kernel on one matrix of the block, or on two with a gap between them. */
static void check(ac_copy_pattern pattern, ac_copy_args args, ptrdiff_t rows, ptrdiff_t columns)
{
    block b = {args, 1 + ((rows + columns) % 3 == 0), rows, columns, NULL, {0, 0}};
    ac_pair span = {args.width, args.width};
    stretch(&b, &span, rows, args.row);
    stretch(&b, &span, columns, args.column);
    b.args.batch = (ac_pair){-span.src, span.dst + args.width};
    stretch(&b, &span, b.batch, b.args.batch);

    const size_t alignment = (size_t)ac_min(args.width & -args.width, 8);
    const kernel_trial trial = {
        call, &b, harness_noise(), NULL, (size_t)span.src, (size_t)span.dst, alignment, alignment};
    AC_FOR_EACH_BACKEND (backend, ac_copy_backends, ac_cpu_features()) {
        b.kernel = ac_copy_backends[backend]->of[pattern];
        if (b.kernel && !matches_twin(&trial))
            fail_msg("%s pattern %d: %td x %td x %td of %td bytes, rows %td to %td, columns %td to "
                     "%td",
                     ac_backend_name(backend), pattern, b.batch, rows, columns, args.width,
                     args.row.src, args.row.dst, args.column.src, args.column.dst);
    }
}

static void skip_without_neon(void)
{
    if (!AC_HAVE_NEON)
        skip();
}

static void check_any_strides(ac_copy_args args, ptrdiff_t rows, ptrdiff_t columns)
{
    check(AC_COPY_ELEMENTS, args, rows, columns);
    if (args.width >= AC_SHORT_RUN_MIN_BYTES)
        check(AC_COPY_SHORT_RUNS, args, rows, columns);
}

void copy_kernels_match_their_twin_on_any_strides(void **state)
{
    (void)state;
    for (ptrdiff_t width = 1; width <= 200; width++) {
        for (ptrdiff_t count = 1; count <= 9; count += width <= 16 ? 1 : 4) {
            const ac_pair inner = {(count % 4 - 2) * width, 2 * width};
            const ac_pair outer = {20 * width, -19 * width};
            if ((width + count) % 2)
                check_any_strides(
                    (ac_copy_args){width, .row = inner, .column = outer, .sweep_rows = true}, count,
                    2);
            else
                check_any_strides((ac_copy_args){width, .row = outer, .column = inner}, 2, count);
        }
    }
}

void long_runs_match_their_twin(void **state)
{
    (void)state;
    for (ptrdiff_t width = 1; width <= 8; width *= 2)
        for (ptrdiff_t columns = 1; columns <= 35; columns++)
            check(AC_COPY_MEMCPY,
                  (ac_copy_args){width, .row = {-40 * width, 37 * width}, .column = {width, width}},
                  3, columns);
}

void repeats_match_their_twin(void **state)
{
    (void)state;
    skip_without_neon();
    for (ptrdiff_t width = 1; width <= AC_VECTOR_BYTES; width++) {
        for (ptrdiff_t columns = ac_divide_up(AC_VECTOR_BYTES, width); columns * width <= 150;
             columns++) {
            const ac_pair row = {(columns % 3 - 1) * width, (columns + columns % 2) * width};
            check(AC_COPY_REPEAT, (ac_copy_args){width, .row = row, .column = {0, width}}, 2,
                  columns);
        }
    }
}

/* Returns the bit of the number of vectors that the shuffle loads, or 0 if none is planned. */
static unsigned check_shuffle(ptrdiff_t width, ptrdiff_t step, ptrdiff_t columns,
                              ptrdiff_t column_step, ptrdiff_t planned_rows)
{
    const ac_axis row = ac_axis_of(planned_rows, step, columns * width);
    const ac_axis column = ac_axis_of(columns, column_step, width);
    ac_copy_args args = {width, .row = {row.src, row.dst}, .column = {column.src, column.dst}};
    if (!ac_plan_shuffle(&row, &column, width, &args.shuffle))
        return 0;
    ac_fill_shuffle(&row, &column, width, &args.shuffle);
    const ptrdiff_t each = args.shuffle.rows;
    for (ptrdiff_t rows = each + args.shuffle.margin; rows <= 3 * each + 1; rows++)
        check(AC_COPY_SHUFFLE, args, rows, columns);
    check(AC_COPY_SHUFFLE, args, 10 * each + 1, columns);
    return 1U << args.shuffle.vectors;
}

void shuffles_match_their_twin(void **state)
{
    (void)state;
    skip_without_neon();
    static const ptrdiff_t widths[] = {1, 2, 3, 4, 5, 6, 8, 12};
    unsigned loads = 0;
    for (size_t i = 0; i < AC_COUNT_OF(widths); i++) {
        const ptrdiff_t width = widths[i];
        for (ptrdiff_t step = -5; step <= 8; step++)
            loads |= check_shuffle(width, step * width, 1, 0, 1000);
        loads |= check_shuffle(width, 2 * width, 1, 0, 16 / width); /* Hardly enough rows. */
        loads |=
            check_shuffle(width, width + (width & -width), 1, 0, 1000); /* A dropped channel. */
        for (ptrdiff_t columns = 2; columns <= 5; columns++) {
            loads |= check_shuffle(width, columns * width, columns, -width, 1000);
            loads |= check_shuffle(width, (columns + 1) * width, columns, -width, 1000);
            loads |= check_shuffle(width, -(columns + 1) * width, columns, -width, 1000);
            loads |= check_shuffle(width, (2 * columns - 1) * width, columns, 2 * width, 1000);
            loads |= check_shuffle(width, width, columns, 0, 1000);
        }
    }
    assert_int_equal(loads, 1 << 1 | 1 << 2 | 1 << 3 | 1 << 4);
}

void transposes_match_their_twin(void **state)
{
    (void)state;
    skip_without_neon();
    for (ptrdiff_t width = 1; width <= 8; width++) {
        if (!ac_has_tiles(width))
            continue;
        const ptrdiff_t most = ac_max(2 * AC_VECTOR_BYTES / width, 16) + 2;
        for (ptrdiff_t rows = ac_least_tile_side(width); rows <= most; rows++) {
            for (ptrdiff_t columns = ac_least_tile_side(width); columns <= most; columns++) {
                for (int sweep_rows = 0; sweep_rows < 2; sweep_rows++) {
                    const ptrdiff_t sign = (rows + columns + sweep_rows) % 4 ? 1 : -1;
                    const ac_copy_args args = {
                        width, .row = {width, sign * (columns + rows % 2) * width},
                        .column = {sign * (rows + columns % 2) * width, width},
                        .sweep_rows = sweep_rows};
                    check(AC_COPY_TRANSPOSE, args, rows, columns);
                }
            }
        }
    }
}

/* Returns whether such a matrix, with `gap` elements after each line, goes in panels. */
static bool check_large_transpose(ptrdiff_t width, ptrdiff_t rows, ptrdiff_t columns, ptrdiff_t gap)
{
    const ptrdiff_t sign = gap % 2 ? -1 : 1;
    const ac_axis down = ac_axis_of(rows, width, sign * (columns + gap) * width);
    const ac_axis along = ac_axis_of(columns, sign * (rows + gap) * width, width);
    ac_copy_args args = {width, .row = {down.src, down.dst}, .column = {along.src, along.dst}};
    if (!ac_plan_panels(&down, &along, width, &args.panels))
        return false;
    check(AC_COPY_LARGE_TRANSPOSE, args, rows, columns);
    return true;
}

void large_transposes_match_their_twin(void **state)
{
    (void)state;
    skip_without_neon();
    static const ptrdiff_t rests[] = {0, 1, 3, 6, 13, 17, 30};
    for (ptrdiff_t width = 1; width <= 8; width++) {
        if (!ac_has_tiles(width))
            continue;
        const ptrdiff_t side = ac_panel_run(width) / width;
        for (size_t i = 0; i < AC_COUNT_OF(rests); i++) {
            const ptrdiff_t rest = rests[i], other = rests[(i + 2) % AC_COUNT_OF(rests)];
            assert_true(check_large_transpose(width, side + rest, side + other, 1 + rest % 2));
            assert_true(check_large_transpose(width, side + rest, side + rest, 2));
            /* One side is narrow and dense, and so is taken whole. */
            const ptrdiff_t narrow = rest == 0 ? 24 : 32 + rest;
            assert_true(check_large_transpose(width, narrow, 2 * side + other, 0));
            assert_true(check_large_transpose(width, 2 * side + other, narrow, 0));
        }
    }
}

void deinterleaves_and_interleaves_match_their_twin(void **state)
{
    (void)state;
    skip_without_neon();
    for (ptrdiff_t width = 1; width <= 8; width *= 2) {
        for (ptrdiff_t channels = 2; channels <= ac_max_channels(width); channels++) {
            const ptrdiff_t least = ac_least_pixels(width, channels);
            for (ptrdiff_t pixels = least; pixels <= 4 * AC_VECTOR_BYTES / width + 2; pixels++) {
                const ptrdiff_t plane = (pixels % 2 ? 1 : -1) * (pixels + 1) * width;
                const ac_copy_args apart = {width, .row = {width, plane},
                                            .column = {channels * width, width}};
                const ac_copy_args together = {width, .row = {width, channels * width},
                                               .column = {plane, width}};
                check(AC_COPY_INTERLEAVE, together, pixels, channels);
                for (ptrdiff_t kept = 2; kept <= channels; kept = ac_max(kept + 1, channels - 2))
                    check(AC_COPY_DEINTERLEAVE, apart, kept, pixels + (kept < channels));
            }
        }
    }
}
