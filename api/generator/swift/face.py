"""Decides which of the description's declarations Swift has, and under what names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..model import Class, Description, Struct, Typedef

ROOT = Path(__file__).resolve().parents[3]
# Each after those that it imports.
FRAMEWORKS: dict[str, list[str]] = {"Metal": [], "ModelIO": ["simd"], "QuartzCore": ["Metal"],
                                    "MetalKit": ["Metal", "ModelIO", "QuartzCore"]}
# What C calls a number, and what Swift calls it.
SCALARS = {"BOOL": "Bool", "bool": "Bool", "int": "Int32", "unsigned": "UInt32", "float": "Float",
           "double": "Double", "NSUInteger": "Int", "NSInteger": "Int", "size_t": "Int",
           "CFTimeInterval": "Double", "NSTimeInterval": "Double",
           **{f"{sign.lower()}int{bits}_t": f"{sign}Int{bits}"
              for sign in ("", "U") for bits in (8, 16, 32, 64)}}
_VECTORS = {f"{prefix}_{element}{length}" for prefix in ("vector", "simd")
            for element in ("float", "int", "uint") for length in (2, 3, 4)}


class Absent(Exception):
    """Swift cannot be given a declaration, for the reason that this holds."""


@dataclass
class Note:
    """A line of api/swift.names."""
    name: str = ""
    flags: tuple[str, ...] = ()

    @property
    def labels(self) -> dict[str, str]:
        """For a type: the labels that its methods have in place of the usual ones."""
        return dict(re.findall(r"label:(\w+)=(\w+)", " ".join(self.flags)))


def _read_notes() -> dict[str, Note]:
    text = re.sub(r"#.*", "", (ROOT / "api/swift.names").read_text())
    notes = {}
    for key, *words in filter(None, map(str.split, re.sub(r"\n {8}", " ", text).splitlines())):
        names = [word for word in words if not word.startswith("@")]
        notes[key] = Note("".join(names), tuple(word[1:] for word in words if word.startswith("@")))
    return notes


def own_headers(names: list[str]) -> list[str]:
    """Of the headers that are written by hand, Metal's are plain C, which Swift can read."""
    return [name for name in dict.fromkeys(names) if name.startswith("<Metal/")]


class Face:
    def __init__(self, description: Description) -> None:
        self.description = description
        self.absent: list[str] = []
        self._notes = _read_notes()
        self._framework_of = {each.name: file.framework for file in description.files
                              for each in file.classes if not each.category}
        self._declarations = description.protocols | description.classes
        # The types that Swift imports from C, for each framework with those that it imports.
        self.plain_types: dict[str, set[str]] = {}
        for framework in FRAMEWORKS:
            self._find_plain_types(framework)

    def note(self, name: str, owner: str = "") -> Note:
        return self._notes.get(f"{owner}.{name}") or self._notes.get(name) or Note()

    def _find_plain_types(self, framework: str) -> None:
        files, imports = self.description.files_of(framework), FRAMEWORKS[framework]
        known = {name for each in imports for name in self.plain_types.get(each, _VECTORS)}
        known |= {enum.name for file in files for enum in file.enums}
        for name in own_headers([name for file in files for name in file.includes + file.last_includes]):
            known |= set(re.findall(r"^} (\w+);", (ROOT / "sdk/include" / name[1:-1]).read_text(), re.M))
        for each in (each for file in files for each in file.types):
            if all(used in known or used in SCALARS for used in _types_used(each)):
                known.add(each.name)
        self.plain_types[framework] = known

    def has(self, name: str, framework: str) -> bool:
        """Whether code of that framework can name the class or protocol."""
        owner = self._declarations.get(name)
        if not owner or self._framework_of[name] not in (framework, *FRAMEWORKS[framework]):
            return False
        # A program could not adopt a protocol: its members are calls into C, and not requirements.
        if owner.kind == "missing" or name.endswith("Delegate") or "absent" in self.note(name).flags:
            return False
        return owner.superclass in (None, "NSObject") or self.has(owner.superclass or "", framework)

    def is_protocol(self, name: str) -> bool:
        owner = self._declarations[name]
        return owner.kind in ("protocol", "object") and not owner.is_private

    def type_name(self, name: str) -> str:
        return self.note(name).name or name

    def class_name(self, owner: Class) -> str:
        """PewterBridge finds the class of an object by the same rule."""
        return f"_{owner.name}" if owner.is_private or owner.kind == "object" else self.type_name(owner.name)

    def parents(self, owner: Class) -> Iterator[Class]:
        """Every class and protocol that it builds on, some of them twice."""
        for name in [*filter(None, [owner.superclass]), *owner.protocols]:
            parent = self._declarations[name]
            if parent is not owner:
                yield parent
                yield from self.parents(parent)


def _types_used(declared: Struct | Typedef) -> list[str]:
    if isinstance(declared, Struct):
        return [line.split()[0] for line in declared.members]
    return [declared.text.removeprefix("typedef ").removesuffix(declared.name).strip()]
