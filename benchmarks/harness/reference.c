#include "harness/reference.h"

#include "common/failure.h"
#include "harness/elements.h"
#include "harness/placement.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Visits a shape in row-major order, and keeps an offset in elements. */
typedef struct walk {
    ac_shape shape;
    ptrdiff_t strides[AC_MAX_RANK];
    ptrdiff_t index[AC_MAX_RANK];
    ptrdiff_t offset;
} walk;

static walk dense_walk(const ac_shape *shape)
{
    walk result = {.shape = *shape};
    ptrdiff_t stride = 1;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        result.strides[axis] = stride;
        stride *= shape->extents[axis];
    }
    return result;
}

static void advance(walk *w)
{
    for (int axis = w->shape.rank - 1; axis >= 0; axis--) {
        w->offset += w->strides[axis];
        if (++w->index[axis] < w->shape.extents[axis])
            return;
        w->offset -= w->strides[axis] * w->shape.extents[axis];
        w->index[axis] = 0;
    }
}

static size_t count_of(const ac_shape *shape)
{
    return (size_t)ac_shape_elements(shape);
}

static void copy_view(const stage *s, const bounds *input, bounds *output)
{
    const walk dense = dense_walk(&s->input_shape);
    walk from = {.shape = s->output_shape};
    for (int axis = 0; axis < from.shape.rank; axis++) {
        if (s->kind == AC_LAYER_TRANSPOSE) {
            from.strides[axis] = dense.strides[s->axes.at[axis]];
        } else {
            from.strides[axis] = dense.strides[axis] * (ptrdiff_t)s->bounds[axis].stride;
            from.offset += dense.strides[axis] * s->bounds[axis].start;
        }
    }
    const size_t count = count_of(&s->output_shape);
    for (size_t i = 0; i < count; i++, advance(&from))
        output[i] = input[from.offset];
}

static double requantize(const workload *work, double value)
{
    const ac_quantization from = work->input_info.quantization;
    const ac_quantization to = work->after_mean;
    if (from.scale == 0)
        return value;
    const double lowest = work->input_info.type == AC_TYPE_U8 ? 0 : INT8_MIN;
    const double exact = (value - from.zero_point) * from.scale / to.scale + to.zero_point;
    return fmin(fmax(exact, lowest), lowest + UINT8_MAX);
}

/* Of a mean whose terms have this mean magnitude. */
static double promised_error(ac_type type, double magnitude)
{
    switch (type) {
    case AC_TYPE_F16: return magnitude * (1e-5 + 0x1p-11) + 0x1p-24;
    case AC_TYPE_BF16: return magnitude * (1e-5 + 0x1p-8);
    case AC_TYPE_F32: return magnitude * 1e-5;
    case AC_TYPE_F64: return magnitude * 1e-13;
    case AC_TYPE_I32: return 1;
    default: return 0.5 + 0x1p-10;
    }
}

/* `output` must hold zeros. */
static bool average(const workload *work, const stage *s, ac_type type, const bounds *input,
                    bounds *output)
{
    const size_t count = count_of(&s->output_shape);
    double *magnitudes = calloc(count, sizeof *magnitudes);
    if (!magnitudes)
        return false;
    walk to = dense_walk(&s->output_shape);
    to.shape = s->input_shape;
    for (int i = 0; i < s->axes.count; i++)
        to.strides[s->axes.at[i]] = 0;
    for (size_t i = 0; i < count * work->mean_length; i++, advance(&to)) {
        output[to.offset].low += input[i].low;
        output[to.offset].high += input[i].high;
        magnitudes[to.offset] += fmax(-input[i].low, input[i].high);
    }
    const double length = (double)work->mean_length;
    for (size_t i = 0; i < count; i++) {
        const double error = promised_error(type, magnitudes[i] / length);
        output[i].low = requantize(work, output[i].low / length) - error;
        output[i].high = requantize(work, output[i].high / length) + error;
        if (type < AC_TYPE_F16)
            output[i] = (bounds){ceil(output[i].low), floor(output[i].high)};
    }
    free(magnitudes);
    return true;
}

