/* What the graph knows of each layer type. A type is defined in layers/, and has a row in this
 * table. */
#ifndef AC_GRAPH_LAYER_KIND_H
#define AC_GRAPH_LAYER_KIND_H

#include "core/element_bits.h"
#include "core/index_map.h"
#include "graph/clip.h"
#include "operators/movement.h"

#include <arm_compute/layer.h>

/* The type, and the name of its ac_NAME_layer. These have a visitor's callback of that name. */
#define AC_VISITED_LAYERS(ROW)                                                                     \
    ROW(AC_LAYER_INPUT, input)                                                                     \
    ROW(AC_LAYER_OUTPUT, output)                                                                   \
    ROW(AC_LAYER_TRANSPOSE, transpose)                                                             \
    ROW(AC_LAYER_INVERSE_PERMUTE, inverse_permute)                                                 \
    ROW(AC_LAYER_STRIDED_SLICE, strided_slice)                                                     \
    ROW(AC_LAYER_MEAN, mean)                                                                       \
    ROW(AC_LAYER_UNSQUEEZE, unsqueeze)                                                             \
    ROW(AC_LAYER_SQUEEZE, squeeze)                                                                 \
    ROW(AC_LAYER_RESHAPE, reshape)                                                                 \
    ROW(AC_LAYER_CONVERT, convert)                                                                 \
    ROW(AC_LAYER_CONSTANT, constant)                                                               \
    ROW(AC_LAYER_CONCAT, concat)                                                                   \
    ROW(AC_LAYER_PAD, pad)                                                                         \
    ROW(AC_LAYER_BROADCAST, broadcast)                                                             \
    ROW(AC_LAYER_TILE, tile)                                                                       \
    ROW(AC_LAYER_GATHER, gather)                                                                   \
    ROW(AC_LAYER_DEPTH_TO_SPACE, depth_to_space)                                                   \
    ROW(AC_LAYER_SPACE_TO_DEPTH, space_to_depth)                                                   \
    ROW(AC_LAYER_CUSTOM, custom)                                                                   \
    ROW(AC_LAYER_REDUCE, reduce)                                                                   \
    ROW(AC_LAYER_SLIDING_WINDOWS, sliding_windows)                                                 \
    ROW(AC_LAYER_RESIZE, resize)

#define AC_LAYER_TABLE(ROW)                                                                        \
    AC_VISITED_LAYERS(ROW)                                                                         \
    ROW(AC_LAYER_TOP_K, top_k)                                                                     \
    ROW(AC_LAYER_SCALAR, scalar)                                                                   \
    ROW(AC_LAYER_YUV_TO_RGB, yuv_to_rgb)                                                           \
    ROW(AC_LAYER_WARP, warp)                                                                       \
    ROW(AC_LAYER_MAP, map)                                                                         \
    ROW(AC_LAYER_UNARY, unary)                                                                     \
    ROW(AC_LAYER_BINARY, binary)                                                                   \
    ROW(AC_LAYER_SELECT, select)                                                                   \
    ROW(AC_LAYER_ROWWISE, rowwise)

struct ac_op_desc;

/* The shapes at a layer's slots: those of its sources, or else a list. */
typedef struct ac_input_shapes {
    const ac_layer *layer;
    const ac_shape *listed;
} ac_input_shapes;

const ac_shape *ac_shape_at(const ac_input_shapes *inputs, size_t slot);

/* A tensor that stands for a shape alone. */
static inline ac_tensor_info ac_any_tensor(const ac_shape *shape)
{
    return (ac_tensor_info){.shape = *shape, .type = AC_TYPE_U8};
}

/* Some elements of an input, and where a layer puts them. Both maps are merged, and give
 * row-major indices. The place ascends. */
typedef struct ac_route {
    ac_index_map picks, place;
    bool fills; /* It puts a value there, and picks nothing. */
} ac_route;

/* A pad of three axes: the inside, and its faces, edges and corners. */
enum { AC_MAX_ROUTES = 27 };

/* All that a layer does with one input. */
typedef struct ac_routes {
    int count;
    ac_route at[AC_MAX_ROUTES];
    ac_element_bits value;
} ac_routes;

