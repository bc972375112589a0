/* The bodies of the sums along contiguous rows, in which all lanes of a vector belong to one
 * output.
 *
 * They are compiled twice: for plain NEON, and with AC_ROWS_BY_DOT_PRODUCT for the 8-bit types. A
 * row ends with a vector that slides back to its last element and is masked where it overlaps. */
#ifndef AC_CPU_NEON_REDUCE_SUM_ROWS_H
#define AC_CPU_NEON_REDUCE_SUM_ROWS_H

#include "core/arithmetic.h"
#include "cpu/neon/reduce/sums.h"

#ifdef AC_ROWS_BY_DOT_PRODUCT

AC_INLINE void ac_accumulate_bytes(ac_type type, ac_accumulator *sum, ac_vector v)
{
    if (type == AC_TYPE_I8)
        sum->i32 = vdotq_s32(sum->i32, (int8x16_t)v, vdupq_n_s8(1));
    else
        sum->u32 = vdotq_u32(sum->u32, v, vdupq_n_u8(1));
}

AC_INLINE ac_vector ac_sums_of_bytes(ac_type type, const ac_accumulator *sum)
{
    return type == AC_TYPE_I8 ? (ac_vector)sum->i32 : (ac_vector)sum->u32;
}

#else

/* In 16-bit lanes, which AC_ROW_DEPTH additions of two bytes cannot overflow. */
AC_INLINE void ac_accumulate_bytes(ac_type type, ac_accumulator *sum, ac_vector v)
{
    if (type == AC_TYPE_I8)
        sum->i16 = vpadalq_s8(sum->i16, (int8x16_t)v);
    else
        sum->u16 = vpadalq_u8(sum->u16, v);
}

AC_INLINE ac_vector ac_sums_of_bytes(ac_type type, const ac_accumulator *sum)
{
    return type == AC_TYPE_I8 ? (ac_vector)vpaddlq_s16(sum->i16) : (ac_vector)vpaddlq_u16(sum->u16);
}

#endif

AC_INLINE void ac_accumulate(ac_type type, ac_accumulator *sum, ac_vector v)
{
    switch (type) {
    case AC_TYPE_I8:
    case AC_TYPE_U8: ac_accumulate_bytes(type, sum, v); break;
    case AC_TYPE_I16: sum->i32 = vpadalq_s16(sum->i32, (int16x8_t)v); break;
    case AC_TYPE_I32: sum->i64 = vpadalq_s32(sum->i64, (int32x4_t)v); break;
    case AC_TYPE_F32: sum->f32 += (float32x4_t)v; break;
    case AC_TYPE_F64: sum->f64 += (float64x2_t)v; break;
    default:
        sum->f32 += ac_widen_float(type, v, false);
        sum->f32_high += ac_widen_float(type, v, true);
        break;
    }
}

/* Adds `count` neighbouring vectors to as many accumulators. */
AC_INLINE void ac_accumulate_run(ac_type type, ac_accumulator *sum, const uint8_t *src,
                                 ptrdiff_t count)
{
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        ac_accumulate(type, &sum[i], vld1q_u8(src + i * AC_VECTOR_BYTES));
}

/* Adds `bytes`, a power of two, to accumulators that each take an eighth of a step. */
AC_INLINE void ac_accumulate_span(ac_type type, ac_accumulator *sum, const uint8_t *src,
                                  ptrdiff_t bytes)
{
    if (ac_sum_type(type) != type) {
        ac_accumulate_run(type, sum, src, bytes / AC_VECTOR_BYTES);
        return;
    }
    AC_UNROLL
    for (ptrdiff_t i = 0; i < bytes / (2 * AC_VECTOR_BYTES); i++, src += 2 * AC_VECTOR_BYTES)
        ac_accumulate(type, &sum[i],
                      ac_add_sums(type, vld1q_u8(src), vld1q_u8(src + AC_VECTOR_BYTES)));
}

AC_INLINE ac_vector ac_row_sums(ac_type type, const ac_accumulator *sum)
{
    if (type == AC_TYPE_F16 || type == AC_TYPE_BF16)
        return (ac_vector)(sum->f32 + sum->f32_high);
    return ac_width_of(type) == 1 ? ac_sums_of_bytes(type, sum) : ac_sums_of(type, sum);
}

