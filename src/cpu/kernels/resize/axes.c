#include "cpu/kernels/resize/axes.h"

#include "core/arithmetic.h"

/* The two sides of a resize, as planning edits them. */
typedef struct resize_views {
    const ac_tensor_info *input;
    ac_tensor_info output;
    ptrdiff_t indices[AC_SIDES][AC_MAX_RANK]; /* Their strides, which differ only by a mirror. */
    ac_resampling resampling;
} resize_views;

/* An axis with the output's extent. Where an extent is 1, the stride could be anything. */
static ac_axis axis_of(const resize_views *v, int a)
{
    const ptrdiff_t extent = v->output.shape.extents[a];
    return (ac_axis){extent, v->input->shape.extents[a] > 1 ? v->input->strides[a] : 0,
                     extent > 1 ? v->output.strides[a] : 0, v->indices[AC_SRC][a]};
}

static bool is_denser(ac_axis a, ac_axis b)
{
    return a.src != 0 && b.src != 0 ? ac_abs(a.src) < ac_abs(b.src) : ac_abs(a.dst) < ac_abs(b.dst);
}

/* Simplifies the axes that are not resized. */
static ac_space other_axes(const resize_views *v)
{
    const ac_resampling *resampling = &v->resampling;
    ac_space space = {0};
    for (int a = 0; a < v->input->shape.rank; a++) {
        const ac_axis axis = axis_of(v, a);
        if (axis.extent > 1 && a != resampling->axes[0].axis &&
            a != resampling->axes[resampling->count - 1].axis)
            space.axes[space.rank++] = axis;
    }
    ac_space_simplify(&space, AC_FOLLOW_OUTPUT);
    return space;
}

/* The channels lie inside the output's pixels, or else inside the input's. If there are only
 * planes, the innermost axis of them lets one call of a kernel take several short rows. */
static int find_channels(const ac_space *others, ac_axis columns)
{
    const int innermost = others->rank - 1;
    if (innermost < 0 || others->axes[innermost].dst < ac_abs(columns.dst))
        return innermost;
    const int densest = ac_crossing_axis(others);
    return densest >= 0 && is_denser(others->axes[densest], columns) ? densest : innermost;
}

static void list_axes(const resize_views *v, ac_resize_axes *axes)
{
    const ac_resampling *resampling = &v->resampling;
    const ac_resized_axis *outer = &resampling->axes[0];
    const ac_resized_axis *inner = &resampling->axes[resampling->count - 1];
    if (is_denser(axis_of(v, outer->axis), axis_of(v, inner->axis))) {
        outer = inner;
        inner = &resampling->axes[0];
    }
    const ac_axis columns = axis_of(v, inner->axis);
    const ac_space others = other_axes(v);
    const int channels = find_channels(&others, columns);

    /* With one resized axis, the innermost that is left serves as the rows. */
    int rows = outer == inner ? others.rank - 1 : -1;
    rows -= rows >= 0 && rows == channels;

    const ac_axis none = ac_axis_of(1, 0, 0);
    axes->rank = 0;
    axes->at[axes->rank++] = columns;
    for (int a = 0; a < others.rank; a++)
        if (a != channels && a != rows)
            axes->at[axes->rank++] = others.axes[a];
    axes->at[axes->rank++] = channels >= 0 ? others.axes[channels] : none;
    const ac_axis down = outer != inner ? axis_of(v, outer->axis)
                         : rows >= 0    ? others.axes[rows]
                                        : none;
    axes->at[axes->rank++] = down;

    axes->columns = *inner;
    axes->rows = outer != inner
                     ? *outer
                     : (ac_resized_axis){.from = down.extent, .to = down.extent, .step = 1};
    axes->are_columns_later = inner > outer;
    axes->column_index = (ac_pair){columns.index, v->indices[AC_DST][inner->axis]};
    axes->row_index =
        (ac_pair){down.index, outer != inner ? v->indices[AC_DST][outer->axis] : down.index};
    axes->offset.src += others.offset.src;
    axes->offset.dst += others.offset.dst;
    axes->first_index.src += others.first_index;
    axes->first_index.dst += others.first_index;
}

/* Where only an image's height changes, its whole rows are usually one wide pixel. If its channels
 * must be told apart they cannot be, and its width becomes a resized axis that keeps its size. Both
 * passes blend alike, so no bit of a byte changes. */
static AC_COLD void add_unchanged_width(resize_views *v)
{
    ac_resampling *resampling = &v->resampling;
    const ac_axis height = axis_of(v, resampling->axes[0].axis);
    const ac_space others = other_axes(v);
    int inside = 0;
    ptrdiff_t densest = PTRDIFF_MAX; /* The stride of the channels. */
    for (const ac_axis *axis = others.axes; axis != others.axes + others.rank; axis++) {
        if (axis->src == 0 || ac_abs(axis->src) >= ac_abs(height.src))
            continue;
        inside++;
        densest = ac_min(densest, ac_abs(axis->src));
    }
    /* The width is the longest axis between the channels and the height. */
    ptrdiff_t longest = 1;
    for (int a = 0; inside >= 2 && a < v->input->shape.rank; a++) {
        const ac_axis axis = axis_of(v, a);
        if (axis.extent <= longest || ac_abs(axis.src) <= densest ||
            ac_abs(axis.src) >= ac_abs(height.src))
            continue;
        longest = axis.extent;
        resampling->count = 2;
        resampling->axes[1] =
            (ac_resized_axis){.axis = a, .from = axis.extent, .to = axis.extent, .step = 1};
    }
}

/* Where the output is a mirrored slice of the result, it is written from its other end. */
static void make_steps_ascend(resize_views *v, ac_resize_axes *axes)
{
    ac_resampling *resampling = &v->resampling;
    ac_tensor_info *output = &v->output;
    for (ac_resized_axis *a = resampling->axes; a != resampling->axes + resampling->count; a++) {
        if (a->step > 0)
            continue;
        const ptrdiff_t last = output->shape.extents[a->axis] - 1;
        a->first += last * a->step;
        a->step = -a->step;
        axes->offset.dst += last * output->strides[a->axis];
        output->strides[a->axis] = -output->strides[a->axis];
        axes->first_index.dst += last * v->indices[AC_DST][a->axis];
        v->indices[AC_DST][a->axis] = -v->indices[AC_DST][a->axis];
    }
}

void ac_list_resize_axes(const ac_tensor_info *input, const ac_tensor_info *output,
                         const ac_resampling *resampling, const ac_indexing *indexing,
                         bool may_add_width, ac_resize_axes *axes)
{
    resize_views v = {input, *output, .resampling = *resampling};
    for (int a = 0; indexing && a < input->shape.rank; a++)
        v.indices[AC_SRC][a] = v.indices[AC_DST][a] = indexing->strides[a];
    axes->offset = axes->first_index = (ac_pair){0, 0};
    make_steps_ascend(&v, axes);
    if (resampling->count == 1 && may_add_width)
        add_unchanged_width(&v);
    list_axes(&v, axes);
}
