/* The portable sum and finish kernels. They keep their accumulators side by side in small arrays,
 * which a compiler may turn into vectors without reordering any addition.
 *
 * Beside NEON they serve only a few elements at a time, or as the reference that the tests and
 * AC_CPU_PORTABLE ask for. The kernel for any strides does that one output at a time, and the
 * others are left out. */
#include "core/arithmetic.h"
#include "core/compiler.h"
#include "cpu/portable/reduce/scalar.h"

enum { STRIP = 32 }; /* Outputs that are summed side by side. */

typedef union accumulators {
    int32_t i32[AC_LONG_ROW_STEP_BYTES / 2];
    int64_t i64[AC_LONG_ROW_STEP_BYTES / 4];
    float f32[AC_LONG_ROW_STEP_BYTES / 2];
    double f64[AC_LONG_ROW_STEP_BYTES / 4];
} accumulators;

AC_INLINE void clear(ac_type type, void *sums, ptrdiff_t count)
{
    memset(sums, 0, (size_t)(count * ac_width_of(ac_sum_type(type))));
}

/* Adds a constant number of elements to as many accumulators. Unrolled, these can be registers. */
AC_INLINE void add_elements(ac_type type, accumulators *sums, const uint8_t *src, ptrdiff_t count,
                            ptrdiff_t spacing)
{
    enum { GROUP = 8 }; /* What is left rolled up, for the vectoriser. */
    const ptrdiff_t size = count < GROUP ? count : GROUP;
    AC_UNROLL
    for (ptrdiff_t first = 0; first < count; first += size)
        for (ptrdiff_t i = 0; i < size; i++)
            ac_add_element(type, sums, first + i, src + (first + i) * spacing);
}

/* Adds a block to `count` sums from `sums[first]` on, whose elements lie `spacing` bytes apart. */
AC_INLINE void sum_strip(ac_type type, ptrdiff_t count, ptrdiff_t spacing,
                         const ac_reduce_args *args, const uint8_t *src, ptrdiff_t rows,
                         ptrdiff_t length, void *sums, ptrdiff_t first)
{
    accumulators strip;
    clear(type, &strip, count);
    for (ptrdiff_t r = 0; r < rows; r++) {
        const uint8_t *from = src + first * spacing + r * args->row;
        for (ptrdiff_t e = 0; e < length; e++, from += args->element)
            add_elements(type, &strip, from, count, spacing);
    }
    for (ptrdiff_t i = 0; i < count; i++)
        ac_add_sum(type, sums, first + i, &strip, i);
}

AC_INLINE void sum_elements(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                            ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, void *sums,
                            bool accumulate)
{
    if (!accumulate)
        clear(type, sums, outputs);
    ptrdiff_t first = 0;
    for (; !AC_HAVE_NEON && outputs - first >= 4; first += 4)
        sum_strip(type, 4, args->output, args, src, rows, length, sums, first);
    for (; first < outputs; first++)
        sum_strip(type, 1, args->output, args, src, rows, length, sums, first);
}

#if !AC_HAVE_NEON

AC_INLINE void sum_columns(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                           ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, void *sums,
                           bool accumulate)
{
    const ptrdiff_t width = ac_width_of(type);
    if (!accumulate)
        clear(type, sums, outputs);
    ptrdiff_t first = 0;
    for (; outputs - first >= STRIP; first += STRIP)
        sum_strip(type, STRIP, width, args, src, rows, length, sums, first);
    if (first < outputs)
        ac_portable_sums.types[type].by[AC_BY_ELEMENTS](
            args, src + first * width, outputs - first, rows, length,
            (uint8_t *)sums + first * ac_width_of(ac_sum_type(type)), true);
}

/* Adds the second half of `count` accumulators to the first, again and again, until one is left. */
AC_INLINE void add_halves(ac_type type, accumulators *sums, ptrdiff_t count)
{
    AC_UNROLL
    for (int round = 1; round <= AC_LOG2(count); round++)
        for (ptrdiff_t i = 0; i < count >> round; i++)
            ac_add_sum(type, sums, i, sums, (count >> round) + i);
}

