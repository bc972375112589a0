/* Other frameworks' squeezes and reductions, put as descriptors of this library. */
#include <arm_compute/reduce.h>
#include <arm_compute/reshape.h>

#include "core/checks.h"
#include "operators/axes.h"

ac_status ac_reshape_from_squeeze(const ac_shape *shape, const ac_axes *axes, ac_reshape_desc *desc,
                                  ac_error *error)
{
    AC_TRY(ac_check_shape(shape, "shape", error));
    AC_REQUIRE(axes, error);
    AC_REQUIRE(desc, error);
    const int rank = shape->rank > 0 ? shape->rank : 1; /* A scalar takes a vector's axes. */
    uint32_t listed;
    AC_TRY(ac_axis_set(axes, rank, AC_ALLOW_REPEATS, "axes", &listed, error));

    ac_shape kept = {0};
    for (int axis = 0; axis < shape->rank; axis++)
        if (shape->extents[axis] != 1 || (listed && !ac_has_bit(listed, axis)))
            kept.extents[kept.rank++] = shape->extents[axis];
    *desc = (ac_reshape_desc){.shape = kept};
    return AC_OK;
}

static ac_status copy_params(const ac_shape *shape, const ac_reduce_desc *params,
                             ac_reduce_desc *desc, ac_error *error)
{
    AC_TRY(ac_check_shape(shape, "shape", error));
    AC_REQUIRE(params, error);
    AC_REQUIRE(desc, error);
    *desc = *params;
    return AC_OK;
}

ac_status ac_reduce_from_onnxruntime(const ac_shape *shape, const ac_reduce_desc *params,
                                     ac_reduce_desc *desc, ac_error *error)
{
    AC_TRY(copy_params(shape, params, desc, error));
    if (desc->reduction == AC_REDUCE_MEAN && ac_shape_elements(shape) == 0)
        desc->reduction = AC_REDUCE_SUM;
    return AC_OK;
}

ac_status ac_reduce_from_tflite(const ac_shape *shape, const ac_reduce_desc *params,
                                ac_reduce_desc *desc, ac_error *error)
{
    AC_TRY(copy_params(shape, params, desc, error));
    desc->empty_means_none = true;
    if (shape->rank == 0)
        desc->axes = (ac_axes){0};
    return AC_OK;
}
