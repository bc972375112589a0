/* Sums of squares. Bytes are squared exactly, as their distances from the zero point. */
#include "cpu/neon/reduce/strips.h"

#if AC_HAVE_NEON

#include "cpu/neon/reduce/sums.h"

/* What a kernel squares. Both kinds of bytes share one, as AC_TYPE_U8. */
typedef struct terms {
    ac_type type;
    ac_vector flip;       /* Makes bytes unsigned. */
    ac_vector zero_point; /* Flipped likewise. */
} terms;

AC_INLINE terms terms_of(ac_type type, const ac_reduce_args *args)
{
    const ac_vector flip = ac_unsigned_flip(args->order.type);
    return (terms){type, flip, vdupq_n_u8((uint8_t)args->zero_point) ^ flip};
}

AC_INLINE ac_vector load_terms(terms of, const uint8_t *src)
{
    const ac_vector v = vld1q_u8(src);
    return of.type == AC_TYPE_U8 ? vabdq_u8(v ^ of.flip, of.zero_point) : v;
}

/* Adds to ac_growth() accumulators, lane by lane. If `in_any_order`, bytes need only two. */
AC_INLINE void add_squares(ac_type type, ac_accumulator *sum, ac_vector v, bool in_any_order)
{
    if (type == AC_TYPE_F32) {
        sum->f32 = vfmaq_f32(sum->f32, (float32x4_t)v, (float32x4_t)v);
        return;
    }
    AC_UNROLL
    for (ptrdiff_t half = 0; half < 2; half++) {
        if (type == AC_TYPE_U8) {
            ac_add_byte_squares(sum, v, half, in_any_order);
        } else {
            const float32x4_t x = ac_widen_float(type, v, half);
            sum[half].f32 = vfmaq_f32(sum[half].f32, x, x);
        }
    }
}

AC_INLINE ac_vector sums_in(ac_type type, const ac_accumulator *sum)
{
    return type == AC_TYPE_U8 ? (ac_vector)sum->u32 : (ac_vector)sum->f32;
}

/* Sums `count` vectors of columns. They lie at `vectors`, and only their lanes in `masks` count; or
 * if those are NULL they lie side by side. */
AC_INLINE void sum_strip(terms of, ptrdiff_t count, const ac_pair *vectors, const ac_vector *masks,
                         const ac_reduce_args *args, const uint8_t *src, ptrdiff_t rows,
                         ptrdiff_t length, uint8_t *sums, bool accumulate)
{
    const ptrdiff_t parts = ac_growth(of.type);
    ac_accumulator sum[4 * AC_STRIP];
    ac_clear(sum, count * parts);
    do {
        const uint8_t *from = src;
        ptrdiff_t left = length;
        do {
            AC_OPAQUE(from);
            AC_UNROLL
            for (ptrdiff_t i = 0; i < count; i++) {
                const ac_vector v = vectors ? load_terms(of, from + vectors[i].src) & masks[i]
                                            : load_terms(of, from + i * AC_VECTOR_BYTES);
                add_squares(of.type, &sum[i * parts], v, false);
            }
            from += args->element;
        } while (--left != 0);
        src += args->row;
    } while (--rows != 0);

    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++) {
        uint8_t *const to = sums + (vectors ? vectors[i].dst : i * AC_VECTOR_BYTES) * parts;
        if (accumulate) {
            AC_UNROLL
            for (ptrdiff_t part = 0; part < parts; part++)
                ac_put_sums(of.type, to + part * AC_VECTOR_BYTES,
                            sums_in(of.type, &sum[i * parts + part]), true);
        } else {
            AC_UNROLL
            for (ptrdiff_t part = 0; part < parts; part++)
                ac_put_sums(of.type, to + part * AC_VECTOR_BYTES,
                            sums_in(of.type, &sum[i * parts + part]), false);
        }
    }
}

