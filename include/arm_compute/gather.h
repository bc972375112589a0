/** @file
 *  Gather: takes slices along one axis at a tensor of indices, as ONNX's Gather and NumPy's `take`.
 *  See plan.h for the forms.
 *
 *  The axes of the indices replace that axis: [50000, 384] at indices [2, 7] gives [2, 7, 384].
 *  Indices have any integer type, rank and strides, and count as they are stored. On an axis of
 *  extent n they lie in -n to n - 1, and a negative one counts from the end. A run checks them all
 *  before it writes anything, and a bad one is #AC_ERROR_INVALID, with its place and its value in
 *  the message. If the output is empty, no index is read. */
#ifndef AC_GATHER_H
#define AC_GATHER_H

#include <arm_compute/plan.h>

/** What a gather does. */
typedef struct ac_gather_desc {
    int axis; /**< The input's axis that the indices are for. */
} ac_gather_desc;

/** Describes the output of a gather. */
AC_API ac_status ac_gather_infer(const ac_tensor_info *input_info,
                                 const ac_tensor_info *indices_info, const ac_gather_desc *desc,
                                 ac_tensor_info *output_info, ac_error *error);

/** Plans a gather. Give ac_plan_run_inputs() the input and then the indices. */
AC_API ac_status ac_gather_plan(const ac_tensor_info *input_info,
                                const ac_tensor_info *indices_info,
                                const ac_tensor_info *output_info, const ac_gather_desc *desc,
                                const ac_plan_options *options, ac_plan *plan, ac_error *error);

/** Gathers in one call. */
AC_API ac_status ac_gather(const ac_tensor_info *input_info, const void *input,
                           const ac_tensor_info *indices_info, const void *indices,
                           const ac_tensor_info *output_info, void *output,
                           const ac_gather_desc *desc, const ac_scheduler *scheduler,
                           ac_error *error);

#endif
