/* Argmin and argmax. Each lane keeps its best key, and the step at which that came.
 *
 * A block is walked from the end that wins ties, so only a better key counts. f32 is compared as it
 * is, which a NaN defeats. So each body returns whether it got through its block, and one that did
 * not is followed by a kernel that compares keys. It does no harm to put a rank twice. */
#include "cpu/neon/reduce/strips.h"

#if AC_HAVE_NEON

#include "cpu/neon/reduce/keys.h"

/* ac_key_masks, in every lane. */
typedef struct vector_masks {
    ac_vector flip, sign, nans;
} vector_masks;

AC_INLINE vector_masks vector_masks_of(ptrdiff_t width, ac_order order)
{
    const ac_key_masks masks = ac_key_masks_of(width, order);
    return (vector_masks){ac_repeat_bits(width, masks.flip), ac_repeat_bits(width, masks.sign),
                          ac_repeat_bits(width, masks.nans)};
}

/* As ac_rank_key_of(). */
AC_INLINE ac_vector rank_keys(ptrdiff_t width, const vector_masks *masks, ac_vector v)
{
    v ^= masks->flip;
    if (width == 1)
        return v;
    const ac_vector is_negative = ac_share_a_bit(width, v, masks->sign);
    v |= masks->sign;
    return ac_subtract_lanes(width, v ^ is_negative, is_negative) |
           ac_is_above(width, v, ~masks->nans);
}

AC_INLINE ac_vector load_keys(ac_comparison how, const vector_masks *masks, const uint8_t *src)
{
    const ac_vector v = vld1q_u8(src);
    return ac_is_direct(how) ? v : rank_keys(ac_compared_width(how), masks, v);
}

/* The best keys of some lanes, and the steps at which they came. */
typedef struct leaders {
    ac_best best;
    ac_vector step;
} leaders;

AC_INLINE void challenge(ac_comparison how, leaders *lead, ac_vector keys, ac_vector step)
{
    const ac_vector best = ac_keys_in(how, &lead->best);
    const ac_vector beats =
        how == AC_MAX_OF_F32   ? (ac_vector)vcgtq_f32((float32x4_t)keys, (float32x4_t)best)
        : how == AC_MIN_OF_F32 ? (ac_vector)vcltq_f32((float32x4_t)keys, (float32x4_t)best)
                               : ac_is_above(ac_compared_width(how), keys, best);
    lead->step = vbslq_u8(beats, step, lead->step);
    ac_improve(how, &lead->best, keys);
}

/* The best of all lanes, in every lane. */
AC_INLINE ac_vector best_lane(ac_comparison how, ac_vector keys)
{
    switch (how) {
    case AC_MAX_OF_F32: return (ac_vector)vdupq_n_f32(vmaxvq_f32((float32x4_t)keys));
    case AC_MIN_OF_F32: return (ac_vector)vdupq_n_f32(vminvq_f32((float32x4_t)keys));
    case AC_KEYS_OF_16: return (ac_vector)vdupq_n_u16(vmaxvq_u16((uint16x8_t)keys));
    case AC_KEYS_OF_32: return (ac_vector)vdupq_n_u32(vmaxvq_u32((uint32x4_t)keys));
    default: return vdupq_n_u8(vmaxvq_u8(keys));
    }
}

AC_INLINE bool met_nan(ac_comparison how, ac_vector best_of_lanes)
{
    return ac_is_direct(how) && __builtin_isnan(((float32x4_t)best_of_lanes)[0]);
}

/* Puts the ranks of a vector of keys and one of places, whose lanes have `half` bytes. They make
 * two vectors, of which it puts `count`. */
