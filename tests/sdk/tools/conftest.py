"""Runs commands under `pewter sdk`, in a folder of the test's own."""
import os
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ["PEWTER_BUILD_DIR"])
HERE = Path(__file__).resolve().parent
IS_SANITIZED = "-fsanitize" in (BUILD / "CMakeCache.txt").read_text()
# A program that is not built with a sanitizer cannot load a library that is.
loads_the_library = pytest.mark.skipif(IS_SANITIZED, reason="the library is sanitized")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*command, status=0, **options):
    result = subprocess.run(command, capture_output=True, text=True, errors="replace",
                            timeout=500, **options)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def sdk(*command, **options):
    return run(BUILD / "pewter", "sdk", *command, **options)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
