/** @file
 *  Data layouts: which axis of an image tensor is which. */
#ifndef AC_LAYOUT_H
#define AC_LAYOUT_H

#include <arm_compute/status.h>

/** The meaning of a tensor's axes, outermost first. Operators ignore it. */
typedef enum ac_layout {
    AC_LAYOUT_NONE = 0,  /**< The axes have no stated meaning. */
    AC_LAYOUT_NCHW = 1,  /**< Batch, channel, height, width. */
    AC_LAYOUT_NHWC = 2,  /**< Batch, height, width, channel. */
    AC_LAYOUT_NCDHW = 3, /**< Batch, channel, depth, height, width. */
    AC_LAYOUT_NDHWC = 4, /**< Batch, depth, height, width, channel. */
} ac_layout;

/** One letter of a layout. */
typedef enum ac_dimension {
    AC_DIMENSION_BATCH = 0,   /**< N. */
    AC_DIMENSION_CHANNEL = 1, /**< C. */
    AC_DIMENSION_DEPTH = 2,   /**< D. */
    AC_DIMENSION_HEIGHT = 3,  /**< H. */
    AC_DIMENSION_WIDTH = 4,   /**< W. */
} ac_dimension;

/** Finds the axis that holds `dimension`: width in NCHW is 3. Fails if the layout lacks it. */
AC_API ac_status ac_layout_axis(ac_layout layout, ac_dimension dimension, int *axis,
                                ac_error *error);

/** Finds the dimension that `axis` holds. A negative axis counts from the end. */
AC_API ac_status ac_layout_dimension(ac_layout layout, int axis, ac_dimension *dimension,
                                     ac_error *error);

#endif
