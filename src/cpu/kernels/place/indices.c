#include "cpu/kernels/place/indices.h"

#include "core/error.h"
#include "cpu/kernels/nest.h"

#include <inttypes.h>
#include <string.h>

enum { GROUP = 32, UNROLL = 4 };

AC_INLINE int64_t load_index(const uint8_t *at, bool wide)
{
    union {
        int32_t i32;
        int64_t i64;
    } index;
    memcpy(&index, at, wide ? sizeof index.i64 : sizeof index.i32);
    return wide ? index.i64 : index.i32;
}

static bool is_wide(const ac_indices *indices)
{
    return indices->space.width.src == sizeof(int64_t);
}

/* An index from -n to n - 1 has a magnitude below n, if a negative one counts as its complement. */
AC_INLINE uint64_t magnitude_of(int64_t index)
{
    return (uint64_t)(index < 0 ? ~index : index);
}

/* Whether a group of contiguous indices is good. A loop like this one compiles to vector code. */
AC_INLINE bool are_good(const uint8_t *data, uint64_t extent, bool wide)
{
    if (wide) {
        uint64_t bad = 0;
        for (ptrdiff_t i = 0; i < GROUP; i++)
            bad |= extent - 1 - magnitude_of(load_index(data + 8 * i, true));
        return bad >> 63 == 0;
    }
    int32_t most = 0;
    for (ptrdiff_t i = 0; i < GROUP; i++) {
        const int32_t index = (int32_t)load_index(data + 4 * i, false);
        const int32_t magnitude = index < 0 ? ~index : index;
        most = magnitude > most ? magnitude : most;
    }
    return (uint64_t)most < extent;
}

/* How many indices of a row are good before the first bad one. */
AC_INLINE ptrdiff_t count_good(const uint8_t *data, ac_axis row, uint64_t extent, bool wide)
{
    ptrdiff_t i = 0;
    if (row.src == (wide ? 8 : 4))
        while (i + GROUP <= row.extent && are_good(data + i * row.src, extent, wide))
            i += GROUP;
    while (i < row.extent && magnitude_of(load_index(data + i * row.src, wide)) < extent)
        i++;
    return i;
}

/* `number` counts the indices in row-major order. */
AC_COLD AC_NOINLINE static ac_status refuse(const ac_indices *indices, ptrdiff_t number,
                                            int64_t value, ac_error *error)
{
    ac_shape place = indices->shape;
    for (int a = place.rank - 1; a >= 0; a--) {
        place.extents[a] = number % indices->shape.extents[a];
        number /= indices->shape.extents[a];
    }
    return AC_FAIL(error, AC_ERROR_INVALID,
                   "indices%s is %" PRId64 ", which is out of range for an axis of extent %td",
                   ac_format_shape(&place).text, value, indices->extent);
}

ac_status ac_check_indices(const ac_indices *indices, const uint8_t *data, ac_error *error)
{
    ac_space outer = indices->space;
    const ac_axis row = ac_space_pop(&outer);
    const uint64_t extent = (uint64_t)indices->extent;
    ac_nest rows;
    ac_nest_begin(&rows, &outer);
    ac_iterator at = ac_iterator_from_strides(rows.src_strides, data, &rows.window);
    ptrdiff_t checked = 0;
    AC_EXECUTE_WINDOW_LOOP (loop, &rows.window, &at, 1) {
        const uint8_t *start = ac_iterator_ptr(&at);
        const ptrdiff_t good = is_wide(indices) ? count_good(start, row, extent, true)
                                                : count_good(start, row, extent, false);
        checked += good;
        if (good < row.extent)
            return refuse(indices, checked, load_index(start + good * row.src, is_wide(indices)),
                          error);
    }
    return AC_OK;
}

AC_INLINE ptrdiff_t offset_of(const ac_indices *indices, const uint8_t *at, bool wide)
{
    const ptrdiff_t index = (ptrdiff_t)load_index(at, wide);
    return (index + (indices->extent & -(ptrdiff_t)(index < 0))) * indices->stride;
}

AC_INLINE void find_offsets(const ac_indices *indices, const uint8_t *data, ptrdiff_t count,
                            ptrdiff_t *restrict offsets, bool wide)
{
    const ptrdiff_t step = ac_space_inner(&indices->space, 0).src;
    ptrdiff_t i = 0;
    for (; i + UNROLL <= count; i += UNROLL) {
        AC_UNROLL
        for (ptrdiff_t k = 0; k < UNROLL; k++)
            offsets[i + k] = offset_of(indices, data + (i + k) * step, wide);
    }
    for (; i < count; i++)
        offsets[i] = offset_of(indices, data + i * step, wide);
}

void ac_offsets_of(const ac_indices *indices, const uint8_t *data, ptrdiff_t count,
                   ptrdiff_t *offsets)
{
    if (is_wide(indices))
        find_offsets(indices, data, count, offsets, true);
    else
        find_offsets(indices, data, count, offsets, false);
}
