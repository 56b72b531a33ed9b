"""What the lines of shaders did."""

import ctypes
import os
import threading
import weakref
from dataclasses import dataclass, fields

from . import _api, _native
from .errors import call


@dataclass(frozen=True)
class LineCounts:
    """Sums over all threads. A condition makes two branches."""
    branches: int
    taken_branches: int
    runs: int
    divergent: int
    buffer_bytes_read: int
    buffer_bytes_written: int
    threadgroup_bytes_read: int
    threadgroup_bytes_written: int
    texture_accesses: int
    uncoalesced_accesses: int
    bank_conflicts: int


def _line_counts(line: _api.LineCounts) -> LineCounts:
    sums = (getattr(line.counts, field.name) for field in fields(LineCounts)[2:])
    return LineCounts(line.branch_count, line.taken_branch_count, *sums)


class Coverage:
    """That of a device made with `coverage=True`. It adds up all the calls and jobs on it."""

    def __init__(self) -> None:
        pointer = call(_native.kits.pw_coverage_create)
        self._as_parameter_ = ctypes.c_void_p(pointer)
        self.lock = threading.Lock()
        weakref.finalize(self, _native.kits.pw_coverage_destroy, pointer).atexit = False

    def add_library(self, library: _native.Handle) -> None:
        with self.lock:
            call(_native.kits.pw_coverage_add_library, self, library)

    def add_commands(self, commands: _native.Handle) -> None:
        with self.lock:
            call(_native.kits.pw_coverage_add_commands, self, commands)

    def lines(self) -> dict[tuple[str, int], LineCounts]:
        """Each line that has code, by its file and number."""
        count = ctypes.c_size_t()
        with self.lock:
            lines = call(_native.kits.pw_coverage_lines, self, ctypes.byref(count))
            return {(_native.text(line.file), line.line): _line_counts(line)
                    for line in lines[:count.value]}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a trace file for lcov."""
        with self.lock:
            call(_native.kits.pw_coverage_save_lcov, self, os.fsencode(path))
