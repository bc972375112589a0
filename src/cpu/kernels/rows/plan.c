/* The row engine: which axes of two views are the rows and the columns, and the constants. */
#include "cpu/kernels/rows/plan.h"

#include "core/error.h"

#include <float.h>

static const ac_row_kernels *const backends[AC_BACKENDS] = {
    [AC_BACKEND_PORTABLE] = &ac_rows_portable,
#if AC_HAVE_NEON
    [AC_BACKEND_NEON] = &ac_rows_neon,
#endif
};

const char *ac_rowwise_name(ac_rowwise_function function)
{
    switch (function) {
    case AC_ROWWISE_SOFTMAX: return "softmax";
    case AC_ROWWISE_LOG_SOFTMAX: return "log_softmax";
    case AC_ROWWISE_LAYER_NORM: return "layer_norm";
    case AC_ROWWISE_RMS_NORM: return "rms_norm";
    case AC_ROWWISE_L2_NORM: return "l2_norm";
    }
    return NULL;
}

static AC_COLD void describe(const ac_plan_head *head, ac_text *text)
{
    const ac_rows_plan_body *plan = (const ac_rows_plan_body *)head;
    ac_text_append(text, "%s of [%td,%td] %s, tiles of [%td,%td]", ac_rowwise_name(plan->function),
                   plan->all_rows, plan->length, ac_type_name(plan->type), plan->rows,
                   plan->columns);
    ac_describe_map("load", &plan->load, text);
    ac_text_append(text, ", kernel %s%s%s (%s)",
                   plan->layout == AC_ROW_MAJOR ? "row_major" : "column_major",
                   plan->weight ? " with weight" : "", plan->bias ? " with bias" : "",
                   ac_backend_name(plan->backend));
    ac_describe_map("store", &plan->store, text);
}

bool ac_runs_along_row(const ac_shape *shape, uint32_t axes, const ac_operand *operand)
{
    ptrdiff_t stride = AC_F32_BYTES;
    for (int a = shape->rank - 1; a >= 0; a--) {
        const bool is_inner = axes >> a & 1;
        if (shape->extents[a] > 1 && operand->strides[a] != (is_inner ? stride : 0))
            return false;
        stride *= is_inner ? shape->extents[a] : 1;
    }
    return operand->width == AC_F32_BYTES;
}

/* Sets all that follows from the function, for so many rows of the plan's length. */
AC_INLINE void set_function(const ac_row_function *function, ptrdiff_t rows, uint32_t features,
                            ac_rows_plan_body *plan)
{
    enum { COST = 16 }; /* An element takes at least as long as a copy of so many bytes. */
    const ac_rowwise_desc *desc = function->desc;
    plan->backend = ac_neon_or_portable(features);
    plan->kernels = backends[plan->backend];
    plan->function = desc->function;
    plan->lowest_pivot = desc->safe ? -FLT_MAX : -__builtin_inff();
    plan->norm = desc->function == AC_ROWWISE_L2_NORM
                     ? (ac_norm){.share = 1, .least = desc->eps}
                     : (ac_norm){.share = 1 / (float)plan->length,
                                 .eps = desc->eps,
                                 .centres = desc->function == AC_ROWWISE_LAYER_NORM};
    plan->weight = function->weight;
    plan->bias = function->bias;
    plan->all_rows = rows;
    plan->bytes = ac_min(rows * plan->length, PTRDIFF_MAX / COST) * COST;
    plan->segment = AC_LEAST_SEGMENT;
    if (plan->length > AC_MAX_SEGMENTS * plan->segment)
        plan->segment = ac_round_up(ac_divide_up(plan->length, AC_MAX_SEGMENTS), AC_BLOCK_COLUMNS);
}

/* Sets all that follows from the tiles. */
AC_INLINE void choose_runner(ac_rows_plan_body *plan)
{
    const bool is_one_segment = plan->length <= plan->segment;
    const bool writes_output = plan->type == AC_TYPE_F32 && !ac_is_linked(&plan->store);
    plan->holds_rows = is_one_segment && plan->columns == plan->length;
    plan->keeps_exps = plan->function == AC_ROWWISE_SOFTMAX && (plan->holds_rows || writes_output);
    plan->head.run =
        is_one_segment && plan->rows == plan->all_rows ? ac_run_one_row_tile : ac_run_rows;
}

