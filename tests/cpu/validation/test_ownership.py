"""Buffers whose bytes provably belong to one thread each are not watched. No race may hide behind that.

Random kernels with affine indices, on grids large enough for the proof, are compared with a list of
every access that they make.
"""
import itertools
import json
import os
import random
import subprocess

import pytest
from support import PEWTER

LENGTH = 1 << 16
KERNELS_PER_SEED = 25

KERNEL = """
kernel void k{number}(device uint *a, device uint *b, constant uint3 &given,
        uint2 gid [[thread_position_in_grid]], uint2 lid [[thread_position_in_threadgroup]],
        uint2 group [[threadgroup_position_in_grid]], uint lane [[thread_index_in_simdgroup]],
        uint simdgroup [[simdgroup_index_in_threadgroup]]) {{
    uint x = gid.x, y = gid.y, lx = lid.x, ly = lid.y, gx = group.x, gy = group.y;
    uint pitch = given.x, width = given.y, turns = given.z;
    if (!({guard})) return;
    for (uint i = 0; i < turns; i += {step})
        a[{written}] = b[{read}] + 1 + i + 64 * (x + 64 * y);
}}
"""

# Each index is free of races for some pitches, widths and counts of turns, and narrowly races for others.
INDICES = ["y * pitch + x", "(y * pitch + x) * 2 + i", "(gy * 8 + ly) * pitch + gx * 8 + lx",
           "(y + i * 16) * pitch + x", "x * pitch + y", "(y * pitch + x) * turns + i", "y * pitch + lx",
           "gy * pitch + gx", "(15 - y) * pitch + width - x", "(y * pitch + x) * 0x1000000",
           "y * pitch + (ushort)(x * 4096)", "y * pitch + x + lx", "((y * pitch + x) << 1) + i",
           "(y * 2 + x / width) * pitch + x % width", "(y * 8 + (x >> 2)) * turns * 2 + (x & 3)",
           "y * 64 + x / width + x", "y * 64 + x % width + gx", "(y * 4 + gx) * 16 + lx / 4 * turns + lx % 4",
           "(y * 4 + gx) * pitch + simdgroup * 32 + lane", "y * 64 + lane"]
GUARDS = ["true", "x < width", "x <= width", "width > x && y < 15", "lx == 0 && ly == 0", "lx == 0",
          "x < width || y == 3", "x - 1 < width", "x >= 8", "x + ly < width", "x != width"]


def in_python(expression):
    for c, python in [("&&", "and"), ("||", "or"), ("true", "True"), ("(ushort)", "ushort"), ("/", "//"),
                      ("x - 1 <", "(x - 1) % 2**32 <")]:
        expression = expression.replace(c, python)
    return compile(expression, "kernel", "eval")


def has_race(kernel, grid, size, pitch, width, turns, shift):
    """`b` is the same buffer as `a`, `shift` elements on."""
    guard, written, read = (in_python(kernel[part]) for part in ("guard", "written", "read"))
    writers, users = {}, {}
    for x, y, i in itertools.product(range(grid[0]), range(grid[1]), range(0, turns, kernel["step"])):
        (gx, lx), (gy, ly) = divmod(x, size[0]), divmod(y, size[1])
        simdgroup, lane = divmod(ly * min(size[0], grid[0] - gx * size[0]) + lx, 32)
        names = dict(x=x, y=y, lx=lx, ly=ly, gx=gx, gy=gy, simdgroup=simdgroup, lane=lane, i=i, pitch=pitch,
                     width=width, turns=turns, ushort=lambda number: number % 2**16)
        if eval(guard, names):
            target = eval(written, names) % 2**32
            writers[target] = True
            for element in (target, eval(read, names) % 2**32 + shift):
                users.setdefault(element, set()).add((x, y))
    return any(len(users[element]) > 1 for element in writers if element < 2 * LENGTH)


def make_case(rng, number):
    written = rng.choice(INDICES)
    kernel = {"number": number, "guard": rng.choice(GUARDS), "step": rng.choice([1, 2]),
              "written": written, "read": rng.choice([written] * 4 + [f"{written} + 1", rng.choice(INDICES)])}
    grid, width = [rng.choice([24, 27, 32, 48]), 16], rng.choice([16, 20, 24, 32])
    given = [width + rng.choice([-1, 0, 0, 1, 16]), width, rng.choice([1, 1, 2, 3])]
    size = rng.choice([[8, 8], [8, 8], [16, 1], [64, 1]])
    shift = rng.choice([0, 0, 0, 4, LENGTH])
    buffers = {"a": "data", "b": {"buffer": "data", "offset": 4 * shift},
               "given": {"type": "uint", "data": [*given, 0]}}
    dispatch = {"function": f"k{number}", "buffers": buffers, "threads": grid, "threadsPerThreadgroup": size}
    return KERNEL.format(**kernel), dispatch, has_race(kernel, grid, size, *given, shift)


@pytest.mark.parametrize("seed", range(int(os.environ.get("OWNERSHIP_SEEDS", 6))))
def test_a_race_is_reported_just_where_there_is_one(seed, tmp_path):
    rng = random.Random(seed)
    verdicts = set()
    for number in range(KERNELS_PER_SEED):
        source, dispatch, races = make_case(rng, number)
        job = {"source": source, "buffers": {"data": {"type": "uint", "count": 2 * LENGTH}},
               "steps": [{"compute": dispatch}]}
        (tmp_path / "job.json").write_text(json.dumps(job))
        done = subprocess.run([PEWTER, "run", tmp_path / "job.json"], text=True, capture_output=True)
        assert ("race" in done.stderr.replace(str(tmp_path), "")) == races, (source, dispatch, done.stderr)
        assert done.returncode == 0 or races or "out of bounds" in done.stderr, done.stderr
        verdicts.add(races)
    assert verdicts == {False, True}
