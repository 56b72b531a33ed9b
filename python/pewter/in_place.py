"""The arguments of a call that copies nothing: arrays and values, on the CPU device.

Such a call is one call into C. All that can be known from the kernel alone is worked out once.
"""

import ctypes
import struct
from typing import Any

import numpy as np

from . import _api, arguments, layout

# The fields of a pw_kernel_argument, and what keeps its memory alive.
Described = tuple[Any, object]

_first_byte: Any = ctypes.c_char.from_buffer


class Parameter:
    """A buffer or threadgroup memory in a kernel's signature."""

    def __init__(self, binding: _api.Binding) -> None:
        self._binding = binding
        self._index: int = binding.index
        self._label: bytes = binding.name
        self._is_buffer: bool = binding.binding_type == _api.BINDING_TYPE_BUFFER
        # These two let the commonest values go past the checks that they are sure to pass.
        self._dtype: np.dtype[Any] | None = None
        self._scalar: struct.Struct | None = None
        kind = binding.type.contents
        if self._is_buffer and not kind.holds_resources:
            self._dtype = layout.element_dtype(kind)
            is_plain = kind.scalar not in (_api.SCALAR_TYPE_BFLOAT, _api.SCALAR_TYPE_BOOL)
            if (kind.kind == _api.TYPE_KIND_SCALAR and is_plain
                    and binding.access == _api.BINDING_ACCESS_READ_ONLY):
                self._scalar = struct.Struct("<" + layout.SCALAR_CODES[kind.scalar])

    @staticmethod
    def can_be(binding: _api.Binding) -> bool:
        return bool(binding.array_length <= 1 and binding.binding_type in (
            _api.BINDING_TYPE_BUFFER, _api.BINDING_TYPE_THREADGROUP_MEMORY))

    def describe(self, value: object) -> Described:
        memory: Any = None
        try:
            if type(value) is np.ndarray:
                if value.dtype is self._dtype:
                    memory, length = _first_byte(value), value.nbytes
            elif self._scalar and type(value) in (int, float):
                memory, length = ctypes.c_uint64(), self._scalar.size
                self._scalar.pack_into(memory, 0, value)
        except (TypeError, ValueError, OverflowError, struct.error):
            memory = None  # It is read-only, transposed or wrong, which the full checks sort out.
        if memory is not None:
            return (self._index, ctypes.addressof(memory), length, self._label), memory
        if not self._is_buffer:
            return (self._index, None, arguments.count(value), self._label), None
        argument = arguments.buffer_argument(self._binding, value)
        return (self._index, argument.start, argument.array.nbytes, self._label), argument
