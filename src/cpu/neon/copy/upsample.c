/* Elements that are each repeated a few times: see ac_upsample. */
#include "cpu/neon/copy/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/vector.h"

AC_INLINE void spread(ptrdiff_t vectors, const uint8_t *src, uint8_t *dst, ptrdiff_t last_store,
                      const ac_vector *indices)
{
    const ac_vector loaded = vld1q_u8(src);
    AC_UNROLL
    for (ptrdiff_t i = 0; i < vectors; i++)
        vst1q_u8(dst + (i < vectors - 1 ? i * AC_VECTOR_BYTES : last_store),
                 vqtbl1q_u8(loaded, indices[i]));
}

AC_INLINE void upsample(ptrdiff_t vectors, const ac_copy_args *args, const uint8_t *src,
                        uint8_t *dst, ptrdiff_t batch, ptrdiff_t rows)
{
    const ptrdiff_t each = AC_VECTOR_BYTES / args->width;
    const ac_pair step = {each * args->width, each * args->row.dst};
    const ptrdiff_t last_store = step.dst - AC_VECTOR_BYTES;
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
    const ptrdiff_t copy_stride = args->upsample.copy_stride;
    for (; batch > 0; batch--, src += matrix.src, dst += matrix.dst) {
        for (ptrdiff_t copy = 0; copy < copies; copy++) {
            uint8_t *const line = dst + copy * copy_stride;
            for (ptrdiff_t i = 0; i < steps; i++)
                spread(vectors, src + i * step.src, line + i * step.dst, last_store, indices);
            spread(vectors, src + last.src, line + last.dst, last_store, last_indices);
        }
    }
}

void ac_neon_upsample(const ac_copy_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t batch,
                      ptrdiff_t rows, ptrdiff_t columns)
{
    (void)columns; /* They are in the indices. */
    switch (args->upsample.vectors) {
    case 2: upsample(2, args, src, dst, batch, rows); break;
    case 3: upsample(3, args, src, dst, batch, rows); break;
    case 4: upsample(4, args, src, dst, batch, rows); break;
    case 5: upsample(5, args, src, dst, batch, rows); break;
    case 6: upsample(6, args, src, dst, batch, rows); break;
    case 7: upsample(7, args, src, dst, batch, rows); break;
    default: upsample(8, args, src, dst, batch, rows); break;
    }
}

#endif
