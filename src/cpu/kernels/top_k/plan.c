#include "cpu/kernels/top_k/plan.h"

#include "core/arithmetic.h"
#include "core/error.h"
#include "core/sized.h"
#include "cpu/kernels/pieces.h"

#include <arm_compute/window_loop.h>

static const ac_top_k_kernels *const backends[AC_BACKENDS] = {
    [AC_BACKEND_PORTABLE] = &ac_top_k_portable,
#if AC_HAVE_NEON
    [AC_BACKEND_NEON] = &ac_top_k_neon,
#endif
};

/* As many bytes as a copy moves in the time that an element of the result takes. */
enum { WINNER_BYTES = 256 };

typedef struct job {
    const ac_planned_top_k *plan;
    uint8_t *indices;
} job;

static void run_piece(const void *context, const ac_window *piece, const uint8_t *input,
                      uint8_t *values)
{
    enum { INPUT, VALUES, INDICES, TENSORS };
    const job *work = context;
    const ac_planned_top_k *plan = work->plan;
    ptrdiff_t strides[TENSORS][AC_MAX_RANK];
    for (int a = 0; a < piece->rank; a++) {
        strides[INPUT][a] = plan->rows.axes[a].src;
        strides[VALUES][a] = plan->rows.axes[a].dst;
        strides[INDICES][a] = plan->rows.axes[a].index;
    }
    /* An output that is not wanted has strides of 0, and so stays NULL. */
    ac_iterator at[TENSORS] = {ac_iterator_from_strides(strides[INPUT], input, piece),
                               ac_iterator_from_strides(strides[VALUES], values, piece),
                               ac_iterator_from_strides(strides[INDICES], work->indices, piece)};
    AC_EXECUTE_WINDOW_LOOP (loop, piece, at, TENSORS)
        plan->method(&plan->row,
                     &(ac_top_k_buffers){ac_iterator_ptr(&at[INPUT]), ac_iterator_ptr(&at[VALUES]),
                                         ac_iterator_ptr(&at[INDICES])});
}

static void run_rows(const ac_planned_top_k *plan, const ac_top_k_buffers *buffers,
                     const ac_scheduler *scheduler)
{
    const ac_space *rows = &plan->rows;
    if (rows->rank == 0) {
        plan->method(&plan->row, buffers);
        return;
    }
    ac_window window = {.rank = rows->rank};
    for (int a = 0; a < rows->rank; a++)
        window.ranges[a] = (ac_range){0, rows->axes[a].extent, 1};
    const ptrdiff_t count = ac_space_elements(rows);
    ptrdiff_t bytes;
    if (__builtin_mul_overflow(count * plan->row.k, WINNER_BYTES, &bytes))
        bytes = PTRDIFF_MAX;
    bytes = ac_max(bytes, count * plan->row.n * plan->row.keying.width);
    ac_run_in_pieces(run_piece, &(job){plan, buffers->indices}, &window, buffers->input,
                     buffers->values, bytes, scheduler);
}

// NOLINTNEXTLINE(readability-non-const-parameter): `dst` is written through the buffers.
static void run_to_one_output(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                              const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)inputs;
    const ac_planned_top_k *plan = (const ac_planned_top_k *)head;
    run_rows(plan,
             &(ac_top_k_buffers){src, plan->has_values ? dst : NULL, plan->has_values ? NULL : dst},
             scheduler);
}

static ac_status refuse_one_output(const ac_plan_head *head, const void *const *inputs,
                                   const void *output, ac_error *error)
{
    (void)head;
    (void)inputs;
    (void)output;
    return AC_FAIL(error, AC_ERROR_INVALID,
                   "the plan writes both values and indices: see ac_top_k_run()");
}

static AC_COLD void describe(const ac_plan_head *head, ac_text *text)
{
    const ac_planned_top_k *plan = (const ac_planned_top_k *)head;
    ac_text_append(
        text, "top %td of %td x %td B, stride %td, in %td rows, kernel %s (%s)", plan->row.k,
        plan->row.n, plan->row.keying.width, plan->row.input_stride, ac_space_elements(&plan->rows),
        plan->method == ac_top_k_by_heap ? "heap" : "sieve", ac_backend_name(plan->backend));
}

