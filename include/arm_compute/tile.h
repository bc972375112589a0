/** @file
 *  Tile: repeats a tensor along its axes, as NumPy's `tile`, or each of its elements, as NumPy's
 *  `repeat`. See plan.h for the forms.
 *
 *  A repeated axis counts as two, and neighbours that are contiguous on both sides count as one. A
 *  tile that has more than #AC_MAX_RANK axes by that count is #AC_ERROR_UNSUPPORTED. */
#ifndef AC_TILE_H
#define AC_TILE_H

#include <arm_compute/plan.h>

/** What a tile does. All zeros copy. */
typedef struct ac_tile_desc {
    /** The number of entries in `repeats`. They belong to the last axes, and if they are more than
     *  the input's rank, the input gets leading axes of extent 1. */
    int count;
    int64_t repeats[AC_MAX_RANK]; /**< Each 0 or more. */
    /** Whether 1 2, twice, is 1 1 2 2 and not 1 2 1 2. That is nearest resize by whole factors. */
    bool each_element;
} ac_tile_desc;

/** Describes the output of a tile. */
AC_API ac_status ac_tile_infer(const ac_tensor_info *input_info, const ac_tile_desc *desc,
                               ac_tensor_info *output_info, ac_error *error);

/** Plans a tile. */
AC_API ac_status ac_tile_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                              const ac_tile_desc *desc, const ac_plan_options *options,
                              ac_plan *plan, ac_error *error);

/** Tiles in one call. */
AC_API ac_status ac_tile(const ac_tensor_info *input_info, const void *input,
                         const ac_tensor_info *output_info, void *output, const ac_tile_desc *desc,
                         const ac_scheduler *scheduler, ac_error *error);

#endif
