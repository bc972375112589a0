/* A softmax or a norm as the core of a recipe. A pass may take any of the result's rows, and put
 * their elements anywhere, as long as it takes each row whole. */
#include "operators/rowwise.h"
#include "graph/recipe.h"
#include "operators/operator.h"

/* The row-major indices of a core's result. */
typedef struct numbering {
    ac_index_map all; /* Neighbouring axes share a factor if both or neither are a row's. */
    ac_index_map row; /* Only the factors that run along a row. */
} numbering;

static numbering number_elements(const ac_layer *layer)
{
    const ac_shape *shape = &layer->inferred.shape;
    uint32_t axes = 0;
    (void)ac_resolve_rowwise(shape, &layer->desc.rowwise, &axes, NULL); /* It was validated. */
    ac_tensor_info indices;
    ac_describe_indices(shape, &indices);
    numbering n = {.row = ac_index_map_of(&indices, axes)};
    for (int first = 0, end; first < shape->rank; first = end) {
        for (end = first + 1; end < shape->rank && (axes >> end & 1) == (axes >> first & 1);)
            end++;
        const ac_index_map run = ac_index_map_of(&indices, (1U << end) - (1U << first));
        (void)ac_index_map_append(&n.all, &run); /* It has at most a factor for each axis. */
    }
    return n;
}

/* The size of a factor's steps if they are along a row, and else PTRDIFF_MAX. */
static ptrdiff_t step_along_row(const ac_index_map *row, ac_factor factor)
{
    const ptrdiff_t step = ac_abs(factor.stride);
    for (const ac_factor *axis = row->at; axis != row->at + row->count; axis++)
        if (step >= axis->stride && step < axis->stride * axis->extent)
            return step;
    return PTRDIFF_MAX;
}

/* Reorders the factors of matched maps, of which the first picks from the result, so that those of
 * a row come last and in the row's own order. False unless they take whole rows, and forwards. */
static bool put_rows_last(const ac_index_map *row, ac_index_map *maps, int count)
{
    const ac_index_map *picks = maps;
    for (int next = 1; next < picks->count; next++) {
        for (int i = next;
             i > 0 && step_along_row(row, picks->at[i - 1]) < step_along_row(row, picks->at[i]);
             i--) {
            for (ac_index_map *map = maps; map != maps + count; map++) {
                const ac_factor inner = map->at[i];
                map->at[i] = map->at[i - 1];
                map->at[i - 1] = inner;
            }
        }
    }
    ac_index_map taken = {0};
    for (int i = 0; i < picks->count; i++)
        if (step_along_row(row, picks->at[i]) != PTRDIFF_MAX)
            taken.at[taken.count++] = picks->at[i];
    ac_index_map_merge(&taken);
    return ac_index_map_equal(&taken, row);
}

static bool line_up(const ac_recipe *from, ac_index_map to, ac_pass_shape *shape)
{
    const ac_expr *before = &from->core->before;
    const numbering n = number_elements(from->core->layer);
    ac_index_map maps[2 * AC_MAX_SOURCES + 1];
    const int after = ac_list_maps(&from->expr, maps);
    maps[after] = to;
    /* Composing with factors that are left unmerged changes no address, but splits at each. */
    if (!ac_index_map_compose(&n.all, maps, maps) || !ac_match_maps(maps, after + 1) ||
        !put_rows_last(&n.row, maps, after + 1))
        return false;
    ac_index_map *const sources = maps + after + 1;
    for (int k = 0; k < before->source_count; k++)
        if (!ac_index_map_compose(&before->sources[k].elements, maps, &sources[k]))
            return false;
    if (!ac_match_maps(maps, after + 1 + before->source_count))
        return false;

    shape->input.offset = sources->offset;
    ac_index_map_axes(sources, &shape->input.info);
    for (int k = 1; k < before->source_count; k++) {
        ac_view view = {.offset = sources[k].offset};
        ac_index_map_axes(&sources[k], &view.info);
        if (!ac_add_operand(&before->sources[k], &view, shape))
            return false;
    }
    shape->rowwise = (ac_row_function){.desc = &from->core->layer->desc.rowwise};
    for (int i = 0; i < maps->count; i++)
        shape->rowwise.axes |= (uint32_t)(step_along_row(&n.row, maps->at[i]) != PTRDIFF_MAX) << i;
    return ac_end_line_up(&from->expr, maps, &maps[after], shape);
}

static bool is_first_source(ac_value value)
{
    return value.home == AC_IN_SOURCE && value.at == 0;
}

/* Whether the first of some steps is `function` of the core's result, which no other step reads,
 * and of an operand that the kernel can take. If so, returns that operand's input, and else 0. */
static int find_operand(const ac_pass_shape *shape, const ac_operand *operands, ac_op_chain chain,
                        ac_binary_function function)
{
    const ac_op_step *first = chain.at;
    const ac_layer_desc *desc = &ac_op_of(first)->layer->desc;
    if (desc->type != AC_LAYER_BINARY || desc->binary.function != function ||
        first->desc->to != AC_TYPE_F32 ||
        is_first_source(first->in[0]) == is_first_source(first->in[1]))
        return 0;
    for (const ac_op_step *step = first + 1; step != first + chain.count; step++)
        for (int k = 0; k < step->desc->input_count; k++)
            if (is_first_source(step->in[k]))
                return 0;
    const ac_value other = first->in[is_first_source(first->in[0])];
    if (other.home != AC_IN_SOURCE)
        return 0;
    const ac_operand *operand = &operands[other.at - 1];
    return ac_runs_along_row(&shape->output.shape, shape->rowwise.axes, operand) ? operand->input
                                                                                 : 0;
}

/* The kernel takes a leading multiplication by a weight, and then an addition of a bias. */
static int absorb(const ac_core *core, ac_pass_shape *shape, ac_op_step *steps, int count)
{
    const ac_operand *operands = shape->operands + core->before.source_count - 1;
    int taken = 0;
    for (int is_bias = 0; is_bias <= 1 && taken < count && core->to == AC_TYPE_F32; is_bias++) {
        const int input =
            find_operand(shape, operands, (ac_op_chain){steps + taken, count - taken, 0},
                         is_bias ? AC_BINARY_ADD : AC_BINARY_MUL);
        if (input == 0)
            continue;
        *(is_bias ? &shape->rowwise.bias : &shape->rowwise.weight) = input;
        const int name = steps[taken++].name;
        for (ac_op_step *step = steps + taken; step != steps + count; step++)
            for (ac_value *in = step->in; in != step->in + step->desc->input_count; in++)
                if (in->home == AC_IN_SLOT && in->at == name)
                    *in = (ac_value){AC_IN_SOURCE, in->width, 0};
    }
    return taken;
}

static ac_status plan_rowwise(const ac_core *core, ac_pass_shape *shape, const ac_fused_ops *ops,
                              const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    (void)core;
    return ac_plan_rows_engine(&shape->input.info, &shape->output, &shape->rowwise, ops, options,
                               plan, error);
}

static const ac_core_kind rowwise = {.line_up = line_up, .plan = plan_rowwise, .absorb = absorb};

ac_meeting ac_fold_rowwise(const ac_layer *layer, ac_core *core, ac_part *part)
{
    if (part->recipe.core || ac_index_map_elements(&part->place) != ac_elements_of(layer) ||
        ac_repeats_ops(&part->recipe.expr))
        return AC_CUTS_ACROSS;
    ac_begin_core(core, &rowwise, layer, part);
    return ac_meets_if_one_pass(part);
}
