#include "common/chain.h"

#include "common/completion.h"
#include "common/extents.h"
#include "common/failure.h"

#include <stdlib.h>

size_t chain_number(const chain *c, tensor_ref tensor)
{
    return tensor.index + (tensor.kind != REF_INPUT ? c->input_count : 0) +
           (tensor.kind == REF_STEP ? c->steps->list_count : 0);
}

static size_t tensor_count(const chain *c)
{
    return chain_number(c, (tensor_ref){REF_STEP, c->steps->count});
}

static bool check_source(const chain *c, tensor_ref tensor, ac_error *error)
{
    return tensor.kind != REF_INPUT || tensor.index < c->input_count ||
           FAIL(error, "there is no x%zu: only %zu input%s given", tensor.index, c->input_count,
                c->input_count == 1 ? " is" : "s are");
}

static ac_status infer(const ac_layer_desc *desc, const ac_tensor_info *inputs,
                       ac_tensor_info *result, ac_error *error)
{
    switch (desc->type) {
    case AC_LAYER_CONVERT: return ac_convert_infer(inputs, &desc->convert, result, error);
    case AC_LAYER_CONCAT: return ac_concat_infer(inputs, &desc->concat, result, error);
    case AC_LAYER_GATHER: return ac_gather_infer(inputs, inputs + 1, &desc->gather, result, error);
    case AC_LAYER_REDUCE: return ac_reduce_infer(inputs, &desc->reduce, result, error);
    case AC_LAYER_RESIZE: return ac_resize_infer(inputs, &desc->resize, result, error);
    default: break;
    }
    ac_shape shape;
    ac_status status = ac_layer_infer_shape(desc, &inputs->shape, 1, &shape, error);
    if (status == AC_OK)
        status = ac_tensor_info_dense(inputs->type, &shape, result, error);
    result->quantization = inputs->quantization;
    return status;
}

ac_tensor_info *chain_source_infos(const chain *c, const step *s, ac_error *error)
{
    ac_tensor_info *infos = calloc(s->source_count, sizeof *infos);
    if (!infos)
        set_failure(error, "out of memory");
    for (size_t k = 0; infos && k < s->source_count; k++)
        infos[k] = *chain_info(c, s->sources[k]);
    return infos;
}

static bool infer_step(const chain *c, size_t index, ac_error *error)
{
    const step *s = &c->steps->at[index];
    ac_tensor_info *inputs = chain_source_infos(c, s, error);
    ac_tensor_info *result = &c->infos[chain_number(c, (tensor_ref){REF_STEP, index})];
    const bool inferred = inputs && complete_step(s, inputs, &c->descs[index], error) &&
                          infer(&c->descs[index], inputs, result, error) == AC_OK;
    free(inputs);
    return inferred;
}

/* Compiling finds the same faults, but does not say what shape had reached the step. */
static bool infer_steps(const chain *c, ac_error *error)
{
    for (size_t i = 0; i < c->steps->count; i++) {
        const step *s = &c->steps->at[i];
        for (size_t k = 0; k < s->source_count; k++)
            if (!check_source(c, s->sources[k], error))
                return FAIL(error, "%s: %s", s->label, error->message);
        if (!infer_step(c, i, error))
            return FAIL(error, "%s on shape (%s): %s", s->label,
                        format_extents(&chain_info(c, s->sources[0])->shape).text, error->message);
    }
    return check_source(c, c->steps->result, error);
}

bool chain_make(const step_list *steps, const ac_tensor_info *input_infos, size_t input_count,
                chain *result, ac_error *error)
{
    *result = (chain){.steps = steps, .input_count = input_count};
    result->infos = calloc(tensor_count(result), sizeof *result->infos);
    result->descs = calloc(steps->count + 1, sizeof *result->descs);
    if (!result->infos || !result->descs)
        return FAIL(error, "out of memory for %zu steps", steps->count);
    for (size_t i = 0; i < input_count; i++) {
        result->infos[i] = input_infos[i];
        if (input_infos[i].type == input_infos->type)
            result->infos[i].quantization = input_infos->quantization;
    }
    for (size_t i = 0; i < steps->list_count; i++) {
        const ac_shape shape = {1, {(ptrdiff_t)steps->lists[i].count}};
        if (ac_tensor_info_dense(steps->lists[i].type, &shape, &result->infos[input_count + i],
                                 error))
            return false;
    }
    return infer_steps(result, error);
}

void chain_free(chain *c)
{
    free(c->infos);
    free(c->descs);
    *c = (chain){0};
}

/* A tensor's layer has the tensor's number. */
static bool add_layer(const chain *c, ac_graph *graph, const ac_layer_desc *desc, const char *name,
                      const tensor_ref *sources, ac_layer **layer, ac_error *error)
{
    if (ac_graph_add_layer(graph, desc, name, layer, error) != AC_OK)
        return false;
    for (size_t slot = 0; slot < ac_layer_input_count(*layer); slot++) {
        ac_layer *source = ac_graph_layer(graph, chain_number(c, sources[slot]));
        if (ac_layer_connect(source, *layer, slot, error) != AC_OK)
            return false;
    }
    return true;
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

static bool build(const chain *c, ac_graph *graph, const ac_quantization *output_quantization,
                  ac_error *error)
{
    const step_list *steps = c->steps;
    ac_layer *layer;
    for (size_t i = 0; i < c->input_count + steps->list_count; i++)
        if (ac_graph_add_layer(graph, &(ac_layer_desc){.type = AC_LAYER_INPUT}, "input", &layer,
                               error) != AC_OK ||
            ac_layer_declare(layer, &c->infos[i], error) != AC_OK)
            return false;

    ac_layer *last_mean = NULL;
    for (size_t i = 0; i < steps->count; i++) {
        if (!add_layer(c, graph, &c->descs[i], steps->at[i].label, steps->at[i].sources, &layer,
                       error))
            return false;
        if (c->descs[i].type == AC_LAYER_MEAN)
            last_mean = layer;
    }
    return add_layer(c, graph, &(ac_layer_desc){.type = AC_LAYER_OUTPUT}, "output", &steps->result,
                     &layer, error) &&
           requantize(last_mean, &c->infos[0].quantization, output_quantization, error);
}

bool chain_compile(const chain *c, const ac_quantization *output_quantization,
                   const ac_compile_options *options, ac_compiled_graph **compiled, ac_error *error)
{
    ac_graph *graph = NULL;
    const bool done = ac_graph_create(NULL, &graph, error) == AC_OK &&
                      build(c, graph, output_quantization, error) &&
                      ac_graph_compile(graph, options, compiled, error) == AC_OK;
    ac_graph_destroy(graph);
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
