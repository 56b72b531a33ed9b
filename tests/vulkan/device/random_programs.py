"""Random functions in which neighbouring threads take different ways through nested loops."""
import random

VARIABLES = "abcd"
MOST_DEPTH = 4
TYPES = ["uchar", "char", "ushort", "short", "int", "ulong", "long"]


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.loop_count = 0

    def value(self, depth: int = 2) -> str:
        choose = self.random.choice
        if depth == 0:
            return choose([*VARIABLES, f"{self.random.randrange(40)}u"])
        x, y = self.value(depth - 1), self.value(self.random.randrange(depth))
        return choose([f"({x} {choose('+-*^&|')} {y})", f"({x} + {y})", f"table[{x} % 64]",
                       f"own[{x} % 4]", f"({x} {choose('/%')} ({y} | 1))", f"({x} >> ({y} & 7))",
                       f"uint({choose(TYPES)}({x}))", f"({self.condition(depth - 1)} ? {x} : {y})"])

    def condition(self, depth: int = 1) -> str:
        value = self.value(depth)
        return self.random.choice([f"({value} % 3 == 0)", f"({value} < {self.value(0)})"])

    def loop(self, depth: int) -> str:
        self.loop_count += 1
        turn, body = f"turn{self.loop_count}", self.block(depth + 1, True)
        limit = f"{self.value(1)} % 5"
        return self.random.choice([
            f"for (uint {turn} = 0; {turn} < {limit}; {turn}++) {body}",
            f"{{ uint {turn} = 0; do {body} while (++{turn} < {limit}); }}",
            f"for (uint {turn} = 0;;) {{ a += table[{turn}]; if (++{turn} > {limit}) break; {body} }}"])

    def statement(self, depth: int, is_in_loop: bool) -> str:
        kind = self.random.randrange(0 if depth < MOST_DEPTH else 4, 10)
        if kind < 2:
            return self.loop(depth)
        if kind < 4:
            first, second = (self.block(depth + 1, is_in_loop) for _ in range(2))
            if kind == 2:
                return f"if {self.condition()} {first} else {second}"
            return f"switch ({self.value(1)} % 4) {{ case 0: {first} case 1: b++; break; default: {second} }}"
        if kind < 6:
            jumps = [f"return {self.value()}"] + ["break", "break", "continue"] * is_in_loop
            return f"if {self.condition()} {self.random.choice(jumps)};" if depth > 0 else ""
        place = f"own[{self.value(0)} % 4]" if kind == 6 else self.random.choice(VARIABLES)
        return f"{place} {self.random.choice(['=', '+='])} {self.value()};"

    def block(self, depth: int, is_in_loop: bool) -> str:
        count = self.random.randint(1, 3) if depth > 0 else 5
        return "{\n" + "\n".join(self.statement(depth, is_in_loop) for _ in range(count)) + "\n}"


def source(seed: int) -> str:
    """A kernel and a fragment function that each give one number for a thread of an 8 by 8 grid."""
    return f"""
uint work(const device uint *table, uint a) {{
    uint b = table[a], c = a * 7, d = 1, own[4] = {{a, b, c, d}};
    {Writer(seed).block(0, False)}
    return a + 3 * b + 5 * c + 7 * d + (own[0] ^ own[1] ^ own[2] ^ own[3]);
}}
kernel void run(const device uint *table, device uint *results, uint i [[thread_position_in_grid]]) {{
    results[i] = work(table, i);
}}
vertex float4 corners(uint i [[vertex_id]]) {{ return float4(i & 1 ? 1 : -1, i & 2 ? 1 : -1, 0, 1); }}
fragment uint shade(const device uint *table, float4 position [[position]]) {{
    return work(table, 8 * uint(position.y) + uint(position.x));
}}"""


def job(seed: int) -> dict[str, object]:
    draw = {"vertexFunction": "corners", "fragmentFunction": "shade", "primitiveType": "triangleStrip",
            "vertexCount": 4, "fragmentBuffers": ["table"]}
    return {
        "source": source(seed),
        "buffers": {"table": {"type": "uint", "count": 64, "random": {"seed": seed}},
                    "results": {"type": "uint", "count": 64}},
        "textures": {"picture": {"pixelFormat": "r32Uint", "width": 8, "height": 8}},
        "steps": [{"compute": {"function": "run", "buffers": ["table", "results"], "threads": [64]}},
                  {"render": {"colorAttachments": [{"texture": "picture"}], "draws": [draw]}}]}
