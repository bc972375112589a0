#include "support/oracle.h"

#include <string.h>

static const test_tensor refused;

static test_tensor result_like(const test_tensor *input, ac_shape shape)
{
    test_tensor result = tensor_dense(input->info.type, shape);
    result.info.quantization = input->info.quantization;
    return result;
}

void oracle_assign(const test_tensor *input, const test_tensor *output)
{
    const size_t size = element_size(input->info.type);
    tensor_cursor from = cursor_start(input);
    tensor_cursor to = cursor_start(output);
    for (; from.element && to.element; cursor_advance(&from), cursor_advance(&to))
        memcpy(to.element, from.element, size);
}

static test_tensor copy_as(const test_tensor *input, ac_shape shape)
{
    const test_tensor result = result_like(input, shape);
    oracle_assign(input, &result);
    return result;
}

test_tensor oracle_copy(const test_tensor *input)
{
    return copy_as(input, input->info.shape);
}

bool oracle_count_axes(const ac_axes *axes, int rank, int *counts)
{
    if (axes->count < 0 || axes->count > AC_MAX_AXES)
        return false;
    for (int i = 0; i < axes->count; i++) {
        if (axes->at[i] < -rank || axes->at[i] >= rank)
            return false;
        counts[(axes->at[i] + rank) % rank]++;
    }
    return true;
}

static bool mark_distinct_axes(const ac_axes *axes, int rank, int *marks)
{
    if (!oracle_count_axes(axes, rank, marks))
        return false;
    for (int axis = 0; axis < rank; axis++)
        if (marks[axis] > 1)
            return false;
    return true;
}

/* For each input axis: the result's axis that moves along it, from which index and by which step.
 */
typedef struct index_map {
    int follows;
    int64_t first;
    int64_t step;
} index_map;

static test_tensor gather(const test_tensor *input, ac_shape shape, const index_map *maps)
{
    const test_tensor result = result_like(input, shape);
    const size_t size = element_size(input->info.type);
    FOR_EACH_ELEMENT (to, &result) {
        const unsigned char *from = input->data;
        for (int axis = 0; axis < input->info.shape.rank; axis++) {
            const int64_t index = maps[axis].first + to.at[maps[axis].follows] * maps[axis].step;
            from += index * input->info.strides[axis];
        }
        memcpy(to.element, from, size);
    }
    return result;
}

test_tensor oracle_permute(const test_tensor *input, const ac_permute_desc *desc)
{
    const int rank = input->info.shape.rank;
    const bool reverses = desc->order.count == 0;
    int marks[AC_MAX_RANK] = {0};
    if (!mark_distinct_axes(&desc->order, rank, marks) || (!reverses && desc->order.count != rank))
        return refused;
    ac_shape shape = {.rank = rank};
    index_map maps[AC_MAX_RANK] = {{0}};
    for (int i = 0; i < rank; i++) {
        const int64_t axis = reverses ? rank - 1 - i : (desc->order.at[i] + rank) % rank;
        shape.extents[i] = input->info.shape.extents[axis];
        maps[axis] = (index_map){i, 0, 1};
    }
    return gather(input, shape, maps);
}

typedef enum entry_kind { ELLIPSIS, NEW_AXIS, SHRINK, RANGE, ENTRY_KINDS } entry_kind;

static entry_kind kind_of(const ac_strided_slice_desc *desc, int entry)
{
    if (desc->ellipsis_mask >> entry & 1)
        return ELLIPSIS;
    if (desc->new_axis_mask >> entry & 1)
        return NEW_AXIS;
    return desc->shrink_axis_mask >> entry & 1 ? SHRINK : RANGE;
}

