/* The methods. Each function gives one to a problem that is otherwise complete, and that may have
 * no terms. */
#ifndef AC_CPU_KERNELS_REDUCE_METHODS_METHODS_H
#define AC_CPU_KERNELS_REDUCE_METHODS_METHODS_H

#include "cpu/kernels/reduce/plan.h"

#if AC_HAVE_NEON
#define AC_IF_NEON(table) (&(table))
#else
#define AC_IF_NEON(table) NULL
#endif

extern ac_reduce_family ac_sum_backends, ac_squares_backends, ac_cast_backends;
extern ac_reduce_family ac_min_backends, ac_max_backends, ac_argmin_backends, ac_argmax_backends;
extern ac_reduce_family ac_moments_backends;

typedef ac_status ac_method_maker(const ac_tensor_info *input, const ac_tensor_info *output,
                                  const ac_reduce_desc *desc, ac_reduce_problem *problem,
                                  ac_error *error);

/* For a type that ac_check_mean_type() allows: the sum or the mean, with the finish of a mean to
 * that type. It also plans the finish's arguments for the squares. */
ac_method_maker ac_mean_method;

/* For those types: the sum or the mean of the elements or of their squares, to any type. */
ac_method_maker ac_sum_method;

/* The sum or the mean of the other integers. */
ac_method_maker ac_wide_sum_method;

ac_method_maker ac_extreme_method, ac_index_method, ac_variance_method;

/* A reducer's `clear`, for partials whose zero bits stand for no terms. */
void ac_clear_to_zero(const ac_reduce_plan_body *plan, void *partials);

#endif
