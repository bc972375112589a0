#include "harness/reference.h"

#include "common/failure.h"
#include "common/reduce_steps.h"
#include "harness/arithmetic.h"
#include "harness/elements.h"
#include "harness/images.h"
#include "harness/placement.h"
#include "harness/reduction.h"
#include "harness/resizing.h"
#include "harness/rows.h"
#include "harness/walk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The elements of a permute, a slice or windows, among those of its input. */
static walk view_of(const stage *s, const ac_layer_desc *desc)
{
    const walk dense = dense_walk(&s->input_shape);
    walk view = dense;
    view.shape = s->output_shape;
    if (s->kind == AC_LAYER_SLIDING_WINDOWS) {
        const ac_sliding_windows_desc *windows = &desc->sliding_windows;
        for (int i = 0; i < windows->axes.count; i++) {
            const int axis = (int)ac_wrap_around(windows->axes.at[i], dense.shape.rank);
            const int own = dense.shape.rank + i;
            view.strides[own] = dense.strides[axis];
            if (view.shape.extents[own] > 1 && windows->dilations[i] > 1)
                view.strides[own] *= (ptrdiff_t)windows->dilations[i];
            if (view.shape.extents[axis] > 1 && windows->steps[i] > 1)
                view.strides[axis] *= (ptrdiff_t)windows->steps[i];
        }
        return view;
    }
    for (int axis = 0; axis < view.shape.rank; axis++) {
        if (s->kind == AC_LAYER_TRANSPOSE) {
            view.strides[axis] = dense.strides[s->axes.at[axis]];
        } else {
            view.strides[axis] *= (ptrdiff_t)s->bounds[axis].stride;
            view.offset += dense.strides[axis] * s->bounds[axis].start;
        }
    }
    return view;
}

static void copy_view(walk from, const bounds *input, bounds *output)
{
    for (size_t i = 0, count = count_of(&from.shape); i < count; i++, advance(&from))
        output[i] = input[from.offset];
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
        output[i] = is_unknown(input[i]) ? input[i] : (bounds){INFINITY, -INFINITY};
        for (unsigned ends = 0; !is_unknown(input[i]) && ends < 1U << (s->source_count - 1);
             ends++) {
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
static bool compute(const workload *work, size_t number, leeway allowed, bounds *const *tensors)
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
    case AC_LAYER_MEAN:
    case AC_LAYER_REDUCE: return reduce_elements(work, index, input, output);
    case AC_LAYER_RESIZE: return resize_elements(work, index, allowed, input, output);
    case AC_LAYER_YUV_TO_RGB: convert_yuv(c, index, allowed, tensors, output); return true;
    case AC_LAYER_WARP: warp_elements(c, index, allowed, tensors, output); return true;
    case AC_LAYER_CONVERT: convert(work, index, tensors, output); return true;
    case AC_LAYER_UNARY:
    case AC_LAYER_BINARY:
    case AC_LAYER_SELECT: compute_elements(c, index, tensors, output); return true;
    case AC_LAYER_ROWWISE:
    case AC_LAYER_TOP_K: return compute_rows(work, index, input, output);
    case AC_LAYER_RESHAPE:
        memcpy(output, input, count_of(&info->shape) * sizeof *output);
        return true;
    case AC_LAYER_TRANSPOSE:
    case AC_LAYER_STRIDED_SLICE:
    case AC_LAYER_SLIDING_WINDOWS:
        copy_view(view_of(s, &c->descs[index]), input, output);
        return true;
    default: place_elements(c, index, tensors, output); return true;
    }
}

