"""Writes small random programs that mean the same in MSL and in C++ with wrapping arithmetic.

Divisors, shift counts and indices are kept in range, and an expression has at most one side effect,
at a point where both languages fix the order.
"""

import random
from dataclasses import dataclass, field

SCALARS = ["bool", "char", "uchar", "short", "ushort", "int", "int", "uint", "uint", "long", "ulong"]
LITERALS = ["0", "1", "2", "3", "7", "31", "100", "255", "-1", "-128", "32767", "65536",
            "2147483647", "0x80000000u", "0xfffffffeu", "4294967296L", "0x9e3779b97f4a7c15UL"]
OPERATORS = ["+", "-", "*", "+", "-", "*", "&", "|", "^", "^"]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]


@dataclass(frozen=True)
class Type:
    """A scalar, a struct (with `members`) or an array (with `element`)."""

    name: str = ""
    members: tuple[tuple[str, "Type"], ...] = ()
    element: "Type | None" = None
    length: int = 0
    is_bit_field: bool = False

    def declare(self, name: str) -> str:
        if self.element:
            return self.element.declare(f"{name}[{self.length}]")
        return f"{self.name} {name}"

    def leaves(self, path: str) -> list[str]:
        if self.element:
            return [leaf for i in range(self.length) for leaf in self.element.leaves(f"{path}[{i}]")]
        if self.members:
            return [leaf for name, type in self.members for leaf in type.leaves(f"{path}.{name}")]
        return [path]


@dataclass
class Variable:
    name: str
    type: Type
    is_writable: bool = True


@dataclass
class Function:
    name: str
    result: Type
    by_value: Type
    by_reference: Type


