"""A network in f16 or as QDQ, as phones get them."""

import tempfile
from typing import Any

import numpy as np
import onnx
import onnxruntime as ort
from onnx import helper, numpy_helper
from onnxruntime.transformers.float16 import convert_float_to_float16

from graphs import Graph, Model


def folded(model: Model) -> Model:
    """With its constants folded, so that every node makes floats."""
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        options = ort.SessionOptions()
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = file.name
        ort.InferenceSession(model.SerializeToString(), options)
        return onnx.load(file.name)


def in_f16(model: Model) -> Model:
    return convert_float_to_float16(folded(model), keep_io_types=True)


def as_qdq(model: Model) -> Model:
    """Weights become i8 and activations u8, all at one scale: no count depends on that."""
    model, scale = folded(model), 0.05
    graph = Graph(next(each.version for each in model.opset_import if not each.domain))
    constants = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
    rectified = {node.input[0] for node in model.graph.node if node.op_type == "Relu"}

    def pair(x: str) -> str:
        stored = graph.node("QuantizeLinear", x, scale, np.uint8(0))
        return graph.node("DequantizeLinear", stored, scale, np.uint8(0))

    def constant(array: Any) -> Any:
        if array.dtype != np.float32:
            return array
        step, dtype = (scale, np.int8) if array.ndim > 1 else (scale * scale, np.int32)
        return graph.node("DequantizeLinear", np.rint(array / step).astype(dtype), step, dtype(0))

    (image,) = model.graph.input
    shape = [extent.dim_value for extent in image.type.tensor_type.shape.dim]
    names = {image.name: pair(graph.input(shape))}
    for node in model.graph.node:
        inputs = [names.get(name) or constant(constants[name]) for name in node.input]
        given = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        result = graph.node(node.op_type, *inputs, **given)
        names[node.output[0]] = result if node.output[0] in rectified else pair(result)
    return graph.model(names[model.graph.output[0].name])
