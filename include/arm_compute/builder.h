/** @file
 *  The builder: a graph written as nested calls, with one check at the end.
 *
 *      ac_builder b = ac_build_start(NULL);
 *      ac_layer *x = ac_build_input(&b, ac_dense(AC_TYPE_F32, AC_SHAPE(197, 768)));
 *      ac_build_output(&b, ac_build_softmax(&b, ac_build_add(&b, x, x), -1));
 *      if (ac_build_finish(&b, &compiled, &error))
 *          puts(error.message);
 *
 *  Each call adds a layer, connects it, infers its info and returns it. The builder keeps its first
 *  error: from then on calls do nothing and return NULL, which any of them takes as a layer.
 *
 *  Inputs and outputs count in the order in which they were added. C and C++ evaluate arguments in
 *  any order, so add each of them in a statement of its own. `builder` must never be NULL. */
#ifndef AC_BUILDER_H
#define AC_BUILDER_H

#include <arm_compute/compiled_graph.h>

/** A graph that is being built. */
typedef struct ac_builder {
    /** The graph so far, on which any call of layer_graph.h may be made. It is NULL once the
     *  builder has finished, or if it could not start. A caller that does not finish owns it, to
     *  compile or to give to ac_graph_destroy(). */
    ac_graph *graph;
    /** For ac_build_finish(). They start as the defaults, but for `owns_workspace`, which is set.
     */
    ac_compile_options options;
    /** The name, in messages, of each layer that is added while it is set. It starts as NULL. */
    const char *name;
    ac_status status; /**< That of the first error, or #AC_OK. Read only. */
    ac_error error;   /**< Its message. Read only. */
} ac_builder;

/** Starts an empty graph. `allocator` is as for ac_graph_create(). */
AC_API ac_builder ac_build_start(const ac_allocator *allocator);

/** Gives the builder's first error, or else compiles its graph. Either way it frees the graph and
 *  its layers, and the builder takes no further call. */
AC_API ac_status ac_build_finish(ac_builder *builder, ac_compiled_graph **compiled,
                                 ac_error *error);

/** A layer's inferred info, or all zeros after an error. */
AC_API ac_tensor_info ac_build_info(ac_builder *builder, const ac_layer *layer);

/** @name Any layer
 *  @{ */

/** A layer whose info is inferred, with one of `inputs` for each of its slots. */
AC_API ac_layer *ac_build_layer(ac_builder *builder, const ac_layer_desc *desc,
                                ac_layer *const *inputs, size_t input_count);

/** A tensor that the caller gives to each run. */
AC_API ac_layer *ac_build_input(ac_builder *builder, ac_tensor_info info);

/** A tensor that every run shares. `data` is not copied: see #ac_constant_desc. */
AC_API ac_layer *ac_build_constant(ac_builder *builder, ac_tensor_info info, const void *data);

/** A number, as an f32 of rank 0. It may be an operand beside any float or quantized type. The
 *  builder's binary calls and its select also take a whole one beside i32 or i64. */
AC_API ac_layer *ac_build_scalar(ac_builder *builder, float value);

/** A layer of the caller's own, with one of `inputs` for each of its slots. Its result has the
 *  shape, type and quantization of `info`. For one that has an `infer`, use ac_build_layer(). */
AC_API ac_layer *ac_build_custom(ac_builder *builder, ac_custom_desc desc, ac_layer *const *inputs,
                                 ac_tensor_info info);

/** Has each run write `x` to a dense tensor of the caller's. */
AC_API ac_layer *ac_build_output(ac_builder *builder, ac_layer *x);

/** ac_layer_declare(), as for an output's strides or a mean's quantization. It infers the whole
 *  graph anew, and returns `layer`. */
AC_API ac_layer *ac_build_declare(ac_builder *builder, ac_layer *layer, ac_tensor_info info);
/** @} */

/** @name Arithmetic
 *  See arithmetic.h.
 *  @{ */

/** Any function of one operand but a clip. Leaky ReLU and hardsigmoid get PyTorch's constants. */
AC_API ac_layer *ac_build_unary(ac_builder *builder, ac_unary_function function, ac_layer *x);

/** min(max(x, `min`), `max`). */
AC_API ac_layer *ac_build_clip(ac_builder *builder, ac_layer *x, float min, float max);

/** Any function of two operands. */
AC_API ac_layer *ac_build_binary(ac_builder *builder, ac_binary_function function, ac_layer *a,
                                 ac_layer *b);

