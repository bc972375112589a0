#include "harness/workload.h"

#include "common/failure.h"
#include "harness/elements.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64, SLACK = 4 * ALIGNMENT };

static ac_quantization quantization_of(ac_type type, bool after_mean)
{
    if (type != AC_TYPE_I8 && type != AC_TYPE_U8)
        return (ac_quantization){0};
    const int32_t middle = type == AC_TYPE_U8 ? 128 : 0;
    return after_mean ? (ac_quantization){0.04F, middle - 2} : (ac_quantization){0.05F, middle + 3};
}

static stage permute_stage(const ac_shape *shape, const ac_permute_desc *desc)
{
    stage result = {
        .kind = AC_LAYER_TRANSPOSE, .input_shape = *shape, .axes = {.count = shape->rank}};
    for (int i = 0; i < shape->rank; i++)
        result.axes.at[i] = desc->order.count ? ac_wrap_around(desc->order.at[i], shape->rank)
                                              : shape->rank - 1 - i;
    result.output_shape = ac_permute_shape(shape, &result.axes);
    return result;
}

static stage slice_stage(const ac_shape *shape, const ac_strided_slice_desc *desc)
{
    stage result = {.kind = AC_LAYER_STRIDED_SLICE, .input_shape = *shape, .output_shape = *shape};
    ac_strided_slice_bounds(shape, desc, result.bounds, NULL);
    for (int axis = 0; axis < shape->rank; axis++) {
        ac_slice_bounds *bounds = &result.bounds[axis];
        result.output_shape.extents[axis] = bounds->extent;
        if (bounds->extent == 1) /* Its step is never taken, and may be of any size. */
            bounds->stride = 1;
    }
    return result;
}

static stage mean_stage(const ac_shape *shape, const ac_mean_desc *desc)
{
    stage result = {.kind = AC_LAYER_MEAN, .input_shape = *shape, .output_shape = *shape};
    for (int axis = 0; axis < shape->rank; axis++) {
        bool reduced = desc->axes.count == 0 && !desc->empty_means_none;
        for (int i = 0; i < desc->axes.count; i++)
            reduced = reduced || ac_wrap_around(desc->axes.at[i], shape->rank) == axis;
        if (reduced) {
            result.axes.at[result.axes.count++] = axis;
            result.output_shape.extents[axis] = 1;
        }
    }
    return result;
}

static bool add_stage(workload *work, size_t index, ac_error *error)
{
    const ac_layer_desc *desc = &work->chain.descs[index];
    const ac_shape *before =
        &chain_info(&work->chain, work->source->steps.at[index].sources[0])->shape;
    const ptrdiff_t outputs =
        ac_shape_elements(&chain_info(&work->chain, (tensor_ref){REF_STEP, index})->shape);
    if (outputs == 0)
        return FAIL(error, "it leaves no element to measure");

    stage *result = &work->stages[index];
    switch (desc->type) {
    case AC_LAYER_TRANSPOSE: *result = permute_stage(before, &desc->transpose); break;
    case AC_LAYER_STRIDED_SLICE: *result = slice_stage(before, &desc->strided_slice); break;
    case AC_LAYER_CONVERT:
        *result =
            (stage){.kind = AC_LAYER_CONVERT, .input_shape = *before, .output_shape = *before};
        break;
    case AC_LAYER_MEAN:
        if (work->mean_length)
            return FAIL(error, "a case may have only one mean");
        *result = mean_stage(before, &desc->mean);
        work->mean_length = (size_t)(ac_shape_elements(before) / outputs);
        break;
    default: result->kind = AC_LAYER_RESHAPE;
    }
    return true;
}

/* Whether a mean gets elements of the first input that nothing has converted. */
static bool averages_first_input(const step_list *steps)
{
    for (const step *s = steps->at; s < steps->at + steps->count; s++) {
        if (s->desc.type != AC_LAYER_MEAN)
            continue;
        tensor_ref from = s->sources[0];
        while (from.kind == REF_STEP && steps->at[from.index].desc.type != AC_LAYER_CONVERT)
            from = steps->at[from.index].sources[0];
        return from.kind == REF_INPUT && from.index == 0;
    }
    return false;
}