/* Returns the elements of the axes. */
static ptrdiff_t append_axes(const ac_space *space, ac_rows_plan_body *plan)
{
    if (space->rank == 0)
        plan->axes[plan->rank++] = ac_tiled(ac_axis_of(1, 0, 0));
    for (int a = 0; a < space->rank; a++)
        plan->axes[plan->rank++] = ac_tiled(space->axes[a]);
    return ac_space_elements(space);
}

/* Takes the inner axes out of a space that has just begun from `shape`, and lists both kinds. */
static void list_axes(const ac_shape *shape, uint32_t axes, ac_space *outer,
                      ac_rows_plan_body *plan)
{
    ac_space inner;
    inner.rank = outer->rank = 0;
    const ac_axis *next = outer->axes;
    for (int a = 0; a < shape->rank; a++) {
        ac_space *const space = axes >> a & 1 ? &inner : outer;
        if (shape->extents[a] > 1)
            space->axes[space->rank++] = *next++;
    }
    if (outer->rank > 0)
        ac_space_simplify(outer, AC_FOLLOW_INPUT);
    if (inner.rank > 1)
        ac_space_merge(&inner);
    plan->head.offset = outer->offset;
    plan->first_index = outer->first_index;
    plan->rank = 0;
    append_axes(outer, plan);
    plan->outer_rank = plan->rank;
    plan->length = append_axes(&inner, plan);
    plan->head.size = ac_record_bytes(offsetof(ac_rows_plan_body, axes) +
                                      (size_t)plan->rank * sizeof *plan->axes);
}

/* A plan has no room for the largest kind of move on every side. Portable moves are small, and a
 * tile of fewer axes needs fewer. */
static void plan_tiles_to_fit(ac_row_problem problem, size_t most_bytes, ac_rows_plan_body *plan)
{
    const size_t body_bytes = plan->head.size;
    for (;;) {
        ac_plan_row_tiles(&problem, plan);
        if (most_bytes == 0 || plan->head.size <= most_bytes)
            return;
        AC_ASSUME(problem.tile_axes > 0); /* One element needs no move. */
        problem.tile_axes -= problem.features == AC_CPU_PORTABLE;
        problem.features = AC_CPU_PORTABLE;
        plan->head.size = body_bytes;
    }
}

ac_status ac_plan_rows_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                              const ac_row_function *function, const ac_fused_ops *ops,
                              const ac_plan_options *options, ac_plan *whole_plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    ac_space space;
    const ptrdiff_t elements = ac_space_begin(&space, input, output);
    ac_rows_plan_body *plan = (ac_rows_plan_body *)whole_plan;
    ac_plan_head_init(&plan->head, sizeof *plan, &space);
    plan->head.describe = describe;
    if (function->may_run_in_place && ac_has_same_strides(&space))
        plan->head.in_place = AC_IN_PLACE_RUNS;

    ac_row_problem problem = {{NULL, NULL}, AC_SCRATCH_BYTES, features, AC_TILE_AXES};
    if (ops) {
        problem.ops[AC_SRC] = ops->before && ops->before->count > 0 ? ops->before : NULL;
        problem.ops[AC_DST] = ops->after->count > 0 ? ops->after : NULL;
        problem.scratch_bytes = ops->scratch_bytes;
        if (problem.ops[AC_SRC] || problem.ops[AC_DST])
            ac_space_take_indices(&space, &input->shape, ops->after->indexing);
    }
    list_axes(&input->shape, function->axes, &space, plan);
    plan->type = problem.ops[AC_SRC] ? problem.ops[AC_SRC]->to : input->type;
    set_function(function, elements / plan->length, features, plan);
    plan_tiles_to_fit(problem, function->most_bytes, plan);
    choose_runner(plan);
    return AC_OK;
}

void ac_run_row_matrix(const ac_row_matrix *matrix, const ac_row_function *function,
                       const void *const *inputs, void *output, const ac_scheduler *scheduler)
{
    const ptrdiff_t width = matrix->type == AC_TYPE_F32 ? AC_F32_BYTES : AC_HALF_BYTES;
    ac_rows_plan_body plan;
    plan.type = matrix->type;
    plan.length = matrix->length;
    plan.first_index = 0;
    plan.outer_rank = 1;
    plan.rank = 2;
    plan.axes[0] = ac_tiled(ac_axis_of(matrix->rows, matrix->pitch.src, matrix->pitch.dst));
    plan.axes[1] = ac_tiled(ac_axis_of(matrix->length, width, width));
    set_function(function, matrix->rows, (uint32_t)ac_cpu_features(), &plan);
    ac_plan_matrix_tiles(&plan);
    choose_runner(&plan);
    plan.head.run(&plan.head, inputs[0], output, inputs, scheduler);
}
