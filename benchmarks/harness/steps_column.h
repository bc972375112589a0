/* Decides where the steps of a row end. In
 *
 *     pooled,f32,2x4x4x8,mean 1,3
 *
 * a spreadsheet means "mean 1" and a fifth column, while a person who typed it means "mean 1,3".
 * One hand wrote the whole list, so its other rows usually tell which. */
#ifndef BENCH_STEPS_COLUMN_H
#define BENCH_STEPS_COLUMN_H

#include "harness/case_rows.h"

/* What a row shows, from the weakest clue to the strongest. Each says "columns" if more columns
 * follow the steps, and "typed" if the steps run to the end of the row. */
typedef enum steps_clue {
    CLUE_NONE,
    CLUE_EITHER_READING, /* mean 1,3         neither */
    CLUE_STRAY_NUMBER,   /* mean 1,250       columns: the steps cannot take that number */
    CLUE_LAST_CELL,      /* mean 1           typed: a spreadsheet would add an empty cell */
    CLUE_NOTE,           /* mean 1,slow      columns; also if the cell is empty */
    CLUE_SPLIT_STEPS,    /* permute 1,0      typed: the first cell alone will not do */
    CLUE_CLOSED_STEPS,   /* "mean 1,2",3     columns; also if a header has more of them */
} steps_clue;

/* Of the rows that are parted by something other than tabs. */
steps_clue strongest_clue(const case_rows *rows);

/* Fails if the row has two meanings, and nothing tells which. */
bool steps_of_row(const case_row *row, steps_clue list_clue, cell *steps, ac_error *error);

#endif
