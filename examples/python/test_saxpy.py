"""Tests a kernel against NumPy. Run it with pytest."""
import numpy as np
import pewter

SOURCE = """
kernel void saxpy(constant float &a, device const float *x, device float *y,
                  uint i [[thread_position_in_grid]]) { y[i] += a * x[i]; }
"""


def test_saxpy() -> None:
    x, y = np.random.default_rng(1).random((2, 1000), dtype=np.float32)
    expected = 2.5 * x + y
    pewter.compile(SOURCE).kernel("saxpy")(2.5, x, y, threads=1000)
    np.testing.assert_allclose(y, expected, rtol=1e-6)
