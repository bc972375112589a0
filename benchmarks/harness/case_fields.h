/* A line of a case list, as editors and spreadsheets save it.
 *
 * Its fields have tabs between them. If a line has too few tabs, then spaces, commas and semicolons
 * part them too, up to the steps, which hold such characters themselves. A field may have spaces or
 * quotes around it. These lines are all the same case:
 *
 *     turned<TAB>u8<TAB>5x7x3<TAB>permute 2,0,1
 *     turned  u8  5x7x3  permute 2,0,1
 *     "turned","u8","5x7x3","permute 2,0,1"
 *
 * analysis/case_list.py follows the same rules. */
#ifndef BENCH_CASE_FIELDS_H
#define BENCH_CASE_FIELDS_H

#include <stdbool.h>

typedef struct case_fields {
    char *name;
    char *types;
    char *shapes;
    char *steps;
} case_fields;

/* False for a line that has only empty fields, and for a comment, which starts with '#'. */
bool holds_a_case(const char *line);

/* Cuts `line` into its fields, in place. False if it has too few. */
bool case_fields_split(char *line, case_fields *fields);

#endif
