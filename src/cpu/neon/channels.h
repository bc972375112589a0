/* Loads and stores of pixels, as one or two vectors for each channel.
 *
 * Three channels use ld3 and st3. Any other number uses plain loads and stores with zip rounds,
 * which on big cores also beat ld4, st2 and st4. */
#ifndef AC_CPU_NEON_CHANNELS_H
#define AC_CPU_NEON_CHANNELS_H

#include "cpu/copy_kernels.h"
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

/* The same for half vectors, of lanes of 1 or 2 bytes. */
AC_INLINE void ac_load_3_halves(ptrdiff_t width, const void *src, uint8x8_t *v)
{
    if (width == 1) {
        const uint8x8x3_t planes = vld3_u8(src);
        v[0] = planes.val[0], v[1] = planes.val[1], v[2] = planes.val[2];
    } else {
        const uint16x4x3_t planes = vld3_u16(src);
        v[0] = (uint8x8_t)planes.val[0], v[1] = (uint8x8_t)planes.val[1],
        v[2] = (uint8x8_t)planes.val[2];
    }
}

AC_INLINE void ac_store_3_halves(ptrdiff_t width, void *dst, const uint8x8_t *v)
{
    if (width == 1) {
        const uint8x8x3_t planes = {{v[0], v[1], v[2]}};
        vst3_u8(dst, planes);
    } else {
        const uint16x4x3_t planes = {{(uint16x4_t)v[0], (uint16x4_t)v[1], (uint16x4_t)v[2]}};
        vst3_u16(dst, planes);
    }
}

/* Transposes pixels x channels, or with `to_pixels` the reverse, along whichever side is a power of
 * two and the shorter. */
AC_INLINE void ac_zip_channels(ptrdiff_t width, ptrdiff_t channels, ac_vector *v, bool to_pixels)
{
    const ptrdiff_t each = ac_vectors_per_channel(channels);
    if ((channels & (channels - 1)) == 0)
        ac_zip_rounds(width, v, channels, channels, !to_pixels);
    else
        ac_zip_rounds(width, v, channels * each, each * AC_VECTOR_BYTES / width, to_pixels);
}

AC_INLINE void ac_load_channels(ptrdiff_t width, ptrdiff_t channels, const uint8_t *src,
                                ac_vector *v)
{
    if (channels == 3) {
        ac_load_3_channels(width, src, v);
        return;
    }
    AC_UNROLL
    for (ptrdiff_t i = 0; i < channels * ac_vectors_per_channel(channels); i++)
        v[i] = vld1q_u8(src + i * AC_VECTOR_BYTES);
    ac_zip_channels(width, channels, v, false);
}

/* Leaves `v` scrambled. */
AC_INLINE void ac_store_channels(ptrdiff_t width, ptrdiff_t channels, uint8_t *dst, ac_vector *v)
{
    if (channels == 3) {
        ac_store_3_channels(width, dst, v);
        return;
    }
    ac_zip_channels(width, channels, v, true);
    AC_UNROLL
    for (ptrdiff_t i = 0; i < channels * ac_vectors_per_channel(channels); i++)
        vst1q_u8(dst + i * AC_VECTOR_BYTES, v[i]);
}

#endif
