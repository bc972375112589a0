#include "support/random_operators.h"

#include "support/random_tensors.h"

/* An axis or an index, counted from either end. */
static int64_t from_either_end(test_random *random, int64_t index, int64_t count)
{
    return random_one_in(random, 3) ? index - count : index;
}

static ac_axes distinct_axes(test_random *random, int count, int rank)
{
    int order[AC_MAX_RANK] = {0};
    random_shuffle(random, rank, order);
    ac_axes axes = {.count = count};
    for (int i = 0; i < count; i++)
        axes.at[i] = from_either_end(random, order[i], rank);
    return axes;
}

ac_permute_desc random_permute(test_random *random, const ac_shape *shape)
{
    const int count = random_one_in(random, 10) ? 0 : shape->rank;
    return (ac_permute_desc){.order = distinct_axes(random, count, shape->rank)};
}

/* Mostly near `edge`, so that a slice keeps enough elements to reach the vector kernels. */
static int64_t random_bound(test_random *random, ptrdiff_t edge, ptrdiff_t extent)
{
    static const int64_t extremes[] = {INT64_MIN, INT32_MIN, INT32_MAX, INT64_MAX};
    if (random_one_in(random, 30))
        return RANDOM_PICK(random, extremes);
    if (random_one_in(random, 8))
        return random_between(random, -extent - 2, extent + 2);
    const ptrdiff_t inset = random_between(random, 0, extent / 4);
    return from_either_end(random, edge == 0 ? inset : edge - inset, extent);
}

static void add_range(test_random *random, ptrdiff_t extent, ac_strided_slice_desc *desc)
{
    static const int64_t usual[] = {1, 1, 1, 1, 1, 1, -1, -1, -1, 2, 2, -2, 3, -3, 4, -4};
    static const int64_t rare[] = {5, -5, 8, -7, 100, INT64_MAX, INT64_MIN};
    const int entry = desc->count++;
    const int64_t stride =
        random_one_in(random, 12) ? RANDOM_PICK(random, rare) : RANDOM_PICK(random, usual);
    desc->strides[entry] = stride;
    desc->begin[entry] = random_bound(random, stride > 0 ? 0 : extent, extent);
    desc->end[entry] = random_bound(random, stride > 0 ? extent : 0, extent);
    desc->begin_mask |= (uint32_t)!random_one_in(random, 3) << entry;
    desc->end_mask |= (uint32_t)!random_one_in(random, 3) << entry;
}

static void add_shrink(test_random *random, ptrdiff_t extent, ac_strided_slice_desc *desc)
{
    desc->begin[desc->count] =
        from_either_end(random, random_between(random, 0, extent - 1), extent);
    desc->strides[desc->count] = 1;
    desc->shrink_axis_mask |= 1U << desc->count++;
}

ac_strided_slice_desc random_strided_slice(test_random *random, const ac_shape *shape)
{
    ac_strided_slice_desc desc = {0};
    int spare_axes = AC_MAX_RANK - shape->rank;
    for (int axis = 0; axis < shape->rank;) {
        const ptrdiff_t extent = shape->extents[axis];
        const int choice = random_below(random, 16);
        if (choice == 0 && spare_axes > 0) {
            desc.new_axis_mask |= 1U << desc.count++;
            spare_axes--;
        } else if (choice == 1 && !desc.ellipsis_mask) {
            break;
        } else if (choice == 2 && !desc.ellipsis_mask) {
            desc.ellipsis_mask = 1U << desc.count++;
            axis += random_below(random, shape->rank - axis + 1);
        } else if (choice == 3 && extent > 0) {
            add_shrink(random, extent, &desc);
            axis++;
        } else {
            add_range(random, extent, &desc);
            axis++;
        }
    }
    return desc;
}

ac_unsqueeze_desc random_unsqueeze(test_random *random, const ac_shape *shape)
{
    const int count = random_below(random, AC_MAX_RANK - shape->rank + 1);
    return (ac_unsqueeze_desc){.axes = distinct_axes(random, count, shape->rank + count)};
}

ac_squeeze_desc random_squeeze(test_random *random, const ac_shape *shape)
{
    const ac_axes all = distinct_axes(random, shape->rank, shape->rank);
    ac_squeeze_desc desc = {.axes.count = 0};
    for (int i = 0; i < all.count; i++)
        if (shape->extents[(all.at[i] + all.count) % all.count] == 1 && !random_one_in(random, 3))
            desc.axes.at[desc.axes.count++] = all.at[i];
    return desc;
}

