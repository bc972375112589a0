"""The provider's page does what it says."""

import re
import subprocess
import unittest
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[3]
PAGE = (REPOSITORY / "docs/onnxruntime.md").read_text()


def blocks(language: str) -> list[str]:
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", PAGE)


class Page(unittest.TestCase):
    def shell(self, script: str, given: str = "") -> str:
        command = ["bash", "-ec", f"exec 2>&1\n{script}"]
        done = subprocess.run(command, cwd=REPOSITORY, input=given, text=True, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def test_the_first_screen_runs_a_model_on_the_provider(self) -> None:
        printed = self.shell(f"{{ {blocks('sh')[0]} }} </dev/null; python -", blocks("python")[0])
        self.assertRegex(printed, "nodes taken: [1-9]")
        self.assertIn("(1, 1000)", printed)

    def test_cmake_finds_an_onnx_runtime_that_it_is_pointed_at(self) -> None:
        """Only the first command is run: the second would compile the library once more."""
        self.shell(f"rm -rf build/provider; {blocks('sh')[-1].splitlines()[0]}")
        self.assertTrue((REPOSITORY / "build/provider/integrations/onnxruntime").is_dir())
