/** @file
 *  From a camera's frame to a model's input, by one descriptor. The frame is turned, mirrored,
 *  fitted, made RGB and normalised, in that order as far as the result shows. */
#ifndef AC_IMAGE_H
#define AC_IMAGE_H

#include <arm_compute/builder.h>
#include <arm_compute/compiled_graph.h>
#include <arm_compute/warp.h>
#include <arm_compute/yuv.h>

/** How a frame's bytes lie. A run takes a pointer to each of its planes. */
typedef enum ac_frame_format {
    AC_FRAME_RGB = 1,  /**< One plane, of 3 bytes a pixel. */
    AC_FRAME_BGR = 2,  /**< Likewise. */
    AC_FRAME_RGBA = 3, /**< One plane, of 4 bytes a pixel. The fourth is ignored. */
    AC_FRAME_BGRA = 4, /**< Likewise. */
    AC_FRAME_GREY = 5, /**< One plane, of 1 byte a pixel. */
    AC_FRAME_NV12 = 6, /**< Y, and then a plane of U and V for each 2 by 2 pixels. */
    AC_FRAME_NV21 = 7, /**< Y, and then a plane of V and U. */
    /** Y, U and V, the last two for each 2 by 2 pixels. With a `chroma_step`, it is any of
     *  Android's YUV_420_888. */
    AC_FRAME_I420 = 8,
    AC_FRAME_YUYV = 9, /**< One plane, of Y, U, Y and V for each 2 pixels of a row. */
} ac_frame_format;

/** A frame, as the camera gives it. */
typedef struct ac_frame_info {
    ac_frame_format format; /**< Its format. */
    ptrdiff_t width;        /**< Its columns, before any turn. */
    ptrdiff_t height;       /**< Its rows. */
    /** For each plane, the bytes from one row to the next: all 0 if there are no gaps. A negative
     *  one is for rows that lie bottom up, and the pointer is still to the top one. */
    ptrdiff_t pitches[3];
    /** For #AC_FRAME_I420, the bytes from one sample of U or V to the next: Android's pixel stride.
     *  0 is 1. */
    ptrdiff_t chroma_step;
    ac_yuv_desc yuv; /**< For the formats of YUV. */
} ac_frame_info;

/** Adds an input for each of a frame's planes, and gives its picture as u8: RGB [H,W,3], or
 *  [H,W,1] for grey. It is for chains that ac_image_compile() does not make, such as warps. */
AC_API ac_layer *ac_build_frame(ac_builder *builder, ac_frame_info frame);

/** What becomes of a frame whose shape is not the model's. */
typedef enum ac_fit {
    AC_FIT_STRETCH = 0,   /**< Each axis is scaled by itself. */
    AC_FIT_LETTERBOX = 1, /**< All of it is scaled to fit, and lies in the middle of two bars. */
    AC_FIT_CROP = 2,      /**< It is scaled to cover, and the middle is taken. */
} ac_fit;

/** The filter that a model was trained with. There is no default, since a wrong one costs accuracy
 *  with no other sign. */
typedef enum ac_filter {
    AC_FILTER_NEAREST = 1,            /**< Pillow's `NEAREST`. */
    AC_FILTER_LINEAR = 2,             /**< OpenCV's `INTER_LINEAR`, and TensorFlow's default. */
    AC_FILTER_CUBIC = 3,              /**< OpenCV's `INTER_CUBIC`. */
    AC_FILTER_AREA = 4,               /**< OpenCV's `INTER_AREA`, where that shrinks. */
    AC_FILTER_LINEAR_ANTIALIASED = 5, /**< Pillow's `BILINEAR`, and torchvision's default. */
    AC_FILTER_CUBIC_ANTIALIASED = 6,  /**< Pillow's `BICUBIC`. */
} ac_filter;

/** The whole job. */
typedef struct ac_image_desc {
    ac_frame_info frame; /**< What a run is given. */
    int degrees;         /**< A clockwise turn: any multiple of 90. */
    bool mirror;         /**< Swaps left and right, after the turn. */
    ac_fit fit;          /**< How the frame gets the model's size. */
    /** For #AC_FIT_CROP, what the shorter side is scaled to, as 256 is for a crop of 224. 0 is the
     *  least that covers the model's input. */
    ptrdiff_t short_side;
    uint8_t bar_level; /**< For #AC_FIT_LETTERBOX: the bars' grey, before it is normalised. */
    ac_filter filter;  /**< How the frame is scaled. */
    bool bgr;          /**< Whether the model, `mean` and `deviation` have the order B, G, R. */
    /** A level x becomes `(x / 255 - mean) / deviation`, channel by channel. If both are all zeros,
     *  it stays 0 to 255. Otherwise a model of integers needs a quantization. */
    float mean[3];
    float deviation[3]; /**< See `mean`. */
    /** The model's input, with its type, quantization and strides. It is [H,W,C] or [C,H,W],
     *  perhaps after an axis of 1, and C is 3, or 1 for grey. Where the shape could be either, as
     *  [3,9,3] could, its `layout` must tell. */
    ac_tensor_info model;
} ac_image_desc;

/** Compiles the graph for a job. Give ac_compiled_graph_run() the planes, and the model's input as
 *  its one output.
 *
 *  @param desc     The job.
 *  @param options  NULL for the defaults, but with `owns_workspace`.
 *  @param compiled Receives the graph.
 *  @param to_frame Receives the map from a point of the model's input to that point of the frame,
 *                  both with pixel centres at whole numbers. It may be NULL.
 *  @param error    Receives the reason for a failure; may be NULL. */
AC_API ac_status ac_image_compile(const ac_image_desc *desc, const ac_compile_options *options,
                                  ac_compiled_graph **compiled, ac_affine *to_frame,
                                  ac_error *error);

#endif
