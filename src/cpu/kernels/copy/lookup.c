#include "cpu/kernels/copy/lookup.h"

#include "core/arithmetic.h"
#include "cpu/kernels/tiling.h"

#include <string.h>

enum {
    /* The lines that one pass through the positions may leave unfinished: a quarter of the smallest
     * first-level cache. */
    OPEN_LINES = 128,
    /* Each of at most eight axes may reach this far, so that all offsets fit in 32 bits. */
    MOST_REACH = INT32_MAX / (2 * AC_MAX_RANK),
    MOST_WHOLE_LOADS = 12, /* The form with more has loads of half a vector. */
    VECTOR_AXES = 4,       /* Each at least doubles the 16 bytes' number of elements. */
};

/* The elements of one vector. They make up runs that are contiguous in the output. */
typedef struct vector_part {
    ptrdiff_t width;
    int rank;
    ac_axis axes[VECTOR_AXES]; /* `dst` is the stride within the vector. The densest input first. */
    ptrdiff_t run_bytes;
    ptrdiff_t store_bytes; /* A run takes one store, or two that overlap. */
    ptrdiff_t runs;
    int32_t run_offsets[AC_VECTOR_BYTES];
    ac_axis split;        /* The axis that it takes only a part of; else of extent 1. */
    ptrdiff_t split_step; /* That part. */
    bool scatters;        /* Whether its runs lie along the input and far apart in the output. */
} vector_part;

static bool is_within_reach(const ac_axis *axis, ptrdiff_t count)
{
    return (count - 1) * ac_max(ac_abs(axis->src), axis->dst) <= MOST_REACH;
}

/* Adds as much of an axis as `room` allows, at `stride` within the vector. Returns how much. */
static ptrdiff_t add_axis(vector_part *part, ac_axis axis, ptrdiff_t room, ptrdiff_t stride)
{
    const ptrdiff_t count = ac_min(axis.extent, room);
    int place = part->rank++;
    for (; place > 0 && ac_abs(part->axes[place - 1].src) > ac_abs(axis.src); place--)
        part->axes[place] = part->axes[place - 1];
    part->axes[place] = ac_axis_of(count, axis.src, stride);
    if (count < axis.extent) {
        part->split = axis;
        part->split_step = count;
    }
    return count;
}

static ptrdiff_t bytes_per_run(const vector_part *part)
{
    return part->run_bytes == part->store_bytes ? part->store_bytes : 2 * part->store_bytes;
}

/* Takes the output's innermost run, up to a vector of it. */
static void take_run(ac_space *space, vector_part *part)
{
    part->run_bytes = part->width;
    while (2 * part->run_bytes <= AC_VECTOR_BYTES &&
           ac_space_inner(space, 0).dst == part->run_bytes) {
        const ac_axis axis = ac_space_pop(space);
        AC_ASSUME(part->run_bytes > 0);
        ptrdiff_t room = AC_VECTOR_BYTES / part->run_bytes;
        /* Where each element is a load, 17 of them are better taken as 9 and 9 than as 16 and 16.
         */
        if (room > 8 && ac_abs(axis.src) >= AC_VECTOR_BYTES && axis.extent > room &&
            axis.extent <= 24)
            room = ac_divide_up(axis.extent, 2);
        part->run_bytes *= add_axis(part, axis, room, part->run_bytes);
    }
    part->store_bytes = (ptrdiff_t)1 << AC_LOG2(part->run_bytes);
    part->runs = 1;
    part->run_offsets[0] = 0;
}

