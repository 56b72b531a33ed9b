"""Compiled Metal source."""

import ctypes
import difflib
import os
from pathlib import Path
from typing import Any, Callable, Mapping, Sequence

from . import _api, _native, interrupts, layout
from .device import Device, default_device
from .errors import CompileError, Diagnostic, Error, call, create
from .kernel import Kernel

StrPath = str | os.PathLike[str]
Defines = Mapping[str, object]
SEVERITIES = ("note", "warning", "unsupported", "error")


def _strings(items: Sequence[StrPath]) -> Any:
    return (ctypes.c_char_p * len(items))(*map(os.fsencode, items))


def _definition(name: str, value: object) -> str:
    if value is None:
        return name
    return f"{name}={str(value).lower() if isinstance(value, bool) else value}"


class Library:
    """Made by `compile` or `load`. `diagnostics` has all that the compiler has said so far."""

    def __init__(self, sources: Sequence[_api.Source], include: Sequence[StrPath],
                 define: Defines, fast_math: bool) -> None:
        if isinstance(include, (str, os.PathLike)):
            raise TypeError("include is a list of folders")
        diagnostics: list[Diagnostic] = []

        def on_diagnostic(pointer: Any, _: object) -> None:
            given = pointer.contents
            diagnostics.append(Diagnostic(
                SEVERITIES[given.severity], _native.text(given.file), given.line, given.column,
                _native.text(given.message), _native.text(given.text)))

        self.diagnostics = diagnostics
        self._handler = _api.DiagnosticHandler(on_diagnostic)
        options = _api.CompileOptions(
            _strings(include), len(include),
            _strings([_definition(*item) for item in define.items()]), len(define),
            precise_math=not fast_math)
        descriptor = _api.LibraryDescriptor(
            None, (_api.Source * len(sources))(*sources), len(sources), options, self._handler)
        self._handle = self._call(create, _native.core.pw_library_create, ctypes.byref(descriptor))

    def _call(self, function: Callable[..., interrupts.Result], *arguments: Any) -> interrupts.Result:
        known_count = len(self.diagnostics)
        try:
            return interrupts.run(lambda: function(*arguments))
        except Error as error:
            if any(each.severity == "error" for each in self.diagnostics[known_count:]):
                raise CompileError(self.diagnostics[known_count:], error.rule) from None
            raise

    @property
    def function_names(self) -> list[str]:
        count = _native.core.pw_library_function_count(self._handle)
        return [_native.text(_native.core.pw_library_function_name(self._handle, index))
                for index in range(count)]

    def check(self) -> None:
        """Analyse every entry point now, instead of each when it is first used."""
        self._call(call, _native.core.pw_library_check, self._handle)

    def _constant_value(self, key: str | int, value: object) -> _api.ConstantValue:
        count = ctypes.c_size_t()
        declared = _native.core.pw_library_function_constants(self._handle, ctypes.byref(count))
        constants = [declared[index].contents for index in range(count.value)]
        for constant in constants:
            if key in (_native.text(constant.name), constant.index):
                kind = constant.type.contents
                length = kind.length if kind.kind == _api.TYPE_KIND_VECTOR else 1
                data = ctypes.c_char_p(layout.pack(kind, value, str(key)))
                return _api.ConstantValue(None, constant.index, kind.scalar, length,
                                          ctypes.cast(data, ctypes.c_void_p))
        names = [_native.text(constant.name) for constant in constants]
        nearest = difflib.get_close_matches(str(key), names, 1)
        hint = f"did you mean {nearest[0]!r}?" if nearest else f"it has {', '.join(names) or 'none'}"
        raise KeyError(f"the library has no function constant {key!r}; {hint}")

    def kernel(self, name: str, *, constants: Mapping[Any, object] | None = None,
               device: Device | None = None) -> Kernel:
        """Build a kernel for a device, with its function constants by name or by index."""
        values = [self._constant_value(*item) for item in (constants or {}).items()]
        descriptor = _api.FunctionDescriptor(
            name.encode(), (_api.ConstantValue * len(values))(*values), len(values))
        chosen = device or default_device()

        def build() -> Kernel:
            function = create(_native.core.pw_function_create_specialized, self._handle,
                              ctypes.byref(descriptor))
            if chosen.coverage:
                chosen.coverage.add_library(self._handle)
            return Kernel(name, function, chosen, self._handler)

        return self._call(build)


def compile(source: str, *, name: str = "source.metal", include: Sequence[StrPath] = (),
            define: Defines | None = None, fast_math: bool = True) -> Library:
    """Compile and check Metal source. `name` stands for it in messages, and anchors includes."""
    data = source.encode()
    library = Library([_api.Source(os.fsencode(name), data, len(data))], include, define or {},
                      fast_math)
    library.check()
    return library


def load(*paths: StrPath, include: Sequence[StrPath] = (), define: Defines | None = None,
         fast_math: bool = True) -> Library:
    """Compile and link files, or every .metal file under a folder.

    A library may hold thousands of entry points, so each is analysed only when it is used.
    """
    files = [file for path in map(Path, paths)
             for file in (sorted(path.rglob("*.metal")) if path.is_dir() else [path])]
    return Library([_api.Source(os.fsencode(file)) for file in files], include, define or {},
                   fast_math)
