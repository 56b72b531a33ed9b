"""The Python package, as a user calls it."""
import gc
from pathlib import Path

import numpy as np
import pytest

import pewter

SOURCE = """#include <metal_stdlib>
using namespace metal;
struct Params { float3 offset; float gain; int2 pair[2]; };
constant uint step_size [[function_constant(0)]];
kernel void copy(device const int *from, device int *to, uint i [[thread_position_in_grid]]) {
    to[i] = from[i];
}
kernel void read_params(constant Params &params, device float *out) {
    out[0] = params.offset.z, out[1] = params.gain, out[2] = params.pair[1].x;
}
kernel void count(device uint *out, uint i [[thread_position_in_grid]]) { out[i] = i * step_size; }
kernel void reverse(device half *values, threadgroup half *shared,
                    uint i [[thread_position_in_grid]], uint t [[thread_index_in_threadgroup]]) {
    shared[t] = values[i];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    values[i] = shared[3 - t];
}
kernel void swap(texture2d<float> from, texture2d<float, access::write> to,
                 uint2 p [[thread_position_in_grid]]) { to.write(from.read(p).bgra, p); }
kernel void divide(device int *values) { values[0] /= values[1]; }
kernel void spin(volatile device int *flag) { while (*flag == 0) {} }
"""


@pytest.fixture(scope="module")
def library() -> pewter.Library:
    return pewter.compile(SOURCE, name="kernels.metal")


def test_arrays_are_used_in_place(library: pewter.Library) -> None:
    whole = np.zeros(8, np.int32)
    library.kernel("copy")(np.arange(0, 10, 2, dtype=np.int32), to=whole[1:6], threads=5)
    assert whole.tolist() == [0, 0, 2, 4, 6, 8, 0, 0]


def test_a_dict_follows_the_layout_of_the_struct(library: pewter.Library) -> None:
    out = np.zeros(3, np.float32)
    params = {"offset": [1, 2, 3], "gain": 4, "pair": [[5, 6], [7, 8]]}
    library.kernel("read_params")(params, out, threads=1)
    assert out.tolist() == [3, 4, 7]
    with pytest.raises(TypeError, match="gian"):
        library.kernel("read_params")({"gian": 1}, out, threads=1)


def test_constants_and_a_kernel_that_outlives_its_library() -> None:
    kernel = pewter.compile(SOURCE).kernel("count", constants={"step_size": 3})
    gc.collect()
    out = np.zeros(3, np.uint32)
    kernel(out, threads=3)
    assert out.tolist() == [0, 3, 6]


def test_threadgroups_and_their_memory(library: pewter.Library) -> None:
    values = np.arange(8, dtype=np.float16)
    library.kernel("reverse")(values, shared=16, threadgroups=2, threads_per_threadgroup=4)
    assert values.tolist() == [3, 2, 1, 0, 7, 6, 5, 4]


def test_textures(library: pewter.Library) -> None:
    image = np.random.default_rng(1).integers(0, 256, (5, 7, 4), np.uint8)
    out = np.zeros((5, 7, 4), np.float32)
    library.kernel("swap")(image, out, threads=(7, 5))
    np.testing.assert_allclose(out, image[..., [2, 1, 0, 3]] / 255, rtol=1e-6)


def test_wrong_arrays_are_refused(library: pewter.Library) -> None:
    good = np.zeros(4, np.int32)
    with pytest.raises(TypeError, match="int32, not int64"):
        library.kernel("copy")(np.zeros(4, np.int64), good, threads=4)
    with pytest.raises(ValueError, match="contiguous"):
        library.kernel("copy")(good, good[::2], threads=2)
    with pytest.raises(pewter.Error, match="'to'"):
        library.kernel("copy")(good, threads=4)


def test_diagnostics_are_an_exception() -> None:
    with pytest.raises(pewter.CompileError) as raised:
        pewter.compile("kernel void k() {\n  missing = 1;\n}", name="bad.metal")
    first = raised.value.diagnostics[0]
    assert (first.file, first.line, first.column) == ("bad.metal", 2, 3)


def test_validation_errors_are_an_exception(library: pewter.Library) -> None:
    with pytest.raises(pewter.ValidationError) as raised:
        library.kernel("copy")(np.zeros(5, np.int32), np.zeros(4, np.int32), threads=5)
    report = raised.value.reports[0]
    assert (report.file, report.line, report.position) == ("kernels.metal", 6, (4, 0, 0))


def test_validation_warnings_warn_unless_strict(library: pewter.Library) -> None:
    with pytest.warns(pewter.ValidationWarning):
        library.kernel("divide")(np.zeros(2, np.int32), threads=1)
    with pytest.raises(pewter.ValidationError):
        library.kernel("divide", device=pewter.Device(strict=True))(np.zeros(2, np.int32), threads=1)


def test_timeout(library: pewter.Library) -> None:
    with pytest.raises(pewter.ShaderTimeout):
        library.kernel("spin", device=pewter.Device(timeout=0.1))(np.zeros(1, np.int32), threads=1)


def test_load_links_a_folder(tmp_path: Path) -> None:
    (tmp_path / "a.metal").write_text("int value();\nkernel void k(device int *p) { *p = value(); }")
    (tmp_path / "b.metal").write_text("int value() { return VALUE; }")
    out = np.zeros(1, np.int32)
    pewter.load(tmp_path, define={"VALUE": 9}).kernel("k")(out, threads=1)
    assert out[0] == 9


def test_jobs(tmp_path: Path) -> None:
    job = tmp_path / "job.yaml"
    job.write_text("buffers: {b: {type: short, data: [1, 2]}}\nsteps: []")
    assert pewter.run_job(job)["b"].tolist() == [1, 2]
    job.write_text("buffers: {b: {data: [1]}}\nsteps: [expect: {buffer: b, values: [2]}]")
    with pytest.raises(pewter.JobError, match="is 1, expected 2"):
        pewter.run_job(job)


def test_a_job_writes_outside_its_folder_only_if_allowed(tmp_path):
    job = tmp_path / "jobs/job.yaml"
    job.parent.mkdir()
    job.write_text("buffers: {b: {data: [1]}}\nsteps: [save: {buffer: b, file: ../b.npy}]")
    with pytest.raises(pewter.JobError, match="--allow DIR"):
        pewter.run_job(job)
    for allow in tmp_path, ["nowhere", tmp_path]:
        pewter.run_job(job, allow=allow)
        (tmp_path / "b.npy").unlink()
