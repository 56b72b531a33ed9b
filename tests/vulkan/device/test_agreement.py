"""The Vulkan device gives what the CPU device gives, or else says that it cannot."""
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import random_programs
from numpy.testing import assert_array_equal
from support import ROOT, pewter

PROGRAM_COUNT = int(os.environ.get("PEWTER_RANDOM_PROGRAMS", 12))


def test_random_control_flow() -> None:
    Path("jobs").mkdir()
    for seed in range(PROGRAM_COUNT):
        Path(f"jobs/{seed}.json").write_text(json.dumps(random_programs.job(seed)))
    for device in ("cpu", "vulkan"):
        pewter("run", "jobs", "--no-validate", "--device", device, "--out", device)
    for seed in range(PROGRAM_COUNT):
        for name in ("results", "picture"):
            assert_array_equal(np.load(f"vulkan/{seed}/{name}.npy").ravel(),
                               np.load(f"cpu/{seed}/results.npy"),
                               f"the {name} of {random_programs.source(seed)}")


def test_a_loop_that_lavapipe_cuts_short_is_an_error() -> None:
    # Each thread stays under the limit, but the lanes of a vector share it.
    source = """
    kernel void spin(device uint *state, constant uint &turns, uint i [[thread_position_in_grid]]) {
        for (uint turn = 0; turn < turns * i; turn++) { state[i] += 1; }
        for (uint turn = 0; turn < turns * (1 - i); turn++) { state[i] += 1; }
    }"""
    for turns, status in ((30000, 0), (40000, 3)):
        dispatch = {"function": "spin", "buffers": ["state", {"type": "uint", "data": [turns]}],
                    "threads": [2]}
        Path("job.json").write_text(json.dumps({
            "source": source, "buffers": {"state": {"type": "uint", "count": 2}},
            "steps": [{"compute": dispatch}, {"expect": {"buffer": "state", "every": turns}}]}))
        output = pewter("run", "job.json", "--device", "vulkan", status=status).stderr
    assert "65,535 iterations" in output and "'spin'" in output


def test_a_kernel_with_attributes_gives_valid_spirv() -> None:
    Path("k.metal").write_text("""
    struct Input { float2 at [[attribute(1)]]; };
    kernel void k(Input input [[stage_in]], device float2 *out) { *out = input.at; }""")
    pewter("compile", "k.metal", "--function", "k", "-o", "k.spv")
    subprocess.run(["spirv-val", "--target-env", "vulkan1.3", "k.spv"], check=True)


def test_the_built_in_scene_and_the_post_chain() -> None:
    for device in ("cpu", "vulkan"):
        pewter("render", "--size", "96x54", "--device", device, "-o", f"{device}.npy")
    reference, picture = (np.load(f"{device}.npy")[..., :3] ** (1 / 2.2) for device in ("cpu", "vulkan"))
    assert reference.std() > 0.1
    assert -10 * np.log10(np.mean((picture - reference) ** 2)) > 35


def any_width_job(body: str, expected: list[float]) -> list[str]:
    """The arguments that run one SIMD-group over `from`, which holds 0 to 63."""
    source = f"""#include <metal_stdlib>
    using namespace metal;
    kernel void k(device float *from, device float *to, uint i [[thread_position_in_grid]],
                  uint lane [[thread_index_in_simdgroup]]) {{ {body} }}"""
    Path("job.json").write_text(json.dumps({
        "source": source,
        "buffers": {"from": {"data": list(range(64))}, "to": {"count": len(expected)}},
        "steps": [{"compute": {"function": "k", "buffers": {"0": "from", "1": "to"},
                               "threads": [32], "threadsPerThreadgroup": [32]}},
                  {"expect": {"buffer": "to", "values": expected}}]}))
    return ["run", "job.json", "--device", "vulkan", "--any-simd-width"]


COPY_MATRIX = "simdgroup_float8x8 m; simdgroup_load(m, from); {} simdgroup_store(m, to);"


@pytest.mark.parametrize("body, expected", [
    ("to[i] = simd_shuffle_xor(from[i], 1);", [i ^ 1 for i in range(32)]),
    ("to[i] = lane;", list(range(32))),
    (COPY_MATRIX.format(""), list(range(64))),
])
def test_any_simd_width_runs_what_does_not_depend_on_it(body: str, expected: list[float]) -> None:
    pewter(*any_width_job(body, expected))


@pytest.mark.parametrize("use", ["m = m * simdgroup_float8x8(1);",
                                 "simdgroup_barrier(mem_flags::mem_none);"])
def test_any_simd_width_does_not_extend_to_matrices(use: str) -> None:
    arguments = any_width_job(COPY_MATRIX.format(use), list(range(64)))
    assert "lacks subgroups of 32 threads" in pewter(*arguments, status=3).stderr


def test_any_simd_width_does_not_extend_to_tensors() -> None:
    jobs = ROOT / "tests/jobs/tensors"
    output = pewter("run", str(jobs), "--device", "vulkan", "--any-simd-width", status=3).stdout
    assert " 0 failed" in output, output