/* Two neighbouring accumulators as one vector of sums. */
AC_INLINE ac_vector ac_join(ac_type type, const ac_accumulator *sum)
{
    return ac_add_sums(type, ac_row_sums(type, sum), ac_row_sums(type, sum + 1));
}

/* The sum of one output's rows, in the first lane. */
AC_INLINE ac_vector ac_sum_one_output(ac_type type, const uint8_t *src, ptrdiff_t rows,
                                      ptrdiff_t row_stride, ptrdiff_t bytes)
{
    const ptrdiff_t step = ac_long_row_step(type) * ac_width_of(type);
    ac_accumulator sum[9];
    ac_clear(sum, 9);
    do {
        const uint8_t *from = src;
        for (const uint8_t *end = src + (bytes & -step); from != end; from += step)
            ac_accumulate_span(type, sum, from, step);
        if (bytes & (step - 1)) {
            /* Each part of the rest has accumulators of its own. */
            if (bytes & step / 2)
                ac_accumulate_span(type, sum, from, step / 2);
            if (bytes & step / 4)
                ac_accumulate_span(type, sum + 4, src + (bytes & -step / 2), step / 4);
            if (bytes & step / 8)
                ac_accumulate_span(type, sum + 6, src + (bytes & -step / 4), step / 8);
            if (step / 8 > AC_VECTOR_BYTES && (bytes & AC_VECTOR_BYTES))
                ac_accumulate_run(type, sum + 7, src + (bytes & -step / 8), 1);
            if (bytes & 15)
                ac_accumulate(
                    type, sum + 8,
                    vandq_u8(vld1q_u8(src + bytes - AC_VECTOR_BYTES), ac_last_bytes(bytes & 15)));
        }
        src += row_stride;
    } while (--rows != 0);

    const ac_vector front = ac_add_sums(type, ac_join(type, &sum[0]), ac_join(type, &sum[2]));
    const ac_vector back = ac_add_sums(type, ac_join(type, &sum[4]), ac_join(type, &sum[6]));
    ac_vector total = ac_add_sums(type, ac_add_sums(type, front, back), ac_row_sums(type, &sum[8]));
    total = ac_add_pairs(type, total, total);
    return ac_width_of(ac_sum_type(type)) == 4 ? ac_add_pairs(type, total, total) : total;
}

AC_INLINE void ac_sum_long_rows(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                                ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *sums,
                                bool accumulate)
{
    const ptrdiff_t sum_width = ac_width_of(ac_sum_type(type));
    const ptrdiff_t bytes = length * ac_width_of(type);
    const ac_reduce_args stride = *args;
    for (; outputs > 0; outputs--, src += stride.output, sums += sum_width) {
        ac_vector total = ac_sum_one_output(type, src, rows, stride.row, bytes);
        if (accumulate)
            total = ac_add_sums(type, ac_load_part(sums, sum_width), total);
        ac_store_part(sums, total, sum_width, 0);
    }
}

/* How a row is read: `pairs` of vectors, perhaps one more, and a last one that is masked. */
typedef struct ac_row_cut {
    ptrdiff_t pairs_end, last;
    bool odd;
    ac_vector mask;
} ac_row_cut;

/* Sums four outputs at once, which share the additions across lanes: into one vector of sums, or
 * into two if those are 64 bits wide. A row has `vectors`, or if that is 0 as many as `cut` says.
 */
