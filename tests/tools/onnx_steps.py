"""An ONNX node as the steps of ac-run. Its further inputs are x1, x2 and so on."""

import math
from typing import Any

import numpy as np
import onnx

from ac_run import Array

Attributes = dict[str, Any]

REDUCTIONS = {
    "ReduceSum": "sum",
    "ReduceMin": "min",
    "ReduceMax": "max",
    "ReduceSumSquare": "sumsq",
}
# A step of the same name, whatever its case.
FUNCTIONS = (
    "Neg Abs Sqrt Reciprocal Relu Floor Ceil Round Exp Log Tanh Sigmoid Erf HardSwish".split()
)
# Each further input is the operand of one such step.
BINARY = {name: name for name in "Add Sub Mul Div Equal Less Greater".split()} | {
    "Sum": "add",
    "Max": "maximum",
    "Min": "minimum",
    "LessOrEqual": "less_equal",
    "GreaterOrEqual": "greater_equal",
}
NORMS = [f"{kind}Normalization" for kind in ("Layer", "Instance", "Lp", "MeanVariance")]
ARITHMETIC = [
    *"Mean PRelu Where LeakyRelu Clip HardSigmoid Softmax LogSoftmax TopK".split(),
    *(*FUNCTIONS, *BINARY, *NORMS),
]
OPERATORS = [
    *"Cast QuantizeLinear DequantizeLinear Concat Pad Tile Expand Gather".split(),
    *"ArgMax ArgMin GlobalMaxPool MaxPool AveragePool Resize".split(),
    *REDUCTIONS,
    *ARITHMETIC,
]


def attributes_of(node: Any) -> Attributes:
    values = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
    return {name: v.decode() if isinstance(v, bytes) else v for name, v in values.items()}