AC_INLINE void put_ranks(ptrdiff_t half, ptrdiff_t count, ac_vector keys, ac_vector places,
                         uint8_t *ranks, bool accumulate)
{
    ac_vector zipped[2] = {ac_zip_low(half, places, keys), ac_zip_high(half, places, keys)};
    if (accumulate) {
        AC_UNROLL
        for (ptrdiff_t i = 0; i < count; i++) {
            const ac_vector old = vld1q_u8(ranks + i * AC_VECTOR_BYTES);
            zipped[i] = vbslq_u8(ac_is_above(2 * half, old, zipped[i]), old, zipped[i]);
        }
    }
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        vst1q_u8(ranks + i * AC_VECTOR_BYTES, zipped[i]);
}

/* `first_place` is that of step 0. Each step after it has the next lower one. */
AC_INLINE void put_leaders(ac_comparison how, const vector_masks *masks, const leaders *lead,
                           ac_vector first_place, uint8_t *ranks, bool accumulate)
{
    const ptrdiff_t width = ac_compared_width(how);
    const ac_vector best = ac_keys_in(how, &lead->best);
    if (width > 1) {
        put_ranks(width, 2, ac_is_direct(how) ? rank_keys(width, masks, best) : best,
                  ac_subtract_lanes(width, first_place, lead->step), ranks, accumulate);
        return;
    }
    const uint16x8_t first = (uint16x8_t)first_place;
    put_ranks(2, 2, (ac_vector)vmovl_u8(vget_low_u8(best)),
              (ac_vector)vsubw_u8(first, vget_low_u8(lead->step)), ranks, accumulate);
    put_ranks(2, 2, (ac_vector)vmovl_high_u8(best), (ac_vector)vsubw_high_u8(first, lead->step),
              ranks + 2 * AC_VECTOR_BYTES, accumulate);
}

/* One axis is reduced, so a block has one row. A byte can count its steps: at most 256. */
AC_INLINE bool rank_columns(ac_comparison how, const ac_reduce_args *args, const uint8_t *src,
                            ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *ranks,
                            ptrdiff_t held)
{
    (void)rows;
    const ptrdiff_t width = ac_compared_width(how);
    const ptrdiff_t half = ac_half_rank_bytes(width);
    const ptrdiff_t growth = 2 * half / width;
    ac_strips planned;
    ac_plan_strips(args, outputs, width, &planned);
    const ac_strips strips = planned; /* Which the stores cannot alias. */
    const vector_masks masks = vector_masks_of(width, args->order);
    const ptrdiff_t first = args->order.last ? length - 1 : 0;
    const uint8_t *const start = src + first * args->element;
    const ptrdiff_t stride = args->order.last ? -args->element : args->element;
    const ac_vector first_place =
        ac_repeat_bits(half, ac_place_of(args->order, (uint64_t)(held + first)));
    AC_FOR_EACH_STRIP (strip, &strips, 0) {
        const ac_pair origin = ac_strip_origin(&strips, strip);
        const uint8_t *from = start + origin.src;
        ac_vector step = vdupq_n_u8(0);
        leaders lead[AC_STRIP];
        AC_UNROLL
        for (ptrdiff_t i = 0; i < AC_STRIP; i++) {
            ac_set_best(&lead[i].best, load_keys(how, &masks, from + strips.vectors[i].src));
            lead[i].step = step;
        }
        for (ptrdiff_t left = length - 1; left != 0; left--) {
            from += stride;
            AC_OPAQUE(from);
            step += ac_repeat_bits(width, 1);
            AC_UNROLL
            for (ptrdiff_t i = 0; i < AC_STRIP; i++)
                challenge(how, &lead[i], load_keys(how, &masks, from + strips.vectors[i].src),
                          step);
        }
        ac_best all[AC_STRIP] = {lead[0].best, lead[1].best, lead[2].best, lead[3].best};
        if (met_nan(how, best_lane(how, ac_best_of_all(how, all, AC_STRIP))))
            return false;
        AC_UNROLL
        for (ptrdiff_t i = 0; i < AC_STRIP; i++)
            put_leaders(how, &masks, &lead[i], first_place,
                        ranks + (origin.dst + strips.vectors[i].dst) * growth, held > 0);
    }
    return true;
}