bounds *reference_compute(const workload *work, leeway allowed)
{
    const chain *c = &work->chain;
    const size_t last = chain_number(c, c->steps->result);
    bounds **tensors = calloc(last + 1, sizeof(bounds *));
    bool ok = tensors;
    for (size_t i = 0; ok && i <= last; i++) {
        tensors[i] = calloc(count_of(&c->infos[i].shape), sizeof **tensors);
        ok = tensors[i] && compute(work, i, allowed, tensors);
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

static double spread_of(const bounds *values, size_t count)
{
    bounds all = values[0];
    for (size_t i = 1; i < count; i++)
        all = (bounds){fmin(all.low, values[i].low), fmax(all.high, values[i].high)};
    return all.high - all.low;
}

/* A peer rounds each step of a chain, so its error in floats grows with their magnitude. */
static double rough_error_of_arithmetic(const workload *work, const bounds *expected)
{
    const ac_type type = work->output_info.type;
    if (type < AC_TYPE_F16)
        return type != AC_TYPE_BOOL;
    double largest = 0;
    for (size_t i = 0, count = count_of(&work->output_info.shape); i < count; i++)
        if (isfinite(expected[i].high))
            largest = fmax(largest, fabs(expected[i].high));
    return rough_error(type) * largest;
}

/* How much further off a peer may be. A step that only moves or picks elements allows nothing. */
static double rough_slack(const workload *work, const bounds *expected)
{
    double slack = 0;
    for (size_t i = 0; i < work->source->steps.count; i++) {
        const ac_layer_desc *desc = &work->chain.descs[i];
        if (desc->type == AC_LAYER_MEAN || desc->type == AC_LAYER_CONVERT ||
            (desc->type == AC_LAYER_REDUCE && !picks_element(desc->reduce.reduction)))
            slack = fmax(slack, rough_error(work->output_info.type));
        if (desc->type == AC_LAYER_UNARY || desc->type == AC_LAYER_BINARY ||
            desc->type == AC_LAYER_ROWWISE)
            slack = fmax(slack, rough_error_of_arithmetic(work, expected));
        /* libyuv's weights have 7 bits, so it is up to 4 levels of 255 off. */
        if (desc->type == AC_LAYER_RESIZE && desc->resize.interpolation != AC_INTERPOLATION_NEAREST)
            return spread_of(expected, count_of(&work->output_info.shape)) * 4 / 255;
    }
    return slack;
}

distances reference_distances(const workload *work, const bounds *expected)
{
    const size_t count = count_of(&work->output_info.shape);
    distances found = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const double actual = element_at(work->output_info.type, work->output, i);
        if (is_unknown(expected[i]) || (actual >= expected[i].low && actual <= expected[i].high))
            continue;
        const double distance =
            isnan(actual) ? INFINITY : fmax(expected[i].low - actual, actual - expected[i].high);
        found.most = fmax(found.most, distance);
        found.mean += distance / (double)count;
    }
    return found;
}

/* A peer stays in the race however far off its worst element is. The mean tells its rounding from
 * another filter, or from no work at all. */
static bool does_the_same_work(const workload *work, const bounds *expected, ac_error *error)
{
    const double mean = reference_distances(work, expected).mean;
    return mean <= spread_of(expected, count_of(&work->output_info.shape)) * 4 / 255 ||
           FAIL(error, "it does other work: its result is %.3g off on average", mean);
}

bool reference_check(const workload *work, const bounds *expected, accuracy required,
                     ac_error *error)
{
    if (required == ACCURACY_ROUGH && is_camera_case(work))
        return does_the_same_work(work, expected, error);
    const ac_type type = work->output_info.type;
    const size_t count = count_of(&work->output_info.shape);
    const double slack = required == ACCURACY_ROUGH ? rough_slack(work, expected) : 0;
    for (size_t i = 0; i < count; i++) {
        const double actual = element_at(type, work->output, i);
        if (!is_unknown(expected[i]) &&
            !(actual >= expected[i].low - slack && actual <= expected[i].high + slack))
            return FAIL(error, "wrong result: element %zu is %.9g, not %.9g", i, actual,
                        (expected[i].low + expected[i].high) / 2);
    }
    return true;
}
