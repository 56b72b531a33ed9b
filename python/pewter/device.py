"""Where shaders run."""

import contextlib
import ctypes
import functools
from typing import Iterator, Sequence

from . import _api, _native
from .coverage import Coverage
from .errors import Error, create


def _position(given: int | Sequence[int]) -> _api.Origin:
    coordinates = given if isinstance(given, Sequence) else [given]
    if not 1 <= len(coordinates) <= 3 or not all(0 <= each < 1 << 32 for each in coordinates):
        raise ValueError(f"a position is 1 to 3 numbers from 0 to 2**32 - 1, not {given!r}")
    return _api.Origin(*coordinates)


class Device:
    """The CPU ("cpu") or a GPU ("vulkan" or "vulkan:INDEX").

    `threads` is for the CPU, where 0 means one for each processor. With `strict`, the warnings of
    shader validation are errors. `timeout` is in seconds, and 0 means none.

    `schedule` is "forward", "reverse", "random" or "random:SEED", and afterwards names its seed.
    `trace` is the position of a thread, whose lines and values each kernel then has as `trace`.
    With `coverage`, the device counts what each line does.
    """

    def __init__(self, name: str = "cpu", *, threads: int = 0, validate: bool = True,
                 strict: bool = False, timeout: float = 30, schedule: str = "forward",
                 trace: int | Sequence[int] | None = None, coverage: bool = False) -> None:
        if not 0 <= threads <= 1024:
            raise ValueError(f"threads must be from 0 to 1024, not {threads}")
        self._descriptor = _api.DeviceDescriptor(
            thread_count=threads, shader_validation=validate, timeout_seconds=timeout,
            traces=trace is not None, trace_position=_position(trace or 0), counts_lines=coverage)
        if not _native.core.pw_device_descriptor_set_schedule(ctypes.byref(self._descriptor),
                                                              schedule.encode()):
            raise ValueError("a schedule is 'forward', 'reverse', 'random' or 'random:SEED', "
                             f"not {schedule!r}")
        self.schedule = f"random:{self._descriptor.schedule_seed}" if schedule == "random" else schedule
        self.coverage = Coverage() if coverage else None
        if not _native.core.pw_device_descriptor_set_name(ctypes.byref(self._descriptor),
                                                          name.encode()):
            raise ValueError(f"a device is 'cpu', 'vulkan' or 'vulkan:INDEX', not {name!r}")
        self.is_cpu: bool = self._descriptor.kind == _api.DEVICE_KIND_CPU
        self.strict = strict
        self._spares: list[_native.Handle] = []
        self.handle = self._open()
        self.queue = create(_native.core.pw_command_queue_create, self.handle)
        self.name = _native.text(_native.core.pw_device_get_info(self.handle).contents.name)

    def _open(self) -> _native.Handle:
        return create(_native.core.pw_device_create, ctypes.byref(self._descriptor))

    @contextlib.contextmanager
    def twin(self) -> Iterator[_native.Handle]:
        """Lend a device like this one, which an interruption cancels for good."""
        try:
            twin = self._spares.pop()
        except IndexError:
            twin = self._open()
        try:
            yield twin
        except Error:
            self._spares.append(twin)
            raise
        except BaseException:
            _native.core.pw_device_cancel(twin)
            raise
        self._spares.append(twin)


@functools.cache
def default_device() -> Device:
    return Device()