/* Deals the prime factors of the extents to the new axes: in order, which splits and merges
 * neighbours, or anyhow, which strides can seldom express. */
ac_reshape_desc random_reshape(test_random *random, const ac_shape *shape)
{
    ac_reshape_desc desc = {
        .shape = {1 + random_below(random, AC_MAX_RANK), {1, 1, 1, 1, 1, 1, 1, 1}}};
    ptrdiff_t *extents = desc.shape.extents;
    const bool in_order = random_one_in(random, 2);
    int target = 0;
    for (int axis = 0; axis < shape->rank; axis++) {
        ptrdiff_t left = shape->extents[axis];
        if (left == 0)
            extents[target] = 0;
        for (ptrdiff_t factor = 2; left > 1; left /= factor) {
            while (left % factor != 0)
                factor++;
            if (!in_order)
                target = random_below(random, desc.shape.rank);
            else if (target + 1 < desc.shape.rank)
                target += random_below(random, 2);
            extents[target] *= factor;
        }
    }
    if (shape_count(shape) == 0)
        return desc;

    desc.zero_copies_extent = random_one_in(random, 2);
    for (int axis = 0; desc.zero_copies_extent && axis < shape->rank; axis++)
        if (extents[axis] == shape->extents[axis])
            extents[axis] = 0;
    if (random_one_in(random, 3))
        extents[random_below(random, desc.shape.rank)] = -1;
    return desc;
}

ac_mean_desc random_mean(test_random *random, const ac_shape *shape)
{
    int count = random_below(random, shape->rank + 1);
    if (shape->rank > 1 && !random_one_in(random, 3))
        count = 1 + random_below(random, shape->rank - 1);
    ac_mean_desc desc = {.axes = distinct_axes(random, count, shape->rank)};
    if (count > 0 && random_one_in(random, 10))
        desc.axes.at[desc.axes.count++] = desc.axes.at[0];
    desc.keep_dims = random_one_in(random, 2);
    desc.empty_means_none = random_one_in(random, 3);
    return desc;
}

ac_reduce_desc random_reduce(test_random *random, const ac_tensor_info *info)
{
    const ac_shape *shape = &info->shape;
    const ac_type types[] = {info->type, info->type, AC_TYPE_F32, AC_TYPE_I32, AC_TYPE_I64};
    const ac_mean_desc mean = random_mean(random, shape);
    for (;;) {
        ac_reduce_desc desc =
            reduction_like(&mean, (ac_reduction)random_below(random, AC_REDUCE_ARGMAX + 1));
        desc.type = RANDOM_PICK(random, types);
        if (!oracle_has_reduction(desc.reduction, info->type, desc.type))
            continue;
        desc.unbiased = desc.reduction == AC_REDUCE_VARIANCE && random_one_in(random, 2);
        if (desc.reduction != AC_REDUCE_ARGMIN && desc.reduction != AC_REDUCE_ARGMAX)
            return desc;
        desc.axes = distinct_axes(random, shape->rank > 0, shape->rank);
        desc.last_index = random_one_in(random, 2);
        desc.type = (ac_type)random_between(random, AC_TYPE_I8, AC_TYPE_U64);
        const ptrdiff_t extent =
            shape->rank > 0 ? shape->extents[(desc.axes.at[0] + shape->rank) % shape->rank] : 0;
        if (extent > 0 && (double)(extent - 1) <= element_highest(desc.type))
            return desc;
    }
}

/* Mostly none or narrow; else a crop, or wider than the axis. */
static int64_t random_width(test_random *random, ptrdiff_t *kept)
{
    switch (random_below(random, 8)) {
    case 0: {
        const ptrdiff_t cropped = random_between(random, 0, *kept);
        *kept -= cropped;
        return -cropped;
    }
    case 1: return random_between(random, 0, *kept < 10 ? 25 : 2 * *kept);
    case 2:
    case 3: return 0;
    default: return random_between(random, 1, 3);
    }
}

