"""Builds the wheel for pip, as PEP 517 describes.

CMake does the work. A backend from an index would only wrap it, and would make installing from a
checkout need a network.
"""

import base64
import hashlib
import re
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

METADATA = """Metadata-Version: 2.1
Name: pewter
Version: {version}
Summary: Compile Metal shaders, and run kernels on NumPy arrays, without a Mac
License: MIT
Requires-Python: >=3.10
Requires-Dist: numpy>=1.22
"""


def _version() -> str:
    versions: list[str] = re.findall(r"project\(Pewter VERSION ([0-9.]+)", Path("CMakeLists.txt").read_text())
    return versions[0]


def _build_libraries() -> dict[str, bytes]:
    # Beside the sources, where a compiler cache sees the same relative paths every time.
    with tempfile.TemporaryDirectory(prefix="build-", dir=Path.cwd()) as build:
        for arguments in (
                ["--preset", "default", "-B", build, "-DPEWTER_TESTS=OFF"],
                ["--build", build, "--target", "pewter_kits_shared"],
                ["--install", build, "--component", "python", "--prefix", f"{build}/wheel"]):
            subprocess.run(["cmake", *arguments], check=True)
        return {f"pewter/{path.name}": path.read_bytes() for path in Path(build, "wheel/pewter").iterdir()}


def _record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    """Lets pip find NumPy, or fail to, before the long build."""
    folder = Path(metadata_directory, f"pewter-{_version()}.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_text(METADATA.format(version=_version()))
    return folder.name


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: object = None) -> str:
    stem = f"pewter-{_version()}"
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info = f"{stem}.dist-info"
    files = _build_libraries()
    for path in sorted(Path("python/pewter").iterdir()):
        if path.is_file():
            files[f"pewter/{path.name}"] = path.read_bytes()
    files[f"{info}/LICENSE"] = Path("LICENSE").read_bytes()
    files[f"{info}/METADATA"] = METADATA.format(version=_version()).encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    record = "".join(_record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    with zipfile.ZipFile(Path(wheel_directory, f"{stem}-{tag}.whl"), "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, data in files.items():
            wheel.writestr(name, data)
        wheel.writestr(f"{info}/RECORD", record)
    return f"{stem}-{tag}.whl"


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    stem = f"pewter-{_version()}"
    with tempfile.TemporaryDirectory() as folder, \
            tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive:
        Path(folder, "PKG-INFO").write_text(METADATA.format(version=_version()))
        archive.add(Path(folder, "PKG-INFO"), f"{stem}/PKG-INFO")
        for name in subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\0")[:-1]:
            archive.add(name, f"{stem}/{name}")
    return f"{stem}.tar.gz"