def pooling(reduction: str, given: Attributes, x: Array, result: Array) -> str:
    """A pad, windows and a reduction. The result's shape says how far the last window reaches."""
    sizes = np.array(given["kernel_shape"])
    ones = np.ones_like(sizes)
    steps, dilations = (np.array(given.get(name, ones)) for name in ("strides", "dilations"))
    extents, counts = np.array(x.shape[2:]), np.array(result.shape[2:])
    excess = np.maximum((counts - 1) * steps + (sizes - 1) * dilations + 1 - extents, 0)
    before, after = {
        "SAME_UPPER": (excess // 2, (excess + 1) // 2),
        "SAME_LOWER": ((excess + 1) // 2, excess // 2),
    }.get(given.get("auto_pad", ""), np.split(np.array(given.get("pads", [0, 0] * len(sizes))), 2))
    lowest = -math.inf if x.dtype.kind == "f" else np.iinfo(x.dtype).min
    axes = list(range(2, x.ndim))
    chain = [
        f"pad before={[0, 0, *before]} after={[0, 0, *np.maximum(excess - before, 0)]} "
        f"value={lowest if reduction == 'max' else 0}",
        f"windows axis={axes} size={[*sizes]} step={[*steps]} dilation={[*dilations]}",
        f"{reduction} {list(range(-len(sizes), 0))}",
    ]
    # The mean has divided by the whole window. That is put right afterwards, an axis at a time.
    for i, axis in enumerate(axes if reduction == "mean" else []):
        starts = np.arange(counts[i]) * steps[i] - before[i]
        places = starts[:, None] + np.arange(sizes[i]) * dilations[i]
        first, end = 0, extents[i]
        if given.get("count_include_pad"):
            first, end = -before[i], extents[i] + after[i]
        counted = ((places >= first) & (places < end)).sum(1)
        if (counted < sizes[i]).any():
            chain.append(f"normalize axis={axis} scale={(sizes[i] / counted).tolist()}")
    return " | ".join(chain)


def resizing(node: Any, inputs: list[Array], result: Array) -> str:
    given = attributes_of(node)
    mode = given.get("mode", "nearest")
    grid = given.get("coordinate_transformation_mode", "half_pixel")
    # An input that is left out has no name, and no file.
    scales = dict(zip(filter(None, node.input), inputs)).get(node.input[2], np.empty(0))
    by_axis = dict(zip(given.get("axes", range(4)), scales.tolist()))
    amounts = f"scale=({by_axis[2]},{by_axis[3]})" if by_axis else f"size={result.shape[2:]}"
    step = f"resize axis=(2,3) {amounts} mode={mode}"
    if mode == "cubic":
        step += f" a={given.get('cubic_coeff_a', -0.75)}"
    if given.get("exclude_outside"):
        step += " antialias"  # Where it enlarges, that only drops the taps beyond the edges.
    rounding = given.get("nearest_mode", "round_prefer_floor")
    if (grid, rounding) == ("tf_half_pixel_for_nn", "round_prefer_floor"):
        grid, rounding = "half_pixel", "ceil"  # Its places lie half an element further on.
    if mode == "nearest":
        step += f" rounding={rounding}"
    if grid != "pytorch_half_pixel":
        return f"{step} grid={grid}"
    # That grid differs only for a size of 1, where it takes the first element.
    return f"slice {','.join(':1' if size == 1 else ':' for size in result.shape)} | {step}"


def norm(op_type: str, given: Attributes, rank: int) -> str:
    eps = f"eps={given.get('epsilon', 1e-5)}"
    match op_type:
        case "LayerNormalization":
            axes = list(range(given.get("axis", -1) % rank, rank))
            return f"layer_norm {axes} {eps} | mul x1 | add x2"
        case "InstanceNormalization":
            planes = f"reshape {[-1] + [1] * (rank - 2)}"
            chain = f"layer_norm {list(range(2, rank))} {eps} | mul w | add b"
            return f"w = x1 | {planes} ; b = x2 | {planes} ; {chain}"
        case "MeanVarianceNormalization":
            return f"layer_norm {given.get('axes', [0, 2, 3])} eps=0"
    axis = given.get("axis", -1)
    return f"l2_norm {axis}" if given.get("p", 2) == 2 else f"s = abs | sum {axis} keepdims ; div s"


def arithmetic(node: Any, inputs: list[Array], expected: Array) -> str:
    given = attributes_of(node)
    others = [f"x{i}" for i in range(1, len(inputs))]
    match node.op_type:
        case name if name in BINARY:
            return " | ".join(["x", *(f"{BINARY[name]} {other}" for other in others)])
        case "Mean":
            return " | ".join([*(f"add {other}" for other in others), f"div {len(inputs)}"])
        case "PRelu":
            return "m = less 0 ; mul x1 | where m,x"
        case "Where":
            return "x1 | where x,x2"
        case "LeakyRelu":
            return f"leaky_relu alpha={given.get('alpha', 0.01)}"
        case "HardSigmoid":
            return f"hardsigmoid alpha={given.get('alpha', 0.2)} beta={given.get('beta', 0.5)}"
        case "Clip":  # An input that is left out has no name, and no file.
            sides = [side for side, name in zip(("min", "max"), node.input[1:]) if name]
            return " ".join(["clip", *(f"{s}={x.item()}" for s, x in zip(sides, inputs[1:]))])
        case "Softmax" | "LogSoftmax":
            return f"{node.op_type} {given.get('axis', -1)}"
        case "TopK":
            wanted = "values" if expected.dtype == inputs[0].dtype else "indices"
            largest = given.get("largest", 1)
            return f"topk {given.get('axis', -1)} k={inputs[1].item()} largest={largest} {wanted}"
        case name if name in NORMS:
            return norm(name, given, expected.ndim)
    return str(node.op_type)


def steps_of(node: Any, inputs: list[Array], expected: Array) -> str:
    if node.op_type in ARITHMETIC:
        return arithmetic(node, inputs, expected)
    given = attributes_of(node)
    numbers = inputs[1].tolist() if len(inputs) > 1 else []
    keep_dims = f"keepdims={given.get('keepdims', 1)}"
    match node.op_type:
        case "Cast":
            return f"cast {expected.dtype}"
        case "Concat":
            return f"concat {','.join(f'x{i}' for i in range(len(inputs)))} axis={given['axis']}"
        case "Pad":
            rank, mode = inputs[0].ndim, given.get("mode", "constant")
            value = f"value={inputs[2].item()}" if len(inputs) > 2 else ""
            return f"pad before={numbers[:rank]} after={numbers[rank:]} mode={mode} {value}"
        case "Tile":
            return f"tile {numbers}"
        case "Expand":  # It stretches the shape to the tensor too.
            return f"broadcast {np.broadcast_shapes(inputs[0].shape, numbers)}"
        case "Gather":
            return f"gather x1 axis={given.get('axis', 0)}"
        case "ArgMax" | "ArgMin":
            last = given.get("select_last_index", 0)
            return f"{node.op_type} {given.get('axis', 0)} {keep_dims} last={last}"
        case "GlobalMaxPool":
            return f"max {list(range(2, expected.ndim))} keepdims"
        case "MaxPool" | "AveragePool":
            reduction = "max" if node.op_type == "MaxPool" else "mean"
            return pooling(reduction, given, inputs[0], expected)
        case "Resize":
            return resizing(node, inputs, expected)
        case name if name in REDUCTIONS:
            axes = given.get("axes", numbers) or ([] if given.get("noop_with_empty_axes") else None)
            return f"{REDUCTIONS[name]} axis={axes} {keep_dims}"
    step = "dequantize" if node.op_type == "DequantizeLinear" else f"quantize {expected.dtype}"
    return f"{step} scale=x1 zero=x2 axis={given.get('axis', 1)}"
