/* The bodies of the sums along contiguous rows, in which all lanes of a vector belong to one
 * output.
 *
 * They are compiled twice: for plain NEON, and with AC_ROWS_BY_DOT_PRODUCT for the 8-bit types. A
 * row ends with a vector that slides back to its last element and is masked where it overlaps. */
#ifndef AC_CPU_NEON_SUM_ROWS_H
#define AC_CPU_NEON_SUM_ROWS_H

#include "core/arithmetic.h"
#include "cpu/neon/sums.h"

#ifdef AC_ROWS_BY_DOT_PRODUCT

AC_INLINE ac_vector ac_add_bytes(ac_type type, ac_vector sum, ac_vector v)
{
    if (type == AC_TYPE_I8)
        return (ac_vector)vdotq_s32((int32x4_t)sum, (int8x16_t)v, vdupq_n_s8(1));
    return (ac_vector)vdotq_u32((uint32x4_t)sum, v, vdupq_n_u8(1));
}

AC_INLINE ac_vector ac_accumulated(ac_type type, ac_vector sum)
{
    (void)type;
    return sum;
}

#else

/* In 16-bit lanes, which AC_ROW_DEPTH additions of two bytes cannot overflow. */
AC_INLINE ac_vector ac_add_bytes(ac_type type, ac_vector sum, ac_vector v)
{
    if (type == AC_TYPE_I8)
        return (ac_vector)vpadalq_s8((int16x8_t)sum, (int8x16_t)v);
    return (ac_vector)vpadalq_u8((uint16x8_t)sum, v);
}

/* An accumulator as a vector of sums. */
AC_INLINE ac_vector ac_accumulated(ac_type type, ac_vector sum)
{
    if (type == AC_TYPE_I8)
        return (ac_vector)vpaddlq_s16((int16x8_t)sum);
    return type == AC_TYPE_U8 ? (ac_vector)vpaddlq_u16((uint16x8_t)sum) : sum;
}

#endif

/* Adds a vector of elements to an accumulator. */
AC_INLINE ac_vector ac_accumulate(ac_type type, ac_vector sum, ac_vector v)
{
    switch (type) {
    case AC_TYPE_I8:
    case AC_TYPE_U8: return ac_add_bytes(type, sum, v);
    case AC_TYPE_I16: return (ac_vector)vpadalq_s16((int32x4_t)sum, (int16x8_t)v);
    case AC_TYPE_I32: return (ac_vector)vpadalq_s32((int64x2_t)sum, (int32x4_t)v);
    case AC_TYPE_F16:
    case AC_TYPE_BF16:
        return ac_add_sums(
            type, sum,
            ac_add_sums(type, ac_widen_float(type, v, false), ac_widen_float(type, v, true)));
    default: return ac_add_sums(type, sum, v);
    }
}

/* Adds `count` neighbouring vectors to as many accumulators. */
AC_INLINE void ac_accumulate_run(ac_type type, ac_vector *sum, const uint8_t *src, ptrdiff_t count)
{
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        sum[i] = ac_accumulate(type, sum[i], vld1q_u8(src + i * AC_VECTOR_BYTES));
}

AC_INLINE ac_vector ac_join_accumulators(ac_type type, ac_vector a, ac_vector b)
{
    return ac_add_sums(type, ac_accumulated(type, a), ac_accumulated(type, b));
}

/* The sum of one output's rows of at least a vector, in the first lane. */
AC_INLINE ac_vector ac_sum_one_output(ac_type type, const uint8_t *src, ptrdiff_t rows,
                                      ptrdiff_t row_stride, ptrdiff_t bytes)
{
    enum { VECTORS = AC_LONG_ROW_STEP_BYTES / AC_VECTOR_BYTES };
    ac_vector sum[VECTORS];
    AC_UNROLL
    for (int i = 0; i < VECTORS; i++)
        sum[i] = ac_zeros();
    do {
        const uint8_t *from = src;
        for (const uint8_t *end = src + (bytes & -AC_LONG_ROW_STEP_BYTES); from != end;
             from += AC_LONG_ROW_STEP_BYTES)
            ac_accumulate_run(type, sum, from, VECTORS);
        if (bytes & (AC_LONG_ROW_STEP_BYTES - 1)) {
            if (bytes & 64)
                ac_accumulate_run(type, sum, from, 4);
            if (bytes & 32)
                ac_accumulate_run(type, sum + 4, from + (bytes & 64), 2);
            if (bytes & 16)
                ac_accumulate_run(type, sum + 6, from + (bytes & 96), 1);
            if (bytes & 15)
                sum[7] = ac_accumulate(
                    type, sum[7],
                    vandq_u8(vld1q_u8(src + bytes - AC_VECTOR_BYTES), ac_last_bytes(bytes & 15)));
        }
        src += row_stride;
    } while (--rows > 0);

    ac_vector total = ac_add_sums(type,
                                  ac_add_sums(type, ac_join_accumulators(type, sum[0], sum[1]),
                                              ac_join_accumulators(type, sum[2], sum[3])),
                                  ac_add_sums(type, ac_join_accumulators(type, sum[4], sum[5]),
                                              ac_join_accumulators(type, sum[6], sum[7])));
    total = ac_add_pairs(type, total, total);
    return ac_width_of(ac_sum_type(type)) == 4 ? ac_add_pairs(type, total, total) : total;
}