@dataclass
class Generator:
    chance: random.Random
    structs: list[Type] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    result: Type = Type("uint")
    names: int = 0

    def new_name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def scalar(self) -> Type:
        return Type(self.chance.choice(SCALARS))

    def value_type(self) -> Type:
        if self.structs and self.chance.random() < 0.3:
            return self.chance.choice(self.structs)
        return self.scalar()

    def any_type(self) -> Type:
        if self.chance.random() < 0.25:
            return Type(element=self.value_type(), length=self.chance.randint(1, 3))
        return self.value_type()

    def struct(self) -> str:
        members, lines = [], []
        for _ in range(self.chance.randint(1, 3)):
            name = self.new_name("member")
            if self.chance.random() < 0.15:
                type = Type(self.chance.choice(["int", "uint"]), is_bit_field=True)
                lines.append(f"{type.declare(name)} : {self.chance.randint(2, 20)};")
            else:
                type = self.any_type() if not self.structs else self.value_type()
                lines.append(f"{type.declare(name)};")
            members.append((name, type))
        self.structs.append(Type(self.new_name("Record"), tuple(members)))
        return f"struct {self.structs[-1].name} {{ {' '.join(lines)} }};"

    def place(self, writable: bool, depth: int, wanted: "Type | None" = None) -> tuple[str, Type]:
        """A scalar inside some variable, or `wanted` if the path to one passes through it."""
        variable = self.chance.choice([v for v in self.variables if v.is_writable or not writable])
        path, type = variable.name, variable.type
        while type != wanted and (type.element or type.members):
            if type.element:
                if depth <= 0 or self.chance.random() < 0.4:
                    path += f"[{self.chance.randrange(type.length)}]"
                else:
                    path += f"[uint({self.expression(depth - 1)}) % {type.length}u]"
                type = type.element
            else:
                name, type = self.chance.choice(type.members)
                path += f".{name}"
        return path, type

    def expression(self, depth: int) -> str:
        kind = self.chance.random()
        if depth <= 0 or kind < 0.15:
            is_literal = self.chance.random() < 0.2
            return f"({self.chance.choice(LITERALS)})" if is_literal else self.place(False, depth)[0]
        left = self.expression(depth - 1)
        if kind < 0.22:
            return f"({self.chance.choice(['-', '~', '!'])}{left})"
        if kind < 0.32:
            return f"{self.scalar().name}({left})"
        right = self.expression(depth - 1)
        if kind < 0.35:
            return f"({left} {self.chance.choice(['/', '%'])} (({right} & 63) + 1))"
        if kind < 0.44:
            return f"({left} {self.chance.choice(['<<', '>>'])} ({right} & 31))"
        if kind < 0.52:
            # Without the promotions, GCC and Clang disagree on the type when an arm is a bit-field.
            return f"({self.condition(depth - 1)} ? +{left} : +{right})"
        if kind < 0.58:
            return self.condition(depth)
        return f"({left} {self.chance.choice(OPERATORS)} {right})"

    def condition(self, depth: int) -> str:
        kind = self.chance.random()
        if depth > 0 and kind < 0.25:
            operator = self.chance.choice(["&&", "||"])
            return f"({self.condition(depth - 1)} {operator} {self.condition(depth - 1)})"
        if kind < 0.6:
            return f"(({self.expression(depth - 1)} & {self.chance.choice([1, 2, 3, 4])}) != 0)"
        operator = self.chance.choice(COMPARISONS)
        return f"({self.expression(depth - 1)} {operator} {self.expression(depth - 1)})"

    def value(self, type: Type) -> str:
        if type.element:
            count = self.chance.randint(0, type.length)
            return "{" + ", ".join(self.value(type.element) for _ in range(count)) + "}"
        if not type.members:
            return f"{type.name}({self.expression(2)})"
        path, found = self.place(False, 1, type)
        if found == type:
            return path
        return type.name + "{" + ", ".join(self.value(member) for _, member in type.members) + "}"

    def declaration(self) -> str:
        name, type = self.new_name("v"), self.any_type()
        path, found = self.place(True, 1)
        kind = 1.0 if found.is_bit_field else self.chance.random()
        if kind < 0.12:
            self.variables.append(Variable(name, found))
            return f"thread {found.name} &{name} = {path};"
        if kind < 0.24:
            other, other_type = self.place(True, 1)
            target = f"{self.condition(1)} ? &{path} : &{other}" if other_type == found else f"&{path}"
            self.variables.append(Variable(f"(*{name})", found))
            return f"thread {found.name} *{name} = {target};"
        text = f"{type.declare(name)} = {self.value(type)};"
        self.variables.append(Variable(name, type))
        return text

    def assignment(self) -> str:
        wanted = self.chance.choice(self.structs) if self.chance.random() < 0.3 else None
        path, type = self.place(True, 2, wanted)
        if type.members:
            return f"{path} = {type.name}({self.value(type)})"
        if type.name != "bool" and self.chance.random() < 0.15:
            return self.chance.choice([f"{path}++", f"{path}--", f"++{path}", f"--{path}"])
        return f"{path} {self.chance.choice(['', '', *OPERATORS])}= {self.expression(2)}"

    def call(self) -> str:
        function = self.chance.choice(self.functions)
        name, argument = self.new_name("v"), self.new_name("v")
        text = (f"{function.by_reference.declare(argument)} = {self.value(function.by_reference)};\n"
                f"{function.result.declare(name)} = "
                f"{function.name}({self.value(function.by_value)}, {argument}, hash);")
        self.variables += [Variable(argument, function.by_reference), Variable(name, function.result)]
        return text

    def loop(self, depth: int) -> str:
        counter = self.new_name("i")
        limit = self.chance.choice(["2u", "3u", f"(uint({self.expression(1)}) & 3u)"])
        body = self.block(depth - 1, ["break", "continue"], [Variable(counter, Type("uint"), False)])
        test = f"{counter} < {limit}"
        return self.chance.choice([
            f"for (uint {counter} = 0; {test}; {counter}++) {body}",
            f"uint {counter} = 0;\nwhile (++{test}) {body}",
            f"uint {counter} = 0;\ndo {body} while (++{test});",
        ])

    def switch(self, depth: int, jumps: list[str]) -> str:
        labels = [f"case {n}:" for n in self.chance.sample(range(4), self.chance.randint(1, 3))]
        if self.chance.random() < 0.6:
            labels.insert(self.chance.randint(0, len(labels)), "default:")
        selector = f"int({self.expression(2)}) & 3"
        cases = [f"{label} {self.block(depth - 1, [*jumps, 'break'], [])} "
                 f"{self.chance.choice(['break;', 'break;', ''])}" for label in labels]
        return f"switch ({selector}) {{\n" + "\n".join(cases) + "\n}"

    def statement(self, depth: int, jumps: list[str]) -> str:
        kind = self.chance.random() * (1.0 if depth > 0 else 0.66)
        if kind < 0.18:
            return self.declaration()
        if kind < 0.44:
            return self.assignment() + ";"
        if kind < 0.48:
            return f"(void)({self.condition(1)} && ({self.assignment()}, true));"
        if kind < 0.56:
            return self.call() if self.functions else self.declaration()
        if kind < 0.66:
            jump = self.chance.choice([*jumps, *jumps, f"return {self.value(self.result)}"])
            return f"if ({self.condition(2)}) {jump};"
        if kind < 0.80:
            text = f"if ({self.condition(2)}) {self.block(depth - 1, jumps, [])}"
            return text + (f" else {self.block(depth - 1, jumps, [])}" if kind < 0.73 else "")
        return self.loop(depth) if kind < 0.93 else self.switch(depth, jumps)

    def block(self, depth: int, jumps: list[str], declared: list[Variable], returns: bool = False) -> str:
        """Ends by mixing what it declared into the hash, so that little of it is dead."""
        outer = len(self.variables)
        self.variables += declared
        lines = [self.statement(depth, jumps) for _ in range(self.chance.randint(1, 1 + depth))]
        for variable in self.variables[outer:]:
            leaves = variable.type.leaves(variable.name)
            for leaf in self.chance.sample(leaves, min(len(leaves), 3)):
                lines.append(f"hash = hash * 31u + uint({leaf}) + uint(ulong({leaf}) >> 32);")
        if returns:
            lines.append(f"return {self.value(self.result)};")
        del self.variables[outer:]
        return "{\n" + "\n".join(lines) + "\n}"

    def function(self) -> str:
        function = Function(self.new_name("call"), self.value_type(), self.value_type(),
                            self.value_type())
        self.result = function.result
        parameters = [Variable("copied", function.by_value), Variable("shared", function.by_reference)]
        body = self.block(2, [], parameters, returns=True)
        self.functions.append(function)
        return (f"CONSTEXPR {function.result.name} {function.name}({function.by_value.name} copied, "
                f"thread {function.by_reference.name} &shared, thread uint &hash) {body}")


def generate(seed: int) -> str:
    """A namespace `program<seed>` with `uint run(uint a, int b, ulong c)`."""
    generator = Generator(random.Random(seed))
    parts = [generator.struct() for _ in range(2)]
    parts += [generator.function() for _ in range(generator.chance.randint(0, 1))]
    generator.result = Type("uint")
    inputs = [Variable("a", Type("uint")), Variable("b", Type("int")), Variable("c", Type("ulong"))]
    body = generator.block(3, [], inputs, returns=True)
    parts.append(f"CONSTEXPR uint body(uint a, int b, ulong c, thread uint &hash) {body}")
    parts.append("CONSTEXPR uint run(uint a, int b, ulong c) {\n"
                 "uint hash = 1;\nuint result = body(a, b, c, hash);\nreturn hash * 31u + result;\n}")
    return f"namespace program{seed} {{\n" + "\n".join(parts) + "\n}\n"
