"""The benchmarks of the application still reach their last step. No time is judged here."""

import subprocess
import sys

import pytest

from tests.installation import ROOT, chromium_path


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "units", "last_step"),
    [
        ("main_path", 4000, "| home page |"),
        ("dictionary", 500, "during a run, slowest"),
        ("llm", 300, "300 units, 300 requests"),
    ],
)
def test_a_benchmark_runs_on_a_small_study(name, units, last_step):
    if name == "main_path" and not chromium_path():
        pytest.skip("There is no Chromium.")
    command = [sys.executable, "-m", f"benchmarks.{name}", "--units", str(units)]
    finished = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stderr
    assert last_step in finished.stdout