/* Walks the axis in the range's direction, and takes every stride-th index between its ends. */
static ptrdiff_t walk_range(const ac_strided_slice_desc *desc, int entry, ptrdiff_t extent,
                            index_map *map)
{
    const int64_t begin = desc->begin[entry] + (desc->begin[entry] < 0 ? extent : 0);
    const int64_t end = desc->end[entry] + (desc->end[entry] < 0 ? extent : 0);
    map->step = desc->strides[entry];
    const bool forward = map->step > 0;
    ptrdiff_t taken = 0;
    for (ptrdiff_t i = 0; i < extent; i++) {
        const int64_t index = forward ? i : extent - 1 - i;
        const bool begun =
            desc->begin_mask >> entry & 1 || (forward ? index >= begin : index <= begin);
        const bool ended =
            !(desc->end_mask >> entry & 1) && (forward ? index >= end : index <= end);
        if (!begun || ended)
            continue;
        if (taken == 0)
            map->first = index;
        taken += (index - map->first) % map->step == 0;
    }
    return taken;
}

static bool map_shrink(const ac_strided_slice_desc *desc, int entry, ptrdiff_t extent,
                       index_map *map)
{
    map->first = desc->begin[entry] + (desc->begin[entry] < 0 ? extent : 0);
    return desc->strides[entry] > 0 && map->first >= 0 && map->first < extent;
}

test_tensor oracle_strided_slice(const test_tensor *input, const ac_strided_slice_desc *desc)
{
    const ac_shape *from = &input->info.shape;
    const uint32_t masks = desc->begin_mask | desc->end_mask | desc->ellipsis_mask |
                           desc->new_axis_mask | desc->shrink_axis_mask;
    if (desc->count < 0 || desc->count > AC_MAX_SLICE_ENTRIES || (desc->count == 0 && masks))
        return refused;
    int counts[ENTRY_KINDS] = {0};
    for (int entry = 0; entry < desc->count; entry++)
        counts[kind_of(desc, entry)]++;
    int spare = from->rank - counts[SHRINK] - counts[RANGE];
    if (counts[ELLIPSIS] > 1 || spare < 0 || spare + counts[RANGE] + counts[NEW_AXIS] > AC_MAX_RANK)
        return refused;

    ac_shape shape = {0};
    index_map maps[AC_MAX_RANK] = {{0}};
    int axis = 0;
    for (int entry = 0; entry <= desc->count; entry++) {
        switch (entry == desc->count ? ELLIPSIS : kind_of(desc, entry)) {
        case ELLIPSIS:
            for (; spare > 0; spare--, axis++) {
                maps[axis] = (index_map){shape.rank, 0, 1};
                shape.extents[shape.rank++] = from->extents[axis];
            }
            break;
        case NEW_AXIS: shape.extents[shape.rank++] = 1; break;
        case SHRINK:
            if (!map_shrink(desc, entry, from->extents[axis], &maps[axis]))
                return refused;
            axis++;
            break;
        default:
            if (desc->strides[entry] == 0)
                return refused;
            maps[axis].follows = shape.rank;
            shape.extents[shape.rank++] = walk_range(desc, entry, from->extents[axis], &maps[axis]);
            axis++;
        }
    }
    return gather(input, shape, maps);
}

test_tensor oracle_unsqueeze(const test_tensor *input, const ac_unsqueeze_desc *desc)
{
    if (desc->axes.count < 0 || desc->axes.count > AC_MAX_RANK - input->info.shape.rank)
        return refused;
    ac_shape shape = {.rank = input->info.shape.rank + desc->axes.count};
    int marks[AC_MAX_RANK] = {0};
    if (!mark_distinct_axes(&desc->axes, shape.rank, marks))
        return refused;
    const ptrdiff_t *next = input->info.shape.extents;
    for (int axis = 0; axis < shape.rank; axis++)
        shape.extents[axis] = marks[axis] ? 1 : *next++;
    return copy_as(input, shape);
}

