/* The gather engine. Each index picks a *slice*: the input without the gathered axis.
 *
 * Slices of a few contiguous bytes are picked straight from the indices. Where a slice is made of
 * long runs, or the indices are the output's inner loop, one kernel takes the offsets of a block of
 * indices and moves a run for each. Any other slice is a copy of its own, planned once for all. */
#include "core/arithmetic.h"
#include "core/error.h"
#include "core/type_traits.h"
#include "cpu/kernels/copy/plan.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/pieces.h"
#include "cpu/kernels/place/pick.h"
#include "cpu/kernels/place/table.h"

enum {
    FEW = 8,            /* A loop of fewer turns spends more on its set-up than on them. */
    CALL_ELEMENTS = 32, /* As many as `take` moves in the time that a copy needs to start. */
};

typedef struct AC_MAY_ALIAS gather_plan {
    ac_plan_head head;
    bool picks;
    ac_take_kernel *take; /* NULL if each slice is a copy. */
    ac_table table;       /* It may do most of the rows of `take`. */
    ac_indices indices;
    ac_space slice;       /* For `take`, its elements are its runs. */
    ac_planned_copy copy; /* Of a slice, if there is no `take`. */
} gather_plan;

_Static_assert(sizeof(gather_plan) + sizeof(ac_further_input) <= sizeof(ac_plan),
               "it must fit in ac_plan");

typedef struct job {
    const gather_plan *plan;
    const uint8_t *indices;
    ac_nest nest; /* The axes of the indices, and for `take` then those of the slice. */
    const ac_scheduler *scheduler; /* For each copy. */
} job;

/* Takes the rows and the outer axes of a piece of the slices, at one block of indices. */
static void take_block(const job *work, const ac_window *piece, const uint8_t *src,
                       const ptrdiff_t *offsets, ptrdiff_t count, uint8_t *dst)
{
    const gather_plan *plan = work->plan;
    const int first = plan->indices.space.rank;
    ac_window slice = {.rank = piece->rank - first};
    for (int a = 0; a < slice.rank; a++)
        slice.ranges[a] = piece->ranges[first + a];
    ptrdiff_t rows = 1;
    if (slice.rank > 0) {
        ac_range *inner = &slice.ranges[slice.rank - 1];
        rows = inner->step = inner->end - inner->start;
    }
    const ac_axis row = ac_space_inner(&plan->slice, 0);
    const ac_take_args args = {
        plan->slice.width.src, {row.src, row.dst}, work->nest.dst_strides[first - 1]};
    ac_iterator at[AC_SIDES] = {
        ac_iterator_from_strides(work->nest.src_strides + first, src, &slice),
        ac_iterator_from_strides(work->nest.dst_strides + first, dst, &slice)};
    AC_EXECUTE_WINDOW_LOOP (loop, &slice, at, AC_SIDES) {
        const uint8_t *from = ac_iterator_ptr(&at[AC_SRC]);
        uint8_t *to = ac_iterator_ptr(&at[AC_DST]);
        const ptrdiff_t done =
            plan->table.kernel ? ac_run_table(&plan->table, &args, from, offsets, to, rows, count)
                               : 0;
        if (done < rows)
            plan->take(&args, from + done * row.src, offsets, to + done * row.dst, rows - done,
                       count);
    }
}

static void copy_block(const job *work, const uint8_t *src, const ptrdiff_t *offsets,
                       ptrdiff_t count, uint8_t *dst)
{
    const ptrdiff_t step = ac_space_inner(&work->plan->indices.space, 0).dst;
    for (ptrdiff_t i = 0; i < count; i++)
        ac_run_copy(&work->plan->copy, src + offsets[i], dst + i * step, work->scheduler);
}

static void gather_piece(const void *context, const ac_window *piece, const uint8_t *src,
                         uint8_t *dst)
{
    const job *work = context;
    const ac_indices *indices = &work->plan->indices;
    ac_window blocks = *piece;
    blocks.rank = indices->space.rank;
    ac_range *row = &blocks.ranges[blocks.rank - 1];
    row->step = work->plan->picks ? row->end - row->start : AC_BLOCK_INDICES;
    ac_iterator at[AC_SIDES] = {
        ac_iterator_from_strides(work->nest.src_strides, work->indices, &blocks),
        ac_iterator_from_strides(work->nest.dst_strides, dst, &blocks)};
    AC_EXECUTE_WINDOW_LOOP (loop, &blocks, at, AC_SIDES) {
        ptrdiff_t offsets[AC_BLOCK_INDICES];
        const uint8_t *data = ac_iterator_ptr(&at[AC_SRC]);
        uint8_t *to = ac_iterator_ptr(&at[AC_DST]);
        ptrdiff_t count = ac_loop_extent(&loop, blocks.rank - 1);
        if (work->plan->picks) {
            const ptrdiff_t done = ac_pick(indices, data, count, src, to);
            data += done * indices->space.width.src;
            to += done * work->plan->slice.width.dst;
            count -= done;
        }
        ac_offsets_of(indices, data, count, offsets);
        if (work->plan->take)
            take_block(work, piece, src, offsets, count, to);
        else
            copy_block(work, src, offsets, count, to);
    }
}

static ptrdiff_t slice_bytes(const gather_plan *plan)
{
    return ac_space_elements(&plan->slice) * plan->slice.width.src;
}

