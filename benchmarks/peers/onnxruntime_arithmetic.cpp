// ONNX Runtime's arithmetic and rows. A formula is one model, so that its graph optimizer can work.
#include "peers/formula.h"
#include "peers/onnxruntime_session.h"

namespace
{

using namespace ort;

class Model
{
  public:
    explicit Model(Formula &formula) : f(formula), first(f[0].in[0])
    {
        results[first.data] = {OnnxGraph::input_name, first.dims};
        for (size_t i = 0; i < f.size();) {
            graph.continue_from(name_of(f[i].in[0]));
            i += append(i);
            results[f[i - 1].out.data] = {graph.output_name(), f[i - 1].out.dims};
        }
    }

    Calls calls() const
    {
        return calls_of(graph, first, f[f.size() - 1].out, inputs);
    }

  private:
    // It may add a node, and so must be called before the chain is continued.
    std::string name_of(const Value &value)
    {
        if (results.count(value.data) == 0) {
            const std::string name = OnnxGraph::input_name + std::to_string(inputs.size() + 1);
            inputs[name] = value;
            graph.bound_input(name, element_type(value.type), value.dims);
            results[value.data] = {name, value.dims};
        }
        const auto [name, dims] = results[value.data];
        if (dims == value.dims)
            return name;
        const std::string chain = graph.output_name();
        graph.continue_from(name);
        graph.append("Reshape", graph.list_input(value.dims));
        return graph.continue_from(chain);
    }

    std::string operand(const Node &node, size_t slot)
    {
        const Value &value = node.in[slot];
        if (node.has_number && slot + 1 == node.in.size())
            return graph.scalar_input(element_type(value.type), value.data,
                                      ac_type_size(value.type));
        return OnnxGraph::named_input(name_of(value));
    }

    std::string number(ac_type type, float value)
    {
        return graph.scalar_input(element_type(type), f.filled(type, {}, value).data,
                                  ac_type_size(type));
    }

    std::string quantization(const Value &value)
    {
        return quantization_inputs(graph, value.type, value.quantization);
    }

    // Its own operators for bytes are named as the standard's, after "QLinear".
    void append_quantized(const std::string &op_type, const Node &node)
    {
        std::string parts = quantization(node.in[0]);
        if (node.in.size() > 1) {
            parts += operand(node, 1);
            parts += quantization(node.in[1]);
        }
        graph.append("QLinear" + op_type,
                     parts + quantization(node.out) + OnnxGraph::microsoft_domain());
    }

    void append_unary(const Node &node)
    {
        const ac_unary_desc &desc = node.desc.unary;
        const std::string microsoft = OnnxGraph::microsoft_domain();
        const std::string alpha = OnnxGraph::float_attribute("alpha", desc.alpha);
        const std::map<ac_unary_function, std::pair<std::string, std::string>> forms{
            {AC_UNARY_NEG, {"Neg", ""}},
            {AC_UNARY_ABS, {"Abs", ""}},
            {AC_UNARY_SQRT, {"Sqrt", ""}},
            {AC_UNARY_RELU, {"Relu", ""}},
            {AC_UNARY_LEAKY_RELU, {"LeakyRelu", alpha}},
            {AC_UNARY_EXP, {"Exp", ""}},
            {AC_UNARY_LOG, {"Log", ""}},
            {AC_UNARY_TANH, {"Tanh", ""}},
            {AC_UNARY_SIGMOID, {"Sigmoid", ""}},
            {AC_UNARY_ERF, {"Erf", ""}},
            {AC_UNARY_SILU, {"QuickGelu", OnnxGraph::float_attribute("alpha", 1) + microsoft}},
            {AC_UNARY_GELU, {"Gelu", microsoft}},
            {AC_UNARY_GELU_TANH, {"FastGelu", microsoft}},
            {AC_UNARY_HARDSWISH, {"HardSwish", ""}},
            {AC_UNARY_HARDSIGMOID,
             {"HardSigmoid", alpha + OnnxGraph::float_attribute("beta", desc.beta)}}};
        if (is_byte(node.out.type)) {
            append_quantized(supported(forms, desc.function).first, node);
        } else if (node.is(AC_UNARY_SQUARE)) {
            graph.append("Mul", OnnxGraph::named_input(graph.output_name()));
        } else if (node.is(AC_UNARY_CLIP)) {
            const std::string low = number(node.out.type, desc.min);
            graph.append("Clip", low + number(node.out.type, desc.max));
        } else {
            const auto [op_type, parts] = supported(forms, desc.function);
            graph.append(op_type, parts);
        }
    }

