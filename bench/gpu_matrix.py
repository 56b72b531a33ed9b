"""Times matmul2d on square matrices of halves, and fails if the product differs from NumPy's."""

import argparse
import sys
from pathlib import Path

import numpy as np

from timed_jobs import Runner

SOURCE = (Path(__file__).parent / "metal/half_matrix.metal").read_text()
TILE, THREADS_PER_TILE = 64, 128


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pewter")
    parser.add_argument("--device", default="vulkan")
    parser.add_argument("--size", type=int, default=4096)
    options = parser.parse_args()
    size = options.size
    if size < TILE or size % TILE:
        parser.error(f"the size must be a positive multiple of {TILE}")
    # The inputs are small whole numbers, so every order of summing is exact.
    a, b = np.random.default_rng(1).integers(-8, 8, (2, size, size)).astype(np.float32)
    buffers = {"a": {"file": a.astype(np.float16)}, "b": {"file": b.astype(np.float16)},
               "out": {"type": "float", "count": size * size}}
    runner = Runner(options.pewter, options.device)
    for function in "unstaged", "staged":
        step = {"function": function, "threadgroups": [size // TILE] * 2,
                "threadsPerThreadgroup": [THREADS_PER_TILE],
                "buffers": dict(enumerate([*buffers, {"type": "uint", "data": [size]}]))}
        product = runner.first_result({"source": SOURCE, "buffers": buffers, "steps": [{"compute": step}]})
        if not np.array_equal(product.reshape(size, size), a @ b):
            sys.exit(f"the {function} product differs from NumPy's")
        print(f"matmul2d, {function}: {2 * size ** 3 / runner.shortest_run() / 1e9:.3g} TFLOPS")


if __name__ == "__main__":
    main()
