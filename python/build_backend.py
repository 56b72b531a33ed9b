"""Builds the wheel for pip, as PEP 517 describes.

CMake does the work. A backend from an index would only wrap it, and would make installing from a
checkout need a network.
"""

import base64
import hashlib
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from bundle import CannotBundle, bundle, local_tag

ROOT = Path(__file__).resolve().parents[1]
METADATA = """Metadata-Version: 2.1
Name: pewter
Version: {version}
Summary: Compile Metal shaders, and run kernels on NumPy arrays, without a Mac
License: MIT
Requires-Python: >=3.10
Requires-Dist: numpy>=1.22

The licences of the libraries in this wheel are in pewter/licenses. This software is based in part
on the work of the Independent JPEG Group.
"""


def _version() -> str:
    project = (ROOT / "CMakeLists.txt").read_text()
    versions: list[str] = re.findall(r"project\(Pewter VERSION ([0-9.]+)", project)
    return versions[0]


def _gather_package(build: Path) -> tuple[dict[str, bytes], str]:
    """The files of the package by their names in the wheel, and the platform that they run on."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cmake", "--install", build, "--component", "python", "--prefix", folder], check=True)
        package = Path(folder, "pewter")
        subprocess.run(["strip", "--strip-debug", *package.glob("*.so.*")], check=True)
        try:
            platform = bundle(package)
        except CannotBundle as error:
            print(f"warning: this wheel will use this machine's libraries: {error}", file=sys.stderr)
            platform = local_tag()
        shutil.copytree(ROOT / "python/pewter", package, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("__pycache__"))
        return {str(path.relative_to(folder)): path.read_bytes()
                for path in sorted(package.rglob("*")) if path.is_file()}, platform


def _record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    """Lets pip find NumPy, or fail to, before the long build."""
    folder = Path(metadata_directory, f"pewter-{_version()}.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_text(METADATA.format(version=_version()))
    return folder.name


def pack_wheel(build: Path, wheel_directory: Path) -> str:
    """Makes a wheel of the libraries that CMake has built, and returns its name."""
    files, platform = _gather_package(build)
    stem = f"pewter-{_version()}"
    tag = f"py3-none-{platform}"
    info = f"{stem}.dist-info"
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/METADATA"] = METADATA.format(version=_version()).encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    record = "".join(_record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    with zipfile.ZipFile(wheel_directory / f"{stem}-{tag}.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, data in files.items():
            wheel.writestr(name, data)
        wheel.writestr(f"{info}/RECORD", record)
    return f"{stem}-{tag}.whl"


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: object = None) -> str:
    # Beside the sources, where a compiler cache sees the same relative paths every time.
    with tempfile.TemporaryDirectory(prefix="build-", dir=ROOT) as build:
        for arguments in (["--preset", "default", "-B", build, "-DPEWTER_TESTS=OFF"],
                          ["--build", build, "--target", "pewter_kits_shared"]):
            subprocess.run(["cmake", *arguments], check=True, cwd=ROOT)
        return pack_wheel(Path(build), Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    stem = f"pewter-{_version()}"
    with tempfile.TemporaryDirectory() as folder, \
            tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive:
        Path(folder, "PKG-INFO").write_text(METADATA.format(version=_version()))
        archive.add(Path(folder, "PKG-INFO"), f"{stem}/PKG-INFO")
        for name in subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\0")[:-1]:
            archive.add(name, f"{stem}/{name}")
    return f"{stem}.tar.gz"
