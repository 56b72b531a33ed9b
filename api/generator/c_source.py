"""Writes, for each .api file, the C that defines its classes, tables and bound methods."""

from . import bindings, c_types, members, objc_header
from .model import Class, Constant, Description, Enum, File, Method


def _function(prototype: str, *statements: str) -> str:
    return "\n".join([prototype + " {", *(f"    {each}" for each in statements if each), "}"])


def _enum_table(enum: Enum) -> str:
    entries = "".join(f'    {{"{each.name}", {each.name}, {each.core or "ENUM_UNSUPPORTED"}}},\n'
                      for each in enum.enumerators)
    return (f"static const struct enum_entry {enum.name}_entries[] = {{\n{entries}}};\n"
            f'const struct enum_table {enum.name}_table = {{"{enum.name}", {enum.name}_entries, '
            f"{len(enum.enumerators)}, {int(enum.is_options)}}};")


def _constant(description: Description, constant: Constant) -> str:
    if constant.value.startswith("@"):
        return f"NATIVE_STRING_CONSTANT({constant.name}, {constant.value[1:]});"
    return f"{c_types.c_type(description, constant.type)} const {constant.name} = {constant.value};"


def _field_table(description: Description, owner: Class) -> str:
    """That of a value lists its ancestors' fields too, since it is copied and compared whole."""
    lineage = [owner, *(each for each in description.ancestors(owner) if each.is_value)]
    entries = []
    for each in lineage:
        for field in members.fields(description, each):
            child = c_types.class_of(description, field.type)
            create = f"{child.name}_create" if child and field.kind == "FIELD_CHILD" else "NULL"
            name = field.name.partition("[")[0]
            entries.append(f"    FIELD(struct {each.name}, {name}, {field.kind}, {create}),\n")
    return f"static const struct field {owner.name}_fields[] = {{\n{''.join(entries)}    {{0}}}};"


def _value_functions(description: Description, owner: Class) -> list[str]:
    name = owner.name
    parts = [_function(f"static void *{name}_set_defaults(struct {name} *self)",
                       *bindings.defaults_body(description, owner), "return self;"),
             _function(f"void *{name}_create(void)",
                       f"return {name}_set_defaults(native_new(NATIVE_CLASS_OF({name})));")]
    if struct := bindings.core_struct(description, owner):
        parts.append(_function(bindings.to_core_prototype(owner, struct),
                               *bindings.to_core_body(description, owner, struct)))
    return parts


def _entry_point(description: Description, owner: Class, method: Method) -> str:
    """What the runtime calls. It drops the selector, so that C can call the method without one."""
    name, result = c_types.function_name(owner, method), c_types.result_type(description, method.result)
    parameters = [c_types.receiver(owner, method), "SEL _cmd", *c_types.parameter_list(description, method)]
    arguments = ["self", *(each.name for each in method.parameters)]
    prototype = f"static {c_types.declare(result, 'send_' + name)}"
    has_result = result != "void"
    if not method.is_variadic:
        # Programs test Metal's error in place of its result, and some never initialise it.
        clears_error = owner.name.startswith("MTL") and "error" in arguments
        return _function(f"{prototype}({', '.join(parameters)})", "if (error) *error = NULL;" * clears_error,
                         f"{'return ' * has_result}{name}({', '.join(arguments)});")
    return _function(f"{prototype}({', '.join(parameters)}, ...)", "va_list arguments;",
                     f"va_start(arguments, {arguments[-1]});",
                     f"{f'{result} result = ' * has_result}{name}({', '.join(arguments)}, arguments);",
                     "va_end(arguments);", "return result;" * has_result)


def _method_table(description: Description, owner: Class, name: str, methods: list[Method]) -> str:
    entries = []
    for method in methods:
        codes = [c_types.encoding(description, each.type) for each in method.parameters]
        types = f"{c_types.encoding(description, method.result)}@:{''.join(codes)}"
        function = f"(IMP)(void (*)(void))send_{c_types.function_name(owner, method)}"
        entries.append(f'    {{"{method.selector}", {function}, "{types}"}},\n')
    return f"static const struct native_method {name}[] = {{\n{''.join(entries)}    {{0}}}};"


def _name_list(name: str, items: list[str]) -> str:
    quoted = "".join(f'"{item}", ' for item in items)
    return f"static const char *const {name}[] = {{{quoted}NULL}};"


def _protocol(description: Description, owner: Class) -> list[str]:
    parents = owner.protocols + [each.name for each in description.ancestors(owner)
                                 if each.name in description.protocols and not each.is_private]
    return [_name_list(f"{owner.name}_parents", parents),
            f"NATIVE_PROTOCOL({owner.name}, {owner.name}_parents);"]


def _definition(owner: Class) -> str:
    if owner.category:
        return f"NATIVE_CATEGORY({owner.name}, {owner.category}"
    if owner.superclass:
        return f"NATIVE_CLASS({owner.name}, {owner.superclass}, sizeof(struct {owner.name})"
    return f"NATIVE_ROOT_CLASS({owner.name}, sizeof(struct {owner.name})"


def _class(description: Description, owner: Class, has_struct: bool) -> list[str]:
    name, methods = owner.name, members.methods(description, owner, has_struct)
    prefix = name + owner.category
    parts = [_field_table(description, owner)] if has_struct else []
    parts += _value_functions(description, owner) if owner.is_value else []
    for method in methods:
        if method.binding:
            title = f"{'+' if method.is_class_method else '-'}[{name} {method.selector}]"
            parts.append(_function(c_types.method_prototype(description, owner, method),
                                   bindings.body(description, method, title)))
        parts.append(_entry_point(description, owner, method))
    for table, is_for_class in (("instance_methods", False), ("class_methods", True)):
        parts.append(_method_table(description, owner, f"{prefix}_{table}",
                                   [each for each in methods if each.is_class_method == is_for_class]))
    adopted = [name] if owner.kind == "object" and not owner.is_private else owner.protocols
    parts.append(_name_list(f"{prefix}_protocols", adopted))
    return [*parts, f"{_definition(owner)}, {prefix}_instance_methods, {prefix}_class_methods, "
                    f"{prefix}_protocols);"]


def write(description: Description, file: File) -> str:
    headers = [f'"sdk/generated/{file.framework}.h"', '"sdk/description/enums.h"',
               '"sdk/description/fields.h"', *filter(None, [file.implementation]), *file.needs]
    parts = [objc_header.NOTICE, *(f"#include {name}" for name in headers),
             '#pragma GCC diagnostic ignored "-Wunused-parameter"',
             '#pragma GCC diagnostic ignored "-Wunused-const-variable"']
    parts += [_enum_table(enum) for enum in file.enums if enum.core]
    parts += [_constant(description, each) for each in file.constants if each.value]
    parts += [_function(c_types.function_prototype(description, each),
                        bindings.body(description, each, each.selector))
              for each in file.functions if each.binding]
    for owner in file.classes:
        if owner.kind in ("protocol", "object") and not owner.is_private:
            parts += _protocol(description, owner)
        if owner.kind != "protocol":
            parts += _class(description, owner, owner.is_class and not file.implementation)
    return "\n".join([*parts, ""])
