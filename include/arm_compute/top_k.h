/** @file
 *  Top-k: the k highest or lowest elements along one axis, in order, and their indices. See plan.h
 *  for the forms.
 *
 *  It takes every integer and float type. Among equals the lower index comes first, -0 equals +0,
 *  and NaN is above everything. The values are the input's own bits, with its type and
 *  quantization. The indices are i64 or i32. Each output has the input's shape, with k on the axis,
 *  and either may be left out.
 *
 *  A row of n elements takes a time of the order of n log k at most, whatever their order. */
#ifndef AC_TOP_K_H
#define AC_TOP_K_H

#include <arm_compute/plan.h>

/** What a top-k does. */
typedef struct ac_top_k_desc {
    int axis;      /**< The axis along which elements are compared. */
    ptrdiff_t k;   /**< How many are kept: from 0 to the extent of that axis. */
    bool smallest; /**< Whether it keeps the lowest, ascending, and not the highest, descending. */
    /** Whether a layer, which has one output, gives the indices and not the values. The functions
     *  below ignore it. */
    bool indices;
    /** i64 or i32. If it is not set, ac_top_k_infer() and a layer give i64, and planning takes
     *  either. */
    ac_type index_type;
} ac_top_k_desc;

/** Describes the outputs of a top-k. One of `values_info` and `indices_info` may be NULL. */
AC_API ac_status ac_top_k_infer(const ac_tensor_info *input_info, const ac_top_k_desc *desc,
                                ac_tensor_info *values_info, ac_tensor_info *indices_info,
                                ac_error *error);

/** Plans a top-k. The info of an output that is not wanted is NULL. A plan with both outputs needs
 *  ac_top_k_run(); ac_plan_run() takes one with either. */
AC_API ac_status ac_top_k_plan(const ac_tensor_info *input_info, const ac_tensor_info *values_info,
                               const ac_tensor_info *indices_info, const ac_top_k_desc *desc,
                               const ac_plan_options *options, ac_plan *plan, ac_error *error);

/** Runs a plan of ac_top_k_plan(). The pointers are checked as ac_plan_run() checks them, and the
 *  two outputs must not meet. The pointer to an output that was not planned must be NULL. */
AC_API ac_status ac_top_k_run(const ac_plan *plan, const void *input, void *values, void *indices,
                              const ac_scheduler *scheduler, ac_error *error);

/** Runs a top-k in one call. An output that is not wanted has NULL for its info and its pointer. */
AC_API ac_status ac_top_k(const ac_tensor_info *input_info, const void *input,
                          const ac_tensor_info *values_info, void *values,
                          const ac_tensor_info *indices_info, void *indices,
                          const ac_top_k_desc *desc, const ac_scheduler *scheduler,
                          ac_error *error);

#endif
