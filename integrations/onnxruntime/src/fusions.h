/* Nodes that ONNX Runtime will make use of. It asks providers for their nodes after its basic
 * optimisations, and fuses what is left afterwards, so taking one node can undo a whole fusion. */
#ifndef EP_FUSIONS_H
#define EP_FUSIONS_H

#include "model.h"

/* Sets `is_in_attention` for the nodes of each attention that ONNX Runtime may fuse. Fails if there
 * is no memory. */
bool mark_attentions(onnx_model *model);

/* Why a supported node is better left alone, or NULL. It errs toward leaving nodes. */
const char *later_fusion(const onnx_node *node);

#endif
