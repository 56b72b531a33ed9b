"""PEWTER_CAPTURE. A job is a client of the C API, so jobs serve as the programs to capture."""
import os
import re
import subprocess
from pathlib import Path

import numpy
import pytest
from support import PEWTER, ROOT, pewter

FOLDERS = ["compute", "format", "render", "resources", "textures", "compressed"]
DOUBLE = """source: |
  struct Arguments { device float *values; metal::texture2d<float> scale; metal::sampler sampler; };
  kernel void twice(constant Arguments &arguments, uint at [[thread_position_in_grid]]) {
      arguments.values[at] *= arguments.scale.sample(arguments.sampler, float2(1.25)).x;
  }
buffers:
  unused: {count: 1}
  values: {data: [1, 2, 3]}
  arguments:
    struct: Arguments
    storageMode: private
    fields: {values: {buffer: values, offset: 4}, scale: scale, sampler: {sAddressMode: repeat}}
textures:
  other: {}
  scale: {pixelFormat: r32Float, width: 2, height: 1, data: [2, 5]}
steps:
  - compute: {function: twice, buffers: [arguments], threads: [2], label: "say \\"\\xe9\\"\\n: #"}
  - write: {buffer: values, at: 2, data: [10]}
  - compute: {function: twice, buffers: [arguments], threads: [2]}
""".replace("  struct A", "  #include <metal_stdlib>\n  struct A")


def capture(*arguments, folder="capture"):
    return subprocess.run([PEWTER, *arguments], capture_output=True, text=True, timeout=500,
                          env=os.environ | {"PEWTER_CAPTURE": folder})


@pytest.mark.parametrize("folder", FOLDERS)
def test_jobs_replay(folder):
    captured = capture("run", "--no-validate", "--out", "first", ROOT / "tests/jobs" / folder)
    assert captured.returncode == 0 and "pewter:" not in captured.stderr, captured.stderr
    assert Path("capture/capture.yaml").read_text().count("- expect:") > 10
    pewter("run", "--no-validate", "capture/capture.yaml")


def test_the_renderer_replays():
    assert capture("render", "--size", "48x32", "--aa", "msaa", "-o", "scene.png").returncode == 0
    assert Path("capture/capture.yaml").read_text().count("- render:") > 5
    pewter("run", "--no-validate", "capture/capture.yaml")


@pytest.fixture
def doubled():
    Path("job.yaml").write_text(DOUBLE)
    assert capture("run", "job.yaml").returncode == 0
    Path("job.yaml").unlink()
    return Path("capture/capture.yaml")


def test_argument_buffers_and_the_hosts_writes(doubled):
    pewter("run", doubled, "--out", "out")
    assert [numpy.load(path).tolist() for path in Path("out").glob("values_*.npy")] == [[1, 8, 20]]
    assert 'label: "say \\x22\xe9\\x22\\x0a: #"' in doubled.read_text()


def test_a_replay_that_differs_fails(doubled):
    doubled.write_text(re.sub(r"sAddressMode: repeat", "sAddressMode: clampToEdge", doubled.read_text()))
    assert "is 10, expected 4" in pewter("run", doubled, status=1).stderr


def test_commands_that_never_end_are_kept():
    Path("job.yaml").write_text("""source: |
  kernel void spin(volatile device int *flag) { while (*flag == 0) {} }
buffers: {flag: {type: int, count: 1}}
steps: [compute: {function: spin, buffers: [flag], threads: [1]}]""")
    assert capture("run", "--timeout", "0.2", "job.yaml").returncode == 1
    assert "timeout" in pewter("run", "--timeout", "0.2", "capture/capture.yaml", status=1).stderr


def test_a_broken_rule_of_the_debug_layer_is_let_pass_again():
    job = """source: |
  kernel void add(device int *sum, device const int *absent) { *sum += *absent + 1; }
buffers: {sum: {type: int, data: [4]}}
steps: [compute: {function: add, buffers: [sum], threads: [1]}, expect: {buffer: sum, values: [5]}]"""
    Path("strict.yaml").write_text(job)
    Path("relaxed.yaml").write_text("debugLayer: false\n" + job)
    both = capture("run", "--no-validate", "relaxed.yaml", "strict.yaml")
    assert "passed: relaxed.yaml" in both.stdout and "FAILED: strict.yaml" in both.stdout
    assert "unbound-argument" in pewter("run", "--no-validate", "capture/capture.yaml").stderr


def test_a_folder_that_cannot_be_written_stops_only_the_capture():
    Path("job.yaml").write_text(DOUBLE)
    result = capture("run", "job.yaml", folder="job.yaml/capture")
    assert result.returncode == 0 and "cannot capture into 'job.yaml/capture'" in result.stderr


def test_function_tables_and_linked_functions_replay():
    captured = capture("run", "--no-validate", "--out", "first", ROOT / "tests/jobs/functions")
    assert captured.returncode == 0 and "pewter:" not in captured.stderr, captured.stderr
    text = Path("capture/capture.yaml").read_text()
    assert "functionTables:" in text and "specializedName" in text and "maxFragmentCallStackDepth: 4" in text
    pewter("run", "--no-validate", "capture/capture.yaml")
