/* The builder's short calls. Each fills a descriptor for ac_build_layer(). */
#include <arm_compute/builder.h>

#include "core/checks.h"
#include "core/error.h"
#include "core/sized.h"
#include "graph/graph.h"
#include "graph/label.h"
#include "operators/axes.h"

static ac_layer *of_one(ac_builder *builder, const ac_layer_desc *desc, ac_layer *x)
{
    return ac_build_layer(builder, desc, &x, 1);
}

static ac_layer *of_two(ac_builder *builder, const ac_layer_desc *desc, ac_layer *a, ac_layer *b)
{
    return ac_build_layer(builder, desc, (ac_layer *[]){a, b}, 2);
}

/* A NULL `x` is left for the layer that takes it to refuse, under its own label. */
static ac_shape shape_of(ac_builder *builder, const ac_layer *x)
{
    return x ? ac_build_info(builder, x).shape : (ac_shape){0};
}

/* Gives a layer that has just been added, unless the check of a call's own arguments has failed
 * with `status`. Then `cause` becomes the builder's error, under the layer's label. */
static ac_layer *unless_refused(ac_builder *builder, ac_layer *layer, ac_status status,
                                const ac_error *cause)
{
    if (!layer || status == AC_OK)
        return layer;
    builder->error = *cause;
    builder->status = ac_blame(layer, status, &builder->error);
    return NULL;
}

ac_layer *ac_build_scalar(ac_builder *builder, float value)
{
    const ac_layer_desc desc = {AC_LAYER_SCALAR, .scalar = {AC_TYPE_F32, .value.f32 = value}};
    return ac_build_layer(builder, &desc, NULL, 0);
}

/* Gives `x` as an operand beside `other`. A whole number beside i32 or i64 takes that type, as the
 * 15 does in argmax == 15. */
static ac_layer *beside(ac_builder *builder, ac_layer *x, const ac_layer *other)
{
    if (builder->status != AC_OK || !builder->graph || !x || !other ||
        x->desc.type != AC_LAYER_SCALAR || x->desc.scalar.type != AC_TYPE_F32)
        return x;
    const float number = x->desc.scalar.value.f32;
    const ac_type type = ac_build_info(builder, other).type;
    const float beyond = type == AC_TYPE_I64 ? 0x1p63F : type == AC_TYPE_I32 ? 0x1p31F : 0;
    if (!(number >= -beyond && number < beyond) || number != (float)(int64_t)number)
        return x;
    const ac_element value = type == AC_TYPE_I64 ? (ac_element){.i64 = (int64_t)number}
                                                 : (ac_element){.i32 = (int32_t)number};
    const ac_layer_desc desc = {AC_LAYER_SCALAR, .scalar = {type, .value = value}};
    return ac_build_layer(builder, &desc, NULL, 0);
}

ac_layer *ac_build_output(ac_builder *builder, ac_layer *x)
{
    return of_one(builder, &(ac_layer_desc){.type = AC_LAYER_OUTPUT}, x);
}

ac_layer *ac_build_unary(ac_builder *builder, ac_unary_function function, ac_layer *x)
{
    static const ac_error no_bounds = {"a clip needs its bounds: see ac_build_clip()"};
    const float alpha = function == AC_UNARY_LEAKY_RELU ? 0.01F : 0;
    ac_layer *layer =
        of_one(builder, &(ac_layer_desc){AC_LAYER_UNARY, .unary = {function, .alpha = alpha}}, x);
    const ac_status status = function == AC_UNARY_CLIP ? AC_ERROR_INVALID : AC_OK;
    return unless_refused(builder, layer, status, &no_bounds);
}

ac_layer *ac_build_clip(ac_builder *builder, ac_layer *x, float min, float max)
{
    const ac_layer_desc desc = {AC_LAYER_UNARY, .unary = {AC_UNARY_CLIP, .min = min, .max = max}};
    return of_one(builder, &desc, x);
}

ac_layer *ac_build_binary(ac_builder *builder, ac_binary_function function, ac_layer *a,
                          ac_layer *b)
{
    a = beside(builder, a, b);
    b = beside(builder, b, a);
    return of_two(builder, &(ac_layer_desc){AC_LAYER_BINARY, .binary.function = function}, a, b);
}

