/* Operands: what a pass's ops read beside its first source.
 *
 * A driver walks two tensors, and keeps one more number for each element: its *index*. A map turns
 * an index into the element's place in every operand, so no driver needs to know of any. For an
 * image [4,5,3] plus a bias [3], times a mask [4,5,1]:
 *
 *     axis             0     1     2
 *     bias's stride    0     0     4
 *     mask's stride    20    4     0
 *     index's stride   20    4     1
 *
 * Axes that every operand steps through as one, as 0 and 1 here, are one *digit* of the index. Each
 * digit's unit leaves a gap after the digit below, which keeps their axes from being merged. */
#ifndef AC_CPU_KERNELS_OPERANDS_H
#define AC_CPU_KERNELS_OPERANDS_H

#include <arm_compute/tensor.h>

enum { AC_MAX_SOURCES = 6, AC_MAX_OPERANDS = AC_MAX_SOURCES - 1 }; /* Of one op list. */

/* A tensor; or else the channels of the ops that have planes, as if a channel were an address. */
typedef struct ac_operand {
    int width;       /* Of an element; 0 for the channels. */
    int input;       /* Which of a run's inputs points to its first element. */
    ptrdiff_t first; /* The channel of the first element; 0 for a tensor. */
    /* On the pass's axes. The channels have a stride on at most one. */
    ptrdiff_t strides[AC_MAX_RANK];
} ac_operand;

typedef struct ac_indexing {
    ptrdiff_t strides[AC_MAX_RANK]; /* Of the index; 0 where every operand stands still. */
    int digits;
    uint8_t axes[AC_MAX_RANK]; /* The innermost of each digit, from the lowest digit up. */
} ac_indexing;

/* Gives the elements of `shape` their indices, for `count` operands. */
ac_status ac_index_elements(const ac_shape *shape, const ac_operand *operands, int count,
                            ac_indexing *indexing, ac_error *error);

/* An operand's stride along an axis on which the index has `stride`. */
ptrdiff_t ac_operand_stride(const ac_operand *operand, const ac_indexing *indexing,
                            ptrdiff_t stride);

#endif
