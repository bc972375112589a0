#include "read_model.h"

#include <string.h>

/* Shapes, axes and the like are copied. Weights are not: each run is given them. */
enum { SMALL_CONSTANT_ELEMENTS = 1024 };

static OrtStatus *copy_string(onnx_model *model, const char *text, const char **copy)
{
    *copy = arena_string(&model->memory, text);
    return *copy ? NULL : out_of_memory();
}

/* Values */

static OrtStatus *read_info(const OrtTensorTypeAndShapeInfo *info, onnx_value *value)
{
    ONNXTensorElementDataType type;
    TRY(ort->GetTensorElementType(info, &type));
    value->onnx_type = (int)type;
    value->type = type_from_onnx(type);
    return read_shape(info, &value->shape);
}

static OrtStatus *read_type(const OrtValueInfo *source, onnx_value *value)
{
    const OrtTypeInfo *type_info = NULL;
    const OrtTensorTypeAndShapeInfo *tensor_info = NULL;
    ort->ReleaseStatus(ort->GetValueInfoTypeInfo(source, &type_info)); /* It may have no type. */
    if (type_info)
        TRY(ort->CastTypeInfoToTensorInfo(type_info, &tensor_info));
    if (!tensor_info)
        return NULL;

    TRY(read_info(tensor_info, value));
    /* ONNX Runtime 1.23 reports an unknown rank as 0. Scalars are not worth telling apart. */
    if (value->shape.rank == 0 && !value->is_constant)
        value->shape.rank = AC_UNKNOWN_RANK;
    return NULL;
}

static bool is_small(const onnx_value *value)
{
    const ptrdiff_t count = ac_shape_elements(&value->shape);
    return value->type != AC_TYPE_UNKNOWN && count >= 0 && count <= SMALL_CONSTANT_ELEMENTS;
}

OrtStatus *read_constant(onnx_model *model, const OrtValue *source, onnx_value *value)
{
    OrtTensorTypeAndShapeInfo *info;
    TRY(ort->GetTensorTypeAndShape(source, &info));
    OrtStatus *status = read_info(info, value);
    ort->ReleaseTensorTypeAndShapeInfo(info);
    value->data = NULL;
    value->ints = (int_list){0};
    if (status || !is_small(value))
        return status;

    const void *data;
    TRY(ort->GetTensorData(source, &data));
    const size_t count = (size_t)ac_shape_elements(&value->shape);
    const size_t bytes = count * ac_type_size(value->type);
    void *copy = arena_array(&model->memory, bytes, 1);
    if (!copy)
        return out_of_memory();
    value->data = bytes ? memcpy(copy, data, bytes) : copy;

    if (value->type != AC_TYPE_I32 && value->type != AC_TYPE_I64)
        return NULL;
    int64_t *ints = arena_array(&model->memory, count, sizeof *ints);
    if (!ints)
        return out_of_memory();
    widen_ints(copy, value->type, count, ints);
    value->ints = (int_list){count, ints};
    return NULL;
}

static OrtStatus *read_alignment(const OrtValueInfo *source, onnx_value *value)
{
    OrtExternalInitializerInfo *file = NULL;
    if (value->type != AC_TYPE_UNKNOWN)
        TRY(ort->ValueInfo_GetExternalInitializerInfo(source, &file));
    if (file) {
        const size_t offset = (size_t)ort->ExternalInitializerInfo_GetFileOffset(file);
        value->is_misaligned = offset % ac_type_size(value->type) != 0;
        ort->ReleaseExternalInitializerInfo(file);
    }
    return NULL;
}

static OrtStatus *read_value(onnx_model *model, const OrtValueInfo *source, onnx_value **value)
{
    const char *name;
    TRY(ort->GetValueInfoName(source, &name));
    *value = model_find(model, name);
    if (*value)
        return NULL;

    *value = model_add(model, name);
    if (!*value)
        return out_of_memory();
    TRY(ort->ValueInfo_IsConstantInitializer(source, &(*value)->is_constant));
    TRY(ort->ValueInfo_IsGraphOutput(source, &(*value)->is_output));
    TRY(read_type(source, *value));
    TRY(read_alignment(source, *value));
    if (!(*value)->is_constant || !is_small(*value))
        return NULL;
    const OrtValue *constant;
    TRY(ort->ValueInfo_GetInitializerValue(source, &constant));
    return read_constant(model, constant, *value);
}

/* Nodes */

