/* Chooses the nodes to take. A node must be supported, and of no use to ONNX Runtime's own later
 * optimisations. The connected runs of such nodes are the partitions, and those that are estimated
 * to gain are taken. */
#ifndef EP_SELECTION_H
#define EP_SELECTION_H

#include "model.h"
#include "options.h"

/* Tells ONNX Runtime of each partition through `claims`, and counts them in `taken`. `logger` may
 * be NULL. */
OrtStatus *select_partitions(onnx_model *model, const provider_options *options,
                             const OrtLogger *logger, OrtEpGraphSupportInfo *claims, size_t *taken);

#endif