AC_INLINE ac_vector matches(ac_comparison how, ac_vector a, ac_vector b)
{
    return ac_is_direct(how) ? (ac_vector)vceqq_f32((float32x4_t)a, (float32x4_t)b)
                             : ac_is_equal(ac_compared_width(how), a, b);
}

/* The places of the lanes of a vector that starts at `index`. */
AC_INLINE ac_vector places_from(ptrdiff_t width, ac_order order, ptrdiff_t index)
{
    const ac_vector lanes = width == 1
                                ? (ac_vector){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
                            : width == 2 ? (ac_vector)(uint16x8_t){0, 1, 2, 3, 4, 5, 6, 7}
                                         : (ac_vector)(uint32x4_t){0, 1, 2, 3};
    return ac_add_lanes(width, lanes, ac_repeat_bits(width, (uint64_t)index)) ^
           vdupq_n_u8((uint8_t)ac_place_of(order, 0));
}

AC_INLINE ac_vector lane_everywhere(ptrdiff_t width, ac_vector v, int lane)
{
    return ac_repeat_bits(width, width == 1   ? v[lane]
                                 : width == 2 ? ((uint16x8_t)v)[lane]
                                              : ((uint32x4_t)v)[lane]);
}

/* Four rows at a time. A short row has at most 256 elements, so each lane can keep the place of its
 * best key itself, and not the step. The second vector of a row overlaps the first, so that the
 * others lie a whole vector apart. In a row of 56 bytes they start at these:
 *
 *     if the first of equals wins    0   8  24  40
 *     if the last does              40  32  16   0 */
AC_INLINE bool rank_short_rows(ac_comparison how, const ac_reduce_args *given, const uint8_t *src,
                               ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *ranks,
                               ptrdiff_t held)
{
    (void)rows;
    const ac_reduce_args args = *given; /* Which the stores cannot alias. */
    const ptrdiff_t width = ac_compared_width(how);
    const ptrdiff_t half = ac_half_rank_bytes(width);
    const ac_comparison by_place = width == 1   ? AC_KEYS_OF_8
                                   : width == 2 ? AC_KEYS_OF_16
                                                : AC_KEYS_OF_32;
    const vector_masks masks = vector_masks_of(width, args.order);
    const ptrdiff_t end = length * width - AC_VECTOR_BYTES;
    const ptrdiff_t steps = (end + AC_VECTOR_BYTES - 1) / AC_VECTOR_BYTES;
    const ptrdiff_t stride = args.order.last ? -AC_VECTOR_BYTES : AC_VECTOR_BYTES;
    const ptrdiff_t first = args.order.last ? end : ac_min(end, 0);
    const ptrdiff_t before_second = (args.order.last ? 0 : end) - steps * stride;
    const ac_vector in_row = ac_last_bytes(ac_min(length * width, AC_VECTOR_BYTES));
    const ac_vector first_places = places_from(width, args.order, first / width) & in_row;
    const ac_vector places_before_second = places_from(width, args.order, before_second / width);
    /* From a place in the row, which for bytes has only 8 bits, to one among all the terms. */
    const ac_vector base =
        ac_repeat_bits(half, ac_place_of(args.order, (uint64_t)held) -
                                 ac_low_bytes(width, ac_place_of(args.order, 0)));
    for (ptrdiff_t output = 0; output < outputs; output += 4) {
        output = ac_min(output, outputs - 4);
        const uint8_t *from = src + output * args.output;
        leaders lead[4];
        AC_UNROLL
        for (int o = 0; o < 4; o++) {
            const ac_vector keys = load_keys(how, &masks, from + first + o * args.output);
            ac_set_best(&lead[o].best, vbslq_u8(in_row, keys, ac_worst_keys(how)));
            lead[o].step = first_places;
        }
        ac_vector places = places_before_second;
        for (ptrdiff_t left = steps, at = before_second; left != 0; left--) {
            const uint8_t *next = from + (at += stride);
            AC_OPAQUE(next);
            places = ac_subtract_lanes(width, places,
                                       ac_repeat_bits(width, (uint64_t)(AC_VECTOR_BYTES / width)));
            AC_UNROLL
            for (int o = 0; o < 4; o++)
                challenge(how, &lead[o], load_keys(how, &masks, next + o * args.output), places);
        }
        ac_vector lanes[4];
        AC_UNROLL
        for (int o = 0; o < 4; o++)
            lanes[o] = ac_keys_in(how, &lead[o].best);
        ac_vector keys = ac_best_of_each(how, lanes);
        if (met_nan(how, best_lane(how, keys)))
            return false;
        AC_UNROLL
        for (int o = 0; o < 4; o++)
            lanes[o] = matches(how, lanes[o], lane_everywhere(width, keys, o)) & lead[o].step;
        places = ac_best_of_each(by_place, lanes);
        if (width == 1) {
            keys = (ac_vector)vmovl_u8(vget_low_u8(keys));
            places = (ac_vector)vmovl_u8(vget_low_u8(places));
        }
        put_ranks(half, half / 2, ac_is_direct(how) ? rank_keys(width, &masks, keys) : keys,
                  ac_add_lanes(half, places, base), ranks + output * 2 * half, held > 0);
    }
    return true;
}

/* A long row is cut into groups of four vectors, of which the last slides back. Only the best lanes
 * of each group take part in the race, and the winning group is then searched. */
enum { GROUP_BYTES = 4 * AC_VECTOR_BYTES };

/* Loads a group whose vectors lie at `at`, and gives the best key in each lane. */
AC_INLINE ac_vector load_group(ac_comparison how, const vector_masks *masks, const uint8_t *src,
                               const ptrdiff_t *at, ac_vector *keys)
{
    ac_best best[4];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < 4; i++)
        ac_set_best(&best[i], keys[i] = load_keys(how, masks, src + at[i]));
    return ac_best_of_all(how, best, 4);
}

