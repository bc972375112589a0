/** @file
 *  Layers: the nodes of a graph. layer_graph.h makes them and owns them.
 *
 *  A layer has a descriptor, a name, input slots, and one output slot that any number of layers may
 *  read. The slot holds two infos: what the caller declared, and what validation last inferred.
 *  Functions that return no status take a layer that is not NULL. */
#ifndef AC_LAYER_H
#define AC_LAYER_H

#include <arm_compute/arithmetic.h>
#include <arm_compute/broadcast.h>
#include <arm_compute/concat.h>
#include <arm_compute/convert.h>
#include <arm_compute/depth_space.h>
#include <arm_compute/gather.h>
#include <arm_compute/map.h>
#include <arm_compute/mean.h>
#include <arm_compute/pad.h>
#include <arm_compute/permute.h>
#include <arm_compute/reduce.h>
#include <arm_compute/reshape.h>
#include <arm_compute/resize.h>
#include <arm_compute/rowwise.h>
#include <arm_compute/sliding_windows.h>
#include <arm_compute/squeeze.h>
#include <arm_compute/strided_slice.h>
#include <arm_compute/tile.h>
#include <arm_compute/top_k.h>
#include <arm_compute/unsqueeze.h>
#include <arm_compute/warp.h>
#include <arm_compute/yuv.h>

#define AC_UNKNOWN_RANK   (-1) /**< In a declared shape: the whole shape is left to inference. */
#define AC_UNKNOWN_EXTENT (-1) /**< In a declared shape: this extent is left to inference. */

/** What a layer does. Inputs, constants and scalars have no input slot. The others have one, unless
 *  their comment says otherwise. */
typedef enum ac_layer_type {
    AC_LAYER_INPUT = 1,           /**< A tensor that the caller gives to each run. */
    AC_LAYER_OUTPUT = 2,          /**< A tensor that each run writes. No layer can read it. */
    AC_LAYER_TRANSPOSE = 3,       /**< ac_permute(): output axis `i` is input axis `order.at[i]`. */
    AC_LAYER_INVERSE_PERMUTE = 4, /**< Arm NN's Permute: input axis `i` goes to `order.at[i]`. */
    AC_LAYER_STRIDED_SLICE = 5,   /**< ac_strided_slice(). */
    AC_LAYER_MEAN = 6,            /**< ac_mean(). */
    AC_LAYER_UNSQUEEZE = 7,       /**< ac_unsqueeze(). */
    AC_LAYER_SQUEEZE = 8,         /**< ac_squeeze(). */
    AC_LAYER_RESHAPE = 9,         /**< ac_reshape(). */
    /** ac_convert(). Each table has one more slot, for a tensor of its type and count. */
    AC_LAYER_CONVERT = 10,
    AC_LAYER_CONSTANT = 11,        /**< A tensor that every run shares: see #ac_constant_desc. */
    AC_LAYER_CONCAT = 12,          /**< ac_concat(), with a slot for each input. */
    AC_LAYER_PAD = 13,             /**< ac_pad(). */
    AC_LAYER_BROADCAST = 14,       /**< ac_broadcast(). */
    AC_LAYER_TILE = 15,            /**< ac_tile(). */
    AC_LAYER_GATHER = 16,          /**< ac_gather(), with the indices in a second slot. */
    AC_LAYER_DEPTH_TO_SPACE = 17,  /**< The result, of rank 4, of ac_depth_to_space_view(). */
    AC_LAYER_SPACE_TO_DEPTH = 18,  /**< The result, of rank 4, of ac_space_to_depth_view(). */
    AC_LAYER_CUSTOM = 19,          /**< The caller's own: see #ac_custom_desc. */
    AC_LAYER_REDUCE = 20,          /**< ac_reduce(). */
    AC_LAYER_SLIDING_WINDOWS = 21, /**< ac_sliding_windows(). */
    AC_LAYER_RESIZE = 22,          /**< ac_resize(). */
    AC_LAYER_SCALAR = 23,          /**< A constant of rank 0 that its descriptor holds. */
    AC_LAYER_UNARY = 24,           /**< ac_unary(). */
    AC_LAYER_BINARY = 25,          /**< ac_binary(), with a slot for each operand. */
    AC_LAYER_SELECT = 26,          /**< ac_select(), with slots for the condition, a and b. */
    AC_LAYER_ROWWISE = 27,         /**< ac_rowwise(). Its weight and bias are binary layers. */
    AC_LAYER_TOP_K = 28,           /**< ac_top_k(): its values, or else its indices. */
    AC_LAYER_MAP = 29,             /**< ac_map(), with a slot for each input. */
    AC_LAYER_YUV_TO_RGB = 30,      /**< ac_yuv_to_rgb(), with slots for Y, U and V. */
    AC_LAYER_WARP = 31,            /**< ac_warp(), with a second slot if it takes matrices. */
} ac_layer_type;

