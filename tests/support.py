"""What the tests in Python share: where the build is, and how to run its programs."""
import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ["PEWTER_BUILD_DIR"])
PEWTER = BUILD / "pewter"
IS_SANITIZED = "-fsanitize" in (BUILD / "CMakeCache.txt").read_text()

# CTest looks for these in a test's output, but cannot see the output that a test captures.
CHECKER_MESSAGE = re.compile(r"Sanitizer|Validation (Error|Warning)|SYNC-HAZARD")

Result = subprocess.CompletedProcess[str]

# A program that is not built with a sanitizer cannot load a library that is.
loads_the_library = pytest.mark.skipif(IS_SANITIZED, reason="the library is sanitized")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """A module or a conftest.py that imports this runs each test in an empty folder."""
    monkeypatch.chdir(tmp_path)


def run(*command: str | Path, status: int = 0, **options: Any) -> Result:
    """Fails on any other exit status, and on a message from a sanitizer or Vulkan's validation layers."""
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=500,
                            **options)
    output = result.stdout + result.stderr
    assert result.returncode == status and not CHECKER_MESSAGE.search(output), output
    return result


def pewter(*arguments: str | Path, **options: Any) -> Result:
    return run(PEWTER, *arguments, **options)


def sdk(*command: str | Path, **options: Any) -> Result:
    return pewter("sdk", *command, **options)


def run_job(text: str | bytes, *options: str, status: int = 0) -> Result:
    Path("job.yaml").write_bytes(text.encode() if isinstance(text, str) else text)
    return pewter("run", "job.yaml", *options, status=status)


def write(files: Mapping[str, str]) -> None:
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
