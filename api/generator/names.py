"""Writes the Swift names of the C API's enumerators."""

from . import objc_header
from .model import Description, DescriptionError


def _camel_case(words: str) -> str:
    first, *rest = words.lower().split("_")
    return first + "".join(word.capitalize() for word in rest)


def _entries(description: Description, core_enum: str) -> list[tuple[str, str]]:
    """Metal's name if it has the enumerator, or else one made from the C API's words."""
    described = {each.core: each.swift for enum in reversed(description.enums.values())
                 for each in enum.enumerators}
    if core_enum not in description.core.enums:
        raise DescriptionError(f"pw_enum lists {core_enum}, which no public header has")
    return [(described.get(name) or _camel_case(name[len(core_enum) + 1:]), name)
            for name in description.core.enums[core_enum] if not name.endswith("_DEFAULT")]


def _listed(description: Description) -> dict[str, list[tuple[str, str]]]:
    return {name: _entries(description, name.replace("_ENUM", "", 1).lower())
            for name in description.core.enums["pw_enum"]}


def write_macros(description: Description) -> str:
    """For tables that are written by hand, such as that of the pixel formats."""
    macros = [f'#define NAME_OF_{enumerator} "{swift}"'
              for entries in _listed(description).values() for swift, enumerator in entries]
    return "\n".join([objc_header.NOTICE, "#pragma once", *macros, ""])


def write_tables(description: Description) -> str:
    lines = [objc_header.NOTICE, "static const struct enum_table enum_tables[] = {"]
    for name, entries in _listed(description).items():
        lines.append(f"    [{name}] = {{{len(entries)}, (const pw_enum_entry[]){{")
        lines += [f'        {{"{swift}", {enumerator}}},' for swift, enumerator in entries]
        lines.append("    }},")
    return "\n".join([*lines, "};", ""])
