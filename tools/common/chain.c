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
    case AC_LAYER_UNARY: return ac_unary_infer(inputs, &desc->unary, result, error);
    case AC_LAYER_BINARY: return ac_binary_infer(inputs, inputs + 1, &desc->binary, result, error);
    case AC_LAYER_SELECT: return ac_select_infer(inputs + 1, inputs, inputs + 2, result, error);
    case AC_LAYER_ROWWISE: return ac_rowwise_infer(inputs, &desc->rowwise, result, error);
    case AC_LAYER_TOP_K:
        return ac_top_k_infer(inputs, &desc->top_k, desc->top_k.indices ? NULL : result,
                              desc->top_k.indices ? result : NULL, error);
    case AC_LAYER_YUV_TO_RGB:
        return ac_yuv_to_rgb_infer(inputs, inputs + 1, inputs + 2, &desc->yuv_to_rgb, result,
                                   error);
    case AC_LAYER_WARP:
        return ac_warp_infer(inputs, desc->warp.takes_matrices ? inputs + 1 : NULL, &desc->warp,
                             result, error);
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
    ac_tensor_info *infos = calloc(s->source_count + 1, sizeof *infos);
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
    const bool inferred = inputs && complete_operands(s, inputs, &c->numbers[index], error) &&
                          complete_step(s, inputs, &c->descs[index], error) &&
                          infer(&c->descs[index], inputs, result, error) == AC_OK;
    if (has_own_quantization(s))
        result->quantization = (ac_quantization){0};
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
    result->numbers = calloc(steps->count + 1, sizeof *result->numbers);
    if (!result->infos || !result->descs || !result->numbers)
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
    free(c->numbers);
    *c = (chain){0};
}
