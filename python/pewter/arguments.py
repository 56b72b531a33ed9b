"""NumPy arrays and plain values as the buffers and textures of one call."""

import ctypes
import operator
from typing import Any, Callable, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _api, _native, dlpack, layout
from .device import Device
from .errors import call, create

CHANNEL_NAMES = {1: "r", 2: "rg", 4: "rgba"}


class Argument(NamedTuple):
    binding: _api.Binding
    array: NDArray[Any]

    @property
    def is_written(self) -> bool:
        return bool(self.binding.access != _api.BINDING_ACCESS_READ_ONLY)

    @property
    def start(self) -> int:
        return self.array.ctypes.data

    @property
    def end(self) -> int:
        """For an array that is dense."""
        return self.start + self.array.nbytes


def count(value: Any) -> int:
    number = operator.index(value)
    if not 0 <= number < 1 << 32:
        raise ValueError(f"a size must be from 0 to 2**32 - 1, not {number}")
    return number


def _is_dense(array: NDArray[Any]) -> bool:
    """Whether the elements fill one range of memory upwards, with the axes in any order."""
    return array.transpose(np.argsort(array.strides)[::-1]).flags.c_contiguous


def _checked(binding: _api.Binding, array: NDArray[Any]) -> Argument:
    argument = Argument(binding, array)
    if argument.is_written and not array.flags.writeable:
        raise ValueError(f"the kernel may write '{_native.text(binding.name)}', so its array "
                         "must be writeable")
    return argument


def _overlapping_groups(arguments: list[Argument]) -> list[list[Argument]]:
    groups: list[list[Argument]] = []
    for argument in sorted(arguments, key=lambda each: each.start):
        if groups and argument.start < max(each.end for each in groups[-1]):
            groups[-1].append(argument)
        else:
            groups.append([argument])
    return groups


def _buffer_array(binding: _api.Binding, value: object) -> NDArray[Any]:
    name, kind = _native.text(binding.name), binding.type.contents
    if kind.holds_resources:
        raise TypeError(f"'{name}' is an argument buffer, which only a job can fill in")
    array = dlpack.as_array(value, name)
    if array is None:
        if binding.access != _api.BINDING_ACCESS_READ_ONLY:
            raise TypeError(f"the kernel may write '{name}', so it takes an array or a tensor")
        # These are sequences too, but each of their bytes is not a number for the shader.
        if isinstance(value, (bytes, bytearray)) or (isinstance(value, memoryview)
                                                     and value.itemsize == 1):
            return np.frombuffer(bytes(value), np.uint8)
        pack = layout.pack if binding.is_reference else layout.pack_pointee
        return np.frombuffer(pack(kind, value, name), np.uint8)
    dtype = layout.element_dtype(kind)
    # Kernels take a pointer to char for "any bytes", and an array of bytes suits any pointer.
    is_raw = dtype is None or dtype in (np.int8, np.uint8) or array.dtype == np.uint8
    if array.dtype.hasobject or not (is_raw or array.dtype == dtype):
        raise TypeError(f"'{name}' holds {_native.text(kind.name)}, so its array must be {dtype}, "
                        f"not {array.dtype}")
    if not (array.flags.c_contiguous or _is_dense(array)):
        raise ValueError(f"the array for '{name}' is not contiguous: it has gaps, repeats or runs "
                         "backwards. Give its base, or np.ascontiguousarray of it")
    return array


def buffer_argument(binding: _api.Binding, value: object) -> Argument:
    return _checked(binding, _buffer_array(binding, value))


def _pixel_format(binding: _api.Binding, array: NDArray[Any]) -> int:
    channels = 1 if array.ndim == 2 else array.shape[2] if array.ndim == 3 else 0
    holds_floats = layout.SCALAR_CODES[binding.type.contents.scalar] in "ef"
    encodings = {"f": "Float", "u": "Unorm" if holds_floats else "Uint",
                 "i": "Snorm" if holds_floats else "Sint"}
    name = f"{CHANNEL_NAMES.get(channels)}{8 * array.itemsize}{encodings.get(array.dtype.kind)}"
    value = ctypes.c_uint32()
    if not array.size or not array.dtype.isnative or not _native.core.pw_enum_value(
            _api.ENUM_PIXEL_FORMAT, name.encode(), ctypes.byref(value)):
        raise TypeError(f"no pixel format has {array.dtype} in the shape {array.shape}; "
                        f"'{_native.text(binding.name)}' takes height x width x 1, 2 or 4")
    return value.value


