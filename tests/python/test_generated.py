"""The generated files that the repository keeps."""
import subprocess
import sys

from support import ROOT


def test_they_are_up_to_date(tmp_path):
    command = [sys.executable, "-B", "-m", "generator", "sources", tmp_path]
    subprocess.run(command, cwd=ROOT / "api", check=True)
    names = [path.relative_to(tmp_path) for path in tmp_path.rglob("*") if path.is_file()]
    assert len(names) == 2
    stale = [str(name) for name in names if (tmp_path / name).read_text() != (ROOT / name).read_text()]
    assert stale == [], "run `make generate`"