static bool make_chain(workload *work, ac_error *error)
{
    const bench_case *source = work->source;
    ac_tensor_info *infos = calloc(source->input_count, sizeof *infos);
    if (!infos)
        return FAIL(error, "out of memory");
    memcpy(infos, source->inputs, source->input_count * sizeof *infos);
    if (averages_first_input(&source->steps)) {
        infos->quantization = quantization_of(infos->type, false);
        work->after_mean = quantization_of(infos->type, true);
    }
    work->input_info = *infos;
    const bool made = chain_make(&source->steps, infos, source->input_count, &work->chain, error);
    free(infos);
    return made;
}

/* Each output needs its own elements of the tensor that its chain starts from, and all tables. */
static size_t count_least_bytes(const workload *work)
{
    const step_list *steps = &work->source->steps;
    size_t bytes = ac_tensor_bytes(&work->output_info);
    size_t elements = (size_t)ac_shape_elements(&work->output_info.shape);
    tensor_ref from = steps->result;
    for (; from.kind == REF_STEP; from = steps->at[from.index].sources[0]) {
        const step *s = &steps->at[from.index];
        elements *= s->desc.type == AC_LAYER_MEAN ? work->mean_length : 1;
        for (size_t k = 1; k < s->source_count; k++)
            bytes += ac_tensor_bytes(chain_info(&work->chain, s->sources[k]));
    }
    return bytes + elements * ac_type_size(chain_info(&work->chain, from)->type);
}

static size_t room_for(const workload *work, const ac_tensor_info *info)
{
    const size_t bytes = ac_tensor_bytes(info);
    return bytes > work->least_bytes / 2 ? bytes : work->least_bytes / 2;
}

static bool make_tensors(workload *work, ac_error *error)
{
    work->inputs = chain_inputs(&work->chain, error);
    work->input_room = room_for(work, &work->input_info);
    work->output_room = room_for(work, &work->output_info);
    work->output = tensor_allocate(work->output_room);
    if (!work->inputs || !work->output)
        return FAIL(error, "out of memory for an output of %zu bytes",
                    ac_tensor_bytes(&work->output_info));
    for (size_t i = 0; i < work->chain.input_count; i++) {
        const ac_tensor_info *info = &work->chain.infos[i];
        void *data = tensor_allocate(i == 0 ? work->input_room : ac_tensor_bytes(info));
        if (!data)
            return FAIL(error, "out of memory for an input of %zu bytes", ac_tensor_bytes(info));
        elements_fill(info->type, data, (size_t)ac_shape_elements(&info->shape), i > 0);
        work->inputs[i] = data;
        work->input = i == 0 ? data : work->input;
    }
    return true;
}

bool workload_make(const bench_case *source, workload *result, ac_error *error)
{
    const step_list *steps = &source->steps;
    *result = (workload){.source = source, .stages = calloc(steps->count + 1, sizeof(stage))};
    if (!result->stages)
        return FAIL(error, "out of memory");
    if (!make_chain(result, error))
        return false;
    for (size_t i = 0; i < steps->count; i++)
        if (!add_stage(result, i, error))
            return FAIL(error, "%s: %s", steps->at[i].label, error->message);
    result->output_info = *chain_info(&result->chain, steps->result);
    if (result->output_info.quantization.scale != 0)
        result->output_info.quantization = result->after_mean;
    result->least_bytes = count_least_bytes(result);
    return make_tensors(result, error);
}

void workload_free(workload *work)
{
    for (size_t i = 0; work->inputs && i < work->chain.input_count; i++)
        free((void *)work->inputs[i]);
    free(work->inputs);
    free(work->output);
    free(work->stages);
    chain_free(&work->chain);
    *work = (workload){0};
}

void *tensor_allocate(size_t bytes)
{
    return aligned_alloc(ALIGNMENT, bytes / ALIGNMENT * ALIGNMENT + SLACK);
}
