#include "core/index_map.h"

#include "core/arithmetic.h"
#include "core/compiler.h"

/* Adds a factor to the merged ones from `first` up to `end`, and returns their new end. */
static inline ac_factor *append_merged(const ac_factor *first, ac_factor *end, ac_factor factor)
{
    if (end != first && ac_continues(end[-1].stride, factor.extent, factor.stride))
        factor.extent *= (--end)->extent;
    *end = factor;
    return end + 1;
}

ac_index_map ac_index_map_of(const ac_tensor_info *info, unsigned axes)
{
    ac_index_map map = {0};
    ac_factor *end = map.at;
    for (int axis = 0; axis < info->shape.rank; axis++)
        if ((axes >> axis & 1U) && info->shape.extents[axis] != 1)
            end = append_merged(map.at, end,
                                (ac_factor){info->shape.extents[axis], info->strides[axis]});
    map.count = (int)(end - map.at);
    return map;
}

ptrdiff_t ac_index_map_elements(const ac_index_map *map)
{
    ptrdiff_t elements = 1;
    for (int i = 0; i < map->count; i++)
        elements *= map->at[i].extent;
    return elements;
}

ac_bounds ac_index_map_bounds(const ac_index_map *map)
{
    ac_bounds bounds = {map->offset, map->offset};
    for (int i = 0; i < map->count; i++) {
        const ptrdiff_t reach = (map->at[i].extent - 1) * map->at[i].stride;
        *(reach < 0 ? &bounds.low : &bounds.high) += reach;
    }
    return bounds;
}

void ac_index_map_merge(ac_index_map *map)
{
    ac_factor *end = map->at + (map->count > 0);
    for (int i = 1; i < map->count; i++)
        end = append_merged(map->at, end, map->at[i]);
    map->count = (int)(end - map->at);
}

bool ac_index_map_equal(const ac_index_map *a, const ac_index_map *b)
{
    bool equal = a->count == b->count && a->offset == b->offset;
    for (int i = 0; equal && i < a->count; i++)
        equal = a->at[i].extent == b->at[i].extent && a->at[i].stride == b->at[i].stride;
    return equal;
}

bool ac_index_map_append(ac_index_map *outer, const ac_index_map *inner)
{
    if (outer->count + inner->count > AC_MAX_RANK)
        return false;
    for (int i = 0; i < inner->count; i++)
        outer->at[outer->count++] = inner->at[i];
    return true;
}

/* Composition rests on one fact. If every step of the picks moves a single digit of the index, and
 * all steps together never make a digit carry, then each step moves the address by a fixed stride.
 * With decimal digits: 20, 21, 22 and 50, 51, 52 move one digit each, but 28, 29, 30 carries. */
typedef struct composition {
    const ac_index_map *tensor;
    ptrdiff_t room[AC_MAX_RANK]; /* How much each digit can still grow before it carries. */
    ac_index_map result;         /* Innermost first, while it is being built. */
} composition;

/* Starts at the lowest index that is picked, so that all steps can go upward. */
static void begin_composition(const ac_index_map *tensor, const ac_index_map *picks,
                              composition *state)
{
    ptrdiff_t lowest = ac_index_map_bounds(picks).low;
    state->tensor = tensor;
    state->result.count = 0;
    state->result.offset = tensor->offset;
    for (int digit = tensor->count - 1; digit >= 0; digit--) {
        const ac_factor factor = tensor->at[digit];
        state->room[digit] = factor.extent - 1 - lowest % factor.extent;
        state->result.offset += lowest % factor.extent * factor.stride;
        lowest /= factor.extent;
    }
}

static bool add_factor(composition *state, ac_factor factor)
{
    if (state->result.count == AC_MAX_RANK)
        return false;
    state->result.at[state->result.count++] = factor;
    return true;
}

/* Adds `count` positions that are `step` apart in one digit. */
AC_INLINE bool add_steps(composition *state, int digit, ptrdiff_t count, ptrdiff_t step,
                         bool backward)
{
    state->room[digit] -= (count - 1) * step;
    if (state->room[digit] < 0)
        return false;
    const ptrdiff_t stride = step * state->tensor->at[digit].stride;
    if (backward)
        state->result.offset += (count - 1) * stride;
    return add_factor(state, (ac_factor){count, backward ? -stride : stride});
}

