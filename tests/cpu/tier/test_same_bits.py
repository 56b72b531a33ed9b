"""Every job leaves the same bits and makes the same reports on both engines of the CPU device."""
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import PEWTER

JOBS = Path(__file__).parents[2] / "jobs"


def run(job, tier, options, out):
    """One thread, since the order of atomics is otherwise free."""
    done = subprocess.run([PEWTER, "run", "--threads", "1", "--out", out, *options, job], text=True,
                          env={**os.environ, "PEWTER_TIER": tier}, capture_output=True)
    return done.returncode, done.stderr, {path.name: bits(path) for path in out.glob("*.npy")}


def bits(path):
    """Which NaN an operation gives is not promised."""
    values = np.load(path)
    if values.dtype.kind == "f":
        values[np.isnan(values)] = np.nan
    return values.tobytes()


def is_undefined(job):
    """Races and matrices of absent threads have no one result. Their reports must still agree."""
    return job.match("validation/race_*") or job.match("validation/matrix_functions.yaml")


CASES = [pytest.param(job, options, id=" ".join([str(job.relative_to(JOBS)), *options]))
         for job in sorted(JOBS.rglob("*.yaml")) for options in ([], ["--no-validate"])
         if not (options and is_undefined(job))]


@pytest.mark.parametrize("job, options", CASES)
def test_both_engines_agree(job, options, tmp_path):
    interpreted, compiled = (run(job, tier, options, tmp_path / tier) for tier in ("interpret", "compile"))
    assert interpreted[:2] == compiled[:2]
    assert options or interpreted[0] == 0
    assert is_undefined(job) or [name for name in interpreted[2] | compiled[2]
                                 if interpreted[2].get(name) != compiled[2].get(name)] == []
