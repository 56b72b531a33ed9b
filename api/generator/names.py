"""Writes the table of the Swift names of the C API's enumerators."""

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


def write(description: Description) -> str:
    lines = [objc_header.NOTICE, '#include "base/enum_names.h"', "#include <pewter/pewter.h>",
             "const struct enum_names enum_names[] = {"]
    listed = description.core.enums["pw_enum"]
    for name in listed:
        entries = _entries(description, name.replace("_ENUM", "", 1).lower())
        lines.append(f"    [{name}] = {{{len(entries)}, (const pw_enum_entry[]){{")
        lines += [f'        {{"{swift}", {enumerator}}},' for swift, enumerator in entries]
        lines.append("    }},")
    return "\n".join([*lines, "};", f"const uint32_t enum_names_count = {len(listed)};", ""])
