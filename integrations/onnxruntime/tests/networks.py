"""Real networks, with seeded random weights.

    networks.py NAME MODEL.onnx

The files in models/ are exports at opset 17 of torchvision's and transformers' architectures, with
the float weights left out. SmolLM has four layers, and ViT-S and the BERT of MiniLM's width have two.
SmolLM and LR-ASPP end in an argmax. In smollm_growing, the length of the cache is unknown.
"""

import gzip
import math
import sys
from pathlib import Path

import numpy as np
import onnx

from graphs import Array, Feeds, Model, random_feeds

NETWORKS = ["shufflenet_v2", "lraspp", "swin_t", "smollm_decode"]
MORE_NETWORKS = ["smollm_growing", "smollm_prefill", "vit", "bert", "mobilenet_v3"]


def decoding_step(model: Model, length: int) -> Feeds:
    """The inputs of smollm_growing, for a cache of so many tokens."""
    return random_feeds(model, length) | {"mask": np.ones([1, length + 1], np.int64)}


def load(name: str) -> tuple[Model, Feeds]:
    with gzip.open(Path(__file__).with_name("models") / f"{name}.onnx.gz") as file:
        model = onnx.load_from_string(file.read())
    random = np.random.default_rng(0)
    constants = [a.t for node in model.graph.node for a in node.attribute if a.HasField("t")]
    for tensor in [*model.graph.initializer, *constants]:
        count = math.prod(tensor.dims)
        is_left_out = count and not (tensor.raw_data or tensor.float_data)
        if tensor.data_type == onnx.TensorProto.FLOAT and is_left_out:
            spread = math.sqrt(1.5 * tensor.dims[0] / count) if len(tensor.dims) > 1 else 0.3
            weights = random.standard_normal(count, np.float32) * np.float32(spread)
            tensor.raw_data = weights.tobytes()
    feeds = decoding_step(model, 511) if name == "smollm_growing" else random_feeds(model)
    return model, {k: np.ones_like(v) if "mask" in k else v for k, v in feeds.items()}


def with_scores(model: Model) -> Model:
    """Makes what a last argmax reads an output too: the winner alone would hide most errors."""
    last = model.graph.node[-1]
    if last.op_type == "ArgMax":
        model.graph.output.append(onnx.helper.make_empty_tensor_value_info(last.input[0]))
    return model


def assert_close(actual: list[Array], expected: list[Array]) -> None:
    """Rounding may move a float by 1e-4 of the largest, and so change 1 argmax in 1,000."""
    for one, other in zip(actual, expected, strict=True):
        np.testing.assert_equal((one.dtype, one.shape), (other.dtype, other.shape))
        if other.dtype.kind == "f":
            np.testing.assert_(
                np.isfinite(other).all() and np.ptp(other) > 0, "a degenerate output"
            )
            np.testing.assert_allclose(one, other, rtol=0, atol=1e-4 * np.abs(other).max())
        else:
            np.testing.assert_array_less(np.mean(one != other), 1e-3)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in NETWORKS:
        sys.exit(f"usage: networks.py {'|'.join(NETWORKS)} MODEL.onnx")
    onnx.save(load(sys.argv[1])[0], sys.argv[2])