AC_INLINE void ac_sum_long_rows(ac_type type, const ac_sum_strides *strides, const uint8_t *src,
                                ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *sums,
                                bool accumulate)
{
    const ptrdiff_t sum_width = ac_width_of(ac_sum_type(type));
    const ptrdiff_t bytes = length * ac_width_of(type);
    if (bytes < AC_VECTOR_BYTES) {
        ac_reduce_portable.types[type].sum[AC_SUM_SHORT_ROWS](strides, src, outputs, rows, length,
                                                              sums, accumulate);
        return;
    }
    const ac_sum_strides stride = *strides;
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

/* Sums four outputs at once, which share the additions across lanes. */
AC_INLINE void ac_sum_four_outputs(ac_type type, const ac_row_cut *cut,
                                   const ac_sum_strides *strides, const uint8_t *src,
                                   ptrdiff_t rows, uint8_t *sums, bool accumulate)
{
    const ptrdiff_t next = strides->output;
    ac_vector sum[4][2];
    AC_UNROLL
    for (int o = 0; o < 4; o++)
        sum[o][0] = sum[o][1] = ac_zeros();
    do {
        const uint8_t *from = src;
        for (; from != src + cut->pairs_end; from += AC_SHORT_ROW_STEP_BYTES) {
            AC_UNROLL
            for (int o = 0; o < 4; o++)
                ac_accumulate_run(type, sum[o], from + o * next, 2);
        }
        if (cut->odd) {
            AC_UNROLL
            for (int o = 0; o < 4; o++)
                ac_accumulate_run(type, sum[o], from + o * next, 1);
        }
        AC_UNROLL
        for (int o = 0; o < 4; o++)
            sum[o][1] = ac_accumulate(type, sum[o][1],
                                      vandq_u8(vld1q_u8(src + cut->last + o * next), cut->mask));
        src += strides->row;
    } while (--rows > 0);

    const ac_vector first = ac_add_pairs(type, ac_join_accumulators(type, sum[0][0], sum[0][1]),
                                         ac_join_accumulators(type, sum[1][0], sum[1][1]));
    const ac_vector second = ac_add_pairs(type, ac_join_accumulators(type, sum[2][0], sum[2][1]),
                                          ac_join_accumulators(type, sum[3][0], sum[3][1]));
    if (ac_width_of(ac_sum_type(type)) == 4) {
        ac_put_sums(type, sums, ac_add_pairs(type, first, second), accumulate);
    } else {
        ac_put_sums(type, sums, first, accumulate);
        ac_put_sums(type, sums + AC_VECTOR_BYTES, second, accumulate);
    }
}

/* `long_rows` takes the outputs that are left over. */
AC_INLINE void ac_sum_short_rows(ac_type type, ac_sum_kernel *long_rows,
                                 const ac_sum_strides *strides, const uint8_t *src,
                                 ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *sums,
                                 bool accumulate)
{
    const ac_sum_strides stride = *strides;
    const ptrdiff_t bytes = length * ac_width_of(type);
    const ptrdiff_t whole = (bytes - 1) & -AC_VECTOR_BYTES;
    ac_row_cut cut = {whole & -AC_SHORT_ROW_STEP_BYTES, bytes - AC_VECTOR_BYTES,
                      (whole & AC_VECTOR_BYTES) != 0, ac_last_bytes(bytes - whole)};
    ptrdiff_t spared = 0;
    if (bytes < AC_VECTOR_BYTES) {
        /* The one vector runs on into the next outputs, so the last few must do without. */
        cut.last = 0;
        cut.mask = ac_first_bytes(bytes);
        spared = stride.output > 0 ? ac_divide_up(AC_VECTOR_BYTES - bytes, stride.output) : outputs;
    }
    for (; outputs - spared >= 4; outputs -= 4) {
        ac_sum_four_outputs(type, &cut, &stride, src, rows, sums, accumulate);
        src += 4 * stride.output;
        sums += 4 * ac_width_of(ac_sum_type(type));
    }
    if (outputs > 0)
        long_rows(strides, src, outputs, rows, length, sums, accumulate);
}

/* Defines the two kernels of one type, as `prefix##long_rows_##suffix` and so on. */
#define AC_DEFINE_ROW_KERNELS(linkage, prefix, suffix, type)                                       \
    AC_DEFINE_SUM_KERNEL(linkage AC_NOINLINE, prefix##long_rows_##suffix, ac_sum_long_rows, type)  \
    AC_DEFINE_SUM_KERNEL(linkage, prefix##short_rows_##suffix, ac_sum_short_rows, type,            \
                         prefix##long_rows_##suffix)

#endif
