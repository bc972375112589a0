/* The reflow engine: a copy in row-major order between two shapes that share no axes. Each side
 * walks its own, and a kernel call lasts until either reaches the end of a row. */
#include "core/arithmetic.h"
#include "core/error.h"
#include "cpu/copy_kernels.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/pieces.h"
#include "cpu/kernels/plan_head.h"

#include <arm_compute/window_loop.h>

enum { CHUNK_ELEMENTS = 4096 };

typedef struct AC_MAY_ALIAS row_major_plan {
    ac_plan_head head;
    ac_space input, output; /* Each from a tensor to itself, of rank 1 or more. */
    ac_window window;       /* Over the row-major index. */
} row_major_plan;

_Static_assert(sizeof(row_major_plan) <= sizeof(ac_plan), "a reflow plan must fit in ac_plan");

static const ac_axis *row_of(const ac_space *space)
{
    return &space->axes[space->rank - 1];
}

static ptrdiff_t offset_of(const ac_space *space, ptrdiff_t index)
{
    ptrdiff_t offset = 0;
    for (int a = space->rank - 1; a >= 0; a--) {
        offset += index % space->axes[a].extent * space->axes[a].src;
        index /= space->axes[a].extent;
    }
    return offset;
}

static void copy_piece(const void *context, const ac_window *piece, const uint8_t *src,
                       uint8_t *dst)
{
    const row_major_plan *plan = context;
    const ac_axis *from = row_of(&plan->input);
    const ac_axis *to = row_of(&plan->output);
    const ac_copy_args args = {.width = plan->input.width.src, .column = {from->src, to->dst}};
    AC_EXECUTE_WINDOW_LOOP (loop, piece, NULL, 0) {
        const ptrdiff_t end = loop.id.at[0] + ac_loop_extent(&loop, 0);
        for (ptrdiff_t index = loop.id.at[0]; index < end;) {
            const ptrdiff_t count = ac_min(end - index, ac_min(from->extent - index % from->extent,
                                                               to->extent - index % to->extent));
            ac_portable_copy_elements(&args, src + offset_of(&plan->input, index),
                                      dst + offset_of(&plan->output, index), 1, 1, count);
            index += count;
        }
    }
}

static void run(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                const ac_scheduler *scheduler)
{
    const row_major_plan *plan = (const row_major_plan *)head;
    const ptrdiff_t bytes = plan->window.ranges[0].end * plan->input.width.src;
    ac_run_in_pieces(copy_piece, plan, &plan->window, src, dst, bytes, scheduler);
}

static void describe(const ac_plan_head *head, ac_text *text)
{
    const row_major_plan *plan = (const row_major_plan *)head;
    ac_text_append(text, "reflow of %td x %td B from rows of %td to rows of %td",
                   plan->window.ranges[0].end, plan->input.width.src, row_of(&plan->input)->extent,
                   row_of(&plan->output)->extent);
    ac_text_append(text, ", kernel elements (%s)", ac_backend_name(AC_BACKEND_PORTABLE));
}

static void begin_side(ac_space *space, const ac_tensor_info *info)
{
    ac_space_begin(space, info, info);
    ac_space_merge(space);
    if (space->rank == 0)
        space->axes[space->rank++] = (ac_axis){1, 0, 0};
}

ac_status ac_plan_row_major_copy(const ac_tensor_info *input, const ac_tensor_info *output,
                                 const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    const ptrdiff_t elements = ac_shape_elements(&output->shape);
    if (elements == 0) {
        ac_plan_nothing(plan);
        return AC_OK;
    }

    row_major_plan *copy = (row_major_plan *)plan;
    begin_side(&copy->input, input);
    begin_side(&copy->output, output);
    copy->window = (ac_window){1, {{0, elements, CHUNK_ELEMENTS}}};

    ac_plan_head written;
    ac_plan_head_init(&written, &copy->output);
    ac_plan_head_init(&copy->head, &copy->input);
    copy->head.writes = written.writes;
    copy->head.run = run;
    copy->head.describe = describe;
    return AC_OK;
}
