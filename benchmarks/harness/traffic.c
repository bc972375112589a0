#include "harness/traffic.h"

#include "common/failure.h"

#include <math.h>
#include <stdlib.h>

static double elements_of(const chain *c, tensor_ref tensor)
{
    return (double)ac_shape_elements(&chain_info(c, tensor)->shape);
}

/* Along one axis. */
static double taps_of(ac_interpolation interpolation)
{
    switch (interpolation) {
    case AC_INTERPOLATION_NEAREST: return 1;
    case AC_INTERPOLATION_BILINEAR: return 2;
    case AC_INTERPOLATION_CUBIC: return 4;
    default: return INFINITY;
    }
}

/* For each output: a resize skips the elements that lie between its taps. */
static double read_by_resize(const stage *s, const ac_resize_desc *desc)
{
    const double taps = desc->antialias ? INFINITY : taps_of(desc->interpolation);
    double share = 1;
    for (int axis = 0; axis < s->input_shape.rank; axis++)
        share *= fmin((double)s->input_shape.extents[axis] / (double)s->output_shape.extents[axis],
                      taps);
    return share;
}

/* Likewise. Matrices that a run is given are held to keep the scale. */
static double read_by_warp(const ac_warp_desc *desc)
{
    double share = 1;
    for (int k = 0; !desc->takes_matrices && k < 2; k++)
        share *= fmin(hypotf(desc->matrix.at[0][k], desc->matrix.at[1][k]),
                      taps_of(desc->interpolation));
    return share;
}

/* How many elements of its source at `slot` a step needs for `needed` of its own. */
static double needed_of_source(const workload *work, size_t index, size_t slot, double needed)
{
    const chain *c = &work->chain;
    const step *s = &c->steps->at[index];
    const double source = elements_of(c, s->sources[slot]);
    const double result = elements_of(c, (tensor_ref){REF_STEP, index});
    switch (c->descs[index].type) {
    case AC_LAYER_MEAN:
    case AC_LAYER_TOP_K:
    case AC_LAYER_YUV_TO_RGB:
    case AC_LAYER_REDUCE: return needed * (source / result);
    case AC_LAYER_RESIZE:
        return needed * read_by_resize(&work->stages[index], &c->descs[index].resize);
    case AC_LAYER_WARP: return slot == 0 ? needed * read_by_warp(&c->descs[index].warp) : source;
    case AC_LAYER_CONCAT:
    case AC_LAYER_PAD:
    case AC_LAYER_BROADCAST:
    case AC_LAYER_TILE: return needed * fmin(source / result, 1);
    case AC_LAYER_BINARY:
    case AC_LAYER_SELECT: return needed; /* The caller limits it to the source's size. */
    default: return slot == 0 || needed == 0 ? needed : source; /* A table, or indices. */
    }
}

bool count_least_bytes(const workload *work, size_t *bytes, ac_error *error)
{
    const chain *c = &work->chain;
    const step_list *steps = c->steps;
    double *needed = calloc(chain_number(c, (tensor_ref){REF_STEP, steps->count}), sizeof *needed);
    if (!needed)
        return FAIL(error, "out of memory");
    needed[chain_number(c, steps->result)] = elements_of(c, steps->result);
    for (size_t i = steps->count; i-- > 0;) {
        const double of_result = needed[chain_number(c, (tensor_ref){REF_STEP, i})];
        for (size_t slot = 0; slot < steps->at[i].source_count; slot++) {
            const tensor_ref source = steps->at[i].sources[slot];
            double *of_source = &needed[chain_number(c, source)];
            *of_source = fmin(*of_source + needed_of_source(work, i, slot, of_result),
                              elements_of(c, source));
        }
    }
    *bytes = ac_tensor_bytes(&work->output_info);
    for (size_t i = 0; i < c->input_count + steps->list_count; i++)
        *bytes += (size_t)llround(needed[i]) * ac_type_size(c->infos[i].type);
    free(needed);
    return true;
}
