"""Buffers that ONNX Runtime accepts, and that the library would refuse as they are."""

import tempfile
from pathlib import Path

import numpy as np
import onnx

from graphs import Array, Graph, one_node, random_feeds
from sessions import DEFAULT, TAKE_ALL, ProviderTest, Session, assert_same, logged


def misaligned(array: Array) -> Array:
    moved = np.frombuffer(bytearray(1) + array.tobytes(), array.dtype, offset=1)
    return moved.reshape(array.shape)


def run_into(session: Session, feeds: dict[str, Array], output: Array) -> None:
    """Runs a model of one output on the arrays' own memory."""
    binding = session.inner.io_binding()
    for name, array in feeds.items():
        binding.bind_input(name, "cpu", 0, array.dtype, array.shape, array.ctypes.data)
    name = session.inner.get_outputs()[0].name
    binding.bind_output(name, "cpu", 0, output.dtype, output.shape, output.ctypes.data)
    with logged(session.log):
        session.inner.run_with_iobinding(binding)


class Buffers(ProviderTest):
    def test_a_misaligned_input_and_output(self) -> None:
        model = one_node("Transpose", [4, 5])
        x, y = misaligned(random_feeds(model)["x0"]), misaligned(np.zeros([5, 4], np.float32))
        session = Session(model, TAKE_ALL)
        run_into(session, {"x0": x}, y)
        self.assertEqual(session.taken(), ["Transpose"])
        assert_same([y], [x.T])

    def test_external_weights_at_any_offset(self) -> None:
        """Misaligned ones must be copied in each run, which costs more than is gained."""
        for offset, gains in (3, False), (4, True):
            graph = Graph()
            flags = graph.node("Max", np.ones(offset, np.uint8), graph.input([1], np.uint8))
            table = np.arange(2**20, dtype=np.float32).reshape(-1, 512)
            rows = graph.node("Gather", table, graph.input([16], np.int64))
            turned = graph.node("Transpose", graph.node("Reshape", rows, [16, 32, 16]))
            model = graph.model(flags, turned)
            feeds = random_feeds(model)
            expected = Session(model, None).run(feeds)
            for weights in model.graph.initializer[:2]:
                onnx.external_data_helper.set_external_data(weights, "weights")
            with self.subTest(offset=offset), tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "model.onnx")
                onnx.save(model, path)
                for provider, is_taken in (TAKE_ALL, True), (DEFAULT, gains):
                    session = Session(path, provider)
                    assert_same(session.run(feeds), expected)
                    self.assertEqual("Gather" in session.taken(), is_taken)

    def test_a_state_that_is_updated_in_place(self) -> None:
        graph = Graph()
        joined = graph.node("Concat", graph.input([4, 2]), graph.input([4, 8]), axis=1)
        model = graph.model(graph.node("Slice", joined, [0], [8], [1]))
        feeds = random_feeds(model)
        expected = Session(model, None).run(feeds)
        session = Session(model, TAKE_ALL)
        run_into(session, feeds, feeds["x1"])
        self.assertEqual(session.taken(), ["Concat", "Slice"])
        assert_same([feeds["x1"]], expected)
