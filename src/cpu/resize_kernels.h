/* The contract between the resize engine and its micro-kernels.
 *
 * A resize has two passes. The horizontal one resamples a row of the input into a *line* on the
 * stack, and the vertical one blends two lines into a row of the output. Both compute
 *
 *     (1 - weight) x nearer + weight x farther,    with 0 < weight <= 1/2
 *
 *     Blend      A line holds       Each lane, with w as an ac_weight
 *     none       the elements       nearer
 *     u8, i8     256 x, in 16 bits  nearer + (((nearer - farther) >> 1) x w + 2^14 >> 15)
 *     f16, f32   f32                fma(farther, w, nearer x (1 - w))
 *
 * The vertical pass then rounds to the type: bytes half up, and f16 to nearest even. The float
 * formula cannot overflow, and keeps an infinity, unlike nearer + w x (farther - nearer). */
#ifndef AC_CPU_RESIZE_KERNELS_H
#define AC_CPU_RESIZE_KERNELS_H

#include "core/compiler.h"
#include "cpu/backends.h"
#include "cpu/pair.h"

#include <stdbool.h>

typedef enum ac_blend {
    AC_BLEND_NONE, /* Nearest. Its kernels take any type as bytes. */
    AC_BLEND_U8,
    AC_BLEND_I8,
    AC_BLEND_F16,
    AC_BLEND_F32,
    AC_BLENDS
} ac_blend;

/* Expands `X(name, blend)` for each. */
#define AC_FOR_EACH_BLEND(X)                                                                       \
    X(none, AC_BLEND_NONE)                                                                         \
    X(u8, AC_BLEND_U8) X(i8, AC_BLEND_I8) X(f16, AC_BLEND_F16) X(f32, AC_BLEND_F32)

AC_INLINE bool ac_blends_bytes(ac_blend blend)
{
    return blend == AC_BLEND_U8 || blend == AC_BLEND_I8;
}

/* The bytes of a lane in a tensor. */
AC_INLINE ptrdiff_t ac_tensor_lane_bytes(ac_blend blend)
{
    return blend == AC_BLEND_F32 ? 4 : blend == AC_BLEND_F16 ? 2 : 1;
}

/* The bytes of a lane in a line. */
AC_INLINE ptrdiff_t ac_line_lane_bytes(ac_blend blend)
{
    return blend == AC_BLEND_NONE ? 1 : ac_blends_bytes(blend) ? 2 : 4;
}

typedef union ac_weight {
    int16_t fixed; /* For bytes: -65536 x the weight. Negated, 1/2 fits. */
    float real;
} ac_weight;

AC_INLINE ac_weight ac_weight_of(ac_blend blend, float weight)
{
    return ac_blends_bytes(blend) ? (ac_weight){.fixed = (int16_t)(weight * -65536 - 0.5F)}
                                  : (ac_weight){.real = weight};
}

/* `count` runs of `lanes` contiguous lanes. */
typedef struct ac_runs {
    ptrdiff_t count, lanes;
    ac_pair stride;
} ac_runs;

/* The horizontal pass for narrow pixels and for planes. Each step makes one vector of a line: it
 * loads one or two *windows* of 16 bytes from the row, and looks both taps up in them. Two RGB
 * pixels, at the places 0.9 and 3.8:
 *
 *     windows    at 0:  R G B R G B . . .    at 9:  R G B R G B . . .
 *     index             0 1 2 3 4 5                 16 . . 19 . 21
 *     nearer     - 3 - 4 - 5 - 19 - 20 - 21 - - - -
 *     farther    - 0 - 1 - 2 - 16 - 17 - 18 - - - -
 *
 * A dash is an index beyond the windows, which gives 0: so a byte comes out as 256 x. The lanes of
 * the other blends follow each other from index 0, as they would in a tensor. */
typedef struct AC_MAY_ALIAS ac_resize_step {
    uint8_t nearer[AC_VECTOR_BYTES], farther[AC_VECTOR_BYTES];
    union {
        int16_t fixed[AC_VECTOR_BYTES / 2];
        float real[AC_VECTOR_BYTES / 4];
    } weights;
    ptrdiff_t windows[2]; /* Offsets in the row. */
} ac_resize_step;

enum { AC_STEPS_AT_ONCE = 2 }; /* Which gives an in-order core something to do between loads. */

/* Two taps as byte offsets. */
typedef struct AC_MAY_ALIAS ac_tap_offsets {
    ptrdiff_t nearer, farther;
    ac_weight weight;
} ac_tap_offsets;

/* Takes the same `count` steps, a multiple of AC_STEPS_AT_ONCE, in each plane of the row at `src`.
 * A step keeps `planes->lanes` lanes, and may write a whole vector: the next overwrites the rest.
 *
 * A *fused* lookup takes the steps in the two `rows` from `src`, and makes the vertical pass too.
 * Its line holds elements of the output, with the bits that the two passes would give. */
typedef void ac_lookup_kernel(const ac_resize_step *steps, ptrdiff_t count, const ac_runs *planes,
                              const uint8_t *src, uint8_t *line, const ac_tap_offsets *rows);

/* The horizontal pass for pixels whose contiguous channels fill a vector of a line. Each run is a
 * pixel, and has taps of its own. Its stride in the row is 0.
 *
 * Or the vertical pass, whose runs fill a vector of the output and all have the same taps. */
typedef void ac_blend_kernel(const ac_tap_offsets *taps, const ac_runs *runs, const uint8_t *src,
                             uint8_t *dst);

typedef struct ac_resize_kernels {
    ac_lookup_kernel *lookup[2]; /* With one window, and with two. */
    ac_blend_kernel *pixels, *vertical;
    /* The next are fused, and may be NULL. */
    ac_lookup_kernel *fused[2];
    /* For bytes whose weights are all 1/2, as when an image is halved. It has one window, and
     * `nearer` has both taps of each lane side by side. */
    ac_lookup_kernel *average;
} ac_resize_kernels;

/* A backend has kernels for each blend. */
extern const ac_resize_kernels ac_resize_portable[AC_BLENDS], ac_resize_neon[AC_BLENDS];
extern const ac_resize_kernels *const ac_resize_backends[AC_BACKENDS];

#endif
