#include "cpu/kernels/walk.h"

#include "core/arithmetic.h"

void ac_walk_begin(ac_walk *walk, const ac_tensor_info *input, const ac_tensor_info *output)
{
    int rank = 0;
    for (int a = 0; a < input->shape.rank; a++) {
        const ptrdiff_t extent = input->shape.extents[a];
        const bool reduced = output->shape.extents[a] == 1;
        if (extent > 1)
            walk->axes[rank++] =
                (ac_axis){extent, input->strides[a], reduced ? 0 : output->strides[a]};
    }
    walk->rank = rank;
    walk->width = (ptrdiff_t)ac_type_size(input->type);
    walk->src_offset = 0;
    walk->dst_offset = 0;
}

void ac_walk_merge(ac_walk *walk)
{
    if (walk->rank == 0)
        return;
    ac_axis *outer = walk->axes;
    for (int a = 1; a < walk->rank; a++) {
        ac_axis inner = walk->axes[a];
        if (ac_continues(outer->src, inner.extent, inner.src) &&
            ac_continues(outer->dst, inner.extent, inner.dst))
            inner.extent *= outer->extent;
        else
            outer++;
        *outer = inner;
    }
    walk->rank = (int)(outer - walk->axes) + 1;
}

void ac_walk_flip(ac_walk *walk, ac_axis *axis)
{
    walk->src_offset += (axis->extent - 1) * axis->src;
    walk->dst_offset += (axis->extent - 1) * axis->dst;
    axis->src = -axis->src;
    axis->dst = -axis->dst;
}

static ptrdiff_t followed_stride(const ac_axis *axis, ac_walk_order order)
{
    return order == AC_FOLLOW_INPUT ? axis->src : axis->dst;
}

/* Stride 0 wraps around to the largest key. */
static size_t sort_key(const ac_axis *axis, ac_walk_order order)
{
    return (size_t)followed_stride(axis, order) - 1;
}

void ac_walk_simplify(ac_walk *walk, ac_walk_order order)
{
    for (int a = 0; a < walk->rank; a++) {
        ac_axis axis = walk->axes[a];
        if (followed_stride(&axis, order) < 0)
            ac_walk_flip(walk, &axis);
        int place = a;
        for (; place > 0 && sort_key(&walk->axes[place - 1], order) < sort_key(&axis, order);
             place--)
            walk->axes[place] = walk->axes[place - 1];
        walk->axes[place] = axis;
    }
    ac_walk_merge(walk);
}

void ac_walk_widen(ac_walk *walk, ptrdiff_t limit)
{
    if (walk->rank == 0)
        return;
    const ac_axis *inner = &walk->axes[walk->rank - 1];
    if (inner->src == walk->width && inner->dst == walk->width &&
        inner->extent * walk->width < limit) {
        walk->width *= inner->extent;
        walk->rank--;
    }
}

ac_axis ac_walk_take(ac_walk *walk, int index)
{
    if (index < 0)
        return (ac_axis){1, 0, 0};
    const ac_axis axis = walk->axes[index];
    walk->rank--;
    for (int a = index; a < walk->rank; a++)
        walk->axes[a] = walk->axes[a + 1];
    return axis;
}

void ac_walk_describe(const ac_walk *walk, ac_text *text)
{
    ptrdiff_t extents[AC_MAX_RANK];
    ptrdiff_t src[AC_MAX_RANK];
    ptrdiff_t dst[AC_MAX_RANK];
    for (int a = 0; a < walk->rank; a++) {
        extents[a] = walk->axes[a].extent;
        src[a] = walk->axes[a].src;
        dst[a] = walk->axes[a].dst;
    }
    ac_text_append_list(text, extents, walk->rank);
    ac_text_append(text, " x %td B, strides ", walk->width);
    ac_text_append_list(text, src, walk->rank);
    ac_text_append(text, " to ");
    ac_text_append_list(text, dst, walk->rank);
}