/** a + b. */
AC_API ac_layer *ac_build_add(ac_builder *builder, ac_layer *a, ac_layer *b);

/** a - b. */
AC_API ac_layer *ac_build_sub(ac_builder *builder, ac_layer *a, ac_layer *b);

/** a * b. */
AC_API ac_layer *ac_build_mul(ac_builder *builder, ac_layer *a, ac_layer *b);

/** a / b. */
AC_API ac_layer *ac_build_div(ac_builder *builder, ac_layer *a, ac_layer *b);

/** a where the bool `condition` holds, and else b. */
AC_API ac_layer *ac_build_select(ac_builder *builder, ac_layer *condition, ac_layer *a,
                                 ac_layer *b);

/** The caller's own function, with one of `inputs` for each of its input types. See map.h. */
AC_API ac_layer *ac_build_map(ac_builder *builder, const ac_map_desc *desc,
                              ac_layer *const *inputs);

/** `x` as another type, with no quantization: a cast, or a dequantize. See convert.h. */
AC_API ac_layer *ac_build_convert(ac_builder *builder, ac_layer *x, ac_type type);
/** @} */

/** @name Along axes
 *  A negative axis counts from the last. Multiply and add for a norm's weight and bias.
 *  @{ */

/** The softmax along one axis. */
AC_API ac_layer *ac_build_softmax(ac_builder *builder, ac_layer *x, int axis);

/** LayerNorm along one axis. */
AC_API ac_layer *ac_build_layer_norm(ac_builder *builder, ac_layer *x, int axis, float eps);

/** RMSNorm along one axis. */
AC_API ac_layer *ac_build_rms_norm(ac_builder *builder, ac_layer *x, int axis, float eps);

/** A reduction, which drops its axes. An empty list reduces all, and a variance divides by n. */
AC_API ac_layer *ac_build_reduce(ac_builder *builder, ac_reduction reduction, ac_layer *x,
                                 ac_axes axes);

/** The k highest elements along one axis, in descending order. */
AC_API ac_layer *ac_build_top_k(ac_builder *builder, ac_layer *x, int axis, ptrdiff_t k);

/** Their indices, as i64. */
AC_API ac_layer *ac_build_top_k_indices(ac_builder *builder, ac_layer *x, int axis, ptrdiff_t k);
/** @} */

/** @name Movement
 *  @{ */

/** Axis `i` of the result is axis `order.at[i]` of `x`. */
AC_API ac_layer *ac_build_transpose(ac_builder *builder, ac_layer *x, ac_axes order);

/** The elements of `x` under another shape, in which one extent may be -1. */
AC_API ac_layer *ac_build_reshape(ac_builder *builder, ac_layer *x, ac_shape shape);

/** Python's `begin:end` on one axis: a negative bound counts from the end, and both are clamped. */
AC_API ac_layer *ac_build_slice(ac_builder *builder, ac_layer *x, int axis, int64_t begin,
                                int64_t end);

/** a and then b along one axis. ac_build_layer() joins any number. */
AC_API ac_layer *ac_build_concat(ac_builder *builder, ac_layer *a, ac_layer *b, int axis);

/** The slices of `x` at `indices` on one axis. */
AC_API ac_layer *ac_build_gather(ac_builder *builder, ac_layer *x, ac_layer *indices, int axis);
/** @} */

/** @name Images
 *  @{ */

/** A resize: see resize.h. */
AC_API ac_layer *ac_build_resize(ac_builder *builder, ac_layer *x, ac_resize_desc desc);

/** Bytes as f32: `(x / 255 - mean) / deviation`, with `count` of each for the channels on `axis`,
 *  or 1 for all. See ac_convert_from_mean_std(). */
AC_API ac_layer *ac_build_normalize(ac_builder *builder, ac_layer *x, int axis, const float *mean,
                                    const float *deviation, size_t count);

/** RGB from three planes: see yuv.h. */
AC_API ac_layer *ac_build_yuv_to_rgb(ac_builder *builder, ac_layer *y, ac_layer *u, ac_layer *v,
                                     ac_yuv_desc desc);

/** A warp by `matrices`, which sets `takes_matrices`; or with NULL by the descriptor's own: see
 *  warp.h. An input of over 3 axes needs `axes`. For a camera's frame, see ac_build_frame(). */
AC_API ac_layer *ac_build_warp(ac_builder *builder, ac_layer *x, ac_layer *matrices,
                               ac_warp_desc desc);
/** @} */

#endif
