"""Runs the commands that the manual shows.

A code block whose introduction ends in "`NAME`:" is saved as that file. In a console block, each
line that starts with "$ " is run, and the lines under it must appear in its output, in order, with
"..." standing for anything. A command must succeed unless "echo $?" follows it. The commands start in
a folder that stands for both the checkout and the home folder.
"""
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import BUILD, IS_SANITIZED, ROOT

BLOCK = re.compile(r"(?:`(?P<file>[\w.]+\.\w+)`:\n\n)?^```(?P<kind>\w*)\n(?P<text>.*?)^```", re.S | re.M)
# Pages that are joined by "+" are followed in that order, since the second uses what the first made.
PAGES = ["check-shaders", "tutorial", "command-line", "jobs", "debugging", "validation"]
# These link the libraries into programs that were built without a sanitizer.
if not IS_SANITIZED:
    PAGES += ["install", "python"]
    if (BUILD / "libpewter-sdk.so").exists():
        PAGES += ["../README", "run-a-program+find-a-bug"]


def shell(script: str) -> subprocess.CompletedProcess[str]:
    path = f"{BUILD}:{Path(sys.executable).parent}:{os.environ['PATH']}"
    return subprocess.run(["bash", "-c", script], text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          env=os.environ | {"PATH": path})


def run_console_block(text: str) -> None:
    commands = [part.splitlines() for part in re.split(r"^\$ ", text, flags=re.M)[1:]]
    exports = ""
    for (command, *shown), following in zip(commands, commands[1:] + [[""]]):
        if command.startswith("export "):
            exports += command + "\n"
        elif re.fullmatch(r"cd \S+", command):
            os.chdir(Path(command.split()[1]).expanduser())
        elif command != "echo $?":
            result = shell(exports + command)
            assert result.returncode == (int(following[1]) if following[0] == "echo $?" else 0), result.stdout
            lines = iter(result.stdout.splitlines())
            for expected in shown:
                pattern = ".*".join(map(re.escape, expected.split("...")))
                assert any(re.fullmatch(pattern, line) for line in lines), f"{expected}\n{result.stdout}"


def follow_page(name: str) -> None:
    blocks = list(BLOCK.finditer((ROOT / "docs" / f"{name}.md").read_text()))
    assert any(block["kind"] == "console" for block in blocks)
    for block in blocks:
        if block["kind"] == "console":
            run_console_block(block["text"])
        elif block["file"]:
            Path(block["file"]).write_text(block["text"])


@pytest.mark.parametrize("page", PAGES)
def test_page(page: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("HOME", os.getcwd())
    Path("build").symlink_to(BUILD)
    Path("examples").symlink_to(ROOT / "examples")
    for name in page.split("+"):
        follow_page(name)
        os.chdir(Path.home())
    if page == "install":
        check_installation(Path(".local"))


def check_installation(prefix: Path) -> None:
    flags = f"-Wall -Wextra -Werror -pedantic -fsyntax-only -I{prefix}/include {prefix}/include/pewter/*.h"
    for command in [f"cc -std=c11 -x c {flags}", f"c++ -std=c++11 -x c++ {flags}"]:
        result = shell(command)
        assert result.returncode == 0, result.stdout
    for name in ["pewter", "pewter-kits"]:
        for listing in [f"-D {prefix}/lib/lib{name}.so", f"-g {prefix}/lib/lib{name}.a"]:
            symbols = shell(f"nm --defined-only --just-symbols {listing}").stdout.split()
            assert symbols and all(symbol.startswith(("pw_", "PEWTER_0")) for symbol in symbols), listing
    result = shell(f"rm {prefix}/lib/*.so*; export PKG_CONFIG_PATH={prefix}/lib/pkgconfig\n"
                   "cc hello.c -u pw_job_run $(pkg-config --static --cflags --libs pewter-kits) && ./a.out")
    assert result.stdout == "hello\n"
