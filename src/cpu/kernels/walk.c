#include "cpu/kernels/walk.h"

#include "core/arithmetic.h"

ptrdiff_t ac_walk_begin(ac_walk *walk, const ac_tensor_info *input, const ac_tensor_info *output)
{
    const int rank = input->shape.rank;
    ac_axis *next = walk->axes;
    ptrdiff_t elements = 1;
    for (int a = 0; a < rank; a++) {
        const ptrdiff_t extent = input->shape.extents[a];
        if (extent == 1)
            continue;
        const bool reduced = output->shape.extents[a] == 1;
        *next++ = (ac_axis){extent, input->strides[a], reduced ? 0 : output->strides[a]};
        elements *= extent;
    }
    walk->rank = (int)(next - walk->axes);
    walk->width = (ptrdiff_t)ac_type_size(input->type);
    walk->src_offset = 0;
    walk->dst_offset = 0;
    return elements;
}

void ac_walk_merge(ac_walk *walk)
{
    if (walk->rank == 0)
        return;
    const ac_axis *const end = walk->axes + walk->rank;
    ac_axis *outer = walk->axes;
    for (const ac_axis *inner = outer + 1; inner != end; inner++) {
        if (ac_continues(outer->src, inner->extent, inner->src) &&
            ac_continues(outer->dst, inner->extent, inner->dst))
            *outer = (ac_axis){outer->extent * inner->extent, inner->src, inner->dst};
        else
            *++outer = *inner;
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
        if (followed_stride(&walk->axes[a], order) < 0)
            ac_walk_flip(walk, &walk->axes[a]);
        for (ac_axis *axis = &walk->axes[a];
             axis != walk->axes && sort_key(axis - 1, order) < sort_key(axis, order); axis--) {
            const ac_axis outer = *axis;
            *axis = axis[-1];
            axis[-1] = outer;
        }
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