/* A block has at most 256 groups, so a byte can count them. */
AC_INLINE bool rank_long_rows(ac_comparison how, const ac_reduce_args *given, const uint8_t *src,
                              ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *ranks,
                              ptrdiff_t held)
{
    (void)rows;
    const ac_reduce_args args = *given; /* Which the stores cannot alias. */
    const ptrdiff_t width = ac_compared_width(how);
    const vector_masks masks = vector_masks_of(width, args.order);
    const ptrdiff_t bytes = length * width;
    const ptrdiff_t last_group = ac_max(bytes - GROUP_BYTES, 0);
    const ac_vector in_row = ac_last_bytes(ac_min(bytes, AC_VECTOR_BYTES));
    const ptrdiff_t whole[4] = {0, AC_VECTOR_BYTES, 2 * AC_VECTOR_BYTES, 3 * AC_VECTOR_BYTES};
    ptrdiff_t at[4];
    ac_vector places[4]; /* Of the bytes in a group, as if they were its elements. */
    AC_UNROLL
    for (ptrdiff_t i = 0; i < 4; i++) {
        at[i] = ac_min(whole[i], bytes - AC_VECTOR_BYTES);
        places[i] = places_from(1, args.order, at[i]) & in_row;
    }
    for (ptrdiff_t o = 0; o < outputs; o++) {
        const uint8_t *const row = src + o * args.output;
        ac_vector keys[4];
        ac_vector step = vdupq_n_u8(0);
        leaders lead = {.step = step};
        ac_set_best(&lead.best, ac_worst_keys(how));
        const uint8_t *from = row + (args.order.last ? last_group : 0);
        for (ptrdiff_t left = (bytes - 1) / GROUP_BYTES; left != 0; left--) {
            challenge(how, &lead, load_group(how, &masks, from, whole, keys), step);
            from += args.order.last ? -GROUP_BYTES : GROUP_BYTES;
            step += vdupq_n_u8(1);
        }
        const ac_vector rest =
            load_group(how, &masks, row + (args.order.last ? 0 : last_group), at, keys);
        challenge(how, &lead, vbslq_u8(in_row, rest, ac_worst_keys(how)), step);
        const ac_vector best = ac_keys_in(how, &lead.best);
        const ac_vector winner = best_lane(how, best);
        if (met_nan(how, winner))
            return false;

        const ptrdiff_t steps = vminvq_u8(lead.step | ~matches(how, best, winner));
        const ptrdiff_t distance = ac_min(steps * GROUP_BYTES, last_group);
        const ptrdiff_t group = args.order.last ? last_group - distance : distance;
        load_group(how, &masks, row + group, at, keys);
        ac_vector found = matches(how, keys[0], winner) & places[0];
        AC_UNROLL
        for (ptrdiff_t i = 1; i < 4; i++)
            found = vmaxq_u8(found, matches(how, keys[i], winner) & places[i]);
        const size_t offset = (size_t)group + (uint8_t)ac_place_of(args.order, vmaxvq_u8(found));
        const ac_vector key = ac_is_direct(how) ? rank_keys(width, &masks, winner) : winner;
        const ac_rank rank = {ac_place_of(args.order, (size_t)held + offset / (size_t)width),
                              ac_low_bytes(width, ((uint64x2_t)key)[0])};
        ac_put_rank(width, ranks, o, rank, held > 0);
    }
    return true;
}

