/* Steps applied to inputs: the type and shape of each tensor, and the graph that computes them. */
#ifndef AC_TOOLS_CHAIN_H
#define AC_TOOLS_CHAIN_H

#include "common/steps.h"

#include <arm_compute/compiled_graph.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Its tensors are numbered: the inputs, then the steps' lists, then the steps' results. */
typedef struct chain {
    const step_list *steps;
    size_t input_count;
    ac_tensor_info *infos;   /* Of each tensor. Those of results are dense. */
    ac_layer_desc *descs;    /* Of each step, made whole. */
    ac_scalar_desc *numbers; /* Of each step that has one as an operand, in its final type. */
} chain;

/* `input_infos` must be sound, and `steps` must outlive `result`, which needs chain_free() even
 * after a failure. Inputs of the first one's type take its quantization. */
bool chain_make(const step_list *steps, const ac_tensor_info *input_infos, size_t input_count,
                chain *result, ac_error *error);

void chain_free(chain *c);

size_t chain_number(const chain *c, tensor_ref tensor);

static inline const ac_tensor_info *chain_info(const chain *c, tensor_ref tensor)
{
    return &c->infos[chain_number(c, tensor)];
}

/* An array with the info of each of a step's sources, and room for one more. It needs free(), and
 * is NULL if memory runs out. */
ac_tensor_info *chain_source_infos(const chain *c, const step *s, ac_error *error);

/* The graph has one dense output. Its inputs are those of the chain, and then the lists.
 *
 * `output_quantization` is for the result of the last mean; NULL keeps the first input's. With no
 * mean among the steps it must be NULL or that. `options` may be NULL. On success `*compiled` needs
 * ac_compiled_graph_destroy(). */
bool chain_compile(const chain *c, const ac_quantization *output_quantization,
                   const ac_compile_options *options, ac_compiled_graph **compiled,
                   ac_error *error);

/* The array of inputs for a run of that graph, with the lists filled in. It needs free(), and is
 * NULL if memory runs out. */
const void **chain_inputs(const chain *c, ac_error *error);

#ifdef __cplusplus
}
#endif

#endif