/* Fills the vector with more runs. Each has stores of its own, so they follow the input. */
static bool take_more_runs(ac_space *space, vector_part *part)
{
    const ptrdiff_t most = AC_VECTOR_BYTES / bytes_per_run(part);
    while (2 * part->runs <= most && space->rank > 0) {
        const int crossing = ac_crossing_axis(space);
        const bool crosses = crossing >= 0 && ac_abs(space->axes[crossing].src) < AC_VECTOR_BYTES;
        const ac_axis axis = crosses ? ac_space_take(space, crossing) : ac_space_pop(space);
        const ptrdiff_t count =
            add_axis(part, axis, most / part->runs, part->runs * bytes_per_run(part));
        if (!is_within_reach(&axis, count))
            return false;
        for (ptrdiff_t i = part->runs; i < part->runs * count; i++)
            part->run_offsets[i] = part->run_offsets[i - part->runs] + (int32_t)axis.dst;
        part->runs *= count;
        part->scatters = part->scatters || crosses;
    }
    return true;
}

static bool take_vector(ac_space *space, vector_part *part)
{
    *part = (vector_part){.width = space->width.src, .split = ac_axis_of(1, 0, 0), .split_step = 1};
    if (part->width > AC_VECTOR_BYTES) {
        space->axes[space->rank++] = ac_axis_of(part->width, 1, 1);
        part->width = 1;
    }
    take_run(space, part);
    for (int a = 0; a < part->rank; a++)
        if (!is_within_reach(&part->axes[a], part->axes[a].extent))
            return false;
    return take_more_runs(space, part);
}

/* An element's place in the input and in the vector, and the load that gets it. */
typedef struct element {
    int32_t src;
    int16_t place, load;
} element;

/* Lists the elements from the input's lowest up, unless its axes overlap there. */
static ptrdiff_t list_elements(const vector_part *part, element *elements)
{
    elements[0] = (element){0, 0, 0};
    for (const ac_axis *axis = part->axes; axis != part->axes + part->rank; axis++) {
        if (axis->src < 0) {
            elements[0].src += (int32_t)((axis->extent - 1) * axis->src);
            elements[0].place = (int16_t)(elements[0].place + (axis->extent - 1) * axis->dst);
        }
    }
    element *next = elements + 1;
    for (const ac_axis *axis = part->axes; axis != part->axes + part->rank; axis++) {
        const int32_t src = (int32_t)ac_abs(axis->src);
        const int16_t place = (int16_t)(axis->src < 0 ? -axis->dst : axis->dst);
        const element *const end = elements + (next - elements) * axis->extent;
        for (const element *earlier = elements; next != end; next++, earlier++) {
            next->src = earlier->src + src;
            next->place = (int16_t)(earlier->place + place);
        }
    }
    return next - elements;
}

typedef struct lookup_form {
    uint8_t loads, load_bytes;
    bool needs_wide_stores;
} lookup_form;

#define FEW(loads, bytes)  {loads, bytes, false},
#define MANY(loads, bytes) {loads, bytes, true},
static const lookup_form forms[] = {AC_FOR_EACH_LOOKUP_FORM(FEW, MANY)};

/* The cheapest form with that many loads, which are wide enough and no wider than `span`. */
static uint8_t find_form(ptrdiff_t loads, ptrdiff_t widest, ptrdiff_t span)
{
    uint8_t form = 0;
    while (forms[form].loads < loads || forms[form].load_bytes < widest ||
           forms[form].load_bytes > span)
        form++;
    return form;
}

/* Gives each element a load of at most `bytes`: the latest if it reaches that far, or else a new
 * one. Sets where the loads start and the most bytes that one needs, and returns their number. */
static ptrdiff_t group_elements(element *elements, ptrdiff_t count, int32_t width, int32_t bytes,
                                int32_t *starts, ptrdiff_t *widest)
{
    int16_t load = 0;
    int32_t start = starts[0] = elements[0].src;
    uint32_t farthest = 0;
    for (element *e = elements; e != elements + count; e++) {
        const uint32_t distance = (uint32_t)(e->src - start);
        if (distance > (uint32_t)(bytes - width))
            start = starts[++load] = e->src;
        else if (distance > farthest)
            farthest = distance;
        e->load = load;
    }
    *widest = (int32_t)farthest + width;
    return load + 1;
}