static OrtStatus *read_edges(onnx_model *model, onnx_node *node)
{
    size_t named, implicit;
    TRY(ort->Node_GetNumInputs(node->handle, &named));
    TRY(ort->Node_GetNumImplicitInputs(node->handle, &implicit));
    TRY(ort->Node_GetNumOutputs(node->handle, &node->output_count));
    node->input_count = named + implicit;

    const size_t count = node->input_count + node->output_count;
    const OrtValueInfo **sources = arena_array(&model->memory, count, sizeof(OrtValueInfo *));
    onnx_value **values = arena_array(&model->memory, count, sizeof(onnx_value *));
    if (!sources || !values)
        return out_of_memory();
    TRY(ort->Node_GetInputs(node->handle, sources, named));
    TRY(ort->Node_GetImplicitInputs(node->handle, sources + named, implicit));
    TRY(ort->Node_GetOutputs(node->handle, sources + node->input_count, node->output_count));
    node->inputs = values;
    node->outputs = values + node->input_count;

    for (size_t i = 0; i < count; i++)
        if (sources[i])
            TRY(read_value(model, sources[i], &values[i]));
    return NULL;
}

static attribute_kind kind_of(OrtOpAttrType type)
{
    switch (type) {
    case ORT_OP_ATTR_FLOAT: return KIND_FLOAT;
    case ORT_OP_ATTR_INT: return KIND_INT;
    case ORT_OP_ATTR_STRING: return KIND_TEXT;
    case ORT_OP_ATTR_INTS: return KIND_INTS;
    default: return 0;
    }
}

/* Adds the attribute to the node's, if it is of a kind that is kept. */
static OrtStatus *read_attribute(onnx_model *model, const OrtOpAttr *source, onnx_node *node)
{
    OrtOpAttrType type = ORT_OP_ATTR_UNDEFINED;
    ort->ReleaseStatus(ort->OpAttr_GetType(source, &type)); /* It fails for the rarer kinds. */
    const attribute_kind kind = kind_of(type);
    if (!kind)
        return NULL;

    size_t bytes = 0;
    ort->ReleaseStatus(ort->ReadOpAttr(source, type, NULL, 0, &bytes)); /* It gives the size. */
    void *data = arena_array(&model->memory, bytes + 1, 1);
    if (!data)
        return out_of_memory();
    TRY(ort->ReadOpAttr(source, type, data, bytes, &bytes));

    onnx_attribute *attribute = &node->attributes[node->attribute_count++];
    attribute->kind = kind;
    if (kind == KIND_TEXT)
        attribute->text = data;
    else if (kind == KIND_FLOAT)
        attribute->number = *(const float *)data;
    else
        attribute->ints = (int_list){bytes / sizeof(int64_t), data};
    const char *name;
    TRY(ort->OpAttr_GetName(source, &name));
    return copy_string(model, name, &attribute->name);
}

static OrtStatus *read_attributes(onnx_model *model, onnx_node *node)
{
    size_t count;
    TRY(ort->Node_GetNumAttributes(node->handle, &count));
    const OrtOpAttr **sources = arena_array(&model->memory, count, sizeof(OrtOpAttr *));
    node->attributes = arena_array(&model->memory, count, sizeof *node->attributes);
    if (!sources || !node->attributes)
        return out_of_memory();
    TRY(ort->Node_GetAttributes(node->handle, sources, count));
    for (size_t i = 0; i < count; i++)
        TRY(read_attribute(model, sources[i], node));
    return NULL;
}

static OrtStatus *read_node(onnx_model *model, const OrtNode *source, onnx_node *node)
{
    const char *name, *type, *domain, *provider;
    TRY(ort->Node_GetName(source, &name));
    TRY(ort->Node_GetOperatorType(source, &type));
    TRY(ort->Node_GetDomain(source, &domain));
    TRY(ort->Node_GetEpName(source, &provider));
    *node = (onnx_node){.handle = source, .is_assigned = provider && *provider, .group = NO_GROUP};
    TRY(ort->Node_GetSinceVersion(source, &node->version));
    TRY(copy_string(model, name, &node->name));
    TRY(copy_string(model, type, &node->type));
    TRY(copy_string(model, domain, &node->domain));
    TRY(read_edges(model, node));
    return read_attributes(model, node);
}

OrtStatus *read_model(const OrtGraph *graph, onnx_model *model)
{
    TRY(ort->Graph_GetNumNodes(graph, &model->node_count));
    model->bucket_count = 2 * model->node_count + 1;
    model->buckets = arena_array(&model->memory, model->bucket_count, sizeof(onnx_value *));
    model->nodes = arena_array(&model->memory, model->node_count, sizeof *model->nodes);
    const OrtNode **sources = arena_array(&model->memory, model->node_count, sizeof(OrtNode *));
    if (!model->buckets || !model->nodes || !sources)
        return out_of_memory();
    TRY(ort->Graph_GetNodes(graph, sources, model->node_count));
    for (size_t i = 0; i < model->node_count; i++)
        TRY(read_node(model, sources[i], &model->nodes[i]));
    return model_link(model) ? NULL : out_of_memory();
}