/* The indices of four ranks. Ranks that need no totals have indices below 2^31. */
AC_INLINE ac_vector four_indices(ptrdiff_t half, const uint8_t *ranks, uint32_t flip,
                                 uint32_t extent)
{
    const ac_vector low = vld1q_u8(ranks);
    const uint32x4_t places =
        half == 2 ? (uint32x4_t)low & UINT16_MAX
                  : (uint32x4_t)ac_even_lanes(4, low, vld1q_u8(ranks + AC_VECTOR_BYTES));
    return (ac_vector)((places ^ flip) + extent);
}

/* Narrows 4 / `width` vectors of indices into one. */
AC_INLINE ac_vector narrowed(ptrdiff_t width, const ac_vector v[4])
{
    if (width == 4)
        return v[0];
    const ac_vector low = ac_even_lanes(2, v[0], v[1]);
    return width == 2 ? low : ac_even_lanes(1, low, ac_even_lanes(2, v[2], v[3]));
}

/* Stores indices of `width` bytes: the narrow ones by whole vectors, and the rest four at a time.
 */
AC_INLINE void finish_to(ptrdiff_t half, ptrdiff_t width, const ac_finish_args *args,
                         const uint8_t *ranks, ptrdiff_t count, uint8_t *dst)
{
    /* From the other end, an index is extent - 1 - index: its complement, plus the extent. */
    const uint32_t extent = (uint32_t)args->reversed_extent;
    const uint32_t mask = (uint32_t)ac_low_bytes(half, UINT64_MAX);
    const uint32_t flip =
        ((uint32_t)ac_place_of(args->order, 0) & mask) ^ (extent > 0 ? UINT32_MAX : 0);
    const ptrdiff_t lanes = AC_VECTOR_BYTES / width;
    for (; width < 4 && count >= lanes; count -= lanes, dst += AC_VECTOR_BYTES) {
        ac_vector v[4];
        AC_UNROLL
        for (ptrdiff_t i = 0; i < lanes / 4; i++, ranks += 8 * half)
            v[i] = four_indices(half, ranks, flip, extent);
        vst1q_u8(dst, narrowed(width, v));
    }
    for (; count > 0; count -= 4, ranks += 8 * half, dst += 4 * width) {
        const ac_vector v = four_indices(half, ranks, flip, extent);
        if (width == 8) {
            ac_store_four(8, dst, (ac_vector)vmovl_u32(vget_low_u32((uint32x4_t)v)),
                          (ac_vector)vmovl_high_u32((uint32x4_t)v), count);
        } else {
            const ac_vector four = narrowed(width, (ac_vector[]){v, v, v, v});
            ac_store_four(width, dst, four, four, count);
        }
    }
}

