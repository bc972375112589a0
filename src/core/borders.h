/* The geometry of a pad, for its engine and for the graph. */
#ifndef AC_CORE_BORDERS_H
#define AC_CORE_BORDERS_H

#include "core/element_bits.h"

#include <arm_compute/pad.h>

typedef enum ac_side { AC_BEFORE, AC_AFTER, AC_BOTH_SIDES } ac_side;

/* Of the input's elements on an axis, `cropped` are skipped and `kept` are used. */
typedef struct ac_padded_axis {
    ptrdiff_t cropped, kept;
    ptrdiff_t border[AC_BOTH_SIDES]; /* Not negative. */
} ac_padded_axis;

/* A pad with nothing left to look up. */
typedef struct ac_padding {
    ac_pad_mode mode;
    ac_element_bits value;
    ac_padded_axis axes[AC_MAX_RANK];
} ac_padding;

static inline ptrdiff_t ac_padded_extent(const ac_padded_axis *axis)
{
    return axis->border[AC_BEFORE] + axis->kept + axis->border[AC_AFTER];
}

/* A stretch of a padded axis: index `to` + i has the element at `from` + i x `step`, for i up to
 * `count`. Both count from the start of the output. */
typedef struct ac_stretch {
    ptrdiff_t to, from, step, count;
} ac_stretch;

/* The part of a border that lies next to the kept elements, and that one sweep over them gives.
 * That is all of it for a constant or an edge. Of 3 elements that are reflected by 4 on each side:
 *
 *     index      0 1 2 3   4 5 6   7 8 9 10
 *     element    a b c b   a b c   b a b c
 *     stretch        ---           ---         {2, 6, -1, 2} and {7, 5, -1, 2} */
ac_stretch ac_nearest_stretch(ac_pad_mode mode, const ac_padded_axis *axis, ac_side side);

/* After how many elements an axis repeats, if its border is wider than its nearest stretch. */
ptrdiff_t ac_border_period(ac_pad_mode mode, const ac_padded_axis *axis);

#endif
