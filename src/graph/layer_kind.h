/* What the graph knows of each layer type. A type is a file in layers/ and a row in this table. */
#ifndef AC_GRAPH_LAYER_KIND_H
#define AC_GRAPH_LAYER_KIND_H

#include <arm_compute/layer.h>

/* The type, and the name of its file, of its ac_NAME_layer and of its callback in a visitor. */
#define AC_LAYER_TABLE(ROW)                                                                        \
    ROW(AC_LAYER_INPUT, input)                                                                     \
    ROW(AC_LAYER_OUTPUT, output)                                                                   \
    ROW(AC_LAYER_TRANSPOSE, transpose)                                                             \
    ROW(AC_LAYER_INVERSE_PERMUTE, inverse_permute)                                                 \
    ROW(AC_LAYER_STRIDED_SLICE, strided_slice)                                                     \
    ROW(AC_LAYER_MEAN, mean)                                                                       \
    ROW(AC_LAYER_UNSQUEEZE, unsqueeze)                                                             \
    ROW(AC_LAYER_SQUEEZE, squeeze)                                                                 \
    ROW(AC_LAYER_RESHAPE, reshape)                                                                 \
    ROW(AC_LAYER_CONVERT, convert)

enum { AC_MAX_LAYER_INPUTS = 7 }; /* A conversion's tensor, and its tables. */

/* Shape inference and folding both follow from `view` or `reduce`; a type has at most one of them.
 * Each gets a dense tensor of bytes, in which a stride or an offset is a count of elements. A type
 * with neither keeps its input's shape. */
typedef struct ac_layer_kind {
    const char *name;
    /* The input slots: so many, and any more that the descriptor asks for. */
    size_t input_count;
    size_t (*further_inputs)(const ac_layer_desc *desc);
    /* Checks the shapes at all slots against the descriptor. */
    ac_status (*check_shapes)(const ac_shape *inputs, const ac_layer_desc *desc, ac_error *error);
    /* Checks the types at all slots, and sets the type and quantization of `output`, which has
     * those of the first. */
    ac_status (*retype)(const ac_tensor_info *const *inputs, const ac_layer_desc *desc,
                        ac_tensor_info *output, ac_error *error);
    /* Edits the view of the input into that of the output. */
    ac_status (*view)(ac_view *view, const ac_layer_desc *desc, ac_error *error);
    /* Gives the output's shape, and a bit for each input axis that is averaged. */
    ac_status (*reduce)(const ac_tensor_info *input, const ac_layer_desc *desc, ac_shape *shape,
                        unsigned *axes, ac_error *error);
} ac_layer_kind;

#define AC_DECLARE_LAYER_KIND(type, name) extern const ac_layer_kind ac_##name##_layer;
AC_LAYER_TABLE(AC_DECLARE_LAYER_KIND)

/* NULL if `type` is not a type. */
const ac_layer_kind *ac_layer_kind_of(ac_layer_type type);

/* The input slots of a layer whose type is known. */
size_t ac_slot_count(const ac_layer_desc *desc);

/* The descriptor is there and has a known type. */
ac_status ac_check_layer_desc(const ac_layer_desc *desc, ac_error *error);

#endif