ac_pad_desc random_pad(test_random *random, const ac_tensor_info *info)
{
    ac_pad_desc desc = {.count = info->shape.rank};
    desc.mode = random_one_in(random, 3) ? AC_PAD_CONSTANT : (ac_pad_mode)random_below(random, 5);
    int order[AC_MAX_RANK];
    random_shuffle(random, desc.count, order);
    const ptrdiff_t axes = random_between(random, 1, 4);
    ptrdiff_t growth = 1;
    for (int i = 0; i < desc.count && i < axes && growth < 8; i++) {
        const int axis = i == 0 && random_one_in(random, 3) ? desc.count - 1 : order[i];
        const ptrdiff_t extent = info->shape.extents[axis];
        ptrdiff_t kept = extent;
        desc.before[axis] = random_width(random, &kept);
        desc.after[axis] = random_width(random, &kept);
        growth *= 1 + (ptrdiff_t)(desc.before[axis] + desc.after[axis]) / (extent + 1);
        if (kept == 0)
            desc.mode = AC_PAD_CONSTANT;
    }
    desc.has_value = desc.mode == AC_PAD_CONSTANT && random_one_in(random, 2);
    if (desc.has_value)
        element_store(info->type, ac_element_member(&desc.value, info->type),
                      (double)random_between(random, 1, 99));
    return desc;
}

ac_broadcast_desc random_broadcast(test_random *random, const ac_shape *shape)
{
    static const ptrdiff_t extents[] = {0, 1, 1, 2, 2, 2, 3, 3, 4, 5, 17};
    const int added = shape->rank < AC_MAX_RANK && random_one_in(random, 2);
    ac_broadcast_desc desc = {.shape.rank = shape->rank + added};
    ptrdiff_t growth = 1;
    for (int axis = desc.shape.rank - 1; axis >= 0; axis--) {
        ptrdiff_t extent = axis < added ? 1 : shape->extents[axis - added];
        if (extent == 1 && growth < 4)
            growth *= extent = RANDOM_PICK(random, extents);
        desc.shape.extents[axis] = extent;
    }
    return desc;
}

ac_tile_desc random_tile(test_random *random, const ac_shape *shape)
{
    static const int64_t repeats[] = {0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 7, 8, 9};
    ac_tile_desc desc = {.count = random_below(random, shape->rank + 2) % (AC_MAX_RANK + 1),
                         .each_element = random_one_in(random, 2)};
    int axes = shape->rank;
    int64_t growth = 1;
    for (int i = desc.count - 1; i >= 0; i--) {
        desc.repeats[i] = axes < AC_MAX_RANK && growth < 8 ? RANDOM_PICK(random, repeats) : 1;
        axes += desc.repeats[i] > 1;
        growth *= desc.repeats[i];
    }
    return desc;
}

ac_sliding_windows_desc random_sliding_windows(test_random *random, const ac_shape *shape)
{
    static const int64_t sizes[] = {1, 2, 2, 2, 3, 3, 3, 4, 5, 7};
    static const int64_t distances[] = {0, 0, 1, 1, 1, 2, 2, 3, 4};
    const ac_axes all = distinct_axes(random, shape->rank, shape->rank);
    const ptrdiff_t wanted = random_between(random, 1, 3);
    ac_sliding_windows_desc desc = {.axes.count = 0};
    int64_t growth = 1;
    for (int i = 0; i < all.count && i < wanted && shape->rank + i < AC_MAX_RANK; i++) {
        const ptrdiff_t extent = shape->extents[(all.at[i] + all.count) % all.count];
        if (extent == 0 || growth >= 8)
            break;
        desc.axes.at[desc.axes.count++] = all.at[i];
        desc.steps[i] = RANDOM_PICK(random, distances);
        do {
            desc.sizes[i] = RANDOM_PICK(random, sizes);
            desc.dilations[i] = random_one_in(random, 2) ? RANDOM_PICK(random, distances) : 1;
        } while ((desc.sizes[i] - 1) * (desc.dilations[i] ? desc.dilations[i] : 1) >= extent);
        growth *= desc.sizes[i];
    }
    return desc;
}

test_tensor random_indices(test_random *random, const ac_shape *shape, int axis)
{
    const ptrdiff_t extent = shape->extents[axis];
    ac_shape of_indices;
    do
        of_indices = extent == 0 ? SHAPE(0) : random_shape(random, 4 * extent + 4);
    while (shape->rank - 1 + of_indices.rank > AC_MAX_RANK);
    const ac_type type = (ac_type)random_between(random, AC_TYPE_I8, AC_TYPE_U64);
    const bool is_signed = ac_type_name(type)[0] == 'i';
    const ptrdiff_t held =
        element_size(type) > 2 ? extent : (ptrdiff_t)1 << (8 * element_size(type) - is_signed);
    const ptrdiff_t end = held < extent ? held : extent;
    test_tensor indices = random_input(random, type, of_indices);
    FOR_EACH_ELEMENT (cursor, &indices)
        element_store(type, cursor.element,
                      (double)random_between(random, is_signed ? -end : 0, end - 1));
    return indices;
}
