/* Choosing how a reduction reads its input: with which kernel, and whether through the
 * scratch. */
#ifndef AC_CPU_KERNELS_REDUCE_CHOOSE_H
#define AC_CPU_KERNELS_REDUCE_CHOOSE_H

#include "cpu/kernels/reduce/plan.h"

/* The row that a column kernel takes: the input's innermost axes, whole and with their gaps, and
 * then a part of the next one. Of u8 [100,64,3] with strides [256,4,1], whose middle axis is
 * reduced, it is the 3 channels (a `span` of 3) and 16 `copies` of them (a `pitch` of 4). */
typedef struct ac_wide_row {
    int kept_axes, reduced_axes; /* The axes that it takes whole. */
    ptrdiff_t span;              /* Of the whole axes, in lanes. */
    ptrdiff_t elements;          /* In the whole axes. */
    ptrdiff_t combined;          /* How many of those elements go into each output. */
    ptrdiff_t spacing;           /* Of the outermost whole axis that is reduced, in lanes. */
    ptrdiff_t pitch;             /* Of the next axis, in lanes. */
    ptrdiff_t copies; /* What it takes of that axis, if it is reduced; 1 if it is kept. */
} ac_wide_row;

typedef struct ac_reduce_choice {
    /* AC_BY_COLUMNS stands for narrow columns too, and AC_BY_SHORT_ROWS for long rows. */
    ac_reduce_pattern pattern;
    /* For other kernels, one lane and no axes. A loaded one has only a pitch: all the outputs. */
    ac_wide_row row;
    bool loads;
    /* Which of the kept axes is innermost in a loaded block, or for rows which of the reduced. */
    int innermost;
    float cost; /* As in costs.h. If ops run in the load, it is the kernel's cost alone. */
} ac_reduce_choice;

ac_reduce_choice ac_choose_reduction(const ac_reduce_problem *problem);

/* The fastest kernel that the features allow; NULL if no backend has the pattern. */
ac_reduce_kernel *ac_find_reduce_kernel(const ac_reduce_problem *problem, ac_reduce_pattern pattern,
                                        uint8_t *backend);

bool ac_has_kernel(const ac_reduce_problem *problem, ac_reduce_pattern pattern);

/* How many of the `steps` of a reduced axis, `pitch` lanes apart, to put in a wide row of at most
 * `capacity` lanes. */
ptrdiff_t ac_copies_in_row(const ac_reduce_problem *problem, ptrdiff_t steps, ptrdiff_t pitch,
                           ptrdiff_t capacity);

/* Whether a run of so many packed rows, each of `length`, suits AC_BY_CHANNELS. */
bool ac_are_channels(const ac_reduce_problem *problem, ptrdiff_t length, ptrdiff_t outputs);

/* The pattern for contiguous rows of `bytes`. */
ac_reduce_pattern ac_row_pattern(const ac_reduce_problem *problem, ptrdiff_t bytes,
                                 ptrdiff_t outputs);

#endif
