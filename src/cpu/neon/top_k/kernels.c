#include "cpu/top_k_kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/reduce/keys.h"

enum { LANES = 4 }; /* Keys in a vector. */

/* AC_KEY_GROUP elements of `step` bytes, zero-extended. */
AC_INLINE uint32x4x2_t load_group(ptrdiff_t step, const uint8_t *src)
{
    if (step == 4)
        return (uint32x4x2_t){
            {(uint32x4_t)vld1q_u8(src), (uint32x4_t)vld1q_u8(src + AC_VECTOR_BYTES)}};
    const uint16x8_t halves = step == 2 ? (uint16x8_t)vld1q_u8(src) : vmovl_u8(vld1_u8(src));
    return (uint32x4x2_t){{vmovl_u16(vget_low_u16(halves)), vmovl_high_u16(halves)}};
}

/* What makes rank keys in lanes of 32 bits. An integer has no sign bit here, and is only flipped.
 */
typedef struct rank_keying {
    uint32x4_t sign, modulus, negative_infinity, nan_key, flip;
} rank_keying;

AC_INLINE rank_keying rank_keying_of(const ac_keying *keying)
{
    const uint32x4_t sign = vdupq_n_u32((uint32_t)keying->masks.sign);
    const uint32x4_t modulus = sign + sign;
    const uint32x4_t all = modulus + vdupq_n_u32(UINT32_MAX);
    return (rank_keying){sign, modulus, vbicq_u32(all, vdupq_n_u32((uint32_t)keying->masks.nans)),
                         all, vdupq_n_u32((uint32_t)(keying->masks.flip ^ keying->complement))};
}

AC_INLINE uint32x4_t rank_keys(const rank_keying *keying, uint32x4_t bits)
{
    const uint32x4_t with_sign = bits | keying->sign;
    const uint32x4_t key =
        vbslq_u32(vtstq_u32(bits, keying->sign), keying->modulus - bits, with_sign);
    return vbslq_u32(vcgtq_u32(with_sign, keying->negative_infinity), keying->nan_key, key) ^
           keying->flip;
}

AC_INLINE void make_keys_by_step(ptrdiff_t step, const rank_keying *keying, const uint8_t *src,
                                 ptrdiff_t count, uint32_t *keys)
{
    const uint32_t *const end = keys + count;
    do {
        const uint32x4x2_t group = load_group(step, src);
        vst1q_u32(keys, rank_keys(keying, group.val[0]));
        vst1q_u32(keys + LANES, rank_keys(keying, group.val[1]));
        src += AC_KEY_GROUP * step;
        keys += AC_KEY_GROUP;
        AC_OPAQUE(src);
        AC_OPAQUE(keys);
    } while (keys < end);
}

static void make_keys(const ac_keying *given, const uint8_t *src, ptrdiff_t step, ptrdiff_t count,
                      uint32_t *keys)
{
    const rank_keying keying = rank_keying_of(given);
    if (step == 4)
        make_keys_by_step(4, &keying, src, count, keys);
    else if (step == 2)
        make_keys_by_step(2, &keying, src, count, keys);
    else
        make_keys_by_step(1, &keying, src, count, keys);
}

/* The best key in each lane of a block's vectors. */
AC_INLINE ac_vector best_in_lanes(ac_key_maker by, const uint8_t *block)
{
    const ptrdiff_t count = AC_KEY_BLOCK * ac_compared_width(by.how) / AC_VECTOR_BYTES;
    ac_best best[AC_KEY_BLOCK / LANES];
    AC_UNROLL
    for (ptrdiff_t v = 0; v < count; v++)
        ac_set_best(&best[v], ac_to_keys(by, vld1q_u8(block + v * AC_VECTOR_BYTES)));
    return ac_best_of_all(by.how, best, count);
}

/* Returns whether the winners are sure. Those of FMAX and FMIN are not if one is a NaN, which hides
 * the lowest, or a zero, which may be a subnormal that the floating-point mode has flushed. */
AC_INLINE bool find_winners_by(ac_comparison how, const ac_keying *keying, const uint8_t *src,
                               ptrdiff_t blocks, uint32_t *winners)
{
    const ptrdiff_t width = ac_compared_width(how);
    /* The keys of a max are quicker to make than rank keys, and can be turned back. */
    const ac_key_maker by =
        ac_key_maker_of(how, !ac_is_direct(how) && width > 1, &keying->masks, keying->complement);
    uint32x4_t sure = vdupq_n_u32(UINT32_MAX);
    for (ptrdiff_t next = 0; next < blocks; next += LANES) {
        const ptrdiff_t first = ac_min(next, blocks - LANES);
        const uint8_t *group = src + first * AC_KEY_BLOCK * width;
        ac_vector best[LANES];
        AC_UNROLL
        for (ptrdiff_t b = 0; b < LANES; b++)
            best[b] = best_in_lanes(by, group + b * AC_KEY_BLOCK * width);
        ac_vector found = ac_to_elements(by, ac_best_of_each(how, best));
        AC_UNROLL
        for (ptrdiff_t narrow = width; narrow < 4; narrow *= 2)
            found = ac_zip_low(narrow, found, vdupq_n_u8(0));
        vst1q_u32(winners + first, (uint32x4_t)found);
        if (ac_is_direct(how))
            sure &= vcgtq_f32(vabsq_f32((float32x4_t)found), vdupq_n_f32(0));
    }
    return vminvq_u32(sure) != 0;
}

