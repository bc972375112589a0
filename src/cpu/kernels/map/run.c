/* Running the tiles of a map. */
#include "cpu/kernels/map/map.h"

#include <string.h>

/* From a value for each channel to one for each column: r g b becomes r r g g b b r r g g ... */
AC_INLINE void spread(const ac_planned_map *map, ptrdiff_t channels, ptrdiff_t width,
                      uint8_t *plane)
{
    const ptrdiff_t repeat = map->repeat;
    for (ptrdiff_t c = channels - 1; c >= 0 && repeat > 1; c--) {
        uint64_t value;
        memcpy(&value, plane + c * width, (size_t)width);
        for (ptrdiff_t i = c * repeat; i < (c + 1) * repeat; i++)
            memcpy(plane + i * width, &value, (size_t)width);
    }
    const ptrdiff_t filled = channels * repeat;
    const ptrdiff_t end = ac_round_up(map->planes.period, AC_OP_LANES);
    for (ptrdiff_t i = filled; i < end; i++)
        memcpy(plane + i * width, plane + (i - filled) * width, (size_t)width);
}

static AC_NOINLINE void load_planes(ac_map_worker *worker, ptrdiff_t first, ptrdiff_t count)
{
    const ac_planned_map *map = worker->map;
    const ac_channel_run channels = {first, map->channel_step, count};
    const ptrdiff_t length = map->planes.length;
    worker->first_channel = channels.first;
    worker->channel_count = channels.count;
    for (const ac_op *op = ac_follow(&map->ops); op; op = ac_next_op(op)) {
        uint8_t *plane = worker->scratch + op->planes_slot;
        if (op->plane_count > 0)
            op->load_planes(op, worker->inputs, channels, plane, length);
        for (int p = 0; p < op->plane_count && map->planes.spacing == AC_BY_COLUMN; p++) {
            if (op->plane_width == 4)
                spread(map, channels.count, 4, plane + p * length * 4);
            else
                spread(map, channels.count, 8, plane + p * length * 8);
        }
    }
}

AC_INLINE void need_planes(ac_map_worker *worker, ptrdiff_t first, ptrdiff_t count)
{
    if (worker->map->planes.length > 0 &&
        (first != worker->first_channel || count != worker->channel_count))
        load_planes(worker, first, count);
}

/* A tile, as the ops see it. */
typedef struct tile {
    int16_t extents[AC_LEVELS];
    ac_op_input sources[AC_MAX_SOURCES];
    uint8_t *results;
    ptrdiff_t first_value; /* Of the planes. */
} tile;

AC_INLINE const ac_map_operand *operands_of(const ac_planned_map *map)
{
    return ((const ac_map_operands *)ac_follow(&map->operands))->at;
}

AC_INLINE ac_op_input matrix_at(const ac_map_side *side, const uint8_t *at)
{
    return (ac_op_input){at, side->strides[AC_COLUMN_LEVEL], side->strides[AC_ROW_LEVEL]};
}

/* Points the `sources` after the first at the operands' elements of one index, where they lie.
 * Returns the channel there. */
static ptrdiff_t find_operands(const ac_map_worker *worker, ptrdiff_t index, ac_op_input *sources)
{
    const ac_map_operands *operands = ac_follow(&worker->map->operands);
    ptrdiff_t digits[AC_MAX_RANK];
    for (int d = operands->digits - 1; d > 0; d--) {
        digits[d] = index / operands->units[d];
        index -= digits[d] * operands->units[d];
    }
    digits[0] = index;
    ptrdiff_t channel = 0;
    for (int k = 0; k < worker->map->operand_count; k++) {
        const ac_map_operand *operand = &operands->at[k];
        ptrdiff_t offset = operand->first;
        for (int d = 0; d < operands->digits; d++)
            offset += digits[d] * operand->by_digit[d];
        if (operand->width == 0)
            channel = offset;
        else
            sources[k + 1] =
                matrix_at(&operand->side, (const uint8_t *)worker->inputs[operand->input] + offset);
    }
    return channel;
}

/* An operand's tile is often the one that its slot holds already. */
static void load_operands(ac_map_worker *worker, ac_op_input *sources)
{
    for (int k = 0; k < worker->map->operand_count; k++) {
        const ac_map_side *side = &operands_of(worker->map)[k].side;
        if (!ac_is_linked(&side->move))
            continue;
        ac_op_input *source = &sources[k + 1];
        if (!(worker->loaded >> k & 1) || worker->held[k] != source->at)
            ac_run_move(ac_follow(&side->move), source->at, worker->scratch + side->slot);
        worker->loaded |= 1U << k;
        worker->held[k] = source->at;
        source->at = worker->scratch + side->slot;
    }
}

