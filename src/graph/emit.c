/* Adds the passes that turn parts into memory. */
#include "core/error.h"
#include "core/type_traits.h"
#include "graph/compiler.h"

#include <string.h>

static ptrdiff_t width_of(const ac_layer *layer)
{
    return ac_width_of(layer->inferred.type);
}

/* Has an input's port note that a pass reads its bytes from `low` up to `high`. */
static void note_read(const ac_compiler *c, const ac_address *stored, ptrdiff_t low, ptrdiff_t high)
{
    if (stored->storage != AC_IN_INPUT || low == high)
        return;
    ac_port *port = &c->compiled->ports[stored->index];
    const bool first = port->low == port->high;
    port->low = first ? low : ac_min(port->low, low);
    port->high = first ? high : ac_max(port->high, high);
}

/* The address that a pass reads a view of memory from. NULL stands for an empty tensor. */
static ac_address read_from(const ac_compiler *c, const ac_source *view, ptrdiff_t width)
{
    if (!view)
        return (ac_address){.storage = AC_NOWHERE};
    const ac_bounds bounds = ac_index_map_bounds(&view->elements);
    note_read(c, &view->stored, bounds.low, bounds.high + width);
    return ac_first_address(view);
}

static ac_address read_tensor(const ac_compiler *c, const ac_layer *layer)
{
    return read_from(c, ac_view_of_memory(ac_node_of(c, layer)), width_of(layer));
}

static ac_pass *add_pass(ac_compiler *c, const ac_layer *layer, size_t input_count,
                         size_t plan_bytes, ac_address to)
{
    const size_t bytes = sizeof(ac_pass) + input_count * sizeof(ac_address);
    size_t name_bytes = 1;
    while (name_bytes <= AC_LONGEST_NAME && layer->name[name_bytes - 1])
        name_bytes++;
    ac_pass *pass = ac_arena_take(&c->compiled->arena, bytes + plan_bytes + name_bytes, c->error);
    if (!pass)
        return NULL;
    *pass =
        (ac_pass){.to = to, .tag = ac_tag_of(layer), .first_table = 1, .input_count = input_count};
    pass->tag.name = memcpy((char *)pass + bytes + plan_bytes, layer->name, name_bytes);
    pass->plan = plan_bytes > 0 ? (ac_plan *)(void *)((char *)pass + bytes) : NULL;
    *c->end = pass;
    c->end = &pass->next;
    c->compiled->pass_count++;
    return pass;
}

/* Finds the addresses of a part in the memory of its whole tensor. */
static bool find_addresses(const ac_part *part, const ac_memory *memory, ac_index_map *to)
{
    if (!ac_index_map_compose(&memory->elements, &part->place, to))
        return false;
    ac_index_map_merge(to);
    return true;
}

bool ac_can_write(const ac_part *parts, const ac_memory *memory)
{
    ac_index_map to;
    ac_pass_shape shape;
    for (const ac_part *part = parts; part && memory->elements.count > 1; part = part->next)
        if (!find_addresses(part, memory, &to) || !ac_line_up(&part->recipe, &to, &shape))
            return false;
    return true;
}

static bool is_in(const ac_source *from, const ac_memory *memory)
{
    return memory->stored.storage == AC_IN_WORKSPACE && from->stored.storage == AC_IN_WORKSPACE &&
           from->stored.index == memory->stored.index;
}

/* A copy of a whole temporary into a dense place needs no pass: its writers can write it there. */
static bool move_instead(ac_compiler *c, const ac_layer *layer, const ac_source *from,
                         const ac_index_map *to, ac_address address)
{
    const ptrdiff_t width = width_of(layer);
    return (!c->unfolded || address.storage == AC_IN_OUTPUT) &&
           ac_index_map_is_run(&from->elements, width) && ac_index_map_is_run(to, width) &&
           ac_move_temporary(&c->temporaries, ac_first_address(from),
                             (size_t)(ac_index_map_elements(to) * width), address);
}