/* Sums each output in as many accumulators as a step has elements. */
AC_INLINE void sum_rows(ac_type type, ptrdiff_t step, const ac_reduce_args *args,
                        const uint8_t *src, ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length,
                        void *sums, bool accumulate)
{
    const ptrdiff_t width = ac_width_of(type);

    if (!accumulate)
        clear(type, sums, outputs);
    for (ptrdiff_t o = 0; o < outputs; o++) {
        accumulators lanes;
        clear(type, &lanes, step);
        for (ptrdiff_t r = 0; r < rows; r++) {
            const uint8_t *from = src + o * args->output + r * args->row;
            ptrdiff_t left = length;
            for (; left >= step; left -= step, from += step * width)
                for (ptrdiff_t i = 0; i < step; i++)
                    ac_add_element(type, &lanes, i, from + i * width);
            for (ptrdiff_t i = 0; i < left; i++)
                ac_add_element(type, &lanes, i, from + i * width);
        }
        add_halves(type, &lanes, step);
        ac_add_sum(type, sums, o, &lanes, 0);
    }
}

AC_INLINE void sum_short_rows(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                              ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, void *sums,
                              bool accumulate)
{
    if (length * ac_width_of(type) < AC_SHORT_ROW_STEP_BYTES && rows * length <= AC_ROW_DEPTH)
        ac_portable_sums.types[type].by[AC_BY_ELEMENTS](args, src, outputs, rows, length, sums,
                                                        accumulate);
    else
        sum_rows(type, AC_SHORT_ROW_STEP_BYTES / ac_width_of(type), args, src, outputs, rows,
                 length, sums, accumulate);
}

AC_INLINE void sum_long_rows(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                             ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, void *sums,
                             bool accumulate)
{
    sum_rows(type, ac_long_row_step(type), args, src, outputs, rows, length, sums, accumulate);
}

#define DEFINE_FASTER_KERNELS(suffix, type)                                                        \
    AC_DEFINE_REDUCE_KERNEL(static, columns_##suffix, sum_columns, type)                           \
    AC_DEFINE_REDUCE_KERNEL(static, short_rows_##suffix, sum_short_rows, type)                     \
    AC_DEFINE_REDUCE_KERNEL(static, long_rows_##suffix, sum_long_rows, type)

AC_FOR_EACH_MEAN_TYPE(DEFINE_FASTER_KERNELS)

#define FASTER_KERNELS(suffix)                                                                     \
    [AC_BY_COLUMNS] = columns_##suffix, [AC_BY_CHANNELS] = elements_##suffix,                      \
    [AC_BY_SHORT_ROWS] = short_rows_##suffix, [AC_BY_LONG_ROWS] = long_rows_##suffix

#else
#define FASTER_KERNELS(suffix)
#endif

AC_INLINE void finish(ac_type type, const ac_finish_args *args, const void *sums, ptrdiff_t count,
                      uint8_t *dst)
{
    const ac_sum_finish local = args->sum; /* Which the stores cannot alias. */
    for (ptrdiff_t i = 0; i < count; i++, dst += ac_width_of(type)) {
        if (ac_is_float(type))
            ac_store_float_mean(type, &local, ac_float_sum(type, sums, i), dst);
        else
            ac_store_integer_mean(type, &local, ac_integer_sum(type, sums, i), dst);
    }
}

#define DEFINE_KERNELS(suffix, type)                                                               \
    AC_DEFINE_REDUCE_KERNEL(static, elements_##suffix, sum_elements, type)                         \
    AC_DEFINE_FINISH_KERNEL(static, finish_##suffix, finish, type)

#define TABLE_ROW(suffix, type)                                                                    \
    [type] = {{[AC_BY_ELEMENTS] = elements_##suffix, FASTER_KERNELS(suffix)},                      \
              .finish = finish_##suffix},

AC_FOR_EACH_MEAN_TYPE(DEFINE_KERNELS)

const ac_reduce_kernels ac_portable_sums = {16, {AC_FOR_EACH_MEAN_TYPE(TABLE_ROW)}};
