/* The moments of a block, as moments.h describes them.
 *
 * Floats are read twice, while the cache holds them: first for their mean, which is the centre, and
 * then for their distances from it. Bytes are read once, as their sums and squares about 0 are
 * exact. Those of i8 and u8 share their kernels, as AC_TYPE_U8. */
#include "cpu/moments.h"
#include "cpu/neon/reduce/strips.h"

#if AC_HAVE_NEON

#include "cpu/neon/reduce/sums.h"

/* Four columns of a block: the sums of their distances from a centre, and of the squares. */
typedef struct quad {
    float32x4_t centre, distances, squares;
} quad;

/* ac_merge_moments(), on ac_narrow_moments whose members each have a vector. */
AC_INLINE float32x4x4_t merged(float32x4x4_t old, float32x4x4_t more)
{
    enum { COUNT, CENTRE, OFFSET, SQUARES };
    const float32x4_t count = old.val[COUNT] + more.val[COUNT];
    const float32x4_t centre =
        vbslq_f32(vceqzq_f32(old.val[COUNT]), more.val[CENTRE], old.val[CENTRE]);
    const float32x4_t gap = (more.val[CENTRE] - centre) + (more.val[OFFSET] - old.val[OFFSET]);
    const float32x4_t shift = gap * (more.val[COUNT] / count);
    return (float32x4x4_t){
        {count, centre, old.val[OFFSET] + shift,
         old.val[SQUARES] + vfmaq_f32(more.val[SQUARES], old.val[COUNT] * shift, gap)}};
}

/* Puts the moments of a strip, whose vectors have `parts` quads each. Where vectors overlap, a lane
 * may be stored twice, but must be merged only once. So merging takes the `fresh` bytes of
 * ac_fresh_bytes(), and storing takes NULL. */
static AC_NOINLINE void put_strip(const ac_pair *vectors, const quad *from, ptrdiff_t parts,
                                  ptrdiff_t terms, uint8_t *partials, const ptrdiff_t *fresh)
{
    const float32x4_t count = vdupq_n_f32((float)terms);
    const float32x4_t reciprocal = vdupq_n_f32(1 / (float)terms);
    for (ptrdiff_t i = 0; i < AC_STRIP; i++) {
        float *to = (float *)(void *)(partials + vectors[i].dst * 4 * parts);
        for (ptrdiff_t later = parts - 1; later >= 0; later--, from++, to += 16) {
            /* A step of Newton's makes the quotient exact for equal terms, whose variance is 0. */
            float32x4_t offset = from->distances * reciprocal;
            offset = vfmaq_f32(offset, vfmsq_f32(from->distances, offset, count), reciprocal);
            const float32x4_t squares = vfmsq_f32(from->squares, from->distances, offset);
            const float32x4x4_t found = {
                {count, from->centre, offset, vmaxq_f32(squares, vdupq_n_f32(0))}};
            if (!fresh) {
                vst4q_f32(to, found);
                continue;
            }
            const ptrdiff_t bytes = fresh[i] * parts - later * AC_VECTOR_BYTES;
            const uint32x4_t is_fresh =
                (uint32x4_t)ac_last_bytes(ac_min(ac_max(bytes, 0), AC_VECTOR_BYTES));
            float32x4x4_t moments = vld4q_f32(to);
            const float32x4x4_t both = merged(moments, found);
            AC_UNROLL
            for (int member = 0; member < 4; member++)
                moments.val[member] = vbslq_f32(is_fresh, both.val[member], moments.val[member]);
            vst4q_f32(to, moments);
        }
    }
}

static AC_NOINLINE void put_row(void *partials, ptrdiff_t i, double centre, double distances,
                                double squares, ptrdiff_t terms, bool accumulate)
{
    ac_put_moments(AC_TYPE_F32, partials, i,
                   ac_moments_about(centre, distances, squares, (double)terms), accumulate);
}

AC_INLINE float32x4_t half_of(ac_type type, ac_vector v, ptrdiff_t half)
{
    return type == AC_TYPE_F32 ? (float32x4_t)v : ac_widen_float(type, v, half);
}

