#include "cpu/kernels/space.h"

#include "core/arithmetic.h"
#include "core/type_traits.h"

ptrdiff_t ac_space_begin(ac_space *space, const ac_tensor_info *input, const ac_tensor_info *output)
{
    const int rank = input->shape.rank;
    ac_axis *next = space->axes;
    ptrdiff_t elements = 1;
    for (int a = 0; a < rank; a++) {
        const ptrdiff_t extent = input->shape.extents[a];
        if (extent == 1)
            continue;
        const bool reduced = output->shape.extents[a] == 1;
        *next++ = ac_axis_of(extent, input->strides[a], reduced ? 0 : output->strides[a]);
        elements *= extent;
    }
    space->rank = (int)(next - space->axes);
    space->width = (ac_pair){ac_width_of(input->type), ac_width_of(output->type)};
    space->offset = (ac_pair){0, 0};
    space->first_index = 0;
    return elements;
}

void ac_space_take_indices(ac_space *space, const ac_shape *shape, const ac_indexing *indexing)
{
    ac_axis *axis = space->axes;
    for (int a = 0; indexing && a < shape->rank; a++)
        if (shape->extents[a] != 1)
            axis++->index = indexing->strides[a];
}

void ac_space_merge(ac_space *space)
{
    if (space->rank == 0)
        return;
    const ac_axis *const end = space->axes + space->rank;
    ac_axis *outer = space->axes;
    for (const ac_axis *inner = outer + 1; inner != end; inner++) {
        if (ac_continues(outer->src, inner->extent, inner->src) &&
            ac_continues(outer->dst, inner->extent, inner->dst) &&
            ac_continues(outer->index, inner->extent, inner->index))
            *outer = (ac_axis){outer->extent * inner->extent, inner->src, inner->dst, inner->index};
        else
            *++outer = *inner;
    }
    space->rank = (int)(outer - space->axes) + 1;
}

void ac_space_flip(ac_space *space, ac_axis *axis)
{
    space->offset.src += (axis->extent - 1) * axis->src;
    space->offset.dst += (axis->extent - 1) * axis->dst;
    space->first_index += (axis->extent - 1) * axis->index;
    *axis = (ac_axis){axis->extent, -axis->src, -axis->dst, -axis->index};
}

static ptrdiff_t followed_stride(const ac_axis *axis, ac_space_order order)
{
    return order == AC_FOLLOW_INPUT ? axis->src : axis->dst;
}

/* Stride 0 wraps around to the largest key. */
static size_t sort_key(const ac_axis *axis, ac_space_order order)
{
    return (size_t)followed_stride(axis, order) - 1;
}

void ac_space_simplify(ac_space *space, ac_space_order order)
{
    for (int a = 0; a < space->rank; a++) {
        if (followed_stride(&space->axes[a], order) < 0)
            ac_space_flip(space, &space->axes[a]);
        for (ac_axis *axis = &space->axes[a];
             axis != space->axes && sort_key(axis - 1, order) < sort_key(axis, order); axis--) {
            const ac_axis outer = *axis;
            *axis = axis[-1];
            axis[-1] = outer;
        }
    }
    ac_space_merge(space);
}

bool ac_space_follows(const ac_space *space, ac_space_order order)
{
    ptrdiff_t inner = 0;
    for (int a = space->rank - 1; a >= 0; inner = followed_stride(&space->axes[a--], order))
        if (followed_stride(&space->axes[a], order) <= inner)
            return false;
    return true;
}

void ac_space_widen(ac_space *space, ptrdiff_t limit)
{
    if (space->rank == 0)
        return;
    const ac_axis *inner = &space->axes[space->rank - 1];
    if (inner->src == space->width.src && inner->dst == space->width.dst &&
        inner->extent * space->width.src < limit) {
        space->width.src *= inner->extent;
        space->width.dst *= inner->extent;
        space->rank--;
    }
}

int ac_crossing_axis(const ac_space *space)
{
    int densest = space->rank - 1;
    for (int a = space->rank - 2; a >= 0; a--) {
        const ptrdiff_t stride = ac_abs(space->axes[a].src);
        if (stride != 0 && stride < ac_abs(space->axes[densest].src))
            densest = a;
    }
    return densest < space->rank - 1 ? densest : -1;
}

ac_axis ac_input_run(const ac_space *space)
{
    ac_axis run = ac_space_inner(space, 0);
    for (int a = space->rank - 2; a >= 0 && ac_continues(space->axes[a].src, run.extent, run.src);
         a--)
        run.extent *= space->axes[a].extent;
    return run;
}

AC_COLD void ac_space_describe(const ac_space *space, ac_text *text)
{
    ptrdiff_t extents[AC_MAX_RANK];
    ptrdiff_t src[AC_MAX_RANK];
    ptrdiff_t dst[AC_MAX_RANK];
    for (int a = 0; a < space->rank; a++) {
        extents[a] = space->axes[a].extent;
        src[a] = space->axes[a].src;
        dst[a] = space->axes[a].dst;
    }
    ac_text_append_list(text, extents, space->rank);
    ac_text_append(text, " x %td B, strides ", space->width.src);
    ac_text_append_list(text, src, space->rank);
    ac_text_append(text, " to ");
    ac_text_append_list(text, dst, space->rank);
}
