#include "harness/reference.h"

#include "common/failure.h"
#include "harness/elements.h"

#include <math.h>
#include <stdlib.h>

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

static void gather(const stage *s, const double *input, double *output)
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
    const ac_quantization to = work->output_info.quantization;
    if (from.scale == 0)
        return value;
    const double lowest = work->input_info.type == AC_TYPE_U8 ? 0 : INT8_MIN;
    const double exact = (value - from.zero_point) * from.scale / to.scale + to.zero_point;
    return fmin(fmax(exact, lowest), lowest + UINT8_MAX);
}

/* `output` must hold zeros. */
static void average(const workload *work, const stage *s, const double *input, double *output)
{
    walk to = dense_walk(&s->output_shape);
    to.shape = s->input_shape;
    for (int i = 0; i < s->axes.count; i++)
        to.strides[s->axes.at[i]] = 0;
    const size_t count = count_of(&s->input_shape);
    for (size_t i = 0; i < count; i++, advance(&to))
        output[to.offset] += input[i];
    for (size_t i = 0; i < count / work->mean_length; i++)
        output[i] = requantize(work, output[i] / (double)work->mean_length);
}

double *reference_compute(const workload *work)
{
    const size_t count = count_of(&work->input_info.shape);
    double *values = calloc(count, sizeof *values);
    for (size_t i = 0; values && i < count; i++)
        values[i] = element_at(work->input_info.type, work->input, i);

    for (size_t i = 0; values && i < work->stage_count; i++) {
        const stage *s = &work->stages[i];
        double *next = calloc(count_of(&s->output_shape), sizeof *next);
        if (next && s->kind == AC_LAYER_MEAN)
            average(work, s, values, next);
        else if (next)
            gather(s, values, next);
        free(values);
        values = next;
    }
    return values;
}

/* No float of the input is negative, so a mean is also the mean of the magnitudes. */
static double promised_error(ac_type type, double mean)
{
    switch (type) {
    case AC_TYPE_F16: return mean * (1e-5 + 0x1p-11) + 0x1p-24;
    case AC_TYPE_BF16: return mean * (1e-5 + 0x1p-8);
    case AC_TYPE_F32: return mean * 1e-5;
    case AC_TYPE_F64: return mean * 1e-13;
    case AC_TYPE_I32: return 1;
    default: return 0.5 + 0x1p-10;
    }
}

static double rough_error(ac_type type)
{
    switch (type) {
    case AC_TYPE_F16:
    case AC_TYPE_BF16: return 5e-3;
    case AC_TYPE_F32:
    case AC_TYPE_F64: return 1e-4;
    default: return 2;
    }
}

bool reference_check(const workload *work, const double *expected, accuracy required,
                     ac_error *error)
{
    const ac_type type = work->output_info.type;
    const size_t count = count_of(&work->output_info.shape);
    for (size_t i = 0; i < count; i++) {
        const double actual = element_at(type, work->output, i);
        if (actual == expected[i])
            continue;
        const double allowed =
            required == ACCURACY_ROUGH ? rough_error(type) : promised_error(type, expected[i]);
        if (work->mean_length == 0 || !(fabs(actual - expected[i]) <= allowed))
            return FAIL(error, "wrong result: element %zu is %.9g, not %.9g", i, actual,
                        expected[i]);
    }
    return true;
}
