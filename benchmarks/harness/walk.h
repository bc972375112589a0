/* Visits a shape in row-major order, and keeps an offset in elements. */
#ifndef BENCH_WALK_H
#define BENCH_WALK_H

#include <arm_compute/shape.h>

typedef struct walk {
    ac_shape shape;
    ptrdiff_t strides[AC_MAX_RANK];
    ptrdiff_t index[AC_MAX_RANK];
    ptrdiff_t offset;
} walk;

static inline walk dense_walk(const ac_shape *shape)
{
    walk result = {.shape = *shape};
    ptrdiff_t stride = 1;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        result.strides[axis] = stride;
        stride *= shape->extents[axis];
    }
    return result;
}

/* Visits `shape`, with offsets in a dense tensor of shape `from` that broadcasts to it. */
static inline walk broadcast_walk(const ac_shape *from, const ac_shape *shape)
{
    const walk dense = dense_walk(from);
    walk result = {.shape = *shape};
    for (int axis = 0; axis < from->rank; axis++)
        if (from->extents[axis] > 1)
            result.strides[axis + shape->rank - from->rank] = dense.strides[axis];
    return result;
}

/* After the last element it is back at the first. */
static inline void advance(walk *w)
{
    for (int axis = w->shape.rank - 1; axis >= 0; axis--) {
        w->offset += w->strides[axis];
        if (++w->index[axis] < w->shape.extents[axis])
            return;
        w->offset -= w->strides[axis] * w->shape.extents[axis];
        w->index[axis] = 0;
    }
}

static inline size_t count_of(const ac_shape *shape)
{
    return (size_t)ac_shape_elements(shape);
}

#endif
