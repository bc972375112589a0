/* The moments of a block, as moments.h describes them. Bytes need no centre, and so only one pass:
 * their sums and squares are exact. Both kinds share their kernels, as AC_TYPE_U8. */
#include "cpu/moments.h"
#include "cpu/neon/reduce/strips.h"

#if AC_HAVE_NEON

#include "cpu/neon/reduce/sums.h"

enum { MOST_LANES = AC_VECTOR_BYTES };

/* What a vector of columns comes to. */
typedef struct float_sums {
    float centres[MOST_LANES / 2], distances[MOST_LANES / 2], squares[MOST_LANES / 2];
} float_sums;

typedef struct byte_sums {
    uint16_t sums[MOST_LANES];
    uint32_t squares[MOST_LANES];
} byte_sums;

/* Puts the lanes from `first` to `end`. */
static AC_NOINLINE void put_floats(const float_sums *of, ptrdiff_t first, ptrdiff_t end,
                                   double count, ac_moments *moments, bool accumulate)
{
    for (ptrdiff_t i = first; i < end; i++)
        ac_put_moments(&moments[i],
                       ac_moments_about(of->centres[i], of->distances[i], of->squares[i], count),
                       accumulate);
}

/* Signed bytes were moved up by 128 to make them unsigned. */
AC_INLINE void put_byte(ac_type type, uint32_t sum, uint32_t squares, double count,
                        ac_moments *moments, bool accumulate)
{
    ac_moments found = ac_moments_about(0, sum, squares, count);
    /* A true division, so that equal bytes have one mean in blocks of any size. */
    found.mean = sum / count - (type == AC_TYPE_I8 ? 128 : 0);
    ac_put_moments(moments, found, accumulate);
}

AC_INLINE ac_vector flip_of(const ac_reduce_args *args)
{
    return vdupq_n_u8(args->order.type == AC_TYPE_I8 ? 0x80 : 0);
}

/* The vectors of f32 in a vector of floats. */
AC_INLINE ptrdiff_t halves(ac_type type)
{
    return type == AC_TYPE_F32 ? 1 : 2;
}

AC_INLINE float32x4_t half_of(ac_type type, ac_vector v, ptrdiff_t half)
{
    return type == AC_TYPE_F32 ? (float32x4_t)v : ac_widen_float(type, v, half);
}

AC_INLINE void sum_float_strip(ac_type type, const ac_pair *vectors, const ac_reduce_args *args,
                               const uint8_t *src, ptrdiff_t rows, ptrdiff_t length,
                               float_sums *sums)
{
    const ptrdiff_t parts = halves(type);
    float32x4_t centre[2 * AC_STRIP];
    float32x4_t distance[2 * AC_STRIP];
    float32x4_t square[2 * AC_STRIP];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < AC_STRIP * parts; i++)
        centre[i] = distance[i] = square[i] = vdupq_n_f32(0);
    AC_FOR_EACH_TERM (from, args, src, rows, length) {
        AC_OPAQUE(from);
        AC_UNROLL
        for (ptrdiff_t i = 0; i < AC_STRIP * parts; i++)
            centre[i] += half_of(type, vld1q_u8(from + vectors[i / parts].src), i % parts);
    }
    AC_UNROLL
    for (ptrdiff_t i = 0; i < AC_STRIP * parts; i++)
        centre[i] *= 1 / (float)(rows * length);
    AC_FOR_EACH_TERM (from, args, src, rows, length) {
        AC_OPAQUE(from);
        AC_UNROLL
        for (ptrdiff_t i = 0; i < AC_STRIP * parts; i++) {
            const float32x4_t d =
                half_of(type, vld1q_u8(from + vectors[i / parts].src), i % parts) - centre[i];
            distance[i] += d;
            square[i] = vfmaq_f32(square[i], d, d);
        }
    }
    AC_UNROLL
    for (ptrdiff_t i = 0; i < AC_STRIP * parts; i++) {
        vst1q_f32(sums[i / parts].centres + i % parts * 4, centre[i]);
        vst1q_f32(sums[i / parts].distances + i % parts * 4, distance[i]);
        vst1q_f32(sums[i / parts].squares + i % parts * 4, square[i]);
    }
}

