/* Finds the rows that hold cases in the text of a list, and the four cells of each. These rows are
 * all the same case:
 *
 *     turned<TAB>u8<TAB>5x7x3<TAB>permute 2,0,1<TAB>a note
 *     turned  u8  5x7x3  permute 2,0,1
 *     "turned","u8","5x7x3","permute 2,0,1",,
 *
 * Comments, titles, headers and empty rows are passed over. A row that may be a case with a mistake
 * in it is never passed over, so that its mistake gets reported. */
#ifndef BENCH_CASE_ROWS_H
#define BENCH_CASE_ROWS_H

#include "harness/record.h"

#include <arm_compute/status.h>

typedef enum case_field { NAME, TYPES, SHAPES, STEPS, FIELD_COUNT } case_field;

typedef struct case_row {
    size_t line; /* Counted from 1. */
    cell fields[FIELD_COUNT];
    /* What follows the cell of the steps. Steps hold commas and semicolons themselves, so it may be
     * more of them. */
    char separator;
    bool has_more_cells;   /* Even if empty. */
    bool header_has_more;  /* Whether a header gives the next cell a column of its own. */
    cell next;             /* The next one that is not empty, or else an empty one. */
    cell steps_to_row_end; /* The steps and all that follows, as one cell. */
} case_row;

typedef struct case_rows {
    size_t count;
    case_row *at; /* To free(), even after a failure. They point into the text. */
} case_rows;

/* A failure's message starts with the number of its line. */
bool case_rows_find(const char *text, case_rows *rows, ac_error *error);

#endif
