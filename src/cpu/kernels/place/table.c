#include "cpu/kernels/place/table.h"

enum {
    MAX_TABLE_BYTES = AC_MAX_TABLE_VECTORS * AC_VECTOR_BYTES,
    LEAST_GROUPS = 4, /* Making the indices takes as long as moving about so many rows. */
};

ac_table ac_plan_table(const ac_indices *indices, ac_axis rows, ptrdiff_t width, uint32_t features)
{
    const ac_axis columns = ac_space_inner(&indices->space, 0);
    const ptrdiff_t bytes = columns.extent * width;
    AC_ASSUME(bytes > 0);
    if (width > AC_MAX_TABLE_WIDTH || columns.dst != width || rows.src <= 0 ||
        indices->extent < 1 || (bytes < AC_VECTOR_BYTES && rows.dst != bytes))
        return (ac_table){0};
    const ptrdiff_t reach = (indices->extent - 1) * indices->stride;
    const ptrdiff_t span = ac_abs(reach) + width;
    if (span > MAX_TABLE_BYTES)
        return (ac_table){0};

    ac_table table = {.low = ac_min(reach, 0)};
    table.group =
        ac_min(ac_max(AC_VECTOR_BYTES / bytes, 1), (MAX_TABLE_BYTES - span) / rows.src + 1);
    table.vectors = (int)ac_divide_up((table.group - 1) * rows.src + span, AC_VECTOR_BYTES);
    const ptrdiff_t rows_read = 1 + ac_divide_up(table.vectors * AC_VECTOR_BYTES - span, rows.src);
    table.margin = ac_max(rows_read, ac_divide_up(AC_VECTOR_BYTES, bytes)) - table.group;
    if (rows.extent < LEAST_GROUPS * table.group + table.margin)
        return (ac_table){0};
    table.kernel = ac_place_backends[ac_neon_or_portable(features)]->table;
    return table;
}

ptrdiff_t ac_run_table(const ac_table *table, const ac_take_args *args, const uint8_t *src,
                       const ptrdiff_t *offsets, uint8_t *dst, ptrdiff_t rows, ptrdiff_t columns)
{
    const ptrdiff_t bytes = columns * args->width;
    const ptrdiff_t groups = (rows - table->margin) / table->group;
    /* A last block of indices may be too short, and then its neighbours are not its to overwrite.
     */
    if (groups < LEAST_GROUPS || (bytes < AC_VECTOR_BYTES && bytes != args->row.dst))
        return 0;
    uint8_t indices[AC_BLOCK_INDICES * AC_MAX_TABLE_WIDTH];
    uint8_t *next = indices;
    for (ptrdiff_t r = 0; r < table->group; r++)
        for (ptrdiff_t c = 0; c < columns; c++)
            for (ptrdiff_t b = 0; b < args->width; b++)
                *next++ = (uint8_t)(r * args->row.src + offsets[c] - table->low + b);
    while (next < indices + AC_VECTOR_BYTES)
        *next++ = 0;
    const ac_table_args by_groups = {{table->group * args->row.src, table->group * args->row.dst},
                                     table->vectors,
                                     next - indices,
                                     indices};
    table->kernel(&by_groups, src + table->low, dst, groups);
    return groups * table->group;
}
