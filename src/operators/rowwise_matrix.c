/* The usual direct call, on rows that are contiguous and evenly spaced. A decoder makes one for
 * each new length, and would feel the cost of planning. Nothing here words a fault: any doubt
 * leaves the call to ac_rowwise_plan(). */
#include "core/sized.h"
#include "core/type_traits.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/ops/arithmetic.h"
#include "operators/rowwise.h"

static bool has_plain_type(const ac_tensor_info *info, ac_type type)
{
    return info->type == type && info->quantization.scale == 0 &&
           info->quantization.zero_point == 0;
}

/* Finds the matrix, if the tensors have one shape, whose `axes` are its last, and in both those are
 * contiguous and the others ascend by one pitch. */
static bool find_rows(const ac_tensor_info *input, const ac_tensor_info *output, uint32_t axes,
                      ptrdiff_t width, ac_row_matrix *matrix)
{
    ptrdiff_t rows = 1;
    ptrdiff_t length = 1;
    ac_pair pitch = {0, 0};
    ac_pair next = {width, width}; /* The strides of an axis that carries on. */
    for (int a = input->shape.rank - 1; a >= 0; a--) {
        const ptrdiff_t extent = input->shape.extents[a];
        if (extent < 1 || output->shape.extents[a] != extent)
            return false;
        if (extent == 1)
            continue;
        const ac_pair stride = {input->strides[a], output->strides[a]};
        const bool is_inner = axes >> a & 1;
        if (!is_inner && rows == 1 && stride.src >= next.src && stride.dst >= next.dst)
            next = pitch = stride;
        if (stride.src != next.src || stride.dst != next.dst || (is_inner && rows > 1) ||
            __builtin_mul_overflow(next.src, extent, &next.src) ||
            __builtin_mul_overflow(next.dst, extent, &next.dst))
            return false;
        if (is_inner)
            length *= extent;
        else
            rows *= extent;
    }
    *matrix = (ac_row_matrix){input->type, rows, length, pitch};
    return ((pitch.src | pitch.dst) & (width - 1)) == 0;
}

typedef struct span {
    uintptr_t start, size;
} span;

/* Whether an input is there, is aligned, and lies apart from the output. */
static bool is_readable(const void *input, ptrdiff_t size, ptrdiff_t width, span output)
{
    const uintptr_t above = (uintptr_t)input - output.start;
    return input && ((uintptr_t)input & (uintptr_t)(width - 1)) == 0 && above >= output.size &&
           0 - above >= (uintptr_t)size;
}

/* Whether a weight or a bias is left out, or is a vector along the last axis, which is the row. */
AC_INLINE bool is_plain_operand(const ac_tensor_info *info, const void *data, const ac_shape *shape,
                                const ac_row_matrix *matrix, ptrdiff_t width, span output)
{
    if (!info)
        return !data;
    return has_plain_type(info, matrix->type) && info->shape.rank == 1 &&
           info->shape.extents[0] == matrix->length && info->strides[0] == width &&
           shape->extents[shape->rank - 1] == matrix->length &&
           is_readable(data, matrix->length * width, width, output);
}

/* The row kernels take only f32 as a weight or a bias. The CPU's own f16 arithmetic can follow
 * them, while the results are still cached. */
static bool can_follow_in_f16(const ac_row_matrix *matrix)
{
    enum { CACHED_ELEMENTS = 16384 };
    return AC_HAVE_FP16 && matrix->type == AC_TYPE_F16 &&
           matrix->rows * matrix->length <= CACHED_ELEMENTS && (ac_cpu_features() & AC_CPU_FP16);
}

static void follow_in_f16(const ac_function *function, const ac_row_matrix *matrix,
                          const void *operand, void *output)
{
    enum { WIDTH = 2 };
    const ac_value value = {AC_IN_SOURCE, WIDTH, 0};
    ac_arithmetic_op op;
    ac_begin_arithmetic_op(&op, &function->f16, AC_CPU_FP16, value);
    for (int k = 0; k < 2; k++)
        ac_add_input(&op, (ac_argument){.value = value});
    const ptrdiff_t pitch = matrix->pitch.dst;
    op.op.kernel(&op.op, &(ac_op_tile){matrix->rows, matrix->length, output, pitch,
                                       .in = {{output, WIDTH, pitch}, {operand, WIDTH, 0}}});
}

/* Runs a call that has passed every check. */
AC_INLINE void run(const ac_row_matrix *matrix, ac_row_function *function,
                   const void *const *inputs, void *output, const ac_scheduler *scheduler)
{
    const bool is_f32 = matrix->type == AC_TYPE_F32;
    function->weight = is_f32 && inputs[1] ? 1 : 0;
    function->bias = is_f32 && inputs[2] ? 2 : 0;
    ac_run_row_matrix(matrix, function, inputs, output, scheduler);
    if (!is_f32 && inputs[1])
        follow_in_f16(&ac_mul_function, matrix, inputs[1], output);
    if (!is_f32 && inputs[2])
        follow_in_f16(&ac_add_function, matrix, inputs[2], output);
}

bool ac_try_rowwise_matrix(const ac_tensor_info *const *infos, const void *const *inputs,
                           const ac_tensor_info *output_info, void *output,
                           const ac_rowwise_desc *desc, const ac_scheduler *scheduler)
{
    const ac_tensor_info *input_info = infos[0];
    if (!input_info || !output_info || !output ||
        (scheduler && ac_read_scheduler(scheduler, &(ac_scheduler){0}, NULL) != AC_OK))
        return false;
    const ac_shape *shape = &input_info->shape;
    const ac_type type = input_info->type;
    ac_row_function function = {.desc = desc};
    if (!ac_is_float_up_to_f32(type) || !has_plain_type(input_info, type) ||
        !has_plain_type(output_info, type) || shape->rank < 1 || shape->rank > AC_MAX_RANK ||
        output_info->shape.rank != shape->rank ||
        ac_resolve_rowwise(shape, desc, &function.axes, NULL) != AC_OK)
        return false;

    const ptrdiff_t width = type == AC_TYPE_F32 ? 4 : 2;
    ac_row_matrix matrix;
    if (!find_rows(input_info, output_info, function.axes, width, &matrix) ||
        ac_transposes_rows(matrix.rows, matrix.length))
        return false;
    const ptrdiff_t read = (matrix.rows - 1) * matrix.pitch.src + matrix.length * width;
    const span written = {(uintptr_t)output, (uintptr_t)((matrix.rows - 1) * matrix.pitch.dst +
                                                         matrix.length * width)};
    const bool is_in_place = inputs[0] == output && matrix.pitch.src == matrix.pitch.dst;
    if ((written.start & (uintptr_t)(width - 1)) != 0 ||
        !(is_in_place || is_readable(inputs[0], read, width, written)))
        return false;
    const bool has_operands = infos[1] || infos[2];
    if ((has_operands && (!(function.axes >> (shape->rank - 1) & 1) ||
                          (type != AC_TYPE_F32 && !can_follow_in_f16(&matrix)))) ||
        !is_plain_operand(infos[1], inputs[1], shape, &matrix, width, written) ||
        !is_plain_operand(infos[2], inputs[2], shape, &matrix, width, written))
        return false;
    run(&matrix, &function, inputs, output, scheduler);
    return true;
}
