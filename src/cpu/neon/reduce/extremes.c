/* Min and max. An element may be taken twice, so whatever does not fill a vector slides back. */
#include "cpu/neon/reduce/strips.h"

#if AC_HAVE_NEON

#include "cpu/neon/reduce/keys.h"

/* Only 16-bit floats need more than a flip, as no instruction compares them. */
AC_INLINE ac_key_maker key_maker_of(ac_comparison how, const ac_reduce_args *args)
{
    const ac_key_masks masks = ac_key_masks_of(ac_compared_width(how), args->order);
    return ac_key_maker_of(how, how == AC_KEYS_OF_16, &masks, 0);
}

AC_INLINE ac_vector load_keys(ac_key_maker by, const uint8_t *src)
{
    return ac_to_keys(by, vld1q_u8(src));
}

/* Takes `count` vectors of columns, which lie at `vectors`, or if that is NULL side by side. */
AC_INLINE void take_strip(ac_key_maker by, ptrdiff_t count, const ac_pair *vectors,
                          const ac_reduce_args *args, const uint8_t *src, ptrdiff_t rows,
                          ptrdiff_t length, uint8_t *partials, bool accumulate)
{
#define AT(i, side) (vectors ? vectors[i].side : (i)*AC_VECTOR_BYTES)
    ac_best best[AC_WIDE_STRIP];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        ac_set_best(&best[i], load_keys(by, src + AT(i, src)));
    const uint8_t *from = src + args->element;
    for (ptrdiff_t left = length - 1;; left = length, from = src += args->row) {
        for (; left != 0; left--, from += args->element) {
            AC_OPAQUE(from);
            AC_UNROLL
            for (ptrdiff_t i = 0; i < count; i++)
                ac_improve(by.how, &best[i], load_keys(by, from + AT(i, src)));
        }
        if (--rows == 0)
            break;
    }
    if (accumulate) {
        AC_UNROLL
        for (ptrdiff_t i = 0; i < count; i++)
            ac_improve(by.how, &best[i], load_keys(by, partials + AT(i, dst)));
    }
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        vst1q_u8(partials + AT(i, dst), ac_to_elements(by, ac_keys_in(by.how, &best[i])));
#undef AT
}

AC_INLINE void take_columns(ac_comparison how, const ac_reduce_args *given, const uint8_t *src,
                            ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *partials,
                            bool accumulate)
{
    ac_strips planned;
    ac_plan_strips(given, outputs, ac_compared_width(how), &planned);
    /* Copies, which the stores cannot alias. */
    const ac_strips strips = planned;
    const ac_reduce_args args = *given;
    const ac_key_maker by = key_maker_of(how, &args);
    const ptrdiff_t wide = ac_is_direct(how) ? strips.bytes & -AC_WIDE_STRIP_BYTES : 0;
    for (ptrdiff_t run = 0; wide > 0 && run < strips.runs; run++)
        for (ptrdiff_t at = 0; at < wide; at += AC_WIDE_STRIP_BYTES)
            take_strip(by, AC_WIDE_STRIP, NULL, &args, src + run * strips.run.src + at, rows,
                       length, partials + run * strips.run.dst + at, accumulate);
    AC_FOR_EACH_STRIP (strip, &strips, wide) {
        const ac_pair origin = ac_strip_origin(&strips, strip);
        take_strip(by, AC_STRIP, strips.vectors, &args, src + origin.src, rows, length,
                   partials + origin.dst, accumulate);
    }
}

/* The vector that ends with a row, without the lanes that lie before a row shorter than that. */
AC_INLINE ac_vector load_last(ac_key_maker by, const uint8_t *row, ptrdiff_t bytes,
                              ac_vector in_row)
{
    return vbslq_u8(in_row, load_keys(by, row + bytes - AC_VECTOR_BYTES), ac_worst_keys(by.how));
}

/* Halves the lanes of each output until `outputs` of them have one each, and puts those. */
AC_INLINE void put_best(ac_key_maker by, ac_vector keys, ptrdiff_t outputs, uint8_t *partials,
                        bool accumulate)
{
    const ptrdiff_t bytes = outputs * ac_compared_width(by.how);
    const int rounds = AC_LOG2(AC_VECTOR_BYTES / bytes);
    AC_UNROLL
    for (int round = 0; round < rounds; round++)
        keys = ac_better_of_pairs(by.how, keys, keys);
    if (accumulate)
        keys = ac_better(by.how, keys, ac_to_keys(by, ac_load_part(partials, bytes)));
    ac_store_part(partials, ac_to_elements(by, keys), bytes, 0);
}

