#include "model.h"

#include <arm_compute/convert.h>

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

bool model_link(onnx_model *model)
{
    onnx_node *const end = model->nodes + model->node_count;
    for (onnx_node *node = model->nodes; node < end; node++)
        for (size_t slot = 0; slot < node->input_count; slot++)
            if (node->inputs[slot])
                node->inputs[slot]->readers = NULL;

    for (onnx_node *node = model->nodes; node < end; node++) {
        reader *readers = arena_array(&model->memory, node->input_count, sizeof *readers);
        if (!readers)
            return false;
        for (size_t slot = 0; slot < node->input_count; slot++) {
            if (node->inputs[slot]) {
                readers[slot] = (reader){node, node->inputs[slot]->readers};
                node->inputs[slot]->readers = &readers[slot];
            }
        }
        for (size_t slot = 0; slot < node->output_count; slot++)
            if (node->outputs[slot])
                node->outputs[slot]->producer = node;
    }
    return true;
}

size_t place_in(value_list list, const onnx_value *value)
{
    size_t place = 0;
    while (place < list.count && list.at[place] != value)
        place++;
    return place;
}

bool is_number(const onnx_value *value, float *number)
{
    if (!value || !value->data || value->type < AC_TYPE_F16 ||
        ac_shape_elements(&value->shape) != 1)
        return false;
    const ac_tensor_info from = ac_dense(value->type, (ac_shape){0});
    const ac_tensor_info to = ac_dense(AC_TYPE_F32, (ac_shape){0});
    const ac_convert_desc cast = {.type = AC_TYPE_F32};
    return ac_convert(&from, value->data, &to, number, &cast, NULL, NULL) == AC_OK;
}

void widen_ints(const void *data, ac_type type, size_t count, int64_t *ints)
{
    if (type == AC_TYPE_I64) {
        memcpy(ints, data, count * sizeof *ints);
        return;
    }
    for (size_t i = 0; i < count; i++)
        ints[i] = type == AC_TYPE_I32 ? ((const int32_t *)data)[i] : ((const uint8_t *)data)[i];
}

void narrow_ints(int_list ints, ac_type type, void *data)
{
    for (size_t i = 0; i < ints.count; i++) {
        if (type == AC_TYPE_BOOL)
            ((uint8_t *)data)[i] = ints.at[i] != 0;
        else if (type == AC_TYPE_I32)
            ((int32_t *)data)[i] = (int32_t)ints.at[i];
        else
            ((int64_t *)data)[i] = ints.at[i];
    }
}

bool bindings_equal(const binding *one, const binding *other, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!ac_shape_equal(&one[i].shape, &other[i].shape) ||
            memcmp(one[i].elements, other[i].elements, sizeof one->elements) != 0)
            return false;
    return true;
}

onnx_value *node_input(const onnx_node *node, size_t slot)
{
    return slot < node->input_count ? node->inputs[slot] : NULL;
}

onnx_node *producer_at(const onnx_node *node, size_t slot)
{
    const onnx_value *input = node_input(node, slot);
    return input ? input->producer : NULL;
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

float node_float(const onnx_node *node, const char *name, float otherwise)
{
    const onnx_attribute *attribute = node_attribute(node, name);
    return attribute && attribute->kind == KIND_FLOAT ? attribute->number : otherwise;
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
