"""Every job writes the same files and makes the same reports on both engines of the CPU device."""
import os
import subprocess
from pathlib import Path

import pytest
from output_files import files_in, find_differences
from support import CHECKER_MESSAGE, PEWTER, ROOT

JOBS = ROOT / "tests/jobs"
FOLDERS = sorted({job.relative_to(JOBS).parts[0] for job in JOBS.rglob("*.yaml")})


def has_undefined_result(job: Path) -> bool:
    """A race, or a matrix with threads that are not running. Only its reports have to agree."""
    return job.match("validation/race_*") or job.match("validation/matrix_functions.yaml")


def run(jobs: list[Path], tier: str, options: list[str], out: Path) -> tuple[int, str, str]:
    """One process runs all the jobs, since opening LLVM takes longer than most of them do."""
    # With more threads, the order of atomics would vary.
    done = subprocess.run([PEWTER, "run", "--threads", "1", "--out", out, *options, *jobs], text=True,
                          env=os.environ | {"PEWTER_TIER": tier}, capture_output=True)
    assert not CHECKER_MESSAGE.search(done.stderr), done.stderr
    assert f": {jobs[-1]}\n" in done.stdout, done.stdout + done.stderr  # It reached the last job.
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("validates", [True, False], ids=["validated", "unvalidated"])
@pytest.mark.parametrize("folder", FOLDERS)
def test_both_engines_agree(folder: str, validates: bool, tmp_path: Path) -> None:
    jobs = sorted((JOBS / folder).rglob("*.yaml"))
    undefined = {job.stem for job in jobs if has_undefined_result(job)}
    if not validates:
        jobs = [job for job in jobs if not has_undefined_result(job)]
    options = [] if validates else ["--no-validate"]
    interpreted, compiled = (run(jobs, tier, options, tmp_path / tier) for tier in ("interpret", "compile"))
    assert interpreted == compiled
    # A job that expects a report fails without validation, though in the same way on both engines.
    assert interpreted[0] == 0 or not validates
    assert files_in(tmp_path / "interpret")
    differences = find_differences(tmp_path / "interpret", tmp_path / "compile")
    assert {name: text for name, text in differences.items() if name.parts[0] not in undefined} == {}
