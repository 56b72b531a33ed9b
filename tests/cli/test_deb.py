"""What is done to the .deb after CPack has made it, tried on a small project."""
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import BUILD

PROJECT = """
cmake_minimum_required(VERSION 3.24)
project(sample VERSION 1 LANGUAGES NONE)
file(CREATE_LINK program ${PROJECT_BINARY_DIR}/alias SYMBOLIC)
install(PROGRAMS program ${PROJECT_BINARY_DIR}/alias TYPE BIN)
set(CPACK_PACKAGE_CONTACT nobody)
include(CPack)
"""


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="dpkg-deb is not installed")
def test_the_installed_size_does_not_count_links_as_copies() -> None:
    scripts = re.findall(r'CPACK_POST_BUILD_SCRIPTS "(.*)"', (BUILD / "CPackConfig.cmake").read_text())
    Path("CMakeLists.txt").write_text(PROJECT)
    Path("program").write_bytes(bytes(1000 * 1024))
    output_of("cmake", "-G", "Ninja", "-B", "build", f"-DCPACK_POST_BUILD_SCRIPTS={scripts[0]}")
    output_of("cpack", "-G", "DEB", "--config", "build/CPackConfig.cmake")
    (package,) = Path().glob("*.deb")
    # The margin is for three folders.
    assert 1000 <= int(output_of("dpkg-deb", "--field", package, "Installed-Size")) <= 1020
    contents = output_of("dpkg-deb", "--contents", package)
    assert "alias -> program" in contents and re.search("rwxr-xr-x root/root.*program", contents)
