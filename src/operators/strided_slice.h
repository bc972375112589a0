/* How a strided slice reads its masks. */
#ifndef AC_OPERATORS_STRIDED_SLICE_H
#define AC_OPERATORS_STRIDED_SLICE_H

#include <arm_compute/strided_slice.h>

/* The entries of each kind, as bit sets that share no bit. The entries left over are ranges. */
typedef struct ac_entry_kinds {
    uint32_t ellipsis;
    uint32_t new_axes;
    uint32_t shrinks;
    int ellipsis_length; /* How many input axes no range or shrink takes. */
} ac_entry_kinds;

/* Checks that the entries suit an input of `rank`, and sorts them by kind. */
ac_status ac_classify_entries(const ac_strided_slice_desc *desc, int rank, ac_entry_kinds *kinds,
                              ac_error *error);

#endif
