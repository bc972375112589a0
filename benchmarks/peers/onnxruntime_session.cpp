#include "peers/onnxruntime_session.h"

#include <iostream>

namespace ort
{
namespace
{

// Debian's build writes harmless schema errors by the hundred to std::cerr when it starts.
struct Silence {
    std::streambuf *saved = std::cerr.rdbuf(nullptr);
    ~Silence()
    {
        std::cerr.rdbuf(saved);
    }
};

Ort::Session open_session(const std::string &model)
{
    const Silence silence;
    static const Ort::Env environment(ORT_LOGGING_LEVEL_FATAL);
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1).SetInterOpNumThreads(1);
    return Ort::Session(environment, model.data(), model.size(), options);
}

Ort::Value value_of(const Operand &tensor)
{
    const auto memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
    const size_t bytes = static_cast<size_t>(product(tensor.dims)) * ac_type_size(tensor.type);
    return Ort::Value::CreateTensor(memory, tensor.data, bytes, tensor.dims.data(),
                                    tensor.dims.size(), element_type(tensor.type));
}

struct BoundSession {
    explicit BoundSession(const std::string &model) : session(open_session(model)), binding(session)
    {
    }

    Ort::Session session;
    Ort::IoBinding binding;
    Ort::RunOptions options;
};

} // namespace

ONNXTensorElementDataType element_type(ac_type type)
{
    const std::map<ac_type, ONNXTensorElementDataType> types{
        {AC_TYPE_BOOL, ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL},
        {AC_TYPE_U8, ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8},
        {AC_TYPE_I8, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8},
        {AC_TYPE_I16, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT16},
        {AC_TYPE_I32, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32},
        {AC_TYPE_I64, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64},
        {AC_TYPE_F16, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16},
        {AC_TYPE_F32, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT},
        {AC_TYPE_F64, ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE},
    };
    return supported(types, type);
}

std::string quantization_inputs(OnnxGraph &graph, ac_type type, ac_quantization q)
{
    const auto zero_point = static_cast<uint8_t>(q.zero_point);
    const std::string scale =
        graph.scalar_input(ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &q.scale, sizeof q.scale);
    return scale + graph.scalar_input(element_type(type), &zero_point, sizeof zero_point);
}

// It has a fast path for this grid and this rounding.
void append_resize(OnnxGraph &graph, const ac_tile_desc &desc)
{
    graph.append("Resize",
                 OnnxGraph::omitted_input() +
                     graph.floats_input({desc.repeats, desc.repeats + desc.count}) +
                     OnnxGraph::text_attribute("coordinate_transformation_mode", "asymmetric") +
                     OnnxGraph::text_attribute("nearest_mode", "floor"));
}

Calls calls_of(const OnnxGraph &graph, const Operand &input, const Operand &output,
               const std::map<std::string, Operand> &others)
{
    const auto bound = std::make_shared<BoundSession>(
        graph.model(element_type(input.type), input.dims, element_type(output.type), output.dims));
    bound->binding.BindInput(OnnxGraph::input_name, value_of(input));
    for (const auto &[name, other] : others)
        bound->binding.BindInput(name.c_str(), value_of(other));
    bound->binding.BindOutput(graph.output_name().c_str(), value_of(output));
    return {[bound] { bound->session.Run(bound->options, bound->binding); }};
}

} // namespace ort
