"""Opens the shared libraries, whose types and signatures are in `_api`."""

import ctypes
import os
import weakref
from ctypes import c_void_p
from pathlib import Path
from typing import Any

from . import _api


class _Library:
    """A library beside this package, or else the system's. A function is typed at its first use."""

    def __init__(self, stem: str) -> None:
        self.file_name = f"{stem}.so.{_api.ABI_VERSION}"
        beside = Path(os.environ.get("PEWTER_LIBRARY_DIR", Path(__file__).parent), self.file_name)
        self._library = ctypes.CDLL(str(beside) if beside.exists() else self.file_name)

    def __getattr__(self, name: str) -> Any:
        function = getattr(self._library, name)
        function.restype, *function.argtypes = _api.SIGNATURES[name]
        setattr(self, name, function)
        return function


core = _Library("libpewter")
kits = _Library("libpewter-kits")


class Handle:
    """Owns one of the library's objects, and can be passed wherever C takes it."""

    def __init__(self, pointer: int) -> None:
        self._as_parameter_ = c_void_p(pointer)
        self.release = weakref.finalize(self, core.pw_release, pointer)
        # A daemon thread may still be using it when the interpreter ends.
        self.release.atexit = False


def text(data: bytes | None) -> str:
    return (data or b"").decode(errors="replace")
