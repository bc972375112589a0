/* Adds the passes that turn parts into memory. */
#include "core/arithmetic.h"
#include "core/error.h"
#include "cpu/kernels/engines.h"
#include "graph/compiler.h"
#include "graph/memory.h"
#include "graph/plan_pass.h"

static ptrdiff_t width_of(const ac_layer *layer)
{
    return (ptrdiff_t)ac_type_size(layer->inferred.type);
}

/* The address that a pass reads a recipe from. An input's port notes the bytes that it takes. */
static ac_address read_from(const ac_compiler *c, const ac_recipe *recipe)
{
    ac_recipe resized;
    ac_pending_resize pass;
    if (recipe->resize && ac_narrow_resize(recipe->resize, &recipe->elements, &pass)) {
        resized =
            (ac_recipe){.stored = recipe->stored, .elements = ac_index_map_of_view(&pass.input)};
        recipe = &resized;
    }
    if (recipe->stored.storage == AC_IN_INPUT) {
        ac_port *port = &c->compiled->ports[recipe->stored.index];
        const ac_bounds elements = ac_index_map_bounds(&recipe->elements);
        const ac_bounds terms =
            recipe->reduction ? ac_index_map_bounds(&recipe->terms.addresses) : (ac_bounds){0, 0};
        const ptrdiff_t low = elements.low + terms.low;
        const ptrdiff_t high =
            elements.high + terms.high + (ptrdiff_t)ac_type_size(port->info.type);
        const bool first = port->low == port->high;
        port->low = first ? low : ac_min(port->low, low);
        port->high = first ? high : ac_max(port->high, high);
    }
    return ac_first_address(recipe);
}

static ac_pass *add_pass(ac_compiler *c, const ac_layer *layer, size_t input_count, ac_address to)
{
    ac_pass *pass = ac_allocate(&c->compiled->allocator, sizeof *pass, input_count,
                                sizeof *pass->from, c->error);
    if (!pass)
        return NULL;
    pass->input_count = input_count;
    pass->to = to;
    pass->label = ac_label_of(layer);
    *c->end = pass;
    c->end = &pass->next;
    c->compiled->pass_count++;
    return pass;
}

/* Finds the addresses of a part in the memory of its whole tensor, and lines its recipe up with
 * them. */
static bool aim(const ac_part *part, const ac_part *memory, ac_recipe *from, ac_index_map *to)
{
    *from = part->recipe;
    if (!ac_index_map_compose(&memory->recipe.elements, &part->place, to))
        return false;
    ac_index_map_merge(to);
    return ac_line_up(from, to);
}

bool ac_can_write(const ac_part *parts, size_t count, const ac_part *memory)
{
    ac_recipe from;
    ac_index_map to;
    for (size_t i = 0; i < count; i++)
        if (!aim(&parts[i], memory, &from, &to))
            return false;
    return true;
}

/* A copy of a whole temporary into a dense place needs no pass: its writers can write it there. */
static bool move_instead(ac_compiler *c, const ac_layer *layer, const ac_recipe *from,
                         const ac_index_map *to, ac_address address)
{
    const ptrdiff_t width = width_of(layer);
    return (!c->options.unfolded || address.storage == AC_IN_OUTPUT) && ac_only_moves(from) &&
           ac_index_map_is_run(&from->elements, width) && ac_index_map_is_run(to, width) &&
           ac_move_temporary(&c->temporaries, ac_first_address(from),
                             (size_t)(ac_index_map_elements(to) * width), address);
}

static ac_status write_part(ac_compiler *c, const ac_layer *layer, const ac_part *part,
                            const ac_part *memory)
{
    ac_recipe from;
    ac_index_map to;
    if (!aim(part, memory, &from, &to))
        return AC_FAIL(c->error, AC_ERROR_UNSUPPORTED, "%s: no pass can write its tensor",
                       ac_label_of(layer).text);
    ac_address address = memory->recipe.stored;
    address.offset = to.offset;
    if (move_instead(c, layer, &from, &to, address))
        return AC_OK;

    const size_t tables = ac_converts(&from) ? ac_table_count(&from.converted.conversion) : 0;
    ac_pass *pass = add_pass(c, layer, 1 + tables, address);
    if (!pass)
        return AC_ERROR_OUT_OF_MEMORY;
    ac_address *next = pass->from;
    *next++ = read_from(c, &from);
    for (ac_term_name name = 0; tables > 0 && name < AC_TERMS; name++)
        if (from.converted.tables[name])
            *next++ = read_from(c, &ac_node_of(c, from.converted.tables[name])->only.recipe);
    return ac_plan_pass(layer, &from, &to, &c->plan_options, &pass->plan, c->error);
}

