/* The map driver: a pass with no core, from any view to any view of the same shape. */
#include "core/error.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/map/map.h"
#include "cpu/kernels/pieces.h"

#include <string.h>

typedef struct AC_MAY_ALIAS map_plan {
    ac_plan_head head;
    ptrdiff_t bytes;   /* Of work, as the threads count it. */
    uint64_t constant; /* The one element of an input that is no tensor. */
    ac_link map;
} map_plan;

typedef struct job {
    const map_plan *plan;
    const void *const *inputs;
} job;

/* Gives a worker's `overwritten`. A source that starts where the output does has its strides. */
static int find_overwritten(const ac_planned_map *map, const void *const *inputs,
                            const uint8_t *src, const uint8_t *dst)
{
    const ac_map_operands *operands = ac_follow(&map->operands);
    for (int k = 0; k < map->operand_count; k++)
        if (operands->at[k].width > 0 && inputs[operands->at[k].input] == dst)
            return k + 2;
    return src == dst;
}

static void run_piece(const void *context, const ac_window *piece, const uint8_t *src, uint8_t *dst)
{
    const job *work = context;
    ac_map_worker worker;
    ac_begin_map_worker(&worker, &work->plan->map, AC_NEW_SCRATCH(AC_SCRATCH_BYTES), work->inputs);
    worker.overwritten = find_overwritten(worker.map, work->inputs, src, dst);
    ac_run_map_tiles(&worker, piece, src, dst, 0);
}

static void run_in_pieces(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                          const void *const *inputs, const ac_scheduler *scheduler)
{
    const map_plan *plan = (const map_plan *)head;
    const ac_planned_map *map = ac_follow(&plan->map);
    ac_window tiles;
    ac_tile_window(map->axes, map->rank, &tiles);
    ac_run_in_pieces(run_piece, &(job){plan, inputs}, &tiles,
                     head->reads.size > 0 ? src : (const uint8_t *)&plan->constant, dst,
                     plan->bytes, scheduler);
}

static void run_at_once(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                        const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)scheduler;
    ac_map_worker worker;
    ac_begin_map_worker(&worker, &((const map_plan *)head)->map, AC_NEW_SCRATCH(AC_SCRATCH_BYTES),
                        inputs);
    worker.map->run(&worker, src, dst, 0);
}

static AC_COLD void describe(const ac_plan_head *head, ac_text *text)
{
    const map_plan *plan = (const map_plan *)head;
    const ac_planned_map *map = ac_follow(&plan->map);
    ac_window tiles;
    ac_tile_window(map->axes, map->rank, &tiles);
    ac_text_append(text, "map of %td tiles of %d elements in rows of %d",
                   ac_window_total_steps(&tiles), map->volume, map->extents[AC_COLUMN_LEVEL]);
    ac_describe_map("", &plan->map, text);
}

ac_status ac_plan_map_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                             const ac_op_list *ops, const ac_plan_options *options,
                             ac_plan *whole_plan, ac_error *error)
{
    if (ops->count == 0)
        return ac_plan_copy_engine(input, 0, output, options, whole_plan, error);
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    ac_space space;
    const ptrdiff_t elements = ac_space_begin(&space, input, output);
    if (elements == 0) {
        ac_plan_nothing(whole_plan);
        return AC_OK;
    }
    ac_space_take_indices(&space, &input->shape, ops->indexing);

    map_plan *plan = (map_plan *)whole_plan;
    ac_plan_head_init(&plan->head, sizeof *plan, &space);
    /* Beside a caller's function, planes could not follow a tile that skips its overlap. */
    if (ac_has_same_strides(&space) && (ops->callbacks == 0 || ops->count == 1))
        plan->head.in_place = AC_IN_PLACE_RUNS;
    const ptrdiff_t weight = ac_max(space.width.src, space.width.dst) * ac_max(ops->cost, 1);
    plan->bytes = ac_min(elements, PTRDIFF_MAX / weight) * weight;
    ac_add_map(&plan->head, &plan->map, &space, ops, features,
               &(ac_scratch){.size = AC_SCRATCH_BYTES});
    const ac_planned_map *map = ac_follow(&plan->map);
    plan->head.run = map->rank == 0 ? run_at_once : run_in_pieces;
    plan->head.describe = describe;
    return AC_OK;
}

ac_status ac_plan_mapped_fill(const void *element, const ac_tensor_info *output,
                              const ac_op_list *ops, const ac_plan_options *options,
                              ac_plan *whole_plan, ac_error *error)
{
    if (ops->count == 0)
        return ac_plan_fill_engine(element, output, options, whole_plan, error);
    const ac_tensor_info repeated = {.shape = output->shape, .type = ops->from};
    AC_TRY(ac_plan_map_engine(&repeated, output, ops, options, whole_plan, error));
    map_plan *plan = (map_plan *)whole_plan;
    if (plan->head.writes.size > 0) {
        memcpy(&plan->constant, element, ac_type_size(ops->from));
        plan->head.reads.size = 0;
        plan->head.run = run_in_pieces;
    }
    return AC_OK;
}
