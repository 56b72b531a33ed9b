"""What can go wrong, as exceptions."""

import ctypes
from dataclasses import dataclass
from typing import Any, Callable, Sequence

from . import _api, _native


@dataclass(frozen=True)
class Diagnostic:
    """One message of the compiler. `text` has the place, the source line and a caret."""
    severity: str
    file: str
    line: int
    column: int
    message: str
    text: str


@dataclass(frozen=True)
class Report:
    """What shader validation found at one place. `position` is that of the first thread."""
    is_error: bool
    rule: str
    message: str
    file: str
    line: int
    position: tuple[int, int, int]
    count: int

    def __str__(self) -> str:
        return self.message.rstrip() + (f" ({self.count} times)" if self.count > 1 else "")


class Error(Exception):
    """Any failure in Pewter. `rule` is a stable name, such as "buffer-too-short"."""

    def __init__(self, message: str, rule: str = "") -> None:
        super().__init__(message)
        self.rule = rule


class CompileError(Error):
    """The source is not valid Metal."""

    def __init__(self, diagnostics: Sequence[Diagnostic], rule: str = "") -> None:
        super().__init__("\n" + "".join(diagnostic.text for diagnostic in diagnostics), rule)
        self.diagnostics = list(diagnostics)


class ValidationError(Error):
    """Shader validation found an error, or in strict mode a warning."""

    def __init__(self, reports: Sequence[Report]) -> None:
        super().__init__("\n".join(map(str, reports)), reports[0].rule)
        self.reports = list(reports)


class UnsupportedError(Error):
    """Valid Metal that Pewter or this device cannot run."""


class ShaderTimeout(Error):
    """A shader ran for longer than the device's timeout."""


class JobError(Error):
    """A job is wrong, or failed an expectation or validation."""


class ValidationWarning(RuntimeWarning):
    """A warning of shader validation."""


def exception_for(error: _api.Error, default: type[Error] = Error, message: str = "") -> Error:
    kinds: dict[int, type[Error]] = {_api.STATUS_UNSUPPORTED: UnsupportedError,
                                     _api.STATUS_TIMEOUT: ShaderTimeout}
    kind = kinds.get(error.status, default)
    return kind(message or _native.text(error.message), _native.text(error.rule))


def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a C function that takes a pw_error last, and raise if it fails."""
    error = _api.Error()
    result = function(*arguments, ctypes.byref(error))
    if not result:
        raise exception_for(error)
    return result


def create(function: Callable[..., Any], *arguments: Any) -> _native.Handle:
    """The same for a function that returns a new object."""
    return _native.Handle(call(function, *arguments))