AC_INLINE void sum_columns(ac_type type, const ac_reduce_args *given, const uint8_t *src,
                           ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *sums,
                           bool accumulate)
{
    ac_strips strips;
    ac_plan_strips(given, outputs, ac_width_of(type), &strips);
    const ac_reduce_args args = *given; /* Which the stores cannot alias. */
    const ptrdiff_t wide = type == AC_TYPE_F32 ? strips.bytes & -AC_WIDE_STRIP_BYTES : 0;
    for (ptrdiff_t run = 0; wide > 0 && run < strips.runs; run++)
        for (ptrdiff_t at = 0; at < wide; at += AC_WIDE_STRIP_BYTES)
            sum_strip(terms_of(type, &args), AC_WIDE_STRIP, NULL, NULL, &args,
                      src + run * strips.run.src + at, rows, length,
                      sums + run * strips.run.dst + at, accumulate);
    AC_FOR_EACH_STRIP (strip, &strips, wide) {
        /* Sums that are stored may be stored again; those that are added to may not. */
        ptrdiff_t fresh[AC_STRIP] = {AC_VECTOR_BYTES, AC_VECTOR_BYTES, AC_VECTOR_BYTES,
                                     AC_VECTOR_BYTES};
        if (accumulate)
            ac_fresh_bytes(&strips, strip, fresh);
        ac_vector masks[AC_STRIP];
        AC_UNROLL
        for (ptrdiff_t i = 0; i < AC_STRIP; i++)
            masks[i] = ac_last_bytes(fresh[i]);
        const ac_pair origin = ac_strip_origin(&strips, strip);
        sum_strip(terms_of(type, &args), AC_STRIP, strips.vectors, masks, &args, src + origin.src,
                  rows, length, sums + origin.dst * ac_growth(type), accumulate);
    }
}

/* Adds a power of two of accumulators, lane by lane, as a tree: of eight, 7 to 4 go into 3 to 0,
 * then 3 and 2 into 1 and 0, and then 1 into 0. */
AC_INLINE ac_vector sum_of_all(ac_type type, const ac_accumulator *sum, ptrdiff_t count)
{
    ac_vector v[AC_WIDE_STRIP];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        v[i] = sums_in(type, &sum[i]);
    AC_UNROLL
    for (ptrdiff_t i = count - 1; i > 0; i--)
        v[i - (1 << AC_LOG2(i))] = ac_add_sums(type, v[i - (1 << AC_LOG2(i))], v[i]);
    return v[0];
}

AC_INLINE void sum_short_rows(ac_type type, const ac_reduce_args *given, const uint8_t *src,
                              ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *sums,
                              bool accumulate)
{
    const ac_reduce_args args = *given; /* Which the stores cannot alias. */
    const terms of = terms_of(type, &args);
    const ptrdiff_t bytes = length * ac_width_of(type);
    const ptrdiff_t whole = (bytes - 1) & -AC_VECTOR_BYTES;
    const ac_vector rest = ac_last_bytes(bytes - whole);
    for (ptrdiff_t done = 0; done < outputs; done += 4) {
        const ptrdiff_t first = ac_min(done, outputs - 4);
        ac_accumulator sum[4][2];
        AC_UNROLL
        for (int o = 0; o < 4; o++)
            ac_clear(sum[o], 2);
        const uint8_t *row = src + first * args.output;
        ptrdiff_t left = rows;
        do {
            for (const uint8_t *from = row; from != row + whole; from += AC_VECTOR_BYTES) {
                AC_OPAQUE(from);
                AC_UNROLL
                for (int o = 0; o < 4; o++)
                    add_squares(type, sum[o], load_terms(of, from + o * args.output), true);
            }
            const uint8_t *last = row + bytes - AC_VECTOR_BYTES;
            AC_OPAQUE(last);
            AC_UNROLL
            for (int o = 0; o < 4; o++)
                add_squares(type, sum[o], load_terms(of, last + o * args.output) & rest, true);
            row += args.row;
        } while (--left != 0);
        ac_vector lanes[4];
        AC_UNROLL
        for (int o = 0; o < 4; o++)
            lanes[o] = sum_of_all(type, sum[o], ac_halves(type));
        ac_vector four = ac_add_pairs(type, ac_add_pairs(type, lanes[0], lanes[1]),
                                      ac_add_pairs(type, lanes[2], lanes[3]));
        if (accumulate) /* The last four slide back, and must not add to the others again. */
            four &= ac_last_bytes(4 * (first + 4 - done));
        ac_put_sums(type, sums + 4 * first, four, accumulate);
    }
}

