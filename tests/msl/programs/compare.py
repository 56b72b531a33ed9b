"""Runs generated programs on Pewter and through the host's C++ compiler, and compares the results.

Each program runs on a SIMD-group and a quarter with different inputs, so that lanes diverge, and
once more in the constant evaluator.
"""

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path

import numpy

from generate import generate

THREADS = 40
FOLDED = "0x12345678u, -77, 0xfedcba9876543210UL"

HOST_PRELUDE = """#include <cstdio>
#define thread
#define CONSTEXPR static
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
"""

KERNEL = """kernel void kernel{seed}(const device uint *in, device uint *out,
                         uint i [[thread_position_in_grid]]) {{
    constexpr uint folded = program{seed}::run({folded});
    out[i] = program{seed}::run(in[4 * i], int(in[4 * i + 1]), ulong(in[4 * i + 2]) << 32 | in[4 * i + 3]);
    if (i == 0) out[{threads}] = folded;
}}
"""

HOST_MAIN = """int main() {{
    static const uint in[] = {{{inputs}}};
    uint (*programs[])(uint, int, ulong) = {{{programs}}};
    for (auto run : programs) {{
        for (int i = 0; i < {threads}; i++)
            printf("%u ", run(in[4 * i], int(in[4 * i + 1]), ulong(in[4 * i + 2]) << 32 | in[4 * i + 3]));
        printf("%u\\n", run({folded}));
    }}
}}
"""


def make_inputs(seed: int) -> list[int]:
    chance = random.Random(seed)
    edges = [0, 1, 2, 3, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF]
    return [chance.choice(edges) if chance.random() < 0.3 else chance.getrandbits(32)
            for _ in range(4 * THREADS)]


def run_on_host(compiler: str, folder: Path, source: str, seeds: range,
                inputs: list[int]) -> list[list[int]]:
    main = HOST_MAIN.format(inputs=", ".join(f"{value}u" for value in inputs), threads=THREADS,
                            programs=", ".join(f"program{seed}::run" for seed in seeds), folded=FOLDED)
    (folder / "host.cpp").write_text(HOST_PRELUDE + source + main)
    subprocess.run([compiler, "-std=c++17", "-w", "-fwrapv", "-fsigned-char", "host.cpp", "-o", "host"],
                   cwd=folder, check=True)
    output = subprocess.run([folder / "host"], check=True, capture_output=True, text=True).stdout
    return [[int(word) for word in line.split()] for line in output.splitlines()]


def run_on_pewter(command: list[str], folder: Path, source: str, seeds: range,
                  inputs: list[int]) -> list[list[int]]:
    kernels = "".join(KERNEL.format(seed=seed, threads=THREADS, folded=FOLDED) for seed in seeds)
    (folder / "programs.metal").write_text("#define CONSTEXPR constexpr\n" + source + kernels)
    buffers = {f"out{seed}": {"type": "uint", "count": THREADS + 1} for seed in seeds}
    job = {
        "library": "programs.metal",
        "buffers": {"in": {"type": "uint", "data": inputs}, **buffers},
        "steps": [{"compute": {"function": f"kernel{seed}", "buffers": {0: "in", 1: f"out{seed}"},
                               "threads": [THREADS], "threadsPerThreadgroup": [THREADS]}}
                  for seed in seeds],
    }
    (folder / "job.json").write_text(json.dumps(job))
    subprocess.run([*command, folder / "job.json", "--out", folder / "out"], check=True)
    return [numpy.load(folder / "out" / f"out{seed}.npy").tolist() for seed in seeds]


def count_disagreements(arguments: argparse.Namespace, seeds: range) -> int:
    source = "".join(generate(seed) for seed in seeds)
    inputs = make_inputs(seeds.start)
    command = [arguments.pewter, "run", "--no-validate", "--device", arguments.device]
    expected = run_on_host(arguments.compiler, arguments.folder, source, seeds, inputs)
    actual = run_on_pewter(command, arguments.folder, source, seeds, inputs)
    count = 0
    for seed, wanted, got in zip(seeds, expected, actual, strict=True):
        wrong = [thread for thread in range(THREADS + 1) if wanted[thread] != got[thread]]
        if wrong:
            print(f"program {seed} differs in threads {wrong} ({THREADS} is the constant evaluator)")
            count += 1
    return count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pewter", help="the program to test")
    parser.add_argument("folder", type=Path, help="where to write the programs")
    parser.add_argument("--compiler", default="c++")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--batch", type=int, default=100, help="programs to a compile")
    arguments = parser.parse_args()
    arguments.folder = arguments.folder.resolve()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    end = arguments.first + arguments.count
    wrong = sum(count_disagreements(arguments, range(first, min(first + arguments.batch, end)))
                for first in range(arguments.first, end, arguments.batch))
    print(f"{arguments.count - wrong} of {arguments.count} programs agree")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
