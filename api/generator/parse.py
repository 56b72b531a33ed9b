"""Reads .api files. ../README.md gives their format."""

import re
from dataclasses import replace
from pathlib import Path

from .c_headers import Headers
from .model import (UNSUPPORTED, Class, Constant, DescriptionError, Enum, Enumerator, File, Method,
                    Parameter, Property, Struct, Typedef)

_IN_PARENTHESES = r"\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)"
_KEYWORD = re.compile(rf"\s*(\w*):{_IN_PARENTHESES}(\w+)")
_CLASS = re.compile(r"(private )?(class|descriptor|object|protocol) (\w+)(<[^>]*>)?"
                    r"(?: : (\w+)(?:<[^>]*>)?)?(?: <([^>]*)>)?(?: => (\w+))?")


def _match(pattern: str | re.Pattern[str], text: str, what: str) -> re.Match[str]:
    match = re.fullmatch(pattern, text)
    if not match:
        raise DescriptionError(f"this is not {what}")
    return match


def _variable(text: str) -> Parameter:
    if block := re.fullmatch(r"(.*\(\^)(\w+)(\).*)", text):
        return Parameter(block[1] + block[3], block[2])
    match = _match(r"(.*?[ *>])(\w+(?:\[\w+\])?)", text.strip(), "a type and a name")
    return Parameter(match[1].strip(), match[2])


def _method(text: str, binding: str) -> Method:
    start = _match(rf"([-+]) {_IN_PARENTHESES}(.*)", text, "a method")
    method = Method(text, start[2], "", [], is_class_method=start[1] == "+", binding=binding)
    rest = start[3]
    while keyword := _KEYWORD.match(rest):
        method.selector += keyword[1] + ":"
        method.parameters.append(Parameter(keyword[2], keyword[3]))
        rest = rest[keyword.end():]
    method.selector = method.selector or _match(r"(\w+)(?: .*)?", rest, "a selector")[1]
    method.is_variadic = rest.startswith(", ...")
    return method


def _function(text: str, binding: str) -> Method:
    match = _match(rf"(.*?[ *>])(\w+){_IN_PARENTHESES}(?: .*)?", text, "a function")
    parts = [part.strip() for part in re.findall(r"((?:[^,()<]|<[^>]*>+|\([^()]*\))+)", match[3])]
    parameters = [_variable(part) for part in parts if part not in ("void", "...")]
    return Method(text, match[1].strip(), match[2], parameters, is_variadic="..." in parts, binding=binding)


def _property(text: str, binding: str) -> Property:
    text, _, default = text.partition(" = ")
    match = _match(r"@property (?:\(([^)]*)\) )?(.*?)(?: [A-Z]+_[A-Z_]+)?", text, "a property")
    variable = _variable(match[2])
    attributes = (match[1] or "").replace(" ", "").split(",")
    return Property(text, variable.type, variable.name, attributes, default, binding=binding)


def _add_member(owner: Class, line: str) -> None:
    text, _, binding = line.removeprefix("hidden ").partition(" => ")
    if text in ("@optional", "@required"):
        owner.members.append(text)
    elif text == "finalize":
        owner.has_finalizer = True
    elif default := re.fullmatch(r"default (\w+) = (.*)", text):
        owner.defaults[default[1]] = default[2]
    elif text.startswith("field "):
        owner.fields.append(_variable(text.removeprefix("field ")))
    else:
        member: Method | Property
        member = _property(text, binding) if text.startswith("@property") else _method(text, binding)
        member.is_hidden = line.startswith("hidden ")
        owner.members.append(member)


def _class(line: str) -> Class:
    if array := re.fullmatch(r"array (\w+) of (\d+) (\w+)", line):
        return Class("array", array[1], False, "", "NSObject", [], None, element=array[3],
                     length=int(array[2]))
    if category := re.fullmatch(r"category (\w+)(<.*>)? \((\w+)\)(?: <(.*)>)?", line):
        return Class("category", category[1], False, category[2] or "", None,
                     re.findall(r"\w+", category[4] or ""), None, category=category[3])
    match = _match(_CLASS, line, "a declaration")
    protocols = re.findall(r"\w+", match[6] or "") + ["NSCopying"] * (match[2] == "descriptor")
    superclass = match[5] or ("NSObject" if match[2] in ("descriptor", "object") else None)
    return Class(match[2], match[3], bool(match[1]), match[4] or "", superclass, protocols, match[7])


