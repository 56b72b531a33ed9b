"""The examples that are written for Metal, built by the commands at the top of their files."""
import re
import shlex
import shutil

import pytest
from conftest import HERE, loads_the_library, run, sdk


@loads_the_library
@pytest.mark.parametrize("name, output", [
    ("squares.m", "1 4 9 16\n"), ("transform.cpp", "12 24 36, as on the host: yes\n")])
def test_example(name, output):
    shutil.copytree(HERE.parents[2] / "examples/metal_programs", ".", dirs_exist_ok=True)
    with open(name) as source:
        for command in re.findall(r"^// +pewter sdk (.*)", source.read(), re.MULTILINE):
            sdk(*shlex.split(command))
    assert run("./" + name.partition(".")[0]).stdout == output
