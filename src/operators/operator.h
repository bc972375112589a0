/* What all operators share: describing and checking an output. */
#ifndef AC_OPERATORS_OPERATOR_H
#define AC_OPERATORS_OPERATOR_H

#include "core/arithmetic.h"
#include "core/checks.h"
#include "core/error.h"

/* Adds an innermost axis. The rank must be below AC_MAX_RANK. */
static inline void ac_append_axis(ac_tensor_info *info, ptrdiff_t extent, ptrdiff_t stride)
{
    info->shape.extents[info->shape.rank] = extent;
    info->strides[info->shape.rank++] = stride;
}

/* Gives `result` `rank` axes: extent 1 where `inserted` has a bit, and the tensor's elsewhere. */
void ac_insert_unit_axes(const ac_tensor_info *tensor, uint32_t inserted, int rank,
                         ac_tensor_info *result);

/* A result of this rank can be described; else it is unsupported. */
ac_status ac_check_result_rank(int rank, ac_error *error);

/* A descriptor's `sizes[index]` can be made of an axis that has `extent`. */
ac_status ac_check_image_size(int index, int64_t size, ptrdiff_t extent, ac_error *error);

/* Describes a dense tensor of `shape` with the input's type and quantization. `output_info` may be
 * `input_info`. */
ac_status ac_describe_output(const ac_tensor_info *input_info, const ac_shape *shape,
                             ac_tensor_info *output_info, ac_error *error);

/* The output's info is sound, and has the result's shape. */
ac_status ac_check_output_shape(const ac_tensor_info *output_info, const ac_shape *shape,
                                ac_error *error);

/* It also has the result's type. */
ac_status ac_check_output(const ac_tensor_info *output_info, const ac_shape *shape, ac_type type,
                          ac_error *error);

#endif
