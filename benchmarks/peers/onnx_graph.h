// Writes an ONNX model that is chains of nodes, in protobuf's wire format. Parts of a node are
// strings of encoded fields, and are joined with `+`.
#ifndef BENCH_PEERS_ONNX_GRAPH_H
#define BENCH_PEERS_ONNX_GRAPH_H

#include "peers/passes.h"

#include <string>

class OnnxGraph
{
  public:
    static constexpr const char *input_name = "x";

    // Adds a node whose first input is the chain so far.
    void append(const std::string &op_type, const std::string &parts = "");
    // The same for a node with two outputs. The chain goes on from one of them.
    void append_with_two_outputs(const std::string &op_type, const std::string &parts,
                                 bool keeps_second);
    // Makes an input or an earlier output_name() the chain so far. Gives the name of what was.
    std::string continue_from(const std::string &name);

    // Further inputs of a node. Types are values of TensorProto.DataType.
    std::string scalar_input(int type, const void *data, size_t bytes);
    std::string list_input(const Dims &values);
    std::string floats_input(const std::vector<float> &values);
    static std::string omitted_input();
    // The graph's input, or an earlier output_name().
    static std::string named_input(const std::string &name);
    // One that a run is given, under this name.
    std::string bound_input(const std::string &name, int type, const Dims &shape);

    static std::string attribute(const std::string &name, const Dims &values);
    static std::string attribute(const std::string &name, int64_t value);
    static std::string float_attribute(const std::string &name, float value);
    static std::string text_attribute(const std::string &name, const std::string &value);
    static std::string microsoft_domain();

    const std::string &output_name() const
    {
        return last_value;
    }

    std::string model(int input_type, const Dims &input_shape, int output_type,
                      const Dims &output_shape) const;

  private:
    std::string constant(int type, const std::string &dims, const void *data, size_t bytes);

    std::string body;
    std::string last_value = input_name;
    int names = 0;
};

#endif