    void append_binary(const Node &node)
    {
        const std::map<ac_binary_function, std::string> names{
            {AC_BINARY_ADD, "Add"},     {AC_BINARY_SUB, "Sub"},     {AC_BINARY_MUL, "Mul"},
            {AC_BINARY_DIV, "Div"},     {AC_BINARY_MAXIMUM, "Max"}, {AC_BINARY_MINIMUM, "Min"},
            {AC_BINARY_EQUAL, "Equal"}, {AC_BINARY_LESS, "Less"},   {AC_BINARY_GREATER, "Greater"}};
        const std::string op_type = supported(names, node.desc.binary.function);
        if (is_byte(node.out.type))
            append_quantized(op_type, node);
        else
            graph.append(op_type, operand(node, 1));
    }

    void append_select(const Node &node)
    {
        const std::string choices = OnnxGraph::named_input(graph.output_name()) + operand(node, 2);
        graph.continue_from(name_of(node.in[1]));
        graph.append("Where", choices);
    }

    // Its norms take a weight, and perhaps a bias, along the last axis. Gives the count of nodes.
    size_t append_norm(size_t index, const std::string &op_type)
    {
        const Node &node = f[index];
        require(node.pass.axes == Dims{static_cast<int64_t>(node.out.dims.size()) - 1});
        size_t count = 1;
        std::string parts;
        for (const ac_binary_function function : {AC_BINARY_MUL, AC_BINARY_ADD}) {
            if (!f.continues_with(index + count, function) ||
                !f[index + count].has_operand_per_column())
                break;
            parts += operand(f[index + count++], 1);
        }
        if (count == 1)
            parts =
                OnnxGraph::named_input(name_of(f.filled(node.out.type, {node.out.dims.back()}, 1)));
        graph.append(op_type, parts + OnnxGraph::float_attribute("epsilon", node.desc.rowwise.eps));
        return count;
    }

    size_t append_rows(size_t index)
    {
        const Node &node = f[index];
        if (node.is(AC_ROWWISE_LAYER_NORM))
            return append_norm(index, "LayerNormalization");
        if (node.is(AC_ROWWISE_RMS_NORM))
            return append_norm(index, "SimplifiedLayerNormalization");
        require(node.pass.axes.size() == 1);
        graph.append(node.is(AC_ROWWISE_SOFTMAX)   ? "Softmax"
                     : node.is(AC_ROWWISE_L2_NORM) ? "LpNormalization"
                                                   : "LogSoftmax",
                     OnnxGraph::attribute("axis", node.pass.axes[0]));
        return 1;
    }

    void append_top_k(const Node &node)
    {
        const ac_top_k_desc &desc = node.desc.top_k;
        const std::string parts = graph.list_input({desc.k}) +
                                  OnnxGraph::attribute("axis", node.pass.axes[0]) +
                                  OnnxGraph::attribute("largest", int64_t{!desc.smallest});
        graph.append_with_two_outputs("TopK", parts, desc.indices);
    }

    // Gives the count of nodes that it took.
    size_t append(size_t index)
    {
        const Node &node = f[index];
        switch (node.desc.type) {
        case AC_LAYER_UNARY: append_unary(node); break;
        case AC_LAYER_BINARY: append_binary(node); break;
        case AC_LAYER_SELECT: append_select(node); break;
        case AC_LAYER_ROWWISE: return append_rows(index);
        case AC_LAYER_TOP_K: append_top_k(node); break;
        case AC_LAYER_TILE: append_resize(graph, node.desc.tile); break;
        case AC_LAYER_TRANSPOSE:
            graph.append("Transpose", OnnxGraph::attribute("perm", node.pass.axes));
            break;
        default: throw Unsupported();
        }
        return 1;
    }

    Formula &f;
    const Value first;
    OnnxGraph graph;
    std::map<std::string, Operand> inputs; // After the first.
    // The name and shape of what the formula would by now have at each address.
    std::map<const void *, std::pair<std::string, Dims>> results;
};

Match whole_formula(Formula &f)
{
    return {f.size(), Model(f).calls()};
}

} // namespace

const Rules onnxruntime_rules{whole_formula};
