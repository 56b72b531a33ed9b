"""Times each command, and the Python package, at two sizes: commands.py PEWTER [WORD...]

It shows what grows faster than its input. Words choose the rows whose names contain them.
"""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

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


def write_input(row: Row, size: int, folder: str) -> None:
    os.chdir(folder)
    row.write_input(size)


def measure(row: Row, size: int) -> tuple[float, float]:
    """The least CPU time in milliseconds, and that run's peak memory in megabytes."""
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        # A child's peak includes this process's, so the inputs are made in another.
        writer = multiprocessing.Process(target=write_input, args=(row, size, folder))
        writer.start()
        writer.join()
        for _ in range(ROUNDS):
            with tempfile.TemporaryFile() as output:
                process = subprocess.Popen(row.command, shell=True, cwd=folder, stdout=output, stderr=output)
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
                if process.returncode != row.status:
                    output.seek(0)
                    sys.exit(f"{row.command} ended with {process.returncode}:\n{output.read(2000).decode()}")
            costs.append(((usage.ru_utime + usage.ru_stime) * 1000, usage.ru_maxrss / 1024))
    return min(costs)


def main() -> None:
    folder = Path(sys.argv[1]).resolve().parent
    os.environ.update(
        PATH=f"{folder}:{os.environ['PATH']}",
        PEWTER_LIBRARY_DIR=str(folder),
        PYTHONPATH=str(Path(__file__).resolve().parent.parent / "python"),
        PYTHONDONTWRITEBYTECODE="1",
        PEWTER_CACHE="off",
        python=sys.executable,
    )
    print(f"| Command | n | ms at n | ms at {GROWTH}n | MB at {GROWTH}n |\n|---|---|---|---|---|")
    for row in ROWS:
        if len(sys.argv) == 2 or any(word in f"{row.name} {row.unit}" for word in sys.argv[2:]):
            (small, _), (large, megabytes) = measure(row, row.size), measure(row, row.size * GROWTH)
            size = f"{row.size:,} {row.unit}" if row.unit else ""
            print(f"| {row.name} | {size} | {small:.0f} | {large:.0f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