/** A constant. It declares a whole info, as an input does. With all strides 0 it is a fill. */
typedef struct ac_constant_desc {
    /** Its element [0, ..., 0]. The tensor is not copied, and must outlive every compiled graph
     *  that reads it. */
    const void *data;
} ac_constant_desc;

/** A scalar. An f32 may be an operand beside any float or quantized type, as a number is. */
typedef struct ac_scalar_desc {
    ac_type type;                 /**< Its type. */
    ac_element value;             /**< As a fill takes it. */
    ac_quantization quantization; /**< Its quantization, if it has any. */
} ac_scalar_desc;

#define AC_MAX_INFERRING_INPUTS 16 /**< The most inputs of a custom layer that has an `infer`. */

/** A layer of the caller's own, which its `run` computes, or else a workload of the
 *  #ac_workload_factory. For a function of each element, a map is simpler and faster. */
typedef struct ac_custom_desc {
    size_t input_count; /**< Its input slots: any number. */
    void *context;      /**< For the factory, `infer` and `run`. The library does not look at it. */
    /** Sets the shape, the type and any quantization of the output, which start as zeros, from an
     *  info for each input, whose strides mean nothing. Any status but #AC_OK refuses those inputs.
     *  `error` is never NULL. If this is NULL, the layer must declare all three instead. */
    ac_status (*infer)(void *context, const ac_tensor_info *input_infos,
                       ac_tensor_info *output_info, ac_error *error);
    /** Computes the layer on dense tensors, as that of an #ac_workload does, unless a factory takes
     *  the layer over. If this is NULL, a factory must. */
    ac_status (*run)(void *context, const void *const *inputs, void *output,
                     const ac_scheduler *scheduler, ac_error *error);
} ac_custom_desc;