/* Sets the form, the loads' offsets, and the indices of each run's bytes in order. */
static void plan_loads(const vector_part *part, bool crosses, ac_lookup *lookup)
{
    element elements[AC_VECTOR_BYTES];
    const ptrdiff_t count = list_elements(part, elements);
    const int32_t width = (int32_t)part->width;
    const int32_t end = elements[count - 1].src + width;
    const int32_t span = end - elements[0].src;

    int32_t *const starts = lookup->offsets;
    ptrdiff_t widest;
    ptrdiff_t loads = group_elements(elements, count, width, AC_VECTOR_BYTES, starts, &widest);
    if (loads > MOST_WHOLE_LOADS)
        loads = group_elements(elements, count, width, AC_VECTOR_BYTES / 2, starts, &widest);

    /* Lanes take more instructions than wide loads. They pay where a wide load could fetch a line
     * that holds no element. */
    if (loads > 2 && (crosses || span < (loads - 1) * AC_LINE_BYTES))
        widest = ac_max(widest, AC_VECTOR_BYTES / 2);

    /* An input of less than a vector takes its first bytes and its last, which may overlap. */
    const bool in_halves = span < AC_VECTOR_BYTES && (span & (span - 1)) != 0;
    lookup->form = in_halves ? find_form(2, (ptrdiff_t)1 << AC_LOG2(span), span)
                             : find_form(loads, widest, span);
    const lookup_form form = forms[lookup->form];
    const int32_t spacing = (int32_t)ac_load_spacing(form.load_bytes);
    const int32_t last_start = end - form.load_bytes;
    for (ptrdiff_t i = 0; i < form.loads; i++)
        starts[i] = i < loads && starts[i] < last_start ? starts[i] : last_start;

    for (const element *e = elements; e != elements + count; e++) {
        uint8_t *index = &lookup->indices[e->place];
        uint8_t *const last = index + width - 1;
        for (*index = (uint8_t)(e->load * spacing + e->src - starts[e->load]); index != last;
             index++)
            index[1] = (uint8_t)(index[0] + 1);
    }
    if (in_halves)
        for (int i = 0; i < AC_VECTOR_BYTES; i++)
            if (lookup->indices[i] >= form.load_bytes)
                lookup->indices[i] =
                    (uint8_t)(lookup->indices[i] + spacing - (last_start - starts[0]));
}

/* Sets the stores' offsets, and arranges the indices for them. Spare stores repeat the first run.
 */
static void plan_stores(const vector_part *part, ac_lookup *lookup, int32_t *offsets)
{
    const ptrdiff_t bytes = bytes_per_run(part);
    const ptrdiff_t overhang = part->run_bytes - part->store_bytes;
    lookup->store_bytes = (uint8_t)part->store_bytes;
    for (ptrdiff_t run = 0; run < AC_VECTOR_BYTES / bytes; run++) {
        uint8_t *indices = lookup->indices + run * bytes;
        const int32_t offset = part->run_offsets[run < part->runs ? run : 0];
        if (run >= part->runs)
            memcpy(indices, lookup->indices, (size_t)bytes);
        else if (overhang > 0)
            memmove(indices + part->store_bytes, indices + overhang, (size_t)part->store_bytes);
        *offsets++ = offset;
        if (overhang > 0)
            *offsets++ = offset + (int32_t)overhang;
    }
}

/* The list of positions, while it is being made. */
typedef struct position_list {
    int32_t *offsets;
    ptrdiff_t count, capacity;
    int32_t
        lowest; /* What has been taken from the inputs' offsets to keep them from being negative. */
} position_list;

/* Repeats the list at each `step` through `extent` elements of an axis. The last step slides back.
 */
