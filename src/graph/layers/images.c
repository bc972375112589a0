/* YUV to RGB, and the warp. Both are cores: see cores/images.c. */
#include "core/error.h"
#include "graph/recipe.h"

/* Infers the info of either layer from those at its slots. */
static ac_status infer(const ac_layer_desc *desc, const ac_tensor_info *inputs,
                       ac_tensor_info *output, ac_error *error)
{
    if (desc->type == AC_LAYER_YUV_TO_RGB)
        return ac_yuv_to_rgb_infer(&inputs[0], &inputs[1], &inputs[2], &desc->yuv_to_rgb, output,
                                   error);
    return ac_warp_infer(&inputs[0], desc->warp.takes_matrices ? &inputs[1] : NULL, &desc->warp,
                         output, error);
}

static ac_status infer_shape(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                             ac_shape *output, ac_error *error)
{
    /* A type that suits every slot and every `value`. */
    const ac_type type = desc->type == AC_LAYER_WARP ? AC_TYPE_F32 : AC_TYPE_U8;
    ac_tensor_info infos[AC_MAX_VIEWS];
    for (size_t slot = 0; slot < ac_slot_count(desc); slot++)
        infos[slot] = (ac_tensor_info){*ac_shape_at(inputs, slot), .type = type};
    AC_TRY(infer(desc, infos, infos, error));
    *output = infos->shape;
    return AC_OK;
}

static ac_status retype(const ac_layer *layer, ac_tensor_info *output, ac_error *error)
{
    ac_tensor_info infos[AC_MAX_VIEWS];
    for (size_t slot = 0; slot < layer->slot_count; slot++)
        infos[slot] = layer->slots[slot].source->inferred;
    return infer(&layer->desc, infos, output, error);
}

static size_t count_matrices(const ac_layer_desc *desc)
{
    return desc->warp.takes_matrices;
}

const ac_layer_kind ac_yuv_to_rgb_layer = {.name = "YUV to RGB",
                                           .input_count = 3,
                                           .shape = infer_shape,
                                           .retype = retype,
                                           .core_of_views = &ac_yuv_core};

const ac_layer_kind ac_warp_layer = {.name = "warp",
                                     .input_count = 1,
                                     .further_inputs = count_matrices,
                                     .shape = infer_shape,
                                     .retype = retype,
                                     .core_of_views = &ac_warp_core};