/** A layer's type and its parameters: `{.type = AC_LAYER_MEAN, .mean = {.axes = {2, {1, 2}}}}`. */
typedef struct ac_layer_desc {
    ac_layer_type type; /**< Says which member counts. Inputs, outputs and selects have none. */
    union {
        ac_permute_desc transpose;           /**< For #AC_LAYER_TRANSPOSE. */
        ac_permute_desc inverse_permute;     /**< For #AC_LAYER_INVERSE_PERMUTE. */
        ac_strided_slice_desc strided_slice; /**< For #AC_LAYER_STRIDED_SLICE. */
        ac_mean_desc mean;                   /**< For #AC_LAYER_MEAN. */
        /** For #AC_LAYER_UNSQUEEZE. ac_axes_from_tensor() copies a constant tensor into it. */
        ac_unsqueeze_desc unsqueeze;
        ac_squeeze_desc squeeze;                 /**< For #AC_LAYER_SQUEEZE. */
        ac_reshape_desc reshape;                 /**< For #AC_LAYER_RESHAPE. */
        ac_convert_desc convert;                 /**< For #AC_LAYER_CONVERT. */
        ac_constant_desc constant;               /**< For #AC_LAYER_CONSTANT. */
        ac_concat_desc concat;                   /**< For #AC_LAYER_CONCAT. */
        ac_pad_desc pad;                         /**< For #AC_LAYER_PAD. */
        ac_broadcast_desc broadcast;             /**< For #AC_LAYER_BROADCAST. */
        ac_tile_desc tile;                       /**< For #AC_LAYER_TILE. */
        ac_gather_desc gather;                   /**< For #AC_LAYER_GATHER. */
        ac_depth_space_desc depth_to_space;      /**< For #AC_LAYER_DEPTH_TO_SPACE. */
        ac_depth_space_desc space_to_depth;      /**< For #AC_LAYER_SPACE_TO_DEPTH. */
        ac_custom_desc custom;                   /**< For #AC_LAYER_CUSTOM. */
        ac_reduce_desc reduce;                   /**< For #AC_LAYER_REDUCE. */
        ac_sliding_windows_desc sliding_windows; /**< For #AC_LAYER_SLIDING_WINDOWS. */
        ac_resize_desc resize;                   /**< For #AC_LAYER_RESIZE. */
        ac_scalar_desc scalar;                   /**< For #AC_LAYER_SCALAR. */
        ac_unary_desc unary;                     /**< For #AC_LAYER_UNARY. */
        ac_binary_desc binary;                   /**< For #AC_LAYER_BINARY. */
        ac_rowwise_desc rowwise;                 /**< For #AC_LAYER_ROWWISE. */
        ac_top_k_desc top_k;                     /**< For #AC_LAYER_TOP_K. */
        ac_map_desc map;                         /**< For #AC_LAYER_MAP. */
        ac_yuv_desc yuv_to_rgb;                  /**< For #AC_LAYER_YUV_TO_RGB. */
        ac_warp_desc warp;                       /**< For #AC_LAYER_WARP. */
    };
} ac_layer_desc;

/** A layer. It lives as long as its graph. */
typedef struct ac_layer ac_layer;

/** Works out a layer's output shape from the shapes at its `input_count` slots, with no graph.
 *  Inputs, constants, scalars and custom layers have none to infer. */
AC_API ac_status ac_layer_infer_shape(const ac_layer_desc *desc, const ac_shape *input_shapes,
                                      size_t input_count, ac_shape *output_shape, ac_error *error);

/** Feeds input slot `slot` of `layer` from `source`, a layer of the same graph, in place of
 *  whatever fed it before. */
AC_API ac_status ac_layer_connect(ac_layer *source, ac_layer *layer, size_t slot, ac_error *error);

/** Declares the tensor in a layer's output slot. NULL takes the declaration back.
 *
 *  An **input** or a **constant** needs a whole info, such as ac_tensor_info_dense() gives. Strides
 *  that are left at 0 broadcast its first element; they do not mean dense. A **custom** layer with
 *  no `infer` needs its whole shape and its type, and must be declared anew when the shape or the
 *  type of one of its inputs changes: validation refuses it until then.
 *
 *  Any other layer may leave to inference its rank (#AC_UNKNOWN_RANK), some extents
 *  (#AC_UNKNOWN_EXTENT), its type (#AC_TYPE_UNKNOWN) and its quantization (zeros); validation
 *  checks the rest, and ignores the layout and the valid region. Only a **mean** or a **reduce**
 *  may declare a quantization other than the inferred one. An **output** layer that declares a rank
 *  and strides that are not all 0 is written with those strides, and is otherwise dense. Other
 *  layers' strides are ignored. */
AC_API ac_status ac_layer_declare(ac_layer *layer, const ac_tensor_info *info, ac_error *error);

/** The declared info. With no declaration its rank and type are unknown. */
AC_API const ac_tensor_info *ac_layer_declared_info(const ac_layer *layer);

