"""Counts the AArch64 instructions of a whole run of each network, with the provider and without.

It prints the rows of the table in docs/onnxruntime.md, and fails if a target is missed.
"""

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import onnx
import onnxruntime as ort

import aarch64
from graphs import Feeds, Graph, Model
from networks import NETWORKS, load
from sessions import OPERATORS, Session

LEAST_SAVING = {"lraspp": 0.10}
# These move nothing: their outputs share the buffers of their inputs.
ALIASES = {"Identity", "Reshape", "Flatten", "Squeeze", "Unsqueeze"}


def optimised(model: Model) -> Model:
    """After ONNX Runtime's fusions, but for those that depend on the CPU."""
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        options = ort.SessionOptions()
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath = file.name
        ort.InferenceSession(model.SerializeToString(), options)
        return onnx.load(file.name)


def our_operators_alone(model: Model, feeds: Feeds) -> tuple[Model, Feeds]:
    """A model of only the nodes that the provider has operators for, with the inputs they get."""
    whole = optimised(model)
    nodes = [node for node in whole.graph.node if node.op_type in OPERATORS - ALIASES]
    constants = {each.name: onnx.numpy_helper.to_array(each) for each in whole.graph.initializer}
    read = sorted({name for node in nodes for name in node.input if name and name not in constants})
    del whole.graph.output[:]
    whole.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, read))
    arrays = dict(zip(read, Session(whole, None, optimise=False).run(feeds)))

    graph = Graph(next(each.version for each in whole.opset_import if not each.domain))
    inputs = {name: graph.input(array.shape, array.dtype) for name, array in arrays.items()}
    outputs = []
    for node in nodes:
        operands = [constants.get(name, inputs.get(name, "")) for name in node.input]
        outputs += graph.node_outputs(len(node.output), node.op_type, *operands)
        graph.nodes[-1].attribute.extend(node.attribute)
    return graph.model(*outputs), {inputs[name]: array for name, array in arrays.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", help=f"by default all: {' '.join(NETWORKS)}")
    names = parser.parse_args().networks or NETWORKS
    if unknown := set(names) - set(NETWORKS):
        parser.error(f"there is no network {', '.join(unknown)}; choose from {', '.join(NETWORKS)}")

    missed = []
    for name in names:
        case = load(name)
        with ThreadPoolExecutor(2) as pool:
            (own,), (ours,) = pool.map(aarch64.run, [[case]] * 2, ["none", "default"])
        (part,) = aarch64.run([our_operators_alone(*case)], "none")
        saving = 1 - ours.instructions / own.instructions
        cells = [name, f"{ours.taken} of {ours.nodes}", ours.partitions]
        cells += [f"{own.instructions:,}", f"{ours.instructions:,}", f"{saving:.1%}"]
        cells += [f"{part.instructions / own.instructions:.1%}"]
        print("|", " | ".join(map(str, cells)), "|", flush=True)
        if saving < LEAST_SAVING.get(name, 0):
            missed.append(name)
    if missed:
        sys.exit(f"too little is saved in {', '.join(missed)}")


if __name__ == "__main__":
    main()
