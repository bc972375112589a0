"""Writes ONNX's node tests for the library's operators as text that test_onnx.c reads.

A case is its name, its operator, its input, its expected output, and then its parameters: a count,
and for each a name, a length and the integers. A tensor is its rank, its extents and its values.
ONNX has moved some parameters from attributes to inputs; both are written alike. A node with
several outputs is a case for each, with the parameter "output": its index, and their number.
"""

import argparse
import sys
from pathlib import Path
from typing import Any, Iterator

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

# The names of each operator's inputs, after the data.
PARAMETERS: dict[str, list[str]] = {
    "DepthToSpace": [],
    "GlobalAveragePool": [],
    "ReduceMean": ["axes"],
    "Reshape": ["shape"],
    "Slice": ["starts", "ends", "axes", "steps"],
    "SpaceToDepth": [],
    "Split": ["split"],
    "Squeeze": ["axes"],
    "Transpose": [],
    "Unsqueeze": ["axes"],
}


def load_tensor(path: Path) -> NDArray[Any]:
    return np.asarray(numpy_helper.to_array(onnx.load_tensor(str(path))))


def tensor_line(path: Path) -> str:
    tensor = load_tensor(path)
    if tensor.dtype != np.float32:
        sys.exit(f"{path} holds {tensor.dtype}, not float32")
    values = (float(value).hex() for value in tensor.flat)
    return " ".join(map(str, [tensor.ndim, *tensor.shape, *values]))


def case_lines(node: Any, data: Path) -> Iterator[str]:
    parameters = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
    given = [name for name, source in zip(PARAMETERS[node.op_type], node.input[1:]) if source]
    for index, name in enumerate(given, start=1):
        parameters[name] = load_tensor(data / f"input_{index}.pb")
    if "mode" in parameters:
        parameters["mode"] = ["DCR", "CRD"].index(parameters["mode"].decode())

    for index in range(len(node.output)):
        if len(node.output) > 1:
            parameters["output"] = [index, len(node.output)]
        yield f"{data.parent.name} {node.op_type}"
        yield tensor_line(data / "input_0.pb")
        yield tensor_line(data / f"output_{index}.pb")
        yield str(len(parameters))
        for name, value in parameters.items():
            integers = np.ravel(value).tolist()
            yield " ".join(map(str, [name, len(integers), *integers]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("node_tests", type=Path, help="the folder that holds test_slice and others")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()

    lines: list[str] = []
    for model in sorted(arguments.node_tests.glob("*/model.onnx")):
        nodes = onnx.load(str(model)).graph.node
        if len(nodes) == 1 and nodes[0].op_type in PARAMETERS:
            for data in sorted(model.parent.glob("test_data_set_*")):
                lines += case_lines(nodes[0], data)
    if not lines:
        sys.exit(f"{arguments.node_tests} holds no ONNX node tests: install libonnx-testdata")
    arguments.output.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
