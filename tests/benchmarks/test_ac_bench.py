"""ac-bench and chart.py from the command line. No test looks at how long anything takes."""

import os
import resource
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from analysis import case_list, timings
from model.programs import REPOSITORY

EMULATOR = os.environ["AC_EMULATOR"].split()
BRIEFLY = "--benchmark_min_time=0.0001"
CASES = """\
# a comment, then a blank line

turned\tu8\t5x7x3\tpermute 2,0,1
picked\ti16\t4x9x2\tslice -1,None,::-2
pooled\ti8\t2x3x3x4\tmean 1,2
chained\tf16\t6x8\treshape 2,3,8 | slice :,1: | mean -1 | unsqueeze 0
"""
NAMES = ["turned", "picked", "pooled", "chained"]


def run(*command: str | Path, **settings: Any) -> subprocess.CompletedProcess[str]:
    settings.setdefault("stdout", subprocess.PIPE)
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False, **settings)


def bench(*options: str | Path, **settings: Any) -> subprocess.CompletedProcess[str]:
    return run(*EMULATOR, os.environ["AC_BENCH"], *options, **settings)


class CommandLine(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.cases = self.folder / "cases.tsv"
        self.cases.write_text(CASES)

    def output_of(self, *options: str | Path) -> str:
        done = bench(*options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def report(self, *options: str) -> timings.Report:
        text = self.output_of("--cases", self.cases, BRIEFLY, "--benchmark_format=json", *options)
        return timings.parse(text)

    def assert_fails(self, done: subprocess.CompletedProcess[str], status: int, says: str) -> None:
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertIn(says, done.stderr)

    def test_regions_print_one_label_for_each_case(self) -> None:
        printed = self.output_of("--cases", self.cases, "--regions")
        self.assertEqual(printed.splitlines(), [f"region {name}/ours" for name in NAMES])

    def test_the_standard_list_is_built_in(self) -> None:
        listed = [name.split("/")[0] for name in self.output_of("--benchmark_list_tests").split()]
        self.assertEqual(listed, [case.name for case in case_list.read(case_list.STANDARD)])

    def test_every_listed_case_gives_the_right_result(self) -> None:
        for path in (
            [case_list.MORE] if EMULATOR else (*case_list.RACED, case_list.FUSED, case_list.FOLDED)
        ):
            printed = self.output_of("--cases", path, "--regions")
            self.assertEqual(len(printed.splitlines()), len(case_list.read(path)))

    def test_a_report_has_each_repetition_and_its_bytes(self) -> None:
        report = self.report("--benchmark_repetitions=2", "--threads", "3", "--backend=portable")
        self.assertEqual((report.backend, report.threads), ("portable", 3))
        self.assertEqual(list(report.timings), [f"{name}/ours" for name in NAMES])
        first, _ = report.timings["turned/ours"]
        self.assertAlmostEqual(first.seconds * first.bytes_per_second, 2 * 5 * 7 * 3, places=3)

    def test_a_report_says_whether_its_tensors_were_cold(self) -> None:
        self.assertFalse(self.report().cold)
        report = self.report("--cold", "--contenders=ours,memcpy")
        self.assertTrue(report.cold)
        self.assertEqual(len(report.timings), 2 * len(NAMES))

    def test_a_filter_and_contenders_choose_the_rows(self) -> None:
        report = self.report("--benchmark_filter=pool", "--contenders", "memcpy,ours")
        self.assertEqual(list(report.timings), ["pooled/memcpy", "pooled/ours"])

    def test_the_portable_backend_is_used_when_asked_for(self) -> None:
        printed = self.output_of(
            "--cases", self.cases, "--regions", "--explain", "--backend=portable"
        )
        self.assertIn("portable", printed)
        self.assertNotIn("neon", printed.lower())

    def test_only_an_emulator_draws_the_warning(self) -> None:
        done = bench("--cases", self.cases, BRIEFLY, "--benchmark_format=json")
        self.assertEqual("warning: this is an emulator" in done.stderr, bool(EMULATOR))
        self.assertEqual(timings.parse(done.stdout).emulated, bool(EMULATOR))

    def test_bad_usage_is_named(self) -> None:
        for options, says in {
            "--threads 0": "--threads is '0'",
            "--threads 2x": "--threads is '2x'",
            "--backend sve": "--backend is 'sve'",
            "--contenders ours,acl": "'acl'",
            "--cases": "'--cases'",
            "--regions --threads=2": "one thread",
            "--regions --cold": "'--cold' does not apply",
            "--regions --benchmark_filter=x": "--benchmark_filter=x",
            "--list --benchmark_out=x": "--list times nothing",
            "--benchmark_nonsense": "--benchmark_nonsense",
        }.items():
            with self.subTest(options):
                self.assert_fails(bench(*options.split()), 2, says)

    def test_a_bad_case_is_named(self) -> None:
        for line, says in {
            "a f32 4": "cases.tsv:7: expected",
            "a\tf33\t4\tmean 0": "cases.tsv:7: 'f33'",
            "a\tf32\t4x\tmean 0": "cases.tsv:7: '4x'",
            "a\tf32\t4\tflip 0": "flip",
            "a/b\tf32\t4\tmean 0": "'a/b'",
            "turned\tf32\t4\tmean 0": "cases.tsv:7: the name 'turned' is taken by line 3",
            "a\tf32\t4\tmean 3": "a: step 1 (mean 3)",
            "a\tf32\t4\tslice 9:": "no element",
            "a\tf32\t4x4\tmean 0 | mean 0": "only one mean",
        }.items():
            with self.subTest(line):
                self.cases.write_text(CASES + line)
                self.assert_fails(bench("--cases", self.cases, "--regions"), 1, says)

    def test_no_output_replaces_the_list(self) -> None:
        (self.folder / "soft").symlink_to(self.cases)
        os.link(self.cases, self.folder / "hard")
        timed = ("--cases", str(self.cases), BRIEFLY)
        for name in ("cases.tsv", "./soft", "hard"):
            done = bench(*timed, f"--benchmark_out={name}", cwd=self.folder)
            self.assert_fails(done, 2, "would overwrite the case list")
        done = bench(*timed, env=os.environ | {"BENCHMARK_OUT": str(self.cases)})
        self.assert_fails(done, 2, "would overwrite the case list")
        with self.cases.open("a") as appended:
            self.assert_fails(bench(*timed, stdout=appended), 2, "goes into the case list")
        self.assertEqual(self.cases.read_text(), CASES)

    def test_no_script_replaces_its_input(self) -> None:
        link = self.folder / "link.svg"
        link.symlink_to(self.cases)
        for script, *options in [
            ("chart.py", str(self.cases), "-o", str(link)),
            ("sweep.py", "--program", str(self.cases), "--tsv", str(link)),
        ]:
            done = run(sys.executable, case_list.STANDARD.with_name(script), *options)
            self.assert_fails(done, 1, "would overwrite the input")
        self.assertEqual(self.cases.read_text(), CASES)
        done = run(sys.executable, case_list.STANDARD.with_name("report.py"), "--only=tiny")
        self.assert_fails(done, 2, "give --into")
        done = run(REPOSITORY / "scripts/board/check-board", "--benchmark_out=a", cwd=self.folder)
        self.assert_fails(done, 1, "would overwrite the first's report")

    def test_a_report_is_json_whatever_bytes_the_names_hold(self) -> None:
        names = [b"caf\xe9", b"caf\xe8", b"\x1b[1m", b"\xed\xa0\x80", b"a\\b", "größe".encode()]
        self.cases.write_bytes(b"".join(name + b"\tu8\t4\tpermute\n" for name in names))
        program = self.folder / os.fsdecode(b"bench\xe9")
        program.symlink_to(os.environ["AC_BENCH"])
        report = self.folder / "report.json"
        done = run(*EMULATOR, program, "--cases", self.cases, BRIEFLY, f"--benchmark_out={report}")
        self.assertEqual(done.returncode, 0, done.stderr)
        labels = [label.split("/")[0] for label in timings.parse(report.read_text("utf-8")).timings]
        self.assertEqual(labels, ["caf%E9", "caf%E8", "%1B[1m", "%ED%A0%80", "a\\b", "größe"])

    def test_a_stored_take_with_no_axis_keeps_its_meaning(self) -> None:
        self.cases.write_text("rows\tu8+i32\t5x7+3\ttake(x1) | reshape 3,7\n")
        self.assertEqual(self.output_of("--cases", self.cases, "--regions"), "region rows/ours\n")

    @unittest.skipIf(EMULATOR, "it needs no second machine")
    def test_a_long_list_is_read_without_comparing_each_pair_of_cases(self) -> None:
        count = 200_000  # so 20 billion pairs, which take minutes
        self.cases.write_text("".join(f"c{i % count} u8 4 permute\n" for i in range(count + 1)))
        done = run(
            *(os.environ["AC_BENCH"], "--cases", self.cases),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (30, 30)),
        )
        self.assert_fails(done, 1, "'c0' is taken by line 1")

    def test_a_report_that_is_lost_is_a_failure(self) -> None:
        timed = ("--cases", str(self.cases), BRIEFLY)
        for form in ("json", "csv", "console"):
            done = bench(*timed, "--benchmark_out=/dev/full", f"--benchmark_out_format={form}")
            self.assert_fails(done, 1, "its report is lost")
        for options in (timed, ("--cases", str(self.cases), "--regions"), ("--help",)):
            with self.subTest(options), open("/dev/full", "w") as full:
                self.assert_fails(bench(*options, stdout=full), 1, "standard output")

    def test_a_timed_run_fails_if_it_could_not_time_what_was_asked(self) -> None:
        self.assert_fails(bench("--cases", self.folder / "absent"), 1, "absent")
        self.assert_fails(bench("--benchmark_filter=nothing_is_so_named"), 1, "matches no case")
        self.cases.write_text("a\tf32\t4\tmean 3\n" + CASES)
        self.assert_fails(bench("--cases", self.cases, BRIEFLY), 1, "a: step 1 (mean 3)")

    def test_a_chart_has_a_mark_for_each_timing_of_two_reports(self) -> None:
        first, second, chart = (self.folder / name for name in ("a.json", "b.json", "chart.svg"))
        self.output_of("--cases", self.cases, BRIEFLY, f"--benchmark_out={first}")
        self.output_of(
            "--cases", self.cases, BRIEFLY, f"--benchmark_out={second}", "--benchmark_filter=pool"
        )
        script = case_list.STANDARD.with_name("chart.py")
        self.assertEqual(run(sys.executable, script, first, second, "-o", chart).returncode, 0)
        root = ElementTree.parse(chart).getroot()
        self.assertLessEqual(set(NAMES), {element.text for element in root})
        legend = 2
        self.assertEqual(len(root.findall("{*}circle")), legend + len(NAMES) + 1)
        self.assertEqual("emulator" in chart.read_text(), bool(EMULATOR))
        self.assert_fails(run(sys.executable, script, self.cases, "-o", chart), 1, "JSON report")


if __name__ == "__main__":
    unittest.main()
