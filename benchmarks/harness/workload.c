#include "harness/workload.h"

#include "common/failure.h"
#include "common/reduce_steps.h"
#include "harness/elements.h"
#include "harness/traffic.h"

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

static stage reduce_stage(ac_layer_type kind, const ac_shape *shape, const ac_reduce_desc *desc)
{
    stage result = {.kind = kind, .input_shape = *shape, .output_shape = *shape};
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

static ac_axes row_axes(const ac_shape *shape, ac_axes axes)
{
    return reduce_stage(AC_LAYER_REDUCE, shape, &(ac_reduce_desc){.axes = axes}).axes;
}

static bool follows_mean(const workload *work, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (work->stages[i].kind == AC_LAYER_MEAN)
            return true;
    return false;
}

static bool add_stage(workload *work, size_t index, ac_error *error)
{
    const ac_layer_desc *desc = &work->chain.descs[index];
    const step *s = &work->source->steps.at[index];
    const ac_shape *before = &chain_info(&work->chain, s->sources[0])->shape;
    const ac_shape *after = &chain_info(&work->chain, (tensor_ref){REF_STEP, index})->shape;
    if (ac_shape_elements(after) == 0)
        return FAIL(error, "it leaves no element to measure");

    stage *result = &work->stages[index];
    *result = (stage){.kind = desc->type, .input_shape = *before, .output_shape = *after};
    switch (desc->type) {
    case AC_LAYER_TRANSPOSE: *result = permute_stage(before, &desc->transpose); break;
    case AC_LAYER_STRIDED_SLICE: *result = slice_stage(before, &desc->strided_slice); break;
    case AC_LAYER_MEAN:
        if (follows_mean(work, index))
            return FAIL(error, "a case may have only one mean");
        *result = reduce_stage(desc->type, before, &s->desc.reduce);
        break;
    case AC_LAYER_REDUCE: *result = reduce_stage(desc->type, before, &desc->reduce); break;
    case AC_LAYER_ROWWISE: result->axes = row_axes(before, desc->rowwise.axes); break;
    case AC_LAYER_TOP_K: result->axes = row_axes(before, (ac_axes){1, {desc->top_k.axis}}); break;
    case AC_LAYER_SQUEEZE:
    case AC_LAYER_UNSQUEEZE: result->kind = AC_LAYER_RESHAPE; break;
    default: break;
    }
    return true;
}

static bool is_plain_mean(const step *s)
{
    return s->desc.type == AC_LAYER_REDUCE && s->desc.reduce.reduction == AC_REDUCE_MEAN &&
           s->desc.reduce.type == AC_TYPE_UNKNOWN;
}

/* Whether a mean gets elements of the first input that nothing has converted. A concat, a pad,
 * arithmetic or another reduction would act on the quantization too, so beside those there is none.
 * Nor may YUV have any. */
static bool averages_first_input(const step_list *steps)
{
    for (const step *s = steps->at; s < steps->at + steps->count; s++)
        if (s->desc.type == AC_LAYER_CONCAT || s->desc.type == AC_LAYER_PAD || is_arithmetic(s) ||
            s->desc.type == AC_LAYER_YUV_TO_RGB ||
            (s->desc.type == AC_LAYER_REDUCE && !is_plain_mean(s)))
            return false;
    for (const step *s = steps->at; s < steps->at + steps->count; s++) {
        if (!is_plain_mean(s))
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

/* Whether a tensor is that input, or the result of a chain that starts from it. */
static bool comes_from(const step_list *steps, tensor_ref tensor, size_t input)
{
    while (tensor.kind == REF_STEP)
        tensor = steps->at[tensor.index].sources[0];
    return tensor.kind == REF_INPUT && tensor.index == input;
}

/* The least extent that a gather indexes with this input; 0 if none does. */
static ptrdiff_t indexed_extent(const workload *work, size_t input)
{
    const step_list *steps = &work->source->steps;
    ptrdiff_t least = 0;
    for (size_t i = 0; i < steps->count; i++) {
        if (steps->at[i].desc.type != AC_LAYER_GATHER)
            continue;
        const ac_shape *shape = &work->stages[i].input_shape;
        const ptrdiff_t extent =
            shape->extents[ac_wrap_around(steps->at[i].desc.gather.axis, shape->rank)];
        if (comes_from(steps, steps->at[i].sources[1], input) && (least == 0 || extent < least))
            least = extent;
    }
    return least;
}

static bool is_table(const step_list *steps, size_t input)
{
    for (const step *s = steps->at; s < steps->at + steps->count; s++)
        for (size_t k = 1; s->desc.type == AC_LAYER_CONVERT && k < s->source_count; k++)
            if (comes_from(steps, s->sources[k], input))
                return true;
    return false;
}

static bool seeks_index(const step_list *steps)
{
    for (const step *s = steps->at; s < steps->at + steps->count; s++)
        if (s->desc.type == AC_LAYER_REDUCE && finds_index(s->desc.reduce.reduction))
            return true;
    return false;
}

static bool needs_positive_values(const step *s)
{
    const ac_unary_function f = s->desc.unary.function;
    return s->desc.type == AC_LAYER_UNARY &&
           (f == AC_UNARY_SQRT || f == AC_UNARY_RSQRT || f == AC_UNARY_LOG);
}

/* Activations have both signs, and a kernel's branches may depend on that. */
static filling filling_of(const step_list *steps)
{
    bool is_signed = false;
    for (const step *s = steps->at; s < steps->at + steps->count; s++) {
        if (needs_positive_values(s))
            return FILL_FINE;
        is_signed = is_signed || is_arithmetic(s);
    }
    return is_signed ? FILL_SIGNED : seeks_index(steps) ? FILL_FINE : FILL_COARSE;
}

/* Whether an input weights the elements of a chain that joins two tensors, as the cosines and the
 * sines of a rotary embedding do. */
static bool is_rotary_table(const step_list *steps, size_t input)
{
    bool joins = false;
    bool weights = false;
    for (const step *s = steps->at; s < steps->at + steps->count; s++) {
        joins = joins || (s->desc.type == AC_LAYER_CONCAT && s->source_count == 2);
        weights = weights ||
                  (s->desc.type == AC_LAYER_BINARY && s->desc.binary.function == AC_BINARY_MUL &&
                   s->source_count == 2 && comes_from(steps, s->sources[1], input));
    }
    return input > 0 && joins && weights;
}

/* In a model the two halves of such a table's row are equal, and a peer's kernel counts on it. */
static void repeat_first_halves(const ac_tensor_info *info, char *data)
{
    const size_t length = (size_t)info->shape.extents[info->shape.rank - 1];
    const size_t width = ac_type_size(info->type);
    for (size_t row = 0; row < ac_tensor_bytes(info); row += length * width)
        memcpy(data + row + length / 2 * width, data + row, length / 2 * width);
}

static bool make_inputs(workload *work, ac_error *error)
{
    work->inputs = chain_inputs(&work->chain, error);
    work->next_inputs = chain_inputs(&work->chain, error);
    work->holds_any_values = calloc(work->chain.input_count, sizeof(bool));
    if (!work->inputs || !work->next_inputs || !work->holds_any_values)
        return FAIL(error, "out of memory");
    for (size_t i = 0; i < work->chain.input_count; i++) {
        const ac_tensor_info *info = &work->chain.infos[i];
        void *data = tensor_allocate(ac_tensor_bytes(info));
        if (!data)
            return FAIL(error, "out of memory for an input of %zu bytes", ac_tensor_bytes(info));
        work->inputs[i] = data;
        const size_t count = (size_t)ac_shape_elements(&info->shape);
        const ptrdiff_t extent = indexed_extent(work, i);
        const step_list *steps = &work->source->steps;
        const filling kind = is_table(steps, i) ? FILL_TABLE : filling_of(steps);
        work->holds_any_values[i] = extent == 0 && kind != FILL_TABLE;
        if (extent > 0)
            elements_fill_indices(info->type, data, count, (size_t)extent);
        else
            elements_fill(info->type, data, count, (uint32_t)i, kind);
        if (is_rotary_table(steps, i))
            repeat_first_halves(info, data);
    }
    return true;
}

static size_t room_for(const workload *work, const ac_tensor_info *info)
{
    const size_t bytes = ac_tensor_bytes(info);
    return bytes > work->least_bytes / 2 ? bytes : work->least_bytes / 2;
}

/* Moves the first input into room that is enough for memcpy's too. */
static bool make_room(workload *work, ac_error *error)
{
    work->input_room = room_for(work, &work->input_info);
    work->output_room = room_for(work, &work->output_info);
    void *input = tensor_allocate(work->input_room);
    work->output = tensor_allocate(work->output_room);
    if (!input || !work->output) {
        free(input);
        return FAIL(error, "out of memory for an output of %zu bytes",
                    ac_tensor_bytes(&work->output_info));
    }
    memcpy(input, work->inputs[0], ac_tensor_bytes(&work->input_info));
    free((void *)work->inputs[0]);
    work->inputs[0] = work->input = input;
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
    return make_inputs(result, error) && count_least_bytes(result, &result->least_bytes, error) &&
           make_room(result, error);
}

void workload_free(workload *work)
{
    for (size_t i = 0; work->inputs && i < work->chain.input_count; i++)
        free((void *)work->inputs[i]);
    free(work->inputs);
    free(work->next_inputs);
    free(work->holds_any_values);
    free(work->output);
    free(work->stages);
    chain_free(&work->chain);
    *work = (workload){0};
}

bool is_camera_case(const workload *work)
{
    const ac_layer_desc *descs = work->chain.descs;
    for (const ac_layer_desc *d = descs; d < descs + work->source->steps.count; d++)
        if (d->type == AC_LAYER_YUV_TO_RGB || d->type == AC_LAYER_WARP ||
            (d->type == AC_LAYER_RESIZE &&
             (d->resize.antialias || d->resize.interpolation == AC_INTERPOLATION_CUBIC ||
              d->resize.interpolation == AC_INTERPOLATION_AREA)))
            return true;
    return false;
}

void *tensor_allocate(size_t bytes)
{
    return aligned_alloc(ALIGNMENT, bytes / ALIGNMENT * ALIGNMENT + SLACK);
}