AC_INLINE void finish(ptrdiff_t half, const ac_finish_args *args, const uint8_t *ranks,
                      ptrdiff_t count, uint8_t *dst)
{
    switch (ac_width_of(args->to)) {
    case 1: finish_to(half, 1, args, ranks, count, dst); break;
    case 2: finish_to(half, 2, args, ranks, count, dst); break;
    case 4: finish_to(half, 4, args, ranks, count, dst); break;
    default: finish_to(half, 8, args, ranks, count, dst); break;
    }
}

#define DEFINE_KERNELS(name, how)                                                                  \
    AC_DEFINE_REDUCE_KERNEL(static, name##_columns, rank_columns, how)                             \
    AC_DEFINE_REDUCE_KERNEL(static, name##_short_rows, rank_short_rows, how)                       \
    AC_DEFINE_REDUCE_KERNEL(static, name##_long_rows, rank_long_rows, how)

#define DEFINE_F32_KERNEL(name, body, how, by_keys)                                                \
    static void name(const ac_reduce_args *args, const uint8_t *src, ptrdiff_t outputs,            \
                     ptrdiff_t rows, ptrdiff_t length, void *ranks, ptrdiff_t held)                \
    {                                                                                              \
        if (!body(how, args, src, outputs, rows, length, ranks, held))                             \
            by_keys(args, src, outputs, rows, length, ranks, held);                                \
    }

#define DEFINE_F32_KERNELS(name, how)                                                              \
    DEFINE_F32_KERNEL(name##_columns, rank_columns, how, keys_32_columns)                          \
    DEFINE_F32_KERNEL(name##_short_rows, rank_short_rows, how, keys_32_long_rows)                  \
    DEFINE_F32_KERNEL(name##_long_rows, rank_long_rows, how, keys_32_long_rows)

DEFINE_KERNELS(keys_8, AC_KEYS_OF_8)
DEFINE_KERNELS(keys_16, AC_KEYS_OF_16)
DEFINE_KERNELS(keys_32, AC_KEYS_OF_32)
DEFINE_F32_KERNELS(max_f32, AC_MAX_OF_F32)
DEFINE_F32_KERNELS(min_f32, AC_MIN_OF_F32)
AC_DEFINE_FINISH_KERNEL(static, finish_16, finish, 2)
AC_DEFINE_FINISH_KERNEL(static, finish_32, finish, 4)

#define KERNELS(name, finisher)                                                                    \
    {                                                                                              \
        {[AC_BY_COLUMNS] = name##_columns,                                                         \
         [AC_BY_NARROW_COLUMNS] = name##_columns,                                                  \
         [AC_BY_SHORT_ROWS] = name##_short_rows,                                                   \
         [AC_BY_LONG_ROWS] = name##_long_rows},                                                    \
            .finish = (finisher)                                                                   \
    }

#define FOR_ARGMIN_AND_ARGMAX                                                                      \
    [AC_TYPE_I8] = KERNELS(keys_8, finish_16), [AC_TYPE_U8] = KERNELS(keys_8, finish_16),          \
    [AC_TYPE_I16] = KERNELS(keys_16, finish_16), [AC_TYPE_U16] = KERNELS(keys_16, finish_16),      \
    [AC_TYPE_F16] = KERNELS(keys_16, finish_16), [AC_TYPE_BF16] = KERNELS(keys_16, finish_16),     \
    [AC_TYPE_I32] = KERNELS(keys_32, finish_32), [AC_TYPE_U32] = KERNELS(keys_32, finish_32)

const ac_reduce_kernels ac_neon_argmin = {
    2 * AC_COLUMN_DEPTH, {[AC_TYPE_F32] = KERNELS(min_f32, finish_32), FOR_ARGMIN_AND_ARGMAX}};

const ac_reduce_kernels ac_neon_argmax = {
    2 * AC_COLUMN_DEPTH, {[AC_TYPE_F32] = KERNELS(max_f32, finish_32), FOR_ARGMIN_AND_ARGMAX}};

#endif
