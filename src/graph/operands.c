/* Folds an elementwise layer of several operands. Each part of its result lies within one part of
 * every operand, so x + concat(a, b) has two:
 *
 *     x     x x x x x x
 *     y     a a b b b b        x + a, and x + b */
#include "core/error.h"
#include "graph/compiler.h"

/* A layer whose operands are being folded. */
typedef struct operand_fold {
    ac_compiler *compiler;
    const ac_layer *layer;
    const ac_layer_op *op;
    /* For each slot: each element's row-major index there, and the part that is being tried. */
    ac_index_map picks[AC_MAX_OP_INPUTS];
    const ac_part *parts[AC_MAX_OP_INPUTS];
    bool folds; /* So far. */
} operand_fold;

static const ac_layer *operand_at(const operand_fold *fold, size_t slot)
{
    return fold->layer->slots[slot].source;
}

static ac_index_map broadcast_picks(const ac_shape *from, const ac_shape *to)
{
    ac_tensor_info indices = {.shape = *to};
    ptrdiff_t stride = 1;
    for (int back = 1; back <= from->rank; stride *= from->extents[from->rank - back++])
        if (from->extents[from->rank - back] > 1)
            indices.strides[to->rank - back] = stride;
    return ac_index_map_of(&indices, AC_ALL_AXES);
}

/* Sets the compiler's `piece` to what the slot's part gives to `place` in the result. */
static ac_meeting take_piece(const operand_fold *fold, size_t slot, const ac_index_map *place)
{
    ac_route route = {.place = *place};
    if (!ac_index_map_compose(&fold->picks[slot], place, &route.picks))
        return AC_CUTS_ACROSS;
    ac_index_map_merge(&route.picks);
    ac_copy_part(fold->parts[slot], &fold->compiler->piece);
    return ac_fold_route(&route, ac_elements_of(operand_at(fold, slot)), &fold->compiler->piece);
}

/* The source to put first: a core's results, or else the one with the most distinct elements, since
 * a later core goes by the strides of the first. */
static int choose_first(const ac_recipe *recipe)
{
    int first = 0;
    ptrdiff_t most = -1;
    for (int k = 0; k < recipe->expr.source_count; k++) {
        const ac_source *source = &recipe->expr.sources[k];
        if (source->type && source->stored.storage == AC_NOWHERE)
            return k;
        ptrdiff_t distinct = source->type != AC_TYPE_UNKNOWN;
        for (int i = 0; i < source->elements.count; i++)
            distinct *= source->elements.at[i].stride != 0 ? source->elements.at[i].extent : 1;
        first = distinct > most ? k : first;
        most = ac_max(most, distinct);
    }
    return first;
}

/* Makes the part at a place that lies within the part of each of the layer's `slots`. */
static bool unite_pieces(const operand_fold *fold, size_t slots, const ac_index_map *place,
                         ac_part *part)
{
    const ac_recipe *piece = &fold->compiler->piece.recipe;
    ac_recipe *recipe = &part->recipe;
    part->place = *place;
    recipe->core = NULL;
    recipe->expr.step_count = recipe->expr.source_count = 0;
    ac_value inputs[AC_MAX_OP_INPUTS] = {{0}};
    for (size_t slot = 0; slot < slots; slot++) {
        if (fold->op->scalar_widths[slot] > 0)
            continue;
        if (take_piece(fold, slot, place) != AC_MEETS ||
            (piece->core && recipe->core && piece->core != recipe->core))
            return false;
        recipe->core = piece->core ? piece->core : recipe->core;
        inputs[slot] = ac_value_of(&piece->expr, operand_at(fold, slot)->inferred.type);
        if (!ac_unite(&recipe->expr, &piece->expr, &inputs[slot]))
            return false;
    }
    if (ac_add_step(&recipe->expr, fold->op, inputs) < 0)
        return false;
    ac_put_first(&recipe->expr, choose_first(recipe));
    return ac_meets_if_one_pass(part) == AC_MEETS;
}