/* The address at which a pass `reads` some stored memory, from `offset` on. */
static ac_address read_at(const ac_compiler *c, ac_address stored, ptrdiff_t offset,
                          ac_footprint reads)
{
    note_read(c, &stored, offset + reads.low, offset + reads.low + (ptrdiff_t)reads.size);
    stored.offset = offset;
    return reads.size > 0 ? stored : (ac_address){.storage = AC_NOWHERE};
}

/* The numbers of a pass's next tensor and next table among its inputs, and its next operand. */
typedef struct input_cursor {
    ac_pass *pass;
    size_t tensor, table;
    ac_operand *operand;
} input_cursor;

/* Gives a pass the operands and the tables of an expression, which has elements of `shape`. */
static void list_inputs(const ac_compiler *c, const ac_expr *expr, const ac_shape *shape,
                        input_cursor *next)
{
    for (const ac_source *source = expr->sources + 1; source != expr->sources + expr->source_count;
         source++) {
        ac_operand *operand = next->operand++;
        if (!source->type)
            continue;
        ac_tensor_info info = {.shape = *shape, .type = source->type};
        memcpy(info.strides, operand->strides, sizeof info.strides);
        operand->input = (int)next->tensor;
        next->pass->from[next->tensor++] =
            read_at(c, source->stored, operand->first, ac_footprint_of(&info));
        operand->first = 0;
    }
    for (const ac_op_step *step = expr->steps; step != expr->steps + expr->step_count; step++)
        for (int table = 1; table <= step->desc->table_count; table++)
            next->pass->from[next->table++] =
                read_tensor(c, ac_op_of(step)->layer->slots[table].source);
}

static ac_status write_part(ac_compiler *c, const ac_layer *layer, const ac_part *part,
                            const ac_memory *memory)
{
    const ac_recipe *from = &part->recipe;
    const ac_source *copied = ac_only_source(from);
    if (copied && is_in(copied, memory))
        return AC_OK; /* A nested concat has written it in its place. */
    ac_index_map to;
    ac_pass_shape shape;
    if (!find_addresses(part, memory, &to) || !ac_line_up(from, &to, &shape))
        return AC_FAIL(c->error, AC_ERROR_UNSUPPORTED, "%s: no pass can write its tensor",
                       ac_label_of(layer).text);
    ac_address address = memory->stored;
    address.offset = to.offset;
    if (copied && move_instead(c, layer, copied, &to, address))
        return AC_OK;

    const ac_pass_size size = ac_size_of_pass(from);
    ac_pass *pass = add_pass(c, layer, size.tensors + size.tables, size.plan_bytes, address);
    if (!pass)
        return AC_ERROR_OUT_OF_MEMORY;
    pass->first_table = size.tensors;
    input_cursor next = {pass, 1, size.tensors, shape.operands};
    for (size_t k = 1; from->core && k <= ac_further_views(from->core); k++) {
        const ac_source *view = &from->core->views[k];
        pass->from[next.tensor++] = read_from(c, view, ac_width_of(view->type));
    }
    if (from->core)
        list_inputs(c, &from->core->before, &shape.input.info.shape, &next);
    list_inputs(c, &from->expr, &shape.output.shape, &next);
    AC_TRY(ac_plan_pass(c, layer, from, &shape, pass));
    const ac_plan_head *plan = (const ac_plan_head *)pass->plan;
    AC_ASSUME(plan->size <= size.plan_bytes);
    const ac_expr *first = from->core ? &from->core->before : &from->expr;
    pass->from[0] = read_at(c, first->sources->stored, shape.input.offset, plan->reads);
    return AC_OK;
}

