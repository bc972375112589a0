/* Random filters, frames of YUV and warps, leaning towards those that real programs have. */
#ifndef AC_TESTS_OPERATORS_RANDOM_IMAGES_H
#define AC_TESTS_OPERATORS_RANDOM_IMAGES_H

#include "operators/images.h"
#include "support/random.h"

/* A cubic, area or antialiased resize of a tensor that is not a scalar, to at most about `budget`
 * elements. It is never the same as a plain linear one, whose bits follow the strides. */
ac_resize_desc random_filter(test_random *random, const ac_shape *shape, ptrdiff_t budget);

ac_yuv_desc random_yuv(test_random *random);

/* The shape of U and V, with any axes of `luma` halved. */
ac_shape random_chroma_shape(test_random *random, const ac_shape *luma);

/* How cameras and codecs lay YUV out. Android's U and V have a stride of 2, in buffers apart. */
typedef enum yuv_layout {
    NV12,
    NV21,
    NV16,
    NV24,
    I420,
    I422,
    I444,
    YUYV,
    UYVY,
    ANDROID,
    YUV_LAYOUTS
} yuv_layout;

/* A frame of noise, whose rows have `gap` bytes between them. Each buffer ends with a sample. */
image_call random_yuv_frame(test_random *random, yuv_layout layout, ptrdiff_t rows,
                            ptrdiff_t columns, ptrdiff_t gap);

/* A warp of a tensor of rank 2 or more, to at most about `budget` elements for each matrix. */
ac_warp_desc random_warp(test_random *random, const ac_tensor_info *input, ptrdiff_t budget);

/* A few matrices for a warp, with any strides. Some are singular, huge or not finite. */
test_tensor random_matrices(test_random *random, const ac_shape *input, const ac_warp_desc *desc);

/* Any call of a filter, of YUV to RGB or of a warp, with about `budget` elements on each side. */
image_call random_image_call(test_random *random, ac_layer_type type, ptrdiff_t budget);

/* The same, of infos alone. */
image_call random_unread_call(test_random *random, ac_layer_type type, ptrdiff_t budget);

/* Strides for the output of a call: often pixels that are reversed, gapped or in planes. */
ac_tensor_info random_image_output(test_random *random, const image_call *call);

#endif
