/** @file
 *  Pad: adds a border of any width on any axes, as NumPy 2 does. See plan.h for the forms.
 *
 *  | Mode | 1 2 3, padded by 4 on each side |
 *  |---|---|
 *  | #AC_PAD_CONSTANT | 0 0 0 0 **1 2 3** 0 0 0 0 |
 *  | #AC_PAD_EDGE | 1 1 1 1 **1 2 3** 3 3 3 3 |
 *  | #AC_PAD_REFLECT | 1 2 3 2 **1 2 3** 2 1 2 3 |
 *  | #AC_PAD_SYMMETRIC | 3 3 2 1 **1 2 3** 3 2 1 1 |
 *  | #AC_PAD_WRAP | 3 1 2 3 **1 2 3** 1 2 3 1 |
 *
 *  A negative width crops, before anything is padded. Only a constant can pad an axis that is, or
 *  is cropped to be, empty. Each element of the output is written once. */
#ifndef AC_PAD_H
#define AC_PAD_H

#include <arm_compute/fill.h>

/** What a border holds. */
typedef enum ac_pad_mode {
    AC_PAD_CONSTANT = 0,  /**< One value. */
    AC_PAD_EDGE = 1,      /**< The nearest element. */
    AC_PAD_REFLECT = 2,   /**< The mirror image, without the element at the edge. */
    AC_PAD_SYMMETRIC = 3, /**< The mirror image, with it. */
    AC_PAD_WRAP = 4,      /**< The other end. */
} ac_pad_mode;

/** What a pad does. */
typedef struct ac_pad_desc {
    int count;                   /**< The number of widths on each side: the input's rank. */
    int64_t before[AC_MAX_RANK]; /**< The width at the start of each axis. */
    int64_t after[AC_MAX_RANK];  /**< The width at its end. */
    ac_pad_mode mode;            /**< What the border holds. */
    /** Whether the constant is `value`. Otherwise it stands for zero, and so is the zero point of a
     *  quantized tensor. */
    bool has_value;
    ac_element value; /**< For the input's type. It must be zero unless `has_value` is set. */
} ac_pad_desc;

/** Describes the output of a pad. */
AC_API ac_status ac_pad_infer(const ac_tensor_info *input_info, const ac_pad_desc *desc,
                              ac_tensor_info *output_info, ac_error *error);

/** Plans a pad. */
AC_API ac_status ac_pad_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                             const ac_pad_desc *desc, const ac_plan_options *options, ac_plan *plan,
                             ac_error *error);

/** Pads in one call. */
AC_API ac_status ac_pad(const ac_tensor_info *input_info, const void *input,
                        const ac_tensor_info *output_info, void *output, const ac_pad_desc *desc,
                        const ac_scheduler *scheduler, ac_error *error);

#endif
