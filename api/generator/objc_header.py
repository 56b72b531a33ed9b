"""Writes the headers that programs include."""

from . import c_types, members
from .model import Class, Description, Enum, File, Struct

NOTICE = "// Generated from Pewter's description of its API. Do not edit."


def struct_definition(struct: Struct) -> str:
    return "\n".join([f"typedef struct {struct.name} {{", *(f"    {line};" for line in struct.members),
                      f"}} {struct.name};"])


def _enum(enum: Enum) -> str:
    """Options are a plain integer, since C++ would not let those of an enum be combined."""
    entries = "".join(f"    {each.name} = {each.value},\n" for each in enum.enumerators)
    if enum.is_options:
        return f"typedef {enum.type} {enum.name};\nenum : {enum.type} {{\n{entries}}};"
    return f"typedef enum {enum.name} : {enum.type} {{\n{entries}}} {enum.name};"


def _members(description: Description, owner: Class) -> list[str]:
    lines = ["- (void)reset;"] if owner.kind == "descriptor" else []
    return lines + [each if isinstance(each, str) else each.text + ";"
                    for each in members.shown(description, owner)]


def _interface(description: Description, owner: Class) -> str:
    parent = next((each for each in description.ancestors(owner) if not each.is_private), None)
    if owner.kind in ("protocol", "object"):
        parents = ([parent.name] if parent else []) + owner.protocols
        start = f"@protocol {owner.name}" + (f" <{', '.join(parents)}>" if parents else "")
    else:
        start = f"@interface {owner.name}{owner.generics}"
        if owner.category:
            start += f" ({owner.category})"
        elif parent:
            start += f" : {parent.name}{parent.generics.replace('__covariant ', '') * bool(owner.generics)}"
        else:
            start = f"__attribute__((objc_root_class))\n{start}"
        start += f" <{', '.join(owner.protocols)}>" if owner.protocols else ""
    body = ["{ Class isa; }"] * (owner.kind == "class" and not parent) + _members(description, owner)
    return "\n".join([start, *body, "@end"])


def _forward(owner: Class) -> str:
    is_protocol = owner.kind in ("protocol", "object")
    return f"@protocol {owner.name};" if is_protocol else f"@class {owner.name}{owner.generics};"


def _globals(description: Description, file: File) -> list[str]:
    constants = [f"extern {c_types.declare(each.type, 'const')} {each.name};" for each in file.constants]
    return constants + [f"extern {each.text};" for each in file.functions]


def includes(files: list[File]) -> list[str]:
    return list(dict.fromkeys(f"#include {name}" for file in files for name in file.includes))


def imports(files: list[File]) -> list[str]:
    return list(dict.fromkeys(name for file in files for name in file.imports))


def _umbrella(description: Description, framework: str) -> str:
    files = description.files_of(framework)
    classes = [each for each in description.classes_of(framework) if not each.is_private]
    lines = [NOTICE, "#pragma once", "#pragma clang system_header", *includes(files),
             *(f"#include <{name}/{name}.h>" for name in imports(files)), "#ifdef __OBJC__"]
    lines += [_forward(each) for each in classes if not each.category]
    lines += [_enum(enum) for file in files for enum in file.enums]
    lines += [struct_definition(each) if isinstance(each, Struct) else each.text + ";"
              for file in files for each in file.types]
    lines += [_interface(description, each) for each in classes]
    lines += ["#ifdef __cplusplus", 'extern "C" {', "#endif"]
    lines += [line for file in files for line in _globals(description, file)]
    lines += ["#ifdef __cplusplus", "}", "#endif"]
    lines += [f"#include {name}" for file in files for name in file.last_includes]
    return "\n".join([*lines, "#endif", ""])


def write(description: Description, framework: str) -> dict[str, str]:
    """One header holds the framework. Those named after its classes only include it."""
    names = {each.name for each in description.classes_of(framework) if not each.is_private}
    names |= {name for file in description.files_of(framework) for name in file.header_names}
    headers = {f"{framework}/{name}.h": f"{NOTICE}\n#include <{framework}/{framework}.h>\n" for name in names}
    return {**headers, f"{framework}/{framework}.h": _umbrella(description, framework)}
