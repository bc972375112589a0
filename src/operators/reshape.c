#include "operators/reshape.h"

#include "core/index_map.h"
#include "core/text.h"
#include "cpu/kernels/engines.h"
#include "operators/movement.h"

enum { INFERRED = -1 };

ac_status ac_resolve_reshape(const ac_shape *input, const ac_reshape_desc *desc, ac_shape *shape,
                             ac_error *error)
{
    AC_REQUIRE(desc, error);
    if (desc->shape.rank == 0)
        AC_TRY(ac_check_shape(&desc->shape, "shape", error));
    *shape = desc->shape;
    ptrdiff_t *inferred = NULL;
    for (int axis = 0; axis < shape->rank && axis < AC_MAX_RANK; axis++) {
        ptrdiff_t *extent = &shape->extents[axis];
        if (*extent == INFERRED) {
            if (inferred)
                return AC_FAIL(error, AC_ERROR_INVALID,
                               "shape: axis %d is a second -1, and only one extent can be inferred",
                               axis);
            inferred = extent;
            *extent = 1;
        } else if (*extent == 0 && desc->zero_copies_extent) {
            if (axis >= input->rank)
                return AC_FAIL(
                    error, AC_ERROR_INVALID,
                    "shape: the 0 on axis %d has no extent to copy in an input of rank %d", axis,
                    input->rank);
            *extent = input->extents[axis];
        }
    }
    const ptrdiff_t known = ac_shape_elements(shape);
    if (known < 0)
        return ac_check_shape(shape, "shape", error);

    const ptrdiff_t elements = ac_shape_elements(input);
    if (inferred && known == 0)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "shape: the -1 in %s cannot be inferred beside an extent of 0",
                       ac_format_shape(&desc->shape).text);
    if (inferred ? elements % known != 0 : elements != known)
        return AC_FAIL(error, AC_ERROR_INVALID, "shape: %s does not fit the %td elements of %s",
                       ac_format_shape(&desc->shape).text, elements, ac_format_shape(input).text);
    if (inferred)
        *inferred = elements / known;
    return AC_OK;
}

static ac_status regroup_axes(const ac_tensor_info *input, const void *descriptor, ac_view *view,
                              ac_error *error)
{
    ac_shape shape;
    AC_TRY(ac_resolve_reshape(&input->shape, descriptor, &shape, error));
    view->info.shape = shape;
    if (ac_shape_elements(&shape) == 0)
        return AC_OK; /* Any strides will do. */
    const ac_index_map map = ac_index_map_of(input, AC_ALL_AXES);
    if (!ac_index_map_strides(&map, &shape, view->info.strides))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "view: its strides cannot express %s as %s without a copy",
                       ac_format_shape(&input->shape).text, ac_format_shape(&shape).text);
    return AC_OK;
}

ac_status ac_reshape_infer(const ac_tensor_info *input_info, const ac_reshape_desc *desc,
                           ac_tensor_info *output_info, ac_error *error)
{
    AC_TRY(ac_check_info(input_info, "input_info", error));
    ac_shape shape;
    AC_TRY(ac_resolve_reshape(&input_info->shape, desc, &shape, error));
    return ac_describe_output(input_info, &shape, output_info, error);
}

ac_status ac_reshape_view(ac_view *view, const ac_reshape_desc *desc, ac_error *error)
{
    return ac_movement_view(view, desc, regroup_axes, error);
}

ac_status ac_reshape_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                          const ac_reshape_desc *desc, const ac_plan_options *options,
                          ac_plan *plan, ac_error *error)
{
    AC_REQUIRE(plan, error);
    AC_TRY(ac_check_info(input_info, "input_info", error));
    ac_shape shape;
    AC_TRY(ac_resolve_reshape(&input_info->shape, desc, &shape, error));
    AC_TRY(ac_check_movement_output(input_info, output_info, &shape, error));

    if (ac_shape_elements(&shape) == 0)
        return ac_plan_copy_engine(output_info, 0, output_info, options, plan, error);
    ac_index_map from = ac_index_map_of(input_info, AC_ALL_AXES);
    ac_index_map to = ac_index_map_of(output_info, AC_ALL_AXES);
    if (!ac_index_map_match(&from, &to))
        return ac_plan_row_major_copy(input_info, output_info, options, plan, error);
    const ac_tensor_info input = ac_index_map_info(&from, input_info);
    const ac_tensor_info output = ac_index_map_info(&to, output_info);
    return ac_plan_copy_engine(&input, 0, &output, options, plan, error);
}

ac_status ac_reshape(const ac_tensor_info *input_info, const void *input,
                     const ac_tensor_info *output_info, void *output, const ac_reshape_desc *desc,
                     const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_reshape_plan(input_info, output_info, desc, NULL, &plan, error));
    return ac_plan_run(&plan, input, output, scheduler, error);
}