struct ac_core;
struct ac_part;

/* Makes a layer the core of a part's recipe: see recipe.h. */
typedef ac_meeting ac_core_rule(const ac_layer *layer, struct ac_core *core, struct ac_part *part);

/* The output's shape follows from `shape`, or else from `view` or `reduce`, or else is the input's.
 * Folding goes by `routes`, `view` or `core`, and by `op`. `view` gets a dense tensor of bytes, in
 * which a stride or an offset is a count of elements. */
typedef struct ac_layer_kind {
    const char *name;
    /* The input slots: so many, and any more that the descriptor asks for. */
    size_t input_count;
    size_t (*further_inputs)(const ac_layer_desc *desc);
    /* For a layer whose info is not inferred: checks the descriptor, and sets that info. */
    ac_status (*accept)(ac_layer *layer, ac_error *error);
    ac_status (*shape)(const ac_input_shapes *inputs, const ac_layer_desc *desc, ac_shape *output,
                       ac_error *error);
    /* Checks the types at all slots, and sets the type and quantization of `output`, which has
     * those of the first. */
    ac_status (*retype)(const ac_layer *layer, ac_tensor_info *output, ac_error *error);
    /* Gives a view of the input with the output's elements, in row-major order. */
    ac_view_rule *view;
    /* The reduction that the layer is. It leaves the type to `retype`. */
    ac_reduce_desc (*reduce)(const ac_layer_desc *desc);
    /* Describes the op that the layer makes of the elements from one slot, and gives the axis along
     * which it varies. With none to make, it leaves both as they are. An op of several inputs takes
     * them from all the slots. */
    ac_status (*op)(const ac_layer *layer, size_t slot, struct ac_op_desc *op, int *axis,
                    ac_error *error);
    /* Finds the routes from one slot into an output that is not empty. The slots before it hold
     * `earlier` elements. It is unsupported if they would be too many. */
    ac_status (*routes)(const ac_layer *layer, size_t slot, ptrdiff_t earlier, ac_routes *routes);
    /* For a reduction, a softmax or a norm, and for a resize where it has no routes. */
    ac_core_rule *core;
    /* For a core that folds nothing but views before it, and reads all its slots where they lie. */
    const struct ac_core_kind *core_of_views;
    /* Plans a pass of the layer's own, where it has no routes. */
    ac_status (*plan)(const ac_layer *layer, const ac_tensor_info *inputs,
                      const ac_plan_options *options, ac_plan *plan, ac_error *error);
} ac_layer_kind;

/* Whether a layer is one op, and so keeps each element in its place. */
static inline bool ac_is_elementwise(const ac_layer_kind *kind)
{
    return kind->op && !kind->routes && !kind->core;
}

#define AC_DECLARE_LAYER_KIND(type, name) extern const ac_layer_kind ac_##name##_layer;
AC_LAYER_TABLE(AC_DECLARE_LAYER_KIND)

/* NULL if `type` is not a type. */
const ac_layer_kind *ac_layer_kind_of(ac_layer_type type);

/* The input slots of a layer whose type is known. */
size_t ac_slot_count(const ac_layer_desc *desc);

/* ac_layer_infer_shape() of sound shapes, one for each slot. A view that is not empty also gives
 * its `picks`: the row-major index in its input of each element. */
ac_status ac_infer_layer_shape(const ac_layer_kind *kind, const ac_layer_desc *desc,
                               const ac_input_shapes *inputs, ac_shape *output, ac_index_map *picks,
                               ac_error *error);

/* The `op` of a layer whose result may have another type or quantization than its input. */
ac_status ac_requantize_slot(const ac_layer *layer, size_t slot, struct ac_op_desc *op, int *axis,
                             ac_error *error);

/* The `shape` of a layer whose inputs broadcast together. */
ac_status ac_broadcast_slots(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                             ac_shape *output, ac_error *error);

/* The descriptor is there and has a known type. */
ac_status ac_check_layer_desc(const ac_layer_desc *desc, ac_error *error);

#endif
