"""Runs that bring what the model did not record, and sessions that are set up unusually."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime as ort

from functions import silu
from graphs import Feeds, Graph, Model, one_node, random_feeds
from sessions import DEFAULT, DEVICES, NAME, TAKE_ALL, ProviderTest, Session, assert_same, logged


def gaining() -> Model:
    """A model that is taken by default."""
    return one_node("Transpose", [32, 16, 8, 4], perm=[2, 1, 0, 3])


class ReplacedConstants(ProviderTest):
    """AddInitializer swaps a constant after the provider has chosen its nodes."""

    def check(self, model: Model, name: str, replacement: Any) -> Session:
        value = ort.OrtValue.ortvalue_from_numpy(np.asarray(replacement))
        feeds = random_feeds(model)
        session = self.compare(
            model,
            feeds,
            tolerance=1e-6,
            configure=lambda options: options.add_initializer(name, value),
        )
        self.assertTrue(session.taken())
        self.assertFalse(np.array_equal(session.run(feeds)[0], Session(model, None).run(feeds)[0]))
        return session

    def test_an_index_a_value_or_a_number(self) -> None:
        self.check(one_node("Gather", [4, 5], 1), "c0", 3)
        self.check(one_node("Pad", [4], [1, 1], 7.0), "c1", np.float32(9))
        self.check(one_node("Mul", [4], 2.0), "c0", np.float32(3))
        self.check(one_node("Slice", [4, 5], [0], [2]), "c1", [3])

    def test_a_weight_of_a_smaller_shape(self) -> None:
        model = one_node("Concat", [2, 64], np.ones([4096, 64], np.float32), axis=0)
        self.check(model, "c0", np.zeros([3, 64], np.float32))

    def test_a_parameter_that_the_library_lacks(self) -> None:
        session = self.check(one_node("Pow", [4], 2.0), "c0", np.float32(4))
        self.assert_logged(session, 'handed back the partition of Pow "n0": its exponent')


class StaleShapes(ProviderTest):
    """The shapes were inferred at one size, and the input's first extent was then set free."""

    def check(self, graph: Graph, result: str, size: int) -> Session:
        model = graph.model(graph.node("Cos", result))
        model = onnx.shape_inference.infer_shapes(model)
        model.graph.output[0].ClearField("type")
        model.graph.input[0].type.tensor_type.shape.dim[0].dim_param = "N"
        feeds = random_feeds(model, size)
        self.compare(model, feeds, DEFAULT, 1e-5)
        return self.compare(model, feeds, TAKE_ALL, 1e-5)

    def turned(self, graph: Graph, first: str = "Sin") -> str:
        x = graph.node(first, graph.input([32, 16, 1, 32]))
        return graph.node("Transpose", x, perm=[2, 1, 0, 3])

    def test_a_linear_resize(self) -> None:
        for first in "Relu", "Sin":
            graph = Graph()
            scales = [1.0, 1.0, 1.5, 4.0]
            self.check(
                graph,
                graph.node("Resize", self.turned(graph, first), "", scales, mode="linear"),
                33,
            )

    def test_a_nearest_resize(self) -> None:
        graph = Graph()
        given = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
        resized = graph.node("Resize", self.turned(graph), "", "", [1, 16, 96, 32], **given)
        self.assert_logged(self.check(graph, resized, 224), "handed back")

    def test_a_crop_into_the_padding(self) -> None:
        graph = Graph()
        padded = graph.node("Pad", self.turned(graph), [0, 0, -4, 0, 0, 0, 3, 0])
        self.assert_logged(self.check(graph, padded, 3), "handed back")

    def test_another_rank_after_a_shape_that_a_run_gives(self) -> None:
        graph = Graph()
        shaped = graph.node("Reshape", graph.input([512]), graph.input(["rank"], np.int64))
        model = graph.model(silu(graph, graph.node("Transpose", shaped)))
        model.graph.value_info.append(onnx.helper.make_tensor_value_info(shaped, 1, [16, 32]))
        for shape in [32, 16], [8, 8, 8], [2] * 9:
            feeds: Feeds = random_feeds(model) | {"x1": np.array(shape)}
            session = self.compare(model, feeds, tolerance=1e-6, optimise=False)
            self.assertEqual("handed back" in "".join(session.log), len(shape) > 8)


class Saving(ProviderTest):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_runs(self, saved: Path, provider: dict[str, str] | None = None) -> None:
        feeds = random_feeds(gaining())
        assert_same(Session(saved, provider).run(feeds), Session(gaining(), None).run(feeds))

    def test_a_session_that_saves_its_context_takes_nothing(self) -> None:
        def configure(options: Any) -> None:
            options.add_session_config_entry("ep.context_enable", "1")
            options.add_session_config_entry("ep.context_file_path", f"{self.folder}/c.onnx")

        session = Session(gaining(), DEFAULT, configure=configure)
        self.assertEqual(session.taken(), [])
        self.assert_logged(session, "ep.context_enable is set")

    def test_the_model_compiler_gives_a_model_that_runs(self) -> None:
        options = ort.SessionOptions()
        options.add_provider_for_devices(DEVICES, DEFAULT)
        with logged([]):
            compiler = ort.ModelCompiler(options, gaining().SerializeToString())
            compiler.compile_to_file(f"{self.folder}/compiled.onnx")
        self.assert_runs(self.folder / "compiled.onnx")

    def test_a_session_with_partitions_saves_as_ort_but_not_as_onnx(self) -> None:
        def save_as(name: str, options: Any) -> None:
            options.optimized_model_filepath = str(self.folder / name)

        Session(gaining(), DEFAULT, configure=partial(save_as, "saved.ort"))
        self.assert_runs(self.folder / "saved.ort")
        with self.assertRaisesRegex(Exception, "compiled nodes"):
            Session(gaining(), DEFAULT, configure=partial(save_as, "saved.onnx"))


class Policies(ProviderTest):
    def test_a_selection_policy_picks_the_provider_once_it_is_registered(self) -> None:
        policy = ort.OrtExecutionProviderDevicePolicy.PREFER_CPU
        session = Session(
            gaining(), None, configure=lambda options: options.set_provider_selection_policy(policy)
        )
        self.assertIn(NAME, session.inner.get_providers())
        self.assertNotIn(NAME, Session(gaining(), None).inner.get_providers())