test_tensor oracle_squeeze(const test_tensor *input, const ac_squeeze_desc *desc)
{
    int marks[AC_MAX_RANK] = {0};
    if (!mark_distinct_axes(&desc->axes, input->info.shape.rank, marks))
        return refused;
    ac_shape shape = {0};
    for (int axis = 0; axis < input->info.shape.rank; axis++) {
        const ptrdiff_t extent = input->info.shape.extents[axis];
        if (marks[axis] && extent != 1)
            return refused;
        if (extent != 1 || (desc->axes.count > 0 && !marks[axis]))
            shape.extents[shape.rank++] = extent;
    }
    return copy_as(input, shape);
}

test_tensor oracle_reshape(const test_tensor *input, const ac_reshape_desc *desc)
{
    ac_shape shape = desc->shape;
    if (shape.rank < 0 || shape.rank > AC_MAX_RANK)
        return refused;
    int unknown = -1;
    ptrdiff_t bytes = (ptrdiff_t)element_size(input->info.type);
    for (int axis = 0; axis < shape.rank; axis++) {
        ptrdiff_t *extent = &shape.extents[axis];
        if (*extent == 0 && desc->zero_copies_extent) {
            if (axis >= input->info.shape.rank)
                return refused;
            *extent = input->info.shape.extents[axis];
        } else if (*extent == -1 && unknown < 0) {
            unknown = axis;
            *extent = 1;
        }
        if (*extent < 0 || __builtin_mul_overflow(bytes, *extent ? *extent : 1, &bytes))
            return refused;
    }
    const ptrdiff_t count = shape_count(&input->info.shape);
    const ptrdiff_t known = shape_count(&shape);
    if (unknown >= 0) {
        if (known == 0)
            return refused;
        shape.extents[unknown] = count / known;
    }
    return shape_count(&shape) == count ? copy_as(input, shape) : refused;
}

static int64_t or_one(int64_t distance)
{
    return distance ? distance : 1;
}

/* Tries every start. A window's last element is found in f64, which no size can overflow. */
static ptrdiff_t count_windows(const ac_sliding_windows_desc *desc, int i, ptrdiff_t extent)
{
    if (desc->sizes[i] < 1 || desc->steps[i] < 0 || desc->dilations[i] < 0)
        return 0;
    const double reach = (double)(desc->sizes[i] - 1) * (double)or_one(desc->dilations[i]);
    ptrdiff_t count = 0;
    for (ptrdiff_t start = 0; (double)start + reach < (double)extent; start++)
        count += start % or_one(desc->steps[i]) == 0;
    return count;
}

test_tensor oracle_sliding_windows(const test_tensor *input, const ac_sliding_windows_desc *desc)
{
    ac_shape shape = input->info.shape;
    const int rank = shape.rank;
    int marks[AC_MAX_RANK] = {0};
    if (!mark_distinct_axes(&desc->axes, rank, marks) || rank + desc->axes.count > AC_MAX_RANK)
        return refused;
    int axes[AC_MAX_RANK] = {0};
    for (int i = 0; i < desc->axes.count; i++) {
        axes[i] = (int)((desc->axes.at[i] + rank) % rank);
        shape.extents[axes[i]] = count_windows(desc, i, shape.extents[axes[i]]);
        if (shape.extents[axes[i]] == 0)
            return refused;
        shape.extents[shape.rank++] = (ptrdiff_t)desc->sizes[i];
    }
    const test_tensor result = result_like(input, shape);
    FOR_EACH_ELEMENT (to, &result) {
        tensor_cursor from = to;
        for (int i = 0; i < desc->axes.count; i++)
            from.at[axes[i]] = (ptrdiff_t)(to.at[axes[i]] * or_one(desc->steps[i]) +
                                           to.at[rank + i] * or_one(desc->dilations[i]));
        from.element = input->data;
        for (int axis = 0; axis < rank; axis++)
            from.element += from.at[axis] * input->info.strides[axis];
        memcpy(to.element, from.element, element_size(input->info.type));
    }
    return result;
}