static void find_winners(const ac_keying *keying, const uint8_t *src, ptrdiff_t blocks,
                         uint32_t *winners)
{
    if (keying->width == 4 && keying->masks.sign &&
        (keying->complement ? find_winners_by(AC_MIN_OF_F32, keying, src, blocks, winners)
                            : find_winners_by(AC_MAX_OF_F32, keying, src, blocks, winners)))
        return;
    if (keying->width == 4)
        find_winners_by(AC_KEYS_OF_32, keying, src, blocks, winners);
    else if (keying->width == 2)
        find_winners_by(AC_KEYS_OF_16, keying, src, blocks, winners);
    else
        find_winners_by(AC_KEYS_OF_8, keying, src, blocks, winners);
}

/* Deals the keys out to k columns or more. The lowest of the columns' maxima is then a bound. */
static ac_key_range bound(const uint32_t *keys, ptrdiff_t count, ptrdiff_t k)
{
    const ptrdiff_t columns = (k + AC_KEY_GROUP - 1) & -AC_KEY_GROUP;
    uint32x4_t low = vdupq_n_u32(UINT32_MAX);
    uint32x4_t high = vdupq_n_u32(0);
    for (ptrdiff_t column = 0; column < columns; column += AC_KEY_GROUP) {
        uint32x4_t left = vdupq_n_u32(0);
        uint32x4_t right = left;
        for (ptrdiff_t i = column; i < count; i += columns) {
            left = vmaxq_u32(left, vld1q_u32(keys + i));
            right = vmaxq_u32(right, vld1q_u32(keys + i + LANES));
        }
        low = vminq_u32(low, vminq_u32(left, right));
        high = vmaxq_u32(high, vmaxq_u32(left, right));
    }
    return (ac_key_range){vminvq_u32(low), vmaxvq_u32(high)};
}

static ptrdiff_t count_above(const uint32_t *keys, ptrdiff_t count, uint32_t limit)
{
    const uint32x4_t limits = vdupq_n_u32(limit);
    uint32x4_t totals = vdupq_n_u32(0);
    const uint32_t *const end = keys + count;
    do {
        uint32x4_t above[4]; /* A lane that is above holds -1. */
        AC_UNROLL
        for (ptrdiff_t v = 0; v < 4; v++, keys += LANES)
            above[v] = vcgtq_u32(vld1q_u32(keys), limits);
        totals -= (above[0] + above[1]) + (above[2] + above[3]);
    } while (keys < end);
    return (ptrdiff_t)vaddvq_u32(totals);
}

static uint32_t mask_at_least(const uint32_t *keys, uint32_t threshold)
{
    ac_vector v[AC_KEY_BLOCK / LANES];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < 8; i++)
        v[i] = (ac_vector)vcgeq_u32(vld1q_u32(keys + i * LANES), vdupq_n_u32(threshold));
    /* Narrows each answer to a byte, keeps that byte's own bit, and adds up eight at a time. */
    const ac_vector bits = ac_repeat_bits(8, UINT64_C(0x8040201008040201));
    AC_UNROLL
    for (ptrdiff_t i = 0; i < 2; i++)
        v[i] = bits & ac_even_lanes(1, ac_even_lanes(2, v[4 * i], v[4 * i + 1]),
                                    ac_even_lanes(2, v[4 * i + 2], v[4 * i + 3]));
    ac_vector sums = vpaddq_u8(v[0], v[1]);
    sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u32((uint32x4_t)vpaddq_u8(sums, sums), 0);
}

static void count_above_each(const uint32_t *keys, ptrdiff_t count, uint32_t *counts)
{
    for (ptrdiff_t first = 0; first < count; first += AC_KEY_GROUP) {
        const uint32x4x2_t own = load_group(4, (const uint8_t *)(keys + first));
        uint32x4_t totals[2] = {vdupq_n_u32(0), vdupq_n_u32(0)};
        for (ptrdiff_t i = 0; i < count; i += LANES) {
            const uint32x4_t others = vld1q_u32(keys + i);
            AC_UNROLL
            for (int v = 0; v < 2; v++)
                totals[v] -= (vcgtq_u32(vdupq_laneq_u32(others, 0), own.val[v]) +
                              vcgtq_u32(vdupq_laneq_u32(others, 1), own.val[v])) +
                             (vcgtq_u32(vdupq_laneq_u32(others, 2), own.val[v]) +
                              vcgtq_u32(vdupq_laneq_u32(others, 3), own.val[v]));
        }
        vst1q_u32(counts + first, totals[0]);
        vst1q_u32(counts + first + LANES, totals[1]);
    }
}

const ac_top_k_kernels ac_top_k_neon = {.make_keys = make_keys,
                                        .find_winners = find_winners,
                                        .bound = bound,
                                        .count_above = count_above,
                                        .mask_at_least = mask_at_least,
                                        .count_above_each = count_above_each};

#endif
