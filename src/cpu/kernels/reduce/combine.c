#include "cpu/kernels/reduce/combine.h"

#include "core/arithmetic.h"
#include "cpu/kernels/reduce/sum_vectors.h"
#include "cpu/pair.h"

/* Vectors that are combined side by side. */
enum { STRIP = AC_COMBINE_SLACK_BYTES / AC_VECTOR_BYTES };

/* Combines `count` vectors. They lie `pitch.src` bytes apart, and their results `pitch.dst`. */
AC_INLINE void combine_vectors(ac_type sum_type, ac_combining how, ptrdiff_t count, ac_pair pitch,
                               const uint8_t *src, uint8_t *dst)
{
    ac_sum_vector strip[STRIP];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        ac_load_vector(&strip[i], src + i * pitch.src);
    ptrdiff_t left = how.terms - 1;
    do {
        src += how.spacing * ac_width_of(sum_type);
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
AC_INLINE void combine_and_pack(ac_type sum_type, ac_combining how, uint8_t *dst,
                                const uint8_t *end)
{
    const ptrdiff_t kept = how.spacing * ac_width_of(sum_type);
    const ac_pair pitch = {how.terms * kept, kept};
    const uint8_t *src = dst;
    if (kept <= AC_VECTOR_BYTES)
        for (; end - dst >= STRIP * kept; src += STRIP * pitch.src, dst += STRIP * kept)
            combine_vectors(sum_type, how, STRIP, pitch, src, dst);
    while (dst < end) {
        /* Wider groups go side by side too, once their results are clear of their sums. */
        const ptrdiff_t groups = ac_min(end - dst, src - dst) >= STRIP * kept ? STRIP : 1;
        for (ptrdiff_t at = 0; at < ac_min(kept, end - dst); at += AC_VECTOR_BYTES) {
            const ptrdiff_t slid = ac_min(at, kept - AC_VECTOR_BYTES);
            if (groups == STRIP)
                combine_vectors(sum_type, how, STRIP, pitch, src + slid, dst + slid);
            else
                combine_vectors(sum_type, how, 1, pitch, src + at, dst + at);
        }
        src += groups * pitch.src;
        dst += groups * kept;
    }
}

AC_INLINE void combine_as(ac_type sum_type, ac_combining how, uint8_t *sums, ptrdiff_t lanes_left)
{
    const uint8_t *const end = sums + lanes_left * ac_width_of(sum_type);
    if (how.packs) {
        combine_and_pack(sum_type, how, sums, end);
        return;
    }
    for (; sums < end; sums += STRIP * AC_VECTOR_BYTES)
        combine_vectors(sum_type, how, STRIP, (ac_pair){AC_VECTOR_BYTES, AC_VECTOR_BYTES}, sums,
                        sums);
}

ptrdiff_t ac_combine_lanes(ac_type type, ac_combining how, void *sums, ptrdiff_t lanes)
{
    lanes = ac_lanes_after(how, lanes);
    switch (ac_sum_type(type)) {
    case AC_TYPE_I32: combine_as(AC_TYPE_I32, how, sums, lanes); break;
    case AC_TYPE_I64: combine_as(AC_TYPE_I64, how, sums, lanes); break;
    case AC_TYPE_F32: combine_as(AC_TYPE_F32, how, sums, lanes); break;
    default: combine_as(AC_TYPE_F64, how, sums, lanes); break;
    }
    return lanes;
}