AC_INLINE void sum_long_rows(ac_type type, const ac_reduce_args *given, const uint8_t *src,
                             ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *sums,
                             bool accumulate)
{
    const ac_reduce_args args = *given; /* Which the stores cannot alias. */
    const terms of = terms_of(type, &args);
    const ptrdiff_t bytes = length * ac_width_of(type);
    const ptrdiff_t step = AC_SQUARES_STEP * ac_width_of(type);
    const ptrdiff_t count = step / AC_VECTOR_BYTES * ac_halves(type);
    for (; outputs > 0; outputs--, src += args.output, sums += 4) {
        ac_accumulator sum[AC_WIDE_STRIP];
        ac_clear(sum, count);
        const uint8_t *row = src;
        ptrdiff_t left = rows;
        do {
            const uint8_t *from = row;
            for (; from != row + (bytes & -step); from += step) {
                AC_UNROLL
                for (ptrdiff_t i = 0; i < step / AC_VECTOR_BYTES; i++)
                    add_squares(type, &sum[i * ac_halves(type)],
                                load_terms(of, from + i * AC_VECTOR_BYTES), true);
            }
            if (bytes & (step - 1)) { /* The rest is summed apart, so that it is only one step. */
                ac_accumulator rest[2];
                ac_clear(rest, 2);
                for (; from != row + (bytes & -AC_VECTOR_BYTES); from += AC_VECTOR_BYTES)
                    add_squares(type, rest, load_terms(of, from), true);
                add_squares(type, rest,
                            load_terms(of, row + bytes - AC_VECTOR_BYTES) &
                                ac_last_bytes(bytes & 15),
                            true);
                const ac_vector more = sum_of_all(type, rest, ac_halves(type));
                sum->f32 += (float32x4_t)more; /* The compiler drops the one that is not used. */
                sum->u32 += (uint32x4_t)more;
            }
            row += args.row;
        } while (--left != 0);
        ac_vector total = sum_of_all(type, sum, count);
        total = ac_add_pairs(type, total, total);
        total = ac_add_pairs(type, total, total);
        if (accumulate)
            total = ac_add_sums(type, ac_load_part(sums, 4), total);
        ac_store_part(sums, total, 4, 0);
    }
}

#define DEFINE_KERNELS(suffix, type)                                                               \
    AC_DEFINE_REDUCE_KERNEL(static, columns_##suffix, sum_columns, type)                           \
    AC_DEFINE_REDUCE_KERNEL(static, short_rows_##suffix, sum_short_rows, type)                     \
    AC_DEFINE_REDUCE_KERNEL(static, long_rows_##suffix, sum_long_rows, type)

DEFINE_KERNELS(bytes, AC_TYPE_U8)
DEFINE_KERNELS(f16, AC_TYPE_F16)
DEFINE_KERNELS(bf16, AC_TYPE_BF16)
DEFINE_KERNELS(f32, AC_TYPE_F32)

#define KERNELS(suffix)                                                                            \
    {                                                                                              \
        .by = {                                                                                    \
            [AC_BY_COLUMNS] = columns_##suffix,                                                    \
            [AC_BY_NARROW_COLUMNS] = columns_##suffix,                                             \
            [AC_BY_SHORT_ROWS] = short_rows_##suffix,                                              \
            [AC_BY_LONG_ROWS] = long_rows_##suffix                                                 \
        }                                                                                          \
    }

const ac_reduce_kernels ac_neon_squares = {AC_COLUMN_DEPTH,
                                           {[AC_TYPE_I8] = KERNELS(bytes),
                                            [AC_TYPE_U8] = KERNELS(bytes),
                                            [AC_TYPE_F16] = KERNELS(f16),
                                            [AC_TYPE_BF16] = KERNELS(bf16),
                                            [AC_TYPE_F32] = KERNELS(f32)}};

#endif
