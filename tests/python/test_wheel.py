"""The wheel holds all that it needs. It is packed from this build, so nothing is compiled."""
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import BUILD, IS_SANITIZED

import build_backend

GLIBC = {"libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2", "ld-linux-aarch64.so.1"}

pytestmark = pytest.mark.skipif(IS_SANITIZED, reason="A wheel is never built with a sanitizer")

USE = """
import pathlib, numpy, pewter
out = numpy.zeros(1, numpy.int32)
pewter.compile("kernel void k(device int *out) { *out = 7; }").kernel("k")(out, threads=1)
assert out[0] == 7
pathlib.Path("job.yaml").write_text('''
textures: {t: {pixelFormat: rgba8Unorm, width: 1, height: 1, data: [[[1, 0, 0, 1]]]}}
steps: [save: {texture: t, file: t.png}, save: {texture: t, file: t.exr}]''')
pewter.run_job("job.yaml")
print(pathlib.Path("/proc/self/maps").read_text())
"""


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("wheel")
    zipfile.ZipFile(folder / build_backend.pack_wheel(BUILD, folder)).extractall(folder)
    return folder


def readelf(option: str, *libraries: Path) -> str:
    return subprocess.check_output(["readelf", option, *libraries], text=True)


def test_its_libraries_need_only_glibc_and_each_other(unpacked: Path) -> None:
    libraries = list(unpacked.glob("pewter/*.so*"))
    needed = set(re.findall(r"\(NEEDED\).*\[(.+)\]", readelf("--dynamic", *libraries)))
    assert "libc.so.6" in needed and needed <= GLIBC | {library.name for library in libraries}


def test_its_tag_names_a_glibc_that_has_every_symbol(unpacked: Path) -> None:
    [minor] = re.findall(r"-manylinux_2_(\d+)_", next(unpacked.glob("*.whl")).name)
    used = re.findall(r"@GLIBC_2\.(\d+)", readelf("-sW", *unpacked.glob("pewter/*.so*")))
    assert max(map(int, used)) <= int(minor)


def test_it_has_the_licences_of_what_it_holds(unpacked: Path) -> None:
    names = " ".join(path.name for path in unpacked.glob("pewter/licenses/*"))
    for name in "cglm", "jansson", "jpeg", "openexr", "png", "stb", "volk", "xxhash", "yaml", "zlib":
        assert name in names


def test_it_runs_on_its_own_libraries_and_without_llvm(unpacked: Path) -> None:
    result = subprocess.run([sys.executable, "-B", "-c", USE], cwd=unpacked, capture_output=True, text=True,
                            env={"PEWTER_LLVM": "nowhere.so", "PEWTER_CACHE": "off"})
    assert (result.returncode, result.stderr) == (0, "")
    assert all(str(library) in result.stdout for library in unpacked.glob("pewter/*.so*"))
    assert (unpacked / "t.png").read_bytes().startswith(b"\x89PNG") and (unpacked / "t.exr").exists()
