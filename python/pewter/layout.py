"""Python values, laid out as a shader's types are."""

import operator
import struct
from typing import Any, Mapping, Sequence

import numpy as np

from . import _api, _native

# By pw_scalar_type, in the letters of the struct module. NumPy has no bfloat, so one is its bits.
SCALAR_CODES = " ?bBhHiIqQeHf"


def element_dtype(kind: _api.Type) -> "np.dtype[Any] | None":
    """The type of the numbers in `kind`, unless it is made of structs."""
    while kind.kind == _api.TYPE_KIND_ARRAY:
        kind = kind.element.contents
    return np.dtype("=" + SCALAR_CODES[kind.scalar].replace("q", "i8").replace("Q", "u8")) \
        if _api.TYPE_KIND_SCALAR <= kind.kind <= _api.TYPE_KIND_ENUM else None


def _pack_scalar(scalar: int, value: Any) -> bytes:
    code = SCALAR_CODES[scalar]
    if scalar == _api.SCALAR_TYPE_BFLOAT:
        bits = struct.unpack("<I", struct.pack("<f", value))[0]
        value = 0x7fc0 if value != value else (bits + 0x7fff + (bits >> 16 & 1)) >> 16
    elif code == "?" and not isinstance(value, np.bool_):
        value = operator.index(value)
    return struct.pack("<" + code, value)


def _parts(kind: _api.Type, value: Any, path: str) -> list[tuple[int, bytes]]:
    """The offset and the bytes of each member or element that `value` gives."""
    if kind.kind != _api.TYPE_KIND_STRUCT:
        if len(value) > kind.length or (len(value) < kind.length
                                        and kind.kind != _api.TYPE_KIND_ARRAY):
            raise ValueError(f"{path} is a {_native.text(kind.name)}, but {len(value)} are given")
        return [(index * kind.stride, pack(kind.element.contents, item, f"{path}[{index}]"))
                for index, item in enumerate(value)]
    if not isinstance(value, Mapping):
        raise TypeError(f"{path} is a {_native.text(kind.name)}, which takes a dict or an array")
    members = {_native.text(member.name): member
               for member in (kind.members[index].contents for index in range(kind.member_count))
               if not member.bit_width}
    for name in value.keys() - members.keys():
        raise TypeError(f"{path} has no member {name!r} to set; it has {', '.join(members)}")
    return [(members[name].offset, pack(members[name].type.contents, item, f"{path}.{name}"))
            for name, item in value.items()]


def pack(kind: _api.Type, value: Any, path: str) -> bytes:
    """Lay out a number, a sequence (for a matrix, of columns) or a dict. The rest is zero."""
    if kind.kind in (_api.TYPE_KIND_SCALAR, _api.TYPE_KIND_ENUM):
        try:
            return _pack_scalar(kind.scalar, value)
        except (struct.error, OverflowError, TypeError):
            raise TypeError(f"{path} is a {_native.text(kind.name)}, not {value!r}") from None
    if not _api.TYPE_KIND_VECTOR <= kind.kind <= _api.TYPE_KIND_STRUCT:
        raise TypeError(f"{path} is a {_native.text(kind.name)}, which only a job can fill in")
    data = bytearray(kind.size)
    for offset, part in _parts(kind, value, path):
        data[offset:offset + len(part)] = part
    return bytes(data)


def _is_sequence(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str) or np.ndim(value) > 0


def _is_list_of(kind: _api.Type, value: Any) -> bool:
    """Whether `value` is nested more deeply than one `kind` is."""
    if not _is_sequence(value):
        return False
    if kind.kind not in (_api.TYPE_KIND_VECTOR, _api.TYPE_KIND_MATRIX,
                         _api.TYPE_KIND_ARRAY):
        return True
    return len(value) > 0 and _is_list_of(kind.element.contents, value[0])


def pack_pointee(kind: _api.Type, value: Any, path: str) -> bytes:
    """Lay out what a pointer to `kind` points at: one such value, or a sequence of them."""
    if not _is_list_of(kind, value):
        return pack(kind, value, path)
    return b"".join(pack(kind, item, f"{path}[{index}]") for index, item in enumerate(value))