static bool plan_mix(const ac_compiler *c, const ac_layer *layer, const ac_part *parts,
                     size_t count, const ac_part *memory, ac_plan *plan)
{
    if (count < 2 || count > AC_MAX_MIXED_COPIES)
        return false;
    ac_mapped_copy copies[AC_MAX_MIXED_COPIES];
    for (size_t i = 0; i < count; i++) {
        ac_recipe from;
        if (!ac_only_moves(&parts[i].recipe) || !aim(&parts[i], memory, &from, &copies[i].to))
            return false;
        copies[i].from = from.elements;
    }
    return ac_plan_mixed_copies(copies, count, layer->inferred.type, &c->plan_options, plan);
}

ac_status ac_write_parts(ac_compiler *c, const ac_layer *layer, const ac_part *parts, size_t count,
                         const ac_part *memory)
{
    ac_plan mix;
    if (!plan_mix(c, layer, parts, count, memory, &mix)) {
        for (size_t i = 0; i < count; i++)
            AC_TRY(write_part(c, layer, &parts[i], memory));
        return AC_OK;
    }
    ac_pass *pass = add_pass(c, layer, count, memory->recipe.stored);
    if (!pass)
        return AC_ERROR_OUT_OF_MEMORY;
    pass->plan = mix;
    for (size_t i = 0; i < count; i++)
        pass->from[i] = read_from(c, &parts[i].recipe);
    return AC_OK;
}

ac_part ac_find_room(ac_compiler *c, const ac_layer *layer, ptrdiff_t elements)
{
    const size_t bytes = (size_t)(elements * width_of(layer));
    return (ac_part){{.stored = ac_add_temporary(&c->temporaries, bytes),
                      .elements = ac_index_map_run(elements, width_of(layer))},
                     ac_index_map_run(elements, 1)};
}

void ac_settle(ac_compiler *c, const ac_layer *layer, const ac_part *memory)
{
    ac_node *node = ac_node_of(c, layer);
    ac_release(&c->compiled->allocator, node->several);
    node->several = NULL;
    node->count = 1;
    node->only = *memory;
    node->written = true;
}

ac_status ac_store(ac_compiler *c, const ac_layer *layer)
{
    const ac_node *node = ac_node_of(c, layer);
    if (node->count == 0 || node->written)
        return AC_OK;
    const ac_part room = ac_find_room(c, layer, ac_elements_of(layer));
    AC_TRY(ac_write_parts(c, layer, ac_parts_of(node), node->count, &room));
    ac_settle(c, layer, &room);
    return AC_OK;
}

ac_status ac_make_dense(ac_compiler *c, const ac_layer *layer)
{
    const ac_node *node = ac_node_of(c, layer);
    if (ac_lies_in_memory(node) &&
        ac_index_map_is_run(&node->only.recipe.elements, width_of(layer)))
        return AC_OK;
    return ac_store(c, layer);
}

ac_pass *ac_add_own_pass(ac_compiler *c, const ac_layer *layer)
{
    if (ac_elements_of(layer) > 0) {
        const ac_part room = ac_find_room(c, layer, ac_elements_of(layer));
        ac_settle(c, layer, &room);
    }
    ac_pass *pass = add_pass(c, layer, layer->slot_count, ac_node_of(c, layer)->only.recipe.stored);
    for (size_t slot = 0; pass && slot < layer->slot_count; slot++)
        pass->from[slot] = read_from(c, &ac_node_of(c, layer->slots[slot].source)->only.recipe);
    return pass;
}
