/* Any short repeating pattern, by a table look-up whose indices the plan holds: see ac_shuffle. */
#include "cpu/neon/copy/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/vector.h"

enum { UNROLL = 4, HALF = AC_VECTOR_BYTES / 2, THREE_QUARTERS = AC_VECTOR_BYTES * 3 / 4 };

AC_INLINE ac_vector look_up(int vectors, const uint8_t *src, ac_vector indices)
{
    switch (vectors) {
    case 1: return vqtbl1q_u8(vld1q_u8(src), indices);
    case 2: return vqtbl2q_u8(vld1q_u8_x2(src), indices);
    case 3: return vqtbl3q_u8(vld1q_u8_x3(src), indices);
    default: return vqtbl4q_u8(vld1q_u8_x4(src), indices);
    }
}

/* Four look-ups that each keep three quarters of a vector, as RGBA to RGB does, need only three
 * stores. Each of those draws on two neighbouring loads:
 *
 *     loads     a a a .   b b b .   c c c .   d d d .
 *     stores    a a a b   b b c c   c d d d
 *
 * GCC would copy the loads to pair them up, so the registers are named. */
AC_INLINE void pack_four(const uint8_t *src, uint8_t *dst, ac_vector indices)
{
    const ac_vector first = vextq_u8(indices, indices, THREE_QUARTERS);
    const ac_vector second = vaddq_u8(indices, vdupq_n_u8(AC_VECTOR_BYTES));
    ac_vector v[3] = {vextq_u8(first, second, 4), vextq_u8(first, second, 8),
                      vextq_u8(first, second, 12)};
#ifdef __aarch64__
    register ac_vector a __asm__("v28") = vld1q_u8(src);
    register ac_vector b __asm__("v29") = vld1q_u8(src + AC_VECTOR_BYTES);
    register ac_vector c __asm__("v30") = vld1q_u8(src + 2 * AC_VECTOR_BYTES);
    register ac_vector d __asm__("v31") = vld1q_u8(src + 3 * AC_VECTOR_BYTES);
#define LOOK_UP(v, x, y)                                                                           \
    __asm__("tbl %0.16b, {%1.16b, %2.16b}, %3.16b" : "=w"(v) : "w"(x), "w"(y), "w"(v))
    LOOK_UP(v[0], a, b);
    LOOK_UP(v[1], b, c);
    LOOK_UP(v[2], c, d);
#undef LOOK_UP
#else /* Through SIMDe. */
    for (int i = 0; i < 3; i++)
        v[i] = look_up(2, src + i * AC_VECTOR_BYTES, v[i]);
#endif
    AC_UNROLL
    for (int i = 0; i < 3; i++)
        vst1q_u8(dst + i * AC_VECTOR_BYTES, v[i]);
}

AC_INLINE void shuffle_four(int vectors, const uint8_t *src, uint8_t *dst, ac_pair step,
                            ac_vector indices)
{
    ac_vector v[UNROLL];
    AC_UNROLL
    for (int i = 0; i < UNROLL; i++)
        v[i] = look_up(vectors, src + i * step.src, indices);
    AC_UNROLL
    for (int i = 0; i < UNROLL; i++)
        vst1q_u8(dst + i * step.dst, v[i]);
}

AC_INLINE ac_pair step_of(const ac_copy_args *args)
{
    return (ac_pair){args->shuffle.rows * args->row.src, args->shuffle.rows * args->row.dst};
}

AC_INLINE void shuffle_batch(int vectors, bool packs, const ac_copy_args *args, const uint8_t *src,
                             uint8_t *dst, ptrdiff_t batch, ptrdiff_t rows)
{
    const ac_shuffle *shuffle = &args->shuffle;
    const ac_pair row = args->row;
    const ac_pair step = packs ? (ac_pair){AC_VECTOR_BYTES, THREE_QUARTERS} : step_of(args);
    const ac_vector indices = vld1q_u8(shuffle->indices);

    /* Whole look-ups stop at least `margin` rows short, and what follows is counted from there. If
     * more is left than the last look-up makes, one more slides back to end at the margin. */
    const ptrdiff_t whole = (rows - shuffle->margin) / shuffle->rows;
    const ptrdiff_t rest = rows - whole * shuffle->rows;
    const ptrdiff_t last_row = rest - shuffle->rows;
    const ac_pair slid = {(last_row - shuffle->margin) * row.src,
                          (last_row - shuffle->margin) * row.dst};
    const ac_pair next = {args->batch.src - whole * step.src, args->batch.dst - whole * step.dst};

    /* The last look-up makes the two overlapping halves of exactly its rows. */
    const ac_pair last = {last_row * row.src - shuffle->slack, last_row * row.dst};
    const ptrdiff_t last_half = rest * row.dst - HALF;
    const ac_vector last_indices =
        vaddq_u8(vcombine_u8(vget_low_u8(indices), vld1_u8(shuffle->indices + step.dst - HALF)),
                 vdupq_n_u8((uint8_t)shuffle->slack));

    src += shuffle->offset;
    for (; batch != 0; batch--, src += next.src, dst += next.dst) {
        ptrdiff_t left = whole;
        for (; left >= UNROLL; left -= UNROLL, src += UNROLL * step.src, dst += UNROLL * step.dst) {
            if (packs)
                pack_four(src, dst, indices);
            else
                shuffle_four(vectors, src, dst, step, indices);
        }
        for (; left > 0; left--, src += step.src, dst += step.dst)
            vst1q_u8(dst, look_up(vectors, src, indices));
        if (rest == 0)
            continue;
        if (last_row > 0)
            vst1q_u8(dst + slid.dst, look_up(vectors, src + slid.src, indices));
        const ac_vector halves = look_up(vectors, src + last.src, last_indices);
        vst1_u8(dst + last.dst, vget_low_u8(halves));
        vst1_u8(dst + last_half, vget_high_u8(halves));
    }
}

void ac_neon_shuffle(const ac_copy_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t batch,
                     ptrdiff_t rows, ptrdiff_t columns)
{
    const ac_shuffle *shuffle = &args->shuffle;
    (void)columns; /* They are in the indices. */
    const ac_pair step = step_of(args);
    if (shuffle->vectors == 1 && step.src == AC_VECTOR_BYTES && step.dst == THREE_QUARTERS)
        shuffle_batch(1, true, args, src, dst, batch, rows);
    else if (shuffle->vectors == 1)
        shuffle_batch(1, false, args, src, dst, batch, rows);
    else if (shuffle->vectors == 2)
        shuffle_batch(2, false, args, src, dst, batch, rows);
    else if (shuffle->vectors == 3)
        shuffle_batch(3, false, args, src, dst, batch, rows);
    else
        shuffle_batch(4, false, args, src, dst, batch, rows);
}

#endif
