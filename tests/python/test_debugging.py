"""Reports, traces, coverage, schedules and DLPack tensors."""
import ctypes
import gc
import weakref

import numpy as np
import pewter
import pytest

SOURCE = """#include <metal_stdlib>
kernel void halve(device int *values, constant int &divisor, uint at [[thread_position_in_grid]]) {
    int value = values[at];
    if (value > 2) {
        value = value / divisor;
    } else if (value < 0) {
        value = -value;
    }
    values[at] = value;
}
kernel void tickets(device metal::atomic_uint *next, device uint *order, uint i [[thread_position_in_grid]]) {
    order[metal::atomic_fetch_add_explicit(next, 1, metal::memory_order_relaxed)] = i;
}
kernel void twice(device bfloat *values, uint at [[thread_position_in_grid]]) { values[at] += values[at]; }
"""
LIBRARY = pewter.compile(SOURCE)


def halve(device, divisor=2):
    kernel = LIBRARY.kernel("halve", device=device)
    kernel(np.arange(8, dtype=np.int32), divisor, threads=8)
    return kernel


def test_a_call_keeps_its_reports():
    with pytest.warns(pewter.ValidationWarning):
        kernel = halve(pewter.Device(), 0)
    assert [(each.rule, each.line, each.count) for each in kernel.reports] == [("division-by-zero", 5, 5)]
    kernel(np.arange(8, dtype=np.int32), 1, threads=8)
    assert not kernel.reports


def test_a_trace_follows_one_thread():
    assert "source.metal:5: value = 3\n" in halve(pewter.Device(trace=7)).trace
    assert "source.metal:5" not in halve(pewter.Device(trace=(0, 0))).trace


def test_coverage_adds_up_calls(tmp_path):
    device = pewter.Device(coverage=True)
    halve(device)
    halve(device)
    lines = device.coverage.lines()
    assert [lines["source.metal", line].runs for line in (3, 5, 7, 12)] == [16, 10, 0, 0]
    assert lines["source.metal", 9].buffer_bytes_written == 64
    assert (lines["source.metal", 6].branches, lines["source.metal", 6].taken_branches) == (2, 1)
    device.coverage.save(tmp_path / "lines.info")
    assert "DA:5,10\n" in (tmp_path / "lines.info").read_text()


def tickets(device):
    order = np.zeros(64, np.uint32)
    LIBRARY.kernel("tickets", device=device)(np.zeros(1, np.uint32), order, threadgroups=64,
                                             threads_per_threadgroup=1)
    return order.tolist()


def test_schedules():
    assert tickets(pewter.Device(schedule="reverse")) == list(range(63, -1, -1))
    shuffled = pewter.Device(schedule="random")
    assert tickets(shuffled) == tickets(pewter.Device(schedule=shuffled.schedule)) != list(range(64))
    with pytest.raises(ValueError, match="sideways"):
        pewter.Device(schedule="sideways")


class Tensor:
    """Has DLPack and nothing else. NumPy makes the capsules."""

    def __init__(self, array, device=1, type_code=None):
        self.array, self.device, self.type_code = array, device, type_code

    def __dlpack_device__(self):
        return self.device, 0

    def __dlpack__(self):
        capsule = self.array.__dlpack__()
        if self.type_code:
            address = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
                ("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
            ctypes.c_uint8.from_address(address + 20).value = self.type_code
        return capsule


def test_a_tensor_is_used_in_place_and_let_go():
    values = np.arange(12, dtype=np.int32)
    LIBRARY.kernel("halve")(Tensor(values[4:].reshape(2, 4).T), 2, threads=8)
    assert values.tolist() == [0, 1, 2, 3, 2, 2, 3, 3, 4, 4, 5, 5]
    watched = weakref.ref(values)
    del values
    gc.collect()
    assert watched() is None


def test_a_tensor_of_bfloats():
    bits = np.array([0x3f80], np.uint16)
    LIBRARY.kernel("twice")(Tensor(bits, type_code=4), threads=1)
    assert bits[0] == 0x4000


@pytest.mark.parametrize("tensor, failure, words", [
    (Tensor(np.zeros(8, np.int32), device=2), TypeError, "on a GPU"),
    (Tensor(np.zeros(8, np.float32)), TypeError, "must be int32"),
    (Tensor(np.zeros(16, np.int32)[::2]), ValueError, "not contiguous")])
def test_a_tensor_that_does_not_fit(tensor, failure, words):
    with pytest.raises(failure, match=words):
        LIBRARY.kernel("halve")(tensor, 2, threads=8)
