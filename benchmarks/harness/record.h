/* A record of delimited text: RFC 4180, with any separator, any line end, and blanks around a cell.
 * A quote is an ordinary character unless it starts a cell and another one ends that cell. */
#ifndef BENCH_RECORD_H
#define BENCH_RECORD_H

#include "common/scanner.h"

#include <stddef.h>

enum {
    RECORD_MAX_CELLS = 256, /* Those beyond are counted, but not kept. */
    /* A separator that stands for any run of spaces, tabs, commas and semicolons after each of the
     * first three cells, and for a tab after the others. */
    ANY_SEPARATOR = ' ',
};

typedef struct cell {
    scanner text;
    char quote; /* The one that was around the text, or 0. */
} cell;

typedef struct record {
    char separator;
    size_t count;           /* Empty cells included. */
    size_t filled_count;    /* Up to the last cell that is not empty. */
    const char *filled_end; /* The end of that cell. */
    const char *end;        /* Its line end, or the end of the text. */
    cell at[RECORD_MAX_CELLS];
} record;

static inline bool is_empty(cell c)
{
    return scan_end(&c.text);
}

/* Splits the record at the start of `text`. */
void record_split(scanner text, char separator, record *result);

/* An empty cell, if the record has no such column. */
cell record_cell(const record *r, size_t column);

/* The first column from `column` on whose cell is not empty. If there is none, one that is. */
size_t record_next_filled(const record *r, size_t column);

/* The cell's value, as a string to free(). NULL if memory is short. */
char *cell_value(cell c);

#endif
