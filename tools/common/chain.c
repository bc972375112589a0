#include "common/chain.h"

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

/* Steps work on the stored values, whatever quantization the input has for its mean. */
static bool complete_conversion(const chain *c, const step *s, ac_convert_desc *desc,
                                ac_error *error)
{
    ac_channel_values *const constants[] = {&desc->input_zero_point, &desc->offset, &desc->scale,
                                            &desc->output_scale, &desc->output_zero_point};
    const tensor_ref *source = s->sources;
    const ac_tensor_info *input = chain_info(c, *source);
    for (size_t i = 0; i < sizeof constants / sizeof constants[0]; i++) {
        if (constants[i]->table) {
            const ac_tensor_info *table = chain_info(c, *++source);
            constants[i]->table = table->type;
            constants[i]->count = ac_shape_elements(&table->shape);
        }
        if (constants[i]->count > 1 && !s->has_axis)
            return FAIL(error,
                        "a constant has %td values, so axis= must say where the channels lie",
                        constants[i]->count);
    }
    if (input->type < AC_TYPE_I8 || input->type > AC_TYPE_U64) {
        if (desc->input_zero_point.count > 0)
            desc->offset = desc->input_zero_point; /* Only an integer has a zero point. */
        desc->input_zero_point = (ac_channel_values){0};
    } else if (input->quantization.scale != 0) {
        desc->input_scale = (ac_channel_values){.count = 1, .at = {1}};
        if (!desc->input_zero_point.table && desc->input_zero_point.count == 0)
            desc->input_zero_point.count = 1;
    }
    return true;
}

static bool infer(const chain *c, const step *s, ac_layer_desc *desc, ac_tensor_info *result,
                  ac_error *error)
{
    const ac_tensor_info *input = chain_info(c, s->sources[0]);
    *desc = s->desc;
    if (desc->type == AC_LAYER_CONVERT)
        return complete_conversion(c, s, &desc->convert, error) &&
               ac_convert_infer(input, &desc->convert, result, error) == AC_OK;
    ac_shape shape;
    if (ac_layer_infer_shape(desc, &input->shape, 1, &shape, error) != AC_OK ||
        ac_tensor_info_dense(input->type, &shape, result, error) != AC_OK)
        return false;
    result->quantization = input->quantization;
    return true;
}

/* Compiling finds the same faults, but does not say what shape had reached the step. */
static bool infer_steps(const chain *c, ac_error *error)
{
    for (size_t i = 0; i < c->steps->count; i++) {
        const step *s = &c->steps->at[i];
        for (size_t k = 0; k < s->source_count; k++)
            if (!check_source(c, s->sources[k], error))
                return FAIL(error, "%s: %s", s->label, error->message);
        if (!infer(c, s, &c->descs[i], &c->infos[chain_number(c, (tensor_ref){REF_STEP, i})],
                   error))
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
    for (size_t i = 0; i < input_count; i++)
        result->infos[i] = input_infos[i];
    for (size_t i = 0; i < steps->list_count; i++) {
        const ac_shape shape = {1, {(ptrdiff_t)steps->lists[i].count}};
        if (ac_tensor_info_dense(AC_TYPE_F32, &shape, &result->infos[input_count + i], error))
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
                    "input's, but only a mean can requantize and the steps have none; for other "
                    "steps, use dequantize and quantize",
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