/* Finds the sides of a whole tile, of so many `channels`, and loads those that have a slot. */
AC_INLINE void load_tile(ac_map_worker *worker, const uint8_t *src, uint8_t *dst, ptrdiff_t index,
                         ptrdiff_t channels, tile *t)
{
    const ac_planned_map *map = worker->map;
    uint8_t *const scratch = worker->scratch;
    ptrdiff_t channel = 0;
    if (map->operand_count > 0) {
        channel = find_operands(worker, map->first_index + index, t->sources);
        if (map->slides)
            load_operands(worker, t->sources);
    }
    need_planes(worker, channel, channels);
    if (ac_is_linked(&map->src.move)) {
        ac_run_move(ac_follow(&map->src.move), src, scratch + map->src.slot);
        src = scratch + map->src.slot;
    }
    memcpy(t->extents, map->extents, sizeof t->extents);
    t->sources[0] = matrix_at(&map->src, src);
    t->results = ac_is_linked(&map->dst.move) ? scratch + map->dst.slot : dst;
    t->first_value = 0;
}

/* Moves every side of a tile by some steps on one level. */
AC_INLINE void advance(const ac_planned_map *map, int level, ptrdiff_t steps, tile *t)
{
    t->sources[0].at += steps * map->src.strides[level];
    t->results += steps * map->dst.strides[level];
    for (int k = 0; k < map->operand_count; k++) {
        const ac_map_operand *operand = &operands_of(map)[k];
        if (operand->width == 0)
            t->first_value += steps * operand->side.strides[level];
        else
            t->sources[k + 1].at += steps * operand->side.strides[level];
    }
}

AC_INLINE void run_matrix(const ac_map_worker *worker, const int16_t *extents,
                          const ac_op_input *sources, uint8_t *results, ptrdiff_t first_value)
{
    const ac_planned_map *map = worker->map;
    ac_op_tile matrix;
    matrix.rows = extents[AC_ROW_LEVEL];
    matrix.columns = extents[AC_COLUMN_LEVEL];
    matrix.dst = results;
    matrix.pitch = map->dst.strides[AC_ROW_LEVEL];
    matrix.planes = map->planes;
    ac_run_ops(ac_follow(&map->ops), sources, &matrix, first_value, worker->scratch);
}

/* Takes each matrix of a tile through the ops. */
AC_INLINE void compute_tile(const ac_map_worker *worker, tile *t)
{
    const ac_planned_map *map = worker->map;
    int16_t done[AC_LEVELS] = {0};
    for (;;) {
        run_matrix(worker, t->extents, t->sources, t->results, t->first_value);
        int level = AC_FIRST_LOOP;
        for (; level < map->level_count && ++done[level] == t->extents[level]; level++) {
            advance(map, level, 1 - t->extents[level], t);
            done[level] = 0;
        }
        if (level >= map->level_count)
            return;
        advance(map, level, 1, t);
    }
}

/* Leaves a tile `extent` of the step of one axis of the window. That axis is the outermost on its
 * level. Returns the steps that the level loses. */
AC_INLINE ptrdiff_t shorten(const ac_planned_map *map, int a, ptrdiff_t extent, tile *t)
{
    int16_t *const level = &t->extents[map->inner[a].level];
    const ptrdiff_t lost = *level / map->axes[a].step * (map->axes[a].step - extent);
    *level = (int16_t)(*level - lost);
    return lost;
}

/* Leaves out what a last tile has slid over. In place that is required: the overlap holds results,
 * which ops would change again and a caller's function may not accept. Otherwise it only saves
 * work, so rows stay whole. */
static AC_NOINLINE void skip_overlap(const ac_map_worker *worker, int rank,
                                     const ac_coordinates *position, const ac_tile_place *place,
                                     tile *t)
{
    const ac_planned_map *map = worker->map;
    for (int a = 0; a < rank; a++) {
        const ptrdiff_t overlap = position->at[a] - place->spans[a].start;
        const int level = map->inner[a].level;
        if (overlap > 0 && (worker->overwritten || level != AC_COLUMN_LEVEL))
            advance(map, level, shorten(map, a, map->axes[a].step - overlap, t), t);
    }
}

/* With a store, the results that such a tile overlaps were loaded too. They go to the output's slot
 * unchanged. */
