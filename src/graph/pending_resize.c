#include "graph/pending_resize.h"

#include "operators/operator.h"

bool ac_split_by_axes(const ac_pending_resize *resize, ac_index_map *elements)
{
    /* Composing with axes that are left unmerged changes no address, but splits at each. */
    const ac_shape *shape = &resize->layer->inferred.shape;
    ac_index_map axes = {0};
    ptrdiff_t stride = ac_elements_of(resize->layer);
    for (int a = 0; a < shape->rank; a++) {
        stride /= shape->extents[a];
        if (shape->extents[a] > 1)
            axes.at[axes.count++] = (ac_factor){shape->extents[a], stride};
    }
    return ac_index_map_compose(&axes, elements, elements);
}

bool ac_narrow_resize(const ac_pending_resize *resize, const ac_index_map *elements,
                      ac_pending_resize *narrowed)
{
    const ac_shape *shape = &resize->layer->inferred.shape;
    *narrowed = *resize;
    ac_tensor_info *input = &narrowed->input.info;
    *input = ac_index_map_info(elements, &resize->input.info);

    ac_resized_axis *resized = narrowed->resampling.axes;
    const ac_resized_axis *const end = resized + resize->resampling.count;
    ptrdiff_t unit = ac_elements_of(resize->layer); /* Of the axis, in the dense result. */
    for (int a = 0; a < shape->rank; a++) {
        unit /= shape->extents[a];
        const ptrdiff_t stride = resize->input.info.strides[a];
        const ptrdiff_t first = elements->offset / unit % shape->extents[a];
        const bool is_resized = resized != end && resized->axis == a;
        int factor = -1;
        for (int i = 0; i < elements->count; i++) {
            const ptrdiff_t step = elements->at[i].stride / unit;
            if (step == 0 || ac_abs(step) >= shape->extents[a])
                continue; /* It runs along another axis. */
            if (is_resized && factor >= 0)
                return false;
            factor = i;
            input->strides[i] = is_resized ? stride : step * stride;
        }
        if (!is_resized) {
            narrowed->input.offset += first * stride;
            continue;
        }
        resized->first = first;
        if (factor >= 0) {
            resized->axis = factor;
            resized->step = elements->at[factor].stride / unit;
            input->shape.extents[factor] = resized->from;
        } else if (input->shape.rank < AC_MAX_RANK) {
            resized->axis = input->shape.rank;
            ac_append_axis(input, resized->from, stride);
        } else {
            return false;
        }
        resized++;
    }
    return true;
}