/* A table's values may be uncertain too, so it tries each at both of its ends. */
static void convert(const workload *work, size_t index, bounds *const *tensors, bounds *output)
{
    const chain *c = &work->chain;
    const step *s = &c->steps->at[index];
    const ac_convert_desc *desc = &c->descs[index].convert;
    const ac_tensor_info *info = chain_info(c, s->sources[0]);
    const bounds *input = tensors[chain_number(c, s->sources[0])];
    for (size_t i = 0, count = count_of(&info->shape); i < count; i++) {
        const ptrdiff_t channel = conversion_channel(desc, &info->shape, i);
        output[i] = (bounds){INFINITY, -INFINITY};
        for (unsigned ends = 0; ends < 1U << (s->source_count - 1); ends++) {
            double values[STEP_MAX_TABLES];
            for (size_t k = 1; k < s->source_count; k++) {
                const bool varies = count_of(&chain_info(c, s->sources[k])->shape) > 1;
                const bounds value = tensors[chain_number(c, s->sources[k])][varies ? channel : 0];
                values[k - 1] = ends >> (k - 1) & 1 ? value.high : value.low;
            }
            const bounds y = conversion_bounds(info->type, desc,
                                               conversion_terms(desc, channel, values), input[i]);
            output[i] = (bounds){fmin(output[i].low, y.low), fmax(output[i].high, y.high)};
        }
    }
}

/* Fills in the tensor of this number, which holds zeros, from those before it. */
static bool compute(const workload *work, size_t number, bounds *const *tensors)
{
    const chain *c = &work->chain;
    const ac_tensor_info *info = &c->infos[number];
    const size_t first_result = chain_number(c, (tensor_ref){REF_STEP, 0});
    bounds *output = tensors[number];
    if (number < first_result) {
        for (size_t i = 0, count = count_of(&info->shape); i < count; i++)
            output[i].low = output[i].high = element_at(info->type, work->inputs[number], i);
        return true;
    }
    const size_t index = number - first_result;
    const stage *s = &work->stages[index];
    const bounds *input = tensors[chain_number(c, c->steps->at[index].sources[0])];
    switch (s->kind) {
    case AC_LAYER_MEAN: return average(work, s, info->type, input, output);
    case AC_LAYER_CONVERT: convert(work, index, tensors, output); return true;
    case AC_LAYER_RESHAPE:
        memcpy(output, input, count_of(&info->shape) * sizeof *output);
        return true;
    case AC_LAYER_TRANSPOSE:
    case AC_LAYER_STRIDED_SLICE: copy_view(s, input, output); return true;
    default: place_elements(c, index, tensors, output); return true;
    }
}

bounds *reference_compute(const workload *work)
{
    const chain *c = &work->chain;
    const size_t last = chain_number(c, c->steps->result);
    bounds **tensors = calloc(last + 1, sizeof(bounds *));
    bool ok = tensors;
    for (size_t i = 0; ok && i <= last; i++) {
        tensors[i] = calloc(count_of(&c->infos[i].shape), sizeof **tensors);
        ok = tensors[i] && compute(work, i, tensors);
    }
    bounds *result = ok ? tensors[last] : NULL;
    for (size_t i = 0; tensors && i < last + !ok; i++)
        free(tensors[i]);
    free(tensors);
    return result;
}

static double rough_error(ac_type type)
{
    switch (type) {
    case AC_TYPE_F16:
    case AC_TYPE_BF16: return 5e-3;
    case AC_TYPE_F32:
    case AC_TYPE_F64: return 1e-4;
    default: return 1;
    }
}

static bool only_moves(const workload *work)
{
    for (size_t i = 0; i < work->source->steps.count; i++)
        if (work->stages[i].kind == AC_LAYER_MEAN || work->stages[i].kind == AC_LAYER_CONVERT)
            return false;
    return true;
}

bool reference_check(const workload *work, const bounds *expected, accuracy required,
                     ac_error *error)
{
    const ac_type type = work->output_info.type;
    const size_t count = count_of(&work->output_info.shape);
    const double slack = required == ACCURACY_ROUGH && !only_moves(work) ? rough_error(type) : 0;
    for (size_t i = 0; i < count; i++) {
        const double actual = element_at(type, work->output, i);
        if (!(actual >= expected[i].low - slack && actual <= expected[i].high + slack))
            return FAIL(error, "wrong result: element %zu is %.9g, not %.9g", i, actual,
                        (expected[i].low + expected[i].high) / 2);
    }
    return true;
}
