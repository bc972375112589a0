/* A resize that has yet to be made. Its recipes treat its result as a dense tensor of bytes, so the
 * views that follow it fold as ever. A pass then finds from a recipe's `elements` which of the
 * result's rows, columns and channels it takes, and computes only those. */
#ifndef AC_GRAPH_PENDING_RESIZE_H
#define AC_GRAPH_PENDING_RESIZE_H

#include "core/resampling.h"
#include "graph/graph.h"

typedef struct ac_pending_resize {
    const ac_layer *layer;
    ac_view input; /* In the tensor that a recipe names as stored. */
    ac_resampling resampling;
} ac_pending_resize;

/* Splits the factors of `elements` until each runs along one axis of the result; false if they
 * cannot be. */
bool ac_split_by_axes(const ac_pending_resize *resize, ac_index_map *elements);

/* Gives the resize whose whole result is those `elements`, with an axis for each factor. A resized
 * axis of which they take one index is added behind these. False if a resized axis has more than
 * one factor, or the axes are too many. */
bool ac_narrow_resize(const ac_pending_resize *resize, const ac_index_map *elements,
                      ac_pending_resize *narrowed);

#endif
