#include <arm_compute/window.h>

#include "core/arithmetic.h"
#include "core/checks.h"
#include "core/error.h"
#include "core/ratio.h"

ac_window ac_window_from_shape(const ac_shape *shape, const ptrdiff_t *steps,
                               const ac_border *border)
{
    const ac_region whole = {.anchor.rank = shape->rank, .shape = *shape};
    return ac_window_from_region(&whole, steps, border);
}

ac_window ac_window_from_region(const ac_region *region, const ptrdiff_t *steps,
                                const ac_border *border)
{
    ac_window window = {.rank = region->shape.rank};
    for (int axis = 0; axis < window.rank; axis++) {
        const ptrdiff_t start = axis < region->anchor.rank ? region->anchor.at[axis] : 0;
        window.ranges[axis] = (ac_range){start, start + region->shape.extents[axis],
                                         steps && steps[axis] != 0 ? steps[axis] : 1};
    }
    if (border && window.rank >= 1)
        ac_window_adjust(&window, window.rank - 1, border->left, -border->right);
    if (border && window.rank >= 2)
        ac_window_adjust(&window, window.rank - 2, border->top, -border->bottom);
    return window;
}

ac_status ac_window_validate(const ac_window *window, ac_error *error)
{
    AC_REQUIRE(window, error);
    if (window->rank < 0 || window->rank > AC_MAX_RANK)
        return AC_FAIL(error, AC_ERROR_INVALID, "window has rank %d, outside 0 to %d", window->rank,
                       AC_MAX_RANK);
    if (window->rank == 0)
        return AC_CHECK_UNCOUNTED(window, ranges, rank, "window", error);
    ptrdiff_t total = 1;
    for (int axis = 0; axis < window->rank; axis++) {
        const ac_range *range = &window->ranges[axis];
        ptrdiff_t length;
        if (range->step < 1)
            return AC_FAIL(error, AC_ERROR_INVALID, "window has step %td on axis %d, below 1",
                           range->step, axis);
        if (range->end < range->start)
            return AC_FAIL(error, AC_ERROR_INVALID, "window has end %td below start %td on axis %d",
                           range->end, range->start, axis);
        if (__builtin_sub_overflow(range->end, range->start, &length) ||
            __builtin_mul_overflow(total, ac_max(ac_window_steps(window, axis), 1), &total))
            return AC_FAIL(error, AC_ERROR_OVERFLOW,
                           "window has {%td,%td,%td} on axis %d, so counting its steps overflows",
                           range->start, range->end, range->step, axis);
    }
    return AC_OK;
}

ptrdiff_t ac_window_total_steps(const ac_window *window)
{
    ptrdiff_t total = 1;
    for (int axis = 0; axis < window->rank; axis++)
        total *= ac_window_steps(window, axis);
    return total;
}

ac_window ac_window_split(const ac_window *window, int axis, ptrdiff_t index, ptrdiff_t count)
{
    const ac_range *whole = &window->ranges[axis];
    const ptrdiff_t steps = ac_window_steps(window, axis);
    const ptrdiff_t share = steps / count;
    const ptrdiff_t longer = steps % count;
    const ptrdiff_t first = index * share + ac_min(index, longer);
    const ptrdiff_t next = first + share + (index < longer);

    ac_window part = *window;
    part.ranges[axis].start = first < steps ? whole->start + first * whole->step : whole->end;
    part.ranges[axis].end = next < steps ? whole->start + next * whole->step : whole->end;
    return part;
}

/* The axis whose stride a merger of `first` to `last` takes: the innermost that moves. */
static int innermost_long_axis(const ac_window *window, int first, int last)
{
    for (int axis = last; axis >= first; axis--)
        if (window->ranges[axis].end > 1)
            return axis;
    return last;
}

static bool tensor_can_collapse(const ac_tensor_info *info, const ac_window *window, int first,
                                int last)
{
    if (info->shape.rank != window->rank)
        return false;
    const int inner = innermost_long_axis(window, first, last);
    ptrdiff_t merged = 1;
    for (int axis = last; axis >= first; axis--) {
        const ptrdiff_t extent = info->shape.extents[axis];
        if (extent != window->ranges[axis].end)
            return false;
        if (extent <= 1)
            continue;
        if (!ac_continues(info->strides[axis], merged, info->strides[inner]))
            return false;
        merged *= extent;
    }
    return true;
}

