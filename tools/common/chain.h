/* Turns steps into a compiled graph with one input and one dense output. */
#ifndef AC_TOOLS_CHAIN_H
#define AC_TOOLS_CHAIN_H

#include "common/steps.h"

#include <arm_compute/compiled_graph.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `input_info` must be sound. `output_quantization` is for the result of the last mean; NULL keeps
 * the input's. Only a mean can change it, so with no mean among the steps it must be NULL or the
 * input's. `options` may be NULL. On success `*compiled` needs ac_compiled_graph_destroy(). */
bool chain_compile(const step_list *steps, const ac_tensor_info *input_info,
                   const ac_quantization *output_quantization, const ac_compile_options *options,
                   ac_compiled_graph **compiled, ac_error *error);

#ifdef __cplusplus
}
#endif

#endif
