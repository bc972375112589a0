#include <arm_compute/yuv.h>

#include "cpu/kernels/engines.h"
#include "operators/movement.h"

static ac_status check_plane(const ac_tensor_info *plane, const char *name, ac_error *error)
{
    AC_TRY(ac_check_info(plane, name, error));
    if (plane->type != AC_TYPE_U8 || !ac_same_quantization(plane, &(ac_tensor_info){0}))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED, "%s: type %s%s, but a plane is plain u8", name,
                       ac_type_name(plane->type),
                       plane->quantization.scale != 0 ? ", quantized" : "");
    return AC_OK;
}

static ac_status resolve(const ac_tensor_info *y_info, const ac_tensor_info *u_info,
                         const ac_tensor_info *v_info, const ac_yuv_desc *desc, ac_shape *shape,
                         ac_error *error)
{
    AC_TRY(check_plane(y_info, "y_info", error));
    AC_TRY(check_plane(u_info, "u_info", error));
    AC_TRY(check_plane(v_info, "v_info", error));
    AC_REQUIRE(desc, error);
    if ((unsigned)desc->matrix > AC_YUV_BT2020)
        return AC_FAIL(error, AC_ERROR_INVALID, "matrix is %d, which is not an ac_yuv_matrix",
                       (int)desc->matrix);
    *shape = y_info->shape;
    const ac_shape *chroma = &u_info->shape;
    if (!ac_shape_equal(chroma, &v_info->shape))
        return AC_FAIL(error, AC_ERROR_INVALID, "v_info: shape %s is not that of u_info, %s",
                       ac_format_shape(&v_info->shape).text, ac_format_shape(chroma).text);
    bool suits = chroma->rank == shape->rank;
    for (int a = 0; suits && a < shape->rank; a++)
        suits = chroma->extents[a] == shape->extents[a] ||
                chroma->extents[a] == shape->extents[a] - shape->extents[a] / 2;
    if (!suits)
        return AC_FAIL(
            error, AC_ERROR_INVALID,
            "u_info: shape %s, but each extent must be that of y_info, %s, or half of it "
            "rounded up",
            ac_format_shape(chroma).text, ac_format_shape(shape).text);
    AC_TRY(ac_check_result_rank(shape->rank + 1, error));
    shape->extents[shape->rank++] = 3;
    return ac_check_shape(shape, "the result", error);
}

ac_status ac_yuv_to_rgb_infer(const ac_tensor_info *y_info, const ac_tensor_info *u_info,
                              const ac_tensor_info *v_info, const ac_yuv_desc *desc,
                              ac_tensor_info *output_info, ac_error *error)
{
    ac_shape shape;
    AC_TRY(resolve(y_info, u_info, v_info, desc, &shape, error));
    return ac_describe_output(y_info, &shape, output_info, error);
}

ac_status ac_yuv_to_rgb_plan(const ac_tensor_info *y_info, const ac_tensor_info *u_info,
                             const ac_tensor_info *v_info, const ac_tensor_info *output_info,
                             const ac_yuv_desc *desc, const ac_plan_options *options, ac_plan *plan,
                             ac_error *error)
{
    AC_REQUIRE(plan, error);
    ac_shape shape;
    AC_TRY(resolve(y_info, u_info, v_info, desc, &shape, error));
    AC_TRY(ac_check_movement_output(y_info, output_info, &shape, error));
    const ac_tensor_info planes[] = {*y_info, *u_info, *v_info};
    AC_TRY(ac_shape_elements(&shape) == 0
               ? ac_plan_empty_output(options, plan, error)
               : ac_plan_yuv_engine(planes, output_info, desc, &AC_WHOLE_RESULT, NULL, options,
                                    plan, error));
    ac_add_further_input(plan, "u", &planes[1]);
    ac_add_further_input(plan, "v", &planes[2]);
    return AC_OK;
}

ac_status ac_yuv_to_rgb(const ac_tensor_info *y_info, const void *y, const ac_tensor_info *u_info,
                        const void *u, const ac_tensor_info *v_info, const void *v,
                        const ac_tensor_info *output_info, void *output, const ac_yuv_desc *desc,
                        const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_yuv_to_rgb_plan(y_info, u_info, v_info, output_info, desc, NULL, &plan, error));
    return ac_plan_run_inputs(&plan, (const void *[]){y, u, v}, 3, output, scheduler, error);
}
