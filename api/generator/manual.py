"""Writes the page of the manual that lists what the SDK has."""

import textwrap

from . import members
from .model import NO_EFFECT, UNSUPPORTED, Class, Description, Method, Property

_INTRODUCTION = """# What the SDK has

This page is generated from the description in `api/`. It lists the classes, protocols and functions
that [programs built with `pewter sdk`](sdk.md) can use. A class also has what its parents have.

- **Not implemented** compiles, but says so and stops with status 3, or gives an `NSError`. For a
  descriptor's property, that happens when the descriptor is used with a value other than the default.
- **No effect** is a hint, or asks for something that is always so in Pewter.
- What is not listed does not compile. Sent by name, as metal-cpp does, it stops with status 3.
"""


def _paragraph(title: str, names: list[str]) -> list[str]:
    text = title + ", ".join(f"`{name}`" for name in names)
    return [textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False), ""] if names else []


def _by_status(entries: list[tuple[str, str]]) -> list[str]:
    """Each entry is a name and its binding."""
    def having(*bindings: str) -> list[str]:
        return [name for name, binding in entries if binding in bindings]

    working = [name for name, binding in entries if binding not in (NO_EFFECT, UNSUPPORTED)]
    return [*_paragraph("", working), *_paragraph("**No effect:** ", having(NO_EFFECT)),
            *_paragraph("**Not implemented:** ", having(UNSUPPORTED))]


def _entries(description: Description, owner: Class) -> list[tuple[str, str]]:
    """Of a method that a class only leaves to its subclasses, `hidden` ones there tell the truth."""
    overridden = {member.selector for each in description.classes.values() if each.superclass == owner.name
                  for member in each.members if isinstance(member, Method) and member.is_hidden}
    entries = []
    for member in members.shown(description, owner):
        if isinstance(member, Property):
            entries.append((member.name, member.binding))
        elif isinstance(member, Method):
            binding = "" if member.selector in overridden else member.binding
            entries.append(("+" * member.is_class_method + member.selector, binding))
    return entries


def _class(description: Description, owner: Class) -> list[str]:
    parent = next((each.name for each in description.ancestors(owner) if not each.is_private), "NSObject")
    title = owner.name + (f" ({owner.category})" if owner.category else "")
    title += f" : {parent}" if parent != "NSObject" else ""
    body = _by_status(_entries(description, owner))
    return [f"### {title}", "", *body] if body or owner.is_class else []


def _framework(description: Description, framework: str) -> list[str]:
    files, classes = description.files_of(framework), description.classes_of(framework)
    lines = [f"## {framework}", ""]
    lines += _by_status([(each.selector + "()", each.binding) for file in files for each in file.functions])
    lines += _paragraph("**Classes that are not implemented:** ",
                        [each.name for each in classes if each.kind == "missing"])
    lines += _paragraph("**Enumerators that are not implemented:** ",
                        [each.name for file in files for enum in file.enums for each in enum.enumerators
                         if enum.core and not each.core])
    lines += _paragraph("**Protocols that are only declared:** ",
                        [each.name for each in classes if each.kind == "protocol"])
    for owner in sorted(classes, key=lambda each: each.name):
        if not owner.is_private and owner.kind != "protocol":
            lines += _class(description, owner)
    return lines


def write(description: Description) -> str:
    sections = [line for name in description.frameworks for line in _framework(description, name)]
    return "\n".join([_INTRODUCTION, *sections])