ac_layer *ac_build_add(ac_builder *builder, ac_layer *a, ac_layer *b)
{
    return ac_build_binary(builder, AC_BINARY_ADD, a, b);
}

ac_layer *ac_build_sub(ac_builder *builder, ac_layer *a, ac_layer *b)
{
    return ac_build_binary(builder, AC_BINARY_SUB, a, b);
}

ac_layer *ac_build_mul(ac_builder *builder, ac_layer *a, ac_layer *b)
{
    return ac_build_binary(builder, AC_BINARY_MUL, a, b);
}

ac_layer *ac_build_div(ac_builder *builder, ac_layer *a, ac_layer *b)
{
    return ac_build_binary(builder, AC_BINARY_DIV, a, b);
}

ac_layer *ac_build_select(ac_builder *builder, ac_layer *condition, ac_layer *a, ac_layer *b)
{
    a = beside(builder, a, b);
    b = beside(builder, b, a);
    return ac_build_layer(builder, &(ac_layer_desc){.type = AC_LAYER_SELECT},
                          (ac_layer *[]){condition, a, b}, 3);
}

ac_layer *ac_build_convert(ac_builder *builder, ac_layer *x, ac_type type)
{
    return of_one(builder, &(ac_layer_desc){AC_LAYER_CONVERT, .convert.type = type}, x);
}

static ac_layer *along_rows(ac_builder *builder, ac_rowwise_function function, ac_layer *x,
                            int axis, float eps)
{
    const ac_layer_desc desc = {AC_LAYER_ROWWISE, .rowwise = {function, {1, {axis}}, .eps = eps}};
    return of_one(builder, &desc, x);
}

ac_layer *ac_build_softmax(ac_builder *builder, ac_layer *x, int axis)
{
    return along_rows(builder, AC_ROWWISE_SOFTMAX, x, axis, 0);
}

ac_layer *ac_build_layer_norm(ac_builder *builder, ac_layer *x, int axis, float eps)
{
    return along_rows(builder, AC_ROWWISE_LAYER_NORM, x, axis, eps);
}

ac_layer *ac_build_rms_norm(ac_builder *builder, ac_layer *x, int axis, float eps)
{
    return along_rows(builder, AC_ROWWISE_RMS_NORM, x, axis, eps);
}

ac_layer *ac_build_reduce(ac_builder *builder, ac_reduction reduction, ac_layer *x, ac_axes axes)
{
    const ac_layer_desc desc = {AC_LAYER_REDUCE, .reduce = {.reduction = reduction, .axes = axes}};
    return of_one(builder, &desc, x);
}

ac_layer *ac_build_top_k(ac_builder *builder, ac_layer *x, int axis, ptrdiff_t k)
{
    return of_one(builder, &(ac_layer_desc){AC_LAYER_TOP_K, .top_k = {.axis = axis, .k = k}}, x);
}

ac_layer *ac_build_top_k_indices(ac_builder *builder, ac_layer *x, int axis, ptrdiff_t k)
{
    const ac_layer_desc desc = {AC_LAYER_TOP_K, .top_k = {.axis = axis, .k = k, .indices = true}};
    return of_one(builder, &desc, x);
}

ac_layer *ac_build_transpose(ac_builder *builder, ac_layer *x, ac_axes order)
{
    return of_one(builder, &(ac_layer_desc){AC_LAYER_TRANSPOSE, .transpose = {order}}, x);
}

ac_layer *ac_build_reshape(ac_builder *builder, ac_layer *x, ac_shape shape)
{
    return of_one(builder, &(ac_layer_desc){AC_LAYER_RESHAPE, .reshape.shape = shape}, x);
}