/** The info that validation or compiling worked out, or NULL if the graph has not passed either
 *  since it last changed. For an input or an output layer it describes the caller's tensor. */
AC_API const ac_tensor_info *ac_layer_inferred_info(const ac_layer *layer);

/** The layer's type and parameters. */
AC_API const ac_layer_desc *ac_layer_descriptor(const ac_layer *layer);

/** The layer's name. Never NULL. */
AC_API const char *ac_layer_name(const ac_layer *layer);

/** How many layers were added to the graph before this one. */
AC_API size_t ac_layer_index(const ac_layer *layer);

/** The number of input slots. */
AC_API size_t ac_layer_input_count(const ac_layer *layer);

/** The layer that feeds input slot `slot`, or NULL if the slot is open or there is no such slot. */
AC_API ac_layer *ac_layer_source(const ac_layer *layer, size_t slot);

/** A constant name for `type`, such as "strided slice". Never NULL. */
AC_API const char *ac_layer_type_name(ac_layer_type type);

/** One callback of a visitor. `error` may be NULL. Any status but #AC_OK ends the visit. */
typedef ac_status ac_layer_callback(void *context, const ac_layer *layer, const ac_layer_desc *desc,
                                    const char *name, ac_error *error);

/** Callbacks for the layer types. Any of them may be NULL. */
typedef struct ac_layer_visitor {
    /** 0, or `sizeof(ac_layer_visitor)` to check that header and library agree. */
    size_t size;
    void *context;                      /**< Handed to each callback. */
    ac_layer_callback *otherwise;       /**< For the types that have no callback of their own. */
    ac_layer_callback *input;           /**< For #AC_LAYER_INPUT. */
    ac_layer_callback *output;          /**< For #AC_LAYER_OUTPUT. */
    ac_layer_callback *transpose;       /**< For #AC_LAYER_TRANSPOSE. */
    ac_layer_callback *inverse_permute; /**< For #AC_LAYER_INVERSE_PERMUTE. */
    ac_layer_callback *strided_slice;   /**< For #AC_LAYER_STRIDED_SLICE. */
    ac_layer_callback *mean;            /**< For #AC_LAYER_MEAN. */
    ac_layer_callback *unsqueeze;       /**< For #AC_LAYER_UNSQUEEZE. */
    ac_layer_callback *squeeze;         /**< For #AC_LAYER_SQUEEZE. */
    ac_layer_callback *reshape;         /**< For #AC_LAYER_RESHAPE. */
    ac_layer_callback *convert;         /**< For #AC_LAYER_CONVERT. */
    ac_layer_callback *constant;        /**< For #AC_LAYER_CONSTANT. */
    ac_layer_callback *concat;          /**< For #AC_LAYER_CONCAT. */
    ac_layer_callback *pad;             /**< For #AC_LAYER_PAD. */
    ac_layer_callback *broadcast;       /**< For #AC_LAYER_BROADCAST. */
    ac_layer_callback *tile;            /**< For #AC_LAYER_TILE. */
    ac_layer_callback *gather;          /**< For #AC_LAYER_GATHER. */
    ac_layer_callback *depth_to_space;  /**< For #AC_LAYER_DEPTH_TO_SPACE. */
    ac_layer_callback *space_to_depth;  /**< For #AC_LAYER_SPACE_TO_DEPTH. */
    ac_layer_callback *custom;          /**< For #AC_LAYER_CUSTOM. */
    ac_layer_callback *reduce;          /**< For #AC_LAYER_REDUCE. */
    ac_layer_callback *sliding_windows; /**< For #AC_LAYER_SLIDING_WINDOWS. */
    ac_layer_callback *resize;          /**< For #AC_LAYER_RESIZE. */
} ac_layer_visitor;

/** Calls the visitor's callback for this layer, if there is one, and returns its status. */
AC_API ac_status ac_layer_visit(const ac_layer *layer, const ac_layer_visitor *visitor,
                                ac_error *error);

#endif
