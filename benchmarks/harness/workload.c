#include "harness/workload.h"

#include "common/failure.h"
#include "harness/elements.h"

#include <stdlib.h>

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

/* Takes `shape` through one more step. */
static bool add_step(workload *work, const ac_layer_desc *desc, ac_shape *shape, ac_error *error)
{
    const ac_shape before = *shape;
    if (ac_layer_infer_shape(desc, &before, 1, shape, error) != AC_OK)
        return false;
    const ptrdiff_t outputs = ac_shape_elements(shape);
    if (outputs == 0)
        return FAIL(error, "it leaves no element to measure");

    if (desc->type == AC_LAYER_TRANSPOSE) {
        work->stages[work->stage_count++] = permute_stage(&before, &desc->transpose);
    } else if (desc->type == AC_LAYER_STRIDED_SLICE) {
        work->stages[work->stage_count++] = slice_stage(&before, &desc->strided_slice);
    } else if (desc->type == AC_LAYER_MEAN) {
        if (work->mean_length)
            return FAIL(error, "a case may have only one mean");
        work->stages[work->stage_count++] = mean_stage(&before, &desc->mean);
        work->mean_length = (size_t)(ac_shape_elements(&before) / outputs);
    }
    return true;
}

static bool describe(ac_type type, const ac_shape *shape, bool after_mean, ac_tensor_info *info,
                     ac_error *error)
{
    if (ac_tensor_info_dense(type, shape, info, error) != AC_OK)
        return false;
    info->quantization = quantization_of(type, after_mean);
    return true;
}

bool workload_make(const bench_case *source, workload *result, ac_error *error)
{
    *result = (workload){.source = source, .stages = calloc(source->steps.count, sizeof(stage))};
    if (!result->stages)
        return FAIL(error, "out of memory");
    ac_shape shape = source->shape;
    if (!describe(source->type, &shape, false, &result->input_info, error))
        return false;
    for (size_t i = 0; i < source->steps.count; i++)
        if (!add_step(result, &source->steps.at[i].desc, &shape, error))
            return FAIL(error, "%s: %s", source->steps.at[i].label, error->message);
    if (!describe(source->type, &shape, result->mean_length > 0, &result->output_info, error))
        return false;

    const size_t input_bytes = ac_tensor_bytes(&result->input_info);
    const size_t output_bytes = ac_tensor_bytes(&result->output_info);
    result->least_bytes = output_bytes * (result->mean_length ? result->mean_length + 1 : 2);
    result->input = tensor_allocate(input_bytes);
    result->output = tensor_allocate(result->least_bytes / 2);
    if (!result->input || !result->output)
        return FAIL(error, "out of memory for an input of %zu bytes", input_bytes);
    elements_fill(source->type, result->input, (size_t)ac_shape_elements(&source->shape));
    return true;
}

void workload_free(workload *work)
{
    free(work->input);
    free(work->output);
    free(work->stages);
    *work = (workload){0};
}

void *tensor_allocate(size_t bytes)
{
    return aligned_alloc(ALIGNMENT, bytes / ALIGNMENT * ALIGNMENT + SLACK);
}