class Arguments:
    """Holds the arrays and resources of a call. `read_back` updates the arrays that were copied."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._buffers: list[Argument] = []
        self._textures: list[Argument] = []
        self._readers: list[Callable[[], object]] = []

    def add_buffer(self, binding: _api.Binding, value: object) -> None:
        self._buffers.append(buffer_argument(binding, value))

    def add_texture(self, binding: _api.Binding, value: object) -> None:
        is_2d = binding.type.contents.texture_type == _api.SHADER_TEXTURE_2D
        array = dlpack.as_array(value, _native.text(binding.name))
        if not is_2d or array is None:
            raise TypeError(f"'{_native.text(binding.name)}' must be a texture2d, given as a "
                            "NumPy array; a job can bind the other kinds")
        self._textures.append(_checked(binding, array))

    def bind(self, encoder: int) -> None:
        """Make the resources, which the command buffer then keeps alive."""
        self._check_textures_apart()
        # In place, each array has its own bounds. Copies must overlap as the arrays do.
        for group in ([[each] for each in self._buffers] if self._device.is_cpu
                      else _overlapping_groups(self._buffers)):
            self._bind_buffers(encoder, group)
        for argument in self._textures:
            self._bind_texture(encoder, argument)

    def _check_textures_apart(self) -> None:
        """A texture is a copy, so copying it back would undo another argument's writes."""
        for index, texture in enumerate(self._textures):
            for other in self._textures[:index] + self._buffers:
                are_written = texture.is_written and other.is_written
                if are_written and np.shares_memory(texture.array, other.array):
                    raise ValueError(
                        f"the kernel may write both '{_native.text(other.binding.name)}' and "
                        f"'{_native.text(texture.binding.name)}', so their arrays must not overlap")

    def _bind_buffers(self, encoder: int, group: list[Argument]) -> None:
        start = group[0].start
        source = {"bytes_no_copy" if self._device.is_cpu else "bytes": start}
        descriptor = _api.BufferDescriptor(
            group[0].binding.name, max(each.end for each in group) - start, **source)
        buffer = create(_native.core.pw_buffer_create, self._device.handle, ctypes.byref(descriptor))
        for argument in group:
            _native.core.pw_compute_encoder_set_buffer(encoder, buffer, argument.start - start,
                                                       argument.binding.index)

        def read() -> None:
            contents = _native.core.pw_buffer_contents(buffer)
            for each in group:
                if each.is_written:
                    ctypes.memmove(each.start, contents + each.start - start, each.array.nbytes)

        if not self._device.is_cpu:
            self._readers.append(read)

    def _bind_texture(self, encoder: int, argument: Argument) -> None:
        binding, array = argument
        pixel_format = _pixel_format(binding, array)
        descriptor = _api.TextureDescriptor(
            binding.name, pixel_format=pixel_format, width=array.shape[1], height=array.shape[0],
            usage=_api.TEXTURE_USAGE_UNKNOWN)
        texture = create(_native.core.pw_texture_create, self._device.handle,
                         ctypes.byref(descriptor))
        # Texel (x, y) is array[y, x], whatever the strides are.
        rows = np.ascontiguousarray(array)
        whole = (texture, _api.TextureRegion(), rows.ctypes.data, _api.TexelLayout())
        call(_native.core.pw_texture_replace_region, *whole)
        _native.core.pw_compute_encoder_set_texture(encoder, texture, binding.index)

        def read() -> None:
            call(_native.core.pw_texture_get_bytes, *whole)
            np.copyto(array, rows)

        if argument.is_written:
            self._readers.append(read)

    def read_back(self) -> None:
        for read in self._readers:
            read()
