#include "cpu/kernels/reduce/fold.h"

#include "core/arithmetic.h"
#include "cpu/kernels/reduce/sum_vectors.h"
#include "cpu/pair.h"

enum { STRIP = AC_FOLD_SLACK_BYTES / AC_VECTOR_BYTES }; /* Vectors that are folded side by side. */

/* Folds `count` vectors. They lie `pitch.src` bytes apart, and their results `pitch.dst`. */
AC_INLINE void fold_vectors(ac_type sum_type, ac_fold fold, ptrdiff_t count, ac_pair pitch,
                            const uint8_t *src, uint8_t *dst)
{
    ac_sum_vector strip[STRIP];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        ac_load_vector(&strip[i], src + i * pitch.src);
    ptrdiff_t left = fold.terms - 1;
    do {
        src += fold.spacing * ac_width_of(sum_type);
        AC_OPAQUE(src);
        AC_UNROLL
        for (ptrdiff_t i = 0; i < count; i++)
            ac_add_vector(sum_type, &strip[i], src + i * pitch.src);
    } while (--left > 0);
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        ac_store_vector(sum_type, dst + i * pitch.dst, &strip[i]);
}

/* The results stay behind the sums that are still to be read. A vector that is stored may run over
 * into the place of the next group's results, which come later. */
AC_INLINE void fold_and_pack(ac_type sum_type, ac_fold fold, uint8_t *dst, const uint8_t *end)
{
    const ptrdiff_t kept = fold.spacing * ac_width_of(sum_type);
    const ac_pair pitch = {fold.terms * kept, kept};
    const uint8_t *src = dst;
    if (kept <= AC_VECTOR_BYTES)
        for (; end - dst >= STRIP * kept; src += STRIP * pitch.src, dst += STRIP * kept)
            fold_vectors(sum_type, fold, STRIP, pitch, src, dst);
    while (dst < end) {
        /* Wider groups go side by side too, once their results are clear of their sums. */
        const ptrdiff_t groups = ac_min(end - dst, src - dst) >= STRIP * kept ? STRIP : 1;
        for (ptrdiff_t at = 0; at < ac_min(kept, end - dst); at += AC_VECTOR_BYTES) {
            const ptrdiff_t slid = ac_min(at, kept - AC_VECTOR_BYTES);
            if (groups == STRIP)
                fold_vectors(sum_type, fold, STRIP, pitch, src + slid, dst + slid);
            else
                fold_vectors(sum_type, fold, 1, pitch, src + at, dst + at);
        }
        src += groups * pitch.src;
        dst += groups * kept;
    }
}

AC_INLINE void fold_as(ac_type sum_type, ac_fold fold, uint8_t *sums, ptrdiff_t lanes_left)
{
    const uint8_t *const end = sums + lanes_left * ac_width_of(sum_type);
    if (fold.packs) {
        fold_and_pack(sum_type, fold, sums, end);
        return;
    }
    for (; sums < end; sums += STRIP * AC_VECTOR_BYTES)
        fold_vectors(sum_type, fold, STRIP, (ac_pair){AC_VECTOR_BYTES, AC_VECTOR_BYTES}, sums,
                     sums);
}

ptrdiff_t ac_fold_lanes(ac_type type, ac_fold fold, void *sums, ptrdiff_t lanes)
{
    lanes = ac_lanes_after(fold, lanes);
    switch (ac_sum_type(type)) {
    case AC_TYPE_I32: fold_as(AC_TYPE_I32, fold, sums, lanes); break;
    case AC_TYPE_I64: fold_as(AC_TYPE_I64, fold, sums, lanes); break;
    case AC_TYPE_F32: fold_as(AC_TYPE_F32, fold, sums, lanes); break;
    default: fold_as(AC_TYPE_F64, fold, sums, lanes); break;
    }
    return lanes;
}
