/* The plan of a filter: a resize with any number of taps. It paints packed pixels, by two passes in
 * f32. The first is along the axis that leaves the second less to do:
 *
 *     rows first        for each row of the output:
 *                           vertical, from the input to a line -> horizontal -> convert
 *
 *     columns first     for each row of the input:    convert, to a line -> horizontal, to a ring
 *                       for each row of the output:   vertical, from the ring
 *
 * The weights of a strip's columns are a table in the scratch, and those of a row are found when it
 * comes. The input is read where it lies, or else it is loaded in blocks. */
#ifndef AC_CPU_KERNELS_FILTER_PLAN_H
#define AC_CPU_KERNELS_FILTER_PLAN_H

#include "cpu/filter_kernels.h"
#include "cpu/kernels/canvas.h"
#include "cpu/kernels/filter/weights.h"

/* A resized axis, as the canvas's columns or rows. */
typedef struct ac_filtered_axis {
    ac_axis_filter filter;
    ptrdiff_t stride, index; /* In the input. `index` is for the ops before. */
} ac_filtered_axis;

typedef struct AC_MAY_ALIAS ac_filter_plan {
    ac_canvas canvas;
    ac_backend backend;
    const ac_filter_kernels *kernels;
    ac_type type;
    bool has_columns_first;
    ac_sum_ending first_ending; /* That of the first pass. The second does not clamp. */
    ac_filtered_axis columns, rows;
    ptrdiff_t first_index; /* For the ops before. */

    /* A line has the `span` columns of the input that a strip needs, `pixel` lanes apart. That is
     * negative if the line has them from the last to the first, as a mirrored input does. */
    ptrdiff_t span, pixel;
    ac_link load; /* To a map, of a block of so many rows and columns. */
    ptrdiff_t block_rows, block_columns;
    ac_scratch map_scratch; /* What that map may have. */
    ptrdiff_t ring_pitch;
    int16_t table_slot, weights_slot, line_slot, ring_slot, block_slot;
} ac_filter_plan;

/* What a thread keeps from tile to tile, at the start of its scratch. */
typedef struct AC_MAY_ALIAS ac_filter_state {
    ac_map_worker load;
    ptrdiff_t tabled_column; /* The first column of the strip that the table is for. */
    ptrdiff_t origin;        /* The input's column that a line of that strip starts with. */
    ptrdiff_t next_row;      /* Of the output, if the next tile goes on where this one ends. */
    ac_mixed_number place;   /* Of that row. */
    ptrdiff_t ring_next;     /* The ring's row that is overwritten next. */
    ptrdiff_t ring_end;      /* The ring holds the rows of the input just before this one. */
} ac_filter_state;

/* paint.c */
ac_painter ac_paint_filter, ac_paint_bins;

/* long.c: for more than AC_MAX_TAPS. It takes no load. */
ac_painter ac_paint_long_filter;

#endif