AC_INLINE void sum_float_strip(ac_type type, const ac_pair *vectors, const ac_reduce_args *args,
                               const uint8_t *src, ptrdiff_t rows, ptrdiff_t length, quad *sums)
{
    const ptrdiff_t parts = ac_halves(type);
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
    for (ptrdiff_t i = 0; i < AC_STRIP * parts; i++)
        sums[i] = (quad){centre[i], distance[i], square[i]};
}

/* From sums about 0 to those about a whole number c near the mean, by
 *
 *     sum((x - c)^2) = sum(x^2) - c x (sum(x) + sum(x - c))
 *
 * A block has at most 128 bytes for each column, so all are below 2^24, and exact in f32. */
AC_INLINE quad centred(uint32x4_t sums, uint32x4_t squares, float terms, float moved_up)
{
    const float32x4_t sum = vcvtq_f32_u32(sums);
    const float32x4_t centre = vrndnq_f32(sum * (1 / terms));
    const float32x4_t distances = vfmsq_f32(sum, centre, vdupq_n_f32(terms));
    return (quad){centre - moved_up, distances,
                  vfmsq_f32(vcvtq_f32_u32(squares), centre, sum + distances)};
}

/* Sixteen columns of bytes, into four quads. The sums go in the `u16` members and the squares in
 * the `u32` members, which are accumulators enough to keep the core busy. */
AC_INLINE void sum_byte_vector(const ac_reduce_args *args, const uint8_t *src, ptrdiff_t rows,
                               ptrdiff_t length, quad *sums)
{
    const ac_vector flip = ac_unsigned_flip(args->order.type);
    ac_accumulator sum[4];
    ac_clear(sum, 4);
    AC_FOR_EACH_TERM (from, args, src, rows, length) {
        const ac_vector v = vld1q_u8(from) ^ flip;
        sum[0].u16 = vaddw_u8(sum[0].u16, vget_low_u8(v));
        sum[1].u16 = vaddw_high_u8(sum[1].u16, v);
        ac_add_byte_squares(sum, v, 0, false);
        ac_add_byte_squares(sum, v, 1, false);
    }
    const float terms = (float)(rows * length);
    AC_UNROLL
    for (ptrdiff_t i = 0; i < 4; i++) {
        const uint16x8_t half = sum[i / 2].u16;
        sums[i] = centred(i % 2 ? vmovl_high_u16(half) : vmovl_u16(vget_low_u16(half)), sum[i].u32,
                          terms, flip[0]);
    }
}

AC_INLINE void take_columns(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                            ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, void *partials,
                            bool accumulate)
{
    const ptrdiff_t parts = ac_growth(type);
    ac_strips strips;
    ac_plan_strips(args, outputs, ac_width_of(type), &strips);
    AC_FOR_EACH_STRIP (strip, &strips, 0) {
        const ac_pair origin = ac_strip_origin(&strips, strip);
        const uint8_t *const from = src + origin.src;
        quad sums[4 * AC_STRIP];
        if (type != AC_TYPE_U8)
            sum_float_strip(type, strips.vectors, args, from, rows, length, sums);
        for (ptrdiff_t i = 0; type == AC_TYPE_U8 && i < AC_STRIP; i++)
            sum_byte_vector(args, from + strips.vectors[i].src, rows, length, &sums[4 * i]);
        ptrdiff_t fresh[AC_STRIP];
        if (accumulate)
            ac_fresh_bytes(&strips, strip, fresh);
        put_strip(strips.vectors, sums, parts, rows * length,
                  (uint8_t *)partials + origin.dst * 4 * parts, accumulate ? fresh : NULL);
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
    for (ptrdiff_t half = 0; half < ac_halves(type); half++) {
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

/* One pass over an output's rows. After its last whole step a row may have seven more vectors,
 * which all go to one accumulator. That makes it deeper than the others, which the error bound of a
 * variance can afford. */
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
                add_floats(type, sums, i * ac_halves(type), from + i * AC_VECTOR_BYTES, centre,
                           NULL);
        }
        for (; from != src + (bytes & -AC_VECTOR_BYTES); from += AC_VECTOR_BYTES)
            add_floats(type, sums, 0, from, centre, NULL);
        if (bytes & 15)
            add_floats(type, sums, 2, src + bytes - AC_VECTOR_BYTES, centre, &rest);
        src += args->row;
    } while (--rows != 0);
}

