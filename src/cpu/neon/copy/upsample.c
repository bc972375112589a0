/* Elements that are each repeated a few times: see ac_upsample. */
#include "cpu/neon/copy/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/vector.h"

/* Where the vectors that one load makes are stored, from the first of them. */
typedef struct stores {
    ptrdiff_t last, next_line;
} stores;

AC_INLINE void spread(ptrdiff_t vectors, ptrdiff_t lines, const uint8_t *src, uint8_t *dst,
                      stores at, const ac_vector *indices)
{
    const ac_vector loaded = vld1q_u8(src);
    AC_UNROLL
    for (ptrdiff_t line = 0; line < lines; line++, dst += at.next_line) {
        if (lines > 1)
            AC_OPAQUE(dst); /* Stores from one base can be paired. */
        AC_UNROLL
        for (ptrdiff_t i = 0; i < vectors; i++)
            vst1q_u8(dst + (i < vectors - 1 ? i * AC_VECTOR_BYTES : at.last),
                     vqtbl1q_u8(loaded, indices[i]));
    }
}

/* The bytes that one load becomes. */
AC_INLINE ptrdiff_t spread_bytes(const ac_copy_args *args)
{
    return AC_VECTOR_BYTES / args->width * args->row.dst;
}

/* Writes so many `lines` of a matrix's copies at once. `is_whole` says that a load becomes whole
 * vectors. */
AC_INLINE void upsample(ptrdiff_t vectors, ptrdiff_t lines, bool is_whole, const ac_copy_args *args,
                        const uint8_t *src, uint8_t *dst, ptrdiff_t batch, ptrdiff_t rows)
{
    const ptrdiff_t each = AC_VECTOR_BYTES / args->width;
    const ac_pair step = {each * args->width,
                          is_whole ? vectors * AC_VECTOR_BYTES : spread_bytes(args)};
    const stores at = {step.dst - AC_VECTOR_BYTES, args->upsample.copy_stride};
    /* A matrix's last load ends with it, so the rows lie at the end of that vector. */
    const ac_pair last = {rows * args->width - AC_VECTOR_BYTES, rows * args->row.dst - step.dst};
    const ac_vector slack = vdupq_n_u8((uint8_t)(AC_VECTOR_BYTES - step.src));
    const ptrdiff_t steps = (rows - 1) / each; /* Before it. Each has a row to spare. */
    ac_vector indices[AC_UPSAMPLE_MAX_VECTORS];
    ac_vector last_indices[AC_UPSAMPLE_MAX_VECTORS];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < vectors; i++) {
        indices[i] = vld1q_u8(args->upsample.indices[i]);
        last_indices[i] = vaddq_u8(indices[i], slack);
    }
    const ac_pair matrix = args->batch;
    const ptrdiff_t copies = args->upsample.copies;
    for (; batch > 0; batch--, src += matrix.src, dst += matrix.dst) {
        for (ptrdiff_t copy = 0; copy < copies; copy += lines) {
            uint8_t *const line = dst + copy * at.next_line;
            for (ptrdiff_t i = 0; i < steps; i++)
                spread(vectors, lines, src + i * step.src, line + i * step.dst, at, indices);
            spread(vectors, lines, src + last.src, line + last.dst, at, last_indices);
        }
    }
}

void ac_neon_upsample(const ac_copy_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t batch,
                      ptrdiff_t rows, ptrdiff_t columns)
{
    (void)columns; /* They are in the indices. */
    if (args->upsample.vectors == 2 && args->upsample.copies % 2 == 0) {
        /* So few stores would not repay a load, and images are mostly doubled. */
        if (spread_bytes(args) == 2 * AC_VECTOR_BYTES)
            upsample(2, 2, true, args, src, dst, batch, rows);
        else
            upsample(2, 2, false, args, src, dst, batch, rows);
        return;
    }
    switch (args->upsample.vectors) {
    case 2: upsample(2, 1, false, args, src, dst, batch, rows); break;
    case 3: upsample(3, 1, false, args, src, dst, batch, rows); break;
    case 4: upsample(4, 1, false, args, src, dst, batch, rows); break;
    case 5: upsample(5, 1, false, args, src, dst, batch, rows); break;
    case 6: upsample(6, 1, false, args, src, dst, batch, rows); break;
    case 7: upsample(7, 1, false, args, src, dst, batch, rows); break;
    default: upsample(8, 1, false, args, src, dst, batch, rows); break;
    }
}

#endif
