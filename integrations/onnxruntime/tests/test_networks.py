"""Whole networks give ONNX Runtime's own outputs, by default and with every node taken."""

import re
from pathlib import Path

import numpy as np
import onnx

from graphs import Feeds, Model, random_feeds
from networks import NETWORKS, assert_close, decoding_step, load, with_scores
from sessions import DEFAULT, TAKE_ALL, ProviderTest, Session

ONNX_DATA = Path(onnx.__file__).parent / "backend/test/data"


def with_random_weights(model: Model) -> Model:
    """ONNX's light models make each weight by filling a shape with one number."""
    random = np.random.default_rng(0)
    shapes = {each.name: onnx.numpy_helper.to_array(each) for each in model.graph.initializer}
    for node in [node for node in model.graph.node if node.op_type == "ConstantOfShape"]:
        shape = shapes[node.input[0]]
        values = random.random(shape, np.float32) + 0.5  # A variance must be positive.
        if len(shape) > 1:
            values = (values - 1) * np.float32(4 / np.sqrt(np.prod(shape[1:])))
        constant = onnx.helper.make_node(
            "Constant", [], node.output, value=onnx.numpy_helper.from_array(values)
        )
        node.CopyFrom(constant)
    return model


class Networks(ProviderTest):
    def check(self, model: Model, feeds: Feeds) -> None:
        expected = Session(model, None, threads=2).run(feeds)
        for provider in DEFAULT, TAKE_ALL:
            session = Session(model, provider, threads=2)
            assert_close(session.run(feeds), expected)
        self.assertTrue(session.taken())

    def test_the_four_networks(self) -> None:
        for name in NETWORKS:
            with self.subTest(name):
                model, feeds = load(name)
                self.check(with_scores(model), feeds)

    def test_encoders_and_a_mobile_network(self) -> None:
        for name in "vit", "bert", "mobilenet_v3":
            with self.subTest(name):
                self.check(*load(name))

    def test_a_decoder_whose_cache_grows_from_nothing(self) -> None:
        model, _ = load("smollm_growing")
        reference, session = Session(model, None), Session(model, TAKE_ALL)
        for length in 0, 1, 2, 40:
            feeds = decoding_step(model, length)
            assert_close(session.run(feeds), reference.run(feeds))
        self.assertEqual(
            set(re.findall(r"\] (?:left|handed back) (\w+)", "".join(session.log))),
            {"MatMul", "Range", "Sin", "Cos", "ConstantOfShape", "ScatterND"},
        )

    def test_networks_of_onnx(self) -> None:
        for name in "squeezenet", "shufflenet", "inception_v1", "inception_v2":
            with self.subTest(name):
                model = with_random_weights(onnx.load(ONNX_DATA / f"light/light_{name}.onnx"))
                self.check(model, random_feeds(model))

    def test_shufflenet_has_a_partition_for_each_shuffle(self) -> None:
        partitions = Session(load("shufflenet_v2")[0], DEFAULT).partitions()
        self.assertEqual(sum("Transpose" in each for each in partitions), 16)
