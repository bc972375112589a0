/* The rules for axes that a mean and every other reduction share. A set has a bit for each axis. */
#ifndef AC_OPERATORS_REDUCED_AXES_H
#define AC_OPERATORS_REDUCED_AXES_H

#include "operators/axes.h"
#include "operators/operator.h"

/* The set that a descriptor's list stands for. */
static inline ac_status ac_reduced_axes(const ac_shape *input, const ac_axes *axes,
                                        bool empty_means_none, uint32_t *reduced, ac_error *error)
{
    AC_TRY(ac_axis_set(axes, input->rank, AC_ALLOW_REPEATS, "axes", reduced, error));
    if (axes->count == 0 && !empty_means_none)
        *reduced = (1U << input->rank) - 1;
    return AC_OK;
}

static inline ac_shape ac_reduced_shape(const ac_shape *input, uint32_t reduced, bool keep_dims)
{
    ac_shape shape = {0};
    for (int axis = 0; axis < input->rank; axis++) {
        if (!ac_has_bit(reduced, axis))
            shape.extents[shape.rank++] = input->extents[axis];
        else if (keep_dims)
            shape.extents[shape.rank++] = 1;
    }
    return shape;
}

/* The output as the engine takes it, with extent 1 on the reduced axes. It may lie in `room`. */
static inline const ac_tensor_info *ac_with_reduced_axes(const ac_tensor_info *input,
                                                         const ac_tensor_info *output,
                                                         uint32_t reduced, ac_tensor_info *room)
{
    if (output->shape.rank == input->shape.rank)
        return output;
    *room = (ac_tensor_info){.type = output->type, .quantization = output->quantization};
    ac_insert_unit_axes(output, reduced, input->shape.rank, room);
    return room;
}

#endif
