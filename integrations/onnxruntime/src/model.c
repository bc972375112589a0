#include "model.h"

#include <string.h>

/* FNV-1a. */
static onnx_value **bucket_of(const onnx_model *model, const char *name)
{
    uint32_t hash = 2166136261U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619U;
    return &model->buckets[hash % model->bucket_count];
}

onnx_value *model_find(const onnx_model *model, const char *name)
{
    onnx_value *value = *bucket_of(model, name);
    while (value && strcmp(value->name, name) != 0)
        value = value->next_in_bucket;
    return value;
}

onnx_value *model_add(onnx_model *model, const char *name)
{
    onnx_value *value = arena_array(&model->memory, 1, sizeof *value);
    const char *copy = arena_string(&model->memory, name);
    if (!value || !copy)
        return NULL;
    onnx_value **bucket = bucket_of(model, name);
    *value = (onnx_value){.name = copy, .next_in_bucket = *bucket};
    *bucket = value;
    return value;
}

bool has_unknown_size(const onnx_value *value)
{
    for (int axis = 1; axis < value->shape.rank && axis < AC_MAX_RANK; axis++)
        if (value->shape.extents[axis] == AC_UNKNOWN_EXTENT)
            return true;
    return value->shape.rank == AC_UNKNOWN_RANK;
}

static bool reads_resizable(const onnx_node *node)
{
    for (size_t slot = 0; slot < node->input_count; slot++) {
        const onnx_value *input = node->inputs[slot];
        if (input && (input->producer ? input->may_resize : has_unknown_size(input)))
            return true;
    }
    return false;
}

void model_mark_resizable(onnx_model *model)
{
    for (const onnx_node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        const bool may_resize = reads_resizable(node);
        for (size_t slot = 0; slot < node->output_count; slot++)
            if (node->outputs[slot])
                node->outputs[slot]->may_resize = may_resize;
    }
}

onnx_value *node_input(const onnx_node *node, size_t slot)
{
    return slot < node->input_count ? node->inputs[slot] : NULL;
}

const onnx_attribute *node_attribute(const onnx_node *node, const char *name)
{
    for (size_t i = 0; i < node->attribute_count; i++)
        if (strcmp(node->attributes[i].name, name) == 0)
            return &node->attributes[i];
    return NULL;
}

int64_t node_int(const onnx_node *node, const char *name, int64_t otherwise)
{
    const onnx_attribute *attribute = node_attribute(node, name);
    return attribute && attribute->ints.count == 1 ? attribute->ints.at[0] : otherwise;
}

const char *node_text(const onnx_node *node, const char *name, const char *otherwise)
{
    const onnx_attribute *attribute = node_attribute(node, name);
    return attribute && attribute->text ? attribute->text : otherwise;
}

bool node_is(const onnx_node *node, const char *types)
{
    const size_t wanted = strlen(node->type);
    while (*types) {
        const size_t length = strcspn(types, " ");
        if (length == wanted && memcmp(types, node->type, length) == 0)
            return true;
        types += length + (types[length] == ' ');
    }
    return false;
}