static void collapse_tensor(ac_tensor_info *info, int first, int last, ptrdiff_t extent, int inner)
{
    ac_tensor_info result = {.type = info->type, .quantization = info->quantization};
    for (int axis = 0; axis < info->shape.rank; axis++) {
        if (axis > first && axis <= last)
            continue;
        result.shape.extents[result.shape.rank] =
            axis == first ? extent : info->shape.extents[axis];
        result.strides[result.shape.rank++] = info->strides[axis == first ? inner : axis];
    }
    *info = result;
}

bool ac_window_collapse(ac_window *window, int first, int last, ac_tensor_info *infos, size_t count)
{
    ptrdiff_t extent = 1;
    for (int axis = first; axis <= last; axis++) {
        const ac_range *range = &window->ranges[axis];
        if (range->start != 0 || ac_window_steps(window, axis) != range->end)
            return false;
        extent *= range->end;
    }
    for (size_t i = 0; i < count; i++)
        if (!tensor_can_collapse(&infos[i], window, first, last))
            return false;

    const int inner = innermost_long_axis(window, first, last);
    for (size_t i = 0; i < count; i++)
        collapse_tensor(&infos[i], first, last, extent, inner);
    window->ranges[first] = (ac_range){0, extent, 1};
    for (int axis = last + 1; axis < window->rank; axis++)
        window->ranges[axis - (last - first)] = window->ranges[axis];
    window->rank -= last - first;
    return true;
}

void ac_window_shift(ac_window *window, int axis, ptrdiff_t distance)
{
    ac_window_adjust(window, axis, distance, distance);
}

void ac_window_adjust(ac_window *window, int axis, ptrdiff_t start_distance, ptrdiff_t end_distance)
{
    ac_range *range = &window->ranges[axis];
    range->start += start_distance;
    range->end = ac_max(range->start, range->end + end_distance);
}

typedef enum rounding { ROUND_DOWN, ROUND_UP } rounding;

static ptrdiff_t scale(ptrdiff_t value, ptrdiff_t numerator, ptrdiff_t denominator, rounding way)
{
    const ac_mixed_number exact =
        ac_multiply_divide(ac_magnitude(value), (uint64_t)numerator, (uint64_t)denominator);
    const bool away_from_zero = exact.remainder != 0 && (way == ROUND_UP) == (value > 0);
    const size_t magnitude = (size_t)exact.whole + away_from_zero;
    return (ptrdiff_t)(value < 0 ? 0 - magnitude : magnitude);
}

void ac_window_scale(ac_window *window, int axis, ptrdiff_t numerator, ptrdiff_t denominator)
{
    ac_range *range = &window->ranges[axis];
    const bool empty = range->end == range->start;
    range->start = scale(range->start, numerator, denominator, ROUND_DOWN);
    range->end = empty ? range->start : scale(range->end, numerator, denominator, ROUND_UP);
    range->step = ac_max(scale(range->step, numerator, denominator, ROUND_DOWN), 1);
}

/* The one step of `range` that begins at `position`. */
static ac_range single_step(const ac_range *range, ptrdiff_t position)
{
    return (ac_range){position, position + ac_min(range->step, range->end - position), range->step};
}

ac_window ac_window_first_slice(const ac_window *window, int axes)
{
    ac_window slice = *window;
    for (int axis = 0; axis < window->rank - axes; axis++)
        slice.ranges[axis] = single_step(&window->ranges[axis], window->ranges[axis].start);
    return slice;
}

bool ac_window_next_slice(const ac_window *window, int axes, ac_window *slice)
{
    const int outer = window->rank - axes;
    int axis = outer - 1;
    while (axis >= 0 && slice->ranges[axis].end == window->ranges[axis].end)
        axis--;
    if (axis < 0)
        return false;
    slice->ranges[axis] = single_step(&window->ranges[axis], slice->ranges[axis].end);
    while (++axis < outer)
        slice->ranges[axis] = single_step(&window->ranges[axis], window->ranges[axis].start);
    return true;
}