/* Cuts a place by the parts of the operand at `slot`, and then by those of each later one. */
// NOLINTNEXTLINE(misc-no-recursion): it goes only as deep as there are operands.
static ac_status cut_place(operand_fold *fold, size_t slot, const ac_index_map *place)
{
    ac_compiler *c = fold->compiler;
    if (slot == fold->layer->slot_count) {
        ac_part_list *parts = &ac_node_of(c, fold->layer)->parts;
        ac_part *part = ac_add_part(c, parts);
        if (!part)
            return AC_ERROR_OUT_OF_MEMORY;
        fold->folds = parts->count <= AC_MAX_PARTS && unite_pieces(fold, slot, place, part);
        return AC_OK;
    }
    fold->parts[slot] = ac_node_of(c, operand_at(fold, slot))->parts.first;
    if (!fold->parts[slot]->next)
        return cut_place(fold, slot + 1, place);
    for (const ac_part *part = fold->parts[slot]; part && fold->folds; part = part->next) {
        fold->parts[slot] = part;
        const ac_meeting meeting = take_piece(fold, slot, place);
        fold->folds = meeting != AC_CUTS_ACROSS;
        const ac_index_map within = c->piece.place;
        if (meeting == AC_MEETS)
            AC_TRY(cut_place(fold, slot + 1, &within));
    }
    return AC_OK;
}

/* Stores one more operand, so that the layer may fold: first those that are computed, and then
 * those that are views. It leaves `*stored` false if all are dense. */
static ac_status store_an_operand(const operand_fold *fold, bool *stored)
{
    for (int views = 0; views < 2 && !*stored; views++) {
        for (size_t slot = fold->layer->slot_count; slot-- > 0 && !*stored;) {
            const ac_layer *operand = operand_at(fold, slot);
            const ac_node *node = ac_node_of(fold->compiler, operand);
            *stored = views ? !ac_lies_densely(node) : !ac_view_of_memory(node);
            if (*stored)
                AC_TRY(!views && node->origin ? ac_store_origin(fold->compiler, operand)
                                              : ac_store(fold->compiler, operand));
        }
    }
    return AC_OK;
}

/* Stores an operand whose ops or core would otherwise run again for each repeat of an element. */
static ac_status store_repeated_work(const operand_fold *fold, const ac_layer *operand)
{
    const ac_node *node = ac_node_of(fold->compiler, operand);
    const bool is_broadcast = ac_elements_of(operand) < ac_elements_of(fold->layer);
    bool repeats = false;
    for (const ac_part *part = node->parts.first; part; part = part->next)
        repeats |= is_broadcast ? !ac_only_source(&part->recipe)
                                : node->origin && ac_repeats_ops(&part->recipe.expr);
    if (!repeats)
        return AC_OK;
    return node->origin ? ac_store_origin(fold->compiler, operand)
                        : ac_store(fold->compiler, operand);
}

ac_status ac_fold_operands(ac_compiler *c, const ac_layer_op *op)
{
    const ac_layer *layer = op->layer;
    operand_fold fold = {.compiler = c, .layer = layer, .op = op};
    for (size_t slot = 0; slot < layer->slot_count; slot++) {
        const ac_layer *operand = operand_at(&fold, slot);
        fold.picks[slot] = broadcast_picks(&operand->inferred.shape, &layer->inferred.shape);
        AC_TRY(store_repeated_work(&fold, operand));
    }
    const ac_index_map whole = ac_index_map_run(ac_elements_of(layer), 1);
    for (bool stored = true; stored;) {
        fold.folds = true;
        AC_TRY(cut_place(&fold, 0, &whole));
        if (fold.folds)
            return AC_OK;
        ac_drop_parts(c, &ac_node_of(c, layer)->parts);
        stored = false;
        AC_TRY(store_an_operand(&fold, &stored));
    }
    return ac_fail_to_fold(c, layer);
}
