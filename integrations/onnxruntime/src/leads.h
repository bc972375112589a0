/* A node's *lead* is how many instructions ONNX Runtime's kernel takes beyond ours. It may be
 * negative. Each function here reads the shapes that the node's values were last built with.
 *
 * The figures are AArch64 instructions, counted on models of one node: about the lowest for each
 * kind of work. tests/test_aarch64.py checks on random models that what they let through does gain.
 */
#ifndef EP_LEADS_H
#define EP_LEADS_H

#include "model.h"

/* -INFINITY where the library is not reliably about as fast. */
double lead_of(const onnx_node *node);

/* Why the node would slow down any partition that has it, or NULL. */
const char *slower_kernel(const onnx_node *node);

/* Whether it copies or transposes. Such a node folds into a pass, which pays for the copy. */
bool moves_data(const onnx_node *node);

bool has_neon(void);

double bytes_of(const onnx_value *value);

#endif
