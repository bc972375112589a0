/** @file
 *  Strided slice, by TensorFlow's rules. See plan.h for the forms. */
#ifndef AC_STRIDED_SLICE_H
#define AC_STRIDED_SLICE_H

#include <arm_compute/plan.h>

/** The most entries in a slice: 8 shrinks, 8 new axes and an ellipsis. */
#define AC_MAX_SLICE_ENTRIES 17

/** What a strided slice does. All zeros keep the whole tensor. With a `count` of 0, every other
 *  member must be zero too.
 *
 *  Bit `i` of a mask belongs to entry `i`, not to axis `i`; bits past the last entry are ignored.
 *  Each entry is the first of these that applies:
 *  1. An ellipsis keeps whole the axes that the others leave over. A list that has no ellipsis is
 *     read as if it ended with one.
 *  2. A new axis has extent 1 and uses no input axis.
 *  3. A shrink takes the index `begin`, which must be in range, and drops the axis. Its stride must
 *     be positive.
 *  4. A range runs from `begin` up to, or down to, `end`, which is excluded. A negative one counts
 *     from the end of the axis, and both are clamped. Its stride must not be 0. */
typedef struct ac_strided_slice_desc {
    int count;                             /**< The number of entries. */
    int64_t begin[AC_MAX_SLICE_ENTRIES];   /**< Where each entry starts. */
    int64_t end[AC_MAX_SLICE_ENTRIES];     /**< Where each entry stops. */
    int64_t strides[AC_MAX_SLICE_ENTRIES]; /**< The step of each entry, in elements. */
    uint32_t begin_mask;       /**< Ranges that ignore `begin` and start at the far end. */
    uint32_t end_mask;         /**< Ranges that ignore `end` and run to the far end. */
    uint32_t ellipsis_mask;    /**< The ellipsis: at most one. */
    uint32_t new_axis_mask;    /**< The new axes. */
    uint32_t shrink_axis_mask; /**< The shrinks. */
} ac_strided_slice_desc;

/** The indices that a slice takes from one input axis, with masks and clamping worked out. */
typedef struct ac_slice_bounds {
    ptrdiff_t start;  /**< The first index. */
    ptrdiff_t stop;   /**< Excluded; -1 when a backward range runs through index 0. */
    int64_t stride;   /**< The step. */
    ptrdiff_t extent; /**< How many indices there are. */
} ac_slice_bounds;

/** Fills `desc` from the `count` entries of an ONNX Slice on a tensor of `shape`. `axes` may
 *  be NULL, and so may `steps`. Unlike in TensorFlow, the start of a backward range is clamped into
 *  the axis. */
AC_API ac_status ac_strided_slice_from_onnx(const ac_shape *shape, size_t count,
                                            const int64_t *starts, const int64_t *ends,
                                            const int64_t *axes, const int64_t *steps,
                                            ac_strided_slice_desc *desc, ac_error *error);

/** As ac_strided_slice_from_onnx(), with the one rule in which ONNX Runtime departs from ONNX: an
 *  end of `INT32_MAX` or `INT64_MAX` runs to the far end of the axis, also going backward. */
AC_API ac_status ac_strided_slice_from_onnxruntime(const ac_shape *shape, size_t count,
                                                   const int64_t *starts, const int64_t *ends,
                                                   const int64_t *axes, const int64_t *steps,
                                                   ac_strided_slice_desc *desc, ac_error *error);

/** Fills `desc` from a StridedSlice of TensorFlow Lite on a tensor of `shape`. `params` holds its
 *  entries and masks, and may be `desc` itself. Two rules differ from TensorFlow's:
 *  - A shrink that `begin_mask` marks takes index 0.
 *  - With the option `offset`, a range's `end` counts from its first index. */
AC_API ac_status ac_strided_slice_from_tflite(const ac_shape *shape,
                                              const ac_strided_slice_desc *params, bool offset,
                                              ac_strided_slice_desc *desc, ac_error *error);

/** Fills `desc` from a begin and a size for each of the `count` axes of `shape`, as in TensorFlow
 *  Lite's Slice. A negative begin counts from the end and size -1 takes the rest of the axis. A box
 *  that leaves the tensor is an error. */
AC_API ac_status ac_strided_slice_from_size(const ac_shape *shape, size_t count,
                                            const int64_t *begin, const int64_t *size,
                                            ac_strided_slice_desc *desc, ac_error *error);

/** Resolves the slice on each input axis, into `bounds[0]` to `bounds[shape->rank - 1]`. */
AC_API ac_status ac_strided_slice_bounds(const ac_shape *shape, const ac_strided_slice_desc *desc,
                                         ac_slice_bounds *bounds, ac_error *error);

/** Describes the output of a strided slice. */
AC_API ac_status ac_strided_slice_infer(const ac_tensor_info *input_info,
                                        const ac_strided_slice_desc *desc,
                                        ac_tensor_info *output_info, ac_error *error);

/** Slices a view. */
AC_API ac_status ac_strided_slice_view(ac_view *view, const ac_strided_slice_desc *desc,
                                       ac_error *error);

/** Keeps `size` indices of one axis of a view, from `begin` on. As in
 *  ac_strided_slice_from_size(), a negative `begin` counts from the end, size -1 takes the rest,
 *  and indices outside the axis are an error. */
AC_API ac_status ac_crop_view(ac_view *view, int axis, int64_t begin, int64_t size,
                              ac_error *error);

/** Reverses one axis of a view. */
AC_API ac_status ac_flip_view(ac_view *view, int axis, ac_error *error);

/** Plans a strided slice. */
AC_API ac_status ac_strided_slice_plan(const ac_tensor_info *input_info,
                                       const ac_tensor_info *output_info,
                                       const ac_strided_slice_desc *desc,
                                       const ac_plan_options *options, ac_plan *plan,
                                       ac_error *error);

/** Slices in one call. */
AC_API ac_status ac_strided_slice(const ac_tensor_info *input_info, const void *input,
                                  const ac_tensor_info *output_info, void *output,
                                  const ac_strided_slice_desc *desc, const ac_scheduler *scheduler,
                                  ac_error *error);

#endif