AC_INLINE void take_float_rows(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                               ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, void *partials,
                               bool accumulate)
{
    const ptrdiff_t bytes = length * ac_width_of(type);
    const float reciprocal = 1 / (float)(rows * length);
    for (ptrdiff_t o = 0; o < outputs; o++, src += args->output) {
        row_sums sums;
        sum_float_rows(type, args, src, rows, bytes, NULL, &sums);
        const float32x4_t centre = vdupq_n_f32(sum_of_lanes(sums.distance) * reciprocal);
        sum_float_rows(type, args, src, rows, bytes, &centre, &sums);
        put_row(partials, o, centre[0], sum_of_lanes(sums.distance), sum_of_lanes(sums.square),
                rows * length, accumulate);
    }
}

/* The squares go to the first two accumulators, and the bytes themselves to the third. */
AC_INLINE void add_bytes(ac_accumulator *sum, ac_vector v)
{
    sum[2].u32 = vpadalq_u16(sum[2].u32, vpaddlq_u8(v));
    ac_add_byte_squares(sum, v, 0, true);
    ac_add_byte_squares(sum, v, 1, true);
}

static void rows_bytes(const ac_reduce_args *args, const uint8_t *src, ptrdiff_t outputs,
                       ptrdiff_t rows, ptrdiff_t length, void *partials, ptrdiff_t held)
{
    const ac_vector flip = ac_unsigned_flip(args->order.type);
    const ac_vector rest = ac_last_bytes(length & 15);
    for (ptrdiff_t o = 0; o < outputs; o++, src += args->output) {
        ac_accumulator sum[3];
        ac_clear(sum, 3);
        for (ptrdiff_t r = 0; r < rows; r++) {
            const uint8_t *const row = src + r * args->row;
            for (const uint8_t *from = row; from != row + (length & -AC_VECTOR_BYTES);
                 from += AC_VECTOR_BYTES)
                add_bytes(sum, vld1q_u8(from) ^ flip);
            add_bytes(sum, (vld1q_u8(row + length - AC_VECTOR_BYTES) ^ flip) & rest);
        }
        put_row(partials, o, -flip[0], vaddvq_u32(sum[2].u32), vaddvq_u32(sum[0].u32 + sum[1].u32),
                rows * length, held > 0);
    }
}

/* Picks out the squares, and finishes them as sums. For bytes it first rounds them to steps of the
 * output, and leaves that finish only the zero point and the saturation. */
static void finish(const ac_finish_args *args, const void *partials, ptrdiff_t count, uint8_t *dst)
{
    enum { BATCH = 128 };
    const ptrdiff_t width = ac_width_of(args->to);
    const ac_finish_args of_steps = {
        .sum = {.divisor = 1, .factor = 1, .zero_point = args->sum.zero_point}};
    const float32x4_t factor = vdupq_n_f32((float)args->sum.factor);
    const float *from = partials;
    for (; count > 0; count -= BATCH, dst += BATCH * width) {
        const ptrdiff_t some = ac_min(count, BATCH);
        ac_vector sums[BATCH / 4];
        const ac_vector *const end = sums + ac_divide_up(some, 4);
        if (width == 1)
            for (ac_vector *sum = sums; sum != end; sum++, from += 16)
                *sum = (ac_vector)vcvtaq_s32_f32(vld4q_f32(from).val[3] * factor);
        else
            for (ac_vector *sum = sums; sum != end; sum++, from += 16)
                *sum = (ac_vector)vld4q_f32(from).val[3];
        ac_neon_sums.types[args->to].finish(width == 1 ? &of_steps : args, sums, some, dst);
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
        {[AC_BY_COLUMNS] = columns_##suffix,                                                       \
         [AC_BY_NARROW_COLUMNS] = columns_##suffix,                                                \
         [AC_BY_LONG_ROWS] = rows_##suffix},                                                       \
            .finish = finish                                                                       \
    }

const ac_reduce_kernels ac_neon_moments = {AC_COLUMN_DEPTH,
                                           {[AC_TYPE_I8] = KERNELS(bytes),
                                            [AC_TYPE_U8] = KERNELS(bytes),
                                            [AC_TYPE_F16] = KERNELS(f16),
                                            [AC_TYPE_BF16] = KERNELS(bf16),
                                            [AC_TYPE_F32] = KERNELS(f32)}};

#endif
