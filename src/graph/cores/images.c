/* YUV to RGB and the warp as the cores of recipes. A pass may take any slice of their result, and
 * put its axes in any order. */
#include "graph/recipe.h"
#include "operators/operator.h"
#include "operators/warp.h"

/* The `maps` are matched, and the first picks from the layer's result. This gives each map one
 * factor for each axis of the result. False if an axis has several. */
static bool follow_axes(const ac_layer *layer, ac_index_map *maps, int count,
                        ac_selection *selection)
{
    const ac_shape *shape = &layer->inferred.shape;
    int factors[AC_MAX_RANK];
    ptrdiff_t unit = ac_elements_of(layer); /* Of an axis, in the dense result. */
    int found = 0;
    for (int a = 0; a < shape->rank; a++) {
        unit /= shape->extents[a];
        factors[a] = -1;
        selection->first[a] = maps->offset / unit % shape->extents[a];
        selection->step[a] = 1;
        for (int i = 0; i < maps->count; i++) {
            const ptrdiff_t step = maps->at[i].stride / unit;
            if (step != 0 && ac_abs(step) < shape->extents[a]) {
                factors[a] = i;
                selection->step[a] = step;
            }
        }
        found += factors[a] >= 0;
    }
    if (found < maps->count)
        return false;
    for (ac_index_map *map = maps; map != maps + count; map++) {
        const ac_index_map given = *map;
        map->count = shape->rank;
        for (int a = 0; a < shape->rank; a++)
            map->at[a] = factors[a] >= 0 ? given.at[factors[a]] : (ac_factor){1, 0};
    }
    return true;
}

/* The tensor at a slot. The compiler has made sure that it is a view with strides. */
static ac_tensor_info view_at(const ac_core *core, size_t slot)
{
    ac_tensor_info view = core->layer->slots[slot].source->inferred;
    (void)ac_index_map_strides(&core->views[slot].elements, &view.shape, view.strides);
    return view;
}

static bool line_up(const ac_recipe *from, ac_index_map to, ac_pass_shape *shape)
{
    const ac_core *core = from->core;
    ac_index_map maps[AC_MAX_SOURCES + 1];
    const int count = ac_list_maps(&from->expr, maps);
    maps[count] = to;
    if (!ac_split_by_axes(core->layer, maps) || !ac_match_maps(maps, count + 1) ||
        !follow_axes(core->layer, maps, count + 1, &shape->selection))
        return false;
    /* No op reads the input, so only its offset counts. */
    shape->input.offset = core->views->elements.offset;
    ac_index_map_axes(&maps[count], &shape->input.info);
    return ac_end_line_up(&from->expr, maps, &maps[count], shape);
}

static bool line_up_yuv(const ac_recipe *from, ac_index_map to, ac_pass_shape *shape)
{
    if (!line_up(from, to, shape))
        return false;
    const ac_slot *planes = from->core->layer->slots;
    const ac_shape *luma = &planes[0].source->inferred.shape;
    for (int a = 0; a < luma->rank; a++)
        if (planes[1].source->inferred.shape.extents[a] != luma->extents[a] &&
            shape->selection.step[a] % 2 != 0 && ac_abs(shape->selection.step[a]) != 1)
            return false;
    return shape->output.shape.extents[luma->rank] == 3;
}

static ac_status plan_yuv(const ac_core *core, ac_pass_shape *shape, const ac_fused_ops *ops,
                          const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    const ac_tensor_info planes[] = {view_at(core, 0), view_at(core, 1), view_at(core, 2)};
    return ac_plan_yuv_engine(planes, &shape->output, &core->layer->desc.yuv_to_rgb,
                              &shape->selection, ops, options, plan, error);
}

static ac_status plan_warp(const ac_core *core, ac_pass_shape *shape, const ac_fused_ops *ops,
                           const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    const ac_warp_desc *desc = &core->layer->desc.warp;
    const ac_tensor_info inputs[] = {view_at(core, 0), view_at(core, desc->takes_matrices)};
    ac_warping warping;
    AC_TRY(ac_resolve_warp(inputs, desc->takes_matrices ? &inputs[1] : NULL, desc, &warping,
                           &(ac_shape){0}, error));
    return ac_plan_warp_engine(inputs, &shape->output, &warping, &shape->selection, ops, options,
                               plan, error);
}

const ac_core_kind ac_yuv_core = {.line_up = line_up_yuv, .plan = plan_yuv};
const ac_core_kind ac_warp_core = {.line_up = line_up, .plan = plan_warp};
