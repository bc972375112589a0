/* An iteration space: the axes of an operator, reduced to what memory sees of them.
 *
 * Simplifying turns an RGB mirror into a reversal of 3-byte elements, and NCHW to NHWC into a batch
 * of 2-D transposes. Kernels are chosen from the result and from nothing else. */
#ifndef AC_CPU_KERNELS_SPACE_H
#define AC_CPU_KERNELS_SPACE_H

#include "core/text.h"
#include "cpu/kernels/operands.h"
#include "cpu/pair.h"

#include <arm_compute/tensor.h>

typedef struct ac_axis {
    ptrdiff_t extent;
    ptrdiff_t src, dst; /* Byte strides. A reduced axis has `dst` 0. */
    ptrdiff_t index;    /* The stride of the index by which ops find their operands. */
} ac_axis;

static inline ac_axis ac_axis_of(ptrdiff_t extent, ptrdiff_t src, ptrdiff_t dst)
{
    return (ac_axis){extent, src, dst, 0};
}

typedef struct ac_space {
    int rank;
    ac_axis axes[AC_MAX_RANK]; /* Outermost first. */
    ac_pair width;             /* Of an element, in bytes. */
    ac_pair offset;            /* From each tensor's first element to the space's. */
    ptrdiff_t first_index;     /* The index of the space's first element. */
} ac_space;

/* Whose order in memory a simplified space follows. */
typedef enum ac_space_order { AC_FOLLOW_INPUT, AC_FOLLOW_OUTPUT } ac_space_order;

/* Starts the space from an input to an output of the same rank, without the axes of extent 1. An
 * axis that is 1 in the output alone is reduced. Returns the input's number of elements; if that is
 * 0, the space is of no further use. */
ptrdiff_t ac_space_begin(ac_space *space, const ac_tensor_info *input,
                         const ac_tensor_info *output);

/* Gives the index's strides, if there are any, to a space that has just begun from `shape`. */
void ac_space_take_indices(ac_space *space, const ac_shape *shape, const ac_indexing *indexing);

/* Merges the neighbours that are contiguous on both sides and in the index. It keeps the
 * order of the elements. */
void ac_space_merge(ac_space *space);

/* Makes the strides of one side ascend through memory, the largest first, then merges. An axis that
 * stands still on that side goes outermost. */
void ac_space_simplify(ac_space *space, ac_space_order order);

/* Whether the axes are in the one order that simplifying for a side could give. */
bool ac_space_follows(const ac_space *space, ac_space_order order);

/* Makes an innermost axis that is contiguous on both sides one wider element, unless that would
 * be `limit` bytes or more. */
void ac_space_widen(ac_space *space, ptrdiff_t limit);

/* Runs an axis backwards. */
void ac_space_flip(ac_space *space, ac_axis *axis);

/* The axis on which the input is densest without standing still, or -1 if no outer axis is denser
 * than the innermost one. In a space that follows its output, it makes a copy a transpose. */
int ac_crossing_axis(const ac_space *space);

/* The innermost axis, lengthened by those outside it that carry on where it ends in the input. */
ac_axis ac_input_run(const ac_space *space);

/* The axis that lies `depth` places outside the innermost, or if there is none one of extent 1. */
static inline ac_axis ac_space_inner(const ac_space *space, int depth)
{
    return depth < space->rank ? space->axes[space->rank - 1 - depth] : ac_axis_of(1, 0, 0);
}

static inline ptrdiff_t ac_space_elements(const ac_space *space)
{
    ptrdiff_t elements = 1;
    for (int a = 0; a < space->rank; a++)
        elements *= space->axes[a].extent;
    return elements;
}

/* Whether every element has the same place, and size, on both sides. */
static inline bool ac_has_same_strides(const ac_space *space)
{
    for (int a = 0; a < space->rank; a++)
        if (space->axes[a].src != space->axes[a].dst)
            return false;
    return space->width.src == space->width.dst;
}

/* Removes and returns the innermost axis, or if there is none one of extent 1. */
static inline ac_axis ac_space_pop(ac_space *space)
{
    return space->rank > 0 ? space->axes[--space->rank] : ac_axis_of(1, 0, 0);
}

/* Removes and returns any axis. */
static inline ac_axis ac_space_take(ac_space *space, int index)
{
    ac_axis axis = ac_space_pop(space);
    for (int a = space->rank - 1; a >= index; a--) {
        const ac_axis outer = space->axes[a];
        space->axes[a] = axis;
        axis = outer;
    }
    return axis;
}

void ac_space_describe(const ac_space *space, ac_text *text);

#endif
