#include "provider.h"

#include "fused_node.h"
#include "log.h"
#include "options.h"
#include "read_model.h"
#include "selection.h"

#include <stdlib.h>

typedef struct provider {
    OrtEp base;
    bool take_all;
    bool has_compiled;
    const OrtLogger *logger; /* NULL unless the option `log` is on. */
} provider;

static const char *get_name(const OrtEp *base)
{
    (void)base;
    return PROVIDER_NAME;
}

static OrtStatus *get_capability(OrtEp *base, const OrtGraph *graph, OrtEpGraphSupportInfo *claims)
{
    const provider *self = (provider *)base;

    /* ONNX Runtime asks again for each subgraph, and after it has expanded functions. Version 1.23
     * numbers the fused nodes anew each time, so more of them would clash with the first. */
    if (self->has_compiled)
        return NULL;
    const OrtNode *parent;
    TRY(ort->Graph_GetParentNode(graph, &parent));
    if (parent) {
        log_line(self->logger, "left the body of an If, a Loop or a Scan");
        return NULL;
    }

    onnx_model model = {0};
    OrtStatus *status = read_model(graph, &model);
    if (!status)
        status = select_partitions(&model, self->take_all, self->logger, claims);
    arena_free(&model.memory);
    return status;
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
        OrtStatus *status = fused_node_create(graphs[i], nodes[i], self->logger, &fused[i]);
        if (status) {
            release_nodes(base, fused, i);
            return status;
        }
    }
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
    *self = (provider){.base = {.ort_version_supported = API_VERSION,
                                .GetName = get_name,
                                .GetCapability = get_capability,
                                .Compile = compile,
                                .ReleaseNodeComputeInfos = release_nodes},
                       .take_all = options.take_all,
                       .logger = options.log ? logger : NULL};
    *created = &self->base;
    return NULL;
}

void provider_destroy(OrtEp *base)
{
    free(base);
}