static AC_NOINLINE void keep_overlap(const ac_map_worker *worker, int rank,
                                     const ac_coordinates *position, const ac_tile_place *place)
{
    const ac_planned_map *map = worker->map;
    const int source = worker->overwritten - 1;
    const uint8_t *loaded =
        worker->scratch + (source == 0 ? map->src.slot : operands_of(map)[source - 1].side.slot);
    const ptrdiff_t width = map->widths[AC_DST];
    for (int a = 0; a < rank; a++) {
        const ptrdiff_t stride = map->inner[a].inside * width;
        const ptrdiff_t overlap = position->at[a] - place->spans[a].start;
        for (ptrdiff_t i = 0; overlap > 0 && i < map->volume * width;
             i += stride * map->axes[a].step)
            memcpy(worker->scratch + map->dst.slot + i, loaded + i, (size_t)(overlap * stride));
    }
}

void ac_run_map_tiles(ac_map_worker *worker, const ac_window *window, const uint8_t *src,
                      uint8_t *dst, ptrdiff_t index)
{
    const ac_planned_map *map = worker->map;
    const int rank = window->rank;
    const bool stores = ac_is_linked(&map->dst.move);
    src += map->offset.src;
    dst += map->offset.dst;
    AC_EXECUTE_WINDOW_LOOP (loop, window, NULL, 0) {
        ac_tile_place place;
        AC_ASSUME(window->rank == rank);
        ac_find_tile(map->axes, window, &loop.id, &place);
        tile t;
        load_tile(worker, src + place.src, dst + place.dst, index + place.index,
                  map->channel_place >= 0 ? place.spans[map->channel_place].extent
                                          : map->channel_count,
                  &t);
        for (int a = 0; a < rank && !map->slides; a++)
            if (place.spans[a].extent < map->axes[a].step)
                shorten(map, a, place.spans[a].extent, &t);
        if (worker->overwritten ? map->skips_overlap : map->slides && !stores)
            skip_overlap(worker, rank, &loop.id, &place, &t);
        compute_tile(worker, &t);
        if (worker->overwritten && stores)
            keep_overlap(worker, rank, &loop.id, &place);
        if (stores)
            ac_run_move(ac_follow(&map->dst.move), worker->scratch + map->dst.slot,
                        dst + place.dst);
    }
}

static void run_all_tiles(ac_map_worker *worker, const uint8_t *src, uint8_t *dst, ptrdiff_t index)
{
    ac_window tiles;
    ac_tile_window(worker->map->axes, worker->map->rank, &tiles);
    ac_run_map_tiles(worker, &tiles, src, dst, index);
}

/* One tile needs no Window, whose set-up a tiny tensor or a core's short row would feel. */
static void run_one_tile(ac_map_worker *worker, const uint8_t *src, uint8_t *dst, ptrdiff_t index)
{
    const ac_planned_map *map = worker->map;
    dst += map->offset.dst;
    tile t;
    load_tile(worker, src + map->offset.src, dst, index, map->channel_count, &t);
    compute_tile(worker, &t);
    if (ac_is_linked(&map->dst.move))
        ac_run_move(ac_follow(&map->dst.move), worker->scratch + map->dst.slot, dst);
}

/* One matrix, with no load and no store. A tiny tensor would feel even the tests for those. */
static void run_one_matrix(ac_map_worker *worker, const uint8_t *src, uint8_t *dst, ptrdiff_t index)
{
    const ac_planned_map *map = worker->map;
    ac_op_input sources[AC_MAX_SOURCES];
    const ptrdiff_t channel =
        map->operand_count > 0 ? find_operands(worker, map->first_index + index, sources) : 0;
    need_planes(worker, channel, map->channel_count);
    sources[0] = matrix_at(&map->src, src + map->offset.src);
    run_matrix(worker, map->extents, sources, dst + map->offset.dst, 0);
}

ac_map_runner *ac_runner_of(const ac_planned_map *map)
{
    if (map->rank > 0)
        return run_all_tiles;
    return map->slides || map->level_count > AC_FIRST_LOOP ? run_one_tile : run_one_matrix;
}

void ac_run_ops_of_map(ac_map_worker *worker, const void *src, void *dst, ptrdiff_t count,
                       ptrdiff_t index)
{
    const ac_planned_map *map = worker->map;
    ac_op_input sources[AC_MAX_SOURCES];
    const ptrdiff_t channel = map->operand_count > 0 ? find_operands(worker, index, sources) : 0;
    need_planes(worker, channel, 1);
    sources[0] = (ac_op_input){src, map->widths[AC_SRC], 0};
    ac_run_ops(ac_follow(&map->ops), sources,
               &(ac_op_tile){1, count, dst, .planes.length = map->planes.length}, 0,
               worker->scratch);
}
