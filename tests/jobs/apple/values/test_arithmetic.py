"""Arithmetic and SIMD-groups. A test is named after its module of recordings."""
import numpy as np
import pytest
from harness import Job, assert_same, cpu_only, floats, halves

LEAST, MOST = -2**31, 2**31 - 1

# The bits of a number, then those of its mantissa, its exponent, and its ilogb.
SPLIT = {
    "float": [
        (0, 0, 0, LEAST), (0x80000000, 0, 0, LEAST), (0x3f800000, 0x3f000000, 1, 0),
        (0xbf800000, 0xbf000000, 1, 0), (0x3f400000, 0x3f400000, 0, -1), (0x40600000, 0x3f600000, 2, 1),
        (1, 0, 0, LEAST), (0x807fffff, 0, 0, LEAST), (0x00400000, 0, 0, LEAST),
        (0x00800000, 0x3f000000, -125, -126), (0x80c00000, 0xbf400000, -125, -126),
        (0x7f7fffff, 0x3f7fffff, 128, 127), (0x7f800000, 0x7f800000, 0, MOST),
        (0xff800000, 0xff800000, 0, MOST), (0x7fc00001, 0x7fc00001, 0, LEAST),
        (0xffc12345, 0xffc12345, 0, LEAST), (0x7f800001, 0x7f800001, 0, LEAST),
        (0x42f6e979, 0x3f76e979, 7, 6), (0x7149f2ca, 0x3f49f2ca, 100, 99),
        (0x0d800000, 0x3f000000, -99, -100)],
    "half": [
        (0, 0, 0, LEAST), (0x8000, 0, 0, LEAST), (0x3c00, 0x3800, 1, 0), (0xbc00, 0xb800, 1, 0),
        (0x0001, 0x3800, -23, -24), (0x8001, 0xb800, -23, -24), (0x03ff, 0x3bfe, -14, -15),
        (0x0200, 0x3800, -14, -15), (0x0400, 0x3800, -13, -14), (0x7bff, 0x3bff, 16, 15),
        (0x7c00, 0x7c00, 0, MOST), (0xfc00, 0xfc00, 0, MOST), (0x7e01, 0x7e01, 0, LEAST),
        (0xfe55, 0xfe55, 0, LEAST), (0x7c01, 0x7c01, 0, LEAST), (0x3555, 0x3955, -1, -2),
        (0xc8f0, 0xb8f0, 4, 3), (0x5640, 0x3a40, 7, 6)]}


@pytest.mark.parametrize("scalar", SPLIT)
def test_math_routines(scalar):
    rows = np.array(SPLIT[scalar])
    job = Job("arithmetic.metal")
    inputs = job.buffer((floats if scalar == "float" else halves)(rows[:, 0]))
    job.compute(f"split_{scalar}", len(rows), [job.output(np.uint32, len(rows), 4), inputs])
    assert_same(job.run()[0], rows[:, [1, 2, 3, 3]] % 2**32)


@pytest.mark.parametrize("is_fast", [True, False])
def test_nan_integer_conversions(is_fast):
    """Toward zero, and NaN gives 0. The module states nothing for a value out of range."""
    wide = floats([0x7fc00000, 0xffc00000, 0x7f800001, 0xff800001, 0x7fffffff, 0xffffffff, 0x7fa00000,
                   0x7fc12345, 0x3fc00000, 0xbfc00000, 0xbf400000, 0xc0300000, 0x42f6e979, 0xc2c9cccd,
                   0x53800000, 0xd3800000])
    narrow = halves([0x7e00, 0xfe00, 0x7c01, 0xfc01, 0x7fff, 0xffff, 0x7d00, 0x7e55,
                     0x3e00, 0xbe00, 0xba00, 0xc180, 0x57b7, 0xd64e, 0x7bff, 0xfbff])
    job = Job("arithmetic.metal", fastMath=is_fast)
    job.compute("to_integers", 16, [job.output(np.int64, 16, 2, 8), job.buffer(wide), job.buffer(narrow)])
    results = job.run()[0]
    whole = np.int64(np.stack([np.nan_to_num(wide), np.nan_to_num(narrow)], -1))
    for column, limits in enumerate(np.iinfo(kind + size) for size in "1248" for kind in "iu"):
        fits = (whole >= limits.min) & (whole <= limits.max)
        assert_same(results[..., column][fits], whole[fits])


def test_function_constants_half3():
    job = Job("arithmetic.metal")
    job.compute("add_constants", 12, [job.output(np.float32, 12, 4)],
                constants={"first": [0x3c00, 0x4100, 0xba00], "second": [0x3800, 0x4400, 0x3d00]})
    pairs = [(1, 0.5), (2.5, 4), (-0.75, 1.25)] * 4
    assert_same(job.run()[0], [(a, b, a + b, i) for i, (a, b) in enumerate(pairs)])


THREADS = np.arange(64)


def in_lockstep(function, inputs, count):
    job = Job("arithmetic.metal")
    job.compute(function, 64, [job.output(np.uint32, count), job.buffer(np.uint32(inputs))])
    return job.run()[0]


@cpu_only
def test_simdgroup_lockstep_with_counts():
    counts, words = 1 + (THREADS * 7 + 3) % 5, THREADS
    for turn in range(5):
        words = np.where(turn < counts, words[THREADS ^ 16] * 3 + turn + 1, words)
    assert_same(in_lockstep("lockstep_counted", counts, 64), words)


@cpu_only
def test_simdgroup_lockstep_until_a_limit():
    limits, words, turns = 16 + THREADS * 37 % 97, THREADS + 1, 0
    for _ in range(8):
        goes_on = words < limits
        words, turns = words + goes_on * words[(THREADS + 8) % 32 + THREADS // 32 * 32], turns + goes_on
    assert_same(in_lockstep("lockstep_until", limits, 128), [*words, *turns])
