#include "peers/onnx_graph.h"

#include <utility>

namespace
{

// The field numbers and enumerators of onnx.proto.
enum { MODEL_IR_VERSION = 1, MODEL_GRAPH = 7, MODEL_OPSET = 8 };
enum { OPSET_DOMAIN = 1, OPSET_VERSION = 2 };
enum { GRAPH_NODE = 1, GRAPH_NAME = 2, GRAPH_INITIALIZER = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT = 12 };
enum { NODE_INPUT = 1, NODE_OUTPUT = 2, NODE_OP_TYPE = 4, NODE_ATTRIBUTE = 5, NODE_DOMAIN = 7 };
enum {
    ATTRIBUTE_NAME = 1,
    ATTRIBUTE_FLOAT = 2,
    ATTRIBUTE_INT = 3,
    ATTRIBUTE_STRING = 4,
    ATTRIBUTE_INTS = 8,
    ATTRIBUTE_TYPE = 20
};
enum {
    ATTRIBUTE_TYPE_FLOAT = 1,
    ATTRIBUTE_TYPE_INT = 2,
    ATTRIBUTE_TYPE_STRING = 3,
    ATTRIBUTE_TYPE_INTS = 7
};
enum { TENSOR_DIMS = 1, TENSOR_TYPE = 2, TENSOR_NAME = 8, TENSOR_RAW_DATA = 9 };
enum { TENSOR_TYPE_FLOAT = 1, TENSOR_TYPE_INT64 = 7 };
enum { VALUE_NAME = 1, VALUE_TYPE = 2, TYPE_TENSOR = 1, TYPE_ELEMENT = 1, TYPE_SHAPE = 2 };
enum { SHAPE_DIM = 1, DIM_VALUE = 1 };

constexpr int64_t ir_version = 8, opset = 17, microsoft_opset = 1;
constexpr const char *microsoft = "com.microsoft";

std::string varint(uint64_t value)
{
    const std::string low(1, static_cast<char>(value < 128 ? value : value | 128));
    return value < 128 ? low : low + varint(value >> 7);
}

std::string field(unsigned number, int64_t value)
{
    return varint(number << 3) + varint(static_cast<uint64_t>(value));
}

std::string field(unsigned number, const std::string &bytes)
{
    return varint(number << 3 | 2) + varint(bytes.size()) + bytes;
}

std::string float_field(unsigned number, float value)
{
    return varint(number << 3 | 5) +
           std::string(reinterpret_cast<const char *>(&value), sizeof value);
}

std::string value_info(const std::string &name, int type, const Dims &shape)
{
    std::string dims;
    for (const int64_t extent : shape)
        dims += field(SHAPE_DIM, field(DIM_VALUE, extent));
    const std::string tensor = field(TYPE_ELEMENT, type) + field(TYPE_SHAPE, dims);
    return field(VALUE_NAME, name) + field(VALUE_TYPE, field(TYPE_TENSOR, tensor));
}

} // namespace

void OnnxGraph::append(const std::string &op_type, const std::string &parts)
{
    const std::string result = "v" + std::to_string(names++);
    body += field(GRAPH_NODE, field(NODE_INPUT, last_value) + parts + field(NODE_OUTPUT, result) +
                                  field(NODE_OP_TYPE, op_type));
    last_value = result;
}

void OnnxGraph::append_with_two_outputs(const std::string &op_type, const std::string &parts,
                                        bool keeps_second)
{
    const std::string first = "v" + std::to_string(names++);
    append(op_type, parts + field(NODE_OUTPUT, first));
    if (!keeps_second)
        last_value = first;
}

std::string OnnxGraph::continue_from(const std::string &name)
{
    return std::exchange(last_value, name);
}

std::string OnnxGraph::constant(int type, const std::string &dims, const void *data, size_t bytes)
{
    const std::string name = "c" + std::to_string(names++);
    const std::string raw(static_cast<const char *>(data), bytes);
    body += field(GRAPH_INITIALIZER, dims + field(TENSOR_TYPE, type) + field(TENSOR_NAME, name) +
                                         field(TENSOR_RAW_DATA, raw));
    return field(NODE_INPUT, name);
}

std::string OnnxGraph::scalar_input(int type, const void *data, size_t bytes)
{
    return constant(type, "", data, bytes);
}

std::string OnnxGraph::list_input(const Dims &values)
{
    const std::string dims = field(TENSOR_DIMS, static_cast<int64_t>(values.size()));
    return constant(TENSOR_TYPE_INT64, dims, values.data(), values.size() * sizeof(int64_t));
}

std::string OnnxGraph::floats_input(const std::vector<float> &values)
{
    const std::string dims = field(TENSOR_DIMS, static_cast<int64_t>(values.size()));
    return constant(TENSOR_TYPE_FLOAT, dims, values.data(), values.size() * sizeof(float));
}

std::string OnnxGraph::omitted_input()
{
    return field(NODE_INPUT, std::string());
}

std::string OnnxGraph::named_input(const std::string &name)
{
    return field(NODE_INPUT, name);
}

std::string OnnxGraph::bound_input(const std::string &name, int type, const Dims &shape)
{
    body += field(GRAPH_INPUT, value_info(name, type, shape));
    return field(NODE_INPUT, name);
}

std::string OnnxGraph::float_attribute(const std::string &name, float value)
{
    return field(NODE_ATTRIBUTE, field(ATTRIBUTE_NAME, name) +
                                     field(ATTRIBUTE_TYPE, ATTRIBUTE_TYPE_FLOAT) +
                                     float_field(ATTRIBUTE_FLOAT, value));
}

std::string OnnxGraph::text_attribute(const std::string &name, const std::string &value)
{
    return field(NODE_ATTRIBUTE, field(ATTRIBUTE_NAME, name) +
                                     field(ATTRIBUTE_TYPE, ATTRIBUTE_TYPE_STRING) +
                                     field(ATTRIBUTE_STRING, value));
}

std::string OnnxGraph::attribute(const std::string &name, const Dims &values)
{
    std::string fields = field(ATTRIBUTE_NAME, name) + field(ATTRIBUTE_TYPE, ATTRIBUTE_TYPE_INTS);
    for (const int64_t value : values)
        fields += field(ATTRIBUTE_INTS, value);
    return field(NODE_ATTRIBUTE, fields);
}

std::string OnnxGraph::attribute(const std::string &name, int64_t value)
{
    return field(NODE_ATTRIBUTE, field(ATTRIBUTE_NAME, name) +
                                     field(ATTRIBUTE_TYPE, ATTRIBUTE_TYPE_INT) +
                                     field(ATTRIBUTE_INT, value));
}

std::string OnnxGraph::microsoft_domain()
{
    return field(NODE_DOMAIN, microsoft);
}

std::string OnnxGraph::model(int input_type, const Dims &input_shape, int output_type,
                             const Dims &output_shape) const
{
    const std::string graph =
        field(GRAPH_NAME, "case") + body +
        field(GRAPH_INPUT, value_info(input_name, input_type, input_shape)) +
        field(GRAPH_OUTPUT, value_info(last_value, output_type, output_shape));
    return field(MODEL_IR_VERSION, ir_version) + field(MODEL_GRAPH, graph) +
           field(MODEL_OPSET, field(OPSET_VERSION, opset)) +
           field(MODEL_OPSET,
                 field(OPSET_DOMAIN, microsoft) + field(OPSET_VERSION, microsoft_opset));
}
