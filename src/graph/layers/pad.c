/* A pad's routes are boxes of its output. A constant fills two for each axis. In the other modes
 * the corners have sources of their own:
 *
 *     1 1 1 1        1 2 2 3
 *     3 0 0 4        4 0 0 5
 *     2 2 2 2        6 7 7 8 */
#include "operators/pad.h"
#include "core/checks.h"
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
    return ac_resolve_pad_constant(output, &layer->desc.pad, &(ac_element_bits){0}, error);
}

/* Narrows a box, which has all of an axis, to a stretch of it. An offset moves only to an element
 * that is there: several that lay past the end might overflow. */
static void narrow(const ac_padding *padding, int axis, ac_stretch stretch, box *narrowed)
{
    const ac_padded_axis *padded = &padding->axes[axis];
    const ptrdiff_t first = stretch.from - padded->border[AC_BEFORE] + padded->cropped;
    if (stretch.count > 0 && padded->kept > 0)
        narrowed->picks.offset += first * narrowed->picks.info.strides[axis];
    narrowed->picks.info.strides[axis] *= stretch.step;
    narrowed->picks.info.shape.extents[axis] = stretch.count;
    if (stretch.count > 0)
        narrowed->place.offset += stretch.to * narrowed->place.info.strides[axis];
    narrowed->place.info.shape.extents[axis] = stretch.count;
}

/* Its maps would be on the stack once for each axis, if it were inlined. */
AC_NOINLINE static bool add_route(ac_routes *routes, const box *routed, bool fills)
{
    if (ac_shape_elements(&routed->place.info.shape) == 0)
        return true;
    if (routes->count == AC_MAX_ROUTES)
        return false;
    routes->at[routes->count++] = (ac_route){ac_index_map_of_view(&routed->picks),
                                             ac_index_map_of_view(&routed->place), fills};
    return true;
}

static bool is_untouched(const ac_padded_axis *padded, ptrdiff_t extent)
{
    return padded->kept == extent && ac_padded_extent(padded) == extent;
}

/* Cuts a box into its borders and its kept part, on `axis` and then on each later one. False if
 * that makes too many routes, or a border is wider than its nearest stretch. */
// NOLINTNEXTLINE(misc-no-recursion): it goes only as deep as the rank.
static bool route_box(const box *whole, const ac_padding *padding, int axis, ac_routes *routes)
{
    const int rank = whole->place.info.shape.rank;
    while (axis < rank && is_untouched(&padding->axes[axis], whole->picks.info.shape.extents[axis]))
        axis++;
    if (axis == rank)
        return add_route(routes, whole, false);
    const ac_padded_axis *padded = &padding->axes[axis];
    box narrowed;
    for (ac_side side = 0; side < AC_BOTH_SIDES; side++) {
        const ac_stretch border = ac_nearest_stretch(padding->mode, padded, side);
        if (border.count < padded->border[side])
            return false;
        narrowed = *whole;
        narrow(padding, axis, border, &narrowed);
        if (border.count > 0 &&
            !(padding->mode == AC_PAD_CONSTANT ? add_route(routes, &narrowed, true)
                                               : route_box(&narrowed, padding, axis + 1, routes)))
            return false;
    }
    const ptrdiff_t start = padded->border[AC_BEFORE];
    narrowed = *whole;
    narrow(padding, axis, (ac_stretch){start, start, 1, padded->kept}, &narrowed);
    return route_box(&narrowed, padding, axis + 1, routes);
}

static ac_status find_routes(const ac_layer *layer, size_t slot, ptrdiff_t earlier,
                             ac_routes *routes)
{
    (void)earlier;
    const ac_tensor_info *input = &layer->slots[slot].source->inferred;
    ac_padding padding;
    ac_shape shape;
    AC_TRY(ac_resolve_padding(input, &layer->desc.pad, &padding, &shape, NULL));
    box whole;
    whole.picks.offset = whole.place.offset = 0;
    ac_describe_indices(&input->shape, &whole.picks.info);
    ac_describe_indices(&shape, &whole.place.info);
    routes->count = 0;
    routes->value = padding.value;
    return route_box(&whole, &padding, 0, routes) ? AC_OK : AC_ERROR_UNSUPPORTED;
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
