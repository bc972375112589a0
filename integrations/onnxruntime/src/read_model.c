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

static OrtStatus *read_type(const OrtValueInfo *source, onnx_value *value)
{
    const OrtTypeInfo *type_info = NULL;
    const OrtTensorTypeAndShapeInfo *tensor_info = NULL;
    ort->ReleaseStatus(ort->GetValueInfoTypeInfo(source, &type_info)); /* It may have no type. */
    if (type_info)
        TRY(ort->CastTypeInfoToTensorInfo(type_info, &tensor_info));
    if (!tensor_info)
        return NULL;

    ONNXTensorElementDataType type;
    TRY(ort->GetTensorElementType(tensor_info, &type));
    value->type = type_from_onnx(type);
    TRY(read_shape(tensor_info, &value->shape));
    /* ONNX Runtime 1.23 reports an unknown rank as 0. Scalars are not worth telling apart. */
    if (value->shape.rank == 0 && !value->is_constant)
        value->shape.rank = AC_UNKNOWN_RANK;
    return NULL;
}

static OrtStatus *widen_ints(onnx_model *model, size_t count, onnx_value *value)
{
    int64_t *ints = arena_array(&model->memory, count, sizeof *ints);
    if (!ints)
        return out_of_memory();
    for (size_t i = 0; i < count; i++)
        ints[i] = value->type == AC_TYPE_I32 ? ((const int32_t *)value->data)[i]
                                             : ((const int64_t *)value->data)[i];
    value->ints = (int_list){count, ints};
    return NULL;
}

static OrtStatus *read_small_constant(onnx_model *model, const OrtValueInfo *source,
                                      onnx_value *value)
{
    const ptrdiff_t count = ac_shape_elements(&value->shape);
    if (value->type == AC_TYPE_UNKNOWN || count < 0 || count > SMALL_CONSTANT_ELEMENTS)
        return NULL;

    const OrtValue *constant;
    const void *data;
    size_t bytes;
    TRY(ort->ValueInfo_GetInitializerValue(source, &constant));
    TRY(ort->GetTensorData(constant, &data));
    TRY(ort->GetTensorSizeInBytes(constant, &bytes));
    if (bytes != (size_t)count * ac_type_size(value->type))
        return NULL;
    void *copy = arena_array(&model->memory, bytes, 1);
    if (!copy)
        return out_of_memory();
    value->data = bytes ? memcpy(copy, data, bytes) : copy;

    const bool is_index = value->type == AC_TYPE_I32 || value->type == AC_TYPE_I64;
    return is_index ? widen_ints(model, (size_t)count, value) : NULL;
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
    return (*value)->is_constant ? read_small_constant(model, source, *value) : NULL;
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
    reader *readers = arena_array(&model->memory, node->input_count, sizeof *readers);
    if (!sources || !values || !readers)
        return out_of_memory();
    TRY(ort->Node_GetInputs(node->handle, sources, named));
    TRY(ort->Node_GetImplicitInputs(node->handle, sources + named, implicit));
    TRY(ort->Node_GetOutputs(node->handle, sources + node->input_count, node->output_count));
    node->inputs = values;
    node->outputs = values + node->input_count;

    for (size_t i = 0; i < count; i++) {
        if (!sources[i])
            continue;
        TRY(read_value(model, sources[i], &values[i]));
        if (i < node->input_count) {
            readers[i] = (reader){node, values[i]->readers};
            values[i]->readers = &readers[i];
        } else {
            values[i]->producer = node;
        }
    }
    return NULL;
}

/* Adds the attribute to the node's, if it is of a kind that is kept. */
static OrtStatus *read_attribute(onnx_model *model, const OrtOpAttr *source, onnx_node *node)
{
    OrtOpAttrType type = ORT_OP_ATTR_UNDEFINED;
    ort->ReleaseStatus(ort->OpAttr_GetType(source, &type)); /* It fails for the rarer kinds. */
    if (type != ORT_OP_ATTR_INT && type != ORT_OP_ATTR_INTS && type != ORT_OP_ATTR_STRING)
        return NULL;

    size_t bytes = 0;
    ort->ReleaseStatus(ort->ReadOpAttr(source, type, NULL, 0, &bytes)); /* It gives the size. */
    void *data = arena_array(&model->memory, bytes + 1, 1);
    if (!data)
        return out_of_memory();
    TRY(ort->ReadOpAttr(source, type, data, bytes, &bytes));

    onnx_attribute *attribute = &node->attributes[node->attribute_count++];
    if (type == ORT_OP_ATTR_STRING)
        attribute->text = data;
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
    *node = (onnx_node){.handle = source,
                        .is_standard = !*domain,
                        .is_assigned = provider && *provider,
                        .group = NO_GROUP};
    TRY(ort->Node_GetSinceVersion(source, &node->version));
    TRY(copy_string(model, name, &node->name));
    TRY(copy_string(model, type, &node->type));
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
    return NULL;
}
