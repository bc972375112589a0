/* Transposes whose rows and columns each run through several axes: see ac_nested_axes.
 *
 * A tile loads one vector of input for each of its columns, and stores one vector of output for
 * each of its rows, as in transpose.c. But these are not evenly spaced, so their offsets come from
 * two tables. For u8 [64,3] pixels whose channels go to planes 8192 bytes apart, with 128 bytes
 * from one pixel to the next, the rows' table is 0, 8192, 16384, 128, 8320, 16512, 256, ...
 *
 * A lane that holds a gap of the input is stored where the next element goes, which then overwrites
 * it. So a step of 2 is a table in which each offset stands twice. */
#include "cpu/neon/copy/kernels.h"

#if AC_HAVE_NEON

#include "core/arithmetic.h"
#include "cpu/neon/vector.h"

/* The input that a block's rows cover. Each has a line of output open until the columns are done.
 */
enum { ROW_BYTES = 128 };

/* The rows or the columns. A lane is an element's place in the vectors of the side that is
 * contiguous there, and an offset is its address on the other side. */
typedef struct side {
    ptrdiff_t extent;
    ptrdiff_t pitch; /* Lanes from one of them to the next. */
    ptrdiff_t span;  /* Lanes from the first element of one to its last. */
    ptrdiff_t step;  /* How many of them a block takes. */
    ptrdiff_t least; /* How many fill a vector. */
    int32_t offsets[AC_NESTED_BLOCK_LANES];
} side;

/* Repeats the `span` offsets that are there `count` times. Returns the new span. */
static ptrdiff_t repeat_offsets(int32_t *offsets, ptrdiff_t span, ptrdiff_t count, ptrdiff_t pitch,
                                ptrdiff_t stride)
{
    const ptrdiff_t end = (count - 1) * pitch + span;
    for (ptrdiff_t gap = span; gap < ac_min(pitch, end); gap++)
        offsets[gap] = (int32_t)stride;
    for (ptrdiff_t lane = pitch; lane < end; lane++)
        offsets[lane] = offsets[lane - pitch] + (int32_t)stride;
    return end;
}

static void lay_out(side *s, const ac_nested_axes *inner, bool is_rows, ptrdiff_t extent,
                    ac_pair stride, ptrdiff_t width)
{
    const ptrdiff_t lanes = AC_VECTOR_BYTES / width;
    s->offsets[0] = 0;
    s->span = 1;
    for (int a = 0; a < inner->count; a++) {
        const ptrdiff_t src = inner->at[a].src;
        const ptrdiff_t dst = inner->at[a].dst;
        s->span = repeat_offsets(s->offsets, s->span, inner->at[a].extent,
                                 (is_rows ? src : dst) / width, is_rows ? dst : src);
    }
    s->extent = extent;
    s->pitch = (is_rows ? stride.src : stride.dst) / width;
    s->least = s->span >= lanes ? 1 : ac_divide_up(lanes - s->span, s->pitch) + 1;
    /* A step of `unit` is a whole number of vectors. */
    const ptrdiff_t unit = lanes / ac_min(s->pitch & -s->pitch, lanes);
    const ptrdiff_t room = AC_NESTED_BLOCK_LANES / s->pitch;
    const ptrdiff_t most =
        is_rows ? ac_min(ac_max(ROW_BYTES / width / s->pitch, unit), room) : room;
    s->step = ac_max(ac_even_step(extent, most, unit), s->least);
    repeat_offsets(s->offsets, s->span, s->step, s->pitch, is_rows ? stride.dst : stride.src);
}

/* One block, of at least a vector each way. The last tile of each line slides back. */
AC_INLINE void transpose_block(ptrdiff_t width, const uint8_t *src, uint8_t *dst,
                               const int32_t *row_offsets, ptrdiff_t rows,
                               const int32_t *column_offsets, ptrdiff_t columns)
{
    const ptrdiff_t lanes = AC_VECTOR_BYTES / width;
    for (ptrdiff_t c = 0; c < columns; c += lanes) {
        c = ac_min(c, columns - lanes);
        const uint8_t *from[AC_VECTOR_BYTES];
        AC_UNROLL
        for (ptrdiff_t i = 0; i < lanes; i++)
            from[i] = src + column_offsets[c + i];
        uint8_t *const to = dst + c * width;

        const ptrdiff_t last = (rows - lanes) * width;
        const int32_t *offsets = row_offsets;
        for (ptrdiff_t at = 0;; at = last, offsets = row_offsets + rows - lanes) {
            do {
                ac_vector v[AC_VECTOR_BYTES];
                AC_UNROLL
                for (ptrdiff_t i = 0; i < lanes; i++)
                    v[i] = vld1q_u8(from[i] + at);
                ac_zip_rounds(width, v, lanes, lanes, false);
                AC_UNROLL
                for (ptrdiff_t i = 0; i < lanes; i += 2, offsets += 2) {
                    const ptrdiff_t first = offsets[0];
                    const ptrdiff_t second = offsets[1];
                    vst1q_u8(to + first, v[i]);
                    vst1q_u8(to + second, v[i + 1]);
                }
                at += AC_VECTOR_BYTES;
            } while (at <= last);
            if (at == last + AC_VECTOR_BYTES)
                break;
        }
    }
}

typedef void block_transposer(const uint8_t *src, uint8_t *dst, const int32_t *row_offsets,
                              ptrdiff_t rows, const int32_t *column_offsets, ptrdiff_t columns);

#define DEFINE_TRANSPOSER(width)                                                                   \
    static void transpose_##width(const uint8_t *src, uint8_t *dst, const int32_t *row_offsets,    \
                                  ptrdiff_t rows, const int32_t *column_offsets,                   \
                                  ptrdiff_t columns)                                               \
    {                                                                                              \
        transpose_block(width, src, dst, row_offsets, rows, column_offsets, columns);              \
    }

DEFINE_TRANSPOSER(1)
DEFINE_TRANSPOSER(2)
DEFINE_TRANSPOSER(4)

/* The lanes of the block that starts at `*first`, which slides back if it would not fill a vector.
 */
static ptrdiff_t block_lanes(const side *s, ptrdiff_t *first)
{
    *first = ac_min(*first, s->extent - s->least);
    return (ac_min(s->step, s->extent - *first) - 1) * s->pitch + s->span;
}

void ac_neon_nested_transpose(const ac_copy_args *args, const uint8_t *src, uint8_t *dst,
                              ptrdiff_t batch, ptrdiff_t rows, ptrdiff_t columns)
{
    static block_transposer *const transposers[] = {transpose_1, transpose_2, transpose_4};
    block_transposer *const transpose = transposers[AC_LOG2(args->width)];
    side down, along;
    lay_out(&down, &args->nested.row, true, rows, args->row, args->width);
    lay_out(&along, &args->nested.column, false, columns, args->column, args->width);

    for (; batch > 0; batch--, src += args->batch.src, dst += args->batch.dst) {
        for (ptrdiff_t r = 0; r < rows; r += down.step) {
            const ptrdiff_t row_lanes = block_lanes(&down, &r);
            for (ptrdiff_t c = 0; c < columns; c += along.step) {
                const ptrdiff_t column_lanes = block_lanes(&along, &c);
                transpose(src + r * args->row.src + c * args->column.src,
                          dst + r * args->row.dst + c * args->column.dst, down.offsets, row_lanes,
                          along.offsets, column_lanes);
            }
        }
    }
}

#endif
