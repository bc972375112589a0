/* The engines, as operators see them.
 *
 * Every info must have passed ac_check_info(), an output also ac_check_disjoint(), and the two
 * sides of a copy have one type. The engines check the options and what they can
 * compute, and write the plan only when all is well. `offset` is added to the input pointer of each
 * run. A plan of a core or of a gather checks no pointer but the first input's and the output's,
 * and leaves room for its operator to add the others: see ac_add_further_input(). */
#ifndef AC_CPU_KERNELS_ENGINES_H
#define AC_CPU_KERNELS_ENGINES_H

#include "core/borders.h"
#include "core/conversion.h"
#include "core/index_map.h"
#include "core/resampling.h"
#include "cpu/kernels/ops/plan.h"

#include <arm_compute/reduce.h>
#include <arm_compute/rowwise.h>
#include <arm_compute/warp.h>
#include <arm_compute/yuv.h>

/* Plans a copy between two tensors of one shape. */
ac_status ac_plan_copy_engine(const ac_tensor_info *input, ptrdiff_t offset,
                              const ac_tensor_info *output, const ac_plan_options *options,
                              ac_plan *plan, ac_error *error);

/* Plans an operator whose output is empty. */
ac_status ac_plan_empty_output(const ac_plan_options *options, ac_plan *plan, ac_error *error);

/* Plans to set every element of the output to a copy of `element`. It reads no input. */
ac_status ac_plan_fill_engine(const void *element, const ac_tensor_info *output,
                              const ac_plan_options *options, ac_plan *plan, ac_error *error);

/* Plans a copy in row-major order between two tensors that have as many elements, and some. It goes
 * through the scratch, and is for a reshape whose two sides have no axes in common. */
ac_status ac_plan_row_major_copy(const ac_tensor_info *input, const ac_tensor_info *output,
                                 const ac_plan_options *options, ac_plan *plan, ac_error *error);

/* Plans a pass through some ops between two tensors of one shape, whose quantization is not read.
 * The plan must have room for their map, and checks no operand's pointer. */
ac_status ac_plan_map_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                             const ac_op_list *ops, const ac_plan_options *options, ac_plan *plan,
                             ac_error *error);

/* Likewise from one `element`, which the plan keeps. It reads no input. */
ac_status ac_plan_mapped_fill(const void *element, const ac_tensor_info *output,
                              const ac_op_list *ops, const ac_plan_options *options, ac_plan *plan,
                              ac_error *error);

/* Plans one op as an operator. Its inputs broadcast to the output, and any of them may be the
 * output in a run. If the op varies, its channels are on `channel_axis`, and else that is -1. */
ac_status ac_plan_elementwise(const ac_tensor_info *const *inputs, const ac_tensor_info *output,
                              const ac_op_desc *op, int channel_axis,
                              const ac_plan_options *options, ac_plan *plan, ac_error *error);

/* Likewise a conversion, which may be a copy or have tables. */
ac_status ac_plan_conversion(const ac_tensor_info *input, const ac_tensor_info *output,
                             const ac_conversion *conversion, int axis,
                             const ac_plan_options *options, ac_plan *plan, ac_error *error);

/* The ops on either side of a core, such as a reduction or a resize. The tensors' types are the
 * lists' outer ones, and their quantization is that of the core's own input and result. */
typedef struct ac_fused_ops {
    /* For a reduction, `before` may be NULL. Both lists have one indexing, of a shape that has the
     * larger of the input's and the output's extents. */
    const ac_op_list *before, *after;
    ptrdiff_t scratch_bytes; /* The most that the pass may take: see scratch.h. */
} ac_fused_ops;

/* Plans a resize of at least one axis, into an output that is not empty. `ops` may be NULL. */
ac_status ac_plan_resize_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                                const ac_resampling *resampling, const ac_fused_ops *ops,
                                const ac_plan_options *options, ac_plan *plan, ac_error *error);

/* Whether a resize of `type` is for the filter engine, which that one then calls. */
bool ac_is_filter(const ac_resampling *resampling, ac_type type);

ac_status ac_plan_filter_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                                const ac_resampling *resampling, const ac_fused_ops *ops,
                                const ac_plan_options *options, ac_plan *plan, ac_error *error);

/* Whether a filter has so few taps that it has room for ops before it. */
bool ac_takes_ops_before(const ac_resampling *resampling);

/* The part of a core's result that an output is. On each axis, its index i is the result's `first`
 * + i x `step`. */
typedef struct ac_selection {
    ptrdiff_t first[AC_MAX_RANK], step[AC_MAX_RANK];
} ac_selection;

#define AC_WHOLE_RESULT ((ac_selection){.step = {1, 1, 1, 1, 1, 1, 1, 1}})

/* Plans YUV to RGB, into an output that is not empty. The `planes` are the first three inputs of a
 * run. The selection has all three channels, and on an axis whose chroma is halved, a step that is
 * even, 1 or -1. `ops` may be NULL, and has none before. */
ac_status ac_plan_yuv_engine(const ac_tensor_info *planes, const ac_tensor_info *output,
                             const ac_yuv_desc *desc, const ac_selection *selection,
                             const ac_fused_ops *ops, const ac_plan_options *options, ac_plan *plan,
                             ac_error *error);

