/* An ONNX file is a protocol buffer: each field is a key, then a number, or a length and bytes. */
#include "write_model.h"

#include <string.h>

/* The numbers of the fields, from onnx.proto. */
enum { MODEL_IR_VERSION = 1, MODEL_GRAPH = 7, MODEL_OPSET = 8 };
enum { OPSET_DOMAIN = 1, OPSET_VERSION = 2 };
enum { GRAPH_NODE = 1, GRAPH_NAME = 2, GRAPH_INPUT = 11, GRAPH_OUTPUT = 12 };
enum { NODE_INPUT = 1, NODE_OUTPUT, NODE_NAME, NODE_TYPE, NODE_ATTRIBUTE, NODE_DOMAIN = 7 };
enum { ATTRIBUTE_NAME = 1, ATTRIBUTE_F, ATTRIBUTE_I, ATTRIBUTE_S, ATTRIBUTE_INTS = 8 };
enum { ATTRIBUTE_TYPE = 20, VALUE_NAME = 1, VALUE_TYPE = 2, TYPE_TENSOR = 1, TENSOR_ELEMENT = 1 };

enum { WIRE_NUMBER = 0, WIRE_BYTES = 2, WIRE_FLOAT = 5 };
enum { IR_VERSION = 10, OLDEST_OPSET = 7, LENGTH_BYTES = 4 };

/* A file with no `bytes` only counts its size. */
static void put(model_file *file, const void *data, size_t size)
{
    if (file->bytes)
        memcpy(file->bytes + file->size, data, size);
    file->size += size;
}

/* Seven bits to a byte, whose top bit says that more follow. It takes at least `least` bytes. */
static void put_varint(model_file *file, uint64_t number, int least)
{
    for (; number || least > 0; number >>= 7, least--) {
        const unsigned char byte = (number & 0x7F) | (number > 0x7F || least > 1 ? 0x80 : 0);
        put(file, &byte, 1);
    }
}

static void put_key(model_file *file, unsigned field, unsigned wire)
{
    put_varint(file, field << 3 | wire, 1);
}

static void put_number(model_file *file, unsigned field, int64_t number)
{
    put_key(file, field, WIRE_NUMBER);
    put_varint(file, (uint64_t)number, 1);
}

static void put_text(model_file *file, unsigned field, const char *text)
{
    put_key(file, field, WIRE_BYTES);
    put_varint(file, strlen(text), 1);
    put(file, text, strlen(text));
}

/* Opens a nested message, and returns the place of its length, which end_message() fills in. */
static size_t begin_message(model_file *file, unsigned field)
{
    put_key(file, field, WIRE_BYTES);
    file->size += LENGTH_BYTES;
    return file->size - LENGTH_BYTES;
}

static void end_message(const model_file *file, size_t place)
{
    model_file length = {file->bytes, place};
    put_varint(&length, file->size - place - LENGTH_BYTES, LENGTH_BYTES);
}

static void put_attribute(model_file *file, const onnx_attribute *attribute)
{
    const size_t message = begin_message(file, NODE_ATTRIBUTE);
    put_text(file, ATTRIBUTE_NAME, attribute->name);
    put_number(file, ATTRIBUTE_TYPE, attribute->kind);
    if (attribute->kind == KIND_TEXT)
        put_text(file, ATTRIBUTE_S, attribute->text);
    if (attribute->kind == KIND_FLOAT) {
        put_key(file, ATTRIBUTE_F, WIRE_FLOAT);
        put(file, &attribute->number, sizeof attribute->number);
    }
    for (size_t i = 0; i < attribute->ints.count; i++)
        put_number(file, attribute->kind == KIND_INT ? ATTRIBUTE_I : ATTRIBUTE_INTS,
                   attribute->ints.at[i]);
    end_message(file, message);
}

static void put_node(model_file *file, const onnx_node *node)
{
    const size_t message = begin_message(file, GRAPH_NODE);
    for (size_t slot = 0; slot < node->input_count; slot++)
        put_text(file, NODE_INPUT, node->inputs[slot] ? node->inputs[slot]->name : "");
    for (size_t slot = 0; slot < node->output_count; slot++)
        put_text(file, NODE_OUTPUT, node->outputs[slot] ? node->outputs[slot]->name : "");
    put_text(file, NODE_NAME, node->name);
    put_text(file, NODE_TYPE, node->type);
    put_text(file, NODE_DOMAIN, node->domain);
    for (size_t i = 0; i < node->attribute_count; i++)
        put_attribute(file, &node->attributes[i]);
    end_message(file, message);
}

static void put_values(model_file *file, unsigned field, value_list values)
{
    for (size_t i = 0; i < values.count; i++) {
        const size_t message = begin_message(file, field);
        put_text(file, VALUE_NAME, values.at[i]->name);
        const size_t type = begin_message(file, VALUE_TYPE);
        const size_t tensor_type = begin_message(file, TYPE_TENSOR);
        put_number(file, TENSOR_ELEMENT, values.at[i]->onnx_type);
        end_message(file, tensor_type);
        end_message(file, type);
        end_message(file, message);
    }
}

static void put_opset(model_file *file, const char *domain, int version)
{
    const size_t message = begin_message(file, MODEL_OPSET);
    put_text(file, OPSET_DOMAIN, domain);
    put_number(file, OPSET_VERSION, version);
    end_message(file, message);
}

static void put_model(model_file *file, const onnx_model *model, value_list inputs,
                      value_list outputs)
{
    put_number(file, MODEL_IR_VERSION, IR_VERSION);
    const size_t graph = begin_message(file, MODEL_GRAPH);
    put_text(file, GRAPH_NAME, "partition");
    int opset = OLDEST_OPSET; /* No operator changed between the newest node and the real opset. */
    for (const onnx_node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        put_node(file, node);
        opset = node->version > opset ? node->version : opset;
    }
    put_values(file, GRAPH_INPUT, inputs);
    put_values(file, GRAPH_OUTPUT, outputs);
    end_message(file, graph);
    put_opset(file, "", opset);
    put_opset(file, CONTRIB_DOMAIN, 1);
}

bool write_model(onnx_model *model, value_list inputs, value_list outputs, model_file *file)
{
    model_file counted = {0};
    put_model(&counted, model, inputs, outputs);
    *file = (model_file){.bytes = arena_array(&model->memory, counted.size, 1)};
    if (file->bytes)
        put_model(file, model, inputs, outputs);
    return file->bytes != NULL;
}