AC_INLINE void ac_sum_four_outputs(ac_type type, ptrdiff_t vectors, const ac_row_cut *cut,
                                   const ac_reduce_args *args, const uint8_t *src, ptrdiff_t rows,
                                   ac_vector *result)
{
    const ptrdiff_t next = args->output;
    const int second = vectors == 0; /* Only a loop along the row needs a second accumulator. */
    ac_accumulator sum[4][2];
    AC_UNROLL
    for (int o = 0; o < 4; o++)
        ac_clear(sum[o], 2);
    do {
        const uint8_t *from = src;
        for (; vectors == 0 && from != src + cut->pairs_end; from += AC_SHORT_ROW_STEP_BYTES) {
            AC_UNROLL
            for (int o = 0; o < 4; o++)
                ac_accumulate_run(type, sum[o], from + o * next, 2);
        }
        if (vectors == 0 ? cut->odd : vectors == 2) {
            AC_UNROLL
            for (int o = 0; o < 4; o++)
                ac_accumulate_run(type, sum[o], from + o * next, 1);
        }
        AC_UNROLL
        for (int o = 0; o < 4; o++)
            ac_accumulate(type, &sum[o][second],
                          vandq_u8(vld1q_u8(src + cut->last + o * next), cut->mask));
        src += args->row;
    } while (--rows != 0);

    ac_vector lanes[4];
    AC_UNROLL
    for (int o = 0; o < 4; o++)
        lanes[o] = second ? ac_join(type, sum[o]) : ac_row_sums(type, sum[o]);
    result[0] = ac_add_pairs(type, lanes[0], lanes[1]);
    result[1] = ac_add_pairs(type, lanes[2], lanes[3]);
    if (ac_width_of(ac_sum_type(type)) == 4)
        result[0] = ac_add_pairs(type, result[0], result[1]);
}

AC_INLINE void ac_sum_in_fours(ac_type type, ptrdiff_t vectors, const ac_row_cut *cut,
                               const ac_reduce_args *args, const uint8_t *src, ptrdiff_t outputs,
                               ptrdiff_t rows, uint8_t *sums, bool accumulate)
{
    const ptrdiff_t sum_width = ac_width_of(ac_sum_type(type));
    const ptrdiff_t parts = 4 * sum_width / AC_VECTOR_BYTES;
    /* The sums to add to. The last four slide back, and must not add to the others again. */
    ac_vector fresh[2] = {vdupq_n_u8(0xff), vdupq_n_u8(0xff)};
    for (ptrdiff_t left = outputs - 4;; left = 0) {
        do {
            ac_vector result[2];
            ac_sum_four_outputs(type, vectors, cut, args, src, rows, result);
            AC_UNROLL
            for (ptrdiff_t i = 0; i < parts; i++, sums += AC_VECTOR_BYTES)
                ac_put_sums(type, sums, accumulate ? vandq_u8(result[i], fresh[i]) : result[i],
                            accumulate);
            src += 4 * args->output;
            left -= 4;
        } while (left >= 0);
        if (left == -4)
            return;
        src += left * args->output;
        sums += left * sum_width;
        const ptrdiff_t new_bytes = (left + 4) * sum_width;
        fresh[0] = ac_last_bytes(ac_max(new_bytes - AC_VECTOR_BYTES, 0));
        fresh[parts - 1] = ac_last_bytes(ac_min(new_bytes, AC_VECTOR_BYTES));
    }
}

AC_INLINE void ac_sum_short_rows(ac_type type, const ac_reduce_args *given, const uint8_t *src,
                                 ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *sums,
                                 bool accumulate)
{
    const ac_reduce_args args = *given; /* Which the stores cannot alias. */
    const ptrdiff_t bytes = length * ac_width_of(type);
    const ptrdiff_t whole = (bytes - 1) & -AC_VECTOR_BYTES;
    const ac_row_cut cut = {whole & -AC_SHORT_ROW_STEP_BYTES, bytes - AC_VECTOR_BYTES,
                            (whole & AC_VECTOR_BYTES) != 0, ac_last_bytes(bytes - whole)};
    if (whole == 0)
        ac_sum_in_fours(type, 1, &cut, &args, src, outputs, rows, sums, accumulate);
    else if (whole == AC_VECTOR_BYTES)
        ac_sum_in_fours(type, 2, &cut, &args, src, outputs, rows, sums, accumulate);
    else
        ac_sum_in_fours(type, 0, &cut, &args, src, outputs, rows, sums, accumulate);
}

/* Defines the two kernels of one type, as `prefix##long_rows_##suffix` and so on. */
#define AC_DEFINE_ROW_KERNELS(linkage, prefix, suffix, type)                                       \
    AC_DEFINE_REDUCE_KERNEL(linkage, prefix##long_rows_##suffix, ac_sum_long_rows, type)           \
    AC_DEFINE_REDUCE_KERNEL(linkage, prefix##short_rows_##suffix, ac_sum_short_rows, type)

#endif