static void run(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                const void *const *inputs, const ac_scheduler *scheduler)
{
    const gather_plan *plan = (const gather_plan *)head;
    job work = {.plan = plan, .indices = inputs[1]};
    ac_nest_begin(&work.nest, &plan->indices.space);
    const ac_space *slice = &plan->slice;
    if (plan->take) {
        /* Threads that shared one row would write the same cache lines. */
        if (slice->rank > 0 && slice->axes[0].dst > ac_abs(plan->indices.space.axes[0].dst))
            work.nest.window.ranges[work.nest.window.rank - 1].step = AC_BLOCK_INDICES;
        for (int a = 0; a < slice->rank; a++)
            ac_nest_append(&work.nest, slice->axes[a], 1);
    } else if (ac_worth_sharing(scheduler, slice_bytes(plan))) {
        work.scheduler = scheduler;
        scheduler = NULL;
    }
    ac_run_in_pieces(gather_piece, &work, &work.nest.window, src + slice->offset.src,
                     dst + slice->offset.dst,
                     slice_bytes(plan) * ac_space_elements(&plan->indices.space), scheduler);
}

static ac_status check_indices(const ac_plan_head *head, const void *const *inputs, ac_error *error)
{
    return ac_check_indices(&((const gather_plan *)head)->indices, inputs[1], error);
}

static AC_COLD void describe(const ac_plan_head *head, ac_text *text)
{
    const gather_plan *plan = (const gather_plan *)head;
    ac_text_append(text, "gather at %td indices, of %s", ac_space_elements(&plan->indices.space),
                   plan->take ? "" : "copy ");
    ac_space_describe(&plan->slice, text);
    ac_text_append(text, ", ");
    if (!plan->take)
        ac_describe_copy(&plan->copy, text);
    else if (plan->table.kernel)
        ac_text_append(text, "kernel table (neon), last rows by take (portable)");
    else
        ac_text_append(text, "kernel %s (portable)", plan->picks ? "pick" : "take");
}

/* `runs` is the slice, with its contiguous runs as elements. */
static bool suits_take(const ac_space *runs, const ac_space *indices)
{
    const ac_axis block = ac_space_inner(indices, 0);
    if (ac_space_elements(runs) < CALL_ELEMENTS)
        return true;
    return block.extent >= FEW && ac_abs(block.dst) < ac_space_inner(runs, 0).dst;
}

static void choose_kernel(gather_plan *plan, uint32_t features)
{
    ac_space runs = plan->slice;
    ac_space_widen(&runs, AC_PARALLEL_BYTES);
    plan->take = NULL;
    plan->picks = runs.rank == 0 && ac_can_pick(&plan->indices, runs.width.src);
    plan->table = ac_plan_table(&plan->indices, ac_space_inner(&runs, 0), runs.width.src, features);
    if (runs.rank + plan->indices.space.rank > AC_MAX_RANK ||
        !(plan->table.kernel || suits_take(&runs, &plan->indices.space))) {
        ac_space slice = plan->slice;
        slice.offset = (ac_pair){0, 0}; /* A run adds it. */
        ac_plan_copy_of_space(&slice, features, &plan->copy);
        plan->head.size += plan->copy.size;
        return;
    }
    plan->slice = runs;
    plan->take = ac_place_portable.take;
}

/* Shares the output's axes out between the indices and the slice. */
static void plan_spaces(const ac_tensor_info *input, const ac_tensor_info *indices, int axis,
                        const ac_tensor_info *output, gather_plan *plan)
{
    /* No index is good for an empty input, whose strides may be anything. */
    const bool readable = plan->head.reads.size > 0;
    const int rank = indices->shape.rank;
    const ptrdiff_t width = ac_width_of(input->type);
    ac_space *at = &plan->indices.space;
    *at = (ac_space){.width = {ac_width_of(indices->type), width}};
    plan->slice = (ac_space){.width = {width, width}};
    for (int a = 0; a < output->shape.rank; a++) {
        const ptrdiff_t extent = output->shape.extents[a];
        if (extent == 1)
            continue;
        if (a >= axis && a < axis + rank)
            at->axes[at->rank++] =
                ac_axis_of(extent, indices->strides[a - axis], output->strides[a]);
        else
            plan->slice.axes[plan->slice.rank++] =
                ac_axis_of(extent, readable ? input->strides[a < axis ? a : a + 1 - rank] : 0,
                           output->strides[a]);
    }
    ac_space_merge(at);
    if (at->rank == 0)
        at->axes[at->rank++] = ac_axis_of(1, 0, 0);
    ac_space_simplify(&plan->slice, AC_FOLLOW_OUTPUT);
    plan->indices.type = indices->type;
    plan->indices.shape = indices->shape;
    plan->indices.extent = input->shape.extents[axis];
    plan->indices.stride = readable && plan->indices.extent > 1 ? input->strides[axis] : 0;
}

ac_status ac_plan_gather_engine(const ac_tensor_info *input, const ac_tensor_info *indices,
                                int axis, const ac_tensor_info *output,
                                const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    gather_plan *gather = (gather_plan *)plan;
    gather->head = (ac_plan_head){.check_values = check_indices,
                                  .run = run,
                                  .describe = describe,
                                  .reads = ac_footprint_of(input),
                                  .writes = ac_footprint_of(output),
                                  .size = offsetof(gather_plan, copy)};
    plan_spaces(input, indices, axis, output, gather);
    choose_kernel(gather, features);
    return AC_OK;
}
