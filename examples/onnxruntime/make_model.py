"""Writes a model that computes each result twice: with ONNX's operators, then with the custom ones.

usage: make_model.py MODEL.onnx [BAD_MODEL.onnx]

The second model has a slice that must be refused.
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
NO_ROWS: Step = ("Slice", {"starts": [9], "ends": [3], "axes": [-3]})
BACK_TO_THE_FAR_END: Step = (
    "Slice",
    {"starts": [5], "ends": [2**63 - 1], "axes": [1], "steps": [-1]},
)
TOO_FEW_STEPS: Step = ("Slice", {"starts": [0], "ends": [1], "axes": [0], "steps": []})
TO_PLANES: Step = ("Transpose", {"perm": [0, 3, 1, 2]})

RESULTS: dict[str, tuple[str, list[Step]]] = {
    "rgb_planes": ("frame", [CROP_AND_SWAP, TO_PLANES]),
    "reversed_axes": ("features", [("Transpose", {})]),
    "top_rows": ("features", [("Slice", {"starts": [0, 0], "ends": [1, 7]})]),
    "no_rows": ("features", [NO_ROWS]),
    "rows_backward": ("features", [BACK_TO_THE_FAR_END]),
    "plane_mean": ("features", [TO_PLANES, ("ReduceMean", {"axes": [2, 3], "keepdims": 0})]),
    "channel_mean": ("features", [("ReduceMean", {"axes": [-1]})]),
    "whole_mean": ("features", [("ReduceMean", {"keepdims": 0})]),
    "empty_mean": ("features", [NO_ROWS, ("ReduceMean", {"axes": [1]})]),
    "mean_of_no_axes": ("features", [("ReduceMean", {"noop_with_empty_axes": 1})]),
}


def add_constant(graph: onnx.GraphProto, name: str, values: list[int]) -> str:
    graph.initializer.append(helper.make_tensor(name, TensorProto.INT64, [len(values)], values))
    return name


def add_chain(
    graph: onnx.GraphProto, name: str, source: str, steps: list[Step], domain: str
) -> None:
    element_type = INPUTS[source][0]
    for index, (operator, arguments) in enumerate(steps):
        result = name if index == len(steps) - 1 else f"{name}.{index}"
        inputs = [source]
        if operator == "Slice":
            for key in filter(arguments.__contains__, SLICE_INPUTS):
                inputs.append(add_constant(graph, f"{result}.{key}", arguments[key]))
            arguments = {}
        elif operator == "ReduceMean" and domain == "":  # From opset 18 on, its axes are an input.
            inputs.append(add_constant(graph, f"{result}.axes", arguments.get("axes", [])))
            arguments = {key: value for key, value in arguments.items() if key != "axes"}
        graph.node.append(helper.make_node(operator, inputs, [result], domain=domain, **arguments))
        source = result
    graph.output.append(helper.make_tensor_value_info(name, element_type, None))


def write_model(path: str, results: dict[str, tuple[str, list[Step]]], reference: str) -> None:
    """Each result comes first from the domain `reference`, and then from the custom one."""
    inputs = [helper.make_tensor_value_info(name, *kind) for name, kind in INPUTS.items()]
    graph = helper.make_graph([], "twice", inputs, [])
    for name, (source, steps) in results.items():
        add_chain(graph, f"{name}_reference", source, steps, reference)
        add_chain(graph, name, source, steps, DOMAIN)
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid(DOMAIN, 1)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)


def main() -> None:
    write_model(sys.argv[1], RESULTS, "")
    if len(sys.argv) > 2:
        write_model(sys.argv[2], {"too_few_steps": ("features", [TOO_FEW_STEPS])}, DOMAIN)


if __name__ == "__main__":
    main()
