/* An index map: where a tensor's elements lie, whatever its shape.
 *
 * It is a list of factors, each an extent and a stride. Write an element's row-major index as a
 * mixed-radix number whose digits have the factors' extents: its address is `offset` plus each
 * digit times that factor's stride. Six channels, shuffled in 2 groups, are the factors (3, 1) and
 * (2, 3):
 *
 *     index     0    1    2    3    4    5
 *     digits   0,0  0,1  1,0  1,1  2,0  2,1
 *     address   0    3    1    4    2    5
 *
 * The shape plays no part, so a reshape leaves the map as it is, even where no strides of the new
 * axes could express it, as none can for the shape [6] here. */
#ifndef AC_CORE_INDEX_MAP_H
#define AC_CORE_INDEX_MAP_H

#include <arm_compute/tensor.h>

typedef struct ac_factor {
    ptrdiff_t extent; /* Never 1. */
    ptrdiff_t stride;
} ac_factor;

typedef struct ac_index_map {
    int count;
    ac_factor at[AC_MAX_RANK]; /* Outermost first. */
    ptrdiff_t offset;
} ac_index_map;

#define AC_ALL_AXES (~0U)

/* The fewest factors for those axes of a tensor whose bits are in `axes`. The map of an empty
 * tensor is of no use. */
ac_index_map ac_index_map_of(const ac_tensor_info *info, unsigned axes);

/* The same for all axes of a view, with its offset. */
static inline ac_index_map ac_index_map_of_view(const ac_view *view)
{
    ac_index_map map = ac_index_map_of(&view->info, AC_ALL_AXES);
    map.offset = view->offset;
    return map;
}

/* `count` elements, at least one, that are `stride` apart. */
static inline ac_index_map ac_index_map_run(ptrdiff_t count, ptrdiff_t stride)
{
    return (ac_index_map){.count = count > 1, .at = {{count, stride}}};
}

ptrdiff_t ac_index_map_elements(const ac_index_map *map);

/* The lowest and the highest address. */
typedef struct ac_bounds {
    ptrdiff_t low, high;
} ac_bounds;

ac_bounds ac_index_map_bounds(const ac_index_map *map);

/* Whether a merged map steps through its addresses by `stride` alone. */
static inline bool ac_index_map_is_run(const ac_index_map *map, ptrdiff_t stride)
{
    return map->count == 0 || (map->count == 1 && map->at[0].stride == stride);
}

/* Joins the neighbours that one stride can serve. */
void ac_index_map_merge(ac_index_map *map);

/* Whether two merged maps give the same addresses. */
bool ac_index_map_equal(const ac_index_map *a, const ac_index_map *b);

/* Puts the factors of `inner` after those of `outer`; false if they are too many. */
bool ac_index_map_append(ac_index_map *outer, const ac_index_map *inner);

/* Picks elements from `tensor`, whose factors are merged: result(i) = tensor(picks(i)). Each factor
 * of `picks` becomes one or more neighbours in `result`. False if the picks cut across the tensor's
 * factors, or the result has too many.
 *
 * From the six channels above, the last four are the picks (4, 1) at offset 2. They step through
 * the inner digit twice, and give (2, 1) (2, 3) at offset 1. The last three start halfway through
 * that digit, and their addresses 4, 2, 5 have no factors. */
bool ac_index_map_compose(const ac_index_map *tensor, const ac_index_map *picks,
                          ac_index_map *result);

/* Splits the merged factors of two tensors with as many elements until their extents are the same.
 * False, with neither changed, if there is no such split. */
bool ac_index_map_match(ac_index_map *a, ac_index_map *b);

/* Finds the strides with which a tensor of `shape` has the merged map `map`; false, with `strides`
 * of no use, if there are none. An axis of extent 1 gets stride 0. */
bool ac_index_map_strides(const ac_index_map *map, const ac_shape *shape, ptrdiff_t *strides);

/* Sets the shape and the strides of `info` to the factors, and no quantization. */
void ac_index_map_axes(const ac_index_map *map, ac_tensor_info *info);

/* The factors as the axes of a tensor with the type and quantization of `like`. */
static inline ac_tensor_info ac_index_map_info(const ac_index_map *map, const ac_tensor_info *like)
{
    ac_tensor_info info = {.type = like->type};
    ac_index_map_axes(map, &info);
    info.quantization = like->quantization;
    return info;
}

#endif
