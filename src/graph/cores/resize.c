/* A resize as the core of a recipe. A pass finds from the recipe's first source which of the
 * result's rows, columns and channels it takes, and computes only those. */
#include "operators/resize.h"
#include "graph/recipe.h"
#include "operators/operator.h"

bool ac_split_by_axes(const ac_layer *layer, ac_index_map *elements)
{
    /* Composing with axes that are left unmerged changes no address, but splits at each. */
    const ac_shape *shape = &layer->inferred.shape;
    ac_index_map axes = {0};
    ptrdiff_t stride = ac_elements_of(layer);
    for (int a = 0; a < shape->rank; a++) {
        stride /= shape->extents[a];
        if (shape->extents[a] > 1)
            axes.at[axes.count++] = (ac_factor){shape->extents[a], stride};
    }
    return ac_index_map_compose(&axes, elements, elements);
}

/* Gives the view of a source, and its resampling, whose whole result is those `elements`. It has an
 * axis for each factor, and then any resized axis of which they take one index. False if the source
 * has no strides, a resized axis has more than one factor, or the axes are too many. */
static bool narrow(const ac_core *core, const ac_source *source, const ac_index_map *elements,
                   ac_view *view, ac_resampling *resampling)
{
    const ac_shape *shape = &core->layer->inferred.shape;
    ac_tensor_info *input = &view->info;
    ac_index_map_axes(elements, input);
    ptrdiff_t strides[AC_MAX_RANK];
    if (!ac_index_map_strides(&source->elements, &ac_first_source(core->layer)->inferred.shape,
                              strides))
        return false;
    view->offset = source->elements.offset;
    *resampling = core->resampling;

    ac_resized_axis *resized = resampling->axes;
    const ac_resized_axis *const end = resized + resampling->count;
    ptrdiff_t unit = ac_elements_of(core->layer); /* Of the axis, in the dense result. */
    for (int a = 0; a < shape->rank; a++) {
        unit /= shape->extents[a];
        const ptrdiff_t stride = strides[a];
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
            view->offset += first * stride;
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

static bool line_up(const ac_recipe *from, ac_index_map to, ac_pass_shape *shape)
{
    const ac_core *core = from->core;
    const ac_source *sources = core->before.sources;
    ac_index_map maps[AC_MAX_SOURCES + 1];
    const int count = ac_list_maps(&from->expr, maps);
    maps[count] = to;
    if (!ac_split_by_axes(core->layer, maps) || !ac_match_maps(maps, count + 1) ||
        !narrow(core, sources, maps, &shape->input, &shape->resampling))
        return false;
    for (int k = 1; k < core->before.source_count; k++) {
        ac_view view;
        if (!narrow(core, &sources[k], maps, &view, &shape->resampling) ||
            !ac_add_operand(&sources[k], &view, shape))
            return false;
    }
    return ac_end_line_up(&from->expr, maps, &maps[count], shape);
}

static ac_status plan_resize(const ac_core *core, ac_pass_shape *shape, const ac_fused_ops *ops,
                             const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    (void)core;
    return ac_plan_resize_engine(&shape->input.info, &shape->output, &shape->resampling, ops,
                                 options, plan, error);
}

static ac_status plan_alone(const ac_layer *layer, const ac_plan_options *options, ac_plan *plan)
{
    return ac_resize_plan(&ac_first_source(layer)->inferred, &layer->inferred, &layer->desc.resize,
                          options, plan, NULL);
}

static const ac_core_kind resize = {
    .line_up = line_up, .plan = plan_resize, .cost = ac_resize_cost, .plan_alone = plan_alone};

ac_meeting ac_fold_resize(const ac_layer *layer, ac_core *core, ac_part *part)
{
    const ac_layer *source = ac_first_source(layer);
    if (part->recipe.core || ac_index_map_elements(&part->place) != ac_elements_of(source) ||
        ac_repeats_ops(&part->recipe.expr) ||
        ac_resolve_resampling(&source->inferred.shape, &layer->desc.resize, &core->resampling,
                              &(ac_shape){0}, NULL) != AC_OK)
        return AC_CUTS_ACROSS;
    if (part->recipe.expr.step_count > 0 && ac_is_filter(&core->resampling, layer->inferred.type) &&
        !ac_takes_ops_before(&core->resampling))
        return AC_CUTS_ACROSS;
    part->place = ac_index_map_run(ac_elements_of(layer), 1);
    ac_begin_core(core, &resize, layer, part);
    return ac_meets_if_one_pass(part);
}