AC_INLINE void take_short_rows(ac_comparison how, const ac_reduce_args *given, const uint8_t *src,
                               ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length,
                               uint8_t *partials, bool accumulate)
{
    const ac_reduce_args args = *given; /* Which the stores cannot alias. */
    const ac_key_maker by = key_maker_of(how, &args);
    const ptrdiff_t width = ac_compared_width(how);
    const ptrdiff_t bytes = length * width;
    const ac_vector in_row = ac_last_bytes(ac_min(bytes, AC_VECTOR_BYTES));
    for (ptrdiff_t first = 0; first < outputs; first += 4) {
        first = ac_min(first, outputs - 4);
        ac_best best[4];
        AC_UNROLL
        for (int o = 0; o < 4; o++)
            ac_set_best(&best[o], ac_worst_keys(how));
        const uint8_t *row = src + first * args.output;
        ptrdiff_t left = rows;
        do {
            for (const uint8_t *from = row; from < row + bytes - AC_VECTOR_BYTES;
                 from += AC_VECTOR_BYTES) {
                AC_OPAQUE(from);
                AC_UNROLL
                for (int o = 0; o < 4; o++)
                    ac_improve(how, &best[o], load_keys(by, from + o * args.output));
            }
            AC_UNROLL
            for (int o = 0; o < 4; o++)
                ac_improve(how, &best[o], load_last(by, row + o * args.output, bytes, in_row));
            row += args.row;
        } while (--left != 0);
        const ac_vector front =
            ac_better_of_pairs(how, ac_keys_in(how, &best[0]), ac_keys_in(how, &best[1]));
        const ac_vector back =
            ac_better_of_pairs(how, ac_keys_in(how, &best[2]), ac_keys_in(how, &best[3]));
        if (width == 8) {
            put_best(by, front, 2, partials + first * width, accumulate);
            put_best(by, back, 2, partials + (first + 2) * width, accumulate);
        } else {
            put_best(by, ac_better_of_pairs(how, front, back), 4, partials + first * width,
                     accumulate);
        }
    }
}

AC_INLINE void take_long_rows(ac_comparison how, const ac_reduce_args *given, const uint8_t *src,
                              ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length,
                              uint8_t *partials, bool accumulate)
{
    const ac_reduce_args args = *given; /* Which the stores cannot alias. */
    const ac_key_maker by = key_maker_of(how, &args);
    const ptrdiff_t width = ac_compared_width(how);
    const ptrdiff_t bytes = length * width;
    const ptrdiff_t count = ac_is_direct(how) ? AC_WIDE_STRIP : AC_STRIP;
    const ac_vector in_row = ac_last_bytes(ac_min(bytes, AC_VECTOR_BYTES));
    for (; outputs > 0; outputs--, src += args.output, partials += width) {
        ac_best best[AC_WIDE_STRIP];
        AC_UNROLL
        for (ptrdiff_t i = 0; i < count; i++)
            ac_set_best(&best[i], ac_worst_keys(how));
        const uint8_t *row = src;
        ptrdiff_t left = rows;
        do {
            const uint8_t *from = row;
            for (; from != row + (bytes & -count * AC_VECTOR_BYTES);
                 from += count * AC_VECTOR_BYTES) {
                AC_UNROLL
                for (ptrdiff_t i = 0; i < count; i++)
                    ac_improve(how, &best[i], load_keys(by, from + i * AC_VECTOR_BYTES));
            }
            for (; from < row + bytes - AC_VECTOR_BYTES; from += AC_VECTOR_BYTES)
                ac_improve(how, &best[0], load_keys(by, from));
            ac_improve(how, &best[1], load_last(by, row, bytes, in_row));
            row += args.row;
        } while (--left != 0);
        put_best(by, ac_best_of_all(how, best, count), 1, partials, accumulate);
    }
}

#define DEFINE_KERNELS(name, how)                                                                  \
    AC_DEFINE_REDUCE_KERNEL(static, name##_columns, take_columns, how)                             \
    AC_DEFINE_REDUCE_KERNEL(static, name##_short_rows, take_short_rows, how)                       \
    AC_DEFINE_REDUCE_KERNEL(static, name##_long_rows, take_long_rows, how)

DEFINE_KERNELS(max_u8, AC_MAX_OF_U8)
DEFINE_KERNELS(max_i8, AC_MAX_OF_I8)
DEFINE_KERNELS(max_f32, AC_MAX_OF_F32)
DEFINE_KERNELS(min_f32, AC_MIN_OF_F32)
DEFINE_KERNELS(best_8, AC_KEYS_OF_8)
DEFINE_KERNELS(best_16, AC_KEYS_OF_16)
DEFINE_KERNELS(best_32, AC_KEYS_OF_32)
DEFINE_KERNELS(best_f64, AC_FLIPPED_F64)

#define KERNELS(name)                                                                              \
    {                                                                                              \
        .by = {                                                                                    \
            [AC_BY_COLUMNS] = name##_columns,                                                      \
            [AC_BY_NARROW_COLUMNS] = name##_columns,                                               \
            [AC_BY_SHORT_ROWS] = name##_short_rows,                                                \
            [AC_BY_LONG_ROWS] = name##_long_rows                                                   \
        }                                                                                          \
    }

#define FOR_MIN_AND_MAX                                                                            \
    [AC_TYPE_I16] = KERNELS(best_16), [AC_TYPE_U16] = KERNELS(best_16),                            \
    [AC_TYPE_F16] = KERNELS(best_16), [AC_TYPE_BF16] = KERNELS(best_16),                           \
    [AC_TYPE_I32] = KERNELS(best_32), [AC_TYPE_U32] = KERNELS(best_32),                            \
    [AC_TYPE_F64] = KERNELS(best_f64)

const ac_reduce_kernels ac_neon_min = {AC_COLUMN_DEPTH,
                                       {[AC_TYPE_I8] = KERNELS(best_8),
                                        [AC_TYPE_U8] = KERNELS(best_8),
                                        [AC_TYPE_F32] = KERNELS(min_f32),
                                        FOR_MIN_AND_MAX}};

const ac_reduce_kernels ac_neon_max = {AC_COLUMN_DEPTH,
                                       {[AC_TYPE_I8] = KERNELS(max_i8),
                                        [AC_TYPE_U8] = KERNELS(max_u8),
                                        [AC_TYPE_F32] = KERNELS(max_f32),
                                        FOR_MIN_AND_MAX}};

#endif