ac_layer *ac_build_slice(ac_builder *builder, ac_layer *x, int axis, int64_t begin, int64_t end)
{
    /* [:, :, begin:end] for axis 2, and [..., begin:end, :] for axis -2. Neither depends on the
     * extents, which a reshapable graph may change. */
    const int entry = axis >= 0 ? axis : 1;
    ac_layer_desc desc = {.type = AC_LAYER_STRIDED_SLICE};
    ac_strided_slice_desc *slice = &desc.strided_slice;
    ac_error cause;
    const ac_status status =
        ac_resolve_axis(axis, shape_of(builder, x).rank, "slice", &(int){0}, &cause);
    if (status == AC_OK) {
        slice->count = axis >= 0 ? axis + 1 : 1 - axis;
        slice->ellipsis_mask = axis < 0;
        slice->begin_mask = slice->end_mask = ((1U << slice->count) - 1) ^ (1U << entry);
        for (int i = 0; i < slice->count; i++)
            slice->strides[i] = 1;
        slice->begin[entry] = begin;
        slice->end[entry] = end;
    }
    return unless_refused(builder, of_one(builder, &desc, x), status, &cause);
}

ac_layer *ac_build_concat(ac_builder *builder, ac_layer *a, ac_layer *b, int axis)
{
    const ac_layer_desc desc = {AC_LAYER_CONCAT, .concat = {.input_count = 2, .axis = axis}};
    return of_two(builder, &desc, a, b);
}

ac_layer *ac_build_gather(ac_builder *builder, ac_layer *x, ac_layer *indices, int axis)
{
    return of_two(builder, &(ac_layer_desc){AC_LAYER_GATHER, .gather = {axis}}, x, indices);
}

ac_layer *ac_build_resize(ac_builder *builder, ac_layer *x, ac_resize_desc desc)
{
    return of_one(builder, &(ac_layer_desc){AC_LAYER_RESIZE, .resize = desc}, x);
}

/* The conversion would refuse such a count too, but in terms of its own `offset`. */
static ac_status check_channels(ac_shape shape, int axis, size_t count, ac_error *error)
{
    int found;
    AC_TRY(ac_resolve_axis(axis, shape.rank, "mean", &found, error));
    if ((size_t)shape.extents[found] != count)
        return AC_FAIL(error, AC_ERROR_INVALID, "mean has %zu values, but axis %d has extent %td",
                       count, axis, shape.extents[found]);
    return AC_OK;
}

ac_layer *ac_build_normalize(ac_builder *builder, ac_layer *x, int axis, const float *mean,
                             const float *deviation, size_t count)
{
    ac_layer_desc desc = {AC_LAYER_CONVERT, .convert = {AC_TYPE_F32, .axis = axis}};
    ac_error cause;
    ac_status status =
        count > 1 ? check_channels(shape_of(builder, x), axis, count, &cause) : AC_OK;
    if (status == AC_OK)
        status = ac_convert_from_mean_std(mean, deviation, count, &desc.convert, &cause);
    return unless_refused(builder, of_one(builder, &desc, x), status, &cause);
}

ac_layer *ac_build_yuv_to_rgb(ac_builder *builder, ac_layer *y, ac_layer *u, ac_layer *v,
                              ac_yuv_desc desc)
{
    return ac_build_layer(builder, &(ac_layer_desc){AC_LAYER_YUV_TO_RGB, .yuv_to_rgb = desc},
                          (ac_layer *[]){y, u, v}, 3);
}

/* Zeros in these members are sound for ac_warp(), but in a call of the builder mean an omission. */
static ac_status check_nothing_omitted(const ac_warp_desc *desc, int rank, ac_error *error)
{
    if (!desc->takes_matrices && ac_is_zero(&desc->matrix, sizeof desc->matrix))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "a warp needs matrices, or the descriptor's matrix");
    if (ac_is_zero(desc->sizes, sizeof desc->sizes))
        return AC_FAIL(error, AC_ERROR_INVALID, "a warp needs sizes: its rows and its columns");
    if (desc->axes.count == 0 && rank > 3)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "the input has over 3 axes: name its rows and columns in axes");
    return AC_OK;
}

ac_layer *ac_build_warp(ac_builder *builder, ac_layer *x, ac_layer *matrices, ac_warp_desc desc)
{
    desc.takes_matrices |= matrices != NULL;
    ac_layer *layer = ac_build_layer(builder, &(ac_layer_desc){AC_LAYER_WARP, .warp = desc},
                                     (ac_layer *[]){x, matrices}, 1 + (size_t)desc.takes_matrices);
    ac_error cause;
    const ac_status status = check_nothing_omitted(&desc, shape_of(builder, x).rank, &cause);
    return unless_refused(builder, layer, status, &cause);
}
