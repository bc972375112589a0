#include "cpu/kernels/operands.h"

#include "core/arithmetic.h"
#include "core/error.h"

/* The axes that have yet to get a stride of the index. */
typedef struct open_axes {
    const ac_shape *shape;
    const ac_operand *operands;
    int count;
    unsigned bits;
} open_axes;

/* Whether every operand carries on along `outer` where it ends along `inner`. */
static bool continues(const open_axes *open, int outer, int inner)
{
    for (const ac_operand *operand = open->operands; operand != open->operands + open->count;
         operand++)
        if (!ac_continues(operand->strides[outer], open->shape->extents[inner],
                          operand->strides[inner]))
            return false;
    return true;
}

/* The open axis that lies just outside `axis` in its digit, or else just inside it; -1 if none. */
static int neighbour(const open_axes *open, int axis, bool outside)
{
    for (int a = 0; a < open->shape->rank; a++)
        if ((open->bits >> a & 1) && continues(open, outside ? a : axis, outside ? axis : a))
            return a;
    return -1;
}

ac_status ac_index_elements(const ac_shape *shape, const ac_operand *operands, int count,
                            ac_indexing *indexing, ac_error *error)
{
    open_axes open = {shape, operands, count, 0};
    for (int a = 0; a < shape->rank; a++) {
        indexing->strides[a] = 0;
        for (int k = 0; k < count; k++)
            open.bits |= (unsigned)(shape->extents[a] > 1 && operands[k].strides[a] != 0) << a;
    }
    indexing->digits = 0;
    for (ptrdiff_t stride = 1; open.bits != 0; stride++) {
        int axis = AC_LOG2(open.bits);
        for (int inner; (inner = neighbour(&open, axis, false)) >= 0;)
            axis = inner;
        indexing->axes[indexing->digits++] = (uint8_t)axis;
        for (; axis >= 0; axis = neighbour(&open, axis, true)) {
            open.bits &= ~(1U << axis);
            indexing->strides[axis] = stride;
            if (__builtin_mul_overflow(stride, shape->extents[axis], &stride) ||
                stride == PTRDIFF_MAX)
                return AC_FAIL(error, AC_ERROR_OVERFLOW,
                               "the operands have too many elements to count");
        }
    }
    return AC_OK;
}

ptrdiff_t ac_operand_stride(const ac_operand *operand, const ac_indexing *indexing,
                            ptrdiff_t stride)
{
    for (int digit = indexing->digits - 1; digit >= 0; digit--) {
        const int axis = indexing->axes[digit];
        if (ac_abs(stride) >= indexing->strides[axis])
            return stride / indexing->strides[axis] * operand->strides[axis];
    }
    return 0;
}
