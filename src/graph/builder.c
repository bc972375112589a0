/* The builder's life, and the one way in which it adds a layer.
 *
 * Its graph stays validated: a new layer reads only earlier ones, so inferring that layer alone is
 * enough. A change that the caller makes through layer.h is met by validating the whole graph. */
#include <arm_compute/builder.h>

#include "core/error.h"
#include "graph/graph.h"
#include "graph/label.h"

ac_builder ac_build_start(const ac_allocator *allocator)
{
    ac_builder builder = {.options.owns_workspace = true};
    builder.status = ac_graph_create(allocator, &builder.graph, &builder.error);
    return builder;
}

static ac_status bring_up_to_date(ac_graph *graph, ac_error *error)
{
    if (!graph)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "the builder has finished, or does not come from ac_build_start()");
    return graph->validated ? AC_OK : ac_graph_validate(graph, AC_INFER_AND_VALIDATE, error);
}

/* Whether the builder has met no error, and every layer has its info. */
static bool is_ready(ac_builder *builder)
{
    if (builder->status == AC_OK)
        builder->status = bring_up_to_date(builder->graph, &builder->error);
    return builder->status == AC_OK;
}

ac_status ac_build_finish(ac_builder *builder, ac_compiled_graph **compiled, ac_error *error)
{
    AC_REQUIRE(builder, error);
    if (is_ready(builder))
        builder->status =
            ac_graph_compile(builder->graph, &builder->options, compiled, &builder->error);
    ac_graph_destroy(builder->graph);
    builder->graph = NULL;
    if (builder->status != AC_OK && error)
        *error = builder->error;
    return builder->status;
}

static ac_status check_inputs(const ac_layer *layer, ac_layer *const *inputs, size_t input_count,
                              ac_error *error)
{
    if (input_count != layer->slot_count)
        return AC_FAIL(error, AC_ERROR_INVALID, "input_count is %zu, but it takes %zu", input_count,
                       layer->slot_count);
    if (input_count > 0)
        AC_REQUIRE(inputs, error);
    for (size_t slot = 0; slot < input_count; slot++)
        if (!inputs[slot])
            return AC_FAIL(error, AC_ERROR_INVALID, "its input %zu is NULL", slot);
    return AC_OK;
}

static ac_status wire_up(ac_layer *layer, const ac_tensor_info *declared, ac_layer *const *inputs,
                         size_t input_count, ac_error *error)
{
    AC_TRY(ac_blame(layer, check_inputs(layer, inputs, input_count, error), error));
    for (size_t slot = 0; slot < input_count; slot++)
        AC_TRY(ac_layer_connect(inputs[slot], layer, slot, error));
    if (declared)
        AC_TRY(ac_layer_declare(layer, declared, error));
    AC_TRY(ac_infer_layer(layer, AC_INFER_AND_VALIDATE, error));
    layer->graph->validated = true;
    return AC_OK;
}

/* `declared` may be NULL. */
static ac_layer *add_layer(ac_builder *builder, const ac_layer_desc *desc,
                           const ac_tensor_info *declared, ac_layer *const *inputs,
                           size_t input_count)
{
    if (!is_ready(builder))
        return NULL;
    ac_layer *layer = NULL;
    ac_error *error = &builder->error;
    builder->status = ac_graph_add_layer(builder->graph, desc, builder->name, &layer, error);
    if (builder->status == AC_OK)
        builder->status = wire_up(layer, declared, inputs, input_count, error);
    else
        ac_prefix_label((ac_layer_tag){builder->graph->count, desc ? desc->type : 0,
                                       builder->name ? builder->name : ""},
                        error);
    return builder->status == AC_OK ? layer : NULL;
}

ac_layer *ac_build_layer(ac_builder *builder, const ac_layer_desc *desc, ac_layer *const *inputs,
                         size_t input_count)
{
    return add_layer(builder, desc, NULL, inputs, input_count);
}

ac_layer *ac_build_input(ac_builder *builder, ac_tensor_info info)
{
    return add_layer(builder, &(ac_layer_desc){.type = AC_LAYER_INPUT}, &info, NULL, 0);
}

ac_layer *ac_build_constant(ac_builder *builder, ac_tensor_info info, const void *data)
{
    const ac_layer_desc desc = {AC_LAYER_CONSTANT, .constant = {data}};
    return add_layer(builder, &desc, &info, NULL, 0);
}

ac_layer *ac_build_custom(ac_builder *builder, ac_custom_desc desc, ac_layer *const *inputs,
                          ac_tensor_info info)
{
    return add_layer(builder, &(ac_layer_desc){AC_LAYER_CUSTOM, .custom = desc}, &info, inputs,
                     desc.input_count);
}

ac_layer *ac_build_map(ac_builder *builder, const ac_map_desc *desc, ac_layer *const *inputs)
{
    const ac_layer_desc layer = {AC_LAYER_MAP, .map = desc ? *desc : (ac_map_desc){0}};
    return add_layer(builder, &layer, NULL, inputs, ac_slot_count(&layer));
}

static ac_status check_own_layer(const ac_graph *graph, const ac_layer *layer, ac_error *error)
{
    AC_REQUIRE(layer, error);
    if (layer->graph != graph)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s belongs to another graph",
                       ac_label_of(layer).text);
    return AC_OK;
}

static bool is_ready_for(ac_builder *builder, const ac_layer *layer)
{
    if (is_ready(builder))
        builder->status = check_own_layer(builder->graph, layer, &builder->error);
    return builder->status == AC_OK;
}

ac_layer *ac_build_declare(ac_builder *builder, ac_layer *layer, ac_tensor_info info)
{
    if (is_ready_for(builder, layer))
        builder->status = ac_layer_declare(layer, &info, &builder->error);
    return is_ready(builder) ? layer : NULL;
}

ac_tensor_info ac_build_info(ac_builder *builder, const ac_layer *layer)
{
    return is_ready_for(builder, layer) ? layer->inferred : (ac_tensor_info){0};
}
