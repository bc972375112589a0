/* Runs a fused node, on ONNX Runtime's buffers and thread pool. */
#ifndef EP_RUN_H
#define EP_RUN_H

#include "fused_node.h"

/* Many threads may run one node at once. */
OrtStatus *run_fused_node(fused_node *fused, OrtKernelContext *context);

#endif