static ptrdiff_t stride_of(const ac_tensor_info *info, int axis)
{
    return info ? info->strides[axis] : 0;
}

static void plan_row(const ac_top_k_infos *infos, const ac_top_k_desc *desc, uint32_t features,
                     ac_planned_top_k *plan)
{
    const ac_tensor_info *input = infos->input;
    const ptrdiff_t width = ac_width_of(input->type);
    AC_ASSUME(width > 0);
    plan->backend = width <= 4 ? ac_neon_or_portable(features) : AC_BACKEND_PORTABLE;
    plan->row = (ac_top_k_row){
        .kernels = backends[plan->backend],
        .keying = {width, ac_key_masks_of(width, (ac_order){.type = (uint8_t)input->type}),
                   desc->smallest ? ac_low_bytes(width, UINT64_MAX) : 0},
        .n = input->shape.extents[infos->axis],
        .k = desc->k,
        .index_width = infos->indices ? ac_width_of(infos->indices->type) : 0,
        .input_stride = input->strides[infos->axis],
        .value_stride = stride_of(infos->values, infos->axis),
        .index_stride = stride_of(infos->indices, infos->axis)};
    plan->method = ac_has_narrow_ranks(&plan->row) && desc->k <= AC_MOST_SIEVED ? ac_top_k_by_sieve
                                                                                : ac_top_k_by_heap;
}

ac_status ac_plan_top_k_engine(const ac_top_k_infos *infos, const ac_top_k_desc *desc,
                               const ac_plan_options *options, ac_planned_top_k *plan,
                               ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    plan_row(infos, desc, features, plan);
    const ac_tensor_info *input = infos->input;
    plan->rows.rank = 0;
    for (int a = 0; a < input->shape.rank; a++)
        if (a != infos->axis && input->shape.extents[a] != 1)
            plan->rows.axes[plan->rows.rank++] =
                (ac_axis){input->shape.extents[a], input->strides[a], stride_of(infos->values, a),
                          stride_of(infos->indices, a)};
    ac_space_merge(&plan->rows);

    const ac_footprint none = {0};
    plan->has_values = infos->values != NULL;
    plan->has_indices = infos->indices != NULL;
    plan->values = infos->values ? ac_footprint_of(infos->values) : none;
    plan->indices = infos->indices ? ac_footprint_of(infos->indices) : none;
    const ac_footprint writes = infos->values ? plan->values : plan->indices;
    plan->head =
        (ac_plan_head){.run = writes.size > 0 ? run_to_one_output : NULL,
                       .check_inputs = infos->values && infos->indices ? refuse_one_output : NULL,
                       .describe = describe,
                       .reads = writes.size > 0 ? ac_footprint_of(input) : none,
                       .writes = writes,
                       .size = sizeof *plan};
    return AC_OK;
}

/* Checks the pointer to one output, and that it does not meet the input. */
AC_INLINE ac_status check_output(const ac_span *output, bool is_planned, const ac_span *input,
                                 ac_error *error)
{
    if (!is_planned && output->pointer)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s is %p, but %s_info was NULL", output->name,
                       output->pointer, output->name);
    AC_TRY(ac_check_span(output, error));
    return ac_check_spans_apart(input, output, error);
}

ac_status ac_run_top_k_engine(const ac_planned_top_k *plan, const ac_top_k_buffers *buffers,
                              const ac_scheduler *scheduler, ac_error *error)
{
    if (plan->head.describe != describe)
        return AC_FAIL(error, AC_ERROR_INVALID, "plan was not made by ac_top_k_plan()");
    ac_scheduler known;
    AC_TRY(ac_read_scheduler(scheduler, &known, error));
    const ac_span input = {"input", buffers->input, &plan->head.reads};
    const ac_span values = {"values", buffers->values, &plan->values};
    const ac_span indices = {"indices", buffers->indices, &plan->indices};
    AC_TRY(ac_check_span(&input, error));
    AC_TRY(check_output(&values, plan->has_values, &input, error));
    AC_TRY(check_output(&indices, plan->has_indices, &input, error));
    AC_TRY(ac_check_spans_apart(&values, &indices, error));
    if (plan->head.run)
        run_rows(plan, buffers, &known);
    return AC_OK;
}
