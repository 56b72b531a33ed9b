"""A call that copies nothing: arrays and values, on the CPU device.

It is one call into C, with a description that is made once and then only filled in.
"""

import ctypes
import struct
from typing import Any, Callable, Iterable, Sequence

import numpy as np

from . import _api, _native, arguments, interrupts, layout
from .errors import exception_for

# Whether the grid is in threadgroups, the grid, and the size of a threadgroup.
Shape = tuple[bool, _api.Size, _api.Size]
# Puts a value into its pw_kernel_argument, and returns what must live as long as the call does.
Setter = Callable[[Any], object]

_first_byte: Any = ctypes.c_char.from_buffer


def can_take(binding: _api.Binding) -> bool:
    return bool(binding.array_length <= 1 and binding.binding_type in (
        _api.BINDING_TYPE_BUFFER, _api.BINDING_TYPE_THREADGROUP_MEMORY))


def _setter(binding: _api.Binding, target: _api.KernelArgument) -> Setter:
    """The commonest values go past the checks that they are sure to pass."""
    def set_length(value: Any) -> None:
        target.length = arguments.count(value)

    def set_any(value: Any) -> object:
        argument = arguments.buffer_argument(binding, value)
        target.bytes, target.length = argument.start, argument.array.nbytes
        return argument

    def set_array(value: Any) -> object:
        if type(value) is not np.ndarray or value.dtype is not dtype:
            return set_any(value)
        try:
            target.bytes, target.length = ctypes.addressof(_first_byte(value)), value.nbytes
        except (TypeError, ValueError):  # It is read-only, transposed or empty.
            return set_any(value)
        return value

    def set_number(value: Any) -> object:
        if type(value) is not int and type(value) is not float:
            return set_array(value)
        try:
            number.pack_into(room, 0, value)
        except (OverflowError, struct.error):
            return set_any(value)
        target.bytes, target.length = ctypes.addressof(room), number.size
        return None

    target.index, target.label = binding.index, binding.name
    if binding.binding_type != _api.BINDING_TYPE_BUFFER:
        return set_length
    kind = binding.type.contents
    dtype = layout.element_dtype(kind)
    if kind.holds_resources:
        return set_any
    if (kind.kind != _api.TYPE_KIND_SCALAR or binding.access != _api.BINDING_ACCESS_READ_ONLY
            or kind.scalar in (_api.SCALAR_TYPE_BFLOAT, _api.SCALAR_TYPE_BOOL)):
        return set_array
    number, room = struct.Struct("<" + layout.SCALAR_CODES[kind.scalar]), ctypes.c_uint64()
    return set_number


class Call:
    """It serves one call at a time, and `kept` then holds that call's memory."""

    def __init__(self, queue: _native.Handle, pipeline: _native.Handle,
                 bindings: Iterable[_api.Binding]) -> None:
        listed = list(bindings)
        targets = (_api.KernelArgument * len(listed))()
        self._setters = [_setter(binding, target) for binding, target in zip(listed, targets)]
        self._call = _api.KernelCall(pipeline._as_parameter_, targets, len(listed),
                                     wait_seconds=interrupts.SLICE_SECONDS)
        self._shape: Shape | None = None
        self._commands: Any = ctypes.c_void_p()
        self._error = _api.Error()
        self._passed = (queue._as_parameter_, ctypes.pointer(self._call),
                        ctypes.pointer(self._commands), ctypes.pointer(self._error))
        self.kept: list[object] = []

    def start(self, values: Sequence[object], shape: Shape) -> _native.Handle | None:
        """Return the commands, unless they have completed and have nothing to tell."""
        self.kept = [setter(value) for setter, value in zip(self._setters, values)]
        if shape is not self._shape:
            call = self._call
            call.counts_threadgroups, call.grid, call.threads_per_threadgroup = self._shape = shape
        self._commands.value = 0
        try:
            if not _native.core.pw_command_queue_call_kernel(*self._passed):
                raise exception_for(self._error)
        except BaseException:
            if self._commands.value:
                interrupts.abandon(_native.Handle(self._commands.value), cancel=True, keep=self)
            raise
        return _native.Handle(self._commands.value) if self._commands.value else None
