"""Runs the program in a folder of the test's own."""
import os
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ["PEWTER_BUILD_DIR"])
ROOT = Path(__file__).resolve().parents[2]
Result = subprocess.CompletedProcess[str]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def pewter(*arguments: str, status: int = 0) -> Result:
    result = subprocess.run([BUILD / "pewter", *arguments], capture_output=True, text=True,
                            errors="replace", timeout=120)
    assert result.returncode == status and "Sanitizer" not in result.stderr, result.stderr
    return result


def run_job(text: str | bytes, *options: str, status: int = 0) -> Result:
    Path("job.yaml").write_bytes(text.encode() if isinstance(text, str) else text)
    return pewter("run", "job.yaml", *options, status=status)
