/* Both directions see the same six axes. They differ in which of the two tensors is the input:
 *
 *                 NCHW                   NHWC
 *     in space    n  c  (h y) (w x)      n  (h y) (w x)  c
 *     DCR depth   n (y x c)  h  w        n  h  w  (y x c)
 *     CRD depth   n (c y x)  h  w        n  h  w  (c y x)
 *
 * `y` and `x` are the place in a block, and brackets hold what makes up one axis of rank 4. */
#include <arm_compute/depth_space.h>

#include "core/text.h"
#include "operators/operator.h"

#include <inttypes.h>

enum { RANK = 4, MOST_PER_AXIS = 3 };

typedef enum small_axis { END, N, C, H, W, Y, X, SMALL_AXES } small_axis;

typedef struct grouping {
    small_axis of[RANK][MOST_PER_AXIS + 1];
} grouping;

static grouping grouping_of(const ac_depth_space_desc *desc, bool deep)
{
    static const grouping nchw[] = {
        {{{N}, {C}, {H, Y}, {W, X}}}, {{{N}, {Y, X, C}, {H}, {W}}}, {{{N}, {C, Y, X}, {H}, {W}}}};
    static const grouping nhwc[] = {
        {{{N}, {H, Y}, {W, X}, {C}}}, {{{N}, {H}, {W}, {Y, X, C}}}, {{{N}, {H}, {W}, {C, Y, X}}}};
    const grouping *rows = desc->layout == AC_LAYOUT_NCHW ? nchw : nhwc;
    return rows[!deep ? 0 : desc->order == AC_DEPTH_DCR ? 1 : 2];
}

static ac_status check_arguments(const ac_view *view, const ac_depth_space_desc *desc,
                                 ac_error *error)
{
    AC_REQUIRE(view, error);
    AC_TRY(ac_check_info(&view->info, "view", error));
    AC_REQUIRE(desc, error);
    if (view->info.shape.rank != RANK)
        return AC_FAIL(error, AC_ERROR_INVALID, "view has shape %s, whose rank is not 4",
                       ac_format_shape(&view->info.shape).text);
    if (desc->layout != AC_LAYOUT_NCHW && desc->layout != AC_LAYOUT_NHWC)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "desc: layout %d is neither AC_LAYOUT_NCHW nor AC_LAYOUT_NHWC",
                       (int)desc->layout);
    if ((unsigned)desc->order > AC_DEPTH_CRD)
        return AC_FAIL(error, AC_ERROR_INVALID, "desc: order %d is not an ac_depth_order",
                       (int)desc->order);
    if (desc->block < 1 || desc->block != (ptrdiff_t)desc->block)
        return AC_FAIL(error, AC_ERROR_INVALID, "desc: block %" PRId64 " is not in 1 to %td",
                       desc->block, PTRDIFF_MAX);
    return AC_OK;
}

/* Takes one axis of the input apart into the small axes of its group. */
static ac_status split_axis(const ac_tensor_info *input, int axis, const small_axis *group,
                            ptrdiff_t block, ptrdiff_t *extents, ptrdiff_t *strides,
                            ac_error *error)
{
    ptrdiff_t rest = input->shape.extents[axis];
    int count = 0;
    for (; group[count] != END; count++) {
        if (group[count] < Y)
            continue;
        if (rest % block != 0)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "axis %d of shape %s does not divide into blocks of %td x %td", axis,
                           ac_format_shape(&input->shape).text, block, block);
        rest /= block;
    }
    size_t stride = (size_t)input->strides[axis]; /* It wraps only where it leads to no element. */
    while (count-- > 0) {
        extents[group[count]] = group[count] < Y ? rest : block;
        strides[group[count]] = (ptrdiff_t)stride;
        stride *= (size_t)extents[group[count]];
    }
    return AC_OK;
}

static ac_status regroup(ac_view *view, const ac_depth_space_desc *desc, bool from_depth,
                         ac_shape *shape, ac_error *error)
{
    AC_TRY(check_arguments(view, desc, error));
    AC_REQUIRE(shape, error);
    const grouping from = grouping_of(desc, from_depth);
    ptrdiff_t extents[SMALL_AXES] = {0};
    ptrdiff_t strides[SMALL_AXES] = {0};
    for (int axis = 0; axis < RANK; axis++)
        AC_TRY(split_axis(&view->info, axis, from.of[axis], (ptrdiff_t)desc->block, extents,
                          strides, error));

    const grouping to = grouping_of(desc, !from_depth);
    ac_tensor_info result = {.type = view->info.type, .quantization = view->info.quantization};
    for (int axis = 0; axis < RANK; axis++)
        for (const small_axis *small = to.of[axis]; *small != END; small++)
            ac_append_axis(&result, extents[*small], strides[*small]);
    AC_TRY(ac_check_shape(&result.shape, "the result", error));
    view->info = result;
    *shape = (ac_shape){RANK, {1, 1, 1, 1}};
    for (int axis = 0; axis < RANK; axis++)
        for (const small_axis *small = to.of[axis]; *small != END; small++)
            shape->extents[axis] *= extents[*small];
    return AC_OK;
}

ac_status ac_depth_to_space_view(ac_view *view, const ac_depth_space_desc *desc, ac_shape *shape,
                                 ac_error *error)
{
    return regroup(view, desc, true, shape, error);
}

ac_status ac_space_to_depth_view(ac_view *view, const ac_depth_space_desc *desc, ac_shape *shape,
                                 ac_error *error)
{
    return regroup(view, desc, false, shape, error);
}