static bool add_pick(composition *state, ac_factor pick)
{
    if (pick.stride == 0)
        return add_factor(state, pick);
    const bool backward = pick.stride < 0;
    ptrdiff_t count = pick.extent;
    ptrdiff_t step = ac_abs(pick.stride);
    int digit = state->tensor->count - 1;
    for (; digit > 0; digit--) {
        const ptrdiff_t radix = state->tensor->at[digit].extent;
        if ((count - 1) * step < radix)
            break;
        if (step % radix == 0) { /* This digit stands still. */
            step /= radix;
            continue;
        }
        /* The pick outruns this digit, so it must sweep it a whole number of times. */
        const ptrdiff_t sweep = radix / step;
        if (radix % step != 0 || count % sweep != 0 ||
            !add_steps(state, digit, sweep, step, backward))
            return false;
        count /= sweep;
        step = 1;
    }
    return digit >= 0 && add_steps(state, digit, count, step, backward);
}

/* Most tensors are one run, which only scales the picks. */
static void pick_from_run(ac_factor run, ptrdiff_t offset, const ac_index_map *picks,
                          ac_index_map *result)
{
    result->count = picks->count;
    result->offset = offset + picks->offset * run.stride;
    for (int i = 0; i < picks->count; i++)
        result->at[i] = (ac_factor){picks->at[i].extent, picks->at[i].stride * run.stride};
}

bool ac_index_map_compose(const ac_index_map *tensor, const ac_index_map *picks,
                          ac_index_map *result)
{
    if (tensor->count == 1) {
        pick_from_run(tensor->at[0], tensor->offset, picks, result);
        return true;
    }
    composition state;
    begin_composition(tensor, picks, &state);
    for (int i = picks->count - 1; i >= 0; i--)
        if (!add_pick(&state, picks->at[i]))
            return false;
    result->count = state.result.count;
    result->offset = state.result.offset;
    for (int i = 0; i < result->count; i++)
        result->at[i] = state.result.at[result->count - 1 - i];
    return true;
}

static bool have_same_extents(const ac_index_map *a, const ac_index_map *b)
{
    bool same = a->count == b->count;
    for (int i = 0; same && i < a->count; i++)
        same = a->at[i].extent == b->at[i].extent;
    return same;
}

/* Hands out the elements of a map a factor at a time, from the innermost outward. */
typedef struct splitter {
    const ac_factor *next; /* One past the next factor to open. */
    ac_factor open;        /* What is left of the last one. */
} splitter;

static inline splitter start_splitting(const ac_index_map *map)
{
    return (splitter){map->at + map->count, {1, 0}};
}

/* The largest extent that can be split off. Some elements must be left. */
static inline ptrdiff_t open_extent(splitter *from)
{
    if (from->open.extent == 1)
        from->open = *--from->next;
    return from->open.extent;
}

/* Splits off a factor of `extent`, and gives its stride. False if that cuts across a factor. */
static inline bool split_off(splitter *from, ptrdiff_t extent, ptrdiff_t *stride)
{
    if (open_extent(from) % extent != 0)
        return false;
    *stride = from->open.stride;
    from->open.extent /= extent;
    from->open.stride *= from->open.extent > 1 ? extent : 1; /* Past the end it might overflow. */
    return true;
}

bool ac_index_map_match(ac_index_map *a, ac_index_map *b)
{
    if (have_same_extents(a, b))
        return true;
    splitter from_a = start_splitting(a);
    splitter from_b = start_splitting(b);
    ac_factor split[AC_MAX_RANK][2]; /* Innermost first. */
    int count = 0;
    for (; from_a.next != a->at || from_a.open.extent > 1; count++) {
        if (count == AC_MAX_RANK)
            return false;
        const ptrdiff_t extent = ac_min(open_extent(&from_a), open_extent(&from_b));
        split[count][0].extent = split[count][1].extent = extent;
        if (!split_off(&from_a, extent, &split[count][0].stride) ||
            !split_off(&from_b, extent, &split[count][1].stride))
            return false;
    }
    a->count = b->count = count;
    for (int i = 0; i < count; i++) {
        a->at[i] = split[count - 1 - i][0];
        b->at[i] = split[count - 1 - i][1];
    }
    return true;
}

bool ac_index_map_strides(const ac_index_map *map, const ac_shape *shape, ptrdiff_t *strides)
{
    splitter from = start_splitting(map);
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        strides[axis] = 0;
        if (shape->extents[axis] != 1 && !split_off(&from, shape->extents[axis], &strides[axis]))
            return false;
    }
    return true;
}

void ac_index_map_axes(const ac_index_map *map, ac_tensor_info *info)
{
    info->shape.rank = map->count;
    info->quantization = (ac_quantization){0};
    for (int i = 0; i < map->count; i++) {
        info->shape.extents[i] = map->at[i].extent;
        info->strides[i] = map->at[i].stride;
    }
}
