"""The provider on AArch64, through ONNX Runtime's C interface, under QEMU."""

import numpy as np

import aarch64
from functions import repeat_heads
from graphs import Array, Graph, random_feeds
from networks import assert_close, load, with_scores
from random_models import random_model
from sessions import ProviderTest, Session, assert_same


def arrays(result: aarch64.Result, like: list[Array]) -> list[Array]:
    pairs = zip(result.outputs, like, strict=True)
    return [np.frombuffer(data, each.dtype).reshape(each.shape) for data, each in pairs]


class AArch64(ProviderTest):
    def test_networks_give_the_outputs_of_onnx_runtime(self) -> None:
        for name, least_taken in (
            ("shufflenet_v2", 90),
            ("smollm_decode", 100),
            ("mobilenet_v3", 30),
        ):
            with self.subTest(name):
                model, feeds = load(name)
                expected = Session(with_scores(model), None).run(feeds)
                (result,) = aarch64.run([(model, feeds)], "default", runs=1)
                self.assertGreaterEqual(result.taken, least_taken)
                assert_close(arrays(result, expected), expected)

    def test_what_is_taken_of_random_models_is_right_and_takes_fewer_instructions(self) -> None:
        models = [random_model(seed, [2000, 20000][seed % 2], most_nodes=5) for seed in range(150)]
        cases = [(model, random_feeds(model)) for model in models]
        without, with_provider = aarch64.run(cases, "none"), aarch64.run(cases, "default")
        taken = [seed for seed, result in enumerate(with_provider) if result.taken]
        self.assertGreater(len(taken), 30)
        for seed in taken:
            with self.subTest(seed=seed):
                like = Session(models[seed], None).run(cases[seed][1])
                assert_same(arrays(with_provider[seed], like), arrays(without[seed], like), 2e-5)
                self.assertLess(with_provider[seed].instructions, without[seed].instructions)

    def test_a_cache_that_grows_on_every_call_gains_at_any_length(self) -> None:
        """Four blocks share each compile. Their keys are transposed once for three heads."""
        graph = Graph()
        outputs = []
        for _ in range(4):
            past, new = graph.input([1, 2, "n", 64]), graph.input([1, 2, 1, 64])
            cache = graph.node("Concat", past, new, axis=2)
            keys = graph.node("Transpose", repeat_heads(graph, cache, 3), perm=[0, 1, 3, 2])
            outputs += [cache, graph.node("MatMul", graph.input([1, 6, 1, 64]), keys)]
        model = graph.model(*outputs)
        cases = [(model, random_feeds(model, length)) for length in (1, 300)]
        earlier = random_feeds(model, 2)
        results = [aarch64.run(cases, mode, earlier=earlier) for mode in ("none", "default")]
        for (_, feeds), without, with_provider in zip(cases, *results):
            like = Session(model, None).run(feeds)
            assert_same(arrays(with_provider, like), like, 1e-5)
            self.assertLess(with_provider.instructions, 0.9 * without.instructions)