/* One vector has accumulators enough to keep the core busy. */
AC_INLINE void sum_byte_vector(const ac_reduce_args *args, const uint8_t *src, ptrdiff_t rows,
                               ptrdiff_t length, byte_sums *sums)
{
    const ac_vector flip = flip_of(args);
    ac_accumulator sum[4];
    ac_clear(sum, 4);
    AC_FOR_EACH_TERM (from, args, src, rows, length) {
        const ac_vector v = vld1q_u8(from) ^ flip;
        sum[0].u16 = vaddw_u8(sum[0].u16, vget_low_u8(v));
        sum[1].u16 = vaddw_high_u8(sum[1].u16, v);
        ac_add_byte_squares(sum, v, 0, false);
        ac_add_byte_squares(sum, v, 1, false);
    }
    vst1q_u16(sums->sums, sum[0].u16);
    vst1q_u16(sums->sums + 8, sum[1].u16);
    AC_UNROLL
    for (ptrdiff_t i = 0; i < 4; i++)
        vst1q_u32(sums->squares + 4 * i, sum[i].u32);
}

AC_INLINE void take_columns(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                            ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length,
                            ac_moments *moments, bool accumulate)
{
    const ptrdiff_t width = ac_width_of(type);
    const ptrdiff_t lanes = AC_VECTOR_BYTES / width;
    const double count = (double)(rows * length);
    ac_strips strips;
    ac_plan_strips(args, outputs, width, &strips);
    AC_FOR_EACH_STRIP (strip, &strips, 0) {
        const ac_pair origin = ac_strip_origin(&strips, strip);
        ptrdiff_t fresh[AC_STRIP];
        ac_fresh_bytes(&strips, strip, fresh);
        float_sums floats[AC_STRIP];
        if (type != AC_TYPE_U8)
            sum_float_strip(type, strips.vectors, args, src + origin.src, rows, length, floats);
        for (ptrdiff_t i = 0; i < AC_STRIP; i++) {
            ac_moments *const to = moments + (origin.dst + strips.vectors[i].dst) / width;
            const ptrdiff_t first = lanes - fresh[i] / width;
            if (type != AC_TYPE_U8) {
                put_floats(&floats[i], first, lanes, count, to, accumulate);
            } else if (first < lanes) {
                byte_sums bytes;
                sum_byte_vector(args, src + origin.src + strips.vectors[i].src, rows, length,
                                &bytes);
                for (ptrdiff_t lane = first; lane < lanes; lane++)
                    put_byte(args->order.type, bytes.sums[lane], bytes.squares[lane], count,
                             &to[lane], accumulate);
            }
        }
    }
}

/* The sums along one output's rows. */
typedef struct row_sums {
    float32x4_t distance[AC_WIDE_STRIP], square[AC_WIDE_STRIP];
} row_sums;

/* Adds a vector to the accumulators from `first` on: as it is, or if there is a `centre`, as
 * distances from that. Only its lanes in `mask`, if any, count. */
AC_INLINE void add_floats(ac_type type, row_sums *sums, ptrdiff_t first, const uint8_t *src,
                          const float32x4_t *centre, const ac_vector *mask)
{
    const ac_vector v = vld1q_u8(src);
    AC_UNROLL
    for (ptrdiff_t half = 0; half < halves(type); half++) {
        float32x4_t d = half_of(type, v, half);
        if (centre)
            d -= *centre;
        if (mask)
            d = (float32x4_t)((ac_vector)d & (type == AC_TYPE_F32 ? *mask
                                              : half              ? ac_zip_high(2, *mask, *mask)
                                                                  : ac_zip_low(2, *mask, *mask)));
        sums->distance[first + half] += d;
        if (centre)
            sums->square[first + half] = vfmaq_f32(sums->square[first + half], d, d);
    }
}

AC_INLINE float sum_of_lanes(const float32x4_t *v)
{
    return vaddvq_f32(((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7])));
}

/* What is left of a row after its steps makes one accumulator up to eight times as deep as the
 * others, which is still well within the error bound of a variance. */
