/* Makes and compiles the graph of a chain. */
#include "common/chain.h"
#include "common/failure.h"

#include <stdlib.h>

typedef struct builder {
    const chain *chain;
    ac_graph *graph;
    ac_layer **layers; /* For each of the chain's tensors. */
    ac_error *error;
} builder;

/* `sources` has a layer for each slot. */
static bool add_layer(const builder *b, const ac_layer_desc *desc, const char *name,
                      ac_layer *const *sources, ac_layer **result)
{
    ac_layer *layer;
    if (ac_graph_add_layer(b->graph, desc, name, &layer, b->error) != AC_OK)
        return false;
    for (size_t slot = 0; sources && slot < ac_layer_input_count(layer); slot++)
        if (ac_layer_connect(sources[slot], layer, slot, b->error) != AC_OK)
            return false;
    *result = layer;
    return true;
}

/* Replaces `*layer` by one with the same stored values and another quantization. */
static bool reinterpret(const builder *b, const step *s, ac_quantization to, ac_layer **layer)
{
    const ac_channel_values one = {.count = 1, .at = {1}};
    const ac_channel_values zero = {.count = 1};
    const ac_layer_desc desc = {.type = AC_LAYER_CONVERT,
                                .convert = {.quantization = to,
                                            .input_scale = one,
                                            .input_zero_point = zero,
                                            .output_scale = one,
                                            .output_zero_point = zero}};
    return add_layer(b, &desc, s->label, layer, layer);
}

/* Puts the layers that feed a step in the order of its slots. */
static bool find_sources(const builder *b, size_t index, ac_layer **sources)
{
    const step *s = &b->chain->steps->at[index];
    for (size_t k = 0; k < s->source_count; k++) {
        const size_t slot = s->desc.type == AC_LAYER_SELECT && k < 2 ? 1 - k : k;
        sources[slot] = b->layers[chain_number(b->chain, s->sources[k])];
    }
    if (takes_matrices(s) && chain_info(b->chain, s->sources[1])->type != AC_TYPE_F32) {
        const ac_layer_desc to_f32 = {.type = AC_LAYER_CONVERT, .convert.type = AC_TYPE_F32};
        return add_layer(b, &to_f32, s->label, &sources[1], &sources[1]);
    }
    const ac_layer_desc number = {.type = AC_LAYER_SCALAR, .scalar = b->chain->numbers[index]};
    if (has_number_operand(s) && !add_layer(b, &number, s->label, NULL, &sources[s->source_count]))
        return false;
    return !has_own_quantization(s) || (reinterpret(b, s, s->operands[0], &sources[0]) &&
                                        reinterpret(b, s, s->operands[1], &sources[1]));
}

static bool add_step(const builder *b, size_t index, ac_layer **layer)
{
    const step *s = &b->chain->steps->at[index];
    ac_layer **sources = calloc(s->source_count + 1, sizeof(ac_layer *));
    const bool added = (sources || FAIL(b->error, "out of memory")) &&
                       find_sources(b, index, sources) &&
                       add_layer(b, &b->chain->descs[index], s->label, sources, layer) &&
                       (!has_own_quantization(s) || reinterpret(b, s, (ac_quantization){0}, layer));
    free(sources);
    return added;
}

static bool requantize(ac_layer *mean, const ac_quantization *from, const ac_quantization *to,
                       ac_error *error)
{
    if (!to || (to->scale == from->scale && to->zero_point == from->zero_point))
        return true;
    if (!mean)
        return FAIL(error,
                    "the output's quantization (scale %g, zero point %ld) differs from the "
                    "input's, but only a mean can requantize, and the steps have none that keeps "
                    "its type; for other steps, use dequantize and quantize",
                    (double)to->scale, (long)to->zero_point);
    const ac_tensor_info info = {.shape.rank = AC_UNKNOWN_RANK, .quantization = *to};
    return ac_layer_declare(mean, &info, error) == AC_OK;
}

static bool build(const builder *b, const ac_quantization *output_quantization)
{
    const chain *c = b->chain;
    const step_list *steps = c->steps;
    ac_layer **layer = b->layers;
    for (size_t i = 0; i < c->input_count + steps->list_count; i++, layer++)
        if (!add_layer(b, &(ac_layer_desc){.type = AC_LAYER_INPUT}, "input", NULL, layer) ||
            ac_layer_declare(*layer, &c->infos[i], b->error) != AC_OK)
            return false;

    ac_layer *last_mean = NULL;
    for (size_t i = 0; i < steps->count; i++, layer++) {
        if (!add_step(b, i, layer))
            return false;
        if (c->descs[i].type == AC_LAYER_MEAN)
            last_mean = *layer;
    }
    return add_layer(b, &(ac_layer_desc){.type = AC_LAYER_OUTPUT}, "output",
                     &b->layers[chain_number(c, steps->result)], &(ac_layer *){NULL}) &&
           requantize(last_mean, &c->infos[0].quantization, output_quantization, b->error);
}

bool chain_compile(const chain *c, const ac_quantization *output_quantization,
                   const ac_compile_options *options, ac_compiled_graph **compiled, ac_error *error)
{
    const size_t tensors = chain_number(c, (tensor_ref){REF_STEP, c->steps->count});
    builder b = {.chain = c, .layers = calloc(tensors, sizeof(ac_layer *)), .error = error};
    if (!b.layers)
        return FAIL(error, "out of memory");
    const bool done = ac_graph_create(NULL, &b.graph, error) == AC_OK &&
                      build(&b, output_quantization) &&
                      ac_graph_compile(b.graph, options, compiled, error) == AC_OK;
    ac_graph_destroy(b.graph);
    free(b.layers);
    return done;
}

const void **chain_inputs(const chain *c, ac_error *error)
{
    const void **inputs = calloc(c->input_count + c->steps->list_count, sizeof *inputs);
    if (!inputs)
        set_failure(error, "out of memory");
    for (size_t i = 0; inputs && i < c->steps->list_count; i++)
        inputs[c->input_count + i] = c->steps->lists[i].at;
    return inputs;
}
