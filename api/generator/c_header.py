"""Writes, for each framework, the header that its C implementation includes."""

from . import bindings, c_types, members, objc_header
from .model import Class, Description, Enum, File, Struct, Typedef


def _enum(enum: Enum) -> list[str]:
    """Macros, since a C enumerator cannot be wider than an int."""
    lines = [f"typedef {enum.type} {enum.name};"]
    lines += [f"#define {each.name} (({enum.name})({each.value}))" for each in enum.enumerators]
    return lines + [f"extern const struct enum_table {enum.name}_table;"] * bool(enum.core)


def _type(description: Description, declared: Struct | Typedef) -> str:
    if isinstance(declared, Struct):
        return objc_header.struct_definition(declared)
    if "(*" in declared.text:
        return declared.text + ";"
    target = c_types.c_type(description, c_types.resolve(description, declared.name))
    return f"typedef {c_types.declare(target, declared.name)};"


def _struct(description: Description, owner: Class) -> list[str]:
    lines = [f"struct {owner.name} {{", f"    struct {owner.superclass} base;"]
    for each in members.fields(description, owner):
        name = f"{each.name}[{each.length}]" if each.length else each.name
        lines.append(f"    {c_types.declare(c_types.c_type(description, each.type), name)};")
    return [*lines, "};"]


def _prototypes(description: Description, file: File, owner: Class) -> list[str]:
    lines = [f"NATIVE_DECLARE_CLASS({owner.name});"]
    lines += [c_types.method_prototype(description, owner, method) + ";"
              for method in members.methods(description, owner, not file.implementation)]
    if owner.has_finalizer:
        lines.append(f"void {owner.name}_finalize(struct {owner.name} *self);")
    if owner.is_value:
        lines.append(f"void *{owner.name}_create(void);")
    if owner.is_value and (struct := bindings.core_struct(description, owner)):
        lines.append(bindings.to_core_prototype(owner, struct) + ";")
    return lines


def _globals(description: Description, file: File) -> list[str]:
    lines = [f"extern SDK_EXPORT {c_types.declare(c_types.c_type(description, each.type), 'const')} "
             f"{each.name};" for each in file.constants]
    return lines + [f"SDK_EXPORT {c_types.function_prototype(description, each)};" for each in file.functions]


def write(description: Description, framework: str) -> str:
    files = description.files_of(framework)
    classes = [each for each in description.classes_of(framework) if each.kind != "protocol"]
    file_of = {id(each): file for file in description.files for each in file.classes}
    generated = [each for each in classes if each.is_class and not file_of[id(each)].implementation]
    parents = [file_of[id(description.classes[each.superclass or ""])] for each in generated]
    lines = [objc_header.NOTICE, "#pragma once", '#include "sdk/objc/native.h"',
             "#include <pewter/pewter.h>", "#include <stdarg.h>", *objc_header.includes(files)]
    lines += [f'#include "sdk/generated/{name}.h"' for name in objc_header.imports(files)]
    lines += sorted({f"#include {file.implementation}" for file in parents
                     if file.implementation and file.framework != framework})
    lines += [f"struct {each.name};" for each in classes]
    lines += [line for file in files for enum in file.enums for line in _enum(enum)]
    lines += [_type(description, each) for file in files for each in file.types]
    lines += [line for each in generated for line in _struct(description, each)]
    lines += [line for each in classes for line in _prototypes(description, file_of[id(each)], each)]
    lines += [line for file in files for line in _globals(description, file)]
    return "\n".join([*lines, ""])
