"""Vertex attributes. Component c of row r holds the code r + 3c of a list, which wraps around."""
import itertools

import numpy as np

from job import recorded

STRIDE = 16


def _rows(codes, count):
    return codes[(np.arange(len(codes))[:, None] + 3 * np.arange(count)) % len(codes)]


def _filled(values, result_type):
    filled = np.tile(np.array([0, 0, 0, 1], result_type), (len(values), 1))
    filled[:, :values.shape[1]] = values
    return filled


def _fetch(job, function, vertex_format, rows, step="perVertex"):
    """Returns a buffer with what the function saw of each row."""
    records = np.full((len(rows), STRIDE), 0xee, np.uint8)
    records[:, :rows[0].nbytes] = np.ascontiguousarray(rows).view(np.uint8)
    source, out = job.buffer(records), job.buffer(np.zeros((len(rows), 4), np.uint32))
    layout = {"stride": STRIDE, "stepFunction": step, "stepRate": int(step != "constant")}
    draw = {"vertexFunction": function, "isRasterizationEnabled": False, "primitiveType": "point",
            "vertexDescriptor": {"attributes": [{"format": vertex_format, "bufferIndex": 1}],
                                 "layouts": {1: layout}}}
    # A constant attribute moves only with its binding.
    draws = [{**draw, "vertexCount": 1 if step == "constant" else len(rows),
              "vertexBuffers": {0: {"buffer": out, "offset": 16 * row},
                                1: {"buffer": source, "offset": STRIDE * row}}}
             for row in range(len(rows) if step == "constant" else 1)]
    job.render([], draws, renderTargetWidth=1, renderTargetHeight=1)
    return out


def _name(scalar, count):
    return f"{scalar}{count if count > 1 else ''}"


def int_attributes(job):
    job.recording = "integer-vertex-attributes"
    values = {"uchar": np.uint8([0, 1, 2, 127, 128, 200, 254, 255]),
              "char": np.int8([0, 1, -1, 127, -128, -2, 100, -100]),
              "ushort": np.uint16([0, 1, 2049, 2051, 65504, 65519, 65520, 65535]),
              "short": np.int16([0, -1, 32767, -32768, 2049, -2051, 1000, -1000])}
    for scalar, count, step in itertools.product(values, (1, 2, 3, 4), ("perVertex", "constant")):
        rows = _rows(values[scalar], count)
        for function, result_type in ("fetch_float", np.float32), ("fetch_half", np.float16):
            with np.errstate(over="ignore"):
                expected = np.float32(_filled(rows, result_type))
            if job.is_cpu or count == 4:  # Each pipeline takes a driver some time.
                job.expect_buffer(_fetch(job, function, _name(scalar, count), rows, step), expected)


def wide_int_attributes(job):
    values = {"int": np.int32([0, 1, -2**31, 1 - 2**31, 2**31 - 1, -1, 2, -2, 1000, -1000, 2**30,
                               -2**30]),
              "uint": np.uint32([0, 1, 2, 2**31 - 1, 2**31, 2**31 + 1, 2**32 - 3, 2**32 - 2,
                                 2**32 - 1, 0x55555555, 0xaaaaaaaa, 1000])}
    for scalar, count in itertools.product(values, (1, 2, 3, 4)):
        job.recording = f"vertex-format-{scalar}4"
        expected = recorded(job.recording).view(np.uint32).reshape(-1, 4)[:, :count]
        rows = _rows(values[scalar], count)
        job.expect_buffer(_fetch(job, f"fetch_{scalar}", _name(scalar, count), rows),
                          _filled(expected, np.uint32))


def vertex_formats(job):
    """Zeros, denormals, infinities and NaNs. A half's NaN loses its sign and payload."""
    if not job.is_cpu:
        return
    halves = np.uint16([0, 0x8000, 1, 0x3ff, 0x400, 0x3c00, 0x7bff, 0x7c00, 0xfc00, 0x7e01, 0xfe01,
                        0x3555]).view(np.float16)
    singles = np.uint32([0, 0x80000000, 1, 0x7fffff, 0x800000, 0x3f800000, 0x7f7fffff, 0x7f800000,
                         0xff800000, 0x7fc00001, 0xffc00001, 0x3eaaaaab]).view(np.float32)
    widened = np.where(np.isnan(halves), np.float32("nan"), np.float32(halves))
    for name, step in ("float4", "perVertex"), ("constant-step", "constant"), (
            "instance-step", "perInstance"):
        job.recording = f"vertex-format-{name}"
        for scalar, codes, values in ("half", halves, widened), ("float", singles, singles):
            expected = _filled(_rows(values, 1), np.float32)
            if step == "perInstance":
                expected[:] = expected[0]
            job.expect_buffer(_fetch(job, "fetch_float", scalar, _rows(codes, 1), step), expected)
