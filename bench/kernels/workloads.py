"""The inputs and sizes of each kernel in sources/."""

from pathlib import Path
from typing import Any, Callable, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
SOURCES = Path(__file__).parent / "sources"
MILLION = 1 << 20
MISSED = 1000  # The distance of a ray that hits nothing.

# Rounding decides a branch in these, so 1% of their values may differ between contenders.
BRANCH_ON_ROUNDING = {"mandelbrot", "bvh"}


class Workload(NamedTuple):
    arguments: list[Any]  # Arrays and NumPy scalars, in order. The last array is the output.
    grid: tuple[int, ...]
    threadgroup: tuple[int, ...]


_random = np.random.default_rng(1)


def floats(*shape: int, low: float = -1, high: float = 1) -> Array:
    return _random.uniform(low, high, shape).astype(np.float32)


def integers(count: int, dtype: Any) -> Array:
    return np.array(_random.integers(0, np.iinfo(dtype).max, count, dtype, endpoint=True))


def zeros(count: int, dtype: DTypeLike = np.float32) -> Array:
    return np.zeros(count, dtype)


def linear(threads: int, per_threadgroup: int, *arguments: Any) -> Workload:
    return Workload(list(arguments), (threads,), (per_threadgroup,))


def matmul(per_thread: int, side: int = 320) -> Workload:
    return Workload([floats(side * side), floats(side * side), zeros(side * side), np.uint32(side)],
                    (side // per_thread,) * 2, (16, 16))


def transpose(side: int = 992) -> Workload:
    return Workload([floats(side * side), zeros(side * side), np.uint32(side)],
                    (side, side // 4), (32, 8))


def conv3x3(side: int = 992) -> Workload:
    return Workload([floats(side * side), floats(9), zeros(side * side), np.int32(side)],
                    (side, side), (16, 16))


def spmv(rows: int = 32768) -> Workload:
    starts = np.append(0, np.cumsum(_random.integers(4, 29, rows))).astype(np.uint32)
    columns = _random.integers(0, rows, starts[-1]).astype(np.uint32)
    return linear(rows, 64, starts, columns, floats(starts[-1]), floats(rows), zeros(rows))


def matvec_q4(rows: int = 1024, blocks: int = 128) -> Workload:
    """A block is a half, which scales 32 weights of four bits."""
    weights = integers(rows * blocks * 18, np.uint8).reshape(-1, 18)
    weights[:, :2] = floats(rows * blocks, 1).astype(np.float16).view(np.uint8)
    return linear(rows * 32, 32, weights, floats(blocks * 32), zeros(rows), np.uint32(blocks))


def bvh(count: int = 4096, rays: int = 16384) -> Workload:
    """Rays in all directions, as after a diffuse bounce, through a tree of spheres."""
    spheres = np.hstack([floats(count, 3), floats(count, 1, low=0.01, high=0.04)])
    nodes, queue = [], [np.arange(count)]
    for members in queue:
        centres, radii = spheres[members, :3], spheres[members, 3:]
        low, high = (centres - radii).min(0), (centres + radii).max(0)
        is_leaf = len(members) == 1
        nodes.append([*low, members[0] if is_leaf else len(queue), *high, is_leaf])
        if not is_leaf:
            queue += np.array_split(members[np.argsort(centres[:, np.argmax(high - low)])], 2)
    directions = floats(rays, 3)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    padding = np.ones((rays, 1), np.float32)
    packed = np.hstack([floats(rays, 3), padding, directions, padding])
    return linear(rays, 64, np.array(nodes, np.float32), spheres, packed, zeros(rays))


# The compiler has been profiled on these.
TUNED: dict[str, Callable[[], Workload]] = {
    "saxpy": lambda: linear(MILLION, 256, floats(MILLION), floats(MILLION), zeros(MILLION),
                            np.float32(2.5), np.uint32(MILLION)),
    "half_gate": lambda: linear(MILLION, 256, floats(MILLION).astype(np.float16),
                                floats(MILLION).astype(np.float16), zeros(MILLION, np.float16),
                                np.uint32(MILLION)),
    "exp_sin": lambda: linear(MILLION // 2, 256, floats(MILLION // 2) * 3, zeros(MILLION // 2)),
    "particles": lambda: linear(MILLION // 8, 256, floats(MILLION, low=0), zeros(MILLION),
                                np.float32(0.01)),
    "reduce": lambda: linear(MILLION, 256, floats(MILLION), zeros(4096)),
    "softmax": lambda: linear(1024 * 256, 256, floats(MILLION) * 4, zeros(MILLION), np.uint32(1024)),
    "transpose": transpose,
    "matmul_naive": lambda: matmul(1),
    "matmul_tiled": lambda: matmul(1),
    "matmul_4x4": lambda: matmul(4),
    "matvec_rows": lambda: linear(1024, 64, floats(MILLION), floats(1024), zeros(1024),
                                  np.uint32(1024)),
    "nbody": lambda: linear(2048, 64, floats(2048, 4), zeros(2048 * 4), np.uint32(2048)),
    "mandelbrot": lambda: Workload([zeros(384 * 384, np.uint32), np.uint32(384), np.uint32(256)],
                                   (384, 384), (8, 8)),
    "histogram": lambda: linear(65536, 256, integers(MILLION, np.uint8), zeros(256, np.uint32),
                                np.uint32(MILLION)),
    "bitonic": lambda: linear(65536, 256, integers(65536, np.uint32), zeros(65536, np.uint32)),
    "conv3x3": conv3x3,
    "sha256": lambda: linear(32768, 64, integers(32768 * 16, np.uint32), zeros(32768 * 8, np.uint32)),
    "hash64": lambda: linear(MILLION // 8, 256, integers(MILLION // 8, np.uint64),
                             zeros(MILLION // 8, np.uint64), np.uint32(16)),
    "spmv": spmv,
    "matvec_q4": matvec_q4,
    "bvh": bvh,
}

# These were written once it had been tuned. It has since been profiled on resize and crc32, which
# stay here, since the mean of the rest would flatter it.
UNTUNED: dict[str, Callable[[], Workload]] = {
    "rotary": lambda: linear(MILLION // 2, 256, floats(MILLION), floats(512 * 64, 2), zeros(MILLION),
                             np.uint32(64), np.uint32(16)),
    "max_pool": lambda: Workload([floats(992 * 992), zeros(496 * 496), np.int32(992)],
                                 (496, 496), (16, 16)),
    "resize": lambda: Workload([floats(300 * 300, 4), zeros(512 * 512 * 4), np.uint32(300),
                                np.uint32(512)], (512, 512), (16, 16)),
    "argmax": lambda: linear(1000 * 64, 64, floats(1000 * 1000), zeros(1000, np.uint32),
                             np.uint32(1000)),
    "crc32": lambda: linear(4096, 64, integers(4096 * 200, np.uint8), integers(256, np.uint32),
                            zeros(4096, np.uint32), np.uint32(200)),
    "life": lambda: Workload([integers(640 * 640, np.uint8) & 1, zeros(640 * 640, np.uint8),
                              np.uint32(640)], (640, 640), (16, 16)),
    "skinning": lambda: linear(65536, 128, floats(65536, 4), integers(65536 * 4, np.uint8) % 60,
                               floats(65536, 4, low=0), floats(60 * 3, 4), zeros(65536 * 4)),
    "fir": lambda: linear(131072, 256, integers(131072, np.int16), floats(31), zeros(131072),
                          np.uint32(31)),
}

WORKLOADS = TUNED | UNTUNED


def make(name: str) -> Workload:
    """The same inputs, whichever other workloads are run."""
    _random.bit_generator.state = np.random.default_rng(1).bit_generator.state
    return WORKLOADS[name]()


def one_small_call() -> Workload:
    """saxpy on so few values that only the cost of the call is left."""
    return linear(64, 64, floats(64), floats(64), zeros(64), np.float32(2.5), np.uint32(64))


def as_job(name: str, workload: Workload) -> dict[str, Any]:
    """The same dispatch for timed_jobs.py. Its output is the buffer `out`."""
    arrays = [index for index, value in enumerate(workload.arguments) if value.ndim]
    names = {index: f"input{index}" for index in arrays} | {arrays[-1]: "out"}
    types = {"f": "float", "u": "uint", "i": "int"}
    bindings = {index: names.get(index) or {"type": types[value.dtype.kind], "data": [value.item()]}
                for index, value in enumerate(workload.arguments)}
    return {"source": (SOURCES / f"{name}.metal").read_text(),
            "buffers": {names[index]: {"file": workload.arguments[index]} for index in arrays},
            "steps": [{"compute": {"function": name, "buffers": bindings, "threads": workload.grid,
                                   "threadsPerThreadgroup": workload.threadgroup}}]}


def agree(name: str, ours: Array, theirs: Array) -> bool:
    ours, theirs = ours.ravel(), theirs.ravel()
    differs = ours != theirs
    if ours.dtype.kind == "f":
        tolerance = (4e-3 if ours.itemsize == 2 else 1e-4) * np.abs(ours[ours != MISSED]).max()
        differs = ~(np.abs(ours.astype(float) - theirs) <= tolerance)
    return bool(np.mean(differs) <= (0.01 if name in BRANCH_ON_ROUNDING else 0))
