/** @file
 *  Concat: joins any number of tensors along an axis. Split is its inverse, and gives views. See
 *  plan.h for the forms.
 *
 *  The inputs have one type and one rank, and the same extents on every other axis. Any of them may
 *  be empty. One whose quantization is not the output's is requantized, as by ac_convert().
 *
 *  An input that already lies at its place in the output, with the output's strides, is allowed and
 *  is not copied; if it has to be requantized, that happens in place. Any other input must not
 *  overlap the output. */
#ifndef AC_CONCAT_H
#define AC_CONCAT_H

#include <arm_compute/plan.h>

/** What a concat does. */
typedef struct ac_concat_desc {
    size_t input_count; /**< 1 or more. */
    int axis;           /**< Along which the inputs follow each other. */
    /** The output's quantization. If it is not set, ac_concat_infer() and a layer give the first
     *  input's, and planning takes an output of any quantization. */
    ac_quantization quantization;
} ac_concat_desc;

/** Describes the output of a concat. Here and below, `input_infos` is an array. */
AC_API ac_status ac_concat_infer(const ac_tensor_info *input_infos, const ac_concat_desc *desc,
                                 ac_tensor_info *output_info, ac_error *error);

/** Finds each input's place in `output`, so that whatever makes the input can write it there.
 *  `places` gets one view for each input, with the output's quantization. */
AC_API ac_status ac_concat_views(const ac_tensor_info *input_infos, const ac_view *output,
                                 const ac_concat_desc *desc, ac_view *places, ac_error *error);

/** Plans a concat into an array of `plan_count` plans. It needs one for each input, and one more.
 *  Give its start to ac_plan_run_inputs(). With up to 24 inputs the first plan holds everything,
 *  and may be copied alone or with the array. A longer concat may need the array, and then a run of
 *  any copy is #AC_ERROR_INVALID. */
AC_API ac_status ac_concat_plan(const ac_tensor_info *input_infos,
                                const ac_tensor_info *output_info, const ac_concat_desc *desc,
                                const ac_plan_options *options, ac_plan *plans, size_t plan_count,
                                ac_error *error);

/** Concatenates in one call. */
AC_API ac_status ac_concat(const ac_tensor_info *input_infos, const void *const *inputs,
                           const ac_tensor_info *output_info, void *output,
                           const ac_concat_desc *desc, const ac_scheduler *scheduler,
                           ac_error *error);

/** Cuts a view along `axis` into `count` views, which go to `parts`. `sizes` has their extents on
 *  that axis, which must add up to the view's. NULL asks for equal parts, and is an error if
 *  `count` does not divide the extent. */
AC_API ac_status ac_split_views(const ac_view *view, int axis, const int64_t *sizes, size_t count,
                                ac_view *parts, ac_error *error);

#endif
