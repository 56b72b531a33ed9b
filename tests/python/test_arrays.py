"""How arrays and sequences reach a kernel. PEWTER_TEST_DEVICE chooses the device."""
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pewter

SOURCE = """#include <metal_stdlib>
using namespace metal;
struct Pair { int first; float second; };
constant bool use_gain [[function_constant(0)]];
kernel void copy(device const int *from, device int *to, uint i [[thread_position_in_grid]]) {
    to[i] = from[i];
}
kernel void chain(device int *a, device int *b, device const int *c) {
    a[2] = 1, b[1] = a[2] + 1, b[2] = c[3] + b[0];
}
kernel void gather(constant int *numbers, constant float3 *points, constant Pair *pairs,
                   constant float2 *one, device float *out) {
    out[0] = numbers[2], out[1] = points[1].z, out[2] = pairs[1].second, out[3] = one->y;
}
kernel void mark(texture2d<float> from, texture2d<float, access::write> to,
                 uint2 p [[thread_position_in_grid]]) { to.write(from.read(p) + 10 * p.y, p); }
kernel void both(texture2d<float, access::write> image, device float *values) {
    image.write(float4(1), uint2(0)), values[1] = 2;
}
"""


@pytest.fixture(scope="module")
def kernel():
    library = pewter.compile(SOURCE)
    device = pewter.Device(os.environ.get("PEWTER_TEST_DEVICE", "cpu"))
    return lambda name, **options: library.kernel(name, device=device, **options)


@pytest.mark.parametrize("axes", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_a_transposed_array_is_seen_as_it_lies_in_memory(kernel, axes):
    source, target = np.arange(24, dtype=np.int32), np.zeros(24, np.int32)
    kernel("copy")(source.reshape(2, 3, 4).transpose(axes), target.reshape(4, 6).T, threads=24)
    assert target.tolist() == source.tolist()


@pytest.mark.parametrize("view", [lambda a: a[::2], lambda a: a[::-1],
                                  lambda a: a.reshape(2, 4)[:, :2],
                                  lambda a: np.broadcast_to(a[:1], 4)])
def test_a_strided_array_is_refused(kernel, view):
    with pytest.raises(ValueError, match="'from' is not contiguous"):
        kernel("copy")(view(np.arange(8, dtype=np.int32)), np.zeros(4, np.int32), threads=4)


def test_overlapping_arrays_share_their_writes(kernel):
    values = np.array([9, 9, 9, 9, 9, 9], np.int32)
    kernel("chain")(values[:3], values[2:5], values, threads=1)
    assert values.tolist() == [9, 9, 1, 2, 3, 9]
    kernel("chain")(values, values, values, threads=1)
    assert values.tolist() == [9, 2, 11, 2, 3, 9]


def test_a_pointer_takes_one_value_or_a_sequence(kernel):
    out = np.zeros(4, np.float32)
    pairs = [{"first": 1}, {"second": 2.5}]
    kernel("gather")(range(5, 8), [(1, 2, 3), np.array([4, 5, 6])], pairs, [8, 9], out, threads=1)
    assert out.tolist() == [7, 6, 2.5, 9]
    with pytest.raises(TypeError, match=r"numbers\[1\]"):
        kernel("gather")([1, "two"], [(1, 2, 3)], pairs, [8, 9], out, threads=1)


@pytest.mark.parametrize("wrap", [bytes, bytearray, memoryview])
def test_bytes_of_any_kind_are_raw(kernel, wrap):
    out = np.zeros(2, np.int32)
    kernel("copy")(wrap(np.int32([1000, -2]).tobytes()), out, threads=2)
    assert out.tolist() == [1000, -2]


def test_a_dict_fills_bit_fields_and_part_of_an_array():
    kernel = pewter.compile("""
        struct Packed { int low : 3; uint high : 9; half steps[3]; bool on; ulong seed; };
        kernel void k(constant Packed &p, device float *out) {
            out[0] = p.low, out[1] = p.high, out[2] = p.steps[1], out[3] = p.steps[2];
            out[4] = p.on, out[5] = p.seed & 255;
        }""").kernel("k")
    out = np.ones(6, np.float32)
    kernel({"low": -4, "high": 300, "steps": [1, 0.1], "on": True, "seed": 2**64 - 3}, out, threads=1)
    assert out.tolist() == [-4, 300, float(np.float16(0.1)), 0, 1, 253]
    with pytest.raises(TypeError, match="p.low is a int: 4 does not fit"):
        kernel({"low": 4}, out, threads=1)
    with pytest.raises(TypeError, match="too large for half"):
        kernel({"steps": [1e6]}, out, threads=1)


def test_a_dict_keeps_the_bits_of_a_nan_and_names_members_exactly():
    kernel = pewter.compile("""
        struct Floats { float one; float two[2]; };
        kernel void k(constant Floats &p, device uint *out) {
            out[0] = as_type<uint>(p.one), out[1] = as_type<uint>(p.two[0]), out[2] = as_type<uint>(p.two[1]);
        }""").kernel("k")
    bits = np.array([0xffc00000, 0x7fc12345, 0x80000001], np.uint32)
    floats, out = bits.view(np.float32), np.zeros(3, np.uint32)
    kernel({"one": floats[0], "two": floats[1:]}, out, threads=1)
    assert out.tolist() == bits.tolist()
    with pytest.raises(TypeError, match="no member"):
        kernel({"one\0more": 1}, out, threads=1)


def test_a_texture_follows_the_indices_of_a_strided_array(kernel):
    image = np.arange(12, dtype=np.float32).reshape(3, 4)
    view = image[:, ::2].T
    expected = view + [[0], [10]]
    kernel("mark")(view, view, threads=(3, 2))
    assert view.tolist() == expected.tolist()
    assert image[:, 1].tolist() == [1, 5, 9]


def test_a_texture_cannot_share_writes_with_another_argument(kernel):
    image = np.zeros((2, 2), np.float32)
    with pytest.raises(ValueError, match="must not overlap"):
        kernel("both")(image, image, threads=1)


def test_an_unknown_constant_gets_a_suggestion(kernel):
    with pytest.raises(KeyError, match="did you mean 'use_gain'"):
        kernel("copy", constants={"useGain": True})


def test_one_call_leaves_nothing_behind_for_the_next(kernel):
    copy = kernel("copy")
    target = np.zeros(4, np.int32)
    frozen = np.array([5, 6, 7, 8], np.int32)
    frozen.flags.writeable = False
    copy(7, target, threads=1)
    assert target.tolist() == [7, 0, 0, 0]
    copy(frozen, target, threads=3)
    assert target.tolist() == [5, 6, 7, 0]
    with pytest.raises(TypeError, match="from is a int"):
        copy(1.5, target, threads=1)
    with pytest.raises(TypeError):
        copy(frozen, target, threads=3.0)
    sizes = [1]
    copy([9, 9], target, threads=sizes)
    sizes[0] = 2
    copy([1, 2], target, threads=sizes)
    assert target.tolist() == [1, 2, 7, 0]
    held = sys.getrefcount(target)
    copy(0, np.zeros(1, np.int32), threads=1)
    assert sys.getrefcount(target) == held


def test_threads_share_a_kernel(kernel):
    copy = kernel("copy")

    def copies_right(number):
        target = np.zeros(1, np.int32)
        copy(number, target, threads=1)
        return target[0] == number

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(copies_right, range(400)))
