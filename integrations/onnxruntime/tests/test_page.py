"""The provider's page does what it says."""

import re
import subprocess
import tempfile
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

    def test_the_first_screen_goes_from_a_package_to_a_running_model(self) -> None:
        """The package is made as the page says, and used outside the checkout."""
        (packing,) = (block for block in blocks("sh") if "cpack" in block)
        with tempfile.TemporaryDirectory() as folder:
            script = f"""{{
                {packing}
                mv build/onnxruntime/arm_compute_c-*.tar.gz {folder}
                python=$PWD/build/packages/onnxruntime/bin/python
                cd integrations/onnxruntime/tests
                $python -B networks.py shufflenet_v2 {folder}/model.onnx
                cd {folder}
                {blocks("sh")[0]}
            }} </dev/null; $python -"""
            printed = self.shell(script, blocks("python")[0])
        self.assertRegex(printed, "nodes taken: [1-9]")
        self.assertIn("(1, 1000)", printed)

    def test_cmake_finds_an_onnx_runtime_that_it_is_pointed_at(self) -> None:
        """Only the first command is run: the second would compile the library once more."""
        self.shell(f"rm -rf build/provider; {blocks('sh')[-1].splitlines()[0]}")
        self.assertTrue((REPOSITORY / "build/provider/integrations/onnxruntime").is_dir())
