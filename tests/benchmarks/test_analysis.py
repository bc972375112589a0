"""The arithmetic behind the published figures, on made-up measurements."""

import unittest

import numpy as np
from analysis import case_list, comparison, numpy_case, page, plot
from analysis.camera_jobs import jobs_of, missed_by_jobs
from analysis.case_list import Case
from analysis.comparison import Result
from analysis.overheads import Overheads
from model.corrections import corrected
from model.figures import COLUMNS, Figures


def figures(default: int = 1000, **columns: int) -> Figures:
    return dict.fromkeys(COLUMNS, default) | columns


def result(name: str, steps: str, ours: Figures, **peers: Figures) -> Result:
    return Result(Case(name, "f32", (4, 4), steps), ours, figures(), peers)


class Comparison(unittest.TestCase):
    def test_a_family_follows_from_the_steps(self) -> None:
        families = [case.family for case in case_list.read(case_list.STANDARD)]
        counts = {family: families.count(family) for family in families}
        self.assertEqual(counts, {"permute": 18, "slice": 13, "mean": 15, "chain": 6})

    def test_every_listed_case_has_memcpy_and_a_peer_on_record(self) -> None:
        recorded = comparison.recorded()
        for case in (case for path in case_list.RACED for case in case_list.read(path)):
            self.assertGreater(set(recorded[case]), {"memcpy"}, case.name)

    def test_the_fastest_peer_is_chosen_core_by_core(self) -> None:
        r = result("a", "mean 0", figures(), x=figures(9000, n1=2000), y=figures(9000, v2=3000))
        self.assertEqual((r.speed_up("n1"), r.speed_up("v2"), r.speed_up("a55")), (2, 3, 9))

    def test_a_slow_case_is_a_miss(self) -> None:
        for ours, missed in [(figures(n1=1052, a55=1249), 0), (figures(n1=1053, a55=1251), 2)]:
            misses = comparison.missed_by_cases([result("slow", "mean 0", ours, x=figures())])
            self.assertEqual([miss[:10] for miss in misses], ["case: slow"] * missed)

    def test_a_case_of_over_a_megabyte_may_be_a_tenth_slower(self) -> None:
        for cycles, moved, missed in [
            (1111, 10**6, 1),
            (1111, 10**6 + 1, 0),
            (1112, 10**7, 1),
        ]:
            slow = result("a", "mean 0", figures(v2=cycles), libyuv=figures())
            slow.memcpy["l2_fill_bytes"] = moved
            self.assertEqual(len(comparison.missed_by_cases([slow])), missed)
            misses = comparison.missed_by_list(case_list.ELEMENTWISE, [slow])
            self.assertEqual(sum(miss.startswith("case") for miss in misses), 1)

    def test_each_list_has_a_mean_of_its_own_to_meet(self) -> None:
        results = [result("a", "mean 0", figures(), opencv=figures(1470))]
        self.assertEqual(comparison.missed_by_list(case_list.STANDARD, results), [])
        self.assertEqual(len(comparison.missed_by_list(case_list.MODELS, results)), 2)

    def test_a_resize_of_feature_maps_must_be_level_with_the_fastest_peer(self) -> None:
        for cycles, missed in [(1000, 0), (1001, 1)]:
            results = [result("a", "resize", figures(v2=cycles), acl=figures())]
            misses = comparison.missed_by_list(case_list.FEATURE_MAPS, results)
            self.assertEqual(len(misses), missed)

    def test_plain_yuv_is_held_to_more_than_the_cameras_other_cases(self) -> None:
        for name, peer, missed in [
            ("nv12_to_rgb", 1200, 0),
            ("i420_to_rgb", 1199, 1),
            ("face_warp", 950, 0),
            ("face_warp", 949, 1),
        ]:
            results = [result(name, "warp", figures(), libyuv=figures(1500, n1=peer))]
            results[0].memcpy["l2_fill_bytes"] = 10**7
            misses = comparison.missed_by_list(case_list.CAMERA, results)
            self.assertEqual([miss[:4] for miss in misses], ["mean"] + ["case"] * missed)

    def test_every_peer_of_a_camera_case_has_its_distance_on_record(self) -> None:
        recorded = comparison.recorded()
        for path in (case_list.CAMERA, case_list.MORE_CAMERA):
            cases = case_list.read(path)
            labels = {f"{c.name}/{who}" for c in cases for who in recorded[c] if who != "memcpy"}
            self.assertEqual(set(comparison.recorded_distances(path)), labels)

    def test_a_camera_job_is_missed_just_past_its_limits(self) -> None:
        table = {"job/twenty_boxes,1,2073600": figures(n1=2_300_000)}
        table |= {"job/letterbox_i8_nhwc,3,2073599": figures(n1=1_800_001)}
        cycles, workspace = missed_by_jobs(jobs_of(table))
        self.assertIn("letterbox_i8_nhwc takes 1800001", cycles)
        self.assertIn("twenty_boxes has 2073600", workspace)

    def test_a_chain_of_arithmetic_is_held_to_the_fills_of_memcpy(self) -> None:
        for path, name, fills, missed in [
            (case_list.ELEMENTWISE_CHAINS, "swiglu", 1300, 0),
            (case_list.ELEMENTWISE_CHAINS, "swiglu", 1301, 1),
            (case_list.DEDICATED, "rotary", 2100, 0),
            (case_list.DEDICATED, "rotary", 2101, 1),
            (case_list.ROWS, "softmax_masked", 1501, 1),
            (case_list.ROWS, "softmax_logits", 2000, 0),
        ]:
            results = [result(name, "exp", figures(l1_fill_bytes=fills), acl=figures(2000))]
            self.assertEqual(len(comparison.missed_by_list(path, results)), missed, name)

    def test_each_family_has_a_mean_to_meet_against_the_tensor_libraries(self) -> None:
        results = [
            result("a", steps, figures(), acl=figures(5000), opencv=figures())
            for steps in ("mean 0", "slice :")
        ]
        misses = [miss.split(" is ")[0] for miss in comparison.missed_by_families(results)]
        self.assertEqual(misses, ["mean: slice on n1", "mean: slice on v2"])

    def test_traffic_may_pass_the_leanest_peers_by_a_tenth_and_a_page(self) -> None:
        peer = figures(10_000)
        for fills, missed in [(15_096, 0), (15_097, 1)]:
            results = [result("a", "mean 0", figures(l2_fill_bytes=fills), x=peer)]
            self.assertEqual(len(comparison.missed_by_cases(results)), missed)

    def test_overheads_are_missed_just_past_their_limits(self) -> None:
        table = {"plan/a": figures(3000), "plan/b": figures(3001), "loop/nested": figures()}
        table |= {"loop/macro": figures(1050), "loop/callback": figures(v2=1051)}
        table |= {"graph/100": figures(200), "graph/1000": figures(2999)}
        table |= {"graph/10000": figures(40001)}
        table |= {"reshape/c,2,1": figures(6000), "reshape/d,2,1": figures(6001)}
        planning, loop, graph, reshape = Overheads(table).missed_targets()
        self.assertIn("b takes 3001", planning)
        self.assertIn("callback", loop)
        self.assertIn("10000 outputs", graph)
        self.assertIn("d takes 6001", reshape)

    def test_the_model_respells_only_for_the_core_that_needs_it(self) -> None:
        store = "st3 { v0.16b, v1.16b, v2.16b }, [x1]"
        self.assertEqual(corrected(f"{store}, #48", "n1"), [store, f"{store}, #48"])
        self.assertEqual(corrected(store, "v2"), [store])
        lanes = "st2 { v0.d, v1.d }[1], [x1]"
        self.assertEqual(corrected(lanes, "n1"), [lanes, lanes])
        self.assertEqual(corrected("stp q0, q1, [x2]", "a55"), ["str q0, [x2]", "str q1, [x2]"])

    def test_the_a55_gets_the_price_of_what_assembly_uses(self) -> None:
        for line, costed in {
            "ld1 { v0.16b }, [x1], #16": "ld1 { v0.16b }, [x1]; add x1, x1, #16",
            "ld1 { v0.s }[1], [x1], x2": "ld1 { v0.s }[1], [x1]; add x1, x1, x2",
            "ld1 { v0.s }[1], [x1]": "ld1 { v0.s }[1], [x1]",
            "st1 { v0.4s, v1.4s }, [x2], #32": "str q0, [x2]; str q1, [x2]; add x2, x2, #32",
            "st1 { v7.8b }, [sp]": "str d7, [sp]",
            "st1 { v7.h }[3], [x2]": "str h7, [x2]",
            "mla v0.8h, v1.8h, v2.h[1]": "mul v0.8h, v1.8h, v2.h[1]",
            "umlsl2 v0.4s, v1.8h, v2.8h": "umull2 v0.4s, v1.8h, v2.8h",
            "sdot v0.4s, v1.16b, v2.4b[1]": "mul v0.16b, v1.16b, v2.16b",
            "fmla v0.4s, v1.4s, v2.4s": "fmla v0.4s, v1.4s, v2.4s",
            "trn2 v0.2d, v1.2d, v2.2d": "add v0.2d, v1.2d, v2.2d",
            "ext v0.8b, v1.8b, v2.8b, #3": "add v0.8b, v1.8b, v2.8b",
            "extr x0, x1, x2, #3": "extr x0, x1, x2, #3",
        }.items():
            self.assertEqual(corrected(line, "a55"), costed.split("; "))
            self.assertEqual(corrected(line, "v2"), [line])


