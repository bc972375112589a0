/* Running the tiles of a map. */
#include "cpu/kernels/map/map.h"

#include "core/type_traits.h"

#include <string.h>

/* From a value for each channel to one for each column: r g b becomes r r g g b b r r g g ... */
AC_INLINE void spread(const ac_map *map, ptrdiff_t channels, ptrdiff_t width, uint8_t *plane)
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

static AC_NOINLINE void load_planes(ac_map_worker *worker, ac_channel_run channels)
{
    const ac_map *map = worker->map;
    const ac_op_list *ops = ac_follow(&map->ops);
    const ptrdiff_t length = map->planes.length;
    worker->first_channel = channels.first;
    worker->channel_count = channels.count;
    AC_FOR_EACH_OP (op, ops) {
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

AC_INLINE void need_planes(ac_map_worker *worker, ac_channel_run channels)
{
    if (worker->map->planes.length > 0 &&
        (channels.first != worker->first_channel || channels.count != worker->channel_count))
        load_planes(worker, channels);
}

AC_INLINE ac_op_tile matrix_at(const ac_map *map, const ac_matrices *matrices, const uint8_t *src,
                               uint8_t *dst)
{
    const ac_axis *rows = &matrices->rows;
    return (ac_op_tile){
        src, dst, rows->extent, matrices->columns.extent, {rows->src, rows->dst}, map->planes};
}

/* Takes a tile through its load and its ops, and returns where its results lie. */
AC_INLINE uint8_t *compute_tile(ac_map_worker *worker, const ac_matrices *matrices,
                                ac_channel_run channels, const uint8_t *src, uint8_t *dst)
{
    const ac_map *map = worker->map;
    uint8_t *const scratch = worker->scratch;
    need_planes(worker, channels);
    if (ac_is_linked(&map->load)) {
        ac_run_move(ac_follow(&map->load), src, scratch + map->input_slot);
        src = scratch + map->input_slot;
    }
    uint8_t *const results = ac_is_linked(&map->store) ? scratch + map->output_slot : dst;
    const ac_axis *loops = matrices->loops.axes;
    ac_inner_cursor at = {.offset = {0, 0}};
    ptrdiff_t first_value = 0;
    for (;;) {
        ac_run_ops(ac_follow(&map->ops),
                   matrix_at(map, matrices, src + at.offset.src, results + at.offset.dst),
                   first_value, scratch);
        if (!ac_inner_step(&matrices->loops, &at))
            return results;
        first_value = 0;
        for (int a = 0; a < AC_INNER_LOOPS; a++)
            first_value += at.done[a] * loops[a].channel;
    }
}

/* In place, a tile that has slid back loads elements that are results already. This copies those
 * to the output slot unchanged. */
static AC_NOINLINE void keep_overlap(const ac_map_worker *worker, const ac_coordinates *position,
                                     const ac_tile_place *place, int rank)
{
    const ac_map *map = worker->map;
    const ptrdiff_t width = ac_width_of(((const ac_op_list *)ac_follow(&map->ops))->to);
    for (int a = 0; a < rank; a++) {
        const ptrdiff_t stride = map->inner[a].inside * width;
        const ptrdiff_t overlap = position->at[a] - place->spans[a].start;
        for (ptrdiff_t i = 0; overlap > 0 && i < map->volume * width;
             i += stride * map->axes[a].step)
            memcpy(worker->scratch + map->output_slot + i, worker->scratch + map->input_slot + i,
                   (size_t)(overlap * stride));
    }
}

/* Gives the matrices of a tile that is shorter than a whole one in `room`. */
static const ac_matrices *matrices_of(const ac_map *map, const ac_tile_place *place, int rank,
                                      ac_matrices *room)
{
    const ac_matrices *matrices = &map->matrices;
    for (int a = 0; a < rank; a++) {
        if (place->spans[a].extent == map->axes[a].step)
            continue;
        if (matrices != room)
            *room = *matrices;
        matrices = room;
        ac_axis *const level = ac_level_of(room, map->inner[a].level);
        level->extent = level->extent / map->axes[a].step * place->spans[a].extent;
    }
    return matrices;
}

void ac_run_map_tiles(ac_map_worker *worker, const ac_window *window, const uint8_t *src,
                      uint8_t *dst, ptrdiff_t channel)
{
    const ac_map *map = worker->map;
    const int rank = window->rank;
    const bool cuts_channels = rank > 0 && map->axes[0].channel != 0;
    const bool stores = ac_is_linked(&map->store);
    src += map->offset.src;
    dst += map->offset.dst;
    AC_EXECUTE_WINDOW_LOOP (loop, window, NULL, 0) {
        ac_tile_place place;
        AC_ASSUME(window->rank == rank);
        ac_find_tile(map->axes, window, &loop.id, &place);
        const ac_channel_run channels = {
            map->channels.first + channel + place.channel, map->channels.step,
            cuts_channels ? place.spans[0].extent : map->channels.count};
        ac_matrices shorter;
        const uint8_t *results = compute_tile(worker, matrices_of(map, &place, rank, &shorter),
                                              channels, src + place.src, dst + place.dst);
        if (stores && src == dst && ac_is_linked(&map->load))
            keep_overlap(worker, &loop.id, &place, rank);
        if (stores)
            ac_run_move(ac_follow(&map->store), results, dst + place.dst);
    }
}

static void run_all_tiles(ac_map_worker *worker, const uint8_t *src, uint8_t *dst,
                          ptrdiff_t channel)
{
    ac_window tiles;
    ac_tile_window(worker->map->axes, worker->map->rank, &tiles);
    ac_run_map_tiles(worker, &tiles, src, dst, channel);
}

AC_INLINE ac_channel_run channels_from(const ac_map *map, ptrdiff_t channel)
{
    return (ac_channel_run){map->channels.first + channel, map->channels.step, map->channels.count};
}

/* One tile needs no Window, whose set-up a tiny tensor or a core's short row would feel. */
static void run_one_tile(ac_map_worker *worker, const uint8_t *src, uint8_t *dst, ptrdiff_t channel)
{
    const ac_map *map = worker->map;
    dst += map->offset.dst;
    const uint8_t *results = compute_tile(worker, &map->matrices, channels_from(map, channel),
                                          src + map->offset.src, dst);
    if (ac_is_linked(&map->store))
        ac_run_move(ac_follow(&map->store), results, dst);
}

/* One matrix, with no load and no store. A tiny tensor would feel even the tests for those. */
static void run_one_matrix(ac_map_worker *worker, const uint8_t *src, uint8_t *dst,
                           ptrdiff_t channel)
{
    const ac_map *map = worker->map;
    need_planes(worker, channels_from(map, channel));
    ac_run_ops(ac_follow(&map->ops),
               matrix_at(map, &map->matrices, src + map->offset.src, dst + map->offset.dst), 0,
               worker->scratch);
}

ac_map_runner *ac_runner_of(const ac_map *map)
{
    if (map->rank > 0)
        return run_all_tiles;
    return ac_is_linked(&map->load) || ac_is_linked(&map->store) ||
                   map->matrices.loops.axes[0].extent > 1
               ? run_one_tile
               : run_one_matrix;
}

void ac_run_ops_of_map(ac_map_worker *worker, const void *src, void *dst, ptrdiff_t count,
                       ptrdiff_t channel)
{
    const ac_map *map = worker->map;
    need_planes(worker, (ac_channel_run){channel, 0, 1});
    ac_run_ops(ac_follow(&map->ops),
               (ac_op_tile){src, dst, 1, count, .planes.length = map->planes.length}, 0,
               worker->scratch);
}
