"""Times whole processes, and prints the manual's tables of them.

The table `commands` has each command, and the Python package, at two sizes, to show what grows faster
than its input. The others are `compiling`, `starting` and `pictures`.
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

BENCH = Path(__file__).resolve().parent
sys.path.append(str(BENCH / "kernels"))

ROUNDS = 2
GROWTH = 10
HEADER = "#include <metal_stdlib>\nusing namespace metal;\n"
KERNEL = "kernel void k#(device float *p, uint i [[thread_position_in_grid]]) { p[i] = exp2(p[i]) + #; }\n"
DRAWING = """
vertex float4 v(uint i [[vertex_id]]) { return float4(4.0 * (i & 1) - 1, 2.0 * (i & 2) - 1, 0, 1); }
fragment half4 f() { return 1; }
"""
COMPUTE = {"compute": {"function": "k0", "buffers": {"0": "b0"}, "threads": [4]}}


def repeat(pattern: str, count: int) -> str:
    return "".join(pattern.replace("#", str(number)) for number in range(count))


def shader(text: str) -> None:
    Path("in.metal").write_text(HEADER + text)


def job(steps: list[Any], name: str = "job.json", indent: int | None = 1, **keys: Any) -> None:
    keys = {"source": HEADER + repeat(KERNEL, 1) + DRAWING, "buffers": {"b0": {"count": 4}}, **keys}
    Path(name).write_text(json.dumps({**keys, "steps": steps}, indent=indent))


def texture(side: int) -> dict[str, Any]:
    return {"t": {"pixelFormat": "rgba8Unorm", "width": side, "height": side}}


def kernels(count: int) -> None:
    shader(repeat(KERNEL, count))


def files(count: int) -> None:
    for number in range(count):
        Path(f"{number}.metal").write_text(HEADER + KERNEL.replace("#", str(number)))


def warnings(count: int) -> None:
    shader(f"kernel void k() {{\n{repeat('int unused#;' + chr(10), count)}}}")


def structs(count: int) -> None:
    shader(repeat("struct S# { float4 a; int b; };\nkernel void k#(device S# *p) {}\n", count))


def statements(count: int) -> None:
    lines = repeat("if (p[# % 4] > #) p[1] += 1;\n", count)
    shader(f"kernel void k0(device float *p) {{\n{lines}}}")
    job([COMPUTE], source=None, library="in.metal")


def long_kernel(line: str, function: str = "") -> Callable[[int], None]:
    """A kernel that repeats a line, with a function of its own for each if `function` is given."""
    def write(count: int) -> None:
        shader(f"float wave(float x) {{ return sin(x) * 0.5 + x; }}\n{repeat(function, count)}"
               "kernel void k0(device float *p, uint i [[thread_position_in_grid]]) {\n"
               f"float x = p[i];\n{repeat(line + chr(10), count)}p[i] = x;\n}}")
        job([COMPUTE], source=None, library="in.metal")

    return write


def ordinary_kernel(name: str) -> Callable[[int], None]:
    """One threadgroup of a kernel of race.py, with all of its inputs."""
    def write(_: int) -> None:
        import workloads
        from timed_jobs import write_job

        workload = workloads.make(name)
        write_job(workloads.as_job(name, workload._replace(grid=workload.threadgroup)), Path())

    return write


def jobs(count: int) -> None:
    for number in range(count):
        job([COMPUTE], f"{number}.json")


def dispatches(count: int) -> None:
    job([COMPUTE] * count)


def draws(count: int) -> None:
    draw = {"vertexFunction": "v", "fragmentFunction": "f", "vertexCount": 3}
    job([{"render": {"colorAttachments": [{"texture": "t"}], "draws": [draw] * count}}], textures=texture(16))


def buffers(count: int) -> None:
    job([], buffers={f"b{number}": {"count": 4} for number in range(count)})


def values(count: int) -> None:
    numbers = [number / 8 for number in range(count)]
    job([{"expect": {"buffer": "b0", "values": numbers}}], buffers={"b0": {"data": numbers}})


def frames(count: int) -> None:
    job([{"frames": {"count": count, "steps": [{"write": {"buffer": "b0", "data": ["$time"]}}, COMPUTE]}}])


def failures(count: int, indent: int | None = 1) -> None:
    job([{"expect": {"buffer": "b0", "every": 1}}] * count, indent=indent)


def wrong_texels(count: int) -> None:
    job([{"expect": {"texture": "t", "every": [1, 0, 0, 1]}}], textures=texture(int((count * 1000) ** 0.5)))


def probes(count: int) -> None:
    side = int((count * 1000) ** 0.5)
    job([{"expect": {"texture": "t", "at": [i % side, 1], "values": [0, 0, 0, 0]}} for i in range(count)],
        textures=texture(side))


def photograph(count: int) -> None:
    import numpy as np
    from PIL import Image  # type: ignore[import]

    height = int((count * 750) ** 0.5)
    y, x = np.mgrid[:height, : height * 4 // 3].astype(np.float32)
    waves = np.stack([np.sin(x / 97), np.cos(y / 61), np.sin((x + y) / 43)], axis=-1)
    noise = np.random.default_rng(1).integers(0, 12, waves.shape, np.uint8)
    Image.fromarray((waves * 100 + 120).astype(np.uint8) + noise).save("in.jpg", quality=90)


def triangles(count: int) -> None:
    places = (divmod(number, 100) for number in range(count))
    faces = (f"v {x} {y} 0\nv {x + 1} {y} 0\nv {x} {y + 1} 1\nf -3 -2 -1\n" for y, x in places)
    Path("in.obj").write_text("".join(faces))


def python(body: str) -> Callable[[int], None]:
    def write(count: int) -> None:
        prelude = f"import numpy as np, pewter\nn = {count}\nsource = {HEADER + KERNEL.replace('#', '@')!r}\n"
        prelude += "k = pewter.compile(source.replace('@', '0')).kernel('k0')\n"
        Path("in.py").write_text(prelude + body)

    return write


class Row(NamedTuple):
    name: str
    unit: str
    size: int
    write_input: Callable[[int], None]
    command: str  # In the input's folder, with `pewter` on the path.
    status: int = 0


METAL = "pewter sdk xcrun metal"
ROWS = [
    Row("`devices`, `generate` and `sdk`", "", 1, kernels,
        "pewter devices; pewter generate man; pewter sdk true"),
    Row("`check`", "kernels", 300, kernels, "pewter check in.metal"),
    Row("`check`", "files", 30, files, "pewter check ."),
    Row("`check -Wall --json`", "warnings", 2000, warnings, "pewter check -Wall --json in.metal"),
    Row("`check --codegen`", "kernels", 3, kernels, "pewter check --codegen in.metal"),
    Row("`reflect`", "structs", 300, structs, "pewter reflect in.metal"),
    Row("`compile`", "branches", 300, statements, "pewter compile in.metal -o out.spv"),
    Row("`xcrun metal -c`, `metallib`", "kernels", 300, kernels,
        f"{METAL} -c in.metal -o in.air && {METAL}lib in.air -o out.metallib"),
    Row("`xcrun metal`", "files", 30, files, f"{METAL} *.metal -o out.metallib"),
    Row("`run --junit`", "jobs", 30, jobs, "pewter run . --junit out.xml"),
    Row("`run`", "dispatches", 1000, dispatches, "pewter run job.json"),
    Row("`run`", "frames", 1000, frames, "pewter run job.json"),
    Row("`run`", "values", 30000, values, "pewter run job.json"),
    Row("`run --out`", "buffers", 300, buffers, "pewter run job.json --out out"),
    Row("`run`", "failing `expect`s", 2000, failures, "pewter run job.json", 1),
    Row("`run`", "failing `expect`s on one line", 2000, lambda count: failures(count, None),
        "pewter run job.json", 1),
    Row("`run`", "thousand wrong texels", 200, wrong_texels, "pewter run job.json", 1),
    Row("`run`", "`expect`s, each of one texel in a thousand", 100, probes, "pewter run job.json"),
    Row("`run --report`", "dispatches", 300, dispatches, "pewter run job.json --report out.html"),
    Row("`run --report`", "draws", 100, draws, "pewter run job.json --report out.html"),
    Row("`run --pixel --counters`", "draws", 100, draws, "pewter run job.json --pixel 1,1 --counters"),
    Row("`run --trace`", "branches", 200, statements, "pewter run job.json --trace 0,0"),
    Row("`run --coverage --counts`", "branches", 200, statements,
        "pewter run job.json --coverage out.info --counts out.txt"),
    Row("`post`, JPEG to JPEG", "thousand pixels", 1200, photograph, "pewter post in.jpg -o out.jpg"),
    Row("`post`, JPEG to EXR", "thousand pixels", 100, photograph, "pewter post in.jpg -o out.exr"),
    Row("`render` of an OBJ", "triangles", 10000, triangles, "pewter render in.obj --size 160x90 -o out.png"),
    Row("Python", "libraries, each called", 30, python(
        "kept = [pewter.compile(source.replace('@', str(i))).kernel(f'k{i}') for i in range(n)]\n"
        "for k in kept: k(np.zeros(4, np.float32), threads=4)"), "$python in.py"),
    Row("Python", "kernels of a library", 100, python(
        "library = pewter.compile(''.join(source.replace('@', str(i)) for i in range(n)))\n"
        "for name in library.function_names: library.kernel(name)"), "$python in.py"),
    Row("Python", "calls", 500, python(
        "for i in range(n): k(np.zeros(4, np.float32), threads=4)"), "$python in.py"),
    Row("Python", "numbers in a list", 20000, python(
        "k = pewter.compile('kernel void k(constant float *p) {}').kernel('k')\n"
        "k(list(range(n)), threads=1)"), "$python in.py"),
]

CODEGEN = "PEWTER_TIER=compile pewter check --codegen in.metal --function k0"
COMPILING = [Row("", unit, size, long_kernel(*patterns), CODEGEN) for unit, size, patterns in [
    ("lines of arithmetic, each with its own constant", 1000, ["x = x * x + #.5;"]),
    ("calls of a small function with a sine", 100, ["x = wave(x + #);"]),
    ("functions, each called once", 500, ["x = f#(x);", "float f#(float x) { return x * x + #.5; }\n"]),
    ("loops", 125, ["while (x > #) x = x * 0.5 - 1;"]),
    ("branches, each with a store", 75, ["if (p[i + #] > x) p[i + # + 1] = x;"]),
    ("loads", 150, ["x += p[i * 3 + #];"]),
]]

RUN = "pewter run job.json"
BRANCH_AND_LOOP = long_kernel("if (x > #) { for (uint j = 0; j < i; j++) x = x * 0.5 + j; }")
STARTING = [
    Row("One threadgroup of a trivial kernel", "", 1, dispatches, RUN),
    *(Row(f"The same for {name}, with its inputs", "", 1, ordinary_kernel(name), RUN)
      for name in ("saxpy", "sha256", "bvh", "matmul_4x4")),
    Row("The same for 300 lines, each with a branch and a loop", "", 300, BRANCH_AND_LOOP, RUN),
    Row("The same for 3,000 lines", "", 3000, BRANCH_AND_LOOP, RUN),
    Row("The same for 3,000 lines, without validation", "", 3000, BRANCH_AND_LOOP, f"{RUN} --no-validate"),
    Row("`pewter check` on the workload `march`", "", 1, kernels, 'pewter check "$bench/metal/march.metal"'),
    Row("`glslangValidator -V` on its GLSL", "", 1, kernels, 'glslangValidator -V "$bench/glsl/march.frag"'),
]

# The first run fills the cache for the others.
POST = "env -u PEWTER_CACHE XDG_CACHE_HOME=\"$PWD\" pewter post in.jpg -o out.jpg --threads 2"
PILLOW = "$python -c 'from PIL import Image, JpegImagePlugin; {}'"
PICTURES = [
    Row("`post` on a 4000x3000 JPEG", "", 12000, photograph, POST),
    Row("`post --exposure 1` on it", "", 12000, photograph, f"{POST} --exposure 1"),
    Row("Pillow on it", "", 12000, photograph,
        PILLOW.format('Image.open("in.jpg").save("out.jpg", quality=95)')),
    Row("Pillow's start alone, to subtract from that", "", 1, kernels, PILLOW.format("")),
    Row("`render --size 1920x1080`", "", 1, kernels, "pewter render -o out.png --size 1920x1080 --threads 2"),
]


def write_input(row: Row, size: int, folder: str) -> None:
    os.chdir(folder)
    row.write_input(size)


def measure(row: Row, size: int, rounds: int = ROUNDS) -> list[tuple[float, float]]:
    """Each run's CPU time in milliseconds and peak memory in megabytes, with the fastest run first."""
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        # A child's peak includes this process's, so the inputs are made in another.
        writer = multiprocessing.Process(target=write_input, args=(row, size, folder))
        writer.start()
        writer.join()
        for _ in range(rounds):
            with tempfile.TemporaryFile() as output:
                process = subprocess.Popen(row.command, shell=True, cwd=folder, stdout=output, stderr=output)
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
                if process.returncode != row.status:
                    output.seek(0)
                    sys.exit(f"{row.command} ended with {process.returncode}:\n{output.read(2000).decode()}")
            costs.append(((usage.ru_utime + usage.ru_stime) * 1000, usage.ru_maxrss / 1024))
    return sorted(costs)


