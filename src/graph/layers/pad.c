/* A pad's routes are boxes of its output. A constant fills two for each axis. In the other modes
 * the corners have sources of their own:
 *
 *     1 1 1 1        1 2 2 3
 *     3 0 0 4        4 0 0 5
 *     2 2 2 2        6 7 7 8 */
#include "operators/pad.h"
#include "core/error.h"
#include "graph/graph.h"

/* A box of the output, and the elements that go there. Both are views of row-major indices. */
typedef struct box {
    ac_view picks, place;
} box;

static ac_status infer_shape(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                             ac_shape *output, ac_error *error)
{
    ac_padded_axis axes[AC_MAX_RANK];
    return ac_resolve_borders(ac_shape_at(inputs, 0), &desc->pad, axes, output, error);
}

/* The type stays, but the constant must be one of that type. */
static ac_status retype(const ac_layer *layer, ac_tensor_info *output, ac_error *error)
{
    return ac_pad_infer(&ac_first_source(layer)->inferred, &layer->desc.pad, output, error);
}

static ac_stretch kept_stretch(const ac_padded_axis *padded)
{
    const ptrdiff_t start = padded->border[AC_BEFORE];
    return (ac_stretch){start, start, 1, padded->kept};
}

/* Narrows a box, which has all of an axis, to a stretch of it. An offset moves only to an element
 * that is there: several that lay past the end might overflow. */
static box narrowed(box whole, const ac_padding *padding, int axis, ac_stretch stretch)
{
    const ac_padded_axis *padded = &padding->axes[axis];
    const ptrdiff_t first = stretch.from - padded->border[AC_BEFORE] + padded->cropped;
    if (stretch.count > 0 && padded->kept > 0)
        whole.picks.offset += first * whole.picks.info.strides[axis];
    whole.picks.info.strides[axis] *= stretch.step;
    whole.picks.info.shape.extents[axis] = stretch.count;
    if (stretch.count > 0)
        whole.place.offset += stretch.to * whole.place.info.strides[axis];
    whole.place.info.shape.extents[axis] = stretch.count;
    return whole;
}

static void add_route(ac_routes *routes, const box *part, bool fills)
{
    if (ac_shape_elements(&part->place.info.shape) > 0)
        routes->at[routes->count++] = (ac_route){ac_index_map_of_view(&part->picks),
                                                 ac_index_map_of_view(&part->place), fills};
}

static void route_constant(box inside, const ac_padding *padding, ac_routes *routes)
{
    for (int axis = 0; axis < inside.place.info.shape.rank; axis++) {
        const ac_padded_axis *padded = &padding->axes[axis];
        for (ac_side side = 0; side < AC_BOTH_SIDES; side++) {
            const box border =
                narrowed(inside, padding, axis, ac_nearest_stretch(padding->mode, padded, side));
            add_route(routes, &border, true);
        }
        inside = narrowed(inside, padding, axis, kept_stretch(padded));
    }
    add_route(routes, &inside, false);
}

/* Gives the stretches that make up an axis; none if a border is wider than its nearest one. */
static int stretches_of(const ac_padding *padding, int axis, ac_stretch *stretches)
{
    const ac_padded_axis *padded = &padding->axes[axis];
    int count = 0;
    stretches[count++] = kept_stretch(padded);
    for (ac_side side = 0; side < AC_BOTH_SIDES; side++) {
        stretches[count] = ac_nearest_stretch(padding->mode, padded, side);
        if (stretches[count].count < padded->border[side])
            return 0;
        count += padded->border[side] > 0;
    }
    return count;
}

static ac_status route_copies(const box *whole, const ac_padding *padding, ac_routes *routes)
{
    const int rank = whole->place.info.shape.rank;
    ac_stretch stretches[AC_MAX_RANK][1 + AC_BOTH_SIDES];
    int counts[AC_MAX_RANK];
    int boxes = 1;
    for (int axis = 0; axis < rank; axis++) {
        counts[axis] = stretches_of(padding, axis, stretches[axis]);
        boxes *= counts[axis];
        if (boxes == 0 || boxes > AC_MAX_ROUTES)
            return AC_ERROR_UNSUPPORTED;
    }
    for (int number = 0; number < boxes; number++) {
        box part = *whole;
        for (int axis = 0, rest = number; axis < rank; rest /= counts[axis++])
            part = narrowed(part, padding, axis, stretches[axis][rest % counts[axis]]);
        add_route(routes, &part, false);
    }
    return AC_OK;
}

static ac_status find_routes(const ac_layer *layer, size_t slot, ptrdiff_t earlier,
                             ac_routes *routes)
{
    (void)earlier;
    const ac_tensor_info *input = &layer->slots[slot].source->inferred;
    ac_padding padding;
    ac_shape shape;
    AC_TRY(ac_resolve_padding(input, &layer->desc.pad, &padding, &shape, NULL));
    box whole = {0};
    AC_TRY(ac_tensor_info_dense(AC_TYPE_U8, &input->shape, &whole.picks.info, NULL));
    AC_TRY(ac_tensor_info_dense(AC_TYPE_U8, &shape, &whole.place.info, NULL));
    routes->count = 0;
    routes->value = padding.value;
    if (padding.mode != AC_PAD_CONSTANT)
        return route_copies(&whole, &padding, routes);
    route_constant(whole, &padding, routes);
    return AC_OK;
}

static ac_status plan_pad(const ac_layer *layer, const ac_tensor_info *inputs,
                          const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    return ac_pad_plan(inputs, &layer->inferred, &layer->desc.pad, options, plan, error);
}

const ac_layer_kind ac_pad_layer = {.name = "pad",
                                    .input_count = 1,
                                    .shape = infer_shape,
                                    .retype = retype,
                                    .routes = find_routes,
                                    .plan = plan_pad};