def swift_name(suffix: str) -> str:
    """Lower the first word, as Swift does: RGBA8Unorm_sRGB is rgba8Unorm_srgb."""
    if suffix[0].isdigit():
        return "type" + suffix
    first_word = r"^U(Char|Short|Int|Long)|^[A-Z0-9]+(?![a-z])|^[A-Z]"
    lowered = re.sub(first_word, lambda word: word[0].lower(), suffix)
    return re.sub(r"_[A-Za-z0-9]+", lambda word: word[0].lower(), lowered)


def _find_core_enumerator(enum: Enum, suffix: str, core: Headers) -> str:
    """The C API spells the same words in capitals, so they are matched by their letters."""
    assert enum.core
    wanted = (enum.core + suffix).replace("_", "").upper()
    for name in core.enums[enum.core]:
        if name.replace("_", "") == wanted:
            return name
    raise DescriptionError(f"{enum.core} has nothing like {suffix}: name it, or write '=> {UNSUPPORTED}'")


def _add_enumerator(enum: Enum, line: str, core: Headers) -> None:
    match = _match(r"(\.?)(\w+) = (.*?)(?: swift (\w+))?(?: => (\w+))?", line, "an enumerator")
    enumerator = Enumerator((enum.name if match[1] else "") + match[2], match[3])
    enumerator.swift = match[4] or swift_name(match[2])
    if enum.core and match[5] != UNSUPPORTED:
        enumerator.core = match[5] or _find_core_enumerator(enum, match[2], core)
    enum.enumerators.append(enumerator)


def _rename(enum: Enum, name: str) -> Enum:
    return replace(enum, name=name, enumerators=[replace(each, name=each.name.replace(enum.name, name))
                                                 for each in enum.enumerators])


def _add_declaration(file: File, line: str) -> Class | Enum | Struct | None:
    """Returns what the indented lines that follow belong to."""
    word, _, rest = line.partition(" ")
    lists = {"import": file.imports, "include": file.includes, "include_last": file.last_includes,
             "headers": file.header_names, "needs": file.needs}
    if word in lists:
        lists[word].extend(rest.split())
    elif word == "implementation":
        file.implementation = rest
    elif word == "missing":
        file.classes.extend(Class(word, name, True, "", "NSObject", [], None) for name in rest.split())
    elif twin := re.fullmatch(r"enum (\w+) like (\w+)", line):
        file.enums.append(_rename({each.name: each for each in file.enums}[twin[2]], twin[1]))
    elif word in ("enum", "options"):
        match = _match(r"(\w+) : ([\w ]+?)(?: => (\w+))?", rest, "an enum")
        file.enums.append(Enum(match[1], match[2], word == "options", match[3]))
        return file.enums[-1]
    elif word == "struct":
        file.types.append(struct := Struct(rest))
        return struct
    elif word == "typedef":
        file.types.append(Typedef(line, _variable(rest.replace("(*", "(^")).name))
    elif word == "const":
        declaration, _, value = rest.partition(" = ")
        variable = _variable(declaration)
        file.constants.append(Constant(variable.type, variable.name, value))
    elif word == "function":
        text, _, binding = rest.partition(" => ")
        file.functions.append(_function(text, binding))
    else:
        file.classes.append(_class(line))
        return file.classes[-1]
    return None


def _logical_lines(path: Path) -> list[tuple[int, str]]:
    """Drops comments, and joins a line that is indented twice to the one before."""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        line = re.sub(r"(^|\s)#.*", "", line).rstrip()
        if line.startswith(" " * 8):
            lines[-1] = (lines[-1][0], f"{lines[-1][1]} {line.strip()}")
        elif line:
            lines.append((number, line))
    return lines


def read(path: Path, core: Headers) -> File:
    file = File(path.parent.name, path.stem)
    owner: Class | Enum | Struct | None = None
    for number, line in _logical_lines(path):
        try:
            if not line.startswith(" "):
                owner = _add_declaration(file, line)
            elif isinstance(owner, Class):
                _add_member(owner, line.strip())
            elif isinstance(owner, Enum):
                _add_enumerator(owner, line.strip(), core)
            elif isinstance(owner, Struct):
                owner.members.append(line.strip())
            else:
                raise DescriptionError("this indented line belongs to nothing")
        except DescriptionError as error:
            raise DescriptionError(f"{path}:{number}: error: {error}: {line.strip()}") from None
    return file
