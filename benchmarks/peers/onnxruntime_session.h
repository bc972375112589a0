// What all calls of ONNX Runtime share.
#ifndef BENCH_PEERS_ONNXRUNTIME_SESSION_H
#define BENCH_PEERS_ONNXRUNTIME_SESSION_H

#include "peers/onnx_graph.h"
#include "peers/peers.h"

#include <onnxruntime_cxx_api.h>

namespace ort
{

ONNXTensorElementDataType element_type(ac_type type);

// A scale and a zero point, as inputs of a node.
std::string quantization_inputs(OnnxGraph &graph, ac_type type, ac_quantization q);

// Repeats each element.
void append_resize(OnnxGraph &graph, const ac_tile_desc &desc);

// Opens a session, and binds it to these tensors. `others` are the graph's bound inputs.
Calls calls_of(const OnnxGraph &graph, const Operand &input, const Operand &output,
               const std::map<std::string, Operand> &others = {});

} // namespace ort

#endif
