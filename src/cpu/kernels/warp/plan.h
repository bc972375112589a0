/* The plan of a warp: a painter of planar rows. The places of a row lie on a line, so the pixels
 * whose taps are all in the image are one run, which a kernel takes:
 *
 *     . . r k k k k k k k k k k k k r r . .      k: the kernel's    r: the rim    .: outside
 *
 * The others are sampled one by one, to the same bits. */
#ifndef AC_CPU_KERNELS_WARP_PLAN_H
#define AC_CPU_KERNELS_WARP_PLAN_H

#include "cpu/kernels/canvas.h"
#include "cpu/warp_kernels.h"

/* A row of a matrix gives one coordinate of the input: x, and then y. Its columns are for those of
 * the output, and then for a constant. */
enum { AC_X, AC_Y, AC_COORDINATES };

/* One coordinate of the input. */
typedef struct ac_warped_axis {
    ptrdiff_t extent, stride;
    ptrdiff_t lowest, highest; /* The first taps that the kernel can take. */
} ac_warped_axis;

/* One coordinate of the output, of which the canvas takes `first`, `first` + `step` and so on. */
typedef struct ac_warp_target {
    ptrdiff_t extent, first, step;
    int axis; /* Among the canvas's axes. */
} ac_warp_target;

typedef struct AC_MAY_ALIAS ac_warp_plan_body {
    ac_canvas canvas;
    ac_type type;
    bool repeats_edge;
    ac_element_bits value;
    uint32_t fraction_mask;
    int64_t rounding; /* It is added to each place, whose fraction is then masked. */
    ac_warped_axis input[AC_COORDINATES];
    ac_warp_target output[AC_COORDINATES];

    ac_affine matrix;
    bool takes_matrices;                       /* As its second input, in place of `matrix`. */
    ptrdiff_t first_matrix, matrix_strides[3]; /* The first stride is along `matrix_axis`. */
    int matrix_axis;

    ac_warp_kernel *kernel; /* It may be NULL. */
    int near;               /* The coordinate that comes first in an ac_warp_run's pairs. */
    ptrdiff_t kernel_channels;
} ac_warp_plan_body;

/* paint.c */
ac_painter ac_paint_warp;

#endif
