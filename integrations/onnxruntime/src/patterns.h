/* Functions that a model spells out in several nodes, such as GELU as Div, Erf, Add, Mul, Mul.
 *
 * ONNX Runtime fuses them only after the providers have chosen, and never once a piece is taken. So
 * each becomes one node here, which is taken or left as a whole. */
#ifndef EP_PATTERNS_H
#define EP_PATTERNS_H

#include "model.h"

/* Replaces the nodes of each pattern by one, whose `pieces` they become. Pointers to nodes do not
 * stay valid. Fails if there is no memory. */
bool merge_patterns(onnx_model *model);

#endif