/* Adds one pass for all the parts, if they are narrow channels of the same pixels. */
static AC_NOINLINE ac_status try_mix(ac_compiler *c, const ac_layer *layer, const ac_part *parts,
                                     const ac_memory *memory, bool *mixed)
{
    ac_mapped_copy copies[AC_MAX_MIXED_COPIES];
    size_t count = 0;
    for (const ac_part *part = parts; part; part = part->next) {
        const ac_source *source = ac_only_source(&part->recipe);
        if (count == AC_MAX_MIXED_COPIES || !source || is_in(source, memory))
            return AC_OK;
        ac_mapped_copy *copy = &copies[count++];
        copy->from = source->elements;
        if (!find_addresses(part, memory, &copy->to) || !ac_index_map_match(&copy->from, &copy->to))
            return AC_OK;
    }
    ac_plan *mix = &c->mix;
    *mixed = ac_plan_mixed_copies(copies, count, layer->inferred.type, &c->plan_options, mix);
    if (!*mixed)
        return AC_OK;
    ac_pass *pass = add_pass(c, layer, count, sizeof *mix, memory->stored);
    if (!pass)
        return AC_ERROR_OUT_OF_MEMORY;
    *pass->plan = *mix;
    ac_address *next = pass->from;
    for (const ac_part *part = parts; part; part = part->next)
        *next++ = read_from(c, part->recipe.expr.sources, width_of(layer));
    return AC_OK;
}

ac_status ac_write_parts(ac_compiler *c, const ac_layer *layer, const ac_part *parts,
                         const ac_memory *memory)
{
    bool mixed = false;
    if (parts && parts->next)
        AC_TRY(try_mix(c, layer, parts, memory, &mixed));
    for (const ac_part *part = parts; part && !mixed; part = part->next)
        AC_TRY(write_part(c, layer, part, memory));
    return AC_OK;
}

ac_memory ac_find_room(ac_compiler *c, const ac_layer *layer, ptrdiff_t elements)
{
    return (ac_memory){ac_add_temporary(&c->temporaries, (size_t)(elements * width_of(layer))),
                       ac_index_map_run(elements, width_of(layer))};
}

ac_status ac_settle(ac_compiler *c, const ac_layer *layer, const ac_memory *memory)
{
    ac_node *node = ac_node_of(c, layer);
    ac_drop_parts(c, &node->parts);
    ac_part *part = ac_add_part(c, &node->parts);
    if (!part)
        return AC_ERROR_OUT_OF_MEMORY;
    ac_set_stored(&part->recipe, memory->stored, layer->inferred.type, &memory->elements);
    part->place = ac_index_map_run(ac_elements_of(layer), 1);
    node->written = memory->stored.storage != AC_IN_INPUT &&
                    memory->stored.storage != AC_IN_ADDRESS &&
                    ac_index_map_is_run(&memory->elements, width_of(layer));
    return AC_OK;
}

ac_status ac_store(ac_compiler *c, const ac_layer *layer)
{
    const ac_node *node = ac_node_of(c, layer);
    if (node->parts.count == 0 || node->written)
        return AC_OK;
    const ac_memory room = ac_find_room(c, layer, ac_elements_of(layer));
    AC_TRY(ac_write_parts(c, layer, node->parts.first, &room));
    return ac_settle(c, layer, &room);
}

ac_status ac_make_dense(ac_compiler *c, const ac_layer *layer)
{
    return ac_lies_densely(ac_node_of(c, layer)) ? AC_OK : ac_store(c, layer);
}

ac_pass *ac_add_own_pass(ac_compiler *c, const ac_layer *layer, bool is_planned)
{
    ac_memory room = {.stored.storage = AC_NOWHERE};
    if (ac_elements_of(layer) > 0) {
        room = ac_find_room(c, layer, ac_elements_of(layer));
        if (ac_settle(c, layer, &room) != AC_OK)
            return NULL;
    }
    ac_pass *pass =
        add_pass(c, layer, layer->slot_count, is_planned * sizeof(ac_plan), room.stored);
    for (size_t slot = 0; pass && slot < layer->slot_count; slot++)
        pass->from[slot] = read_tensor(c, layer->slots[slot].source);
    return pass;
}