def growth(row: Row) -> str:
    (small, _), (large, megabytes) = measure(row, row.size)[0], measure(row, row.size * GROWTH)[0]
    size = f"{row.size:,} {row.unit}" if row.unit else ""
    return f"{row.name} | {size} | {small:.0f} | {large:.0f} | {megabytes:.0f}"


def seconds_at_two_sizes(row: Row) -> str:
    small, large = (measure(row, size)[0][0] / 1000 for size in (row.size, row.size * GROWTH))
    return f"{row.size:,} and {row.size * GROWTH:,} {row.unit} | {small:.2f} and {large:.2f}"


def median_of_five(row: Row) -> str:
    milliseconds, megabytes = measure(row, row.size, 5)[2]
    return f"{row.name} | {milliseconds:.0f} | {megabytes:.0f}"


TABLES = {
    "commands": (f"Command | n | ms at n | ms at {GROWTH}n | MB at {GROWTH}n", ROWS, growth),
    "compiling": ("Kernel | Seconds", COMPILING, seconds_at_two_sizes),
    "starting": ("Process | ms | MB", STARTING, median_of_five),
    "pictures": ("Process | ms | MB", PICTURES, median_of_five),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pewter", type=Path)
    parser.add_argument("words", nargs="*", default=[""],
                        help="choose a table by its name, or the rows whose names contain a word")
    options = parser.parse_args()
    folder = options.pewter.resolve().parent
    os.environ.update(
        PATH=f"{folder}:{os.environ['PATH']}",
        PEWTER_LIBRARY_DIR=str(folder),
        PYTHONPATH=str(BENCH.parent / "python"),
        PYTHONDONTWRITEBYTECODE="1",
        PEWTER_CACHE="off",
        python=sys.executable,
        bench=str(BENCH),
    )
    chosen = {table: [row for row in rows
                      if any(word == table or word in f"{row.name} {row.unit}" for word in options.words)]
              for table, (_, rows, _) in TABLES.items()}
    if not any(chosen.values()):
        parser.error("no table or row matches")
    for table, (heading, _, cells) in TABLES.items():
        if chosen[table]:
            print(f"\n| {heading} |\n|---{'|---' * heading.count('|')}|")
        for row in chosen[table]:
            print(f"| {cells(row)} |", flush=True)


if __name__ == "__main__":
    main()
