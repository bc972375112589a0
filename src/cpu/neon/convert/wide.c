/* y = (x - offset) x scale among i32 and f32. It is done in f64, which holds every i32, and offsets
 * that f32 lacks. */
#include "cpu/neon/convert/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/convert/sweeps.h"

enum { PAIRS = AC_OP_LANES / 2 }; /* The vectors of 64-bit lanes in a step. */

typedef struct wide_lanes {
    float64x2_t offset[PAIRS], scale[PAIRS], zero_point[PAIRS];
} wide_lanes;

AC_INLINE void load_constant(const ac_sweep_cursor *at, int index, float64x2_t *lanes)
{
    const ac_sweep_constant constant = at->sweeps->constants[index];
    const double *values =
        (const double *)constant.values + (at->sweeps->count - at->sweeps_left) * constant.spacing;
    if (constant.spacing == AC_OP_LANES) {
        AC_UNROLL
        for (int p = 0; p < PAIRS; p++)
            lanes[p] = vld1q_f64(values + 2 * p);
    } else {
        AC_UNROLL
        for (int p = 0; p < PAIRS; p++)
            lanes[p] = vld1q_dup_f64(values);
    }
}

/* Two elements' results, which saturate. To i32, a NaN comes to the zero point. From i32 to f32,
 * the difference is rounded before the product, as in ONNX, unless f32 might not hold it. */
AC_INLINE int32x2_t convert_pair(ac_type from, ac_type to, bool toward_zero, int32x2_t bits,
                                 const wide_lanes *k, int p)
{
    const float64x2_t x =
        from == AC_TYPE_I32 ? vcvtq_f64_s64(vmovl_s32(bits)) : vcvt_f64_f32((float32x2_t)bits);
    float64x2_t difference = vsubq_f64(x, k->offset[p]);
    if (from == AC_TYPE_I32)
        difference = vbslq_f64(vcaleq_f64(k->offset[p], vdupq_n_f64(0x1p100)),
                               vcvt_f64_f32(vcvt_f32_f64(difference)), difference);
    const float64x2_t product = vmulq_f64(difference, k->scale[p]);
    if (to == AC_TYPE_F32)
        return (int32x2_t)vcvt_f32_f64(product);
    const int64x2_t whole = toward_zero ? vcvtq_s64_f64(product) : vcvtnq_s64_f64(product);
    return vqmovn_s64(vqaddq_s64(whole, vcvtq_s64_f64(k->zero_point[p])));
}

/* Takes all steps that have these constants. */
AC_INLINE void convert_steps(ac_type from, ac_type to, bool toward_zero, const wide_lanes *k,
                             ac_sweep_cursor *at)
{
    do {
        AC_UNROLL
        for (int q = 0; q < AC_QUARTERS; q++) {
            const int32x4_t v = (int32x4_t)vld1q_u8(at->src + q * AC_VECTOR_BYTES);
            const int32x2_t low = convert_pair(from, to, toward_zero, vget_low_s32(v), k, 2 * q);
            const int32x2_t high =
                convert_pair(from, to, toward_zero, vget_high_s32(v), k, 2 * q + 1);
            vst1q_u8(at->dst + q * AC_VECTOR_BYTES, (ac_vector)vcombine_s32(low, high));
        }
    } while (ac_next_step(at));
}

static void wide(const ac_convert_args *args, const ac_sweeps *sweeps, const uint8_t *src,
                 uint8_t *dst)
{
    ac_sweep_cursor at = ac_first_step(sweeps, src, dst);
    do {
        wide_lanes k;
        load_constant(&at, 0, k.offset);
        load_constant(&at, 1, k.scale);
        if (args->from == AC_TYPE_I32) {
            convert_steps(AC_TYPE_I32, AC_TYPE_F32, false, &k, &at);
        } else if (args->to == AC_TYPE_F32) {
            convert_steps(AC_TYPE_F32, AC_TYPE_F32, false, &k, &at);
        } else {
            load_constant(&at, 2, k.zero_point);
            if (args->toward_zero)
                convert_steps(AC_TYPE_F32, AC_TYPE_I32, true, &k, &at);
            else
                convert_steps(AC_TYPE_F32, AC_TYPE_I32, false, &k, &at);
        }
    } while (ac_next_constants(&at));
}

ac_convert_kernel *ac_neon_wide_kernel(const ac_convert_args *args)
{
    const bool has_pair = args->from == AC_TYPE_F32
                              ? args->to == AC_TYPE_F32 || args->to == AC_TYPE_I32
                              : args->from == AC_TYPE_I32 && args->to == AC_TYPE_F32;
    return has_pair ? wide : NULL;
}

#endif
