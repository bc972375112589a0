/* Between integers of 8 and 16 bits with no arithmetic, by way of 16-bit lanes. */
#include "cpu/neon/convert/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/convert/sweeps.h"
#include "cpu/neon/narrow.h"

AC_INLINE void integers(ac_type from, ac_type to, const ac_convert_args *args,
                        const ac_sweeps *sweeps, const uint8_t *src, uint8_t *dst)
{
    const bool wraps = args->wraps;
    ac_sweep_cursor at = ac_first_step(sweeps, src, dst);
    do {
        const ac_vector first = vld1q_u8(at.src);
        int16x8_t low;
        int16x8_t high;
        if (from == AC_TYPE_I16) {
            low = (int16x8_t)first;
            high = (int16x8_t)vld1q_u8(at.src + AC_VECTOR_BYTES);
        } else {
            const ac_vector signs =
                from == AC_TYPE_I8 ? vcltzq_s8((int8x16_t)first) : vdupq_n_u8(0);
            low = (int16x8_t)ac_zip_low(1, first, signs);
            high = (int16x8_t)ac_zip_high(1, first, signs);
        }
        if (to == AC_TYPE_I16) {
            vst1q_u8(at.dst, (ac_vector)low);
            vst1q_u8(at.dst + AC_VECTOR_BYTES, (ac_vector)high);
        } else if (wraps) {
            vst1q_u8(at.dst, ac_even_lanes(1, (ac_vector)low, (ac_vector)high));
        } else {
            vst1q_u8(at.dst, ac_to_bytes(to, low, high));
        }
    } while (ac_next_step(&at));
}

/* From a type to itself, it is a copy. */
#define FOR_EACH_PAIR(X) X(I8, U8) X(I8, I16) X(U8, I8) X(U8, I16) X(I16, I8) X(I16, U8)
#define DEFINE(to, from) AC_DEFINE_PAIR_KERNEL(integers, to, from)
#define CASE(to, from)   AC_PAIR_KERNEL_CASE(integers, to, from)

FOR_EACH_PAIR(DEFINE)

ac_convert_kernel *ac_neon_integers_kernel(const ac_convert_args *args)
{
    switch (ac_pair_of_types(args)) {
        FOR_EACH_PAIR(CASE)
    default: return NULL;
    }
}

#endif
