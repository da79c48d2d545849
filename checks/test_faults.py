"""The shared reproductions of kit's own faults, each of which exits 0 once its fault is gone."""

import subprocess
from pathlib import Path

import pytest

FAULTS = Path(__file__).resolve().parents[2] / "shared" / "cases" / "faults"

# It compares timings. The tests count how often each POM is parsed instead.
TIMED = "quadratic-modules.sh"


def test_the_scripts_are_there(shared):
    assert len(list(FAULTS.glob("*.sh"))) >= 19


@pytest.mark.parametrize("name", sorted({each.name for each in FAULTS.glob("*.sh")} - {TIMED}))
def test_the_fault_is_gone(name):
    run = subprocess.run(["bash", FAULTS / name], capture_output=True, text=True, timeout=600)
    assert run.returncode == 0, run.stdout + run.stderr
