"""Writes the whole C API in the terms of Python's ctypes."""

import textwrap

from .c_headers import Function, Headers, Variable

_SCALARS = {"void": "None", "bool": "c_bool", "char": "c_char", "float": "c_float", "double": "c_double",
            "int": "c_int", "size_t": "c_size_t", "uint8_t": "c_uint8", "uint16_t": "c_uint16",
            "uint32_t": "c_uint32", "uint64_t": "c_uint64", "int32_t": "c_int32", "int64_t": "c_int64"}


def _class_name(name: str) -> str:
    return name.removeprefix("pw_").title().replace("_", "")


def _type(core: Headers, name: str) -> str:
    """A pointer to an object, whose struct is private, is only an address."""
    if name == "char*":
        return "ct.c_char_p"
    if name.endswith("*"):
        target = name[:-1]
        is_known = target.endswith("*") or target in core.structs or _SCALARS.get(target, "None") != "None"
        return f"ct.POINTER({_type(core, target)})" if is_known or target in core.enums else "ct.c_void_p"
    if name in core.structs or name in core.callbacks:
        return _class_name(name)
    scalar = "c_uint" if name in core.enums else _SCALARS[name]
    return scalar if scalar == "None" else f"ct.{scalar}"


def _member(core: Headers, member: Variable) -> str:
    return f'("{member.name}", {_type(core, member.type)}{f" * {member.length}" if member.length else ""})'


def _signature(core: Headers, function: Function) -> str:
    return ", ".join(_type(core, name) for name in [function.result, *(p.type for p in function.parameters)])


def _wrapped(start: str, items: str, end: str, indent: str = "") -> str:
    if len(indent + start + items + end) <= 110:
        return indent + start + items + end
    return f"{indent}{start}\n{textwrap.indent(textwrap.fill(items, 98), indent + '    ')}{end}"


def _fields(core: Headers, name: str, written: dict[str, str]) -> None:
    """ctypes fixes a struct's layout when another holds it, so that one's fields come first."""
    for member in core.structs[name]:
        if member.type in core.structs and member.type not in written:
            _fields(core, member.type, written)
    members = "".join(f"\n    {_member(core, each)}," for each in core.structs[name])
    written[name] = f"{_class_name(name)}._fields_ = [{members}\n]"


def write(core: Headers, abi_version: str) -> str:
    layouts: dict[str, str] = {}
    for name in core.structs:
        _fields(core, name, layouts)
    constants = [f"{name.removeprefix('PW_')} = {value}" for name, value in core.constants.items()]
    classes = [f'class {_class_name(name)}(ct.Structure):\n    """{name}"""\n\n' for name in core.structs]
    callbacks = [_wrapped(f"{_class_name(name)} = ct.CFUNCTYPE(", _signature(core, function), ")")
                 for name, function in core.callbacks.items()]
    functions = [_wrapped(f'"{name}": [', _signature(core, function), "],", "    ")
                 for name, function in core.functions.items()]
    return "\n".join([
        '"""The C API, generated from include/pewter by `make generate`. Do not edit."""', "",
        "import ctypes as ct", "from typing import Any", "", f"ABI_VERSION = {abi_version}", "",
        *constants, "", "", *classes, *callbacks, "", *layouts.values(), "",
        "# The type of each function's result, then those of its parameters.",
        "SIGNATURES: dict[str, list[Any]] = {", *functions, "}", ""])
