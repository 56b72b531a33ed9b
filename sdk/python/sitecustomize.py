"""Makes ctypes find Pewter's library under the names and paths that a Mac's libraries have.

`pewter sdk` puts this folder on PYTHONPATH, so Python runs this file as it starts.
"""
import ctypes
import ctypes.util
import importlib.machinery
import importlib.util
import os
import platform
import re
import subprocess
import sys
from typing import Any, Optional, Tuple

_FOLDER = os.path.dirname(os.path.abspath(__file__))
_ROOT = os.path.dirname(_FOLDER)
# Metal.framework/Metal, Metal.framework/Versions/A/Metal, libobjc.A.dylib, libSystem.dylib.
_MAC_PATH = re.compile(r"(?:^|/)(?:(\w+)\.framework/(?:.*/)?\1|lib(\w+)(?:\.[A-Z])?\.dylib)$")

_find_system_library = ctypes.util.find_library
_open_system_library = ctypes.CDLL.__init__


def _find_in_sdk(name: str) -> Optional[str]:
    path = os.path.join(_ROOT, "lib", f"lib{name}.so")
    return os.path.realpath(path) if os.path.exists(path) else None


def _find_library(name: str) -> Optional[str]:
    return _find_in_sdk(name) or _find_system_library(name)


def _pose_as_mac() -> None:
    """Programs choose a version of Metal by that of macOS.

    Others take any answer to mean a Mac, so there is none until the library is loaded.
    """
    tool = os.path.join(_ROOT, "bin", "sw_vers")
    version = subprocess.check_output([tool, "-productVersion"], text=True).strip()

    def mac_ver(*_: Any, **__: Any) -> Tuple[str, Tuple[str, str, str], str]:
        return version, ("", "", ""), platform.machine()

    platform.mac_ver = mac_ver


def _open_library(self: ctypes.CDLL, name: Any, *arguments: Any, **options: Any) -> None:
    path = os.fsdecode(name) if name else ""
    match = _MAC_PATH.search(path)
    path = (match and _find_in_sdk(match[1] or match[2])) or path
    is_sdk = os.sep in path and os.path.realpath(path) == _find_in_sdk("System")
    _open_system_library(self, os.path.realpath(path) if is_sdk else name, *arguments, **options)
    if is_sdk and not platform.mac_ver()[0]:
        _pose_as_mac()


def _run_hidden_module() -> None:
    """Runs the module of this name that Python would have found without the SDK."""
    folders = [folder for folder in sys.path if os.path.abspath(folder) != _FOLDER]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", folders)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


ctypes.util.find_library = _find_library
setattr(ctypes.CDLL, "__init__", _open_library)
_run_hidden_module()
