#include "provider.h"

#include "fused_node.h"
#include "log.h"
#include "options.h"
#include "read_model.h"
#include "selection.h"

#include <stdlib.h>

typedef struct provider {
    OrtEp base;
    provider_options options;
    bool has_compiled;
    onnx_model model; /* The last that was offered, until its partitions are compiled. */
    session_state session;
} provider;

static const char *get_name(const OrtEp *base)
{
    (void)base;
    return PROVIDER_NAME;
}

static OrtStatus *get_capability(OrtEp *base, const OrtGraph *graph, OrtEpGraphSupportInfo *claims)
{
    provider *self = (provider *)base;
    const OrtLogger *logger = self->session.logger;
    if (self->options.saves_context) {
        log_line(logger, "left the model: ep.context_enable is set, and partitions are not saved");
        return NULL;
    }

    /* ONNX Runtime asks again for each subgraph, and after it has expanded functions. Version 1.23
     * numbers the fused nodes anew each time, so more of them would clash with the first. */
    if (self->has_compiled)
        return NULL;
    const OrtNode *parent;
    TRY(ort->Graph_GetParentNode(graph, &parent));
    if (parent) {
        log_line(logger, "left the body of an If, a Loop or a Scan");
        return NULL;
    }

    arena_free(&self->model.memory);
    self->model = (onnx_model){0};
    TRY(read_model(graph, &self->model));
    size_t taken;
    TRY(select_partitions(&self->model, &self->options, logger, claims, &taken));
    if (taken == 0)
        arena_free(&self->model.memory);
    return NULL;
}

static void release_nodes(OrtEp *base, OrtNodeComputeInfo **fused, size_t count)
{
    (void)base;
    for (size_t i = 0; i < count; i++) {
        fused_node_destroy(fused[i]);
        fused[i] = NULL;
    }
}

static OrtStatus *compile(OrtEp *base, const OrtGraph **graphs, const OrtNode **nodes, size_t count,
                          OrtNodeComputeInfo **fused, OrtNode **context_nodes)
{
    (void)context_nodes; /* They would save what is compiled, which is quicker to compile again. */
    provider *self = (provider *)base;
    self->has_compiled = true;
    for (size_t i = 0; i < count; i++) {
        OrtStatus *status =
            fused_node_create(graphs[i], nodes[i], &self->model, &self->session, &fused[i]);
        if (status) {
            release_nodes(base, fused, i);
            return status;
        }
    }
    arena_free(&self->model.memory);
    return NULL;
}

OrtStatus *provider_create(const OrtSessionOptions *session, const OrtLogger *logger,
                           OrtEp **created)
{
    provider_options options;
    TRY(read_options(session, &options));
    provider *self = malloc(sizeof *self);
    if (!self)
        return out_of_memory();
    *self = (provider){
        .base = {.ort_version_supported = API_VERSION,
                 .GetName = get_name,
                 .GetCapability = get_capability,
                 .Compile = compile,
                 .ReleaseNodeComputeInfos = release_nodes},
        .options = options,
        .session = {.logger = options.log ? logger : NULL, .lock = PTHREAD_MUTEX_INITIALIZER}};
    *created = &self->base;
    return NULL;
}

void provider_destroy(OrtEp *base)
{
    provider *self = (provider *)base;
    arena_free(&self->model.memory);
    cache_free_all(self->session.caches);
    pthread_mutex_destroy(&self->session.lock);
    free(self);
}