/* A warp with nothing left to look up. Each pair has the columns and then the rows. */
typedef struct ac_warping {
    const ac_warp_desc *desc;
    int axes[2]; /* Of the input. */
    ptrdiff_t sizes[2];
    ac_element_bits value;
} ac_warping;

/* Likewise plans a warp, whose `inputs` are the image and any matrices, for any selection. */
ac_status ac_plan_warp_engine(const ac_tensor_info *inputs, const ac_tensor_info *output,
                              const ac_warping *warping, const ac_selection *selection,
                              const ac_fused_ops *ops, const ac_plan_options *options,
                              ac_plan *plan, ac_error *error);

/* A softmax or a norm, as the row engine takes it. */
typedef struct ac_row_function {
    const ac_rowwise_desc *desc; /* Its axes are not read. */
    uint32_t axes;               /* A bit for each of a row's. There may be none. */
    /* The inputs of a run that hold a weight and a bias for the kernel; 0 for none. */
    int weight, bias;
    bool may_run_in_place;
    /* 0, or the most bytes that the plan may keep. The engine may first try one of twice as many.
     */
    size_t most_bytes;
} ac_row_function;

/* NULL for a number that is not in the enum. */
const char *ac_rowwise_name(ac_rowwise_function function);

/* Whether the kernel can take an operand as its weight or its bias: it has an f32 for each column,
 * contiguous, and the same for every row. */
bool ac_runs_along_row(const ac_shape *shape, uint32_t axes, const ac_operand *operand);

/* Plans a row function between two tensors of one shape, which is not empty. `ops` may be NULL, and
 * so may its `before`. */
ac_status ac_plan_rows_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                              const ac_row_function *function, const ac_fused_ops *ops,
                              const ac_plan_options *options, ac_plan *plan, ac_error *error);

/* Contiguous rows that are evenly spaced, in both tensors. */
typedef struct ac_row_matrix {
    ac_type type;
    ptrdiff_t rows, length;
    ac_pair pitch; /* In bytes. */
} ac_row_matrix;

/* Whether the engine would rather transpose such rows, as they leave most lanes empty. */
static inline bool ac_transposes_rows(ptrdiff_t rows, ptrdiff_t length)
{
    return length < 16 && rows >= 64;
}

/* Runs a function on pointers and a scheduler that are known to be sound, with next to no planning.
 */
void ac_run_row_matrix(const ac_row_matrix *matrix, const ac_row_function *function,
                       const void *const *inputs, void *output, const ac_scheduler *scheduler);

/* Inputs that follow each other along an axis of the output, and fill it. */
typedef struct ac_concatenation {
    const ac_tensor_info *inputs;
    size_t count;
    int axis;
    const ac_tensor_info *output;
} ac_concatenation;

/* Plans a concat into an array of `count` + 1 plans, of which most concats use only the first. */
ac_status ac_plan_concat_engine(const ac_concatenation *concat, const ac_plan_options *options,
                                ac_plan *plans, ac_error *error);

/* Checks the pointers and runs a concat, with room for only one plan at a time. */
ac_status ac_run_concat_engine(const ac_concatenation *concat, const void *const *inputs,
                               void *output, const ac_scheduler *scheduler, ac_error *error);

/* A copy between two maps with the same extents. Only the offset of `to` counts. */
typedef struct ac_mapped_copy {
    ac_index_map from, to;
} ac_mapped_copy;

enum { AC_MAX_MIXED_COPIES = 8 };

/* Plans one pass for several copies into one output, if they write the channels of the same narrow
 * pixels. It takes an input for each, whose pointer it does not check. The options must be sound.
 */
bool ac_plan_mixed_copies(const ac_mapped_copy *copies, size_t count, ac_type type,
                          const ac_plan_options *options, ac_plan *plan);

/* Plans a pad. The output has the padded shape. */
ac_status ac_plan_pad_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                             const ac_padding *padding, const ac_plan_options *options,
                             ac_plan *plan, ac_error *error);

/* Plans a gather at indices of any integer type, into an output that is not empty. There their
 * axes replace `axis`. */
ac_status ac_plan_gather_engine(const ac_tensor_info *input, const ac_tensor_info *indices,
                                int axis, const ac_tensor_info *output,
                                const ac_plan_options *options, ac_plan *plan, ac_error *error);

/* Whether there is a mean of this type; if not, it is unsupported. */
ac_status ac_check_mean_type(ac_type type, ac_error *error);

/* Plans a mean of such a type. The output has the input's rank, and extent 1 on the axes to reduce.
 */
ac_status ac_plan_mean_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                              const ac_plan_options *options, ac_plan *plan, ac_error *error);

/* Likewise any reduction, between types that ac_reduce_plan() allows. It does not read the
 * axes or the type in `desc`. An argmax or an argmin reduces at most one axis, which is not empty.
 * A min or a max keeps its type and quantization. Ops go before only 2 terms or more. */
ac_status ac_plan_reduce_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                                const ac_reduce_desc *desc, const ac_fused_ops *ops,
                                const ac_plan_options *options, ac_plan *plan, ac_error *error);

/* About the instructions of a plan: of its core, and of the maps on either side. All are 0 for the
 * plan of another engine. */
typedef struct ac_core_cost {
    float core, maps[AC_SIDES];
    bool stays_folded; /* Whatever it costs. */
} ac_core_cost;

ac_core_cost ac_reduction_cost(const ac_plan_head *head);
ac_core_cost ac_resize_cost(const ac_plan_head *head);

#endif