static void repeat_positions(position_list *list, const ac_axis *axis, ptrdiff_t extent,
                             ptrdiff_t step)
{
    /* Whole steps each add the same to the positions before them. */
    const ptrdiff_t each = 2 * list->count;
    const ptrdiff_t rest = extent % step;
    int32_t *next = list->offsets + each;
    for (int round = 0; round <= (rest != 0); round++) {
        const ptrdiff_t by = round == 0 ? step : rest;
        const int32_t src = (int32_t)(by * axis->src);
        const int32_t dst = (int32_t)(by * axis->dst);
        for (const int32_t *end = next + (round == 0 ? extent / step - 1 : 1) * each; next != end;
             next += 2) {
            next[0] = next[-each] + src;
            next[1] = next[1 - each] + dst;
        }
    }
    list->count = (next - list->offsets) / 2;
    list->lowest += (int32_t)ac_min((extent - step) * axis->src, 0);
}

/* Lists positions along the split axis, and then along the output, while there is room. Returns the
 * axis that it ends in, and sets how much of that they cover. */
static ac_axis take_positions(ac_space *space, const vector_part *part, position_list *list,
                              int32_t *covered)
{
    ac_axis axis = part->split;
    ptrdiff_t step = part->split_step;
    for (;; axis = ac_space_pop(space), step = 1) {
        const ptrdiff_t steps = ac_divide_up(axis.extent, step);
        ptrdiff_t taken = ac_sliding_step(steps, list->capacity / list->count, 1);
        if (!is_within_reach(&axis, ac_min(taken * step, axis.extent)))
            taken = 1;
        *covered = (int32_t)ac_min(taken * step, axis.extent);
        repeat_positions(list, &axis, *covered, step);
        if (taken < steps || space->rank == 0 || 2 * list->count > list->capacity)
            return axis;
    }
}

bool ac_plan_lookup(ac_space *space, int crossing, ac_lookup *lookup, ac_lookup_axes *axes)
{
    ac_space left = *space;
    vector_part part;
    if (!take_vector(&left, &part))
        return false;
    /* Where each vector bites into several lines, the rows must be the axis that finishes them. */
    const bool reads_across = crossing >= 0 && ac_abs(space->axes[crossing].src) < AC_LINE_BYTES;
    axes->crosses = part.scatters || reads_across;

    memset(lookup->indices, 0, sizeof lookup->indices);
    plan_loads(&part, axes->crosses, lookup);
    const ptrdiff_t loads = forms[lookup->form].loads;
    const ptrdiff_t stores = AC_VECTOR_BYTES / part.store_bytes;
    if (forms[lookup->form].needs_wide_stores && stores > 4)
        return false;
    /* Stores of single bytes are little better than scalar ones, so a third must not be repeats. */
    const ptrdiff_t repeats =
        (part.split_step - part.split.extent % part.split_step) % part.split_step;
    if (stores == AC_VECTOR_BYTES && 2 * repeats > part.split.extent && part.split.extent > stores)
        return false;
    plan_stores(&part, lookup, lookup->offsets + loads);

    position_list list = {lookup->offsets + loads + stores, 1,
                          (AC_LOOKUP_OFFSETS - loads - stores) / 2, 0};
    if (axes->crosses)
        list.capacity = ac_min(list.capacity, OPEN_LINES / ac_max(loads, stores));
    list.offsets[0] = list.offsets[1] = 0;
    axes->columns = take_positions(&left, &part, &list, &lookup->columns);
    const int densest = part.scatters || crossing < 0 ? -1 : ac_crossing_axis(&left);
    axes->rows = densest >= 0 ? ac_space_take(&left, densest) : ac_space_pop(&left);

    lookup->positions = (uint16_t)list.count;
    if (list.lowest < 0) {
        for (ptrdiff_t i = 0; i < list.count; i++)
            list.offsets[2 * i] -= list.lowest;
        for (ptrdiff_t i = 0; i < loads; i++)
            lookup->offsets[i] += list.lowest;
    }
    *space = left;
    return true;
}
