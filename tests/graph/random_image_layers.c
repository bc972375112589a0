/* The filters, YUV to RGB and warps of random chains, and the side branches that feed them. */
#include "graph/random_chains.h"

#include "graph/random_layers.h"
#include "operators/random_images.h"
#include "operators/resizes.h"
#include "support/random_tensors.h"

static const chain_value *add_layer(random_chain *chain, const chain_value *const *sources,
                                    ac_layer_desc desc)
{
    test_tensor inputs[3];
    for (size_t k = 0; sources[k]; k++)
        inputs[k] = sources[k]->tensor;
    return chain_add(chain, sources, desc, oracle_layer(inputs, &desc, (ac_quantization){0}));
}

static const chain_value *add_cast(random_chain *chain, const chain_value *x, ac_type type)
{
    const test_tensor *from = &x->tensor;
    const ac_layer_desc desc = CONVERT(.type = type);
    const test_tensor to = tensor_dense(type, from->info.shape);
    assert_ok(ac_convert(&from->info, from->data, &to.info, to.data, &desc.convert, NULL, &error));
    return chain_add(chain, VALUES(x), desc, to);
}

/* A new input, perhaps through a cast; or samples of Y itself. */
static const chain_value *add_chroma(test_random *random, random_chain *chain, const chain_value *y,
                                     const ac_shape *shape)
{
    if (shape->rank == 0 || !random_one_in(random, 4)) {
        const bool is_cast = random_one_in(random, 6);
        const chain_value *plane =
            chain_add_input(chain, random_input(random, is_cast ? AC_TYPE_I8 : AC_TYPE_U8, *shape));
        return is_cast ? add_cast(chain, plane, AC_TYPE_U8) : plane;
    }
    ac_strided_slice_desc slice = {
        .count = shape->rank, .begin_mask = UINT32_MAX, .end_mask = UINT32_MAX};
    for (int axis = 0; axis < shape->rank; axis++) {
        const int64_t step = shape->extents[axis] == y->tensor.info.shape.extents[axis] ? 1 : 2;
        slice.strides[axis] = random_one_in(random, 4) ? -step : step;
    }
    return chain_add_movement(chain, y,
                              (ac_layer_desc){AC_LAYER_STRIDED_SLICE, .strided_slice = slice});
}

static const chain_value *add_yuv_to_rgb(test_random *random, random_chain *chain,
                                         const chain_value *y)
{
    if (y->tensor.info.type != AC_TYPE_U8 || y->tensor.info.quantization.scale != 0)
        y = add_cast(chain, y, AC_TYPE_U8);
    const ac_shape chroma = random_chroma_shape(random, &y->tensor.info.shape);
    const chain_value *u = add_chroma(random, chain, y, &chroma);
    const chain_value *v = add_chroma(random, chain, y, &chroma);
    return add_layer(chain, VALUES(y, u, v),
                     (ac_layer_desc){AC_LAYER_YUV_TO_RGB, .yuv_to_rgb = random_yuv(random)});
}

static const chain_value *add_warp(test_random *random, ptrdiff_t budget, random_chain *chain,
                                   const chain_value *x)
{
    const ac_tensor_info *info = &x->tensor.info;
    ac_layer_desc desc = {AC_LAYER_WARP, .warp = random_warp(random, info, budget)};
    if (random_one_in(random, 2))
        return add_layer(chain, VALUES(x), desc);
    desc.warp.takes_matrices = true;
    desc.warp.matrix = (ac_affine){0};
    const chain_value *matrices =
        chain_add_input(chain, random_matrices(random, &info->shape, &desc.warp));
    if (random_one_in(random, 4))
        matrices = chain_add_movement(chain, matrices,
                                      slice(matrices->tensor.info.shape.rank - 2, 1, -3, -1));
    if (random_one_in(random, 6))
        matrices = add_cast(chain, add_cast(chain, matrices, AC_TYPE_F16), AC_TYPE_F32);
    return add_layer(chain, VALUES(x, matrices), desc);
}

const chain_value *chain_add_image_layer(test_random *random, chain_core core, ptrdiff_t budget,
                                         random_chain *chain, const chain_value *x)
{
    const ac_tensor_info *info = &x->tensor.info;
    if (core == YUV)
        return info->shape.rank < AC_MAX_RANK ? add_yuv_to_rgb(random, chain, x) : x;
    if (info->shape.rank < (core == WARPS ? 2 : 1))
        return x;
    if (!has_linear_resize(info->type) || (core == WARPS && info->type == AC_TYPE_U16))
        x = add_cast(chain, x, AC_TYPE_F32);
    if (core == WARPS)
        return add_warp(random, budget, chain, x);
    const ac_resize_desc filter = random_filter(random, &info->shape, budget);
    return add_layer(chain, VALUES(x), (ac_layer_desc){AC_LAYER_RESIZE, .resize = filter});
}
