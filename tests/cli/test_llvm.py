"""Which LLVM the CPU device finds, and what it says when there is none."""
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import PEWTER, pewter, run_job

JOB = """
source: |
  kernel void spin(device uint *out, uint i [[thread_position_in_grid]]) {
      uint x = 0;
      for (uint k = 0; k < ROUNDS; k++) x = x * x + (out[i] ^ k);
      out[i] = 1 + (x == 7);
  }
buffers: {out: {type: uint, count: 65536}}
steps:
  - compute: {function: spin, buffers: {out: out}, threads: 65536}
  - expect: {buffer: out, every: 1}
"""
BRIEF_JOB, HOT_JOB = JOB.replace("ROUNDS", "1"), JOB.replace("ROUNDS", "1000")

BUILT_WITH = re.search(rb"\0(/[^\0]*/libLLVM[^\0/]*)\0", PEWTER.read_bytes())
pytestmark = pytest.mark.skipif(not BUILT_WITH, reason="This build has no LLVM")


@pytest.fixture(autouse=True)
def with_an_empty_cache(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("PEWTER_TIER", raising=False)
    monkeypatch.delenv("PEWTER_LLVM", raising=False)
    monkeypatch.setenv("VK_ICD_FILENAMES", "none")  # Listing Vulkan's devices is slow.


def built_with() -> Path:
    assert BUILT_WITH
    return Path(BUILT_WITH[1].decode())


def test_devices_names_the_library_or_says_that_there_is_none(monkeypatch: pytest.MonkeyPatch) -> None:
    assert built_with().name in pewter("devices").stdout
    monkeypatch.setenv("PEWTER_LLVM", "nowhere.so")
    assert "LLVM was not found" in pewter("devices").stdout


def test_only_a_hot_shader_warns_of_a_missing_library(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PEWTER_LLVM", "nowhere.so")
    assert run_job(BRIEF_JOB, "--no-validate").stderr == ""
    assert run_job(HOT_JOB, "--no-validate").stderr.count("warning: machine code needs LLVM") == 1
    monkeypatch.setenv("PEWTER_TIER", "interpret")
    assert run_job(BRIEF_JOB, "--repeat", "2").stderr == ""


def test_another_library_is_refused_and_does_not_share_the_cache(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PEWTER_TIER", "compile")
    run_job(BRIEF_JOB)
    monkeypatch.setenv("PEWTER_LLVM", str(next(Path("/usr/lib").glob("*/libz.so.1"))))
    result = run_job(BRIEF_JOB, status=3)
    assert "it is not LLVM 17 to 22" in result.stdout + result.stderr


def test_a_moved_program_finds_llvm_by_its_soname(monkeypatch: pytest.MonkeyPatch) -> None:
    """A copy in which the path is spoilt stands for the program on another machine."""
    path = bytes(built_with())
    Path("moved").write_bytes(PEWTER.read_bytes().replace(path, b"/X" + path[2:]))
    shutil.copymode(PEWTER, "moved")
    Path("lib").mkdir()
    Path("lib", built_with().name).symlink_to(built_with())
    Path("job.yaml").write_text(BRIEF_JOB)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(Path("lib").resolve()))
    monkeypatch.setenv("PEWTER_TIER", "compile")
    subprocess.run(["./moved", "run", "job.yaml"], check=True, timeout=120)
