"""Puts the system's libraries that Pewter links into a wheel, so that it runs on other machines.

Each copy gets a name of its own. A process holds one library of each name, so under its own name a
copy could replace, or be replaced by, another version that some other module needs.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

# The parts of glibc, which every machine has and no wheel may bring.
GLIBC = re.compile(r"(libc|libm|libdl|libpthread|librt|ld-linux[-\w]*)\.so\.\d+")


class CannotBundle(Exception):
    """This machine lacks a tool, or the text of a licence."""


def _output(*command: str | Path) -> str:
    try:
        return subprocess.run(command, check=True, capture_output=True, text=True,
                              env=os.environ | {"LC_ALL": "C"}).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise CannotBundle(str(error)) from error


def _needed(library: Path) -> list[str]:
    """The sonames that a library links, but for glibc's."""
    names = re.findall(r"\(NEEDED\).*\[(.+)\]", _output("readelf", "--dynamic", library))
    return [name for name in names if not GLIBC.fullmatch(name)]


def _find_dependencies(libraries: list[Path]) -> dict[str, Path]:
    """The system's file for each soname that the libraries need, directly or not."""
    own = {library.name for library in libraries}
    return {soname: Path(path).resolve()
            for soname, path in re.findall(r"(\S+) => (/.*) \(0x", _output("ldd", *libraries))
            if soname not in own and not GLIBC.fullmatch(soname)}


def _find_licences(libraries: list[Path]) -> dict[str, Path]:
    """The copyright file of each library's Debian package, and the licences that those refer to."""
    # The pattern leaves out /usr, because dpkg knows some libraries as being in /lib.
    owners = _output("dpkg-query", "--search", *(f"*/{path.parent.name}/{path.name}" for path in libraries))
    licences = {}
    for package in re.findall(r"^[^:\s]+", owners, re.MULTILINE):
        notice = licences[package] = Path("/usr/share/doc", package, "copyright")
        if not notice.is_file():
            raise CannotBundle(f"{notice} is missing")
        for name in re.findall(r"/usr/share/common-licenses/([-.\w]*\w)", notice.read_text(errors="replace")):
            licences[name] = Path("/usr/share/common-licenses", name)
    return {name: path for name, path in licences.items() if path.is_file()}


def _unique_name(soname: str, path: Path) -> str:
    return soname.replace(".so", f"-{hashlib.sha256(path.read_bytes()).hexdigest()[:8]}.so", 1)


def _manylinux_tag(libraries: list[Path]) -> str:
    """Names the oldest glibc that has every version of a symbol that the libraries ask for."""
    versions = set(re.findall(r"Name: GLIBC_(\S+)", _output("readelf", "--version-info", *libraries)))
    if not all(version[0].isdigit() for version in versions):
        # One such as GLIBC_ABI_DT_RELR does not say when it came. This machine's glibc has it.
        versions = {_output("getconf", "GNU_LIBC_VERSION").split()[1]}
    major, minor = max(tuple(map(int, version.split(".")[:2])) for version in versions)
    return local_tag().replace("linux", f"manylinux_{major}_{minor}")


def local_tag() -> str:
    """The platform tag that promises nothing about any other machine."""
    return re.sub(r"[-.]", "_", sysconfig.get_platform())


def bundle(package: Path) -> str:
    """Adds to the folder all that its libraries link, with the licences. Returns the platform tag."""
    libraries = sorted(package.glob("*.so.*"))
    dependencies = _find_dependencies(libraries)
    licences = _find_licences(list(dependencies.values()))
    _output("patchelf", "--version")  # Nothing is changed until all that is needed is known to be here.

    names = {soname: _unique_name(soname, path) for soname, path in dependencies.items()}
    for soname, path in dependencies.items():
        libraries.append(shutil.copyfile(path, package / names[soname]))
        subprocess.run(["patchelf", "--set-soname", names[soname], libraries[-1]], check=True)
    for library in libraries:
        renamed = [soname for soname in _needed(library) if soname in names]
        for soname in renamed:
            subprocess.run(["patchelf", "--replace-needed", soname, names[soname], library], check=True)
        if renamed:
            # DT_RPATH, since it comes before LD_LIBRARY_PATH, and adds to the program's own run path.
            subprocess.run(["patchelf", "--force-rpath", "--set-rpath", "$ORIGIN", library], check=True)
    (package / "licenses").mkdir(exist_ok=True)
    for name, path in licences.items():
        shutil.copyfile(path, package / "licenses" / name)
    return _manylinux_tag(libraries)
