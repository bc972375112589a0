/* The convert op: a micro-kernel of convert_kernels.h, with its constants. */
#ifndef AC_CPU_KERNELS_OPS_CONVERT_H
#define AC_CPU_KERNELS_OPS_CONVERT_H

#include "cpu/convert_kernels.h"
#include "cpu/kernels/ops/plan.h"

typedef struct AC_MAY_ALIAS ac_convert_op {
    ac_op op;
    ac_convert_kernel *kernel;
    ac_convert_args args;
    uint8_t pattern, backend;
    int8_t planes[AC_CONVERT_CONSTANTS]; /* Each constant's plane; -1 if one value serves. */
    union {                              /* The values of each constant for the listed channels. */
        float f32[AC_CONVERT_CONSTANTS][AC_MAX_LISTED_CHANNELS];
        double f64[AC_CONVERT_CONSTANTS][AC_MAX_LISTED_CHANNELS];
        int32_t i32[AC_CONVERT_CONSTANTS][AC_MAX_LISTED_CHANNELS];
        ac_split_table table;
    } listed;

    /* The record of an op with no tables ends here. */
    int first_input;
    bool rounds_scale_to_odd;
    ac_parameter parameters[AC_PARAMETERS];
} ac_convert_op;

_Static_assert(sizeof(ac_convert_op) <= AC_MAX_OP_BYTES, "it must fit in an op list");

/* Starts an op with the fastest kernel of a pattern, and listed constants that have no planes. */
void ac_begin_convert_op(ac_convert_op *op, ac_convert_pattern pattern, const ac_convert_args *args,
                         uint32_t features);

/* Gives one of the constants a plane. */
static inline void ac_add_plane(ac_convert_op *op, int constant)
{
    op->planes[constant] = (int8_t)op->op.plane_count++;
}

/* sweeps.c */
ac_op_kernel ac_convert_tile;

/* constants.c */

/* Gives an affine op the constants of a conversion. */
void ac_set_affine_constants(ac_convert_op *op, const ac_conversion *conversion, int first_input);

ac_planes_loader ac_load_listed_planes;

/* line.c: finds the constants of the line through the 256 `results`, for inputs in ascending order.
 * False if there is none, as where a tie rounds now up and now down. */
bool ac_fit_line(const uint8_t *results, ac_type type, int fraction_bits, int32_t *constants);

#endif
