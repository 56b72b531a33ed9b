"""NumPy arrays and plain values as the buffers and textures of one call."""

import contextlib
import ctypes
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

from . import _native, layout
from .device import Device
from .errors import call

CHANNEL_NAMES = {1: "r", 2: "rg", 4: "rgba"}


def _usable(array: NDArray[Any], binding: _native.Binding) -> NDArray[Any]:
    """The array itself if the kernel writes it; otherwise it may be a packed copy."""
    if binding.access == _native.ACCESS_READ_ONLY:
        return np.ascontiguousarray(array)
    if not (array.flags.c_contiguous and array.flags.writeable):
        raise ValueError(f"the kernel may write '{_native.text(binding.name)}', so its array "
                         "must be writeable and C-contiguous")
    return array


def _buffer_array(binding: _native.Binding, value: object) -> NDArray[Any]:
    name, kind = _native.text(binding.name), binding.type.contents
    if kind.holds_resources:
        raise TypeError(f"'{name}' is an argument buffer, which only a job can fill in")
    if not isinstance(value, np.ndarray):
        if binding.access != _native.ACCESS_READ_ONLY:
            raise TypeError(f"the kernel may write '{name}', so it takes a NumPy array")
        return np.frombuffer(value if isinstance(value, bytes) else layout.pack(kind, value, name),
                             np.uint8)
    dtype = layout.element_dtype(kind)
    # Kernels take a pointer to char for "any bytes", and an array of bytes suits any pointer.
    is_raw = dtype is None or dtype in (np.int8, np.uint8) or value.dtype == np.uint8
    if value.dtype.hasobject or not (is_raw or value.dtype == dtype):
        raise TypeError(f"'{name}' holds {_native.text(kind.name)}, so its array must be {dtype}, "
                        f"not {value.dtype}")
    return _usable(value, binding)


def _pixel_format(binding: _native.Binding, array: NDArray[Any]) -> int:
    channels = 1 if array.ndim == 2 else array.shape[2] if array.ndim == 3 else 0
    holds_floats = layout.SCALAR_CODES[binding.type.contents.scalar] in "ef"
    encodings = {"f": "Float", "u": "Unorm" if holds_floats else "Uint",
                 "i": "Snorm" if holds_floats else "Sint"}
    name = f"{CHANNEL_NAMES.get(channels)}{8 * array.itemsize}{encodings.get(array.dtype.kind)}"
    value = ctypes.c_uint32()
    if not array.size or not array.dtype.isnative or not _native.core.pw_enum_value(
            _native.ENUM_PIXEL_FORMAT, name.encode(), ctypes.byref(value)):
        raise TypeError(f"no pixel format has {array.dtype} in the shape {array.shape}; "
                        f"'{_native.text(binding.name)}' takes height x width x 1, 2 or 4")
    return value.value


class Arguments(contextlib.ExitStack):
    """Holds the resources of a call until it is over. `read_back` updates the written arrays."""

    def __init__(self, device: Device) -> None:
        super().__init__()
        self._device = device
        self._arrays: list[NDArray[Any]] = []
        self._readers: list[Callable[[], object]] = []

    def own(self, pointer: int) -> _native.Handle:
        handle = _native.Handle(pointer)
        self.callback(handle.release)
        return handle

    def buffer(self, binding: _native.Binding, value: object) -> _native.Handle:
        array = _buffer_array(binding, value)
        self._arrays.append(array)
        address = {"bytes_no_copy" if self._device.shares_memory else "bytes": array.ctypes.data}
        descriptor = _native.BufferDescriptor(binding.name, array.nbytes, **address)
        buffer = self.own(call(_native.core.pw_buffer_create, self._device.handle,
                               ctypes.byref(descriptor)))
        if binding.access != _native.ACCESS_READ_ONLY and not self._device.shares_memory:
            self._readers.append(lambda: ctypes.memmove(
                array.ctypes.data, _native.core.pw_buffer_contents(buffer), array.nbytes))
        return buffer

    def texture(self, binding: _native.Binding, value: object) -> _native.Handle:
        is_2d = binding.type.contents.texture_type == _native.SHADER_TEXTURE_2D
        if not is_2d or not isinstance(value, np.ndarray):
            raise TypeError(f"'{_native.text(binding.name)}' must be a texture2d, given as a "
                            "NumPy array; a job can bind the other kinds")
        array = _usable(value, binding)
        pixel_format = _pixel_format(binding, array)
        descriptor = _native.TextureDescriptor(
            binding.name, pixel_format=pixel_format, width=array.shape[1], height=array.shape[0],
            usage=_native.TEXTURE_USAGE_UNKNOWN)
        texture = self.own(call(_native.core.pw_texture_create, self._device.handle,
                                ctypes.byref(descriptor)))
        whole = (texture, _native.TextureRegion(), array.ctypes.data, _native.TexelLayout())
        self._arrays.append(array)
        call(_native.core.pw_texture_replace_region, *whole)
        if binding.access != _native.ACCESS_READ_ONLY:
            self._readers.append(lambda: call(_native.core.pw_texture_get_bytes, *whole))
        return texture

    def read_back(self) -> None:
        for read in self._readers:
            read()
