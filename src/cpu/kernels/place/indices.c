#include "cpu/kernels/place/indices.h"

#include "core/error.h"
#include "cpu/bits.h"
#include "cpu/kernels/nest.h"

#include <inttypes.h>

enum { UNROLL = 4, VECTOR_BYTES = 16, GROUP_BYTES = 8 * VECTOR_BYTES };

#define VECTOR_OF(lane) lane __attribute__((vector_size(VECTOR_BYTES)))

/* Whether each of a group of contiguous indices, plus `bias`, is below `limit` without its sign. */
AC_INLINE bool are_below(const uint8_t *data, uint64_t bias, uint64_t limit, ptrdiff_t width)
{
#define REACH(lane) (VECTOR_OF(uint64_t))((VECTOR_OF(lane))v + (lane)bias >= (lane)limit)
    VECTOR_OF(uint64_t) v, bad = {0};
    AC_UNROLL
    for (ptrdiff_t at = 0; at < GROUP_BYTES; at += VECTOR_BYTES) {
        memcpy(&v, data + at, sizeof v);
        bad |= width == 1   ? REACH(uint8_t)
               : width == 2 ? REACH(uint16_t)
               : width == 4 ? REACH(uint32_t)
                            : REACH(uint64_t);
    }
    return (bad[0] | bad[1]) == 0;
}

/* How many indices of a row are good before the first bad one. Adding the extent to a signed index
 * leaves one comparison: on an axis of extent 3, the good -3 to 2 become 0 to 5. */
AC_INLINE ptrdiff_t count_good(const ac_indices *indices, const uint8_t *data, ac_axis row,
                               ptrdiff_t width)
{
    const uint64_t bias = ac_is_signed_integer(indices->type) ? (uint64_t)indices->extent : 0;
    const uint64_t limit = bias + (uint64_t)indices->extent;
    const ptrdiff_t group = GROUP_BYTES / width;
    ptrdiff_t i = 0;
    if (row.src == width)
        while (i + group <= row.extent && are_below(data + i * width, bias, limit, width))
            i += group;
    while (i < row.extent &&
           ac_low_bytes(width, (uint64_t)ac_load_index(data + i * row.src, width) + bias) < limit)
        i++;
    return i;
}

/* `number` counts the indices in row-major order. */
AC_COLD AC_NOINLINE static ac_status refuse(const ac_indices *indices, ptrdiff_t number,
                                            const uint8_t *at, ac_error *error)
{
    ac_shape place = indices->shape;
    for (int a = place.rank - 1; a >= 0; a--) {
        place.extents[a] = number % indices->shape.extents[a];
        number /= indices->shape.extents[a];
    }
    const ptrdiff_t width = indices->space.width.src;
#define LOAD(width) ac_load_index(at, width)
    const int64_t value = AC_WITH_WIDTH_OF(indices, LOAD);
    const bool is_negative = value < 0 && ac_is_signed_integer(indices->type);
    return AC_FAIL(error, AC_ERROR_INVALID,
                   "indices%s is %s%" PRIu64 ", which is out of range for an axis of extent %td",
                   ac_format_shape(&place).text, is_negative ? "-" : "",
                   is_negative ? -(uint64_t)value : ac_low_bytes(width, (uint64_t)value),
                   indices->extent);
}

ac_status ac_check_indices(const ac_indices *indices, const uint8_t *data, ac_error *error)
{
    ac_space outer = indices->space;
    const ac_axis row = ac_space_pop(&outer);
    if ((uint64_t)indices->extent > ac_highest(indices->type))
        return AC_OK; /* The type holds no bad index. */
    ac_nest rows;
    ac_nest_begin(&rows, &outer);
    ac_iterator at = ac_iterator_from_strides(rows.src_strides, data, &rows.window);
    ptrdiff_t checked = 0;
    AC_EXECUTE_WINDOW_LOOP (loop, &rows.window, &at, 1) {
        const uint8_t *start = ac_iterator_ptr(&at);
#define COUNT_GOOD(width) count_good(indices, start, row, width)
        const ptrdiff_t good = AC_WITH_WIDTH_OF(indices, COUNT_GOOD);
        checked += good;
        if (good < row.extent)
            return refuse(indices, checked, start + good * row.src, error);
    }
    return AC_OK;
}

AC_INLINE ptrdiff_t offset_of(const ac_indices *indices, const uint8_t *at, ptrdiff_t width)
{
    /* An index that loads as negative counts from the end, or else has lost its top bit's value. */
    const int64_t wrap = ac_is_signed_integer(indices->type)
                             ? indices->extent
                             : (int64_t)(ac_low_bytes(width, UINT64_MAX) + 1);
    const int64_t index = ac_load_index(at, width);
    return (ptrdiff_t)(index + (wrap & -(int64_t)(index < 0))) * indices->stride;
}

AC_INLINE void find_offsets(const ac_indices *indices, const uint8_t *data, ptrdiff_t count,
                            ptrdiff_t *restrict offsets, ptrdiff_t width)
{
    const ptrdiff_t step = ac_space_inner(&indices->space, 0).src;
    ptrdiff_t i = 0;
    for (; i + UNROLL <= count; i += UNROLL) {
        AC_UNROLL
        for (ptrdiff_t k = 0; k < UNROLL; k++)
            offsets[i + k] = offset_of(indices, data + (i + k) * step, width);
    }
    for (; i < count; i++)
        offsets[i] = offset_of(indices, data + i * step, width);
}

void ac_offsets_of(const ac_indices *indices, const uint8_t *data, ptrdiff_t count,
                   ptrdiff_t *offsets)
{
#define FIND_OFFSETS(width) find_offsets(indices, data, count, offsets, width)
    AC_WITH_WIDTH_OF(indices, FIND_OFFSETS);
}
