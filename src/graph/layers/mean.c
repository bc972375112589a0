#include "core/error.h"
#include "graph/layer_kind.h"

static ac_status mean(const ac_tensor_info *input, const ac_layer_desc *desc, ac_shape *shape,
                      unsigned *axes, ac_error *error)
{
    ac_mean_desc keeping = desc->mean;
    keeping.keep_dims = true;
    ac_tensor_info output;
    AC_TRY(ac_mean_infer(input, &keeping, &output, error));

    /* An axis whose extent is 1 already gives the same result, averaged or not. */
    *axes = 0;
    for (int axis = 0; axis < input->shape.rank; axis++)
        if (output.shape.extents[axis] != input->shape.extents[axis])
            *axes |= 1U << axis;

    AC_TRY(ac_mean_infer(input, &desc->mean, &output, error));
    *shape = output.shape;
    return AC_OK;
}

const ac_layer_kind ac_mean_layer = {.name = "mean", .input_count = 1, .reduce = mean};
