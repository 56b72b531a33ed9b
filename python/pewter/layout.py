"""Python values, laid out as a shader's types are by the functions of <pewter/fields.h>."""

import array
import contextlib
import ctypes
import operator
import struct
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _api, _native
from .errors import Error, call

# By pw_scalar_type, in the letters of the struct module. NumPy has no bfloat, so one is its bits.
SCALAR_CODES = " ?bBhHiIqQeHf"
NUMBER_KINDS = (_api.TYPE_KIND_SCALAR, _api.TYPE_KIND_ENUM)
# The struct module has no bfloat either, and would take any object for a bool.
PLAIN_CODES = {scalar: code for scalar, code in enumerate(SCALAR_CODES)
               if scalar not in (_api.SCALAR_TYPE_BFLOAT, _api.SCALAR_TYPE_BOOL)}
SEQUENCE_KINDS = (_api.TYPE_KIND_VECTOR, _api.TYPE_KIND_MATRIX, _api.TYPE_KIND_ARRAY)


def element_dtype(kind: _api.Type) -> "np.dtype[Any] | None":
    """The type of the numbers in `kind`, unless it is made of structs."""
    while kind.kind == _api.TYPE_KIND_ARRAY:
        kind = kind.element.contents
    return np.dtype("=" + SCALAR_CODES[kind.scalar].replace("q", "i8").replace("Q", "u8")) \
        if _api.TYPE_KIND_SCALAR <= kind.kind <= _api.TYPE_KIND_ENUM else None


def _as_text(scalar: int, values: list[Any]) -> bytes:
    """Python's own rules decide what counts as a number: a float is no integer, nor is a string."""
    if scalar >= _api.SCALAR_TYPE_HALF:
        return " ".join(map(float.hex, array.array("d", values))).encode()
    if scalar == _api.SCALAR_TYPE_BOOL:
        values = [bool(each if isinstance(each, np.bool_) else operator.index(each)) for each in values]
    return b" ".join([b"%d" % operator.index(each) for each in values])


def _set_numbers(field: _api.Field, scalar: int, values: list[Any], data: Any, path: str) -> None:
    # The struct module rounds as Pewter does, is faster than text, and keeps the bits of a NaN.
    if scalar in PLAIN_CODES and not field.bit_width:
        try:
            struct.pack_into(f"<{len(values)}{PLAIN_CODES[scalar]}", data, field.offset, *values)
            return
        except (OverflowError, TypeError, struct.error):
            pass  # Pewter says what is wrong.
    try:
        text = _as_text(scalar, values)
        # Making a pw_error takes as long as the call, so that waits for a failure.
        if not _native.core.pw_field_set(field, text, data, None):
            call(_native.core.pw_field_set, field, text, data)
    except (Error, OverflowError, TypeError) as error:
        raise TypeError(f"{path} is a {_native.text(field.type.contents.name)}: {error}") from None


def _set_elements(field: _api.Field, value: Any, data: Any, path: str) -> None:
    kind = field.type.contents
    missing = kind.length - len(value)
    if missing < 0 or (missing and kind.kind != _api.TYPE_KIND_ARRAY):
        raise ValueError(f"{path} is a {_native.text(kind.name)}, but {len(value)} are given")
    element = kind.element.contents
    if element.kind in NUMBER_KINDS:
        # One call is much faster. If it fails, the loop below names the element that is wrong.
        with contextlib.suppress(TypeError):
            _set_numbers(field, element.scalar, [*value, *[0] * missing], data, path)
            return
    for index, item in enumerate(value):
        _set(_native.core.pw_field_element(field, index), item, data, f"{path}[{index}]")


def _set_members(field: _api.Field, value: Any, data: Any, path: str) -> None:
    kind = field.type.contents
    if not isinstance(value, Mapping):
        raise TypeError(f"{path} is a {_native.text(kind.name)}, which takes a dict or an array")
    for name, item in value.items():
        member = _native.core.pw_field_member(field, str(name).encode())
        if not member.type or "\0" in str(name):
            names = (_native.text(each.contents.name) for each in kind.members[:kind.member_count])
            raise TypeError(f"{path} has no member {name!r} to set; it has {', '.join(names)}")
        _set(member, item, data, f"{path}.{name}")


def _set(field: _api.Field, value: Any, data: Any, path: str) -> None:
    kind = field.type.contents
    if kind.kind in NUMBER_KINDS:
        _set_numbers(field, kind.scalar, [value], data, path)
    elif kind.kind in SEQUENCE_KINDS:
        _set_elements(field, value, data, path)
    elif kind.kind == _api.TYPE_KIND_STRUCT:
        _set_members(field, value, data, path)
    else:
        raise TypeError(f"{path} is a {_native.text(kind.name)}, which only a job can fill in")


def pack(kind: _api.Type, value: Any, path: str) -> bytes:
    """Lay out a number, a sequence (for a matrix, of columns) or a dict. The rest is zero."""
    data = (ctypes.c_char * kind.size)()
    _set(_api.Field(ctypes.pointer(kind)), value, data, path)
    return bytes(data)


def _is_sequence(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str) or np.ndim(value) > 0


def _is_list_of(kind: _api.Type, value: Any) -> bool:
    """Whether `value` is nested more deeply than one `kind` is."""
    if not _is_sequence(value):
        return False
    if kind.kind not in SEQUENCE_KINDS:
        return True
    return len(value) > 0 and _is_list_of(kind.element.contents, value[0])


def pack_pointee(kind: _api.Type, value: Any, path: str) -> bytes:
    """Lay out what a pointer to `kind` points at: one such value, or a sequence of them."""
    if not _is_list_of(kind, value):
        return pack(kind, value, path)
    listed = _api.Type(_api.TYPE_KIND_ARRAY, kind.name, len(value) * kind.size,
                       element=ctypes.pointer(kind), length=len(value), stride=kind.size)
    return pack(listed, value, path)
