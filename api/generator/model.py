"""What a description holds. `parse` builds it, and the other modules write it out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .c_headers import Headers

# Bindings that are words. Any other binding is a call into the C API, or a C expression.
UNSUPPORTED = "unsupported"
NO_EFFECT = "no_effect"
STORED = "stored"
# The default of a property whose object is made when it is first asked for.
NEW = "new"


class DescriptionError(Exception):
    pass


@dataclass
class Parameter:
    type: str
    name: str


@dataclass
class Method:
    text: str  # As the header declares it.
    result: str
    selector: str
    parameters: list[Parameter]
    is_class_method: bool = False
    is_variadic: bool = False
    is_hidden: bool = False
    binding: str = ""  # Empty for a method that is written by hand.


@dataclass
class Property:
    text: str
    type: str
    name: str
    attributes: list[str]
    default: str = ""
    is_hidden: bool = False
    binding: str = ""

    @property
    def getter(self) -> str:
        return next((word[7:] for word in self.attributes if word.startswith("getter=")), self.name)

    @property
    def setter(self) -> str | None:
        return None if "readonly" in self.attributes else f"set{self.name[0].upper()}{self.name[1:]}:"


@dataclass
class Class:
    """A `class`, `descriptor`, `array`, `object`, `protocol` or `category`, or a `missing` class."""
    kind: str
    name: str
    is_private: bool
    generics: str
    superclass: str | None
    protocols: list[str]
    core: str | None  # The C API's struct that a descriptor fills.
    members: list[Method | Property | str] = field(default_factory=list)  # A str is "@optional".
    fields: list[Parameter] = field(default_factory=list)
    defaults: dict[str, str] = field(default_factory=dict)  # For its superclass's properties.
    has_finalizer: bool = False
    category: str = ""  # A category's `name` is that of its class.
    element: str = ""  # Of an array.
    length: int = 0

    @property
    def properties(self) -> list[Property]:
        return [member for member in self.members if isinstance(member, Property)]

    @property
    def is_class(self) -> bool:
        return self.kind not in ("protocol", "category")

    @property
    def is_value(self) -> bool:
        """Whether it is only its properties, so that copying and comparing it can be generated."""
        return self.kind in ("descriptor", "array")

    def stores(self, member: Property) -> bool:
        return member.binding == STORED or (self.kind == "descriptor" and ";" not in member.binding)


@dataclass
class Enumerator:
    name: str
    value: str
    core: str | None = None  # The C API's enumerator, or None if Pewter lacks it.
    swift: str = ""


@dataclass
class Enum:
    name: str
    type: str
    is_options: bool
    core: str | None
    enumerators: list[Enumerator] = field(default_factory=list)


@dataclass
class Struct:
    name: str
    members: list[str] = field(default_factory=list)


@dataclass
class Typedef:
    text: str
    name: str


@dataclass
class Constant:
    type: str
    name: str
    value: str


@dataclass
class File:
    """One .api file, which becomes one C file."""
    framework: str
    name: str
    implementation: str | None = None  # The header that defines its classes' structs.
    imports: list[str] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    last_includes: list[str] = field(default_factory=list)
    header_names: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)  # C headers that its bindings use.
    enums: list[Enum] = field(default_factory=list)
    types: list[Struct | Typedef] = field(default_factory=list)
    constants: list[Constant] = field(default_factory=list)
    functions: list[Method] = field(default_factory=list)  # The selector is the function's name.
    classes: list[Class] = field(default_factory=list)


class Description:
    def __init__(self, files: list[File], core: Headers) -> None:
        self.files = files
        self.core = core
        every_class = [each for file in files for each in file.classes]
        self.classes = {each.name: each for each in every_class if each.is_class}
        self.protocols = {each.name: each for each in every_class if each.kind in ("protocol", "object")}
        self.enums = {enum.name: enum for file in files for enum in file.enums}
        self.typedefs = {each.name: each for file in files for each in file.types
                         if isinstance(each, Typedef)}
        self.structs = {each.name for file in files for each in file.types if isinstance(each, Struct)}
        self.type_parameters = {name for each in every_class
                                for name in re.findall(r"\b[A-Z]\w*", each.generics)}

    @property
    def frameworks(self) -> list[str]:
        return sorted({file.framework for file in self.files})

    def files_of(self, framework: str) -> list[File]:
        return [file for file in self.files if file.framework == framework]

    def ancestors(self, child: Class) -> Iterator[Class]:
        while child.superclass:
            child = self.classes[child.superclass]
            yield child

    def classes_of(self, framework: str) -> list[Class]:
        """Its classes and protocols, each after those that it builds on."""
        own = [each for file in self.files_of(framework) for each in file.classes]
        ordered: dict[int, Class] = {}

        def visit(each: Class) -> None:
            parents = [self.protocols[name] for name in each.protocols]
            parents += [self.classes[each.name]] if each.category else []
            for parent in [*parents, *self.ancestors(each)]:
                if any(parent is candidate for candidate in own):
                    visit(parent)
            ordered.setdefault(id(each), each)

        for each in own:
            visit(each)
        return list(ordered.values())
