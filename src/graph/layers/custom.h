/* A custom layer with no `infer` has no rule for its shape, so its declaration holds only for the
 * inputs that it was made for. The first validation after a declaration notes their shapes and
 * types. Later ones refuse any others, on which the workload might read past its input, until the
 * layer is declared anew. */
#ifndef AC_GRAPH_LAYERS_CUSTOM_H
#define AC_GRAPH_LAYERS_CUSTOM_H

#include "graph/graph.h"

static inline bool ac_infers_itself(const ac_layer *layer)
{
    return layer->desc.type == AC_LAYER_CUSTOM && layer->desc.custom.infer;
}

/* Asks such a layer for its result. */
ac_status ac_infer_custom(const ac_layer *layer, ac_tensor_info *result, ac_error *error);

/* Notes the inputs of every custom layer, in a graph that has just passed validation. */
void ac_note_custom_inputs(ac_graph *graph);

/* Keeps the notes right when `layer`, of any type, is about to be given a declaration. */
void ac_before_declaring(ac_layer *layer);

#endif
