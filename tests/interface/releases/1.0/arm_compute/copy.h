/** @file
 *  Copy: any view to any view of the same shape, bit for bit. See plan.h for the forms. */
#ifndef AC_COPY_H
#define AC_COPY_H

#include <arm_compute/plan.h>

/** Describes the dense copy of a tensor. */
AC_API ac_status ac_copy_infer(const ac_tensor_info *input_info, ac_tensor_info *output_info,
                               ac_error *error);

/** Plans a copy. Here and in all data movement, an output of another type or quantization is
 *  #AC_ERROR_UNSUPPORTED. */
AC_API ac_status ac_copy_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                              const ac_plan_options *options, ac_plan *plan, ac_error *error);

/** Copies in one call. */
AC_API ac_status ac_copy(const ac_tensor_info *input_info, const void *input,
                         const ac_tensor_info *output_info, void *output,
                         const ac_scheduler *scheduler, ac_error *error);

#endif