AC_INLINE void sum_float_rows(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                              ptrdiff_t rows, ptrdiff_t bytes, const float32x4_t *centre,
                              row_sums *sums)
{
    const ptrdiff_t step = AC_SQUARES_STEP * ac_width_of(type);
    const ac_vector rest = ac_last_bytes(bytes & 15);
    AC_UNROLL
    for (ptrdiff_t i = 0; i < AC_WIDE_STRIP; i++)
        sums->distance[i] = sums->square[i] = vdupq_n_f32(0);
    do {
        const uint8_t *from = src;
        for (; from != src + (bytes & -step); from += step) {
            AC_UNROLL
            for (ptrdiff_t i = 0; i < step / AC_VECTOR_BYTES; i++)
                add_floats(type, sums, i * halves(type), from + i * AC_VECTOR_BYTES, centre, NULL);
        }
        for (; from != src + (bytes & -AC_VECTOR_BYTES); from += AC_VECTOR_BYTES)
            add_floats(type, sums, 0, from, centre, NULL);
        if (bytes & 15)
            add_floats(type, sums, 2, src + bytes - AC_VECTOR_BYTES, centre, &rest);
        src += args->row;
    } while (--rows != 0);
}

AC_INLINE void take_float_rows(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                               ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length,
                               ac_moments *moments, bool accumulate)
{
    const ptrdiff_t bytes = length * ac_width_of(type);
    const double count = (double)(rows * length);
    const float reciprocal = 1 / (float)count;
    for (; outputs > 0; outputs--, src += args->output, moments++) {
        row_sums sums;
        sum_float_rows(type, args, src, rows, bytes, NULL, &sums);
        const float32x4_t centre = vdupq_n_f32(sum_of_lanes(sums.distance) * reciprocal);
        sum_float_rows(type, args, src, rows, bytes, &centre, &sums);
        ac_put_moments(moments,
                       ac_moments_about(centre[0], sum_of_lanes(sums.distance),
                                        sum_of_lanes(sums.square), count),
                       accumulate);
    }
}

AC_INLINE void add_bytes(ac_accumulator *sum, ac_vector v)
{
    sum[2].u32 = vpadalq_u16(sum[2].u32, vpaddlq_u8(v));
    ac_add_byte_squares(sum, v, 0, true);
    ac_add_byte_squares(sum, v, 1, true);
}

static void rows_bytes(const ac_reduce_args *args, const uint8_t *src, ptrdiff_t outputs,
                       ptrdiff_t rows, ptrdiff_t length, void *partials, ptrdiff_t held)
{
    const ac_vector flip = flip_of(args);
    const ac_vector rest = ac_last_bytes(length & 15);
    const double count = (double)(rows * length);
    for (ac_moments *moments = partials; outputs > 0; outputs--, src += args->output, moments++) {
        ac_accumulator sum[3];
        ac_clear(sum, 3);
        for (ptrdiff_t r = 0; r < rows; r++) {
            const uint8_t *const row = src + r * args->row;
            for (const uint8_t *from = row; from != row + (length & -AC_VECTOR_BYTES);
                 from += AC_VECTOR_BYTES)
                add_bytes(sum, vld1q_u8(from) ^ flip);
            add_bytes(sum, (vld1q_u8(row + length - AC_VECTOR_BYTES) ^ flip) & rest);
        }
        put_byte(args->order.type, vaddvq_u32(sum[2].u32), vaddvq_u32(sum[0].u32 + sum[1].u32),
                 count, moments, held > 0);
    }
}

#define DEFINE_KERNELS(suffix, type)                                                               \
    AC_DEFINE_REDUCE_KERNEL(static, columns_##suffix, take_columns, type)                          \
    AC_DEFINE_REDUCE_KERNEL(static, rows_##suffix, take_float_rows, type)

AC_DEFINE_REDUCE_KERNEL(static, columns_bytes, take_columns, AC_TYPE_U8)
DEFINE_KERNELS(f16, AC_TYPE_F16)
DEFINE_KERNELS(bf16, AC_TYPE_BF16)
DEFINE_KERNELS(f32, AC_TYPE_F32)

#define KERNELS(suffix)                                                                            \
    {                                                                                              \
        .by = {                                                                                    \
            [AC_BY_COLUMNS] = columns_##suffix,                                                    \
            [AC_BY_NARROW_COLUMNS] = columns_##suffix,                                             \
            [AC_BY_LONG_ROWS] = rows_##suffix                                                      \
        }                                                                                          \
    }

const ac_reduce_kernels ac_neon_moments = {AC_COLUMN_DEPTH,
                                           {[AC_TYPE_I8] = KERNELS(bytes),
                                            [AC_TYPE_U8] = KERNELS(bytes),
                                            [AC_TYPE_F16] = KERNELS(f16),
                                            [AC_TYPE_BF16] = KERNELS(bf16),
                                            [AC_TYPE_F32] = KERNELS(f32)}};

#endif
