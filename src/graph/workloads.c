/* The layers that the caller's own code computes: a workload of its factory, or a custom `run`. */
#include "core/checks.h"
#include "core/error.h"
#include "graph/compiler.h"
#include "graph/memory.h"

#include <arm_compute/copy.h>

/* A layer's workload, and the infos of the inputs and the output that it was made for. For other
 * infos the factory makes a new one, which replaces it once all of the graph is compiled. */
typedef struct ac_takeover {
    struct ac_takeover *next;
    size_t layer; /* Its index. */
    ac_workload workload, newer;
    bool is_renewed;
    ac_tensor_info infos[];
} ac_takeover;

static bool is_set(const ac_workload *workload)
{
    return workload->run || workload->run_with_workspace;
}

static void destroy(const ac_workload *workload)
{
    if (is_set(workload) && workload->destroy)
        workload->destroy(workload->context);
}

static ac_status list_infos(const ac_layer *layer, ac_tensor_info *infos, ac_error *error)
{
    for (size_t slot = 0; slot < layer->slot_count; slot++)
        AC_TRY(ac_copy_infer(&layer->slots[slot].source->inferred, &infos[slot], error));
    infos[layer->slot_count] = layer->inferred;
    return AC_OK;
}

static bool are_alike(const ac_tensor_info *a, const ac_tensor_info *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i].type != b[i].type || !ac_shape_equal(&a[i].shape, &b[i].shape) ||
            !ac_same_quantization(&a[i], &b[i]))
            return false;
    return true;
}

static ac_status ask_factory(ac_compiler *c, const ac_layer *layer, ac_workload *workload)
{
    ac_error cause = {{0}};
    *workload = (ac_workload){.size = sizeof *workload};
    const ac_status status = c->factory.create(c->factory.context, layer, &layer->desc, c->offered,
                                               &layer->inferred, workload, &cause);
    if (status != AC_OK)
        return ac_blame_callback(ac_tag_of(layer), "factory", status, &cause, c->error);
    if (!workload->run || (!workload->run_with_workspace && workload->workspace_size == 0))
        return AC_OK;
    destroy(workload);
    return AC_FAIL(c->error, AC_ERROR_INVALID,
                   "%s: a workload that asks for workspace sets run_with_workspace, and not run",
                   ac_label_of(layer).text);
}

/* Has the factory make a workload for the infos that are offered. */
static ac_status renew(ac_compiler *c, const ac_layer *layer, ac_takeover **takeover)
{
    ac_workload workload;
    AC_TRY(ask_factory(c, layer, &workload));
    if (!*takeover && is_set(&workload)) {
        *takeover = ac_allocate(&c->compiled->allocator, sizeof(ac_takeover), layer->slot_count + 1,
                                sizeof(ac_tensor_info), c->error);
        if (!*takeover) {
            destroy(&workload);
            return AC_ERROR_OUT_OF_MEMORY;
        }
        **takeover = (ac_takeover){.next = c->compiled->takeovers, .layer = layer->index};
        c->compiled->takeovers = *takeover;
    }
    if (*takeover) {
        (*takeover)->newer = workload;
        (*takeover)->is_renewed = true;
    }
    return AC_OK;
}

ac_status ac_begin_offers(ac_compiler *c)
{
    for (ac_takeover *takeover = c->compiled->takeovers; takeover; takeover = takeover->next)
        c->nodes[takeover->layer].takeover = takeover;
    size_t slots = 0;
    for (const ac_layer *layer = c->graph->first; layer; layer = layer->next)
        slots = layer->slot_count > slots ? layer->slot_count : slots;
    c->offered = ac_arena_take(&c->arena, (slots + 1) * sizeof *c->offered, c->error);
    return c->offered ? AC_OK : AC_ERROR_OUT_OF_MEMORY;
}

static ac_status add_workload(ac_compiler *c, const ac_layer *layer, const ac_workload *workload)
{
    for (size_t slot = 0; slot < layer->slot_count; slot++)
        AC_TRY(ac_make_dense(c, layer->slots[slot].source));
    ac_pass *pass = ac_add_own_pass(c, layer, false);
    if (!pass)
        return AC_ERROR_OUT_OF_MEMORY;
    pass->workload = *workload;
    if (workload->workspace_size > 0)
        pass->scratch = ac_add_temporary(&c->temporaries, workload->workspace_size);
    return AC_OK;
}

ac_status ac_offer_layer(ac_compiler *c, const ac_layer *layer, bool *taken)
{
    ac_takeover **takeover = &ac_node_of(c, layer)->takeover;
    if (!*takeover && (c->graph == &c->copy || c->tries > 0))
        return AC_OK; /* It has been offered before. */
    AC_TRY(list_infos(layer, c->offered, c->error));
    if (!*takeover ||
        (c->tries == 0 && !are_alike((*takeover)->infos, c->offered, layer->slot_count + 1)))
        AC_TRY(renew(c, layer, takeover));
    const ac_workload *workload = !*takeover                ? NULL
                                  : (*takeover)->is_renewed ? &(*takeover)->newer
                                                            : &(*takeover)->workload;
    *taken = workload && is_set(workload);
    return *taken ? add_workload(c, layer, workload) : AC_OK;
}

ac_status ac_add_custom_pass(ac_compiler *c, const ac_layer *layer)
{
    const ac_custom_desc *desc = &layer->desc.custom;
    if (!desc->run)
        return AC_FAIL(c->error, AC_ERROR_UNSUPPORTED,
                       "%s: it has no run, and no workload factory has taken it",
                       ac_label_of(layer).text);
    return add_workload(c, layer, &(ac_workload){.run = desc->run, .context = desc->context});
}

void ac_commit_workloads(ac_compiler *c, bool keeps_new)
{
    for (ac_takeover *takeover = c->compiled->takeovers; takeover; takeover = takeover->next) {
        if (!takeover->is_renewed)
            continue;
        takeover->is_renewed = false;
        destroy(keeps_new ? &takeover->workload : &takeover->newer);
        if (keeps_new) {
            takeover->workload = takeover->newer;
            (void)list_infos(c->graph->layers[takeover->layer], takeover->infos, NULL);
        }
    }
}

void ac_destroy_workloads(ac_compiled_graph *compiled)
{
    while (compiled->takeovers) {
        ac_takeover *const takeover = compiled->takeovers;
        compiled->takeovers = takeover->next;
        destroy(&takeover->workload);
        ac_release(&compiled->allocator, takeover);
    }
}
