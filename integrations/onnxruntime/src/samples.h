/* Follows two sample runs through a model, without computing any tensor: see sample_size. They show
 * whether a node is supported, which values are shape values, and what a partition would gain.
 *
 * No answer depends on a sample, so where the provider lacks an operator, it may guess. Both
 * functions take the nodes in topological order. */
#ifndef EP_SAMPLES_H
#define EP_SAMPLES_H

#include "model.h"

/* Gives samples to the node's outputs, and to its inputs that no node makes. */
void guess_samples(const onnx_node *node);

/* Compiles the node, which must be a group of its own, for each sample, and corrects the guesses.
 * Returns whether any compiles. */
bool try_on_samples(onnx_model *model, onnx_node *node, ac_error *why);

/* Whether the value differs between the samples. */
bool is_variable(const onnx_value *value);

#endif
