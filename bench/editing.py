"""Types into shaders through `pewter lsp`, and prints the server's CPU time from each keystroke to
its diagnostics, and its resident memory.

    python3 bench/editing.py build/pewter [FILE.metal...] [--edits 200]

Without files it uses the benchmark's kernels, in one file, and then with many instances of a template.
"""
import argparse
import itertools
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/lsp"))
from lsp_client import Client  # noqa: E402

# Most of its beginnings are syntax errors, and some leave a bracket open.
TYPED = " if (true) { float typed = float(1) * 2; }"

# Libraries for machine learning make most of their kernels in this way.
TEMPLATE = """
template <typename T, int N> kernel void row_sum(device T *p, uint i [[thread_position_in_grid]]) {
    float sum = 0;
    for (int j = 0; j < N; j++) sum += exp(float(p[i * N + j]));
    p[i * N] = T(log(simd_sum(sum)));
}
#define INSTANCE(T, N) template [[host_name("row_sum_" #T #N)]] kernel void row_sum<T, N>(device T *, uint);
"""


def write_shaders(folder: Path) -> list[Path]:
    sources = sorted(Path(__file__).parent.glob("kernels/sources/*.metal"))
    kernels = "#include <metal_stdlib>\n" + "".join(
        f"namespace in_{path.stem} {{\n{path.read_text()}}}\n" for path in sources)
    instances = "".join(f"INSTANCE({name}, {n + 1})\n" for name in ("float", "half") for n in range(250))
    (folder / "kernels.metal").write_text(kernels)
    (folder / "templates.metal").write_text(f"{kernels}using namespace metal;{TEMPLATE}{instances}")
    return sorted(folder.iterdir())


def cpu_milliseconds(process: int) -> float:
    # This is how Linux numbers the clock that clock_getcpuclockid gives for a process.
    return time.clock_gettime(~process << 3 | 2) * 1000


def resident_megabytes(process: int) -> float:
    return int(Path(f"/proc/{process}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def measure(program: Path, path: Path, edits: int) -> None:
    client = Client(program, path.parent)
    process = client.process.pid
    text = path.read_text()
    client.open(path.name, text)
    errors = sum(item["severity"] == 1 for item in client.diagnostics(path.name))
    first = cpu_milliseconds(process)
    statements = [match.end() for match in re.finditer(r"^ +\w+ \w+ = .*;$", text, re.MULTILINE)]
    start = statements[len(statements) // 2]
    times, memory = [], []
    for typed in itertools.islice(itertools.cycle(range(len(TYPED) + 1)), edits):
        before = cpu_milliseconds(process)
        if typed < len(TYPED):
            client.edit(path.name, start + typed, start + typed, TYPED[typed])
        else:
            client.edit(path.name, start, start + typed, "")
        client.diagnostics(path.name)
        times.append(cpu_milliseconds(process) - before)
        memory.append(resident_megabytes(process))
    client.close()
    tenth = max(edits // 10, 1)
    figures = statistics.median(times), max(times), first, max(memory[:tenth]), max(memory[-tenth:])
    print(f"| `{path.name}`{f', with {errors} errors' if errors else ''} | {text.count(chr(10)):,} | "
          + " | ".join(f"{figure:.0f}" for figure in figures) + " |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--edits", type=int, default=200)
    arguments = parser.parse_intermixed_args()
    print("| Shader | Lines | Median, ms | Worst, ms | Opening it, ms | MB in the first tenth | In the last |"
          f"\n{'|---' * 7}|")
    with tempfile.TemporaryDirectory() as temporary:
        for file in arguments.files or write_shaders(Path(temporary)):
            measure(arguments.program.resolve(), file.resolve(), arguments.edits)
