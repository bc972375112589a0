/* The copy engine: any view to any view of the same shape. */
#include "core/error.h"
#include "cpu/kernels/copy_choice.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/nest.h"
#include "cpu/kernels/pieces.h"
#include "cpu/kernels/plan_head.h"

#include <string.h>

typedef struct AC_MAY_ALIAS copy_plan {
    ac_plan_head head;
    ac_copy_kernel *kernel;
    ac_copy_args args;
    ac_copy_choice choice;
    ptrdiff_t bytes;
    /* The loop has the outer axes and then those of the block that are longer than 1. */
    int places[AC_BLOCK_AXES]; /* Of the block's axes in the nest, or -1. */
    ac_nest nest;
    uint64_t constant; /* The element that a fill repeats. */
} copy_plan;

_Static_assert(sizeof(copy_plan) <= sizeof(ac_plan), "a copy plan must fit in ac_plan");

static ptrdiff_t block_extent(const copy_plan *plan, const ac_loop *loop, int block_axis)
{
    return plan->places[block_axis] < 0 ? 1 : ac_loop_extent(loop, plan->places[block_axis]);
}

static ac_window with_steps(const copy_plan *plan, const ac_window *window, const ptrdiff_t *steps)
{
    ac_window result = *window;
    for (int a = 0; a < AC_BLOCK_AXES; a++)
        if (plan->places[a] >= 0)
            result.ranges[plan->places[a]].step = steps[a];
    return result;
}

/* Pieces are cut in grains, and then run in blocks. */
static void copy_piece(const void *context, const ac_window *piece, const uint8_t *src,
                       uint8_t *dst)
{
    const copy_plan *plan = context;
    const ac_window window = with_steps(plan, piece, plan->choice.steps);
    ac_iterator at[AC_SIDES] = {ac_iterator_from_strides(plan->nest.src_strides, src, &window),
                                ac_iterator_from_strides(plan->nest.dst_strides, dst, &window)};
    AC_EXECUTE_WINDOW_LOOP (loop, &window, at, AC_SIDES)
        plan->kernel(&plan->args, ac_iterator_ptr(&at[AC_SRC]), ac_iterator_ptr(&at[AC_DST]),
                     block_extent(plan, &loop, AC_PLANES), block_extent(plan, &loop, AC_ROWS),
                     block_extent(plan, &loop, AC_COLUMNS));
}

static void run_blocks(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                       const ac_scheduler *scheduler)
{
    const copy_plan *plan = (const copy_plan *)head;
    ac_run_in_pieces(copy_piece, plan, &plan->nest.window, src, dst, plan->bytes, scheduler);
}

/* For a small copy whose window has one step. */
static void run_one_block(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                          const ac_scheduler *scheduler)
{
    (void)scheduler;
    const copy_plan *plan = (const copy_plan *)head;
    const ptrdiff_t *steps = plan->choice.steps;
    plan->kernel(&plan->args, src, dst, steps[AC_PLANES], steps[AC_ROWS], steps[AC_COLUMNS]);
}

static void describe(const ac_plan_head *head, ac_text *text)
{
    static const char *const names[AC_COPY_PATTERNS] = {
        [AC_COPY_ELEMENTS] = "elements",       [AC_COPY_MEMCPY] = "memcpy",
        [AC_COPY_SHORT_RUNS] = "short_runs",   [AC_COPY_SHUFFLE] = "shuffle",
        [AC_COPY_TRANSPOSE] = "transpose",     [AC_COPY_TO_PLANES] = "to_planes",
        [AC_COPY_FROM_PLANES] = "from_planes",
    };
    const copy_plan *plan = (const copy_plan *)head;
    ac_text_append(text, "%s ", head->reads.size > 0 ? "copy" : "fill");
    ac_walk walk = {.width = plan->args.width};
    ac_walk_append_nest(&walk, &plan->nest);
    ac_walk_describe(&walk, text);
    ac_text_append(text, ", kernel %s (%s)", names[plan->choice.pattern],
                   plan->choice.backend->name);
}

static void plan_walk(copy_plan *plan, ac_walk *walk, uint32_t features)
{
    ac_plan_head_init(&plan->head, walk);
    ac_choose_copy(walk, features, &plan->choice, &plan->args);
    plan->head.src_offset = walk->src_offset; /* The choice may have flipped an axis. */
    plan->head.dst_offset = walk->dst_offset;
    plan->kernel = plan->choice.backend->kernels[plan->choice.pattern];

    bool one_block = walk->rank == 0;
    ac_nest_begin(&plan->nest, walk);
    for (int a = 0; a < AC_BLOCK_AXES; a++) {
        const ac_axis axis = plan->choice.axes[a];
        plan->places[a] = axis.extent > 1 ? plan->nest.window.rank : -1;
        if (axis.extent > 1)
            ac_nest_append(&plan->nest, axis, plan->choice.grains[a]);
        one_block = one_block && plan->choice.steps[a] == axis.extent;
    }
    plan->head.run = one_block && plan->bytes < AC_PARALLEL_BYTES ? run_one_block : run_blocks;
    plan->head.describe = describe;
}

/* The rule of ac_check_disjoint(), on axes that are in order already. */
static bool writes_apart(const ac_walk *walk)
{
    ptrdiff_t span = walk->width;
    for (int a = walk->rank - 1; a >= 0; a--) {
        if (walk->axes[a].dst < span)
            return false;
        span += (walk->axes[a].extent - 1) * walk->axes[a].dst;
    }
    return true;
}

ac_status ac_plan_copy_engine(const ac_tensor_info *input, ptrdiff_t offset,
                              const ac_tensor_info *output, const ac_plan_options *options,
                              ac_plan *plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    ac_walk walk;
    const ptrdiff_t elements = ac_walk_begin(&walk, input, output);
    if (elements == 0) {
        ac_plan_nothing(plan);
        return AC_OK;
    }
    walk.src_offset = offset;
    ac_walk_simplify(&walk, AC_FOLLOW_OUTPUT);
    if (!writes_apart(&walk))
        return ac_check_disjoint(output, error);

    copy_plan *copy = (copy_plan *)plan;
    copy->bytes = elements * walk.width;
    plan_walk(copy, &walk, features);
    return AC_OK;
}

static void run_fill(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                     const ac_scheduler *scheduler)
{
    (void)src;
    run_blocks(head, (const uint8_t *)&((const copy_plan *)head)->constant, dst, scheduler);
}

ac_status ac_plan_fill_engine(const void *element, const ac_tensor_info *output,
                              const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    const ac_tensor_info repeated = {.shape = output->shape, .type = output->type};
    AC_TRY(ac_plan_copy_engine(&repeated, 0, output, options, plan, error));
    copy_plan *fill = (copy_plan *)plan;
    if (fill->head.writes.size > 0) {
        memcpy(&fill->constant, element, ac_type_size(output->type));
        fill->head.reads.size = 0;
        fill->head.run = run_fill;
    }
    return AC_OK;
}
