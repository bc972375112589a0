/* Any short repeating pattern, by a table look-up whose indices the plan holds: see ac_shuffle. */
#include "cpu/neon/copy/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/vector.h"

enum { UNROLL = 4, HALF = AC_VECTOR_BYTES / 2 };

AC_INLINE ac_vector look_up(int vectors, const uint8_t *src, ac_vector indices)
{
    switch (vectors) {
    case 1: return vqtbl1q_u8(vld1q_u8(src), indices);
    case 2: return vqtbl2q_u8(vld1q_u8_x2(src), indices);
    case 3: return vqtbl3q_u8(vld1q_u8_x3(src), indices);
    default: return vqtbl4q_u8(vld1q_u8_x4(src), indices);
    }
}

AC_INLINE void shuffle_batch(int vectors, const ac_copy_args *args, const uint8_t *src,
                             uint8_t *dst, ptrdiff_t batch, ptrdiff_t rows)
{
    const ac_shuffle *shuffle = &args->shuffle;
    const ac_pair matrix = args->batch;
    const ac_pair row = args->row;
    const ac_pair step = {shuffle->rows * row.src, shuffle->rows * row.dst};
    const ac_vector indices = vld1q_u8(shuffle->indices);

    /* Whole look-ups stop `margin` rows short. One more, slid back, may be needed to get there. */
    const ptrdiff_t whole = (rows - shuffle->margin) / shuffle->rows;
    const ptrdiff_t last_row = rows - shuffle->rows;
    const ptrdiff_t slid_row = last_row - shuffle->margin;
    const bool slides = whole * shuffle->rows < last_row;

    /* The last look-up makes the two overlapping halves of exactly its rows. */
    const ptrdiff_t last_src = last_row * row.src - shuffle->slack;
    const ac_vector last_indices =
        vaddq_u8(vcombine_u8(vget_low_u8(indices), vld1_u8(shuffle->indices + step.dst - HALF)),
                 vdupq_n_u8((uint8_t)shuffle->slack));
    const bool ends_whole = whole * shuffle->rows == rows;

    src += shuffle->offset;
    for (; batch > 0; batch--, src += matrix.src, dst += matrix.dst) {
        const uint8_t *from = src;
        uint8_t *to = dst;
        ptrdiff_t left = whole;
        for (; left >= UNROLL; left -= UNROLL, from += UNROLL * step.src, to += UNROLL * step.dst) {
            ac_vector v[UNROLL];
            AC_UNROLL
            for (int i = 0; i < UNROLL; i++)
                v[i] = look_up(vectors, from + i * step.src, indices);
            AC_UNROLL
            for (int i = 0; i < UNROLL; i++)
                vst1q_u8(to + i * step.dst, v[i]);
        }
        for (; left > 0; left--, from += step.src, to += step.dst)
            vst1q_u8(to, look_up(vectors, from, indices));
        if (ends_whole)
            continue;
        if (slides)
            vst1q_u8(dst + slid_row * row.dst, look_up(vectors, src + slid_row * row.src, indices));
        const ac_vector halves = look_up(vectors, src + last_src, last_indices);
        vst1_u8(dst + last_row * row.dst, vget_low_u8(halves));
        vst1_u8(dst + rows * row.dst - HALF, vget_high_u8(halves));
    }
}

void ac_neon_shuffle(const ac_copy_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t batch,
                     ptrdiff_t rows, ptrdiff_t columns)
{
    const ac_shuffle *shuffle = &args->shuffle;
    if (rows < shuffle->rows + shuffle->margin || columns * args->width != args->row.dst)
        ac_portable_copy_elements(args, src, dst, batch, rows, columns);
    else if (shuffle->vectors == 1)
        shuffle_batch(1, args, src, dst, batch, rows);
    else if (shuffle->vectors == 2)
        shuffle_batch(2, args, src, dst, batch, rows);
    else if (shuffle->vectors == 3)
        shuffle_batch(3, args, src, dst, batch, rows);
    else
        shuffle_batch(4, args, src, dst, batch, rows);
}

#endif
