/* The plan of a conversion. The tensor is cut into boxes, and each goes through these stages, of
 * which those in brackets are left out where a side has long enough contiguous runs:
 *
 *     [gather] -> convert -> [scatter]
 *
 * So a change of layout is made by a copy kernel, and on the narrower type: pixels are split into
 * planes and then widened, and floats are quantized and then transposed as bytes. */
#ifndef AC_CPU_KERNELS_CONVERT_PLAN_H
#define AC_CPU_KERNELS_CONVERT_PLAN_H

#include "cpu/kernels/box.h"
#include "cpu/kernels/convert/choose.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/plan_head.h"
#include "cpu/kernels/staging.h"

/* What a run keeps on the stack: the constants of a box, and its staging tiles in the rest. */
enum { AC_CONVERT_SCRATCH_BYTES = 9 << 10, AC_MAX_BOX_CONSTANTS = 256 };

typedef struct AC_MAY_ALIAS ac_convert_plan_body {
    ac_plan_head head;
    ac_convert_choice choice;
    int16_t rank;
    /* The kernel takes a box as rows of contiguous runs. A run is this many innermost axes. */
    int16_t run_rank;
    int16_t volume; /* Of a box. */
    /* If the channels lie inside a run, so many neighbours there share each. Else it is 0. */
    int16_t repeat;
    ac_channel_axis channels;      /* Its axis is one of the next. */
    ac_cut_axis axes[AC_MAX_RANK]; /* In the order of a staging tile, outermost first. */
    ac_move gather, scatter;

    ptrdiff_t table_length; /* What a run may read of a table that varies. */
} ac_convert_plan_body;

_Static_assert(sizeof(ac_convert_plan_body) <= sizeof(ac_plan), "it must fit in ac_plan");

/* Room for those of a box, and for a step beyond them. */
static inline ptrdiff_t ac_constants_bytes(const ac_convert_plan_body *plan)
{
    const ptrdiff_t count = plan->channels.axis < 0 ? 0 : AC_MAX_BOX_CONSTANTS;
    return (count + AC_CONVERT_LANES) * (ptrdiff_t)sizeof(ac_constants);
}

/* boxes.c: sets the axes, their steps and the moves. `space` has all axes but that of `channels`,
 * which has extent 1 if there is none. */
void ac_plan_convert_boxes(ac_space *space, ac_axis channels, uint32_t features,
                           ac_convert_plan_body *plan);

/* run.c */
ac_plan_runner ac_run_convert;
ac_inputs_checker ac_check_convert_tables;

#endif