class Page(unittest.TestCase):
    def test_the_summary_gives_the_mean_the_median_and_the_worst(self) -> None:
        results = [result("a", "mean 0", figures(), x=figures(k)) for k in (1000, 2000, 32000)]
        self.assertIn(
            "| 3 means | Neoverse N1 | 4.00 | 2.00 | 1.00 | 1.00 |",
            page.summary({"means": results}),
        )

    def test_a_list_that_was_not_measured_keeps_its_rows_and_its_misses(self) -> None:
        old, new = ([result("a", "exp", figures(), x=figures(k))] for k in (2000, 3000))
        earlier = page.summary({"first list": old, "second": old})
        self.assertEqual(
            page.summary({"first list": None, "new": None, "second": new}, earlier),
            page.summary({"first list": old, "second": new}),
        )
        earlier = page.misses({"a.tsv": ["slow, too"], "b.tsv": ["slow"]})
        self.assertEqual(page.misses({"b.tsv": []}, earlier), page.misses({"a.tsv": ["slow, too"]}))

    def test_only_the_marked_parts_are_rewritten(self) -> None:
        text = "a\n<!-- begin x -->old<!-- end x -->\nb"
        rewritten = page.with_parts(text, {"x": "new"})
        self.assertEqual(rewritten, "a\n<!-- begin x -->\n\nnew\n\n<!-- end x -->\nb")
        with self.assertRaises(ValueError):
            page.with_parts(text, {"y": "new"})

    def test_the_axis_encloses_every_value(self) -> None:
        self.assertEqual(plot.ticks_around([0.9, 12]), [0.5, 1, 2, 5, 10, 20])
        self.assertEqual(plot.ticks_around([1]), [1, 2])


class NumPy(unittest.TestCase):
    def test_a_reshape_that_copies_is_part_of_the_timed_work(self) -> None:
        prepared = numpy_case.prepare(
            Case("a", "u8", (3, 4), "permute 1,0 | reshape 12 | slice ::-2")
        )
        prepared.source[:] = np.arange(12).reshape(3, 4)
        prepared.run()
        self.assertEqual(prepared.result.tolist(), [11, 3, 6, 9, 1, 4])

    def test_a_mean_is_taken_of_the_view(self) -> None:
        prepared = numpy_case.prepare(Case("a", "f32", (3, 2), "slice 1: | mean 0"))
        prepared.source[:] = np.arange(6).reshape(3, 2)
        prepared.run()
        self.assertEqual(prepared.result.tolist(), [3, 4])

    def test_a_case_grows_on_an_axis_that_adds_work(self) -> None:
        self.assertEqual(numpy_case.enlarged(Case("a", "u8", (2, 9), "permute 1,0")).shape, (2, 90))
        self.assertEqual(numpy_case.enlarged(Case("a", "u8", (2, 9), "slice :,:4")).shape, (20, 9))


if __name__ == "__main__":
    unittest.main()
