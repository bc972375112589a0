/* Loads and stores of pixels with 2 to 4 channels, as one vector for each channel.
 *
 * Three channels use ld3 and st3. Two and four use plain loads and stores with uzp and zip, since
 * ld4, st2 and st4 are slower than those on big cores. */
#ifndef AC_CPU_NEON_CHANNELS_H
#define AC_CPU_NEON_CHANNELS_H

#include "cpu/neon/vector.h"

AC_INLINE void ac_load_3_channels(ptrdiff_t width, const void *src, ac_vector *v)
{
#define LOAD(intrinsic, type)                                                                      \
    do {                                                                                           \
        const type planes = intrinsic(src);                                                        \
        v[0] = (ac_vector)planes.val[0];                                                           \
        v[1] = (ac_vector)planes.val[1];                                                           \
        v[2] = (ac_vector)planes.val[2];                                                           \
    } while (0)

    switch (width) {
    case 1: LOAD(vld3q_u8, uint8x16x3_t); break;
    case 2: LOAD(vld3q_u16, uint16x8x3_t); break;
    case 4: LOAD(vld3q_u32, uint32x4x3_t); break;
    default: LOAD(vld3q_u64, uint64x2x3_t); break;
    }
#undef LOAD
}

AC_INLINE void ac_store_3_channels(ptrdiff_t width, void *dst, const ac_vector *v)
{
#define STORE(intrinsic, lanes)                                                                    \
    do {                                                                                           \
        const lanes##x3_t planes = {{(lanes##_t)v[0], (lanes##_t)v[1], (lanes##_t)v[2]}};          \
        intrinsic(dst, planes);                                                                    \
    } while (0)

    switch (width) {
    case 1: STORE(vst3q_u8, uint8x16); break;
    case 2: STORE(vst3q_u16, uint16x8); break;
    case 4: STORE(vst3q_u32, uint32x4); break;
    default: STORE(vst3q_u64, uint64x2); break;
    }
#undef STORE
}

/* Parts the even lanes of 2 or 4 vectors from the odd ones. */
AC_INLINE void ac_unriffle(ptrdiff_t width, ac_vector *v, ptrdiff_t count)
{
    ac_vector parted[4];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count / 2; i++) {
        parted[i] = ac_even_lanes(width, v[2 * i], v[2 * i + 1]);
        parted[i + count / 2] = ac_odd_lanes(width, v[2 * i], v[2 * i + 1]);
    }
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        v[i] = parted[i];
}

AC_INLINE void ac_load_channels(ptrdiff_t width, ptrdiff_t channels, const uint8_t *src,
                                ac_vector *v)
{
    if (channels == 3) {
        ac_load_3_channels(width, src, v);
        return;
    }
    AC_UNROLL
    for (ptrdiff_t c = 0; c < channels; c++)
        v[c] = vld1q_u8(src + c * AC_VECTOR_BYTES);
    ac_unriffle(width, v, channels);
    if (channels == 4)
        ac_unriffle(width, v, channels);
}

/* Leaves `v` scrambled. */
AC_INLINE void ac_store_channels(ptrdiff_t width, ptrdiff_t channels, uint8_t *dst, ac_vector *v)
{
    if (channels == 3) {
        ac_store_3_channels(width, dst, v);
        return;
    }
    ac_interleave(width, v, channels);
    AC_UNROLL
    for (ptrdiff_t c = 0; c < channels; c++)
        vst1q_u8(dst + c * AC_VECTOR_BYTES, v[c]);
}

#endif
