"""Where shaders run."""

import ctypes
import functools
import re

from . import _native
from .errors import call


class Device:
    """The CPU ("cpu") or a GPU ("vulkan" or "vulkan:INDEX").

    `threads` is for the CPU, where 0 means one for each processor. With `strict`, the warnings of
    shader validation are errors. `timeout` is in seconds, and 0 means none.
    """

    def __init__(self, name: str = "cpu", *, threads: int = 0, validate: bool = True,
                 strict: bool = False, timeout: float = 30) -> None:
        match = re.fullmatch(r"cpu|(vulkan)(?::([0-9]{1,9}))?", name)
        if not match:
            raise ValueError(f"a device is 'cpu', 'vulkan' or 'vulkan:INDEX', not {name!r}")
        if not 0 <= threads <= 1024:
            raise ValueError(f"threads must be from 0 to 1024, not {threads}")
        descriptor = _native.DeviceDescriptor(
            kind=bool(match[1]), index=int(match[2] or 0), thread_count=threads,
            shader_validation=validate, timeout_seconds=timeout)
        self.strict = strict
        self.handle = _native.Handle(call(_native.core.pw_device_create, ctypes.byref(descriptor)))
        self.queue = _native.Handle(call(_native.core.pw_command_queue_create, self.handle))
        info = _native.core.pw_device_get_info(self.handle).contents
        self.name = _native.text(info.name)
        self.shares_memory = bool(info.features & _native.FEATURE_NO_COPY_BUFFERS)


@functools.cache
def default_device() -> Device:
    return Device()
