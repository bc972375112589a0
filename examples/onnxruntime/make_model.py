"""Writes a model that computes each result twice: with ONNX's operators, then with the custom ones.

usage: make_model.py MODEL.onnx
"""

import sys
from typing import Any

import onnx
from onnx import TensorProto, helper

DOMAIN = "arm_compute_c"
TO_THE_START = -(2**63)

# A slice takes its arguments as inputs, in this order; the others take attributes.
SLICE_INPUTS = ("starts", "ends", "axes", "steps")

Step = tuple[str, dict[str, Any]]

INPUTS = {
    "frame": (TensorProto.UINT8, [1, 480, 640, 3]),
    "features": (TensorProto.FLOAT, [1, 56, 56, 96]),
}

CROP_AND_SWAP: Step = (
    "Slice",
    {
        "starts": [16, 96, -1],
        "ends": [464, 544, TO_THE_START],
        "axes": [1, 2, 3],
        "steps": [1, 1, -1],
    },
)
TO_PLANES: Step = ("Transpose", {"perm": [0, 3, 1, 2]})

RESULTS: dict[str, tuple[str, list[Step]]] = {
    "rgb_planes": ("frame", [CROP_AND_SWAP, TO_PLANES]),
    "reversed_axes": ("features", [("Transpose", {})]),
    "top_rows": ("features", [("Slice", {"starts": [0, 0], "ends": [1, 7]})]),
    "no_rows": ("features", [("Slice", {"starts": [9], "ends": [3], "axes": [-3]})]),
    "plane_mean": ("features", [TO_PLANES, ("ReduceMean", {"axes": [2, 3], "keepdims": 0})]),
    "channel_mean": ("features", [("ReduceMean", {"axes": [-1]})]),
    "whole_mean": ("features", [("ReduceMean", {"keepdims": 0})]),
}


def add_chain(
    graph: onnx.GraphProto, name: str, source: str, steps: list[Step], domain: str
) -> None:
    element_type = INPUTS[source][0]
    for index, (operator, arguments) in enumerate(steps):
        result = name if index == len(steps) - 1 else f"{name}.{index}"
        inputs = [source]
        if operator == "Slice":
            for key in filter(arguments.__contains__, SLICE_INPUTS):
                inputs.append(f"{result}.{key}")
                values = arguments[key]
                constant = helper.make_tensor(inputs[-1], TensorProto.INT64, [len(values)], values)
                graph.initializer.append(constant)
            arguments = {}
        graph.node.append(helper.make_node(operator, inputs, [result], domain=domain, **arguments))
        source = result
    graph.output.append(helper.make_tensor_value_info(name, element_type, None))


def main() -> None:
    inputs = [helper.make_tensor_value_info(name, *kind) for name, kind in INPUTS.items()]
    graph = helper.make_graph([], "twice", inputs, [])
    for name, (source, steps) in RESULTS.items():
        add_chain(graph, f"{name}_built_in", source, steps, "")
        add_chain(graph, name, source, steps, DOMAIN)
    opsets = [helper.make_opsetid("", 13), helper.make_opsetid(DOMAIN, 1)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), sys.argv[1])


if __name__ == "__main__":
    main()
